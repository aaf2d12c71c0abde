"""The integer arrays that make up a position, under the procedure that owns each."""

from array import array
from collections.abc import Callable
from typing import Literal, NamedTuple, cast

from sim.rules.rules import Rules
from sim.scenario.scenario import NOBODY, Scenario

OFF_MAP = -1
ASHORE = -1  # in `carrier`: not aboard anything
NONE = -1
CONTESTED = 127  # in `holder`: a set-up has put two sides in the hex
ALL_SPENT = 2**30
IN_PLAY, WAITING, RELEASED, LOST, EXITED = range(5)  # in `fate`; a released reinforcement is due at once
ATTACKED, IN_ATTRITION, DECLARED, DISPLACED = range(1, 5)  # in `has_fought` and `has_defended`
DEEDS = {"moved": 1, "attacked": 2, "arrived": 4}  # bits in `deeds`
NO_ENTRY, BUMPED = 1, 2  # in `barred`
NEAR_BREAKTHROUGHS = 25  # the hexes within two steps of a unit, on any grid


class Column(NamedTuple):
    """It has `width` entries for each `per`; none where the ruleset has no use for it."""

    per: Literal["unit", "cell", "side", "game"]
    typecode: str
    blank: int = 0
    lasts: Literal["game", "turn", "phase"] = "game"
    width: Callable[[Scenario], int] = lambda scenario: 1


def _with(section: str, width: int = 1) -> Callable[[Scenario], int]:
    return lambda scenario: width * bool(getattr(scenario.rules.data, section))


def _if(is_used: Callable[[Rules], object]) -> Callable[[Scenario], int]:
    return lambda scenario: int(bool(is_used(scenario.rules)))


def _quota_slots(scenario: Scenario) -> int:
    return 2 * len(scenario.rules.quotas)


def _fronts(scenario: Scenario) -> int:
    return len(scenario.fronts) * bool(scenario.rules.data.attrition)


_column = cast("Callable[..., array[int]]", Column)


class Columns:
    """Strength is counted in `Scenario.strength_parts`, and work in `Scenario.work_parts`."""

    # every procedure
    at = _column("unit", "i", OFF_MAP)
    fate = _column("unit", "b", IN_PLAY)
    profile_number = _column("unit", "i")
    zone_class = _column("unit", "i")
    damage = _column("unit", "i")
    deeds = _column("unit", "b", 0, "turn", _if(lambda rules: "this_turn" in rules.probed_keys))
    load = _column("cell", "i")  # stacking points
    holder = _column("cell", "b", NOBODY)
    control = _column("cell", "b", NOBODY)

    # marching
    has_moved = _column("unit", "b", lasts="phase")
    spent = _column("unit", "i", lasts="turn")  # ticks
    flown = _column("unit", "i")  # ticks since refuelling
    carrier = _column("unit", "i", ASHORE)
    came_from = _column("unit", "b", NONE, width=_with("straits"))  # the direction of the hex last left
    barred = _column("cell", "b", lasts="turn", width=_with("fog"))  # by something hidden
    is_neutral = _column("game", "b", 1, width=lambda scenario: len(scenario.neutral))

    # special moves
    carried = _column("game", "q", lasts="turn", width=lambda scenario: len(scenario.rules.capacities))
    quota_cell = _column("unit", "i", NONE, "turn", _quota_slots)  # left and entered, for each quota
    quota_load = _column("unit", "q", 0, "turn", _quota_slots)
    aim = _column("unit", "i", NONE)  # an assault's target

    # battles
    has_fought = _column("unit", "b", lasts="phase")
    was_attacked = _column("cell", "b", lasts="phase", width=_with("table"))
    has_defended = _column(
        "unit", "b", 0, "phase", _if(lambda rules: "combat" in rules.data.model_fields_set)
    )
    engaged_at = _column("unit", "i", NONE, "phase", _if(lambda rules: rules.tracks_engagement))
    declared_in = _column(
        "unit", "i", NONE, "phase", _if(lambda rules: rules.data.combat.declared is not None)
    )
    unspent = _column("unit", "i", NONE, "phase", _with("overrun"))  # ticks left when its march ended

    # effects
    set_by = _column(
        "game", "i", NONE, width=lambda scenario: len(scenario.rules.settable)
    )  # each condition's act

    # replacements
    was_replaced = _column("unit", "b", 0, "turn", _with("replacements"))
    replaced_now = _column("game", "q", 0, "turn", _with("replacements"))  # points
    replaced_ever = _column("side", "q", width=_with("replacements"))

    # exploitation
    breakthrough = _column("unit", "i", NONE, "turn", _with("exploitation"))  # cells, in the order won
    may_exploit = _column("unit", "i", NONE, "turn", _with("exploitation", NEAR_BREAKTHROUGHS))

    # attrition
    offensive = _column("game", "q", NONE, "turn", _fronts)  # the strength that has attacked on each front
    rolled_attrition = _column("game", "b", 0, "turn", _fronts)

    # logistics
    isolated = _column("unit", "i")  # turns

    # production
    builds = _column("cell", "h", NONE, width=_with("production"))  # a type
    work_done = _column("cell", "q", width=_with("production"))
    was_ordered = _column("cell", "b", lasts="turn", width=_with("production"))

    # victory
    strength_lost = _column("side", "q")
    scored = _column("side", "q")  # in `Scenario.point_parts`
    left_from = _column("unit", "i")  # the cell where it was lost, or left the map
    is_out = _column("side", "b")


COLUMNS = {name: column for name, column in vars(Columns).items() if isinstance(column, Column)}
for _name in COLUMNS:
    delattr(Columns, _name)  # a class attribute would slow every read of the instance's


def blank_entries(scenario: Scenario) -> dict[str, list[tuple[str, "array[int]"]]]:
    """Of the columns in use: what a new "unit" adds to each, and one entry of those that last a span."""
    found: dict[str, list[tuple[str, array[int]]]] = {"unit": [], "phase": [], "turn": []}
    for name, column in COLUMNS.items():
        blank, width = array(column.typecode, [column.blank]), column.width(scenario)
        if width and column.per == "unit":
            found["unit"].append((name, blank * width))
        if width and column.lasts != "game":
            found[column.lasts].append((name, blank))
    return found


def blank_columns(scenario: Scenario, units: int) -> dict[str, "array[int]"]:
    counts = {"unit": units, "cell": scenario.board.grid.size, "side": len(scenario.sides), "game": 1}
    return {
        name: array(column.typecode, [column.blank]) * (counts[column.per] * column.width(scenario))
        for name, column in COLUMNS.items()
    }
