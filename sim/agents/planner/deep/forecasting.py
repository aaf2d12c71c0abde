"""A little network that tells, from the contest for a goal, who will hold it when the game ends.

Its weights are a row for each feature, a row of biases, and a row for the output. `deep.fitting` fits them.
"""

from functools import cache
from pathlib import Path

import numpy as np

from sim.agents.planner.kernels.layout import Floats

FILE = Path(__file__).with_name("forecast.npy")


@cache
def fitted_network() -> Floats:
    network: Floats = np.load(FILE, allow_pickle=False).astype(float)
    return network


def hidden_layer(network: Floats, features: Floats) -> Floats:
    hidden: Floats = np.maximum(features @ network[:-2] + network[-2], 0)
    return hidden


def forecast(network: Floats, features: Floats) -> Floats:
    """For each goal, from -1 if it is sure to be the enemy's to 1 if it is sure to be ours."""
    lean = hidden_layer(network, features) @ network[-1]
    shares: Floats = lean / np.sqrt(1 + lean * lean)  # Unlike tanh, this is the same on every machine.
    return shares
