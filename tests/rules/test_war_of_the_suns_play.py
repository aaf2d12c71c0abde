"""The rules of war-of-the-suns that show only in play."""

from fractions import Fraction as F
from functools import partial

import pytest

import sim
from tests.positions import chain, column, play_until, position, unit
from tests.rules.probes import FROM_THE_TOP, controlled, destinations, foot, of_kind, places, refused, rolling

china = partial(position, "war-of-the-suns")
LIFT = {"red": {f"{kind}_capacity": 1 for kind in ("rail", "river", "sea", "air")} | {"air_range": 3}}


def fight(size, units, roll, hex="0202", **parts):
    """All red units attack, and the die shows `roll`."""
    game = china(size, units, **parts)
    play_until(game, "combat")
    game = rolling(game, roll)
    game.apply(sim.Attack([id for id in game.units if id.startswith("r")], hex))
    return game


@pytest.mark.parametrize("move", [1, 4, 11, 12])
def test_a_movement_point_buys_exactly_three_road_hexes(move):
    game = china((1, 40), [foot("r", "0101", f"4-{move}")], hexsides={"road": chain(1, 40)})
    assert dict(game.reach("r")) == {hex: F(n, 3) for n, hex in enumerate(column(1, 3 * move + 1))}


def test_two_road_hexes_with_no_road_between_them_get_nothing():
    game = china((1, 4), [foot("r", "0101")], hexsides={"road": chain(1, 2) + chain(3, 4)})
    assert game.reach("r")["0104"] == F(5, 3)


def test_a_step_that_cannot_be_paid_is_not_taken():
    game = china((1, 2), [foot("r", "0101", "4-2")], hexes={"mountain-top": ["0102"]})
    refused(game, sim.Move("r", "0102"), "has 2 MP.*Mountain Top: .3 MP")


def test_a_unit_leaves_a_zone_freely_and_stops_in_the_next():
    game = china((2, 4), [foot("r", "0102", "4-9"), foot("b", "0202")], hexes={"lake": ["0201"]})
    assert dict(game.reach("r")) == {"0101": 1, "0102": 0, "0103": 1}


def test_a_friend_does_not_cancel_a_zone_for_movement():
    units = [foot("r", "0101", "4-9"), foot("r2", "0102"), foot("b", "0202")]
    assert set(china((2, 4), units, hexes={"lake": ["0201"]}).reach("r")) == {"0101", "0102"}


def test_a_unit_moves_once_a_turn_and_takes_the_hexes_it_passes():
    game = china((1, 9), [foot("r", "0101"), foot("b", "0109", "4-6")], control={"blue": ["0102"]})
    refused(game, sim.Move("r", "0101"), "staying put")
    game.apply(sim.Move("r", "0103"))
    assert controlled(game, "red") == column(1, 3)
    refused(game, sim.Move("r", "0104"), "already moved")
    play_until(game, "movement", turn=2)
    game.apply(sim.Move("r", "0107"))


def test_a_unit_attacks_once_and_a_hex_is_attacked_once():
    game = china((1, 4), [foot("b1", "0101"), foot("r1", "0102"), foot("b2", "0103"), foot("r2", "0104")])
    play_until(game, "combat")
    game = rolling(game, 3)
    game.apply(sim.Attack(["r1"], "0103"))
    refused(game, sim.Attack(["r1"], "0101"), "already fought")
    refused(game, sim.Attack(["r2"], "0103"), "already been attacked")
    assert game.odds(["r1", "r2"], "0103").column == "2:1"


def test_a_flood_comes_and_goes_by_turn():
    flood = {"first": 2, "last": 2, "hexes": {"flood-medium": ["0102"]}}
    game, costs = china((1, 2), [foot("r", "0101")], changes=[flood]), []
    for turn in (1, 2, 3):
        play_until(game, "movement", turn=turn)
        costs.append((game.reach("r")["0102"], bool(game.board.terrain["flood-medium"][1, 0])))
    assert costs == [(1, False), (3, True), (1, False)]


def test_a_stronghold_is_entered_for_one_point_and_left_by_moving():
    units = [foot("r", "0101", traits=["kmt-central"]), foot("b", "0106")]
    game = china(
        (1, 6), units, hexes={"stronghold": ["0101", "0105"]}, conditions={"chiang_in_command": True}
    )
    assert of_kind(game.apply(sim.SpecialMove("r", "0101", "stronghold")), "move")[0]["cost"] == 1
    play_until(game, "movement", "blue")
    game.apply(sim.Move("b", "0102"))
    assert game.odds(["b"], "0101").defense == 8
    game = china(
        (1, 3), [foot("r", "0101", status=["in-stronghold"])], hexes={"stronghold": ["0101", "0103"]}
    )
    assert destinations(game, "stronghold")[0] == ["0103"]
    game.apply(sim.Move("r", "0103"))
    assert game.units["r"].status == ()


def test_a_ride_costs_its_fee_once_ends_the_move_and_uses_capacity():
    game = china(
        (1, 30),
        [foot("r", "0101", "4-9"), foot("r2", "0102")],
        hexsides={"railroad": chain(2, 29)},
        side=LIFT,
    )
    (ride,) = of_kind(game.apply(sim.SpecialMove("r", "0129", "rail")), "move")
    assert (ride["cost"], ride["hexes"], controlled(game, "red")) == (3, column(1, 29), column(1, 29))
    refused(game, sim.Move("r", "0130"), "already moved")
    refused(game, sim.SpecialMove("r2", "0120", "rail"), "Railroad: rail_capacity is 1")
    play_until(game, "movement", turn=2)
    game.apply(sim.SpecialMove("r2", "0120", "rail"))


def test_there_is_no_transport_without_capacity():
    game = china((1, 9), [foot("r", "0101")], hexsides={"railroad": chain(1, 9)})
    refused(game, sim.SpecialMove("r", "0109", "rail"), "rail_capacity is 0")


def test_a_refused_ride_names_what_is_in_the_way():
    game = china(
        (2, 9), [foot("r", "0101"), foot("b", "0205")], hexsides={"railroad": chain(1, 8)}, side=LIFT
    )
    refused(game, sim.SpecialMove("r", "0108", "rail"), "Zone of control: 0105 is in an enemy zone")
    refused(game, sim.SpecialMove("r", "0109", "rail"), "no line leads there")
    refused(game, sim.SpecialMove("r", "0102", "parachute"), "only if the unit is airborne")
    refused(game, sim.SpecialMove("r", "0102", "sea"), "must start where the hex is port")


def test_an_airlift_costs_half_the_printed_move_and_bars_attack_that_turn():
    parts = {"hexes": {"town": ["0104", "0107"]}, "control": {"red": ["0104", "0107"]}, "side": LIFT}
    game = china((1, 7), [foot("r", "0101", "4-5"), foot("b", "0105")], supply={"red": {}}, **parts)
    refused(game, sim.SpecialMove("r", "0107", "airlift"), "6 hexes away, and air_range is 3")
    assert of_kind(game.apply(sim.SpecialMove("r", "0104", "airlift")), "move")[0]["cost"] == "5/2"
    play_until(game, "combat")
    refused(game, sim.Attack(["r"], "0105"), "Airlift")
    play_until(game, "combat", turn=2)
    game.apply(sim.Attack(["r"], "0105"))


@pytest.mark.parametrize(
    "by, type, staging, defense",
    [("amphibious", "infantry", "0103", 2), ("parachute", "airborne", "0104", 1)],
)
@pytest.mark.parametrize("roll, ends", [(6, {"r": "0104"}), (None, {"b": "0104"})])
def test_an_assault_holds_its_target_or_is_lost(by, type, staging, defense, roll, ends):
    units = [unit("r", type, "8-4", "0101"), foot("b", "0104", "1-1")]
    game = china((1, 4), units, hexes={"port": ["0101"], "sea": ["0102", "0103"]}, side=LIFT)
    game.apply(sim.SpecialMove("r", "0104", by))
    assert (game.units["r"].at, game.odds(["r"], "0104").defense) == (staging, defense)
    play_until(game, "combat")
    if roll:
        game = rolling(game, roll)
        game.apply(sim.Attack(["r"], "0104"))
    play_until(game, "movement", "blue")
    assert places(game) == ends
    assert ("0104" in controlled(game, "red")) == bool(roll)
    assert all(counter.status == () for counter in game.units.values())


def test_a_landing_that_is_thrown_back_is_lost():
    units = [foot("r", "0101", status=["landing"]), foot("b", "0102", "2-4")]
    assert places(fight((2, 2), units, 1, "0102", hexes={"sea": ["0101"]})) == {"b": "0102"}


def test_the_defender_chooses_its_retreat_and_the_attacker_may_advance():
    game = fight((3, 3), [foot("r", "0201"), foot("b", "0202")], 6, hexes={"swamp": ["0103"]})
    assert (game.side, {action.hex for action in game.legal_actions()}) == ("blue", {"0203", "0303"})
    refused(game, sim.Retreat("b", "0103"), "Swamp")
    refused(game, sim.Retreat("b", "0102"), "Zone of control")
    game.apply(sim.Retreat("b", "0303"))
    assert list(game.legal_actions()) == [sim.Advance("r", "0202"), sim.Decline()]
    game.apply(sim.Advance("r", "0202"))
    assert (places(game), controlled(game, "red")) == ({"r": "0202", "b": "0303"}, ["0201", "0202"])


SOUTH_CLOSED = {"lake": ["0103", "0203", "0303"]}


@pytest.mark.parametrize("friends, ends", [(0, None), (1, "0102"), (3, None)])
def test_a_retreat_enters_a_zone_only_beside_a_friend_with_room(friends, ends):
    units = [foot("r", "0201"), foot("b", "0202"), *(foot(f"b{n}", "0102") for n in range(friends))]
    assert places(fight((3, 3), units, 6, hexes=SOUTH_CLOSED)).get("b") == ends


def test_a_retreat_obeys_the_units_own_bans():
    units = [foot("r", "0101", "8-4"), foot("b1", "0102"), unit("b2", "cavalry", "4-6", "0102")]
    game = fight((1, 3), units, 6, "0102", hexes={"mountain-1": ["0103"]})
    assert places(game) == {"r": "0101", "b1": "0103"}


def test_an_attacker_may_retreat_to_a_friend_beside_the_defender():
    game = china(
        (3, 3), [foot("r", "0201"), foot("r2", "0102"), foot("b", "0202")], hexes={"lake": ["0101", "0301"]}
    )
    play_until(game, "combat")
    game = rolling(game, 1)
    game.apply(sim.Attack(["r"], "0202"))
    assert places(game) == {"r": "0102", "r2": "0102", "b": "0202"}


def test_an_exchange_counts_printed_strength():
    units = [
        foot("r1", "0201", "2-4"),
        foot("r2", "0201", "3-4"),
        foot("r3", "0102", "7-4"),
        foot("b", "0202", "3-4"),
    ]
    game = fight((3, 3), units, 3, hexes={"big-city": ["0202"]})
    game.apply(sim.Lose("r1"))
    assert list(game.legal_actions()) == [sim.Lose("r2"), sim.Lose("r3")]
    game.apply(sim.Lose("r2"))
    assert (places(game), game.losses) == ({"r3": "0102"}, {"red": 5, "blue": 3})
    assert places(fight((3, 3), [foot("r", "0201"), foot("b", "0202")], 4)) == {}


def test_odds_are_held_to_the_table():
    game = china((1, 3), [foot("r1", "0101", "99-4"), foot("b", "0102", "5-4"), foot("r2", "0103", "2-4")])
    assert game.odds(["r1"], "0102").column == "6:1"
    with pytest.raises(sim.IllegalAction, match="below 1:2"):
        game.odds(["r2"], "0102")


@pytest.mark.parametrize("guards, level", [([], "none"), (["0104"], "none"), (["0104", "0105"], "full")])
def test_friends_hold_a_supply_line_open_through_a_zone(guards, level):
    units = [foot("r", "0109"), foot("b", "0204"), *(foot(f"r{at}", at) for at in guards)]
    status = china((2, 9), units, hexsides={"railroad": chain(1, 9)}, supply=FROM_THE_TOP).supply("r")
    assert status.level == level
    assert any(reason.rule == "Zone of control" for reason in status.reasons)


def test_supply_does_not_leave_a_source_in_a_zone():
    game = china((1, 3), [foot("b", "0101"), foot("r", "0103")], supply={"red": {"unlimited": ["0102"]}})
    assert game.supply_map("red")[:, 0].tolist() == [False, True, False]


def test_supply_does_not_return_to_a_road():
    game = china((1, 12), [foot("r", "0112")], hexsides={"road": chain(2, 12)}, supply=FROM_THE_TOP)
    assert game.supply_map("red")[:, 0].tolist() == [True] * 5 + [False] * 7


def test_supply_is_judged_at_set_up_and_at_the_start_of_the_turn():
    game = china((1, 9), [foot("r", "0106"), foot("b", "0107", "1-1")], supply=FROM_THE_TOP)
    assert game.allowance("r").points == 2
    game.apply(sim.Move("r", "0105"))
    play_until(game, "movement", "blue")
    assert (game.supply("r").level, game.units["r"].supply, game.allowance("r").points) == ("full", "none", 2)
    play_until(game, "movement", turn=2)
    game.apply(sim.Move("r", "0106"))
    assert (game.supply("r").level, game.odds(["r"], "0107").attack) == ("none", 4)


def test_a_reinforcement_arrives_on_its_turn_where_the_enemy_is_not():
    units = [foot("r", "rear", arrives=2), foot("b", "0103")]
    game = china((1, 3), units, regions={"rear": column(1, 3)})
    assert "r" not in game.units
    play_until(game, "reinforcement")
    assert (game.turn, [action.hex for action in game.legal_actions("r")]) == (2, ["0101", "0102"])
    refused(game, sim.Place("r", "0103"), "enemy controls")
    game.apply(sim.Place("r", "0102"))
    game.apply(sim.EndPhase())
    game.apply(sim.Move("r", "0101"))


@pytest.mark.parametrize("victory, winner, turn", [
    ({}, None, 5),
    ({"objectives": {"0101": 1, "0104": 2}}, "blue", 5),
    ({"objectives": {"0101": 1, "0104": 2}, "losses": 1}, "red", 5),
    ({"objectives": {"0101": 2, "0104": 2}, "ties": "blue"}, "blue", 5),
    ({"objectives": {"0101": 1}, "sudden": {"red": 1}}, "red", 1),
])  # fmt: skip
def test_victory(victory, winner, turn):
    units = [foot("r", "0101", "12-4"), foot("b1", "0102", "2-4"), foot("b2", "0104")]
    game = fight((1, 4), units, 6, "0102", victory=victory)
    sim.run(game, "passive")
    assert (game.winner, game.turn) == (winner, turn)
