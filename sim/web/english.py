"""Sides and results in sentences."""

import re
from collections.abc import Sequence

from sim.draw.markup import caption
from sim.scenario.building import WHOLE_MAP

_ROLE = re.compile(r"\b(?:the )?(attacker|defender)(s?)\b", re.IGNORECASE)
_OTHER_ROLE = {"attacker": "defender", "defender": "attacker"}


def is_plural(side: str) -> bool:
    """As "allies" is, and "axis" is not."""
    return side.endswith("s") and not side.endswith(("is", "us", "ss"))


def does(side: str, verb: str) -> str:
    """A side and its verb, which is given in the singular: "Red takes", "Rebels take"."""
    plural = "are" if verb == "is" else verb.removesuffix("s")
    return f"{caption(side)} {plural if is_plural(side) else verb}"


def possessive(side: str) -> str:
    return caption(side) + ("'" if side.endswith("s") else "'s")


def with_and(names: Sequence[str]) -> str:
    return " and ".join(filter(None, (", ".join(names[:-1]), *names[-1:])))


def sentence(words: str) -> str:
    return words[:1].upper() + words[1:]


def at_column(column: str) -> str:
    return column if column.startswith("below") else f"at {column}"


def on_front(words: str, front: str) -> str:
    return words if front == WHOLE_MAP else f"{words}: {caption(front)}"


def verdict_text(verdict: str, sides: Sequence[str]) -> str:
    """The engine calls each side by its id, at the start of a clause."""
    names = "|".join(map(re.escape, sorted(sides, key=len, reverse=True)))
    clause = re.compile(rf"(^|[:;] )({names})(?= wins| -?\d)( wins)?")
    return sentence(clause.sub(lambda m: m[1] + (does(m[2], "wins") if m[3] else caption(m[2])), verdict))


def meaning_text(note: str, attacker: str, defender: str, countering: bool) -> str:
    """A result's note, naming the sides. It speaks of one roll, so a counterattack swaps its roles."""

    def named(found: re.Match[str]) -> str:
        role = _OTHER_ROLE[found[1].lower()] if countering else found[1].lower()
        return f"{possessive(attacker if role == 'attacker' else defender)} {role}{found[2]}"

    return _ROLE.sub(named, note)
