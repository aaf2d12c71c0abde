"""What every reader hands to the legend: a map whose tiles still have the source's names."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sim.board import Board
from sim.board.board import Layer
from sim.core.errors import InputError
from sim.core.report import Report
from sim.grid import Grid, Labels
from sim.grid.geometry import Position

Spots = NDArray[np.intp]
"""Hexes as `row * columns + column`. Unlike layers, many kinds of tile take no more room than few."""


@dataclass(frozen=True)
class Source:
    """`board` is everything but the terrain; `tiles` says where each tile or code lies.

    Tiles named in `ours` came from an export, so they are terrain already and need no legend.
    `looks` says how to draw the source's names.
    """

    path: Path
    board: Board
    tiles: Mapping[str, Spots]
    ours: frozenset[str] = frozenset()
    looks: Mapping[str, Any] = field(default_factory=dict)


def bare_board(grid: Grid, present: Layer, path: Path) -> Board:
    if not present.any():
        raise InputError.of("the map has no hexes: every cell is empty or off the map", path)
    return Board(grid, Labels.default(grid), present, path.stem)


def spots_by_value(values: NDArray[Any]) -> dict[int, Spots]:
    """Where each distinct whole number lies in the flattened array."""
    flat = values.ravel()
    order = np.argsort(flat, kind="stable")
    groups = np.split(order, np.flatnonzero(np.diff(flat[order])) + 1)
    return {int(flat[group[0]]): group for group in groups if len(group)}


def warn(cause: str, path: Path, place: str = "") -> None:
    Report(str(path)).warn(cause, *filter(None, [place]))


def places_on(board: Board, named: list[tuple[str, Position]], path: Path) -> dict[str, Position]:
    """The places that lie on the map. Those that share a name are numbered."""
    places: dict[str, Position] = {}
    last_number: dict[str, int] = {}
    for name, position in named:
        if not (board.grid.contains(*position) and board.present[position]):
            warn(f"the place {name!r} is off the map, and is left out", path)
            continue
        free = name
        while free.casefold() in last_number or board.find(free) not in (None, position):
            last_number[name.casefold()] = number = last_number.get(name.casefold(), 1) + 1
            free = f"{name} ({number})"
        if free != name:
            warn(f"{name!r} already names a hex, so this place becomes {free!r}", path)
        last_number[free.casefold()] = 1
        places[free] = position
    return places
