"""The libraries' own checks, for each ruleset, under fog, and for each way of starting."""

import copy
from functools import partial

import gymnasium
import pytest
from gymnasium.utils.env_checker import check_env
from pettingzoo.test import api_test, seed_test

import sim.envs
from tests.kit.worlds import SALT_ROAD

BUNDLED = [
    "river-crossing",
    "new-guinea-1942",
    "empire-duel",
    "empire-islands",
    "moscow-1941",
    "stones-river-1862",
]
SCENARIOS = {
    **{name: partial(str, name) for name in BUNDLED},
    "salt-road": lambda: SALT_ROAD / "raid.toml",
    "varied set-ups": lambda: sim.envs.varied_setups("river-crossing", 2),
    "suite tasks": lambda: sim.envs.suite_tasks(0, count=1),
}


@pytest.mark.filterwarnings("ignore:We recommend agents to be named", "ignore:Action mask numpy array is all")
@pytest.mark.parametrize("observation", ["planes", "compact"])
@pytest.mark.parametrize("scenario", SCENARIOS)
def test_pettingzoo_accepts_it(scenario, observation):
    world = sim.envs.env(SCENARIOS[scenario](), observation=observation, shaping=0.1)
    seed_test(partial(copy.deepcopy, world), num_cycles=15)
    api_test(world, num_cycles=200 if scenario == "river-crossing" else 20)


@pytest.mark.parametrize("observation", ["planes", "compact"])
@pytest.mark.parametrize("scenario", SCENARIOS)
def test_gymnasium_accepts_it(scenario, observation):
    env = gymnasium.make(
        "sim.envs:hexsim/Solo-v0",
        scenario=SCENARIOS[scenario](),
        opponent="random",
        render_mode="ansi",
        observation=observation,
    )
    check_env(env.unwrapped, skip_render_check=scenario != "river-crossing")
