"""Building maps from a small invented country: land west of 3° E, with a lake, a ridge and a plateau."""

import json
import math

import networkx as nx
import numpy as np
import pytest

from sim.core.errors import InputError
from sim.mapmaking.geography import build_map

pytest.importorskip("shapely")
pytest.importorskip("pyproj")

WATER = ("sea", "lake")
LAYOUTS = [("flat", "even"), ("flat", "odd"), ("pointy", "even"), ("pointy", "odd"), ("square", "even")]
RECIPE = """
format = 1
sources.world = {{ file = "world.geojson", credit = "invented" }}
elevation.file = "heights.npy"

[window]
west = {west}
east = {east}
south = 0
north = 3
hex_km = 22
grid = "{grid}"
shifted = "{shifted}"

[[water]]
feature = "sea"
source = "world"
where = {{ kind = "land" }}
outside = true

[[places]]
features = "city"
source = "world"
where = {{ kind = "town" }}
at_least = {{ people = 1000 }}
"""


def land(board, water):
    wet = [board.terrain[name] for name in water if name in board.terrain]
    return ~np.any([np.zeros(board.grid.shape, bool), *wet], axis=0)


def steps(board, closed):
    """The graph of steps that enter no hex and cross no hexside named in `closed`."""
    dry = land(board, closed)
    barred = sum((board.hexsides[name] for name in closed if name in board.hexsides), ~board.has_neighbour)
    graph = nx.Graph()
    graph.add_nodes_from(map(tuple, np.argwhere(dry).tolist()))
    for row, column, direction in np.argwhere(dry[..., None] & (barred == 0)).tolist():
        if dry[other := board.grid.neighbour(row, column, direction)]:
            graph.add_edge((row, column), other)
    return graph


def corners(board, row, column, direction):
    """A hexside's two ends, each named by the three cells that meet there."""
    cell, offsets = board.grid.cell(row, column), board.grid.offsets
    return [
        frozenset((cell, cell + offsets[direction], cell + offsets[(direction + t) % 6])) for t in (-1, 1)
    ]


def corner_graph(board, *features):
    marked = np.argwhere(sum(board.hexsides[feature] for feature in features)).tolist()
    return nx.Graph(corners(board, *side) for side in marked)


def outlets(board, water):
    """The corners that touch water or the map's edge."""
    wet = ~board.has_neighbour | ~land(board, water)[..., None]
    wet = sum((board.hexsides[name] for name in water if name in board.hexsides), wet)
    return {corner for side in np.argwhere(wet).tolist() for corner in corners(board, *side)}


def loose_ends(graph):
    return {corner for corner, degree in graph.degree if degree == 1}


def box(west, south, east, north):
    return [[[west, south], [east, south], [east, north], [west, north], [west, south]]]


def write_world(folder, shift):
    def moved(coordinates):
        if isinstance(coordinates[0], list):
            return [moved(inner) for inner in coordinates]
        return [coordinates[0] + shift, coordinates[1]]

    bends = [[x / 10, 1.5 + 0.25 * math.sin(x / 3)] for x in range(-10, 29)]
    shapes = [
        ("Polygon", box(-2, -2, 3, 5), {"kind": "land"}),
        ("Polygon", box(3.08, 0.3, 3.7, 0.9), {"kind": "land"}),
        ("Polygon", box(1.8, 0.3, 2.4, 0.8), {"kind": "lake"}),
        # The main river has a gap, a part that runs backwards, and an end short of the sea.
        ("MultiLineString", [bends[:20], bends[:21:-1]], {"kind": "river", "name": "Long"}),
        ("LineString", [[1.5, 1.45], [1.6, 2.0], [1.3, 2.6]], {"kind": "river", "name": "Short"}),
        ("Point", [1.0, 1.48], {"kind": "town", "name": "Northbank", "people": 5000}),
        ("Point", [2.0, 1.56], {"kind": "town", "name": "Southbank", "people": 5000}),
        ("Point", [3.02, 2.5], {"kind": "town", "name": "Harbour", "people": 2000}),
        ("Point", [0.5, 0.5], {"kind": "town", "name": "Hamlet", "people": 20}),
    ]
    features = [
        {
            "type": "Feature",
            "properties": properties,
            "geometry": {"type": kind, "coordinates": moved(points)},
        }
        for kind, points, properties in shapes
    ]
    (folder / "world.geojson").write_text(json.dumps({"type": "FeatureCollection", "features": features}))
    longitudes = np.linspace(-1, 5, 121)
    profile = np.interp(longitudes, [0.9, 1.2, 1.5], [1500, 2200, 0], left=1500)
    np.save(folder / "heights.npy", np.tile(profile, (101, 1)).astype(np.int16))
    (folder / "heights.json").write_text(
        json.dumps({"north_lat": 4, "west_lon": shift - 1, "step_deg": 0.05})
    )


@pytest.fixture
def build(tmp_path):
    def build(extra="", grid="flat", shifted="even", shift=0, edit=("", ""), data=None):
        if not (tmp_path / "world.geojson").exists():
            write_world(tmp_path, shift)
        text = RECIPE.format(grid=grid, shifted=shifted, west=shift, east=shift + 4) + extra
        (tmp_path / "country.toml").write_text(text.replace(*edit))
        return build_map(tmp_path / "country.toml", data)

    return build


def faults(build, *arguments, **options):
    with pytest.raises(InputError) as caught:
        build(*arguments, **options)
    return {problem.place: problem.cause for problem in caught.value.problems}


RIVERS = '[[rivers]]\nfeature = "river"\nsource = "world"\nwhere = { kind = "river" }\neach = "name"\n'
WALL = """
[[walls]]
feature = "wall"
gate = "gate"
gates = [[0.6, 2.1]]
lines.long = [[-1, 2], [1.5, 2.2], [2.85, 1.9]]

[[routes]]
feature = "road"
never = "wall"
lines.high = ["Southbank", "Harbour"]
"""


@pytest.mark.parametrize("shift", [0, 178])
def test_the_window_sets_the_size_and_the_coast(build, shift):
    board = build(shift=shift)
    assert board.grid.shape == (round(3 * 110.6 / 22), round(4 * 111.3 / (22 * math.sqrt(3) / 2)))
    assert not board.terrain["sea"][:, :17].any()
    assert board.terrain["sea"][:8, 18:].all()
    assert set(board.places) == {"Northbank", "Southbank", "Harbour"}
    assert not (board.terrain["city"] & board.terrain["sea"]).any()
    assert (board.name, board.meta["credits"]) == ("country", ["invented"])


@pytest.mark.parametrize(("grid", "shifted"), LAYOUTS)
def test_a_river_parts_the_land_and_towns_keep_their_banks(build, grid, shifted):
    board = build(RIVERS, grid, shifted)
    walk = steps(board, ("sea", "river"))
    north, south, harbour = map(board.index, ("Northbank", "Southbank", "Harbour"))
    assert nx.has_path(walk, north, harbour)
    assert not nx.has_path(walk, north, south)
    assert np.array_equal(board.hexsides["river"], board.mirrored(board.hexsides["river"]))


@pytest.mark.parametrize(("grid", "shifted"), LAYOUTS[:4])
def test_a_tributary_joins_its_river_with_no_stubs(build, grid, shifted):
    board = build(RIVERS, grid, shifted)
    rivers = corner_graph(board, "river")
    assert nx.is_tree(rivers)
    assert len(loose_ends(rivers)) == 3
    assert len(loose_ends(rivers) & outlets(board, WATER)) == 2


@pytest.mark.parametrize(("grid", "shifted"), LAYOUTS)
def test_a_wall_is_closed_and_the_road_finds_its_gate(build, grid, shifted):
    board = build(WALL, grid, shifted)
    ends = board.index("Southbank"), board.index("Harbour")
    assert not nx.has_path(steps(board, ("sea", "wall", "gate")), *ends)
    assert (board.hexsides["road"] & board.hexsides["gate"]).sum() == 2
    assert not (board.hexsides["road"] & board.hexsides["wall"]).any()
    assert [board.hexsides["road"][end].sum() for end in ends] == [1, 1]
    assert set(board.hexsides["road"].sum(axis=2).ravel()) == {0, 1, 2}


def test_a_ring_wall_shuts_in_its_town(build):
    ring = [[0.6, 1.0], [1.4, 1.0], [1.4, 1.9], [0.6, 1.9], [0.6, 1.0]]
    board = build(f'[[walls]]\nfeature = "wall"\nlines.ring = {ring}')
    assert 12 < len(nx.node_connected_component(steps(board, ("sea", "wall")), board.index("Northbank"))) < 30


def test_mountains_go_by_relief_and_the_first_entry_wins(build):
    board = build("""
        [[terrain]]
        feature = "mountain"
        min_relief = 300
        [[terrain]]
        feature = "plateau"
        min_height = 1000
        [[terrain]]
        feature = "mine"
        at = ["Northbank"]
        overlay = true
    """)
    mountain, plateau = board.terrain["mountain"], board.terrain["plateau"]
    assert plateau[:, :4].all()
    assert mountain[:, 7].all()
    assert not (mountain | plateau)[:, 11:].any()
    assert not (mountain & plateau).any()
    assert np.argwhere(board.terrain["mine"]).tolist() == [list(board.index("Northbank"))]


def test_a_strait_narrower_than_a_hex_parts_its_shores(build):
    island = "[[places]]\nat.Isle = [3.4, 0.6]"
    fine = 'outside = true\ncover = 0.9\ncoast = "coast"\nhexside = "sea"'
    board = build(island, edit=("outside = true", fine))
    ends = board.index("Isle"), board.index("Southbank")
    assert not nx.has_path(steps(board, ("sea",)), *ends)
    assert board.hexsides["sea"].any()
    assert not (board.hexsides["sea"].any(axis=2) & ~board.terrain["coast"]).any()
    assert not board.terrain["coast"][:, :15].any()


def test_a_road_goes_round_a_lake(build):
    board = build("""
        [[water]]
        feature = "lake"
        source = "world"
        where = { kind = "lake" }
        [[routes]]
        feature = "road"
        lines.shore = [[1.4, 0.55], [2.7, 0.55]]
    """)
    assert board.terrain["lake"].sum() > 4
    assert board.hexsides["road"].sum() >= 2 * 8
    assert not board.hexsides["road"][board.terrain["lake"]].any()


def test_a_road_is_bridged_where_it_crosses_a_river(build):
    board = build("""
        [[rivers]]
        feature = "river"
        source = "world"
        where = { name = "Long" }
        [[routes]]
        feature = "road"
        crossings = { river = "bridge" }
        lines.north = [[0.6, 0.5], [0.6, 2.5]]
    """)
    assert board.hexsides["bridge"].any()
    assert np.array_equal(board.hexsides["bridge"], board.hexsides["road"] & board.hexsides["river"])


@pytest.mark.parametrize(("grid", "shifted"), LAYOUTS)
def test_a_region_can_be_an_edge_of_the_map(build, grid, shifted):
    regions = """
        [[regions]]
        areas.home = { edge = "west" }
        areas.top = { edge = "north" }
    """
    board = build(regions, grid, shifted)
    rows, columns = np.indices(board.grid.shape)
    assert np.array_equal(board.regions["home"], columns == 0)
    assert np.array_equal(board.regions["top"], (rows == 0) & (columns > 0) & ~board.terrain["sea"])


def test_regions_borders_and_one_sided_hexsides(build):
    board = build("""
        [[hexsides]]
        features = "rampart"
        around = ["Southbank"]
        one_sided = true
        [[routes]]
        feature = "road"
        lines.spine = [[2, 0], "Southbank", [2, 3]]
        [[regions]]
        border = "border"
        areas.west.polygons = [[[-1, -1], [1.5, -1], [1.5, 4], [-1, 4]]]
        areas.east = {}
        [[regions]]
        areas.inland = { bounded_by = "spine", seed = "Northbank" }
    """)
    assert np.array_equal(board.regions["west"] ^ board.regions["east"], ~board.terrain["sea"])
    west = nx.node_connected_component(steps(board, ("sea", "border")), board.index("Northbank"))
    assert west == set(map(tuple, np.argwhere(board.regions["west"]).tolist()))
    inland = [place for place, position in board.places.items() if board.regions["inland"][position]]
    assert inland == ["Northbank"]
    assert board.hexsides["rampart"][board.index("Southbank")].sum() == board.hexsides["rampart"].sum() == 6
    assert board.two_sided == {"road", "border"}


def test_every_wrong_name_is_reported_with_the_nearest(build):
    found = faults(
        build,
        """
        [[places]]
        at.Atlantis = [40, 40]
        [[terrain]]
        feature = "wood"
        source = "wrold"
        [[rivers]]
        feature = "river"
        source = "world"
        where = { name = "Lung", knid = "river" }
        [[routes]]
        feature = "road"
        costs = { citty = 1 }
        crossings = { moat = "bridge" }
        lines.a = ["Harbor", "Northbank"]
        lines.b = ["Northbank", [3.5, 0.6]]
        """,
        edit=("hex_km = 22", "hex_km = 8"),
    )
    expected = {
        "places[2].at.Atlantis": "off the map",
        "terrain[1].source": "'world'",
        "rivers[1].where.name": "'Long'",
        "rivers[1].where.knid": "'kind'",
        "routes[1].costs": "'city'",
        "routes[1].crossings.moat": "'moat'",
        "routes[1].lines.a[1]": "'Harbour'",
        "routes[1].lines.b[2]": "cannot be reached",
    }
    assert found.keys() == expected.keys()
    assert all(words in found[place] for place, words in expected.items())


@pytest.mark.parametrize(
    ("edit", "place", "words"),
    [
        (("format = 1", "format = 2"), "format", "upgrade"),
        (("outside", "outsde"), "water[1].outsde", "'outside'"),
        (("outside = true", 'isthmus = "isthmus"'), "water[1]", "need coast"),
        (("north = 3", "north = -3"), "window", "south should be less"),
        (("hex_km = 22", "hex_km = 0.01"), "window.hex_km", "too many hexes"),
        (("hex_km = 22", "hex_km = nan"), "window.hex_km", "should be"),
        (("north = 3", "north = 9"), "", "does not cover"),
        (("outside = true", "land_at = [[1, 100]]"), "water[1].land_at[1]", "not on the globe"),
        (('"world.geojson"', '"heights.npy"'), "", "JSON"),
        (('"world.geojson"', '"heights.json"'), "features[1]", "GeoJSON"),
    ],
)
def test_a_bad_recipe_is_refused(build, edit, place, words):
    assert words in faults(build, edit=edit)[place]


def test_missing_data_is_listed_with_its_credit(build, tmp_path):
    cause = faults(build, data=tmp_path / "elsewhere")["data"]
    assert all(
        words in cause for words in ("elsewhere", "world.geojson (invented)", "heights.json", "--data")
    )


def test_heights_and_measures_in_positions_are_ignored(build, tmp_path):
    plain, world = build(), tmp_path / "world.geojson"
    world.write_text(world.read_text().replace("[-2, -2]", "[-2, -2, 0, 7]").replace("[3, 5]", "[3, 5, 12]"))
    assert np.array_equal(build().terrain["sea"], plain.terrain["sea"])


def test_a_pickled_elevation_grid_is_refused(build, tmp_path):
    write_world(tmp_path, 0)
    np.save(tmp_path / "heights.npy", np.array([[{}, {}], [{}, {}]]), allow_pickle=True)
    assert "cannot be read" in faults(build)[""]
