"""A row's tests and fees, in words."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from sim.rules.matching import Bounds, Match
from sim.rules.procedures import SpecialMove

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
    "any_attacker": ("for some attacker {}", "for no attacker {}"),
    "all_attackers": ("for every attacker {}", "not for every attacker {}"),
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
    if isinstance(value, Mapping):
        return " and ".join(_comparison(name, wanted) for name, wanted in value.items())
    clauses = _CLAUSES.get(key, (f"{key} is {{}}", f"{key} is not {{}}"))
    if isinstance(value, bool):
        return clauses[value == denied].format("so")
    if isinstance(value, list):
        value = f"({tests_text(value)})" if not value or isinstance(value[0], Match) else listed(value)
    return clauses[denied].format(value)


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
