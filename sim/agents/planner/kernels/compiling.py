"""Compiling the planner's kernels, which share larger parts than the search kernels do."""

import zlib
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, cast

import numba

from sim.paths import compiling
from sim.paths.compiling import Function

_numba: Any = numba
whole = compiling.whole
real: Callable[[Any], float] = _numba.float64


def part(function: Function) -> Function:
    """A function that only kernels call. It allocates nothing, and is compiled once for all numbers."""
    options = {"_nrt": False, "error_model": "numpy", "no_cpython_wrapper": True, "no_cfunc_wrapper": True}
    compiled = _numba.njit(**options)(function)
    template = compiled.get_call_template
    compiled.get_call_template = lambda kinds, keywords: template(tuple(map(_widened, kinds)), keywords)
    return cast(Function, compiled)


def _widened(kind: Any) -> Any:
    types = _numba.types
    if isinstance(kind, types.BaseAnonymousTuple):
        return types.Tuple(list(map(_widened, kind)))
    wide = {types.Integer: types.int64, types.Float: types.float64, types.Boolean: types.boolean}
    return next((wide[each] for each in wide if isinstance(kind, each)), kind)


def kernel(*signature: Any) -> Callable[[Function], Function]:
    """As `sim.paths.compiling.kernel`, and compiled again when any file in its own folder changes."""

    def decorate(function: Function) -> Function:
        function.__qualname__ += f"_{_checksum(Path(function.__code__.co_filename).parent):08x}"
        return compiling.kernel(*signature)(function)

    return decorate


@cache
def _checksum(folder: Path) -> int:
    return zlib.crc32(b"".join(path.read_bytes() for path in sorted(folder.glob("*.py"))))


@part
def chance(dice: Any) -> float:
    """From 0 to 1, by a record's `seed`."""
    dice.seed = dice.seed * 6364136223846793005 + 1442695040888963407
    return real((dice.seed >> 40) & 0xFFFFFF) / 0x1000000
