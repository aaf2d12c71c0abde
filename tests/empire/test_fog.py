"""What a side sees, and what happens when it meets what it could not."""

import pickle

import numpy as np
import pytest

import sim
from sim.engine.fog.redaction import known_to
from sim.engine.fog.sight import cells_seen
from sim.engine.overlays.control import holdings_of
from sim.engine.state.state import State
from sim.game.questions import position_of
from tests.empire.fields import AIR, SEA, at, counter, field, fought, moving, next_turn, variant
from tests.empire.worlds import played, random_world


def seen(game, side="red"):
    return [id for id, unit in game.observe(side).units.items() if unit.side != side]


def test_without_fog_every_square_and_unit_is_shown():
    view = field("~~~~B", "r transport 1", "b1 submarine 4", "b2 armor 5").observe("red")
    assert (list(view.units), view.explored.all()) == (["r", "b1", "b2"], True)


def test_fog_and_the_advanced_game_are_the_defaults():
    game = field(".m..", "r armor 1", conditions={})
    assert (list(game.reach("r")), game.observe("red").explored.all()) == ([at(1)], False)


def test_units_are_seen_only_while_in_sight():
    game = field(".......", "r fighter 1", "b infantry 6", fog=True)
    sightings = [seen(game) for column in (3, 4, 3) if game.apply(sim.Move("r", at(column)))]
    assert sightings == [[], ["b"], []]


def test_a_city_sees_two_squares():
    assert seen(field("R...", "b1 infantry 3", "b2 infantry 4", fog=True)) == ["b1"]


def test_a_move_explores_along_its_whole_way():
    game = field("....... ....... ....... .......", "r fighter 1", fog=True)
    game.apply(sim.Move("r", at(7), via=[at(column) for column in range(2, 7)]))
    assert game.observe("red").explored.sum(axis=1).tolist() == [7, 7, 7, 0]


def test_a_captured_city_explores_round_itself():
    game, _ = fought(field(".C...", "r infantry 1", fog=True), "r", at(2))
    assert game.observe("red").explored.sum() == 4


def test_cargo_and_what_a_city_holds_are_not_seen():
    units = ["r infantry 2", "b1 armor 1", "bt transport 3", "b2 infantry 3"]
    assert seen(field("B.~", *units, fog=True)) == ["bt"]


def test_cargo_sees_nothing():
    assert seen(field("~~~", "rc carrier 1", "r fighter 1", "b cruiser 3", fog=True)) == []


def test_only_destroyers_cruisers_and_cities_see_submarines():
    seeing = [type for type in SEA + AIR if seen(field("~~", f"r {type} 1", "b submarine 2", fog=True))]
    assert seeing == ["destroyer", "cruiser"]
    assert seen(field("R~~", "b submarine 3", fog=True)) == ["b"]


def test_an_unseen_submarine_cannot_be_attacked_until_a_friend_finds_it():
    game = field("~~~~", "r battleship 1", "b submarine 2", "rd destroyer 4", fog=True)
    with pytest.raises(sim.IllegalAction, match="no enemy is seen"):
        game.apply(sim.Attack(["r"], at(2)))
    game.apply(sim.Move("rd", at(3)))
    assert sim.Attack(["r"], at(2)) in game.legal_actions()


def test_a_city_out_of_sight_is_remembered_as_it_was():
    game = field("....C.", "r fighter 3", "b infantry 6", fog=True)
    game.apply(sim.Move("r", at(1)))
    game, _ = fought(moving(game, "blue"), "b", at(5))
    assert next_turn(game).observe("red").control[0, 4] == -1
    game.apply(sim.Move("r", at(3)))
    assert game.observe("red").control[0, 4] == 1


@pytest.mark.parametrize(
    ("picture", "units", "goal", "end", "left"),
    [
        ("~~.~", ["r destroyer 1"], 4, 2, 1),
        ("..m", ["r armor 1"], 3, 2, 0),
        ("..~", ["r armor 1"], 3, 2, 0),
        ("....C..", ["r fighter 1"], 7, 4, 2),
        (".......", ["r fighter 1", "b infantry 5"], 7, 4, 2),
        ("~~~", ["r battleship 1", "b submarine 2"], 3, 1, 1),
    ],
)
def test_a_plan_takes_the_hidden_as_open_and_stops_at_a_cost_of_one(picture, units, goal, end, left):
    game = field(picture, *units, fog=True)
    assert game.reach("r")[at(goal)] == goal - 1
    events = game.apply(sim.Move("r", at(goal)))
    assert (game.units["r"].at, game.units["r"].move_left) == (at(end), left)
    assert events[-1] == {"event": "stopped", "unit": "r", "hex": at(end), "before": at(end + 1)}


def test_a_reinforcement_is_barred_for_the_turn_by_something_hidden():
    game = field("....", "r infantry 1", counter("r2 infantry 4") | {"arrives": 1}, "b infantry 4", fog=True)
    placing = sim.Place("r2", at(4))
    assert placing in game.legal_actions()
    assert game.apply(placing) == [{"event": "barred", "unit": "r2", "hex": at(4)}]
    assert list(game.legal_actions()) == [sim.EndPhase()]
    assert placing in next_turn(game).legal_actions()


def test_a_witness_hears_only_of_the_hexes_that_it_sees_taken():
    rules = variant(movement={"id": "movement", "in_parts": True})
    game = field("....", "r armor 1", "b infantry 4", fog=True, rules=rules)
    game.apply(sim.Move("r", at(3)))
    told = [
        (event["seen_by"], event["hexes"]) for event in game.history[-1].events if event["event"] == "control"
    ]
    assert told == [(["red"], [at(2), at(3)]), (["blue"], [at(3)])]


def test_a_derived_feature_does_not_tell_of_an_unexplored_neighbour():
    rules = variant()
    rules["move"].append({"id": "sand", "row": "Beach", "when": {"hex": "coastal"}, "add": 1})
    games = [field(picture, "r armor 1", fog=True, rules=rules) for picture in ("..~", "...")]
    assert [game.reach("r")[at(2)] for game in games] == [1, 1]
    games[0].apply(sim.Move("r", at(2)))
    assert games[0].units["r"].move_left == 0


@pytest.mark.parametrize("seed", range(4))
def test_sight_is_the_union_of_what_each_lookout_sees(seed):
    state = position_of(played(random_world(seed), seed, 40))
    grid, cells = state.terrain.grid, np.flatnonzero(state.terrain.present).tolist()
    for side, force in enumerate(state.forces):
        lookouts = [
            (state.at[unit], state.units[unit].kind.sight) for unit in force if state.carrier[unit] < 0
        ]
        lookouts += [(cell, 2) for cell in holdings_of(state, side)]
        expected = [cell for cell in cells if any(grid.distance(cell, post) <= far for post, far in lookouts)]
        assert cells_seen(state, side) == expected
        assert state.knowledge[side].explored[expected].all()
        known = known_to(state, side)
        recounted = State.of(known)
        recounted.recount_all()
        assert (known.stacks, known.holder, known.load) == (
            recounted.stacks,
            recounted.holder,
            recounted.load,
        )


def built_for_blue(picture, seed=0):
    """The ids of blue's units, when each of its cities has been building infantry from the start."""
    orders = {at(column): "infantry" for column, letter in enumerate(picture, 1) if letter == "B"}
    game = field(picture, fog=True, building=orders).copy(seed=seed)
    for _ in range(7):
        next_turn(game)
    return list(game.units)


def test_a_built_units_id_tells_nothing_of_its_city_or_the_dice():
    (first,) = built_for_blue("B.....")
    assert built_for_blue("....B.", seed=5) == [first]
    assert len(set(built_for_blue("B.B.B.")) - {first}) == 2


def test_built_units_keep_the_ids_that_stored_logs_call_them_by():
    assert built_for_blue("B") == ["blue-infantry-b283"]


def test_a_sample_plays_on_after_war_on_a_neutral_that_is_unexplored():
    rules = variant(neutrals={"row": "Neutrals"}, regions=["near", "far"])
    regions = {"near": ["0301"], "far": ["0801"]}
    units = "r1 infantry 2", "b1 infantry 11"
    game = moving(field("R..........B", *units, fog=True, rules=rules, regions=regions, neutral=[*regions]))
    game.apply(sim.DeclareWar("far"))
    guess = game.observe("red").sample(1)
    assert "neutral near" in str(guess.why_not("r1", "0301"))
    assert "neutral near" in str(pickle.loads(pickle.dumps(guess.observe("red"))).why_not("r1", "0301"))


def test_a_sample_has_the_neutral_regions_though_nothing_is_explored():
    rules = variant(neutrals={"row": "Neutrals"}, regions=["far"])
    regions = {"far": ["0801"]}
    units = [counter("r1 infantry 2") | {"arrives": 2}, "b1 infantry 11"]
    game = field("...........B", *units, fog=True, rules=rules, regions=regions, neutral=["far"])
    assert not game.observe("red").explored.any()
    assert next_turn(game.observe("red").sample(1)).turn == 2
