"""Verifying a log by playing its actions again."""

import json
import os
from typing import Any

from sim.core.errors import IllegalAction, InputError
from sim.core.report import Report
from sim.formats.log import Line, Log, opening_record, read_log, result_record
from sim.formats.scenariofile import read_opening
from sim.game.actions import Action
from sim.game.game import Game, last_decision

_WORDING = frozenset({"reasons", "cause", "verdict", "meaning", "notes"})  # free to change between releases
# Every log has had these. It may lack those that a later release added.
_OPENING_KEYS = ("side", "phase", "units", "control", "explored", "objectives", "changes")
_UNIT_KEYS = (
    "id", "name", "side", "type", "symbol", "strength", "defense", "move", "hits", "damage", "status",
    "at", "supply",
)  # fmt: skip


class Divergence(InputError):
    """A well-formed log that the rules do not bear out."""


def replay(path: str | os.PathLike[str]) -> Game:
    """The game in a log, at its last decision. InputError names the first line that does not replay."""
    return verify(read_log(path))


def verify(log: Log) -> Game:
    report = Report(log.file).at_line(1).under("scenario")
    opening = read_opening(log.header["scenario"], report)
    game = Game(opening, log.header["seed"], opening)
    first_reckoning = "reckoning" not in log.header
    for count, (number, line) in enumerate(log.decisions, 1):
        if "seed" in line:
            game = game.copy(seed=line["seed"])
        place = f"decision {count} (turn {game.turn}, {game.phasing_side} {game.phase})"
        if cause := _play(game, line, first_reckoning):
            raise Divergence.of(f"first divergence: {cause}", log.file, place, number)
    if log.result and (cause := _check_ending(game, log.result[1])):
        raise Divergence.of(f"first divergence: {cause}", log.file, "result", log.result[0])
    # Last, so that where a corrected rule changes both the opening supply and a move, the move is named.
    if cause := _check_opening(log.header["opening"], opening_record(opening)):
        raise Divergence.of(f"the opening is not its scenario's: {cause}", log.file, line=1)
    return game


def _check_opening(logged: Line, built: Line) -> str | None:
    """Viewers draw the logged opening, and never the scenario's."""
    logged = dict.fromkeys(_OPENING_KEYS) | logged
    if isinstance(units := logged["units"], list):
        logged["units"] = [
            dict.fromkeys(_UNIT_KEYS) | unit if isinstance(unit, dict) else unit for unit in units
        ]
    if cause := _difference(logged, built, "opening"):
        return cause
    by_name = ("objectives", "changes")  # whose keys are data, so none may be missing
    return next(
        (_differs(logged[k], built[k], f"opening.{k}") for k in by_name if logged[k] != built[k]), None
    )


def _check_ending(game: Game, result: Line) -> str | None:
    """A forfeit cannot be played again, but only the side that had to decide can have made it."""
    forfeit = None if game.over or not result.get("forfeit") else {**result["forfeit"], "side": game.side}
    return _difference(result, {**result_record(game), "forfeit": forfeit}, "the result")


def _play(game: Game, line: Line, first_reckoning: bool) -> str | None:
    """Apply a line, and say how the outcome differs from it, if it does."""
    try:
        game.apply(Action.from_json(line["action"]), line["rolls"][: line.get("given", 0)])
    except (IllegalAction, InputError) as error:
        return f"the action {json.dumps(line['action'])[:200]} is refused: {error}"
    played = last_decision(game)
    logged, events = line["events"], played.events
    if first_reckoning:
        logged, events = (list(map(_reckoned_alike, each)) for each in (logged, events))
    return (
        _difference(line["side"], played.side, "the side")
        or _difference(line["rolls"], played.rolls, "rolls")
        or _difference(logged, events, "events")
    )


def _reckoned_alike(event: Any) -> Any:
    """The first reckoning left trapped units out of losses and attrition's out of reserves, and gave only
    the ends of a move up to a breakthrough."""
    if not isinstance(event, dict):
        return event
    if event.get("by") == "exploitation" and isinstance(hexes := event.get("hexes"), list):
        return event | {"hexes": hexes[:1] + hexes[-1:]}
    changed = {"battle": ("losses", "expected"), "breakthrough": ("units",)}.get(str(event.get("event")), ())
    return {key: value for key, value in event.items() if key not in changed}


def _difference(logged: Any, played: Any, place: str) -> str | None:
    """Keys that a later release has added to an event are no divergence."""
    if isinstance(logged, dict) and isinstance(played, dict):
        differences = (
            _difference(logged[k], played.get(k), f"{place}.{k}") for k in logged if k not in _WORDING
        )
        return next(filter(None, differences), None)
    if isinstance(logged, list) and isinstance(played, list | tuple) and len(logged) == len(played):
        pairs = enumerate(zip(logged, played, strict=True), 1)
        return next(
            filter(None, (_difference(one, other, f"{place}[{n}]") for n, (one, other) in pairs)), None
        )
    return None if logged == played else _differs(logged, played, place)


def _differs(logged: Any, played: Any, place: str) -> str:
    return (
        f"for {place} the log has {json.dumps(logged)[:200]}, but the rules give {json.dumps(played)[:200]}"
    )
