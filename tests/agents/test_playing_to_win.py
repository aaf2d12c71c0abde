"""Small positions in which the score, or an unusual victory term, decides what is best."""

import pytest

from tests.agents.playing import events, played, wins
from tests.empire.fields import field
from tests.positions import box, column, foot, position, unit

SUNS = "war-of-the-suns"
RED_LAST = ["blue", "red"]
both = pytest.mark.parametrize("agent", ["greedy", "search"])


@both
def test_it_gambles_on_the_last_move_when_it_would_otherwise_lose(agent):
    units = [foot("r1", "4-4", "0102"), foot("b1", "4-4", "0103")]
    game = position(
        SUNS, (1, 4), units, sides=RED_LAST, turns=1, victory={"objectives": {"0103": 1}, "losses": 1}
    )
    assert events(played(game, agent), "battle")


@both
def test_it_does_not_risk_a_won_game_on_the_last_move(agent):
    units = [foot("r1", "8-4", "0102"), foot("b1", "4-4", "0103")]
    victory = {"objectives": {"0102": 5, "0103": 4}, "losses": 1}
    game = position(SUNS, (1, 4), units, sides=RED_LAST, turns=1, victory=victory)
    assert not events(played(game, agent), "battle")


@both
def test_it_does_not_advance_out_of_a_better_objective_with_an_enemy_at_the_door(agent):
    units = [foot("r1", "12-4", "0102"), foot("b1", "1-4", "0103"), foot("b2", "1-4", "0101")]
    game = position(SUNS, (1, 3), units, turns=1, victory={"objectives": {"0102": 5, "0103": 4}})
    wins(game, agent, "greedy")


@both
def test_it_does_not_leave_open_the_hex_that_gives_the_enemy_a_sudden_victory(agent):
    units = [foot("r1", "6-4", "0105"), unit("b1", "cavalry", "2-6", "0101")]
    victory = {"objectives": {"0105": 3, "0109": 8}, "sudden": {"blue": 3}}
    game = position(SUNS, (1, 9), units, turns=3, victory=victory)
    wins(game, agent, "greedy")


@both
def test_it_does_not_hand_the_enemy_five_points_to_take_six_from_nobody(agent):
    units = [foot("r1", "4-4", "0105"), foot("b1", "1-4", "0101")]
    game = position(
        SUNS, (1, 9), units, turns=1, victory={"objectives": {"0105": 5, "0109": 6}, "bonus": {"blue": 2}}
    )
    wins(game, agent, "greedy")


@both
def test_where_units_duel_it_goes_for_the_city_that_scores(agent):
    game = field(
        "C..R....C .........", "r1 infantry 4", "r2 infantry 4", turns=5, victory={"objectives": {"0901": 10}}
    )
    assert "0901" in [duel["hex"] for duel in events(played(game, agent), "duel")]


@both
def test_it_steps_into_the_near_edge_of_a_region_that_scores(agent):
    term = {"row": "over the line", "side": "red", "for_each": {"at": "south", "units": {}}, "points": 1}
    game = position(
        SUNS, (9, 12), [foot("r1", "4-4", "0501")], regions={"south": box(1, 9, 5, 12)}, turns=1,
        victory={"terms": [term]},
    )  # fmt: skip
    wins(game, agent)


@both
def test_it_leaves_room_in_the_hex_for_the_only_unit_that_scores_there(agent):
    units = [unit("r1", "cavalry", "2-4", "0101"), *(foot(f"r{n}", "4-4", "0103") for n in (2, 3, 4))]
    term = {
        "row": "the envoy",
        "side": "red",
        "for_each": {"at": "0107", "units": {"unit": "cavalry"}},
        "points": 5,
    }
    game = position(SUNS, (1, 7), units, turns=6, victory={"terms": [term]})
    wins(game, agent)


@both
def test_it_kills_the_unit_whose_loss_scores(agent):
    units = [foot("r1", "12-4", "0104"), unit("b1", "cavalry", "1-6", "0107"), foot("b2", "2-4", "0101")]
    counted = {"units": {"unit": "cavalry"}, "enemy": True, "that_are": "eliminated"}
    victory = {
        "bonus": {"blue": 3},
        "terms": [{"row": "the general", "side": "red", "for_each": counted, "points": 10}],
    }
    game = position(SUNS, (1, 7), units, turns=1, victory=victory)
    wins(game, agent)


@both
def test_it_leaves_a_region_where_its_units_cost_points(agent):
    term = {"row": "left behind", "side": "red", "for_each": {"at": "north", "units": {}}, "points": -5}
    game = position(
        SUNS, (1, 5), [foot("r1", "4-4", "0102")], regions={"north": column(1, 2)}, turns=3,
        victory={"bonus": {"red": 1}, "terms": [term]},
    )  # fmt: skip
    wins(game, agent)


@both
def test_among_three_sides_it_takes_from_the_leader(agent):
    units = [foot("r1", "12-4", "0104"), foot("b1", "1-4", "0101"), foot("g1", "1-4", "0107", side="green")]
    victory = {"objectives": {"0101": 4, "0107": 3}, "bonus": {"red": 5, "green": 7}}
    game = position(SUNS, (1, 7), units, sides=["blue", "green", "red"], turns=1, victory=victory)
    wins(game, agent)


@both
def test_it_marches_to_the_near_edge_of_a_scoring_region_four_turns_off(agent):
    term = {"row": "over the line", "side": "red", "for_each": {"at": "south", "units": {}}, "points": 1}
    game = position(
        SUNS, (9, 22), [foot("r1", "4-4", "0801")], regions={"south": box(1, 9, 17, 22)}, turns=4,
        victory={"terms": [term]},
    )  # fmt: skip
    wins(game, agent)


@both
def test_it_marches_on_the_unit_whose_loss_scores(agent):
    counted = {"units": {"unit": "cavalry"}, "enemy": True, "that_are": "eliminated"}
    term = {"row": "the general", "side": "red", "for_each": counted, "points": 10}
    units = [foot("r1", "12-4", "0107"), unit("b1", "cavalry", "1-6", "0114")]
    victory = {"objectives": {"0101": 1}, "bonus": {"blue": 3}, "terms": [term]}
    wins(position(SUNS, (1, 14), units, turns=9, victory=victory), agent)


def test_it_steps_up_to_gamble_on_the_last_move_when_it_would_otherwise_lose():
    units = [foot("r1", "4-4", "0101"), foot("b1", "4-4", "0104")]
    game = position(
        SUNS, (1, 5), units, sides=["blue", "red"], turns=1, victory={"objectives": {"0104": 1}, "losses": 1}
    )
    assert events(played(game, "greedy"), "battle")


@both
def test_it_gambles_on_its_own_last_move_though_the_enemy_moves_after(agent):
    units = [foot("r1", "4-4", "0102"), foot("b1", "4-4", "0103")]
    game = position(SUNS, (1, 4), units, turns=1, victory={"objectives": {"0103": 1}, "losses": 1})
    assert events(played(game, agent), "battle")
