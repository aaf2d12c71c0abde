"""Small positions in which a player would know at once where to go."""

import pytest

import sim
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
@pytest.mark.parametrize(("objective", "turns"), [("0119", 2), ("0114", 4)])
def test_a_reinforcement_enters_on_the_side_of_an_empty_objective(agent, objective, turns):
    units = [foot("r1", "4-4", "entry", arrives=2), foot("b1", "9-4", "0103")]
    regions, victory = {"entry": ["0101", "0120"]}, {"objectives": {objective: 5}}
    wins(position(SUNS, (1, 20), units, regions=regions, turns=turns, victory=victory), agent)


@both
def test_it_keeps_its_garrison_where_the_enemys_reinforcements_are_due(agent):
    units = [foot("r1", "6-4", "0103"), foot("b1", "1-4", "0101", arrives=3)]
    game = position(SUNS, (1, 11), units, turns=3, victory={"objectives": {"0103": 5, "0111": 1}})
    wins(game, agent, "greedy")


def two_passes(width, lake_from, *units, goal="0106"):
    """A lake along row 4, open at both ends."""
    lake = box(lake_from, width - 1, 4, 4)
    return position(
        SUNS, (width, 7), units, hexes={"lake": lake}, turns=12, victory={"objectives": {goal: 5}}
    )


@both
def test_it_does_not_turn_back_at_the_mouth_of_the_open_pass(agent):
    wins(two_passes(10, 2, foot("r1", "4-4", "0102"), foot("b1", "12-4", "0104")), agent)


@both
def test_it_goes_round_a_unit_that_it_outnumbers_but_will_not_attack(agent):
    units = foot("r1", "4-4", "0102"), foot("r2", "4-4", "0102"), foot("b1", "6-4", "0104")
    wins(two_passes(7, 2, *units), agent)


@both
def test_it_gets_past_a_unit_in_the_middle_of_a_wide_pass(agent):
    wins(two_passes(9, 4, foot("r1", "4-4", "0202"), foot("b1", "12-4", "0204"), goal="0207"), agent)


@both
def test_it_stays_in_the_only_pass_when_that_keeps_every_raider_out(agent):
    units = [foot("r1", "9-3", "0506"), foot("b1", "2-4", "0510"), foot("b2", "2-4", "0510")]
    game = position(
        WAR, (9, 12), units, hexes={"lake": box(1, 4, 6, 6) + box(6, 9, 6, 6)},
        control={"red": ["0101", "0901"]}, turns=6,
        victory={"objectives": {"0101": 5, "0901": 5}, "bonus": {"blue": 7}},
    )  # fmt: skip
    wins(game, agent, "greedy")


@pytest.mark.parametrize("seed", range(1, 4))
def test_search_does_not_wander_off_its_only_source_of_supply_early_in_a_long_game(seed):
    units = [*(foot(f"r{n}", "3-3", f"0{n + 3}02") for n in range(4)), unit("b1", "armor", "2-6", "0912")]
    supply, victory = {"red": {"unlimited": ["0501"]}}, {"objectives": {"0524": 9}, "losses": 1}
    game = position(WAR, (9, 25), units, supply=supply, turns=12, victory=victory)
    agents = {"red": sim.make_agent("search", seed), "blue": sim.make_agent("greedy")}
    while game.turn < 6:
        game.apply(agents[game.side].act(game.observe(game.side)))
    assert "0501" in [each.at for each in game.units.values() if each.side == "red"]


def test_it_keeps_its_garrison_where_reinforcements_are_due_two_marches_off():
    units = [foot("r1", "6-4", "0107"), foot("b1", "1-4", "0101", arrives=3)]
    wins(
        position(SUNS, (1, 21), units, turns=4, victory={"objectives": {"0107": 5, "0121": 1}}),
        "greedy",
        "greedy",
    )


def test_a_weak_unit_does_not_walk_up_to_a_strong_one_for_an_objective_that_it_cannot_take():
    units = [foot("r1", "2-4", "0108"), foot("b1", "12-4", "0101")]
    victory = {"objectives": {"0101": 1}, "losses": 1, "bonus": {"red": 2}}
    wins(position(SUNS, (1, 20), units, turns=3, victory=victory), "greedy", "greedy")


def test_a_weak_unit_keeps_running_on_the_last_turn():
    units = [foot("r1", "2-4", "0118"), foot("b1", "12-4", "0413")]
    wins(
        position(WAR, (9, 25), units, turns=1, victory={"losses": 1, "bonus": {"red": 1}}), "greedy", "greedy"
    )


@both
def test_it_does_not_hide_from_a_weak_unit_because_strong_ones_are_far_away(agent):
    units = [
        foot("r1", "8-4", "0501"),
        foot("b1", "1-4", "0510"),
        *(foot(f"b{n}", "12-1", "0130") for n in (2, 3)),
    ]
    wins(position(SUNS, (9, 30), units, turns=6, victory={"losses": 1, "bonus": {"blue": 0.5}}), agent)


@both
def test_two_reinforcements_enter_beside_two_objectives(agent):
    units = [foot(f"r{n}", "4-4", "entry", arrives=2) for n in (1, 2)]
    victory = {"objectives": {"0103": 5, "0118": 5}, "bonus": {"blue": 7}}
    wins(position(SUNS, (1, 20), units, regions={"entry": ["0101", "0120"]}, turns=2, victory=victory), agent)


def test_it_does_not_send_two_units_to_one_empty_objective_and_none_to_the_other():
    units = [foot("r1", "4-4", "0110"), foot("r2", "4-4", "0110")]
    victory = {"objectives": {"0101": 20, "0122": 2}, "bonus": {"blue": 21}}
    wins(position(SUNS, (1, 22), units, turns=3, victory=victory), "greedy")


@both
def test_bombers_strike_a_crippled_transport_two_turns_flight_away(agent):
    game = field(
        "R~~~~~~~ .~~~~~~~ .~~~~~~~ .~~~~~~~", "r1 bomber 1", "r2 bomber 1", "b1 transport 0702 2", turns=6
    )
    assert events(played(game, agent), "duel")


@both
def test_alone_on_a_small_island_under_fog_it_builds_a_transport_in_time(agent):
    victory, units = {"each": {"city": 1}, "bonus": {"blue": 1.5}}, ["r1 infantry 0202", "r2 infantry 0102"]
    game = field("..R~~~.. ...~~~.C ...~~~..", *units, fog=True, turns=60, victory=victory)
    assert "transport" in {each.type for each in played(game, agent).units.values()}
