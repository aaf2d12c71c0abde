"""Small files in other tools' formats, and what the tests ask of a board."""

import base64
import gzip
import json
import math
import zlib
from dataclasses import replace

import numpy as np
import zstandard

from sim.board import Board
from sim.formats.mapfile import board_to_table

LAYOUTS = [(axis, index) for axis in "xy" for index in ("odd", "even")]
PACKERS = {"": bytes, "zlib": zlib.compress, "gzip": gzip.compress, "zstd": zstandard.compress}
TILESET = '<tileset firstgid="1" name="set"><tile id="0" type="sea"/><tile id="1" class="wood"/></tileset>'

WESNOTH = """\
Xu, Xu, Xu, Xu, Xu
Xu, 1 Kh, Gg^Fp, Ww^Bw/, Xu
Xu, _off^_usr, Gg, 2 ford Ww^Bw\\, Xu
Xu, Xu, Xu, Xu, Xu
"""
MOVINGAI = "type octile\nheight 2\nwidth 3\nmap\n.@T\n.t.\n"
QUERIES = "version 1\n0\tmaps/x/little.map\t3\t2\t0\t1\t2\t0\t2.41421356\n"


def save(folder, name, text):
    path = folder / name
    path.write_bytes(text if isinstance(text, bytes) else text.encode())
    return path


def packed(gids, compression=""):
    return base64.b64encode(PACKERS[compression](np.array(gids, "<u4").tobytes())).decode()


def csv(gids):
    return ",\n".join(",".join(map(str, row)) for row in gids)


def layer(gids, data=None):
    data = data or f'<data encoding="csv">\n{csv(gids)}\n</data>'
    return f'<layer name="ground" width="{len(gids[0])}" height="{len(gids)}">{data}</layer>'


def map_keys(**changes):
    keys = {"orientation": "hexagonal", "width": 3, "height": 2, "tilewidth": 60, "tileheight": 52}
    return keys | {"hexsidelength": 30, "staggeraxis": "x", "staggerindex": "odd"} | changes


def tmx(body, tileset=TILESET, **changes):
    keys = " ".join(f'{key}="{value}"' for key, value in map_keys(**changes).items())
    return f'<?xml version="1.0" encoding="UTF-8"?>\n<map {keys}>\n{tileset}\n{body}\n</map>\n'


def tmj(*layers, **changes):
    tiles = [{"id": 0, "type": "sea"}, {"id": 1, "class": "wood"}]
    tilesets = [{"firstgid": 1, "name": "set", "tiles": tiles}]
    return json.dumps(map_keys(**{"tilesets": tilesets, "layers": layers} | changes), indent=1)


def json_layer(data, **keys):
    return {"type": "tilelayer", "name": "ground", "width": 3, "height": 2, "data": data} | keys


def tiled_centre(axis, index, x, y):
    """The TMX reference: along the stagger axis, the odd or the even indexes are shifted by half a hex."""
    line, along = (x, y) if axis == "x" else (y, x)
    across, along = line * math.sqrt(3) / 2, along + 0.5 * (line % 2 == (index == "odd"))
    return (across, along) if axis == "x" else (along, across)


def where(layer):
    return [tuple(position) for position in np.argwhere(layer).tolist()]


def terrain(board):
    return {name: where(layer) for name, layer in board.terrain.items()}


def neighbours(board, position):
    ways = np.flatnonzero(board.has_neighbour[position])
    return {board.grid.neighbour(*position, direction) for direction in ways}


def contents(board):
    groups = (board.terrain, board.hexsides, board.regions, board.numbers)
    layers = [[(name, layer.dtype, layer.tolist()) for name, layer in group.items()] for group in groups]
    facts = (board.grid, board.labels, board.name, board.two_sided, list(board.places.items()))
    return facts, board.present.tolist(), layers, board_to_table(board)


def full_board(kind="flat", shifted="even", seed=0):
    """Some of everything that a board can hold."""
    random = np.random.default_rng(seed)
    shape = (5, 6)
    board = Board.from_arrays({}, grid=kind, shifted=shifted, shape=shape, name='A <"map"> & 地图\nof mine')
    present = random.random(shape) < 0.85
    present[:, 0], present[1, 1], present[4, 5] = False, True, True
    board = replace(board, present=present)

    def some(share):
        return (random.random(shape) < share) & present

    def sides():
        return (random.random(board.has_neighbour.shape) < 0.15) & board.has_neighbour

    river = sides()
    return replace(
        board,
        terrain={"town": some(0.2), "wood": some(0.5), " é<&> ": some(0.4), "unused": some(0)},
        hexsides={"wall": sides(), "river": river | board.mirrored(river), "town": sides()},
        two_sided=frozenset({"river"}),
        regions={"north": some(0.5), "wood": some(0.5), "nowhere": some(0)},
        numbers={
            "height": (random.integers(-1100, 1100, shape) * some(0.8)).astype(np.int32),
            "points": some(0.3).astype(np.int32),
        },
        places={"Zürich": (4, 5), "北平": (1, 1), "Peking": (1, 1)},
        meta={"credit": "a\nb", "deep": {"list": [1, 2.5, True]}},
    )
