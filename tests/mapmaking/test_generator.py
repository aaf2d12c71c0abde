"""Generated maps, checked from the finished board with networkx."""

import hashlib
import json
from functools import cache
from itertools import combinations

import networkx as nx
import numpy as np
import pytest

from sim.core.errors import InputError
from sim.formats.mapfile import read_map, write_map
from sim.mapmaking.generator import generate_map
from sim.rules.palette import Palette

RICH = Palette(
    water="sea",
    inland_water="lake",
    heights=["hill", "alp", "peak"],
    wooded="wood",
    wet="bog",
    arid="sand",
    shore="strand",
    settlements=["city", "town", "village"],
    start="seat",
    harbour="quay",
    watercourse_hexsides=["brook", "river"],
    links=["road", "rail"],
    links_avoid=["bog", "peak"],
)
SINGLE = Palette(
    water="sea",
    inland_water="sea",
    heights=["hill", "alp"],
    wooded="wood",
    settlements=["city"],
    settlement_number={"name": "wealth", "most": 8},
    watercourse_hexes="river",
    one_feature_a_hex=True,
)
SETTLEMENTS = ("seat", "city", "town", "village")
LAYOUTS = [("flat", "even"), ("flat", "odd"), ("pointy", "even"), ("pointy", "odd"), ("square", "even")]
CASES = [  # grid, shifted, sides, islands, seed
    ("flat", "even", 2, False, 0),
    ("flat", "odd", 4, True, 1),
    ("pointy", "even", 3, False, 2),
    ("pointy", "odd", 2, True, 3),
    ("square", "even", 2, False, 4),
    ("square", "even", 2, True, 5),
]
every_case = pytest.mark.parametrize("case", CASES, ids=str)
both_palettes = pytest.mark.parametrize("single", [False, True], ids=["rich", "single"])


@cache
def board_for(case, single=False):
    grid, shifted, sides, islands, seed = case
    options = {"grid": grid, "shifted": shifted, "sides": sides, "islands": islands, "seed": seed}
    return generate_map(SINGLE if single else RICH, columns=41, rows=34, **options)


@cache
def lattice(grid):
    steps = ((at, grid.neighbour(*at, d)) for at in np.ndindex(grid.shape) for d in range(grid.directions))
    return nx.Graph(step for step in steps if step[1])


def hexes(board, *features):
    layers = [board.terrain[feature] for feature in features if feature in board.terrain]
    return {tuple(at) for layer in layers for at in np.argwhere(layer).tolist()}


def hexsides(board, *features):
    layers = [board.hexsides[feature] for feature in features if feature in board.hexsides]
    marks = [mark for layer in layers for mark in np.argwhere(layer).tolist()]
    return {frozenset({(row, column), board.grid.neighbour(row, column, d)}) for row, column, d in marks}


def part(board, nodes):
    whole = lattice(board.grid)
    return nx.Graph({at: [to for to in whole[at] if to in nodes] for at in nodes})


@cache
def land_graph(board):
    return part(board, set(lattice(board.grid)) - hexes(board, "sea", "lake"))


def starts(board):
    return [tuple(np.argwhere(layer).reshape(2).tolist()) for layer in board.regions.values()]


def digest(board):
    groups = (board.terrain, board.hexsides, board.regions, board.numbers)
    layers = [{name: layer.tolist() for name, layer in group.items()} for group in groups]
    return hashlib.sha256(json.dumps([layers, dict(board.places)], sort_keys=True).encode()).hexdigest()[:16]


def test_a_seed_gives_the_same_map_on_every_machine():
    assert digest(board_for(CASES[0])) == "f3d7753517bddea0"
    assert digest(board_for(CASES[-1], True)) == "05335508e0eb0c2f"


def test_meta_holds_what_makes_the_map_again_and_another_seed_differs():
    board = board_for(CASES[3])
    arguments = board.meta["generator"]
    assert digest(generate_map(RICH, **arguments)) == digest(board)
    assert digest(generate_map(RICH, **arguments | {"seed": -1})) != digest(board)


@both_palettes
def test_a_map_survives_its_file(single, tmp_path):
    board = board_for(CASES[-2], single)
    write_map(board, tmp_path / "map.toml")
    again = read_map(tmp_path / "map.toml")
    assert digest(again) == digest(board)
    assert again.meta == board.meta


def test_every_role_is_used():
    board = board_for(CASES[0])
    assert set(board.terrain) == RICH.hex_features()
    assert set(board.hexsides) == board.two_sided == RICH.hexside_features()


@every_case
def test_land_has_the_share_asked_for_and_holds_everything_but_water(case):
    board = board_for(case)
    land = land_graph(board)
    assert len(land) / board.present.size == pytest.approx(board.meta["generator"]["land"], abs=0.03)
    assert hexes(board, *RICH.hex_features() - {"sea", "lake"}) <= set(land)
    assert all(land.has_edge(*side) for side in hexsides(board, *board.hexsides))
    assert all((board.mirrored(layer) == layer).all() for layer in board.hexsides.values())
    largest = max(map(len, nx.connected_components(land))) / len(land)
    assert largest < 0.6 if board.meta["generator"]["islands"] else largest > 0.7


@every_case
def test_one_feature_a_hex_and_a_number_on_each_settlement(case):
    board = board_for(case, True)
    assert np.sum(list(board.terrain.values()), axis=0).max() == 1
    wealth = board.numbers["wealth"]
    assert ((wealth > 0) == board.terrain["city"]).all()
    assert {wealth[start] for start in starts(board)} == {wealth.max()} == {8}


@every_case
def test_rivers_of_hexes_reach_the_water_without_a_gap(case):
    board = board_for(case, True)
    river, water = hexes(board, "river"), hexes(board, "sea")
    graph = part(board, river | water)
    if board.grid.kind == "square":
        graph.remove_edges_from([(a, b) for a, b in graph.edges if a[0] != b[0] and a[1] != b[1]])
    assert river
    assert all(piece & water for piece in nx.connected_components(graph))


@every_case
def test_rivers_of_hexsides_are_trees_with_one_mouth(case):
    board = board_for(case)
    corners = [frozenset(clique) for clique in nx.find_cliques(lattice(board.grid))]
    ends = {}
    for corner in corners:
        for a, b in combinations(corner, 2):
            if not board.grid.is_diagonal(board.grid.direction(a, b)):
                ends.setdefault(frozenset({a, b}), []).append(corner)
    water = hexes(board, "sea", "lake")
    for features in (["brook", "river"], ["river"]):
        rivers = nx.Graph([ends[side] for side in hexsides(board, *features) if side in ends])
        assert nx.is_forest(rivers)
        assert all(sum(bool(c & water) for c in river) == 1 for river in nx.connected_components(rivers))


def test_a_diagonal_step_crosses_a_river_just_when_both_ways_round_do():
    board = board_for(CASES[-2])
    river, land = hexsides(board, "brook", "river"), land_graph(board)
    diagonals = [(a, b) for a, b in land.edges if a[0] != b[0] and a[1] != b[1]]
    for a, b in diagonals:
        ways = [via for via in ((a[0], b[1]), (b[0], a[1])) if via in land]
        crossings = [frozenset({a, via}) in river or frozenset({via, b}) in river for via in ways]
        assert (frozenset({a, b}) in river) == (bool(ways) and all(crossings))
    assert any(frozenset(step) in river for step in diagonals)


@every_case
def test_settlements_are_named_and_apart_with_harbours_on_the_coast(case):
    board = board_for(case)
    settlements, sea = hexes(board, *SETTLEMENTS), hexes(board, "sea")
    assert sorted(board.places.values()) == sorted(settlements)
    assert all(name.isalpha() and board.index(name.upper()) == at for name, at in board.places.items())
    assert not part(board, settlements).edges
    assert hexes(board, "quay") == {at for at in settlements if sea & set(lattice(board.grid)[at])}


def check_links(board, feature, served, avoided):
    network = nx.Graph(map(tuple, hexsides(board, feature)))
    assert not set(network) & hexes(board, *avoided)
    assert {at for at, degree in network.degree if degree == 1} <= hexes(board, *SETTLEMENTS)
    network.add_nodes_from(served)
    for landmass in nx.connected_components(land_graph(board)):
        if here := served & landmass:
            assert here <= nx.node_connected_component(network, min(here))


@every_case
def test_links_join_the_settlements_of_each_landmass(case):
    board = board_for(case)
    check_links(board, "road", hexes(board, *SETTLEMENTS), RICH.links_avoid)
    check_links(board, "rail", hexes(board, "seat", "city"), RICH.links_avoid)


def test_links_cut_a_pass_where_there_is_no_way_round():
    avoided = ["alp", "peak", "bog", "wood", "sand"]
    palette = RICH.model_copy(update={"links_avoid": avoided})
    board = generate_map(palette, columns=150, rows=3, land=1)
    check_links(board, "road", hexes(board, *SETTLEMENTS), avoided)


@both_palettes
@every_case
def test_starts_are_fair_and_meta_says_how_fair(case, single):
    board = board_for(case, single)
    sides, fairness = case[2], board.meta["fairness"]
    assert list(board.regions) == [f"start-{side + 1}" for side in range(sides)]
    assert set(starts(board)) <= hexes(board, "city" if single else "seat")
    neutral = hexes(board, *SETTLEMENTS) - set(starts(board))
    steps = [nx.single_source_shortest_path_length(land_graph(board), start) for start in starts(board)]
    for side, own in enumerate(steps):
        rivals = steps[:side] + steps[side + 1 :]
        home = {at for at in own if all(own[at] < rival.get(at, np.inf) for rival in rivals)}
        near = {at for at in home if own[at] <= fairness["near_steps"]}
        assert (len(home), len(near)) == (fairness["home_land"][side], fairness["near_land"][side])
        assert set(fairness["home_settlements"]) == {len(home & neutral)}
        assert set(fairness["near_settlements"]) == {len(near & neutral)}
    assert min(fairness["home_land"]) >= 0.65 * max(fairness["home_land"])
    distances = [nx.shortest_path_length(lattice(board.grid), *two) for two in combinations(starts(board), 2)]
    assert min(distances) == fairness["apart"] >= 10


@both_palettes
@every_case
def test_starts_share_the_continent_or_one_sea(case, single):
    board = board_for(case, single)
    landmasses = list(nx.connected_components(land_graph(board)))
    held = [landmass for landmass in landmasses if landmass & set(starts(board))]
    assert len(held) == (case[2] if case[3] else 1)
    if len(landmasses) > 1:
        sea = max(nx.connected_components(part(board, hexes(board, "sea"))), key=len)
        assert all(sea & set(lattice(board.grid)[start]) for start in starts(board))


@pytest.mark.parametrize(("grid", "shifted"), LAYOUTS)
@pytest.mark.parametrize(("columns", "rows"), [(4, 4), (1, 12), (12, 1)])
def test_tiny_and_thin_maps(grid, shifted, columns, rows):
    board = generate_map(RICH, columns=columns, rows=rows, grid=grid, shifted=shifted)
    assert board.grid.shape == (rows, columns)
    check_links(board, "road", hexes(board, *SETTLEMENTS), RICH.links_avoid)
    assert len(set(starts(board))) == 2


def test_an_empty_palette_gives_bare_land_and_starts():
    board = generate_map(Palette(), columns=np.int64(9), rows=7, name="Bare")
    assert (board.name, dict(board.terrain), dict(board.hexsides), len(starts(board))) == ("Bare", {}, {}, 2)


def test_a_large_map_names_only_its_larger_settlements():
    board = generate_map(SINGLE, columns=150, rows=150, land=0.9)
    wealth = board.numbers["wealth"].copy()
    named = tuple(np.array(list(board.places.values())).T)
    poorest_named, wealth[named] = wealth[named].min(), 0
    assert len(board.places) == 500
    assert 0 < wealth.max() <= poorest_named


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"columns": 2, "rows": 2, "grid": "square"}, "no room for 2 starts"),
        ({"columns": 1, "rows": 1}, "no room for 2 starts"),
        ({"land": 0.001}, "no room for 2 starts"),
        ({"columns": 0}, "at least one column"),
        ({"columns": 40_000, "rows": 40_000}, "too many hexes"),
        ({"rows": 2.5}, "rows: should be a valid integer"),
        ({"grid": "sqare"}, "did you mean 'square'"),
        ({"shifted": "od"}, "did you mean 'odd'"),
        ({"sides": 1}, "sides: .* 2"),
        ({"sides": 5}, "sides: .* 4"),
        ({"seed": "one"}, "seed: should be a valid integer"),
        ({"land": 0}, "land: should be greater than 0"),
        ({"land": 60}, "land: .* 1"),
        ({"land": float("nan")}, "land: "),
        ({"land": 1, "islands": True}, "islands need water"),
    ],
)
def test_bad_arguments(arguments, message):
    with pytest.raises(InputError, match=message):
        generate_map(RICH, **{"columns": 10, "rows": 10} | arguments)


def test_islands_need_a_palette_with_water():
    with pytest.raises(InputError, match="names no water"):
        generate_map(Palette(), columns=10, rows=10, islands=True)


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ({"watercourse_hexes": "a", "watercourse_hexsides": "b"}, "not both"),
        ({"settlement_number": {"name": "a", "least": 3, "most": 2}}, "must not be below"),
    ],
)
def test_bad_palettes(table, message):
    with pytest.raises(ValueError, match=message):
        Palette.model_validate(table)
