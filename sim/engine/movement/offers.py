"""Where some units of one side could march and ride, before the checks that every move changes."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from sim.engine.movement.allowance import movers
from sim.engine.movement.bookings import quota_use
from sim.engine.movement.reach import NO_MARCHES, Ints, Search, search
from sim.engine.movement.timetable import Moves, Timetable, timetable
from sim.engine.overlays.flags import movement_overlays
from sim.engine.state.columns import NONE
from sim.engine.state.position import Position
from sim.paths import ride_search
from sim.paths import ride_tables as tables
from sim.paths.scratch import handed_over, scratch_for

_FLOODS_KEPT = 4  # of the whole map


class Offers(NamedTuple):
    """Each of `rows` has some `cells`, with the `origins` of the rides to them, for `nearest_start`.

    `marks` are those of the last unit and move.
    """

    timetable: Timetable
    lines: tuple[Any, Any, Any, Any, Any, int]  # the first arguments of the kernels in `ride_search`
    rows: NDArray[np.int64]
    cells: Ints
    origins: Ints
    marks: Ints

    def ways(self) -> list[tuple[int, int]]:
        """Each row's unit and special move."""
        return list(zip(self.rows[:, tables.UNIT].tolist(), self.rows[:, tables.MOVE].tolist(), strict=True))

    def of_kind(self, kind: int) -> list[list[int]]:
        found: list[list[int]] = self.rows[self.rows[:, tables.KIND] == kind].tolist()
        return found


def work_space(state: Position, is_needed: bool = True) -> Ints:
    return np.zeros((ride_search.WORK_ROWS, len(state.control) * is_needed + 1), np.int32)


def offers_to(
    state: Position, units: Sequence[int], moves: Moves, with_marches: bool, marches: Search | None = None
) -> Offers:
    """`marches` is the units' `search`, if that has been made."""
    side, scratch = state.profile[units[0]].side, scratch_for(state.terrain.grid)
    table, moving = timetable(state, side, moves, units), movers(state, units)
    if marches is None:
        marches = search(state, side, units, moving=moving) if with_marches or table.marches else NO_MARCHES
    most = len(units) * (3 * len(moves) + 1)  # a march, and each kind of offer for each move
    riders, rows = table.riders(state, units), np.empty((most + 1, tables.OFFER_COLUMNS), np.int64)
    lines = (
        table.services,
        table.planes,
        table.obstacles(state),
        movement_overlays(state, side),
        scratch.offsets,
        side,
    )
    while True:
        work = work_space(state, bool(moves))
        kept = np.empty(_FLOODS_KEPT * work.shape[1] + 3, np.int32)
        count, end = ride_search.find_offers(
            *lines, state.controllers(), state.holding_sides(), table.quotas, quota_use(state), riders,
            moving, marches.starts, marches.cells, marches.onward, int(with_marches),
            rows, scratch.offered, work, kept,
        )  # fmt: skip
        if count != NONE:
            found, scratch.offered = handed_over(scratch.offered, end, 2)
            return Offers(table, lines, rows[:count], found[0], found[1], work[ride_search.MARKS])
        scratch.offered = np.empty((2, 2 * scratch.offered.shape[1]), np.int32)
