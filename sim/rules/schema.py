"""The ruleset file."""

from fractions import Fraction
from typing import Any, Literal

from pydantic import Field, field_validator, model_validator

from sim.core.schema import Names, Record
from sim.rules.battle import Attrition, Duel, Exploitation, OtherTable, ResultsTable
from sim.rules.effects import Effects, EventTable
from sim.rules.fighting import AdvanceRules, Bonus, Combat, Fire, LineOfSight, Overrun, RetreatRules, Rounding
from sim.rules.forces import ExitRule, Replacements, StackingCap
from sim.rules.matching import Scalar
from sim.rules.palette import Palette
from sim.rules.phases import Phases
from sim.rules.procedures import (
    Basing,
    Cargo,
    Fog,
    Holdings,
    Movement,
    Production,
    SpecialMove,
    Straits,
    Supply,
    Zones,
)
from sim.rules.rows import Ban, Cited, Group, Modifier, Row, Total
from sim.rules.vocabulary import (
    Absence,
    Condition,
    Derived,
    HexFeature,
    HexsideFeature,
    Status,
    UnitType,
)

Section = Literal["move", "allowance", "stacking", "attack", "defense", "shift", "die", "output"]
_DEFAULT_PHASES: list[Any] = ["supply", "reinforcement", "movement", "combat"]


def _one_point_a_step() -> list[Modifier]:
    return [Modifier(row="Movement", add=Fraction(1))]


class Ruleset(Record):
    """A game's rules, as data."""

    format: int
    name: str
    description: str = ""
    meta: dict[str, Any] = Field(default_factory=dict)
    phases: Phases = Field(
        _DEFAULT_PHASES, validate_default=True, max_length=100, description="A side's turn, in order."
    )
    turn_start: Effects = Field(
        default_factory=list, description="What happens before the first side's turn."
    )
    turn_end: Effects = Field(default_factory=list, description="What happens after the last side's turn.")
    dice: dict[str, EventTable] = Field(default_factory=dict, description="Tables that effects roll on.")

    conditions: dict[str, Condition] = Field(default_factory=dict)
    side_values: dict[str, Scalar] = Field(default_factory=dict, description="Set per side; with defaults.")
    open_ground: str = Field("clear", description="The feature of a hex that has none.")
    hexes: dict[str, HexFeature] = Field(default_factory=dict)
    hexsides: dict[str, HexsideFeature] = Field(default_factory=dict)
    regions: Names = Field(default_factory=list, description="The regions that rows name.")
    numbers: Names = Field(default_factory=list, description="Numbers that a map may put on hexes.")
    derived: dict[str, Derived] = Field(default_factory=dict)
    absent: list[Absence] = Field(default_factory=list)
    types: dict[str, UnitType] = Field(min_length=1)
    traits: Names = Field(default_factory=list)
    statuses: dict[str, Status] = Field(default_factory=dict)

    totals: dict[Section, Total] = Field(default_factory=dict, validate_default=True)
    move: list[Modifier] = Field(
        default_factory=_one_point_a_step, description="The MP for a step; default 1."
    )
    allowance: list[Modifier] = Field(default_factory=list, description="Changes to a unit's printed MP.")
    stacking: list[Modifier] = Field(default_factory=list, description="Stacking points a hex; default any.")
    attack: list[Modifier] = Field(default_factory=list, description="Each attacker's multiplier.")
    defense: list[Modifier] = Field(default_factory=list, description="Each defender's multiplier.")
    attack_bonus: list[Bonus] = Field(default_factory=list, description="Strength added to the attack.")
    defense_bonus: list[Bonus] = Field(default_factory=list, description="Strength added to the defense.")
    rounding: dict[Literal["attack", "defense"], Rounding] = Field(
        default_factory=dict, description="How strengths are rounded."
    )
    stacking_cap: list[StackingCap] = Field(
        default_factory=list, description="Limits on kinds of unit in a hex."
    )
    shift: list[Modifier] = Field(default_factory=list, description="Columns in the attacker's favour.")
    die: list[Modifier] = Field(default_factory=list, description="Added to the combat roll.")
    output: list[Modifier] = Field(default_factory=list, description="Turns of work a holding does a turn.")
    ban: list[Ban] = Field(default_factory=list)
    oddity: list[Row] = Field(default_factory=list, description="Hexes or steps that draw a warning.")

    movement: Movement = Field(default_factory=Movement)
    minimum_move: Cited | None = Field(None, description="A unit that has not moved can always go one hex.")
    neutrals: Cited | None = Field(None, description="Neutral regions are closed until war is declared.")
    zones: Zones | None = None
    straits: Straits | None = None
    basing: Basing | None = None
    special_move: list[SpecialMove] = Field(default_factory=list)
    supply: Supply | None = None
    table: ResultsTable | None = None
    tables: dict[str, OtherTable] = Field(
        default_factory=dict, max_length=50, description="Further results tables."
    )
    combat: Combat = Field(default_factory=Combat)
    fire: list[Fire] = Field(default_factory=list)
    sight: LineOfSight = Field(default_factory=LineOfSight)
    overrun: Overrun | None = None
    retreats: RetreatRules = Field(default_factory=RetreatRules)
    advances: AdvanceRules = Field(default_factory=AdvanceRules)
    reinforcements: Row | None = Field(
        None, description="Where they may enter; by default, where the enemy has no control."
    )
    replacements: Replacements | None = None
    exit: list[ExitRule] = Field(default_factory=list)
    duel: Duel | None = None
    exploitation: Exploitation | None = None
    attrition: Attrition | None = None
    holdings: Holdings | None = None
    cargo: Cargo | None = None
    production: Production | None = None
    fog: Fog | None = None

    generator: Palette | None = None
    looks: dict[str, Any] = Field(default_factory=dict, description="How features are drawn.")

    @model_validator(mode="before")
    @classmethod
    def _tables_share_results(cls, given: Any) -> Any:
        main, others = (
            (given.get(key) for key in ("table", "tables")) if isinstance(given, dict) else (None, None)
        )
        if not (isinstance(main, dict) and isinstance(others, dict)):
            return given
        shared = {"results": main.get("results", {})}
        return given | {
            "tables": {k: {"row": k} | shared | v if isinstance(v, dict) else v for k, v in others.items()}
        }

    @field_validator("totals")
    @classmethod
    def _limit_comes_first(cls, totals: dict[Section, Total]) -> dict[Section, Total]:
        """A stacking limit is set before it is added to, since there is none to start with."""
        if "stacking" in totals:
            return totals
        return totals | {"stacking": Total(groups=[Group(name="set", combine="lowest")])}
