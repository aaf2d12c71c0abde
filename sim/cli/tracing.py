"""`map fit`, `suggest` and `trace`, and the import of a VASSAL module."""

import shlex
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from sim.cli.common import say, tell, wrapped
from sim.cli.saving import save_map
from sim.core.extras import require_extra

if TYPE_CHECKING:
    from sim.board import Board

BoardOption = Annotated[
    str | None, typer.Option("--board", metavar="NAME", help="Which board of a VASSAL module to take.")
]


def module_board(module: Path, out: Path, name: str | None) -> "Board":
    require_extra("images", "reading a VASSAL module", "PIL", "cv2")
    from sim.tracing.opening import board_from_module

    return board_from_module(module, out, name, _ask if sys.stdin.isatty() and sys.stderr.isatty() else None)


def _ask(boards: Sequence[str]) -> int:
    tell("The module has several likely boards:")
    for number, line in enumerate(boards, 1):
        tell(f"  {number}. {line}")
    while not 1 <= (choice := int(typer.prompt("Which one", type=int, err=True))) <= len(boards):
        tell(f"Give a number from 1 to {len(boards)}.")
    return choice - 1


def save_untraced(board: "Board", out: Path, as_json: bool) -> None:
    save_map(board, out, as_json, image=board.image and board.image.path)
    if not as_json:
        say(wrapped(f"It has no terrain yet. To paint it, run: hexsim map trace {shlex.quote(str(out))}"))
