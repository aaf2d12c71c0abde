"""Which of some offers are open now."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from sim.core.shelf import Shelf
from sim.engine.arrival import may_stop_in
from sim.engine.movement.bookings import quota_use
from sim.engine.movement.offers import Offers
from sim.engine.movement.reach import Ints
from sim.engine.movement.staging import assaulting, is_overbooked, stagings
from sim.engine.movement.timetable import Timetable
from sim.engine.overlays.straits import closed_exits
from sim.engine.state.columns import NONE
from sim.engine.state.position import Position
from sim.paths import listing
from sim.paths import ride_tables as tables
from sim.scenario.units import Profile


class Staged(NamedTuple):
    """`cells` are those of the offers, with NONE for the targets that cannot be assaulted from anywhere."""

    offers: Offers
    cells: Ints
    choosy: list[tuple[int, slice]]  # each unit whose ends need more than plain room, and their places
    assaults: list[tuple[int, Profile, int]]  # the place, the assaulting unit and the cell of each target


class Listing(NamedTuple):
    """As in `sim.paths.listing`."""

    rows: NDArray[np.int64]
    cells: Ints


def staged(state: Position, offers: Offers) -> Staged:
    rules, profile, assaults = state.scenario.rules, state.profile, []
    rows = offers.of_kind(tables.ASSAULTING) if offers.timetable.assaults else ()
    cells = offers.cells.copy() if rows else offers.cells
    alike = Shelf()  # units that set off together
    for row in rows:
        unit, first, last = row[tables.UNIT], row[tables.FIRST], row[tables.LAST]
        attacker = assaulting(state, unit, move := rules.data.special_move[row[tables.MOVE]])
        start = row[tables.HOME], closed_exits(state, unit), unit if move.march else NONE
        staging = alike.answer((row[tables.SERVICE_NUMBER], start), stagings, state, offers, row)
        targets = sorted([cell for cell in staging if attacker.size <= state.terrain.limit_at[cell]])
        cells[first:last] = targets + [NONE] * (last - first - len(targets))
        assaults += [(place, attacker, cell) for place, cell in enumerate(targets, first)]
    choosy = [
        (row[tables.UNIT], slice(row[tables.FIRST], row[tables.LAST]))
        for row in (offers.of_kind(tables.GOING) if rules.stops_vary or rules.data.basing else ())
        if rules.stops_vary or profile[row[tables.UNIT]].pool
    ]
    return Staged(offers, cells, choosy, assaults)


def where_they_stop(state: Position, found: Staged, moved: bytes) -> Ints:
    """Its cells, with NONE for those that `may_stop_in` refuses to a unit that has not `moved`."""
    cells = found.cells.copy()
    for unit, places in found.choosy:
        if not moved[unit]:
            ends = cells[places]
            ends[~may_stop_in(state, unit, ends)] = NONE
    return cells


def sifted(state: Position, found: Staged, cells: Ints, moved: bytes) -> Listing:
    """What room, control and the turn's bookings leave of its `cells`, to the units that have not `moved`."""
    rows, load, limits = found.offers.rows, np.frombuffer(state.load, np.int32), state.terrain.stacking_limits
    if found.assaults and state.aims:
        cells = cells.copy()
        cells[[place for place, attacker, cell in found.assaults if is_overbooked(state, attacker, cell)]] = (
            NONE
        )
    kept_rows, kept = np.empty((len(rows), listing.COLUMNS), np.int64), np.empty(len(cells), np.int32)
    terms = _terms(state, found.offers.timetable)
    count = listing.admit(*terms, rows, cells, load, limits, moved, kept_rows, kept)
    return tuple.__new__(Listing, (kept_rows[:count], kept))


def ride_ends(state: Position, offers: Offers) -> Listing:
    """What is open of some offers, if hexes had room for any plain stack, and no unit had moved."""
    rows, moved = offers.rows.copy(), bytes(len(state.units))
    rows[:, tables.SIZE] = 0
    found = staged(state, offers._replace(rows=rows))
    return sifted(state, found, where_they_stop(state, found, moved), moved)


def offer_of(
    state: Position, offers: Offers, unit: int, move: int, kind: int, cell: int
) -> tuple[list[int], int] | None:
    """The offer of a cell, if control, capacities and quotas leave it open; and the cell's origin."""
    terms = _terms(state, offers.timetable)
    number, place = listing.find_offer(*terms, offers.rows, offers.cells, unit, move, kind, cell)
    return None if number == NONE else (offers.rows[number].tolist(), offers.origins.item(place))


def _terms(state: Position, table: Timetable) -> tuple[Any, Any, Any, int, Any, Any, Any]:
    control, carried = state.controllers(), np.frombuffer(state.carried, np.int64)
    return table.services, table.planes, table.quotas, table.side, control, quota_use(state), carried
