"""How many movement points a unit has."""

from array import array
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from sim.core.reasons import Reason
from sim.engine.facts import facts_of
from sim.engine.state.columns import ALL_SPENT
from sim.engine.state.position import Position

Mover = tuple[int, int, int, int, int]
"""Start, ticks left, cost class, overlay layer, and whether it may always go one hex."""


def full_allowance(state: Position, unit: int) -> int:
    """Ticks before any are spent."""
    known = state.profile[unit].allowances
    key = (state.units[unit].move_ticks, state.terrain.hex_kind_view[state.at[unit]])
    ticks = known.get(key)
    if ticks is None:
        ticks = known[key] = _judge(state, unit, None)
    return ticks


def ticks_left(state: Position, unit: int) -> int:
    left = full_allowance(state, unit) - state.spent[unit]
    if (fuel := state.units[unit].kind.range) is not None:
        left = min(left, fuel * state.scenario.catalog.ticks_per_point - state.flown[unit])
    return left if left > 0 else 0


def cost_class(state: Position, unit: int) -> int:
    profile = state.profile[unit]
    if profile.cost_class is not None:
        return profile.cost_class
    return state.scenario.catalog.cost_class(profile.words, full_allowance(state, unit))


def mover(state: Position, unit: int) -> Mover:
    start, left, kind, layer, at_least_one_hex = _mover_rows(state, (unit,))
    return start, left, kind, layer, at_least_one_hex


def movers(state: Position, units: Sequence[int]) -> NDArray[np.int32]:
    """A `Mover` a row."""
    return np.frombuffer(array("i", _mover_rows(state, units)), np.int32).reshape(-1, 5)


def _mover_rows(state: Position, units: Sequence[int]) -> list[int]:
    """Most units have spent nothing and share a known allowance; only the others need the full reckoning."""
    at, spent, profiles, counters = state.at, state.spent, state.profile, state.units
    minimum_move, kinds = state.scenario.rules.data.minimum_move is not None, state.terrain.hex_kind_view
    rows: list[int] = []
    for unit in units:
        profile, cell = profiles[unit], at[unit]
        left, kind = profile.allowances.get((counters[unit].move_ticks, kinds[cell])), profile.cost_class
        if left is None or kind is None or spent[unit] or profile.has_range:
            left, kind = ticks_left(state, unit), cost_class(state, unit)
        rows += (cell, left, kind, profile.layer, minimum_move and not spent[unit])
    return rows


def allowance_reasons(state: Position, unit: int) -> list[Reason]:
    scenario = state.scenario
    movement = scenario.rules.data.movement
    reasons: list[Reason] = []
    full, spent = _judge(state, unit, reasons), state.spent[unit]
    if spent >= ALL_SPENT:
        reasons.append(movement.reason("it has finished moving this turn"))
    elif spent:
        reasons.append(movement.reason(f"it has spent {scenario.points(spent)} MP this turn"))
    if ticks_left(state, unit) < full - spent:
        reasons.append(
            movement.reason(f"it has range left for {scenario.points(ticks_left(state, unit))} MP")
        )
    return reasons


def _judge(state: Position, unit: int, reasons: list[Reason] | None) -> int:
    rules, profile = state.scenario.rules, state.profile[unit]
    situation = facts_of(state, state.at[unit], profile, unit=unit)
    if profile.exploiting:
        refusals = rules.bans["exploit"].refusals(situation)
        if reasons is not None:
            reasons += refusals or rules.bans["exploit"].waivers(situation)
        if refusals:
            return 0
    points = rules.allowance.evaluate(situation, state.units[unit].move, reasons).value
    return min(state.scenario.ticks(points), ALL_SPENT - 1)
