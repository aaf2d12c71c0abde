import pytest

from sim.core.errors import InputError
from sim.formats.foreign import import_map
from sim.formats.foreign.movingai import read_movingai_map, read_movingai_queries
from sim.formats.mapfile import read_map, write_map
from tests.foreign.maps import MOVINGAI, QUERIES, save, terrain

TERRAIN = {".": [(0, 0), (1, 0), (1, 2)], "@": [(0, 1)], "T": [(0, 2)], "lower-t": [(1, 1)]}


@pytest.mark.parametrize(
    "text",
    [MOVINGAI, MOVINGAI.replace("\n", "\r\n"), MOVINGAI.replace("height 2\nwidth 3", "width 3\nheight 2")],
)
def test_characters_name_the_terrain(tmp_path, text):
    path = save(tmp_path, "little.map", text)
    board = read_movingai_map(path)
    assert (board.grid.kind, board.grid.shape) == ("square", (2, 3))
    write_map(import_map(path).board, tmp_path / "little.toml")
    assert terrain(board) == terrain(read_map(tmp_path / "little.toml")) == TERRAIN


@pytest.mark.parametrize("name", ["little.map.scen", "little-even-1.scen"])
@pytest.mark.parametrize("text", [QUERIES, QUERIES.replace("\t", " ").replace("version 1", "version 1.0")])
def test_queries_are_row_then_column(tmp_path, name, text):
    map_path = save(tmp_path, "little.map", MOVINGAI)
    assert read_movingai_queries(save(tmp_path, name, text)) == (map_path, [((1, 0), (0, 2), 2.41421356)])


@pytest.mark.parametrize(
    ("read", "text", "cause"),
    [
        (read_movingai_map, MOVINGAI + "...\n", "height: is 2, but the map has 3 rows"),
        (read_movingai_map, MOVINGAI.replace(".t.", ".."), ":6: this row has 2 cells"),
        (read_movingai_map, MOVINGAI.replace(".t.", ".é."), ":6: cell 2: 'é' is not"),
        (read_movingai_map, MOVINGAI.replace("width", "wdth"), "did you mean 'width'"),
        (read_movingai_map, MOVINGAI.replace("octile", "hex"), "only octile"),
        (read_movingai_map, MOVINGAI.replace("3", "0"), "whole number from 1"),
        (read_movingai_queries, QUERIES, "'little.map', is not in the same folder"),
        (read_movingai_queries, QUERIES.replace("\t2\t0\t2.", "\t3\t0\t2."), ":2: x 3, y 0 is off"),
        (read_movingai_queries, QUERIES.replace("2.41421356", "nan"), "not a length"),
        (read_movingai_queries, QUERIES + "0 other.map 3 2 0 0 0 0 0", ":3: this query is on 'other.map'"),
        (read_movingai_queries, QUERIES + "0 1 2", ":3: a query should give"),
        (read_movingai_queries, "version 1\n", "no queries"),
    ],
)
def test_refusals(tmp_path, read, text, cause):
    with pytest.raises(InputError, match=cause):
        read(save(tmp_path, "file.txt", text))
