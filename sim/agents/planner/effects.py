"""What a ruleset's effects come to for a unit, with any roll on a dice table taken at its odds."""

from collections import defaultdict
from typing import NamedTuple

from sim.rules.battle import Result
from sim.rules.effects import Effect, sum_chances
from sim.rules.rules import Rules


class Prospect(NamedTuple):
    """The chances that a unit is `lost`, must `retreat` and loses each status; and its mean `steps` lost."""

    lost: float
    steps: float
    retreat: float
    cures: dict[str, float]


def timed_effects(rules: Rules) -> list[Effect]:
    """Those that fall on chosen units as turns and phases begin and end."""
    data = rules.data
    lists = [data.turn_start, data.turn_end, *(each for p in data.phases for each in (p.at_start, p.at_end))]
    return [effect for effects in lists for effect in effects if effect.units]


def prospect_of(rules: Rules, effect: Effect, only_rolled: bool = False) -> Prospect:
    """A table's modifiers, and any further roll, are left out."""
    outcomes, cures = [] if only_rolled else [(1.0, effect)], defaultdict[str, float](float)
    if table := rules.data.dice.get(effect.roll or ""):
        rolls = sum_chances(table.faces, table.dice).items()
        outcomes += [(float(odds), each) for roll, odds in rolls for each in table.rows[table.row_for(roll)]]
    for chance, each in outcomes:
        for status in each.clear:
            cures[status] += chance
    return Prospect(
        sum(chance * each.eliminated for chance, each in outcomes),
        sum(chance * each.steps for chance, each in outcomes),
        sum(chance * bool(each.retreat) for chance, each in outcomes),
        cures,
    )


def checks_of(rules: Rules, result: Result) -> list[tuple[str, Prospect]]:
    """The rolls, such as morale checks, that a combat result makes the attacker or the defender take."""
    return [
        (act.who, prospect_of(rules, act.effect, only_rolled=True))
        for act in result.acts("")
        if act.key == "roll" and act.who in ("attacker", "defender")
    ]
