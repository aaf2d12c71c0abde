"""Settings of the combat procedures that a ruleset may pick."""

import re
from bisect import bisect_right
from collections import Counter
from fractions import Fraction
from functools import cached_property
from itertools import pairwise, product
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, Field, model_validator

from sim.core.schema import Amount, Names, Record
from sim.rules.facts import Exact
from sim.rules.matching import Matches
from sim.rules.rows import Cited, Modifier, Row
from sim.rules.vocabulary import Count, Positive

_RATIO = re.compile(r"(\d{1,6}(?:\.\d{1,3})?):(\d{1,6}(?:\.\d{1,3})?)")
_WHOLE = re.compile(r"[+-]?\d{1,6}")
_ATTRITION_RESULT = re.compile(r"-|(\d{1,3})(?:/(\d{1,3}))?")


def _rolls_are_numbers(rows: dict[str, list[str]]) -> dict[str, list[str]]:
    for roll in rows:
        if not _WHOLE.fullmatch(roll):
            raise ValueError(f"{roll!r} should be a die roll, such as 1")
    rolls = sorted(map(int, rows))
    for low, high in pairwise(rolls):
        if high != low + 1:
            raise ValueError(
                f"roll {low} is given twice" if high == low else f"no row for a roll of {low + 1}"
            )
    return rows


class DiceTable(Cited):
    """Results by die roll. A modified roll beyond the table uses the nearest row."""

    dice: int = Field(1, ge=1, le=3)
    faces: int = Field(6, ge=2, le=100)
    rows: Annotated[dict[str, list[str]], Field(min_length=1), AfterValidator(_rolls_are_numbers)]

    def entry(self, roll: int, column: int) -> str:
        rows = self._rows_by_roll
        return rows[min(max(roll, min(rows)), max(rows))][column]

    @cached_property
    def roll_chances(self) -> dict[int, Fraction]:
        totals = Counter(map(sum, product(range(1, self.faces + 1), repeat=self.dice)))
        return {total: Fraction(ways, self.faces**self.dice) for total, ways in totals.items()}

    @cached_property
    def _rows_by_roll(self) -> dict[int, list[str]]:
        return {int(roll): entries for roll, entries in self.rows.items()}

    def _check_width(self, columns: int) -> None:
        for roll, entries in self.rows.items():
            if len(entries) != columns:
                raise ValueError(f"row {roll} has {len(entries)} results for {columns} columns")


class Fate(Record):
    """What a result does to one side."""

    eliminated: bool = False
    steps: int = Field(0, ge=0, le=20, description="Steps lost, from units of its owner's choice.")
    retreat: int = Field(0, ge=0, le=20, description="Hexes.")


class Result(Record):
    attacker: Fate = Field(default_factory=Fate)
    defender: Fate = Field(default_factory=Fate)
    exchange: Literal["printed", "modified"] | None = Field(
        None, description="The weaker side is lost and the other loses as much, counted at this strength."
    )
    counterattack: bool = Field(False, description="The roles swap, at printed strength.")
    column: str | None = Field(None, description="Fixes the counterattack's column.")
    note: str = ""

    @model_validator(mode="after")
    def _counterattack_stands_alone(self) -> Self:
        if self.counterattack and (self.exchange or self.attacker != Fate() or self.defender != Fate()):
            raise ValueError(
                "a counterattack rolls again, so it cannot also have losses, a retreat or an exchange"
            )
        return self


class ResultsTable(DiceTable):
    row: str = "Combat results table"
    columns: list[str] = Field(min_length=1, description='Ratios such as "3:2", or differences such as "+2".')
    below: str | None = Field(None, description="The result below the first column; by default, no attack.")
    results: dict[str, Result]

    @model_validator(mode="after")
    def _columns_ascend(self) -> Self:
        pattern = _RATIO if self.by_ratio else _WHOLE
        for column in self.columns:
            if not pattern.fullmatch(column) or (self.by_ratio and not all(map(Fraction, column.split(":")))):
                raise ValueError(f"column {column!r}: write all as ratios (3:1) or all as differences (+2)")
        if any(low >= high for low, high in pairwise(self._thresholds)):
            raise ValueError("columns should run from the worst odds to the best")
        self._check_width(len(self.columns))
        return self

    @cached_property
    def retreat_lengths(self) -> set[int]:
        return {fate.retreat for each in self.results.values() for fate in (each.attacker, each.defender)} - {
            0
        }

    @property
    def by_ratio(self) -> bool:
        return ":" in self.columns[0]

    def column_for(self, attack: Exact, defense: Exact) -> int:
        """Odds round down; -1 is below the table."""
        if not self.by_ratio:
            return bisect_right(self._thresholds, attack - defense) - 1
        met = sum(attack * weaker >= defense * stronger for stronger, weaker in self._ratios)
        return met - 1 if attack else -1

    @cached_property
    def _thresholds(self) -> list[Fraction]:
        if self.by_ratio:
            return [Fraction(left) / Fraction(right) for left, right in (c.split(":") for c in self.columns)]
        return [Fraction(column) for column in self.columns]

    @cached_property
    def _ratios(self) -> list[tuple[int, int]]:
        return [threshold.as_integer_ratio() for threshold in self._thresholds]


class Duel(Cited):
    """One unit attacks one neighbour while moving; each round one of them hits, until one is lost."""

    row: str = "Duel"
    cost: Amount = Field(Fraction(1), gt=0, description="MP for an attack.")


class Exploitation(Cited):
    """Destroying every defender and advancing lets fresh units move and attack from the hex."""

    row: str = "Exploitation"
    led_by: Matches = Field(description="One attacker must be such a unit.")
    units: Names = Field(description="The units that may exploit.")
    status: str


class Advantage(Row):
    """Adds to the attrition roll the attacker's side value less the defender's."""

    difference: str


class Attrition(DiceTable):
    """One roll for a whole front. An entry is counters lost, then hexes taken: "-", "2" or "3/1"."""

    row: str = "Attrition table"
    columns: list[Positive] = Field(min_length=1, description="The least factors in contact for each column.")
    bonus_above: Count | None = Field(None, description="Above this many factors the roll gains 1...")
    bonus_every: Positive = Field(10, description="...and 1 more for each this many.")
    advantages: list[Advantage] = Field(default_factory=list)
    hexes: list[Modifier] = Field(default_factory=list, description="Rows that change the hexes taken.")
    offensive_limit: Amount | None = Field(None, description="Attacks on the front must total fewer factors.")
    offensive_limit_row: str = "Offensive limit"

    @model_validator(mode="after")
    def _entries_parse(self) -> Self:
        self._check_width(len(self.columns))
        if any(low >= high for low, high in pairwise(self.columns)):
            raise ValueError("columns should run from the fewest factors to the most")
        for roll, entries in self.rows.items():
            for entry in entries:
                if not _ATTRITION_RESULT.fullmatch(entry):
                    raise ValueError(f'row {roll}: {entry!r} should be like "-", "2" or "3/1"')
        return self

    def counters_and_hexes(self, roll: int, factors: Exact) -> tuple[int, int]:
        column = bisect_right(self.columns, factors) - 1
        counters, _, hexes = (self.entry(roll, column) if column >= 0 else "-").strip("-").partition("/")
        return int(counters or 0), int(hexes or 0)
