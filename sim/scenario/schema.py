"""The scenario file."""

from fractions import Fraction
from typing import Annotated, Any, Literal

from pydantic import Field

from sim.core.schema import Amount, Encoding, Names, Number, Record
from sim.rules.matching import Counted, Scalar
from sim.rules.rows import Row
from sim.rules.vocabulary import Count, Factors, Positive

MAX_SIDES = 4
Name = Annotated[str, Field(min_length=1, max_length=200)]


class UnitTable(Record):
    id: Name
    side: str
    type: str
    at: str | None = Field(None, description="A hex or a place; for a reinforcement, also a region.")
    name: str = ""
    strength: Amount | None = Field(None, description="By default, the type's.")
    move: Amount | None = Field(None, description="By default, the type's.")
    defense: Amount | None = Field(None, description="By default, the type's, or else the strength.")
    reduced: Factors | None = Field(
        None, description="Strength after a step is lost; a list, for each step lost."
    )
    reduced_defense: Factors | None = Field(None, description="Defense then; by default, `reduced`.")
    traits: Names = Field(default_factory=list)
    status: Names = Field(default_factory=list)
    isolated: Count = Field(0, description="Turns spent isolated.")
    damage: Count = Field(0, description="Hits taken.")
    arrives: Positive | None = Field(None, description="The turn on which a reinforcement may enter.")
    formation: str = Field("", description="The division or corps to which it belongs, for `same_formation`.")
    eliminated: bool = Field(False, description="It starts among the eliminated, and has no `at`.")


class SourcesTable(Record):
    unlimited: Names = Field(default_factory=list)
    limited: Names = Field(default_factory=list)


class ChangeTable(Record):
    """Weather and other things that hold for some turns. Later entries override earlier ones."""

    first: Positive = 1
    last: Positive | None = Field(None, description="By default, the last turn of the game.")
    note: str = ""
    conditions: dict[str, Scalar] = Field(default_factory=dict)
    region: str | None = Field(None, description="Where the conditions hold; by default, everywhere.")
    hexes: dict[str, Names] = Field(
        default_factory=dict, description="Features, and the hexes that gain them."
    )


class Term(Row):
    """Points for a side while the position passes a test."""

    side: Names = Field(default_factory=list, description="The sides that can score it; by default, all.")
    points: Number = Field(description="Its points, for each thing counted.")
    for_each: Counted | None = Field(None, description="The units or hexes that each score.")
    every_turn: bool = Field(False, description="It is scored at the end of every turn, and adds up.")


class Win(Row):
    """A way to win. After the last turn, the first whose test holds for its side decides the game."""

    side: str
    sudden: bool = Field(False, description="It wins at the end of any turn.")


class Opening(Record):
    """Where the first turn begins."""

    side: str | None = Field(None, description="By default, the first side.")
    phase: str | None = Field(None, description="By default, the first phase.")


class VictoryTable(Record):
    """The side with the most points after the last turn wins."""

    objectives: dict[str, Amount] = Field(default_factory=dict, description="Points for controlling a hex.")
    each: dict[str, Amount] = Field(default_factory=dict, description="Points for each hex with a feature.")
    losses: Amount = Field(Fraction(0), description="Points for each strength point that others lose.")
    bonus: dict[str, Number] = Field(default_factory=dict, description="Points that a side starts with.")
    sudden: dict[str, Amount] = Field(
        default_factory=dict, description="Points that win at the end of any turn."
    )
    ties: str | None = Field(None, description="The side that wins a tie; by default, a draw.")
    terms: list[Term] = Field(default_factory=list, description="Points by tests on the position.")
    wins: list[Win] = Field(default_factory=list, description="Tests that win, whatever the points.")
    otherwise: Literal["points", "draw"] = Field(
        "points", description="What decides if none of `wins` holds."
    )
    levels: dict[str, Number] = Field(
        default_factory=dict,
        description="Names for a win on points, each with the least lead; a smaller lead is a draw.",
    )
    last_standing: bool = Field(False, description="A side with no units and no holdings is out.")


class ScenarioTable(Record):
    """A game's set-up. `rules`, `map` and `units` are read, and checked, by their own readers."""

    format: int
    name: str = ""
    description: str = ""
    meta: dict[str, Any] = Field(default_factory=dict)
    encoding: Encoding | None = Field(None, description="Of spreadsheets that are not UTF-8.")
    rules: Any = Field(description="A bundled name, a path, or a ruleset as a table.")
    map: Any = Field(description="A bundled name, a path, or a map as a table.")
    units: Any = Field(default_factory=list, description="A list of units, or the path of a spreadsheet.")
    sides: list[Name] = Field(min_length=1, max_length=MAX_SIDES, description="In order of play.")
    turns: Positive
    opens: Opening = Field(default_factory=Opening)
    colours: dict[str, Annotated[str, Field(pattern="^#[0-9a-fA-F]{6}$")]] = Field(
        default_factory=dict, description='Each side\'s colour, such as "#3366cc".'
    )
    conditions: dict[str, Scalar] = Field(default_factory=dict)
    side: dict[str, dict[str, Scalar]] = Field(default_factory=dict, description="Each side's values.")
    control: dict[str, Names] = Field(default_factory=dict, description="Each side's hexes or regions.")
    supply: dict[str, SourcesTable] = Field(default_factory=dict)
    neutral: Names = Field(default_factory=list, description="Regions closed until war is declared.")
    fronts: Names = Field(default_factory=list, description="Regions for attrition; by default, the map.")
    building: dict[str, str] = Field(default_factory=dict, description="What holdings start building.")
    changes: list[ChangeTable] = Field(default_factory=list)
    victory: VictoryTable = Field(default_factory=VictoryTable)
