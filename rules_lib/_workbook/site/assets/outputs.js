// Puts what a cell shows into the page.
const settled = () => new Promise((resolve) => setTimeout(resolve));

// The new output is made out of sight, in the old one's place, and shown when it is whole.
// `manager` is a promise of the widgets' manager.
export async function showOutputs(shown, outputs, manager) {
  for (const extra of [...shown.children].slice(outputs.length)) {
    for (const part of extra.children) part.close?.(); // A view can't be closed once it is off the page.
    extra.remove();
  }
  for (const [n, { widget, html, sum }] of outputs.entries()) {
    const slot = shown.children[n] ?? shown.appendChild(document.createElement("div"));
    if (slot.dataset.sum === String(widget ?? sum)) continue;
    const [old, fresh] = [[...slot.children], slot.appendChild(document.createElement("div"))];
    fresh.style.visibility = "hidden";
    if (widget) fresh.close = await (await manager).show(widget, fresh);
    else fresh.innerHTML = html;
    if (widget) await settled();
    for (const part of old) {
      part.close?.();
      part.remove();
    }
    fresh.style.visibility = "";
    slot.dataset.sum = widget ?? sum;
  }
}
