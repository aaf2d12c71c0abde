"""What a picture shows."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sim.board.board import Board, Layer
from sim.core.errors import InputError


@dataclass(frozen=True)
class Counter:
    """`symbol` is a unit type's name. `marks` are words such as "selected" or a status."""

    id: str
    side: str
    symbol: str
    factors: str
    at: str
    name: str = ""
    marks: tuple[str, ...] = ()


@dataclass(frozen=True, eq=False)
class Scene:
    """Arrays are `[row, column]`; hexes are labels or place names.

    `control` holds an index into `sides`, or -1. `heat` is values (not finite for none) and a caption.
    `reach` and `costs` both put words in hexes; only `reach` tints them.
    Of an unexplored hex only a side's own plans are drawn: `reach`, `costs` and `line`.
    A map with a picture is drawn on it, unless the scene is `plain` or part of the map is unexplored.
    """

    board: Board
    title: str = ""
    subtitle: str = ""
    sides: Sequence[str] = ()
    counters: Sequence[Counter] = ()
    control: NDArray[np.int8] | None = None
    objectives: Mapping[str, str] = field(default_factory=dict)
    explored: Layer | None = None
    reach: Mapping[str, str] = field(default_factory=dict)
    costs: Mapping[str, str] = field(default_factory=dict)
    supplied: Layer | None = None
    line: Sequence[str] = ()
    cut: Sequence[str] = ()
    zones: Sequence[str] = ()
    heat: tuple[NDArray[Any], str] | None = None
    focus: Sequence[str] = ()
    looks: Mapping[str, Any] = field(default_factory=dict)
    plain: bool = False
    colours: Mapping[str, str] = field(default_factory=dict)  # of any sides that have their own
    exits: Sequence[str] = ()

    def __post_init__(self) -> None:
        layers = {"control": self.control, "explored": self.explored, "supplied": self.supplied}
        layers["heat"] = self.heat[0] if self.heat else None
        for name, layer in layers.items():
            if layer is not None and np.shape(layer) != self.board.grid.shape:
                raise InputError.of(f"has shape {np.shape(layer)}, not {self.board.grid.shape}", place=name)
