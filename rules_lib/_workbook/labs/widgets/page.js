// The page-wide behaviour that every lab needs. styles.py defines `css` and `mostBytes` above this. Each lab loads this
// script, so a flag on globalThis makes each listener install only once.

const sheet = (globalThis.vehicleWorkbookSheet ??= document.createElement("style"));
if (sheet.textContent !== css) document.head.appendChild(sheet).textContent = css;

globalThis.vehicleWorkbookKeys ??= document.addEventListener("focusin", ({ target }) => {
  if (!target.closest?.(".vrw-lab")) return;
  // A huge paste is cut short, as an upload is, so that the server doesn't drop the socket.
  if ("maxLength" in target) target.maxLength = mostBytes + 1;
}) ?? true;

// With cookies blocked, or in another site's frame, a browser throws at any use of its storage.
function storage() {
  try {
    return sessionStorage;
  } catch {
    return null;
  }
}
const remembered = (globalThis.vehicleWorkbookMemory ??= storage() ?? {});
// After a reload, the reader may be far from where the address points, and expects to stay there.
const reloaded = ["reload", "back_forward"].includes(performance.getEntriesByType("navigation")[0]?.type);

// Scrolls to the rule or cell that a link names, and highlights a rule. The rule is stored for a page that loads anew.
function scrollToLinked() {
  const rule = remembered.vehicleWorkbookRule ?? new URLSearchParams(location.search).get("rule");
  const cell = document.getElementById(decodeURIComponent(location.hash.slice(1)));
  const find = () => [...document.getElementsByClassName(`vrw-is-${rule}`)].find(
    (found) => (found.closest("details") ?? found).offsetParent && !found.closest(".vrw-lab"),
  );
  if (!rule && (!cell || reloaded)) return;
  // Labs above the target move it as they load, so keep scrolling until the reader takes over.
  const timer = setInterval(() => {
    const found = find();
    found?.closest("details")?.setAttribute("open", ""); // A chapter folds each rule's full statement away.
    (found ?? cell)?.scrollIntoView({ block: found ? "center" : "start" });
    if (!found) return;
    found.style.cssText = "outline: 3px solid #e69f00; background: #e69f0022";
    delete remembered.vehicleWorkbookRule;
  }, 250);
  const stop = () => clearInterval(timer);
  for (const kind of ["wheel", "keydown", "pointerdown"]) addEventListener(kind, stop, { once: true, capture: true });
  setTimeout(stop, 15_000);
}

globalThis.vehicleWorkbookLinks ??= (scrollToLinked(), document.addEventListener("click", ({ target }) => {
  const link = target.closest?.("a[class*=vrw-to-]");
  const rule = link?.className.match(/vrw-to-(\S+)/)[1];
  if (!rule) return;
  // Voilà opens the link in a new tab, which has none of this tab's storage.
  if (document.body.dataset.voila) return void (link.search = `rule=${rule}`);
  for (const marked of document.querySelectorAll("[class*=vrw-is-]")) marked.style.cssText = "";
  remembered.vehicleWorkbookRule = rule;
  scrollToLinked();
}, true), true);

// Ignore the second click of a double click. The first has played a step, and this would play the next.
globalThis.vehicleWorkbookClicks ??= document.addEventListener("click", (event) => {
  if (event.detail > 1 && event.target.closest?.(".vrw-once")) event.stopImmediatePropagation();
}, true) ?? true;

// ipywidgets would send a file of any size, and the server drops the socket at a large one. One
// byte past the limit is enough for the kernel to refuse it in the usual words.
function chooseFile(manager, button) {
  const input = Object.assign(document.createElement("input"), { type: "file" });
  const found = manager.get_model(button.className.match(/vrw-upload-(\w+)/)[1]);
  input.onchange = async () => {
    const [upload, [file]] = [await found, input.files];
    const content = await file.slice(0, mostBytes + 1).arrayBuffer();
    const { name, type, size, lastModified } = file;
    upload.set("value", [{ name, type, size, content, last_modified: lastModified }]);
    upload.save_changes();
  };
  found.then((upload) => Object.assign(input, { accept: upload.get("accept") }).click());
}

// A restarted kernel is connected, but has forgotten its widgets.
function canAnswer(model) {
  const { kernel } = model.widget_manager;
  const connected = kernel?.connectionStatus === "connected" && kernel.status !== "dead";
  return connected && kernel.hasComm(model.get("layout").model_id);
}

function warning() {
  const remedy = document.body.dataset.voila ? "reload the page" : "choose Run ▸ Run All Cells";
  return Object.assign(document.createElement("p"), {
    className: "vrw-cut-off",
    role: "alert",
    textContent:
      "Not connected to the workbook, so what you see here won't follow your changes. " +
      `If this stays, ${remedy}. If the workbook was stopped, start it again first.`,
  });
}

// Shows a warning in the lab that holds `el` while its kernel is gone, and handles its uploads. Returns a function that
// stops this.
function attend(model, el) {
  // Voilà leaves the socket open when a kernel is shut down, so this is the only sign.
  let shutDown = false;
  const receive = (_, { header }) => (shutDown ||= header.msg_type === "shutdown_reply");
  const messages = model.widget_manager.kernel?.iopubMessage;
  messages?.connect(receive);
  // This polls, since JupyterLab swaps or drops the kernel object whose signals would report a change.
  const timer = setInterval(() => {
    const lab = el.closest(".vrw-lab");
    const shown = lab?.querySelector(":scope > .vrw-cut-off");
    const cutOff = shutDown || !canAnswer(model);
    lab?.toggleAttribute("data-cut-off", cutOff);
    if (!cutOff) shown?.remove();
    else if (!shown) lab?.append(warning());
  }, 500);
  const listening = new AbortController();
  const clicked = (event) => {
    const button = event.target.closest?.(".widget-upload");
    if (!button || button.closest(".vrw-lab") !== el.closest(".vrw-lab")) return;
    event.stopImmediatePropagation();
    chooseFile(model.widget_manager, button);
  };
  document.addEventListener("click", clicked, { capture: true, signal: listening.signal });
  return () => {
    clearInterval(timer);
    messages?.disconnect(receive);
    listening.abort();
  };
}
