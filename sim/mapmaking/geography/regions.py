"""Regions, and the borders between them."""

import networkx as nx
import numpy as np
import shapely
from numpy.typing import NDArray
from shapely.geometry.base import BaseGeometry

from sim.core.hints import unknown
from sim.core.report import Report
from sim.mapmaking.geography.draft import Draft
from sim.mapmaking.geography.recipe import Region, Regions
from sim.mapmaking.geography.sheet import Mask, nearest


def add_regions(draft: Draft, group: Regions, report: Report) -> None:
    shapes = [_shape(draft, area, report.under("areas", name)) for name, area in group.areas.items()]
    nobody = len(shapes)
    owners = _owners(draft, shapes, group.fill)
    counted = draft.land | group.water
    owners[~counted] = nobody
    if group.fill:
        claimed = owners != nobody
        for hex_ in np.flatnonzero(counted & ~claimed):
            if (closest := nearest(draft.sheet.centres, draft.sheet.centres[hex_], claimed)) is not None:
                owners[hex_] = owners[closest]
    for index, (name, area) in enumerate(group.areas.items()):
        hexes = _inside_bounds(draft, area, owners == index, report.under("areas", name))
        owners[(owners == index) & ~hexes] = nobody
        draft.regions[name] |= hexes
        if not hexes.any():
            report.warn("this region gets no hex", "areas", name)
    if group.border:
        first, second = owners[draft.sides.hexes].T
        draft.hexsides[group.border][(first != second) & (draft.dry_sides | group.water)] = True


def _shape(draft: Draft, region: Region, report: Report) -> BaseGeometry:
    shape = draft.shape(region, report)
    if region.edge is None:
        return shape
    outlines = draft.sheet.outlines.reshape(draft.sheet.grid.shape)
    edges = {"north": outlines[0], "south": outlines[-1], "west": outlines[:, 0], "east": outlines[:, -1]}
    return shape.intersection(shapely.union_all(edges[region.edge]))


def _owners(draft: Draft, shapes: list[BaseGeometry], fill: bool) -> NDArray[np.intp]:
    """For each hex, the shape that holds its place or else most of its land; `len(shapes)` for none."""
    unclaimed = np.ones(draft.dry_samples.shape, bool)
    shares = []
    for shape in shapes:
        covered = draft.sheet.covered(shape) & unclaimed
        unclaimed &= ~covered
        shares.append(draft.dry_share(covered))
    shares.append(np.full(draft.sheet.count, 1e-9) if fill else draft.dry_share(unclaimed))
    owners: NDArray[np.intp] = np.argmax(shares, axis=0)
    for index, shape in reversed(list(enumerate(shapes))):
        owners[draft.settled & shapely.contains_xy(shape, *draft.anchors.T)] = index
    return owners


def _inside_bounds(draft: Draft, region: Region, hexes: Mask, report: Report) -> Mask:
    """The hexes that the seed reaches without stepping on the routes that bound the region."""
    if region.seed is None:
        return hexes
    free = hexes.copy()
    for name in region.bounded_by:
        if name not in draft.routes:
            report.error(unknown("route", name, draft.routes), "bounded_by")
        free[list(draft.routes.get(name, ()))] = False
    seed = draft.hex_of(region.seed, draft.land, report.under("seed"))
    if seed is None:
        return hexes
    if not free[seed]:
        report.error("should be inside the region and off the routes that bound it", "seed")
        return hexes
    graph = draft.sides.hex_graph.subgraph(np.flatnonzero(free).tolist())
    return np.isin(np.arange(len(free)), list(nx.node_connected_component(graph, seed)))
