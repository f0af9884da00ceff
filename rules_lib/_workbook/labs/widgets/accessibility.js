// Adds the ARIA attributes and keyboard behaviour that ipywidgets has no way to ask for.

const SCROLLING = ".vrw :is(.vrw-scrolls, .vrw-across, .vrw-roll, .vrw-notes, pre, .prose table, .outputs > div > div)";
const CONTROLS = "button, input, select, textarea, summary, a[href], [tabindex='0']";
const NO_SHORTCUTS = "data-lm-suppress-shortcuts";

// Sets only the attributes that differ, or a screen reader would announce them again.
function setAttributes(el, attributes) {
  for (const [name, value] of Object.entries(attributes)) {
    if (el.getAttribute(name) !== String(value)) el.setAttribute(name, value);
  }
}

const labelBeside = (el) => el.closest(".widget-inline-hbox")?.querySelector(".widget-label")?.textContent;
const promptAbove = (el) => el.closest(".vrw-stack, .vrw-lab").querySelector(".widget-html-content").textContent.trim();
const ARIA = {
  ".noUi-handle[role]": (el) => ({ "aria-label": labelBeside(el) }),
  ".vrw-opens": (el) => ({ "aria-expanded": el.matches(".mod-active") }),
  ".widget-toggle-button:not(.vrw-opens)": (el) => ({ "aria-pressed": el.matches(".mod-active") }),
  ".widget-upload, .vrw-remove": (el) => ({ "aria-label": el.title }),
  ".vrw-paste textarea": (el) => ({ "aria-label": el.placeholder }),
  ".vrw-reply input": (el) => ({ "aria-description": promptAbove(el) }),
  ".widget-radio-box": (el) => ({ role: "radiogroup", "aria-label": promptAbove(el) }),
  ".vrw-progress": (el) => ({
    role: "progressbar",
    "aria-label": "Progress",
    "aria-valuenow": parseInt(el.querySelector(".progress-bar")?.style.width) || 0,
  }),
  // A rough figure changes many times a second, so only the last is read out.
  ".vrw-answer": (el) => ({
    "aria-live": "polite",
    "aria-busy": Boolean(el.parentNode.querySelector(":scope > :not(.vrw-hidden) > .vrw-progress")),
  }),
  ".vrw-roll": () => ({ "aria-live": "polite" }),
};

function describeControls() {
  for (const [selector, attributes] of Object.entries(ARIA)) {
    for (const el of document.querySelectorAll(`.vrw-lab :is(${selector})`)) setAttributes(el, attributes(el));
  }
  // ipywidgets writes a missing tooltip as "null".
  for (const el of document.querySelectorAll(".vrw-lab [title=null]")) el.removeAttribute("title");
}

// Makes each scrolling box a tab stop, since Safari's Tab key would skip it.
function stopAtScrolling() {
  const scrolls = (el) => el.scrollWidth > el.clientWidth + 1 || el.scrollHeight > el.clientHeight + 1;
  const found = [...document.querySelectorAll(SCROLLING)].filter((el) => el !== document.activeElement);
  const stops = new Set(found.filter((el) => scrolls(el) && getComputedStyle(el).overflow !== "visible"));
  for (const el of found) {
    if (stops.has(el)) setAttributes(el, { tabindex: 0 });
    else el.removeAttribute("tabindex");
  }
}

const nameOf = (el) => `${el.tagName} ${el.ariaLabel ?? (el.labels?.[0] ?? el).textContent}`;
const usable = (el) => el.isConnected && !el.disabled && el.checkVisibility({ visibilityProperty: true });

// The control in a lab that last had the keyboard's focus, and its ancestors from the inside out.
let keyboardAt;

function noteKeyboard({ target, type }) {
  keyboardAt = undefined;
  if (!target.closest?.(".vrw-lab") || !(type === "keydown" || target.matches(":focus-visible"))) return;
  keyboardAt = { control: target, name: nameOf(target), holders: [] };
  for (let el = target.parentNode; el.closest?.(".vrw"); el = el.parentNode) keyboardAt.holders.push(el);
}

// ipywidgets rebuilds a box's controls when the box changes, which drops the focus. This gives it to the same control,
// or else to an ancestor. It never goes to another control, which a second Enter would press.
function keepFocus() {
  if (!keyboardAt || usable(keyboardAt.control)) return;
  const { control, name, holders } = keyboardAt;
  const holder = holders.find(usable);
  if (!holder || ![document.body, control].includes(document.activeElement)) return;
  const alike = [...holder.querySelectorAll(CONTROLS)].filter((el) => nameOf(el) === name && usable(el));
  const same = alike.length === 1 && !control.matches(".vrw-remove") ? alike[0] : null;
  if (!same && !holder.hasAttribute("tabindex")) holder.tabIndex = -1;
  (same ?? holder).focus({ preventScroll: true });
}

// JupyterLab would take Enter, the arrows and letters as its own notebook shortcuts. It gets only
// Ctrl or ⌘ with a letter, such as S to save, and not the letters that edit text. It knows a key
// by its keyCode, which is the same in every alphabet.
function guardKeys(event) {
  const { target, keyCode, ctrlKey, metaKey, altKey } = event;
  if (!target.closest?.(".vrw-lab")) return;
  const isCommand = (ctrlKey || metaKey) && !altKey && /(?![ACVXYZ])[A-Z]/.test(String.fromCharCode(keyCode));
  if (!isCommand) return target.setAttribute(NO_SHORTCUTS, "true");
  for (let el = target; el.closest(".vrw"); el = el.parentNode) el.removeAttribute(NO_SHORTCUTS);
  event.stopPropagation = () => {}; // A text box of ipywidgets would keep every key to itself.
}

function watchLabs() {
  let queued = false;
  const soon = () => {
    if (queued) return;
    queued = true;
    requestAnimationFrame(() => {
      queued = false;
      describeControls();
      stopAtScrolling();
      keepFocus();
    });
  };
  const ours = (el) => el.closest?.(".vrw") || el.querySelector?.(".vrw");
  const matters = ({ target, addedNodes }) =>
    target.closest(".vrw") ? !target.closest(".js-plotly-plot") : [...addedNodes].some(ours);
  const changes = { subtree: true, childList: true, attributeFilter: ["class", "disabled", "open"] };
  new MutationObserver((records) => records.some(matters) && soon()).observe(document.body, changes);
  addEventListener("resize", soon);
  for (const kind of ["focusin", "keydown"]) addEventListener(kind, noteKeyboard, true);
  addEventListener("keydown", guardKeys, true);
  addEventListener("pointerdown", () => (keyboardAt = undefined), true);
  soon();
}

globalThis.vehicleWorkbookReach ??= watchLabs() ?? true;
