"""Settings of the general procedures, other than combat, that a ruleset may pick."""

from fractions import Fraction
from typing import Literal, Self

from pydantic import Field, model_validator

from sim.core.schema import Amount, Names, Record
from sim.rules.matching import Matches, Obstacle
from sim.rules.rows import BasingLimit, Cited, Purpose, Row
from sim.rules.vocabulary import Count, Hits, Positive, Sight

Counting = Literal["units", "strength"]


class Movement(Cited):
    """How units move and take hexes."""

    row: str = "Movement"
    in_parts: bool = Field(False, description="A unit may move again with the MP it has left.")
    friends_block: bool = Field(False, description="A friendly unit closes its hex, except a holding.")
    takes_control: Names | None = Field(
        None, description="Units that take the hexes they enter; default all."
    )


class ZoneMovement(Record):
    stop: bool = Field(False, description="Entering a zone ends the move.")
    lock: bool = Field(False, description="A unit that starts in a zone cannot move.")
    zone_to_zone: bool = Field(True, description="A unit may step from one zone hex into another.")
    enter: Amount = Field(Fraction(0), description="Extra MP for each step into a zone hex.")
    leave: Amount = Field(Fraction(0), description="Extra MP for each step out of a zone hex.")
    friends_cancel: bool = False


class ZoneSupply(Record):
    effect: Literal["none", "dead-end", "closed"] = "none"
    friends_cancel: bool = False


class ZoneRetreat(Record):
    closed: bool = False
    friends_cancel: bool = False


class Zones(Cited):
    """Zones of control, set apart for movement, supply and retreat."""

    row: str = "Zone of control"
    exerted_by: Names | None = Field(None, description="By default, every unit.")
    ignored_by: Names = Field(
        default_factory=list, description="Units that move and retreat as if there were none."
    )
    movement: ZoneMovement = Field(default_factory=ZoneMovement)
    supply: ZoneSupply = Field(default_factory=ZoneSupply)
    retreat: ZoneRetreat = Field(default_factory=ZoneRetreat)


class Straits(Cited):
    """Hexes joined by these hexsides let these units pass only while their side controls both."""

    across: Names
    units: Names


class Basing(Cited):
    """Units of a limit's pool hold no hex, pass over the enemy, and end every move at a base."""

    row: str = "Basing"
    limits: list[BasingLimit]


class Line(Record):
    """A way across the map that costs no MP: a transport's ride, or a leg of a supply line."""

    carrier: str | None = Field(None, alias="as", description="The unit type whose bans it obeys.")
    steps: Matches = Field(default_factory=list, description="The steps that it may take.")
    through: Matches = Field(default_factory=list, description="The hexes that it may go on from.")
    avoid: list[Obstacle] = Field(default_factory=list)


class Ride(Line):
    bans: Purpose | None = Field(None, description="The bans that it obeys.")
    range: str | None = Field(None, description="The side value that limits its length in hexes.")
    takes_control: bool = Field(False, description="The unit takes the hexes that it rides through.")


class Quota(Row):
    """A limit a turn on arrivals at, and separately on departures from, each hex where it applies."""

    limit: Amount
    counts: Counting = "units"


class SpecialMove(Row):
    """March, pay a fee, and ride; or, with no ride, take up a status where the march ends."""

    id: str = Field(description="The name that actions give as `by`.")
    phase: str = "movement"
    fee: Amount = Field(Fraction(0), description="MP.")
    fee_share: Amount = Field(Fraction(0), description="A part of the printed allowance.")
    whole: bool = Field(False, description="The fee is all the MP that the unit has.")
    march: bool = Field(False, description="The unit may move to the starting hex first.")
    start: Matches = Field(default_factory=list)
    end: Matches = Field(default_factory=list)
    either: Matches = Field(default_factory=list, description="A test for the starting or the ending hex.")
    ride: Ride | None = None
    target: Literal["open", "enemy", "any"] = Field("open", description="Whether the enemy holds the end.")
    assault_status: str | None = Field(None, description="The status for attacking an enemy-held end.")
    status: str | None = Field(None, description="The status that the unit takes otherwise.")
    capacity: str | None = Field(None, description="The side value that limits its use each turn.")
    counts: Counting = "units"
    quotas: list[Quota] = Field(default_factory=list)


class Leg(Cited, Line):
    """Carries supply on from every hex reached so far."""

    row: str = "Supply line"
    avoid: list[Obstacle] = Field(default=["enemy-units", "zones"])
    hexes: Count | None = Field(None, description="Its greatest length.")
    points: Amount | None = Field(
        None, description="Its greatest cost in MP, to the unit type given by `as`."
    )
    start_at: Names = Field(
        default_factory=list, description="It starts only where such a friendly unit stands."
    )
    end_at: Names = Field(
        default_factory=list, description="It supplies only hexes where such a friendly unit stands."
    )
    start: Matches = Field(default_factory=list)
    end: Matches = Field(default_factory=list, description="If given, only these hexes are supplied.")

    @property
    def is_unlimited(self) -> bool:
        return self.hexes is None and self.points is None and not (self.start_at or self.end_at)

    @model_validator(mode="after")
    def _has_one_limit(self) -> Self:
        if self.hexes is not None and self.points is not None:
            raise ValueError("give `hexes` or `points`, not both; for either limit, write two legs")
        return self


class SupplySource(Row):
    """Hexes that supply the side that controls them, besides those that a scenario lists."""

    level: Literal["unlimited", "limited"]
    held_at_start: bool = Field(False, description="Only for the side that controls it at set-up.")


class Reprieve(Row):
    turns: Positive | None = Field(None, description="Turns of isolation survived; by default, any number.")


class Isolation(Cited):
    """A unit unsupplied at both the start and the end of its turn is lost."""

    row: str = "Isolation"
    spared: list[Reprieve] = Field(default_factory=list)


class Supply(Cited):
    row: str = "Supply"
    needed_by: Names | None = Field(None, description="By default, every unit.")
    legs: list[Leg] = Field(default_factory=lambda: [Leg()], min_length=1)
    repeat: bool = Field(False, description="Run the legs again until they reach nothing new.")
    sources_exempt: bool = Field(False, description="Supply always leaves a source's own hex.")
    lost_with_control: bool = Field(
        True, description="A listed source fails while the enemy controls its hex."
    )
    sources: list[SupplySource] = Field(default_factory=list)
    dead_ends: list[Row] = Field(
        default_factory=list, description="Hexes that supply enters but cannot leave."
    )
    isolation: Isolation | None = None


class Holdings(Cited):
    """Hexes that are closed until taken, defend themselves, and shelter, repair and refuel their side."""

    hex: Names
    defense: Amount = Fraction(1)
    hits: Hits = 1
    damage: Hits = 1
    sight: Sight = 1
    repairs: Count = Field(0, description="Hits a turn.")
    taken_by: Names = Field(description="Any other unit that wins only destroys the production in hand.")


class Cargo(Cited):
    """Units board the types that carry them."""

    row: str = "Boarding"
    cost: Amount = Fraction(1)


class Buildable(Row):
    turns: dict[str, Positive] = Field(description="Unit types, and the turns each takes.")


class Production(Cited):
    """Holdings build units."""

    row: str = "Production"
    builds: list[Buildable]


class Stealth(Cited):
    unit: Names
    seen_by: Names


class Fog(Cited):
    """Each side knows only what it has explored and what it sees."""

    row: str = "Fog"
    condition: str = Field(description="The condition that turns it on.")
    stealth: list[Stealth] = Field(default_factory=list)
    blocked_cost: Amount = Field(Fraction(1), description="MP for a step stopped by something hidden.")
