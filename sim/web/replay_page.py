"""One page that shows a logged game offline. It reads the log's header and events, and runs no rules."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from string import Template

import numpy as np

from sim.board import Board
from sim.board.image import MapImage
from sim.core.atomic import write_atomically
from sim.core.errors import InputError
from sim.core.report import Report
from sim.draw import Scene, legend_svg, map_svg, side_colours
from sim.draw.backdrop import with_picture_beside
from sim.draw.scenes import counter_of
from sim.formats.log import Log
from sim.formats.mapfile import board_from_table
from sim.scenario.schema import MAX_SIDES
from sim.web.bundling import inert_json, packed_head, static_text
from sim.web.chronicle import Chronicle
from sim.web.narration import Narrator
from sim.web.pictures import Json, grid_record, hex_notes, place_names, side_records

_COLOUR = re.compile("#[0-9a-fA-F]{6}")
_BETWEEN_SHAPES = re.compile("(?=<g[ >]|<path )")


def write_replay_page(log: Log, path: str | os.PathLike[str], image: MapImage | None = None) -> None:
    """`image` is the map's own, if known. Otherwise its picture is sought by the name in the log."""
    page = Template(static_text("replay/replay.html")).substitute(
        head=packed_head("replay/main.js", "shared/style.css", "replay/replay.css"),
        game=inert_json(replay_record(log, image)),
    )
    write_atomically(path, page)


def replay_record(log: Log, image: MapImage | None = None) -> Json:
    """All that the page shows."""
    with _reading(log, 1):
        document, opening = log.header["scenario"], log.header["opening"]
        board, sides = _board(log), _sides(document)
        board = replace(board, image=image) if image else with_picture_beside(board, log.file)
        grid, control = grid_record(board), _layer(board, opening["control"], ".0123"[: len(sides) + 1])
        landmarks = dict.fromkeys(opening["objectives"], "") | place_names(board)
        colours, holders = _colours(document), dict(zip(grid["labels"], control, strict=True))
        held = {label: sides[int(holder)] for label, holder in holders.items() if holder != "."}
        narrator = Narrator(sides, opening["units"], landmarks, bool(document["rules"].get("duel")), held)
        changes = [change for change in document.get("changes", ()) if change.get("first", 1) == 1]
        notes = [change["note"] for change in changes if change.get("note")]
        chronicle = Chronicle(opening, colours, holders, narrator, notes)
    for line, decision in log.decisions:
        with _reading(log, line):
            chronicle.add(decision)
    chronicle.close(log.forfeit)
    with _reading(log, 1):
        return {
            "name": str(document.get("name") or board.name or "Replay"),
            "turns": int(document["turns"]),
            "sides": side_records(sides, log.header.get("agents", {}), colours),
            "grid": grid,
            "control": control,
            "objectives": list(opening["objectives"]),
            "explored": [_layer(board, rows, ".#") for rows in opening["explored"]],
            **_sheets(_scene(log, board), opening, {step["turn"] for step in chronicle.steps}),
            "faces": list(chronicle.faces),
            "steps": chronicle.steps,
            "standings": chronicle.standings,
        }


@contextmanager
def _reading(log: Log, line: int) -> Iterator[None]:
    """A log's events are free-form JSON, so any slip in reading them is a fault in that line."""
    try:
        yield
    except InputError as error:
        raise InputError(
            each if each.file else replace(each, file=log.file, line=line) for each in error.problems
        ) from None
    except (LookupError, TypeError, ValueError, AttributeError, ArithmeticError) as error:
        cause = f"{error} is missing or unknown" if isinstance(error, KeyError) else str(error)
        raise InputError.of(f"this line is malformed: {cause[:200]}", log.file, line=line) from None


def _sides(document: Json) -> list[str]:
    sides = document["sides"]
    if not isinstance(sides, list) or not 0 < len(set(sides)) == len(sides) <= MAX_SIDES:
        raise ValueError(f"there should be 1 to {MAX_SIDES} different sides")
    return sides


def _colours(document: Json) -> dict[str, str]:
    colours = side_colours(document["sides"], document.get("colours", {}))
    if not all(map(_COLOUR.fullmatch, colours.values())):
        raise ValueError('a side\'s colour should be like "#3366cc"')
    return colours


def _board(log: Log) -> Board:
    table, report = log.header["scenario"]["map"], Report(log.file).at_line(1).under("scenario", "map")
    for key in ("hexes", "hexsides", "regions", "places"):  # a log names no other file
        if isinstance(table.get(key), str):
            report.error("should be written out in the log", key)
    report.raise_errors()
    board = board_from_table(table, report)
    report.raise_errors()
    assert board
    return board


def _layer(board: Board, rows: list[str], symbols: str) -> str:
    """A picture of the map, row by row, as a character a hex."""
    picture = np.array([list(row) for row in rows])
    if picture.shape != board.grid.shape or not np.isin(picture, list(symbols)).all():
        raise ValueError("a picture in the opening does not fit the map")
    return "".join(picture[board.present].tolist())


def _scene(log: Log, board: Board) -> Scene:
    document = log.header["scenario"]
    named = document.get("victory", {}).get("objectives", {})
    return Scene(
        board,
        sides=document["sides"],
        colours=_colours(document),
        counters=[counter_of(unit) for unit in log.header["opening"]["units"]],
        objectives={board.label(*found): "" for name in named if (found := board.find(name))},
        looks=document["rules"].get("looks", {}),
    )


def _sheets(scene: Scene, opening: Json, turns: set[int]) -> Json:
    """A map for each set of changes in force. They differ little, so they share their `shapes`."""
    changes = [change for change in opening["changes"] if change["hexes"]]
    in_force = {
        turn: tuple(n for n, change in enumerate(changes) if change["first"] <= turn <= change["last"])
        for turn in sorted(turns)
    }
    shapes: dict[str, int] = {}
    sheets, distinct = [], list(dict.fromkeys(in_force.values()))
    for numbers in distinct:
        changed = _changed(scene, [changes[number] for number in numbers])
        pieces = _BETWEEN_SHAPES.split(map_svg(changed))
        sheets.append({
            "shapes": [shapes.setdefault(piece, len(shapes)) for piece in pieces],
            "notes": hex_notes(changed, opening["objectives"]),
        })  # fmt: skip
    return {
        "shapes": list(shapes),
        "sheets": sheets,
        "sheetOfTurn": {turn: distinct.index(numbers) for turn, numbers in in_force.items()},
        "legend": legend_svg(_changed(scene, changes), 640),
    }


def _changed(scene: Scene, changes: list[Json]) -> Scene:
    board = scene.board
    terrain = dict(board.terrain)
    for change in changes:
        for name, labels in change["hexes"].items():
            layer = terrain[name] = np.array(terrain.get(name, np.zeros_like(board.present)))
            for label in labels:
                layer[board.index(label)] = True
    return replace(scene, board=replace(board, terrain=terrain))
