// A cell that a designer can change and run. Their text is kept, but only they ever run it.
import * as store from "./store.js";

const sourceOf = (el) => el.querySelector("textarea.source")?.value ?? el.dataset.source;

// Then each later cell that uses something which has changed, so that the page is all of a piece.
async function runFrom(first, cells, ask) {
  const changed = new Set();
  for (const [cell, el] of [...cells].slice([...cells.values()].indexOf(first))) {
    if (el !== first && !sourceOf(el).match(/\w+/g)?.some((word) => changed.has(word))) continue;
    await new Promise((resolve) => setTimeout(resolve)); // For a lab to hear of its new rule.
    const follows = el.querySelector(".vrw-follows-code:not(:has(.vrw-message .vrw-refusal))");
    if (el !== first && follows) continue; // It keeps the case that the reader has set.
    const names = await ask({ kind: "run", cell, source: sourceOf(el) });
    el.querySelector(".editor small")?.replaceChildren();
    if (!names && el === first) return;
    names?.forEach((name) => changed.add(name));
  }
}

export function attachEditor(el, cells, ask) {
  const [box, note] = [el.querySelector("textarea.source"), el.querySelector(".editor small")];
  if (!box) return;
  const [run, undo] = el.querySelectorAll(".editor button");
  const cell = el.id.slice(8);

  function edited(words) {
    undo.hidden = box.value === el.dataset.source;
    box.rows = box.value.split("\n").length;
    const kept = store.keepEdit(cell, undo.hidden ? undefined : box.value);
    note.textContent = kept ? words : "This browser can't keep your text, so copy it before you leave.";
  }

  run.onclick = async () => {
    run.disabled = true;
    note.textContent = "Running. If it never ends, reload the page.";
    await runFrom(el, cells, ask);
    run.disabled = false;
  };
  undo.onclick = () => {
    if (!confirm("Drop your changes to this cell?")) return;
    box.value = el.dataset.source;
    edited("");
    run.click();
  };
  box.oninput = () => edited("Changed. Press Run to use it.");
  box.onkeydown = (event) => {
    if (event.key !== "Enter" || !(event.shiftKey || event.ctrlKey || event.metaKey)) return;
    event.preventDefault();
    run.click();
  };
  box.readOnly = run.disabled = false;
  if (cell in store.edits()) {
    box.value = store.edits()[cell];
    box.closest("details").open = true;
    edited("This is your version from last time. Press Run to use it.");
  }
}
