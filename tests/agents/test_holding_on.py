"""Small positions in which one side need only keep what it has."""

import pytest

import sim
from tests.agents.playing import after, invented, wins
from tests.positions import box, chain, column, foot, lake, position

SUNS, WAR, MOSCOW = "war-of-the-suns", "world-at-war", "battle-for-moscow"
both = pytest.mark.parametrize("agent", ["greedy", "search"])


def places(game):
    return sorted(each.at for each in game.units.values() if each.side == "red")


def river_line(rules, ours, theirs, holder, home):
    """Seven units a side. The `holder` has the west bank, and the other may have a `home` worth a point."""

    def corps(id, at, nation):
        extra = {"reduced": 2, "traits": [nation]} if rules == MOSCOW else {}
        return foot(id, "4-4", at, **extra)

    units = [corps(f"r{n}", at, "german") for n, at in enumerate(column(1, 7, ours))]
    units += [corps(f"b{n}", at, "soviet") for n, at in enumerate(column(1, 7, theirs))]
    river = [f"05{row:02d}-06{far:02d}" for row in range(1, 8) for far in (row - 1, row) if far]
    other = "blue" if holder == "red" else "red"
    objectives = {"0202": 3, "0206": 3, "0104": 3} | dict.fromkeys(home, 1)
    return position(
        rules, (13, 7), units, hexsides={"river" if rules == MOSCOW else "small-river": river}, turns=6,
        control={holder: box(1, 5, 1, 7), other: home},
        victory={"objectives": objectives, "bonus": {other: 7}},
    )  # fmt: skip


@both
@pytest.mark.parametrize("home", [[], ["1304"]])
def test_it_stays_behind_its_river_when_it_is_ahead_and_no_stronger(agent, home):
    assert max(places(after(1, river_line(MOSCOW, 5, 11, "red", home), agent))) < "0600"


@pytest.mark.parametrize("home", [[], ["1304"]])
def test_a_side_that_is_behind_masses_to_force_the_river(home):
    wins(river_line(SUNS, 11, 5, "blue", home), "greedy")


def test_a_strong_unit_does_not_let_the_enemy_walk_round_it_to_a_weak_garrison():
    units = [foot("r1", "8-4", "0404"), foot("r2", "1-0", "0504"), foot("b1", "6-3", "1104")]
    victory = {"objectives": {"0504": 5}, "bonus": {"blue": 1}}
    game = position(WAR, (15, 7), units, control={"red": box(1, 7, 1, 7)}, turns=6, victory=victory, seed=0)
    wins(game, "greedy", against="greedy")


def town_and_two_raiders():
    units = [foot("r1", "9-4", "0505"), foot("b1", "2-4", "0605"), foot("b2", "5-4", "0305")]
    victory = {"objectives": {"0505": 10}, "bonus": {"blue": 4}, "losses": 1}
    return position(SUNS, (9, 9), units, hexes={"small-city": ["0505"]}, turns=5, victory=victory)


@both
def test_a_lone_garrison_does_not_advance_out_of_its_city_with_an_enemy_two_hexes_off(agent):
    assert places(after(1, town_and_two_raiders(), agent)) == ["0505"]


def the_only_pass():
    units = [foot("r1", "9-4", "0605"), foot("b1", "3-4", "0705"), foot("b2", "3-4", "0706")]
    return position(
        SUNS, (11, 9), units, hexes=lake(6, 9, "0605"), control={"red": box(1, 6, 1, 9)}, turns=6,
        victory={"objectives": {"0202": 3, "0208": 3}, "bonus": {"blue": 4}},
    )  # fmt: skip


@both
def test_the_guard_of_the_only_pass_does_not_sally_out_of_it(agent):
    assert places(after(1, the_only_pass(), agent)) == ["0605"]


def bait():
    units = [foot("r1", "8-4", "0506"), foot("b1", "1-1", "0903"), foot("b2", "2-6", "0111")]
    victory = {"objectives": {"0506": 10}, "bonus": {"blue": 3}, "losses": 1}
    return position(SUNS, (15, 11), units, turns=6, victory=victory)


@both
def test_a_lone_garrison_does_not_chase_one_point_further_than_it_can_get_back_from(agent):
    game = after(1, bait(), agent)
    assert game.board.distance(game.units["r1"].at, "0506") <= 4


def test_on_its_last_turn_a_winning_side_does_not_offer_a_unit_for_a_spare_point():
    units = [foot("r", "3-5", "1203"), foot("b1", "8-3", "1603"), foot("b2", "8-3", "1603")]
    victory = {"objectives": {"1403": 1}, "losses": 1, "bonus": {"red": 2}}
    wins(position(invented(), (24, 5), units, turns=1, victory=victory), "greedy", "greedy")


@pytest.mark.parametrize(
    ("name", "turn", "hex"), [("river-crossing", 2, "0808"), ("barbarossa-1941", 2, "1619")]
)
def test_no_garrison_walks_out_in_the_opening_for_the_enemy_to_walk_in(name, turn, hex):
    for seed in range(4):
        game, agent = sim.load(name, seed), sim.make_agent("greedy")
        while game.turn < turn:
            game.apply(agent.act(game.observe(game.side)))
        assert any(each.at == hex and each.side == game.sides[1] for each in game.units.values())


def railhead(*more):
    """Red could take 0314, but blue's railroad runs down column 5 to red's city."""
    units = [foot("r1", "4-4", "0514"), foot("b1", "2-2", "0501"), *more]
    return position(
        "war-of-the-suns", (9, 16), units, hexsides={"railroad": chain(1, 14, 5)}, turns=1,
        control={"red": box(4, 9, 3, 16), "blue": ["0314"]}, side={"blue": {"rail_capacity": 1}},
        victory={"objectives": {"0514": 9, "0314": 2, "0916": 7}},
    )  # fmt: skip


def test_a_garrison_stays_where_the_enemy_could_come_by_rail():
    assert after(1, railhead(), "greedy").units["r1"].at in column(2, 14, 5)


def test_a_garrison_is_free_to_go_when_a_friend_blocks_the_railroad():
    assert after(1, railhead(foot("r2", "9-0", "0508")), "greedy").units["r1"].at == "0314"
