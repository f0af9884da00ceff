// Shows states that Python worked out beforehand. No rule is computed here.
"use strict";

const NARROWEST = 440;

async function unpack(base64) {
  const bytes = Uint8Array.from(atob(base64), (char) => char.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).text();
}

const plotly = (async () => {
  const script = document.createElement("script");
  const source = await unpack(document.getElementById("plotly").textContent);
  script.src = URL.createObjectURL(new Blob([source], { type: "text/javascript" }));
  await new Promise((loaded) => document.head.appendChild(script).addEventListener("load", loaded));
  return window.Plotly;
})();

async function explorer(root) {
  const [lines, Plotly] = [(await unpack(root.dataset.states)).split("\n"), await plotly];
  const dials = [...root.querySelectorAll(".dial")].map((dial) => ({
    dial,
    input: dial.querySelector("input, select"),
    options: JSON.parse(dial.dataset.options),
  }));
  const [frame, refusal] = [root.querySelector(".chart"), root.querySelector(".refusal")];
  let chart;

  // On a phone the chart is drawn wide enough for its labels, then scaled down to fit.
  function draw() {
    if (!chart) return;
    const width = Math.max(frame.clientWidth, NARROWEST);
    const scale = frame.clientWidth / width;
    frame.style.height = `${chart.layout.height * scale}px`;
    Object.assign(frame.firstChild.style, { width: `${width}px`, transform: `scale(${scale})` });
    const config = { displayModeBar: false, typesetMath: false };
    Plotly.react(frame.firstChild, chart.data, { ...chart.layout, width }, config);
  }

  function show() {
    const places = dials.map(({ input, offered }) => offered?.[input.value] ?? Number(input.value));
    const state = JSON.parse(lines[places.reduce((at, place, n) => at * dials[n].options.length + place, 0)]);
    refusal.hidden = !state.refusal;
    refusal.textContent = `${state.refusal} The answer below is out of date.`;
    dials.forEach((each, n) => {
      const { dial, input, options } = each;
      // One dial can shorten another, as the vehicle does its HP. What is cut off becomes the last.
      const offered = (each.offered = state.offers?.[n]);
      if (offered) {
        if (!offered.includes(places[n])) places[n] = offered.at(-1);
        input.max = offered.length - 1;
        input.value = offered.indexOf(places[n]);
      }
      const words = options[places[n]];
      const used = state.dials ? state.dials[n] : words;
      const remark = used === null ? "Doesn't apply here." : `Here that is ${used}.`;
      if (input.type === "range") input.setAttribute("aria-valuetext", words);
      dial.querySelector("output")?.replaceChildren(words);
      dial.querySelector("small").textContent = used === words ? "" : remark;
    });
    if (state.refusal) return;
    root.querySelector(".vrw-sentence").textContent = state.sentence;
    frame.setAttribute("aria-label", state.sentence);
    for (const part of root.querySelectorAll("[data-part]")) part.innerHTML = state[part.dataset.part];
    chart = state.chart;
    draw();
  }

  for (const { dial, input } of dials) {
    input.disabled = false;
    input.addEventListener("input", show);
    for (const button of dial.querySelectorAll("button")) {
      button.addEventListener("click", () => {
        input.stepUp(Number(button.dataset.by));
        show();
      });
    }
  }
  show();
  addEventListener("resize", draw);
  matchMedia("print").addEventListener("change", draw);
}

function offerFile(link) {
  const text = JSON.parse(document.getElementById(link.dataset.scenario).textContent);
  link.href = URL.createObjectURL(new Blob([text], { type: "application/toml" }));
}

document.querySelectorAll("[data-scenario]").forEach(offerFile);
document.querySelectorAll(".explorer").forEach(explorer);
