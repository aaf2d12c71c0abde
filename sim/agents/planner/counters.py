"""Units as the kernels read them."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from sim.agents.planner.kernels.layout import FAR, NONE, UNIT, Records
from sim.agents.planner.terms import fighters_of
from sim.engine import RULES, TERRAIN, Position, cost_class, may_pass
from sim.rules.facts import UNSUPPLIED, Situation
from sim.rules.phases import PhaseRule
from sim.scenario.units import Profile, Unit


def may_exploit(state: Position, unit: int) -> bool:
    rules = state.scenario.rules.data.exploitation
    return rules is not None and not state.profile[unit].words.isdisjoint(rules.units)


def usual_counter(state: Position, side: int) -> Unit | None:
    """One of the side's commonest kind of unit, as the scenario lists them."""
    return state.cached(RULES, ("usual counter", side), _usual_counter, state, side)


def _usual_counter(state: Position, side: int) -> Unit | None:
    profile = state.scenario.profiles.of
    units = [unit for unit in state.scenario.units if unit.side == side and not profile(unit).pool]
    counts = Counter((profile(unit), unit.move_ticks) for unit in units)
    return max(units, key=lambda unit: counts[profile(unit), unit.move_ticks], default=None)


def unit_records(state: Position, units: Sequence[int]) -> Records:
    """With the fields that follow from each one's counter, words and damage, and its cell."""
    known: dict[object, bytes] = state.cached(TERRAIN, ("unit records", _later_phases(state)), dict)
    profile, damage, counters = state.profile, state.damage, state.units
    rows = []
    for unit in units:
        key = (counters[unit].id, profile[unit], damage[unit])
        rows.append(known.get(key) or known.setdefault(key, _record(state, unit)))
    records = np.frombuffer(bytearray().join(rows), UNIT)
    records["cell"] = np.frombuffer(state.at, np.int32).take(units)
    return records


def _record(state: Position, unit: int) -> bytes:
    counter, profile, record = state.units[unit], state.profile[unit], np.zeros(1, UNIT)
    row, hits = record[0], state.hits_left(unit)
    row["attack"], row["defense"] = attack, defense = float(state.strength(unit)), float(state.defense(unit))
    row["worth"] = worth = max(attack, (attack + defense) / 2)
    is_reduced = counter.reduced is not None and not state.damage[unit] and hits > 1 and attack
    row["step"] = worth * (1 - float(counter.reduced or 0) / attack if is_reduced else 1 / hits)
    row["speed"] = 1 / counter.move_ticks if counter.move_ticks else FAR
    row["size"], row["zone"] = profile.size, profile.zone_class
    row["costs"], row["fighter"] = cost_class(state, unit), fighters_of(state).number(profile)
    row["takes"], row["needs_supply"] = profile.takes_control, profile.needs_supply
    row["exploits"], row["afloat"] = (
        may_exploit(state, unit) and not profile.exploiting,
        bool(profile.assault),
    )
    row["unsupplied"] = UNSUPPLIED in profile.words
    row["pace_left"] = 1 if row["unsupplied"] else unsupplied_shares(state, profile)[0]
    fire = [each for each in state.scenario.rules.data.fire if may_pass(each.when, profile)]
    row["range"] = max((each.hexes for each in fire), default=1)
    row["least_range"] = max(2, min((each.least for each in fire), default=2))
    legs = supply.legs if (supply := state.scenario.rules.data.supply) else ()
    row["relay"] = any(not profile.words.isdisjoint([*leg.start_at, *leg.end_at]) for leg in legs)
    marches = _marches(state, profile)
    row["marches"] = 1 + sum(phase.row.fresh for phase in marches[1:])
    later = state.scenario.rules.phases[state.phase_number + 1 :]
    row["later"] = sum(phase.row.fresh for phase in marches if any(phase is each for each in later))
    row["limbers"] = _limbers(state, profile)
    row["goal"] = row["strike"] = NONE
    return record.tobytes()


def _marches(state: Position, profile: Profile) -> list[PhaseRule]:
    """The phases of a turn in which such a unit could march."""
    return [
        phase
        for phase in state.scenario.rules.phases
        if phase.marches and not phase.exploits and may_pass(phase.row.units, profile)
    ]


def _later_phases(state: Position) -> int:
    """How many phases of marching are still to come in this turn."""
    return sum(
        [
            phase.marches and not phase.exploits
            for phase in state.scenario.rules.phases[state.phase_number + 1 :]
        ]
    )


def _limbers(state: Position, profile: Profile) -> bool:
    """Whether moving would keep such a unit from attacking."""
    rows = [row for row in state.scenario.rules.bans["attack"].rows if may_pass(row.when, profile)]
    return any(
        helps and "moved" in (test.this_turn or ()) for row in rows for test, helps in row.signed_tests()
    )


def unsupplied_shares(state: Position, profile: Profile) -> tuple[float, float]:
    """The shares of its allowance and of its attack that a unit keeps out of supply."""
    return state.cached(RULES, ("unsupplied shares", profile), _unsupplied_shares, state, profile)


def _unsupplied_shares(state: Position, profile: Profile) -> tuple[float, float]:
    rules, terrain = state.scenario.rules, state.scenario.terrain_on(1)
    hex = terrain.facts(int(terrain.present.argmax()))
    fed, starved = (
        Situation(words, hex, side=profile.values) for words in (profile.words, profile.words | {UNSUPPLIED})
    )
    pace, attack = (
        float(part.evaluate(starved, 12).value) / (float(part.evaluate(fed, 12).value) or 1)
        for part in (rules.allowance, rules.attack)
    )
    return pace, attack


def usual_profile(state: Position, unit: int) -> Profile:
    """The commonest kind of unit on this one's side."""
    counter = usual_counter(state, state.units[unit].side) or state.units[unit]
    return state.cached(RULES, ("printed profile", counter.id), state.scenario.profiles.of, counter)
