"""Numbers, lists and sides in sentences."""

from collections.abc import Iterable
from fractions import Fraction


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}" + ("" if number == 1 else "es" if noun.endswith("x") else "s")


def listed(names: Iterable[object], joint: str = "or") -> str:
    """As in "a, b or c"."""
    *most, last = list(map(str, names)) or [""]
    return f"{', '.join(most)} {joint} {last}" if most else last


def percent(chance: Fraction, decimals: int = 1) -> str:
    """Never rounded to a certainty."""
    text, least = f"{float(chance):.{decimals}%}", 10 ** -(decimals + 2)
    near_ends = {
        f"{0:.{decimals}%}": f"<{least:.{decimals}%}",
        f"{1:.{decimals}%}": f">{1 - least:.{decimals}%}",
    }
    return near_ends.get(text, text) if 0 < chance < 1 else text


def is_plural(side: str) -> bool:
    """As "allies" is, and "axis" is not."""
    return side.endswith("s") and not side.endswith(("is", "us", "ss"))


def agreeing(side: str, verb: str) -> str:
    """A verb, which is given in the singular and may have more words after it, in the form for that side."""
    first, space, rest = verb.partition(" ")
    plural = "are" if first == "is" else first.removesuffix("s")
    return plural + space + rest if is_plural(side) else verb
