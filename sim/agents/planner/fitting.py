"""Fit the planner's weights by self-play: `python -m sim.agents.planner.fitting GAMES SCENARIO...`.

Each game sets the weights, each nudged up or down, against the opposite nudges, and the weights then take a
small step toward the side that did better than that side usually does (simultaneous perturbation).
Where the scenarios have duels, the network in `duel` is fitted on them instead, and its file is replaced.
With `--forecast`, so is the network in `deep`.
"""

import argparse
import io
import random
from collections.abc import Iterator, Sequence
from dataclasses import astuple
from itertools import cycle, islice
from pathlib import Path

import numpy as np

from sim.agents.planner.agent import GreedyAgent
from sim.agents.planner.deep import fitting as forecasts
from sim.agents.planner.deep import forecasting
from sim.agents.planner.deep.luck import luck_of
from sim.agents.planner.duel import fitting as duels
from sim.agents.planner.duel import tactics
from sim.agents.planner.stakes import Stakes
from sim.agents.planner.weights import NAMES, Weights
from sim.agents.playing import run
from sim.core.atomic import write_atomically
from sim.core.errors import InputError
from sim.formats.scenariofile import load
from sim.game.game import Game
from sim.game.questions import position_of

FIRST_SEED = 1_000_000  # figures that are reported come from lower seeds
_NUDGE = 0.5  # in natural logarithms, as are the steps
_STEP = 0.007
_AVERAGED = 0.4  # of the games: the answer is the mean of the weights over about that many
# Two players that neglect the same thing never punish each other for it. Left free, self-play gives up
# garrisons and objectives to raid the enemy's rear, and such a player does worse against anyone else.
_LEAST = {
    "objectives": 0.15, "strongpoints": 0.25, "raid": 0.15, "defense": 0.5, "surprise": 0.4, "supply": 0.28,
    "exposure": 0.11, "line": 0.035, "garrison": 0.28, "front": 0.5, "rally": 0.35,
    "beachhead": 0.5, "lateness": 0.5, "sources": 1.5, "keeping": 1.0,
}  # fmt: skip
_MOST = {"cut": 2.5, "ground": 0.6}
_SETTLING = 6  # games of a scenario that only show what is usual
_MEMORY = 150  # games of a scenario


def fitted(openings: Sequence[Game], games: int, start: Weights, seed: int = FIRST_SEED) -> Iterator[Weights]:
    """The weights after each game. The scenarios, which must have two sides, take turns."""
    dice, logs = random.Random(seed), np.log(np.maximum(astuple(start), 1e-6))
    mean = logs.copy()
    limits = np.log([[_LEAST.get(name, 1e-6) for name in NAMES], [_MOST.get(name, 1e6) for name in NAMES]])
    leads: dict[str, list[float]] = {opening.name: [] for opening in openings}
    for number, opening in enumerate(islice(cycle(openings), games)):
        nudges = np.array([_NUDGE if dice.random() < 0.5 else -_NUDGE for _ in NAMES])
        players = [GreedyAgent(weights=_weights(logs + sign * nudges)) for sign in (1, -1)]
        result = run(opening.copy(seed + number), players)
        if result.forfeit:
            raise result.forfeit.error
        worth = Stakes(position_of(opening), 0, start).points_per_strength
        usual, lead = leads[opening.name][-_MEMORY:], _lead(result.game) - worth * _luck(result.game)
        leads[opening.name].append(lead)
        if len(usual) >= _SETTLING and np.std(usual):
            logs += _STEP * np.sign(nudges) * np.clip((lead - np.mean(usual)) / np.std(usual), -2, 2)
            logs = logs.clip(*limits)
        mean += (logs - mean) / max(_AVERAGED * (number + 1) / 2, 1)
        yield _weights(mean)


def _lead(game: Game) -> float:
    """The first side's, in points, with a point more for winning."""
    first, second = game.sides
    return float(game.score[first] - game.score[second]) + (game.winner == first) - (game.winner == second)


def _luck(game: Game) -> float:
    """The first side's, in strength points."""
    battles = [
        (each.side, event) for each in game.history for event in each.events if event["event"] == "battle"
    ]
    return sum(luck_of(event) * (1 if side == game.sides[0] else -1) for side, event in battles)


def _weights(logs: np.ndarray) -> Weights:
    return Weights(*[float(f"{value:.3g}") for value in np.exp(logs)])


def _save(file: Path, network: np.ndarray) -> None:
    content = io.BytesIO()
    np.save(content, network)
    write_atomically(file, content.getvalue())


def _fit_forecast(openings: Sequence[Game], games: int, seed: int) -> None:
    lessons = []
    for number, opening in enumerate(islice(cycle(openings), games), 1):
        lessons += forecasts.lessons_from(opening, seed + number)
        if number % max(games // 10, 1) == 0:
            print(number, "games", flush=True)
    _save(forecasting.FILE, forecasts.committee(forecasts.joined(lessons), seed).astype("<f4"))


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("games", type=int)
    parser.add_argument("scenarios", nargs="+", help="name one twice to play it twice as often")
    parser.add_argument("--seed", type=int, default=FIRST_SEED)
    parser.add_argument("--forecast", action="store_true", help="fit the network by which search judges")
    options = parser.parse_args(arguments)
    if options.games < 1:
        parser.error(f"games should be 1 or more, but is {options.games}")
    if options.seed < 0:
        parser.error(f"--seed should be 0 or more, but is {options.seed}")
    try:
        openings = {name: load(name) for name in options.scenarios}
    except InputError as error:
        parser.error(str(error))
    chosen = [openings[name] for name in options.scenarios]
    if options.forecast:
        for name, opening in openings.items():
            if objection := forecasts.objection(position_of(opening)):
                parser.error(f"the forecast cannot be fitted on {name}: {objection}")
        _fit_forecast(chosen, options.games, options.seed)
        return
    states = list(map(position_of, chosen))
    if all(state.scenario.rules.data.duel for state in states):
        rounds = max(options.games // duels.ROUND, 1)
        for number, network in enumerate(duels.fitted(states, rounds, options.seed), 1):
            if number == rounds:
                _save(tactics.FILE, network.astype("<f2"))
            if number % max(rounds // 10, 1) == 0:
                print(number * duels.ROUND, "games", flush=True)
        return
    for name, opening in openings.items():
        if len(opening.sides) != 2:
            parser.error(f"the weights cannot be fitted on {name}: it does not have two sides")
    for number, weights in enumerate(fitted(chosen, options.games, Weights(), options.seed), 1):
        if number % max(options.games // 10, 1) == 0:
            print(number, weights, flush=True)


if __name__ == "__main__":
    main()
