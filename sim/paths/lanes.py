"""Vectors of 32 unsigned 16-bit numbers, in LLVM's portable terms, which it fits to any processor.

`FAR`, the largest number, stands for no way: sums stop at it. Nothing here checks bounds.
"""

from collections.abc import Callable
from typing import Any

from llvmlite import ir  # type: ignore[import-untyped]
from numba import extending, types

from sim.paths.intrinsics import address_in, all_lanes, intrinsic, llvm_call

LANES = 32
FAR = 0xFFFF
Lanes = Any

_SHORT, _INT32 = ir.IntType(16), ir.IntType(32)
_VECTOR = ir.VectorType(_SHORT, LANES)
_ALL_FAR = _VECTOR([FAR] * LANES)


class _LanesType(types.Type):
    pass


_extending: Any = extending
_lanes: Any = _LanesType("lanes")
_extending.register_model(_LanesType)(
    lambda manager, kind: _extending.models.PrimitiveModel(manager, kind, _VECTOR)
)


@intrinsic
def load(typing: Any, array: Any, place: Any) -> Any:
    """The numbers from `array.flat[place]` on."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.load(address_in(context, builder, signature, arguments, _VECTOR), align=2)

    return _lanes(array, types.int64), generate


@intrinsic
def store(typing: Any, array: Any, place: Any, lanes: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        builder.store(arguments[2], address_in(context, builder, signature, arguments, _VECTOR), align=2)

    return types.void(array, types.int64, _lanes), generate


@intrinsic
def copies(typing: Any, number: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return all_lanes(builder, arguments[0], LANES)

    return _lanes(types.uint16), generate


def _operation(build: Callable[..., Any], result: Any = _lanes) -> Any:
    """An operation on two vectors."""

    def typed(typing: Any, one: Any, other: Any) -> Any:
        return result(_lanes, _lanes), lambda context, builder, signature, both: build(builder, *both)

    return intrinsic(typed)


def _llvm(name: str) -> Callable[..., Any]:
    return lambda builder, one, other: llvm_call(builder, name, one, other)


def _shuffled(first: int) -> Callable[..., Any]:
    picks = ir.VectorType(_INT32, LANES)(list(range(first, first + LANES)))
    return lambda builder, one, other: builder.shuffle_vector(one, other, picks)


def _any_below(builder: Any, one: Any, other: Any) -> Any:
    bits = builder.bitcast(builder.icmp_unsigned("<", one, other), ir.IntType(LANES))
    return builder.icmp_unsigned("!=", bits, bits.type(0))


def _if_below(builder: Any, one: Any, other: Any) -> Any:
    return builder.select(builder.icmp_unsigned("<", one, other), one, _ALL_FAR)


plus = _operation(_llvm("uadd.sat"))
minus = _operation(_llvm("usub.sat"))  # stops at 0
least = _operation(_llvm("umin"))
most = _operation(_llvm("umax"))
if_below = _operation(_if_below)  # the first's lanes where they are below the second's, and FAR elsewhere
any_below = _operation(_any_below, types.boolean)
# Of two vectors laid end to end, the lanes that start one before the second, or one after the first.
from_last_lane = _operation(_shuffled(LANES - 1))
from_second_lane = _operation(_shuffled(1))
