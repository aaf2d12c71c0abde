"""What the holdings are building, read from the columns that production owns."""

from fractions import Fraction

import numpy as np

from sim.core.numbers import simplest
from sim.engine.state.aspects import BOOKINGS
from sim.engine.state.columns import NONE
from sim.engine.state.position import Position
from sim.engine.state.state import State
from sim.rules.facts import Exact


def work_in_hand(state: Position) -> dict[int, tuple[str, Exact]]:
    """For each busy holding, the type and the turns of work done."""

    def read() -> "dict[int, tuple[str, Exact]]":
        types, parts, done = list(state.scenario.rules.data.types), state.scenario.work_parts, state.work_done
        cells = (np.frombuffer(state.builds, np.int16) != NONE).nonzero()[0].tolist()
        return {
            cell: (
                types[state.builds[cell]],
                done[cell] if parts == 1 else simplest(Fraction(done[cell], parts)),
            )
            for cell in cells
        }

    return state.cached(BOOKINGS, "work in hand", read) if state.builds else {}


def set_work(state: State, cell: int, type: str | None, done: Exact = 0) -> None:
    state.builds[cell] = NONE if type is None else list(state.scenario.rules.data.types).index(type)
    state.work_done[cell] = int(done * state.scenario.work_parts)
    state.changed(BOOKINGS)
