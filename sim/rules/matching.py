"""The closed vocabulary in which a row says when it applies."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from fractions import Fraction
from functools import cached_property, partial
from typing import Annotated, Any, Literal, Self

from pydantic import (
    BeforeValidator,
    Discriminator,
    Field,
    PlainValidator,
    Tag,
    WithJsonSchema,
    model_validator,
)

from sim.core.schema import Amount, Names, Record, as_list
from sim.rules.facts import PROBED, Probe, Situation, Value
from sim.rules.keys import Check, check_of


def _scalar(value: object) -> Value:
    if not isinstance(value, bool | int | str):
        raise ValueError(f"should be true, false, a whole number or a name, but is {repr(value)[:60]}")
    return value


Scalar = Annotated[Value, PlainValidator(_scalar), WithJsonSchema({"type": ["boolean", "integer", "string"]})]


class Bounds(Record):
    """A range of whole numbers."""

    at_least: int | None = Field(None, description="The lowest number that passes.")
    at_most: int | None = Field(None, description="The highest number that passes.")
    less: str | None = Field(None, description="A side value to subtract first.")

    def contain(self, number: Any, situation: Situation | None) -> bool:
        if self.less and situation:
            number -= situation.side.get(self.less, 0)
        return (self.at_least is None or number >= self.at_least) and (
            self.at_most is None or number <= self.at_most
        )


Expected = Annotated[
    Annotated[Bounds, Tag("range")] | Annotated[Scalar, Tag("value")],
    Discriminator(lambda value: "range" if isinstance(value, dict) else "value"),
]


Turns = Annotated[
    Annotated[Bounds, Tag("range")] | Annotated[list[int], BeforeValidator(as_list), Tag("value")],
    Discriminator(lambda value: "range" if isinstance(value, dict) else "value"),
    WithJsonSchema({"type": ["integer", "array", "object"]}),
]


Deed = Literal["moved", "attacked", "arrived"]
Deeds = Annotated[list[Deed], BeforeValidator(as_list, json_schema_input_type=Deed | list[Deed])]


class Match(Record):
    """A test whose every key must hold. A list of names means any one of them."""

    unit: Names | None = Field(
        None,
        description='The unit has this type, tag, trait or status, or is "unsupplied", in '
        '"limited-supply", "damaged" or "crippled" (half its hits are gone).',
    )
    side: Names | None = Field(None, description="This switch of `side_values` is on for the unit's side.")
    enemy: Names | None = Field(
        None,
        description="At least one opposing unit in the battle has this type, tag, trait or status. A city "
        'that defends itself is a "garrison".',
    )
    hex: Names | None = Field(None, description="The hex entered, attacked or held has this feature.")
    region: Names | None = Field(None, description="That hex is in this region.")
    number: dict[str, Bounds] | None = Field(
        None, description="That hex's numbers are within bounds, as in `{ level = { at_least = 2 } }`."
    )
    condition: dict[str, Expected] | None = Field(
        None,
        description='Conditions have these values or bounds, as in `{ weather = "mud" }`. A `local` one '
        "is judged in the hex that the rule is about.",
    )
    controlled: bool | None = Field(None, description="The unit's side controls that hex.")
    origin: Names | None = Field(
        None, alias="from", description="The hex left, or attacked from, has this feature."
    )
    from_region: Names | None = Field(None, description="The hex left is in this region.")
    across: Names | None = Field(None, description="The hexside crossed has this feature.")
    into: Names | None = Field(
        None, description="The hexside has this one-sided feature, which belongs to the hex entered."
    )
    out_of: Names | None = Field(
        None, description="The hexside has this one-sided feature, which belongs to the hex left."
    )
    uphill: str | None = Field(
        None, description="This number is higher in the hex entered than in the hex left."
    )
    downhill: str | None = Field(None, description="This number is lower in the hex entered.")
    diagonal: bool | None = Field(None, description="The step is across a square's corner.")
    within: bool | None = Field(
        None, description="The attacker is inside the hex that it attacks, as after an airdrop."
    )
    range: Bounds | None = Field(
        None, description="The distance from the attacker to its target is within these bounds."
    )
    turn: Turns | None = Field(
        None, description="The turn is this one, in this list, or within these bounds."
    )
    phase: Names | None = Field(None, description="The phase has this name.")
    in_zone: bool | None = Field(
        None, description="The unit's hex, or the hex that it moves into, is in an enemy zone."
    )
    from_zone: bool | None = Field(None, description="The hex left is in an enemy zone.")
    engaged: bool | None = Field(
        None, description="The unit and an enemy were in each other's zones as combat began."
    )
    this_turn: Deeds | None = Field(
        None,
        description='In its side\'s present turn the unit has "moved", "attacked" or "arrived" on the map.',
    )
    in_supply: bool | None = Field(None, description="Supply, traced now, reaches the hex.")
    source: Literal["unlimited", "limited"] | None = Field(
        None,
        description='The scenario lists the hex as a source of supply of this kind, "unlimited" or '
        '"limited".',
    )
    stacked_with: "Matches | None" = Field(
        None, description="Another friendly unit in the hex passes this test."
    )
    near: "Near | None" = Field(None, description="Certain other units are nearby.")
    traces: "Traces | None" = Field(None, description="A line can be traced to a certain hex or unit.")
    count: "Tally | None" = Field(None, description="The number of certain units or hexes is within bounds.")
    any_attacker: "Matches | None" = Field(None, description="At least one attacker passes this test.")
    all_attackers: "Matches | None" = Field(None, description="Every attacker passes this test.")
    attacker_share: "Share | None" = Field(
        None,
        description='Enough of the attackers pass a test. `{ among = { unit = "landing" }, that = { unit '
        '= "marine" }, at_least = "1/2" }` holds if marines have half the printed strength of '
        "the landing units.",
    )
    attacking_units: Bounds | None = Field(
        None, description="The number of attackers is within these bounds."
    )
    attacking_hexes: Bounds | None = Field(
        None,
        description="The number of neighbouring hexes from which the attack comes is within these bounds.",
    )
    concentric: bool | None = Field(
        None,
        description="The attack comes from two opposite hexes, or from three that are evenly spaced round "
        "the defender.",
    )
    every: "Matches | None" = Field(None, alias="all", description="Every test in this list holds.")
    negated: "Matches | None" = Field(None, alias="not", description="None of these tests holds.")
    why: str = Field("", description="In an `unless`, the words in which explanations give the exception.")

    def holds(self, situation: Situation) -> bool:
        for check in self._checks:  # noqa: SIM110 (a generator would double the cost of judging a map)
            if not check(situation):
                return False
        return True

    def given(self) -> tuple[tuple[str, Any], ...]:
        """Each key that is set, by its name in a file, with its value."""
        return self._given

    @cached_property
    def _given(self) -> tuple[tuple[str, Any], ...]:
        values = ((field.alias or name, getattr(self, name)) for name, field in Match.model_fields.items())
        return tuple([(key, value) for key, value in values if key != "why" and value is not None])

    def nested(self) -> Iterator[tuple[tuple[str, ...], "list[Match]"]]:
        """The tests inside this one, with the keys that lead to them."""
        for key, value in self.given():
            if key in ("any_attacker", "all_attackers", "all", "not"):
                yield (key,), value
            elif key == "attacker_share":
                yield (key, "among"), value.among
                yield (key, "that"), value.that

    @cached_property
    def _checks(self) -> tuple[Check, ...]:
        checks = [_check(key, value) for key, value in self.given() if key not in ON_THE_POSITION]
        if self.probes:  # with no position to ask, as in `distances`, such a test never holds
            checks.insert(0, lambda case: case.probe is not None or PROBED in case.unit)
        return (*checks, *(partial(_probed, probe) for probe in self.own_probes))

    @cached_property
    def own_probes(self) -> tuple[Probe, ...]:
        return tuple(
            Probe(f"{PROBED}{key} {value!r}", key, value)
            for key, value in self.given()
            if key in ON_THE_POSITION
        )

    @cached_property
    def probes(self) -> tuple[Probe, ...]:
        """Its tests on the position, and those of the tests inside it."""
        return (*self.own_probes, *probes_in(test for _, inner in self.nested() for test in inner))


Matches = Annotated[list[Match], BeforeValidator(as_list, json_schema_input_type=Match | list[Match])]
"""One test, or a list of which any one must hold."""


Obstacle = Literal["enemy-units", "enemy-control", "uncontrolled", "zones", "contact", "straits"]
ON_THE_POSITION = frozenset({
    "range", "turn", "phase", "in_zone", "from_zone", "engaged", "in_supply", "source", "stacked_with",
    "near", "traces", "count", "this_turn",
})  # fmt: skip
ABOUT_THE_UNIT = frozenset({"engaged", "near", "stacked_with", "this_turn", "traces"})


class Others(Record):
    """Units other than the one that is being tested."""

    of: Matches = Field(default_factory=list, description="A test that the other units must pass.")
    enemy: bool = Field(False, description="It looks for enemy units, not friends.")
    same_formation: bool = Field(False, description="They must belong to the unit's own `formation`.")


class Near(Others):
    hexes: int = Field(1, ge=0, le=1000, description="The greatest distance, where 0 is the same hex.")
    in_sight: bool = Field(False, description="There is a line of sight to them.")
    at_least: int = Field(1, ge=0, description="The fewest that will do. With `at_most`, the default is 0.")
    at_most: int | None = Field(None, ge=0, description="The most that there may be.")

    @model_validator(mode="before")
    @classmethod
    def _at_most_allows_none(cls, given: object) -> object:
        return {"at_least": 0} | given if isinstance(given, dict) and "at_most" in given else given


class Traces(Record):
    """A line to a hex or to a unit. Only its later hexes need be clear."""

    to: Matches | None = Field(None, description="A test for the hex at its end.")
    to_unit: Others | None = Field(
        None, description="Instead, the units at its end, chosen by `of`, `enemy` and `same_formation`."
    )
    hexes: int | None = Field(None, ge=0, le=1_000_000, description="Its greatest length.")
    avoid: list[Obstacle] = Field(
        default=["enemy-units", "zones"],
        description="What it may not pass, as for a supply line. The hex that it starts from is exempt.",
    )
    friends_cancel: bool = Field(False, description="A friendly unit cancels an enemy zone.")
    steps: Matches = Field(
        default_factory=list,
        description="A test that each step must pass. The line is followed from its far end towards the "
        "unit, as supply is.",
    )
    bans: Literal["move", "supply"] | None = Field(
        None, description='The bans that the line obeys, which are those on "move" or those on "supply".'
    )

    @model_validator(mode="after")
    def _has_one_end(self) -> Self:
        if (self.to is None) == (self.to_unit is None):
            raise ValueError("needs exactly one of `to` and `to_unit`")
        return self


class Counted(Record):
    """Some units, or some hexes, anywhere on the map."""

    units: Matches | None = Field(None, description="A test for the units to count, or `{}` for all.")
    hexes: Matches | None = Field(None, description="Instead, a test for the hexes to count.")
    at: Names = Field(default_factory=list, description="Count only in these hexes, places or regions.")
    enemy: bool = Field(False, description="Count the enemy's units, not the side's own.")
    that_are: Literal["on-map", "eliminated", "exited"] = Field(
        "on-map", description='Count units that are "on-map", "eliminated" or "exited".'
    )
    counts: Literal["units", "strength", "steps", "steps-lost"] = Field(
        "units",
        description='Count the "units" themselves, their "strength", the "steps" that they have, or the '
        'steps that they have lost, as "steps-lost".',
    )

    @model_validator(mode="after")
    def _counts_one_thing(self) -> Self:
        if (self.units is None) == (self.hexes is None):
            raise ValueError("needs exactly one of `units` and `hexes`")
        if self.hexes is not None and (others := self.model_fields_set & {"enemy", "that_are", "counts"}):
            raise ValueError(f"`{min(others)}` goes only with `units`")
        return self


class Tally(Counted):
    at_least: Amount = Field(
        Fraction(1), description="The least count that passes. With `at_most`, the default is 0."
    )
    at_most: Amount | None = Field(None, description="The greatest count that passes.")

    @model_validator(mode="before")
    @classmethod
    def _at_most_allows_none(cls, given: object) -> object:
        return {"at_least": 0} | given if isinstance(given, dict) and "at_most" in given else given


def is_turn(turns: Bounds | list[int], turn: int) -> bool:
    return turns.contain(turn, None) if isinstance(turns, Bounds) else turn in turns


def probes_in(tests: Iterable[Match]) -> tuple[Probe, ...]:
    return tuple({probe.word: probe for test in tests for probe in test.probes}.values())


def _probed(probe: Probe, case: Situation) -> bool:
    return case.probe(probe) if case.probe else probe.word in case.unit


class Share(Record):
    """Of the printed strength of the attackers `among`, those `that` match are `at_least` this part."""

    among: Matches = Field(default_factory=list, description="A test for the attackers that are considered.")
    that: Matches = Field(description="A test for those that make up the share.")
    at_least: Amount = Field(description="The least share that passes.")

    def reached(self, situation: Situation) -> bool:
        counted = [(step, strength) for step, strength in situation.attackers if matches(self.among, step)]
        part = sum(strength for step, strength in counted if matches(self.that, step))
        return bool(counted) and part >= self.at_least * sum(strength for _, strength in counted)


Match.model_rebuild()  # Once it is built, each record that holds tests reuses its schema.


def matches(tests: Sequence[Match], situation: Situation) -> bool:
    """Whether any test holds. No tests at all means always."""
    return not tests or any_holds(tests, situation)


def any_holds(tests: Sequence[Match], situation: Situation) -> bool:
    for test in tests:  # noqa: SIM110 (as in `Match.holds`)
        if test.holds(situation):
            return True
    return False


def walk(tests: Sequence[Match]) -> Iterator[Match]:
    """The tests and all those inside them."""
    for test in tests:
        yield test
        for _, inner in test.nested():
            yield from walk(inner)


def signed(tests: Sequence[Match], helps: bool = True) -> Iterator[tuple[Match, bool]]:
    """As `walk`, each with whether its holding `helps`, which a `not` reverses."""
    for test in tests:
        yield test, helps
        for keys, inner in test.nested():
            yield from signed(inner, helps != (keys == ("not",)))


def reads_ground(tests: Sequence[Match]) -> bool:
    return any(test.hex or test.region or test.number for test in walk(tests))


def reads_the_battle(tests: Sequence[Match]) -> bool:
    """Whether they test the position, or the hexes that an attack comes from."""
    return any(test.probes or test.attacking_hexes or test.concentric is not None for test in walk(tests))


def reads_control(tests: Sequence[Match]) -> bool:
    return any(test.controlled is not None for test in walk(tests))


_OF_INNER_TESTS: dict[str, Callable[[Any, Situation], bool]] = {
    "any_attacker": lambda tests, case: any(matches(tests, step) for step, _ in case.attackers),
    "all_attackers": lambda tests, case: all(matches(tests, step) for step, _ in case.attackers),
    "attacker_share": lambda share, case: share.reached(case),
    "all": lambda tests, case: all(test.holds(case) for test in tests),
    "not": lambda tests, case: not any_holds(tests, case),
}


def _check(key: str, value: Any) -> Check:
    return partial(_OF_INNER_TESTS[key], value) if key in _OF_INNER_TESTS else check_of(key, value)
