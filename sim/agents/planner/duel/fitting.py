"""Fit the takers' tactics by self-play in the model, with a scenario's holdings scattered in many ways."""

import random
from collections.abc import Iterator

import numpy as np

from sim.agents.planner.distances import goal_fields
from sim.agents.planner.duel.kernels.layout import FREE, Model
from sim.agents.planner.duel.modelling import LandWar, tactics_record, takers_of
from sim.agents.planner.duel.searching import leads
from sim.agents.planner.duel.tactics import Tactics
from sim.agents.planner.kernels.layout import FAR
from sim.engine import Position

ROUND = 16  # games
_NUDGE, _STEP = 0.5, 0.005
_MAPS = 60


def _scattered(state: Position, dice: random.Random) -> Model:
    """The same land and forces. Holdings change places, each with its takers."""
    model = LandWar(state, takers_of(state), (), 0).model
    pattern, before = model.takers[0], model.holdings["cell"].tolist()
    land = np.flatnonzero(model.fields[pattern["costs"], :, 0] * pattern["speed"] < FAR).tolist()
    cells: list[int] = []
    for cell in sorted(land, key=lambda _: dice.random()):
        if len(cells) < len(before) and all(state.terrain.grid.distance(cell, each) > 2 for each in cells):
            cells.append(cell)
    if len(cells) < len(before) or not set(model.takers["cell"][1:].tolist()) <= set(before):
        return model
    model.takers["cell"][1:] = [cells[before.index(cell)] for cell in model.takers["cell"][1:].tolist()]
    model.holdings["cell"] = cells
    return model._replace(fields=goal_fields(state, state.phasing, cells, model.takers["costs"].tolist()))


def margin(model: Model, one: Tactics, other: Tactics, games: int, seed: int) -> float:
    """The first's mean lead, with each moving first in half the games."""
    orders = np.full((games // 2, len(model.takers)), FREE, np.int32)
    first, second = (
        leads(model, tactics_record(*pair), orders, model.war["plies"][0], seed).mean()
        for pair in ((one, other), (other, one))
    )
    return float(first - second) / 2


def fitted(state: Position, rounds: int, start: Tactics, seed: int) -> Iterator[Tactics]:
    """The tactics after each round."""
    dice, values = random.Random(seed), np.array(start)
    models = [LandWar(state, takers_of(state), (), 0).model] * (_MAPS // 4)
    models += [_scattered(state, dice) for _ in range(_MAPS - len(models))]
    for number in range(rounds):
        nudges = np.array([_NUDGE if dice.random() < 0.5 else -_NUDGE for _ in values])
        lead = margin(
            dice.choice(models), Tactics(*values + nudges), Tactics(*values - nudges), ROUND, seed + number
        )
        values += _STEP * (1.5 - number / rounds) * np.sign(nudges) * lead
        yield Tactics(*values.round(2).tolist())
