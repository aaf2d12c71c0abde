"""Why a unit cannot get somewhere."""

from itertools import pairwise

import numpy as np

from sim.core.errors import IllegalAction
from sim.core.reasons import Reason
from sim.engine.arrival import why_not_enter
from sim.engine.cargo import places_free
from sim.engine.movement.allowance import allowance_reasons
from sim.engine.movement.steps import Walker, walk_along
from sim.engine.state.lookup import hex_name
from sim.engine.state.position import Position
from sim.engine.wording.arrival import arrival_reasons
from sim.engine.wording.obstacles import why_strait_is_shut
from sim.paths import BERTH, DEAD_END, UNREACHED


def why_unreachable(state: Position, unit: int, goal: int) -> IllegalAction:
    walker = Walker.of(state, unit)
    if not walker.allowance:
        return IllegalAction(f"{state.units[unit].id} has no MP", allowance_reasons(state, unit))
    flags = walker.flags.copy()
    if flags[goal] & BERTH:  # the route kernel knows no boarding, so go as far as a hex beside it
        field = state.terrain.cost_field(walker.cost_class)
        ways = [field.route(state.at[unit], beside, flags) for _, beside in state.terrain.neighbours(goal)]
        found = min(((way[0] + [goal], way[1]) for way in ways if way), key=lambda way: way[1], default=None)
    else:
        found = state.terrain.cost_field(walker.cost_class).route(state.at[unit], goal, flags)
    return stopped_short(state, unit, found[0]) if found else no_way(state, unit, goal)


def stopped_short(state: Position, unit: int, path: list[int]) -> IllegalAction:
    """The refusal for a path that the unit cannot follow to its end."""
    walker, points = Walker.of(state, unit), state.scenario.points
    prices = walk_along(state, unit, path)
    here, there, spent = path[len(prices)], path[len(prices) + 1], sum(price.ticks for price in prices)
    refusal = f"{state.units[unit].id} cannot reach {hex_name(state, path[-1])}"
    reasons: list[Reason] = []
    if prices and prices[-1].ends_move:
        walker.price(path[len(prices) - 1], here, spent - prices[-1].ticks, len(prices) == 1, reasons)
        reasons += _dead_end(state, unit, walker, here) + allowance_reasons(state, unit)
        return IllegalAction(f"{refusal}, as its move would end in {hex_name(state, here)}", reasons)
    if obstacles := _obstacles(state, unit, here, there):
        return IllegalAction(refusal, obstacles)
    for step in pairwise(path[: len(prices) + 2]):
        walker.price(*step, -walker.allowance - 2**40, False, reasons)  # priced as if it could pay
    left = f"the {points(walker.allowance - spent)} left in {hex_name(state, here)}"
    short = f"{left} will not pay for the step to {state.label(there)}"
    message = f"{refusal}: it has {points(walker.allowance)} MP, and {short}"
    return IllegalAction(message, dict.fromkeys(allowance_reasons(state, unit) + reasons))


def no_way(state: Position, unit: int, goal: int) -> IllegalAction:
    """Cites what stands on the shortest line to the goal from all that the unit could ever reach."""
    walker, terrain = Walker.of(state, unit), state.terrain
    seeds = np.array([state.at[unit]], np.int32)
    open_country = terrain.cost_field(walker.cost_class).ticks_from(seeds, walker.flags) != UNREACHED
    line = terrain.step_set(None, frozenset()).trail(open_country, np.zeros_like(walker.flags), None, goal)
    reasons = [
        reason
        for here, there in pairwise(line)
        for reason in _dead_end(state, unit, walker, here) + _obstacles(state, unit, here, there)
    ]
    if line and walker.flags[goal] & BERTH and (cargo := state.scenario.rules.data.cargo):
        reasons.append(cargo.reason("only a unit that can pay for the step this turn may board"))
    reasons = reasons or [state.scenario.rules.data.movement.reason("no hexes of the map lead there")]
    return IllegalAction(
        f"{state.units[unit].id} has no way to {hex_name(state, goal)}", dict.fromkeys(reasons)
    )


def _obstacles(state: Position, unit: int, here: int, there: int) -> list[Reason]:
    code = why_not_enter(state, unit, here, there, "march")
    if not code:
        return []
    return _full_carriers(state, unit, there) or arrival_reasons(state, code, unit, here, there, "march")


def _full_carriers(state: Position, unit: int, cell: int) -> list[Reason]:
    cargo, counter = state.scenario.rules.data.cargo, state.units[unit]
    return [
        cargo.reason(f"{carrier.id} has {free} of {carrier.kind.capacity} places free, and it needs {needs}")
        for other in state.stacks.get(cell, ())
        if cargo and (carrier := state.units[other]).side == counter.side
        if (needs := carrier.kind.carries.get(counter.type, 0)) > (free := places_free(state, other))
    ]


def _dead_end(state: Position, unit: int, walker: Walker, cell: int) -> list[Reason]:
    shut = walker.flags.item(cell) & DEAD_END and cell != state.at[unit]
    return why_strait_is_shut(state, state.profile[unit].side, cell) if shut else []
