"""The compiled model of duels against the referee, and its network against plain arithmetic."""

import numpy as np
import pytest

import sim
from sim.agents.planner.duel.fitting import blank, fitted, score
from sim.agents.planner.duel.kernels.layout import MOST_SITES, OPTION_FACTS, SITE_FACTS
from sim.agents.planner.duel.kernels.network import OUTPUT
from sim.agents.planner.duel.modelling import LandWar, takers_of
from sim.agents.planner.duel.searching import searched
from sim.agents.planner.duel.tactics import decide, fitted_weights, mind_of, playouts
from sim.game.questions import cell_number, position_of
from tests.empire.fields import at, counter, field, moving, next_turn


def war_of(game):
    state = position_of(game)
    return LandWar(state, takers_of(state))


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
    war = war_of(game)
    model, cells = war.model, war.model.takers["cell"]
    east = model.war["offsets"][0].tolist().index(cell_number(war.state, at(2)) - cells[1])
    model.war["first"], model.war["first_way"] = 1, east
    luck = playouts(model, mind_of(fitted_weights()), np.arange(4000), 1)[:, 1]
    chance = float(game.odds(["r"], at(2)).outcomes["attacker wins"])
    shares = np.unique(luck, return_counts=True)[1] / len(luck)
    assert sorted(shares) == pytest.approx(sorted([chance, 1 - chance]), abs=0.03)
    assert abs(luck.mean()) < 0.05 * luck.std()


def test_takers_of_one_type_keep_their_own_defenses():
    units = [counter("r1 infantry 1"), counter("r2 infantry 2") | {"defense": 3}]
    war = war_of(moving(field("...B", *units)))
    assert war.model.takers["defense"][1:].tolist() == [float(war.state.defense(0)), 3]
    assert war.state.defense(0) != 3


def test_it_knows_when_a_holding_will_finish_its_taker():
    game = field("R~B", "r infantry 1")
    game.apply(sim.Build(at(1), "armor"))
    waits = []
    while len(game.units) == 1:
        waits.append(war_of(moving(game)).model.holdings["wait"][0])
        next_turn(game)
    assert waits == list(range(12, 0, -1))


def plain_scores(weights, question):
    """In the order of the kernel's sums, so that every bit should agree."""
    rows, common = weights[question["base"] :], question["common"]
    facts = question["site_facts"].reshape(-1, SITE_FACTS)[: question["sites"], : question["depth"]]
    sites = [np.maximum(sum(rows[[*common, *own]]), 0) for own in facts]
    for option in range(question["options"]):
        own = question["option_facts"].reshape(-1, OPTION_FACTS)[option] if question["taker"] else []
        gates = rows[question["gates"].reshape(-1, MOST_SITES)[option, : len(sites)]]
        lanes = np.maximum(sum([*rows[[*common + 1, *own]], *gates * sites]), 0) * rows[OUTPUT]
        while len(lanes) > 1:
            lanes = sum(np.split(lanes, 2))
        yield lanes[0]


def test_the_network_gives_the_same_bits_as_plain_arithmetic():
    mind = mind_of(fitted_weights(), 150)
    playouts(war_of(sim.load("empire-duel")).model, mind, np.array([1]), 80)
    assert {bool(taker) for taker in mind.questions["taker"]} == {False, True}
    for question in mind.questions:
        assert list(plain_scores(mind.weights, question)) == list(question["scores"][: question["options"]])


def test_fitting_improves_on_blank_weights():
    game = field("R...C...B .........", "r infantry 1", "b infantry 9", turns=6)
    *_, better = fitted([position_of(game)], 120, 1)
    model = war_of(game).model
    model.war["heat"] = 1
    assert score(model, better, blank(2), 400) > 0.65
    assert score(war_of(sim.load("empire-duel")).model, fitted_weights(), blank(2), 100) > 0.95


def test_a_neutral_holding_calls_for_two_takers_and_the_enemys_for_all():
    army = [f"r{number} infantry {number}" for number in range(1, 5)]
    wars = [war_of(moving(field(f".....{last}", *army))) for last in "CB"]
    assert [war.state.ids(war.aims()) for war in wars] == [["r3", "r4"], ["r1", "r2", "r3", "r4"]]


@pytest.mark.parametrize("searches", [False, True])
def test_it_storms_a_holding_on_the_last_turn(searches):
    war = war_of(moving(field("R..B. ....C", "r infantry 3", "b infantry 0102", turns=1)))
    log = searched(war.model, 200, 1) if searches else decide(war.model, mind_of(fitted_weights()), 8)
    assert [(war.state.label(step.cell), step.attacks) for step in war.steps(log)] == [(at(4), True)]
