// A draft's name, and the draft as a notebook that is also a chapter for `site --from`.
import { download } from "./elements.js";

const RULE = /^@(?:\w+\.)?question\b[^]*?^def +([\p{L}\p{N}_]+)/gmu;
const FROM_A_LINK = "This code began in a link. A notebook has no sandbox, so read the code before you run it.";

// The rule that the case names, or else the last.
function ruleIn({ code, case: itsCase }) {
  const rules = [...code.matchAll(RULE)].map((found) => ({ name: found[1], from: found.index }));
  return rules.find(({ name }) => itsCase.includes(`"own:${name}"`)) ?? rules.at(-1);
}

export function titleOf(draft) {
  const rule = ruleIn(draft);
  const docstring = rule && draft.code.slice(rule.from).match(/:\s*\n\s+"""\s*([^\n"]+)/)?.[1].split(". ")[0];
  const title = docstring ?? rule?.name ?? draft.code.trim().split("\n")[0];
  return title.replace(/[.\s]+$/, "").slice(0, 70) || "Empty";
}

// The case may be a stranger's text, so nothing in it can end the string. JSON's escapes are Python's.
const inPython = (text) => `(\n${text.split(/(?<=\n)/).map((line) => `    ${JSON.stringify(line)}\n`).join("")})`;

function labOf(rule, draft) {
  const hasCase = draft.case.includes(`"own:${rule.name}"`);
  return `book.lab(${rule.name})${hasCase ? `.open_case${inPython(draft.case)}` : ""}`;
}

// Adds the games that the code uses to the prelude's import, which the try page doesn't need and a notebook does. In
// quotes, d100 is only a die.
function withGames(prelude, code) {
  const used = ["d100", "red"].filter((game) => new RegExp(`(?<![\\w"'.])${game}\\b(?!["'])`).test(code));
  return prelude.replace(/^from rules_lib import .*/m, (line) => [line, ...used].join(", "));
}

export function downloadNotebook(draft, prelude) {
  const rule = ruleIn(draft);
  const markdown = (id, source) => ({ cell_type: "markdown", id, metadata: {}, source });
  const python = (id, source, tags = []) =>
    ({ cell_type: "code", id, metadata: { tags }, source, execution_count: null, outputs: [] });
  const title = titleOf(draft).replace(/[\\`*_[\]<>&$#]/g, " ").trim() || "A rule";
  const cells = [
    markdown("title", draft.fromLink ? `# ${title}\n\n${FROM_A_LINK}` : `# ${title}`),
    python("prelude", withGames(prelude, draft.code)),
    python("rule", draft.code.trimEnd(), ["shows-its-code"]),
  ];
  if (rule && !/^\S.*\.lab\(/m.test(draft.code)) cells.push(python("lab", labOf(rule, draft)));
  const metadata = { kernelspec: { display_name: "Python 3", language: "python", name: "python3" } };
  const stem = rule?.name.replace(/\W/g, "").slice(0, 60) || "rule";
  download(`01_${stem}.ipynb`, JSON.stringify({ cells, metadata, nbformat: 4, nbformat_minor: 5 }, null, 1));
}
