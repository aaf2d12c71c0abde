"""Spelling each legal action as a few picks from one fixed list: the hexes, then the verbs."""

import operator
from collections.abc import Iterator
from typing import Any

import numpy as np

from sim.core.errors import InputError
from sim.core.shelf import Shelf
from sim.engine import NONE, RULES, Position, parts_of
from sim.game import actions
from sim.game.actions import Action
from sim.game.spelling import spell
from sim.scenario.scenario import Scenario

NEXT_UNIT, REINFORCEMENT = "next-unit", "reinforcement"
_VERBS = ("end-phase", "resolve", "decline", NEXT_UNIT, REINFORCEMENT, "lose", "attack", "exploit")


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


def verb_of(action: Action) -> str | None:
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
        self.by_cell: list[int] = self.of_cell.tolist()
        self._key = f"spellings with {self.verbs}"

    def spellings(self, state: Position) -> Shelf:
        """Where to keep what `spelling` says of a scenario's orders."""
        return state.cached(RULES, self._key, Shelf)

    def spelling(self, state: Position, order: int) -> tuple[int, int, int]:
        """An order's unit, and the picks for its verb and its hex. Any of them may be `NONE`."""
        parts, verb = parts_of(order), verb_of(spell(state.scenario, state.units, order))
        hex = NONE if parts.cell == NONE else self.by_cell[parts.cell]
        return parts.unit, NONE if verb is None else self.verbs[verb], hex

    def number(self, pick: Any) -> int:
        try:
            number = operator.index(pick)
        except TypeError:
            number = -1
        if not 0 <= number < len(self.names):
            last = len(self.names) - 1
            raise InputError.of(f"an action should be a whole number from 0 to {last}, not {pick!r:.60}")
        return number
