// What the reader's browser keeps. Nothing is overwritten unseen: it is set aside.
//   file:NAME   [when, text], for a file that Python wrote
//               A name that starts with FROM_BACKUP is a backup's, waiting for Python to merge it.
//   edit:CELL   the reader's versions of a cell, the one in use first. null is the book's.
//   draft:ID    {code, case, fromLink, when, deleted}, from the try page
//   aside:ID    {name, text, when, why, usable}
import { change, events, everything } from "./database.js";

const now = () => Date.now() / 1000;
const isText = (value) => typeof value === "string";
const split = (key) => String(key).match(/^(?:(\w+):)?(.*)/s).slice(1);
// Inside Python's folder, and nothing that it would import.
const isFileName = (name) => !/(^|\/)\.{0,2}(\/|$)|\0|\.(pyc?|so)$/.test(name);
const SHAPES = new Map(Object.entries({
  file: (value, name) => Array.isArray(value) && Number.isFinite(value[0]) && isText(value[1]) && isFileName(name),
  edit: (value) => Array.isArray(value) && value.every((text) => text === null || isText(text)),
  draft: (value) => [value?.code, value?.case].every(isText) && Number.isFinite(value.when),
  aside: (value) => [value?.name, value?.text, value?.why].every(isText) && (!value.usable || isFileName(value.name)),
  moved: isText, // See migration.js.
}));
const DAMAGED = "It was damaged.";
const TABLES_FILES = ["my-table.json", "table.undo.json"];
export const FROM_BACKUP = "from-backup/"; // As in kept_files.py.

function isValid(key, value) {
  const [kind, name] = split(key);
  return SHAPES.get(kind)?.(value, name);
}

export const ofKind = (entries, kind) => new Map([...entries]
  .filter(([key, value]) => split(key)[0] === kind && isValid(key, value))
  .map(([key, value]) => [split(key)[1], value]));

export const newId = () => crypto.getRandomValues(new Uint32Array(2)).join("-");

function putAside(store, name, text, why, usable = false) {
  const id = newId();
  events.dispatchEvent(new CustomEvent("aside", { detail: `${name} was set aside. ${why}` }));
  return store.put({ name, text, when: now(), why, usable }, `aside:${id}`);
}

export const putDamaged = (store, key, value) =>
  putAside(store, split(key)[1], isText(value) ? value : JSON.stringify(value) ?? "", DAMAGED);

async function validEntry(store, key) {
  const value = await store.get(key);
  if (value === undefined || isValid(key, value)) return value;
  await putDamaged(store, key, value);
  await store.delete(key);
}

// `seen` is the text that the writer expects to replace. Any other text that is there is set aside.
async function putFile(store, name, value, seen, why) {
  const [, there] = (await validEntry(store, `file:${name}`)) ?? [];
  if (![undefined, seen, value?.[1]].includes(there)) await putAside(store, name, there, why, true);
  await (value ? store.put(value, `file:${name}`) : store.delete(`file:${name}`));
}

async function putVersions(store, cell, revise) {
  const versions = [...new Set(revise((await validEntry(store, `edit:${cell}`)) ?? []))];
  await (versions.some(isText) ? store.put(versions, `edit:${cell}`) : store.delete(`edit:${cell}`));
}

// Two texts for one draft become two drafts. The second's id is always the same, so that restoring
// a backup twice adds it once.
const putBeside = (store, id, draft) => store.put(draft, `draft:${id}-${draft.when}`);

async function mergeDraft(store, id, draft) {
  const there = await validEntry(store, `draft:${id}`);
  if (!there || (there.code === draft.code && there.deleted)) await store.put(draft, `draft:${id}`);
  else if (there.code !== draft.code) await putBeside(store, id, draft);
}

// Merges an entry from a backup or from localStorage. `why` explains the setting aside of any file that it replaces.
export async function merge(store, key, value, why) {
  const [kind, name] = split(key);
  if (!isValid(key, value)) await putDamaged(store, key, value);
  else if (kind === "file") await putFile(store, name, value, undefined, why);
  else if (kind === "edit") await putVersions(store, name, (versions) => [...value, ...versions]);
  else if (kind === "draft") await mergeDraft(store, name, value);
  else if (!(await validEntry(store, key))) await store.put(value, key);
}

// Restores one entry of a backup. Whatever this browser already has stays in use.
export async function restoreEntry(store, key, value) {
  const [kind, name] = split(key);
  const there = isValid(key, value) && (await validEntry(store, key));
  if (there && kind === "edit") await putVersions(store, name, (versions) => [...versions, ...value]);
  else if (!there || kind !== "file") await merge(store, key, value);
  else if (there[1] === value[1]) return;
  else if (TABLES_FILES.includes(name)) await restoreEntry(store, `file:${FROM_BACKUP}${value[0]}/${name}`, value);
  else await putAside(store, name, value[1], "It is the backup's copy. This browser's is still in use.", true);
}

export const keepAside = (name, text, why) => change((store) => putAside(store, name, text, why, true));

export function keepFile(name, text, seen) {
  const value = text === null ? null : [now(), text];
  return change((store) => putFile(store, name, value, seen, "Two tabs changed it at once, and this is the earlier."));
}

export const keepVersions = (cell, revise) => change((store) => putVersions(store, cell, revise));

// `seen` is the code that the writer expects to replace. Any other code that is there becomes a draft of its own.
export const keepDraft = (id, draft, seen) => change(async (store) => {
  const there = await validEntry(store, `draft:${id}`);
  if (there && ![seen, draft.code].includes(there.code)) await putBeside(store, id, there);
  await store.put({ ...draft, when: now() }, `draft:${id}`);
});

export const reviseDraft = (id, changes) => change(async (store) => {
  const there = await validEntry(store, `draft:${id}`);
  if (there) await store.put({ ...there, ...changes }, `draft:${id}`);
});

export const setAside = (name, text, problem) => change(async (store) => {
  if ((await validEntry(store, `file:${name}`))?.[1] !== text) return; // Another tab got there first.
  await putAside(store, name, text, `It can't be read: ${problem}`);
  await store.delete(`file:${name}`);
});

export const putBack = (id, { name, text }) => change(async (store) => {
  await putFile(store, name, [now(), text], undefined, "You put another in its place.");
  await store.delete(`aside:${id}`);
});

export async function validEntries() {
  const entries = await everything();
  for (const [key, value] of entries) {
    if (!isValid(key, value)) change((store) => validEntry(store, key));
  }
  return entries;
}
