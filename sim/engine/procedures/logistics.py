"""Judging supply, and losing units to isolation."""

from collections.abc import Collection

from sim.engine.facts import unit_facts
from sim.engine.procedures.changes import eliminate
from sim.engine.procedures.referee import Referee, cited
from sim.engine.supply.tracing import levels
from sim.rules.facts import LIMITED_SUPPLY, UNSUPPLIED, Level

_WORDS: dict[Level, frozenset[str]] = {
    "full": frozenset(),
    "limited": frozenset({LIMITED_SUPPLY}),
    "none": frozenset({UNSUPPLIED}),
}
_ALL_WORDS = frozenset({LIMITED_SUPPLY, UNSUPPLIED})


def judge_supply(
    referee: Referee, side: int, at_set_up: bool = False, only: Collection[int] | None = None
) -> None:
    state = referee.state
    for unit, level in levels(state, side).items():
        if level != state.profile[unit].supply and (only is None or unit in only):
            state.reword(unit, _WORDS[level], _ALL_WORDS)
            referee.tell({"event": "supply", "unit": state.units[unit].id, "level": level}, side)
        if state.isolated[unit] and level != "none" and not at_set_up:
            state.isolated[unit] = 0


def isolate(referee: Referee) -> None:
    """At the end of a side's turn."""
    state, supply = referee.state, referee.state.scenario.rules.data.supply
    if supply is None or supply.isolation is None:
        return
    at_risk = [
        u for u in state.forces[state.phasing] if UNSUPPLIED in state.profile[u].words or state.isolated[u]
    ]
    now = levels(state, state.phasing) if at_risk else {}
    for unit in at_risk:
        if now.get(unit) != "none":
            state.isolated[unit] = 0
        elif UNSUPPLIED in state.profile[unit].words:
            situation = unit_facts(state, unit)
            turns = state.isolated[unit] = state.isolated[unit] + 1
            reprieves = [row for row in supply.isolation.spared if row.spares(situation, turns)]
            if reprieves:
                reasons = cited(row.reason("not eliminated by isolation") for row in reprieves)
                referee.announce(
                    {"event": "isolated", "unit": state.units[unit].id, "turns": turns, "reasons": reasons}
                )
            else:
                eliminate(
                    referee,
                    unit,
                    str(supply.isolation.reason("unsupplied at the start and the end of its turn")),
                )
