// Shows states that Python worked out beforehand. No rule is computed here.
"use strict";

const NARROWEST = 440;

async function unpack(base64) {
  const bytes = Uint8Array.from(atob(base64), (char) => char.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).text();
}

const plotly = (async () => {
  const packed = document.getElementById("plotly");
  if (packed) {
    const script = document.createElement("script");
    const source = new Blob([await unpack(packed.textContent)], { type: "text/javascript" });
    script.src = URL.createObjectURL(source);
    await new Promise((loaded) => document.head.appendChild(script).addEventListener("load", loaded));
  }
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
    let index = 0;
    for (const { dial, input, options } of dials) {
      index = index * options.length + Number(input.value);
      input.setAttribute("aria-valuetext", options[input.value]);
      dial.querySelector("output")?.replaceChildren(options[input.value]);
    }
    const state = JSON.parse(lines[index]);
    refusal.hidden = !state.refusal;
    refusal.textContent = `${state.refusal} The answer below is out of date.`;
    dials.forEach(({ dial, input, options }, n) => {
      const used = state.dials ? state.dials[n] : options[input.value];
      const remark = used === null ? "Doesn't apply here." : `Here that is ${used}.`;
      dial.querySelector("small").textContent = used === options[input.value] ? "" : remark;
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

function card(form) {
  const variants = JSON.parse(form.querySelector("script").textContent);
  const [reply, verdict] = [form.querySelector(".reply"), form.querySelector(".verdict")];
  let turn = 0;

  function field(type, words, mark) {
    const input = Object.assign(document.createElement("input"), { type, name: "reply" });
    const label = document.createElement("label");
    label.append(...(type === "radio" ? [input, " ", words] : [words, " ", input]));
    input.addEventListener("change", () => (verdict.innerHTML = mark(input.value)));
    return label;
  }

  function markNumber({ values, tolerance, otherwise }, typed) {
    const value = parseFloat(typed.replace("−", "-").replace(",", "."));
    const known = values.find(([number]) => Math.abs(number - value) <= tolerance + 1e-9);
    return known ? known[1] : otherwise[Number.isNaN(value) ? 2 : Number(value > values[0][0])];
  }

  function pose() {
    const problem = variants[turn++ % variants.length];
    form.querySelector(".prompt").innerHTML = problem.prompt;
    verdict.replaceChildren();
    const choices = problem.choices.map(([words, shown]) => field("radio", words, () => shown));
    const box = () => field("text", problem.unit, (typed) => markNumber(problem, typed));
    reply.replaceChildren(...(choices.length ? choices : [box()]));
  }

  form.addEventListener("submit", (event) => event.preventDefault());
  form.querySelector("button")?.addEventListener("click", pose);
  pose();
}

function search(root) {
  const stems = (text) => new Set(text.toLowerCase().match(/\w{2,}/g)?.map((w) => w.replace(/(ing|e?s|e)$/, "")));
  const entries = [...root.querySelectorAll(".entry")].map((element) => ({
    element,
    phrases: stems(element.dataset.phrases + element.querySelector("b").textContent),
    all: stems(element.dataset.phrases + element.textContent),
  }));
  root.querySelector("input").addEventListener("input", ({ target }) => {
    for (const entry of entries) entry.score = 0;
    for (const word of stems(target.value)) {
      const having = entries.filter((entry) => entry.all.has(word));
      const rarity = Math.log(entries.length / having.length);
      for (const entry of having) entry.score += rarity * (entry.phrases.has(word) ? 3 : 1);
    }
    entries.sort((a, b) => b.score - a.score);
    entries.forEach(({ element, score }, rank) => {
      element.hidden = !score || rank >= 5;
      root.append(element);
    });
  });
}

document.querySelectorAll(".explorer").forEach(explorer);
document.querySelectorAll(".card").forEach(card);
document.querySelectorAll(".search").forEach(search);
