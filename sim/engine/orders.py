"""Actions as integers. `sim.game.spelling` turns them into ids and labels, and back."""

from collections.abc import Sequence
from enum import IntEnum, auto
from typing import NamedTuple

from sim.engine.state.columns import NONE


class Verb(IntEnum):
    END_PHASE = auto()
    MOVE = auto()
    SPECIAL_MOVE = auto()  # `option` is its place in the ruleset
    ATTACK = auto()
    COMMIT = auto()
    RESOLVE = auto()  # `option`, here and in an attack, is a `choice_of` table and column
    DECLINE = auto()
    LOSE = auto()
    RETREAT = auto()
    ADVANCE = auto()
    PLACE = auto()
    EXPLOIT = auto()
    ATTRITION = auto()  # `option` is the front
    DECLARE_WAR = auto()  # `option` is the region, in alphabetical order
    BUILD = auto()  # `option` is the type
    DECLARE = auto()
    REPLACE = auto()
    EXIT = auto()


class Parts(NamedTuple):
    """An order taken apart.

    `units` are as in `Battle.of`; `cells` are waypoints, or an attack's other hexes.
    """

    verb: int
    unit: int
    cell: int
    option: int
    units: Sequence[int] = ()
    cells: Sequence[int] = ()


ONE_CELL, ONE_UNIT = 1 << 5, 1 << 29


def order(verb: int, unit: int = NONE, cell: int = NONE, option: int = NONE) -> int:
    """Five bits for the verb, 24 for the cell, 20 for the unit and 14 for the option."""
    return verb | (cell + 1) << 5 | (unit + 1) << 29 | (option + 1) << 49


def parts_of(order: int, units: Sequence[int] = (), cells: Sequence[int] = ()) -> Parts:
    unit, cell = (order >> 29 & 0xFFFFF) - 1, (order >> 5 & 0xFFFFFF) - 1
    return Parts(order & 31, unit, cell, (order >> 49) - 1, units, cells)
