// Scrolls to what would otherwise be out of view. `remembered` and `reloaded` are from page.js.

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

function isMidScreen(keeper) {
  const { top, bottom } = keeper.closest(".vrw-lab").getBoundingClientRect();
  return top < innerHeight / 2 && innerHeight / 2 < bottom;
}

// After a reload, scrolls back to the scene that was being played. Its lab is shorter then, so the same place in the
// page may be far past its Resume button.
function returnToGame() {
  const kind = remembered.vehicleWorkbookGame;
  delete remembered.vehicleWorkbookGame;
  addEventListener("pagehide", () => {
    const keeper = [...document.querySelectorAll(".vrw-kept")].findLast(isMidScreen);
    remembered.vehicleWorkbookGame = keeper?.className.match(/vrw-keeps-\S+/)[0] ?? "";
  });
  const goBack = () => requestAnimationFrame(() => {
    const [keeper] = document.getElementsByClassName(kind);
    if (keeper && !isMidScreen(keeper)) keeper.closest(".vrw-lab").scrollIntoView();
  });
  if (!kind || !reloaded) return;
  if (document.readyState === "complete") goBack();
  else addEventListener("load", goBack);
}

globalThis.vehicleWorkbookReturn ??= returnToGame() ?? true;
