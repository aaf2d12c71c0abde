"""The rules of world-at-war that show only in play."""

from fractions import Fraction as F
from functools import partial

import pytest

import sim
from tests.positions import column, play_until, position, unit
from tests.rules.probes import FROM_THE_TOP, controlled, destinations, foot, of_kind, places, refused, rolling

world = partial(position, "world-at-war")
LIFT = {"red": {"destroyers": 12, "transports": 4, "air_range": 3}}


def armor(id, at, factors="4-6", **more):
    return unit(id, "armor", factors, at, **more)


def attack(game, ids, hex, *rolls, phase="combat"):
    play_until(game, phase)
    game = rolling(game, *rolls)
    return game, game.apply(sim.Attack(ids, hex))


def test_every_step_out_of_a_zone_is_charged_once_friend_or_no_friend():
    units = [armor("r", "0101"), foot("r2", "0102"), armor("b1", "0201"), armor("b2", "0201")]
    assert dict(world((2, 3), units, hexes={"ocean": ["0202", "0203"]}).reach("r")) == {
        "0101": 0,
        "0102": 3,
        "0103": 6,
    }


def test_armor_in_jungle_and_armor_without_supply_keep_their_zones():
    game = world(
        (1, 3), [armor("b", "0101"), armor("r", "0102")], hexes={"jungle": ["0101"]}, supply={"blue": {}}
    )
    assert game.reach("r")["0103"] == 3


def test_a_declaration_of_war_opens_a_neutral_in_the_movement_phase():
    game = world(
        (1, 3),
        [foot("r", "0101")],
        regions={"north": ["0102"], "south": ["0103"]},
        neutral=["north", "south"],
    )
    refused(game, sim.Move("r", "0102"), "National Boundary: .*neutral north")
    game.apply(sim.DeclareWar("north"))
    assert set(game.reach("r")) == {"0101", "0102"}
    play_until(game, "combat")
    refused(game, sim.DeclareWar("south"), "movement phase")


def test_weather_changes_by_turn_and_region():
    winter = {"first": 2, "last": 2, "region": "north", "conditions": {"winter": 9, "frozen": True}}
    units = [foot("b1", "0101", "1-1"), foot("r", "0102"), foot("b2", "0103", "1-1")]
    game = world(
        (1, 3), units, hexes={"swamp": ["0101", "0103"]}, regions={"north": ["0101"]}, changes=[winter]
    )
    seen = []
    for turn in (1, 2, 3):
        play_until(game, "movement", turn=turn)
        seen.append([game.odds(["r"], hex).defense for hex in ("0101", "0103")])
    assert seen == [[3, 3], [1, 3], [3, 3]]


def test_defenders_are_multiplied_one_by_one():
    units = [armor("r", "0101", status=["exploiting"]), foot("b1", "0102", "3-3"), armor("b2", "0102")]
    odds = world((1, 2), units).odds(["r"], "0102")
    assert (odds.defense, "Exploiting armor: defense -1, for b1" in map(str, odds.reasons)) == (11, True)


@pytest.mark.parametrize("marines, defense", [(2, 3), (3, 2)])
def test_marines_are_counted_by_strength(marines, defense):
    landing = [unit("r1", "marine", f"{marines}-2", "0101"), foot("r2", "0101", "3-3")]
    units = [*(counter | {"status": ["landing"]} for counter in landing), foot("b", "0102", "1-1")]
    game = world((1, 2), units, hexes={"ocean": ["0101"], "beach": ["0102"]})
    assert game.odds(["r1", "r2"], "0102").defense == defense


def test_below_the_table_the_attacker_is_lost_without_a_roll():
    game = world((1, 2), [foot("r", "0101", "1-3"), foot("b", "0102", "3-3")])
    assert dict(game.odds(["r"], "0102").outcomes) == {"A": 1}
    game, _ = attack(game, ["r"], "0102")
    assert (places(game), game.history[-1].rolls) == ({"b": "0102"}, [])


def test_an_exchange_counts_the_defender_multiplied():
    units = [foot("r1", "0101", "3-3"), foot("r2", "0101", "6-3"), foot("b", "0102", "2-3")]
    game = world((1, 2), units)
    assert game.odds(["r1", "r2"], "0102").losses[6, 2] >= F(1, 6)
    game, _ = attack(game, ["r1", "r2"], "0102", 1)
    game.apply(sim.Lose("r1"))
    assert places(game) == {}


@pytest.mark.parametrize("rolls, columns, left", [
    ((2, 4), ["2:1", "1:2"], {"r"}),
    ((4, 6), ["2:1", "1:1"], {"b"}),
    ((2, 3, 5), ["2:1", "1:2", "2:1"], {"r"}),
])  # fmt: skip
def test_counterattacks(rolls, columns, left):
    game, events = attack(
        world((1, 2), [foot("r", "0101", "8-3"), foot("b", "0102", "2-3")]), ["r"], "0102", *rolls
    )
    assert [round["column"] for round in of_kind(events, "battle")[0]["rounds"]] == columns
    assert set(game.units) == left


def test_an_exchange_on_a_counterattack_is_at_face_value():
    units = [foot("r1", "0101", "3-3"), foot("r2", "0101", "3-3"), foot("b", "0102", "3-3")]
    game, _ = attack(world((1, 2), units), ["r1", "r2"], "0102", 2, 1)
    game.apply(sim.Lose("r1"))
    assert set(game.units) == {"r2"}


def breakthrough(leader="armor", advance=True, **parts):
    """r takes 0104 from 0103. r1 is beside r, r2 next to it, and r3 further back."""
    reserves = [armor("r1", "0103"), armor("r2", "0102"), foot("r4", "0102"), armor("r3", "0101")]
    units = [
        unit("r", leader, "30-6", "0103"),
        *reserves,
        foot("b1", "0104", "1-3"),
        foot("b2", "0109", "1-3"),
    ]
    game, _ = attack(world((1, 10), units, **parts), ["r"], "0104", 6)
    game.apply(sim.Advance("r", "0104") if advance else sim.Decline())
    play_until(game, "exploitation")
    return game


def exploiters(game):
    return [action.unit for action in game.legal_actions() if isinstance(action, sim.Exploit)]


@pytest.mark.parametrize("parts", [
    {"leader": "infantry"},
    {"advance": False},
    {"supply": {"red": {"limited": ["0101"]}}},
    {"hexes": {"jungle": ["0104"]}},
])  # fmt: skip
def test_no_exploitation(parts):
    game = breakthrough(**parts)
    assert exploiters(game) == []
    refused(game, sim.Exploit("r1", "0104"), "(?i)exploitation")


def test_fresh_armor_exploits_moves_and_attacks_but_makes_no_second_breakthrough():
    game = breakthrough(hexes={"forest": ["0104"]})
    assert exploiters(game) == ["r1", "r2"]
    refused(game, sim.Move("r1", "0102"), "not exploiting")
    game.apply(sim.Exploit("r1", "0104"))
    assert game.allowance("r1").points == 5
    game.apply(sim.Move("r1", "0108"))
    assert game.odds(["r1"], "0109").defense == 1
    game, _ = attack(game, ["r1"], "0109", 6, phase="exploitation")
    assert of_kind(game.apply(sim.Advance("r1", "0109")), "breakthrough") == []
    play_until(game, "redeployment")
    assert game.units["r1"].status == ()


def test_armor_set_up_as_exploiting_makes_no_breakthrough():
    units = [armor("r", "0101", "30-6", status=["exploiting"]), foot("b", "0102", "1-3")]
    game, _ = attack(world((1, 2), units), ["r"], "0102", 6)
    assert of_kind(game.apply(sim.Advance("r", "0102")), "breakthrough") == []


def test_armor_that_has_moved_exploits_with_a_fresh_allowance():
    game = world((1, 9), [armor("r", "0102", "30-6"), armor("r1", "0101"), foot("b", "0103", "1-3")])
    game.apply(sim.Move("r1", "0102"))
    game, _ = attack(game, ["r"], "0103", 6)
    game.apply(sim.Advance("r", "0103"))
    play_until(game, "exploitation")
    game.apply(sim.Exploit("r1", "0103"))
    game.apply(sim.Move("r1", "0109"))


def test_units_left_over_the_limit_on_a_breakthrough_hex_are_lost():
    game = breakthrough()
    for action in (sim.Exploit("r1", "0104"), sim.Exploit("r2", "0104"), sim.EndPhase(), sim.Lose("r2")):
        game.apply(action)
    assert (game.phase, [id for id, at in places(game).items() if at == "0104"]) == (
        "redeployment",
        ["r", "r1"],
    )


def front_line(raider, **parts):
    """r faces a stack, and the raider faces b3."""
    units = [
        foot("b1", "0102"),
        foot("b2", "0102"),
        foot("r", "0103", "11-3"),
        foot("r2", "0105", f"{raider}-3"),
    ]
    game = world((1, 6), [*units, foot("b3", "0106", "1-1")], **parts)
    play_until(game, "combat")
    return game


@pytest.mark.parametrize("factors, allowed", [(14, True), (15, False)])
def test_attrition_needs_under_fifteen_factors_of_attacks(factors, allowed):
    game, _ = attack(front_line(factors), ["r2"], "0106", 6)
    game.apply(sim.Decline())
    assert (sim.Attrition("map") in game.legal_actions()) == allowed
    if not allowed:
        refused(game, sim.Attrition("map"), "Front Boundary.*not 15")


def test_each_front_has_its_own_limit_and_its_own_roll():
    fronts = {"regions": {"east": column(1, 3), "west": column(4, 6)}, "fronts": ["east", "west"]}
    game, _ = attack(front_line(15, **fronts), ["r2"], "0106", 6)
    game.apply(sim.Decline())
    game = rolling(game, 1)
    (event,) = of_kind(game.apply(sim.Attrition("east")), "attrition")
    assert (event["attackers"], event["expected"]) == (["r"], ["3/2", "1/3"])
    game.apply(sim.Lose("b1"))
    refused(game, sim.Attrition("east"), "already been rolled")
    refused(game, sim.Attack(["r"], "0102"), "already fought")


@pytest.mark.parametrize("rear, ends", [(["0101"], {"b2": "0101"}), ([], {})])
def test_a_hex_taken_by_attrition_sends_its_defenders_to_a_friendly_hex(rear, ends):
    units = [foot("b1", "0102"), foot("b2", "0102"), foot("r", "0103", "11-3")]
    game = world((1, 3), units, control={"blue": rear})
    play_until(game, "combat")
    game = rolling(game, 5)
    game.apply(sim.Attrition("map"))
    assert game.side == "blue"
    game.apply(sim.Lose("b1"))
    game.apply(sim.Advance("r", "0102"))
    assert (places(game), controlled(game, "red")) == ({"r": "0102"} | ends, ["0102", "0103"])


def test_an_unsupplied_unit_counts_for_attrition_but_takes_no_hex():
    game = world(
        (1, 2), [foot("r", "0101", "11-3"), foot("b1", "0102"), foot("b2", "0102")], supply={"red": {}}
    )
    play_until(game, "combat")
    game = rolling(game, 5)
    assert "only a supplied unit" in str(game.apply(sim.Attrition("map")))
    game.apply(sim.Lose("b1"))
    assert list(game.legal_actions()) == [sim.EndPhase()]


def test_supply_enters_but_does_not_leave_a_zone_and_a_source_is_exempt():
    units = [armor("b", "0201"), foot("r", "0102")]
    game = world((2, 3), units, hexes={"lake": ["0202", "0203"]}, supply=FROM_THE_TOP)
    assert game.supply_map("red")[:, 0].tolist() == [True, True, False]
    assert "a source is exempt" in str(game.supply("r").reasons)


def test_a_captured_capital_supplies_neither_side():
    parts = {
        "hexes": {"capital": ["0102"]},
        "control": {"blue": ["0102"]},
        "supply": FROM_THE_TOP | {"blue": {}},
    }
    game = world((1, 4), [foot("r", "0101"), foot("b", "0104")], **parts)
    assert game.supply("b").level == "limited"
    game.apply(sim.Move("r", "0103"))
    play_until(game, "movement", "blue")
    assert game.supply("b").level == "none"
    game = world(
        (1, 3), [foot("r", "0101"), foot("b", "0103")], **(parts | {"supply": {"red": {"limited": ["0101"]}}})
    )
    game.apply(sim.Move("r", "0102"))
    assert game.supply("r").route == ("0102", "0101")


@pytest.mark.parametrize("relieved", [True, False])
def test_a_unit_relieved_during_its_turn_survives(relieved):
    game = world(
        (1, 4), [foot("r1", "0101"), foot("r", "0104")], supply=FROM_THE_TOP, control={"blue": ["0102"]}
    )
    if relieved:
        game.apply(sim.Move("r1", "0102"))
    play_until(game, "movement", "blue")
    assert ("r" in game.units) == relieved


def test_a_unit_that_leaves_supply_lives_one_more_turn():
    parts = {
        "hexes": {"jungle-mountain": ["0102"]},
        "regions": {"new-guinea": ["0102"]},
        "supply": FROM_THE_TOP,
    }
    game = world((1, 3), [foot("r", "0102")], **parts)
    game.apply(sim.Move("r", "0103"))
    play_until(game, "movement", turn=2)
    assert set(game.reach("r")) == {"0103"}
    play_until(game, "movement", "blue")
    assert "r" not in game.units


def test_a_besieged_fortress_weakens_each_turn():
    units = [foot("r", "0101", "1-3"), foot("b", "0102")]
    game, seen = world((1, 2), units, hexsides={"fortress": ["0101-0102"]}, supply={"red": {}}), []
    for turn in (1, 2, 3, 4):
        play_until(game, "combat", "blue", turn)
        seen.append(game.odds(["b"], "0101").defense)
    assert seen == [3, 2, 1, 1]


@pytest.mark.parametrize("type, factors, hexes, words", [
    ("air", "6-8", {"city": ["0101"]}, "City: bases at most 5 factors of aircraft, not 6"),
    ("naval", "51-8", {"port": ["0101"]}, "Port: bases at most 50"),
    ("air", "1-8", {"one-hex-island": ["0101"]}, "One-Hex Islands.*1 factor of nas, and no other"),
])  # fmt: skip
def test_a_broken_basing_limit_is_refused_at_set_up(type, factors, hexes, words):
    with pytest.raises(sim.InputError, match=words):
        world((1, 2), [unit("r", type, factors, "0101")], hexes=hexes)


def test_aircraft_fly_over_the_enemy_and_are_lost_with_their_base():
    game = world(
        (1, 4), [unit("r", "air", "5-8", "0101"), armor("b", "0102")], hexes={"city": ["0101", "0104"]}
    )
    assert dict(game.reach("r")) == {"0101": 0, "0104": 3}
    play_until(game, "movement", "blue")
    game.apply(sim.Move("b", "0101"))
    assert places(game) == {"b": "0101"}


BEACH = {
    "hexes": {"port": ["0101"], "ocean": ["0102"], "beach": ["0103"]},
    "hexsides": {"ocean": ["0102-0103"]},
}


@pytest.mark.parametrize("roll, ends", [(6, {"r": "0103"}), (None, {"b": "0103"})])
def test_an_invasion_holds_its_beach_or_is_lost(roll, ends):
    game = world((1, 3), [foot("r", "0101", "12-3"), foot("b", "0103", "1-3")], side=LIFT, **BEACH)
    game.apply(sim.SpecialMove("r", "0103", "invasion"))
    assert (game.units["r"].status, game.odds(["r"], "0103").defense) == (("landing",), 3)
    if roll:
        game, _ = attack(game, ["r"], "0103", roll)
    play_until(game, "exploitation")
    assert places(game) == ends


def test_a_beach_on_a_strait_can_be_invaded():
    hexes = {"port": ["0101"], "ocean": ["0102"], "beach": ["0103"]}
    game = world(
        (1, 4), [foot("r", "0101")], hexes=hexes, hexsides={"crossing-arrow": ["0103-0104"]}, side=LIFT
    )
    assert destinations(game, "invasion")[0] == ["0103"]


def test_commandos_take_an_undefended_port():
    hexes = {"port": ["0101", "0103"], "ocean": ["0102"]}
    game = world(
        (1, 3), [unit("r", "commando", None, "0101")], hexes=hexes, control={"blue": ["0103"]}, side=LIFT
    )
    game.apply(sim.SpecialMove("r", "0103", "commando-raid"))
    assert (places(game), controlled(game, "blue")) == ({"r": "0103"}, [])


def test_an_airdrop_cancels_the_river_and_takes_the_hex():
    units = [unit("r", "airborne", "3-3", "0101"), foot("r2", "0102", "9-3"), foot("b", "0103", "1-3")]
    game = world((1, 3), units, hexes={"city": ["0101"]}, hexsides={"river": ["0102-0103"]}, side=LIFT)
    game.apply(sim.SpecialMove("r", "0103", "airdrop"))
    assert [game.odds(ids, "0103").defense for ids in (["r2"], ["r", "r2"])] == [3, 2]
    game, _ = attack(game, ["r", "r2"], "0103", 6)
    assert (game.units["r"].at, game.units["r"].status) == ("0103", ())


def test_an_objective_counts_arrivals_and_departures_apart_and_afresh_each_turn():
    units = [foot("r1", "0101"), foot("r2", "0101"), foot("r3", "0103"), foot("r4", "0103")]
    game = world((1, 3), units, hexes={"objective": ["0101"]}, control={"red": column(1, 3)})
    for turn, moves in ((1, ("0102", "0102", "0101", "0101")), (2, (None, None, "0103", "0103"))):
        play_until(game, "redeployment", turn=turn)
        for number, hex in enumerate(moves, 1):
            if hex:
                game.apply(sim.SpecialMove(f"r{number}", hex, "strategic-redeployment"))
        assert list(game.legal_actions("r3")) == []
        game.legal_actions()  # what is worked out now must not outlast the turn
    refused(game, sim.SpecialMove("r3", "0101", "strategic-redeployment"), "already moved")
