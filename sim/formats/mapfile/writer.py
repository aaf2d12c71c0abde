"""A board as the table of a map file: lists for what is sparse, pictures for what is not."""

import datetime
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from sim.board.board import Board, Layer
from sim.formats.mapfile.hexsides import hexside_items, written_once
from sim.formats.mapfile.image import image_to_table
from sim.formats.mapfile.labels import labels_to_table
from sim.formats.mapfile.pictures import Mark, draw_pictures, number_lines

_LONGEST_HEX_LIST = 24
_LONGEST_HEXSIDE_LIST = 2000


def board_to_table(board: Board, folder: Path | None = None) -> dict[str, Any]:
    """Plain data that `board_from_table` turns back into the same board.

    Empty layers are left out, but for regions, which a scenario may name. `folder` is where the table
    will be stored, and its picture is named from there.
    """
    grid = board.grid
    terrain = {
        name: on_map for name, layer in board.terrain.items() if (on_map := layer & board.present).any()
    }
    absent, absent_drawn = _hex_lists(board, "absent", {"": ~board.present})
    hexes, hexes_drawn = _hex_lists(board, "hexes", terrain)
    regions, regions_drawn = _hex_lists(
        board, "regions", {name: layer & board.present for name, layer in board.regions.items()}
    )
    hexsides, hexsides_drawn = _hexside_lists(board)
    pictures = (absent_drawn + hexes_drawn, regions_drawn, *hexsides_drawn.values())
    table = {
        "name": board.name,
        "grid": grid.kind,
        "shifted": grid.shifted if grid.kind != "square" or grid.shifted != "even" else None,
        "columns": int(grid.columns),
        "rows": int(grid.rows),
        "absent": absent.get(""),
        "two_sided": sorted(board.two_sided & {*hexsides, *hexsides_drawn}),
        "meta": _plain(board.meta),
        "labels": labels_to_table(board.labels),
        "image": board.image and image_to_table(board.image, grid, folder),
        "pictures": [picture for layers in pictures for picture in draw_pictures(layers)],
        "places": {name: board.label(*position) for name, position in board.places.items()},
        "hexes": hexes,
        "hexsides": hexsides,
        "regions": regions,
        "numbers": _numbers(board),
    }
    return {key: value for key, value in table.items() if value}


def _labels(board: Board, layer: Layer) -> list[str]:
    """Column by column, as default labels sort."""
    return [board.label(row, column) for column, row in np.argwhere(layer.T).tolist()]


def _hex_lists(
    board: Board, group: str, layers: Mapping[str, Layer]
) -> tuple[dict[str, list[str]], list[tuple[Mark, Layer]]]:
    longest = max(_LONGEST_HEX_LIST, board.present.size // 500)
    lists = {
        name: _labels(board, layer) for name, layer in layers.items() if np.count_nonzero(layer) <= longest
    }
    return lists, [(Mark(group, name), layer) for name, layer in layers.items() if name not in lists]


def _hexside_lists(board: Board) -> tuple[dict[str, list[Any]], dict[str, list[tuple[Mark, Layer]]]]:
    longest = max(_LONGEST_HEXSIDE_LIST, board.present.size // 100)
    lists, drawn = {}, {}
    for name in board.hexsides:
        layer = written_once(board, name)
        count = np.count_nonzero(layer)
        if count > longest:
            sides = ((point, layer[..., direction]) for direction, point in enumerate(board.grid.compass))
            drawn[name] = [(Mark("hexsides", name, point), side) for point, side in sides if side.any()]
        elif count:
            lists[name] = hexside_items(board, layer, name in board.two_sided)
    return lists, drawn


def _numbers(board: Board) -> dict[str, Any]:
    table: dict[str, Any] = {}
    for name, layer in board.numbers.items():
        given = (layer != 0) & board.present
        if np.count_nonzero(given) > max(_LONGEST_HEX_LIST, layer.size // 20):
            table[name] = number_lines(layer * given)
        elif given.any():
            table[name] = dict(zip(_labels(board, given), layer.T[given.T].tolist(), strict=True))
    return table


def _plain(value: Any) -> Any:
    """What both JSON and TOML can hold."""
    if isinstance(value, Mapping):
        return {str(key): _plain(item) for key, item in value.items() if item is not None}
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    if isinstance(value, np.generic):
        return value.item()
    return value.isoformat() if isinstance(value, datetime.date | datetime.time) else value
