"""From a command's arguments to the game, map, unit or hex that they name.

Commands import this before `--help` is printed, so the engine is imported only on use.
"""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from sim.core.errors import InputError
from sim.core.hints import unknown
from sim.formats.bundled import bundled_names, locate

if TYPE_CHECKING:
    from sim.board import Board
    from sim.game.game import Game, View

_SCENARIO_KEYS = {"rules", "sides", "map", "units", "turns"}
_OTHER_KINDS = {
    "types": "a ruleset; 'hexsim chart' prints it",
    "extends": "a ruleset; 'hexsim chart' prints it",
    "window": "a recipe; 'hexsim map build' makes its map",
}


def open_game(source: str, moves: Iterable[str] | None = None) -> "Game":
    """A scenario at set-up, or a log's last position; after any moves, each given as UNIT=HEX."""
    from sim.engine import cell_number, unit_number
    from sim.formats.replay import replay
    from sim.formats.scenariofile import load
    from sim.game.actions import Move
    from sim.game.questions import position_of

    game = replay(source) if is_log(source) else load(source)
    for move in moves or ():
        unit, _, hex = (part.strip() for part in move.rpartition("="))
        with argument(source, f"--move {move}"):
            if not (unit and hex):
                raise InputError.of("should be like UNIT=HEX")
            unit_number(position_of(game), unit)
            cell_number(position_of(game), hex)
        game.apply(Move(unit, hex))
    return game


def open_game_or_map(source: str) -> "Game | Board":
    """A bundled name that is both stands for the scenario."""
    from sim.formats.mapfile import read_map
    from sim.formats.toml import read_toml

    scenarios, maps = bundled_names("scenario"), bundled_names("map")
    if source in scenarios or is_log(source):
        return open_game(source)
    try:
        path = locate("ruleset" if source in bundled_names("ruleset") else "map", source)
    except InputError:
        cause = unknown("scenario or map", source, {*scenarios, *maps})
        raise InputError.of(f"{cause} For a file of your own, give its path and suffix.") from None
    keys = read_toml(path)[0].keys()
    for key in () if "rules" in keys else keys & _OTHER_KINDS.keys():
        raise InputError.of(f"this is not a scenario or a map but {_OTHER_KINDS[key]}", source)
    return open_game(source) if keys & _SCENARIO_KEYS else read_map(path)


def is_log(source: str) -> bool:
    from sim.formats.text import read_bytes

    if source in bundled_names("scenario"):
        return False
    if Path(source).suffix.lower() == ".jsonl":
        return True
    try:
        return b'"hexsim-log"' in (opening := read_bytes(source)[:100]) and opening.startswith(b"{")
    except InputError:
        return False


@contextmanager
def argument(source: str, place: str) -> Iterator[None]:
    """Say which argument, about which file, a fault is in."""
    try:
        yield
    except InputError as error:
        raise InputError(
            problem if problem.file else replace(problem, file=source, place=problem.place or place)
            for problem in error.problems
        ) from None


def view_of_unit(game: "Game", source: str, unit: str) -> "View":
    """What the unit's side knows, which is all that an answer about the unit may use."""
    from sim.engine import unit_number
    from sim.game.questions import position_of

    with argument(source, "UNIT"):
        unit_number(position_of(game), unit)
    return game.observe(game.units[unit].side)


def hex_label(view: "View", source: str, label_or_place: str) -> str:
    from sim.engine import cell_number
    from sim.game.questions import position_of

    state = position_of(view)
    with argument(source, "HEX"):
        return state.label(cell_number(state, label_or_place))
