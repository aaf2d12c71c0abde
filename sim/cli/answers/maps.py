"""What is on a map. It imports nothing of the engine, so the map commands start quickly."""

from typing import Any

from sim.board import Board
from sim.cli.common import say, wrapped
from sim.core.words import counted


def map_record(board: Board) -> dict[str, Any]:
    """A two-sided feature is marked in both its hexes, and counted once."""
    return {
        "name": board.name,
        "grid": board.grid.kind,
        "columns": board.grid.columns,
        "rows": board.grid.rows,
        "hexes": int(board.present.sum()),
        "terrain": {name: int(layer.sum()) for name, layer in board.terrain.items() if layer.any()},
        "hexsides": {
            name: int(layer.sum()) // (2 if name in board.two_sided else 1)
            for name, layer in board.hexsides.items()
            if layer.any()
        },
        "places": {name: board.label(*position) for name, position in board.places.items()},
    }


def map_size(columns: int, rows: int, grid: str) -> str:
    return f"{columns}x{rows} {'squares' if grid == 'square' else f'{grid} hexes'}"


def print_map(board: Board) -> None:
    record, grid = map_record(board), board.grid
    size = map_size(grid.columns, grid.rows, grid.kind)
    say(f"{board.name or 'Map'}: {size}, {counted(len(board.places), 'named place')}")
    for heading, key in (("Hexes:    ", "terrain"), ("Hexsides: ", "hexsides")):
        if counts := [f"{name} {count:,}" for name, count in record[key].items()]:
            say(wrapped(", ".join(counts), f"  {heading}"))
