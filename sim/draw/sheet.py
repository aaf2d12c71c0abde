"""The part of a scene that may be drawn. Cropping and hiding the unexplored happen here alone."""

from collections.abc import Iterable
from functools import cached_property

import numpy as np

from sim.board.board import Layer
from sim.core.report import Report
from sim.draw.backdrop import backdrop
from sim.draw.counters import side_colours
from sim.draw.curves import Point, moved
from sim.draw.layout import Layout
from sim.draw.looks import HexLook, HexsideLook, Looks, ground_colour, parse_looks, resolve
from sim.draw.scene import Counter, Scene
from sim.grid.geometry import Position

MOST_LABELLED = 6_000
MOST_TEXTURED = 20_000
MOST_OUTLINED = 100_000
_FOCUS_MARGIN = 3


class Sheet:
    """`shown` hexes are in the picture; `known` ones are explored too.

    On a `backdrop`, `terrain` and `hexsides` leave out what it shows already.
    """

    def __init__(self, scene: Scene) -> None:
        self.scene = scene
        self.board = board = scene.board
        self.layout = Layout(board.grid)
        self.shown = board.present & _window(scene)
        self._explored = board.present & (
            True if scene.explored is None else np.asarray(scene.explored, bool)
        )
        self.known = self.shown & self._explored
        self.size = int(self.shown.sum())
        self.box = self.layout.box(self.shown)
        revealed = np.array_equal(self._explored, board.present) and self.size <= MOST_OUTLINED
        self.backdrop = backdrop(board, self.box) if revealed and not scene.plain else None
        terrain, hexsides = board.terrain, board.hexsides
        if self.backdrop and board.image:
            printed = board.image.printed
            terrain = {n: layer & ~printed[n] if n in printed else layer for n, layer in terrain.items()}
            hexsides = {}
        self.terrain = {n: seen for n, layer in terrain.items() if (seen := layer & self.known).any()}
        self.hexsides = {
            n: seen for n, layer in hexsides.items() if (seen := layer & self._open_hexsides).any()
        }
        overrides = looks_of(scene)
        self.ground = ground_colour(overrides)
        self.hex_looks = resolve(HexLook, self.terrain, overrides)
        self.hexside_looks = resolve(HexsideLook, self.hexsides, overrides)

    def centre(self, position: Position) -> Point:
        return self.layout.centre(*position)

    def layer(self, labels: Iterable[str]) -> Layer:
        hexes = np.zeros_like(self.shown)
        for label in labels:
            hexes[self.board.index(label)] = True
        return hexes

    def hexes_of(self, names: Iterable[str]) -> Layer:
        hexes = np.zeros_like(self.shown)
        for name in names:
            hexes |= self.terrain[name]
        return hexes

    @cached_property
    def wet(self) -> Layer:
        return self.hexes_of(n for n, look in self.hex_looks.items() if look.wet and look.shape == "area")

    @cached_property
    def rim(self) -> set[Point]:
        """The corners on the edge of what is known."""
        return {point for loop in self.layout.outline(self.known) for point in loop}

    @cached_property
    def shoreline(self) -> dict[Point, Point]:
        """Where the corners of shore hexes move to, so that wet neighbours cover part of them."""
        shores = self.hexes_of(name for name, look in self.hex_looks.items() if look.shape == "shore")
        bite = 0.28 if self.board.grid.kind == "square" else 0.38
        corners: dict[Point, Point] = {}
        for centre in self.layout.centres(shores & ~self.wet):
            for offset in self.layout.corners:
                if (corner := moved(centre, offset)) not in self.rim:
                    corners[corner] = moved(corners.get(corner, corner), offset, -bite)
        return corners

    @cached_property
    def stacks(self) -> dict[Position, list[Counter]]:
        """Each hex's counters from the top down: the selected, then as listed."""
        stacks: dict[Position, list[Counter]] = {}
        for counter in sorted(self.scene.counters, key=lambda counter: "selected" not in counter.marks):
            if self.known[position := self.board.index(counter.at)]:
                stacks.setdefault(position, []).append(counter)
        return dict(sorted(stacks.items()))

    @cached_property
    def objectives(self) -> dict[Position, str]:
        found = ((self.board.index(label), words) for label, words in self.scene.objectives.items())
        return {position: str(words) for position, words in found if self.known[position]}

    @cached_property
    def sides(self) -> list[str]:
        """The scene's sides, then any other that has a counter."""
        others = sorted({counter.side for stack in self.stacks.values() for counter in stack})
        return list(dict.fromkeys([*self.scene.sides, *others]))

    @cached_property
    def colours(self) -> dict[str, str]:
        return side_colours(self.sides, self.scene.colours)

    @cached_property
    def _open_hexsides(self) -> Layer:
        """Hexsides between two explored hexes, of which at least one is shown."""
        beyond, known, explored = self.layout.beyond, self.known, self._explored
        directions = range(self.board.grid.directions)
        return np.stack([known & beyond(explored, d) | explored & beyond(known, d) for d in directions], -1)


def _window(scene: Scene) -> Layer:
    window = np.full(scene.board.grid.shape, not scene.focus)
    if scene.focus:
        positions = np.array([scene.board.index(label) for label in scene.focus])
        top, left = np.maximum(positions.min(axis=0) - _FOCUS_MARGIN, 0)
        bottom, right = positions.max(axis=0) + _FOCUS_MARGIN + 1
        window[top:bottom, left:right] = True
    return window


def looks_of(scene: Scene) -> list[Looks]:
    report = Report()
    found = [
        parse_looks(scene.board.meta.get("looks", {}), report.under("meta", "looks")),
        parse_looks(dict(scene.looks), report.under("looks")),
    ]
    report.raise_errors()
    return [looks for looks in found if looks]
