"""Roads and railroads, as chains of links from hex to hex."""

from itertools import pairwise

import networkx as nx
import numpy as np
import shapely

from sim.core.hints import unknown
from sim.core.report import Report
from sim.mapmaking.geography.chains import without_loops
from sim.mapmaking.geography.draft import Draft
from sim.mapmaking.geography.recipe import Point, Routes
from sim.mapmaking.geography.sheet import Floats, Mask

_STRAYING = 0.25  # the price of a step, beyond 1, for each hex that it lies from the straight line
_SHARED = 0.7  # a step along an earlier line costs this share, so that lines merge instead of braiding


def add_routes(draft: Draft, routes: Routes, report: Report) -> None:
    known = {*draft.terrain, *draft.hexsides}
    for key, names in (("costs", routes.costs), ("never", routes.never)):
        for name in names:
            if name not in known:
                report.error(unknown("feature", name, known), key)
    for name in routes.crossings:
        if name not in draft.hexsides:
            report.error(unknown("hexside feature", name, draft.hexsides), "crossings", name)
    open_hexes = draft.land.copy()
    for name in routes.never:
        open_hexes &= ~draft.terrain.get(name, np.False_)
    prices = _prices(draft, routes, open_hexes)
    laid = draft.hexsides[routes.feature]
    draft.links.add(routes.feature)
    for name, through in routes.lines.items():
        discounted = prices * np.where(laid[:, 0], _SHARED, 1)
        path = _path(draft, through, open_hexes, discounted, report.under("lines", name))
        laid[[draft.sides.hex_graph[a][b]["side"] for a, b in pairwise(path)]] = True
        draft.routes[name].update(path)
    for barrier, crossing in routes.crossings.items():
        draft.hexsides[crossing][laid[:, 0] & draft.hexsides[barrier].any(axis=1)] = True


def _prices(draft: Draft, routes: Routes, open_hexes: Mask) -> Floats:
    """The price of crossing each hexside; infinite where it is closed."""
    hexes = draft.sides.hexes
    prices = np.where(draft.dry_sides & open_hexes[hexes].all(axis=1), 1.0, np.inf)
    for name, cost in routes.costs.items():
        if name in draft.terrain:
            prices += cost * draft.terrain[name][hexes].mean(axis=1)
        if name in draft.hexsides:
            prices += cost * draft.hexsides[name].any(axis=1)
    for name in routes.never:
        if name in draft.hexsides:
            prices[draft.hexsides[name].any(axis=1)] = np.inf
    return prices


def _path(draft: Draft, through: list[Point], open_hexes: Mask, prices: Floats, report: Report) -> list[int]:
    found = [draft.hex_of(point, open_hexes, report.under(index)) for index, point in enumerate(through)]
    stops = [hex_ for hex_ in found if hex_ is not None]
    if len(stops) < len(found):
        return []
    path: list[int] = []
    since_place = stops[:1]
    for index, (start, end) in enumerate(pairwise(stops), 1):
        leg = _leg(draft, start, end, prices)
        if leg is None:
            report.error("cannot be reached over open land from the point before it", index)
            return []
        since_place += leg[1:]
        # Coordinates only steer the line, so it makes no spur to touch them; a place it must visit.
        if isinstance(through[index], str) or index == len(stops) - 1 or end == stops[0]:
            path += (since_place if since_place[0] == end else without_loops(since_place))[:-1]
            since_place = [end]
    return path + since_place


def _leg(draft: Draft, start: int, end: int, prices: Floats) -> list[int] | None:
    straight = shapely.LineString(draft.sheet.centres[[start, end]])
    middles = draft.sides.middles

    def price(a: int, b: int, edge: dict[str, int]) -> float | None:
        side = edge["side"]
        if prices[side] == np.inf:
            return None
        return round(float(prices[side] + _STRAYING * straight.distance(shapely.Point(middles[side]))), 6)

    try:
        return list(nx.bidirectional_dijkstra(draft.sides.hex_graph, start, end, price)[1])
    except nx.NetworkXNoPath:
        return None
