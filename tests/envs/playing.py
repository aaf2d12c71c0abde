import numpy as np

from sim.envs import PolicyAgent
from tests.positions import scenario, unit

RACE = scenario(
    "war-of-the-suns",
    (1, 6),
    [unit("r1", "infantry", "4-2", "0101"), unit("b1", "infantry", "2-2", "0106")],
    turns=1,
    victory={"objectives": {"0102": 3, "0106": 1}},
)


def any_pick(observation, chance):
    return chance.choice(np.flatnonzero(observation["action_mask"]).tolist())


def same(one, other):
    return one.keys() == other.keys() and all(np.array_equal(one[key], other[key]) for key in one)


class Hasty(PolicyAgent):
    def __init__(self):
        super().__init__(lambda seen: seen["action_mask"].argmax(), observation="compact")
