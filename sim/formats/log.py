"""Game logs, as JSON Lines: a header that stands alone, a line for each decision, and the result."""

import json
import os
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from importlib.metadata import version
from typing import Any, Protocol

import numpy as np
from pydantic_core import to_json

from sim.core.atomic import write_atomically
from sim.core.errors import InputError
from sim.core.numbers import plain
from sim.core.report import Report
from sim.engine import Position, counter_record, objectives
from sim.formats.scenariofile import whole_document
from sim.formats.standalone import check_standalone
from sim.formats.text import read_text
from sim.formats.toml import FORMAT, check_format
from sim.game.game import Decision, Game, GivenRolls, opening_of

KIND = "hexsim-log"
RECKONING = 2
"""How events reckon losses and exploitation. A log without it has the first, which `replay` allows for."""
Line = dict[str, Any]
_encode = json.JSONEncoder(separators=(",", ":"), check_circular=False, default=str).encode


class Forfeited(Protocol):
    """What a log keeps of a forfeit."""

    @property
    def side(self) -> str: ...

    @property
    def reason(self) -> str: ...


def write_log(
    game: Game,
    path: str | os.PathLike[str],
    agents: Mapping[str, str] | None = None,
    *,
    forfeit: Forfeited | None = None,
) -> None:
    """Save a game, finished or not. `agents` records who played each side; `forfeit` is a result's."""
    write_atomically(path, "".join(log_lines(game, agents, forfeit)))


def log_lines(
    game: Game, agents: Mapping[str, str] | None = None, forfeit: Forfeited | None = None
) -> Iterator[str]:
    decisions = game.history
    seed = decisions[0].seed if decisions else game.seed
    yield _encode(_header(game, seed, agents)) + "\n"
    for decision in decisions:
        yield decision_line(decision, seed)
        seed = decision.seed
    yield _encode({"result": result_record(game, forfeit)}) + "\n"


def _header(game: Game, seed: int, agents: Mapping[str, str] | None = None) -> Line:
    opening = opening_of(game)
    if opening is None:
        raise InputError.of("a game sampled from a view has no history from set-up, so it cannot be logged")
    return {
        "format": FORMAT,
        "kind": KIND,
        "version": version("hexsim"),
        "reckoning": RECKONING,
        "seed": seed,
        "agents": dict(agents or {}),
        "scenario": whole_document(opening.scenario),
        "opening": opening_record(opening),
    }


def decision_line(decision: Decision, seed_before: int) -> str:
    line: Line = {
        "side": decision.side,
        "action": decision.action.to_json(),
        "rolls": decision.rolls,
        "events": decision.events,
    }
    if isinstance(decision.rolls, GivenRolls):
        line["given"] = decision.rolls.given
    return to_json(line if decision.seed == seed_before else {**line, "seed": decision.seed}).decode() + "\n"


def result_record(game: Game, forfeit: Forfeited | None = None) -> Line:
    return {
        "over": game.over,
        "winner": game.winner,
        "verdict": game.verdict,
        "turns": game.turn,
        "decisions": game.decisions,
        "digest": game.digest,
        "forfeit": forfeit and {"side": forfeit.side, "reason": forfeit.reason},
    }


def opening_record(state: Position) -> Line:
    """The position to which events apply, so that a log can be viewed without running any rule."""
    scenario, grid = state.scenario, state.terrain.grid

    def picture(values: Any, symbols: str) -> list[str]:
        return [
            "".join(row) for row in np.array(list(symbols))[grid.by_position(values).astype(int)].tolist()
        ]

    def labels(layer: Any) -> list[str]:
        return [state.label(cell) for cell in grid.cells[layer].tolist()]

    return {
        "side": scenario.sides[state.phasing],
        "phase": state.phase.name,
        "units": [
            {
                **counter_record(state, unit),
                "at": state.label(state.at[unit]),
                "supply": state.profile[unit].supply,
            }
            for force in state.forces
            for unit in force
        ],
        "control": picture(state.controllers(), "0123."),
        "explored": [picture(knowledge.explored, ".#") for knowledge in state.knowledge],
        "objectives": {state.label(cell): plain(points) for cell, points in objectives(state).items()},
        "changes": [
            {
                "first": c.first,
                "last": c.last,
                "note": c.note,
                "hexes": {k: labels(v) for k, v in c.features.items()},
            }
            for c in scenario.changes
        ],
    }


@dataclass(frozen=True)
class Log:
    """`decisions` pairs each line's number with its content. `result` is None in a log that was cut short."""

    file: str
    header: Line
    decisions: list[tuple[int, Line]]
    result: tuple[int, Line] | None

    @property
    def forfeit(self) -> Line | None:
        """The `side` that forfeited, and the `reason`."""
        return self.result[1].get("forfeit") if self.result else None


def log_of(game: Game, agents: Mapping[str, str] | None = None, forfeit: Forfeited | None = None) -> Log:
    """What `read_log` would give for the game's log."""
    head, *decisions, (number, last) = enumerate(map(json.loads, log_lines(game, agents, forfeit)), 1)
    return Log("", head[1], decisions, (number, last["result"]))


def read_log(path: str | os.PathLike[str]) -> Log:
    """A torn last line is dropped with a warning."""
    file = str(path)
    texts = [(number, text) for number, text in enumerate(read_text(path).split("\n"), 1) if text.strip()]
    lines: list[tuple[int, Line]] = []
    for number, text in texts:
        try:
            line = json.loads(text)
        except (ValueError, RecursionError):
            line = None
        if isinstance(line, dict):
            lines.append((number, line))
        elif not lines:
            break
        elif number == texts[-1][0]:
            Report(file).at_line(number).warn("the last line is torn, and was dropped")
        else:
            raise InputError.of("this is not a whole line of a hexsim log", file, line=number)
    if not lines or lines[0][1].get("kind") != KIND:
        raise InputError.of("this is not a hexsim log: it has no header", file, line=1)
    head, report = lines.pop(0)[1], Report(file).at_line(1)
    if check_format(head, report):
        _check_keys(head, report, seed=int, scenario=dict, opening=dict)
        if isinstance(head.get("scenario"), dict):
            check_standalone(head["scenario"], report.under("scenario"))
        if "reckoning" not in head:
            _drop_parts_never_played(head)
    result = lines.pop() if lines and "result" in lines[-1][1] else None
    for number, line in lines:
        _check_keys(
            {"seed": 0, "given": 0, **line},
            report.at_line(number),
            side=str,
            action=dict,
            rolls=list,
            events=list,
            seed=int,
            given=int,
        )
    if result:
        _check_result(result[1], report.at_line(result[0]))
    report.raise_errors()
    return Log(file, head, lines, result and (result[0], result[1]["result"]))


def _drop_parts_never_played(header: Line) -> None:
    """The first reckoning ignored whatever else a counterattack asked for. Rulesets may no longer say it."""
    results: Any = header
    for key in ("scenario", "rules", "table", "results"):
        results = results.get(key) if isinstance(results, dict) else None
    for result in results.values() if isinstance(results, dict) else ():
        for part in (
            ("attacker", "defender", "exchange")
            if isinstance(result, dict) and result.get("counterattack")
            else ()
        ):
            result.pop(part, None)


def _check_result(line: Line, report: Report) -> None:
    result = line["result"]
    _check_keys(line, report, result=dict)
    if isinstance(result, dict) and result.get("forfeit") is not None:
        _check_keys(result, report.under("result"), forfeit=dict)
        if isinstance(result["forfeit"], dict):
            _check_keys(result["forfeit"], report.under("result", "forfeit"), side=str, reason=str)


def _check_keys(line: Line, report: Report, **kinds: type) -> None:
    names = {int: "a whole number", str: "text", list: "a list", dict: "an object"}
    for key, kind in kinds.items():
        if type(line.get(key)) is not kind:
            report.error(f"should be {names[kind]}" if key in line else "this key is required", key)
