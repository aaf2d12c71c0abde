"""A side's turn, as records that say what each phase allows."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from sim.core.hints import unknown
from sim.core.schema import as_list
from sim.rules.effects import Effects
from sim.rules.matching import Matches
from sim.rules.rows import Row

Activity = Literal["supply", "produce", "reinforce", "replace", "move", "fight", "exploit", "redeploy"]
PhaseName = Literal[
    "supply", "production", "reinforcement", "movement", "combat", "exploitation", "redeployment"
]
SHORTHANDS: dict[PhaseName, Activity] = {
    "supply": "supply", "production": "produce", "reinforcement": "reinforce", "movement": "move",
    "combat": "fight", "exploitation": "exploit", "redeployment": "redeploy",
}  # fmt: skip
_ALLOWED: dict[Activity, tuple[str, ...]] = {
    "supply": ("supplies",),
    "produce": ("builds",),
    "reinforce": ("places",),
    "replace": ("replaces",),
    "move": ("marches", "rides", "declares"),
    "fight": ("fights", "wears_down"),
    "exploit": ("marches", "fights", "exploits"),
    "redeploy": ("rides",),
}


class Phase(Row):
    """One phase of a side's turn. It is played `when` the position passes a test, and otherwise skipped."""

    name: str = Field(min_length=1, max_length=60, description="Its name, which no other phase may have.")
    row: str = "Sequence of play"
    does: Annotated[
        list[Activity], BeforeValidator(as_list, json_schema_input_type=Activity | list[Activity])
    ] = Field(
        default_factory=list,
        description='What happens in it: any of "supply", "produce", "reinforce" and "replace", and at '
        'most one of "move", "fight", "exploit" and "redeploy".',
    )
    units: Matches = Field(
        default_factory=list, description="A test for the units that may move or attack in it."
    )
    fresh: bool = Field(
        True, description="Units that moved earlier in the turn have their whole allowance again."
    )
    at_start: Effects = Field(default_factory=list, description="Effects that happen as it begins.")
    at_end: Effects = Field(default_factory=list, description="Effects that happen as it ends.")

    @property
    def is_shorthand(self) -> bool:
        return (
            self.name in SHORTHANDS and self.model_fields_set == {"name", "does", "fresh"} and not self.fresh
        )

    @model_validator(mode="before")
    @classmethod
    def _from_shorthand(cls, given: object) -> object:
        if not isinstance(given, str):
            return given
        if given not in SHORTHANDS:
            raise ValueError(
                f"{unknown('value', given, SHORTHANDS)} A phase of your own needs a `name` and `does`."
            )
        return {"name": given, "does": SHORTHANDS[given], "fresh": False}

    @model_validator(mode="after")
    def _does_one_thing_with_units(self) -> Self:
        if len({"move", "fight", "exploit", "redeploy"}.intersection(self.does)) > 1:
            raise ValueError(
                "a phase does just one of move, fight, exploit and redeploy; to attack while moving, use "
                "[overrun]"
            )
        return self


Phases = Annotated[
    list[Phase], BeforeValidator(lambda given: given, json_schema_input_type=list[PhaseName | Phase])
]


@dataclass(frozen=True, eq=False)
class PhaseRule:
    name: str
    row: Phase
    is_conditional: bool
    only_moves: bool  # there is no order but to march, ride, declare war or end it
    supplies: bool = False
    builds: bool = False
    places: bool = False
    replaces: bool = False
    marches: bool = False
    rides: bool = False
    declares: bool = False  # war, duels and overruns
    fights: bool = False
    wears_down: bool = False  # by attrition
    exploits: bool = False  # only exploiting units march and fight


def phase_rule(phase: Phase, does_more_than_move: bool) -> PhaseRule:
    """The last says whether the ruleset lets moving units attack, or leave the map."""
    return PhaseRule(
        phase.name,
        phase,
        bool(phase.tests),
        not does_more_than_move and {"supply", "move", "redeploy"}.issuperset(phase.does),
        **{flag: True for activity in phase.does for flag in _ALLOWED[activity]},
    )


def phase_allowing(phases: Sequence[PhaseRule], what: str) -> str:
    """The name of a phase that allows something: one of `phases` if any does."""
    usual = (name for name, activity in SHORTHANDS.items() if what in _ALLOWED[activity])
    return next((phase.name for phase in phases if getattr(phase, what)), None) or next(usual, "replacement")
