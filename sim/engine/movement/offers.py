"""Where some units of one side could march and ride, before the checks that every move changes."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from sim.engine.arrival import may_stop_in
from sim.engine.movement.allowance import movers
from sim.engine.movement.bookings import quota_use
from sim.engine.movement.reach import NO_MARCHES, Ints, Search, search
from sim.engine.movement.timetable import Moves, Timetable, timetable
from sim.engine.overlays.flags import movement_overlays
from sim.engine.state.columns import NONE
from sim.engine.state.position import Position
from sim.paths import listing, ride_search
from sim.paths import ride_tables as tables
from sim.paths.scratch import scratch_for


class Offers(NamedTuple):
    """Each of `rows` has some `cells`, with the `origins` of the rides to them. A cell may be struck out, as NONE.

    `marks` are those of the last unit and move.
    """

    timetable: Timetable
    lines: tuple[Any, ...]  # the first arguments of the kernels in `ride_search`
    rows: NDArray[np.int64]
    cells: Ints
    origins: Ints
    marks: Ints

    def of_kind(self, kind: int) -> list[list[int]]:
        found: list[list[int]] = self.rows[self.rows[:, tables.KIND] == kind].tolist()
        return found


class Listing(NamedTuple):
    """As in `sim.paths.listing`."""

    rows: NDArray[np.int64]
    cells: Ints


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
    riders, rows = (
        table.riders(state, units),
        np.empty((len(units) * (3 * len(moves) + 1) + 1, tables.OFFER_COLUMNS), np.int64),
    )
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
        count, end = ride_search.find_offers(
            *lines, state.controllers(), state.holding_sides(), table.quotas, quota_use(state), riders, moving,
            marches.starts, marches.cells, marches.onward, int(with_marches), rows, scratch.offered, work,
        )  # fmt: skip
        if count != NONE:
            found = scratch.offered[:, :end].copy()
            return Offers(table, lines, rows[:count], found[0], found[1], work[ride_search.MARKS])
        scratch.offered = np.empty((2, 4 * scratch.offered.shape[1]), np.int32)


def choosy_spans(state: Position, offers: Offers) -> list[tuple[int, int, int]]:
    """The unit, and the first and last places, of each offer whose ends need more than plain room."""
    rules, profile = state.scenario.rules, state.profile
    if not (rules.stops_vary or rules.data.basing):
        return []
    return [
        (row[tables.UNIT], row[tables.FIRST], row[tables.LAST])
        for row in offers.of_kind(tables.GOING)
        if rules.stops_vary or profile[row[tables.UNIT]].pool
    ]


def where_they_stop(state: Position, cells: Ints, spans: Sequence[tuple[int, int, int]]) -> Ints:
    """With the cells that `may_stop_in` refuses struck out."""
    cells = cells.copy() if spans else cells
    for unit, first, last in spans:
        ends = cells[first:last]
        ends[~may_stop_in(state, unit, ends)] = NONE
    return cells


def _terms(state: Position, table: Timetable) -> tuple[Any, ...]:
    carried = np.frombuffer(state.carried, np.int64)
    return (
        table.services,
        table.planes,
        table.quotas,
        table.side,
        state.controllers(),
        quota_use(state),
        carried,
    )


def sifted(state: Position, table: Timetable, rows: NDArray[np.int64], cells: Ints, moved: bytes) -> Listing:
    """What room, control, capacities and quotas now leave of some offers, to units that have not `moved`."""
    kept_rows, kept = np.empty((len(rows), listing.COLUMNS), np.int64), np.empty(len(cells), np.int32)
    load, limits = np.frombuffer(state.load, np.int32), state.terrain.stacking_limits
    count = listing.admit(*_terms(state, table), rows, cells, load, limits, moved, kept_rows, kept)
    return tuple.__new__(Listing, (kept_rows[:count], kept))


def offer_of(
    state: Position, offers: Offers, unit: int, move: int, kind: int, cell: int
) -> tuple[list[int], int] | None:
    """The row that `sifted` would leave with a cell, room aside, and the origin of the ride there."""
    terms = _terms(state, offers.timetable)
    number, place = listing.find_offer(*terms, offers.rows, offers.cells, unit, move, kind, cell)
    return None if number == NONE else (offers.rows[number].tolist(), offers.origins.item(place))
