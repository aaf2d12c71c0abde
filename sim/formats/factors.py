"""Numbers on counters, where `5/3` is more often two values than a fraction."""

import re
from collections.abc import Iterator, Mapping
from fractions import Fraction
from typing import Any

from sim.core.report import Place, Report

FACTORS = ("strength", "move", "defense", "reduced", "reduced_defense")
_PAIR = re.compile(r"\+?(\d{1,9})/(\d{1,9})")


def as_one_number(text: str) -> str | None:
    """The plain way to write `text`, if it could be two values; None if it could not."""
    pair = _PAIR.fullmatch(text.strip())
    if not pair or not (first := int(pair[1])) or not (second := int(pair[2])):
        return None
    number = Fraction(first, second)
    if number.denominator == second and _is_usual_fraction(number):
        return None
    whole, part = divmod(number, 1)
    return str(number) if not part or _is_usual_fraction(number) else f"{whole} {part}"


def _is_usual_fraction(number: Fraction) -> bool:
    """Counters have halves, thirds and quarters; `3/5` is an attack and a defense."""
    return number < 1 and (number.numerator == 1 or number.denominator <= 4)


def warn_of_pairs(counters: object, report: Report) -> None:
    """`counters` is a scenario's units or a ruleset's types, as typed. Such files have always opened."""
    for place, value in _factors(counters):
        if isinstance(value, str) and (number := as_one_number(value)):
            report.warn(
                f"{value!r} was read as the one number {number}; if it is two values, such as full and "
                f'reduced strength, give each its own key, and otherwise write "{number}"',
                *place,
            )


def _factors(counters: object) -> Iterator[tuple[Place, Any]]:
    named = counters.items() if isinstance(counters, Mapping) else ()
    for name, counter in enumerate(counters) if isinstance(counters, list) else named:
        for key in FACTORS if isinstance(counter, Mapping) else ():
            if isinstance(value := counter.get(key), list):
                yield from (((name, key, number), step) for number, step in enumerate(value))
            else:
                yield (name, key), value
