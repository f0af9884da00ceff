// What the sandbox does before anything else is loaded into it. sandbox.html has its policy.

// No Content Security Policy covers WebRTC. A worker has no WebRTC, so this is in case a rule ever escapes its worker.
for (const name of Object.getOwnPropertyNames(globalThis)) if (/^(webkit)?RTC/.test(name)) delete globalThis[name];

// Nor does a policy stop a browser from preconnecting. These tags can cause that, so they are escaped. A tag's name has
// no other spelling, and all of Python's HTML goes in through innerHTML.
const CONNECTS = /<(?=link|meta|base|i?frame|fencedframe|object|embed|form)/gi;
const innerHTML = Object.getOwnPropertyDescriptor(Element.prototype, "innerHTML");
Object.defineProperty(Element.prototype, "innerHTML", {
  ...innerHTML,
  set(html) {
    innerHTML.set.call(this, String(html ?? "").replace(CONNECTS, "&lt;"));
  },
});

// Hovering over a link can preconnect too, so links lose their addresses. An SVG animation could restore one.
new MutationObserver(() => {
  for (const animation of document.querySelectorAll("set, animate")) animation.remove();
  for (const link of document.querySelectorAll(":is(a, area)[*|href]")) {
    for (const attribute of [...link.attributes]) if (attribute.localName === "href") link.removeAttributeNode(attribute);
  }
}).observe(document, { subtree: true, childList: true, attributeFilter: ["href"] });
