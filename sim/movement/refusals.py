"""Why a unit cannot get somewhere."""

from itertools import pairwise

import numpy as np

from sim.board.board import Layer
from sim.core.errors import IllegalAction
from sim.core.reasons import Reason
from sim.movement.allowance import allowance_reasons
from sim.movement.steps import Walker
from sim.paths import BERTH, BLOCKED, DEAD_END, UNREACHED
from sim.position.basing import basing_refusals
from sim.position.lines import line_words, mark_ends, trail
from sim.position.lookup import hex_name
from sim.position.obstacles import why_avoided, why_strait_is_shut
from sim.position.overlays import Flags, enemy_zones, neutral_region
from sim.position.state import State
from sim.rules.facts import Situation
from sim.rules.procedures import SpecialMove


def why_not_end_in(state: State, unit: int, cell: int) -> IllegalAction:
    if state.profile[unit].pool:
        reasons = basing_refusals(state, unit, cell)
    else:
        reasons = []
        state.scenario.rules.stacking.evaluate(
            Situation(frozenset(), state.terrain.facts(cell)), reasons=reasons
        )
    return IllegalAction(f"{state.units[unit].id} has no room in {hex_name(state, cell)}", reasons)


def why_unreachable(state: State, unit: int, goal: int) -> IllegalAction:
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


def stopped_short(state: State, unit: int, path: list[int]) -> IllegalAction:
    """The refusal for a path that the unit cannot follow to its end."""
    walker, points = Walker.of(state, unit), state.scenario.points
    prices = walker.walk(path)
    here, there, spent = path[len(prices)], path[len(prices) + 1], sum(price.ticks for price in prices)
    refusal = f"{state.units[unit].id} cannot reach {hex_name(state, path[-1])}"
    reasons: list[Reason] = []
    if prices and prices[-1].ends_move:
        walker.price(path[len(prices) - 1], here, spent - prices[-1].ticks, len(prices) == 1, reasons)
        reasons += _dead_end(state, unit, walker, here) + allowance_reasons(state, unit)
        return IllegalAction(f"{refusal}, as its move would end in {hex_name(state, here)}", reasons)
    if obstacles := _obstacles(state, unit, walker, here, there):
        return IllegalAction(refusal, obstacles)
    if zone := walker.zone_refusal(here, there, not prices):
        return IllegalAction(refusal, [zone])
    for step in pairwise(path[: len(prices) + 2]):
        walker.price(*step, -walker.allowance - 2**40, False, reasons)  # priced as if it could pay
    left = f"the {points(walker.allowance - spent)} left in {hex_name(state, here)}"
    short = f"{left} will not pay for the step to {state.label(there)}"
    message = f"{refusal}: it has {points(walker.allowance)} MP, and {short}"
    return IllegalAction(message, dict.fromkeys(allowance_reasons(state, unit) + reasons))


def no_way(state: State, unit: int, goal: int) -> IllegalAction:
    """Cites what stands on the shortest line to the goal from all that the unit could ever reach."""
    walker, terrain = Walker.of(state, unit), state.terrain
    seeds = np.array([state.at[unit]], np.int32)
    open_country = terrain.cost_field(walker.cost_class).ticks_from(seeds, walker.flags) != UNREACHED
    anywhere = terrain.step_set(None, frozenset())
    no_flags = np.zeros_like(walker.flags)
    line = trail(terrain, anywhere, anywhere.hops(open_country, no_flags, None), no_flags, goal)
    reasons = [
        reason
        for here, there in pairwise(line)
        for reason in _dead_end(state, unit, walker, here) + _obstacles(state, unit, walker, here, there)
    ]
    if line and walker.flags[goal] & BERTH and (cargo := state.scenario.rules.data.cargo):
        reasons.append(cargo.reason("only a unit that can pay for the step this turn may board"))
    reasons = reasons or [state.scenario.rules.data.movement.reason("no hexes of the map lead there")]
    return IllegalAction(
        f"{state.units[unit].id} has no way to {hex_name(state, goal)}", dict.fromkeys(reasons)
    )


def _obstacles(state: State, unit: int, walker: Walker, here: int, there: int) -> list[Reason]:
    flags = walker.flags.item(there)
    if flags & BERTH:
        return []
    direction = state.terrain.grid.direction_of[there - here]
    bans = state.scenario.rules.bans["move"].refusals(state.terrain.step(walker.words, here, direction))
    return bans + ([why_blocked(state, unit, there)] if flags & BLOCKED else [])


def why_blocked(state: State, unit: int, cell: int) -> Reason:
    data, profile, name = state.scenario.rules.data, state.profile[unit], hex_name(state, cell)
    if (region := neutral_region(state, cell, profile.side)) and data.neutrals:
        return data.neutrals.reason(f"{name} is in neutral {region}, closed until war is declared")
    if state.scenario.profiles.layers[profile.layer].minds_straits:
        for reason in why_strait_is_shut(state, profile.side, cell):
            return reason
    if data.holdings and state.terrain.holdings[cell] and state.control[cell] != profile.side:
        return data.holdings.reason(f"{name} is closed until it is taken")
    whose = "an enemy" if state.enemy_holds(cell, profile.side) else "a friendly"
    return data.movement.reason(f"{whose} unit holds {name}")


def _dead_end(state: State, unit: int, walker: Walker, cell: int) -> list[Reason]:
    shut = walker.flags.item(cell) & DEAD_END and cell != state.at[unit]
    return why_strait_is_shut(state, state.profile[unit].side, cell) if shut else []


def why_no_ride(state: State, unit: int, move: SpecialMove, starts: Layer, goal: int) -> list[Reason]:
    """What stands on the shortest line that a ride could take if nothing barred it; none if there is none."""
    terrain, profile, ride = state.terrain, state.profile[unit], move.ride
    assert ride
    side, words = profile.side, line_words(state, profile.side, ride, profile.words)
    flags: Flags = np.zeros(len(state.control), np.uint8)
    mark_ends(state, side, ride, words, flags)
    steps = terrain.step_set(None, words, ride.steps)
    line = trail(terrain, steps, steps.hops(starts, flags, None), flags, goal)
    reasons = []
    if ride.range and len(line) - 1 > int(most := profile.values[ride.range]):
        reasons.append(move.reason(f"it is {len(line) - 1} hexes away, and {ride.range} is {most}"))
    for here, there in pairwise(line):
        if ride.bans:
            step = terrain.step(words, here, terrain.grid.direction_of[there - here])
            reasons += state.scenario.rules.bans[ride.bans].refusals(step)
        reasons += why_ride_avoids(state, side, move, there)
    return list(dict.fromkeys(reasons))


def why_ride_avoids(state: State, side: int, move: SpecialMove, cell: int) -> list[Reason]:
    avoid, zones = move.ride.avoid if move.ride else [], state.scenario.rules.data.zones
    reasons = why_avoided(state, side, move, avoid, cell)
    if not reasons and zones and "zones" in avoid and enemy_zones(state, side)[cell]:
        reasons.append(zones.reason(f"{hex_name(state, cell)} is in an enemy zone"))
    return reasons + (why_strait_is_shut(state, side, cell) if "straits" in avoid else [])
