"""Playing a game to its end."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import compress

from sim.agents.registry import DEFAULT_AGENT, Agent, error_text, make_agent
from sim.core.errors import IllegalAction, InputError
from sim.core.hints import unknown
from sim.game.actions import Action
from sim.game.game import Game
from sim.game.questions import position_of

DICE_SEEDS = 10**9
"""A seed's last nine digits seed only the dice, so that changing them changes no agent's choices."""

Player = Agent | str
Players = Mapping[str, Player] | Sequence[Player] | Player | None


@dataclass(frozen=True)
class Forfeit:
    """A side's agent raised `error`, or chose an action that was refused with it."""

    side: str
    reason: str
    error: BaseException = field(compare=False, repr=False)


@dataclass(frozen=True)
class Result:
    """After a forfeit, `game` stands unfinished at the decision that the agent failed to make."""

    winner: str | None
    verdict: str
    turns: int
    decisions: int
    game: Game
    forfeit: Forfeit | None = None

    @classmethod
    def of(cls, game: Game) -> "Result":
        return cls(game.winner, game.verdict, game.turn, game.decisions, game)

    @classmethod
    def forfeited(cls, game: Game, forfeit: Forfeit) -> "Result":
        """Of the other sides still standing, the one with the most points wins."""
        out = {forfeit.side, *compress(game.sides, position_of(game).is_out)}
        points = {side: score for side, score in game.score.items() if side not in out}
        leaders = [side for side in points if points[side] == max(points.values())]
        winner = leaders[0] if len(leaders) == 1 else None
        outcome = "nobody wins" if winner is None else f"{winner} wins"
        verdict = f"{outcome}, as {forfeit.side} forfeits on turn {game.turn}: {forfeit.reason}"
        return cls(winner, verdict, game.turn, game.decisions, game, forfeit)

    @property
    def digest(self) -> str:
        return self.game.digest


def by_side(sides: Sequence[str], players: Players = None) -> dict[str, Player]:
    """Each side's player, from players given by side, in order of play, or one for all."""
    if isinstance(players, Mapping):
        for side in players.keys() - set(sides):
            raise InputError.of(unknown("side", side, sides))
        return {side: players.get(side, DEFAULT_AGENT) for side in sides}
    if isinstance(players, Sequence) and not isinstance(players, str):
        if len(players) != len(sides):
            raise InputError.of(f"give one agent for each of {', '.join(sides)}, not {len(players)}")
        return dict(zip(sides, players, strict=True))
    return dict.fromkeys(sides, DEFAULT_AGENT if players is None else players)


def seat(game: Game, players: Players = None) -> dict[str, Agent]:
    """An agent for each side. Names are made into agents, seeded from the game's seed."""
    first_seed = game.seed // DICE_SEEDS * len(game.sides)
    return {
        side: _agent(player, side, first_seed + number)
        for number, (side, player) in enumerate(by_side(game.sides, players).items())
    }


def _agent(player: Player, side: str, seed: int) -> Agent:
    if isinstance(player, str):
        return make_agent(player, seed)
    if isinstance(player, type) or not callable(getattr(player, "act", None)):
        cause = f"should be a name or an object with a method act(view), but is {repr(player)[:60]}"
        raise InputError.of(cause, place=f"agent of {side}")
    return player


def run(game: Game, agents: Players = None, after_each: Callable[[Game], object] | None = None) -> Result:
    """Play `game` itself to the end, or until an agent forfeits. A side with no agent gets the default."""
    seated = seat(game, agents)
    while not game.over:
        if forfeit := play_decision(game, seated[game.side]):
            return Result.forfeited(game, forfeit)
        if after_each:
            after_each(game)
    return Result.of(game)


def play_decision(game: Game, agent: Agent) -> Forfeit | None:
    """Apply the agent's choice for the deciding side, or say why it forfeits."""
    side = game.side
    try:
        action = agent.act(game.observe(side))
    except (Exception, SystemExit) as error:  # a user's agent may raise anything
        return Forfeit(side, f"its agent raised {error_text(error)}", error)
    try:
        game.apply(action)
    except Exception as error:
        if cause := _malformed(action):
            return Forfeit(side, f"its agent chose an illegal action: {cause}", error)
        if isinstance(error, IllegalAction):
            return Forfeit(side, f"its agent chose an illegal action, {action!r:.200}: {error}", error)
        raise  # the engine's fault, for which no agent should lose
    return None


def _malformed(action: object) -> str:
    if not isinstance(action, Action):
        return f"act returned {'None' if action is None else f'a {type(action).__name__}'}, not an Action"
    try:
        Action.from_json(action.to_json())
    except (InputError, AttributeError) as error:  # a bare Action has no kind
        return str(error)
    return ""
