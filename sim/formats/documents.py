"""Documents given as Python dicts, brought to the plain form that a file would have."""

import os
from collections.abc import Mapping
from fractions import Fraction
from typing import Any

import numpy as np

from sim.core.errors import InputError
from sim.core.numbers import plain
from sim.formats.limits import MAX_NESTING


def plain_copy(value: Any, depth: int = 0) -> Any:
    """A deep copy, so that the caller's later edits cannot change a game."""
    if depth > MAX_NESTING:
        raise InputError.of(f"the document is nested too deeply: the limit is {MAX_NESTING} levels")
    if isinstance(value, Mapping):
        return {str(key): plain_copy(item, depth + 1) for key, item in value.items()}
    if isinstance(value, list | tuple | np.ndarray):
        return [plain_copy(item, depth + 1) for item in value]
    if isinstance(value, Fraction):
        return plain(value)
    if isinstance(value, os.PathLike):
        return os.path.join(os.curdir, value)  # noqa: PTH118 (keeps the slash that marks it as a path)
    return value.item() if isinstance(value, np.generic) else value
