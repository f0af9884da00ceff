// Runs one job of the site's build on a new Pyodide. It reads job.json from its folder, and writes done.json there.
// baking.py is the other side.
import fs from "node:fs";
import { createRequire } from "node:module";
import path from "node:path";
import { Worker } from "node:worker_threads";

const require = createRequire(path.join(process.argv[2], "node_modules"));
const job = JSON.parse(fs.readFileSync("job.json", "utf8"));

// Python can't be stopped from its own thread, so a second thread interrupts a cell that runs too long. It counts
// processor time, so that a busy machine doesn't fail the build.
function watchOver(pyodide) {
  const [signal, cellsBegun] = [0, 1].map(() => new Int32Array(new SharedArrayBuffer(4)));
  pyodide.setInterruptBuffer(signal);
  const watch = async () => {
    const { signal, cellsBegun, seconds } = (await import("node:worker_threads")).workerData;
    let [cell, began] = [0, process.cpuUsage()];
    setInterval(() => {
      if (cellsBegun[0] !== cell) [cell, began] = [cellsBegun[0], process.cpuUsage()];
      const { user, system } = process.cpuUsage(began);
      if (cell && user + system > seconds * 1e6) signal[0] = 2;
    }, 250);
  };
  new Worker(`(${watch})()`, { eval: true, workerData: { signal, cellsBegun, seconds: job.seconds } }).unref();
  return () => cellsBegun[0]++;
}

// The standard library is in a folder, as in a browser, where Python can keep its bytecode.
async function start() {
  fs.writeFileSync("empty.zip", "");
  return require("pyodide").loadPyodide({
    env: { PYTHONNODEBUGRANGES: "1" }, // This makes the bytecode smaller.
    stdLibURL: path.resolve("empty.zip"),
    stdin: () => null,
    fsInit: async (FS) => {
      for (const [place, root] of Object.entries(job.mounts)) {
        FS.mkdirTree(place);
        FS.mount(FS.filesystems.NODEFS, { root }, place);
      }
    },
  });
}

try {
  const pyodide = await start();
  pyodide.registerJsModule("vehicle_worker", {
    post() {},
    alarm: () => 0,
    address: "",
    fragment: "",
    began: watchOver(pyodide),
    read: (name) => new Uint8Array(fs.readFileSync(path.join(job.folder, name))),
    job: JSON.stringify(job.given),
  });
  fs.writeFileSync("done.json", await pyodide.runPythonAsync(`
    import sys, vehicle_worker
    sys.path += ["/wheels", "/site"]
    sys.dont_write_bytecode = False
    from ${job.module} import ${job.function}
    done = await ${job.function}(vehicle_worker.job)
    from rules_lib._workbook.site.compiling import keep_bytecode
    keep_bytecode()
    done`));
  process.exit(0); // A cell may have left timers running.
} catch (error) {
  console.error(error.message); // Node would print the whole of Pyodide's one line of source.
  process.exit(1);
}
