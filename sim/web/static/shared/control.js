// Who controls each hex: a wash, a hachured frontier, and a plaque on each objective.
// It is drawn in patches, so that taking a hex repaints a patch or two and not the whole map.

import { fill, sideStyle, svg } from "./dom.js";
import { polyline } from "./hexes.js";

const PATCH = 320;
const INSET = 0.9;
const PLAQUE = 21;

export class ControlLayer {
  #hexes;
  #sides;
  #neighbours;
  #patches = new Map();

  constructor(group, hexes, sides) {
    this.#hexes = hexes;
    this.#sides = sides;
    const centres = hexes.labels.map((label) => hexes.centre(label));
    const numbers = new Map(centres.map((centre, number) => [String(centre), number]));
    this.#neighbours = centres.map(([x, y]) =>
      hexes.sides.map(([[ax, ay], [bx, by]]) => numbers.get(`${x + ax + bx},${y + ay + by}`)),
    );
    for (const [number, centre] of centres.entries()) {
      const key = String(centre.map((value) => Math.floor(value / PATCH)));
      if (!this.#patches.has(key)) this.#patches.set(key, { node: svg("g"), numbers: [], drawn: "" });
      this.#patches.get(key).numbers.push(number);
    }
    fill(
      group,
      [...this.#patches.values()].map(({ node }) => node),
    );
  }

  /** `layer` has a side's number or a dot for each hex; an empty one shows nothing. */
  show(layer, objectives = []) {
    const prizes = new Set(objectives);
    for (const patch of this.#patches.values()) {
      const held = patch.numbers
        .filter((number) => this.#sides[layer[number]])
        .map((number) => ({
          side: Number(layer[number]),
          label: this.#hexes.labels[number],
          frontier: this.#neighbours[number].map(
            (other) => other !== undefined && layer[other] !== layer[number],
          ),
          prize: prizes.has(this.#hexes.labels[number]),
        }));
      const key = held.map(({ side, label, frontier, prize }) => `${side}${label}${frontier}${prize}`).join();
      if (key === patch.drawn) continue;
      patch.drawn = key;
      fill(
        patch.node,
        this.#sides.map((side, number) =>
          this.#ground(
            held.filter((hex) => hex.side === number),
            side,
          ),
        ),
      );
    }
  }

  #ground(held, side) {
    if (!held.length) return null;
    const hexes = this.#hexes;
    const frontiers = held.flatMap(({ label, frontier }) => {
      const [x, y] = hexes.centre(label);
      const inside = ([dx, dy]) => [x + dx * INSET, y + dy * INSET];
      return hexes.sides.filter((_, index) => frontier[index]).map((ends) => polyline(ends.map(inside)));
    });
    const plaque = ({ label }) => {
      const [x, y] = hexes.centre(label);
      return svg("rect", { x: x - PLAQUE, y: y - PLAQUE, width: 2 * PLAQUE, height: 2 * PLAQUE, rx: 9 });
    };
    return svg(
      "g",
      { class: "control", style: sideStyle(side) },
      svg("path", { class: "wash", d: hexes.outline(held.map(({ label }) => label)) }),
      frontiers.length > 0 && svg("path", { class: "frontier", d: frontiers.join("") }),
      held.filter(({ prize }) => prize).map(plaque),
    );
  }
}
