"""Where ships can pass from hex to hex, wherever the hexes alone would mislead."""

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from sim.mapmaking.geography.draft import Draft, pieces
from sim.mapmaking.geography.recipe import Water
from sim.mapmaking.geography.sheet import Floats, Mask

_DETOUR = 0.3  # hexes: waters that meet this near a hex are one, so a cape or an islet parts nothing
_OVERLAP = 1e-3  # hexes: a hex or hexside of water reaches this far into the land, which gives it a shore


def add_channels(draft: Draft, water: Water, shape: BaseGeometry) -> None:
    """Mark the hexsides that look dry but are not, and those that look wet but are not."""
    if not (water.coast and (water.waterway or water.isthmus)):
        return
    sides = draft.sides
    open_water, coast = draft.terrain[water.feature], draft.terrain[water.coast] & draft.land
    first, second = sides.hexes.T
    afloat = open_water | coast
    in_question = afloat[first] & afloat[second] & (coast[first] | coast[second])
    for feature in filter(None, (water.waterway, water.isthmus)):
        in_question &= ~draft.hexsides[feature].any(axis=1)  # the recipe has the last word
    looks_wet = sides.corners_of(open_water[first] | open_water[second])[sides.ends].any(axis=1)
    all_water = list(draft.sheet.outlines[open_water])
    if water.hexside:
        covered = draft.hexsides[water.hexside].any(axis=1)
        looks_wet |= covered
        all_water += list(sides.segments[covered])
    sea = shapely.union_all([shape, *shapely.buffer(all_water, _OVERLAP, quad_segs=2)])
    is_wet = _waters_meet(draft, _waters(draft, sea, coast), in_question)
    if water.waterway:
        draft.hexsides[water.waterway][is_wet & ~looks_wet] = True
        draft.links.add(water.waterway)
    if water.isthmus:
        draft.hexsides[water.isthmus][in_question & looks_wet & ~is_wet] = True


def _waters(draft: Draft, sea: BaseGeometry, coast: Mask) -> list[BaseGeometry]:
    """For each hex, the one body of water that it stands for, so that a hex with two shores is no canal."""
    outlines = draft.sheet.outlines
    # A place with features, such as a port, comes before a mere name.
    points = {hex_: draft.points[name] for name, hex_ in draft.places.items()}
    points |= {hex_: draft.anchors[hex_] for hex_ in np.flatnonzero(draft.settled).tolist()}
    waters = [sea] * len(outlines)
    for hex_ in np.flatnonzero(coast).tolist():
        waters[hex_] = _main_water(sea, outlines[hex_], points.get(hex_))
    return waters


def _main_water(sea: BaseGeometry, outline: BaseGeometry, point: Floats | None) -> BaseGeometry:
    """The body nearest to the hex's place, or else the one that covers most of the hex."""
    near = pieces(sea.intersection(outline.buffer(_DETOUR)), shapely.Polygon)
    bodies = [body for body in near if body.intersects(outline)] or [shapely.Polygon()]
    if point is None:
        return max(bodies, key=lambda body: body.intersection(outline).area)
    return min(bodies, key=shapely.Point(point).distance)


def _waters_meet(draft: Draft, waters: list[BaseGeometry], among: Mask) -> Mask:
    sides, meet = draft.sides, np.zeros_like(among)
    shared = sides.segments[among]
    for hexes in sides.hexes[among].T.tolist():
        shared = shapely.intersection(shared, np.array([waters[hex_] for hex_ in hexes], object))
    meet[among] = shapely.length(shared) > 0
    return meet
