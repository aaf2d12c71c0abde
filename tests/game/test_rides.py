"""The sets of hexes behind special moves, against searches that take one hex at a time."""

import random

import networkx as nx
import numpy as np
import pytest

import sim
from sim.engine.basing import may_base, open_bases
from sim.engine.combat.attackers import near_the_enemy, targets
from sim.game.questions import position_of
from tests.empire.worlds import load, random_world
from tests.positions import position, unit
from tests.thorough import how_many

LABELS = [f"{column:02d}{row:02d}" for column in range(1, 9) for row in range(1, 9)]
RAIL = {
    "id": "rail", "row": "Rail", "end": {"not": {"hex": "woods"}}, "capacity": "trains",
    "ride": {"steps": {"across": "track"}, "avoid": ["enemy-units", "enemy-control"], "range": "range"},
}  # fmt: skip
RULES = {
    "format": 1, "types": {"foot": {"move": 2}}, "hexes": {"woods": {}}, "hexsides": {"track": {}},
    "side_values": {"trains": 2, "range": 5}, "stacking": [{"row": "Stacking", "set": 1}],
    "special_move": [RAIL],
}  # fmt: skip


def rides_by_search(game, id, track, woods):
    here, theirs = game.units[id].at, 1 - game.sides.index(game.side)
    held = {counter.at: counter.side for counter in game.units.values()}
    closed = {hex for hex in LABELS if game.control[game.board.index(hex)] == theirs}
    closed |= {hex for hex, side in held.items() if side != game.side}
    line = track.subgraph(set(track) - closed)
    reached = nx.single_source_shortest_path_length(line, here, 5) if here in line else ()
    return set(reached) - held.keys() - set(woods)


@pytest.mark.parametrize("seed", range(how_many(4, 100)))
def test_rides_go_where_a_plain_search_does(seed):
    dice, blank = random.Random(seed), position(RULES, (8, 8), [])
    track = nx.Graph(
        (a, b) for a in LABELS for b in blank.board.neighbours(a) if a < b and dice.random() < 0.4
    )
    units = [unit(f"{'rb'[n % 2]}{n}", "foot", None, hex) for n, hex in enumerate(dice.sample(LABELS, 10))]
    woods, sides = dice.sample(LABELS, 8), [f"{a}-{b}" for a, b in track.edges]
    game = position(RULES, (8, 8), units, hexes={"woods": woods}, hexsides={"track": sides}, turns=3)
    moved, trains, ridden = set(), 2, 0
    while not game.over:
        listed = game.legal_actions()
        rides = [action for action in listed if isinstance(action, sim.SpecialMove)]
        own = [id for id, counter in game.units.items() if counter.side == game.side and id not in moved]
        able = own if trains and game.phase == "movement" else []
        expected = {(id, hex) for id in able for hex in rides_by_search(game, id, track, woods)}
        assert {(ride.unit, ride.hex) for ride in rides} == expected
        assert [listed[number] for number in range(len(listed))] == list(listed)
        game.apply(action := dice.choice(rides if rides and dice.random() < 0.3 else listed))
        if isinstance(action, sim.EndPhase):
            moved, trains = set(), 2
        else:
            moved.add(action.unit)
            trains, ridden = trains - (action in rides), ridden + (action in rides)
    assert ridden


def positions(game, every, most):
    dice = random.Random(0)
    while not game.over and game.decisions < most:
        if game.decisions % every == 0:
            yield position_of(game)
        game.apply(dice.choice(game.legal_actions()))


def test_the_open_bases_are_those_where_a_unit_may_be_based():
    answers = set()
    for state in positions(sim.load("new-guinea-1942"), 25, 150):
        for number in [each for force in state.forces for each in force if state.profile[each].pool]:
            for cell in set(np.flatnonzero(state.terrain.present).tolist()) - {state.at[number]}:
                answers.add(answer := may_base(state, number, cell))
                assert open_bases(state, number)[cell] == answer
    assert answers == {True, False}


@pytest.mark.filterwarnings("ignore::sim.InputWarning")
def test_every_unit_with_a_target_is_near_the_enemy():
    found = 0
    for game in (sim.load("river-crossing"), load(random_world(1))):
        for state in positions(game, 3, 150):
            for force in state.forces:
                attackers = {number for number in force if targets(state, number)}
                assert attackers <= set(near_the_enemy(state, force))
                found += len(attackers)
    assert found
