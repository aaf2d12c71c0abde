"""Maps that other people made with the real tools."""

import math
import re

import networkx
import numpy as np
import pytest

from sim.formats.foreign import export_tiled, import_map
from sim.formats.foreign.movingai import read_movingai_map, read_movingai_queries
from sim.formats.mapfile import read_map, write_map
from tests.foreign.maps import contents, neighbours, terrain, where
from tests.shared_data import DATA, needs_data

pytestmark = needs_data
MAPS = sorted([*DATA.glob("tiled/**/*.tmx"), *DATA.glob("tiled/**/map.json"), *DATA.glob("wesnoth/*.map")])


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("path", MAPS, ids=lambda path: f"{path.parent.name}/{path.name}")
def test_a_sample_imports_saves_and_goes_through_tiled(tmp_path, path):
    board = import_map(path).board
    assert (np.any(list(board.terrain.values()), axis=0) == board.present).all()
    write_map(board, tmp_path / "map.toml")
    assert terrain(read_map(tmp_path / "map.toml")) == terrain(board)
    export_tiled(board, tmp_path / "map.tmx")
    assert contents(import_map(tmp_path / "map.tmx").board) == contents(board)


@pytest.mark.parametrize("folder", ["map_tests/hexagonal", "layer_tests/b64_zstd", "layer_tests/b64_gzip"])
def test_the_two_forms_of_one_map_agree(folder):
    xml, json = (
        import_map(DATA / "tiled/pytiled_parser" / folder / name) for name in ("map.tmx", "map.json")
    )
    assert contents(xml.board) == contents(json.board)


def test_a_point_lands_on_the_tile_it_names():
    board = import_map(DATA / "tiled/bevy_ecs_tiled/maps/hexagonal/finite_flat_top_even.tmx").board
    assert board.terrain["cave"][board.index("TrollCave")]


@pytest.mark.parametrize("path", sorted(DATA.glob("wesnoth/*.map")), ids=lambda path: path.name)
def test_every_start_is_a_keep_beside_its_castle(path):
    board = import_map(path).board
    assert len(board.places) == len(re.findall(r"\d K", path.read_text())) > 1
    for position in board.places.values():
        around = neighbours(board, position)
        assert any(name[0] == "K" and layer[position] for name, layer in board.terrain.items())
        assert any(name[0] == "C" and around & set(where(layer)) for name, layer in board.terrain.items())


def test_published_lengths_are_those_of_the_imported_grid():
    map_path, queries = read_movingai_queries(DATA / "movingai/arena.map.scen")
    board = read_movingai_map(map_path)
    free = board.terrain["."]
    graph = networkx.Graph()
    for start in where(free):
        for end in neighbours(board, start):
            if free[end] and free[start[0], end[1]] and free[end[0], start[1]]:
                graph.add_edge(start, end, weight=math.dist(start, end))
    for start, goal, length in queries[::20]:
        assert networkx.dijkstra_path_length(graph, start, goal) == pytest.approx(length, abs=0.01)


@pytest.mark.parametrize("name", ["den312d", "brc202d", "maze512-32-0", "Berlin_0_256"])
def test_queries_start_and_end_on_open_ground(name):
    map_path, queries = read_movingai_queries(DATA / f"movingai/{name}.map.scen")
    free = read_movingai_map(map_path).terrain["."]
    assert all(free[start] and free[goal] for start, goal, _ in queries)
