// Access to IndexedDB. Changes are written atomically and in order, and one that fails is queued to be tried again.
import { openDB } from "idb";

// One host may serve several sites, so the site's own folder is in the name.
export const NAME = `vehicle-workbook:${new URL(".", location).pathname}`;
const RETRY_MS = 5000;
const otherTabs = new BroadcastChannel(NAME);
const waiting = [];
let queue = Promise.resolve();
let unsaved = 0;
let retry, wasRead, askedToPersist;

// The events are "changed" when another tab has written, "saved" when this one has, and "unsaved" once for each change
// that has to wait.
export const events = new EventTarget();
const tell = (what) => events.dispatchEvent(new Event(what));

// Each transaction opens its own connection, since a browser may drop one that is left open.
async function transact(mode, work) {
  const database = await openDB(NAME, 1, { upgrade: (made) => made.createObjectStore("kept") });
  try {
    const { store, done } = database.transaction("kept", mode, { durability: "strict" });
    const working = work(store).catch((error) => {
      store.transaction.abort();
      throw error;
    });
    return (await Promise.all([working, done]))[0];
  } finally {
    database.close();
  }
}

function enqueue(work) {
  const result = queue.then(work);
  queue = result.catch(() => {});
  return result;
}

async function applyAll(changes, store) {
  for (const each of changes) await each(store);
}

// commit, save, change and remove each resolve to whether the write worked.
async function commit(changes) {
  try {
    await transact("readwrite", (store) => applyAll(changes, store));
  } catch {
    return false;
  }
  otherTabs.postMessage("changed");
  return true;
}

export const save = () => enqueue(async () => {
  const changes = [...waiting];
  if (!changes.length) return true;
  clearTimeout(retry);
  const saved = await commit(changes);
  if (saved) waiting.splice(0, changes.length);
  else retry = setTimeout(save, RETRY_MS); // Nothing tells a page that space has been freed.
  if (saved || changes.length > unsaved) tell(saved ? "saved" : "unsaved");
  unsaved = saved ? 0 : changes.length;
  return saved;
});

// `edit` is given the object store, and may be run more than once.
export function change(edit) {
  // This waits for the first change, because Firefox asks the reader for permission.
  askedToPersist ??= navigator.storage?.persist().catch(() => false);
  waiting.push(edit);
  return save();
}

// Removes entries ahead of the queued changes, which may be waiting for this space.
export async function remove(keys) {
  await enqueue(() => commit(keys.map((key) => (store) => store.delete(key))));
  return save();
}

async function stored() {
  try {
    const [keys, values] = await transact("readonly", (store) => Promise.all([store.getAllKeys(), store.getAll()]));
    wasRead = true;
    return new Map(keys.map((key, n) => [key, values[n]]));
  } catch (error) {
    if (wasRead) throw error;
    return new Map(); // Storage is switched off. Keeping anything will say so.
  }
}

// Every entry, as it will be once the queued changes have been saved.
export const everything = () => enqueue(async () => {
  const entries = await stored();
  await applyAll([...waiting], {
    get: (key) => entries.get(key),
    put: (value, key) => entries.set(key, value),
    delete: (key) => entries.delete(key),
  });
  return entries;
});

otherTabs.onmessage = () => (tell("changed"), save());
addEventListener("pageshow", ({ persisted }) => persisted && tell("changed"));
addEventListener("beforeunload", (event) => waiting.length && event.preventDefault());
