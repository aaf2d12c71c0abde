"""The things that a ruleset declares: conditions, features, unit types and statuses."""

from fractions import Fraction
from typing import Annotated, Literal, Self

from pydantic import BeforeValidator, Field, WithJsonSchema, model_validator

from sim.core.hints import unknown
from sim.core.schema import Amount, Names, Record, as_list
from sim.rules.facts import Value
from sim.rules.matching import Scalar
from sim.rules.rows import Row

Count = Annotated[int, Field(ge=0, le=1_000_000)]
Positive = Annotated[int, Field(ge=1, le=1_000_000)]
Hits = Annotated[int, Field(ge=1, le=100)]
Factors = Annotated[
    list[Amount],
    BeforeValidator(as_list),
    Field(min_length=1, max_length=99),
    WithJsonSchema({"type": ["number", "string", "array"], "items": {"type": ["number", "string"]}}),
]
CLEARED = "cleared"
Sight = Annotated[int, Field(ge=0, le=50)]


def why_not_like(default: Value, value: object) -> str | None:
    """The cause if `value` is not of the same kind as `default`."""
    if type(value) is type(default):
        return None
    kind = {bool: "true or false", int: "a whole number", str: "a name"}[type(default)]
    return f"should be {kind}, but is {value!r}"


class Condition(Record):
    """A switch that scenarios set."""

    default: Scalar = Field(
        description="Its value unless a scenario sets it: true, false, a whole number or a name."
    )
    values: list[str] = Field(default_factory=list, description="The names that it may take.")
    local: bool = Field(False, description="A scenario may set it by region.")
    note: str = ""

    def why_not(self, value: object) -> str | None:
        if cause := why_not_like(self.default, value):
            return cause
        return unknown("value", value, self.values) if self.values and value not in self.values else None


class HexFeature(Record):
    tags: Names = Field(default_factory=list, description="Names that it shares with like features.")
    numbers: dict[str, Count] = Field(
        default_factory=dict, description="Numbers that it gives its hex, such as `{ level = 2 }`."
    )
    note: str = ""


class HexsideFeature(Record):
    tags: Names = Field(default_factory=list, description="Names that it shares with like features.")
    one_sided: bool = Field(False, description="It belongs to the hex that a map names first.")
    note: str = ""


HEX_OPERATORS = ("next_to", "owning")
STEP_OPERATORS = ("alongside", "cutting", "touching")


class Derived(Record):
    """A name for hexes or steps, worked out from the features on the map."""

    next_to: Names | None = Field(None, description="Hexes beside a hex that has one of these features.")
    owning: Names | None = Field(
        None, description="Hexes to which one of these one-sided hexside features belongs."
    )
    alongside: Names | None = Field(
        None,
        description="Steps that run beside these hexsides without crossing them, as along a river bank.",
    )
    cutting: Names | None = Field(
        None, description="Diagonal steps past the corner of a square that has one of these features."
    )
    touching: Names | None = Field(
        None,
        description="Steps across a hexside, or a square's corner, that ends at a hex with one of these "
        "features.",
    )
    note: str = ""

    @model_validator(mode="after")
    def _has_one_operator(self) -> Self:
        operators = (*HEX_OPERATORS, *STEP_OPERATORS)
        if sum(getattr(self, operator) is not None for operator in operators) != 1:
            raise ValueError(f"needs exactly one of {', '.join(operators)}")
        return self

    @property
    def names_steps(self) -> bool:
        return any(getattr(self, operator) is not None for operator in STEP_OPERATORS)


class Absence(Row):
    """Features that count for nothing in the hexes where this row applies."""

    features: Names = Field(description="The features that count for nothing there.")


class UnitType(Record):
    tags: Names = Field(default_factory=list, description='Classes to which it belongs, such as "foot".')
    symbol: str | None = Field(
        None, description="The symbol on its counter, if its name does not suggest one."
    )
    strength: Amount = Field(Fraction(1), description="Its attack strength.")
    defense: Amount | None = Field(None, description="Its defense strength, if that differs.")
    reduced: Factors | None = Field(
        None, description="Its strength after losing a step, or a list with one for each step lost."
    )
    reduced_defense: Factors | None = Field(
        None, description="Its defense after those losses, if that differs from `reduced`."
    )
    move: Amount = Field(Fraction(1), description="Its movement allowance, in MP.")
    size: Count = Field(1, description="How much of a hex's stacking limit it takes up, in stacking points.")
    hits: Hits = Field(
        1,
        description="How many steps it has, or how many hits it can take in a duel. Each `reduced` "
        "strength adds one to the default.",
    )
    damage: Hits = Field(1, description="The damage that each of its hits does in a duel.")
    sight: Sight = Field(1, description="How many hexes it sees under fog.")
    range: Positive | None = Field(None, description="The MP that it can spend between refuellings.")
    capacity: Count = Field(0, description="The places aboard it for other units.")
    carries: dict[str, Positive] = Field(
        default_factory=dict, description="The types that it carries, each with the places that one takes."
    )
    note: str = ""

    @model_validator(mode="before")
    @classmethod
    def _reduced_side_is_a_step(cls, given: object) -> object:
        has_steps = isinstance(given, dict) and "reduced" in given
        return (
            {"hits": 1 + len(as_list(given["reduced"]))} | given
            if has_steps and isinstance(given, dict)
            else given
        )


class Status(Record):
    """A passing state of a unit."""

    until: str | None = Field(
        None,
        description='The status ends when this phase of the unit\'s own side does. Write "cleared" if only '
        "an effect can end it. With no `until`, it ends when the unit moves.",
    )
    assault: Literal["adjacent", "within"] | None = Field(
        None,
        description="The status marks a landing from the sea or the air. The unit controls no hex, and is "
        'lost unless it takes its target, which it attacks from an "adjacent" hex or from '
        '"within".',
    )
    note: str = ""
