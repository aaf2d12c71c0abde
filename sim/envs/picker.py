"""One decision, spelt pick by pick."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import partial

import numpy as np
from numpy.typing import NDArray

from sim.engine import OFF_MAP, Orders, order, parts_of
from sim.envs.picks import NEXT_UNIT, REINFORCEMENT, Picks, actor_of, verb_of
from sim.game.actions import Action, Build
from sim.game.game import View
from sim.game.questions import glance_at
from sim.game.spelling import LegalActions, spell

Choices = dict[int, "Action | Callable[[Picker, int], None]"]
"""Each open pick, with the action that it completes, or what to do with it to offer those that follow."""


class Picker:
    """No pick can be taken back, so every run of picks ends in an action. It lasts until the next action.

    A unit's moves are too many to spell. They are offered as one `way`, an order that lacks only the cell.
    """

    def __init__(self, picks: Picks, view: View) -> None:
        self._picks, self._state = picks, glance_at(view)
        self.unit: int | None = None
        self.hex: int | None = None  # the pick for the selected unit's or holding's hex
        self.verb: str | None = None  # one that awaits its hex
        self._moves: Orders | None = None
        others = view.legal_actions()
        if isinstance(others, LegalActions) and isinstance(others.orders, Orders):
            self._moves, others = others.orders, LegalActions(self._state, others.orders.others)
        self._offer(self._first_choices(others))

    def __contains__(self, pick: int) -> bool:
        return bool(self._mask[pick])

    def mask(self) -> NDArray[np.int8]:
        return self._mask.copy()

    def pick(self, pick: int) -> Action | None:
        """The action that an open pick completes, if it does."""
        outcome = self._choices.get(pick)
        if outcome is None:
            whole = self._way + order(0, cell=self._picks.cells.item(pick))
            return spell(self._state.scenario, self._state.units, whole)
        if isinstance(outcome, Action):
            return outcome
        outcome(self, pick)
        return None

    def _offer(self, choices: Choices, way: int = 0) -> None:
        """A lone pick that only leads to others is made at once."""
        self._choices, self._way = choices, way
        self._mask = mask = np.zeros(len(self._picks.names), np.int8)
        entries = mask.data
        for pick in choices:
            entries[pick] = 1
        if way and self._moves and self.unit is not None:
            mask.put(self._picks.of_cell.take(self._moves.ends_of(self.unit, way)), 1)
        elif len(choices) == 1:
            self.pick(next(iter(choices)))

    def _first_choices(self, others: Iterable[Action]) -> Choices:
        picks, state = self._picks, self._state
        self._deeds: dict[int, list[Action]] = defaultdict(list)
        self._builds: dict[int, Choices] = defaultdict(dict)
        choices: Choices = {}
        for action in others:
            if (actor := actor_of(action)) is not None:
                self._deeds[state.index[actor]].append(action)
            elif isinstance(action, Build):
                self._builds[picks.hexes[action.hex]][picks.verbs[verb_of(action) or ""]] = action
            else:
                choices[picks.verbs[verb_of(action) or ""]] = action
        self._actors = self._moves.movers().union(self._deeds) if self._moves else set(self._deeds)
        cells = set(map(state.at.__getitem__, self._actors))
        if OFF_MAP in cells:
            cells.remove(OFF_MAP)
            choices[picks.verbs[REINFORCEMENT]] = Picker._select_off_map
        hexes = [*map(picks.by_cell.__getitem__, cells), *self._builds]
        return choices | dict.fromkeys(hexes, Picker._select_hex)

    def _select_off_map(self, _: int) -> None:
        self._select(_, sorted(unit for unit in self._actors if self._state.at[unit] == OFF_MAP))

    def _select_hex(self, hex: int) -> None:
        """In a phase of both building and moving, a holding's hex selects its first unit as well."""
        self.hex = hex
        if stack := sorted(
            self._actors.intersection(self._state.stacks.get(self._picks.cells.item(hex), ()))
        ):
            self._select(hex, stack)
        else:
            self._offer(self._builds[hex])

    def _select(self, _: int, stack: Sequence[int]) -> None:
        picks, march, self.unit = self._picks, 0, stack[0]
        choices: Choices = dict(self._builds.get(self.hex, ()))  # type: ignore[arg-type]
        aimed: dict[str, Choices] = defaultdict(dict)
        for way in self._moves.ways_of(self.unit) if self._moves else ():
            if (option := parts_of(way).option) < 0:
                march = way
            else:
                ride = f"by:{self._state.scenario.rules.data.special_move[option].id}"
                choices[picks.verbs[ride]] = partial(Picker._aim, targets={}, way=way)
        for action in self._deeds.get(self.unit, ()):
            verb, target = verb_of(action), getattr(action, "hex", None)
            if target is None:
                choices[picks.verbs[verb or ""]] = action
            else:
                (choices if verb is None else aimed[verb])[picks.hexes[target]] = action
        for verb, targets in aimed.items():
            choices[picks.verbs[verb]] = partial(Picker._aim, targets=targets)
        if len(stack) > 1:
            choices[picks.verbs[NEXT_UNIT]] = partial(Picker._select, stack=stack[1:])
        self._offer(choices, march)

    def _aim(self, verb: int, targets: Choices, way: int = 0) -> None:
        self.verb = self._picks.names[verb]
        self._offer(targets, way)
