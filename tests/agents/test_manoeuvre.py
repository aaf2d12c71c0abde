"""Small positions in which a player would know at once where to go."""

import pytest

from tests.agents.playing import events, played, wins
from tests.empire.fields import field
from tests.positions import box, column, foot, position, unit

SUNS, WAR, MOSCOW, GRAY = "war-of-the-suns", "world-at-war", "battle-for-moscow", "blue-and-gray"
both = pytest.mark.parametrize("agent", ["greedy", "search"])


@both
def test_it_goes_round_by_the_open_pass_when_the_near_one_is_held(agent):
    units = [foot("r1", "4-4", "0102"), foot("b1", "12-4", "0104")]
    game = position(
        SUNS, (7, 7), units, hexes={"lake": box(2, 6, 4, 4)}, turns=10, victory={"objectives": {"0106": 5}}
    )
    wins(game, agent)


def test_it_takes_an_empty_objective_rather_than_stare_at_one_that_it_cannot_take():
    units = [foot("r1", "4-4", "0105"), foot("b1", "12-4", "0101")]
    victory = {"objectives": {"0101": 10, "0117": 2}, "bonus": {"red": 9}}
    game = position(SUNS, (1, 17), units, turns=8, victory=victory)
    wins(game, "greedy")


@both
def test_a_weak_unit_with_nothing_to_take_keeps_away_from_a_strong_one(agent):
    units = [foot("r1", "2-6", "0408"), foot("b1", "12-6", "0401")]
    game = position(GRAY, (9, 25), units, turns=3, victory={"losses": 1, "bonus": {"red": 1}})
    wins(game, agent, "greedy")


@both
def test_a_transport_in_port_ferries_troops_over_a_narrow_strait(agent):
    units = ["rt transport 2", "ri1 infantry 0202", "ri2 infantry 0102"]
    game = field(".R~~~.C ..~~~..", *units, turns=20, victory={"each": {"city": 1}, "bonus": {"blue": 1.5}})
    assert events(played(game, agent), "duel"), "nobody crossed in 20 turns"


@both
def test_it_takes_every_empty_objective_along_its_road(agent):
    victory = {"each": {"town": 1}, "bonus": {"blue": 5}}
    game = position(
        SUNS, (1, 9), [foot("r1", "4-4", "0101")], hexes={"town": column(2, 9)}, turns=2, victory=victory
    )
    wins(game, agent)


@both
def test_armor_that_moves_twice_a_turn_sets_out_for_an_objective_that_it_can_reach(agent):
    units = [
        unit("r1", "armor", None, "0105", strength=9, reduced=4, traits=["german"]),
        unit("b1", "infantry", None, "0101", strength=20, reduced=10, traits=["soviet"]),
    ]
    game = position(MOSCOW, (1, 35), units, turns=3, victory={"objectives": {"0135": 5}})
    wins(game, agent)


@both
def test_it_marches_to_the_border_of_a_neutral_that_holds_the_only_objective(agent):
    game = position(
        WAR, (1, 13), [foot("r1", "3-3", "0101")], regions={"land": column(11, 13)}, neutral=["land"],
        turns=8, victory={"objectives": {"0113": 5}},
    )  # fmt: skip
    wins(game, agent)


@both
def test_a_reinforcement_enters_beside_the_empty_objective(agent):
    units = [foot("r1", "4-4", "entry", arrives=2), foot("b1", "9-4", "0103")]
    game = position(
        SUNS,
        (1, 20),
        units,
        regions={"entry": ["0101", "0120"]},
        turns=2,
        victory={"objectives": {"0119": 5}},
    )
    wins(game, agent)


@both
def test_it_keeps_its_garrison_where_the_enemys_reinforcements_are_due(agent):
    units = [foot("r1", "6-4", "0103"), foot("b1", "1-4", "0101", arrives=3)]
    game = position(SUNS, (1, 11), units, turns=3, victory={"objectives": {"0103": 5, "0111": 1}})
    wins(game, agent, "greedy")
