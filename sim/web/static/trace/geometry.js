// Where hexes lie on the picture. A hex is [row, column], and may be beyond the map. The *plane* is the
// grid before the picture's scale and skew, with neighbouring centres 1 apart.

import { polyline } from "../shared/hexes.js";

const LINE_SPACING = Math.sqrt(3) / 2;

export const plus = ([x, y], [dx, dy], times = 1) => [x + dx * times, y + dy * times];

export const apart = ([ax, ay], [bx, by]) => Math.hypot(ax - bx, ay - by);

const least = (items, size) => items.reduce((best, item) => (size(item) < size(best) ? item : best));

function project(matrix, [x, y]) {
  const [u, v, w] = matrix.map(([a, b, c]) => a * x + b * y + c);
  return [u / w, v / w];
}

/** The inverse but for its scale, which a projection ignores. */
function adjugate(matrix) {
  const at = (row, column) => matrix[row % 3][column % 3];
  const minor = (r, c) => at(r + 1, c + 1) * at(r + 2, c + 2) - at(r + 1, c + 2) * at(r + 2, c + 1);
  return [0, 1, 2].map((row) => [0, 1, 2].map((column) => minor(column, row)));
}

export class Geometry {
  #present;
  #inverse;

  constructor(grid) {
    Object.assign(this, grid);
    this.#present = new Set(grid.hexes);
    this.#inverse = adjugate(grid.matrix);
  }

  hex(number) {
    return [Math.floor(number / this.columns), number % this.columns];
  }

  number([row, column]) {
    return row * this.columns + column;
  }

  has(hex) {
    return hex[1] >= 0 && hex[1] < this.columns && this.#present.has(this.number(hex));
  }

  /** A hexside is [hex, direction]. */
  side(number) {
    return [this.hex(Math.floor(number / this.steps.length)), number % this.steps.length];
  }

  sideNumber([hex, direction]) {
    return this.number(hex) * this.steps.length + direction;
  }

  mirrored([hex, direction]) {
    return [this.beyond([hex, direction]), (direction + this.steps.length / 2) % this.steps.length];
  }

  beyond([hex, direction]) {
    return this.hexAt(plus(this.centre(hex), this.steps[direction]));
  }

  centre([row, column]) {
    if (this.kind === "square") return [column, row];
    const [line, along] = this.kind === "flat" ? [column, row] : [row, column];
    const point = [line * LINE_SPACING, along + ((line + (this.shifted === "odd")) & 1) / 2];
    return this.kind === "flat" ? point : point.reverse();
  }

  middle([hex, direction]) {
    return plus(this.centre(hex), this.steps[direction], 0.5);
  }

  toPicture(point) {
    return project(this.matrix, point);
  }

  toPlane(pixel) {
    return project(this.#inverse, pixel);
  }

  pixel(hex, down = 0) {
    return this.toPicture(plus(this.centre(hex), [0, down]));
  }

  hexAt(point) {
    const row = Math.floor(point[1] / (this.kind === "pointy" ? LINE_SPACING : 1));
    const column = Math.floor(point[0] / (this.kind === "flat" ? LINE_SPACING : 1));
    const near = [0, 1, 2, 3].map((corner) => [row + (corner >> 1), column + (corner & 1)]);
    return least(near, (hex) => apart(this.centre(hex), point));
  }

  /** The nearest side of the hex that holds a point. Squares that meet at a corner have only links there. */
  sideAt(point, course) {
    const hex = this.hexAt(point);
    const sides = this.steps.map((_, direction) => [hex, direction]);
    const usable = sides.filter(([, direction]) => course === "across" || !this.#isDiagonal(direction));
    return least(usable, (side) => apart(this.middle(side), point));
  }

  sideBetween(one, other) {
    const direction = this.steps.findIndex(
      (step) => apart(plus(this.centre(one), step), this.centre(other)) < 0.1,
    );
    return direction < 0 ? null : [one, direction];
  }

  path(points) {
    return polyline(points.map((point) => this.toPicture(point)));
  }

  hexPath(hex, size = 1) {
    return `${this.path(this.outline.map((corner) => plus(this.centre(hex), corner, size)))}Z`;
  }

  /** A line of this course on a hexside. One that belongs to its hex has a tick into that. */
  sidePath(side, course, ticked = false) {
    const [middle, step] = [this.middle(side), this.steps[side[1]]];
    const half = this.#isDiagonal(side[1]) ? 0.1 : apart(this.outline[0], this.outline[1]) / 2;
    const [way, reach] = course === "across" ? [step, 0.5] : [[-step[1], step[0]], half];
    const line = this.path([plus(middle, way, -reach), plus(middle, way, reach)]);
    return ticked ? line + this.path([middle, plus(middle, step, -0.16)]) : line;
  }

  #isDiagonal(direction) {
    return this.kind === "square" && direction % 2 === 1;
  }
}
