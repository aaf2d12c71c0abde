"""Which game is to be played, and who plays each side."""

import secrets
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from sim.agents.playing import DICE_SEEDS
from sim.agents.registry import DEFAULT_AGENT
from sim.core.errors import InputError
from sim.core.hints import unknown
from sim.formats.log import read_log
from sim.formats.replay import verify
from sim.formats.scenariofile import load
from sim.game.game import Game

PERSON = "person"
"""Stands in a log's `agents` for a side that a person plays."""


@dataclass(frozen=True)
class Start:
    """If the game is resumed, `log` is its file and `players` are those recorded there."""

    game: Game
    log: Path | None = None
    players: Mapping[str, str] = field(default_factory=dict)


def new_game(scenario: str, seed: int | None = None) -> Start:
    """With no seed, fresh dice."""
    return Start(load(scenario, secrets.randbelow(DICE_SEEDS * 1000) if seed is None else seed))


def resumed_game(path: Path, seed: int | None = None) -> Start:
    """With no seed, the log's own dice."""
    log = read_log(path)
    game, recorded = verify(log), log.header.get("agents", {})
    if not isinstance(recorded, dict) or not all(isinstance(name, str) for name in recorded.values()):
        raise InputError.of("should name each side's agent", path, "agents", 1)
    return Start(game.copy(seed), path, recorded)


def choose_players(
    start: Start, people: Sequence[str], agents: Mapping[str, str], for_others: str | None = None
) -> dict[str, str]:
    """Each side's agent, or PERSON: as asked, else as in the log. By default a person takes the first."""
    sides = start.game.sides
    for side in people:
        if side not in sides:
            raise InputError.of(unknown("side", side, sides), place="--side")
        if side in agents:
            raise InputError.of(f"{side} is given to both a person and an agent", place="--side")
    free = [side for side in sides if side not in agents]
    people = people or [side for side in free if start.players.get(side) == PERSON] or free[:1]
    if not people:
        raise InputError.of(
            "every side has an agent; leave one to play, or use 'hexsim run'", place="--agent"
        )
    return {
        side: PERSON if side in people else agents.get(side) or for_others or _recorded(start, side)
        for side in sides
    }


def _recorded(start: Start, side: str) -> str:
    name = start.players.get(side, PERSON)
    if ":" in name.split(",")[0]:  # opening a file must not run the code that it names
        cause = f"{side} was played by {name!r}; to run that code again, say so with --agent"
        raise InputError.of(cause, start.log, "agents", 1)
    return DEFAULT_AGENT if name == PERSON else name
