"""Walls with their gates, and hexsides that a recipe places one by one."""

import numpy as np
import shapely
from shapely.ops import substring

from sim.core.report import Report
from sim.mapmaking.geography.chains import dry_sides_along, run_on, stretches, trace
from sim.mapmaking.geography.draft import SNAP, Draft
from sim.mapmaking.geography.recipe import Hexsides, Point, Walls
from sim.mapmaking.geography.sheet import Mask, nearest

_WIDEST_GAP = 2  # hexsides between a wall's end and the water, edge or wall that it is meant to meet


def add_walls(draft: Draft, walls: Walls, report: Report) -> None:
    built = np.zeros(len(draft.sides.ends), bool)
    for name, through in walls.lines.items():
        points = draft.locate_all(through, report.under("lines", name))
        if points is None:
            continue
        on_sheet = stretches(draft, shapely.LineString(points))
        if not on_sheet:
            report.error("has no length on the map", "lines", name)
        for stretch in on_sheet:
            built |= dry_sides_along(draft, _chain(draft, stretch, built))
    for index, gate in enumerate(walls.gates):
        point = draft.locate(gate, report.under("gates", index))
        if point is None or walls.gate is None:
            continue
        if (side := nearest(draft.sides.middles, point, built, SNAP)) is None:
            report.error("is not on or next to a wall", "gates", index)
        else:
            built[side] = False
            draft.hexsides[walls.gate][side] = True
    draft.hexsides[walls.feature][built] = True


def _chain(draft: Draft, line: shapely.LineString, built: Mask) -> list[int]:
    if line.is_closed:  # the best chain between a ring's two ends would be no chain at all
        thirds = [substring(line, part / 3, (part + 1) / 3, normalized=True) for part in range(3)]
        first, second, third = (trace(draft, shapely.LineString(part.coords)) for part in thirds)
        return first + second[1:] + third[1:]
    stops = draft.sides.corners_of(built | ~draft.dry_sides) | draft.sides.on_edge
    chain = run_on(draft, trace(draft, line), stops, _WIDEST_GAP)
    return run_on(draft, chain[::-1], stops, _WIDEST_GAP)


def add_hexsides(draft: Draft, entry: Hexsides, report: Report) -> None:
    sides = draft.sides
    marks = np.zeros(sides.hexes.shape, bool)
    for index, pair in enumerate(entry.between):
        hexes = _hexes(draft, pair, report.under("between", index))
        if len(hexes) == 2 and sides.hex_graph.has_edge(*hexes):
            side = sides.hex_graph[hexes[0]][hexes[1]]["side"]
            marks[side] |= sides.hexes[side] == hexes[0]
        elif len(hexes) == 2:
            report.error("these two points are not in neighbouring hexes", "between", index)
    inside = np.isin(sides.hexes, _hexes(draft, entry.around, report.under("around")))
    marks |= inside & ~inside[:, ::-1]
    for polygon in draft.polygons(entry.polygons, report):
        marks[shapely.contains(polygon, sides.segments) & draft.dry_sides] = True
    for feature in entry.features:
        draft.hexsides[feature] |= marks if entry.one_sided else marks | marks[:, ::-1]
        if entry.one_sided:
            draft.one_sided.add(feature)


def _hexes(draft: Draft, points: list[Point], report: Report) -> list[int]:
    found = (draft.hex_of(point, draft.land, report.under(index)) for index, point in enumerate(points))
    return [hex_ for hex_ in found if hex_ is not None]
