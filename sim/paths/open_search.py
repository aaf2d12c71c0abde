"""The kernel for many short moves on hexes, over ground where no flag or halt comes into play.

It finds what `move_search` does, in the same order. It is quicker because its labels have 16 bits, its
buckets need no ring, and its tables lie in one array, so that its loops fit in the processor's registers.
"""

from typing import Any

import numpy as np
from llvmlite import ir  # type: ignore[import-untyped]
from numba import types

from sim.grid import Grid
from sim.paths.compiling import INTEGER, Array, aligned, helper, index, kernel, reads, whole, writes
from sim.paths.gains import RUNS, flags_near, has_dear_step, permuted, picked
from sim.paths.intrinsics import all_lanes, choose, intrinsic, llvm_call, prefetch

DIRECTIONS = 6
_FAR = 0xFFFF
_MOST_TICKS, _MOST_ENTRIES = 1023, 30_000
_BYTES_A_MOVER = 2000  # of flags and halts, that can be scanned in less time than a search takes to mind them
_LINES_AROUND = 5  # a start, whose costs are fetched while the mover before it is searched
_BYTE, _SHORT, _INT32, _WORD = map(ir.IntType, (8, 16, 32, 64))
_INTS, _SHORTS, _BYTES = ir.VectorType(_INT32, 8), ir.VectorType(_SHORT, 8), ir.VectorType(_BYTE, 16)
_IN_RUNS = [(across, first + lane) for across, first in RUNS for lane in range(4)]
_AROUND = [
    (-1, 0),
    (-1, 1),
    (0, -1),
    (0, 1),
    (1, -1),
    (1, 0),
]  # a hex's neighbours: lines across, cells along
# The tables start with a row for each set of directions: their offsets, and then the bytes of their lanes.
# A last row has the bytes of each direction's lane in `_AROUND`. The buckets and the entries follow.
_OFFSETS, _PICKS, _ROW = 0, 8, 16
_LAST_ROW = _ROW << DIRECTIONS
_BUCKETS = _LAST_ROW + _ROW
_NEXT, _CELL, _TICKS, _LENGTH = (_BUCKETS + _MOST_TICKS + 1 + part * _MOST_ENTRIES for part in range(4))


def open_ground(grid: Grid) -> tuple[Array, Array]:
    """Labels and tables for one thread, which every search leaves as it found them."""
    labels = np.zeros(grid.size, np.uint16)  # With 0 at both ends, not even wrong costs lead out of it.
    labels[grid.stride + 1 : -grid.stride - 2] = _FAR
    tables = aligned(2 * _LENGTH).view(np.int32)
    tables[:_NEXT] = 0
    rows, around = (
        tables[:_BUCKETS].reshape(-1, _ROW),
        [across * grid.stride + along for across, along in _AROUND],
    )
    is_left_out = ~np.arange(1 << DIRECTIONS)[:, None] >> np.arange(DIRECTIONS) & 1
    chosen_first = is_left_out.argsort(axis=1, kind="stable")
    rows[:-1, :DIRECTIONS] = np.array(grid.offsets)[chosen_first]
    lanes = np.vstack([chosen_first, [around.index(offset) for offset in grid.offsets]])
    picks = rows[:, _PICKS:].view(np.uint8)[:, : 2 * DIRECTIONS]
    picks[:, 0::2], picks[:, 1::2] = 2 * lanes, 2 * lanes + 1
    return labels, tables.view(np.uint32)


@kernel(
    reads(np.uint16, 3), *[reads(np.uint8, 2)] * 2, INTEGER, reads(np.int32, 2), INTEGER,
    writes(np.int64), writes(np.int32, 2), writes(np.uint16), writes(np.uint32),
)  # fmt: skip
def reach_open(
    costs: Array, halts: Array, overlays: Array, stride: int, movers: Array, first: int,
    starts: Array, found: Array, labels: Array, tables: Array,
) -> int:  # fmt: skip
    """Go on from mover `first` as `reach_batch` would, but write no onward costs, which equal the ticks.

    Return the first mover that is left to `reach_batch`, which also reports anything wrong.
    """
    size = len(labels)
    if movers.shape[1] != 5 or costs.shape[2] != DIRECTIONS or len(halts) != len(costs):
        return first
    if costs.shape[1] != size or halts.shape[1] != size or overlays.shape[1] != size:
        return first
    wary = halts.size + overlays.size > _BYTES_A_MOVER * len(movers) or _any(halts) or _any(overlays)
    for number in range(first, len(movers)):
        start, allowance = whole(movers[number, 0]), whole(movers[number, 1])
        kind, layer, minimum_move = movers[number, 2], movers[number, 3], movers[number, 4]
        if not (0 <= kind < len(costs) and 0 <= layer < len(overlays) and 0 <= start < size):
            return number
        if not (labels[start] and 0 <= allowance <= _MOST_TICKS):
            return number
        if minimum_move and allowance and has_dear_step(costs[kind, start], allowance):
            return number
        if number + 1 < len(movers):
            _fetch_around(costs, labels, stride, whole(movers[number + 1, 0]), whole(movers[number + 1, 2]))
        cells, ticks = found[0, starts[number] :], found[1, starts[number] :]
        count = _search(costs[kind], stride, start, allowance, labels, tables, cells, ticks)
        for rank in range(count):
            labels[index(cells[rank])] = _FAR
        if not count or (wary and _meets_a_rule(cells[:count], halts[kind], overlays[layer], stride)):
            return number
        starts[number + 1] = starts[number] + count
    return len(movers)


@helper
def _fetch_around(costs: Array, labels: Array, stride: int, cell: int, kind: int) -> None:
    for line in range(-_LINES_AROUND, _LINES_AROUND + 1):
        middle = cell + line * stride - (line >> 1)
        prefetch(labels, middle)
        for along in (-5, 0, 5):
            prefetch(costs, (kind * len(labels) + middle + along) * DIRECTIONS)


@helper
def _any(table: Array) -> bool:
    bits = np.uint8(0)
    for row in range(len(table)):
        for cell in range(table.shape[1]):
            bits = np.uint8(bits | table[row, cell])
    return bool(bits)


@helper
def _meets_a_rule(cells: Array, halts: Array, flags: Array, stride: int) -> bool:
    bits = 0
    for cell in cells:
        bits |= halts[index(cell)] | flags_near(flags, whole(cell), stride)
    return bits != 0


@helper
def _search(
    costs: Array, stride: int, start: int, allowance: int,
    labels: Array, tables: Array, cells: Array, ticks: Array,
) -> int:  # fmt: skip
    """Return how many cells it lists, which keep their labels; or 0 if there is no room for them."""
    buckets, following, entered = tables[_BUCKETS:], tables[_NEXT:], tables[_CELL:]
    totals = tables[_TICKS:].view(np.uint16)
    one = index(len(tables) - _LENGTH + 1)  # Hidden from the compiler, which would unroll a loop at a loss.
    labels[start], entered[1], following[1], buckets[0] = 0, start, 0, 1
    now, count, end, room = whole(0), index(0), whole(2), min(len(cells), _MOST_ENTRIES // (DIRECTIONS + 2))
    while now <= allowance:
        entry, filed = index(buckets[index(now)]), index(end)
        if not entry:
            now += 1
            continue
        if end > room:
            for entry in range(1, end):
                labels[entered[entry]] = _FAR
            for now in range(allowance + 1):
                buckets[now] = 0
            return 0
        buckets[index(now)] = 0
        while entry:
            cell, entry = index(entered[entry]), index(following[entry])
            cells[count], ticks[count] = cell, now
            count += index(labels[cell] == now)  # An outdated entry has no gains, so it needs no branch.
            end = _offer(labels, costs, tables, end, cell, stride, now, allowance + 1)
        while filed < index(end):
            cell, total = index(entered[filed]), index(totals[filed])
            old, head = index(labels[cell]), buckets[total]
            following[filed], buckets[total] = head, choose(total < old, filed, head)
            labels[cell] = choose(total < old, total, old)
            prefetch(costs, whole(cell) * DIRECTIONS)
            filed += one
    return whole(count)


@intrinsic
def _offer(
    typing: Any, labels: Any, costs: Any, tables: Any,
    end: Any, cell: Any, stride: Any, ticks: Any, too_dear: Any,
) -> Any:  # fmt: skip
    """As `offer_gains`, for totals below `too_dear`."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        def address(array: int, place: Any, skipped: int, vector: Any) -> Any:
            data = context.make_array(signature.args[array])(context, builder, arguments[array]).data
            return builder.bitcast(
                builder.gep(data, [builder.add(place, _WORD(skipped))]), vector.as_pointer()
            )

        def read(array: int, place: Any, skipped: int, vector: Any) -> Any:
            return builder.load(address(array, place, skipped, vector), align=2)

        def copies(number: Any, kind: Any) -> Any:
            return all_lanes(builder, builder.trunc(number, kind), 8)

        end, cell, stride, ticks, too_dear = arguments[3:]
        runs = [
            read(0, builder.add(cell, builder.mul(stride, _WORD(across))), first, ir.VectorType(_SHORT, 4))
            for across, first in RUNS
        ]
        around = picked(builder, runs, [_IN_RUNS.index(place) for place in _AROUND] + [0, 0])
        near = permuted(builder, builder.bitcast(around, _BYTES), read(2, _WORD(_LAST_ROW), _PICKS, _BYTES))
        limits = llvm_call(builder, "umin", builder.bitcast(near, _SHORTS), copies(too_dear, _SHORT))
        steps = read(1, builder.mul(cell, _WORD(DIRECTIONS)), 0, _SHORTS)
        totals = llvm_call(builder, "uadd.sat", steps, copies(ticks, _SHORT))
        gains = builder.zext(builder.bitcast(builder.icmp_unsigned("<", totals, limits), _BYTE), _WORD)
        gains = builder.and_(gains, _WORD((1 << DIRECTIONS) - 1))
        row = builder.mul(gains, _WORD(_ROW))
        entered = builder.add(copies(cell, _INT32), read(2, row, _OFFSETS, _INTS))
        kept = permuted(builder, builder.bitcast(totals, _BYTES), read(2, row, _PICKS, _BYTES))
        builder.store(entered, address(2, end, _CELL, _INTS), align=4)
        place = builder.gep(address(2, _WORD(0), _TICKS, _SHORT), [end])
        builder.store(kept, builder.bitcast(place, _BYTES.as_pointer()), align=2)
        return builder.add(end, builder.ctpop(gains))

    return types.int64(labels, costs, tables, *[types.int64] * 5), generate
