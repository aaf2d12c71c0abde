"""From offers to the moves that are open now, which can be counted and picked without being spelt out.

A listing has a row for each unit and move with any cells: UNIT, MOVE, and where its cells END.
"""

import numba
import numpy as np

from sim.paths import ride_tables as tables
from sim.paths.compiling import INTEGER, Array, helper, index, kernel, reads, whole, writes
from sim.paths.ride_tables import NONE, is_over_quota
from sim.paths.room import has_room

UNIT, MOVE, END, COLUMNS = range(4)
_MOVED = numba.typeof(b"")  # type: ignore[no-untyped-call]  # by unit, whether to leave it out
_TERMS = (
    reads(tables.SERVICE), reads(np.uint8, 2), reads(np.int64, 2), INTEGER, reads(np.int8),
    reads(np.int64, 3), reads(np.int64), reads(np.int64, 2), reads(np.int32),
)  # fmt: skip


@kernel(*_TERMS, reads(np.int32), reads(np.int32), _MOVED, writes(np.int64, 2), writes(np.int32))
def admit(
    services: Array, planes: Array, quotas: Array, side: int, control: Array, used: Array, carried: Array,
    offers: Array, cells: Array, load: Array, limit: Array, moved: bytes, listing: Array, kept: Array,
) -> int:  # fmt: skip
    """Sift the offers by all that a move changes: room, control, capacities and quotas.

    A cell that is NONE has been struck out. Returns the number of rows in the listing.
    """
    rows = end = whole(0)
    for offer in offers:
        unit, move, size, first = offer[tables.UNIT], offer[tables.MOVE], offer[tables.SIZE], end
        if moved[unit] or (move != NONE and not _may_set_off(services, planes, quotas, used, carried, offer)):
            continue
        for place in range(offer[tables.FIRST], offer[tables.LAST]):
            cell = kept[index(end)] = cells[index(place)]
            end += cell != NONE and has_room(load, limit, cell, size)
        if move != NONE and services[offer[tables.SERVICE_NUMBER]]["ends_vary"]:
            last, end = end, first
            for place in range(first, last):
                cell = kept[index(end)] = kept[index(place)]
                end += _may_end(services, planes, quotas, side, control, used, offer, whole(cell))
        if end > first:
            rows += not rows or listing[rows - 1, UNIT] != unit or listing[rows - 1, MOVE] != move
            listing[rows - 1, UNIT], listing[rows - 1, MOVE], listing[rows - 1, END] = unit, move, end
    return rows


@kernel(*_TERMS, *[INTEGER] * 4)
def find_offer(
    services: Array, planes: Array, quotas: Array, side: int, control: Array, used: Array, carried: Array,
    offers: Array, cells: Array, unit: int, move: int, kind: int, cell: int,
) -> tuple[int, int]:  # fmt: skip
    """The offer of a special move that `admit` would keep, room aside, and the cell's place; or NONE."""
    for number, offer in enumerate(offers):
        is_wanted = offer[tables.UNIT] == unit and offer[tables.MOVE] == move and offer[tables.KIND] == kind
        if is_wanted and _may_set_off(services, planes, quotas, used, carried, offer):
            for place in range(offer[tables.FIRST], offer[tables.LAST]):
                if cells[place] == cell and _may_end(
                    services, planes, quotas, side, control, used, offer, cell
                ):
                    return number, place
    return NONE, NONE


@helper
def _may_set_off(
    services: Array, planes: Array, quotas: Array, used: Array, carried: Array, offer: Array
) -> bool:
    service, strength = services[offer[tables.SERVICE_NUMBER]], offer[tables.STRENGTH]
    load = strength if service["load"] == NONE else service["load"]
    if service["pool"] != NONE and carried[service["pool"]] + load > service["capacity"]:
        return False
    return service["marches"] or not is_over_quota(
        service, planes, quotas, used, strength, whole(tables.LEAVING), offer[tables.HOME]
    )


@helper
def _may_end(
    services: Array,
    planes: Array,
    quotas: Array,
    side: int,
    control: Array,
    used: Array,
    offer: Array,
    cell: int,
) -> bool:
    service = services[offer[tables.SERVICE_NUMBER]]
    role = planes[index(service["plane"] + tables.ROLES + (control[index(cell)] == side)), index(cell)]
    return role & tables.END != 0 and not is_over_quota(
        service, planes, quotas, used, offer[tables.STRENGTH], whole(tables.ARRIVING), cell
    )


@kernel(reads(np.int64, 2), _MOVED)
def count_moves(listing: Array, moved: bytes) -> int:
    count = first = whole(0)
    for row in listing:
        count += 0 if moved[row[UNIT]] else row[END] - first
        first = row[END]
    return count


@kernel(reads(np.int64, 2), reads(np.int32), _MOVED, INTEGER)
def nth_move(listing: Array, cells: Array, moved: bytes, number: int) -> tuple[int, int, int]:
    """Its unit, its cell and its move."""
    first = whole(0)
    for row in listing:
        count = 0 if moved[row[UNIT]] else row[END] - first
        if 0 <= number < count:
            return row[UNIT], whole(cells[first + number]), row[MOVE]
        number, first = number - count, row[END]
    raise IndexError("there are not so many moves")
