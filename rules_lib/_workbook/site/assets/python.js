// The page's end of the line to Python.
export const scripts = JSON.parse(document.getElementById("scripts").textContent);
const onDisk = location.protocol === "file:";
const SILENT_SECONDS = 3;

export const load = (name) => new Promise((loaded, failed) => {
  const script = Object.assign(document.createElement("script"), { src: scripts[name], onload: loaded });
  script.onerror = () => failed(new Error(`${name} couldn't be loaded.`));
  document.head.append(script);
});

// `source` is that of a function. With one, the worker needs no address of its own.
export function workerFrom(source, hear, fail) {
  if (!globalThis.WebAssembly) throw new Error("This browser has WebAssembly switched off.");
  const address = source ? "data:text/javascript,onmessage=(e)=>(0,eval)(e.data)" : scripts["worker.js"];
  const worker = new Worker(address, { type: "module" });
  worker.onmessage = hear;
  worker.onerror = ({ message }) => fail(message ?? "worker.js couldn't be loaded.");
  if (source) worker.postMessage(`(${source})()`);
  return worker;
}

// A page on disk may load scripts, but can't fetch or start a worker from a file. So there, it
// loads the worker and the packs itself, and hands them over.
async function startWorker(hear, fail) {
  if (onDisk) await load("worker.js");
  const worker = workerFrom(onDisk && globalThis.vehicleWorker, hear, fail);
  const handOver = async (names) => {
    await Promise.all(names.map(load));
    worker.postMessage({ packs: globalThis.vehiclePacks });
    globalThis.vehiclePacks = {};
  };
  const first = ["pack-pyodide.js", "pack-first.js"];
  if (onDisk) await handOver(first);
  worker.postMessage({ scripts, address: new URL(".", location).href, fragment: location.hash.slice(1) });
  if (onDisk) await handOver(Object.keys(scripts).filter((name) => name.startsWith("pack-") && !first.includes(name)));
  return worker;
}

// Python can be stuck with no message waiting, as a lab works on between them. So it is asked.
// Gives a function that ends the watch.
function watch(ask, busy) {
  let silence = 0;
  const heard = () => {
    if (silence > SILENT_SECONDS) busy(false);
    silence = 0;
  };
  const timer = setInterval(() => {
    if (!silence) ask().then(heard);
    if (++silence === SILENT_SECONDS + 1) busy(true);
  }, 1000);
  return () => (clearInterval(timer), heard());
}

// Gives a function that sends a message, and promises the reply. `hearers` take Python's own, and
// `busy`, if there is one, hears when a Python that has started falls silent and when it answers.
// With no message, the reply says only that Python has finished with all the earlier ones.
// The function's `stop` ends this Python, whatever it is doing. Nothing more is heard from it.
export function connect(hearers, start = startWorker) {
  const waiting = new Map();
  let [sent, stopped] = [0, false];
  let endWatch;
  const hear = ({ data: { number, text, buffers } }) => {
    if (stopped) return;
    const message = JSON.parse(text);
    if (!number) return hearers[message.kind]?.(message, buffers);
    if (hearers.busy) endWatch ??= watch(ask, hearers.busy);
    waiting.get(number)(message);
    waiting.delete(number);
  };
  const worker = start(hear, (why) => hearers.failed({ why }));
  worker.catch(({ message }) => hearers.failed({ why: message }));
  const ask = (message, buffers = []) => new Promise((replied) => {
    const number = ++sent;
    waiting.set(number, replied);
    worker.then((started) => started.postMessage({ number, text: JSON.stringify(message), buffers }), () => {});
  });
  // An interrupt would need headers that a static host may not send, and code can catch one.
  ask.stop = () => {
    stopped = true;
    endWatch?.();
    worker.then((started) => started.terminate(), () => {});
  };
  return ask;
}
