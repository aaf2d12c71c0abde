"""Reinforcements that can never enter."""

from collections.abc import Iterable, Sequence

from sim.core.report import Report
from sim.engine import Position, unit_facts
from sim.rules.facts import Situation
from sim.rules.matching import Match
from sim.rules.wording import row_text

_MOST_SHOWN = 20


def check_arrivals(state: Position, unit_report: Report) -> None:
    rule = state.scenario.rules.data.reinforcements
    lost = [unit for unit in state.waiting if never_enters(state, unit)]
    for unit in lost[:_MOST_SHOWN]:
        never = f"{state.units[unit].id} can never enter"
        if rule and is_shut_out(state, unit):
            unit_report.warn(f"{never} where it is due: {rule.reason(row_text(rule))}", unit, "at")
        else:
            unit_report.warn(f"{never}: its side has no phase for that left in the game", unit, "arrives")


def never_enters(state: Position, unit: int) -> bool:
    return is_too_late(state, unit) or is_shut_out(state, unit)


def is_too_late(state: Position, unit: int) -> bool:
    """Whether the game ends before its side's next phase of reinforcement in which it is due."""
    scenario, side = state.scenario, state.units[unit].side
    if (scenario.deployments[unit].arrives or 0) > scenario.turns and not _may_be_called(state):
        return True
    last = max(number for number, phase in enumerate(scenario.rules.phases) if phase.places)
    return (state.turn, state.phasing, state.phase_number) > (scenario.turns, side, last)


def _may_be_called(state: Position) -> bool:
    return any(act.key == "enter" for act in state.scenario.rules.acts)


def is_shut_out(state: Position, unit: int) -> bool:
    """Whether the rule for entering fails at all its hexes, for reasons that play cannot change."""
    rule = state.scenario.rules.data.reinforcements
    if rule is None:
        return False
    fixed = {"region", "source", "side"}
    if not (state.scenario.rules.data.derived or any(change.features for change in state.scenario.changes)):
        fixed.add("hex")
    for cell in state.scenario.deployments[unit].cells:
        facts = unit_facts(state, unit, cell)
        may_hold = not rule.when or _any(rule.when, facts, fixed) is not False
        if may_hold and not _any(rule.unless, facts, fixed):
            return False
    return True


def _any(tests: Sequence[Match], facts: Situation, fixed: set[str]) -> bool | None:
    """None if it depends on keys other than the `fixed` ones."""
    answers = {_holds(test, facts, fixed) for test in tests}
    return True if True in answers else None if None in answers else False


def _all(answers: Iterable[bool | None]) -> bool | None:
    found = set(answers)
    return False if False in found else None if None in found else True


def _holds(test: Match, facts: Situation, fixed: set[str]) -> bool | None:
    answers: list[bool | None] = []
    for key, value in test.given():
        counts_fixed_hexes = (
            key == "count"
            and value.hexes is not None
            and all(fixed.issuperset(dict(each.given())) for each in value.hexes)
        )
        if key == "all":
            answers += [_holds(each, facts, fixed) for each in value]
        elif key == "not":
            answers.append(None if (found := _any(value, facts, fixed)) is None else not found)
        elif key in fixed or counts_fixed_hexes:
            answers.append(Match.model_construct(**{key: value}).holds(facts))
        else:
            answers.append(None)
    return _all(answers)
