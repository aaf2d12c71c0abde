"""Sides and results in sentences."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from sim.core.words import agreeing, listed
from sim.draw.markup import caption
from sim.scenario.building import WHOLE_MAP

_ROLE = re.compile(r"\b(attacker|defender)(s?)\b(['’]s?)?", re.IGNORECASE)
_PHASE = re.compile(r"\bthe [\w-]+ phase\b")
_OPENING = re.compile(r"(an?|attrition|battles|it|name|no|not|the|there|this|too|unknown|what) ")
_OTHER_ROLE = {"attacker": "defender", "defender": "attacker"}


def does(side: str, verb: str) -> str:
    """As in "Red takes" and "Rebels take"."""
    return f"{caption(side)} {agreeing(side, verb)}"


def with_and(names: Sequence[str]) -> str:
    return listed(names, "and")


def sentence(words: str) -> str:
    return words[:1].upper() + words[1:]


def readable(message: str) -> str:
    """The engine's words, with a phase's name spaced out, and a capital unless they begin with an id."""
    spaced = _PHASE.sub(lambda found: found[0].replace("-", " "), message)
    return sentence(spaced) if _OPENING.match(spaced) else spaced


def at_column(column: str) -> str:
    return column if column.startswith("below") else f"at {column}"


def means(by: str) -> str:
    """A special move's id, to follow "by": "rail", but "amphibious move"."""
    return by.replace("-", " ") + " move" * by.endswith(("ous", "borne", "ic", "tal", "val"))


def on_front(words: str, front: str) -> str:
    return words if front == WHOLE_MAP else f"{words}: {caption(front)}"


def verdict_text(verdict: str, sides: Sequence[str]) -> str:
    """The engine calls each side by its id, at the start of a clause."""
    names = "|".join(map(re.escape, sorted(sides, key=len, reverse=True)))
    clause = re.compile(rf"(^|[:;] )({names})(?= wins| -?\d)( wins)?")
    return sentence(clause.sub(lambda m: m[1] + (does(m[2], "wins") if m[3] else caption(m[2])), verdict))


def condition_text(name: str, value: object, joint: str = " is now ") -> str:
    shown = ("on" if value else "off") if isinstance(value, bool) else str(value)
    return f"{name}{joint}{shown}".replace("_", " ")


def meaning_text(battle: Mapping[str, Any], attacker: str, defender: str) -> str:
    """A result's note, naming the sides. It speaks of one roll, so a counterattack swaps its roles."""
    countering, spared, roles = battle["rounds"][-1]["counterattack"], battle.get("spared", ()), set()

    def named(found: re.Match[str]) -> str:
        role = _OTHER_ROLE[found[1].lower()] if countering else found[1].lower()
        side = "" if role in roles else f" ({caption(attacker if role == 'attacker' else defender)})"
        roles.add(role)
        return f"{role}{found[2]}{found[3] or side}"

    text = _ROLE.sub(named, battle["meaning"])
    if not spared or (roles and "attacker" not in roles):
        return text
    if roles == {"attacker"} and len(spared) == len(battle["attackers"]):
        return "no effect, as units that only fire suffer no result"
    exempt = f"{with_and(spared)} only fired, and {'is' if len(spared) == 1 else 'are'} spared"
    return "; ".join(filter(None, (text, exempt)))
