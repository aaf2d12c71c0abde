"""Special moves, and the sets of hexes behind other orders, against searches that take one hex at a time."""

import random
from collections import Counter
from itertools import product

import numpy as np
import pytest

import sim
from sim.engine import Trip
from sim.engine.basing import may_base, open_bases
from sim.engine.combat.attackers import near_the_enemy, targets
from sim.game.questions import position_of
from tests.empire.worlds import load, random_world
from tests.game.ride_worlds import LABELS, RideWorld
from tests.thorough import how_many


@pytest.mark.filterwarnings("ignore::sim.InputWarning")
def test_special_moves_lead_where_a_plain_search_does():
    kinds = Counter()
    for seed in range(how_many(25, 1000)):
        world = RideWorld(seed)
        while not world.game.over:
            if world.game.phase == "movement":
                kinds.update(check_and_move(world))
            else:
                world.game.apply(world.game.legal_actions()[-1])
    assert min(kinds[kind] for kind in ("plain", "dug-in", "landing", "dropping", "refused")) > 0


def check_and_move(world):
    """Yields what came of the special moves that it tried."""
    game, dice = world.game, world.dice
    listed, units = game.legal_actions(), dict(game.units)
    assert [listed[number] for number in range(0, len(listed), 7)] == list(listed)[::7]
    rides = [action for action in listed if isinstance(action, sim.SpecialMove)]
    own = [id for id, counter in units.items() if counter.side == game.side and id not in world.moved]
    for id, move in product(dice.sample(own, min(len(own), 1)), world.moves):
        found = {ride.hex for ride in rides if (ride.unit, ride.by) == (id, move["id"])}
        ends, starts = world.rides(units[id], move)
        is_endless = "ride" in move and "range" not in move["ride"]  # and so leads back to no nearer start
        assert ends - (starts if is_endless else set()) <= found <= ends
        if (hex := dice.choice(LABELS)) not in found:
            with pytest.raises(sim.IllegalAction):
                game.apply(sim.SpecialMove(id, hex, move["id"]))
            yield "refused"
    enemies = {counter.at for counter in units.values() if counter.side != game.side}
    assaults = [ride for ride in rides if ride.hex in enemies]
    action = dice.choice(dice.choice([assaults, rides, rides, listed]) or listed)
    if isinstance(action, sim.SpecialMove):
        state = position_of(game)
        trip = Trip(state, state.index[action.unit], state.scenario.rules.special_moves[action.by])
        world.note(action, units[action.unit], state.label(trip.plan(game.board.cell(action.hex)).ride[0]))
    game.apply(action)
    if isinstance(action, sim.EndPhase):
        world.begin_phase()
    else:
        world.moved.add(action.unit)
        yield from game.units[action.unit].status or ["plain"]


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
