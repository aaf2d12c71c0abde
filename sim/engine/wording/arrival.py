"""The rules behind each code of `why_not_enter` and `why_not_stop`."""

from sim.core.errors import IllegalAction
from sim.core.reasons import Reason
from sim.core.words import listed
from sim.engine.arrival import Way, bans_on, step_bans
from sim.engine.basing import based_with, fits, limits_at, of_its_kind
from sim.engine.cargo import carrier_for
from sim.engine.codes import Code
from sim.engine.facts import unit_facts
from sim.engine.movement.retreats import Flight, retreat_codes
from sim.engine.stacking import broken_caps
from sim.engine.state.columns import ASHORE
from sim.engine.state.lookup import hex_name
from sim.engine.state.position import Position
from sim.engine.wording.obstacles import why_avoided, why_strait_is_shut
from sim.rules.wording import row_text, tests_text

_CLOSED = {  # the section of the rules to cite, and its effect
    "enemy-held": ("movement", "an enemy unit holds {name}"),
    "friend-held": ("movement", "a friendly unit holds {name}"),
    "enemy-controlled": ("movement", "the enemy controls {name}"),
    "holding": ("holdings", "{name} is closed until it is taken"),
    "hidden": ("fog", "something hidden has barred {name} this turn"),
    "locked": ("zones", "a unit that starts in an enemy zone cannot move"),
    "zone-to-zone": ("zones", "no step from one enemy zone straight into another"),
    "in-zone": ("zones", "{name} is in an enemy zone"),
    "no-further": ("retreats", "{name} is no further from the battle"),
    "no-resting": ("retreats", "it may end only where {end}"),
    "costlier": ("retreats", "another way costs fewer steps"),
    "dead-end": ("retreats", "the retreat could not go on from {name}"),
}


def arrival_reasons(state: Position, code: Code, unit: int, here: int, cell: int, way: Way) -> list[Reason]:
    rules, profile, name = state.scenario.rules, state.profile[unit], hex_name(state, cell)
    data, reasons = rules.data, list[Reason]()
    match code:
        case "banned":
            boarding = way == "march" and carrier_for(state, unit, cell) != ASHORE
            return [
                ban for each in bans_on(way) for ban in step_bans(state, unit, here, cell, each, boarding)
            ]
        case "cannot-stand" | "no-stopping":
            return rules.bans["move" if code == "cannot-stand" else "stop"].refusals(
                unit_facts(state, unit, cell)
            )
        case "no-room":
            caps = broken_caps(state, profile, cell, state.holders(cell))
            rules.stacking.evaluate(unit_facts(state, unit, cell), reasons=reasons)
            return [cap.reason(f"at most {cap.limit} of {listed(cap.units)}") for cap in caps] or reasons
        case "no-entry" if data.reinforcements:
            return [data.reinforcements.reason(row_text(data.reinforcements))]
        case "no-base":
            return basing_refusals(state, unit, cell)
        case "strait":
            return why_strait_is_shut(state, profile.side, here)
        case "neutral" | "not-own-hex":
            return why_avoided(state, profile.side, data.movement, ["uncontrolled"], cell)
    section, effect = _CLOSED[code]
    rule, end = getattr(data, section), tests_text(data.retreats.end) if code == "no-resting" else ""
    return [rule.reason(effect.format(name=name, end=end))] if rule else []


def why_no_retreat(state: Position, unit: int, flight: Flight) -> str:
    """The cause of a unit's loss, with what closes each of its neighbours."""
    codes = {} if state.profile[unit].assault else retreat_codes(state, unit, flight)
    reasons = [
        r
        for cell, code in codes.items()
        if code
        for r in arrival_reasons(state, code, unit, state.at[unit], cell, flight.way)
    ]
    return str(IllegalAction("it could not retreat", dict.fromkeys(reasons)))


def basing_refusals(state: Position, unit: int, cell: int) -> list[Reason]:
    basing, pool = state.scenario.rules.data.basing, state.profile[unit].pool
    assert basing
    if fits(state, unit, cell):
        return [basing.reason("the enemy controls this base")]
    based, reasons = based_with(state, unit, cell), []
    for row in limits_at(state, cell, pool):
        limit = f"{row.limit} factor{'s' * (row.limit != 1)} of {' or '.join(row.holds) or pool}"
        excess = (
            f"not {sum(map(state.strength, based))}" if of_its_kind(state, row, based) else "and no other"
        )
        reasons.append(row.reason(f"bases at most {limit}, {excess}"))
    return reasons or [basing.reason(f"this hex is no base for {pool}")]
