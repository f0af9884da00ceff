// What the reader's browser keeps: their table, their scenes and the cells that they have edited.
// The site's own folder is in each key, as one host may serve several sites.
const PREFIX = `vehicle-workbook:${new URL(".", location).pathname}:`;

function items(kind) {
  try {
    return Object.entries(localStorage).filter(([key]) => key.startsWith(PREFIX + kind))
      .map(([key, value]) => [key.slice((PREFIX + kind).length), JSON.parse(value)]);
  } catch {
    return []; // Storage is switched off. Keeping anything will say so.
  }
}

// Gives whether it worked. `undefined` removes it.
function put(key, value) {
  try {
    if (value === undefined) localStorage.removeItem(PREFIX + key);
    else localStorage.setItem(PREFIX + key, JSON.stringify(value));
    return true;
  } catch {
    return false;
  }
}

export const files = () => Object.fromEntries(items("file:"));
export const keepFile = (name, text) => put(`file:${name}`, text ? [Date.now() / 1000, text] : undefined);
export const edits = () => Object.fromEntries(items("edit:"));
export const keepEdit = (cell, source) => put(`edit:${cell}`, source);
// Which of the site's own tables the reader's began as.
export const basis = () => items("basis")[0]?.[1];
export const keepBasis = (version) => put("basis", version);

export function dropScenesBeyond(most) {
  const scenes = Object.entries(files()).filter(([name]) => name.startsWith("scenes/"));
  for (const [name] of scenes.sort(([, [a]], [, [b]]) => b - a).slice(most)) keepFile(name);
}

// Another tab may change the table, and so may a page that the reader has come back from.
export function watchTable(changed) {
  const check = () => changed({ "table.toml": files()["table.toml"] ?? null });
  addEventListener("storage", ({ key }) => key === `${PREFIX}file:table.toml` && check());
  addEventListener("pageshow", ({ persisted }) => persisted && check());
}
