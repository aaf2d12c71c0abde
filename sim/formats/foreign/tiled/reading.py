"""A Tiled map as a board."""

from collections import defaultdict
from dataclasses import replace
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from sim.board import Board
from sim.board.board import Layer
from sim.core.errors import InputError
from sim.formats.foreign.looks import exact_captions
from sim.formats.foreign.source import Source, Spots, bare_board, places_on, warn
from sim.formats.foreign.tiled.carried import with_carried
from sim.formats.foreign.tiled.cells import WITHOUT_FLIPS
from sim.formats.foreign.tiled.document import TiledMap, read_document
from sim.formats.foreign.tiled.geometry import Layout, turned
from sim.formats.foreign.tiled.layers import extent, named_points, read_patches, spots_by_gid
from sim.formats.foreign.tiled.tilesets import OUR_PROPERTY, Meaning, Role, Tilesets
from sim.formats.limits import check_layers, check_map_size
from sim.grid import Grid
from sim.grid.geometry import Kind

Painted = list[tuple[Meaning, Spots]]

_NOWHERE: Spots = np.zeros(0, np.intp)


def read_tiled(text: str, path: Path) -> Source:
    tiled = read_document(TiledMap, text, path)
    layout = _layout(tiled, path)
    carried = tiled.property(OUR_PROPERTY)
    if not tiled.infinite:
        check_map_size(tiled.width, tiled.height, path)
    patches = read_patches(tiled, path)
    (top, left), shape = extent(tiled, patches, carried is not None, path)
    grid = layout.grid((top, left), shape)
    tilesets = Tilesets(tiled.tilesets, grid.compass, path)
    spots = spots_by_gid(patches, (top, left), grid.columns, path)
    if stray := next(filter(tilesets.lacks, (gid & WITHOUT_FLIPS for gid in spots)), None):
        warn(f"some tiles are in no tileset, such as {tilesets.meaning(stray).name!r}; they are kept", path)
    tilesets.warn_of_mergers({gid & WITHOUT_FLIPS for gid in spots})
    painted = _painted(spots, tilesets, grid)
    board = bare_board(grid, _present(painted, grid), path)
    if carried is not None:
        board = with_carried(board, str(carried), path)
    board = _with_layers(board, _on_the_map(painted, board, path), path)
    points = [(name, layout.position(x, y)) for name, x, y in named_points(tiled)]
    places = places_on(board, [(name, (row - top, column - left)) for name, (row, column) in points], path)
    ours = frozenset(meaning.name for meaning, _ in painted if meaning.role == "terrain")
    tiles = _by_name(painted, "terrain", "foreign")
    looks = {} if ours else exact_captions(tiles)
    return Source(path, replace(board, places=places), tiles, ours, looks)


def _layout(tiled: TiledMap, path: Path) -> Layout:
    if tiled.orientation not in ("hexagonal", "orthogonal"):
        cause = (
            f"only hexagonal and orthogonal maps can be imported, and this one is {tiled.orientation[:40]!r}"
        )
        raise InputError.of(cause, path, "orientation")
    kind: Kind = (
        "square" if tiled.orientation == "orthogonal" else "flat" if tiled.staggeraxis == "x" else "pointy"
    )
    return Layout(
        kind, int(tiled.staggerindex == "odd"), tiled.tilewidth, tiled.tileheight, tiled.hexsidelength
    )


def _painted(spots: dict[int, Spots], tilesets: Tilesets, grid: Grid) -> Painted:
    """Our own tiles come first, even if unused, so that an export keeps its empty layers and their order."""
    painted = [(meaning, _NOWHERE) for meaning in tilesets.declared.values() if meaning.role != "foreign"]
    for gid, where in spots.items():
        meaning = tilesets.meaning(gid & WITHOUT_FLIPS)
        if meaning.role in ("hexside", "two-sided"):
            meaning = replace(meaning, detail=turned(grid, meaning.detail, gid))
        painted.append((meaning, where))
    return painted


def _present(painted: Painted, grid: Grid) -> Layer:
    present = np.zeros(grid.shape, bool)
    for meaning, spots in painted:
        if meaning.role in ("foreign", "terrain", "blank"):
            present.put(spots, True)
    return present


def _on_the_map(painted: Painted, board: Board, path: Path) -> Painted:
    kept = []
    for meaning, spots in painted:
        if meaning.role in ("hexside", "two-sided"):
            valid = board.has_neighbour[(*np.divmod(spots, board.grid.columns), meaning.detail)]
        else:
            valid = board.present.take(spots)
        if not valid.all():
            first = board.label(*divmod(int(spots[~valid][0]), board.grid.columns))
            warn(f"{meaning.name!r} is left out where it is on or faces no hex, as at {first}", path)
        kept.append((meaning, spots[valid]))
    return kept


def _by_name(painted: Painted, *roles: Role) -> dict[str, Spots]:
    groups: defaultdict[str, list[Spots]] = defaultdict(list)
    for meaning, spots in painted:
        if meaning.role in roles:
            groups[meaning.name].append(spots)
    return {name: np.concatenate(group) for name, group in groups.items()}


def _with_layers(board: Board, painted: Painted, path: Path) -> Board:
    grid = board.grid
    sides, regions = _by_name(painted, "hexside", "two-sided"), _by_name(painted, "region")
    numbers = _by_name(painted, "number")
    depth = len(sides) * grid.directions + len(regions) + 4 * len(numbers)
    check_layers(board.present.size, len(sides) + len(regions) + len(numbers), path, bytes_per_hex=depth)
    hexsides = {name: np.zeros((*grid.shape, grid.directions), bool) for name in sides}
    areas = {name: np.zeros(grid.shape, bool) for name in regions}
    for meaning, spots in painted:
        if meaning.role in ("hexside", "two-sided"):
            hexsides[meaning.name].put(spots * grid.directions + meaning.detail, True)
        elif meaning.role == "region":
            areas[meaning.name].put(spots, True)
    two_sided = frozenset(meaning.name for meaning, _ in painted if meaning.role == "two-sided")
    for name in two_sided:
        hexsides[name] |= board.mirrored(hexsides[name])
    values = {name: _number(board, name, painted, path) for name in numbers}
    return replace(board, hexsides=hexsides, two_sided=two_sided, regions=areas, numbers=values)


def _number(board: Board, name: str, painted: Painted, path: Path) -> NDArray[np.int32]:
    """A hex's number is the sum of its tiles, one for each decimal place: 300, 40 and 5."""
    total = np.zeros(board.present.size, np.int64)
    places_taken = np.zeros(board.present.size, np.uint16)
    for meaning, spots in painted:
        if (meaning.role, meaning.name) != ("number", name):
            continue
        place = 1 << len(str(abs(meaning.detail)))
        if len(clashes := spots[places_taken[spots] & place != 0]):
            label = board.label(*divmod(int(clashes[0]), board.grid.columns))
            raise InputError.of(f"{name!r} has two tiles for one digit; erase one", path, f"hex {label}")
        places_taken[spots] |= place
        total[spots] += meaning.detail
    values = total.astype(np.int32)
    if (values != total).any():
        raise InputError.of(f"a value of {name!r} is too large", path)
    return values.reshape(board.grid.shape)
