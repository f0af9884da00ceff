// Exchanges messages with the sandbox. A stranger's code may be at the other end, so each message is checked here, and
// only numbers, text and bytes get through.
import { make } from "./elements.js";
import { load, scripts } from "./python.js";

const HANDED_IN = ["sandboxed.js", "widgets.js", "plotly.min.js"];
const FIRST_PACKS = ["pyodide", "first"];
const MOST = { height: 30_000, words: 1000, text: 1_000_000, bytes: 50_000_000 };
const CASE_PATIENCE_MS = 3000;

const style = document.querySelector("head style").textContent; // Read this before the editor adds its own style.

const isText = (value) => typeof value === "string" && value.length <= MOST.text;
const words = (value) => (typeof value === "string" ? value.slice(0, MOST.words) : "");

// Gets a script's source. Only a script tag works from a host, offline and from disk alike, so bundle.mjs wraps these
// scripts to hand over their source in place of running.
const sourceOf = (name) => new Promise((loaded, failed) => document.head.append(make("script", {
  src: scripts[name],
  take: (run) => loaded([name, String(run)]),
  onerror: () => failed(new Error(`${name} couldn't be loaded.`)),
})));

// Caches a download for every sandbox that this page makes. One that fails is tried again.
function once(work) {
  let result;
  return () => (result ??= work().catch((error) => ((result = undefined), Promise.reject(error))));
}
const sources = once(async () => {
  const [entries] = await Promise.all([Promise.all(HANDED_IN.map(sourceOf)), load("worker.js")]);
  return { ...Object.fromEntries(entries), "worker.js": String(globalThis.vehicleWorker) };
});

// Each pack is read as soon as it loads, since the search box's Python may empty `vehiclePacks`.
async function packs(areFirst) {
  const names = Object.keys(scripts).flatMap((name) => name.match(/^pack-(.*)\.js$/)?.[1] ?? []);
  const taken = (name) => load(`pack-${name}.js`).then(() => [name, globalThis.vehiclePacks[name]]);
  return Object.fromEntries(await Promise.all(names.filter((name) => FIRST_PACKS.includes(name) === areFirst).map(taken)));
}
const firstPacks = once(() => packs(true));
// Few rules need these packs, so they follow once Python has started. The sandbox can't fetch them itself.
const otherPacks = once(() => packs(false));

export class Sandbox {
  #frame = document.getElementById("sandbox").content.firstElementChild.cloneNode();
  #line = new MessageChannel();
  #handlers;
  #caseCame = () => {};
  #pythonStarted;

  // `handlers` are ready, ran, answer, progress, fetching, busy, failed, mistake, case, link, text and file.
  constructor(place, handlers) {
    this.#handlers = handlers;
    this.#line.port1.onmessage = ({ data }) => this.#receive(data ?? {});
    const loaded = new Promise((resolve) => (this.#frame.onload = resolve));
    place.replaceChildren(this.#frame);
    this.#start(loaded).catch(({ message }) => this.#frame.isConnected && handlers.failed(message));
  }

  async #start(loaded) {
    const [sourceTexts, first] = await Promise.all([sources(), firstPacks(), loaded]);
    this.#frame.onload = () => this.#handlers.failed("The code tried to open another page.");
    this.#frame.contentWindow?.postMessage({ scripts: sourceTexts, style, packs: first }, "*", [this.#line.port2]);
    await new Promise((resolve) => (this.#pythonStarted = resolve));
    this.#line.port1.postMessage({ kind: "packs", packs: await otherPacks() });
  }

  #receive({ kind, value, name }) {
    const handlers = this.#handlers;
    if (kind === "ready") this.#pythonStarted();
    if (kind === "ready" || kind === "fetching") handlers[kind]();
    if (kind === "ran") handlers.ran(value === true);
    if (kind === "answer" && Number.isFinite(value)) handlers.answer(value);
    if (kind === "progress" && Number.isFinite(value)) handlers.progress(value, words(name));
    if (kind === "busy") handlers.busy(value === true);
    if (kind === "failed") handlers.failed(words(value));
    if (kind === "mistake" && Number.isInteger(value)) handlers.mistake({ line: value, words: words(name) });
    if (kind === "height" && Number.isFinite(value)) this.#frame.style.height = `${Math.min(value, MOST.height)}px`;
    if (kind === "case" && isText(value)) handlers.case(value);
    if (kind === "case") this.#caseCame(isText(value));
    // An offer of a link, text or file takes the focus, so code can't make one while the reader is elsewhere.
    if (document.activeElement !== this.#frame) return;
    if ((kind === "link" || kind === "text") && isText(value)) handlers[kind](value);
    if (kind === "file" && isText(name) && value instanceof Blob && value.size <= MOST.bytes) handlers.file(name, value);
  }

  run(prelude, { code, case: itsCase, cameWith }) {
    this.#line.port1.postMessage({ kind: "try", prelude, code, case: itsCase, cameWith });
  }

  // Has the lab say whether the editor holds other code than it is running.
  markBehind(isBehind) {
    this.#line.port1.postMessage({ kind: "behind", isBehind });
  }

  // Resolves to whether the lab has just sent its case, or to null if Python is too busy to answer.
  askForCase() {
    this.#line.port1.postMessage({ kind: "case" });
    return new Promise((resolve) => {
      this.#caseCame = resolve;
      setTimeout(resolve, CASE_PATIENCE_MS, null);
    });
  }

  // Removing the frame ends its worker, whatever that is doing.
  close() {
    this.#line.port1.close();
    this.#frame.remove();
  }
}
