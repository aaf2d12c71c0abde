"""A map with its suggestions added, and the places that most need a look."""

from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from sim.board import Board
from sim.core.errors import InputError
from sim.core.report import Report
from sim.formats.images import read_scan
from sim.formats.mapfile import read_map
from sim.grid.geometry import Position
from sim.tracing.placing import MAX_TRACED_HEXES
from sim.tracing.suggesting import Suggester, Suggestions, is_two_sided

CLEAR = "clear"


class Doubt(NamedTuple):
    """About a hex's terrain; or, given a `feature`, about whether one of its sides has that."""

    size: float
    hex: Position
    feature: str | None = None
    direction: int = 0


def fill_in(path: Path) -> tuple[Board, Suggestions]:
    examples = read_map(path)
    if examples.image is None or examples.image.path is None:
        raise InputError.of("this map has no picture to learn from; start with 'hexsim map fit'", path)
    check_traceable(examples, path)
    terrains = [name for name, layer in examples.terrain.items() if layer.any()]
    if len(terrains) < 2 and not any(layer.any() for layer in examples.hexsides.values()):
        advice = f"list about five hexes of each terrain under [hexes], with open ground as {CLEAR}"
        raise InputError.of(f"there are too few examples; {advice}", path)
    if terrains and CLEAR not in terrains:
        outcome = "every hex gets one of the other terrains" if terrains[1:] else "no terrain is suggested"
        Report(str(path)).warn(f"no hex is listed as {CLEAR}, so {outcome}", "hexes")
    suggestions = Suggester(read_scan(examples.image.path), examples).suggest(examples, CLEAR)
    return filled_in(examples, suggestions), suggestions


def check_traceable(board: Board, path: Path) -> None:
    if board.present.size > MAX_TRACED_HEXES:
        raise InputError.of(f"the map is too large to trace: the limit is {MAX_TRACED_HEXES:,} hexes", path)


def filled_in(examples: Board, suggestions: Suggestions) -> Board:
    """Open ground is left unlisted, as in any map."""
    terrain = {name: layer | suggestions.terrain.get(name, False) for name, layer in examples.terrain.items()}
    hexsides = {
        name: layer | suggestions.hexsides.get(name, False) for name, layer in examples.hexsides.items()
    }
    mirrored = {name for name in suggestions.hexsides if name in hexsides and is_two_sided(name, examples)}
    hexsides |= {name: hexsides[name] | examples.mirrored(hexsides[name]) for name in mirrored}
    terrain.pop(CLEAR, None)
    return replace(examples, terrain=terrain, hexsides=hexsides, two_sided=examples.two_sided | mirrored)


def doubts_of(board: Board, suggestions: Suggestions, least: float = 0) -> list[Doubt]:
    """Those greater than `least`, the greatest first."""
    doubts = []
    if (sizes := suggestions.hex_doubts) is not None:
        doubts += [Doubt(sizes.item(r, c), (r, c)) for r, c in np.argwhere(sizes > least).tolist()]
    for name, sizes in suggestions.hexside_doubts.items():
        once = sizes[..., : board.grid.directions // 2]
        doubts += [
            Doubt(once.item(r, c, d), (r, c), name, d) for r, c, d in np.argwhere(once > least).tolist()
        ]
    return sorted(doubts, key=lambda doubt: -doubt.size)
