// The list of the reader's drafts. A deleted one stays in it until it is deleted for good.
import { everything, remove } from "./database.js";
import { buttons, dateAndTime, make, warn } from "./elements.js";
import { downloadNotebook, titleOf } from "./notebook.js";
import { ofKind, reviseDraft } from "./store.js";

const panel = document.getElementById("drafts");

// The drafts by id, the latest first.
export const allDrafts = async () => new Map([...ofKind(await everything(), "draft")].sort(([, a], [, b]) => b.when - a.when));

// `page` has `open(id, draft)`, `leave(id)` and `prelude`. Returns a function that redraws the list.
export function draftList(page) {
  const summary = panel.querySelector("summary");
  // Redraws the list and moves the focus, since the button that was pressed is about to go.
  const settle = () => list().then(() => summary.focus());

  async function discard(id, draft) {
    const marked = reviseDraft(id, { deleted: true });
    page.leave(id);
    await marked;
    const close = warn(`deleted ${id}`, `“${titleOf(draft)}” was deleted.`, { Undo: () => (close(), putBack(id)) });
    settle();
  }

  async function open(id) {
    const draft = (await allDrafts()).get(id); // The list may be a few keystrokes behind.
    if (draft) page.open(id, draft);
    panel.open = false;
    summary.focus();
  }

  const putBack = (id) => reviseDraft(id, { deleted: false }).then(settle);
  const forGood = (id, title) => confirm(`Delete “${title}” for good?`) && remove([`draft:${id}`]).then(settle);

  function item([id, draft]) {
    const title = titleOf(draft);
    const actions = draft.deleted
      ? { "Put it back": () => putBack(id), "Delete for good": () => forGood(id, title) }
      : { Open: () => open(id), Download: () => downloadNotebook(draft, page.prelude), Delete: () => discard(id, draft) };
    const about = [dateAndTime(draft.when), draft.fromLink && "began in a link", draft.deleted && "deleted"].filter(Boolean).join(", ");
    const name = make(draft.deleted ? "s" : "b", {}, title);
    return make("li", {}, make("div", { role: "group", ariaLabel: title }, name, " ", make("small", {}, about), ...buttons(actions)));
  }

  let shown;
  async function list() {
    const drafts = [...(await allDrafts())];
    const [kept, deleted] = [false, true].map((is) => drafts.filter(([, draft]) => Boolean(draft.deleted) === is));
    summary.textContent = `Your drafts (${kept.length})`;
    if (!panel.open || shown === (shown = JSON.stringify(drafts))) return;
    const items = [...kept, ...deleted].map(item);
    if (!items.length) items.push(make("li", {}, "Change any code here, and it is kept as a draft."));
    panel.querySelector("ul").replaceChildren(...items);
  }

  panel.ontoggle = list;
  return list;
}
