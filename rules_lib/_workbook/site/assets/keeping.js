// Syncs Python's files with the browser's store, and shows the reader what is stored.
import { downloadBackup, restore } from "./backup.js";
import { events, everything, remove, save } from "./database.js";
import { buttons, dateAndTime, download, make, warn } from "./elements.js";
import { migrateLocalStorage } from "./migration.js";
import * as store from "./store.js";

const SCENES_SPARED = 5;
const panel = document.getElementById("kept");
const hasGames = "hasGames" in document.body.dataset; // A designer's own site has no table or scenes.
const inPython = new Map(); // The text of each file, as Python has it.
const isOfScenes = (name) => name.startsWith("scenes/");
const count = (amount, noun) => `${amount} ${noun}${amount === 1 ? "" : "s"}`;
const setAside = new Set(); // A message for each file that was set aside, held until the change is saved.
let ask, closeWarning, started;
let sending = Promise.resolve();

export function keep({ name, text, aside }) {
  if (aside) return void store.keepAside(name, text, aside);
  store.keepFile(name, text, inPython.get(name));
  if (text === null) inPython.delete(name);
  else inPython.set(name, text);
}

async function sendFiles({ first, fromAnotherTab }) {
  const before = new Map(inPython);
  const kept = store.ofKind(await store.validEntries(), "file");
  const names = [...new Set([...kept.keys(), ...before.keys()])]
    .filter((name) => kept.get(name)?.[1] !== before.get(name) && before.get(name) === inPython.get(name))
    // The tab that restored a backup merges it, or else the next page to open. Two would do it twice.
    .filter((name) => !(fromAnotherTab && name.startsWith(store.FROM_BACKUP)));
  if (!names.length && !first) return;
  if (first && !names.every(isOfScenes)) {
    document.getElementById("status").textContent = "Starting. Until then, this page doesn't follow your table.";
  }
  // Record these as Python's only once it has handled the earlier messages. Until then, it writes without having seen
  // them.
  ask().then(() => names.forEach((name) => (kept.has(name) ? inPython.set(name, kept.get(name)[1]) : inPython.delete(name))));
  const files = Object.fromEntries(names.map((name) => [name, kept.get(name) ?? null]));
  for (const [name, problem] of Object.entries(await ask({ kind: "files", files }))) {
    if (!files[name]) continue;
    if (fromAnotherTab) inPython.delete(name); // That tab may have a newer build, which can read it.
    else store.setAside(name, files[name][1], problem);
  }
}

function follow(how = {}) {
  if (!ask) return;
  const given = sending.then(() => sendFiles(how));
  sending = given.catch(() => {});
  return given;
}

function asideItem([id, aside]) {
  const actions = { Download: () => download(aside.name.split("/").pop(), aside.text) };
  if (aside.usable) actions["Put it back"] = () => store.putBack(id, aside).then(refresh);
  actions.Delete = () => confirm(`Delete this copy of ${aside.name} for good?`) && remove([`aside:${id}`]).then(list);
  return make("li", {}, make("b", {}, aside.name), `, set aside ${dateAndTime(aside.when)}. ${aside.why}`, make("div", {}, ...buttons(actions)));
}

async function list() {
  if (!panel.open) return;
  const entries = await everything();
  const [files, edits, drafts, asides] = ["file", "edit", "draft", "aside"].map((kind) => store.ofKind(entries, kind));
  const isSafe = await navigator.storage?.persisted();
  const ofTheTable = hasGames || files.size ? `${count(files.size, "file")} of your table and scenes, ` : "";
  panel.querySelector(".held").textContent =
    `It has ${ofTheTable}${count(drafts.size, "draft")}${ofTheTable && ","} and ${count(edits.size, "edited cell")}. ` +
    (isSafe ? "It has agreed to keep them until you clear this site's data."
      : "It may clear them to make room, or in Safari after seven days without a visit.");
  panel.querySelector("ul").replaceChildren(...[...asides].sort(([, a], [, b]) => b.when - a.when).map(asideItem));
}

const refresh = () => Promise.all([follow(), list()]);

async function dropOldScenes() {
  const scenes = [...store.ofKind(await everything(), "file")].filter(([name]) => isOfScenes(name) && name.endsWith(".toml"));
  const old = scenes.sort(([, [a]], [, [b]]) => b - a).slice(SCENES_SPARED);
  await downloadBackup();
  await remove(old.flatMap(([name]) => [`file:${name}`, `file:${name.replace(/toml$/, "undone")}`]));
  await refresh();
}

function showPanel() {
  panel.open = true;
  panel.scrollIntoView();
}

function saved() {
  closeWarning?.();
  list();
  if (!setAside.size) return;
  const [first, ...more] = setAside;
  const words = more.length ? `${first} ${count(more.length, "other file")} went with it.` : first;
  warn("aside", words, { "Show it": showPanel });
  setAside.clear();
  follow(); // Python may hold the copy that was set aside.
}

function attachPanel() {
  const [[backUp, choose], chooser] = [panel.querySelectorAll("button"), panel.querySelector("input")];
  backUp.onclick = downloadBackup;
  choose.onclick = () => chooser.click();
  chooser.onchange = async () => {
    const words = await restore(chooser.files[0]);
    chooser.value = "";
    panel.querySelector("[role=status]").textContent = words;
    events.dispatchEvent(new Event("restored"));
    await refresh();
  };
  panel.ontoggle = list;
  panel.hidden = false;
}

// The try page calls only this, as its Python is given none of the reader's files.
export function startKeeping() {
  events.addEventListener("changed", () => (follow({ fromAnotherTab: true }), list()));
  events.addEventListener("saved", saved);
  events.addEventListener("unsaved", () => {
    closeWarning = warn("unsaved", "This browser's storage is full or switched off, so your last change isn't saved. " +
      "It will be as soon as there is room, if this page stays open.", {
      "Try again": save,
      "Download a backup": downloadBackup,
      ...(hasGames && { "Back up, then delete all but the last five scenes": dropOldScenes }),
    });
  });
  events.addEventListener("aside", ({ detail }) => setAside.add(detail));
  attachPanel();
  return migrateLocalStorage();
}

// Call this for each new Python. It resolves once that Python has the reader's files.
export function keepFor(asker) {
  ask = asker;
  inPython.clear();
  started ??= startKeeping();
  sending = started.then(() => sendFiles({ first: true }));
  return sending;
}
