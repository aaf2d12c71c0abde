"""Compile each kernel once, for one signature, when it is first needed.

Kernels run without numba's reference counting, which would cost more than a short search. So they
allocate nothing: their callers pass in every array.
"""

import sys
import threading
import zlib
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.core import event
from numpy.typing import NDArray

from sim.core.errors import InputError

Function = TypeVar("Function", bound=Callable[..., Any])
Array = NDArray[Any]

_numba: Any = numba
_OPTIONS = {"nogil": True, "_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}
_loaders: list[Callable[[], None]] = []
_loading = threading.Lock()

INTEGER = _numba.int64
REAL = _numba.float64
# Marks an index as never negative, which spares numba's test for counting from the end.
index: Callable[[Any], int] = _numba.uint64
# Widens a number or a literal, for each type of which numba would compile a helper again.
whole: Callable[[Any], int] = _numba.int64


def reads(dtype: Any, dimensions: int = 1) -> Any:
    """An array argument that is converted if it comes with another dtype or layout."""
    return _numba.types.Array(_numba.from_dtype(np.dtype(dtype)), dimensions, "C", readonly=True)


def writes(dtype: type, dimensions: int = 1) -> Any:
    """An array argument that must be exactly this."""
    return reads(dtype, dimensions).copy(readonly=False)


def helper(function: Function) -> Function:
    """A part of a kernel, compiled into it."""
    return cast(Function, _numba.njit(forceinline=True, no_cpython_wrapper=True, **_OPTIONS)(function))


def kernel(*signature: Any) -> Callable[[Function], Function]:
    """A compiled function that Python calls, with positional arguments of these types."""

    def decorate(function: Function) -> Function:
        run: Callable[..., Any]

        def load() -> None:
            nonlocal run
            with _loading:
                if run is load_and_run:
                    run = _compile(function, signature)

        def load_and_run(*arguments: Any) -> Any:
            load()
            return run(*arguments)

        def call(*arguments: Any) -> Any:
            try:
                return run(*arguments)
            except TypeError:
                return run(*map(_convert, arguments, signature))

        run = load_and_run
        _loaders.append(load)
        return cast(Function, call)

    return decorate


def warm_up() -> None:
    """Compile every kernel, or load it from the cache. Call this before starting workers or a clock."""
    for load in _loaders:
        load()


def exactly(values: Any, dtype: Any) -> Array:
    """`values` as a contiguous array of `dtype`, copied only if need be, and never rounded or wrapped."""
    given = np.ascontiguousarray(values)
    converted = given.astype(dtype, copy=False)
    if converted is not given and not np.array_equal(given, converted):
        raise ValueError(f"these {given.dtype} values do not fit in {converted.dtype}")
    return converted


def aligned(length: int) -> NDArray[np.uint16]:
    """An empty array that starts on a cache line, so that no vector in it straddles two."""
    room = np.empty(length + 32, np.uint16)
    return room[-room.ctypes.data % 64 // 2 :][:length]


def _convert(argument: Any, wanted: Any) -> Any:
    if not isinstance(wanted, _numba.types.Array) or wanted.mutable:
        return argument
    array = exactly(argument, str(wanted.dtype))
    if array.ndim != wanted.ndim:
        raise ValueError(f"expected an array of {wanted.ndim} dimensions, not one of shape {array.shape}")
    return array


def _compile(function: Callable[..., Any], signature: tuple[Any, ...]) -> Callable[..., Any]:
    if _numba.config.DISABLE_JIT:
        raise InputError.of(
            "hexsim's searches only run compiled; unset this variable", place="NUMBA_DISABLE_JIT"
        )
    # numba's cache would miss an edit to a helper or a constant in another file.
    function.__qualname__ += f"_{_source_checksum():08x}"
    with cast(Any, event).install_listener("numba:compile", _CompileNotice()):
        try:
            dispatcher = _through_cache(function, signature)
        except (RuntimeError, OSError):  # No folder for the cache is writable, or the disk is full.
            dispatcher = _numba.njit(**_OPTIONS)(function)
            dispatcher.compile(signature)
    dispatcher.disable_compile()
    return cast(Callable[..., Any], dispatcher)


def _through_cache(function: Callable[..., Any], signature: tuple[Any, ...]) -> Any:
    dispatcher = _numba.njit(cache=True, **_OPTIONS)(function)
    try:
        # `compile` would first import all that numba can compile, which is a quarter of a short command.
        if cached := dispatcher._cache._load_overload(signature, dispatcher.targetctx):
            dispatcher.add_overload(cached)
        else:
            dispatcher.compile(signature)
    except _numba.core.errors.NumbaError:
        raise
    except Exception:  # Loading a damaged cache can raise anything.
        dispatcher.recompile()  # With nothing compiled yet, this only empties the cache.
        dispatcher.compile(signature)
    return dispatcher


@cache
def _source_checksum() -> int:
    return zlib.crc32(b"".join(path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.py"))))


class _CompileNotice(event.Listener):
    """numba raises this event only after missing its cache."""

    def on_start(self, event: Any) -> None:
        _announce_once()

    def on_end(self, event: Any) -> None:
        """The end needs no notice."""


@cache
def _announce_once() -> None:
    print("hexsim: compiling the search kernels; this happens once", file=sys.stderr, flush=True)
