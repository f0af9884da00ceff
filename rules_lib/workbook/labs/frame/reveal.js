// A button of the class vrw-reveals-NAME brings its lab's box of the class vrw-NAME into view.

function revealFor(button) {
  const [lab, name] = [button.closest(".vrw-lab"), button.className.match(/vrw-reveals-(\w+)/)[1]];
  const box = [...lab.querySelectorAll(`.vrw-${name}`)].find((el) => el.closest(".vrw-lab") === lab);
  // Python fills the box later, and in stages, so it is followed until the reader takes over.
  const growing = new ResizeObserver(() => box.offsetHeight && box.scrollIntoView({ block: "nearest" }));
  growing.observe(box);
  for (const kind of ["wheel", "keydown", "pointerdown"]) {
    addEventListener(kind, () => growing.disconnect(), { once: true, capture: true });
  }
}

globalThis.vehicleWorkbookReveal ??= document.addEventListener("click", ({ target }) => {
  const button = target.closest?.("button[class*=vrw-reveals-]");
  if (button) revealFor(button);
}, true) ?? true;
