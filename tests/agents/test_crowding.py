"""Small positions in which only a few units or battles can be chosen, so that it matters which."""

import pytest

from tests.agents.playing import after, events, of_kind, play, play_turn, played
from tests.positions import box, column, foot, play_until, position, unit

WAR = "world-at-war"
both = pytest.mark.parametrize("agent", ["greedy", "search"])


def at(game, hex):
    return sorted(each.id for each in game.units.values() if each.at == hex)


def test_the_strongest_units_get_the_only_hex_from_which_to_attack():
    units = [foot("r1", "1-3", "0303"), foot("r2", "1-3", "0303"), foot("b1", "4-3", "0503")]
    units += [foot("r3", "6-3", "0102"), foot("r4", "6-3", "0104")]
    sea = {"ocean": ["0401", "0402", "0404", "0405", "0502", "0504", *column(2, 4, 6)]}
    victory = {"objectives": {"0503": 5, "0102": 2, "0104": 2}}
    game = position(WAR, (6, 5), units, hexes=sea, control={"red": box(1, 4, 1, 5)}, victory=victory, turns=1)
    assert [attack.units for attack in of_kind("attack", play_turn(game))] == [("r3", "r4")]


def strait(units, turns, **more):
    """Two shores, each with two ports that have beaches."""
    hexes = {"ocean": box(2, 4, 1, 5), "port": ["0102", "0104", "0502", "0504"]}
    hexes["beach"] = hexes["port"]
    control = {"red": column(1, 5), "blue": box(5, 7, 1, 5)}
    ships = {side: {"destroyers": 12} for side in ("red", "blue")}
    return position(WAR, (7, 5), units, hexes=hexes, control=control, side=ships, turns=turns, **more)


def test_a_landing_keeps_the_share_of_marines_that_the_rules_ask_for():
    units = [unit("r1", "marine", "4-2", "0102"), unit("r2", "marine", "4-2", "0104")]
    units += [foot("r3", "6-3", "0102"), foot("r4", "6-3", "0104"), foot("b1", "4-3", "0502")]
    game = strait(units, 1, victory={"objectives": {"0502": 6}})
    play_turn(game)
    assert [battle["column"] for battle in events(game, "battle")] == ["1:1"]


@both
def test_a_strong_unit_relieves_a_weak_garrison_that_marines_threaten(agent):
    units = [foot("r1", "2-3", "0102"), foot("r2", "2-3", "0102"), foot("r3", "6-3", "0104")]
    units += [unit("b1", "marine", "4-2", "0502"), unit("b2", "marine", "4-2", "0502")]
    units += [foot(f"b{n}", "1-3", f"070{n}") for n in (3, 4, 5)]
    assert "r3" in at(after(1, strait(units, 1, victory={"objectives": {"0102": 6}}), agent), "0102")


@both
def test_its_last_battle_is_for_the_hex_that_would_win_and_not_for_a_likelier_one(agent):
    units = [foot("b1", "4-3", "0302"), foot("b2", "4-3", "0302")]
    units += [foot("r1", "4-3", "0301"), foot("r2", "4-3", "0301"), foot("r3", "1-3", "0303")]
    victory = {"objectives": {"0301": 6, "0303": 2}, "bonus": {"red": 2}}
    game = position(WAR, (5, 3), units, victory=victory, turns=1)
    play_until(game, "movement", "blue")
    play(game, "passive", agent)
    assert [battle["hex"] for battle in events(game, "battle")] == ["0301"]


def blue_wins(game, agent):
    return all(play(game.copy(seed=seed), "passive", agent).winner == "blue" for seed in range(6))


@both
def test_it_does_not_gamble_where_attrition_would_win(agent):
    units = [foot(f"b{n}", "6-3", f"0{n // 2}02") for n in range(2, 6)]
    units += [foot(f"r{n}", "3-3", f"0{n // 2}01") for n in range(2, 6)]
    victory = {"losses": 1, "bonus": {"red": 1}}
    assert blue_wins(
        position(WAR, (2, 2), units, hexes={"mountain": box(1, 2, 1, 1)}, victory=victory, turns=1), agent
    )


@both
def test_it_does_not_gamble_where_a_small_hex_is_a_sudden_victory(agent):
    units = [foot("b1", "6-3", "0304"), foot("b2", "6-3", "0304")]
    units += [foot("r1", "1-3", "0307"), foot("r2", "6-3", "0301")]
    victory = {"objectives": {"0301": 10, "0307": 1}, "bonus": {"blue": 5, "red": 10}, "sudden": {"blue": 6}}
    assert blue_wins(position(WAR, (5, 7), units, victory=victory, turns=1), agent)


@both
def test_it_does_not_gamble_where_two_empty_hexes_would_win(agent):
    units = [foot("b1", "6-3", "0304"), foot("b2", "6-3", "0304")]
    units += [foot("r1", "4-3", "0301"), foot("r2", "2-3", "0301")]
    victory = {"objectives": {"0301": 10, "0206": 1, "0406": 1}, "bonus": {"blue": 9}}
    game = position(WAR, (5, 7), units, control={"red": ["0206", "0406"]}, victory=victory, turns=1)
    assert blue_wins(game, agent)


@pytest.mark.parametrize(
    ("soaker", "flanks"), [("infantry", "15-6"), ("artillery", "12-6"), ("artillery", "15-6")]
)
def test_it_takes_a_weak_hex_between_strong_ones_by_soaking_off(soaker, flanks):
    units = [foot("r1", "6-6", "0205"), foot("r2", "6-6", "0206"), unit("r3", soaker, "1-6", "0207")]
    units += [foot("b1", "2-6", "0605"), foot("b2", flanks, "0606"), foot("b3", flanks, "0604")]
    game = position(
        "blue-and-gray",
        (11, 9),
        units,
        turns=1,
        sides=["blue", "red"],
        victory={"objectives": {"0605": 10}, "losses": 1},
    )
    battles = {battle["hex"]: battle["attackers"] for battle in events(played(game, "greedy"), "battle")}
    assert battles.pop("0605") == ["r1", "r2"]
    assert [*battles.values()] == [["r3"]]
    assert soaker == "infantry" or "r3" in game.units, "guns can do it from afar"
