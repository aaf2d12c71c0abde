// Where hexes lie on the drawn map, and the outlines of groups of them.

const BUCKET = 80;
const bucketOf = (x, y) => `${Math.floor(x / BUCKET)} ${Math.floor(y / BUCKET)}`;

export const polyline = (points) => `M${points.map(([x, y]) => `${x.toFixed(1)} ${y.toFixed(1)}`).join("L")}`;

export function heading([ax, ay], [bx, by]) {
  const length = Math.hypot(bx - ax, by - ay) || 1;
  return [(bx - ax) / length, (by - ay) / length];
}

export class Hexes {
  #centres;
  #buckets = new Map();

  constructor({ labels, centres, outline }) {
    this.labels = labels;
    this.corners = outline;
    /** Centres nearer than this are those of neighbours. */
    this.near = 2.3 * Math.hypot(...outline[0]);
    this.sides = outline.map((corner, index) => [corner, outline[(index + 1) % outline.length]]);
    this.#centres = new Map(labels.map((label, index) => [label, centres[index]]));
    for (const [label, centre] of this.#centres) {
      const key = bucketOf(...centre);
      this.#buckets.set(key, [...(this.#buckets.get(key) ?? []), label]);
    }
  }

  centre(label) {
    return this.#centres.get(label);
  }

  /** The hexes that have `symbol` in a layer, which holds a character for each. */
  where(layer, symbol) {
    return this.labels.filter((_, index) => layer[index] === symbol);
  }

  at(x, y) {
    let found = null;
    let nearest = Math.max(...this.corners.map((corner) => Math.hypot(...corner)));
    for (const dx of [-BUCKET, 0, BUCKET]) {
      for (const dy of [-BUCKET, 0, BUCKET]) {
        for (const label of this.#buckets.get(bucketOf(x + dx, y + dy)) ?? []) {
          const [cx, cy] = this.centre(label);
          const distance = Math.hypot(cx - x, cy - y);
          if (distance <= nearest) [found, nearest] = [label, distance];
        }
      }
    }
    return found;
  }

  /** A path round some hexes, drawn `inset` inside their edge. */
  outline(labels, inset = 0) {
    return this.#loops(labels)
      .map((loop) => `${polyline(inset ? insetLoop(loop, inset) : loop)}Z`)
      .join("");
  }

  #loops(labels) {
    const centres = labels.map((label) => this.centre(label));
    const inside = new Set(centres.map(String));
    const edges = new Map();
    for (const [x, y] of centres) {
      for (const [[ax, ay], [bx, by]] of this.sides) {
        if (inside.has(`${x + ax + bx},${y + ay + by}`)) continue;
        const start = `${x + ax},${y + ay}`;
        edges.set(start, [...(edges.get(start) ?? []), [x + bx, y + by]]);
      }
    }
    const loops = [];
    for (const ends of edges.values()) {
      while (ends.length) {
        const loop = [ends.pop()];
        const onward = () => edges.get(String(loop.at(-1)));
        while (onward() !== ends) loop.push(onward().pop());
        loops.push(loop);
      }
    }
    return loops;
  }
}

function insetLoop(loop, inset) {
  return loop.map((point, index) => {
    const [ax, ay] = heading(loop.at(index - 1), point);
    const [bx, by] = heading(point, loop[(index + 1) % loop.length]);
    const mitre = inset / (1 + ax * bx + ay * by);
    return [point[0] - (ay + by) * mitre, point[1] + (ax + bx) * mitre];
  });
}
