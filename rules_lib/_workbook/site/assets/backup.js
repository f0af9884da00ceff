// Backing up everything that the browser stores as one file, and restoring it.
import { change, everything } from "./database.js";
import { download } from "./elements.js";
import { restoreEntry } from "./store.js";

const KIND = "vehicle-workbook backup";
const FORMAT = 1;
const MOST_MEGABYTES = 200;

export async function downloadBackup() {
  const entries = Object.fromEntries([...(await everything())].filter(([key]) => !/^moved:/.test(key)));
  const day = new Date().toLocaleDateString("sv"); // Swedish dates have the year first.
  download(`vehicle-workbook-${day}.json`, JSON.stringify({ kind: KIND, format: FORMAT, entries }, null, 1));
}

async function entriesIn(file) {
  if (file.size > MOST_MEGABYTES * 1e6) throw new Error(`is larger than the limit of ${MOST_MEGABYTES} MB.`);
  const text = await file.text().catch(() => Promise.reject(new Error("can't be read.")));
  const cut = new Error("has been cut short or changed. Try another copy.");
  let backup;
  try {
    backup = JSON.parse(text);
  } catch {
    if (text.includes(KIND)) throw cut;
  }
  if (backup?.kind !== KIND) throw new Error("isn't a backup. Choose a file that “Download a backup” made.");
  if (backup.format > FORMAT) throw new Error("is from a newer workbook than this site's.");
  if (backup.format !== FORMAT || Object.prototype.toString.call(backup.entries) !== "[object Object]") throw cut;
  return Object.entries(backup.entries);
}

// Returns a sentence that tells the reader what happened.
export async function restore(file) {
  let entries;
  try {
    entries = await entriesIn(file);
  } catch ({ message }) {
    return `${file.name} ${message} Nothing was changed.`;
  }
  if (!entries.length) return `${file.name} is a backup of nothing. Nothing was changed.`;
  const saved = await change(async (store) => {
    for (const [key, value] of entries) await restoreEntry(store, key, value);
  });
  return saved ? `Restored ${file.name}. All that was here is still here.` : `Opened ${file.name}, but it isn't saved yet.`;
}
