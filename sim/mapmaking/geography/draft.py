"""A map in the making, and the recipe's points and areas found on it."""

from collections import defaultdict
from collections.abc import Sequence
from typing import TypeVar

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from sim.core.hints import unknown
from sim.core.report import Report
from sim.mapmaking.geography.recipe import Area, Point
from sim.mapmaking.geography.sheet import Floats, Mask, Sheet, nearest
from sim.mapmaking.geography.sources import Sources

SNAP = 1.6
"""How many hexes a point may move to reach a hex that suits it."""


class Draft:
    """Layers are by hex or by hexside, as `Sheet` numbers them."""

    def __init__(self, sheet: Sheet, sources: Sources) -> None:
        self.sheet, self.sides, self.sources = sheet, sheet.sides, sources
        side_count = len(self.sides.hexes)
        self.terrain: dict[str, Mask] = defaultdict(lambda: np.zeros(sheet.count, bool))
        self.regions: dict[str, Mask] = defaultdict(lambda: np.zeros(sheet.count, bool))
        # [side, 2]: whether it is marked on the side's first hex, and on its second.
        self.hexsides: dict[str, Mask] = defaultdict(lambda: np.zeros((side_count, 2), bool))
        self.one_sided: set[str] = set()
        self.links: set[str] = set()  # hexside features that join hexes instead of parting them
        self.routes: dict[str, set[int]] = defaultdict(set)
        self.points: dict[str, Floats] = {}
        self.places: dict[str, int] = {}
        # Where each hex truly is: its place if it has one, so that towns keep their river bank and country.
        self.anchors = sheet.centres.copy()
        self.settled = np.zeros(sheet.count, bool)
        self.land = np.ones(sheet.count, bool)
        self.dry_samples = np.ones(sheet.samples.shape[:2], bool)
        self.water_sides = np.zeros(side_count, bool)
        self.water_shapes: list[BaseGeometry] = []
        self.shores: dict[str, Mask] = {}

    @property
    def dry_sides(self) -> Mask:
        """The hexsides that can be crossed on foot."""
        dry: Mask = self.land[self.sides.hexes].all(axis=1) & ~self.water_sides
        return dry

    def shore(self, water: str | None, report: Report) -> Mask:
        """The land hexes beside a kind of water; with None, all land."""
        if water is not None and water not in self.shores:
            report.error(unknown("water", water, self.shores), "beside")
        return self.land & self.shores.get(water or "", True)

    def locate(self, point: Point, report: Report) -> Floats | None:
        if not isinstance(point, str):
            return self.sheet.project(np.array(point))
        if point not in self.points:
            report.error(unknown("place", point, self.points))
        return self.points.get(point)

    def locate_all(self, points: Sequence[Point], report: Report) -> Floats | None:
        found = [self.locate(point, report.under(index)) for index, point in enumerate(points)]
        return None if any(point is None for point in found) else np.array(found).reshape(-1, 2)

    def hex_of(self, point: Point, among: Mask, report: Report) -> int | None:
        """A place's own hex, or the hex of `among` nearest to coordinates."""
        if isinstance(point, str) and point in self.places:
            return self.places[point]
        found = self.locate(point, report)
        if found is None:
            return None
        hex_ = nearest(self.sheet.centres, found, among, SNAP)
        if hex_ is None:
            off_map = self.sheet.hex_at(found) is None
            report.error("is off the map" if off_map else "has no suitable land hex at or next to it")
        return hex_

    def polygon(self, ring: Sequence[Point], report: Report) -> BaseGeometry:
        """A ring's edges are straight in longitude and latitude, so a border can follow a parallel."""
        corners = self.locate_all(ring, report)
        if corners is None:
            return shapely.Polygon()
        found = self.sheet.unproject(corners)
        degrees = [at if isinstance(point, str) else point for point, at in zip(ring, found, strict=True)]
        return self.sheet.place(shapely.Polygon(degrees))

    def polygons(self, rings: Sequence[Sequence[Point]], report: Report) -> list[BaseGeometry]:
        return [self.polygon(ring, report.under("polygons", index)) for index, ring in enumerate(rings)]

    def shape(self, area: Area, report: Report) -> BaseGeometry:
        """An area in sheet coordinates. One with no source and no polygons is the whole sheet."""
        parts = [feature.shape for feature in self.sources.select(area, report)]
        if parts and not any(part.area for part in parts):
            report.error("should have polygons here, but has only lines or points", "source")
        parts += self.polygons(area.polygons, report)
        whole = shapely.union_all(parts) if area.source or area.polygons else self.sheet.frame.buffer(2)
        if area.within:
            whole = whole.intersection(self.polygon(area.within, report.under("within")))
        return shapely.MultiPolygon(pieces(whole, shapely.Polygon))

    def dry_share(self, covered: Mask) -> Floats:
        """For each hex, the share of its land that `[hex, sample]` covers."""
        counted = self.dry_samples | ~self.dry_samples.any(axis=1, keepdims=True)
        share: Floats = (covered & counted).sum(axis=1) / counted.sum(axis=1)
        return share


Piece = TypeVar("Piece", bound=BaseGeometry)


def pieces(shape: BaseGeometry, kind: type[Piece]) -> list[Piece]:
    """The polygons, lines or points in a shape, however it nests them."""
    if isinstance(shape, kind):
        return [] if shape.is_empty else [shape]
    return [piece for part in getattr(shape, "geoms", ()) for piece in pieces(part, kind)]
