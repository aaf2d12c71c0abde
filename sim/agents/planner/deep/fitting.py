"""Fit the network in `forecasting` to who held each goal at the end of games of the quick setting."""

import random
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from sim.agents.planner.agent import GreedyAgent
from sim.agents.planner.deep.contests import FAVOURS, Contests, held_by
from sim.agents.planner.deep.forecasting import forecast, hidden_layer
from sim.agents.planner.deep.skirmishes import skirmish
from sim.agents.planner.kernels.layout import Floats
from sim.agents.planner.stakes import Stakes
from sim.agents.planner.weights import Weights
from sim.engine import OFF_MAP, Position
from sim.game.game import Game
from sim.game.questions import position_of

_HIDDEN, _MEMBERS = 48, 4
_STEPS, _BATCH, _RATE, _DECAY = 24_000, 512, 0.006, 0.05
# The players vary, and change in mid-game, so that the network sees good turns and bad ones.
_NOISES, _KEENNESS, _CHANGE = (0.0, 0.5, 1.0, 1.5), (Weights().objectives, 0.5, 1.0), 0.3


class Lesson(NamedTuple):
    """A row for each goal as each player's turn began. `ends` are as `forecast` should have given them."""

    features: Floats
    ends: Floats
    shares: Floats  # of all the points


def objection(opening: Position) -> str | None:
    """Why the forecast cannot be fitted on a scenario, if it cannot."""
    if not opening.scenario.rules.data.table:
        return "its battles use no results table"
    if len(opening.forces) < 2:
        return "it has only one side"
    if not any(
        p.takes_control and cell != OFF_MAP for p, cell in zip(opening.profile, opening.at, strict=True)
    ):
        return "no unit that can take a hex starts on the map"
    if not any(_scored(Stakes(opening, side, Weights())).any() for side in range(len(opening.forces))):
        return "it gives no points for holding a hex"
    return None


def lessons_from(opening: Game, seed: int) -> list[Lesson]:
    """Of a whole game of a scenario, and of a skirmish made from it."""
    return [lesson_of(game) for game in (opening.copy(seed), skirmish(position_of(opening), seed)) if game]


def lesson_of(game: Game) -> Lesson:
    """Play it to its end."""
    dice, turns, moment = random.Random(game.seed), [], None
    players = {side: _player(dice) for side in game.sides}
    while not game.over:
        if moment != (moment := (game.turn, game.phasing_side)):
            turns.append(_outlook(position_of(game)))
            if dice.random() < _CHANGE:
                players[game.phasing_side] = _player(dice)
        game.apply(players[game.side].act(game.observe(game.side)))
    holders = position_of(game).controllers()
    return joined(
        Lesson(features, held_by(side, holders[goals]), shares) for side, goals, features, shares in turns
    )


def _scored(stakes: Stakes) -> Floats:
    return stakes.aims.points(stakes.turns_left) * ~(stakes.aims.ours | stakes.aims.theirs)


def _outlook(state: Position) -> tuple[int, list[int], Floats, Floats]:
    stakes = Stakes(state, state.phasing, Weights())
    points = _scored(stakes)
    goals = points.nonzero()[0].tolist()
    return stakes.side, goals, Contests(stakes, goals).features(state), points[goals] / points.sum()


def _player(dice: random.Random) -> GreedyAgent:
    return GreedyAgent(
        dice.randrange(2**32), dice.choice(_NOISES), Weights(objectives=dice.choice(_KEENNESS))
    )


def joined(lessons: Iterable[Lesson]) -> Lesson:
    return Lesson(*map(np.concatenate, zip(*lessons, strict=True)))


def committee(lesson: Lesson, seed: int) -> Floats:
    """The mean of several fits, as one network. A search would seek out the quirks of any one."""
    network = np.hstack([fitted(lesson, seed + number) for number in range(_MEMBERS)])
    network[-1] /= _MEMBERS
    return network


def fitted(lesson: Lesson, seed: int, steps: int = _STEPS) -> Floats:
    """By Adam, with weight decay. Rows are drawn in proportion to their goals' points.

    Each weight keeps the sign that `FAVOURS` asks. Otherwise it learns, say, that a side which crowds round a
    goal is about to lose it, and a search would act on that.
    """
    dice = np.random.default_rng(seed)
    middles, spreads = lesson.features.mean(axis=0), lesson.features.std(axis=0) + 0.05
    signs = np.outer([*FAVOURS, 0, 1], np.resize([1, -1], _HIDDEN))
    network: Floats = dice.normal(size=signs.shape) / np.sqrt(len(signs))
    network[signs * network < 0] *= -1
    drift, jitter = np.zeros((2, *network.shape))
    batches = dice.choice(len(lesson.ends), (steps, _BATCH), p=lesson.shares / lesson.shares.sum())
    for step, rows in enumerate(batches, 1):
        slope = _slope(network, (lesson.features[rows] - middles) / spreads, lesson.ends[rows])
        drift += 0.1 * (slope - drift)
        jitter += 0.001 * (slope * slope - jitter)
        change = drift / (1 - 0.9**step) / (np.sqrt(jitter / (1 - 0.999**step)) + 1e-8)
        network -= _RATE * (1 - step / steps) * (change + _DECAY * network)
        network[signs * network < 0] = 0
    network[:-2] /= spreads[:, None]
    network[-2] -= middles @ network[:-2]
    return network


def _slope(network: Floats, features: Floats, ends: Floats) -> Floats:
    """Of a loss that, like cross-entropy, still pulls on a forecast that is confident and wrong."""
    hidden, shares = hidden_layer(network, features), forecast(network, features)
    errors = (shares - ends) * np.sqrt(1 - shares * shares) / len(ends)
    blame = errors[:, None] * network[-1] * (hidden > 0)
    return np.vstack([features.T @ blame, blame.sum(axis=0), errors @ hidden])
