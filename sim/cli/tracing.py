"""`map fit`, `suggest` and `trace`, and the import of a VASSAL module."""

import shlex
import sys
import zipfile
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from sim.cli.common import JsonOption, NoBrowserOption, PortOption, check_outputs, say, tell, wrapped
from sim.cli.saving import MapOut, save_map
from sim.core.errors import InputError
from sim.core.extras import require_extra

if TYPE_CHECKING:
    from sim.board import Board

BoardOption = Annotated[
    str | None, typer.Option("--board", metavar="NAME", help="Which board of a VASSAL module to take.")
]


_DOUBTS_LISTED = 12


def fit(
    image: Annotated[
        Path, typer.Argument(metavar="IMAGE", help="A PNG, JPEG, GIF or WebP picture of a map.")
    ],
    out: MapOut,
    as_json: JsonOption = False,
) -> None:
    """Find the hex grid in a picture of a map."""
    check_outputs(out, inputs=[image], suffixes=[".toml"])
    require_extra("images", "finding a grid", "PIL", "cv2")
    from sim.formats.images import read_scan
    from sim.tracing.opening import board_from_picture

    board = board_from_picture(image, read_scan(image))
    if board is None:
        advice = "if it has one, 'hexsim map trace' lets you drag a grid into place"
        raise InputError.of(f"no grid of hexes was found in the picture; {advice}", image)
    save_untraced(board, out, as_json)


def suggest(
    map: Annotated[
        Path, typer.Argument(metavar="MAP", help="A map with a picture, and a few examples of each feature.")
    ],
    out: MapOut,
    as_json: JsonOption = False,
) -> None:
    """Fill in a map's terrain, rivers and roads from a few examples of each."""
    check_outputs(out, inputs=[map], suffixes=[".toml"])
    require_extra("images", "suggesting terrain", "PIL", "cv2", "sklearn")
    from sim.tracing.filling import doubts_of, fill_in

    board, suggestions = fill_in(map)
    doubts = doubts_of(board, suggestions)
    hexes = [board.label(*doubt.hex) for doubt in doubts if doubt.feature is None][:_DOUBTS_LISTED]
    sides: dict[str, list[str]] = {}
    for doubt in doubts:
        if doubt.feature is not None and len(listed := sides.setdefault(doubt.feature, [])) < _DOUBTS_LISTED:
            listed.append(f"{board.label(*doubt.hex)}:{board.grid.compass[doubt.direction]}")
    save_map(board, out, as_json, doubtful=hexes, doubtful_hexsides=sides)
    if not as_json:
        for name, labels in [("these hexes", hexes), *sides.items()]:
            if labels:
                say(wrapped(f"Least sure of {name}: {', '.join(labels)}"))
        say(wrapped(f"To correct it, list more examples in {map} and run this again."))


def trace(
    source: Annotated[
        str,
        typer.Argument(metavar="IMAGE_OR_MODULE_OR_MAP", help="A picture, a VASSAL module or a map file."),
    ],
    out: Annotated[
        Path | None,
        typer.Option(
            "--out", metavar="FILE", help="The map to write. Default: the map itself, or NAME.toml."
        ),
    ] = None,
    board: BoardOption = None,
    rules: Annotated[
        str | None,
        typer.Option("--rules", metavar="RULES", help="A ruleset to offer terrain and units from."),
    ] = None,
    port: PortOption = 0,
    no_browser: NoBrowserOption = False,
) -> None:
    """Trace or edit a map in the browser, and set up a scenario on it."""
    require_extra("images", "tracing a map", "PIL", "cv2", "sklearn", "starlette", "uvicorn")
    from sim.formats.bundled import bundled_names, locate
    from sim.tracing.editor.starting import Start
    from sim.web.server import address, listen, serve
    from sim.web.tracing_app import build_app

    is_bundled = source in bundled_names("map")
    path = locate("map", source) if is_bundled else Path(source)
    is_map = path.suffix.lower() == ".toml"
    out = out or (path if is_map and not is_bundled else Path(f"{path.stem}.toml"))
    check_outputs(out, inputs=[] if is_map else [path], suffixes=[".toml"])
    if board is not None and not is_module(path):
        raise InputError.of("only a VASSAL module has boards to choose from", path, "--board")
    start = Start(path, out, rules, board)
    with listen(port) as listener:
        if is_module(path):
            session = start.from_board(lambda: module_board(path, out, board))
        else:
            session = start.from_map() if is_map else start.from_picture()
        say(f"Trace at {address(listener)}")
        say(f"The map is saved in {out} after each change. Ctrl+C stops the server.")
        sys.stdout.flush()
        serve(build_app(session), listener, open_browser=not no_browser)


def is_module(path: Path) -> bool:
    """By its name, or as any zip file."""
    return path.suffix.lower() in (".vmod", ".mod") or (path.is_file() and zipfile.is_zipfile(path))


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
