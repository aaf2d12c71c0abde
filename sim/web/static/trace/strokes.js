// What a press, a drag and a release do with each kind of brush. Points are in the plane.
// A stroke has `reach(point)` for each point passed, `path()` to show it, and `edit()` for the server.

import { apart, plus } from "./geometry.js";

const NEAR_CENTRE = 0.4;
const NEAR_SIDE = 0.2;

function overHexes(geometry, start, accepts, edit) {
  const hexes = new Map();
  const add = (hex) => accepts(hex) && hexes.set(String(hex), hex);
  add(geometry.hexAt(start));
  return {
    reach(point) {
      const hex = geometry.hexAt(point);
      if (apart(geometry.centre(hex), point) < 0.47) add(hex);
    },
    path: () => [...hexes.values()].map((hex) => geometry.hexPath(hex, 0.8)).join(""),
    edit: () => hexes.size > 0 && edit([...hexes.values()]),
  };
}

function overSides({ geometry, state }, brush, start, keys) {
  const sides = new Map();
  const add = (side) => {
    if (!side || !geometry.has(side[0]) || !geometry.has(geometry.beyond(side))) return;
    const key = Math.min(geometry.sideNumber(side), geometry.sideNumber(geometry.mirrored(side)));
    if (!sides.has(key)) sides.set(key, side);
  };
  const confirmed = state.hexsides.find(({ name }) => name === brush.name)?.confirmed ?? [];
  let [last, travel] = [geometry.hexAt(start), 0];
  const clicked = geometry.sideAt(start, brush.course);
  return {
    reach(point) {
      travel = Math.max(travel, apart(start, point));
      const [hex, side] = [geometry.hexAt(point), geometry.sideAt(point, brush.course)];
      if (brush.course === "along") {
        if (apart(geometry.middle(side), point) < NEAR_SIDE) add(side);
      } else if (apart(geometry.centre(hex), point) < NEAR_CENTRE) {
        add(geometry.sideBetween(last, hex));
        last = hex;
      }
    },
    path: () => [...sides.values()].map((side) => geometry.sidePath(side, brush.course)).join(""),
    edit() {
      const isClick = travel < NEAR_SIDE;
      if (isClick) {
        sides.clear();
        add(clicked);
      }
      const erase = keys.shiftKey || (isClick && confirmed.includes(geometry.sideNumber(clicked)));
      const pairs = [...sides.values()].map((side) => [side[0], geometry.beyond(side)]);
      const course = brush.own ? brush.course : null;
      return pairs.length > 0 && { do: "hexsides", name: brush.name, sides: pairs, erase, course };
    },
  };
}

/** A stroke that only its two ends describe. */
function fromTo(start, path, edit) {
  let end = start;
  return {
    reach(point) {
      end = point;
    },
    path: () => path(end),
    edit: () => apart(start, end) > 0.02 && edit(end),
  };
}

const STROKES = {
  terrain: ({ geometry }, { name }, start, keys) => {
    const how = keys.shiftKey ? "erase" : keys.ctrlKey || keys.metaKey ? "add" : "set";
    return overHexes(
      geometry,
      start,
      (hex) => geometry.has(hex),
      (hexes) => ({ do: "terrain", name, hexes, how }),
    );
  },

  hexside: overSides,

  region: ({ geometry }, { name }, start, { shiftKey: erase }) =>
    overHexes(
      geometry,
      start,
      (hex) => geometry.has(hex),
      (hexes) => ({ do: "region", name, hexes, erase }),
    ),

  piece: ({ geometry }, brush, start, { shiftKey: erase }) =>
    overHexes(
      geometry,
      start,
      (hex) => geometry.has(hex) && brush.piece(),
      (hexes) => ({ do: "piece", pieces: hexes.map((at) => ({ at, ...brush.piece() })), erase }),
    ),

  area: ({ geometry }, _, start) => {
    const erase = geometry.has(geometry.hexAt(start));
    return overHexes(
      geometry,
      start,
      (hex) => geometry.has(hex) === erase,
      (hexes) => ({ do: "area", hexes, erase }),
    );
  },

  box: ({ geometry }, _, start, { shiftKey }) =>
    fromTo(
      start,
      (end) => `${geometry.path([start, [start[0], end[1]], end, [end[0], start[1]]])}Z`,
      (end) => {
        const isInside = (hex) =>
          geometry.centre(hex).every((at, axis) => (at - start[axis]) * (at - end[axis]) < 0);
        const hexes = geometry.hexes.map((number) => geometry.hex(number));
        return { do: "area", hexes: hexes.filter((hex) => isInside(hex) === shiftKey), erase: true };
      },
    ),

  pin: ({ geometry }, _, start) => {
    const hex = geometry.hexAt(start);
    const centre = geometry.centre(hex);
    return fromTo(
      start,
      (end) =>
        geometry.path([centre, end]) +
        geometry.path([...geometry.outline, geometry.outline[0]].map((corner) => plus(end, corner, 0.15))),
      (end) => geometry.has(hex) && { do: "pin", hex, pixel: geometry.toPicture(end) },
    );
  },
};

export const beginStroke = (store, brush, start, keys) => STROKES[brush.kind](store, brush, start, keys);
