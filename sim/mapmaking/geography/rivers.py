"""Rivers, as chains of hexsides that run to the sea, a lake, another river or the map's edge."""

import math
from collections import defaultdict
from itertools import combinations, pairwise

import networkx as nx
import numpy as np
import shapely
from shapely import LineString
from shapely.geometry.base import BaseGeometry

from sim.core.report import Report
from sim.mapmaking.geography.chains import dry_sides_along, is_at_edge, run_on, stretches, trace
from sim.mapmaking.geography.draft import Draft, pieces
from sim.mapmaking.geography.recipe import River
from sim.mapmaking.geography.sheet import Floats, Mask
from sim.mapmaking.geography.sources import check_property

_WIDEST_GAP = 2.0  # hexes between two parts of one river in the data
_MOUTH = 1.3  # hexes from its end within which a river stops at the first water it meets
_LONGEST_RUN_ON = 4  # hexsides added to bring a river to water
_SHORTEST = 2  # hexsides
_TOUCHING_A_RIVER = 12.0


def add_rivers(draft: Draft, entries: list[River], report: Report) -> None:
    drawn = np.zeros(len(draft.sides.ends), bool)
    waters = list(draft.water_shapes)
    for index, entry in enumerate(entries):
        for course in _courses(draft, entry, report.under(index)):
            downstream = course if entry.through else _towards_mouth(draft, course, waters)
            for stretch in stretches(draft, downstream):
                sides = dry_sides_along(draft, _chain(draft, stretch, drawn)) & ~drawn
                if sides.sum() >= _SHORTEST or _joins_waters(draft, sides, drawn):
                    draft.hexsides[entry.feature][sides] = True
                    drawn |= sides
            waters.append(course)


def _courses(draft: Draft, entry: River, report: Report) -> list[LineString]:
    """An entry's rivers, longest first so that tributaries find the rivers they join."""
    features = draft.sources.select(entry, report)
    if entry.each:
        check_property(entry.each, features, report.under("each"))
    rivers: dict[str, list[LineString]] = defaultdict(list)
    for index, feature in enumerate(features):
        key = str(feature.properties.get(entry.each, index)) if entry.each else ""
        rivers[key] += pieces(feature.shape, LineString)
    if features and not any(rivers.values()):
        report.error("should have lines here, but has only polygons or points", "source")
    if entry.through is None:
        courses = [course for parts in rivers.values() for course in _main_stems(parts)]
        return sorted(courses, key=lambda course: -course.length)
    points = draft.locate_all(entry.through, report.under("through"))
    if points is None:
        return []
    mouth = shapely.Point(points[-1])
    stems = _main_stems([*rivers[""], LineString(points)]) if features else [LineString(points)]
    return [stem.reverse() if stem.project(mouth, normalized=True) < 0.5 else stem for stem in stems]


def _main_stems(parts: list[LineString]) -> list[LineString]:
    """The longest course through each connected set of parts, with small gaps bridged."""
    graph: nx.Graph[tuple[float, ...]] = nx.Graph()
    for part in parts:
        graph.add_edge(part.coords[0], part.coords[-1], gap=0, weight=part.length, line=part)
    for a, b in combinations(list(graph), 2):
        if not graph.has_edge(a, b) and (gap := math.dist(a, b)) < _WIDEST_GAP:
            graph.add_edge(a, b, gap=gap, weight=1e-9, line=LineString([a, b]))
    tree = nx.minimum_spanning_tree(graph, weight="gap")
    stems = []
    for nodes in nx.connected_components(tree):
        path = [min(nodes)]
        for _ in range(2):  # the farthest node from anywhere is one end of a tree's longest path
            lengths = nx.single_source_dijkstra_path_length(tree, path[-1])
            path = nx.shortest_path(tree, path[-1], max(lengths, key=lengths.__getitem__))
        points = []
        for a, b in pairwise(path):
            coordinates = list(tree[a][b]["line"].coords)
            points += coordinates if coordinates[0] == a else coordinates[::-1]
        if points:
            stems.append(LineString(points))
    return stems


def _towards_mouth(draft: Draft, course: LineString, waters: list[BaseGeometry]) -> LineString:
    """Data runs either way, so the mouth is taken to be the end nearer to other water.

    The first water, usually the sea, draws from farther off: a lake or a river may be near a spring too.
    """

    def dryness(end: Floats) -> float:
        if is_at_edge(draft, end):
            return _WIDEST_GAP
        distances = [water.distance(shapely.Point(end)) for water in waters if not water.is_empty]
        to_sea = distances[:1] if draft.water_shapes else []
        return min([*to_sea, 1 + 2 * min(distances, default=math.inf)])

    first, last = shapely.get_coordinates(course)[[0, -1]]
    return course.reverse() if dryness(first) < dryness(last) else course


def _outlets(draft: Draft, drawn: Mask) -> Mask:
    return draft.sides.corners_of(drawn | ~draft.dry_sides)


def _joins_waters(draft: Draft, sides: Mask, drawn: Mask) -> bool:
    return bool(_outlets(draft, drawn)[draft.sides.ends[sides]].all())


def _chain(draft: Draft, stretch: LineString, drawn: Mask) -> list[int]:
    sides = draft.sides
    mouth = shapely.get_coordinates(stretch)[-1]
    at_mouth = np.hypot(*(sides.corners - mouth).T) < _MOUTH
    on_river, outlets = sides.corners_of(drawn), _outlets(draft, drawn)
    chain = trace(draft, stretch, _TOUCHING_A_RIVER * (on_river & ~at_mouth))
    while len(chain) > 1 and on_river[chain[0]] and not (at_mouth[chain[0]] or sides.on_edge[chain[0]]):
        del chain[0]  # a spring close to another river is not a branch of it
    for index, corner in enumerate(chain[1:], 1):
        if outlets[corner] and at_mouth[corner]:
            return chain[: index + 1]
    return run_on(draft, chain, outlets | sides.on_edge, _LONGEST_RUN_ON)
