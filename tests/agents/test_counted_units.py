"""Terms that count units in areas or by their leaving: who is sent, and who is not."""

import pytest

from tests.agents.playing import invented, played, wins
from tests.positions import box, column, foot, lake, position, unit

both = pytest.mark.parametrize("agent", ["greedy", "search,budget=40"])
EXITS = invented(regions=["west"], exit=[{"row": "Exit", "when": {"region": "west"}}])
IDLE = foot("b1", "1-0", "0101")


def each(side, points, every_turn=False, **counted):
    term = {"row": "Each", "side": side, "points": points, "every_turn": every_turn}
    return term | {"for_each": {"units": {}} | counted}


def there(place, **more):
    return {"count": {"units": {}, "at": [place]} | more}


def test_two_places_that_each_need_a_unit_get_one_each():
    win = {"row": "Both", "side": "red", "when": {"all": [there("1501"), there("1509")]}}
    units = [foot("r1", "4-3", "0805"), foot("r2", "4-3", "0705"), IDLE]
    wins(
        position(invented(), (15, 9), units, victory={"wins": [win], "otherwise": "draw"}, turns=8), "greedy"
    )


@both
@pytest.mark.parametrize("counted", [{"at": ["far"]}, {"that_are": "exited"}])
def test_it_takes_a_ride_to_a_wide_area(agent, counted):
    ride = {"id": "ride", "row": "Ride", "whole": True, "start": {"hex": "town"}, "end": {"hex": "town"}}
    out = {"row": "Exit", "when": {"region": "far"}}
    rules = invented(special_move=[ride | {"ride": {}}], regions=["far"], exit=[out])
    towns, units = ["0203", "2603"], [foot("r1", "4-2", "0503"), foot("b1", "1-0", "1501")]
    game = position(
        rules, (30, 5), units, hexes={"town": towns}, control={"red": towns},
        regions={"far": box(29, 30, 1, 5)}, victory={"terms": [each("red", 5, **counted)]}, turns=7,
    )  # fmt: skip
    wins(game, agent)


def test_the_first_into_a_wide_area_make_room_for_the_rest():
    units = [foot(f"r{n}", "4-2", f"0{2 + n // 3}0{1 + n % 3}") for n in range(9)]
    game = position(
        invented(stacking=[{"row": "Stacking", "set": 1}]), (12, 3), [*units, IDLE],
        regions={"far": box(6, 12, 1, 3)}, victory={"terms": [each("red", 1, at=["far"])]}, turns=10,
    )  # fmt: skip
    assert played(game, "greedy").score["red"] == 9


@both
def test_a_fast_ship_on_a_pond_does_not_open_the_pass(agent):
    land = {
        "row": "Land",
        "when": {"unit": "ship", "not": {"hex": "sea"}},
        "bars": ["move", "zone", "attack"],
    }
    rules = invented(regions=["west"], exit=EXITS["exit"], ban=[land])
    rules["types"]["ship"], rules["hexes"]["sea"] = {}, {}
    units = [foot("r1", "4-4", "0708"), foot("r2", "4-4", "0608"), foot("b1", "4-4", "1308")]
    units += [foot("b2", "4-4", "1309"), unit("bs", "ship", "1-9", "1401")]
    game = position(
        rules, (14, 15), units, hexes=lake(7, 15, "0708") | {"sea": ["1401", "1402"]},
        regions={"west": column(1, 15)}, turns=6,
        victory={"bonus": {"red": 1}, "terms": [each("blue", 2, that_are="exited")]},
    )  # fmt: skip
    wins(game, agent, "greedy")


def test_it_does_not_put_off_an_exit_that_pays_every_turn():
    units = [foot("r1", "5-4", "0407"), foot("b1", "9-0", "1006"), foot("b2", "1-0", "0808")]
    victory = {"terms": [each("red", 2, True, that_are="exited")]}
    units.append(foot("b3", "1-0", "1201"))
    game = position(EXITS, (13, 8), units, regions={"west": column(1, 8)}, victory=victory, turns=4)
    assert played(game, "greedy").score["red"] == 8


def test_it_does_not_hurry_to_a_count_that_it_cannot_make():
    term = {"row": "Three", "side": "red", "points": 6, "when": there("1502", at_least=3)}
    units = [
        foot("r1", "8-2", "1203"),
        foot("b1", "1-0", "0202"),
        foot("b2", "1-0", "1402"),
        foot("b3", "9-0", "1003"),
    ]
    game = position(invented(), (15, 5), units, victory={"terms": [term], "objectives": {"0405": 4}}, turns=5)
    assert played(game, "greedy").score["red"] == 4


def test_a_unit_that_is_overseas_does_not_ground_the_airlift():
    drop = {"id": "drop", "row": "Drop", "whole": True, "capacity": "planes", "ride": {"range": "reach"}}
    rules = invented(side_values={"reach": 5, "planes": 1}, special_move=[drop])
    units = [foot(f"r{row}", "3-3", f"010{row}") for row in range(1, 6)] + [foot("r9", "1-0", "1501")]
    game = position(
        rules, (20, 5), units, hexes={"lake": box(11, 13, 1, 5)}, control={"red": box(1, 10, 1, 5)},
        turns=9, victory={"objectives": {"2003": 5}},
    )  # fmt: skip
    wins(game, "greedy")


def test_a_whole_unit_does_not_march_off_to_score_its_lost_steps():
    victory = {"objectives": {"0105": 1}, "terms": [each("red", 3, at=["far"], counts="steps-lost")]}
    units = [foot("r1", "4-3", "0503"), IDLE]
    wins(
        position(invented(), (15, 5), units, regions={"far": box(12, 15, 1, 5)}, victory=victory, turns=3),
        "greedy",
    )


def test_it_does_not_overshoot_an_at_most():
    term = {"row": "Two", "side": "red", "points": 5, "when": there("far", at_least=2, at_most=2)}
    units = [*(foot(f"r{n}", "4-3", f"020{n}") for n in range(1, 5)), IDLE]
    game = position(
        invented(), (12, 5), units, regions={"far": box(10, 12, 1, 5)}, victory={"terms": [term]}, turns=6
    )
    wins(game, "greedy")
