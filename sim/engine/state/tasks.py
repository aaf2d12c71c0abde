"""Follow-ups: decisions and steps that are due before the phase goes on, as a stack of integers."""

from array import array
from enum import IntEnum, auto
from typing import NamedTuple

from sim.engine.state.columns import NONE


class Due(IntEnum):
    BEGIN_PHASE = auto()
    OPEN_PHASE = auto()
    NEXT_PHASE = auto()
    NEXT_TURN = auto()
    EFFECT = auto()
    ROLL = auto()
    OPEN_BATTLE = auto()
    LOSSES = auto()
    STEP_LOSSES = auto()
    MATCHED_STEPS = auto()
    STANDS = auto()
    RETREATS = auto()
    DISPLACEMENT = auto()
    LANDINGS = auto()
    ADVANCES = auto()
    PURSUIT = auto()
    OVERRUN = auto()
    BREAKTHROUGH = auto()
    OVERSTACKING = auto()
    OCCUPATIONS = auto()
    MOVE_IN = auto()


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
    lists = tuple(agenda[-7 - units - values : -7])
    return Task(kind, side, cell, lists[values:], amount, note, lists[:values])


def drop_task(agenda: "array[int]") -> None:
    del agenda[-7 - agenda[-7] - agenda[-6] :]
