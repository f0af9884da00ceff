// Brings a page to life: starts Python, runs each cell, and swaps in what it shows.
import { attachEditors } from "./editor.js";
import { keep, keepFor } from "./keeping.js";
import { busyBar, make, warn } from "./elements.js";
import { keepForOffline } from "./offline_copy.js";
import { showOutputs } from "./outputs.js";
import { connect, load } from "./python.js";

const { body } = document;
const cells = new Map([...document.querySelectorAll(".cell[data-source]")].map((el) => [el.id.slice(8), el]));
const status = document.getElementById("status");
const showBusy = busyBar(stop);
const widgetsLoaded = load("widgets.js");
let ask, closeFailure;
let editors = new Map();

function failed({ why }) {
  if (body.dataset.python === "failed") return;
  const [what, remedies] = body.dataset.python === "ready" ? ["has stopped", { "Start it again": stop }] : ["couldn't start"];
  body.dataset.python = "failed";
  status.textContent = "";
  for (const note of document.querySelectorAll(".starting")) note.textContent = "Not live: Python isn't running";
  closeFailure = warn("python", `Python ${what}, so the labs can't be changed. The page still reads. The reason: ${why}`, remedies);
}

// Starts a Python, and runs the book's own code in it. Resolves to whether that worked.
async function goLive() {
  let showing = Promise.resolve(); // Outputs are shown one at a time, so that two changes to a cell stay in order.
  const show = ({ cell, outputs }) => showOutputs(cells.get(cell).querySelector(".outputs"), outputs, manager);
  const toWidgets = (message, buffers) => manager.then((made) => made.receive(message, buffers), () => {});
  const python = (ask = connect({
    comm_open: toWidgets,
    comm_msg: toWidgets,
    comm_close: toWidgets,
    outputs: (message) => (showing = showing.then(() => show(message)).catch(({ message: why }) => failed({ why }))),
    kept: keep,
    notice: ({ words }) => (document.getElementById("notice").textContent = words),
    mistake: (mistake) => editors.get(mistake.cell)?.mark(mistake),
    busy: (isBusy) => showBusy(isBusy && body.dataset.python === "ready"),
    failed,
  }));
  globalThis.vehiclePython = python; // For search.js.
  const manager = widgetsLoaded.then(() => new globalThis.vehicleWidgets.Manager(python));
  await keepFor(python);
  for (const [cell, el] of cells) await python({ kind: "run", cell, source: el.dataset.source });
  await Promise.all([python({ kind: "started" }), showing]);
  return body.dataset.python !== "failed";
}

// Ends Python and starts another. The reader's edited code then waits for Run, as it does after a reload.
async function stop() {
  if (body.dataset.python === "starting") return;
  closeFailure?.();
  const before = status.textContent;
  ask.stop();
  body.dataset.python = "starting";
  status.textContent = "Stopped. Starting Python again…";
  editors.forEach((editor) => editor.stopped());
  for (const output of document.querySelectorAll(".outputs > div > div:has(.jupyter-widgets)")) {
    output.inert = true;
    output.prepend(make("small", { className: "starting" }, "Loading…"));
  }
  if (!(await goLive())) return;
  body.dataset.python = "ready";
  status.textContent = before;
  editors.forEach((editor) => editor.resume());
}

Promise.all([widgetsLoaded, load("plotly.min.js")]).then(() => {
  globalThis.vehicleWorkbook.provide(globalThis.Plotly);
  const stills = new IntersectionObserver((entries) => {
    for (const { target, isIntersecting } of entries) {
      if (!isIntersecting) continue;
      stills.unobserve(target);
      const [still, drawing] = [target.closest(".still"), globalThis.vehicleWidgets.drawStill(target)];
      const earlier = still.close;
      still.close = () => (earlier?.(), drawing.then((stop) => stop()));
    }
  });
  for (const chart of document.querySelectorAll("[data-figure]")) stills.observe(chart);
}, ({ message: why }) => failed({ why }));

async function start() {
  if (!(await goLive())) return;
  editors = await attachEditors(cells, () => ask, stop);
  body.dataset.python = "ready";
  status.textContent = "";
  document.title = document.querySelector(".opens-the-link .vrw-heading b")?.textContent ?? document.title;
  await keepForOffline();
}

// plot.js redraws when this changes.
matchMedia("(prefers-color-scheme: dark)").onchange = ({ matches }) => (body.dataset.jpThemeName = matches);
if (document.querySelector(".opens-the-link")) addEventListener("hashchange", () => location.reload());
start();
