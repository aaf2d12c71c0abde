"""Games whose units duel, but that have no holdings."""

import pytest

from tests.agents.playing import after, events, of_kind, play, play_turn, played, wins
from tests.positions import box, foot, position, unit

both = pytest.mark.parametrize("agent", ["greedy", "search,budget=100"])


def rules(**more):
    return {
        "format": 1,
        "duel": {},
        "phases": ["movement"],
        "movement": {"in_parts": True},
        "types": {"infantry": {}, "armor": {"hits": 3}},
        "hexes": {"town": {}},
        "regions": ["far"],
        "stacking": [{"row": "Stacking", "set": 1}],
        "defense": [{"row": "Town", "when": {"hex": "town"}, "multiply": 3}],
    } | more


@both
def test_a_unit_makes_for_the_objective_that_is_worth_most(agent):
    game = position(
        rules(), (13, 3), [foot("r1", "3-3", "0602")], turns=2, victory={"objectives": {"0102": 1, "1202": 6}}
    )
    assert played(game, agent).score["red"] == 6


@both
def test_a_term_that_counts_units_in_a_region_is_read(agent):
    term = {"row": "There", "side": "red", "points": 2, "for_each": {"units": {}, "at": ["far"]}}
    units = [foot("r1", "3-3", "0101"), foot("r2", "3-3", "0103")]
    game = position(rules(), (12, 3), units, regions={"far": box(12, 12, 1, 3)}, victory={"terms": [term]})
    assert played(game, agent).score["red"] == 4


def test_a_garrison_stays_in_its_town_and_does_not_sally_at_even_odds():
    units = [foot("r1", "3-3", "0302"), foot("b1", "3-3", "0402"), foot("b2", "3-3", "0602")]
    game = position(
        rules(), (8, 3), units, hexes={"town": ["0302"]}, control={"red": ["0302"]},
        victory={"objectives": {"0302": 5}},
    )  # fmt: skip
    assert after(3, game, "greedy").units["r1"].at == "0302" and not events(game, "duel")


def test_a_unit_picks_the_enemy_that_it_would_beat():
    units = [
        unit("r1", "armor", "4-4", "0103"),
        foot("b1", "4-3", "0401"),
        unit("b2", "armor", "9-3", "0405"),
    ]
    game = position(rules(), (6, 5), units, victory={"losses": 1})
    assert [attack.hex for attack in of_kind("attack", play_turn(game))] == ["0401"]


def test_where_a_move_cannot_be_made_in_parts_a_unit_closes_up_and_attacks_a_turn_later():
    units = [unit("r1", "armor", "9-4", "0102"), foot("b1", "1-3", "0402")]
    wins(
        position(rules(movement={}), (6, 3), units, turns=2, victory={"losses": 1, "ties": "blue"}), "greedy"
    )


def test_it_beats_random_play():
    kinds = [("infantry", "3-3"), ("armor", "3-5")] * 3
    units = [
        unit(f"{side}{row}", *kind, f"{column}0{row}")
        for side, column in (("r", "01"), ("b", "14"))
        for row, kind in enumerate(kinds, 1)
    ]
    towns = ["0502", "0705", "1003"]
    victory = {"objectives": dict.fromkeys(towns, 3), "losses": 0.2}
    games = [
        position(rules(), (14, 7), units, hexes={"town": towns}, victory=victory, seed=s) for s in range(5)
    ]
    assert {play(game, "random", "greedy").winner for game in games} == {"blue"}


def test_a_duellist_takes_a_sure_kill_on_the_last_turn():
    units = [unit("r1", "armor", "9-6", "0103"), foot("b1", "1-3", "0303")]
    wins(position(rules(), (8, 5), units, turns=1, victory={"losses": 1, "ties": "blue"}), "greedy")


def test_a_winning_duellist_risks_nothing_with_the_last_move():
    game = position(
        rules(),
        (8, 5),
        [foot("r1", "5-3", "0303"), foot("b1", "3-0", "0403")],
        turns=1,
        sides=["blue", "red"],
        control={"red": ["0101"], "blue": ["0403"]},
        victory={"objectives": {"0101": 5, "0403": 3}, "losses": 1},
    )
    assert not events(played(game, "greedy"), "duel")


def test_a_duellist_does_not_give_up_twenty_points_for_one():
    units = [unit("r1", "armor", "9-4", "0503"), foot("b1", "1-0", "0403")]
    game = position(rules(), (12, 5), units, turns=1, victory={"objectives": {"0903": 20}, "losses": 1})
    assert played(game, "greedy").score["red"] >= 20


def test_a_duellist_moves_in_parts_to_take_two_objectives():
    game = position(
        rules(), (8, 7), [foot("r1", "3-6", "0404")], turns=1, victory={"objectives": {"0402": 3, "0604": 3}}
    )
    assert played(game, "greedy").score["red"] == 6


def with_fuel(fuel):
    return rules(types={"infantry": {}, "armor": {"range": fuel}})


@both
def test_a_tank_with_fuel_drives_to_an_objective(agent):
    game = position(
        with_fuel(20), (12, 3), [unit("r1", "armor", "3-3", "0102")], victory={"objectives": {"1002": 5}}
    )
    assert played(game, agent).score["red"] == 5


def test_a_tank_passes_over_an_objective_that_its_fuel_would_not_reach():
    victory = {"objectives": {"0102": 2, "1502": 9}}
    game = position(with_fuel(6), (15, 3), [unit("r1", "armor", "3-3", "0502")], victory=victory)
    assert played(game, "greedy").score["red"] == 2


@both
def test_a_tank_does_not_spend_the_last_of_its_fuel(agent):
    game = position(
        with_fuel(5), (12, 3), [unit("r1", "armor", "3-3", "0102")], victory={"objectives": {"1002": 5}}
    )
    assert played(game, agent).units["r1"].at is not None


@both
@pytest.mark.parametrize(
    ("more", "type"),
    [
        ({}, "infantry"),
        ({}, "armor"),
        ({"holdings": {"row": "Town", "hex": "town", "taken_by": "infantry"}}, "infantry"),
    ],
    ids=["plain", "with fuel", "with holdings"],
)
def test_under_fog_a_unit_makes_for_an_objective_that_it_has_not_seen_and_does_not_own(agent, more, type):
    foggy = with_fuel(40) | {"fog": {"condition": "fog"}, "conditions": {"fog": {"default": True}}} | more
    game = position(
        foggy, (25, 25), [unit("r1", type, "3-2", "1313")], turns=8,
        victory={"objectives": {"2420": 5, "0808": 1}}, control={"red": ["0808"]},
    )  # fmt: skip
    assert played(game, agent).score["red"] == 6


@both
@pytest.mark.parametrize(
    "victory",
    [{"losses": 1}, {"last_standing": True}, {"losses": 5, "objectives": {"0202": 1}, "bonus": {"blue": 2}}],
    ids=str,
)
def test_under_fog_a_side_that_needs_a_kill_searches_for_the_enemy(agent, victory):
    foggy = rules(fog={"condition": "fog"}, conditions={"fog": {"default": True}})
    units = [*(foot(f"r{n}", "9-3", f"010{n}") for n in (2, 3, 4)), foot("b1", "1-0", "0903")]
    wins(position(foggy, (10, 5), units, victory=victory, turns=10), agent)
