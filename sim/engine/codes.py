"""Why the rules refuse something. Predicates return a code, and `wording` looks up its words."""

from typing import Any, Literal

from sim.engine.state.columns import NONE

Code = Literal[
    # entering a hex, and stopping there
    "banned", "neutral", "enemy-held", "holding", "friend-held", "hidden", "locked", "zone-to-zone",
    "in-zone", "strait", "not-own-hex", "enemy-controlled", "cannot-stand", "no-room", "no-base",
    "no-further", "dead-end",
    "no-stopping", "no-entry", "no-resting", "costlier",
    # any order
    "game-over", "wrong-phase", "nothing-pending", "not-an-option", "not-own-unit", "off-the-map", "at-war",
    # marches
    "has-moved", "has-attacked", "not-exploiting", "already-there", "out-of-reach", "stopped-short", "no-way",
    "not-its-phase",
    # special moves
    "not-in-this-phase", "capacity", "no-range", "assaulting", "not-for-unit", "fee", "quota", "no-start",
    "there-already", "wrong-target", "wrong-end", "no-line", "neither-end", "overbooked", "no-staging",
    # attacks
    "no-combat", "no-attacker", "named-twice", "mixed-sides", "one-at-a-time", "aimed-elsewhere",
    "not-adjacent", "no-enemy", "attack-banned", "has-fought", "hex-attacked", "offensive-limit",
    "odds-too-low", "too-few-points",
    "not-engaged", "cannot-fire", "one-hex", "whole-stack", "not-a-defender", "split-stack", "leaves-a-duty",
    "duty-unmet", "undeclared-duty", "not-declared", "battles-declared", "no-declaring", "wrong-table",
    "wrong-column", "was-displaced", "no-advance", "no-overrun", "overrun-apart", "overrun-too-dear",
    "no-calling-off", "committed-already",
    # replacements and exits
    "replaced-already", "nothing-to-replace", "no-replacement-there", "no-replacements-left", "no-exit",
    "exit-too-far",
    # attrition and exploitation
    "attrition-rolled", "attrition-limit", "no-contact", "occupation-banned", "no-breakthrough",
    "exploiting-already", "not-in-reserve", "exploit-banned", "no-way-up",
    # reinforcement and production
    "not-due", "not-an-entry", "builds-nothing", "cannot-build", "already-building",
]  # fmt: skip


class Refused(Exception):
    """A code, with the unit, the cell and whatever else its wording needs."""

    def __init__(self, code: Code, unit: int = NONE, cell: int = NONE, **about: Any) -> None:
        self.code, self.unit, self.cell, self.about = code, unit, cell, about


def refuse_if(code: Code | None, unit: int = NONE, cell: int = NONE, **about: Any) -> None:
    if code:
        raise Refused(code, unit, cell, **about)
