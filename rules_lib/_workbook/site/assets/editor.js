// The editor of a chapter's cell. The reader's text is stored, but runs only when they press Run.
import { events, everything } from "./database.js";
import { buttons, make, warn } from "./elements.js";
import { load } from "./python.js";
import { keepVersions, ofKind } from "./store.js";

const STOPPED = "Stopped. The page is back on the book's code until you press Run.";

const functionsIn = (source) => [...source.matchAll(/^def +(\w+)/gm)].map((found) => found[1]);

class CellEditor {
  #mine = null; // The reader's text, unless it is the book's.
  #listed;
  #inUse; // The text that Python last ran, or null if that stopped at a mistake.
  isHeldBack = false;
  #markedBy; // The cell whose run found the mistake that is marked.

  // `page` has `run` and `stop`, `list` to show every cell's kept versions anew, and `markLabs`.
  constructor(el, last, page) {
    this.cell = el.id.slice(8);
    this.books = this.#inUse = el.dataset.source;
    this.page = page;
    this.note = el.querySelector(".editor small");
    [this.run, this.back] = el.querySelectorAll(".editor button");
    this.stop = make("button", { hidden: true, onclick: page.stop }, "Stop");
    this.back.after(" ", this.stop); // Stop goes last, so that no button slides under a second click on it.
    this.others = this.note.parentElement.appendChild(make("div"));
    this.box = globalThis.vehicleEditor.create({
      text: last ?? this.books,
      onChange: (text) => this.#use(text, "Changed. Press Run to use it.", this.#mine),
      onRun: () => this.run.click(),
    });
    el.querySelector(".editor > .source").replaceWith(this.box.dom);
    this.run.disabled = false;
    this.run.onclick = () => this.#run();
    this.back.onclick = () => {
      this.#use(this.books, "");
      this.run.focus();
      this.run.click();
    };
    this.#hold(last ?? this.books, last === null ? "" : "This is your version from last time. Press Run to use it.");
    if (this.#mine !== null) this.note.closest("details").open = true;
  }

  #hold(text, words) {
    this.#mine = text === this.books ? null : text;
    this.box.text = text;
    this.isHeldBack = false;
    this.back.hidden = this.#mine === null;
    this.note.textContent = words;
  }

  // A tab replaces only the text that is in its own box, so another tab's is kept beside it.
  #use(text, words, replaced) {
    const before = this.#mine;
    this.#hold(text, words);
    this.page.markLabs();
    const now = this.#mine;
    keepVersions(this.cell, (kept) => [now, before, ...kept].filter((each, n) => !n || each !== replaced)).then(this.page.list);
  }

  #other(text) {
    const actions = {
      "Use this one": () => this.#use(text, "Press Run to use it."),
      Delete: () => confirm("Delete this version for good?") && this.#use(this.box.text, this.note.textContent, text),
    };
    const parts = [make("summary", {}, "Another version of yours"), make("pre", { className: "source" }, text)];
    return make("details", { className: "version" }, ...parts, ...buttons(actions));
  }

  // Run is only marked as disabled, since a disabled button would drop the keyboard's focus.
  #offer({ run, stop }) {
    if (!stop && document.activeElement === this.stop) this.run.focus();
    this.run.ariaDisabled = String(!run);
    this.stop.hidden = !stop;
  }

  async #run() {
    if (this.run.ariaDisabled === "true") return;
    this.#offer({ run: false, stop: true });
    this.isHeldBack = false;
    this.note.textContent = "Running…";
    await this.page.run(this.cell);
    this.#offer({ run: true, stop: false });
  }

  list(versions) {
    const texts = versions.filter((text) => text !== null && text !== this.#mine);
    if (this.#listed === (this.#listed = JSON.stringify(texts))) return;
    this.others.replaceChildren(...texts.map((text) => this.#other(text)));
  }

  // Marks the line of an error. Its message is left out when that is right beneath the editor already.
  mark({ source, line, words, beneath }) {
    if (source !== this.box.text) return; // Its lines may have moved since it ran.
    this.#markedBy = beneath;
    this.box.mark({ line, words: beneath === this.cell ? "" : words });
    this.note.closest("details").open = true;
  }

  unmarkFor(cell) {
    if (cell === this.cell || cell === this.#markedBy) this.box.mark(null);
  }

  ran(source, hasEnded) {
    if (source === this.box.text) this.note.textContent = "";
    this.#inUse = hasEnded ? source : null;
    this.page.markLabs();
  }

  // Whether a later cell with this source is using other code than the editor shows. Python keeps a function that has
  // been renamed, so that cell may still be calling the old one.
  isAheadOf(source) {
    const gone = functionsIn(this.books).filter((name) => !functionsIn(this.box.text).includes(name));
    return this.box.text !== this.#inUse || source.match(/\w+/g)?.some((word) => gone.includes(word));
  }

  stopped() {
    this.#inUse = this.books;
    this.page.markLabs();
    this.isHeldBack = this.#mine !== null;
    if (this.isHeldBack || !this.stop.hidden) this.note.textContent = STOPPED;
    this.#offer({ run: false, stop: false });
  }

  resume() {
    this.#offer({ run: true, stop: false });
  }
}

// Runs a cell, and then each later cell that uses a name which has changed, so that the page stays consistent.
async function runFrom(first, cells, editors, ask) {
  const changed = new Set();
  for (const [cell, el] of [...cells].slice([...cells.keys()].indexOf(first))) {
    const source = editors.get(cell)?.box.text ?? el.dataset.source;
    if (cell !== first && !source.match(/\w+/g)?.some((word) => changed.has(word))) continue;
    // Its code may be what was stopped, so it waits for its own Run.
    if (cell !== first && editors.get(cell)?.isHeldBack) continue;
    await new Promise((resolve) => setTimeout(resolve)); // Let a lab pick up its new rule.
    if (cell !== first && el.querySelector(".vrw-follows-code")) continue; // Such a lab updates itself.
    editors.forEach((editor) => editor.unmarkFor(cell));
    const names = await ask({ kind: "run", cell, source });
    editors.get(cell)?.ran(source, Boolean(names));
    if (!names && cell === first) return;
    names?.forEach((name) => changed.add(name));
  }
}

// `python` returns the function that sends messages to the running Python. Returns the editors, by cell.
export async function attachEditors(cells, python, stop) {
  const editable = [...cells].filter(([, el]) => el.querySelector(".editor"));
  if (!editable.length) return new Map();
  try {
    await load("code_editor.js");
  } catch ({ message }) {
    warn("editor", `The Python on this page can't be edited, as ${message} Reload to try again.`);
    return new Map();
  }
  const read = async () => ofKind(await everything(), "edit");
  const listAll = (versions) => editors.forEach((editor, cell) => editor.list(versions.get(cell) ?? []));
  let pause;
  const page = {
    run: (cell) => runFrom(cell, cells, editors, python()),
    stop,
    markLabs() {
      const above = [];
      for (const [cell, el] of cells) {
        if (editors.has(cell)) above.push(editors.get(cell));
        const source = editors.get(cell)?.box.text ?? el.dataset.source;
        el.classList.toggle("behind-the-code", above.some((editor) => editor.isAheadOf(source)));
      }
    },
    list() {
      clearTimeout(pause); // Wait until the typing stops.
      pause = setTimeout(() => read().then(listAll), 200);
    },
  };
  const versions = await read();
  const editors = new Map(editable.map(([cell, el]) => [cell, new CellEditor(el, versions.get(cell)?.[0] ?? null, page)]));
  listAll(versions);
  page.markLabs();
  for (const name of ["changed", "restored"]) events.addEventListener(name, page.list);
  return editors;
}
