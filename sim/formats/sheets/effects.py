"""The cells of a terrain effects chart."""

import re
import unicodedata
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Literal

from sim.formats.sheets.cells import Cell, CellError, Shown, text_of
from sim.formats.sheets.numbers import (
    check_rounding,
    day_and_month,
    number_of,
    parse_number,
    plain_signs,
    refuse_day_serial,
)

EffectKind = Literal["none", "cost", "add", "prohibited", "all", "shift", "multiply", "die"]


@dataclass(frozen=True)
class Effect:
    """`amount` is 0 where the kind has none. A shift to the left, in the defender's favour, is negative."""

    kind: EffectKind
    amount: Fraction = Fraction(0)
    marks: tuple[str, ...] = ()
    text: str = ""


MARK = r"\*+|†+|‡+|§+|¶+|[¹²³⁰⁴-⁹]+|[ªºʰ-ʸˡ-ˣᵃ-ᵛᶜᶠᶻⁱⁿ]|[(\[](?:[A-Za-z]|\d\d?)[)\]]"

_LAST_MARK = re.compile(rf"({MARK})[ ,]*$")
_NUMBER = r"(\d[\d.,/ ]*|[.,]\d+)"
_DIE = r"(?:drm|dm|die(?: roll)?(?: modifier)?|to (?:the )?die(?: roll)?)"
_WORDS: dict[str, tuple[EffectKind, Fraction]] = {
    **dict.fromkeys(("", "-", "--", "nil", "ne", "n.e.", "none", "no effect"), ("none", Fraction(0))),
    **dict.fromkeys(("p", "prohibited", "impassable", "not allowed"), ("prohibited", Fraction(0))),
    **dict.fromkeys(("all", "all mp", "all mps"), ("all", Fraction(0))),
    "doubled": ("multiply", Fraction(2)),
    "tripled": ("multiply", Fraction(3)),
    "halved": ("multiply", Fraction(1, 2)),
}
_FORMS: tuple[tuple[str, EffectKind, int], ...] = (
    (r"(?:l|left|←) ?(\d+)|(\d+) ?(?:l|left|←)", "shift", -1),
    (r"(?:r|right|→) ?(\d+)|(\d+) ?(?:r|right|→)", "shift", 1),
    (rf"[x×*] ?{_NUMBER}|{_NUMBER}[x×]", "multiply", 1),
    (rf"{_DIE} ?([-+]? ?\d+)|([-+]? ?\d+) ?{_DIE}", "die", 1),
    (rf"\+ ?{_NUMBER}(?:mps?)?", "add", 1),
    (rf"- ?{_NUMBER}(?:mps?)?", "add", -1),
    (rf"{_NUMBER}(?:mps?)?", "cost", 1),
)
_LONGEST = 200


def mark_name(mark: str) -> str:
    """`(a)`, `[A]` and a raised `a` are all the mark `a`."""
    return unicodedata.normalize("NFKC", mark).strip("()[].").lower()


def split_marks(text: str) -> tuple[str, tuple[str, ...]]:
    """The text without the footnote marks at its end, and those marks."""
    marks: list[str] = []
    while len(text) <= _LONGEST and (match := _LAST_MARK.search(text)):
        text = text[: match.start()].rstrip()
        marks.insert(0, mark_name(match[1]))
    return text, tuple(marks)


def effect_of(cell: Cell) -> Effect:
    """Under a heading that speaks of the die, a plain or signed number modifies the roll."""
    refuse_day_serial(cell.value)
    if isinstance(cell.value, Shown):
        effect = _shown_effect(cell, cell.value)
    elif isinstance(cell.value, float) or day_and_month(cell.value):
        effect = _number_effect(cell)
    else:
        effect = parse_effect(text_of(cell.value))
    if effect.kind in ("cost", "add") and re.search(r"\b(drms?|die|dice)\b", cell.heading, re.IGNORECASE):
        return Effect("die", effect.amount, effect.marks, effect.text)
    return effect


def _number_effect(cell: Cell) -> Effect:
    amount = number_of(cell)
    return Effect("add" if amount < 0 else "cost", amount, (), str(cell.value))


def _shown_effect(cell: Cell, shown: Shown) -> Effect:
    """The kind of effect that the cell shows, in the amount that it holds."""
    if re.fullmatch(_NUMBER, shown):
        return _number_effect(cell)
    try:
        effect = parse_effect(
            re.sub(r"\d[\d.,/ ]*", f"{abs(shown.number):.12f}".removesuffix(".000000000000"), shown)
        )
    except CellError:
        if "%" in shown:
            raise CellError(
                f"{str(shown)!r} could be a cost or a multiplier; write {shown.number:g} or x{shown.number:g}"
            ) from None
        cell.here().warn(f"the cell shows {str(shown)!r}, and was read as the plain number {shown.number:g}")
        return _number_effect(cell)
    check_rounding(cell)
    return replace(effect, text=str(shown))


def parse_effect(text: str) -> Effect:
    bare, marks = split_marks(text)
    if re.search(r"[¹²³⁰⁴-⁹]", bare):
        raise CellError(f"{text[:40]!r} has a footnote mark inside it; put the mark last")
    bare = plain_signs(bare).lower()[:_LONGEST]
    if bare in _WORDS:
        return Effect(*_WORDS[bare], marks, text)
    if (match := re.fullmatch(rf"[÷/] ?{_NUMBER}", bare)) and (divisor := parse_number(match[1])):
        return Effect("multiply", 1 / divisor, marks, text)
    for pattern, kind, sign in _FORMS:
        if match := re.fullmatch(pattern, bare):
            return Effect(kind, sign * parse_number(match[match.lastindex or 1]), marks, text)
    if bare in ("na", "n/a", "x", "no"):
        raise CellError(f"{text!r} could mean prohibited or no effect; write P or -")
    raise CellError(
        f"cannot read {text[:40]!r}: write a cost (2, 1/3), +1, P, all, a shift (L2, R1), x2, ÷2, "
        "a die modifier (+1 DRM) or -, and put any more in a footnote"
    )
