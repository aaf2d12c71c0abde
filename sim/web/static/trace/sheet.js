// Drawing the map: what is confirmed in solid lines, and what is only suggested in dashes.

import { byId, drawing, fill, html, svg } from "../shared/dom.js";

const LAYERS = ["picture", "terrain", "grid", "lines", "words", "pieces", "pointer"];
const MOST_WORDS = 6000;
const MOST_DOUBTS = 40;
const MARGIN = 3;
// A ruleset's own pale colours would be lost on a picture.
const VIVID = [
  "#d55e00",
  "#0057b8",
  "#b0179b",
  "#007a4d",
  "#6b3fd4",
  "#c1121f",
  "#00838f",
  "#7a5500",
  "#444",
];

export function initials(name) {
  const words = name.split(/[-_ ]+/).filter(Boolean);
  const letters = words.length > 1 ? [[...words[0]][0], [...words.at(-1)][0]] : [...name].slice(0, 2);
  return letters[0].toUpperCase() + (letters[1] ?? "");
}

export const isUsed = (feature) => feature.confirmed.length > 0;

export class Sheet {
  #store;
  #picture;
  #camera;
  #box;
  #layers = {};
  #inks = new Map();
  #drawnFrom = {};

  constructor(store, picture, camera) {
    [this.#store, this.#picture, this.#camera] = [store, picture, camera];
    for (const name of LAYERS) {
      this.#layers[name] = svg("svg", { id: `layer-${name}`, class: name === "pieces" ? "" : "drawn" });
      byId("world").append(html("div", { class: "layer" }, this.#layers[name]));
    }
    byId("world").classList.toggle("plain", !picture);
    if (picture) {
      const [width, height] = picture.size;
      fill(
        this.#layers.picture,
        svg("image", { href: picture.url, width, height, preserveAspectRatio: "none" }),
      );
    }
  }

  colour(feature) {
    if (!this.#picture)
      return feature.fill ?? (feature.name === "clear" ? this.#store.state.ground : feature.colour);
    if (!feature.course && feature.name === "clear") return "#555";
    const key = `${feature.course ? "side" : "hex"} ${feature.name}`;
    if (!this.#inks.has(key)) this.#inks.set(key, VIVID[this.#inks.size % VIVID.length]);
    return this.#inks.get(key);
  }

  /** `view` says which overlays are on, and which region is being painted. */
  draw(view) {
    const { state, geometry } = this.#store;
    const { terrain, hexsides, regions, labels, places, doubts, findings, units, objectives, sources } =
      state;
    const when = (name, facts, make) => {
      const [key, [was, then] = []] = [JSON.stringify(facts), this.#drawnFrom[name]];
      if (key !== was || geometry !== then) fill(this.#layers[name], make());
      this.#drawnFrom[name] = [key, geometry];
    };
    this.#frame();
    byId("world").dataset.step = view.step;
    when("terrain", [terrain, view.paint], () => this.#terrain(view));
    when("grid", [view.grid, view.step], () => this.#grid(view));
    when("lines", [hexsides, regions, view.paint, view.region], () => view.paint && this.#lines(view));
    when("words", [labels, places, doubts, findings, state.pins, view], () => this.#words(view));
    when("pieces", [units, objectives, sources, state.sides, view.step], () => this.#pieces(view));
  }

  /** Marks that follow the pointer: class names and paths. */
  point(marks) {
    const paths = Object.entries(marks).map(([name, d]) => d && svg("path", { class: name, d }));
    fill(this.#layers.pointer, paths);
  }

  #frame() {
    const { geometry } = this.#store;
    byId("world").style.setProperty("--pitch", `${geometry.pitch}px`);
    const [x, y] = this.#picture ? [0, 0] : geometry.pixel([-MARGIN, -MARGIN]);
    const [right, bottom] =
      this.#picture?.size ?? geometry.pixel([geometry.rows + MARGIN, geometry.columns + MARGIN]);
    const box = { x, y, width: right - x, height: bottom - y };
    if (JSON.stringify(box) === JSON.stringify(this.#box)) return;
    for (const layer of Object.values(this.#layers))
      layer.setAttribute("viewBox", Object.values(box).join(" "));
    const before = this.#camera.toViewport([0, 0]);
    this.#camera.cover(box);
    const after = this.#camera.toViewport([0, 0]);
    if (this.#box) this.#camera.pan(before[0] - after[0], before[1] - after[1]);
    else this.#camera.fit();
    this.#box = box;
  }

  #hexes(numbers, size) {
    const { geometry } = this.#store;
    return numbers.map((number) => geometry.hexPath(geometry.hex(number), size)).join("");
  }

  #text(words, [x, y], name) {
    return svg("text", { x: x.toFixed(1), y: y.toFixed(1), class: name }, words);
  }

  #terrain(view) {
    const { state, geometry } = this.#store;
    const used = state.terrain.filter(isUsed);
    const solid = (numbers, colour) =>
      svg("path", { class: "solid", style: { "--colour": colour }, d: this.#hexes(numbers) });
    const areas = this.#picture ? [] : used.filter((feature) => feature.fill).sort((a, b) => a.z - b.z);
    const counts = new Map();
    const marks = (feature, certainty) => {
      const [numbers, isClear] = [feature[certainty], feature.name === "clear"];
      if (isClear && (certainty === "suggested" || !this.#picture)) return null;
      const kind = this.#picture || !feature.fill ? "initials" : "quiet";
      const letters = (isClear || numbers.length > MOST_WORDS ? [] : numbers).map((number) => {
        const earlier = counts.get(number) ?? 0;
        counts.set(number, earlier + 1);
        const down = (this.#picture ? 0.27 : 0.22) - 0.24 * earlier;
        return this.#text(initials(feature.name), geometry.pixel(geometry.hex(number), down), kind);
      });
      const colour = this.#picture ? this.colour(feature) : feature.colour;
      return svg(
        "g",
        { class: certainty, style: { "--colour": colour }, "data-name": feature.name },
        this.#picture && svg("path", { class: "mark", d: this.#hexes(numbers, isClear ? 0.12 : 0.8) }),
        letters,
      );
    };
    return [
      !this.#picture && solid(geometry.hexes, state.ground),
      areas.map((feature) => solid([...feature.confirmed, ...feature.suggested], feature.fill)),
      view.paint && used.map((feature) => [marks(feature, "suggested"), marks(feature, "confirmed")]),
    ];
  }

  #grid(view) {
    const d = this.#hexes(this.#store.geometry.hexes);
    const [width, height] = this.#picture?.size ?? [];
    return [
      this.#picture &&
        view.step === "grid" &&
        svg("path", { class: "outside", d: `M0 0H${width}V${height}H0Z${d}` }),
      (view.grid || view.step === "grid") && svg("path", { class: "grid", d }),
    ];
  }

  #lines(view) {
    const { state, geometry } = this.#store;
    const line = (feature, certainty) => {
      const all = new Set(feature[certainty]);
      const isTwin = (number) => {
        const twin = geometry.sideNumber(geometry.mirrored(geometry.side(number)));
        return twin < number && all.has(twin) && !feature.oneSided;
      };
      const ticked = feature.oneSided && feature.course === "along";
      const d = feature[certainty]
        .filter((number) => !isTwin(number))
        .map((number) => geometry.sidePath(geometry.side(number), feature.course, ticked))
        .join("");
      return svg(
        "g",
        { class: certainty, style: { "--colour": this.colour(feature) }, "data-name": feature.name },
        certainty === "confirmed" && svg("path", { class: "casing", d }),
        svg("path", { class: "line", d }),
      );
    };
    const region = state.regions.find(({ name }) => name === view.region);
    return [
      region && svg("path", { class: "region", d: this.#hexes(region.confirmed) }),
      state.hexsides
        .filter(isUsed)
        .map((feature) => [line(feature, "suggested"), line(feature, "confirmed")]),
    ];
  }

  #words(view) {
    const { state, geometry } = this.#store;
    const at = (number, down) => geometry.pixel(geometry.hex(number), down);
    const on = (side) => geometry.toPicture(geometry.middle(side));
    const every = Math.ceil(geometry.hexes.length / MOST_WORDS);
    const labelled =
      view.labels || view.step === "labels" ? geometry.hexes.filter((_, n) => n % every === 0) : [];
    const doubt = ({ hex, name, direction }) =>
      this.#text("?", name ? on([geometry.hex(hex), direction]) : at(hex, -0.25), "doubt");
    const gap = (number) => this.#text("!", on(geometry.side(number)), "finding");
    return [
      labelled.map((number) => this.#text(state.labels[number], at(number), "cased")),
      view.paint && state.places.map(([number, name]) => this.#text(name, at(number, -0.28), "cased place")),
      view.paint &&
        view.step === "paint" && [
          state.doubts.slice(0, view.asking ? 0 : MOST_DOUBTS).map(doubt),
          state.findings.map(({ sides }) => sides.map(gap)),
        ],
      view.step === "grid" && svg("path", { class: "pin", d: this.#hexes(state.pins, 0.3) }),
    ];
  }

  #pieces(view) {
    if (view.step !== "scenario") return null;
    const { state, geometry } = this.#store;
    const placed = (number, [dx, dy], ...content) => {
      const [x, y] = geometry.pixel(geometry.hex(number));
      return svg(
        "g",
        { transform: `translate(${x} ${y}) scale(${geometry.pitch / 60}) translate(${dx} ${dy})` },
        content,
      );
    };
    const disc = (words, colour) => [
      svg("circle", { r: 10, fill: colour, stroke: "#fff", "stroke-width": 1.5 }),
      svg(
        "text",
        { y: 4, fill: "#fff", "font-size": 12, "font-weight": 700, "text-anchor": "middle" },
        words,
      ),
    ];
    const heights = new Map();
    const counter = ({ hex, face }) => {
      const below = heights.get(hex) ?? 0;
      heights.set(hex, below + 1);
      return placed(hex, [3 * below, -3 * below], drawing(face));
    };
    return [
      state.units.map(counter),
      state.objectives.map(([hex, points]) => placed(hex, [-18, -18], disc(String(points), "#7d1712"))),
      state.sources.map(([hex, side]) =>
        placed(hex, [18 - 12 * side, 18], disc("S", state.sides[side].colour)),
      ),
    ];
  }
}
