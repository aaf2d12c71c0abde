"""A rule that names some units, some turns or some ground is not taken to hold for all of them."""

import pytest

from tests.agents.playing import after, invented, of_kind, play_turn, played, wins
from tests.positions import box, foot, position, unit

BEHIND = {"bonus": {"blue": 1}}
INVADERS = {"side_values": {"invader": False}}
HQ = {"unit": "hq"}


@pytest.mark.parametrize(
    "test", [{"not": {"in_zone": True}}, {"not": {"near": {"enemy": True}}}, {"unit": "damaged"}]
)
def test_it_marches_to_where_a_term_counts_only_some_units(test):
    rules = invented(regions=["east"])
    rules["types"]["infantry"] = {"strength": 4, "reduced": 2, "move": 3}
    term = {"row": "Across", "side": "red", "for_each": {"units": test, "at": ["east"]}, "points": 2}
    game = position(
        rules, (10, 5), [unit("r", "infantry", None, "0103", damage=1)], regions={"east": box(9, 10, 1, 5)},
        victory={"terms": [term]} | BEHIND,
    )  # fmt: skip
    wins(game, "greedy")


@pytest.mark.parametrize(
    ("only", "modifiers"),
    [({"units": {"unit": "armor"}}, []), ({}, [{"row": "Elite", "when": {"unit": "elite"}, "add": 6}])],
)
def test_it_attacks_with_a_unit_that_a_morale_check_would_spare(only, modifiers):
    morale = {"modifiers": modifiers, "rows": {"5 or less": {"eliminated": True}, "6+": []}}
    rules = invented(traits=["elite"], dice={"morale": morale})
    rules["table"]["results"]["AE"] = {"attacker": {"roll": "morale", "each": True} | only}
    rules["table"]["rows"] = {str(roll): ["AE" if roll < 5 else "DE"] * 5 for roll in range(1, 7)}

    def attacks(type, traits):
        units = [unit("r", type, "6-3", "0503", traits=traits), foot("b", "3-3", "0603")]
        game = position(rules, (10, 5), units, turns=8, victory={"losses": 1} | BEHIND)
        return of_kind("attack", play_turn(game))

    assert attacks("infantry", ["elite"])
    assert not attacks("armor", [])


@pytest.mark.parametrize("when", [{"side": "invader"}, {"turn": 1}])
def test_it_passes_over_an_effect_that_would_score_it_nothing(when):
    rules = invented(turn_end={"when": when, "units": {"hex": "town"}, "score": 2, "each": True}, **INVADERS)
    game = position(
        rules, (20, 3), [foot("r", "4-3", "1002")], hexes={"town": ["0402"]},
        side={"blue": {"invader": True}}, turns=4, victory={"objectives": {"1902": 3}} | BEHIND,
    )  # fmt: skip
    wins(game, "greedy")


def test_it_splits_its_units_where_an_effect_scores_once_for_all():
    """Both staying would score 4, and both leaving 3."""
    game = position(
        invented(turn_end={"units": {"hex": "town"}, "score": 1}), (20, 3),
        [foot("r1", "4-3", "0402"), foot("r2", "4-3", "0402")], hexes={"town": ["0402"]}, turns=4,
        victory={"objectives": {"1302": 3}},
    )  # fmt: skip
    assert played(game, "greedy").score["red"] > 4


@pytest.mark.parametrize("when", [{"turn": {"at_most": 5}}, {"condition": {"mud": False}}])
def test_it_marches_to_where_an_effect_scores_on_most_turns(when):
    scoring = {"when": when, "units": {"hex": "town"}, "score": 2, "each": True}
    rules = invented(turn_end=scoring, conditions={"mud": {"default": False}})
    wins(
        position(
            rules, (10, 3), [foot("r", "4-3", "0102")], hexes={"town": ["0402"]}, turns=6, victory=BEHIND
        ),
        "greedy",
    )


def test_it_leaves_as_many_units_in_a_town_as_keep_the_enemy_from_winning():
    too_few = {"count": {"units": {"hex": "town"}, "enemy": True, "at_most": 1}}
    victory = {"objectives": {"0702": 3}, "wins": [{"row": "Left", "side": "blue", "when": too_few}]}
    units = [foot("r1", "4-3", "0402"), foot("r2", "4-3", "0402"), foot("b", "1-0", "1401")]
    game = position(
        invented(), (14, 3), units, hexes={"town": ["0402"]}, turns=1, victory=victory | {"bonus": {"red": 1}}
    )
    wins(game, "greedy")


@pytest.mark.parametrize("turns", [1, 2])
@pytest.mark.parametrize(
    "test",
    [
        {"when": {"turn": 1, "side": "invader"}},
        {"unless": {"condition": {"mud": True}}},
        {"when": {"turn": 3}},
    ],
)
def test_it_counts_on_no_march_in_a_phase_that_will_be_skipped(test, turns):
    phases = ["movement", "combat", {"name": "second", "does": "move"} | test]
    near, far = f"{10 - 3 * turns:02}02", f"{10 + 5 * turns}02"
    game = position(
        invented(phases=phases, conditions={"mud": {"default": True}}, **INVADERS), (24, 3),
        [foot("r", "4-3", "1002")], turns=turns, victory={"objectives": {near: 2, far: 5}} | BEHIND,
    )  # fmt: skip
    wins(game, "greedy")


def test_it_does_not_wait_for_a_frost_that_comes_too_late():
    marsh = {"row": "Marsh", "when": {"hex": "woods", "condition": {"ice": False}}, "bars": "move"}
    game = position(
        invented(conditions={"ice": {"default": False}}, ban=[marsh]), (24, 3), [foot("r", "4-3", "1202")],
        hexes={"woods": box(14, 14, 1, 3)}, changes=[{"first": 6, "conditions": {"ice": True}}], turns=6,
        victory={"objectives": {"2002": 5, "0102": 2}} | BEHIND,
    )  # fmt: skip
    wins(game, "greedy")


@pytest.mark.parametrize(
    "tests",
    [
        {"when": {"this_turn": "moved"}, "unless": {"unit": "armor"}},
        {"when": {"this_turn": "moved", "hex": "woods"}},
        {"when": [{"this_turn": "moved", "unit": "hq"}, {"unit": "armor", "enemy": "armor"}]},
    ],
)
def test_it_moves_and_attacks_where_a_ban_on_that_does_not_reach(tests):
    game = position(
        invented(ban=[{"row": "Limbered", "bars": "attack", **tests}]), (10, 5),
        [unit("r", "armor", "15-4", "0303"), foot("b", "3-3", "0603")], hexes={"woods": ["1001"]}, turns=1,
        victory={"objectives": {"0603": 5}},
    )  # fmt: skip
    wins(game, "greedy")


def test_it_keeps_out_of_a_desert_that_costs_more_than_lies_beyond():
    thirst = {"rows": {"1-4": [], "5-6": {"steps": 1}}}
    rules = invented(
        turn_end={"units": {"hex": "woods"}, "roll": "thirst", "each": True}, dice={"thirst": thirst}
    )
    game = position(
        rules, (24, 3), [foot(f"r{row}", "4-3", f"040{row}") for row in (1, 2, 3)],
        hexes={"woods": box(5, 20, 1, 3)}, turns=8, victory={"objectives": {"2202": 1}, "losses": 1},
    )  # fmt: skip
    assert max(each.at for each in after(2, game, "greedy").units.values())[:2] == "04"


def test_it_keeps_off_ground_that_only_a_friend_it_lacks_would_make_safe():
    mines = {"units": {"hex": "woods", "not": {"stacked_with": HQ}}, "eliminated": True}
    game = position(
        invented(turn_end=mines), (14, 3), [foot("r", "4-4", "0102")], hexes={"woods": box(5, 5, 1, 3)},
        turns=6, victory={"objectives": {"1302": 5}, "losses": 1} | BEHIND,
    )  # fmt: skip
    wins(game, "greedy")


def test_it_crosses_a_desert_at_once_if_there_is_no_way_round():
    thirst = {"rows": {"1-5": [], "6": {"steps": 1}}}
    rules = invented(
        turn_end={"units": {"hex": "woods"}, "roll": "thirst", "each": True}, dice={"thirst": thirst}
    )
    game = position(
        rules, (14, 3), [foot(f"r{row}", "4-3", f"010{row}") for row in (1, 2, 3)],
        hexes={"woods": box(5, 10, 1, 3)}, turns=10, victory={"objectives": {"1302": 20}},
    )  # fmt: skip
    assert max(each.at for each in after(2, game, "greedy").units.values())[:2] == "07"


@pytest.mark.parametrize(("when", "turns", "goal"), [({"turn": 2}, 8, "1302"), ({}, 1, "0502")])
def test_it_judges_bad_ground_by_the_turn_in_which_it_would_strike(when, turns, goal):
    game = position(
        invented(turn_start={"when": when, "units": {"hex": "woods"}, "eliminated": True}), (14, 3),
        [foot("r", "9-4", "0102")], hexes={"woods": box(5, 5, 1, 3)}, turns=turns,
        victory={"objectives": {goal: 2}, "losses": 1} | BEHIND,
    )  # fmt: skip
    wins(game, "greedy")


def test_a_headquarters_keeps_off_a_unit_that_it_would_hamper():
    rules = invented(attack=[{"row": "Clutter", "when": {"stacked_with": HQ}, "multiply": "1/4"}])
    units = [foot("r", "15-3", "0803"), unit("rh", "hq", "0-4", "0703"), foot("b", "3-3", "1003")]
    wins(position(rules, (12, 5), units, turns=3, victory={"objectives": {"1003": 5}}), "greedy")


def test_a_headquarters_stays_with_units_that_would_melt_away_without_it():
    strays = {"unit": "infantry", "not": {"near": {"hexes": 1, "of": HQ}}}
    units = [foot("r1", "4-4", "0202"), foot("r2", "4-4", "0202"), unit("rh", "hq", "1-4", "0102")]
    game = position(
        invented(turn_end={"units": strays, "steps": 1, "each": True}), (16, 3), units, turns=4,
        victory={"objectives": {"1402": 5}, "losses": 1},
    )  # fmt: skip
    assert played(game, "greedy").score == {"red": 5, "blue": 0}
