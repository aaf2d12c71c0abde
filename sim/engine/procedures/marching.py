"""Moves under a unit's own power."""

from sim.engine.arrival import why_closed
from sim.engine.codes import Refused
from sim.engine.movement.allowance import ticks_left
from sim.engine.movement.listing import why_not_move
from sim.engine.movement.routes import plan_move
from sim.engine.movement.steps import walk_along
from sim.engine.orders import Parts
from sim.engine.procedures.changes import eliminate, relocate
from sim.engine.procedures.referee import Deed, Referee
from sim.engine.state.columns import ALL_SPENT, ASHORE, BUMPED
from sim.engine.state.position import Position


def plan_march(state: Position, move: Parts) -> Deed:
    _, unit, cell, _, _, via = move
    if code := why_not_move(state, unit):
        raise Refused(code, unit)
    path, ticks = plan_move(state, unit, cell, via)
    # Step by step, if something hidden could stop it or it might be left with a part of its move.
    if state.scenario.friends_matter and (state.knowledge or ticks < ticks_left(state, unit)):
        return lambda referee: _walk(referee, unit, path)
    return lambda referee: march(referee, unit, path, "move", ticks)


def march(
    referee: Referee, unit: int, path: list[int], by: str, ticks: int, taking: list[int] | None = None
) -> None:
    """A move that leaves the unit nothing to spend."""
    referee.state.has_moved[unit] = True  # first, so that the listing of the others' moves is kept
    left = max(ticks_left(referee.state, unit) - ticks, 0) * (by == "move") if referee.state.unspent else 0
    relocate(referee, unit, path, by, ticks, taking)
    spend(referee, unit, ticks, True, left)


def _walk(referee: Referee, unit: int, path: list[int]) -> None:
    """Follow a path that was planned on what the side knew, as far as the truth allows."""
    state, fog = referee.state, referee.state.scenario.rules.data.fog
    prices = walk_along(state, unit, path, is_open=not state.knowledge)
    ticks, ends_move = sum(price.ticks for price in prices), bool(prices) and prices[-1].ends_move
    if prices:
        relocate(referee, unit, path[: len(prices) + 1], "move", ticks)
    if fog and len(prices) < len(path) - 1:
        here, before = path[len(prices) : len(prices) + 2]
        ticks += state.scenario.ticks(fog.blocked_cost)
        stopped = {"event": "stopped", "unit": state.units[unit].id, "hex": state.label(here)}
        referee.tell(stopped if ends_move else stopped | {"before": state.label(before)}, state.phasing)
        if not ends_move and why_closed(state, state.profile[unit], before) == "enemy-held":
            state.barred[before] = BUMPED
    spend(referee, unit, ticks, ends_move)


def spend(referee: Referee, unit: int, ticks: int, ends_move: bool, left: int | None = None) -> None:
    """Charge a unit for what it has just done, then refuel it or, out of range, lose it."""
    state = referee.state
    fuel = state.units[unit].kind.range if state.profile[unit].has_range else None
    if fuel is not None:
        state.flown[unit] = 0 if _refuels(state, unit) else state.flown[unit] + ticks
    state.spent[unit] += max(ticks, 1)  # so that free steps cannot go on for ever
    if state.unspent:
        state.unspent[unit] = ticks_left(state, unit) if left is None else left
    if ends_move or not state.scenario.rules.data.movement.in_parts or not ticks_left(state, unit):
        state.spent[unit], state.has_moved[unit] = ALL_SPENT, True
    if fuel is not None and state.flown[unit] >= state.scenario.ticks(fuel):
        eliminate(referee, unit, "out of range")


def _refuels(state: Position, unit: int) -> bool:
    cell = state.at[unit]
    return state.carrier[unit] != ASHORE or bool(
        state.terrain.holdings[cell] and state.control[cell] == state.phasing
    )
