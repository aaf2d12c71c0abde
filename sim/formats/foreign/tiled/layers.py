"""A Tiled map's layers, flattened: where each gid lies, and the named points."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from sim.core.errors import InputError
from sim.formats.foreign.source import Spots, spots_by_value, warn
from sim.formats.foreign.tiled.cells import WITHOUT_FLIPS, Gids, decode
from sim.formats.foreign.tiled.document import Chunk, MapLayer, TiledMap
from sim.formats.limits import check_count, check_decompressed, check_map_size
from sim.grid.geometry import Position

_MOST_DISTINCT_TILES = 100_000


@dataclass(frozen=True)
class Patch:
    """A rectangle of cells, cut down to those that hold a tile."""

    top: int
    left: int
    gids: Gids


def read_patches(tiled: TiledMap, path: Path) -> list[Patch]:
    chunks: list[tuple[MapLayer, Chunk]] = []
    for layer, x, y in _flattened(tiled.layers):
        if layer.type != "tilelayer":
            continue
        if 2 * abs(x) >= tiled.tilewidth or 2 * abs(y) >= tiled.tileheight:
            warn("its offset in pixels is ignored: tiles stay in their cells", path, f"layer {layer.name!r}")
        is_blank = tiled.infinite and not (layer.data.strip() if isinstance(layer.data, str) else layer.data)
        chunks += [(layer, chunk) for chunk in layer.chunks or ([] if is_blank else [layer])]
    check_decompressed(4 * sum(chunk.width * chunk.height for _, chunk in chunks), path)
    return [patch for layer, chunk in chunks if (patch := _patch(layer, chunk, path))]


def extent(tiled: TiledMap, patches: list[Patch], keep_frame: bool, path: Path) -> tuple[Position, Position]:
    """The first cell and the shape of the map. An infinite map's stated size is not its extent."""
    corners = [(patch.top, patch.left) for patch in patches]
    corners += [(patch.top + patch.gids.shape[0], patch.left + patch.gids.shape[1]) for patch in patches]
    if keep_frame or not tiled.infinite or not patches:
        corners += [(0, 0), (tiled.height, tiled.width)]
    rows, columns = zip(*corners, strict=True)
    origin, shape = (min(rows), min(columns)), (max(rows) - min(rows), max(columns) - min(columns))
    if not tiled.infinite and shape != (tiled.height, tiled.width):
        raise InputError.of(f"a layer has tiles outside the {tiled.width} × {tiled.height} map", path)
    check_map_size(shape[1], shape[0], path)
    return origin, shape


def spots_by_gid(patches: list[Patch], origin: Position, columns: int, path: Path) -> dict[int, Spots]:
    """Gids keep their flips."""
    groups: defaultdict[int, list[Spots]] = defaultdict(list)
    for patch in patches:
        down, across = np.nonzero(patch.gids)
        gids = patch.gids[down, across]
        spots = (down + patch.top - origin[0]) * columns + across + patch.left - origin[1]
        if len(gids) > _MOST_DISTINCT_TILES:
            check_count(len(np.unique(gids)), _MOST_DISTINCT_TILES, "different tiles", path)
        for gid, among in spots_by_value(gids).items():
            groups[gid].append(spots[among])
        check_count(len(groups), _MOST_DISTINCT_TILES, "different tiles", path)
    in_order = sorted(groups, key=lambda gid: gid & WITHOUT_FLIPS)
    return {gid: np.concatenate(groups.pop(gid)) for gid in in_order if gid & WITHOUT_FLIPS}


def named_points(tiled: TiledMap) -> Iterator[tuple[str, float, float]]:
    for layer, x, y in _flattened(tiled.layers):
        for point in layer.objects:
            if point.point and point.name.strip():
                yield point.name, x + point.x, y + point.y


def _flattened(layers: list[MapLayer], x: float = 0, y: float = 0) -> Iterator[tuple[MapLayer, float, float]]:
    """Each layer with its offset in pixels, its groups' included."""
    for layer in layers:
        yield layer, x + layer.offsetx, y + layer.offsety
        yield from _flattened(layer.layers, x + layer.offsetx, y + layer.offsety)


def _patch(layer: MapLayer, chunk: Chunk, path: Path) -> Patch | None:
    try:
        gids = decode(chunk.data, layer.encoding, layer.compression, chunk.width * chunk.height)
    except ValueError as error:
        where = "" if chunk is layer else f", chunk at {chunk.x}, {chunk.y}"
        raise InputError.of(str(error), path, f"layer {layer.name!r}{where}") from None
    if not gids.any():
        return None
    gids = gids.reshape(chunk.height, chunk.width)
    top, bottom = np.flatnonzero(gids.any(axis=1))[[0, -1]].tolist()
    left, right = np.flatnonzero(gids.any(axis=0))[[0, -1]].tolist()
    return Patch(chunk.y + top, chunk.x + left, gids[top : bottom + 1, left : right + 1])
