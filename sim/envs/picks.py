"""Spelling each legal action as a few picks from one fixed list: the hexes, then the verbs."""

import operator
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sim.core.errors import InputError
from sim.engine import OFF_MAP, Ints, Orders, order, parts_of
from sim.game import actions
from sim.game.actions import Action
from sim.game.game import View
from sim.game.questions import position_of
from sim.game.spelling import LegalActions, spell
from sim.scenario.scenario import Scenario

NEXT_UNIT, REINFORCEMENT = "next-unit", "reinforcement"
_VERBS = ("end-phase", "resolve", "decline", NEXT_UNIT, REINFORCEMENT, "lose", "attack", "exploit")

Choices = dict[int, "Action | Callable[[], Choices] | Marches"]
"""Each open pick, with the action that it completes or the way to the picks that follow it."""
Marches = int
"""The order for a unit's moves of one kind, which lacks only the cell. They are too many to spell."""


def buildable_types(scenario: Scenario) -> list[str]:
    production = scenario.rules.data.production
    return list(dict.fromkeys(type for row in production.builds for type in row.turns)) if production else []


def is_generated(scenario: Scenario) -> bool:
    """One of a family with many maps, all of which must have the same planes and picks."""
    return scenario.source.get("meta", {}).get("generated") is True


def meta_names(scenario: Scenario, key: str, example: str) -> list[str]:
    listed = scenario.source.get("meta", {}).get(key, [])
    if not (isinstance(listed, list) and all(isinstance(name, str) for name in listed)):
        raise InputError.of(f'should be a list, like ["{example}"]', place=f"meta.{key}")
    return listed


def _resolution(table: str | None, column: str | None) -> str:
    return ":".join(filter(None, ("resolve", table, column)))


def _resolutions(scenario: Scenario) -> Iterator[str]:
    """Each table, and each column where the attacker may lower the odds."""
    data = scenario.rules.data
    for name, table in zip([None, *data.tables], scenario.rules.tables, strict=False):
        for column in (None, *(table.columns if data.combat.lower_column else ())):
            yield _resolution(name, column)


def _verb(action: Action) -> str | None:
    """None where the hex says it all: no unit is ever offered two such actions for one hex."""
    match action:
        case actions.Move() | actions.Retreat() | actions.Advance() | actions.Place():
            return None
        case actions.Commit():
            return "attack"
        case actions.Resolve():
            return _resolution(action.table, action.column)
        case actions.SpecialMove():
            return f"by:{action.by}"
        case actions.Build():
            return f"build:{action.type}"
        case actions.Attrition():
            return f"attrition:{action.front}"
        case actions.DeclareWar():
            return f"declare-war:{action.region}"
    return action.kind


def _actor(action: Action) -> str | None:
    return action.units[0] if isinstance(action, actions.Attack) else getattr(action, "unit", None)


class Picks:
    """A scenario's list. The hex at `[row, column]` is pick `row * columns + column`."""

    def __init__(self, scenario: Scenario) -> None:
        data, board = scenario.rules.data, scenario.board
        rides = meta_names(scenario, "special_moves", "rail") if is_generated(scenario) else []
        self.aimed_verbs = (
            "attack",
            "exploit",
            *(f"by:{id}" for id in dict.fromkeys([*rides, *(move.id for move in data.special_move)])),
            *["exit"] * bool(data.exit),
            *["replace"] * bool(data.replacements),
        )
        verbs = dict.fromkeys([
            *_VERBS,
            *self.aimed_verbs,
            *(f"build:{type}" for type in buildable_types(scenario)),
            *(f"attrition:{front}" for front in (scenario.fronts if data.attrition else ())),
            *(f"declare-war:{region}" for region in sorted(scenario.neutral)),
            *_resolutions(scenario),
            *["declare"] * (data.combat.declared is not None),
        ])  # fmt: skip
        labels = [board.label(row, column) for row, column in np.ndindex(board.grid.shape)]
        self.names = (*labels, *verbs)
        self.hexes = {label: pick for pick, label in enumerate(labels)}
        self.verbs = {verb: pick for pick, verb in enumerate(verbs, len(labels))}
        self.cells = board.grid.cells.ravel()
        self.of_cell = np.zeros(board.grid.size, np.intp)
        self.of_cell[self.cells] = range(len(labels))

    def number(self, pick: Any) -> int:
        try:
            number = operator.index(pick)
        except TypeError:
            number = -1
        if not 0 <= number < len(self.names):
            last = len(self.names) - 1
            raise InputError.of(f"an action should be a whole number from 0 to {last}, not {pick!r:.60}")
        return number


class Picker:
    """One decision, part spelt. No pick can be taken back, so every run of picks ends in an action."""

    def __init__(self, picks: Picks, view: View) -> None:
        self._picks, self._view, self._state = picks, view, position_of(view)
        self.unit: int | None = None
        self.hex: int | None = None  # the pick for the selected unit's or holding's hex
        self.verb: str | None = None  # one that awaits its hex
        self._offer(self._first_choices())

    def __contains__(self, pick: int) -> bool:
        return pick in self._choices

    def mask(self) -> NDArray[np.int8]:
        mask = np.zeros(len(self._picks.names), np.int8)
        mask[np.fromiter(self._choices, np.intp, len(self._choices))] = 1
        return mask

    def pick(self, pick: int) -> Action | None:
        """The action that an open pick completes, if it does."""
        outcome = self._choices[pick]
        if isinstance(outcome, Marches):
            whole = outcome + order(0, cell=self._picks.cells.item(pick))
            return spell(self._state.scenario, self._state.units, whole)
        if isinstance(outcome, Action):
            return outcome
        self._offer(outcome())
        return None

    def _offer(self, choices: Choices) -> None:
        """A lone pick that only leads to others is made at once."""
        self._choices = choices
        if len(choices) == 1:
            self.pick(next(iter(choices)))

    def _first_choices(self) -> Choices:
        picks, state = self._picks, self._state
        self._moves, others = self._listing()
        self._deeds: dict[int, list[Action]] = defaultdict(list)
        choices: Choices = {}
        builds: dict[int, Choices] = defaultdict(dict)
        for action in others:
            if (actor := _actor(action)) is not None:
                self._deeds[state.index[actor]].append(action)
            elif isinstance(action, actions.Build):
                builds[picks.hexes[action.hex]][picks.verbs[_verb(action) or ""]] = action
            else:
                choices[picks.verbs[_verb(action) or ""]] = action
        stacks: dict[int, list[int]] = defaultdict(list)
        for unit in sorted({*self._deeds, *(self._moves.movers() if self._moves else ())}):
            stacks[state.at[unit]].append(unit)
        for cell, stack in stacks.items():
            hex = None if cell == OFF_MAP else picks.of_cell.item(cell)
            choices[picks.verbs[REINFORCEMENT] if hex is None else hex] = partial(self._select, hex, stack)
        for hex, orders in builds.items():
            choices[hex] = partial(self._select_holding, hex, orders, stacks.get(picks.cells.item(hex), ()))
        return choices

    def _listing(self) -> tuple[Orders | None, Iterable[Action]]:
        """The moves, without spelling out thousands of them; and the actions that are not moves."""
        listed = self._view.legal_actions()
        if isinstance(listed, LegalActions) and isinstance(listed.orders, Orders):
            return listed.orders, LegalActions(self._state, listed.orders.others)
        return None, listed

    def _select(self, hex: int | None, stack: Sequence[int]) -> Choices:
        picks = self._picks
        self.hex, self.unit = hex, stack[0]
        choices: Choices = {}
        aimed: dict[str, Choices] = defaultdict(dict)
        rides: dict[Marches, list[Ints]] = defaultdict(list)
        for marches, cells in self._moves.of_unit(self.unit) if self._moves else ():
            rides[marches].append(cells)
        for marches, parts in rides.items():
            if (option := parts_of(marches).option) < 0:
                choices |= self._destinations(marches, parts)
            else:
                ride = f"by:{self._state.scenario.rules.data.special_move[option].id}"
                choices[picks.verbs[ride]] = partial(self._aim_ride, ride, marches, parts)
        for action in self._deeds.get(self.unit, ()):
            verb, target = _verb(action), getattr(action, "hex", None)
            if target is None:
                choices[picks.verbs[verb or ""]] = action
            else:
                (choices if verb is None else aimed[verb])[picks.hexes[target]] = action
        for verb, targets in aimed.items():
            choices[picks.verbs[verb]] = partial(self._aim, verb, targets)
        if len(stack) > 1:
            choices[picks.verbs[NEXT_UNIT]] = partial(self._select, hex, stack[1:])
        return choices

    def _destinations(self, marches: Marches, parts: list[Ints]) -> Choices:
        return dict.fromkeys(self._picks.of_cell.take(np.concatenate(parts)).tolist(), marches)

    def _select_holding(self, hex: int, orders: Choices, stack: Sequence[int]) -> Choices:
        """In a phase of both building and moving, the hex selects its first unit as well."""
        self.hex = hex
        return orders | self._select(hex, stack) if stack else orders

    def _aim_ride(self, verb: str, marches: Marches, parts: list[Ints]) -> Choices:
        return self._aim(verb, self._destinations(marches, parts))

    def _aim(self, verb: str, targets: Choices) -> Choices:
        self.verb = verb
        return targets
