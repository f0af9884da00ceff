// The page to try a rule. It holds the text and the drafts, and runs nothing: the sandbox does.
import { events } from "./database.js";
import { allDrafts, draftList } from "./drafts.js";
import { make, warn } from "./elements.js";
import { startKeeping } from "./keeping.js";
import { downloadNotebook } from "./notebook.js";
import { keepForOffline } from "./offline_copy.js";
import { load } from "./python.js";
import { fromFragment, isLink, migrated } from "./rule_link.js";
import { Sandbox } from "./sandbox.js";
import { offerFile, offerLink, offerText } from "./sending.js";
import { keepDraft, newId, reviseDraft } from "./store.js";

const FROM_A_LINK = "This code came in a link. Nothing runs until you press Run, and then it can't reach the network or anything that you keep here.";
const STARTER = "Change it, and it is kept in this browser as a draft of your own.";
const DRAFT = "Your draft, kept in this browser as you type.";
const CHANGED = "Changed. Press Run to use it.";
const el = (id) => document.getElementById(id);
const say = (words) => (el("doing").textContent = words);
const { prelude, starter: starters } = JSON.parse(el("starting-points").textContent);

// `open` is what is in the editor: `code`, `case`, `fromLink`, and an `id` once it has been changed. Its `cameWith` is
// the code that the case was opened with, until a lab has sent a new case.
let open, editor, sandbox;
// `ran` is the code that this sandbox last ran, and `isUsed` is whether it has run anything but a starter.
let ran, isUsed, isRunning, isBusy;
// Whether the reader pressed Run, and how far down the result its answer ends.
let wasPressed, answerEnds;
const isBehind = () => ran !== undefined && ran !== open.code;

function setRunning(is, words) {
  isRunning = is;
  el("result").ariaBusy = is;
  el("progress").hidden = true;
  say(words);
}

function closeSandbox() {
  sandbox?.close();
  [sandbox, ran, isUsed, isBusy] = [];
  el("result").classList.remove("has-run");
  setRunning(false, "");
}

function takeCase(text) {
  if (ran === undefined) return;
  open.cameWith = "";
  if (text === open.case) return;
  open.case = text;
  if (open.id) reviseDraft(open.id, { case: text });
}

// On a narrow screen the result is below the code, where nobody would see it come.
function bringIntoView(mistake) {
  if (mistake) return mistake.scrollIntoView({ block: "nearest" });
  if (el("result").offsetTop <= el("code").offsetTop) return;
  el("result").scrollIntoView();
  const hidden = el("result").getBoundingClientRect().top + Math.min(answerEnds, el("result").offsetHeight) - innerHeight;
  if (hidden > 0) scrollBy(0, hidden + 16);
}

const handlers = {
  ready() {
    document.body.dataset.python = "ready";
    if (isRunning) say("Running…");
    keepForOffline();
  },
  answer: (ends) => (answerEnds = ends),
  ran(isAnswered) {
    if (!isRunning) return;
    const mistake = el("code").querySelector(".cm-mistaken");
    const ending = mistake ? "It stopped at the marked line." : isAnswered ? "Done." : "There is no answer. The result says why.";
    setRunning(false, isBehind() ? CHANGED : ending);
    if (wasPressed && !isBehind()) bringIntoView(mistake);
  },
  progress(share, words) {
    if (!isRunning) return;
    Object.assign(el("progress"), { hidden: false, value: share });
    say(words);
  },
  fetching: () => setRunning(true, "This needs more of Python. Fetching it…"),
  busy(is) {
    isBusy = is;
    if (ran !== undefined && !isRunning) say(is ? "Still working. Press Stop to end it." : isBehind() ? CHANGED : "");
  },
  failed(why) {
    if (document.body.dataset.python === "starting") document.body.dataset.python = "failed";
    closeSandbox();
    say(`Python isn't running. Your code is still here, and Run tries again. The reason: ${why}`);
  },
  mistake: (mistake) => editor.text === ran && editor.mark(mistake),
  case: takeCase,
  link: (itsCase) => offerLink({ code: open.code, case: itsCase }),
  text: offerText,
  file: (name, blob) => offerFile(name, blob, open.fromLink),
};
const started = () => (sandbox ??= new Sandbox(el("result"), handlers));

async function run({ isUnasked } = {}) {
  const wanted = open;
  if (ran !== undefined && !isRunning && !isBusy) isBusy = (await sandbox.askForCase()) === null;
  if (wanted !== open) return;
  if (isRunning || isBusy) closeSandbox();
  setRunning(true, sandbox && ran !== undefined ? "Running…" : "Starting Python…");
  ran = open.code;
  isUsed ||= !starters.some(({ code }) => code === ran);
  editor.mark(null);
  el("result").classList.add("has-run");
  wasPressed = !isUnasked;
  started().markBehind(false);
  sandbox.run(prelude, open);
}

function stop() {
  closeSandbox();
  say("Stopped. Your code is still here.");
  started();
}

// Asks the lab for its case. Resolves to whether `open` now has the case that is on screen.
const catchUp = async () => ran !== undefined && !isRunning && sandbox.askForCase();

async function notebook() {
  await catchUp();
  downloadNotebook(open, prelude);
}

async function copyLink() {
  const isCurrent = await catchUp();
  const remarks = [];
  if (ran !== open.code) remarks.push("This code hasn't been run here as it stands.");
  else if (!isCurrent && open.case) remarks.push("The lab has no answer just now, so this is its last case.");
  const copy = await offerLink(open, ...remarks);
  copy?.();
}

function describe() {
  const own = open.fromLink ? `${DRAFT} It began in a link.` : DRAFT;
  el("whose").textContent = open.id ? own : open.fromLink ? FROM_A_LINK : STARTER;
  el("whose").className = open.fromLink && !open.id ? "from-a-link" : "";
  for (const [n, button] of [...el("starters").children].entries()) button.ariaCurrent = (!open.id && open.starter === n) || null;
}

// Stores what is open in the history, for a reload. It also drops any link from the address, as that is now out of
// date.
const remember = (state) => history.replaceState(state, "", location.href.split("#")[0]);

function changed(code) {
  const seen = open.code;
  if (!open.id) remember({ draft: (open.id = newId()) });
  open.code = code;
  keepDraft(open.id, { code, case: open.case, fromLink: open.fromLink }, seen);
  describe();
  sandbox?.markBehind(isBehind());
  if (ran !== undefined && !isRunning) say(isBehind() ? CHANGED : "");
}

function show(saved) {
  const next = { ...saved, code: migrated(saved.code) };
  // Code that has run may still be running, and mustn't see any other.
  if (ran !== undefined && (isUsed || isRunning || isBusy || next.starter === undefined)) closeSandbox();
  ran = undefined;
  // Each draft gets a new editor, so that Undo can't bring one draft's text into another.
  editor = globalThis.vehicleEditor.create({ text: next.code, label: "Your rule, in Python", onChange: changed, onRun: run });
  open = { case: "", fromLink: false, ...next, code: editor.text, cameWith: next.code };
  el("code").replaceChildren(editor.dom);
  el("sending").close();
  describe();
  say("");
  started();
}

// Only the site's own code runs unasked.
function openStarter(n) {
  show({ code: starters[n].code, starter: n });
  remember({ starter: n });
  run({ isUnasked: true });
}

function openDraft(id, draft) {
  show({ id, code: draft.code, case: draft.case, fromLink: draft.fromLink });
  remember({ draft: id });
}

let closeWarning;
async function openLink() {
  const fragment = location.hash.slice(1);
  if (!isLink(fragment)) return false;
  closeWarning?.();
  try {
    show({ ...(await fromFragment(fragment)), fromLink: true });
    return true;
  } catch ({ message }) {
    closeWarning = warn("link", message);
    return false;
  }
}

async function openLast() {
  const { draft: id, starter } = history.state ?? {};
  const drafts = [...(await allDrafts())].filter(([, { deleted }]) => !deleted);
  const last = drafts.find(([each]) => each === id) ?? drafts[0];
  if (starters[starter] || !last) openStarter(starters[starter] ? starter : 0);
  else openDraft(...last);
}

const list = draftList({ prelude, open: openDraft, leave: (id) => id === open.id && openStarter(0) });

// If both tabs write at once, the store keeps the earlier text as a draft of its own.
async function followOtherTab() {
  const { id, code } = open;
  const kept = (await allDrafts()).get(id);
  if (!kept || kept.code === code || id !== open.id || code !== open.code) return;
  editor.text = open.code = kept.code;
  sandbox?.markBehind(isBehind());
  say("Another tab changed this draft.");
}

async function start() {
  startKeeping();
  await load("code_editor.js");
  el("starters").append(...starters.map(({ name }, n) => make("button", { onclick: () => openStarter(n) }, name)));
  if (!(await openLink())) await openLast();
  const actions = { run, stop, "copy-link": copyLink, notebook };
  for (const [id, onclick] of Object.entries(actions)) Object.assign(el(id), { onclick, disabled: false });
  addEventListener("hashchange", openLink);
  events.addEventListener("changed", followOtherTab);
  let pause;
  for (const name of ["changed", "saved", "unsaved", "restored"]) {
    events.addEventListener(name, () => (clearTimeout(pause), (pause = setTimeout(list, 200))));
  }
  list();
}

start().catch(({ message }) => {
  document.body.dataset.python = "failed";
  say(`This page couldn't start. Reload in a minute. The reason: ${message}`);
});
