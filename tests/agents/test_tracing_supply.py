"""The planner traces supply in a kernel of its own. With no unit moved, it must agree with the referee."""

import numpy as np
import pytest

import sim
from sim.agents.planner.kernels.supplying import supply_value
from sim.agents.planner.plans import drafted
from sim.agents.planner.stakes import Stakes
from sim.agents.planner.weights import Weights
from sim.engine import supplied_set, suppose
from sim.game.questions import position_of
from sim.paths.cellsets import unpack
from tests.game.test_supply_relay import random_position

MODELLED = ["enemy-units", "enemy-control", "uncontrolled", "zones"]


def by_the_referee(state):
    """A plan takes the hexes that its units stand in."""
    held = np.zeros(len(state.control), bool)
    held[[state.at[unit] for unit in state.forces[state.phasing]]] = True
    return suppose(state, control=(state.phasing, held))


def drafting_of(state):
    stakes = Stakes(state, state.phasing, Weights())
    drafting = drafted(stakes, stakes.friends, (), lambda drafting: None)
    supply_value(drafting.draft, drafting.ground, drafting.lines)
    return drafting


def test_it_finds_our_supply_under_random_rules():
    spread = 0
    for seed in range(0, 400, 2):
        state = by_the_referee(random_position(seed, obstacles=MODELLED)[1])
        expected = unpack(supplied_set(state, 0), len(state.control))
        assert np.array_equal(drafting_of(state).ground.scratch[0] >= 0, expected), seed
        spread += expected.sum() > 10
    assert spread > 50


@pytest.mark.parametrize("name", ["river-crossing", "north-china-1937", "barbarossa-1941", "new-guinea-1942"])
def test_it_finds_both_sides_supply_in_play(name):
    game, agent, starved = sim.load(name, seed=4), sim.make_agent("greedy"), 0
    while not game.over:
        state = position_of(game)
        is_fresh = state.phase.marches and not (state.task or any(state.has_moved) or state.phase.exploits)
        if is_fresh and all(state.forces):
            drafting = drafting_of(state)
            ours, theirs = (
                unpack(supplied_set(state, side), len(state.control))
                for side in (state.phasing, 1 - state.phasing)
            )
            places = [state.at[unit] for unit in drafting.ours]
            assert np.array_equal(drafting.ground.scratch[0][places] >= 0, ours[places])
            battles = drafting.draft.battles
            assert np.array_equal(battles["cut"] == 0, theirs[battles["cell"]])
            starved += not ours[places].all()
        game.apply(agent.act(game.observe(game.side)))
    assert starved or name == "new-guinea-1942"
