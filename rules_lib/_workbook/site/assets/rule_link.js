// A rule's code and case as the part of a link after its #. files/link.py packs it the same way.
const MARK = "v2.";
const MOST_CHARACTERS = 50_000;
const MOST_BYTES = 1_000_000;
const DAMAGED = "This link has been cut short or changed. Ask for it again, or for its notebook.";

export const isLink = (fragment) => /^v\d/.test(fragment);

async function through(stream, bytes) {
  const reader = new Blob([bytes]).stream().pipeThrough(stream).getReader();
  const chunks = [];
  let size = 0;
  for (let read = await reader.read(); !read.done; read = await reader.read()) {
    chunks.push(read.value);
    size += read.value.length;
    if (size > MOST_BYTES) throw new RangeError("This link holds more than the limit of 1 MB.");
  }
  return new Uint8Array(await new Blob(chunks).arrayBuffer());
}

export async function toFragment(carried) {
  const tooLong = new Error("This is too long for a link. Press Download notebook, and send the file.");
  const raw = new TextEncoder().encode(JSON.stringify({ code: carried.code, case: carried.case }));
  if (raw.length > MOST_BYTES) throw tooLong;
  const bytes = await through(new CompressionStream("deflate"), raw);
  const base64 = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  // A chat takes a final - or _ for punctuation, and __ for emphasis.
  const fragment = `${MARK}${base64.replaceAll("=", "").replaceAll("+", "-").replaceAll("/", ".")}Z`;
  if (fragment.length > MOST_CHARACTERS) throw tooLong;
  return fragment;
}

async function unpacked(fragment) {
  // Remove what line wrapping, quoting in a reply and Markdown's escapes add to a link.
  const mended = decodeURIComponent(fragment).replace(/[\s>|\\\xad\u200b]/g, "");
  const [, packed] = mended.slice(MARK.length).match(/^([\w.-]*)Z/);
  const binary = atob(packed.replaceAll("-", "+").replace(/[._]/g, "/"));
  const raw = await through(new DecompressionStream("deflate"), Uint8Array.from(binary, (char) => char.charCodeAt(0)));
  return JSON.parse(new TextDecoder("utf-8", { fatal: true }).decode(raw));
}

// Returns `{ code, case }`, both text, or throws an error with a message for the reader.
export async function fromFragment(fragment) {
  if (fragment.startsWith("v1.")) throw new Error("This link holds an example and no code. Change try.html to example.html in it.");
  if (!fragment.startsWith(MARK)) throw new Error(fragment.includes(".") ? "This link is from a newer workbook." : DAMAGED);
  if (fragment.length > MOST_CHARACTERS) throw new Error("This link is longer than the limit of 50,000 characters.");
  const carried = await unpacked(fragment).catch((error) => {
    throw error instanceof RangeError ? error : new Error(DAMAGED);
  });
  const [code, itsCase] = [carried?.code, carried?.case ?? ""];
  if (typeof code !== "string" || typeof itsCase !== "string") throw new Error(DAMAGED);
  return { code, case: itsCase };
}

// Links and drafts from 0.2.0 import some classes from the modules that held them then.
const MOVED = /^from rules_lib\.(?:basics\.(?:dice|rule)|odds\.(?:dice|distribution)) import (?=(?:Dice|Distribution|Rule|SeededDice|Step|Throw|TypedDice)\b)/gm;
export const migrated = (code) => code.replace(MOVED, "from rules_lib.dice import ");
