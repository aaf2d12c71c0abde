"""Settings of the combat procedures that a ruleset may pick."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Mapping
from fractions import Fraction
from functools import cached_property
from itertools import dropwhile, pairwise
from math import lcm
from typing import Annotated, Literal, NamedTuple, Self

from pydantic import AfterValidator, Field, model_validator

from sim.core.schema import Amount, Names, Record
from sim.rules.effects import LOSSES, Act, Effect, Effects, acts_of, rolls_named, sum_chances
from sim.rules.facts import Exact
from sim.rules.matching import Matches
from sim.rules.rows import Cited, Modifier, Row
from sim.rules.vocabulary import Count, Positive

_RATIO = re.compile(r"(\d{1,6}(?:\.\d{1,3})?):(\d{1,6}(?:\.\d{1,3})?)")
_WHOLE = re.compile(r"[+-]?\d{1,6}")
_PARTS = re.compile(r"\s*(?:,|\.\.|\bto\b|(?<=\d)[-–](?=\+?\d))\s*")
_BY_UNIT = ("eliminated", "retreat")
_ATTRITION_RESULT = re.compile(r"-|(\d{1,3})(?:/(\d{1,3}))?")


def _by_single_rolls(given: dict[str, list[str]]) -> dict[str, list[str]]:
    pairs = []
    for text, entries in given.items():
        named = [text] if _WHOLE.fullmatch(text) else list(map(str, rolls_named(text)))
        if not named:
            raise ValueError(f"{text!r} should be a die roll, such as 1, or a run of them, such as 2-3")
        pairs += [(roll, entries) for roll in named]
    rows, rolls = dict(pairs), sorted(int(roll) for roll, _ in pairs)
    for low, high in pairwise(rolls):
        if high != low + 1:
            raise ValueError(
                f"roll {low} is given twice" if high == low else f"no row for a roll of {low + 1}"
            )
    return rows


class DiceTable(Cited):
    """Results by die roll. A modified roll beyond the table uses the nearest row."""

    dice: int = Field(1, ge=1, le=3, description="How many dice are summed, up to three.")
    faces: int = Field(6, ge=2, le=100, description="The faces of each die, numbered from 1.")
    rows: Annotated[dict[str, list[str]], Field(min_length=1), AfterValidator(_by_single_rolls)] = Field(
        description='For each roll, or a run of them such as "2-3", the entry in each column. A roll beyond '
        "them uses the nearest row."
    )

    def entry(self, roll: int, column: int) -> str:
        rows = self._rows_by_roll
        return rows[min(max(roll, min(rows)), max(rows))][column]

    @cached_property
    def roll_chances(self) -> dict[int, Fraction]:
        return sum_chances(self.faces, self.dice)

    def chances(self, column: int, modifier: int) -> Mapping[str, Fraction]:
        """Of each entry in a column."""
        if (found := self._chances.get((column, modifier))) is None:
            found = defaultdict(Fraction)
            for roll, chance in self.roll_chances.items():
                found[self.entry(roll + modifier, column)] += chance
            found = self._chances[column, modifier] = dict(found)
        return found

    @cached_property
    def _chances(self) -> dict[tuple[int, int], dict[str, Fraction]]:
        return {}

    @cached_property
    def _rows_by_roll(self) -> dict[int, list[str]]:
        return {int(roll): entries for roll, entries in self.rows.items()}

    def _check_width(self, columns: int) -> None:
        for roll, entries in self.rows.items():
            if len(entries) != columns:
                raise ValueError(f"row {roll} has {len(entries)} results for {columns} columns")


class Fate(NamedTuple):
    """All that a result costs one side."""

    eliminated: bool = False
    steps: int = 0
    steps_each: int = 0
    match: str | None = None
    retreat: Effect | None = None
    retreats_late: bool = False  # after the enemy has matched its loss, which may leave no enemy
    culls: tuple[Effect, ...] = ()  # each eliminates the units that pass its test, before all else


def _is_cull(act: Act) -> bool:
    return act.key == "eliminated" and bool(act.effect.units)


class Result(Record):
    attacker: Effects = Field(default_factory=list, description="The effects on the attackers.")
    defender: Effects = Field(
        default_factory=list, description="The effects on the defenders, which come first."
    )
    effects: Effects = Field(
        default_factory=list,
        description="Instead of those two, effects in an order of your own, each with its `who`.",
    )
    exchange: Literal["printed", "modified"] | None = Field(
        None,
        description='The weaker side is eliminated and the other loses as much, counted at "printed" or '
        '"modified" strength.',
    )
    counterattack: bool = Field(
        False,
        description="The defenders attack back at printed strength. Since this rolls again, it cannot be "
        "combined with losses.",
    )
    column: str | None = Field(None, description="A fixed column for the counterattack.")
    note: str = Field("", description="The result in words.")

    @model_validator(mode="after")
    def _parts_agree(self) -> Self:
        if self.counterattack and self.acts(""):
            raise ValueError(
                "a counterattack rolls again, so it cannot also have losses, a retreat or an exchange"
            )
        if self.effects and (self.attacker or self.defender or self.exchange):
            raise ValueError("give `effects`, or `attacker`, `defender` and `exchange`, not both")
        for act in self.acts(""):
            if act.who not in ("attacker", "defender"):
                raise ValueError('each of a result\'s `effects` needs who = "attacker" or "defender"')
            if act.key in LOSSES and (act.effect.when or (act.effect.units and act.key not in _BY_UNIT)):
                key = "when" if act.effect.when else "units"
                raise ValueError(f"in a result, `{act.key}` cannot depend on `{key}`; use a further table")
        for role in ("attacker", "defender"):
            if any(effect.who not in (None, role) for effect in getattr(self, role)):
                raise ValueError(
                    f"the effects under `{role}` are the {role}'s; for another order, use `effects`"
                )
            acts = [act for act in self.acts("") if act.who == role]
            if any(_is_cull(act) for act in dropwhile(_is_cull, acts)):
                raise ValueError(f"eliminating some `units` must come before the {role}'s other effects")
            keys = [
                act.key
                for act in self.acts("")
                if act.who == role and act.key in ("exchange", "match", "retreat")
            ]
            if keys not in (
                [],
                ["exchange"],
                ["match"],
                ["retreat"],
                ["exchange", "retreat"],
                ["match", "retreat"],
            ):
                raise ValueError(f"the {role} may have one exchange or `match`, and then one retreat")
        return self

    def acts(self, cause: str) -> list[Act]:
        acts = acts_of(self.effects, cause)
        for role in ("defender", "attacker"):
            acts += [Act("exchange", Effect(), role, cause)] * bool(self.exchange)
            acts += acts_of(getattr(self, role), cause, role)
        return acts

    @cached_property
    def fates(self) -> tuple[Fate, Fate]:
        """The attacker's and the defender's."""

        def fate(role: str) -> Fate:
            effects = {id(act.effect): act.effect for act in self.acts("") if act.who == role}.values()
            order = [
                act.key for act in self.acts("") if act.key == ("retreat" if act.who == role else "match")
            ]
            return Fate(
                any(effect.eliminated and not effect.units for effect in effects),
                sum(effect.steps for effect in effects if not effect.each),
                sum(effect.steps for effect in effects if effect.each),
                next((effect.match for effect in effects if effect.match), None),
                next((effect for effect in effects if effect.retreat), None),
                order == ["match", "retreat"],
                tuple(effect for effect in effects if effect.eliminated and effect.units),
            )

        return fate("attacker"), fate("defender")


class ResultsTable(DiceTable):
    row: str = "Combat results table"
    columns: list[str] = Field(
        min_length=1,
        description='The headings from worst to best: ratios such as "3:2", or differences such as "+2" '
        'or "+2,+3". Odds round down.',
    )
    below: str | None = Field(
        None,
        description='What happens below the first column. Name a result, such as "AE", to make it '
        "automatic, or give the first column's heading to fight on that. With no `below`, "
        "such an attack is forbidden.",
    )
    shifts_below: bool = Field(False, description="A shift may take an attack below the first column.")
    results: dict[str, Result] = Field(description="What each result does.")

    @model_validator(mode="after")
    def _columns_ascend(self) -> Self:
        for column in self.columns:
            parts = _PARTS.split(column)
            is_sound = all((_RATIO if self.by_ratio else _WHOLE).fullmatch(part) for part in parts)
            if not is_sound or (
                self.by_ratio and not all(Fraction(n) for part in parts for n in part.split(":"))
            ):
                raise ValueError(f"column {column!r}: write all as ratios (3:1) or all as differences (+2)")
        if any(max(low) >= min(high) for low, high in pairwise(self.spans)):
            dashed = all(re.fullmatch(r"\d+[-–]\d+", column) for column in self.columns)
            advice = "; write odds with a colon, as 2:1, since 2-1 is read as a range" * dashed
            raise ValueError(f"columns should run from the worst odds to the best{advice}")
        self._check_width(len(self.columns))
        return self

    @cached_property
    def retreats(self) -> tuple[list[tuple[tuple[str, bool], Fate, Fate]], ...]:
        """For the attacker and the defender: each result, on a counterattack or not, that makes it retreat,
        with its own fate and its enemy's. Whoever survives an `exchange` has no enemy left."""
        counters = any(result.counterattack for result in self.results.values())

        def faced(role: int) -> list[tuple[tuple[str, bool], Fate, Fate]]:
            return [
                ((name, countering), own, Fate(eliminated=True) if result.exchange else enemy)
                for name, result in self.results.items()
                for countering in (False, True)[: 1 + counters]
                for own, enemy in [result.fates[:: -1 if role ^ countering else 1]]
                if own.retreat
            ]

        return faced(0), faced(1)

    @cached_property
    def culls(self) -> list[Effect]:
        return [cull for result in self.results.values() for fate in result.fates for cull in fate.culls]

    @cached_property
    def spans(self) -> list[list[Fraction]]:
        """The odds that each heading names: one, or the ends of a range such as "+2,+3"."""
        parts = [[part.partition(":") for part in _PARTS.split(column)] for column in self.columns]
        return [[Fraction(left) / Fraction(right or 1) for left, _, right in each] for each in parts]

    @property
    def by_ratio(self) -> bool:
        return ":" in self.columns[0]

    def column_for(self, attack: Exact, defense: Exact) -> int:
        """Odds round down; -1 is below the table."""
        if not self.by_ratio:
            return bisect_right(self.thresholds, attack - defense) - 1
        ours, theirs = attack.numerator * defense.denominator, defense.numerator * attack.denominator
        if ours <= 0 or theirs <= 0:
            return len(self.columns) - 1 if ours > 0 else -1
        parts, ratios = self._whole_ratios
        return bisect_right(ratios, ours * parts // theirs) - 1

    @cached_property
    def has_counterattacks(self) -> bool:
        return any(result.counterattack for result in self.results.values())

    @cached_property
    def thresholds(self) -> list[Fraction]:
        return list(map(min, self.spans))

    @cached_property
    def _whole_ratios(self) -> tuple[int, list[int]]:
        """The parts that make every threshold whole, and the thresholds in those."""
        parts = lcm(*(threshold.denominator for threshold in self.thresholds))
        return parts, [int(threshold * parts) for threshold in self.thresholds]


class OtherTable(ResultsTable):
    """A further results table. It adds to the main table's `results`, and by default has its `rows`."""

    when: Matches = Field(
        default_factory=list,
        description="A test for the battles that use it. The first table that fits is used.",
    )
    chosen: bool = Field(False, description="It is used only if the attacker chooses it.")


class Duel(Cited):
    """One unit attacks one neighbour while moving; each round one of them hits, until one is lost."""

    row: str = "Duel"
    cost: Amount = Field(Fraction(1), gt=0, description="The MP that an attack costs.")


class Exploitation(Cited):
    """Destroying every defender and advancing lets fresh units move and attack from the hex."""

    row: str = "Exploitation"
    led_by: Matches = Field(description="A test that one of the attackers must pass.")
    units: Names = Field(description="The units that may exploit.")
    status: str = Field(description="The status that exploiting units take.")


class Advantage(Row):
    """Adds to the attrition roll the attacker's side value less the defender's."""

    difference: str = Field(description="The side value to compare.")


class Attrition(DiceTable):
    """One roll for a whole front. An entry is counters lost, then hexes taken: "-", "2" or "3/1"."""

    row: str = "Attrition table"
    columns: list[Positive] = Field(
        min_length=1, description="The least strength in contact for each column."
    )
    bonus_above: Count | None = Field(None, description="The roll gains 1 if the strength is above this.")
    bonus_every: Positive = Field(10, description="It gains 1 more for each further amount of this much.")
    advantages: list[Advantage] = Field(
        default_factory=list,
        description="Rows that each name a side value, such as training, as their `difference`. The "
        "attacker's value less the defender's is added to the roll.",
    )
    hexes: list[Modifier] = Field(
        default_factory=list,
        description="Rows that change the number of hexes won, by terrain or conditions. A hex may be "
        "taken only while the number already taken is below the number that the rows give for "
        "it.",
    )
    offensive_limit: Amount | None = Field(
        None,
        description="Attrition is allowed only if the side's attacks on that front total less strength "
        "than this.",
    )
    offensive_limit_row: str = Field(
        "Offensive limit", description="The name under which explanations cite that limit."
    )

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
