"""Chart rows: when a rule applies, what it does, and the name that explanations cite."""

from functools import cached_property
from typing import Annotated, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from sim.core.numbers import simplest
from sim.core.reasons import Reason
from sim.core.schema import Amount, Names, Number, Record, as_list
from sim.rules.facts import Exact, Situation
from sim.rules.matching import Match, Matches, any_holds, matches, signed

Source = Literal["chart", "published", "secondary", "ancestor", "reading", "house"]
Purpose = Literal[
    "move", "zone", "attack", "supply", "retreat", "attrition", "occupy", "exploit", "redeploy", "stop"
]
Operation = Literal["add", "multiply", "set", "stop", "whole"]
EFFECTS: tuple[Operation, ...] = ("add", "multiply", "set", "stop", "whole")

_BARRED: dict[Purpose, str] = {
    "move": "closed to movement",
    "zone": "stops zones of control",
    "attack": "no attack",
    "supply": "closed to supply",
    "retreat": "no retreat",
    "attrition": "no attrition",
    "occupy": "may not be taken by attrition",
    "exploit": "no exploitation",
    "redeploy": "closed to redeployment",
    "stop": "no unit may stop there",
}


class Cited(Record):
    """Anything that an explanation can name."""

    id: str = Field(
        "", description="A name by which a variant, or a ruleset that extends this one, can change the rule."
    )
    row: str = Field(description="The rule's name, which explanations cite.")
    source: Source = Field(
        "chart",
        description="Where the rule comes from: the game's `chart`, its `published` rules, a `secondary` "
        "account, an `ancestor` game, your `reading` of an unclear rule, or a `house` rule.",
    )
    note: str = Field("", description="The rule in words.")

    def reason(self, effect: str) -> Reason:
        return Reason(self.row, effect, self.source, self.id)


class Row(Cited):
    """A rule that applies `when` a test holds, `unless` another does."""

    when: Matches = Field(
        default_factory=list, description="The test that must hold. Without one, the row always applies."
    )
    unless: Matches = Field(default_factory=list, description="A test for exceptions.")

    def applies(self, situation: Situation) -> bool:
        when = self.when
        return (not when or any_holds(when, situation)) and not any_holds(self.unless, situation)

    def waiver(self, situation: Situation, effect: str) -> Reason | None:
        """The exception that keeps this row from applying, if the ruleset words it."""
        if matches(self.when, situation):
            for test in self.unless:
                if test.holds(situation):
                    return self.reason(f"{effect} is waived: {test.why}") if test.why else None
        return None

    @property
    def tests(self) -> list[Match]:
        return self.when + self.unless

    def signed_tests(self) -> list[tuple[Match, bool]]:
        """Each test at any depth, with whether its holding helps the row to apply."""
        return [*signed(self.when), *signed(self.unless, False)]


class Ban(Row):
    """Closes a step or a hex for some purposes."""

    bars: Annotated[
        list[Purpose], BeforeValidator(as_list, json_schema_input_type=Purpose | list[Purpose])
    ] = Field(
        description="What it forbids: `move`, `stop` (ending a move), `attack`, `zone`, `supply`, "
        "`retreat`, `attrition`, `occupy` (after attrition), `exploit` or `redeploy`."
    )

    def effect_on(self, purpose: Purpose) -> str:
        return _BARRED[purpose]

    def refusal(self, purpose: Purpose) -> Reason:
        effect = self.effect_on(purpose)
        return self.reason(f"{effect} ({self.note})" if self.note else effect)


class Modifier(Row):
    """A row with one effect on a number."""

    add: Number | None = Field(None, description="A number to add.")
    multiply: Amount | None = Field(None, description="A number to multiply by.")
    set: Number | None = Field(
        None, description="A number that replaces the value so far, as a road's cost does."
    )
    stop: Literal[True] | None = Field(None, description="In a `move` row, the step ends the move.")
    whole: Literal[True] | None = Field(
        None, description="In a `move` row, the step takes the whole allowance, so it must be the only one."
    )
    group: str | None = Field(None, description="The group in which the row is combined with others.")
    otherwise: bool = Field(False, description="The row counts only if no other row of its group does.")
    per: Literal["isolated"] | None = Field(
        None,
        description='With `per = "isolated"`, an attack or defense row adds its number once for each turn '
        "that the unit has been isolated.",
    )

    @model_validator(mode="after")
    def _has_one_effect(self) -> Self:
        if sum(getattr(self, effect) is not None for effect in EFFECTS) != 1:
            raise ValueError(f"a row needs exactly one of {', '.join(EFFECTS)}")
        if self.per and self.add is None:
            raise ValueError("`per` goes only with `add`")
        return self

    @cached_property
    def effect(self) -> Operation:
        return next(effect for effect in EFFECTS if getattr(self, effect) is not None)

    def amount(self, isolated: int = 1) -> Exact:
        amount = simplest(getattr(self, self.effect))
        return amount * isolated if self.per else amount


class Group(Record):
    name: str = Field(description="The name that rows give as their `group`.")
    combine: Literal["sum", "product", "highest", "lowest"] = Field(
        description="Whether the `sum`, `product`, `highest` or `lowest` of its rows counts."
    )


class Total(Record):
    """How a section's rows make one number: group by group, in this order."""

    groups: list[Group] = Field(
        default_factory=list, description="The section's own groups, in the order in which they act."
    )
    start: Number | None = Field(None, description="The value before any row applies.")
    minimum: Number | None = Field(None, description="The least that the result can be.")
    minimum_row: str = Field("Minimum", description="The name under which explanations cite the minimum.")


class BasingLimit(Row):
    """How many factors may be based in a hex. Of the rows that apply, the most generous counts."""

    pool: str = Field(
        description="The tag of the units that need a base, and whose strength counts against this limit."
    )
    holds: Names = Field(
        default_factory=list, description="If given, only these units of the pool may be based there."
    )
    limit: Amount = Field(description="The most strength that the hex holds.")
