"""Settings of the general battle, and of its aftermath."""

from fractions import Fraction
from math import ceil, floor
from typing import Annotated, Literal

from pydantic import BeforeValidator, Field

from sim.core.numbers import simplest
from sim.core.schema import Amount, Names, Number, as_list
from sim.rules.facts import Exact
from sim.rules.matching import Matches
from sim.rules.rows import Cited, Modifier, Row
from sim.rules.vocabulary import Positive, Sight

Role = Literal["attacker", "defender"]


class Combat(Cited):
    """Who may, and who must, attack on a results table."""

    row: str = "Combat"
    once: Literal["hex", "unit"] = Field(
        "hex",
        description='Whether each "hex" or each "unit" may be attacked only once in a phase. With "unit", '
        "one that has retreated into another battle adds no strength to it.",
    )
    compulsory: bool = Field(
        False, description="Every engaged unit must attack, and every engaged enemy be attacked."
    )
    engaged_only: bool = Field(
        False,
        description="A unit may attack only enemies with which it is engaged, unless it fires at range.",
    )
    whole_stacks: bool = Field(
        False,
        description="The units in one hex must attack together. Those that fire at range may fire in only "
        "one battle.",
    )
    several_hexes: bool = Field(
        False,
        description="One battle may take in several hexes, if every attacker is next to them all or fires "
        "at one of them. The shift and the die modifier that are best for the defender are "
        "used.",
    )
    part_of_stack: bool = Field(False, description="The attacker may pick which units in a hex defend.")
    lower_column: bool = Field(False, description="The attacker may choose a lower column before rolling.")
    declared: Matches | None = Field(
        None,
        description="While this test holds, all battles are declared before any is rolled. Write `{}` for "
        "always.",
    )


class Fire(Row):
    """Units that may attack from a distance."""

    hexes: Sight = Field(description="The greatest range.")
    least: Sight = Field(1, description="The least range.")
    needs_sight: bool = Field(True, description="The line of sight must be clear.")
    suffers: bool = Field(
        False, description="A firing unit suffers the attacker's results. Even so, it never advances."
    )


class LineOfSight(Cited):
    """What blocks the line from one hex's centre to another's. The two hexes themselves never do."""

    row: str = "Line of sight"
    hexes: Names = Field(default_factory=list, description="Hex features that block it.")
    hexsides: Names = Field(default_factory=list, description="Hexside features that block it.")
    end_hexsides: bool = Field(True, description="The hexsides of the two end hexes block it too.")
    units: bool = Field(False, description="Units block it.")
    height: str | None = Field(
        None,
        description="The name of the number that gives the ground's height. Ground above the line blocks it.",
    )
    rise: Amount = Field(
        Fraction(1), description="With `height`, how far a feature or a unit stands above its ground."
    )
    along_hexside: Literal["both", "either"] = Field(
        "both",
        description="A line along a hexside is blocked if `both` its hexes would block it, or if `either` "
        "would.",
    )


class Overrun(Row):
    """Units in one hex may attack a neighbour in a movement phase, and move on if they empty it."""

    row: str = "Overrun"
    cost: Amount = Field(
        Fraction(1), gt=0, description="The MP that it costs, besides those for entering the hex."
    )
    least: str | None = Field(None, description="The lowest column on which it may be tried.")


class Bonus(Row):
    """Strength that is added after the multipliers."""

    add: Number = Field(description="The strength points to add.")
    to: Literal["unit", "stack", "total"] = Field(
        "unit", description='They are added once for each "unit", for each "stack", or to the "total".'
    )


class Rounding(Cited):
    row: str = "Rounding"
    way: Literal["down", "up", "nearest"] = Field(
        description='Round "down", "up" or to the "nearest", where a half goes up.'
    )
    each: Literal["unit", "stack", "total"] = Field(
        "total", description='Round each "unit", each "stack" or the "total".'
    )
    minimum: Amount = Field(Fraction(0), description="The least that a strength above 0 is rounded to.")

    def of(self, strength: Exact) -> Exact:
        rounded = ceil(strength) if self.way == "up" else floor(strength + Fraction(self.way == "nearest", 2))
        return simplest(max(Fraction(rounded), self.minimum)) if strength > 0 else 0


class RetreatToll(Row):
    steps: int = Field(1, ge=1, le=20, description="The steps that a unit loses for entering such a hex.")


class RetreatRules(Cited):
    """How results move units back. Bans on `retreat`, and `zones.retreat`, close hexes to them."""

    row: str = "Retreat"
    steered_by: Literal["owner", "enemy", "attacker"] = Field(
        "owner", description='Who chooses the way: the unit\'s "owner", its "enemy" or the "attacker".'
    )
    away: bool = Field(
        True,
        description="Each hex must be further from the hex that was attacked. If false, it must be "
        "further from where the unit stood.",
    )
    end: Matches = Field(default_factory=list, description="A test for the hex in which a retreat ends.")
    tolls: list[RetreatToll] = Field(
        default_factory=list,
        description="Rows for hexes that cost a retreating unit some `steps`, by default one.",
    )
    cheapest: bool = Field(False, description="A way with the fewest losses must be taken.")
    displace: bool = Field(
        False,
        description="A unit that could end only in a full hex pushes a friend out of it, which may push "
        "another.",
    )


class AdvanceRules(Cited):
    """Who may move into a hex that a battle has emptied."""

    row: str = "Advance after combat"
    by: Annotated[list[Role], BeforeValidator(as_list, json_schema_input_type=Role | list[Role])] = Field(
        default=["attacker"],
        description='Who may advance: the "attacker", the "defender", both, or `[]` for neither.',
    )
    units: Matches = Field(
        default_factory=list,
        description="A test for the units that may advance, judged in the hex from which they fought.",
    )
    most: Positive | None = Field(None, description="The most units that may advance, if not all that fit.")
    hexes: list[Modifier] = Field(
        default_factory=list,
        description="Rows that change the one hex that a unit may advance. With 0 it may not advance at all.",
    )
    zones_stop: bool = Field(True, description="Beyond the emptied hex, an enemy zone stops the advance.")
