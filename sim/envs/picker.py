"""One decision, spelt pick by pick."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sim.engine import NONE, OFF_MAP, Orders, Position, legal, order
from sim.envs.picks import NEXT_UNIT, REINFORCEMENT, Picks
from sim.game.actions import Action
from sim.game.spelling import spell

Choices = dict[int, int | tuple[Any, ...]]
"""Open picks, each with the order that it completes, or the method and arguments that offer more."""
Deed = tuple[int, int, int]
"""An order, with the picks for its verb and its hex."""
_ANY_CELL = order(0, cell=0)


class Picker:
    """No pick can be taken back, so every run of picks ends in an action. It lasts until the next action.

    Most open picks are hexes, too many to list as choices. At first such a hex selects a unit. Later it
    completes the `way` on offer, which is a move that lacks only the cell.
    """

    def __init__(self, picks: Picks, state: Position) -> None:
        self._picks, self._position, self._spellings = picks, state, picks.spellings(state)
        self.unit: int | None = None
        self.hex: int | None = None  # the pick for the selected unit's or holding's hex
        self.verb: str | None = None  # one that awaits its hex
        orders = legal(state)
        self._moves = moves = orders if type(orders) is Orders else None
        choices = self._sort(orders if moves is None else moves.others)
        self._actors = actors = set() if moves is None else moves.movers()
        actors.update(self._deeds)
        self._offer(choices)
        at, pick_of, entries = state.at, picks.by_cell, self.mask.data
        for unit in actors:
            entries[picks.verbs[REINFORCEMENT] if (cell := at[unit]) == OFF_MAP else pick_of[cell]] = 1
        for hex in self._builds:
            entries[hex] = 1
        if not choices and np.count_nonzero(self.mask) == 1:
            self.pick(int(self.mask.argmax()))

    def pick(self, pick: int) -> Action | None:
        """The action that an open pick completes, if it does."""
        outcome = self._choices.get(pick)
        if outcome is None:
            if not self._way:
                self._select_stack(pick)
                return None
            outcome = self._way + order(0, NONE, self._picks.cells.item(pick))
        if isinstance(outcome, int):
            return spell(self._position.scenario, self._position.units, outcome)
        outcome[0](self, pick, *outcome[1:])
        return None

    def _offer(self, choices: Choices, way: int = 0) -> None:
        self._choices, self._way = choices, way
        self.mask: NDArray[np.int8] = np.zeros(len(self._picks.names), np.int8)
        entries = self.mask.data
        for pick in choices:
            entries[pick] = 1
        if way:
            self.mask.put(self._picks.of_cell.take(self._ways[way]), 1)

    def _sort(self, orders: Iterable[int]) -> Choices:
        """Files orders under their unit or holding, and returns those that have neither."""
        self._deeds: dict[int, list[Deed]] = {}
        self._builds: dict[int, Choices] = {}
        choices: Choices = {}
        for each in orders:
            unit, verb, hex = self._spellings.answer(each, self._picks.spelling, self._position, each)
            if unit != NONE:
                self._deeds.setdefault(unit, []).append((each, verb, hex))
            elif hex != NONE:
                self._builds.setdefault(hex, {})[verb] = each
            else:
                choices[verb] = each
        return choices

    def _select_stack(self, pick: int) -> None:
        """In a phase of both building and moving, a holding's hex selects its first unit as well."""
        state = self._position
        if pick == self._picks.verbs[REINFORCEMENT]:
            stack = sorted(unit for unit in self._actors if state.at[unit] == OFF_MAP)
        else:
            self.hex = pick
            stack = sorted(self._actors.intersection(state.stacks.get(self._picks.cells.item(pick), ())))
        if stack:
            self._select(pick, stack)
        else:
            self._offer(self._builds[pick])

    def _select(self, _: int, stack: Sequence[int]) -> None:
        """A lone pick that only leads to others is made at once."""
        picks, march, unit = self._picks, 0, stack[0]
        self.unit = unit
        choices: Choices = dict(self._builds.get(self.hex, ()))  # type: ignore[arg-type]
        self._ways = {} if self._moves is None else self._moves.ways_of(unit)
        for way in self._ways:
            _, verb, _ = self._spellings.answer(way, picks.spelling, self._position, way + _ANY_CELL)
            if verb == NONE:
                march = way
            else:
                choices[verb] = Picker._aim, {}, way
        aimed: dict[int, Choices] = {}
        for each, verb, hex in self._deeds.get(unit, ()):
            if hex == NONE:
                choices[verb] = each
            else:
                (choices if verb == NONE else aimed.setdefault(verb, {}))[hex] = each
        for verb, targets in aimed.items():
            choices[verb] = Picker._aim, targets
        if len(stack) > 1:
            choices[picks.verbs[NEXT_UNIT]] = Picker._select, stack[1:]
        self._offer(choices, march)
        if not march and len(choices) == 1:
            self.pick(next(iter(choices)))

    def _aim(self, verb: int, targets: Choices, way: int = 0) -> None:
        self.verb = self._picks.names[verb]
        self._offer(targets, way)
