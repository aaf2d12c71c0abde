"""Fit the network by self-play in the model, from scenarios' openings and scattered positions."""

import random
from collections.abc import Iterator, Sequence

import numpy as np

from sim.agents.planner.distances import goal_fields
from sim.agents.planner.duel.kernels.facts import GATES, TACTICS_ROWS, WORTH_ROWS
from sim.agents.planner.duel.kernels.lanes import WIDTH
from sim.agents.planner.duel.kernels.layout import NEUTRAL, SQUARE, Model
from sim.agents.planner.duel.kernels.learning import learn
from sim.agents.planner.duel.kernels.network import OUTPUT
from sim.agents.planner.duel.kernels.playouts import play_out
from sim.agents.planner.duel.modelling import LandWar, takers_of
from sim.agents.planner.duel.tactics import NO_LOG, mind_of, playouts, table, workspace
from sim.agents.planner.kernels.layout import FAR, NONE, Records
from sim.engine import Position

ROUND = 64  # games for each step
_MOST_STARTS = 5000
_OPENINGS, _MIDDLES = 0.4, 0.5  # the share of starts left as they are, and of the rest that are mid-game
_VEILED = 0.15  # the share played without knowing who leads, as under fog
_LAND = 150  # cells
_LONGEST = 80  # plies
_QUESTIONS = 4000  # in a game, at most
_STEP, _DECAY, _MEMORY = 0.005, 0.02, 0.9
_CURIOSITY = 0.005, 0.0005  # at first and at last


def _start(state: Position, dice: random.Random) -> Model:
    model = LandWar(state, takers_of(state)).model
    if dice.random() < _OPENINGS and not state.knowledge:
        return model
    kinds, is_middle = model.takers[1:], dice.random() < _MIDDLES
    pattern = kinds[[dice.randrange(len(kinds))]] if dice.random() < 0.5 else model.takers[:1]
    land = _land(state, model, dice.randint(12, _LAND) if is_middle else _LAND, dice)
    cells, wanted = list[int](), dice.randint(7, 12)
    for cell in land:
        if len(cells) < wanted and all(state.terrain.grid.distance(cell, each) > 2 for each in cells):
            cells.append(cell)
    holdings = model.holdings[[dice.randrange(len(model.holdings)) for _ in cells]]
    holdings["cell"], holdings["period"] = cells, holdings["period"] * pattern["worth"]
    posts = _middle(holdings, land, dice) if is_middle else _opening(holdings, state)
    takers = np.concatenate([pattern, kinds[[dice.randrange(len(kinds)) for _ in posts]]]).astype(kinds.dtype)
    takers["side"], takers["cell"] = zip((0, NONE), *posts, strict=True)
    takers["left"], war = takers["ticks"], model.war
    war["plies"] = dice.randint(4, _LONGEST) if is_middle else _LONGEST
    war["count"], war["veiled"] = len(takers), dice.random() < _VEILED
    return model._replace(
        squares=np.zeros(len(model.squares), SQUARE), holdings=holdings, takers=takers,
        fields=goal_fields(state, 0, cells, kinds["costs"].tolist()),
    )  # fmt: skip


def _land(state: Position, model: Model, size: int, dice: random.Random) -> list[int]:
    """The cells nearest to some holding that every taker can get to, shuffled."""
    classes, centre = model.takers["costs"].tolist(), dice.choice(model.holdings["cell"].tolist())
    ticks = goal_fields(state, 0, [centre], classes)[classes, :, 0]
    turns = (ticks * model.takers["speed"][:, None]).max(axis=0)
    land = [cell for cell in turns.argsort(kind="stable")[:size].tolist() if turns[cell] < FAR]
    dice.shuffle(land)
    return land


def _opening(holdings: Records, state: Position) -> list[tuple[int, int]]:
    """Give each side one holding. Returns the side and cell of each taker."""
    cells = holdings["cell"].tolist()
    rival = max(cells[:5], key=lambda cell: state.terrain.grid.distance(cell, cells[0]))
    holdings["owner"] = [0 if cell == cells[0] else 1 if cell == rival else NEUTRAL for cell in cells]
    holdings["wait"] = holdings["period"] + (holdings["owner"] == 1)
    return [(0, cells[0]), (1, rival)][: len(cells)] * 3


def _middle(holdings: Records, land: list[int], dice: random.Random) -> list[tuple[int, int]]:
    """As `_opening`, but with anyone anywhere, and often far more on one side."""
    holdings["owner"] = [dice.choice((0, 0, 1, 1, NEUTRAL)) for _ in holdings]
    holdings["wait"] = [dice.randint(1, int(period) + 1) for period in holdings["period"].tolist()]
    share, free = dice.random(), [cell for cell in land if cell not in holdings["cell"]]
    return [(int(dice.random() < share), cell) for cell in free[: dice.randint(2, 4 + len(free) // 8)]]


def blank(seed: int) -> Records:
    """Weights that know nothing."""
    values = np.random.RandomState(seed).uniform(-0.1, 0.1, (WORTH_ROWS + TACTICS_ROWS, WIDTH))
    for base in (0, WORTH_ROWS):
        values[base + OUTPUT] *= 2
        values[base + GATES : base + WORTH_ROWS] *= 4
    return table(values)


def score(model: Model, one: Records, other: Records, games: int) -> float:
    """The share of games that the first weights win, with each moving first in half."""
    shares = []
    for first, second in ((one, other), (other, one)):
        start = model._replace(war=model.war.copy())
        start.war["rival"] = TACTICS_ROWS
        mind = mind_of(table(np.concatenate([first, second[WORTH_ROWS:]])))
        results = playouts(start, mind, np.arange(games // 2), start.war["plies"][0])[:, 0]
        shares.append(np.sign(results).mean())
    return float(0.5 + (shares[0] - shares[1]) / 4)


def fitted(states: Sequence[Position], rounds: int, seed: int) -> Iterator[Records]:
    """The weights after each round, by Adam. The steps shrink to nothing, so a longer run is another run."""
    dice, weights = random.Random(seed), blank(seed)
    starts = [_start(dice.choice(states), dice) for _ in range(min(rounds, _MOST_STARTS))]
    for start in starts:
        start.war["heat"] = 1
    games = [(start, workspace(start)) for start in starts]
    mind, gradient, found = mind_of(weights, _QUESTIONS), table(np.zeros_like(weights)), np.empty((1, 2))
    mean, square, warmth = np.zeros_like(weights), np.zeros_like(weights), 0.0
    for number in range(rounds):
        left = 1 - number / rounds
        curiosity = _CURIOSITY[1] + (_CURIOSITY[0] - _CURIOSITY[1]) * left
        gradient[:] = 0
        for _ in range(ROUND):
            start, model = dice.choice(games)
            seeds = np.array([dice.getrandbits(62)])
            play_out(start, model, mind, seeds, start.war["plies"][0], NO_LOG, found)
            learn(mind, model.war["asked"][0], found[0, 0], _MEMORY, curiosity, gradient)
        mean += 0.1 * (gradient - mean)
        square += 0.005 * (gradient * gradient - square)
        warmth += 0.005 * (1 - warmth)
        weights += _STEP * left * (mean / (np.sqrt(square / warmth) + 0.01) - _DECAY * weights)
        yield weights
