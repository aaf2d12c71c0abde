"""The compiled model of duels, against the referee."""

import numpy as np
import pytest

import sim
from sim.agents.planner.duel.fitting import fitted, margin
from sim.agents.planner.duel.kernels.layout import FREE
from sim.agents.planner.duel.modelling import LandWar, tactics_record, takers_of
from sim.agents.planner.duel.searching import leads
from sim.agents.planner.duel.tactics import Tactics
from sim.game.questions import position_of
from tests.empire.fields import at, field, moving

RECKLESS = Tactics()._replace(duel=99, storm=99)


def model_of(game):
    state = position_of(game)
    return LandWar(state, takers_of(state), (), 0).model


@pytest.mark.parametrize(
    ("picture", "units"),
    [
        ("..~R", ["r infantry 1", "b infantry 2"]),
        (".f~R", ["r infantry 1", "b infantry 2"]),
        (".f~R", ["r armor 1", "b armor 2"]),
        (".B~R", ["r armor 1"]),
        (".C~R", ["r infantry 1"]),
    ],
)
def test_it_wins_a_duel_as_often_as_the_referee_says(picture, units):
    game = moving(field(picture, *units))
    model, tactics = model_of(game), tactics_record(RECKLESS, RECKLESS)
    model.war["plies"] = 1
    found = leads(model, tactics, np.full((4000, len(model.takers)), FREE, np.int32), 1, 1)
    chance = float(game.odds(["r"], at(2)).outcomes["attacker wins"])
    shares = np.unique(found.round(4), return_counts=True)[1] / len(found)
    assert sorted(shares) == pytest.approx(sorted([chance, 1 - chance]), abs=0.03)


def test_fitting_improves_on_blank_tactics():
    game, blank = sim.load("empire-duel"), Tactics(*[0.0] * len(Tactics._fields))
    *_, better = fitted(position_of(game), 60, blank, 1)
    assert margin(model_of(game), better, blank, 200, 2) > 1
    assert margin(model_of(game), Tactics(), better, 200, 2) > 0
