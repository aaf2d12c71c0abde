"""Movement, supply and combat on hex maps, for board wargames.

Names are imported on first use, so that the command starts quickly.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from sim.agents.playing import run
    from sim.agents.registry import Agent, make_agent
    from sim.board import Board
    from sim.core.errors import IllegalAction, InputError, InputWarning
    from sim.formats.log import write_log
    from sim.formats.replay import replay
    from sim.formats.scenariofile import load
    from sim.game.actions import (
        Action,
        Advance,
        Attack,
        Attrition,
        Build,
        Commit,
        Declare,
        DeclareWar,
        Decline,
        EndPhase,
        Exit,
        Exploit,
        Lose,
        Move,
        Place,
        Replace,
        Resolve,
        Retreat,
        SpecialMove,
    )
    from sim.game.game import Game, View

__all__ = [
    "Action", "Advance", "Agent", "Attack", "Attrition", "Board", "Build", "Commit", "Declare", "DeclareWar",
    "Decline", "EndPhase", "Exit", "Exploit", "Game", "IllegalAction", "InputError", "InputWarning", "Lose",
    "Move", "Place", "Replace", "Resolve", "Retreat", "SpecialMove", "View", "load", "make_agent", "replay",
    "run", "write_log",
]  # fmt: skip

_ACTIONS = "sim.game.actions"
_OTHER_HOMES = {
    "Agent": "sim.agents.registry",
    "Board": "sim.board",
    "Game": "sim.game.game",
    "IllegalAction": "sim.core.errors",
    "InputError": "sim.core.errors",
    "InputWarning": "sim.core.errors",
    "View": "sim.game.game",
    "load": "sim.formats.scenariofile",
    "make_agent": "sim.agents.registry",
    "replay": "sim.formats.replay",
    "run": "sim.agents.playing",
    "write_log": "sim.formats.log",
}


def __getattr__(name: str) -> Any:
    if name not in __all__:
        raise AttributeError(f"module 'sim' has no attribute {name!r}")
    value = globals()[name] = getattr(import_module(_OTHER_HOMES.get(name, _ACTIONS)), name)
    return value


def __dir__() -> list[str]:
    return list(__all__)
