// Whatever leaves the try page is shown here first, as text. What the sandbox offers waits for a click.
import { buttons, download, make } from "./elements.js";
import { toFragment } from "./rule_link.js";

const CHAT_CHARACTERS = 2000;
const FILE_NAME = /^[\p{L}\p{N}_-]{1,100}\.(toml|html|png|csv|md)$/u;
const panel = document.getElementById("sending");
panel.onkeydown = ({ key }) => key === "Escape" && panel.close();

const asTyped = (text) => make("pre", { className: "as-typed" }, text);

function show(title, note, actions, ...rest) {
  panel.close();
  panel.firstElementChild.textContent = title;
  const bar = make("p", {}, ...buttons({ ...actions, Close: () => panel.close() }));
  panel.lastElementChild.replaceChildren(note, bar, ...rest);
  panel.show();
}

function showText(title, text, remarks, ...rest) {
  const note = make("p", { role: "status" }, ["Press Copy to take it.", ...remarks].join(" "));
  const box = make("textarea", { className: "as-typed", value: text, readOnly: true, rows: 3, ariaLabel: title });
  box.onfocus = () => box.select();
  async function copy() {
    const isCopied = await navigator.clipboard?.writeText(text).then(() => true, () => false);
    note.textContent = [isCopied ? "Copied." : "This browser didn't copy it. Copy it from the box.", ...remarks].join(" ");
  }
  show(title, note, { Copy: copy }, box, ...rest);
  return copy;
}

export const offerText = (text) => void showText("Text from the lab", text, []);

// Shows a link and what it holds. Returns a function that copies the link.
export async function offerLink(carried, ...remarks) {
  let link;
  try {
    link = `${location.href.replace(/[?#].*/, "")}#${await toFragment(carried)}`;
  } catch ({ message }) {
    return show("No link", make("p", {}, message), {});
  }
  if (location.protocol === "file:") remarks.push("This site is on your disk, so the link only opens on this computer.");
  if (link.length > CHAT_CHARACTERS) remarks.push("It may be too long for a chat.");
  const itsCase = carried.case ? [make("h3", {}, "this case,"), asTyped(carried.case)] : [];
  const held = [make("h3", {}, "It holds this code,"), asTyped(carried.code), ...itsCase, make("h3", {}, "and nothing else.")];
  return showText("Link", link, remarks, ...held);
}

export function offerFile(name, blob, isFromLink) {
  if (!FILE_NAME.test(name)) return;
  const words = [`${name} is ready (${Math.ceil(blob.size / 1000).toLocaleString("en")} kB).`];
  if (isFromLink) words.push("Code that began in a link made it, and a file has no sandbox. Take it only if you trust the sender.");
  show("File from the lab", make("p", {}, words.join(" ")), { Download: () => (download(name, blob), panel.close()) });
}
