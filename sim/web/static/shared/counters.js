// The counters on the map. Only those that change are touched.

import { calm, drawing, svg } from "./dom.js";

const DEEPEST = 4;
const STEP = 3.5;
const SLIDE_MS = 320;

const translation = ([x, y]) => `translate(${x}px, ${y}px)`;

export class Counters {
  #group;
  #hexes;
  #drawn = new Map();
  #piles = new Map();
  #stacks = new Map();

  constructor(group, hexes) {
    this.#group = group;
    this.#hexes = hexes;
  }

  /** The units in a hex, from the top down. */
  stack(label) {
    return this.#stacks.get(label) ?? [];
  }

  /** `units` have an id, a hex, a face and perhaps a `look`; earlier ones lie on top. They slide along `paths`. */
  show(units, paths = []) {
    this.#stacks = new Map();
    for (const unit of units) this.#stacks.set(unit.at, [...this.stack(unit.at), unit]);
    const ids = new Set(units.map((unit) => unit.id));
    for (const id of [...this.#drawn.keys()].filter((each) => !ids.has(each))) {
      this.#drawn.get(id).node.remove();
      this.#drawn.delete(id);
    }
    for (const [label, pile] of this.#piles) {
      if (this.#stacks.has(label)) continue;
      pile.tally?.remove();
      this.#piles.delete(label);
    }
    for (const [label, stack] of this.#stacks) this.#pile(label, stack, paths);
  }

  #pile(label, stack, paths) {
    const key = JSON.stringify(stack.map((unit) => unit.id));
    const [x, y] = this.#hexes.centre(label);
    const seen = Math.min(stack.length, DEEPEST);
    const nodes = stack.map((unit, depth) => {
      const shift = (Math.min(depth, seen - 1) - (seen - 1) / 2) * STEP;
      return this.#place(unit, [x + shift, y + shift], paths);
    });
    if (this.#piles.get(label)?.key === key) return;
    this.#piles.get(label)?.tally?.remove();
    const tally = stack.length > 1 ? tallyMark(stack.length, x - 19 - seen, y + 20) : null;
    this.#group.append(...nodes.reverse(), ...(tally ? [tally] : []));
    this.#piles.set(label, { key, tally });
  }

  #place(unit, point, paths) {
    const before = this.#drawn.get(unit.id) ?? { node: svg("g", { "data-unit": unit.id }) };
    const { node } = before;
    const [place, look] = [translation(point), `counter ${unit.look ?? ""}`];
    if (before.face !== unit.face) {
      const square = (name, edge) =>
        svg("rect", { class: name, x: -edge, y: -edge, width: 2 * edge, height: 2 * edge, rx: edge - 16 });
      node.replaceChildren(square("halo", 21.5), drawing(unit.face), square("veil", 18));
    }
    if (before.look !== look) node.setAttribute("class", look);
    if (before.place !== place) node.style.transform = place;
    if (before.at !== unit.at) node.dataset.at = unit.at;
    const path = !calm && paths.findLast((each) => each[0] === before.at && each.at(-1) === unit.at);
    if (path && before.at !== unit.at) {
      const stops = path.slice(1, -1).map((label) => translation(this.#hexes.centre(label)));
      const transform = [before.place, ...stops, place];
      node.animate({ transform }, { duration: SLIDE_MS, easing: "ease-in-out" });
    }
    this.#drawn.set(unit.id, { node, face: unit.face, at: unit.at, look, place });
    return node;
  }
}

function tallyMark(count, x, y) {
  const mark = [svg("circle", { r: 6 }), svg("text", { y: 3 }, count)];
  return svg("g", { class: "tally", transform: `translate(${x} ${y})` }, mark);
}
