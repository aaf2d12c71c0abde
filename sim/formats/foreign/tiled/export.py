"""A board as a Tiled map that can be edited there and imported again.

Each tile says what it stands for, so it may be painted on any layer. The layers only stack
the tiles that share a hex.
"""

import json
import os
from collections.abc import Collection, Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

import numpy as np

from sim.board import Board
from sim.board.board import Layer
from sim.core.atomic import write_atomically
from sim.core.errors import InputError
from sim.formats.foreign.tiled.carried import carried_text
from sim.formats.foreign.tiled.cells import Gids, encode
from sim.formats.foreign.tiled.geometry import Layout
from sim.formats.foreign.tiled.sheet import Sheet, layout_for
from sim.formats.foreign.tiled.tilesets import OUR_PROPERTY, Meaning, Role
from sim.formats.foreign.tiled.tmx import table_to_tmx
from sim.formats.foreign.xmltext import require_xml_text
from sim.formats.limits import check_decompressed

_BLANK = Meaning("blank")
_SEE_THROUGH = 0.6
GidOf = Mapping[Meaning, int]


def export_tiled(
    board: Board,
    path: str | os.PathLike[str],
    colours: Mapping[str, str] | None = None,
    crossing: Collection[str] = (),
) -> Path:
    """Write the map, and its tiles' picture beside it as `<name>.tiles.png`. Returns the picture's path.

    `colours` maps feature names to CSS colours. The hexside features named in `crossing` are drawn
    from the hex's centre to its side, and the rest along the side.
    """
    target = Path(path)
    if target.suffix.lower() not in (".tmx", ".tmj", ".json"):
        raise InputError.of("the name of a Tiled map should end in .tmx, .tmj or .json", target)
    layout = layout_for(board.grid)
    sheet = Sheet(list(_meanings(board)), layout, colours or {}, crossing)
    picture = target.with_name(f"{target.name}.tiles.png")
    table = _map_table(board, layout, sheet, picture.name)
    # What could not be imported again is not written.
    check_decompressed(4 * board.present.size * sum("data" in layer for layer in table["layers"]), target)
    if target.suffix.lower() == ".tmx":
        text = table_to_tmx(table)
        require_xml_text(text, target)
    else:
        text = json.dumps(table, indent=1) + "\n"
    write_atomically(picture, sheet.png())
    write_atomically(target, text)
    return picture


def _meanings(board: Board) -> Iterator[Meaning]:
    yield _BLANK
    yield from (Meaning("terrain", name) for name in board.terrain)
    for name in board.hexsides:
        yield from (Meaning(_side_role(board, name), name, way) for way in range(board.grid.directions))
    yield from (Meaning("region", name) for name in board.regions)
    for name, values in board.numbers.items():
        for place in _decimal_places(values):
            for sign in (1, -1) if values.min() < 0 else (1,):
                yield from (Meaning("number", name, sign * digit * place) for digit in range(1, 10))


def _side_role(board: Board, name: str) -> Role:
    return "two-sided" if name in board.two_sided else "hexside"


def _decimal_places(values: Any) -> list[int]:
    digits = len(str(max(int(values.max()), -int(values.min()))))
    return [10**power for power in reversed(range(digits))]


def _map_table(board: Board, layout: Layout, sheet: Sheet, picture: str) -> dict[str, Any]:
    grid = board.grid
    gid_of = {meaning: gid for gid, meaning in enumerate(sheet.meanings, 1)}
    layers = [*_tile_layers(board, gid_of), _place_layer(board, layout)]
    stagger = {
        "hexsidelength": layout.side,
        "staggeraxis": "x" if grid.kind == "flat" else "y",
        "staggerindex": "odd" if layout.staggered else "even",
    }
    return {
        "type": "map",
        "version": "1.8",
        "orientation": "orthogonal" if grid.kind == "square" else "hexagonal",
        "renderorder": "right-down",
        "width": grid.columns,
        "height": grid.rows,
        "tilewidth": layout.width,
        "tileheight": layout.height,
        "infinite": False,
        **({} if grid.kind == "square" else stagger),
        "nextlayerid": len(layers) + 1,
        "nextobjectid": len(board.places) + 1,
        "properties": [{"name": OUR_PROPERTY, "type": "string", "value": carried_text(board)}],
        "tilesets": [_tileset(sheet, picture, grid.compass)],
        "layers": [
            {"id": number, "x": 0, "y": 0, "visible": True, "opacity": 1, **layer}
            for number, layer in enumerate(layers, 1)
        ],
    }


def _tileset(sheet: Sheet, picture: str, compass: tuple[str, ...]) -> dict[str, Any]:
    return {
        "firstgid": 1,
        "name": "hexsim",
        "tilewidth": sheet.layout.width,
        "tileheight": sheet.layout.height,
        "tilecount": len(sheet.meanings),
        "columns": sheet.columns,
        "margin": 0,
        "spacing": 0,
        "image": f"./{picture}" if ":" in picture else picture,  # or Tiled takes it for a URL
        "imagewidth": sheet.size[0],
        "imageheight": sheet.size[1],
        "tiles": [
            {"id": number, **meaning.as_tile(compass)} for number, meaning in enumerate(sheet.meanings)
        ],
    }


def _tile_layers(board: Board, gid_of: GidOf) -> Iterator[dict[str, Any]]:
    commonest_first = sorted(board.terrain.items(), key=lambda item: -np.count_nonzero(item[1]))
    ground, *above = _stack(
        board, ((gid_of[Meaning("terrain", n)], layer) for n, layer in commonest_first), 2
    )
    ground[board.present & (ground == 0)] = gid_of[_BLANK]
    yield _tile_layer("terrain", ground)
    for number, gids in enumerate(above, 2):
        yield _tile_layer(f"terrain {number}", gids) | {"opacity": _SEE_THROUGH}
    regions = ((gid_of[Meaning("region", name)], layer) for name, layer in board.regions.items())
    for number, gids in enumerate(_stack(board, regions, bool(board.regions)), 1):
        yield _tile_layer(f"regions {number}", gids)
    for direction, point in enumerate(board.grid.compass if board.hexsides else ()):
        for number, gids in enumerate(_stack(board, _sides(board, direction, gid_of), 1), 1):
            yield _tile_layer(f"hexsides {point}" if number == 1 else f"hexsides {point} {number}", gids)
    for name in board.numbers:
        yield from _number_layers(board, name, gid_of)


def _sides(board: Board, direction: int, gid_of: GidOf) -> Iterator[tuple[int, Layer]]:
    """A two-sided feature gets one tile, not two, so that erasing it once removes it."""
    for name, layer in board.hexsides.items():
        if name not in board.two_sided or direction < board.grid.directions // 2:
            yield gid_of[Meaning(_side_role(board, name), name, direction)], layer[..., direction]


def _stack(board: Board, tiles: Iterable[tuple[int, Layer]], at_least: int) -> list[Gids]:
    """As few layers as will hold the tiles, each tile on the lowest one free in its hex."""
    layers = [np.zeros(board.grid.shape, np.uint32) for _ in range(at_least)]
    for gid, where in tiles:
        spots, level = np.flatnonzero(where & board.present), 0
        while len(spots):
            if level == len(layers):
                layers.append(np.zeros(board.grid.shape, np.uint32))
            free = layers[level].take(spots) == 0
            layers[level].put(spots[free], gid)
            spots, level = spots[~free], level + 1
    return layers


def _number_layers(board: Board, name: str, gid_of: GidOf) -> Iterator[dict[str, Any]]:
    """Only the first number starts out visible: they are all drawn in the same spot."""
    values = board.numbers[name].astype(np.int64) * board.present
    for place in _decimal_places(values):
        parts = np.sign(values) * (abs(values) // place % 10 * place)
        gids = np.zeros(board.grid.shape, np.uint32)
        for part in np.unique(parts[parts != 0]).tolist():
            gids[parts == part] = gid_of[Meaning("number", name, part)]
        yield _tile_layer(f"{name} {place}s", gids) | {"visible": name == next(iter(board.numbers))}


def _tile_layer(name: str, gids: Gids) -> dict[str, Any]:
    size = {"width": gids.shape[1], "height": gids.shape[0]}
    return {
        "type": "tilelayer",
        "name": name,
        **size,
        "encoding": "base64",
        "compression": "zlib",
        "data": encode(gids),
    }


def _place_layer(board: Board, layout: Layout) -> dict[str, Any]:
    points = []
    for number, (name, position) in enumerate(board.places.items(), 1):
        x, y = layout.centre(*position)
        points.append({"id": number, "name": name, "x": x, "y": y, "point": True, "visible": True})
    return {"type": "objectgroup", "name": "places", "objects": points}
