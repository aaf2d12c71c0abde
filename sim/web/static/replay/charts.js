// Strength and score at the end of each turn.

import { fill, html, sideStyle, svg } from "../shared/dom.js";
import { polyline } from "../shared/hexes.js";

const [WIDTH, HEIGHT, LEFT, FOOT, PAD] = [156, 92, 24, 13, 5];
const DASHES = ["none", "5 2", "2 2", "7 2 2 2"];
const MOST_DOTTED = 16;

const rounded = (value) => String(Number(value.toFixed(2)));

export class Chart {
  #rows;
  #sides;
  #x;
  #now = svg("line", { class: "now", y2: HEIGHT - FOOT });
  #readings = html("div", { class: "readings" });

  /** `measure` is a key of the standings. A click on the chart calls `jump` with the turns played. */
  constructor(title, measure, { standings, sides }, jump) {
    this.#sides = sides;
    this.#rows = standings
      .filter((row) => row[measure])
      .map((row) => ({ turn: row.turn, values: row[measure] }));
    const turns = Math.max(standings.at(-1).turn, 1);
    const values = this.#rows.flatMap((row) => row.values);
    const [low, high] = [Math.floor(Math.min(0, ...values)), Math.ceil(Math.max(1, ...values))];
    const y = (value) => PAD + ((high - value) / (high - low)) * (HEIGHT - FOOT - 2 * PAD);
    this.#x = (turn) => LEFT + PAD + (turn / turns) * (WIDTH - LEFT - 2 * PAD);
    const click = ({ clientX }) => {
      const { left, width } = plot.getBoundingClientRect();
      jump(Math.round((((clientX - left) * WIDTH) / width - this.#x(0)) / (this.#x(1) - this.#x(0))));
    };
    const plot = svg(
      "svg",
      {
        class: "chart",
        viewBox: `0 0 ${WIDTH} ${HEIGHT}`,
        role: "img",
        "aria-label": `${title} by turn`,
        click,
      },
      svg("rect", { class: "paper", x: LEFT, width: WIDTH - LEFT, height: HEIGHT - FOOT, rx: 3 }),
      [low, high].map((value) => [
        svg("line", { class: "rule", x1: LEFT, x2: WIDTH, y1: y(value), y2: y(value) }),
        svg("text", { x: LEFT - 3, y: y(value) + 3, "text-anchor": "end" }, value),
      ]),
      svg("text", { x: LEFT, y: HEIGHT - 3 }, "set-up"),
      svg("text", { x: WIDTH, y: HEIGHT - 3, "text-anchor": "end" }, `turn ${turns}`),
      this.#now,
      sides.map((_, number) => this.#series(number, y)),
    );
    this.element = html("div", {}, html("h3", {}, title), plot, this.#readings);
  }

  /** Mark the standing after so many turns. */
  show(played) {
    for (const end of ["x1", "x2"]) this.#now.setAttribute(end, this.#x(played));
    const row = this.#rows.findLast(({ turn }) => turn <= played);
    const reading = (side, number) =>
      html(
        "span",
        { class: "side-tag", style: sideStyle(side), title: side.name },
        row ? rounded(row.values[number]) : "–",
      );
    fill(this.#readings, this.#sides.map(reading));
  }

  #series(number, y) {
    const points = this.#rows.map(({ turn, values }) => [this.#x(turn), y(values[number])]);
    return svg(
      "g",
      { style: sideStyle(this.#sides[number]) },
      points.length > 1 &&
        svg("path", { class: "series", d: polyline(points), "stroke-dasharray": DASHES[number] }),
      points.length <= MOST_DOTTED && points.map(([cx, cy]) => svg("circle", { cx, cy, r: 2 })),
    );
  }
}
