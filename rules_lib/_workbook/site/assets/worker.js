// Python, in a worker, so that the page never waits for it. kernel.py is the other half.
import { loadPyodide } from "pyodide";
import createPyodideModule from "pyodide/pyodide.asm.mjs";

const realFetch = fetch.bind(globalThis);
const MOST_LOGGED = 500;
const packTexts = {};
const inScript = (text) => text.slice(text.indexOf('"') + 1, -1);
const send = (message) => postMessage({ text: JSON.stringify(message) });
const fail = (error) => send({ kind: "failed", why: String(error.message ?? error).trim().split("\n").pop() });

async function opened(name, scripts) {
  if (!packTexts[name]) {
    const response = await realFetch(scripts[`pack-${name}.js`]);
    if (!response.ok) throw new Error(`pack-${name}.js is missing from the site.`);
    packTexts[name] = inScript(await response.text());
  }
  const bytes = Uint8Array.fromBase64?.(packTexts[name]);
  const { body } = bytes ? new Response(bytes) : await realFetch(`data:;base64,${packTexts[name]}`);
  delete packTexts[name];
  const headers = { "Content-Type": "application/wasm" };
  return new Response(body.pipeThrough(new DecompressionStream("gzip")), { headers });
}

// Fetches a pack synchronously, since an import can't wait for a promise.
function packed(name, scripts, sandboxed) {
  if (packTexts[name]) return packTexts[name];
  if (sandboxed) return send({ kind: "lacking" }), "";
  try {
    const request = new XMLHttpRequest();
    request.open("GET", scripts[`pack-${name}.js`], false);
    request.send();
    return request.status === 200 ? inScript(request.responseText) : "";
  } catch {
    return "";
  }
}

// Writes a pack's files into Python's file system. packs.py describes the layout.
function unpack(FS, bytes) {
  let at = bytes.indexOf(10) + 1;
  for (const [path, size] of JSON.parse(new TextDecoder().decode(bytes.subarray(0, at)))) {
    FS.mkdirTree(path.slice(0, path.lastIndexOf("/")));
    FS.writeFile(path, bytes.subarray(at, (at += size)), { canOwn: true });
  }
}

// Returns a function that sets a deadline. Python polls `signals`, which gives SIGINT once the deadline has passed, and
// again every 250 ms.
function alarmIn(pyodide) {
  let due = 0;
  const signals = {
    get 0() { return Date.now() > due && (due = Date.now() + 250) ? 2 : 0; },
    set 0(_) {},
  };
  return (time) => {
    const before = due;
    pyodide.setInterruptBuffer((due = time) ? signals : undefined);
    return before;
  };
}

// Logs the output that no cell shows, up to a limit, since a flood of lines would stall the page.
function logTo(log) {
  let lines = 0;
  return (line) => ++lines <= MOST_LOGGED && log(line.slice(0, 2000));
}

async function start({ scripts, address, fragment, sandboxed = false }) {
  const [wasm, first] = [opened("pyodide", scripts), opened("first", scripts).then((r) => r.arrayBuffer())];
  globalThis.fetch = (url) => (String(url).endsWith(".wasm") ? wasm : Promise.resolve(new Response("")));
  // Pyodide only logs a failure here, and then waits for ever.
  const { instantiateStreaming } = WebAssembly;
  WebAssembly.instantiateStreaming = (...inputs) => instantiateStreaming(...inputs).catch(fail);
  first.catch(fail);
  const pyodide = await loadPyodide({
    indexURL: "pack:/",
    lockFileContents: LOCK,
    createPyodideModule,
    fsInit: async (FS) => unpack(FS, new Uint8Array(await first)),
    stdout: logTo(console.log),
    stderr: logTo(console.warn),
  });
  pyodide.registerJsModule("vehicle_worker", {
    address,
    fragment,
    sandboxed,
    alarm: alarmIn(pyodide),
    packed: (name) => packed(name, scripts, sandboxed),
    unpack: (bytes) => unpack(pyodide.FS, bytes.toJs()),
    post: (text, ...buffers) => postMessage({ text, buffers: buffers.map((bytes) => bytes.toJs()) }),
  });
  return pyodide.runPython(`
    from rules_lib._workbook.site import lazy_imports
    lazy_imports.install()
    from rules_lib._workbook.site.kernel import Kernel
    Kernel().receive`);
}

let receive;
onmessage = async ({ data }) => {
  try {
    if (data.packs) return Object.assign(packTexts, data.packs);
    if (data.scripts) return await (receive = start(data));
    const python = await receive;
    const reply = data.text ? python(data.text, ...data.buffers) : "null";
    postMessage({ number: data.number, text: reply });
  } catch (error) {
    fail(error);
  }
};
