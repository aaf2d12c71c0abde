"""Small positions that turn on opening or cutting a line of supply."""

import pytest

import sim
from sim.agents.planner.stakes import Stakes
from sim.agents.planner.weights import Weights
from sim.game.questions import position_of
from tests.agents.playing import after, events, invented, played, wins
from tests.positions import box, column, foot, lake, position, unit

WAR = "world-at-war"
both = pytest.mark.parametrize("agent", ["greedy", "search"])


def cut_off(units, rows, objectives):
    """Red's supply comes through 0605."""
    return position(
        WAR, (15, rows), units, hexes=lake(6, rows, "0605"), control={"red": box(1, 15, 1, rows)}, turns=8,
        supply={"red": {"unlimited": ["0105"]}}, victory={"objectives": objectives, "losses": 1},
    )  # fmt: skip


def pocket_to_relieve():
    units = [foot("r1", "6-4", "0306"), foot("r2", "6-4", "0307"), foot("r3", "9-0", "1105")]
    units += [foot("r4", "9-0", "1104"), foot("b1", "1-0", "0605"), foot("b2", "2-0", "0210")]
    return cut_off(units, 13, {"1105": 5, "0210": 3})


@both
def test_it_relieves_a_starving_army_before_it_takes_a_small_objective(agent):
    assert {"r3", "r4"} <= set(after(1, pocket_to_relieve(), agent).units)


def pocket_to_leave():
    units = [foot("r1", "6-4", "0705"), foot("r2", "6-4", "0706"), foot("b1", "2-0", "0605")]
    return cut_off(units, 9, {"1105": 3})


@both
def test_starving_units_attack_the_unit_on_their_line_rather_than_roll_for_attrition(agent):
    assert events(after(1, pocket_to_leave(), agent), "battle")


def far_neck():
    units = [foot("r1", "3-3", "0803"), foot("b1", "9-0", "0205"), foot("b2", "9-0", "0305")]
    return position(
        WAR, (19, 9), units, hexes=lake(12, 9, "1205"), control={"blue": box(1, 19, 1, 9)}, turns=8,
        supply={"blue": {"unlimited": box(18, 19, 1, 9)}}, victory={"objectives": {"0305": 5}, "losses": 1},
    )  # fmt: skip


@both
def test_it_marches_two_turns_to_cut_the_only_line_of_an_enemy_that_it_cannot_attack(agent):
    assert "b1" not in after(5, far_neck(), agent).units


def test_it_besieges_the_objective_however_many_other_stacks_the_enemy_has():
    units = [foot(f"b{n}", "9-0", at) for n, at in enumerate(["0101", "0109", "0201", "1705"], 1)]
    game = position(
        WAR, (19, 9), [foot("r1", "3-3", "1203"), *units], hexes=lake(8, 9, "0805"), turns=8,
        control={"blue": box(1, 19, 1, 9)}, supply={"blue": {"unlimited": box(1, 2, 1, 9)}},
        victory={"objectives": {"1705": 5}, "losses": 1},
    )  # fmt: skip
    assert "b4" not in played(game, "greedy").units


def test_an_enemy_source_is_a_prize_only_if_it_is_the_only_one():
    def prizes(*sources):
        units, supply = (
            [foot("r1", "4-4", "0101"), foot("b1", "4-4", "0505")],
            {"blue": {"unlimited": [*sources]}},
        )
        state = position_of(position(WAR, (9, 9), units, supply=supply))
        return [state.label(cell) for cell in Stakes(state, 0, Weights()).prize.nonzero()[0].tolist()]

    assert prizes("0901") == ["0901"]
    assert prizes("0901", "0909") == []


def test_with_no_battles_each_of_the_enemys_sources_is_a_prize():
    units = [foot("r1", "4-4", "0101"), foot("b1", "4-4", "0505")]
    rules = {
        "format": 1, "name": "Hunger", "types": {"infantry": {}},
        "supply": {"isolation": {}, "legs": [{"avoid": ["enemy-units"]}]},
    }  # fmt: skip
    state = position_of(position(rules, (9, 9), units, supply={"blue": {"unlimited": ["0901", "0909"]}}))
    assert [state.label(cell) for cell in Stakes(state, 0, Weights()).prize.nonzero()[0].tolist()] == [
        "0901",
        "0909",
    ]


def test_it_does_not_turn_back_to_take_its_own_source():
    game = position(
        invented(supply={}), (16, 3), [foot("r", "8-3", "0502")], supply={"red": {"unlimited": ["0102"]}},
        victory={"objectives": {"1602": 1}, "losses": 1},
    )  # fmt: skip
    assert after(1, game, "greedy").units["r"].at[:2] == "08"


@pytest.mark.parametrize("raiders", [9, 11, 13])
@pytest.mark.parametrize("guards", ["0904", "1302"])
def test_guards_keep_raiders_off_the_one_road_that_feeds_the_army(guards, raiders):
    units = [foot("r1", "6-3", "2301"), foot("r2", "6-3", "2302"), foot("r3", "6-3", guards)]
    units += [foot("r4", "6-3", guards), *(foot(f"b{n}", "1-3", f"{raiders + n:02}13") for n in (0, 1))]
    game = position(
        WAR, (25, 15), units, hexes={"lake": box(1, 8, 3, 5) + box(10, 25, 3, 5)}, turns=8,
        control={"red": box(1, 25, 1, 5)}, supply={"red": {"unlimited": ["0101", "0102"]}},
        victory={"objectives": {"2301": 5, "2302": 5}, "losses": 1},
    )  # fmt: skip
    assert {"r1", "r2"} <= played(game, "greedy", "greedy").units.keys()


def open_flank(width, turns, seed=1):
    """Blue's armor could step behind red's three units as soon as they advance together."""
    goal = f"{width - 1}04"
    units = [foot("r1", "4-3", "0603"), foot("r2", "4-3", "0604"), foot("r3", "2-3", "0503")]
    units += [unit("b1", "armor", "2-5", "0901"), foot("b2", "1-3", goal)]
    return raidable(width, units, turns, goal, seed)


def raidable(width, units, turns, goal, seed=1):
    return position(
        WAR, (width, 5), units, turns=turns, seed=seed,
        control={"red": box(1, 7, 1, 5), "blue": box(8, width, 1, 5)},
        supply={"red": {"unlimited": column(1, 5, 1)}, "blue": {"unlimited": column(1, 5, width)}},
        victory={"objectives": {goal: 5}, "losses": 1},
    )  # fmt: skip


@pytest.mark.parametrize("seed", [1, 2])
def test_a_small_army_does_not_let_a_raider_step_behind_it(seed):
    assert {"r1", "r2", "r3"} <= after(4, open_flank(14, 12, seed), "greedy", "greedy").units.keys()


@pytest.mark.parametrize(("width", "turns"), [(14, 8), (24, 20)])
def test_a_side_that_is_behind_stops_guarding_its_rear_in_time_to_win(width, turns):
    wins(open_flank(width, turns), "greedy")


@pytest.mark.parametrize("width", [14, 22])
def test_a_lone_unit_that_is_short_of_time_does_not_turn_back_to_guard_its_line(width):
    units = [foot("r1", "4-3", "0603"), unit("b1", "armor", "9-5", "0901")]
    wins(raidable(width, units, 12, f"{width - 1}04"), "greedy")


def test_a_source_that_a_hurried_side_takes_back_is_at_once_no_prize():
    game = position(
        WAR, (14, 5), [foot("r1", "4-3", "0202"), foot("b1", "1-3", "1301")], turns=4,
        control={"red": ["0101"], "blue": ["0103", "1304"]}, supply={"red": {"unlimited": ["0101", "0103"]}},
        victory={"objectives": {"1304": 5}, "losses": 1},
    )  # fmt: skip

    def prizes():
        state = position_of(game)
        return [state.label(cell) for cell in Stakes(state, 0, Weights()).prize.nonzero()[0].tolist()]

    assert prizes() == ["0103", "1304"]
    game.apply(sim.Move("r1", "0103"))
    assert prizes() == ["1304"]


def test_it_keeps_an_encirclement_where_contact_compels_battle():
    rules = invented(
        supply={"isolation": {}},
        combat={"compulsory": True, "once": "unit"},
        phases=["movement", "combat", "supply"],
    )
    rules["table"]["below"] = "AE"
    units = [foot(f"r{n}", "6-10", at) for n, at in enumerate(["0401", "0403", "0502", "0601", "0603"])]
    units += [foot("b0", "20-3", "0706"), foot("b1", "3-3", "0703"), foot("b2", "20-3", "0705")]
    supply = {"red": {"unlimited": box(1, 1, 1, 7)}, "blue": {"unlimited": ["1204"]}}
    hexes = lake(10, 7, "1002", "1006")
    game = position(rules, (12, 7), units, hexes=hexes, turns=1, supply=supply, victory={"losses": 1})
    assert not {"b0", "b2"} & played(game, "greedy").units.keys()


@pytest.mark.parametrize("gap", [column(4, 5, 10), column(4, 6, 10), column(7, 9, 10)])
def test_one_unit_closes_a_gap_behind_the_enemy_with_its_zone(gap):
    rules = invented(supply={"isolation": {}}, phases=["movement", "combat", "supply"])
    units = [foot("r1", "3-14", "0305"), foot("b1", "12-3", "0604"), foot("b2", "12-3", "0606")]
    supply = {"red": {"unlimited": column(1, 9)}, "blue": {"unlimited": column(1, 9, 14)}}
    parts = {"hexes": lake(10, 9, *gap), "supply": supply, "victory": {"losses": 1}, "turns": 1}
    assert played(position(rules, (14, 9), units, **parts), "greedy").score["red"] == 24


@pytest.mark.parametrize("block", ["1303", "1603"])
def test_a_starving_army_sends_units_back_to_clear_its_road(block):
    halved = [{"row": "No supply", "when": {"unit": "unsupplied"}, "multiply": "1/2"}]
    legs = [{"row": "Road", "steps": {"across": "road"}}, {"row": "Overland", "hexes": 2}]
    rules = invented(hexsides={"road": {}}, supply={"legs": legs}, attack=halved, allowance=halved)
    units = [foot(f"r{n}", "4-4", at) for n, at in enumerate(box(4, 6, 2, 4) + box(4, 5, 2, 3))]
    units += [foot("b1", "2-0", block), foot("b2", "9-0", "0203")]
    game = position(
        rules, (20, 6), units, hexsides={"road": ["-".join(box(1, 20, 3, 3))]}, turns=12,
        supply={"red": {"unlimited": ["2003"]}}, victory={"objectives": {"0203": 10}},
    )  # fmt: skip
    assert "b1" not in played(game, "greedy").units
