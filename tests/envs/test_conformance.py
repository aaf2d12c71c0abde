"""The libraries' own checks, for a scenario of each ruleset and one under fog."""

import gymnasium
import pytest
from gymnasium.utils.env_checker import check_env
from pettingzoo.test import api_test, seed_test

import sim.envs

SCENARIOS = ["river-crossing", "new-guinea-1942", "empire-duel", "empire-islands"]


@pytest.mark.filterwarnings("ignore:We recommend agents to be named", "ignore:Action mask numpy array is all")
@pytest.mark.parametrize("observation", ["planes", "compact"])
@pytest.mark.parametrize("scenario", SCENARIOS)
def test_pettingzoo_accepts_it(scenario, observation):
    api_test(
        sim.envs.env(scenario, observation=observation),
        num_cycles=200 if scenario == "river-crossing" else 20,
    )
    seed_test(lambda: sim.envs.env(scenario, observation=observation), num_cycles=15)


@pytest.mark.parametrize("observation", ["planes", "compact"])
@pytest.mark.parametrize("scenario", SCENARIOS)
def test_gymnasium_accepts_it(scenario, observation):
    env = gymnasium.make(
        "sim.envs:hexsim/Solo-v0",
        scenario=scenario,
        opponent="random",
        render_mode="ansi",
        observation=observation,
    )
    check_env(env.unwrapped, skip_render_check=scenario != "river-crossing")
