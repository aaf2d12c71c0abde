"""The records on which a phase is planned. "We" are the planning side, and all others are "the enemy"."""

from typing import Any, NamedTuple

import numba
import numpy as np
from numpy.typing import NDArray

from sim.agents.planner.weights import NAMES

_numba: Any = numba
Records = Any
Floats = NDArray[np.float64]
NONE = -1
FAR = 60.0  # turns: there is no way
NOBODYS, OURS, THEIRS = range(3)  # in `control`
POST = -2  # in place of a side: the hex counts only while one of our units stands in it
MOST_ATTACKERS, MOST_COLUMNS, MOST_POOLS, MOST_PIPS, MOST_STEPS = 12, 32, 16, 4, 4
STARTS, ENDS, STOPS, HALTS = (
    1,
    2,
    4,
    8,
)  # to a supply leg: it may start where it STOPS, but not where it HALTS


def record(**kinds: str) -> np.dtype[Any]:
    """Each keyword is a type, as in `f4`, or `f4_8` for eight of them; its value names the fields."""
    fields: list[Any] = []
    for kind, names in kinds.items():
        code, _, count = kind.partition("_")
        fields += [(name, code, (int(count),)) if count else (name, code) for name in names.split()]
    return np.dtype(fields, align=True)


# Of a cell:
#   count, held, worth  our units there, their defense and their worth; `room` is the stacking left
#   steps               the sum of their next steps
#   zoned, beside       our zones over it, and our stacks next to it; `refuges` are those with room
#   battle, near        the enemy stack there, and a bit for each one within two hexes
#   relays              the units there, of either side, at which a leg of supply starts or ends
#   strikers, target    our units that attack from it at close quarters, and the last one's battle
#   arrive              the enemy strength that could march in
#   threat, likely      all that could attack it, and what would; `open_` is with our line walked through
#   landing, by_sea     the enemy strength that could land there, and whether that is the greater threat
#   cover, trap, raid   the ground's multiplier, and the odds of a closed retreat and of losing it if empty
#   safe, cornered      the value of our stack there, with a refuge and without
#   gift                for an objective of ours, what else is lost if the enemy walks in
#   quarry              the part of the prize that is for killing the units there, and not for the hex
#   hemmed              our units could not retreat from it, except to a friend
#   front               it is on the line that would shield us, which counts only if `rules.shielding` is set
#   chief               it is far the greatest of our objectives, and is worth a guard at all times
#   wanted, passed      it is a prize that a march through it would take, and our marches that do
#   starved             no plan could supply it
#   our_ration, their_  what each side would not score if it were out of supply; `tried` is for cutting it off
#   stormable           it is a wall, but the side needs its prize and would gain by attacking for that
#   reachable           one of our units could march or ride there
#   takable             one of our units that takes control could march there
#   fined               it costs points to take
#   wears               bits for the ways in which our usual unit there could take part in attrition
#   tracks, boards      bits for the ways in which the enemy could ride on, and whether it could start here
#   ridden              a ride could get there, were it empty
#   raided              bits for the enemy's being able to enter it or to have a zone in it, for one trace
#   hint, near_hint     what it means to the supply line in hand, and whether a neighbour has a hint
#   lines               a bit for each line through it that the stack in hand has been found to have
#   lane, hardship      what blocking it is worth, and the price for a strength point of its supply
CELL = record(
    u8="near",
    f4="prize held worth steps arrive threat likely open_threat open_likely cover trap raid safe cornered "
    "lane hardship support enemy_turns landing hint influence gift quarry our_ration their_ration",
    i4="room battle stamp trail target",
    i2="count zoned beside refuges reserves strikers relays passed",
    u1="control exits neutral enemy_zone reachable open_arrive front chief near_hint menaced wanted by_sea "
    "takable fined wears starved tracks boards ridden raided tried stormable hemmed lines",
)
# `option` and `strike` are the plan for a unit of ours, among the options from `first` to `last`.
# It may move `marches` times a turn, and `later` times after this phase. One that `limbers` cannot both
# move and attack. `marches_after` counts all that are left after this phase, each as long as this one's.
# `errand` is what would be lost with it, as the only unit on its way to an empty prize.
# `bulk` picks its table of voyages. A `relay` that `serves` has no goal of its own.
# `doom` is the share of it that is lost by ending this turn out of supply, if that would kill or strand it.
# `costs` and `retreats` are its classes of costs for marching, and for being driven back.
# `needs_supply` is the share of the price of supply that it minds.
# `shunned` has a bit for each goal at which it would be of no use, and `fires` one for each row of fire.
UNIT = record(
    i8="shunned",
    f4="attack defense worth step speed pace_left marches_after errand doom needs_supply",
    i4="cell fires size ticks costs retreats zone fighter goal first last option strike bulk",
    i2="hits",
    u1="takes exploits unsupplied fights min_move pinned afloat attacked relay marches later limbers serves",
)
# A place where a unit could end the phase. `prior` is the option for the hex before it, `by` a special move,
# and `afloat` says that the unit would assault the cell. Its strikes run from `first` to `last`.
# One that `passes` takes a prize on the way, and one that is `fined` a hex that costs points.
OPTION = record(
    f4="fixed score load", i4="cell unit ticks prior first last", i2="by pool", u1="zone afloat passes fined"
)
# An option's attack on a battle, with the terms that it would have alone. `next` is the battle's next.
STRIKE = record(f4="attack defense", i4="option battle next", i2="shift die", u1="ranged")
# An enemy stack, and our plan against it: `members` are strikes. `exits` has a bit for each way of retreat.
# `relief` is what clearing its hex would save, by opening a line of supply.
BATTLE = record(
    f4="worth step value taken destroyed rank relief",
    i4="cell first count unit units size hits",
    **{f"i4_{MOST_ATTACKERS}": "members"},
    u1="exits open cut crowded",
)
# The chances on one column: of each side's being lost, steps lost and retreat, of a status, and of each
# kind of exchange: `traded` matches a step of the defender's, and `avenged` all of it.
# A defender that is `mauled` both loses a step and retreats. It loses `at_least` 1, 2, 3... steps.
OUTCOME = record(
    f4="attacker_lost attacker_steps attacker_retreats defender_lost defender_steps defender_retreats "
    "attacker_hampered defender_hampered printed modified traded avenged mauled",
    **{f"f4_{MOST_STEPS}": "at_least"},
)
TERM = record(f4="attack defense shelter", i2="shift die")
LEG = record(i4="side hexes", u1="minds_units minds_control minds_zones needs_control from_relay to_relay")
# One that `is_walled` is in or behind a stack that we cannot shift.
# Of its `takers`, some may each be `enough` to take it alone.
GOAL = record(f8="pull need given slope keenness risk", i4="cell takers enough", u1="is_walled")
# `shielding` is our need of the front, from 0 to 1, and `manning` what standing in one of its hexes is worth.
# A side that gives ground keeps `leeway` turns from the enemy.
# A side that `mans_cover` wants a unit, and not just a zone, in each hex of it that has cover.
# One that `shuns_locks` has a way round the zones that would lock its units in.
# One that `seeks_gaps` has too few units to cut lines by a front.
# Out of supply, a unit of ours is `hampered` by a share, and the enemy's is left with `hampered_attack`.
# `enemy_moves` are the turns that the enemy has still to play. A `desperate` side is losing on its last.
# A landing meets the lower defense of its best units only if they have `lander_share` of its strength.
RULES = record(  # the weights come first
    f8=" ".join(NAMES)
    + " typical full_stack future turns_left starving hampered hampered_attack promise shielding manning "
    "enemy_moves urgency lander_share leeway",
    **{f"f8_{MOST_COLUMNS}": "thresholds", f"f8_{MOST_POOLS}": "capacity"},
    i8="directions columns ours zone_enter zone_leave our_fighter their_fighter their_lander "
    "raider stamp stacking",
    i8_8="offsets opposite",
    u8="seed",
    u1="by_ratio counters fights_below retreats zones_stop zones_lock zones_join zones_close_retreat "
    "retreat_cancels zones_close_supply zones_end_supply supply_cancels supply_repeats trails fatal "
    "replies moving attrition exploitation compulsory whole_stacks shifts_below desperate sources_exempt "
    "sources_fall zones_only_toll displaces has_rations has_tracks rides_mind_zones mans_cover "
    "shuns_locks seeks_gaps",
)


class Draft(NamedTuple):
    """A plan as it is drawn up. Our units come first, and the enemy's after `rules.ours`."""

    rules: Records
    cells: Records
    units: Records
    options: Records
    strikes: Records
    battles: Records
    outcomes: Records  # [die modifier, column, column of a counterattack]; column 0 is below the table


class Ground(NamedTuple):
    """What the kernels that search the map need besides."""

    costs: Records  # [class, cell, direction]
    halts: Records  # [class, cell]
    kinds: Records  # [cell, direction]
    zones: Records  # [class, cell]
    terms: Records  # [attacker, defender, kind of step]
    scratch: Records  # [7, cell]


class Ways(NamedTuple):
    """`[cost class, cell, goal]` ticks over the `terrain` alone, and in `fields` with our rides and detours.

    `voyages` are our `[bulk, cell, goal]` turns by sea.
    """

    goals: Records
    terrain: Records
    fields: Records
    voyages: Records


class Lines(NamedTuple):
    """Both sides' supply."""

    legs: Records
    steps: Records  # [leg, cell]
    roles: Records  # [leg, controlled, cell]
    sources: Records  # a side and a cell in each row


def copied(records: Records) -> Records:
    """numpy would copy them field by field."""
    return np.frombuffer(bytearray(records.tobytes()), records.dtype)


def array_type(dtype: Any, dimensions: int = 1) -> Any:
    return _numba.typeof(np.zeros((1,) * dimensions, dtype))


def tuple_type(kind: Any, *members: Any) -> Any:
    return _numba.types.NamedTuple(members, kind)


DRAFT = tuple_type(
    Draft, *map(array_type, (RULES, CELL, UNIT, OPTION, STRIKE, BATTLE)), array_type(OUTCOME, 3)
)
GROUND = tuple_type(
    Ground,
    array_type("u2", 3),
    array_type("u1", 2),
    array_type("i4", 2),
    array_type("u1", 2),
    array_type(TERM, 3),
    array_type("i4", 2),
)
LINES = tuple_type(Lines, array_type(LEG), array_type("u1", 2), array_type("u1", 3), array_type("i4", 2))
WAYS = tuple_type(Ways, array_type(GOAL), *[array_type("f4", 3)] * 3)
RULE_ROWS, CELLS, UNITS, OUTCOMES = *map(array_type, (RULES, CELL, UNIT)), array_type(OUTCOME, 3)
