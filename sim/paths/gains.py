"""Trying all of a cell's steps at once, in LLVM's portable vectors. Nothing here checks bounds.

A *gain* is a step that would improve on the label of the cell that it enters. It is written as
`cell << 3 | direction`, for the cell that it leaves.
"""

from typing import Any

import numpy as np
from llvmlite import ir  # type: ignore[import-untyped]
from numba import types

from sim.grid import Grid
from sim.grid.geometry import Kind
from sim.paths.compiling import Array, helper, index, whole
from sim.paths.intrinsics import address_in, all_lanes, intrinsic

_BYTE, _INT32, _WORD = ir.IntType(8), ir.IntType(32), ir.IntType(64)
_FOUR, _EIGHT = ir.VectorType(_INT32, 4), ir.VectorType(_INT32, 8)
# For each byte, the places of its set bits, a byte each.
_PLACES = np.array(
    [int.from_bytes(bytes(d for d in range(8) if bits >> d & 1), "little") for bits in range(256)], np.uint64
)


def _neighbours_below(kind: Kind) -> Any:
    """An intrinsic for one kind of grid, on which a cell's neighbours lie in three runs of four labels."""
    grid = Grid(kind, 8, 8)
    runs = ((-1, -1), (0, -1), (1, -2))  # where each starts, as lines across and cells along
    offsets = [across * grid.stride + along + lane for across, along in runs for lane in range(4)]
    picks = [offsets.index(offset) for offset in grid.offsets] + [0] * (8 - grid.directions)

    def typed(typing: Any, labels: Any, cell: Any, costs: Any, stride: Any, ticks: Any, dearest: Any) -> Any:
        def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            _, cell, costs, stride, ticks, dearest = arguments
            here = address_in(context, builder, signature, arguments, _INT32)
            starts = (builder.add(builder.mul(stride, _WORD(across)), _WORD(along)) for across, along in runs)
            places = (builder.bitcast(builder.gep(here, [start]), _FOUR.as_pointer()) for start in starts)
            before, own, after = (builder.load(place, align=4) for place in places)
            in_order = _EIGHT(list(range(8)))
            halves = (builder.shuffle_vector(*pair, in_order) for pair in ((before, own), (after, after)))
            old = builder.shuffle_vector(*halves, _EIGHT(picks))
            table = context.make_array(signature.args[2])(context, builder, costs).data
            row = builder.gep(table, [builder.mul(cell, _WORD(grid.directions))])
            steps = builder.load(builder.bitcast(row, ir.VectorType(ir.IntType(16), 8).as_pointer()), align=2)
            steps = builder.zext(steps, _EIGHT)
            ticks, dearest = (all_lanes(builder, builder.trunc(n, _INT32), 8) for n in (ticks, dearest))
            gains = builder.and_(
                builder.icmp_signed("<", steps, builder.sub(old, ticks)),
                builder.icmp_signed("<=", steps, dearest),
            )
            bits = builder.zext(builder.bitcast(gains, _BYTE), _WORD)
            return builder.and_(bits, _WORD((1 << grid.directions) - 1))

        return types.int64(labels, types.int64, costs, *[types.int64] * 3), generate

    return intrinsic(typed)


_on_flat = _neighbours_below("flat")
_on_pointy = _neighbours_below("pointy")
_on_square = _neighbours_below("square")


@intrinsic
def _spread_bytes(typing: Any, array: Any, place: Any, word: Any, base: Any) -> Any:
    """Write each byte of `word`, plus `base`, as an int32."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        values = builder.zext(builder.bitcast(arguments[2], ir.VectorType(_BYTE, 8)), _EIGHT)
        values = builder.add(values, all_lanes(builder, builder.trunc(arguments[3], _INT32), 8))
        builder.store(values, address_in(context, builder, signature, arguments, _EIGHT), align=4)

    return types.void(array, types.int64, types.uint64, types.int64), generate


@intrinsic
def _count_bits(typing: Any, word: Any) -> Any:
    return types.int64(types.int64), lambda context, builder, signature, words: builder.ctpop(words[0])


@helper
def stride_of(offsets: Array) -> int:
    return whole(offsets[2] if len(offsets) == 6 else offsets[4])


@helper
def gaining_steps(
    costs: Array, stride: int, first_offset: int, labels: Array, cell: int, ticks: int, dearest: int
) -> int:
    """A bit for each direction whose step is a gain and costs no more than `dearest`."""
    if first_offset == -1:
        return whole(_on_flat(labels, cell, costs, stride, ticks, dearest))
    if first_offset == -stride:
        return whole(_on_square(labels, cell, costs, stride, ticks, dearest))
    return whole(_on_pointy(labels, cell, costs, stride, ticks, dearest))


@helper
def list_gains(gains: Array, listed: int, cell: int, directions: int) -> int:
    """Add a gain for each bit, with no branch, and return the list's new length. It writes 8 places."""
    _spread_bytes(gains, listed, _PLACES[index(directions)], cell << 3)
    return listed + whole(_count_bits(directions))
