"""How many movement points a unit has."""

from array import array
from collections.abc import Sequence
from struct import Struct

import numpy as np
from numpy.typing import NDArray

from sim.core.reasons import Reason
from sim.engine.facts import facts_of
from sim.engine.state.aspects import RULES
from sim.engine.state.columns import ALL_SPENT
from sim.engine.state.position import Position
from sim.scenario.scenario import Scenario

Mover = tuple[int, int, int, int, int]
"""Start, ticks left, cost class, overlay layer, and whether it may always go one hex."""
_ROW = Struct("5i")
_WORTH_GROUPING = 150  # units


def full_allowance(state: Position, unit: int) -> int:
    """Ticks before any are spent."""
    known = state.profile[unit].allowances
    key = (state.units[unit].move_ticks, state.terrain.hex_kind_view[state.at[unit]])
    ticks = known.get(key)
    if ticks is None:
        ticks, rules = _judge(state, unit, None), state.scenario.rules
        if not (rules.allowance.probes or rules.bans["exploit"].probes):
            known[key] = ticks
    return ticks


def ticks_left(state: Position, unit: int) -> int:
    left = full_allowance(state, unit) - state.spent[unit]
    if state.profile[unit].has_range and (fuel := state.units[unit].kind.range) is not None:
        left = min(left, fuel * state.scenario.catalog.ticks_per_point - state.flown[unit])
    return left if left > 0 else 0


def cost_class(state: Position, unit: int) -> int:
    profile = state.profile[unit]
    if profile.cost_class is not None:
        return profile.cost_class
    return state.scenario.catalog.cost_class(profile.words, full_allowance(state, unit))


def mover(state: Position, unit: int) -> Mover:
    """Most units share a known allowance; only the others need the full reckoning."""
    profile, cell, spent = state.profile[unit], state.at[unit], state.spent[unit]
    left = profile.allowances.get((state.units[unit].move_ticks, state.terrain.hex_kind_view[cell]))
    if left is None or (kind := profile.cost_class) is None or profile.has_range:
        left, kind = ticks_left(state, unit), cost_class(state, unit)
    elif spent:
        left = max(left - spent, 0)
    return cell, left, kind, profile.layer, profile.has_minimum_move and not spent


def movers(state: Position, units: Sequence[int]) -> NDArray[np.int32]:
    """A `Mover` a row."""
    if len(units) >= _WORTH_GROUPING and (rows := _by_groups(state, units)) is not None:
        return rows
    return _one_by_one(state, units)


def _one_by_one(state: Position, units: Sequence[int]) -> NDArray[np.int32]:
    rows = bytearray().join([_ROW.pack(*mover(state, unit)) for unit in units])
    return np.ndarray((len(units), 5), np.int32, rows)


def _by_groups(state: Position, units: Sequence[int]) -> NDArray[np.int32] | None:
    """Work out one row for all the fresh units that share an entry in `Profile.allowances`."""
    counters, kinds = state.scenario.units, state.terrain.hex_kind_view
    if len(state.units) > len(counters):
        return None
    printed = state.cached(RULES, "printed moves", _number_printed_moves, state.scenario)
    numbers = np.frombuffer(array("q", units), np.int64)
    cells, profiles, spent = (
        np.frombuffer(column, np.int32)[numbers] for column in (state.at, state.profile_number, state.spent)
    )
    keys = printed[numbers] * len(state.scenario.profiles.known) + profiles
    keys = np.where(spent, ~numbers, keys * len(state.terrain.catalog.hexes) + state.terrain.hex_kinds[cells])
    order = keys.argsort()
    keys = keys[order]
    is_first = np.concatenate(([True], keys[1:] != keys[:-1]))
    firsts = numbers[order[is_first]].tolist()
    shared = _one_by_one(state, firsts)
    for unit in firsts:
        profile = state.profile[unit]
        if profile.has_range or (counters[unit].move_ticks, kinds[state.at[unit]]) not in profile.allowances:
            return None
    rows = np.empty((len(units), 5), np.int32)
    rows[order] = shared.take(is_first.cumsum() - 1, axis=0)
    rows[:, 0] = cells
    return rows


def _number_printed_moves(scenario: Scenario) -> NDArray[np.intp]:
    """The same small number for the units that have the same printed allowance."""
    return np.unique([unit.move_ticks for unit in scenario.units], return_inverse=True)[1]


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
