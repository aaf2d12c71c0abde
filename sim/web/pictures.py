"""The drawings of `sim.draw`, in the pieces that a page puts together."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sim.board import Board
from sim.core.words import is_plural
from sim.draw import Counter, Scene, counter_svg, geometry, side_colours
from sim.draw.counters import ink_on
from sim.draw.markup import caption

Json = dict[str, Any]


def grid_record(board: Board) -> Json:
    """The hexes in the order of `by_hex`, and their shape."""
    shape = geometry(board)
    return {
        "labels": list(shape["centres"]),
        "centres": list(shape["centres"].values()),
        "outline": shape["outline"],
    }


def by_hex(board: Board, layer: NDArray[Any]) -> str:
    """A `[row, column]` array of truths or side numbers, as a character a hex; -1 is a dot."""
    return "".join(np.array(list("0123."))[layer[board.present].astype(int)].tolist())


def side_records(sides: Sequence[str], players: Mapping[str, str], colours: Mapping[str, str]) -> list[Json]:
    return [
        {
            "name": caption(side),
            "plural": is_plural(side),
            "colour": colour,
            "ink": ink_on(colour),
            "player": str(players.get(side, "")),
        }
        for side, colour in side_colours(sides, colours).items()
    ]


def face(counter: Counter, sides: Sequence[str], colours: Mapping[str, str] | None = None) -> str:
    return _face(replace(counter, at=""), tuple(sides), tuple((colours or {}).items()))


@lru_cache(maxsize=4096)
def _face(counter: Counter, sides: tuple[str, ...], colours: tuple[tuple[str, str], ...]) -> str:
    return counter_svg(counter, sides, dict(colours))


def place_names(board: Board) -> dict[str, str]:
    return {board.label(*position): name for name, position in reversed(list(board.places.items()))}


def hex_notes(scene: Scene, points: Mapping[str, object]) -> dict[str, str]:
    """What a pointer over each hex is told: its place, its features and its worth."""
    board, notes = scene.board, {label: [name] for label, name in place_names(scene.board).items()}
    for name, layer in board.terrain.items():
        for position in np.argwhere(layer).tolist():
            notes.setdefault(board.label(*position), []).append(caption(name))
    for label, worth in points.items():
        notes.setdefault(label, []).append(f"{worth} VP")
    if scene.explored is not None:
        for position in np.argwhere(board.present & ~scene.explored).tolist():
            notes[board.label(*position)] = ["Unexplored"]
    return {label: " · ".join(words) for label, words in notes.items()}
