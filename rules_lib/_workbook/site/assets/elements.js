// Small pieces of the page.
export function make(tag, properties, ...children) {
  const el = Object.assign(document.createElement(tag), properties);
  el.append(...children);
  return el;
}

export const buttons = (actions) =>
  Object.entries(actions).flatMap(([label, onclick]) => [" ", make("button", { onclick }, label)]);

// `seconds` are counted from 1970, as in the store.
export const dateAndTime = (seconds) => new Date(seconds * 1000).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });

export const download = (name, text) => make("a", { download: name, href: URL.createObjectURL(new Blob([text])) }).click();

// A bar with Stop, for a Python that is stuck with no cell running. Returns a function that shows or hides it.
export function busyBar(stop) {
  const bar = document.body.appendChild(make("div", { id: "busy", role: "status" }));
  const words = () => make("p", {}, "Python is still working.", ...buttons({ Stop: stop }));
  return (isBusy) => bar.replaceChildren(...(isBusy ? [words()] : []));
}

// `warn` shows one notice for each topic, so that none hides another. It returns a function that removes the notice.
const notices = new Map();
export function warn(topic, words, remedies = {}) {
  const close = () => notices.get(topic).remove();
  if (!notices.has(topic)) notices.set(topic, make("p"));
  const notice = notices.get(topic);
  if (notice.isConnected && notice.firstChild.data === words) return close;
  notice.replaceChildren(words, ...buttons({ ...remedies, Close: close }));
  document.getElementById("alert").append(notice);
  return close;
}
