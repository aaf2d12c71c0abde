"""Why a special move cannot be made."""

from typing import TYPE_CHECKING

from sim.core.errors import IllegalAction
from sim.core.reasons import Reason
from sim.movement.allowance import allowance_reasons, ticks_left
from sim.movement.refusals import why_no_ride, why_not_end_in, why_ride_avoids
from sim.position.attacks import attack_refusals
from sim.position.lookup import hex_name
from sim.rules.wording import match_text, tests_text

if TYPE_CHECKING:
    from sim.movement.special import Trip

_COUNTED = {"units": "units", "strength": "factors"}


def why_not(trip: "Trip", goal: int) -> IllegalAction:
    state, move, unit = trip.state, trip.move, trip.unit
    full = [
        quota.reason(f"at most {quota.limit} {_COUNTED[quota.counts]} a turn {way} {hex_name(state, cell)}")
        for quota in move.quotas
        for way, cell in (("from", state.at[unit]), ("to", goal))
        if trip.quota_full(quota, way)[cell]
    ]
    reasons = _why_never(trip) or full or _why_no_start(trip) or _why_no_end(trip, goal)
    if not reasons:
        return why_not_end_in(state, unit, goal)
    return IllegalAction(f"{state.units[unit].id} cannot go to {hex_name(state, goal)} by {move.id}", reasons)


def _why_never(trip: "Trip") -> list[Reason]:
    state, move, values = trip.state, trip.move, trip.profile.values
    match trip.refusal():
        case "capacity":
            name = move.capacity or ""
            limit = f"{name} is {values[name]} ({_COUNTED[move.counts]} a turn)"
            return [move.reason(f"{limit}, and this would make {trip.used(name) + trip.amount(move.counts)}")]
        case "range":
            return [move.reason(f"{move.ride and move.ride.range} is 0")]
        case "unit" if trip.profile.assault:
            return [move.reason("the unit is making an assault")]
        case "unit":
            terms = [f"only if {tests_text(move.when)}"] * bool(move.when)
            return [move.reason(", and ".join(terms + [f"not if {match_text(t)}" for t in move.unless]))]
        case "fee":
            fee, left = map(state.scenario.points, (trip.fee, ticks_left(state, trip.unit)))
            effect = f"the fee is {'all its' if move.whole else fee} MP, and it has {left}"
            return [move.reason(effect), *allowance_reasons(state, trip.unit)]
    return []


def _why_no_start(trip: "Trip") -> list[Reason]:
    state, move = trip.state, trip.move
    if len(trip.starts()):
        return []
    where = (
        tests_text(move.start) or f"a step can be taken ({tests_text(move.ride.steps if move.ride else [])})"
    )
    fee = f", after a march that leaves {state.scenario.points(trip.fee)} MP" * move.march
    avoided = why_ride_avoids(state, trip.side, move, state.at[trip.unit])
    return avoided or [move.reason(f"it must start where {where.removesuffix(' ()')}{fee}")]


def _why_no_end(trip: "Trip", goal: int) -> list[Reason]:
    state, move, starts = trip.state, trip.move, trip.starts()
    held = state.enemy_holds(goal, trip.side)
    if goal == state.at[trip.unit] and (move.ride or move.status in trip.profile.words):
        return [move.reason("it is there already")]
    if move.target != "any" and held != (move.target == "enemy"):
        return [move.reason(f"{'an' if held else 'no'} enemy unit holds that hex")]
    if not trip.where(move.end)[goal]:
        return [move.reason(f"it must end where {tests_text(move.end)}")]
    if not trip.spread(starts)[goal]:
        obstacles = why_no_ride(state, trip.unit, move, trip.layer(starts), goal) if move.ride else []
        return obstacles or [move.reason("no line leads there" if move.ride else "it cannot be done there")]
    if not trip.ends_from(starts)[goal]:
        return [move.reason(f"it must start or end where {tests_text(move.either)}")]
    return _why_no_assault(trip, goal) if held else []


def _why_no_assault(trip: "Trip", target: int) -> list[Reason]:
    state = trip.state
    if trip.is_overbooked(target):
        return [trip.move.reason("as many units as the hex can hold will assault it already")]
    origins = [target]
    if trip.assaulting.assault == "adjacent":
        reached = trip.spread(trip.starts())
        origins = [cell for _, cell in state.terrain.neighbours(target) if reached[cell]]
    bans = [ban for cell in origins for ban in attack_refusals(state, trip.assaulting, cell, target)]
    return list(dict.fromkeys(bans)) or [trip.move.reason("there is no open hex to assault it from")]
