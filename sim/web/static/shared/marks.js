// What is drawn over the map: areas, arrows and labels.

import { sideStyle, svg } from "./dom.js";
import { heading, polyline } from "./hexes.js";

/** A wash over some hexes with a band inside their edge; the style sheet colours it by `kind`. */
export function area(hexes, labels, kind) {
  if (!labels.length) return null;
  return svg(
    "g",
    { class: `area ${kind}` },
    svg("path", { class: "wash", d: hexes.outline(labels) }),
    svg("path", { class: "band", d: hexes.outline(labels, 2) }),
  );
}

/** It starts `late` and stops `short` of the centres, to keep clear of counters. */
export function arrow(hexes, labels, kind, { side, short = 19, late = 0 } = {}) {
  const points = labels
    .filter((label, index) => label !== labels[index - 1])
    .map((label) => hexes.centre(label));
  if (points.length < 2) return null;
  const [dx, dy] = heading(...points.slice(-2));
  const onward = heading(...points);
  const [x, y] = points.pop();
  points[0] = points[0].map((value, axis) => value + onward[axis] * late);
  const back = (by, aside = 0) => [x - dx * by - dy * aside, y - dy * by + dx * aside];
  const shaft = polyline([...points, back(short + 11)]);
  const head = `${polyline([back(short), back(short + 13, 8), back(short + 13, -8)])}Z`;
  return svg(
    "g",
    { class: `arrow ${kind}`, style: sideStyle(side) },
    svg("path", { class: "casing", d: shaft }),
    svg("path", { class: "head", d: head }),
    svg("path", { class: "shaft", d: shaft }),
  );
}

/** A short, broad arrow across the hexside, to be drawn over the counters. */
function thrust(hexes, from, to) {
  if (from === to) return null;
  const [origin, [x, y]] = [hexes.centre(from), hexes.centre(to)];
  const [dx, dy] = heading(origin, [x, y]);
  const transform = `matrix(${dx} ${dy} ${-dy} ${dx} ${x} ${y})`;
  return svg("path", { class: "thrust", transform, d: "M-42-4h13v-6l14 10l-14 10v-6h-13z" });
}

/** From each origin, a thrust at each hex beside it; or, if there is none, a line of fire to the nearest. */
export function strikes(hexes, origins, aims) {
  const apart = (a, b) => Math.hypot(...hexes.centre(a).map((value, axis) => value - hexes.centre(b)[axis]));
  return [...new Set(origins)].map((origin) => {
    const beside = aims.filter((aim) => apart(origin, aim) < hexes.near);
    if (beside.length) return beside.map((aim) => thrust(hexes, origin, aim));
    const nearest = aims.toSorted((a, b) => apart(origin, a) - apart(origin, b))[0];
    return arrow(hexes, [origin, nearest], "fire", { short: 14, late: 20 });
  });
}

export function pill(hexes, label, words, kind, drop = 0, scale = 1) {
  const [x, y] = hexes.centre(label);
  const half = Math.max(8, String(words).length * 3.3 + 5);
  return svg(
    "g",
    { class: `pill ${kind}`, transform: `translate(${x} ${y + drop}) scale(${scale})` },
    svg("rect", { x: -half, y: -8, width: 2 * half, height: 16, rx: 8 }),
    svg("text", { y: 4 }, words),
  );
}

export function ring(hexes, label, kind) {
  return svg("path", { class: `ring ${kind}`, d: hexes.outline([label], 1.5) });
}

function cross(hexes, label) {
  const [x, y] = hexes.centre(label);
  return svg("path", { class: "cross", transform: `translate(${x} ${y})`, d: "M-11-11l22 22m0-22l-22 22" });
}

/** The moves and losses in some journal entries, to lie under the counters. */
export function trails(hexes, entries, sides, kind = "") {
  return entries.map((entry) => {
    if (entry.kind === "eliminated") return cross(hexes, entry.hex);
    return entry.path && arrow(hexes, entry.path, `${entry.style} ${kind}`, { side: sides[entry.side] });
  });
}

/** The fights in some journal entries, to lie over the counters. */
export function clashes(hexes, entries, sides) {
  const fights = entries.filter((entry) => entry.from);
  return [
    fights.map((fight) => strikes(hexes, fight.from, fight.hexes ?? [fight.hex])),
    fights.map(({ hex, tag, winner }) =>
      svg("g", { style: sideStyle(sides[winner]) }, pill(hexes, hex, tag, "result", -25)),
    ),
  ];
}
