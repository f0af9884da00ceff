// Starts Python in a worker, and exchanges messages with it.
export const scripts = JSON.parse(document.getElementById("scripts").textContent);
const onDisk = location.protocol === "file:";
const SILENT_SECONDS = 3;

export const load = (name) => new Promise((loaded, failed) => {
  const script = Object.assign(document.createElement("script"), { src: scripts[name], onload: loaded });
  script.onerror = () => failed(new Error(`${name} couldn't be loaded.`));
  document.head.append(script);
});

// Starts the worker from the `source` of a function if that is given, and otherwise from worker.js.
export function workerFrom(source, receive, fail) {
  if (!globalThis.WebAssembly) throw new Error("This browser has WebAssembly switched off.");
  const address = source ? "data:text/javascript,onmessage=(e)=>(0,eval)(e.data)" : scripts["worker.js"];
  const worker = new Worker(address, { type: "module" });
  worker.onmessage = receive;
  worker.onerror = ({ message }) => fail(message ?? "worker.js couldn't be loaded.");
  if (source) worker.postMessage(`(${source})()`);
  return worker;
}

// A page on disk may load scripts, but can't fetch or start a worker from a file. So there, it
// loads the worker and the packs itself, and hands them over.
async function startWorker(receive, fail) {
  if (onDisk) await load("worker.js");
  const worker = workerFrom(onDisk && globalThis.vehicleWorker, receive, fail);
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

// Pings Python every second, since a lab works between messages and can be stuck with none waiting. Returns a function
// that stops the pings.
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

// Returns a function that sends a message and promises the reply. With no message, the reply says only that Python has
// finished with all the earlier ones. The function's `stop` ends this Python, whatever it is doing. `handlers` receive
// Python's own messages, by kind. The optional `busy` handler is called when Python stops answering, and when it
// answers again.
export function connect(handlers, start = startWorker) {
  const waiting = new Map();
  let [sent, stopped] = [0, false];
  let endWatch;
  const receive = ({ data: { number, text, buffers } }) => {
    if (stopped) return;
    const message = JSON.parse(text);
    if (!number) return handlers[message.kind]?.(message, buffers);
    if (handlers.busy) endWatch ??= watch(ask, handlers.busy);
    waiting.get(number)(message);
    waiting.delete(number);
  };
  const worker = start(receive, (why) => handlers.failed({ why }));
  worker.catch(({ message }) => handlers.failed({ why: message }));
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
