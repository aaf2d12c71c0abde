"""Everything that an undo takes back. A `Work` is never changed, only replaced."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Annotated

import numpy as np
from pydantic import BaseModel, ConfigDict, Field

from sim.board import Board
from sim.board.board import Layer
from sim.board.image import Floats
from sim.grid.geometry import Position
from sim.scenario.schema import MAX_SIDES
from sim.tracing.filling import CLEAR, filled_in
from sim.tracing.placing import Placement
from sim.tracing.suggesting import Suggestions

Name = Annotated[str, Field(min_length=1, max_length=200, pattern=r"^[^\x00-\x1f\x7f]*$")]
Side = Annotated[int, Field(ge=0, lt=MAX_SIDES)]
Factor = Annotated[float, Field(ge=0, le=1_000_000)]


class Frozen(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class Unit(Frozen):
    """A factor that is not given is the type's."""

    side: Side
    type: Name
    strength: Factor | None = None
    move: Factor | None = None


class Piece(Frozen):
    """One thing that a scenario puts in a hex: a unit, an objective's points, or a side's supply source."""

    at: Position
    unit: Unit | None = None
    points: Factor | None = None
    source: Side | None = None


class Setup(Frozen):
    sides: tuple[Name, ...] = Field(("red", "blue"), min_length=1, max_length=MAX_SIDES)
    turns: int = Field(10, ge=1, le=1_000_000)
    pieces: tuple[Piece, ...] = ()


@dataclass(frozen=True, eq=False)
class Work:
    """`board` holds what the user has confirmed, with open ground as clear.

    `matrix` places it on the page, with or without a picture. `refused` hexsides lack a feature, and
    `settled` features get no suggestions. `pins` are centres dragged to pixels, and `typed` labels given.
    """

    board: Board
    matrix: Floats
    suggestions: Suggestions = field(default_factory=Suggestions)
    refused: Mapping[str, Layer] = field(default_factory=dict)
    settled: frozenset[str] = frozenset()
    pins: Mapping[Position, tuple[float, float]] = field(default_factory=dict)
    typed: Mapping[Position, str] = field(default_factory=dict)
    labelled: bool = True
    lists_clear: bool = False
    rules: str = ""
    setup: Setup = field(default_factory=Setup)

    @property
    def placement(self) -> Placement:
        return Placement(self.board.grid, self.matrix)

    @cached_property
    def confirmed(self) -> Layer:
        """The hexes whose terrain the user has given."""
        return np.asarray(np.any([~self.board.present, *self.board.terrain.values()], axis=0))

    def decided(self, name: str) -> Layer:
        """The hexsides that the user has said do, or do not, have a feature."""
        board = self.board
        given = board.hexsides.get(name, False) | self.refused.get(name, False) | ~board.has_neighbour
        return np.asarray(given | board.mirrored(given))

    @cached_property
    def offered(self) -> Suggestions:
        """The suggestions, which may be a little out of date, less any that the user has since overruled."""
        board, known = self.board, self.suggestions
        lines = [name for name, layer in board.hexsides.items() if layer.any() and name not in self.settled]
        open = {name: ~self.decided(name) for name in lines}
        return Suggestions(
            {name: layer & ~self.confirmed for name, layer in known.terrain.items() if name in board.terrain},
            {name: layer & open[name] for name, layer in known.hexsides.items() if name in open},
            None if known.hex_doubts is None else known.hex_doubts * ~self.confirmed,
            {name: sizes * open[name] for name, sizes in known.hexside_doubts.items() if name in open},
        )

    @cached_property
    def map(self) -> Board:
        """What is saved: the confirmed and the suggested together."""
        whole = filled_in(self.board, self.offered)
        terrain = dict(whole.terrain)
        if (clear := self.board.terrain.get(CLEAR)) is not None:
            shared = np.any([np.zeros_like(clear), *terrain.values()], axis=0)
            terrain[CLEAR] = (
                clear | self.offered.terrain.get(CLEAR, False) if self.lists_clear else clear & shared
            )
        return replace(whole, terrain=terrain, image=whole.image and replace(whole.image, matrix=self.matrix))

    def with_board(self, **changes: object) -> "Work":
        return replace(self, board=replace(self.board, **changes))  # type: ignore[arg-type]
