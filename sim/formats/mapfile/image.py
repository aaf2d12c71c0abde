"""A map's `[image]` table, to and from `MapImage`."""

import os
from pathlib import Path
from typing import Any

import numpy as np

from sim.board.image import Floats, MapImage, affine, scaling
from sim.core.report import Report
from sim.formats.bundled import relative_path
from sim.formats.mapfile.schema import ImageTable
from sim.grid import Grid


def image_from_table(table: ImageTable, grid: Grid, folder: Path | None, report: Report) -> MapImage | None:
    """The picture itself is not opened, so a map works without it."""
    matrix = affine(table.across, table.down)
    matrix[2, :2] = table.perspective
    matrix = scaling(1, origin=table.origin) @ matrix @ np.linalg.inv(_from_steps(grid))
    if cause := placement_fault(matrix, grid):
        report.error(cause)
        return None
    return MapImage(relative_path(table.file, folder).absolute() if table.file else None, matrix)


def image_to_table(image: MapImage, grid: Grid, folder: Path | None) -> dict[str, Any]:
    """With no folder, as in a log, the picture keeps only its name."""
    matrix = image.matrix @ _from_steps(grid)
    matrix = matrix / matrix[2, 2]
    origin = matrix[:2, 2]
    steps = scaling(1, origin=-origin) @ matrix
    table = {
        "file": image.path and (image.path.name if folder is None else path_from(folder, image.path)),
        "origin": _rounded(origin, 2),
        "across": _rounded(steps[:2, 0], 4),
        "down": _rounded(steps[:2, 1], 4),
        "perspective": _rounded(steps[2, :2], 9),
    }
    return {key: value for key, value in table.items() if value and (key != "perspective" or any(value))}


def path_from(folder: Path, path: Path) -> str:
    """As a file in `folder` names it."""
    try:
        return Path(os.path.relpath(path.parent.resolve() / path.name, folder.resolve())).as_posix()
    except ValueError:  # on another drive
        return path.absolute().as_posix()


def placement_fault(matrix: Floats, grid: Grid) -> str | None:
    """Why no picture could show the grid in this way, if none could."""
    right, bottom = grid.centre(grid.rows, grid.columns)
    depths = np.array([(x, y, 1) for x in (-1, right) for y in (-1, bottom)]) @ matrix[2]
    if not np.isfinite(matrix).all() or depths.min() * depths.max() <= 0:
        return "the perspective is so strong that part of the map would lie behind the camera"
    if abs(np.linalg.det(matrix / depths.mean())) < 1e-3:
        return "the columns and the rows must run in two different directions"
    return None


def _from_steps(grid: Grid) -> Floats:
    """From a count of columns and rows beyond the top left hex, to the plane of `Grid.centre`."""
    first, far = np.array(grid.centre(0, 0)), np.array(grid.centre(2, 2))
    across, down = (far - first) / 2
    return scaling(across, down, first)


def _rounded(values: Floats, digits: int) -> list[float]:
    return [round(value, digits) + 0.0 for value in values.tolist()]
