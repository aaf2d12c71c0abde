// The tracing page: its four steps, and its keys.

import { Camera } from "../shared/camera.js";
import { byId, capitalised, fill, html } from "../shared/dom.js";
import { Shortcuts } from "../shared/shortcuts.js";
import { Brushes } from "./brushes.js";
import { GridPanel } from "./grid-panel.js";
import { Palette } from "./palette.js";
import { Pointing } from "./pointing.js";
import { Review } from "./review.js";
import { ScenarioPanel, showValue } from "./scenario-panel.js";
import { isUsed, Sheet } from "./sheet.js";
import { Store, send } from "./store.js";

const STEPS = ["grid", "labels", "paint", "scenario"];
const NOTICE_MS = 9000;
const KINDS = { flat: "flat hexes", pointy: "pointy hexes", square: "squares" };

const { picture, rulesets, file } = await send("setting");
const store = new Store({ changed: draw, busy, failed: tell });
const camera = new Camera(byId("viewport"), byId("world"));
const sheet = new Sheet(store, picture, camera);
const brushes = new Brushes(draw);
const keys = new Shortcuts(
  [
    ["Click or drag", "Paint with the chosen brush"],
    ["Shift", "Erase"],
    ["Ctrl", "Add terrain to what a hex has"],
  ],
  "Right-drag, or Space and drag",
);
const shown = {
  grid: keys.toggle("g", "Grid", "the grid", true, draw),
  paint: keys.toggle("h", "Paint", "what is painted and suggested", true, draw),
  labels: keys.toggle("l", "Labels", "the labels", false, draw),
};
const panning = keys.toggle("p", "Pan", "more of the map by dragging, in place of painting", false, draw);
const pointing = new Pointing(store, sheet, camera, panning);
const palette = new Palette(store, brushes, sheet, Boolean(picture));
const review = new Review(store, camera, brushes, pointing, Boolean(picture), draw);
const panels = [
  new GridPanel(store, brushes, Boolean(picture)),
  palette,
  review,
  new ScenarioPanel(store, brushes),
];
const undo = keys.button("u", "Undo", "Undo", () => store.order("undo"), "history");
const redo = keys.button("r", "Redo", "Redo", () => store.order("redo"), "history");
let noticeTimer;

function tell(words) {
  Object.assign(byId("notice"), { textContent: capitalised(words), hidden: !words });
  clearTimeout(noticeTimer);
  noticeTimer = setTimeout(() => words && tell(""), NOTICE_MS);
}

function busy({ saving, learning }) {
  if (saving && store.pending === 1) tell("");
  document.body.setAttribute("aria-busy", String(saving || learning));
  byId("saved").textContent = saving
    ? "Saving…"
    : `Saved in ${file}${learning ? " · Working out suggestions…" : ""}`;
}

function go(step) {
  brushes.step = step;
  history.replaceState(null, "", `#${step}`);
  pointing.cancel();
  review.stop();
}

function draw() {
  const { state, geometry } = store;
  const { step, current } = brushes;
  document.title = `${state.name || file} · hexsim`;
  showValue(byId("name"), state.name);
  byId("size").textContent = `${geometry.columns} × ${geometry.rows} ${KINDS[geometry.kind]}`;
  [undo.disabled, redo.disabled] = [!state.undo, !state.redo];
  const tab = (name, index) =>
    html(
      "button",
      { "aria-pressed": String(name === step), "data-step": name, click: () => go(name) },
      `${index + 1}. ${capitalised(name)}`,
    );
  fill(byId("steps"), STEPS.map(tab));
  for (const name of STEPS) byId(`step-${name}`).hidden = name !== step;
  for (const menu of document.querySelectorAll(".rules")) menu.value = state.rules;
  byId("viewport").classList.toggle("panning", panning());
  pointing.brush = current;
  const region = current?.kind === "region" ? current.name : null;
  sheet.draw({
    step,
    asking: review.asking,
    region,
    grid: shown.grid(),
    paint: shown.paint(),
    labels: shown.labels(),
  });
  for (const panel of panels) panel.draw();
}

function bindKeys() {
  const painting = (run) => (event) => brushes.step === "paint" && run(event);
  const choose = ({ key }) => {
    const brush = palette.numbered[key - 1];
    if (!brush) return;
    brushes.choose(brush);
    review.answerWith(brush);
  };
  const stop = () => {
    pointing.cancel();
    review.stop();
  };
  const turn = ({ key }) =>
    go(STEPS.at((STEPS.indexOf(brushes.step) + (key === "]" ? 1 : -1)) % STEPS.length));
  keys.bind(["Ctrl+z"], "Undo; with Shift, redo", ({ shiftKey }) => store.order(shiftKey ? "redo" : "undo"));
  keys.bind(["[", "]"], "Go to the step before, or the next", turn);
  keys.bind([..."123456789"], "Choose a brush", painting(choose), { shown: "1–9" });
  keys.bind(
    ["n"],
    "Go to the next doubt",
    painting(() => review.next("doubt")),
  );
  keys.bind(
    ["b"],
    "Go to the next break in a line",
    painting(() => review.next("break")),
  );
  keys.bind(["y", "Enter"], "Answer yes", () => review.answer(true));
  keys.bind(["x"], "Answer no", () => review.answer(false));
  keys.bind(["Escape"], "Stop", stop);
  keys.addMapKeys(camera);
}

for (const menu of document.querySelectorAll(".rules")) {
  fill(
    menu,
    [["", "no ruleset"], ...rulesets].map(([value, name]) => html("option", { value }, name)),
  );
  menu.onchange = () => store.edit({ do: "settings", rules: menu.value });
}
// A menu that kept the focus would take the keys.
for (const menu of document.querySelectorAll("select:not(#own-kind)"))
  menu.addEventListener("change", () => menu.blur());
byId("name").onchange = ({ target }) => store.edit({ do: "settings", name: target.value });
addEventListener("beforeunload", (event) => store.pending && event.preventDefault());

brushes.step = STEPS.find((step) => location.hash === `#${step}`);
await store.refresh();
if (!brushes.step)
  go([...store.state.terrain, ...store.state.hexsides].some(isUsed) || !picture ? "paint" : "grid");
bindKeys();
tell(store.state.notice);
