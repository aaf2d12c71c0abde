"""The rules behind each refusal of a special move."""

from itertools import pairwise

import numpy as np

from sim.board.board import Layer
from sim.core.reasons import Reason
from sim.engine.codes import Code
from sim.engine.combat.attackers import attack_refusals
from sim.engine.movement.allowance import allowance_reasons, ticks_left
from sim.engine.movement.bookings import capacity_used, full_quotas, load_of
from sim.engine.movement.special import Trip
from sim.engine.movement.staging import assaulting
from sim.engine.overlays.flags import Flags
from sim.engine.overlays.lines import line_words, mark_ends
from sim.engine.overlays.zones import movement_zones
from sim.engine.state.columns import NONE
from sim.engine.state.lookup import hex_name
from sim.engine.state.position import Position
from sim.engine.wording.arrival import arrival_reasons
from sim.engine.wording.obstacles import why_avoided, why_strait_is_shut
from sim.rules.procedures import SpecialMove
from sim.rules.wording import row_text, tests_text

_COUNTED = {"units": "units", "strength": "factors"}


def special_move_reasons(trip: Trip, code: Code, goal: int) -> list[Reason]:
    state, move, unit = trip.state, trip.move, trip.unit
    match code:
        case "capacity":
            name = move.capacity or ""
            total = capacity_used(state, name) + load_of(state, unit, move.counts)
            limit = f"{name} is {trip.profile.values[name]} ({_COUNTED[move.counts]} a turn)"
            return [move.reason(f"{limit}, and this would make {total}")]
        case "not-for-unit":
            return [move.reason(row_text(move))]
        case "fee":
            fee, left = map(state.scenario.points, (trip.fee, ticks_left(state, unit)))
            effect = f"the fee is {'all its' if move.whole else fee} MP, and it has {left}"
            return [move.reason(effect), *allowance_reasons(state, unit)]
        case "quota":
            return [
                quota.reason(
                    f"at most {quota.limit} {_COUNTED[quota.counts]} a turn {way} {hex_name(state, cell)}"
                )
                for end, (way, cell) in enumerate((("from", state.at[unit]), ("to", goal)))
                for quota in full_quotas(state, unit, move, end, cell)
            ]
        case "no-start":
            where = (
                tests_text(move.start)
                or f"a step can be taken ({tests_text(move.ride.steps if move.ride else [])})"
            )
            leaving = f", after a march that leaves {state.scenario.points(trip.fee)} MP" * move.march
            avoided = _why_ride_avoids(state, trip.side, move, state.at[unit])
            return avoided or [move.reason(f"it must start where {where.removesuffix(' ()')}{leaving}")]
        case "no-line" if move.ride and (obstacles := _why_no_ride(state, unit, move, trip.starts(), goal)):
            return obstacles
        case "no-staging" if bans := _assault_bans(trip, goal):
            return bans
    effects = {
        "no-range": f"{move.ride and move.ride.range} is 0",
        "assaulting": "the unit is making an assault",
        "there-already": "it is there already",
        "wrong-target": f"{'an' if state.enemy_holds(goal, trip.side) else 'no'} enemy unit holds that hex",
        "wrong-end": f"it must end where {tests_text(move.end)}",
        "no-line": "no line leads there" if move.ride else "it cannot be done there",
        "neither-end": f"it must start or end where {tests_text(move.either)}",
        "overbooked": "as many units as the hex can hold will assault it already",
        "no-staging": "there is no open hex to assault it from",
    }
    return (
        [move.reason(effects[code])]
        if code in effects
        else arrival_reasons(state, code, unit, NONE, goal, "ride")
    )


def _assault_bans(trip: Trip, target: int) -> list[Reason]:
    state, profile, origins = trip.state, assaulting(trip.state, trip.unit, trip.move), [target]
    if profile.assault == "adjacent":
        origins = [cell for _, cell in state.terrain.neighbours(target) if trip.reached()[cell]]
    return list(
        dict.fromkeys(ban for cell in origins for ban in attack_refusals(state, profile, cell, target))
    )


def _why_no_ride(state: Position, unit: int, move: SpecialMove, starts: Layer, goal: int) -> list[Reason]:
    """What stands on the shortest line that a ride could take if nothing barred it; none if there is none."""
    terrain, profile, ride = state.terrain, state.profile[unit], move.ride
    assert ride
    side, words = profile.side, line_words(state, profile.side, ride, profile.words)
    flags: Flags = np.zeros(len(state.control), np.uint8)
    mark_ends(state, side, ride, words, flags)
    steps = terrain.step_set(None, words, ride.steps)
    line = steps.trail(starts, flags, None, goal)
    reasons = []
    if ride.range and len(line) - 1 > int(most := profile.values[ride.range]):
        reasons.append(move.reason(f"it is {len(line) - 1} hexes away, and {ride.range} is {most}"))
    for here, there in pairwise(line):
        if ride.bans:
            step = terrain.step(words, here, terrain.grid.direction_of[there - here])
            reasons += state.scenario.rules.bans[ride.bans].refusals(step)
        reasons += _why_ride_avoids(state, side, move, there)
    return list(dict.fromkeys(reasons))


def _why_ride_avoids(state: Position, side: int, move: SpecialMove, cell: int) -> list[Reason]:
    avoid, zones = move.ride.avoid if move.ride else [], state.scenario.rules.data.zones
    reasons = why_avoided(state, side, move, avoid, cell)
    minds_zones = zones and ("zones" in avoid or ("enemy-units" in avoid and zones.movement.stop))
    if not reasons and zones and minds_zones and movement_zones(state, side)[cell]:
        reasons.append(zones.reason(f"{hex_name(state, cell)} is in an enemy zone"))
    return reasons + (why_strait_is_shut(state, side, cell) if "straits" in avoid else [])
