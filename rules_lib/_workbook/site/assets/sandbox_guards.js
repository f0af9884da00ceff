// What the sandbox does before anything else is loaded into it. sandbox.html has its policy.

// No policy covers WebRTC. A worker has none, and this is in case a rule ever gets out of its worker.
for (const name of Object.getOwnPropertyNames(globalThis)) if (/^(webkit)?RTC/.test(name)) delete globalThis[name];

// Nor does one stop a browser from connecting ahead of need. These tags can make it, so they
// become text. A tag's name has no other spelling, and all of Python's HTML goes in this way.
const CONNECTS = /<(?=link|meta|base|i?frame|fencedframe|object|embed|form)/gi;
const innerHTML = Object.getOwnPropertyDescriptor(Element.prototype, "innerHTML");
Object.defineProperty(Element.prototype, "innerHTML", {
  ...innerHTML,
  set(html) {
    innerHTML.set.call(this, String(html ?? "").replace(CONNECTS, "&lt;"));
  },
});

// A link can too, as soon as it is pointed at. An SVG animation could give it its address back.
new MutationObserver(() => {
  for (const animation of document.querySelectorAll("set, animate")) animation.remove();
  for (const link of document.querySelectorAll(":is(a, area)[*|href]")) {
    for (const attribute of [...link.attributes]) if (attribute.localName === "href") link.removeAttributeNode(attribute);
  }
}).observe(document, { subtree: true, childList: true, attributeFilter: ["href"] });
