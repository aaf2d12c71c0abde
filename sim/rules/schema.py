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
_GRID = ("columns", "rows", "dice", "faces", "below", "shifts_below")


def _one_point_a_step() -> list[Modifier]:
    return [Modifier(row="Movement", add=Fraction(1))]


class Ruleset(Record):
    """A game's rules, as data."""

    format: int = Field(description="The version of the file format, which is 1.")
    name: str = Field(description="Its title, if not the file's name.")
    description: str = Field("", description="A line about it.")
    meta: dict[str, Any] = Field(default_factory=dict, description="Anything else that you want to record.")
    phases: Phases = Field(
        _DEFAULT_PHASES, validate_default=True, max_length=100, description="A side's turn, in order."
    )
    turn_start: Effects = Field(
        default_factory=list, description="What happens before the first side's turn."
    )
    turn_end: Effects = Field(default_factory=list, description="What happens after the last side's turn.")
    dice: dict[str, EventTable] = Field(default_factory=dict, description="Tables that effects roll on.")

    conditions: dict[str, Condition] = Field(
        default_factory=dict,
        description="Circumstances that scenarios and effects can set, such as the weather.",
    )
    side_values: dict[str, Scalar] = Field(
        default_factory=dict,
        description="Numbers and switches that a scenario can set for each side, with their defaults.",
    )
    open_ground: str = Field("clear", description="The feature of a hex that has none.")
    hexes: dict[str, HexFeature] = Field(
        default_factory=dict, description="The features of hexes, each with any `tags` and `numbers`."
    )
    hexsides: dict[str, HexsideFeature] = Field(
        default_factory=dict,
        description="The features of hexsides, each with any `tags`. One that has `one_sided = true`, "
        "such as a slope, belongs to the hex that the map names first.",
    )
    regions: Names = Field(
        default_factory=list, description="The names of the map's regions that this ruleset's tests use."
    )
    numbers: Names = Field(
        default_factory=list,
        description="The names of numbers that a map may put on hexes, such as a height.",
    )
    derived: dict[str, Derived] = Field(
        default_factory=dict, description="Features that are worked out from others on the map."
    )
    absent: list[Absence] = Field(
        default_factory=list,
        description="Rows that each cancel some `features` while their test holds, as when a frozen swamp "
        "counts as clear.",
    )
    types: dict[str, UnitType] = Field(min_length=1, description="The types of unit.")
    traits: Names = Field(
        default_factory=list, description="Lasting marks that a scenario may give to single units."
    )
    statuses: dict[str, Status] = Field(
        default_factory=dict, description="Passing marks that units gain and lose in play."
    )

    totals: dict[Section, Total] = Field(
        default_factory=dict, validate_default=True, description="How the rows of each section are combined."
    )
    move: list[Modifier] = Field(
        default_factory=_one_point_a_step,
        description="The MP for a step, starting from 0. With no rows at all, a step costs 1.",
    )
    allowance: list[Modifier] = Field(
        default_factory=list, description="A unit's MP, starting from its printed allowance."
    )
    stacking: list[Modifier] = Field(
        default_factory=list,
        description="The stacking points that a hex holds. Until a row sets it, there is no limit.",
    )
    attack: list[Modifier] = Field(
        default_factory=list, description="The multiplier of each attacker's strength, starting from 1."
    )
    defense: list[Modifier] = Field(
        default_factory=list, description="The multiplier of each defender's strength, starting from 1."
    )
    attack_bonus: list[Bonus] = Field(default_factory=list, description="Strength added to the attack.")
    defense_bonus: list[Bonus] = Field(default_factory=list, description="Strength added to the defense.")
    rounding: dict[Literal["attack", "defense"], Rounding] = Field(
        default_factory=dict, description="How strengths are rounded."
    )
    stacking_cap: list[StackingCap] = Field(
        default_factory=list,
        description="Rows that each put a `limit` on the stacking points of certain `units` in a hex.",
    )
    shift: list[Modifier] = Field(
        default_factory=list, description="The columns by which a battle shifts in the attacker's favour."
    )
    die: list[Modifier] = Field(default_factory=list, description="The number added to a battle's roll.")
    output: list[Modifier] = Field(
        default_factory=list,
        description="How fast a city builds, as the turns of work that it does in one turn, starting from 1.",
    )
    ban: list[Ban] = Field(default_factory=list, description="Rows that forbid something.")
    oddity: list[Row] = Field(
        default_factory=list,
        description="Rows that describe a mistake in a map, such as a port far from the sea, so that "
        "hexsim warns of it.",
    )

    movement: Movement = Field(default_factory=Movement)
    minimum_move: Cited | None = Field(
        None, description="With this row, a unit that has not moved can always go one hex, whatever it costs."
    )
    neutrals: Cited | None = Field(
        None,
        description="With this section, the scenario's `neutral` regions are closed until war is declared.",
    )
    zones: Zones | None = None
    straits: Straits | None = Field(
        None,
        description="A strait is two hexes joined by a hexside that is listed in `across`. The listed "
        "`units`, such as ships, pass it only while their side controls both hexes. One that "
        "stops in a shut strait can leave only the way that it came.",
    )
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
        None,
        description="A row whose test says where reinforcements may enter. Without it, they need a hex "
        "that the enemy does not control.",
    )
    replacements: Replacements | None = None
    exit: list[ExitRule] = Field(
        default_factory=list,
        description="Rows for the edge hexes by which units may leave the map, each with a `cost` in MP, "
        "by default 1.",
    )
    duel: Duel | None = None
    exploitation: Exploitation | None = None
    attrition: Attrition | None = None
    holdings: Holdings | None = None
    cargo: Cargo | None = Field(
        None,
        description="With this section, units may board the types that carry them, for a `cost` in MP "
        "that is 1 by default.",
    )
    production: Production | None = Field(
        None,
        description="Holdings build units. Its `builds` are rows, each with the `turns` that each type "
        "takes where it applies.",
    )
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

        def completed(name: str, own: dict[str, Any]) -> dict[str, Any]:
            shared = {key: main[key] for key in _GRID if key in main and "rows" not in own}
            results = [table.get("results", {}) for table in (main, own)]
            merged = (
                results[0] | results[1] if all(isinstance(each, dict) for each in results) else results[1]
            )
            return {"row": name} | shared | own | {"results": merged}

        return given | {
            "tables": {k: completed(k, v) if isinstance(v, dict) else v for k, v in others.items()}
        }

    @field_validator("dice", mode="before")
    @classmethod
    def _dice_are_named_by_key(cls, given: Any) -> Any:
        if not isinstance(given, dict):
            return given
        return {
            name: {"row": name} | table if isinstance(table, dict) else table for name, table in given.items()
        }

    @field_validator("totals")
    @classmethod
    def _limit_comes_first(cls, totals: dict[Section, Total]) -> dict[Section, Total]:
        """A stacking limit is set before it is added to, since there is none to start with."""
        if "stacking" in totals:
            return totals
        return totals | {"stacking": Total(groups=[Group(name="set", combine="lowest")])}
