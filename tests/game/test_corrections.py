"""Rules that are easy to get wrong, each in the smallest position that shows it."""

import pytest

import sim
from tests.game.test_arrivals import always
from tests.positions import play_until, position, unit


def event_of(events, kind):
    return next(event for event in events if event["event"] == kind)


@pytest.mark.parametrize("section", ["attack", "defense"])
def test_a_row_per_turn_isolated_counts_for_either_side(section):
    rules = always({}, **{section: [{"row": "Isolation", "per": "isolated", "add": "-1/4"}]})
    units = [
        unit("r", "infantry", "8-1", "0101", isolated=2),
        unit("b", "infantry", "8-1", "0102", isolated=2),
    ]
    assert getattr(position(rules, (1, 2), units).odds(["r"], "0102"), section) == 4


@pytest.mark.parametrize("swamp, dry", [("0101", "0103"), ("0103", "0101")])
def test_attrition_rows_count_for_each_hex(swamp, dry):
    rules = {"format": 1, "extends": "world-at-war"}
    rules["attrition"] = {"hexes": [{"row": "Swamp", "when": {"hex": "swamp"}, "multiply": 0}]}
    units = [unit(f"b{hex}{n}", "infantry", "1-3", hex) for hex in (swamp, dry) for n in range(6)]
    game = position(rules, (1, 3), [*units, unit("r", "infantry", "70-3", "0102")], hexes={"swamp": [swamp]})
    play_until(game, "combat")
    assert event_of(game.apply(sim.Attrition("map"), rolls=[3]), "attrition")["hexes"] > 0
    while game.side == "blue":
        game.apply(next((a for a in game.legal_actions() if swamp in a.unit), game.legal_actions()[0]))
    assert list(game.legal_actions()) == [sim.Advance("r", dry), sim.Decline()]


@pytest.mark.parametrize(
    "part", [{"exchange": "printed"}, {"defender": {"steps": 1}}, {"attacker": {"retreat": 1}}]
)
def test_a_counterattack_with_another_part_is_refused(part):
    with pytest.raises(sim.InputError, match="a counterattack rolls again"):
        position(always({"counterattack": True, **part}), (1, 2), [])


def broken_through(**parts):
    units = [unit("b2", "infantry", "3-3", "0101"), unit("r2", "armor", "4-6", "0102")]
    units += [unit("r1", "armor", "10-6", "0103"), unit("b1", "infantry", "1-3", "0104")]
    game = position("world-at-war", (1, 4), units, **parts)
    play_until(game, "combat")
    game.apply(sim.Attack(["r1"], "0104"), rolls=[6])
    game.apply(sim.Advance("r1", "0104"))
    return game


def test_attrition_does_not_cancel_an_exploitation():
    game = broken_through()
    assert "r2" in event_of(game.apply(sim.Attrition("map"), rolls=[1]), "attrition")["attackers"]
    play_until(game, "exploitation")
    assert event_of(game.apply(sim.Exploit("r2", "0104")), "move")["hexes"] == ["0102", "0103", "0104"]


def test_a_unit_does_not_cross_a_closed_hexside_to_exploit():
    game = broken_through(hexsides={"himalayas": ["0102-0103"]})
    play_until(game, "exploitation")
    with pytest.raises(sim.IllegalAction, match="no open way"):
        game.apply(sim.Exploit("r2", "0104"))


def test_a_unit_lost_in_a_duel_has_no_moves():
    units = [unit("r2", "infantry", "1-2", "0101"), unit("r", "infantry", "1-2", "0102")]
    rules = {"format": 1, "phases": ["movement"], "duel": {}, "types": {"infantry": {}}}
    game = position(rules, (1, 3), [*units, unit("b", "infantry", "99-2", "0103")])
    assert sim.Move("r", "0101") in game.legal_actions()
    game.apply(sim.Attack(["r"], "0103"), rolls=[100])
    assert {action.unit for action in game.legal_actions() if isinstance(action, sim.Move)} == {"r2"}


def test_a_ship_carries_what_its_cargo_carries():
    types = {"infantry": {}, "truck": {"capacity": 1, "carries": {"infantry": 1}}}
    types["ship"] = {"capacity": 1, "carries": {"truck": 1}}
    units = [
        unit("ri", "infantry", "1-1", "0101"),
        unit("rt", "truck", "1-1", "0102"),
        unit("rs", "ship", "1-2", "0103"),
    ]
    game = position({"format": 1, "types": types, "cargo": {}}, (1, 5), units)
    for id, hex in (("ri", "0102"), ("rt", "0103"), ("rs", "0105")):
        game.apply(sim.Move(id, hex))
    assert {counter.at for counter in game.units.values()} == {"0105"}


def test_a_hex_where_something_hidden_stopped_a_unit_stays_closed_for_the_turn():
    units = [unit("r", "transport", "1-9", "0102"), unit("b", "submarine", None, "0302")]
    water = [f"0{column}0{row}" for column in range(1, 6) for row in range(1, 4)]
    game = position("empire-deluxe", (5, 3), units, grid="square", hexes={"water": water})
    game.apply(sim.Move("r", "0502", via=("0202", "0302", "0402")))
    assert "something hidden" in str(game.why_not("r", "0302"))
    game.apply(sim.Move("r", "0502"))
    assert game.units["r"].at == "0502"


@pytest.mark.parametrize("closed, survivors", [(False, {"r", "r-rear", "b2"}), (True, {"r", "r-rear"})])
def test_a_withdrawal_from_attrition_minds_the_zones_that_close_a_retreat(closed, survivors):
    rules = {"format": 1, "extends": "world-at-war", "zones": {"retreat": {"closed": closed}}}
    units = [unit(id, "infantry", "1-3", "0103") for id in ("b1", "b2")]
    units += [unit("r", "infantry", "11-3", "0104"), unit("r-rear", "armor", "1-3", "0101")]
    game = position(rules, (1, 4), units, control={"blue": ["0102"]})
    play_until(game, "combat")
    game.apply(sim.Attrition("map"), rolls=[5])
    game.apply(sim.Lose("b1"))
    game.apply(sim.Advance("r", "0103"))
    assert set(game.units) == survivors
