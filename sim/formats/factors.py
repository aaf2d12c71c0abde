"""Numbers on counters, where `5/3` is more often two values than a fraction."""

import re
from collections.abc import Collection, Iterator, Mapping
from fractions import Fraction
from typing import Any

from sim.core.report import Place, Report

FACTORS = ("strength", "move", "defense", "reduced", "reduced_defense")
_SECOND_VALUE = {"strength": "defense", "reduced": "reduced_defense"}
_PAIR = re.compile(r"\+?(\d{1,9})/(\d{1,9})")


def as_one_number(text: str) -> str | None:
    """The plain way to write `text`, if it is more likely two values; None if it is not."""
    pair = _PAIR.fullmatch(text.strip())
    if not pair or not (first := int(pair[1])) or not (second := int(pair[2])):
        return None
    number = Fraction(first, second)
    if number.denominator == second and _is_usual_fraction(number):
        return None
    whole, part = divmod(number, 1)
    return f"{whole} {part}" if part else str(number)


def doubt_of_fraction(key: str, text: str, keys: Collection[str]) -> str | None:
    """A warning for a factor such as `2/3`, unless the counter's other `keys` give its second value."""
    pair, other = _PAIR.fullmatch(text.replace(" / ", "/").strip()), _SECOND_VALUE.get(key)
    if not pair or other in keys or as_one_number(pair[0]) or not 0 < int(pair[1]) < int(pair[2]):
        return None
    if other is None and pair[1] == "1":
        return None
    meaning = (
        f"attack {pair[1]} and defense {pair[2]}, give `{other}` separately"
        if other
        else "two values, give one"
    )
    return f'{text!r} was read as a fraction; if it is {meaning}, and otherwise write "0 {pair[0]}"'


def _is_usual_fraction(number: Fraction) -> bool:
    """Counters have halves, thirds and quarters; `3/5` is an attack and a defense."""
    return number < 1 and (number.numerator == 1 or number.denominator <= 4)


def warn_of_pairs(counters: object, report: Report) -> None:
    """`counters` is a scenario's units or a ruleset's types, as typed. Such files have always opened."""
    for place, value, counter in _factors(counters):
        if not isinstance(value, str):
            continue
        if number := as_one_number(value):
            report.warn(
                f"{value!r} was read as the one number {number}; if it is two values, such as full and "
                f'reduced strength, give each its own key, and otherwise write "{number}"',
                *place,
            )
        elif doubt := doubt_of_fraction(str(place[1]), value, counter):
            report.warn(doubt, *place)


def _factors(counters: object) -> Iterator[tuple[Place, Any, Mapping[str, Any]]]:
    named = counters.items() if isinstance(counters, Mapping) else ()
    for name, counter in enumerate(counters) if isinstance(counters, list) else named:
        for key in FACTORS if isinstance(counter, Mapping) else ():
            if isinstance(value := counter.get(key), list):
                yield from (((name, key, number), step, counter) for number, step in enumerate(value))
            else:
                yield (name, key), value, counter
