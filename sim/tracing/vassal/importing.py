"""Choosing a module's playing area, and making a board of it."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from sim.board import Board
from sim.board.board import Layer
from sim.board.image import Floats, MapImage, project
from sim.core.errors import InputError
from sim.core.hints import unknown
from sim.core.report import Report
from sim.formats.images import Scan, decode_scan
from sim.grid import Labels
from sim.tracing.fitting import snapped
from sim.tracing.labelling import tidy
from sim.tracing.placing import Frame, Placement, centres
from sim.tracing.vassal.archive import Archive
from sim.tracing.vassal.buildfile import Mesh, Part, polygon, read_boards
from sim.tracing.vassal.numbering import module_labels

Chooser = Callable[[Sequence[str]], int]
"""Given a line about each likely board, says which to take."""

_GRIDS = ("HexGrid", "SquareGrid")
_WHOLE = 0.93  # a module's grid is often a pixel or two off, so a hex may be clipped that little
_SQUARES_COUNT_FOR = 0.15  # most square grids in a module of hexes are tracks and boxes
_LIKELY = 0.2
_ZONE_PIXELS = 2000
_MOST_LISTED = 40


@dataclass(frozen=True, eq=False)
class ModuleMap:
    """`picture` is the file's content and suffix."""

    board: Board
    picture: tuple[bytes, str] | None


@dataclass(eq=False)
class _Area:
    """One grid of one board, and the zones that use it. None among `owners` is the background."""

    board: Part
    grid: Part
    extent: tuple[float, float] | None
    owners: list[Part | None] = field(default_factory=list)
    name: str = ""
    cells: float = 0

    @property
    def weight(self) -> float:
        return self.cells * (1 if self.grid.role == "HexGrid" else _SQUARES_COUNT_FOR)

    def __str__(self) -> str:
        kind = "hexes" if self.grid.role == "HexGrid" else "squares"
        return f"{self.name!r}: about {self.cells:,.0f} {kind}"


def import_module(path: Path, board: str | None = None, choose: Chooser | None = None) -> ModuleMap:
    try:
        with closing(Archive(path)) as archive:
            title, boards = read_boards(archive)
            area = _chosen(_named_areas(archive, boards), boards, board, choose)
            return _imported(archive, area, title)
    except InputError as error:
        raise InputError(p if p.file else replace(p, file=str(path)) for p in error.problems) from None


def _size(archive: Archive, board: Part) -> tuple[int, int]:
    if image := board.keys.get("image"):
        return archive.picture_size(image)
    return int(board.number("width", 500, 1)), int(board.number("height", 500, 1))


def _areas(board: Part) -> list[_Area]:
    holder = board.first("ZonedGrid") or board
    background = holder.first(*_GRIDS)
    areas = {"": _Area(board, background, None, [None])} if background else {}
    for zone in holder.all("Zone"):
        if zone.flag("useParentGrid"):
            if background:
                areas[""].owners.append(zone)
        elif (own := zone.first(*_GRIDS)) and len(corners := polygon(zone)) > 2:
            width, height = np.ptp(corners, axis=0).tolist()
            numbering = next((part.keys for part in own.parts), {})
            descends = any(part.flag("hDescend") or part.flag("vDescend") for part in own.parts)
            alike = repr((Mesh.of(own), numbering, descends and (width, height)))
            areas.setdefault(alike, _Area(board, own, (width, height))).owners.append(zone)
    return list(areas.values())


def _named_areas(archive: Archive, boards: list[Part]) -> list[_Area]:
    """A board's largest area has its name, and any other is "board/zone". Maps tell namesakes apart."""
    named: dict[str, _Area] = {}
    sizes: dict[str, tuple[int, int]] = {}
    for board in boards:
        areas, image = _areas(board), board.keys.get("image", "")
        if areas and not (image and image in sizes):
            sizes[image] = (2000, 2000)  # a faulty picture matters only once its board is chosen
            with suppress(InputError):
                sizes[image] = _size(archive, board)
        for area in areas:
            mesh = Mesh.of(area.grid)
            zones = [_area_of(polygon(zone)) for zone in area.owners if zone]
            pixels = float(np.prod(sizes[image])) if None in area.owners else sum(zones)
            if None in area.owners and (zoned := board.first("ZonedGrid")):
                others = sum(_area_of(polygon(z)) for z in zoned.all("Zone") if not z.flag("useParentGrid"))
                pixels = max(pixels - others, 0)
            area.cells = pixels / (mesh.dx * mesh.dy)
        for rank, area in enumerate(sorted(areas, key=lambda area: -area.weight)):
            zone = area.owners[0].keys.get("name", "") if area.owners[0] else "background"
            area.name = (board.keys.get("name") or "unnamed") + (f"/{zone}" if rank else "")
            if twin := named.get(area.name):
                if (twin.board.keys.get("image", ""), Mesh.of(twin.grid)) == (image, Mesh.of(area.grid)):
                    continue
                area.name = f"{board.keys['mapName']}/{area.name}"
            named.setdefault(area.name, area)
    return list(named.values())


def _area_of(corners: Floats) -> float:
    x, y = corners.T
    return abs(float(x @ np.roll(y, 1) - y @ np.roll(x, 1))) / 2


def _chosen(areas: list[_Area], boards: list[Part], name: str | None, choose: Chooser | None) -> _Area:
    advice = "'hexsim map fit' can look for one in a board's picture"
    if not areas:
        raise InputError.of(f"no board in this module has a grid of hexes or squares; {advice}")
    if name is not None:
        for same in (str, str.casefold):
            if found := next((area for area in areas if same(area.name) == same(name)), None):
                return found
        if any(board.keys.get("name") == name for board in boards):
            raise InputError.of(f"the board {name!r} has no grid; {advice}", place="--board")
        raise InputError.of(unknown("board", name, [area.name for area in areas]), place="--board")
    best = max(area.weight for area in areas)
    likely = [area for area in areas if area.weight >= _LIKELY * best]
    if len(likely) == 1:
        return likely[0]
    lines = [str(area) for area in likely]
    if choose:
        return likely[choose(lines)]
    listed = "".join(f"\n  {line}" for line in lines[:_MOST_LISTED])
    more = f"\n  and {len(lines) - _MOST_LISTED:,} more" if len(lines) > _MOST_LISTED else ""
    raise InputError.of(f"the module has several likely boards; choose one with --board NAME:{listed}{more}")


def _imported(archive: Archive, area: _Area, title: str) -> ModuleMap:
    size, mesh = _size(archive, area.board), Mesh.of(area.grid)
    whole, (first_row, first_column) = Placement.covering(mesh.kind, mesh.matrix, size)
    zones = (area.board.first("ZonedGrid") or area.board).all("Zone")
    owner_at = _zone_finder(zones, size)
    own = [number for number, zone in enumerate([None, *zones]) if zone in area.owners]
    present = whole.inside(size, _WHOLE) & np.isin(owner_at(whole.corners(_WHOLE)), own).all(axis=-1)
    owners = owner_at(project(whole.matrix, centres(whole.grid)))
    present &= np.isin(owners, own)
    if not present.any():
        raise InputError.of(f"no whole hex of the grid lies on the board {area.name!r}")
    image = area.board.keys.get("image")
    picture = archive.picture(image) if image else None
    if picture and None in area.owners:  # a background grid runs on over margins and charts
        present = _printed_part(present, whole, decode_scan(picture[0], archive.path))
    frame = Frame.round(whole.grid, np.argwhere(present))
    placement, labels = frame.placed(whole), None
    if numbering := area.grid.first("Numbering"):
        raw, report = (first_row + frame.rows, first_column + frame.columns), Report(str(archive.path))
        labels = module_labels(numbering, mesh, placement.grid, raw, area.extent or size, _wrap(area), report)
    board = Board(
        placement.grid,
        labels or Labels.default(placement.grid),
        frame.cut(present),
        tidy(f"{title}: {area.name}" if title and title != area.name else area.name),
        regions={name: frame.cut(hexes) for name, hexes in _regions(area, zones, owners * present)},
        image=MapImage(None, placement.matrix),
    )
    return ModuleMap(board, picture)


def _printed_part(present: Layer, whole: Placement, scan: Scan) -> Layer:
    """All of it, unless the picture shows the grid's lines."""
    fit = snapped(scan, whole)
    return present & fit.present if fit and (present & fit.present).any() else present


def _wrap(area: _Area) -> str:
    """What a zone puts round its labels, where it is the whole playing area."""
    zone, *others = area.owners
    if zone is None or others:
        return ""
    return zone.keys.get("locationFormat", "")[:99].replace("$name$", zone.keys.get("name", "")[:99])


def _regions(area: _Area, zones: list[Part], owners: NDArray[np.int32]) -> Iterator[tuple[str, Layer]]:
    """Zones that share the grid tend to be countries or set-up areas."""
    numbers: dict[str, list[int]] = {}
    for number in np.unique(owners[owners > 0]).tolist() if len(area.owners) > 1 else ():
        numbers.setdefault(tidy(zones[number - 1].keys.get("name", "")), []).append(number)
    return ((name, np.isin(owners, own)) for name, own in numbers.items() if name)


def _zone_finder(zones: list[Part], size: tuple[int, int]) -> Callable[[Floats], NDArray[np.int32]]:
    """For points `[..., 2]`, the first zone that holds each, from 1; 0 for none."""
    from PIL import Image, ImageDraw

    scale = min(1, _ZONE_PIXELS / max(size))
    sheet = Image.new("I", (int(size[0] * scale) + 1, int(size[1] * scale) + 1))
    for number, zone in reversed(list(enumerate(zones, 1))):
        if len(corners := polygon(zone)) > 2:
            ImageDraw.Draw(sheet).polygon((corners * scale).ravel().tolist(), number)
    owners = np.asarray(sheet)

    def owner_at(points: Floats) -> NDArray[np.int32]:
        x, y = np.moveaxis(np.rint(points * scale).astype(int), -1, 0)
        found: NDArray[np.int32] = owners[y.clip(0, sheet.height - 1), x.clip(0, sheet.width - 1)]
        return found

    return owner_at
