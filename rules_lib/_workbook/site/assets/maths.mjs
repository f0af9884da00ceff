// Typesets the formulas in job.json, and writes done.json. maths.py is the other side.
import fs from "node:fs";
import { createRequire } from "node:module";
import path from "node:path";

const temml = createRequire(path.join(process.argv[2], "node_modules"))("temml");
const macros = {};

function typeset([tex, displayMode]) {
  try {
    const html = temml.renderToString(tex, { displayMode, macros: { ...macros }, throwOnError: true });
    if (/\\((re)?newcommand|g?def)\b/.test(tex)) Object.assign(macros, temml.definePreamble(tex));
    return { html };
  } catch (error) {
    return { error: error.message.trim() };
  }
}

fs.writeFileSync("done.json", JSON.stringify(JSON.parse(fs.readFileSync("job.json", "utf8")).map(typeset)));
