"""Where the weaker side makes its stand, and the least cut that finds the place against networkx's."""

import random

import networkx as nx
import numpy as np
import pytest

import sim
from sim.agents.greedy import GreedyAgent
from sim.agents.planner.kernels.fronts import ROWS, SPARE, STOCK, find_front
from sim.agents.planner.plans import improve_moves, movers_of
from sim.game.questions import position_of
from sim.paths import CLOSED
from tests.agents.playing import invented, play, play_turn
from tests.positions import column, position, unit

ROWS_OF_MAP = 7


def outnumbered(rules="world-at-war", points=20, enemy="6-3", **more):
    """Red stands in a column behind its objectives, and blue comes from the east."""
    reds = [unit(f"r{n}", "infantry", "3-3", at) for n, at in enumerate(column(1, ROWS_OF_MAP, 4))]
    blues = [unit(f"b{n}", "infantry", enemy, at) for n, at in enumerate(column(1, ROWS_OF_MAP, 11))]
    own = [label for number in range(1, 10) for label in column(1, ROWS_OF_MAP, number)]
    victory = {"objectives": {"0202": points, "0206": points}, "losses": 1}
    parts = {"control": {"red": own}, "victory": victory, "turns": 6} | more
    return position(rules, (12, ROWS_OF_MAP), reds + blues, **parts)


def drafted(game):
    state = position_of(game)
    return GreedyAgent().draft(state, movers_of(state), improve_moves, set())


def front_of(game):
    drafting = drafted(game)
    cells = drafting.draft.cells["front"].nonzero()[0] if drafting.rules[0]["shielding"] else ()
    return sorted(map(position_of(game).label, cells))


def test_the_weaker_side_leaves_no_way_round_its_line():
    game = outnumbered()
    play_turn(game)
    graph = game.graph("b0")
    graph.remove_nodes_from(each.at for each in game.units.values() if each.side == "red")
    assert not nx.has_path(graph, "1104", "0101")


def test_the_line_runs_behind_a_river():
    sides = [f"06{row:02}-07{near:02}" for row in range(1, 8) for near in (row, row + 1) if near <= 7]
    assert front_of(outnumbered(enemy="6-6", hexsides={"river": sides})) == column(1, ROWS_OF_MAP, 6)
    assert front_of(outnumbered(enemy="6-6")) != column(1, ROWS_OF_MAP, 6)


def test_the_line_closes_a_narrow_neck():
    lakes = [label for label in column(1, ROWS_OF_MAP, 7) if label != "0704"]
    assert front_of(outnumbered(hexes={"lake": lakes})) == ["0704"]


@pytest.mark.parametrize("change", [{"enemy": "2-3"}, {"points": 1}])
def test_there_is_no_line_for_the_stronger_side_or_for_worthless_ground(change):
    assert front_of(outnumbered())
    assert not front_of(outnumbered(**change))


def test_a_capital_keeps_its_guard_though_the_front_is_far_off():
    game = sim.load("barbarossa-1941", 1)
    while game.turn < 3:
        play_turn(game)
    moscow = game.board.label(*game.board.index("Moscow"))
    assert any(each.at == moscow and each.type != "air" for each in game.units.values())


def test_a_capital_needs_no_guard_after_the_last_move_of_the_game():
    units = [unit("r", "infantry", "3-1", "2003"), unit("b", "infantry", "3-3", "0101")]
    control, objectives = {"blue": ["0101", "0201"], "red": ["0103"]}, {"0101": 20, "0201": 10, "0103": 3}
    game = position(
        "world-at-war", (20, 3), units, turns=1, control=control, victory={"objectives": objectives}
    )
    play(game, "passive", "greedy")
    assert game.units["b"].at == "0103"


@pytest.mark.parametrize("seed", range(12))
def test_the_front_is_the_least_cut_nearest_the_enemy(seed):
    dice = random.Random(seed)
    lakes = [f"{dice.randint(5, 10):02}{dice.randint(1, ROWS_OF_MAP):02}" for _ in range(dice.randrange(10))]
    game = outnumbered(hexes={"lake": sorted(set(lakes))} if lakes else None)
    drafting, terrain = drafted(game), position_of(game).terrain
    draft, net, graph = drafting.draft, np.zeros((ROWS, 2 * terrain.grid.size), np.int32), nx.DiGraph()
    costs = drafting.ground.costs[draft.units["costs"][-1]]
    for cell in np.flatnonzero(terrain.present).tolist():
        net[SPARE, 2 * cell], net[STOCK, 2 * cell] = dice.randint(1, 40), dice.choice((0, 0, 1, 3, 9))
        net[STOCK, 2 * cell + 1] = dice.randint(1, 90) * (cell in draft.battles["cell"])
        graph.add_edge(2 * cell, 2 * cell + 1, capacity=int(net[SPARE, 2 * cell]))
        graph.add_edge(2 * cell, "sink", capacity=int(net[STOCK, 2 * cell]))
        graph.add_edge("source", 2 * cell + 1, capacity=int(net[STOCK, 2 * cell + 1]))
        ways = [near for way, near in terrain.neighbours(cell) if costs[cell, way] != CLOSED]
        graph.add_edges_from((2 * cell + 1, 2 * near) for near in ways)
    flow, (_, near_the_enemy) = nx.minimum_cut(graph.reverse(), "sink", "source")
    stock = net[STOCK, 1::2].sum()
    find_front(draft, drafting.ground, net)
    assert stock - net[STOCK, 1::2].sum() == flow
    cut = [
        node // 2 for node in near_the_enemy - {"source"} if not node % 2 and node + 1 not in near_the_enemy
    ]
    assert draft.cells["front"].nonzero()[0].tolist() == sorted(cut)


@pytest.mark.parametrize(("stacking", "cover", "has_front"), [(2, 1, True), (2, 6, False), (1, 6, True)])
def test_a_thin_line_is_given_up_for_stacks_in_strong_towns(stacking, cover, has_front):
    rules = invented(
        stacking=[{"row": "Stacking", "set": stacking}],
        defense=[{"row": "Town", "when": {"hex": "town"}, "multiply": cover}],
    )
    assert bool(front_of(outnumbered(rules, hexes={"town": ["0202", "0206"]}))) == has_front
