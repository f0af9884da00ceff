// Draws Python's widgets with ipywidgets' own views. Loaded while Python is starting.
import * as base from "@jupyter-widgets/base";
import { ManagerBase } from "@jupyter-widgets/base-manager";
import * as controls from "@jupyter-widgets/controls";
import { Widget } from "@lumino/widgets";
import { make } from "./elements.js";
import plot, { attend } from "./labs.js"; // The labs' own script, which build.py puts here.
import { showOutputs } from "./outputs.js";

// If Python stops, site.js says so for the whole page.
const kernel = { connectionStatus: "connected", hasComm: () => true };

class AnyView extends base.DOMWidgetView {
  async render() {
    const { model, el } = this;
    const isChart = model.has("feed_id");
    if (isChart) model.listening ??= plot.initialize({ model });
    this.once("remove", isChart ? await plot.render({ model, el }) : attend(model, el));
  }
}

// Converts an output in a notebook's format to the form that showOutputs takes.
function shownAs({ text, data = {} }) {
  const widget = data["application/vnd.jupyter.widget-view+json"]?.model_id;
  const html = data["text/html"] ?? make("pre", { className: "printed" }, text ?? data["text/plain"] ?? "").outerHTML;
  return widget ? { widget } : { html, sum: html };
}

class OutputView extends base.DOMWidgetView {
  render() {
    this.el.classList.add("jupyter-widgets", "widget-output");
    this.showing = this.displayed; // A widget can be put only into what is on the page.
    this.once("remove", () => showOutputs(this.el, []));
    this.update();
  }

  update() {
    this.showing = this.showing?.then(async () => {
      if (!this.el.isConnected) return;
      await showOutputs(this.el, this.model.get("outputs").map(shownAs), this.model.widget_manager);
      for (const link of this.el.querySelectorAll("a[href]")) link.href = link.getAttribute("href").replace(".ipynb", ".html");
    }).catch(reportError);
  }
}

const CLASSES = { ...base, ...controls, AnyView, OutputView, OutputModel: base.DOMWidgetModel };

class Manager extends ManagerBase {
  kernel = kernel;
  #comms = new Map();

  constructor(ask) {
    super();
    this.ask = ask;
  }

  async loadClass(name) {
    return CLASSES[name];
  }

  receive({ kind, id, data, metadata }, buffers) {
    const message = { content: { data }, metadata, buffers: buffers.map((bytes) => new DataView(bytes.buffer)) };
    if (kind !== "comm_open") {
      // A model only listens once it has been made, which takes a moment.
      const comm = this.#comms.get(id);
      if (kind === "comm_close") this.#comms.delete(id);
      return comm.made.then(() => comm[kind](message));
    }
    const comm = {
      comm_id: id,
      on_msg: (handler) => (comm.comm_msg = handler),
      on_close: (handler) => (comm.comm_close = handler),
      // A widget holds back its next change until it hears that Python is idle.
      send: (data, callbacks, _, sent) => {
        const idle = () => callbacks?.iopub?.status?.({ content: { execution_state: "idle" } });
        this.ask({ kind: "comm_msg", id, data }, sent).then(idle);
      },
    };
    this.#comms.set(id, comm);
    comm.made = this.handle_comm_open(comm, message);
  }

  // Shows a widget, and returns a function that removes it.
  async show(id, place) {
    const view = await this.create_view(await this.get_model(id));
    Widget.attach(view.luminoWidget, place);
    return () => view.remove();
  }
}

// Draws a chart that was stored in the page by the build, with the same code as a live one.
function drawStill(el) {
  const feed = { get: (name) => el.dataset[name], on() {}, off() {} };
  return plot.render({ el, model: { get: () => ({}), widget_manager: { kernel, get_model: () => feed } } });
}

// plot.js would otherwise ask Python for plotly.js.
globalThis.vehicleWorkbook.installing = true;
globalThis.vehicleWidgets = { Manager, drawStill };
