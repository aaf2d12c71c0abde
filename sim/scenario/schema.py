"""The scenario file."""

import re
from fractions import Fraction
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, Field

from sim.core.schema import Amount, Encoding, Names, Number, Record
from sim.rules.matching import Counted, Scalar
from sim.rules.rows import Row
from sim.rules.vocabulary import Count, Factors, Positive

MAX_SIDES = 4
Name = Annotated[str, Field(min_length=1, max_length=200)]


def _colour(text: str) -> str:
    if not re.fullmatch("#[0-9a-fA-F]{6}", text):
        raise ValueError(f'should be # and six hexadecimal digits, such as "#3366cc", but is {text[:40]!r}')
    return text


Colour = Annotated[str, AfterValidator(_colour)]


class UnitTable(Record):
    id: Name = Field(description="The name by which commands and logs know it.")
    side: str = Field(description="The side that owns it.")
    type: str = Field(description="One of the ruleset's types.")
    at: str | None = Field(None, description="Its hex. For a reinforcement, this may be a region.")
    name: str = Field("", description="Its full name, for people.")
    strength: Amount | None = Field(None, description="Its attack strength, if not its type's.")
    move: Amount | None = Field(None, description="Its movement allowance, if not its type's.")
    defense: Amount | None = Field(
        None, description="Its defense strength, if not its type's. If neither gives one, it is the strength."
    )
    reduced: Factors | None = Field(
        None, description="Its strength after losing a step, or a list with one for each step lost."
    )
    reduced_defense: Factors | None = Field(
        None, description="Its defense after those losses, if that differs from `reduced`."
    )
    traits: Names = Field(
        default_factory=list, description="Its traits, from those that the ruleset declares."
    )
    status: Names = Field(default_factory=list, description="The statuses with which it starts.")
    isolated: Count = Field(0, description="The turns that it has already spent isolated.")
    damage: Count = Field(0, description="The steps or hits that it has already lost.")
    arrives: Positive | None = Field(
        None, description="The turn from which it may be placed as a reinforcement."
    )
    formation: str = Field("", description="The division or corps to which it belongs, for `same_formation`.")
    eliminated: bool = Field(False, description="It starts among the eliminated, and has no `at`.")


class SourcesTable(Record):
    unlimited: Names = Field(default_factory=list, description="Hexes or regions that give full supply.")
    limited: Names = Field(default_factory=list, description="Those that give limited supply.")


class ChangeTable(Record):
    """Weather and other things that hold for some turns. Later entries override earlier ones."""

    first: Positive = Field(1, description="The first turn on which it holds.")
    last: Positive | None = Field(
        None, description="The last turn on which it holds, if it ends before the game does."
    )
    note: str = Field("", description="What the players are told on its first turn.")
    conditions: dict[str, Scalar] = Field(
        default_factory=dict, description="The values of conditions for those turns."
    )
    region: str | None = Field(
        None,
        description="The region in which those values hold, for conditions that the ruleset marks `local`.",
    )
    hexes: dict[str, Names] = Field(
        default_factory=dict,
        description="Features, each with the hexes or regions that have it for those turns.",
    )


class Term(Row):
    """Points for a side while the position passes a test."""

    side: Names = Field(default_factory=list, description="The sides that can score it, if not all can.")
    points: Number = Field(description="Its points, once or for each thing counted.")
    for_each: Counted | None = Field(
        None, description="The units or hexes that each score, written as for the test `count`."
    )
    every_turn: bool = Field(False, description="It is scored at the end of every turn, and adds up.")


class Win(Row):
    """A way to win. After the last turn, the first whose test holds for its side decides the game."""

    side: str = Field(description="The side that wins.")
    sudden: bool = Field(False, description="It wins at the end of any turn, not only the last.")


class Opening(Record):
    """Where the first turn begins."""

    side: str | None = Field(None, description="The side that plays first in turn 1.")
    phase: str | None = Field(None, description="The phase with which it begins.")


class VictoryTable(Record):
    """The side with the most points after the last turn wins."""

    objectives: dict[str, Amount] = Field(
        default_factory=dict, description="Hexes, each with the points for controlling it."
    )
    each: dict[str, Amount] = Field(
        default_factory=dict,
        description="Features, each with the points for controlling any hex that has it.",
    )
    losses: Amount = Field(
        Fraction(0),
        description="The points that a side scores for each point of printed strength that its enemies "
        "have had eliminated.",
    )
    bonus: dict[str, Number] = Field(
        default_factory=dict, description="The points with which each side starts."
    )
    sudden: dict[str, Amount] = Field(
        default_factory=dict,
        description="For each side, the score with which it wins outright at the end of any turn.",
    )
    ties: str | None = Field(None, description="The side that wins a tie, which is otherwise a draw.")
    terms: list[Term] = Field(
        default_factory=list, description="Rows that score points by a test of the position."
    )
    wins: list[Win] = Field(
        default_factory=list,
        description="Rows that each name a `side` that wins, whatever the points, if their test holds "
        "after the last turn. The first that holds decides. One with `sudden = true` is "
        "tested after every turn.",
    )
    otherwise: Literal["points", "draw"] = Field(
        "points", description='If none of `wins` holds, the game goes by "points" or is a "draw".'
    )
    levels: dict[str, Number] = Field(
        default_factory=dict,
        description="Names for a win on points, each with the least lead that earns it. A smaller lead is "
        "a tie.",
    )
    last_standing: bool = Field(
        False,
        description="A side with no units, reinforcements or holdings is out, and the last side left wins "
        "at once.",
    )


class ScenarioTable(Record):
    """A game's set-up. `rules`, `map` and `units` are read, and checked, by their own readers."""

    format: int = Field(description="The version of the file format, which is 1.")
    name: str = Field("", description="Its title.")
    description: str = Field("", description="A line about it.")
    meta: dict[str, Any] = Field(default_factory=dict, description="Anything else that you want to record.")
    encoding: Encoding | None = Field(
        None, description="The encoding of its spreadsheets, if that is not UTF-8."
    )
    rules: Any = Field(
        description="The ruleset: a bundled name, a path from this file's folder, or the ruleset itself "
        "as a table."
    )
    map: Any = Field(description="The map, which may likewise be a bundled name, a path or a table.")
    units: Any = Field(default_factory=list, description="A list of units, or the path of a spreadsheet.")
    sides: list[Name] = Field(
        min_length=1,
        max_length=MAX_SIDES,
        description="One to four sides, in order of play. Each is the enemy of all the others.",
    )
    turns: Positive = Field(description="The number of turns.")
    opens: Opening = Field(
        default_factory=Opening,
        description="The `side` and the `phase` with which the game begins, if it begins part of the way "
        "through the first turn.",
    )
    colours: dict[str, Colour] = Field(
        default_factory=dict, description='Each side\'s colour, such as "#3366cc".'
    )
    conditions: dict[str, Scalar] = Field(
        default_factory=dict, description="The values of the ruleset's conditions."
    )
    side: dict[str, dict[str, Scalar]] = Field(
        default_factory=dict, description="For each side, its own settings of the ruleset's `side_values`."
    )
    control: dict[str, Names] = Field(
        default_factory=dict,
        description="The hexes or regions that each side controls at first. A hex that is listed by "
        "itself overrides its region, and a hex with a unit in it belongs to that unit's "
        "side.",
    )
    supply: dict[str, SourcesTable] = Field(
        default_factory=dict,
        description="For each side, the hexes that are its `unlimited` and `limited` sources of supply. A "
        "side that has no entry is always in full supply.",
    )
    neutral: Names = Field(
        default_factory=list,
        description="Regions that are closed, except to a side that controls them, until war is declared.",
    )
    fronts: Names = Field(
        default_factory=list,
        description="The regions that each roll for attrition. By default there is one front, called `map`.",
    )
    building: dict[str, str] = Field(
        default_factory=dict, description="Holdings, each with the type of unit that it starts building."
    )
    changes: list[ChangeTable] = Field(
        default_factory=list, description="Weather and other things that hold for some turns."
    )
    victory: VictoryTable = Field(default_factory=VictoryTable, description="How the game is won.")
