"""Writing the map that a command has made."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from sim.cli.common import print_json, say

if TYPE_CHECKING:
    from sim.board import Board

MapOut = Annotated[Path, typer.Option("--out", metavar="FILE", help="The map file to write, as .toml.")]


def save_map(board: "Board", out: Path, as_json: bool, **more: object) -> None:
    from sim.cli.answers.maps import map_record, print_map
    from sim.formats.mapfile import write_map

    write_map(board, out)
    if as_json:
        print_json({"out": out, **more, **map_record(board)})
    else:
        print_map(board)
        say(f"Wrote {out}")
