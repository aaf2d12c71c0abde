"""What the holdings are building, read from the columns that production owns."""

from fractions import Fraction

import numpy as np

from sim.core.numbers import simplest
from sim.engine.state.aspects import BOOKINGS
from sim.engine.state.columns import NONE
from sim.engine.state.position import Position
from sim.engine.state.state import State
from sim.rules.facts import Exact


def type_built(state: Position, cell: int) -> str:
    """By a busy holding."""
    return state.scenario.rules.type_names[state.builds[cell]]


def work_in_hand(state: Position) -> dict[int, tuple[str, Exact]]:
    """For each busy holding, the type that it is building and the turns of work done."""
    return state.cached(BOOKINGS, "work in hand", _work_in_hand, state) if state.builds else {}


def _work_in_hand(state: Position) -> dict[int, tuple[str, Exact]]:
    cells = (np.frombuffer(state.builds, np.int16) != NONE).nonzero()[0].tolist()
    parts, done = state.scenario.work_parts, state.work_done
    return {cell: (type_built(state, cell), simplest(Fraction(done[cell], parts))) for cell in cells}


def set_work(state: State, cell: int, type: str | None, done: Exact = 0) -> None:
    state.builds[cell] = NONE if type is None else state.scenario.rules.type_names.index(type)
    state.work_done[cell] = int(done * state.scenario.work_parts)
    state.changed(BOOKINGS)
