"""Ships, invasions and sea supply on the bundled maps go round the land."""

import pytest

import sim


def voyage(map, start, end, held=()):
    """The hexes that a fleet passes. Straits are shut unless their shores are `held`."""
    fleet = {"id": "fleet", "side": "red", "type": "naval", "at": start}
    scenario = {"rules": "world-at-war", "map": map, "sides": ["red", "blue"], "turns": 1}
    return sim.load(scenario | {"units": [fleet], "control": {"red": list(held)}}).route("fleet", end).hexes


@pytest.mark.parametrize(
    ("map", "ports"),
    [
        ("new-guinea", "Rabaul Kavieng Buin Wewak Madang Lae Buna Cooktown Cairns 1413 2015"),
        ("eastern-europe", "Leningrad Helsinki Turku Stockholm Tallinn Riga Konigsberg Danzig Stettin"),
        ("eastern-europe", "Odessa Sevastopol Novorossiysk Batum Varna Constanta"),
    ],
)
def test_the_ports_of_a_sea_are_joined(map, ports):
    first, *others = ports.split()
    assert all(voyage(map, first, port) for port in others)


def test_the_only_way_into_the_sea_of_azov_is_by_kerch():
    assert voyage("eastern-europe", "Odessa", "Rostov", held=["soviet-union"])
    with pytest.raises(sim.IllegalAction, match="no way"):
        voyage("eastern-europe", "Odessa", "Rostov")


def test_an_invasion_of_the_gulf_of_papua_rounds_milne_bay():
    game = sim.load("new-guinea-1942")
    events = game.apply(sim.SpecialMove("15-eng", "Kerema", by="invasion"))
    passed = {hex for event in events if event["event"] == "move" for hex in event["hexes"]}
    assert passed & {"2015", "2016"}  # Milne Bay, and the sea south of it


@pytest.mark.parametrize("port", ["Lae", "Buna"])
def test_the_way_from_rabaul_goes_round_new_britain(port):
    hexes = set(voyage("new-guinea", "Rabaul", port, held=["new-britain"]))
    assert hexes & {"2405", "1607", "1507", "1407"}  # St George's Channel, or the straits by Umboi
    north_shore, south_shore = {"1707", "1807", "1907", "2007"}, {"1708", "1908", "2008", "2108"}
    assert not (hexes & north_shore and hexes & south_shore)
