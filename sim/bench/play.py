"""Whole games, measured in networkx reaches."""

from collections import deque
from collections.abc import Iterator
from itertools import count, islice

from sim.agents.playing import DICE_SEEDS, Forfeit, play_decision, run, seat
from sim.agents.registry import Agent
from sim.bench.contests import OURS, Contest, Course
from sim.bench.timing import Trial
from sim.bench.workloads import SETTINGS
from sim.formats.log import decision_line
from sim.formats.scenariofile import load
from sim.game.game import Game

_DECISIONS, _COPIES, _GAMES, _REACHES_A_GAME = 1000, 200, 5, 1000
_TABLES = 50  # more games than one run's decisions can finish
_Tables = deque[tuple[Game, dict[str, Agent]]]


def play_through(game: Game, agent: str) -> Game:
    _refuse(run(game, agent).forfeit)
    return game


def _refuse(forfeit: Forfeit | None) -> None:
    """A game cut short would pass for a quick one."""
    if forfeit:
        raise forfeit.error


def _fresh_games(scenario: str) -> Iterator[Game]:
    """No seed is played twice."""
    return (load(scenario, seed) for seed in count(DICE_SEEDS + 1, DICE_SEEDS + 1))


def decision_contest(course: Course) -> Contest:
    """Each run takes up the game where the last one left it, so every part of a game has its share."""
    name = SETTINGS["small_scenario"]
    games, tables = _fresh_games(name), _Tables()

    def set_tables() -> _Tables:
        tables.extend((game, seat(game, "random")) for game in islice(games, _TABLES - len(tables)))
        return tables

    ours = Trial(_play_and_log, _DECISIONS, set_tables)
    return Contest("random decision", name, {OURS: ours, **course.yardstick(_DECISIONS)})


def _play_and_log(tables: _Tables) -> list[str]:
    lines: list[str] = []
    while len(lines) < _DECISIONS:
        game, agents = tables[0]
        first = game.decisions
        for _ in range(_DECISIONS - len(lines)):
            _refuse(play_decision(game, agents[game.side]))
            if game.over:
                tables.popleft()
                break
        lines += [decision_line(decision, game.seed) for decision in game.history[first:]]
    return lines


def copy_contest(course: Course) -> Contest:
    name = SETTINGS["large_scenario"]
    game = load(name)
    agents = seat(game, "random")
    while game.turn < 2:
        _refuse(play_decision(game, agents[game.side]))
    ours = Trial(lambda _: deque((game.copy() for _ in range(_COPIES)), maxlen=0), _COPIES)
    return Contest("game.copy", name, {OURS: ours, **course.yardstick(_COPIES)})


def greedy_contest(course: Course) -> Contest:
    """As in a batch, the games share what `greedy` has worked out from the rules and the terrain alone."""
    name = SETTINGS["large_scenario"]
    fresh = _fresh_games(name)
    play_through(next(fresh), "greedy")  # Its kernels may have to be compiled.
    ours = Trial(
        lambda games: [play_through(game, "greedy") for game in games],
        _GAMES,
        lambda: [*islice(fresh, _GAMES)],
    )
    return Contest("greedy game", name, {OURS: ours, **course.yardstick(_GAMES, _REACHES_A_GAME)})
