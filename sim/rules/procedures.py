"""Settings of the general procedures, other than combat, that a ruleset may pick."""

from fractions import Fraction
from typing import Literal, Self

from pydantic import Field, model_validator

from sim.core.schema import Amount, Names, Record
from sim.rules.facts import Situation
from sim.rules.matching import Matches, Obstacle
from sim.rules.rows import BasingLimit, Cited, Purpose, Row
from sim.rules.vocabulary import Count, Hits, Positive, Sight

Counting = Literal["units", "strength"]


class Movement(Cited):
    """How units move and take hexes."""

    row: str = "Movement"
    in_parts: bool = Field(False, description="A unit may move again with the MP it has left.")
    friends_block: bool = Field(
        False,
        description="No unit may enter a hex that has a friendly unit in it, except a holding such as a "
        "city.",
    )
    takes_control: Names | None = Field(
        None, description="The units that take control of the hexes that they enter, if not all do."
    )


class ZoneMovement(Record):
    stop: bool = Field(False, description="Entering a zone ends the move.")
    lock: bool = Field(False, description="A unit that starts in a zone cannot move.")
    zone_to_zone: bool = Field(True, description="A unit may step from one zone hex into another.")
    enter: Amount = Field(Fraction(0), description="Extra MP for each step into a zone hex.")
    leave: Amount = Field(Fraction(0), description="Extra MP for each step out of a zone hex.")
    friends_cancel: bool = Field(
        False, description="A friendly unit in the hex cancels the zone for movement."
    )


class ZoneSupply(Record):
    effect: Literal["none", "dead-end", "closed"] = Field(
        "none",
        description='What an enemy zone does to a supply line: "none", "closed" to block it, or '
        '"dead-end" to let it in but not out.',
    )
    friends_cancel: bool = Field(False, description="A friendly unit cancels the zone for supply.")


class ZoneRetreat(Record):
    closed: bool = Field(False, description="No unit may retreat into a zone.")
    friends_cancel: bool = Field(False, description="A friendly unit cancels the zone for retreats.")


class Zones(Cited):
    """Zones of control, set apart for movement, supply and retreat."""

    row: str = "Zone of control"
    exerted_by: Names | None = Field(None, description="The units that have a zone, if not all do.")
    ignored_by: Names = Field(
        default_factory=list, description="Units that move and retreat as if there were none."
    )
    movement: ZoneMovement = Field(default_factory=ZoneMovement)
    supply: ZoneSupply = Field(default_factory=ZoneSupply)
    retreat: ZoneRetreat = Field(default_factory=ZoneRetreat)


class Straits(Cited):
    """Hexes joined by these hexsides let these units pass only while their side controls both."""

    across: Names = Field(description="The hexside features that join the two shores.")
    units: Names = Field(description="The units that may pass only while their side controls both shores.")


class Basing(Cited):
    """Units of a limit's pool hold no hex, pass over the enemy, and end every move at a base."""

    row: str = "Basing"
    limits: list[BasingLimit] = Field(description="Rows for the hexes that are bases.")


class Line(Record):
    """A way across the map that costs no MP: a transport's ride, or a leg of a supply line."""

    carrier: str | None = Field(None, alias="as", description="The unit type whose bans it obeys.")
    steps: Matches = Field(default_factory=list, description="A test for the steps that it may take.")
    through: Matches = Field(
        default_factory=list, description="A test for the hexes from which it may go on."
    )
    avoid: list[Obstacle] = Field(
        default_factory=list,
        description='What it may not pass: any of "enemy-units", "zones", "contact" (hexes next to the '
        'enemy), "enemy-control", "uncontrolled" (hexes that are not its side\'s) and '
        '"straits".',
    )


class Ride(Line):
    bans: Purpose | None = Field(
        None, description='The bans that it obeys, such as those that bar "redeploy".'
    )
    range: str | None = Field(None, description="The side value that limits its length in hexes.")
    takes_control: bool = Field(False, description="The unit takes the hexes that it rides through.")


class Quota(Row):
    """A limit a turn on arrivals at, and separately on departures from, each hex where it applies."""

    limit: Amount = Field(description="The most that may arrive in a turn, and the most that may leave.")
    counts: Counting = Field("units", description='Whether it counts "units" or "strength".')


class SpecialMove(Row):
    """March, pay a fee, and ride; or, with no ride, take up a status where the march ends."""

    id: str = Field(description="The name by which a player orders it.")
    phase: str = Field("movement", description="The phase in which it is made.")
    fee: Amount = Field(Fraction(0), description="The MP that it costs.")
    fee_share: Amount = Field(Fraction(0), description="A part of the printed allowance that it costs.")
    whole: bool = Field(False, description="The fee is all the MP that the unit has.")
    march: bool = Field(False, description="The unit may move to the starting hex first.")
    start: Matches = Field(default_factory=list, description="A test for the starting hex.")
    end: Matches = Field(default_factory=list, description="A test for the ending hex.")
    either: Matches = Field(default_factory=list, description="A test that one of those two hexes must pass.")
    ride: Ride | None = Field(
        None,
        description="Where the unit may travel. With no `ride`, it stays where it is and takes the "
        "`status`, as in digging in.",
    )
    target: Literal["open", "enemy", "any"] = Field(
        "open",
        description='Whether the ending hex must be "open", must be held by the "enemy", or may be "any" '
        "hex.",
    )
    assault_status: str | None = Field(
        None, description="The status that the unit takes if the enemy holds the end."
    )
    status: str | None = Field(None, description="The status that the unit takes otherwise.")
    capacity: str | None = Field(
        None, description="The name of the side value that says how much may use it in a turn."
    )
    counts: Counting = Field("units", description='Whether that limit counts "units" or "strength".')
    quotas: list[Quota] = Field(
        default_factory=list,
        description="Rows that each put a `limit` on how many may arrive at one hex in a turn, and on how "
        "many may leave it. Each has its own `counts`.",
    )


class Leg(Cited, Line):
    """Carries supply on from every hex reached so far."""

    row: str = "Supply line"
    avoid: list[Obstacle] = Field(
        default=["enemy-units", "zones"],
        description='What it may not pass: any of "enemy-units", "zones", "contact" (hexes next to the '
        'enemy), "enemy-control", "uncontrolled" (hexes that are not its side\'s) and '
        '"straits".',
    )
    hexes: Count | None = Field(None, description="Its greatest length in hexes.")
    points: Amount | None = Field(
        None, description="Instead, its greatest cost in MP to the unit type given by `as`."
    )
    start_at: Names = Field(
        default_factory=list,
        description="It starts only from friendly units of this type, tag or trait that supply has "
        "already reached.",
    )
    end_at: Names = Field(
        default_factory=list,
        description="It supplies only the hexes of friendly units of this type, tag or trait.",
    )
    start: Matches = Field(default_factory=list, description="A test for the hexes from which it starts.")
    end: Matches = Field(
        default_factory=list, description="If given, it supplies only hexes that pass this test."
    )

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

    level: Literal["unlimited", "limited"] = Field(
        description='Whether it gives "unlimited" or "limited" supply.'
    )
    held_at_start: bool = Field(False, description="It supplies only the side that controlled it at set-up.")


class Reprieve(Row):
    turns: Positive | None = Field(
        None, description="How many turns of isolation the unit survives, if not any number."
    )

    def spares(self, unit: Situation, turns: int) -> bool:
        """At the end of its `turns`th turn of isolation."""
        return self.applies(unit) and turns <= (self.turns or turns)


class Isolation(Cited):
    """A unit unsupplied at both the start and the end of its turn is lost."""

    row: str = "Isolation"
    spared: list[Reprieve] = Field(
        default_factory=list,
        description="Rows for units that survive some `turns` of isolation or, without that key, any number.",
    )


class Supply(Cited):
    row: str = "Supply"
    needed_by: Names | None = Field(None, description="The units that need supply, if not all do.")
    legs: list[Leg] = Field(
        default_factory=lambda: [Leg()], min_length=1, description="The stages of a supply line, in order."
    )
    repeat: bool = Field(False, description="The legs are run again until they reach nothing new.")
    sources_exempt: bool = Field(
        False, description="Supply always leaves a source's own hex, even a dead end."
    )
    lost_with_control: bool = Field(
        True, description="A listed source fails while the enemy controls its hex."
    )
    sources: list[SupplySource] = Field(
        default_factory=list,
        description="Rows that make further hexes, such as capitals, sources for whoever controls them. "
        'Each has a `level` of "unlimited" or "limited". With `held_at_start = true`, a hex '
        "supplies only the side that began the game with it.",
    )
    dead_ends: list[Row] = Field(
        default_factory=list, description="Rows for hexes that supply enters but cannot leave."
    )
    isolation: Isolation | None = Field(
        None,
        description="With this section, a unit that is unsupplied at both the start and the end of its "
        "turn is isolated, and is lost. A unit that passes one of the `spared` rows survives "
        "that row's number of `turns`, or for ever if it gives none.",
    )


class Holdings(Cited):
    """Hexes that are closed until taken, defend themselves, and shelter, repair and refuel their side."""

    hex: Names = Field(description="The features that make a hex a holding.")
    defense: Amount = Field(Fraction(1), description="The strength with which it defends itself.")
    hits: Hits = Field(1, description="The hits that it can take in a duel.")
    damage: Hits = Field(1, description="The damage that each of its own hits does.")
    sight: Sight = Field(1, description="How many hexes it sees under fog.")
    repairs: Count = Field(0, description="The hits that it repairs on a friendly unit each turn.")
    taken_by: Names = Field(
        description="The units that can take it. Any other that wins only destroys the production in hand."
    )


class Cargo(Cited):
    """Units board the types that carry them."""

    row: str = "Boarding"
    cost: Amount = Field(Fraction(1), description="The MP that boarding costs.")


class Buildable(Row):
    turns: dict[str, Positive] = Field(description="Unit types, and the turns each takes.")


class Production(Cited):
    """Holdings build units."""

    row: str = "Production"
    builds: list[Buildable] = Field(
        description="Rows for holdings, each with the `turns` that each unit type takes to build there."
    )


class Stealth(Cited):
    unit: Names = Field(description="The units that are hard to see.")
    seen_by: Names = Field(description="The only units that see them.")


class Fog(Cited):
    """Each side knows only what it has explored and what it sees."""

    row: str = "Fog"
    condition: str = Field(description="The condition that turns it on.")
    stealth: list[Stealth] = Field(
        default_factory=list,
        description="Rows that each name a `unit` that is `seen_by` only certain others.",
    )
    blocked_cost: Amount = Field(
        Fraction(1),
        description="The MP lost on a step that something hidden stops. That hex stays closed for the turn.",
    )
