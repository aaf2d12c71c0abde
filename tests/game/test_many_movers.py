"""Many units' allowances, worked out in groups, against each unit's own."""

import random

import pytest

import sim
from sim.engine.movement import allowance
from sim.game.questions import position_of
from tests.game.playing import skirmish


@pytest.mark.parametrize("source", [0, 1, 2, 3, "north-china-1937", "barbarossa-1941", "empire-duel"])
def test_grouped_movers_are_each_units_own(source, monkeypatch):
    monkeypatch.setattr(allowance, "_WORTH_GROUPING", 1)
    game, dice = skirmish(source) if isinstance(source, int) else sim.load(source, seed=1), random.Random(1)
    grouped = 0
    while game.decisions < 80 and not game.over:
        state = position_of(game)
        for units in filter(None, state.forces):
            grouped += allowance._by_groups(state, units) is not None
            expected = [list(allowance.mover(state, unit)) for unit in units]
            assert allowance.movers(state, units).tolist() == expected
        game.apply(dice.choice(game.legal_actions()))
    assert grouped
