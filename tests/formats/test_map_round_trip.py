import datetime
import json
from dataclasses import replace

import pytest

from sim.board.board import Board
from sim.core.report import Report
from sim.formats.mapfile import board_from_table, board_to_table, read_map, write_map
from tests.formats.boards import LAYOUTS, contents, random_board


def load(table):
    report = Report()
    board = board_from_table(table, report)
    report.raise_errors()
    return board


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize(
    ("columns", "rows", "density", "features"),
    [(1, 1, 0.5, 2), (1, 9, 0.5, 2), (7, 6, 0.2, 4), (20, 15, 0.3, 12), (101, 17, 0.6, 3)],
)
def test_a_board_survives_a_file_and_json(tmp_path, layout, columns, rows, density, features):
    board = random_board(columns, *layout, columns, rows, density, features)
    write_map(board, tmp_path / "map.toml")
    assert contents(read_map(tmp_path / "map.toml")) == contents(board)
    assert contents(load(json.loads(json.dumps(board_to_table(board))))) == contents(board)


@pytest.mark.parametrize(
    "labels",
    [
        {"width": 4},
        {"separator": "-", "column": {"style": "letters", "skip": "I"}},
        {"separator": ":", "row": {"style": "letters"}},
        {"first": "row", "slant": "SE", "row": {"descending": True}, "column": {"start": 0, "width": 3}},
        {"stagger": -1, "column": {"style": "doubled-letters", "start": "Y"}},
    ],
)
def test_labels_survive(labels):
    scheme = load({"columns": 12, "rows": 9, "labels": labels}).labels
    board = replace(random_board(1, "flat", "even", 12, 9, 0.2), labels=scheme)
    assert contents(load(board_to_table(board))) == contents(board)


def test_a_bare_map_is_written_with_its_label_width():
    table = board_to_table(Board.from_arrays({"woods": [[False, False]]}))
    assert table == {"grid": "flat", "shifted": "even", "columns": 2, "rows": 1, "labels": {"width": 2}}


def test_roads_are_written_as_chains_and_rivers_as_compass_points():
    hexsides = {"road": ["0101-0102-0103-0203"], "river": ["0201:SE,S", "0202:NE,SE"]}
    table = board_to_table(load({"columns": 3, "rows": 3, "hexsides": hexsides, "two_sided": ["road"]}))
    assert (table["hexsides"], table["two_sided"]) == (hexsides, ["road"])


def test_dates_in_meta_become_text():
    board = load({"columns": 1, "rows": 1, "meta": {"as_of": datetime.date(1937, 7, 7)}})
    assert board_to_table(board)["meta"] == {"as_of": "1937-07-07"}
