"""The network's weights, and playing the model with them. The file of weights is made by:

python -m sim.agents.planner.fitting 800000 empire-duel empire-duel empire-duel empire-duel empire-islands
"""

from functools import cache
from pathlib import Path

import numpy as np

from sim.agents.planner.duel.kernels.lanes import WIDTH
from sim.agents.planner.duel.kernels.layout import MOST_OPTIONS, MOST_SITES, QUESTION, Mind, Model
from sim.agents.planner.duel.kernels.playouts import play_out
from sim.agents.planner.kernels.layout import Floats, Records, copied
from sim.paths.compiling import aligned

FILE = Path(__file__).with_name("tactics.npy")
NO_LOG = np.empty((0, 3), np.int32)
_RECRUITS = 4  # for each holding


def table(values: Records) -> Records:
    """A copy whose rows start on cache lines."""
    rows = aligned(2 * values.size).view(np.float32).reshape(-1, WIDTH)
    rows[:] = values
    return rows


@cache
def fitted_weights() -> Records:
    return table(np.load(FILE, allow_pickle=False))


def mind_of(weights: Records, kept: int = 0) -> Mind:
    """It keeps the first `kept` questions of a playout."""
    return Mind(weights, table(np.zeros((MOST_SITES + MOST_OPTIONS, WIDTH))), np.zeros(kept + 1, QUESTION))


def workspace(model: Model) -> Model:
    """Where a model can be played out, with room for the takers that will be built."""
    takers = np.zeros(len(model.takers) + _RECRUITS * len(model.holdings), model.takers.dtype)
    return model._replace(war=copied(model.war), holdings=copied(model.holdings), takers=takers)


def playouts(model: Model, mind: Mind, seeds: Records, plies: int) -> Floats:
    """`[seed]`: the worth to side 0 after some plies, and how much of that was luck."""
    found = np.empty((len(seeds), 2))
    play_out(model, workspace(model), mind, seeds, plies, NO_LOG, found)
    return found


def decide(model: Model, mind: Mind, most: int, seed: int = 0) -> list[list[int]]:
    """Make up to `most` of side 0's decisions in the model itself, short of any duel. Returns their log."""
    log = np.empty((most, 3), np.int32)
    play_out(model, model, mind, np.array([seed]), 1, log, np.empty((1, 2)))
    rows: list[list[int]] = log[: model.war["logged"][0]].tolist()
    return rows
