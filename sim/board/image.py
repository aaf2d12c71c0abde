"""The picture that a map was traced from, and where the grid lies on it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.floating[Any]]


@dataclass(frozen=True, eq=False)
class MapImage:
    """`matrix` projects the plane of `Grid.centre` onto the picture's pixels. The file may be missing.

    `printed` is the terrain that the picture shows, as against what a scenario adds later.
    """

    path: Path | None
    matrix: Floats
    printed: Mapping[str, NDArray[np.bool_]] = field(default_factory=dict)


def project(matrix: Floats, points: ArrayLike) -> Floats:
    """Points `[..., 2]` through a 3 × 3 projective matrix."""
    moved = np.asarray(points) @ matrix[:, :2].T + matrix[:, 2]
    result: Floats = moved[..., :2] / moved[..., 2:]
    return result


def affine(across: ArrayLike, down: ArrayLike, origin: ArrayLike = (0, 0)) -> Floats:
    """The matrix that takes (0, 0) to `origin`, and a step in x or in y to those steps."""
    return np.vstack(
        [np.column_stack([np.asarray(part, float) for part in (across, down, origin)]), (0, 0, 1)]
    )


def scaling(x: float, y: float | None = None, origin: ArrayLike = (0, 0)) -> Floats:
    return affine((x, 0), (0, x if y is None else y), origin)
