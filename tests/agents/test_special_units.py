"""Units that others depend on, units that alone can score, and units that cannot both fire and move."""

import pytest

from tests.agents.playing import after, counting, events, invented, of_kind, play, play_turn, played, wins
from tests.positions import foot, position, unit

both = pytest.mark.parametrize("agent", ["greedy", "search"])
IN_TOUCH = {"traces": {"to_unit": {"of": {"unit": "hq"}}, "hexes": 4}}
DEPOTS = invented(ban=[{"row": "No depot", "bars": "attack", "unless": IN_TOUCH}])
FIRE_FIRST = invented(
    phases=["combat", "movement"],
    fire=[{"row": "Guns", "when": {"unit": "armor"}, "hexes": 5}],
    allowance=[{"row": "Fired", "when": {"this_turn": "attacked"}, "set": 0}],
)


def depot(id, at):
    return unit(id, "hq", "0-8", at, defense=1)


@both
def test_a_depot_does_not_race_ahead_to_an_empty_objective(agent):
    units = [foot("r1", "9-3", "0104"), foot("r2", "9-3", "0104"), depot("r3", "0204")]
    units += [foot("b1", "6-6", "1504"), foot("b2", "1-1", "1801"), depot("b3", "1504")]
    game = position(DEPOTS, (18, 7), units, turns=8, victory={"objectives": {"1004": 3}})
    play(game, agent, "greedy")
    assert "r3" in game.units


def test_a_depot_follows_an_army_that_is_far_ahead():
    units = [foot("r1", "4-1", "1303"), foot("r2", "4-1", "1305"), unit("r3", "hq", "0-3", "0104")]
    game = after(
        2, position(DEPOTS, (20, 7), units, victory={"objectives": {"1701": 5, "0107": 1}}), "greedy"
    )
    assert int(game.units["r3"].at[:2]) == 7


def test_a_depot_keeps_out_of_the_zone_that_would_cut_its_lines():
    rules = invented(
        ban=[{"row": "No depot", "bars": "attack", "unless": IN_TOUCH}], stacking=[{"row": "Any", "set": 9}]
    )
    units = [foot("r1", "5-0", "0503"), foot("r2", "5-0", "0704"), unit("r3", "hq", "0-2", "0503")]
    game = position(rules, (9, 7), [*units, foot("b1", "2-0", "0603")], turns=1, victory={"losses": 1})
    assert [len(attack.units) for attack in of_kind("attack", play_turn(game))] == [2]


def test_the_enemy_s_only_depot_is_worth_more_than_a_fighting_unit():
    units = [foot("r1", "10-4", "0404"), foot("r2", "1-1", "0101"), unit("r3", "hq", "0-4", "0404")]
    units += [depot("b1", "0701"), foot("b2", "2-1", "0707"), foot("b3", "20-1", "1604")]
    game = position(DEPOTS, (16, 7), units, turns=8, victory={"losses": 1})
    assert [attack.hex for attack in of_kind("attack", play_turn(game))] == ["0701"]


@pytest.mark.parametrize(("objectives", "fires"), [({"1206": 5}, False), ({}, True)])
def test_a_unit_holds_its_fire_only_for_a_march_that_is_worth_more(objectives, fires):
    units = [unit("r1", "armor", "6-5", "0304"), foot("b1", "2-0", "0501")]
    game = position(FIRE_FIRST, (14, 7), units, turns=2, victory={"objectives": objectives, "losses": 0.1})
    assert bool(events(after(1, game, "greedy"), "battle")) == fires


def test_a_unit_that_is_wanted_elsewhere_stays_out_of_a_battle_that_it_would_improve():
    units = [
        unit("r1", "armor", "12-0", "0304"),
        unit("r2", "armor", "8-5", "0305"),
        foot("b1", "4-0", "0501"),
    ]
    game = position(FIRE_FIRST, (14, 7), units, turns=1, victory={"objectives": {"0806": 5}, "losses": 1})
    assert [attack.units for attack in of_kind("attack", play_turn(game))] == [("r1",)]
    assert game.units["r2"].at == "0806"


@both
def test_only_a_unit_that_would_score_by_leaving_makes_for_the_exit(agent):
    rules = invented(regions=["west"], exit=[{"row": "Out", "when": {"region": "west"}}])
    out = {
        "row": "Out",
        "side": "red",
        "points": 6,
        "for_each": {"units": {"unit": "armor"}, "that_are": "exited"},
    }
    units = [foot("r1", "5-4", "1005"), unit("r2", "armor", "10-6", "1801")]
    victory = {"objectives": {"1909": 2}, "terms": [out]}
    game = position(rules, (20, 9), units, regions={"west": ["0101"]}, turns=4, victory=victory)
    assert played(game, agent).score["red"] == 8


@pytest.mark.parametrize(("left", "races_ahead"), [(0, False), (3, True)])
def test_armor_does_not_outrun_its_supply_where_that_would_strand_it(left, races_ahead):
    rules = invented(
        supply={"legs": [{"row": "Overland", "hexes": 5}]},
        allowance=[
            {"row": "No fuel", "when": {"all": [{"unit": "armor"}, {"unit": "unsupplied"}]}, "set": left}
        ],
    )
    units = [unit("r1", "armor", "6-8", "0203"), foot("r2", "3-3", "0202"), foot("r3", "3-3", "0204")]
    game = position(
        rules,
        (20, 5),
        units,
        turns=8,
        supply={"red": {"unlimited": ["0103"]}},
        victory={"objectives": {"1803": 5}},
    )
    assert (after(1, game, "greedy").board.distance(game.units["r1"].at, "0103") > 5) == races_ahead


def test_a_headquarters_that_alone_scores_in_a_region_goes_there():
    rules = DEPOTS | {"regions": ["far"]}
    units = [foot("r1", "4-4", "0103"), foot("r2", "4-4", "0104"), unit("r3", "hq", "0-4", "0203")]
    wins(position(rules, (16, 5), units, regions={"far": ["1601"]}, victory=counting("hq")), "greedy")
