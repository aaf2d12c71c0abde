"""Offering all of a cell's steps at once, in LLVM's portable vectors. Nothing here checks bounds.

A *gain* is a step that would improve on the label of the cell that it enters. Only gains are offered.
"""

from typing import Any

import numpy as np
from llvmlite import ir  # type: ignore[import-untyped]
from numba import types

from sim.grid import Grid
from sim.grid.geometry import Kind
from sim.paths.buckets import CELL, TICKS
from sim.paths.codes import CLOSED
from sim.paths.compiling import Array, helper, whole
from sim.paths.intrinsics import all_lanes, four_bytes, intrinsic

_BYTE, _INT32, _WORD = ir.IntType(8), ir.IntType(32), ir.IntType(64)
_FOUR, _EIGHT = ir.VectorType(_INT32, 4), ir.VectorType(_INT32, 8)
_EIGHT_COSTS = ir.VectorType(ir.IntType(16), 8)
# Three runs of four cells hold a cell's neighbours. Each starts so many lines across, and cells along.
RUNS = ((-1, -1), (0, -1), (1, -2))
# For each byte, eight numbers that start with the places of its set bits.
_PLACES = np.array([sorted(range(8), key=lambda d: ~bits >> d & 1) for bits in range(256)], np.uint8)


def _offer_on(kind: Kind) -> Any:
    """`offer_gains` for one kind of grid, so that the order of its directions is compiled in."""
    grid = Grid(kind, 8, 8)
    lanes = [(across, along + lane) for across, along in RUNS for lane in range(4)]
    offsets = [across * grid.stride + along for across, along in lanes]
    picks = [offsets.index(offset) for offset in grid.offsets] + [0] * (8 - grid.directions)

    def typed(
        typing: Any, labels: Any, costs: Any, cells: Any, totals: Any,
        end: Any, cell: Any, stride: Any, ticks: Any, dearest: Any,
    ) -> Any:  # fmt: skip
        def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            def address(array: int, place: Any, vector: Any) -> Any:
                data = context.make_array(signature.args[array])(context, builder, arguments[array]).data
                return builder.bitcast(builder.gep(data, [place]), vector.as_pointer())

            end, cell, stride, *_ = arguments[4:]
            here, strides, now, dearest = (
                all_lanes(builder, builder.trunc(number, _INT32), 8) for number in arguments[5:]
            )
            shifts = (builder.add(builder.mul(stride, _WORD(across)), _WORD(along)) for across, along in RUNS)
            runs = [builder.load(address(0, builder.add(cell, shift), _FOUR), align=4) for shift in shifts]
            row = address(1, builder.mul(cell, _WORD(grid.directions)), _EIGHT_COSTS)
            steps = builder.zext(builder.load(row, align=2), _EIGHT)
            gains = builder.and_(
                builder.icmp_signed("<", steps, builder.sub(picked(builder, runs, picks), now)),
                builder.icmp_signed("<=", steps, dearest),
            )
            bits = builder.zext(builder.bitcast(gains, _BYTE), _WORD)
            bits = builder.and_(bits, _WORD((1 << grid.directions) - 1))
            across, along = (_EIGHT([lanes[pick][part] for pick in picks]) for part in (0, 1))
            entered = builder.add(here, builder.add(builder.mul(strides, across), along))
            order = _places_of(context, builder, bits)
            for array, values in ((2, entered), (3, builder.add(steps, now))):
                builder.store(permuted(builder, values, order), address(array, end, _EIGHT), align=4)
            return builder.add(end, builder.ctpop(bits))

        return types.int64(labels, costs, cells, totals, *[types.int64] * 5), generate

    return intrinsic(typed)


def picked(builder: Any, runs: list[Any], picks: list[int]) -> Any:
    """Eight lanes of three runs laid end to end."""
    in_order = _EIGHT(list(range(8)))
    halves = (builder.shuffle_vector(*pair, in_order) for pair in (runs[:2], runs[2:] * 2))
    return builder.shuffle_vector(*halves, _EIGHT(picks))


def _places_of(context: Any, builder: Any, bits: Any) -> Any:
    kind = types.uint8[:, ::1]
    table = context.make_array(kind)(context, builder, context.make_constant_array(builder, kind, _PLACES))
    rows = builder.bitcast(table.data, ir.VectorType(_BYTE, 8).as_pointer())
    return builder.zext(builder.load(builder.gep(rows, [bits]), align=1), _EIGHT)


def permuted(builder: Any, values: Any, order: Any) -> Any:
    """LLVM makes one instruction of this, where the processor has one."""
    result = values.type(None)
    for lane in map(_INT32, range(values.type.count)):
        value = builder.extract_element(values, builder.extract_element(order, lane))
        result = builder.insert_element(result, value, lane)
    return result


_on_flat, _on_pointy, _on_square = _offer_on("flat"), _offer_on("pointy"), _offer_on("square")


@helper
def stride_of(offsets: Array) -> int:
    return whole(offsets[2] if len(offsets) == 6 else offsets[4])


@helper
def has_dear_step(steps: Array, allowance: int) -> bool:
    dearest = 0
    for cost in steps:
        dearest = max(dearest, (cost + 1) & CLOSED)  # CLOSED wraps round to 0.
    return dearest > allowance + 1


@helper
def flags_near(flags: Array, cell: int, stride: int) -> int:
    """The flags of a block of twelve cells, which holds the cell and its neighbours on any grid."""
    first = cell - 1
    return whole(
        four_bytes(flags, first - stride) | four_bytes(flags, first) | four_bytes(flags, first + stride)
    )


@helper
def offer_gains(
    labels: Array, costs: Array, queue: Array, end: int,
    cell: int, stride: int, first_offset: int, ticks: int, dearest: int,
) -> int:  # fmt: skip
    """Offer each gain that costs no more than `dearest`, and return the new end. It writes 8 entries."""
    cells, totals = queue[CELL], queue[TICKS]
    if first_offset == -1:
        return whole(_on_flat(labels, costs, cells, totals, end, cell, stride, ticks, dearest))
    if first_offset == -stride:
        return whole(_on_square(labels, costs, cells, totals, end, cell, stride, ticks, dearest))
    return whole(_on_pointy(labels, costs, cells, totals, end, cell, stride, ticks, dearest))
