"""Units as the kernels read them."""

from collections import Counter
from collections.abc import Sequence
from itertools import count
from typing import NamedTuple

import numpy as np

from sim.agents.planner.gaits import march_class, march_ticks
from sim.agents.planner.kernels.layout import FAR, NONE, UNIT, Records
from sim.agents.planner.sequence import phases_of
from sim.agents.planner.sights import fire_bits
from sim.agents.planner.terms import fighters_of, limbers
from sim.engine import ANYTHING, RULES, TERRAIN, Position, cost_class, may_pass
from sim.rules.facts import NOWHERE, UNSUPPLIED, Exact, Situation
from sim.rules.foresight import ABOUT_THE_COUNTER
from sim.rules.phases import PhaseRule
from sim.scenario.scenario import Scenario
from sim.scenario.units import Profile, Unit

_USUAL = 12  # stands for any allowance or strength


class _Marches(NamedTuple):
    """The phases of marching that are left of this turn; and, by side, those of its next turn."""

    later: tuple[PhaseRule, ...]
    usual: tuple[tuple[PhaseRule, ...], ...]


def may_exploit(state: Position, unit: int) -> bool:
    rules = state.scenario.rules.data.exploitation
    return rules is not None and not state.profile[unit].words.isdisjoint(rules.units)


def is_relay(state: Position, profile: Profile) -> bool:
    """Whether a leg of supply starts or ends at such a unit."""
    legs = supply.legs if (supply := state.scenario.rules.data.supply) else ()
    return any(not profile.words.isdisjoint([*leg.start_at, *leg.end_at]) for leg in legs)


def counters_in_play(scenario: Scenario) -> list[Unit]:
    """Without those that are due after the end, or that begin eliminated and cannot be rebuilt."""
    return scenario.shelf.answer("counters in play", _counters_in_play, scenario)


def _counters_in_play(scenario: Scenario) -> list[Unit]:
    rebuilds = (replacements := scenario.rules.data.replacements) and replacements.rebuild
    return [
        counter
        for counter, entry in zip(scenario.units, scenario.deployments, strict=True)
        if (entry.arrives or 0) <= scenario.turns and (rebuilds or not entry.eliminated)
    ]


def usual_counter(state: Position, side: int) -> Unit | None:
    """One of the side's commonest kind of unit, as the scenario lists them."""
    return state.cached(RULES, ("usual counter", side), _usual_counter, state, side)


def _usual_counter(state: Position, side: int) -> Unit | None:
    profile = state.scenario.profiles.of
    units = [
        unit for unit in counters_in_play(state.scenario) if unit.side == side and not profile(unit).pool
    ]
    counts = Counter((profile(unit), unit.move_ticks) for unit in units)
    return max(units, key=lambda unit: counts[profile(unit), unit.move_ticks], default=None)


def unit_records(state: Position, units: Sequence[int]) -> Records:
    """With the fields that follow from each one's counter, words and damage, and its cell."""
    varies = any(phase.is_conditional for phase in state.scenario.rules.phases)
    marches = state.cached(ANYTHING if varies else RULES, ("marches", state.phase), _marches_ahead, state)
    known: dict[object, bytes] = state.cached(TERRAIN, ("unit records", marches), dict)
    profile, damage, counters = state.profile, state.damage, state.units
    rows = []
    for unit in units:
        costs = cost_class(state, unit) if profile[unit].cost_class is None else NONE
        key = (counters[unit].id, profile[unit], damage[unit], costs)
        rows.append(known.get(key) or known.setdefault(key, _record(state, unit, marches)))
    records = np.frombuffer(bytearray().join(rows), UNIT)
    records["cell"] = np.frombuffer(state.at, np.int32).take(units)
    return records


def _record(state: Position, unit: int, marches: _Marches) -> bytes:
    counter, profile, record = state.units[unit], state.profile[unit], np.zeros(1, UNIT)
    row, hits = record[0], state.hits_left(unit)
    stamina = _stamina(state, unit) if state.scenario.rules.data.duel else 1
    attack, defense = float(state.strength(unit)) * stamina, float(state.defense(unit)) * stamina
    row["attack"], row["defense"], row["hits"] = attack, defense, hits
    row["worth"] = worth = max(attack, (attack + defense) / 2)
    is_reduced = counter.reduced is not None and not state.damage[unit] and hits > 1 and attack
    row["step"] = worth * (1 - float(counter.reduced or 0) / attack if is_reduced else 1 / hits)
    row["speed"] = 1 / ticks if (ticks := march_ticks(state, unit)) else FAR
    row["size"], row["zone"] = profile.size, profile.zone_class
    row["costs"], row["retreats"] = march_class(state, unit), cost_class(state, unit)
    row["fighter"] = fighters_of(state).number(profile)
    row["takes"], row["needs_supply"] = profile.takes_control, profile.needs_supply
    row["exploits"], row["afloat"] = (
        may_exploit(state, unit) and not profile.exploiting,
        bool(profile.assault),
    )
    row["unsupplied"] = UNSUPPLIED in profile.words
    row["pace_left"] = 1 if row["unsupplied"] else unsupplied_shares(state, profile, counter.move)[0]
    row["fires"] = fire_bits(state, Situation(profile.words, NOWHERE), ABOUT_THE_COUNTER)
    row["relay"] = is_relay(state, profile)
    later, usual = (
        [phase.row.fresh for phase in phases if may_pass(phase.row.units, profile)]
        for phases in (marches.later, marches.usual[profile.side])
    )
    row["marches"], row["later"], row["limbers"] = 1 + sum(usual[1:]), sum(later), limbers(state, profile)
    row["goal"] = row["strike"] = NONE
    return record.tobytes()


def _stamina(state: Position, unit: int) -> float:
    """In a duel, hits left and damage done count as strength does. This is against the mean unit's."""
    kinds = [counter.kind for counter in state.scenario.units]
    usual = sum([kind.hits * kind.damage for kind in kinds]) / max(len(kinds), 1)
    return state.hits_left(unit) * state.units[unit].kind.damage / (usual or 1)


def _marches_ahead(state: Position) -> _Marches:
    def marching(turn: int, side: int, first: int = 0) -> tuple[PhaseRule, ...]:
        return tuple([phase for phase in phases_of(state, turn, side, first) if phase.marches])

    turns = [state.turn + (side <= state.phasing) for side in range(len(state.forces))]
    return _Marches(
        marching(state.turn, state.phasing, state.phase_number + 1), tuple(map(marching, turns, count()))
    )


def unsupplied_shares(state: Position, profile: Profile, move: Exact = _USUAL) -> tuple[float, float]:
    """The shares of its allowance and of its attack that a unit keeps out of supply."""
    return state.cached(RULES, ("unsupplied shares", profile, move), _unsupplied_shares, state, profile, move)


def _unsupplied_shares(state: Position, profile: Profile, move: Exact) -> tuple[float, float]:
    rules, terrain = state.scenario.rules, state.scenario.terrain_on(1)
    hex = terrain.facts(int(terrain.present.argmax()))
    fed, starved = (
        Situation(words, hex, side=profile.values) for words in (profile.words, profile.words | {UNSUPPLIED})
    )
    pace, attack = (
        max(float(part.evaluate(starved, start).value), 0) / float(part.evaluate(fed, start).value or start)
        for part, start in ((rules.allowance, move or _USUAL), (rules.attack, _USUAL))
    )
    return pace, attack


def usual_profile(state: Position, unit: int) -> Profile:
    """The commonest kind of unit on this one's side."""
    counter = usual_counter(state, state.units[unit].side) or state.units[unit]
    return state.cached(RULES, ("printed profile", counter.id), state.scenario.profiles.of, counter)
