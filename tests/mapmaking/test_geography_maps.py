"""The bundled maps hold together, and their recipes rebuild them."""

from functools import cache
from itertools import pairwise
from pathlib import Path

import networkx as nx
import numpy as np
import pytest

from sim.formats.mapfile import read_map
from sim.mapmaking.geography import build_map
from tests.mapmaking.test_geography import corner_graph, land, loose_ends, outlets, steps
from tests.shared_data import needs_data

MAPS = Path(__file__).resolve().parents[2] / "maps"
WATER = ("sea", "ocean", "lake")
RIVERS = {
    "north-china": ("big-river", "small-river"),
    "eastern-europe": ("river",),
    "new-guinea": ("river",),
    "moscow": ("river",),
    "stones-river": ("creek",),
}


@cache
def bundled(name):
    return read_map(MAPS / f"{name}.toml")


def joined(board, graph, first, second):
    return nx.has_path(graph, board.index(first), board.index(second))


def links(board, *features):
    marked = np.argwhere(sum(board.hexsides[feature] for feature in features)).tolist()
    return nx.Graph(((row, column), board.grid.neighbour(row, column, d)) for row, column, d in marked)


@pytest.mark.parametrize("name", RIVERS)
def test_rivers_run_over_land_to_water_or_the_edge(name):
    board = bundled(name)
    mouths = outlets(board, WATER)
    for river in nx.connected_components(corner_graph(board, *RIVERS[name])):
        assert river & mouths
    dry = steps(board, WATER)
    assert all(dry.has_edge(*banks) for banks in links(board, *RIVERS[name]).edges)


@pytest.mark.parametrize("name", ["north-china", "eastern-europe", "new-guinea"])
def test_places_are_on_land_and_ports_by_the_sea(name):
    board = bundled(name)
    assert all(land(board, WATER)[position] for position in board.places.values())
    sea = sum(board.terrain.get(feature, 0) for feature in ("sea", "ocean", "coast"))
    for port in np.argwhere(board.terrain["port"]).tolist():
        around = [board.grid.neighbour(*port, direction) for direction in range(6)]
        assert any(sea[position] for position in around if position)


def test_the_great_rivers_of_china_are_two_unbroken_lines():
    rivers = corner_graph(bundled("north-china"), "big-river")
    assert nx.number_connected_components(rivers) == 2
    assert len(loose_ends(rivers)) == 4


@pytest.mark.parametrize(
    ("one_bank", "other_bank"),
    [
        (["Peiping", "Paotow", "Taiyuan", "Puchow"], ["Tsinan", "Kaifeng", "Sian"]),
        (["Hankow", "Pukow", "Anking"], ["Wuchang", "Nanking", "Shanghai"]),
    ],
)
def test_cities_keep_their_banks(one_bank, other_bank):
    board = bundled("north-china")
    walk = steps(board, (*WATER, "big-river"))
    assert all(joined(board, walk, *pair) for bank in (one_bank, other_bank) for pair in pairwise(bank))
    assert not joined(board, walk, one_bank[0], other_bank[0])


def test_the_wall_is_closed_but_for_its_passes():
    board = bundled("north-china")
    shut = steps(board, (*WATER, "great-wall", "pass"))
    for outside, inside in [("Chengteh", "Peiping"), ("Kweisui", "Tatung"), ("Tatung", "Taiyuan")]:
        assert not joined(board, shut, outside, inside)
        assert joined(board, steps(board, (*WATER, "great-wall")), outside, inside)
    assert not (board.hexsides["great-wall"] & (board.hexsides["road"] | board.hexsides["railroad"])).any()


def test_the_railroads_are_one_network_on_firm_ground():
    board = bundled("north-china")
    rails = links(board, "railroad")
    assert nx.is_connected(rails)
    for city in ("Peiping", "Paotow", "Taiyuan", "Sian", "Hankow", "Shanghai", "Tsingtao", "Dairen"):
        assert board.index(city) in rails
    firm = land(board, (*WATER, "swamp", "mountain-top"))
    assert all(firm[position] for position in links(board, "railroad", "road"))


@pytest.mark.parametrize(
    ("name", "region", "inside", "outside"),
    [
        (
            "north-china",
            "north-west",
            ["Taiyuan", "Yenan", "Kalgan"],
            ["Paoting", "Sian", "Tsinan", "Nanyang"],
        ),
        ("north-china", "manchukuo", ["Chengteh", "Chinchow", "Dairen"], ["Tangshan", "Kalgan", "Miyun"]),
        ("eastern-europe", "germany", ["Warsaw", "Konigsberg", "Lublin"], ["Brest-Litovsk", "Budapest"]),
        ("eastern-europe", "soviet-union", ["Lvov", "Kaunas", "Kishinev", "Viipuri"], ["Jassy", "Helsinki"]),
        (
            "new-guinea",
            "new-guinea",
            ["Kokoda", "Milne Bay", "Finschhafen"],
            ["Rabaul", "Goodenough", "Cairns"],
        ),
    ],
)
def test_regions_hold_their_places(name, region, inside, outside):
    board = bundled(name)
    assert [place for place in inside + outside if board.regions[region][board.index(place)]] == inside


def test_the_crimea_is_reached_by_perekop_or_the_strait():
    board = bundled("eastern-europe")
    walk = steps(board, WATER)
    assert joined(board, walk, "Kiev", "Sevastopol")
    assert joined(board, walk, "Sevastopol", "Kerch")
    assert nx.shortest_path_length(walk, board.index("Helsinki"), board.index("Tallinn")) > 5
    walk.remove_node(board.index("Perekop"))
    assert not joined(board, walk, "Kiev", "Sevastopol")
    walk.update(links(board, "crossing-arrow"))
    assert joined(board, walk, "Rostov", "Sevastopol")
    fortress = board.hexsides["fortress"]
    assert fortress[board.index("Sevastopol")].sum() == fortress.sum() == 6


def test_the_owen_stanleys_part_port_moresby_from_buna():
    board = bundled("new-guinea")
    walk = steps(board, WATER)
    trail = nx.shortest_path(walk, board.index("Port Moresby"), board.index("Buna"))
    assert trail[1:-1] == [board.index("Kokoda")]
    assert board.terrain["jungle-mountain"][trail[1]]
    assert joined(board, walk, "Rabaul", "Cape Gloucester")
    assert not any(joined(board, walk, "Lae", island) for island in ("Rabaul", "Cairns", "Goodenough"))
    assert all(
        walk.degree(tuple(island)) == 0 for island in np.argwhere(board.terrain["one-hex-island"]).tolist()
    )


def test_the_dnieper_rises_near_the_volga_without_joining_it():
    board = bundled("moscow")
    assert joined(board, steps(board, ("river",)), "0105", "Vyazma")


def test_every_city_before_moscow_is_on_one_railroad_network():
    board = bundled("moscow")
    rails = links(board, "railroad")
    assert nx.is_connected(rails)
    assert all(position in rails for position in board.places.values())


def test_roads_cross_stones_river_only_by_bridges_and_fords():
    board = bundled("stones-river")
    sides = board.hexsides
    assert np.array_equal(sides["creek"] & (sides["road"] | sides["trail"]), sides["bridge"] | sides["ford"])
    assert nx.is_connected(links(board, "road"))
    assert not joined(board, steps(board, ("creek",)), "Round Forest", "Wayne's Hill")


@needs_data
@pytest.mark.parametrize("name", RIVERS)
def test_the_recipe_rebuilds_the_map(name):
    built, kept = build_map(MAPS / "recipes" / f"{name}.toml"), bundled(name)
    assert (built.grid, built.places, built.meta) == (kept.grid, kept.places, kept.meta)
    for group in ("terrain", "hexsides", "regions"):
        ours, theirs = getattr(built, group), getattr(kept, group)
        assert ours.keys() == theirs.keys()
        assert [layer for layer in ours if not np.array_equal(ours[layer], theirs[layer])] == []
