"""Settings for units that come back, come on or go off, and for how many may share a hex."""

from fractions import Fraction

from pydantic import Field

from sim.core.schema import Amount, Names
from sim.rules.rows import Cited, Modifier, Row
from sim.rules.vocabulary import Count, Hits, Positive


class Replacement(Row):
    cost: Positive = Field(1, description="The replacement points that it costs.")


class Replacements(Cited):
    """Points that restore steps and bring eliminated units back. No unit takes two in a turn."""

    row: str = "Replacements"
    points: str = Field(description="The side value that gives the points for each turn.")
    schedule: list[Modifier] = Field(
        default_factory=list,
        description="Rows that `add` to a turn's points, `multiply` them or `set` them. They may test the "
        "`turn` and the `side`.",
    )
    saved: bool = Field(False, description="Unspent points are kept for later turns.")
    restore: list[Replacement] = Field(
        default_factory=list,
        description="Rows for the units that may regain a step, each with a `cost` in points, by default 1.",
    )
    rebuild: list[Replacement] = Field(
        default_factory=list,
        description="Rows that say which eliminated units may come back, and in which hexes, each with a "
        "`cost` too.",
    )
    steps: Hits = Field(1, description="The most steps with which a unit comes back.")


class ExitRule(Row):
    """Hexes on the map's edge from which units may leave it."""

    cost: Amount = Field(Fraction(1), description="The MP for the step off the map.")


class StackingCap(Row):
    """A limit on the units of some kinds in a hex, besides its stacking limit."""

    units: Names = Field(description="The types, tags or traits that are limited.")
    limit: Count = Field(description="The most stacking points of them in a hex.")
