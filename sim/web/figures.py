"""Numbers, as a log holds them and as a player reads them."""

from fractions import Fraction
from unicodedata import normalize

from sim.core.words import counted

_GLYPHS = {Fraction(normalize("NFKC", glyph).replace("⁄", "/")): glyph for glyph in "½⅓⅔¼¾⅙⅚"}


def number(written: object) -> Fraction:
    """A number as a log holds it: an integer, or a text such as "7/3"."""
    numerator, _, denominator = str(written).partition("/")
    return Fraction(int(numerator), int(denominator or 1))


def decimal(amount: Fraction | int) -> str:
    return f"{float(amount):.2f}".rstrip("0").rstrip(".")


def quantity(amount: Fraction | int, noun: str) -> str:
    """As in "1 factor" and "1.5 factors"."""
    return f"{decimal(amount)} {noun}{'s' * (amount != 1)}"


def points(amount: Fraction) -> str:
    """Movement points as a player counts them: 2⅓, not 7/3."""
    whole, part = divmod(amount, 1)
    if not part:
        return str(whole)
    return f"{whole or ''}{_GLYPHS.get(part, f' {part}')}".strip()


def toll(counters: int, hexes: int) -> str:
    """A result of attrition."""
    return f"{counted(counters, 'counter')}, {counted(hexes, 'hex')}"
