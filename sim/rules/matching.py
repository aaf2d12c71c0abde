"""The closed vocabulary in which a row says when it applies."""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from typing import Annotated, Any

from pydantic import BeforeValidator, Discriminator, Field, PlainValidator, Tag, WithJsonSchema

from sim.core.schema import Amount, Names, Record, as_list
from sim.rules.facts import Situation, Value, side_word

Check = Callable[[Situation], bool]


def _scalar(value: object) -> Value:
    if not isinstance(value, bool | int | str):
        raise ValueError(f"should be true, false, a whole number or a name, but is {repr(value)[:60]}")
    return value


Scalar = Annotated[Value, PlainValidator(_scalar), WithJsonSchema({"type": ["boolean", "integer", "string"]})]


class Bounds(Record):
    """A range of whole numbers."""

    at_least: int | None = None
    at_most: int | None = None
    less: str | None = Field(None, description="A side value to subtract first.")

    def contain(self, number: Any, situation: Situation) -> bool:
        if self.less:
            number -= situation.side.get(self.less, 0)
        return (self.at_least is None or number >= self.at_least) and (
            self.at_most is None or number <= self.at_most
        )


Expected = Annotated[
    Annotated[Bounds, Tag("range")] | Annotated[Scalar, Tag("value")],
    Discriminator(lambda value: "range" if isinstance(value, dict) else "value"),
]


class Match(Record):
    """A test whose every key must hold. A list of names means any one of them."""

    unit: Names | None = Field(None, description="The unit's type, tag, trait or status.")
    side: Names | None = Field(None, description="A switch that is on for the unit's side.")
    enemy: Names | None = Field(None, description="A type, tag, trait or status of any opposing unit.")
    hex: Names | None = Field(None, description="A feature or tag of the hex entered, attacked or held.")
    region: Names | None = Field(None, description="A region that holds that hex.")
    number: dict[str, Bounds] | None = Field(None, description="Numbers on that hex.")
    condition: dict[str, Expected] | None = Field(None, description="Conditions in force at that hex.")
    controlled: bool | None = Field(None, description="The unit's side controls that hex.")
    origin: Names | None = Field(None, alias="from", description="A feature or tag of the hex left.")
    from_region: Names | None = Field(None, description="A region that holds the hex left.")
    across: Names | None = Field(None, description="A feature or tag of the hexside crossed.")
    into: Names | None = Field(None, description="A one-sided feature that belongs to the hex entered.")
    out_of: Names | None = Field(None, description="A one-sided feature that belongs to the hex left.")
    uphill: str | None = Field(None, description="A number that is higher in the hex entered.")
    downhill: str | None = Field(None, description="A number that is lower in the hex entered.")
    diagonal: bool | None = Field(None, description="The step is across a square's corner.")
    within: bool | None = Field(None, description="The attacker is inside the hex that it attacks.")
    any_attacker: "Matches | None" = None
    all_attackers: "Matches | None" = None
    attacker_share: "Share | None" = None
    every: "Matches | None" = Field(None, alias="all", description="Tests that must all hold.")
    negated: "Matches | None" = Field(None, alias="not", description="Tests of which none may hold.")
    why: str = Field("", description="In an `unless`: the exception, as explanations should give it.")

    def holds(self, situation: Situation) -> bool:
        for check in self._checks:  # noqa: SIM110 (a generator would double the cost of judging a map)
            if not check(situation):
                return False
        return True

    def given(self) -> Iterator[tuple[str, Any]]:
        """Each key that is set, by its name in a file, with its value."""
        for name, field in Match.model_fields.items():
            if name != "why" and (value := getattr(self, name)) is not None:
                yield field.alias or name, value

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
        return tuple(_check(key, value) for key, value in self.given())


Matches = Annotated[list[Match], BeforeValidator(as_list, json_schema_input_type=Match | list[Match])]
"""One test, or a list of which any one must hold."""


class Share(Record):
    """Of the printed strength of the attackers `among`, those `that` match are `at_least` this part."""

    among: Matches = Field(default_factory=list)
    that: Matches
    at_least: Amount

    def reached(self, situation: Situation) -> bool:
        counted = [(step, strength) for step, strength in situation.attackers if matches(self.among, step)]
        part = sum(strength for step, strength in counted if matches(self.that, step))
        return bool(counted) and part >= self.at_least * sum(strength for _, strength in counted)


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


NAME_SETS: dict[str, Callable[[Situation], frozenset[str]]] = {
    "unit": lambda case: case.unit,
    "side": lambda case: case.unit,
    "enemy": lambda case: case.enemy,
    "hex": lambda case: case.hex.names,
    "region": lambda case: case.hex.regions,
    "from": lambda case: case.origin.names,
    "from_region": lambda case: case.origin.regions,
    "across": lambda case: case.crossing.across,
    "into": lambda case: case.crossing.into,
    "out_of": lambda case: case.crossing.out_of,
}
_OTHER_CHECKS: dict[str, Callable[[Any, Situation], bool]] = {
    "number": lambda wanted, case: all(
        bounds.contain(case.hex.numbers.get(name, 0), case) for name, bounds in wanted.items()
    ),
    "condition": lambda wanted, case: all(
        _is(case.hex.conditions[name], value, case) for name, value in wanted.items()
    ),
    "controlled": lambda wanted, case: case.controlled == wanted,
    "uphill": lambda name, case: case.hex.numbers.get(name, 0) > case.origin.numbers.get(name, 0),
    "downhill": lambda name, case: case.hex.numbers.get(name, 0) < case.origin.numbers.get(name, 0),
    "diagonal": lambda wanted, case: case.crossing.diagonal == wanted,
    "within": lambda wanted, case: case.crossing.within == wanted,
    "any_attacker": lambda tests, case: any(matches(tests, step) for step, _ in case.attackers),
    "all_attackers": lambda tests, case: all(matches(tests, step) for step, _ in case.attackers),
    "attacker_share": lambda share, case: share.reached(case),
    "all": lambda tests, case: all(test.holds(case) for test in tests),
    "not": lambda tests, case: not any_holds(tests, case),
}


def _is(actual: Value, expected: Bounds | Value, situation: Situation) -> bool:
    return expected.contain(actual, situation) if isinstance(expected, Bounds) else actual == expected


def _check(key: str, value: Any) -> Check:
    if key in NAME_SETS:
        names, present = frozenset(map(side_word, value) if key == "side" else value), NAME_SETS[key]
        return lambda situation: not names.isdisjoint(present(situation))
    check = _OTHER_CHECKS[key]
    return lambda situation: check(value, situation)
