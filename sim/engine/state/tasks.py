"""Follow-ups: decisions and steps that are due before the phase goes on, as a stack of integers."""

from array import array
from typing import NamedTuple

from sim.engine.state.columns import NONE


class Due:
    """The kinds of task."""

    BEGIN_PHASE = 1
    OPEN_PHASE = 2
    NEXT_PHASE = 3
    NEXT_TURN = 4
    EFFECT = 5
    ROLL = 6
    OPEN_BATTLE = 7
    LOSSES = 8
    STEP_LOSSES = 9
    MATCHED_STEPS = 10
    STANDS = 11
    RETREATS = 12
    DISPLACEMENT = 13
    LANDINGS = 14
    ADVANCES = 15
    PURSUIT = 16
    OVERRUN = 17
    BREAKTHROUGH = 18
    OVERSTACKING = 19
    OCCUPATIONS = 20
    MOVE_IN = 21


class Task(NamedTuple):
    """`side` chooses among its options. The procedure that handles its `kind` says what the rest means."""

    kind: int
    side: int
    cell: int = NONE
    units: tuple[int, ...] = ()
    amount: int = 0
    note: int = NONE
    values: tuple[int, ...] = ()


def push_task(agenda: "array[int]", task: Task) -> None:
    kind, side, cell, units, amount, note, values = task
    agenda.extend((*values, *units, len(values), len(units), kind, side, cell, amount, note))


def top_task(agenda: "array[int]") -> Task | None:
    if not agenda:
        return None
    values, units, kind, side, cell, amount, note = agenda[-7:]
    lists = tuple(agenda[-7 - units - values : -7]) if units or values else ()
    return tuple.__new__(Task, (kind, side, cell, lists[values:], amount, note, lists[:values]))


def drop_task(agenda: "array[int]") -> None:
    del agenda[-7 - agenda[-7] - agenda[-6] :]
