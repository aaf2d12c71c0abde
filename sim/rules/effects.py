"""The one vocabulary of effects, which results, phases, turns and dice tables all speak."""

import re
from collections import Counter
from collections.abc import Iterable
from fractions import Fraction
from functools import cached_property
from itertools import pairwise, product
from typing import Annotated, Literal, NamedTuple, Self

from pydantic import BeforeValidator, Field, model_validator

from sim.core.schema import Names, Record, as_list
from sim.rules.matching import Matches, Scalar
from sim.rules.rows import Cited, Modifier

Who = Literal["attacker", "defender", "own", "enemy", "all"]
ACTS = (
    "eliminated",
    "steps",
    "match",
    "restore",
    "status",
    "clear",
    "retreat",
    "leave",
    "enter",
    "set",
    "score",
    "roll",
)
"""The keys that do something, in the order in which they do it."""
LOSSES = ("eliminated", "steps", "match", "retreat", "leave")
_ROLLS = re.compile(
    r"(-?\d{1,4})(?:\s*(?:-|–|\.\.|to)\s*(-?\d{1,4})|((?:\s*,\s*-?\d{1,4})+)|(\+| or more)|( or less))?"
)
_BEYOND_ANY_ROLL = 10**5


class Effect(Record):
    """Something that happens.

    Several keys in one effect happen in the order in which they are listed here.
    """

    who: Who | None = Field(
        None,
        description='Whose units it affects: "own", "enemy" or "all", or in a result "attacker" or '
        '"defender".',
    )
    units: Matches = Field(default_factory=list, description="It affects only the units that pass this test.")
    when: Matches = Field(
        default_factory=list,
        description="It happens only if this test holds, which may ask about the turn, the phase, the "
        "side, conditions or a `count`.",
    )
    eliminated: bool = Field(False, description="The units are lost.")
    steps: int = Field(
        0, ge=0, le=20, description="This many steps are lost in all, from units of their owner's choice."
    )
    match: Literal["steps", "units"] | None = Field(
        None,
        description='In a result, "steps" or whole "units" are lost until they match the printed strength '
        "that the enemy has just lost.",
    )
    restore: int = Field(0, ge=0, le=20, description="Each unit regains this many steps.")
    status: Names = Field(default_factory=list, description="The units gain these statuses.")
    clear: Names = Field(default_factory=list, description="The units lose these statuses.")
    retreat: int = Field(0, ge=0, le=20, description="Each unit retreats this many hexes.")
    leave: bool = Field(False, description="The units leave the map, and are not counted as lost.")
    enter: bool = Field(False, description="Reinforcements become due now, whatever their turn.")
    set: dict[str, Scalar] = Field(
        default_factory=dict,
        description="Conditions take these values from now on, whatever the scenario says.",
    )
    score: int = Field(0, ge=-1_000_000, le=1_000_000, description="The side gains this many victory points.")
    roll: str | None = Field(None, description="Roll on this table of `[dice]`.")
    each: bool = Field(
        False, description="`steps`, `score` and `roll` count for each unit, not once for all."
    )
    stand_fast: Matches | None = Field(
        None, description="A unit that passes this test may lose a step instead of retreating."
    )

    @cached_property
    def units_key(self) -> str:
        return repr(self.units)

    @model_validator(mode="after")
    def _parts_agree(self) -> Self:
        if self.stand_fast is not None and not self.retreat:
            raise ValueError("`stand_fast` goes only with `retreat`")
        if both := set(self.status) & set(self.clear):
            raise ValueError(f"{min(both)!r} is in both `status` and `clear`")
        if self.eliminated and (self.restore or self.status or self.leave):
            raise ValueError("nothing more can happen to units that are `eliminated`")
        if self.each and not (self.steps or self.score or self.roll):
            raise ValueError("`each` goes only with `steps`, `score` or `roll`")
        return self


Effects = Annotated[list[Effect], BeforeValidator(as_list, json_schema_input_type=Effect | list[Effect])]


class Act(NamedTuple):
    """One key of one effect, with the rule that events give as its cause."""

    key: str
    effect: Effect
    who: Who | None
    cause: str


def acts_of(effects: Iterable[Effect], cause: str, who: Who | None = None) -> list[Act]:
    return [
        Act(key, effect, effect.who or who, cause)
        for effect in effects
        for key in ACTS
        if getattr(effect, key)
    ]


class EventTable(Cited):
    """A dice table outside combat. A modified roll beyond the table uses the nearest row."""

    dice: int = Field(1, ge=1, le=3, description="How many dice are summed.")
    faces: int = Field(6, ge=2, le=100, description="The faces of each die.")
    modifiers: list[Modifier] = Field(default_factory=list, description="Rows that add to the roll.")
    rows: dict[str, Effects] = Field(
        min_length=1,
        description='The effects for each roll, or for a range such as "1-3", "1,2", "6+" or "1 or less".',
    )

    @model_validator(mode="after")
    def _rolls_run_on(self) -> Self:
        for text in self.rows:
            if not _ROLLS.fullmatch(text) or not _span(text):
                raise ValueError(f'{text!r} should be a roll or a range of rolls, such as "4" or "1-3"')
        for low, high in pairwise(sorted(map(_span, self.rows), key=lambda span: span.start)):
            if high.start != low.stop:
                raise ValueError(
                    f"no row for a roll of {low.stop}"
                    if high.start > low.stop
                    else f"roll {high.start} is given twice"
                )
        ends = () if self.modifiers else (self.dice, self.dice * self.faces)
        if missing := [roll for roll in ends if not any(roll in _span(text) for text in self.rows)]:
            raise ValueError(f"no row for a roll of {missing[0]}; write `= []` where nothing happens")
        return self

    def row_for(self, roll: int) -> str:
        return min(self.rows, key=lambda text: max(_span(text).start - roll, roll - _span(text)[-1]))


def sum_chances(faces: int, dice: int) -> dict[int, Fraction]:
    totals = Counter(map(sum, product(range(1, faces + 1), repeat=dice)))
    return {total: Fraction(ways, faces**dice) for total, ways in totals.items()}


def rolls_named(text: str) -> range:
    """Those of a row's heading, of which an open end adds none; or none, if it is no heading."""
    span = _span(text) if _ROLLS.fullmatch(text) else range(0)
    if span.start == -_BEYOND_ANY_ROLL:
        return span[-1:]
    return span[:1] if span.stop == _BEYOND_ANY_ROLL else span


def _span(text: str) -> range:
    found = _ROLLS.fullmatch(text)
    assert found
    first, last, listed, and_more, and_less = found.groups()
    if listed:
        rolls = [int(roll) for roll in text.split(",")]
        span = range(rolls[0], rolls[-1] + 1)
        return span if list(span) == rolls else range(0)
    return range(
        -_BEYOND_ANY_ROLL if and_less else int(first),
        _BEYOND_ANY_ROLL if and_more else int(last or first) + 1,
    )
