"""Actions as integers. `sim.game.spelling` turns them into ids and labels, and back."""

from collections.abc import Sequence
from typing import NamedTuple

from sim.engine.state.columns import NONE


class Verb:
    """Plain integers, since reading an enum's member costs as much as a call."""

    END_PHASE = 1
    MOVE = 2
    SPECIAL_MOVE = 3  # `option` is its place in the ruleset
    ATTACK = 4
    COMMIT = 5
    RESOLVE = 6  # `option`, here and in an attack, is a `choice_of` table and column
    DECLINE = 7
    LOSE = 8
    RETREAT = 9
    ADVANCE = 10
    PLACE = 11
    EXPLOIT = 12
    ATTRITION = 13  # `option` is the front
    DECLARE_WAR = 14  # `option` is the region, in alphabetical order
    BUILD = 15  # `option` is the type
    DECLARE = 16
    REPLACE = 17
    EXIT = 18


def verb_name(verb: int) -> str:
    """As the action's class is named."""
    return next(name for name, value in vars(Verb).items() if value == verb).title().replace("_", "")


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


ONE_CELL = 1 << 5


def order(verb: int, unit: int = NONE, cell: int = NONE, option: int = NONE) -> int:
    """Five bits for the verb, 24 for the cell, 20 for the unit and 14 for the option."""
    return verb | (cell + 1) << 5 | (unit + 1) << 29 | (option + 1) << 49


def parts_of(order: int, units: Sequence[int] = (), cells: Sequence[int] = ()) -> Parts:
    unit, cell = (order >> 29 & 0xFFFFF) - 1, (order >> 5 & 0xFFFFFF) - 1
    return tuple.__new__(Parts, (order & 31, unit, cell, (order >> 49) - 1, units, cells))
