"""Filling in a map from its picture and a few examples of each feature."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from sim.board import Board
from sim.board.board import Layer
from sim.board.image import Floats
from sim.draw.looks import HexsideLook, Looks, resolve
from sim.draw.scene import Scene
from sim.draw.sheet import looks_of
from sim.formats.images import Scan
from sim.tracing.artwork import Artwork
from sim.tracing.joints import Course, Joints
from sim.tracing.lines import Line, learn_line
from sim.tracing.networks import settled_margins
from sim.tracing.placing import Placement
from sim.tracing.strips import Strips
from sim.tracing.terrain import hex_looks, suggest_terrain

_SURE_MARGIN = 0.25


@dataclass(frozen=True, eq=False)
class Suggestions:
    """What is not among the examples. Doubts run from 0 to 1, and are laid out as the layers are."""

    terrain: Mapping[str, Layer] = field(default_factory=dict)
    hexsides: Mapping[str, Layer] = field(default_factory=dict)
    hex_doubts: Floats | None = None
    hexside_doubts: Mapping[str, Floats] = field(default_factory=dict)


class Suggester:
    """Studies the picture once, for any examples on boards with the same hexes in the same places."""

    def __init__(self, scan: Scan, board: Board) -> None:
        assert board.image is not None
        self._art = Artwork(scan, Placement(board.grid, board.image.matrix))
        self._board = board
        self._sides = board.has_neighbour[..., : board.grid.directions // 2]
        self._strips: dict[Course, Strips] = {}
        self._lines: dict[str, tuple[bytes, Line]] = {}

    def suggest(
        self,
        examples: Board,
        ground: str,
        refused: Mapping[str, Layer] | None = None,
        settled: Collection[str] = (),
    ) -> Suggestions:
        """`refused` hexsides are known not to have a feature, and `settled` features need no more."""
        terrain: dict[str, Layer] = {}
        hex_doubts = None
        if len(examples.terrain) > 1:
            terrain, hex_doubts = suggest_terrain(self._looks, examples.present, examples.terrain, ground)
        nothing = np.zeros_like(examples.has_neighbour)
        barred = {name: (refused or {}).get(name, nothing) for name in examples.hexsides}
        lines = {
            name: self._line(name, _courses(name, examples), layer, barred[name])
            for name, layer in examples.hexsides.items()
            if (layer & examples.has_neighbour).any() and examples.hexsides.keys() - settled
        }
        hexsides, doubts = {}, {}
        for name, margins in settled_margins(lines).items():
            if name in settled:
                continue
            line, given = lines[name], examples.hexsides[name]
            spread = self._spread(np.where(line.joints.stubs(margins > 0), margins / 4, margins), -1)
            undecided = examples.has_neighbour & ~self._both(given | barred[name])
            found = (spread > 0) & undecided
            hexsides[name] = found if is_two_sided(name, examples) else found & self._facing(line, given)
            doubts[name] = (1 - np.abs(spread) / _SURE_MARGIN).clip(0, 1) * undecided
        return Suggestions(terrain, hexsides, hex_doubts, doubts)

    @cached_property
    def _looks(self) -> Floats:
        return hex_looks(self._art)

    def _line(self, name: str, courses: tuple[Course, ...], given: Layer, refused: Layer) -> Line:
        examples, barred = (
            self._both(layer)[..., : self._sides.shape[-1]][self._sides] for layer in (given, refused)
        )
        key = examples.tobytes() + barred.tobytes()
        if name not in self._lines or self._lines[name][0] != key:
            tries = [
                learn_line(
                    self._strips_for(course), Joints(self._board, self._sides, course), examples, barred
                )
                for course in courses
            ]
            self._lines[name] = key, max(tries, key=lambda line: line.clearness)
        return self._lines[name][1]

    def _strips_for(self, course: Course) -> Strips:
        if course not in self._strips:
            self._strips[course] = Strips(self._art, self._sides, course)
        return self._strips[course]

    def _both(self, layer: Layer) -> Layer:
        return np.asarray(layer | self._board.mirrored(layer))

    def _spread(self, values: Floats, padding: float, sign: int = 1) -> Floats:
        """From a value a strip to `[row, column, direction]`; times `sign` on the strip's second hex."""
        half = np.zeros(self._board.has_neighbour.shape)
        half[..., : self._sides.shape[-1]][self._sides] = values
        return np.where(self._board.has_neighbour, half + sign * self._board.mirrored(half), padding)

    def _facing(self, line: Line, given: Layer) -> Layer:
        """For each hexside, the one of its two hexes from which it looks as the examples do from theirs."""
        strips = line.strips
        looks = strips.palette.looks[strips.codes].mean(axis=1 if strips.course == "along" else 2)
        lopsided = (looks - looks[:, ::-1]).reshape(len(looks), -1)
        signs = (given.astype(int) - self._board.mirrored(given))[..., : self._sides.shape[-1]][self._sides]
        return self._spread(lopsided @ (signs @ lopsided) + 1e-6, 0, -1) > 0


def own_looks(board: Board) -> list[Looks]:
    return looks_of(Scene(board))


def drawn_course(name: str, board: Board) -> str:
    return resolve(HexsideLook, [name], own_looks(board))[name].course


def _courses(name: str, board: Board) -> tuple[Course, ...]:
    """Both are tried for a name that is like none that hexsim can draw."""
    course = drawn_course(name, board)
    return ("across",) if course == "across" else ("along", "across") if course == "along" else ("along",)


def is_two_sided(name: str, board: Board) -> bool:
    """Any other feature may belong to one of its hexes, as a slope does."""
    return name in board.two_sided or drawn_course(name, board) in ("winding", "across")
