"""Map files."""

import os
from pathlib import Path
from typing import overload

from sim.board.board import Board
from sim.core.atomic import write_atomically
from sim.core.errors import InputError
from sim.core.report import Report
from sim.formats.mapfile.reader import board_from_table
from sim.formats.mapfile.schema import MapTable, Vocabulary
from sim.formats.mapfile.writer import board_to_table
from sim.formats.toml import FORMAT, check_format, read_toml, toml_text

__all__ = [
    "MapTable",
    "Vocabulary",
    "board_from_table",
    "board_to_table",
    "map_text",
    "read_map",
    "write_map",
]


@overload
def read_map(
    path: str | os.PathLike[str],
    report: None = None,
    vocabulary: Vocabulary | None = None,
    encoding: str | None = None,
) -> Board: ...


@overload
def read_map(
    path: str | os.PathLike[str],
    report: Report,
    vocabulary: Vocabulary | None = None,
    encoding: str | None = None,
) -> Board | None: ...


def read_map(
    path: str | os.PathLike[str],
    report: Report | None = None,
    vocabulary: Vocabulary | None = None,
    encoding: str | None = None,
) -> Board | None:
    """Faults go in the report, as for `board_from_table`. With no report they are raised."""
    if report is None:
        own = Report()
        board = read_map(path, own, vocabulary, encoding)
        own.raise_errors()
        return board
    try:
        document, about = read_toml(path, report, encoding)
    except InputError as error:
        report.problems.extend(error.problems)
        return None
    if not check_format(document, about) and "format" in document:
        return None
    return board_from_table(document, about, Path(path).parent, vocabulary, encoding)


def write_map(board: Board, path: str | os.PathLike[str]) -> None:
    write_atomically(path, map_text(board, Path(path).parent))


def map_text(board: Board, folder: Path) -> str:
    return toml_text({"format": FORMAT, **board_to_table(board, folder)})
