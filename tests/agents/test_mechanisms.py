"""Obligations, fire, overruns, replacements, exits and victory terms."""

import random

import pytest

import sim
from sim.agents.greedy import GreedyAgent
from sim.agents.simple import RandomAgent
from tests.agents.playing import of_kind, play, play_turn
from tests.kit.worlds import SALT_ROAD, civil_war, east_front, mixed
from tests.positions import position, unit
from tests.thorough import how_many

GRAY, MOSCOW, SALT = "blue-and-gray", "battle-for-moscow", str(SALT_ROAD / "rules.toml")


@pytest.mark.parametrize("world", [civil_war, east_front, mixed])
def test_it_plays_random_rulesets_legally_to_the_end_whoever_meddles(world):
    for seed in range(how_many(4, 150)):
        game, agent, meddler, dice = world(seed), GreedyAgent(), RandomAgent(seed), random.Random(seed)
        while not game.over:
            player = meddler if dice.random() < 0.2 * (seed % 2) else agent
            game.apply(player.act(game.observe(game.side)))
            assert game.decisions < 3000


def test_a_weak_unit_soaks_off_so_that_the_strong_ones_attack_at_good_odds():
    reds = [unit("r1", "infantry", "9-6", "0202"), unit("r2", "infantry", "1-6", "0402")]
    blues = [unit("b1", "infantry", "2-6", "0203"), unit("b2", "infantry", "2-6", "0303")]
    game = position(GRAY, (5, 6), reds + blues, victory={"losses": 1})
    attacks = of_kind("attack", play_turn(game))
    assert {(attack.units, attack.hex) for attack in attacks} == {(("r1",), "0203"), (("r2",), "0303")}


def test_guns_fire_from_a_distance_in_support():
    reds = [unit("r1", "infantry", "2-6", "0104"), unit("r-guns", "artillery", "10-1", "0101")]
    game = position(GRAY, (1, 7), [*reds, unit("b1", "infantry", "2-6", "0105")], victory={"losses": 1})
    (attack,) = of_kind("attack", play_turn(game))
    assert "r-guns" in attack.units
    assert game.board.distance(game.units["r-guns"].at, "0105") in (2, 3)


@pytest.mark.parametrize("declaring", [False, True])
def test_it_fights_every_battle_that_pays_whether_or_not_they_must_be_declared(declaring):
    reds = [unit(f"r{n}", "infantry", "12-4", f"0{n}01", traits=["german"]) for n in (1, 7)]
    blues = [unit(f"b{n}", "infantry", "2-4", f"0{n}02", traits=["soviet"]) for n in (1, 7)]
    game = position(
        MOSCOW, (7, 5), reds + blues, conditions={"declare_battles": declaring}, victory={"losses": 1}
    )
    play_turn(game)
    assert sum(event["event"] == "battle" for each in game.history for event in each.events) == 2


def test_infantry_that_cannot_move_before_combat_closes_up_the_turn_before():
    units = [unit("r1", "infantry", "12-4", "0301", traits=["german"])]
    game = position(MOSCOW, (5, 6), [*units, unit("b1", "infantry", "2-4", "0304")], victory={"losses": 1})
    play_turn(game)
    assert game.board.distance(game.units["r1"].at, "0304") == 1


def test_it_spends_a_replacement_on_the_step_that_adds_most():
    units = [
        unit("r-small", "infantry", "4-4", "0101", reduced=3, damage=1),
        unit("r-large", "infantry", "9-4", "0102", reduced=4, damage=1),
    ]
    game = position(
        MOSCOW,
        (1, 5),
        units,
        side={"red": {"replacements": 1}},
        supply={"red": {"unlimited": ["0101"]}},
        opens={"phase": "replacement"},
    )
    assert of_kind("replace", play_turn(game)) == [sim.Replace("r-large", "0102")]


def test_it_overruns_a_weak_unit():
    units = [unit("r1", "tanks", None, "0101"), unit("b1", "hq", None, "0103")]
    game = position(SALT, (1, 6), units, regions={"far-edge": ["0106"]}, victory={"objectives": {"0106": 3}})
    agent = GreedyAgent()
    while game.phase != "combat":
        game.apply(agent.act(game.observe(game.side)))
    assert of_kind("attack", [decision.action for decision in game.history])


@pytest.mark.parametrize(("points", "leaves"), [(1, True), (-1, False)])
def test_it_marches_to_a_far_exit_only_if_leaving_scores(points, leaves):
    term = {"row": "out", "side": "red", "points": points, "for_each": {"units": {}, "that_are": "exited"}}
    game = position(
        SALT, (1, 20), [unit("r1", "rifles", None, "0101")], regions={"far-edge": ["0120"]},
        side={"red": {"raiding": True}}, victory={"terms": [term]}, turns=9,
    )  # fmt: skip
    assert ("r1" not in play(game).game.units) == leaves


@pytest.mark.parametrize(
    "count", [{"hexes": {"controlled": True}, "at": ["0118"]}, {"units": {}, "at": ["0117", "0118"]}]
)
def test_it_reads_a_way_to_win_that_names_no_objective(count):
    wins = [{"row": "there", "side": "red", "when": {"count": count}}]
    game = position(
        GRAY, (1, 18), [unit("r1", "infantry", "4-6", "0101")], victory={"wins": wins, "otherwise": "draw"}
    )
    assert play(game).winner == "red"


@pytest.mark.parametrize("seat", [0, 1])
def test_it_beats_random_on_the_salt_road(seat):
    game, agents = sim.load(SALT_ROAD / "raid.toml", seed=1), [RandomAgent(1)]
    agents.insert(seat, GreedyAgent())
    assert play(game, *agents).winner == game.sides[seat]
