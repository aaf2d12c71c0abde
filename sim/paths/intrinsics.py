"""Operations that processors have and numba does not offer publicly, written in LLVM's portable terms."""

from collections.abc import Callable
from typing import Any

from llvmlite import ir  # type: ignore[import-untyped]
from numba import extending, types
from numba.core import cgutils

intrinsic: Callable[[Callable[..., Any]], Callable[..., Any]] = extending.intrinsic
_BYTE, _INT32, _WORD = ir.IntType(8), ir.IntType(32), ir.IntType(64)
_BITS, _BYTES = ir.VectorType(ir.IntType(1), 64), ir.VectorType(_BYTE, 64)


@intrinsic
def prefetch(typing: Any, array: Any, place: Any) -> Any:
    """Start to fetch `array.flat[place]` into the cache. Only a hint, so any place is safe."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        address = address_in(context, builder, signature, arguments, _BYTE)
        shape = ir.FunctionType(ir.VoidType(), [address.type, _INT32, _INT32, _INT32])
        to_read, into_nearest_cache, as_data = _INT32(0), _INT32(3), _INT32(1)
        function = builder.module.declare_intrinsic("llvm.prefetch", [address.type], shape)
        builder.call(function, [address, to_read, into_nearest_cache, as_data])

    return types.void(array, types.int64), generate


@intrinsic
def trailing_zeros(typing: Any, word: Any) -> Any:
    """The place of the lowest bit set in a word that is not 0."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        never_zero = ir.IntType(1)(1)
        return builder.cttz(arguments[0], never_zero)

    return types.int64(types.int64), generate


@intrinsic
def four_bytes(typing: Any, array: Any, place: Any) -> Any:
    """Four bytes from `place`, as one number. Checks no bounds."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.load(address_in(context, builder, signature, arguments, _INT32), align=1)

    return types.uint32(array, types.int64), generate


@intrinsic
def not_zero(typing: Any, array: Any, place: Any) -> Any:
    """A bit for each of 32 int32s from `place`, set unless it is 0. Checks no bounds."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        vector = ir.VectorType(_INT32, 32)
        values = builder.load(address_in(context, builder, signature, arguments, vector), align=4)
        return builder.zext(builder.bitcast(builder.icmp_unsigned("!=", values, vector(None)), _INT32), _WORD)

    return types.int64(array, types.int64), generate


@intrinsic
def choose(typing: Any, test: Any, if_true: Any, if_false: Any) -> Any:
    """One of two integers, with a hint that the test is too unpredictable to branch on."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        chosen = builder.select(*arguments)
        chosen.set_metadata("unpredictable", builder.module.add_metadata([]))
        return chosen

    return types.int64(types.boolean, types.int64, types.int64), generate


@intrinsic
def pack_word(typing: Any, array: Any, place: Any, mask: Any) -> Any:
    """A bit for each of 64 bytes from `place`, set if the byte has any of `mask`. Checks no bounds."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        values, masks = _bytes_and_copies(context, builder, signature, arguments)
        return builder.bitcast(builder.icmp_unsigned("!=", builder.and_(values, masks), _BYTES(None)), _WORD)

    return types.uint64(array, types.int64, types.uint8), generate


@intrinsic
def equal_word(typing: Any, array: Any, place: Any, value: Any) -> Any:
    """A bit for each of 64 bytes from `place`, set if the byte is `value`. Checks no bounds."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        values, wanted = _bytes_and_copies(context, builder, signature, arguments)
        return builder.bitcast(builder.icmp_unsigned("==", values, wanted), _WORD)

    return types.uint64(array, types.int64, types.int8), generate


@intrinsic
def unpack_word(typing: Any, array: Any, place: Any, word: Any) -> Any:
    """Write each bit of `word` as a byte, from `place`. Checks no bounds."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        values = builder.zext(builder.bitcast(arguments[2], _BITS), _BYTES)
        builder.store(values, address_in(context, builder, signature, arguments, _BYTES), align=1)

    return types.void(array, types.int64, types.uint64), generate


def _bytes_and_copies(context: Any, builder: Any, signature: Any, arguments: Any) -> tuple[Any, Any]:
    """64 bytes of the array, and 64 copies of the third argument."""
    values = builder.load(address_in(context, builder, signature, arguments, _BYTES), align=1)
    return values, all_lanes(builder, arguments[2], 64)


def all_lanes(builder: Any, number: Any, lanes: int) -> Any:
    """A vector of copies of a number."""
    first = builder.insert_element(ir.VectorType(number.type, lanes)(None), number, _INT32(0))
    return builder.shuffle_vector(first, first, ir.VectorType(_INT32, lanes)(None))


def llvm_call(builder: Any, name: str, one: Any, other: Any) -> Any:
    """One of LLVM's own operations on two vectors."""
    declare: Any = cgutils.get_or_insert_function
    shape, kind = ir.FunctionType(one.type, [one.type, one.type]), f"v{one.type.count}{one.type.element}"
    return builder.call(declare(builder.module, shape, f"llvm.{name}.{kind}"), [one, other])


def address_in(context: Any, builder: Any, signature: Any, arguments: Any, pointee: Any) -> Any:
    """The address in the first argument, a contiguous array, of the place given by the second."""
    data = context.make_array(signature.args[0])(context, builder, arguments[0]).data
    return builder.bitcast(builder.gep(data, [arguments[1]]), pointee.as_pointer())
