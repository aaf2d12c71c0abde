"""Exact numbers, to and from files."""

import re
from collections.abc import Sequence
from fractions import Fraction
from math import lcm
from operator import mul

LARGEST = 10**9
_NUMBER = re.compile(r"[+-]?(\d{1,12}(/\d{1,9}|\.\d{0,17})?|\.\d{1,17})")
_MIXED = re.compile(r"(\d{1,9}) (\d{1,9}/[1-9]\d{0,8})")


def exact(value: object) -> Fraction:
    """An integer, a decimal or a text such as "1/3" or "1 2/3", exactly as written."""
    if isinstance(value, int | Fraction) and not isinstance(value, bool):
        number = Fraction(value)
    elif isinstance(value, float | str) and _NUMBER.fullmatch(text := str(value).strip()):
        if re.search(r"/0+$", text):
            raise ValueError(f"{value!r} divides by zero")
        number = Fraction(text)
    elif isinstance(value, str) and (mixed := _MIXED.fullmatch(value.strip())):
        number = int(mixed[1]) + Fraction(mixed[2])
    else:
        raise ValueError(f'should be a number such as 2, 0.5 or "1/3", but is {repr(value)[:60]}')
    if abs(number) > LARGEST:
        raise ValueError(f"should be no larger than {LARGEST:,}")
    return number


def plain(number: Fraction | int) -> int | str:
    """A number as files hold it: an integer, or a text such as "7/3"."""
    return number.numerator if number.denominator == 1 else str(number)


def simplest(number: Fraction | int) -> Fraction | int:
    """A whole fraction as an int, whose arithmetic is many times quicker."""
    return number.numerator if number.denominator == 1 else number


def means(ways: Sequence[tuple[Sequence[Fraction | int], Fraction]]) -> list[Fraction]:
    """Of each place in some outcomes, which come with their chances."""
    parts = lcm(*[chance.denominator for _, chance in ways])  # whole numbers add up far quicker
    counts = [chance.numerator * parts // chance.denominator for _, chance in ways]
    places = zip(*[outcome for outcome, _ in ways], strict=True)
    return [Fraction(sum(map(mul, values, counts)), parts) for values in places]
