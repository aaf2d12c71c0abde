"""What a ruleset's effects come to for a unit, with any roll on a dice table taken at its odds."""

from collections import defaultdict
from typing import NamedTuple

from sim.rules.battle import Result
from sim.rules.effects import Effect, sum_chances
from sim.rules.facts import HexFacts, Situation
from sim.rules.foresight import may_apply, may_hold
from sim.rules.rules import Rules
from sim.scenario.scenario import Scenario

_ROLES = ("attacker", "defender")
_KNOWN = ("side",)


class Prospect(NamedTuple):
    """The chances that a unit is `lost`, must `retreat` and loses each status; and its mean `steps` lost."""

    lost: float
    steps: float
    retreat: float
    cures: dict[str, float]


def timed_effects(scenario: Scenario) -> list[Effect]:
    """Those that fall on chosen units as turns and phases begin and end, unless they are switched off."""
    data, cases = scenario.rules.data, _lasting_cases(scenario)
    phases = [phase for phase in data.phases if any(may_apply(phase, case, _KNOWN) for case in cases)]
    lists = [data.turn_start, data.turn_end, *(each for p in phases for each in (p.at_start, p.at_end))]
    return [
        effect
        for effects in lists
        for effect in effects
        if effect.units
        and all(any(may_hold(tests, case, _KNOWN) for case in cases) for tests in (effect.when, effect.units))
    ]


def _lasting_cases(scenario: Scenario) -> list[Situation]:
    """Each side's values, and the conditions that neither the calendar nor play can change."""
    changing = {
        *scenario.rules.settable,
        *(name for change in scenario.changes for name in change.conditions),
    }
    hex = HexFacts(
        conditions={name: value for name, value in scenario.conditions.items() if name not in changing}
    )
    sides = zip(scenario.profiles.side_words, scenario.profiles.side_values, strict=True)
    return [Situation(words, hex, side=values) for words, values in sides]


def prospect_of(rules: Rules, effect: Effect, only_rolled: bool = False, modifier: int = 0) -> Prospect:
    """Any further roll is left out."""
    outcomes, cures = [] if only_rolled else [(1.0, effect)], defaultdict[str, float](float)
    if table := rules.data.dice.get(effect.roll or ""):
        rolls = sum_chances(table.faces, table.dice).items()
        outcomes += [
            (float(odds), each) for roll, odds in rolls for each in table.rows[table.row_for(roll + modifier)]
        ]
    for chance, each in outcomes:
        for status in each.clear:
            cures[status] += chance
    return Prospect(
        sum(chance * each.eliminated for chance, each in outcomes),
        sum(chance * each.steps for chance, each in outcomes),
        sum(chance * bool(each.retreat) for chance, each in outcomes),
        cures,
    )


def deadly_effects(scenario: Scenario) -> list[Effect]:
    """The timed effects that can cost a unit a step."""
    prospects = [(effect, prospect_of(scenario.rules, effect)) for effect in timed_effects(scenario)]
    return [effect for effect, prospect in prospects if prospect.lost or prospect.steps]


def checks_of(result: Result) -> list[tuple[str, Effect]]:
    """The rolls, such as morale checks, that a combat result makes the attacker or the defender take."""
    return [(act.who, act.effect) for act in result.acts("") if act.key == "roll" and act.who in _ROLES]


def is_selective(rules: Rules, check: Effect) -> bool:
    """Whether it may spare some units, or go easier on them."""
    return bool(check.units or check.when or rules.data.dice[check.roll or ""].modifiers)


def usual_checks(rules: Rules, result: Result) -> list[tuple[str, Prospect]]:
    """For a forecast, which gives the attacker the benefit of any doubt. The exact odds then correct it."""
    return [
        (role, prospect_of(rules, check, only_rolled=True))
        for role, check in checks_of(result)
        if role == "defender" or not is_selective(rules, check)
    ]
