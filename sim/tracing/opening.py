"""A new board from a picture or a module."""

from dataclasses import replace
from itertools import count
from pathlib import Path

from sim.board import Board
from sim.board.image import MapImage
from sim.core.atomic import write_atomically
from sim.formats.images import Scan
from sim.grid import Labels
from sim.tracing.fitting import Fit, find_grid
from sim.tracing.labelling import tidy
from sim.tracing.vassal import Chooser, import_module


def board_from_picture(path: Path, scan: Scan) -> Board | None:
    """None if no grid is found."""
    fit = find_grid(scan)
    return placed_board(fit, path) if fit else None


def placed_board(fit: Fit, picture: Path) -> Board:
    grid, image = fit.placement.grid, MapImage(picture.absolute(), fit.placement.matrix)
    return Board(grid, Labels.default(grid), fit.present, tidy(picture.stem), image=image)


def board_from_module(module: Path, out: Path, name: str | None, choose: Chooser | None) -> Board:
    """The picture is saved beside `out` and named after it, so the module has no say in where it goes."""
    found = import_module(module, name, choose)
    board = found.board
    if found.picture is None or board.image is None:
        return board
    data, suffix = found.picture
    names = (out.with_name(out.stem + (f"-{number}" if number > 1 else "") + suffix) for number in count(1))
    path = next(path for path in names if not path.exists() or _holds(path, data))
    write_atomically(path, data)
    return replace(board, image=replace(board.image, path=path.absolute()))


def _holds(path: Path, data: bytes) -> bool:
    return path.is_file() and path.stat().st_size == len(data) and path.read_bytes() == data
