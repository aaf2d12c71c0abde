"""Moves that a watcher would call pointless."""

import pytest

import sim
from sim.agents.greedy import GreedyAgent
from sim.agents.planner.stakes import Stakes
from sim.agents.planner.weights import Weights
from sim.game.questions import position_of
from tests.positions import position, unit


def like_swaps(game, agent):
    """The pairs of like units that change places within a phase, and attack nothing in that turn."""
    moves, attackers = {}, set()
    while not game.over:
        action = agent.act(game.observe(game.side))
        if action.kind in ("move", "special-move"):
            mover = game.units[action.unit]
            kind = (game.turn, game.phase, mover.side, mover.type, mover.strength, mover.move)
            moves[kind, mover.at, action.hex] = game.turn, mover.id
        attackers |= {(game.turn, id) for id in getattr(action, "units", ())}
        game.apply(action)
    idle = {move for move, mover in moves.items() if mover not in attackers}
    return [(kind, start, end) for kind, start, end in idle if (kind, end, start) in idle and start < end]


@pytest.mark.parametrize("seed", range(6))
def test_like_units_do_not_change_places(seed):
    assert not like_swaps(sim.load("new-guinea-1942", seed), GreedyAgent(seed, noise=0.5))


@pytest.mark.parametrize(("objective", "adds"), [("0101", True), ("0103", False)])
def test_a_based_unit_makes_an_objective_dearer_but_calls_for_no_guard_elsewhere(objective, adds):
    def prize(*based):
        game = position(
            "world-at-war", (1, 6), [unit("r1", "infantry", "3-3", "0103"), *based],
            hexes={"city": ["0101", "0103"]}, victory={"objectives": {objective: 5}},
        )  # fmt: skip
        return Stakes(position_of(game), 0, Weights()).prize[game.board.cell("0101")]

    assert (prize(unit("r2", "air", "5-8", "0101")) > prize() + 1) == adds
