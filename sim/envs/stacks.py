"""What the planes say of units."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from sim.core.shelf import Shelf
from sim.engine import OFF_MAP, Position, ticks_left
from sim.envs.layout import Layout, squashed
from sim.envs.picks import buildable_types
from sim.rules.facts import UNSUPPLIED
from sim.scenario.scenario import Scenario

UNIT_COLUMNS = ("at", "profile_number", "damage", "spent", "has_moved", "has_fought", "flown")
"""With the terrain, all that a unit's facts depend on, unless its allowance tests the position."""
Condition = tuple[int, int, int, float, bool, int]
"""A unit, its profile and damage, the share of its move spent, whether it has fought, and its flight."""


class Stacks:
    """As one side sees them. `span` is the planes from its own units' first to the enemy's last."""

    def __init__(self, layout: Layout, scenario: Scenario, side: int) -> None:
        self._layout, self._side, self._known = layout, side, Shelf()
        types = scenario.rules.data.types
        counters: list[Any] = [*scenario.units, *(types[type] for type in buildable_types(scenario))]
        self.strength = float(max([counter.strength for counter in counters], default=0)) or 1
        self._move = float(max([counter.move for counter in counters], default=0)) or 1
        self._public = sum(f"enemy:{fact}" in layout.names for fact in layout.facts)
        self.span = slice(layout.names.index("own:units"), layout.names.index("enemy:units") + self._public)

    def of_unit(self, state: Position, unit: int) -> NDArray[np.float32]:
        condition = _condition(state, unit)
        return self._known.answer(condition, self._alone, state, condition)

    def of_hex(self, state: Position, cell: int) -> NDArray[Any]:
        stack = tuple([_condition(state, unit) for unit in state.stacks.get(cell, ())])
        return self._known.answer(stack, self._column, state, stack)

    def _alone(self, state: Position, condition: Condition) -> NDArray[np.float32]:
        return np.asarray(squashed(self._facts(state, condition)), np.float32)

    def _column(self, state: Position, stack: tuple[Condition, ...]) -> NDArray[Any]:
        totals = np.zeros(self.span.stop - self.span.start)
        for condition in stack:
            facts = self._facts(state, condition)
            if state.profile[condition[0]].side == self._side:
                totals[: len(facts)] += facts
            else:
                totals[-self._public :] += facts[: self._public]
        return np.asarray(self._layout.encoded(squashed(totals)), self._layout.dtype)

    def _facts(self, state: Position, condition: Condition) -> NDArray[np.float64]:
        """In the order of the layout's `facts`, and in typical amounts."""
        unit, _, _, moved, fought, flown = condition
        lasting = self._known.answer(condition[:3], self._lasting_facts, state, unit)
        fuel = state.units[unit].kind.range
        return np.array([*lasting, moved, fought, flown / state.scenario.ticks(fuel) if fuel else 0], float)

    def _lasting_facts(self, state: Position, unit: int) -> list[float]:
        counter, profile = state.units[unit], state.profile[unit]
        known = {
            "units": 1,
            f"type:{counter.type}": 1,
            "strength": float(state.strength(unit)) / self.strength,
            "defense": float(state.defense(unit)) / self.strength,
            "move": float(counter.move) / self._move,
            "damage": state.damage[unit] / counter.kind.hits,
            "unsupplied": UNSUPPLIED in profile.words,
            **{f"status:{status}": 1 for status in profile.statuses},
        }
        return [known.get(fact, 0) for fact in self._layout.facts[: self._public]]


def _condition(state: Position, unit: int) -> Condition:
    if state.at[unit] == OFF_MAP:
        return unit, state.profile_number[unit], state.damage[unit], 0, False, 0
    spent = state.spent[unit]
    left = 0 if state.has_moved[unit] or not spent else ticks_left(state, unit)
    moved = spent and 1 - left / (left + spent)
    fought = bool(state.has_fought[unit])
    return unit, state.profile_number[unit], state.damage[unit], moved, fought, state.flown[unit]
