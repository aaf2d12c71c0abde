"""Seas and lakes: their hexes, their coasts and the hexsides that they cover."""

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from sim.core.report import Report
from sim.mapmaking.geography.draft import Draft, pieces
from sim.mapmaking.geography.recipe import Point, Water
from sim.mapmaking.geography.sheet import Floats, Mask

_NARROWEST_ISTHMUS = 0.02  # hexes


def add_water(draft: Draft, water: Water, report: Report) -> None:
    sheet = draft.sheet
    shape = draft.shape(water, report) if water.is_given else shapely.MultiPolygon()
    if water.outside:
        shape = sheet.frame.buffer(2).difference(shape)
    wet = sheet.covered(shape)
    share = wet.mean(axis=1)
    kept = _marked_hexes(draft, water.land_at, report.under("land_at"))
    flooded = share >= water.cover
    flooded[list(_marked_hexes(draft, water.water_at, report.under("water_at")))] = True
    flooded[list(kept)] = False
    flooded &= draft.land
    draft.terrain[water.feature] |= flooded
    draft.land &= ~flooded
    draft.dry_samples &= ~wet
    draft.water_shapes.append(shape)

    shore = np.zeros(sheet.count, bool)
    shore[draft.sides.hexes[flooded[draft.sides.hexes].any(axis=1)]] = True
    if water.hexside:
        covered = _covered_sides(draft, shape, kept)
        draft.hexsides[water.hexside][covered] = True
        draft.water_sides |= covered
    if water.coast:
        shore |= share >= water.coast_cover
        if water.hexside:
            shore[draft.sides.hexes[covered]] = True
        draft.terrain[water.coast] |= shore & draft.land
    draft.shores[water.feature] = shore | draft.shores.get(water.feature, False)


def _marked_hexes(draft: Draft, points: list[Point], report: Report) -> dict[int, Floats]:
    marked = {}
    for index, point in enumerate(points):
        found = draft.locate(point, report.under(index))
        if found is None:
            continue
        if (hex_ := draft.sheet.hex_at(found)) is None:
            report.error("is off the map", index)
        else:
            marked[hex_] = found
    return marked


def _covered_sides(draft: Draft, water: BaseGeometry, kept: dict[int, Floats]) -> Mask:
    """The hexsides across which two land hexes' ground does not meet.

    A hex stands for one piece of ground, so one that holds both shores of a strait is no bridge.
    """
    sides, outlines = draft.sides, draft.sheet.outlines
    partly_wet = draft.land & shapely.intersects(water, outlines)
    ground = outlines.copy()
    for hex_ in np.flatnonzero(partly_wet).tolist():
        ground[hex_] = _main_ground(outlines[hex_].difference(water), kept.get(hex_))
    covered = np.zeros(len(sides.hexes), bool)
    doubtful = draft.dry_sides & partly_wet[sides.hexes].any(axis=1)
    shared = sides.segments[doubtful]
    for hexes in sides.hexes[doubtful].T:
        shared = shapely.intersection(shared, shapely.buffer(ground[hexes], 1e-6))
    covered[doubtful] = shapely.length(shared) < _NARROWEST_ISTHMUS
    return covered


def _main_ground(ground: BaseGeometry, point: Floats | None) -> BaseGeometry:
    """The piece nearest to the point that keeps a hex dry, or else the largest."""
    parts = pieces(ground, shapely.Polygon) or [shapely.Polygon()]
    if point is None:
        return max(parts, key=lambda part: part.area)
    return min(parts, key=shapely.Point(point).distance)
