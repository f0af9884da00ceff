// The bar at the top of every page. frame.html holds this, so it works before anything has loaded.
{
  const [bar, search] = [document.querySelector(".site-bar"), document.getElementById("site-search")];
  document.querySelector(".skip").onclick = () => document.getElementById("page").focus();

  const closeMenus = (except) => {
    for (const menu of bar.querySelectorAll(":popover-open")) {
      if (!menu.parentNode.contains(except)) menu.hidePopover();
    }
  };
  bar.addEventListener("click", ({ target }) => target.closest("a") && closeMenus(null));
  // An open menu would otherwise cover whatever the Tab key moves on to.
  document.addEventListener("focusin", ({ target }) => closeMenus(target));

  search.onsubmit = (event) => event.preventDefault();
  search.addEventListener("input", function loadSearch() {
    const src = JSON.parse(document.getElementById("scripts").textContent)["search.js"];
    const onerror = () => {
      search.querySelector("[role=status]").textContent = "The search couldn't be loaded. Go online, and try again.";
      search.querySelector("[popover]").togglePopover(true);
      search.addEventListener("input", loadSearch, { once: true });
    };
    document.head.append(Object.assign(document.createElement("script"), { src, onerror }));
  }, { once: true });
}
