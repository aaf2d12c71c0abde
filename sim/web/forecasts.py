"""The exact chances of a roll that has yet to be made."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from fractions import Fraction

from sim.core.numbers import plain
from sim.core.reasons import Reason
from sim.core.words import counted, percent
from sim.engine import (
    Position,
    attrition_result,
    cell_number,
    check_battle,
    contact,
    explained,
    roll_modifier,
    unit_number,
)
from sim.game.actions import Action, Attrition, Resolve
from sim.game.questions import Questions, position_of
from sim.web.closed import cited_once
from sim.web.endings import duel_meanings, endings, meanings_of
from sim.web.figures import decimal, toll
from sim.web.forfeits import spent_by_attack, spent_by_attrition
from sim.web.pictures import Json


def forecast(seen: Questions, action: Action) -> Json | None:
    """For an action that rolls with no attack being planned on the page."""
    state = position_of(seen)
    if isinstance(action, Attrition):
        return _about_attrition(state, action.front)
    if isinstance(action, Resolve) and (battle := state.task):
        return about_attack(seen, [state.units[unit].id for unit in battle.units], state.label(battle.cell))
    return None


def about_attack(seen: Questions, units: Sequence[str], hex: str) -> Json:
    """Exact odds, or the refusal that the attack would meet."""
    odds, state = seen.odds(units, hex), position_of(seen)
    attackers, cell = [unit_number(state, id) for id in units], cell_number(state, hex)
    if state.scenario.rules.data.duel:
        meanings = duel_meanings(state, attackers[0], cell)
    else:
        with explained(state):
            check_battle(state, attackers, cell)
        meanings = meanings_of(state, endings(state, attackers, cell))
    ours, theirs = odds.expected_losses
    return {
        "forces": f"Attack {decimal(odds.attack)} against defense {decimal(odds.defense)}",
        "column": odds.column,
        "outcomes": _outcomes(odds.outcomes, meanings),
        "final": _outcomes(odds.final, meanings) if odds.final != odds.outcomes else [],
        "expected": f"Expected strength lost: yours {decimal(ours)}, theirs {decimal(theirs)}",
        "warnings": spent_by_attack(seen, attackers, cell),
        "reasons": cited_once(odds.reasons),
    }


def _about_attrition(state: Position, front: str) -> Json:
    rules, touching = (
        state.scenario.rules.data.attrition,
        contact(state, list(state.scenario.fronts).index(front)),
    )
    assert rules
    reasons: list[Reason] = list(touching.barred)
    factors = sum(map(state.strength, touching.units))
    modifier = roll_modifier(state, touching, factors, reasons)
    chances: dict[tuple[int, int], Fraction] = defaultdict(Fraction)
    for roll, chance in rules.roll_chances.items():
        chances[attrition_result(state, touching, factors, roll + modifier)] += chance
    counters, hexes = (sum(result[part] * chance for result, chance in chances.items()) for part in (0, 1))
    return {
        "forces": f"{counted(len(touching.units), 'unit')} in contact",
        "column": f"{plain(factors)} factors",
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
