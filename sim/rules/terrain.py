"""A board as the rules see it on one turn: arrays by cell, compiled when first needed."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from functools import cached_property, reduce
from operator import or_
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sim.board import Board
from sim.board.board import Layer
from sim.core.shelf import Shelf
from sim.paths import CostField, StepSet
from sim.rules import survey
from sim.rules.catalog import NO_STEP, Catalog
from sim.rules.facts import Crossing, HexFacts, Situation, Value, Words
from sim.rules.matching import Match, matches, reads_control
from sim.rules.rows import Purpose, Row
from sim.rules.rules import words_tested
from sim.rules.survey import Kinds, LocalConditions


class Terrain:
    """Immutable once built, and shared by every game of a scenario."""

    def __init__(self, board: Board, catalog: Catalog, hex_kinds: Kinds, step_kinds: Kinds) -> None:
        self.board = board
        self.grid = board.grid
        self.catalog = catalog
        self.rules = catalog.rules
        self.hex_kinds = hex_kinds
        self.hex_kind_view = hex_kinds.data  # quicker to read one at a time
        self.step_kinds = step_kinds
        self._costs = np.empty((0, *step_kinds.shape), np.uint16)
        self._halts = np.empty((0, len(hex_kinds)), np.uint8)
        self.shelf = Shelf(most=None)  # answers that depend on this terrain alone

    @classmethod
    def of(
        cls, board: Board, catalog: Catalog, conditions: Mapping[str, Value], local: LocalConditions = ()
    ) -> "Terrain":
        hexes = survey.hex_kinds(board, catalog, conditions, local)
        return cls(
            board,
            catalog,
            hexes,
            survey.step_kinds(board, catalog, hexes, survey.crossing_kinds(board, catalog)),
        )

    @cached_property
    def areas(self) -> tuple[NDArray[np.uint32], dict[int, tuple[int, Layer]]]:
        """The areas on whose control cached answers depend: `[cell]` bits, and each area's bit."""
        return np.zeros(self.grid.size, np.uint32), {}

    @cached_property
    def area_marks(self) -> memoryview:
        """Those bits, quicker to read a cell at a time."""
        return self.areas[0].data

    @cached_property
    def present(self) -> Layer:
        return self.grid.by_cell(self.board.present)

    def facts(self, cell: int) -> HexFacts:
        return self.catalog.hexes[self.hex_kind_view[cell]]

    def step(self, words: Words, cell: int, direction: int, controlled: bool = False) -> Situation:
        return self.catalog.situation(words, self.step_kinds.item(cell, direction), controlled)

    @cached_property
    def limit_at(self) -> memoryview:
        """`stacking_limits`, quicker to read a cell at a time."""
        return self.stacking_limits.data

    @cached_property
    def battlegrounds(self) -> NDArray[np.int32]:
        """`[cell, direction]`, as `Catalog.battlegrounds`."""
        return self.catalog.battlegrounds()[self.step_kinds]

    def neighbours(self, cell: int) -> list[tuple[int, int]]:
        """Each direction that has a hex, with that hex."""
        found = self._neighbours.get(cell)
        if found is None:
            cell = int(cell)  # a numpy integer would be handed to later callers, and get into the state
            kinds, offsets = self.step_kinds[cell].tolist(), self.grid.offsets
            found = self._neighbours[cell] = [(d, cell + offsets[d]) for d, kind in enumerate(kinds) if kind]
        return found

    def cost_arrays(self) -> tuple[NDArray[np.uint16], NDArray[np.uint8]]:
        """Ticks `[class, cell, direction]`, and `[class, cell]` bits for the steps that end a move."""
        known, needed = len(self._costs), len(self.catalog.cost_classes)
        if known < needed:
            costs = np.empty((needed, *self.step_kinds.shape), np.uint16)
            halts = np.zeros((needed, len(self.hex_kinds)), np.uint8)
            costs[:known], halts[:known] = self._costs, self._halts
            for cost_class in range(known, needed):
                ticks, halting = self.catalog.step_costs(cost_class)
                costs[cost_class] = ticks.take(self.step_kinds)
                if halting.any():
                    halts[cost_class] = self._direction_bits(halting)
            self._costs, self._halts = costs, halts
        return self._costs, self._halts

    def cost_field(self, cost_class: int) -> CostField:
        return self.shelf.answer(
            ("field", cost_class), lambda: CostField(self.grid, self.cost_arrays()[0][cost_class])
        )

    def open_steps(
        self, purpose: Purpose | None, words: Words, only: Sequence[Match] = (), controlled: bool = False
    ) -> NDArray[np.uint8]:
        """`[cell]` bits for the steps that match `only` and that no ban for the purpose closes."""
        key = ("open steps", purpose, words, _key(only), controlled)
        return self.shelf.answer(key, self._open_steps, purpose, words, only, controlled)

    def _open_steps(
        self, purpose: Purpose | None, words: Words, only: Sequence[Match], controlled: bool
    ) -> NDArray[np.uint8]:
        bans = self.rules.bans[purpose] if purpose else None
        tests = [*only, *(test for row in (bans.rows if bans else ()) for test in row.tests)]
        tested, minds_control = self.shelf.answer(
            ("tested", purpose, _key(only)),
            lambda: (words_tested((), tests), reads_control(tests)),
        )
        key = ("open", purpose, words & tested, _key(only), controlled and minds_control)

        def is_open(kind: int) -> bool:
            situation = self.catalog.situation(words, kind, controlled)
            return matches(only, situation) and (bans is None or bans.allow(situation))

        return self.shelf.answer(
            key, lambda: self._direction_bits(self.catalog.by_step(key, tests, is_open, bool, False))
        )

    def step_set(self, purpose: Purpose | None, words: Words, only: Sequence[Match] = ()) -> StepSet:
        bits = self.open_steps(purpose, words, only)
        return self.shelf.answer(("steps", id(bits)), StepSet, self.grid, bits)

    def where(
        self, test: Row | Sequence[Match], words: Words = frozenset(), controlled: bool = False
    ) -> Layer:
        """`[cell]`: the hexes where a row applies, or a list of tests matches."""
        return self.shelf.answer(
            ("hexes where", _key(test), words, controlled), self._where, test, words, controlled
        )

    def where_by_control(self, test: Row | Sequence[Match], words: Words) -> tuple[Layer, Layer | None]:
        """`where` for a side that controls nothing, and the hexes, if any, where control reverses that."""
        return self.shelf.answer(("by control", _key(test), words), self._where_by_control, test, words)

    def _where_by_control(self, test: Row | Sequence[Match], words: Words) -> tuple[Layer, Layer | None]:
        held, otherwise = self.where(test, words, True), self.where(test, words, False)
        differing = self.shelf.answer(("differing", id(held)), np.not_equal, held, otherwise)
        return otherwise, differing if differing.any() else None

    def _where(self, test: Row | Sequence[Match], words: Words, controlled: bool) -> Layer:
        tests = test.tests if isinstance(test, Row) else test
        tested = self.shelf.answer(("words", None, _key(test)), lambda: words_tested((), tests))
        key = ("where", _key(test), words & tested, controlled)

        def holds(facts: HexFacts) -> bool:
            situation = Situation(words, facts, controlled=controlled)
            return test.applies(situation) if isinstance(test, Row) else matches(test, situation)

        return self.shelf.answer(key, lambda: self.hexes_that(key, holds))

    def by_hex(self, key: Hashable, judge: Callable[[HexFacts], Any], dtype: Any) -> NDArray[Any]:
        """`[cell]` to `judge` of its kind of hex."""
        return self.catalog.by_hex(key, judge, dtype)[self.hex_kinds]

    def hexes_that(self, key: Hashable, test: Callable[[HexFacts], bool]) -> Layer:
        found: Layer = self.by_hex(key, test, bool) & self.present
        return found

    def hexes_with(self, names: Sequence[str]) -> Layer:
        """`[cell]`: the hexes that have one of these features or tags."""
        return self.hexes_that(("with", *names), lambda hex: not hex.names.isdisjoint(names))

    @cached_property
    def stacking_limits(self) -> NDArray[np.int32]:
        """For a unit that no stacking row singles out."""
        return self.limits_for(frozenset())

    def limits_for(self, words: Words) -> NDArray[np.int32]:
        stacking, key = self.rules.stacking, ("stacking", words & self.rules.stacking_words)
        return self.shelf.answer(
            key, self.by_hex, key, lambda hex: int(stacking.evaluate(Situation(words, hex)).value), np.int32
        )

    @cached_property
    def holdings(self) -> Layer:
        """`[cell]`: hexes that are closed until taken."""
        names = self.rules.data.holdings.hex if self.rules.data.holdings else ()
        return self.hexes_with(names)

    def veiled(self, explored: Layer, conditions: Mapping[str, Value]) -> "Terrain":
        """This terrain as known to a side: an unexplored hex has no features, not even open ground."""
        blank, entering, blind, targets = self.shelf.answer("veil", lambda: self._veils(conditions))
        steps = np.where(
            explored.take(targets), np.where(explored[:, None], self.step_kinds, entering), blind
        )
        return Terrain(self.board, self.catalog, np.where(explored, self.hex_kinds, blank), steps)

    def _veils(self, conditions: Mapping[str, Value]) -> tuple[np.int32, Kinds, Kinds, NDArray[np.intp]]:
        """The blank kind of hex; each step when only its end is known, and when its end is not; its end."""
        catalog, grid = self.catalog, self.grid
        blank = catalog.hex_kind(frozenset(), frozenset(), {}, conditions)
        entering, blind = np.empty_like(self.step_kinds), np.empty_like(self.step_kinds)
        for direction in range(grid.directions):
            bare = catalog.crossing_kind(Crossing(diagonal=grid.is_diagonal(direction)))
            by_target = np.array(
                [catalog.step_kind((blank, bare, kind)) for kind in range(len(catalog.hexes))]
            )
            entering[:, direction] = by_target[grid.from_neighbour(self.hex_kinds, direction)]
            blind[:, direction] = by_target[blank]
        off_map = self.step_kinds == NO_STEP
        entering[off_map] = blind[off_map] = NO_STEP
        return np.int32(blank), entering, blind, (np.arange(grid.size)[:, None] + grid.offsets) % grid.size

    @cached_property
    def _neighbours(self) -> dict[int, list[tuple[int, int]]]:
        return {}

    def _direction_bits(self, by_step_kind: NDArray[np.bool_]) -> NDArray[np.uint8]:
        is_set = by_step_kind.view(np.uint8).take(self.step_kinds)
        bits: NDArray[np.uint8] = reduce(
            or_, [is_set[:, d] * np.uint8(1 << d) for d in range(self.grid.directions)]
        )
        return bits


def _key(test: Row | Sequence[Match]) -> int:
    """Tests live as long as their rules, so their identity names them. All empty lists are alike."""
    return id(test) if test else 0
