"""Operations that processors have and numba does not offer publicly, written in LLVM's portable terms."""

from collections.abc import Callable
from typing import Any

from llvmlite import ir  # type: ignore[import-untyped]
from numba import extending, types

_intrinsic: Callable[[Callable[..., Any]], Callable[..., Any]] = extending.intrinsic
_BYTE, _INT32, _WORD = ir.IntType(8), ir.IntType(32), ir.IntType(64)
_BITS, _BYTES = ir.VectorType(ir.IntType(1), 64), ir.VectorType(_BYTE, 64)


@_intrinsic
def prefetch(typing: Any, array: Any, place: Any) -> Any:
    """Start to fetch `array.flat[place]` into the cache. Only a hint, so any place is safe."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        address = _address(context, builder, signature, arguments, _BYTE)
        shape = ir.FunctionType(ir.VoidType(), [address.type, _INT32, _INT32, _INT32])
        to_read, into_nearest_cache, as_data = _INT32(0), _INT32(3), _INT32(1)
        function = builder.module.declare_intrinsic("llvm.prefetch", [address.type], shape)
        builder.call(function, [address, to_read, into_nearest_cache, as_data])

    return types.void(array, types.int64), generate


@_intrinsic
def trailing_zeros(typing: Any, word: Any) -> Any:
    """The place of the lowest bit set in a word that is not 0."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        never_zero = ir.IntType(1)(1)
        return builder.cttz(arguments[0], never_zero)

    return types.int64(types.int64), generate


@_intrinsic
def pack_word(typing: Any, array: Any, place: Any, mask: Any) -> Any:
    """A bit for each of 64 bytes from `place`, set if the byte has any of `mask`. Checks no bounds."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        values, masks = _bytes_and_copies(context, builder, signature, arguments)
        return builder.bitcast(builder.icmp_unsigned("!=", builder.and_(values, masks), _BYTES(None)), _WORD)

    return types.uint64(array, types.int64, types.uint8), generate


@_intrinsic
def equal_word(typing: Any, array: Any, place: Any, value: Any) -> Any:
    """A bit for each of 64 bytes from `place`, set if the byte is `value`. Checks no bounds."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        values, wanted = _bytes_and_copies(context, builder, signature, arguments)
        return builder.bitcast(builder.icmp_unsigned("==", values, wanted), _WORD)

    return types.uint64(array, types.int64, types.int8), generate


@_intrinsic
def unpack_word(typing: Any, array: Any, place: Any, word: Any) -> Any:
    """Write each bit of `word` as a byte, from `place`. Checks no bounds."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        values = builder.zext(builder.bitcast(arguments[2], _BITS), _BYTES)
        builder.store(values, _address(context, builder, signature, arguments, _BYTES), align=1)

    return types.void(array, types.int64, types.uint64), generate


def _bytes_and_copies(context: Any, builder: Any, signature: Any, arguments: Any) -> tuple[Any, Any]:
    """64 bytes of the array, and 64 copies of the third argument."""
    values = builder.load(_address(context, builder, signature, arguments, _BYTES), align=1)
    first_lane = builder.insert_element(_BYTES(None), arguments[2], _INT32(0))
    return values, builder.shuffle_vector(first_lane, first_lane, ir.VectorType(_INT32, 64)(None))


def _address(context: Any, builder: Any, signature: Any, arguments: Any, pointee: Any) -> Any:
    """The address in the first argument, a contiguous array, of the place given by the second."""
    data = context.make_array(signature.args[0])(context, builder, arguments[0]).data
    return builder.bitcast(builder.gep(data, [arguments[1]]), pointee.as_pointer())
