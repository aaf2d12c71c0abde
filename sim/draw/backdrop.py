"""A map's own picture, straightened to lie under the drawing."""

import io
import math
from base64 import b64encode
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

import numpy as np

from sim.board import Board
from sim.board.image import Floats, scaling
from sim.core.errors import InputError, MissingExtra
from sim.core.extras import require_extra
from sim.core.report import Report
from sim.draw.layout import Layout
from sim.draw.markup import Box
from sim.formats.images import read_scan

_MOST_PIXELS = 8_000_000  # keeps the picture within what XML readers allow an attribute
_SHARPEST = 2
_QUALITY = 80


def backdrop(board: Board, box: Box) -> str | None:
    """The part of the picture under `box`, as a data URL. None, with a warning, if it cannot be had."""
    if board.image is None or board.image.path is None or box[0] == box[2]:
        return None
    path = board.image.path
    across, down = Layout(board.grid).unit
    matrix = board.image.matrix @ scaling(1 / across, 1 / down)
    try:
        require_extra("images", "drawing on it", "PIL")
        return _straightened(path, _version(path), tuple(matrix.ravel().tolist()), box)
    except (InputError, MissingExtra) as error:
        cause = error.problems[0].cause if isinstance(error, InputError) else str(error)
        Report(str(path)).warn(f"the map is drawn without its picture: {cause}")
        return None


def with_picture_beside(board: Board, file: str | Path) -> Board:
    """A log holds only the picture's name, so the picture may lie in the log's folder."""
    image = board.image
    if image is None or image.path is None or _version(image.path):
        return board
    path = Path(file).parent / image.path.name
    return replace(board, image=replace(image, path=path)) if _version(path) else board


def _version(path: Path) -> int | None:
    try:
        return path.stat().st_mtime_ns
    except (OSError, ValueError):
        return None


@lru_cache(maxsize=2)
def _straightened(path: Path, version: int | None, numbers: tuple[float, ...], box: Box) -> str:
    matrix: Floats = np.reshape(numbers, (3, 3))
    left, top, width, height = box[0], box[1], box[2] - box[0], box[3] - box[1]
    scan = read_scan(path)
    native = math.sqrt(abs(np.linalg.det(scan.reduction @ matrix / matrix[2, 2])))
    zoom = min(
        max(native, 1), _SHARPEST, math.sqrt(_MOST_PIXELS / (width * height)), 60_000 / max(width, height)
    )
    size = math.ceil(width * zoom), math.ceil(height * zoom)
    flat = scan.flattened(matrix @ scaling(width / size[0], height / size[1], (left, top)), size)
    flat.save(data := io.BytesIO(), "JPEG", quality=_QUALITY)
    return f"data:image/jpeg;base64,{b64encode(data.getvalue()).decode()}"
