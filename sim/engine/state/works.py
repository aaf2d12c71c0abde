"""What the holdings are building, read from the columns that production owns."""

from fractions import Fraction

import numpy as np

from sim.core.numbers import simplest
from sim.engine.state.aspects import BOOKINGS
from sim.engine.state.columns import NONE
from sim.engine.state.position import Position
from sim.engine.state.state import State
from sim.rules.facts import Exact


def work_at(state: Position, cell: int) -> tuple[str, Exact]:
    """The type that a busy holding is building, and the turns of work done."""
    parts, done = state.scenario.work_parts, state.work_done[cell]
    return list(state.scenario.rules.data.types)[state.builds[cell]], done if parts == 1 else simplest(
        Fraction(done, parts)
    )


def work_in_hand(state: Position) -> dict[int, tuple[str, Exact]]:
    """`work_at` each busy holding."""
    return state.cached(BOOKINGS, "work in hand", _work_in_hand, state) if state.builds else {}


def _work_in_hand(state: Position) -> dict[int, tuple[str, Exact]]:
    cells = (np.frombuffer(state.builds, np.int16) != NONE).nonzero()[0].tolist()
    return {cell: work_at(state, cell) for cell in cells}


def set_work(state: State, cell: int, type: str | None, done: Exact = 0) -> None:
    state.builds[cell] = NONE if type is None else list(state.scenario.rules.data.types).index(type)
    state.work_done[cell] = int(done * state.scenario.work_parts)
    state.changed(BOOKINGS)
