// Migrates what earlier builds of the site kept in localStorage into IndexedDB.
import { change, NAME } from "./database.js";
import { merge, putDamaged } from "./store.js";

function oldEntries() {
  try {
    return Object.entries(localStorage).filter(([key]) => key.startsWith(`${NAME}:`))
      .map(([key, raw]) => [key.slice(NAME.length + 1), raw]);
  } catch {
    return []; // Storage is switched off.
  }
}

async function migrateEntry(store, key, raw) {
  // A browser that is killed may forget that an entry was removed, so a marker stops it from being migrated twice.
  if ((await store.get(`moved:${key}`)) === raw) return;
  await store.put(raw, `moved:${key}`);
  let value;
  try {
    value = JSON.parse(raw);
  } catch {
    return putDamaged(store, key, raw);
  }
  const why = "A tab with an earlier build of the site changed it.";
  if (key === "basis") return merge(store, "file:basis", [0, value], why);
  return merge(store, key, key.startsWith("edit:") ? [value] : value, why);
}

export async function migrateLocalStorage() {
  const old = new Map(oldEntries());
  // The basis only names the site's table that the reader's was made from.
  if (!old.has("file:table.toml")) old.delete("basis");
  if (!old.size) return;
  const saved = await change(async (store) => {
    for (const [key, raw] of old) await migrateEntry(store, key, raw);
  });
  for (const [key, raw] of saved ? oldEntries() : []) {
    if (old.get(key) === raw) localStorage.removeItem(`${NAME}:${key}`);
  }
}
