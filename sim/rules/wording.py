"""A row's tests and fees, in words."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from sim.rules.effects import Effect
from sim.rules.matching import Bounds, Counted, Match, Near, Others, Tally
from sim.rules.procedures import SpecialMove
from sim.rules.rows import Row

_CLAUSES = {  # each key's clause, and its denial
    "unit": ("the unit is {}", "the unit is not {}"),
    "side": ("its side has {}", "its side lacks {}"),
    "enemy": ("an opposing unit is {}", "no opposing unit is {}"),
    "hex": ("the hex is {}", "the hex is not {}"),
    "region": ("the hex is in {}", "the hex is outside {}"),
    "from": ("the hex left is {}", "the hex left is not {}"),
    "from_region": ("the hex left is in {}", "the hex left is outside {}"),
    "across": ("across {}", "not across {}"),
    "into": ("across the hex's own {}", "not across the hex's own {}"),
    "out_of": ("out across its own {}", "not out across its own {}"),
    "uphill": ("towards a higher {}", "not towards a higher {}"),
    "downhill": ("towards a lower {}", "not towards a lower {}"),
    "controlled": ("its side controls the hex", "its side does not control the hex"),
    "diagonal": ("the step is diagonal", "the step is not diagonal"),
    "within": ("from within the hex", "from outside the hex"),
    "phase": ("it is the {} phase", "it is not the {} phase"),
    "in_zone": ("the hex is in an enemy zone", "the hex is in no enemy zone"),
    "from_zone": ("the hex left is in an enemy zone", "the hex left is in no enemy zone"),
    "engaged": ("the unit is engaged", "the unit is not engaged"),
    "this_turn": ("the unit has {} this turn", "the unit has not {} this turn"),
    "concentric": ("the attack is concentric", "the attack is not concentric"),
    "in_supply": ("the hex is in supply", "the hex is out of supply"),
    "source": ("the hex is one of its side's {} sources", "the hex is none of its side's {} sources"),
    "stacked_with": ("it is stacked with a friend for which {}", "it is stacked with no friend for which {}"),
    "any_attacker": ("for some attacker {}", "for no attacker {}"),
    "all_attackers": ("for every attacker {}", "not for every attacker {}"),
}
_MEASURES = {
    "units": "number",
    "strength": "strength",
    "steps": "number of steps",
    "steps-lost": "lost steps",
}


def listed(names: Iterable[object], joint: str = "or") -> str:
    *most, last = map(str, names)
    return f"{', '.join(most)} {joint} {last}" if most else last


def fee_text(move: SpecialMove) -> str:
    """Empty for a move that is free."""
    fees = ((move.fee, "MP"), (move.fee_share, "of the printed MP"))
    return "all MP" if move.whole else " and ".join(f"{amount} {words}" for amount, words in fees if amount)


def tests_text(tests: Sequence[Match]) -> str:
    """Tests of which any one must hold."""
    return "; or ".join(map(match_text, tests))


def row_text(row: Row) -> str:
    terms = [f"only if {tests_text(row.when)}"] * bool(row.when)
    return ", and ".join(terms + [f"not if {match_text(test)}" for test in row.unless]) or "always"


def match_text(test: Match) -> str:
    return " and ".join(_clause(key, value) for key, value in test.given()) or "always"


def _clause(key: str, value: Any, denied: bool = False) -> str:
    if key == "all":
        return " and ".join(map(match_text, value))
    if key == "not":
        return " and ".join(map(_denial, value))
    if key == "attacker_share":
        among = f" where {tests_text(value.among)}" if value.among else ""
        return f"for at least {value.at_least} of the attacking strength{among}, {tests_text(value.that)}"
    if key in ("attacking_units", "attacking_hexes"):
        return _comparison(f"the number of {key.replace('_', ' ')}", value)
    if key in ("turn", "range"):
        return _comparison(f"the {key}", value if isinstance(value, Bounds) else listed(value))
    if key == "near":
        where = f"within {value.hexes} hex{'es' * (value.hexes != 1)}" if value.hexes else "in the hex"
        where += " and in sight" * value.in_sight
        return f"the number of {_others_text(value)} {where} is {_limits(value)}"
    if key == "traces":
        end = (
            f"one of the {_others_text(value.to_unit)}"
            if value.to_unit
            else f"a hex where ({tests_text(value.to)})"
        )
        length = "" if value.hexes is None else f" of up to {value.hexes} hexes"
        return f"a line{length} leads to {end}" + (
            f", avoiding {listed(value.avoid, 'and')}" if value.avoid else ""
        )
    if key == "count":
        return f"the {counted_text(value)} is {_limits(value)}"
    if isinstance(value, Mapping):
        return " and ".join(_comparison(name, wanted) for name, wanted in value.items())
    clauses = _CLAUSES.get(key, (f"{key} is {{}}", f"{key} is not {{}}"))
    if isinstance(value, bool):
        return clauses[value == denied].format("so")
    if isinstance(value, list):
        value = f"({tests_text(value)})" if not value or isinstance(value[0], Match) else listed(value)
    return clauses[denied].format(value)


def _others_text(others: Others) -> str:
    test = f" where ({tests_text(others.of)})" if others.of else ""
    return (
        f"{'enemy' if others.enemy else 'friendly'} units{' of its formation' * others.same_formation}{test}"
    )


def _limits(bounded: Near | Tally) -> str:
    ends = [f"at least {bounded.at_least}"] * bool(bounded.at_least)
    return " and ".join(ends + [f"at most {bounded.at_most}"] * (bounded.at_most is not None)) or "anything"


def counted_text(counted: Counted) -> str:
    tests = [test for test in counted.units or counted.hexes or () if any(test.given())]
    what = "hexes" if counted.units is None else f"{'enemy' if counted.enemy else 'friendly'} units"
    fate = "" if counted.that_are == "on-map" else f" {counted.that_are}"
    where = f" among {listed(counted.at, 'and')}" if counted.at else ""
    measure = _MEASURES[counted.counts]
    return f"{measure} of {what}{fate}{where}" + (f" where ({tests_text(tests)})" if tests else "")


def effect_text(effect: Effect) -> str:
    each = " each" * effect.each
    parts = {
        "eliminated": "eliminated",
        "steps": f"{effect.steps} step{'s' * (effect.steps != 1)} lost{each}",
        "match": f"{effect.match} lost to match the enemy's loss",
        "restore": f"{effect.restore} step{'s' * (effect.restore != 1)} regained",
        "status": f"become {', '.join(effect.status)}",
        "clear": f"no longer {', '.join(effect.clear)}",
        "retreat": f"retreat {effect.retreat} hex{'es' * (effect.retreat != 1)}",
        "leave": "leave the map",
        "enter": "reinforcements become due",
        "set": " and ".join(_comparison(name, value) for name, value in effect.set.items()),
        "score": f"{effect.score:+} point{'s' * (abs(effect.score) != 1)}{each}",
        "roll": f"roll on {effect.roll}{each}",
    }
    text = ", then ".join(text for key, text in parts.items() if getattr(effect, key))
    if effect.stand_fast is not None:
        text += f" (or lose a step instead, if {tests_text(effect.stand_fast) or 'wished'})"
    text += f", for units where {tests_text(effect.units)}" * bool(effect.units)
    return f"{f'{effect.who}: ' if effect.who else ''}{text}" + f", if {tests_text(effect.when)}" * bool(
        effect.when
    )


def _denial(test: Match) -> str:
    given = list(test.given())
    if len(given) == 1 and given[0][0] in _CLAUSES:
        return _clause(*given[0], denied=True)
    return f"not ({match_text(test)})"


def _comparison(name: str, wanted: object) -> str:
    if isinstance(wanted, Bounds):
        ends = (("at least", wanted.at_least), ("at most", wanted.at_most))
        if wanted.at_least == wanted.at_most is not None:
            ends = (("exactly", wanted.at_least), ("", None))
        limits = " and ".join(f"{word} {number}" for word, number in ends if number is not None)
        return f"{name}{f' less {wanted.less}' if wanted.less else ''} is {limits or 'anything'}"
    return f"{name} is {('on' if wanted else 'off') if isinstance(wanted, bool) else wanted}"
