// A plotly chart whose figure is one JSON string.
//
// plotly.js is nearly 5 MB, so it is no part of any widget's state. It comes with a kernel's first
// chart, a page that still lacks it asks the kernel, and every chart shares that one copy.

const RETRY_MS = 4000;
// This comment makes Chromium compile the script on another thread, while the page gets on with Run All.
const COMPILE_AHEAD = "//# allFunctionsCalledOnLoad\n";

const shared = (globalThis.vehicleWorkbook ??= { askedAt: -Infinity });
shared.plotly ??= new Promise((resolve) => (shared.provide = resolve));

function install(source) {
  if (shared.installing) return;
  shared.installing = true;
  const script = document.createElement("script");
  script.src = URL.createObjectURL(new Blob([COMPILE_AHEAD, source], { type: "text/javascript" }));
  script.onload = () => {
    URL.revokeObjectURL(script.src);
    shared.provide(window.Plotly);
  };
  document.head.append(script);
}

// Feed in plot.py says why a chart's data isn't on its own model.
const feedOf = (model) => model.widget_manager.get_model(model.get("feed_id"));

// The kernel that was asked may die before it answers, so any chart still waiting asks again.
function keepAsking(feed) {
  let asked = false;
  const ask = () => {
    if (shared.installing) return clearInterval(timer);
    if (asked || performance.now() - shared.askedAt < RETRY_MS) return;
    asked = true;
    shared.askedAt = performance.now();
    feed.send({ want: "plotly" });
  };
  const timer = setInterval(ask, 250);
  ask();
  return () => clearInterval(timer);
}

// Swaps the two placeholder colours of display/charts.py for the theme's own.
function themed(json, el) {
  const style = getComputedStyle(el);
  const swaps = {
    "#212121": style.getPropertyValue("--jp-ui-font-color1").trim(),
    "#fffffe": style.getPropertyValue("--jp-layout-color0").trim(),
  };
  return JSON.parse(json, (_, value) => (Object.hasOwn(swaps, value) && swaps[value]) || value);
}

async function render({ model, el }) {
  const feed = await feedOf(model);
  const chart = el.appendChild(document.createElement("div"));
  let Plotly;
  let queued = false;
  let gone = false;

  function draw() {
    queued = false;
    const json = feed.get("figure");
    if (gone || !json) return;
    const { data, layout } = themed(json, el);
    chart.style.height = `${layout.height}px`;
    chart.setAttribute("role", "img");
    chart.setAttribute("aria-label", feed.get("label"));
    if (!Plotly || !el.clientWidth) return;
    const config = { displayModeBar: false, typesetMath: false };
    Plotly.react(chart, data, { ...layout, width: el.clientWidth }, config);
  }

  // Draws at most once a frame, so that a fast drag draws only the latest answer.
  function redraw() {
    if (!queued) requestAnimationFrame(draw);
    queued = true;
  }

  let width = 0;
  const resizes = new ResizeObserver(() => {
    if (el.clientWidth !== width) redraw();
    width = el.clientWidth;
  });
  resizes.observe(el);
  const themes = new MutationObserver(redraw);
  themes.observe(document.body, { attributeFilter: ["data-jp-theme-name"] });
  feed.on("change:figure", redraw);
  const stopAsking = keepAsking(feed);
  const stopAttending = attend(model, el); // From page.js.
  shared.plotly.then((loaded) => {
    Plotly = loaded;
    redraw();
  });

  return () => {
    gone = true;
    feed.off("change:figure", redraw);
    stopAsking();
    stopAttending();
    resizes.disconnect();
    themes.disconnect();
    Plotly?.purge(chart);
  };
}

function download(name, blob) {
  if (shared.handOver) return shared.handOver.download(name, blob); // The site's sandbox can't download by itself.
  const link = Object.assign(document.createElement("a"), { download: name });
  link.href = URL.createObjectURL(blob);
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

// Runs once for each model, and not for each view, so that a lab that is shown twice doesn't download twice.
async function initialize({ model }) {
  model.on("msg:custom", (_, buffers) => install(buffers[0]));
  (await feedOf(model)).on("msg:custom", async (request, buffers) => {
    if (request.plotly) {
      install(buffers[0]);
    } else if (request.picture) {
      const { data, layout } = request.picture;
      const Plotly = await shared.plotly;
      const size = { width: layout.width, height: layout.height, scale: 2 };
      const url = await Plotly.toImage({ data, layout, config: { typesetMath: false } }, size);
      const bytes = Uint8Array.from(atob(url.split(",")[1]), (char) => char.charCodeAt(0));
      download(request.download, new Blob([bytes], { type: "image/png" }));
    } else if (request.download) {
      download(request.download, new Blob([buffers[0]], { type: "application/octet-stream" }));
    } else if (request.link) {
      shared.handOver.link(request.link);
    } else if (request.copy && shared.handOver) {
      shared.handOver.copy(request.copy);
    } else if (request.copy) {
      // The text is on the page too, in case the browser blocks the clipboard.
      await navigator.clipboard?.writeText(request.copy).catch(() => {});
    }
  });
}

export default { initialize, render };
