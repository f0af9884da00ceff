// Inside the sandbox: starts Python from what the page handed in, and shows what the code makes.
import "./sandbox_guards.js";
import { make } from "./elements.js";
import { showOutputs } from "./outputs.js";
import { connect, workerFrom } from "./python.js";

const SETTLED_MS = 300;
const { scripts, style, packs, port } = globalThis.vehicleHandedIn;
const tell = (kind, value, name) => port.postMessage({ kind, value, name });
const failed = ({ why }) => tell("failed", why);
const places = new Map([...document.querySelectorAll(".outputs")].map((el) => [el.id, el]));
const shown = document.getElementById("shown");
const notice = document.getElementById("notice"); // This is null if the page's footer has the notice.
let worker, pause, packsCame;
let latest; // The page's last message to try some code, with the case as it is now.
let [isFetching, hasFetched, runs] = [false, false, 0];
const allPacks = new Promise((resolve) => (packsCame = resolve));
let showing = Promise.resolve();

async function startWorker(receive, fail) {
  worker = workerFrom(scripts["worker.js"], receive, fail);
  worker.postMessage({ packs });
  worker.postMessage({ scripts: {}, address: "", fragment: "", sandboxed: true });
  return worker;
}

function takeCase(text) {
  if (latest && text && !isFetching) latest.case = text;
  tell("case", isFetching ? null : text);
}
const tellCase = () => ask({ kind: "case" }).then(takeCase);

// The page keeps the case, since Stop loses all that is in here.
function tellCaseSoon() {
  clearTimeout(pause);
  pause = setTimeout(tellCase, SETTLED_MS);
}

function toWidgets(message, buffers) {
  manager.receive(message, buffers);
  tellCaseSoon();
}

function show({ cell, outputs }) {
  if (!places.has(cell)) return;
  showing = showing.then(() => showOutputs(places.get(cell), outputs, manager)).catch(({ message: why }) => failed({ why }));
}

const ask = connect({
  comm_open: toWidgets,
  comm_msg: toWidgets,
  comm_close: toWidgets,
  outputs: show,
  mistake: ({ source, line, words }) => source === latest?.code && !isFetching && tell("mistake", line, words),
  progress: ({ share, words }) => tell("progress", share, words),
  notice: ({ words }) => notice?.replaceChildren(words),
  lacking: runAgainWithAllPacks,
  busy: (isBusy) => tell("busy", isBusy),
  kept() {}, // Nothing that is written in here is kept.
  failed,
}, startWorker);

document.head.append(make("style", {}, style));
for (const name of ["widgets.js", "plotly.min.js"]) (0, eval)(`(${scripts[name]})()`);
const manager = new globalThis.vehicleWidgets.Manager(ask);
globalThis.vehicleWorkbook.provide(globalThis.Plotly);
// The sandbox can neither download nor copy, so plot.js hands those to the page.
globalThis.vehicleWorkbook.handOver = {
  download: (name, blob) => tell("file", blob, name),
  copy: (text) => tell("text", text),
  link: (text) => tell("link", text),
};

let ready = ask({ kind: "case" }).then(() => ask({ kind: "started" }));
ready.then(() => tell("ready"));

// An import can't wait for a download, so the run has failed. Hide it, fetch the other packs, and run it again.
function runAgainWithAllPacks() {
  if (!latest || hasFetched) return;
  isFetching = hasFetched = shown.hidden = true;
  tell("fetching");
  ready = allPacks.then(() => ask()).then(() => (isFetching = false));
  run(latest);
}

async function run(message) {
  const number = ++runs;
  latest = message;
  await ready;
  if (number !== runs) return;
  notice?.replaceChildren();
  for (const cell of places.keys()) show({ cell, outputs: [] });
  showing = showing.then(() => (shown.hidden = isFetching));
  const itsCase = await ask(message);
  await showing;
  if (number !== runs) return;
  tellHeight(); // A browser may not lay out a frame that is out of sight.
  takeCase(itsCase);
  const answer = shown.querySelector(".vrw-answer");
  tell("answer", answer ? answer.getBoundingClientRect().bottom : 0);
  tell("ran", itsCase !== null);
}

port.onmessage = ({ data }) => {
  if (data.kind === "packs") packsCame(worker?.postMessage({ packs: data.packs }));
  if (data.kind === "try") run(data);
  if (data.kind === "case") tellCase();
  if (data.kind === "behind") shown.classList.toggle("behind-the-code", data.isBehind);
};

const tellHeight = () => tell("height", shown.offsetHeight);
new ResizeObserver(tellHeight).observe(shown);
// plot.js redraws when this changes.
matchMedia("(prefers-color-scheme: dark)").onchange = ({ matches }) => (document.body.dataset.jpThemeName = matches);
