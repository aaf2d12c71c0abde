"""What Tiled has no place for (the name, the labels and `meta`), carried as JSON in a map property."""

import json
from dataclasses import replace
from pathlib import Path

from sim.board import Board
from sim.core.report import Report
from sim.formats.foreign.tiled.document import json_to_table
from sim.formats.foreign.tiled.tilesets import OUR_PROPERTY
from sim.formats.mapfile import board_from_table, board_to_table
from sim.formats.toml import FORMAT, check_format

_CARRIED = ("name", "labels", "meta")


def carried_text(board: Board) -> str:
    table = board_to_table(Board(board.grid, board.labels, board.present | True, board.name, meta=board.meta))
    return json.dumps({"format": FORMAT} | {key: table[key] for key in _CARRIED if key in table})


def with_carried(board: Board, text: str, path: Path) -> Board:
    """The size is the map's own, since it may have been changed in Tiled."""
    place = f"property {OUR_PROPERTY}"
    table, grid = json_to_table(text, path, place), board.grid
    report = Report(str(path)).under(place)
    check_format(table, report)
    geometry = {"grid": grid.kind, "shifted": grid.shifted, "columns": grid.columns, "rows": grid.rows}
    carried = board_from_table(geometry | {key: table[key] for key in _CARRIED if key in table}, report)
    report.raise_errors()
    assert carried is not None
    return replace(board, name=carried.name, labels=carried.labels, meta=carried.meta)
