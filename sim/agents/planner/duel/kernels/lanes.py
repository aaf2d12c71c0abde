"""A row of a table as one value in compiled code, so that it stays in the processor's vector registers.

Each operation is plain IEEE arithmetic in a fixed order, and gives the same bits on any processor.
"""

from collections.abc import Callable
from typing import Any

import numba
import numba.extending
from llvmlite import ir  # type: ignore[import-untyped]

WIDTH = 32

_numba: Any = numba
_VECTOR = ir.VectorType(ir.FloatType(), WIDTH)
_TABLE = _numba.float32[:, ::1]


class _LanesType(_numba.types.Type):  # type: ignore[misc]
    """numba finds a type's layout by its class."""


_LANES = _LanesType(f"float32x{WIDTH}")
_numba.extending.register_model(_LanesType)(
    lambda manager, kind: _numba.extending.models.PrimitiveModel(manager, kind, _VECTOR)
)


def _operation(signature: Any) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
    """The function is given numba's context, an instruction builder and the operands, and emits the code."""

    def decorate(emit: Callable[..., Any]) -> Callable[..., Any]:
        typed = signature, lambda context, builder, _, operands: emit(context, builder, *operands)
        typers = [lambda _, a: typed, lambda _, a, b: typed, lambda _, a, b, c: typed]
        operation: Callable[..., Any] = _numba.extending.intrinsic(typers[len(signature.args) - 1])
        return operation

    return decorate


def _address(context: Any, builder: Any, table: Any, number: Any) -> Any:
    first = context.make_array(_TABLE)(context, builder, table).data
    return builder.gep(builder.bitcast(first, _VECTOR.as_pointer()), [number])


def _shuffled(builder: Any, lanes: Any, order: list[int]) -> Any:
    return builder.shuffle_vector(lanes, lanes, ir.Constant(ir.VectorType(ir.IntType(32), len(order)), order))


@_operation(_LANES(_TABLE, _numba.int64))
def row(context: Any, builder: Any, table: Any, number: Any) -> Any:
    return builder.load(_address(context, builder, table, number), align=4)


@_operation(_numba.void(_TABLE, _numba.int64, _LANES))
def put(context: Any, builder: Any, table: Any, number: Any, lanes: Any) -> Any:
    builder.store(lanes, _address(context, builder, table, number), align=4)
    return context.get_dummy_value()


@_operation(_LANES(_numba.float32))
def spread(context: Any, builder: Any, value: Any) -> Any:
    first = builder.insert_element(ir.Constant(_VECTOR, None), value, ir.IntType(32)(0))
    return _shuffled(builder, first, [0] * WIDTH)


@_operation(_LANES(_LANES, _LANES))
def plus(context: Any, builder: Any, one: Any, other: Any) -> Any:
    return builder.fadd(one, other)


@_operation(_LANES(_LANES, _LANES))
def times(context: Any, builder: Any, one: Any, other: Any) -> Any:
    return builder.fmul(one, other)


@_operation(_LANES(_LANES, _LANES))
def where_positive(context: Any, builder: Any, test: Any, lanes: Any) -> Any:
    """Zero in the other lanes."""
    zeros = ir.Constant(_VECTOR, None)
    return builder.select(builder.fcmp_ordered(">", test, zeros), lanes, zeros)


@_operation(_numba.float32(_LANES))
def total(context: Any, builder: Any, lanes: Any) -> Any:
    while half := lanes.type.count // 2:
        lanes = builder.fadd(*(_shuffled(builder, lanes, list(range(at, at + half))) for at in (0, half)))
    return builder.extract_element(lanes, ir.IntType(32)(0))
