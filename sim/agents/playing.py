"""Playing a game to its end."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from sim.agents.registry import DEFAULT_AGENT, Agent, make_agent
from sim.core.errors import InputError
from sim.core.hints import unknown
from sim.game.game import Game

DICE_SEEDS = 10**9
"""A seed's last nine digits seed only the dice, so that changing them changes no agent's choices."""

Player = Agent | str
Players = Mapping[str, Player] | Sequence[Player] | Player | None


@dataclass(frozen=True)
class Result:
    winner: str | None
    verdict: str
    turns: int
    decisions: int
    game: Game

    @classmethod
    def of(cls, game: Game) -> "Result":
        return cls(game.winner, game.verdict, game.turn, game.decisions, game)

    @property
    def digest(self) -> str:
        return self.game.digest


def seat(game: Game, players: Players = None) -> dict[str, Agent]:
    """An agent for each side: by side, in order of play, or one for all. Names are made into agents."""
    sides = game.sides
    if isinstance(players, Mapping):
        for side in players.keys() - set(sides):
            raise InputError.of(unknown("side", side, sides))
        chosen = [players.get(side, DEFAULT_AGENT) for side in sides]
    elif isinstance(players, Sequence) and not isinstance(players, str):
        if len(players) != len(sides):
            raise InputError.of(f"give one agent for each of {', '.join(sides)}, not {len(players)}")
        chosen = list(players)
    else:
        chosen = [players or DEFAULT_AGENT] * len(sides)
    first_seed = game.seed // DICE_SEEDS * len(sides)
    return {
        side: make_agent(player, first_seed + number) if isinstance(player, str) else player
        for number, (side, player) in enumerate(zip(sides, chosen, strict=True))
    }


def run(game: Game, agents: Players = None, after_each: Callable[[Game], object] | None = None) -> Result:
    """Play `game` itself to the end. A side with no agent gets the default one."""
    seated = seat(game, agents)
    while not game.over:
        side = game.side
        game.apply(seated[side].act(game.observe(side)))
        if after_each:
            after_each(game)
    return Result.of(game)
