"""The exact chances of a roll that has yet to be made."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from fractions import Fraction

from sim.core.reasons import Reason
from sim.core.words import counted, percent
from sim.engine import (
    Battle,
    Due,
    Engagement,
    Position,
    attrition_result,
    contact,
    opening_round,
    roll_modifier,
    unit_number,
)
from sim.game.actions import Action, Attack, Attrition, Resolve
from sim.game.questions import Questions, position_of
from sim.game.spelling import parse_choice, parse_hexes
from sim.web.closed import cited_once
from sim.web.endings import duel_meanings, meanings_of
from sim.web.english import with_and
from sim.web.figures import decimal, points, quantity, toll
from sim.web.forfeits import spent_by_attack, spent_by_attrition
from sim.web.pictures import Json


def forecast(seen: Questions, action: Action) -> Json | None:
    """For an action that rolls with no attack being planned on the page."""
    state = position_of(seen)
    if isinstance(action, Attrition):
        return _about_attrition(state, action.front)
    task = state.task
    if isinstance(action, Resolve) and task and task.kind == Due.OPEN_BATTLE:
        units, cells, picked = Battle.of(task.units, task.values)
        hexes = tuple(map(state.label, cells))
        return about_attack(
            seen, Attack(state.ids(units), hexes, action.column, action.table, state.ids(picked))
        )
    return None


def about_attack(seen: Questions, attack: Attack, in_earnest: bool = True) -> Json:
    """Exact odds. If it is meant `in_earnest`, also what it would use up."""
    odds = seen.odds(attack.units, attack.hex, attack.column, attack.table, attack.defenders)
    state = position_of(seen)
    units, picked = (tuple(unit_number(state, id) for id in ids) for ids in (attack.units, attack.defenders))
    battle, notes = Battle(units, tuple(parse_hexes(state, attack.hex)), picked), []
    if state.scenario.rules.data.duel:
        meanings = duel_meanings(state, units[0], battle.cells[0])
    else:
        engagement, choice = (
            battle.engagement(state),
            parse_choice(state, battle, attack.column, attack.table),
        )
        meanings, notes = meanings_of(engagement, choice), list(_notes(engagement, choice, in_earnest))
    ours, theirs = odds.expected_losses
    return {
        "forces": f"Attack {decimal(odds.attack)} against defense {decimal(odds.defense)}",
        "column": odds.column,
        "outcomes": _outcomes(odds.outcomes, meanings),
        "final": _outcomes(odds.final, meanings) if odds.final != odds.outcomes else [],
        "expected": f"Expected strength lost: yours {decimal(ours)}, theirs {decimal(theirs)}",
        "warnings": spent_by_attack(seen, battle) if in_earnest else [],
        "notes": notes,
        "reasons": cited_once(odds.reasons),
    }


def _notes(engagement: Engagement, choice: int, in_earnest: bool) -> Iterator[str]:
    state, rules = engagement.state, engagement.state.scenario.rules
    table = rules.tables[opening_round(engagement, choice).table]
    if len(rules.tables) > 1:
        yield f"On the {table.row}."
    if any(act.key == "roll" for result in table.results.values() for act in result.acts("")):
        yield "The expected losses leave out any further roll that a result calls for."
    if spared := [unit for unit, fire in engagement.firing.items() if not fire.suffers]:
        yield f"Firing from a distance, and spared the result: {with_and(state.ids(spared))}."
    if in_earnest and rules.data.overrun and state.phase.declares:
        yield (
            f"It costs {points(rules.data.overrun.cost)} MP more than entering. If the hex is emptied, "
            "the attackers enter it and may move on; otherwise their move ends."
        )


def _about_attrition(state: Position, front: str) -> Json:
    rules, touching = (
        state.scenario.rules.data.attrition,
        contact(state, list(state.scenario.fronts).index(front)),
    )
    assert rules
    reasons: list[Reason] = list(touching.barred)
    factors = sum(map(state.strength, touching.units))
    modifier = roll_modifier(state, state.phasing, touching.cells, factors, reasons)
    chances: dict[tuple[int, int], Fraction] = defaultdict(Fraction)
    for roll, chance in rules.roll_chances.items():
        chances[attrition_result(state, touching, factors, roll + modifier)] += chance
    counters, hexes = (sum(result[part] * chance for result, chance in chances.items()) for part in (0, 1))
    return {
        "forces": f"{counted(len(touching.units), 'unit')} in contact",
        "column": quantity(factors, "factor"),
        "outcomes": _outcomes({toll(*result): chance for result, chance in chances.items()}, {}),
        "final": [],
        "expected": f"Expected enemy losses: counters {decimal(counters)}, hexes {decimal(hexes)}",
        "warnings": spent_by_attrition(state, list(state.scenario.fronts).index(front)),
        "reasons": cited_once(reasons),
    }


def _outcomes(chances: Mapping[str, Fraction], meanings: Mapping[str, str]) -> list[Json]:
    return [
        {
            "name": name,
            "meaning": meanings.get(name, ""),
            "chance": float(chance),
            "percent": percent(chance, 0),
            "exact": str(chance),
        }
        for name, chance in chances.items()
    ]
