// The search box, loaded at the first letter that is typed in it. searching.py finds the answers.
import { connect, load } from "./python.js";

const form = document.getElementById("site-search");
const [box, found] = [form.querySelector("input"), document.getElementById("site-found")];
const [status, results] = found.children;

const failed = ({ why }) => (status.textContent = `The search isn't working. The reason: ${why}`);
// A page with no Python of its own starts one just for this.
let own;
const python = () => globalThis.vehiclePython ?? (own ??= connect({ failed }));
let loading;
let waitingFor; // The Python that was asked. One that Stop has ended never answers.

async function answer(words) {
  await (loading ??= load("sections.js"));
  return python()({ kind: "search", words, sections: globalThis.vehicleSections });
}

// One question at a time, so that quick typing leaves no queue in front of the labs.
async function search() {
  const words = box.value.trim();
  found.togglePopover(Boolean(words) && form.contains(document.activeElement));
  if (document.body.dataset.python === "failed") return failed({ why: "Python isn't running." });
  if (!words || waitingFor === python()) return;
  waitingFor = python();
  if (!results.hasChildNodes()) status.textContent = "Searching…";
  try {
    const { summary, html } = await answer(words);
    [status.textContent, results.innerHTML] = [summary, html];
  } catch ({ message: why }) {
    loading = undefined;
    failed({ why });
  }
  waitingFor = undefined;
  if (box.value.trim() !== words) search();
}

form.addEventListener("submit", search);
box.addEventListener("input", search);
box.addEventListener("click", search);
form.addEventListener("keydown", (event) => {
  if (event.key === "Escape") box.focus();
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (!step || !found.matches(":popover-open")) return;
  event.preventDefault();
  const stops = [box, ...results.querySelectorAll("a")];
  stops[stops.indexOf(document.activeElement) + step]?.focus();
});
search();
