import tracemalloc

import jsonschema
import numpy as np
import pytest

from sim.core.errors import InputError
from sim.core.report import Report
from sim.formats.mapfile import MapTable, Vocabulary, board_from_table, board_to_table, read_map
from tests.formats.boards import hexes, random_board, sides

KNOWN = Vocabulary(frozenset({"woods", "town"}), frozenset({"road", "river"}), frozenset({"height"}))


def load(**keys):
    report = Report()
    board = board_from_table({"columns": 3, "rows": 3, **keys}, report, vocabulary=KNOWN)
    report.raise_errors()
    return board


@pytest.mark.parametrize(
    "item",
    ["0202-0201", "0202 – 0201", ["0202", "0201"], "0202:N", "0202: north", "saint-lô-Le Mans", "Saint-Lô:n"],
)
def test_a_hexside_belongs_to_the_hex_named_first(item):
    board = load(places={"Saint-Lô": "0202", "Le Mans": "0201"}, hexsides={"road": [item]})
    assert sides(board, "road") == {"0202:N"}


def test_chains_points_and_two_sided_features():
    board = load(hexsides={"road": "0101-0102-0202", "river": ["0202:north east, S"]}, two_sided=["river"])
    assert sides(board, "road") == {"0101:S", "0102:SE"}
    assert sides(board, "river") == {"0202:NE", "0302:SW", "0202:S", "0203:N"}


def test_a_picture_holds_everything_and_adds_to_lists():
    legend = {
        "w": "woods",
        "林": ["woods", "town"],
        "#": {"absent": True},
        "h": {"regions": "hills", "numbers": {"height": 300}, "hexsides": {"river": ["N", "S"]}},
    }
    board = load(pictures=[{"rows": "w . #\n. h .\n林 . .\n", "legend": legend}], hexes={"town": ["0303"]})
    assert hexes(board, board.terrain["woods"]) == {"0101", "0103"}
    assert hexes(board, board.terrain["town"]) == {"0103", "0303"}
    assert hexes(board, ~board.present) == {"0301"}
    assert hexes(board, board.regions["hills"]) == hexes(board, board.numbers["height"] == 300) == {"0202"}
    assert sides(board, "river") == {"0202:N", "0202:S"}


def test_numbers_by_label_or_by_row():
    by_row = load(numbers={"height": ["0 5 0", "0 0 0", "-2 0 0"]})
    by_label = load(numbers={"height": {"0201": 5, "0103": -2}})
    assert by_row.numbers["height"].tolist() == [[0, 5, 0], [0, 0, 0], [-2, 0, 0]]
    assert np.array_equal(by_row.numbers["height"], by_label.numbers["height"])


def picture(*rows, **legend):
    return {"pictures": [{"rows": list(rows), "legend": legend}]}


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"colums": 3}, "did you mean 'columns'"),
        ({"rows": 0}, "rows: should be greater"),
        ({"hexes": {"town": [101]}}, r"hexes.town\[1\]: a label goes in quotes"),
        ({"hexes": ["0101"]}, "hexes: should be a table"),
        ({"absent": ["0101"], "hexes": {"town": ["0101"]}}, "not on the map"),
        ({"absent": ["Ulm"], "places": {"Ulm": "0101"}}, "places.Ulm: hex '0101' is absent"),
        ({"places": {"0102": "0101"}}, "label of another hex"),
        ({"places": {"Ulm": "0101", "ULM": "0102"}}, "named twice"),
        ({"hexsides": {"road": ["0101"]}}, "needs two hexes"),
        ({"hexsides": {"road": ["0101-0101"]}}, "not neighbours"),
        ({"hexsides": {"road": ["0101:N"]}}, "no hex lies N of 0101"),
        ({"hexsides": {"road": ["0104:N"]}}, "the nearest is '0103'"),
        ({"hexsides": {"road": ["0202:E"]}}, "which has N, NE, SE, S, SW, NW"),
        ({"places": {"a": "0101", "b": "0102", "a-b": "0202"}, "hexsides": {"road": "a-b-0103"}}, "two ways"),
        ({"two_sided": ["rivr"]}, "did you mean 'river'"),
        ({"numbers": {"hight": {"0101": 1}}}, "did you mean 'height'"),
        ({"numbers": {"height": {"0101": 1.5}}}, "numbers.height.0101: should be a valid integer"),
        ({"numbers": {"height": ["1 2 3", "1 2.5 3", "1 2 3"]}}, r"height\[2\]: should be whole numbers"),
        (picture("...", "..."), "has 2 lines, but the map has 3 rows"),
        (picture("...", "..", "..."), r"rows\[2\]: has 2 characters"),
        (
            picture("...", "...", ".W.", w="woods"),
            r"rows\[3\]: in column 2, unknown symbol 'W'; did you mean 'w'",
        ),
        (picture("...", "...", "...", w="wood"), "legend.w: unknown hex feature 'wood'"),
        (picture("...", "...", "...", w={"region": "x"}), "did you mean 'regions'"),
        (picture("r..", "...", "...", r={"hexsides": {"river": "N"}}), "no hex lies N of 0101"),
    ],
)
def test_faults_are_explained(keys, message):
    with pytest.raises(InputError, match=message):
        load(**keys)


@pytest.mark.parametrize(
    ("chain", "advice"),
    [
        ("0101-0202-0301", 'grid = "flat" and shifted = "odd"'),
        ("0101-0102-0201-0202-0303", 'grid = "flat" and shifted = "even"'),
        ("0101-0202-0303-0302-0203-0102-0201", 'grid = "square"'),
        ("0101-0303", None),
    ],
)
def test_a_layout_that_would_join_the_hexsides_is_suggested(chain, advice):
    with pytest.raises(InputError) as caught:
        load(hexsides={"road": [chain]}, shifted="odd" if "even" in (advice or "") else "even")
    assert str(caught.value).endswith(advice or "0101 touches 0201, 0102")


def test_every_fault_is_reported_with_its_line_and_the_rest_is_kept(tmp_path):
    path = tmp_path / "map.toml"
    lines = ["format = 1", "columns = 2", "rows = 2", "name = 7", "[hexes]", 'wood = ["0101"]', "town = ["]
    path.write_text("\n".join([*lines, '"0102",', '"0909"]', "[hexsides]", 'road = ["0101-0102-0303"]']))
    report = Report()
    board = read_map(path, report, KNOWN)
    assert sorted((problem.line, problem.place) for problem in report.problems) == [
        (4, "name"),
        (6, "hexes.wood"),
        (9, "hexes.town[2]"),
        (11, "hexsides.road[1]"),
    ]
    assert (hexes(board, board.terrain["town"]), sides(board, "road")) == ({"0102"}, {"0101:S"})


@pytest.mark.parametrize(
    ("table", "most_bytes"),
    [
        ({"columns": 40_000, "rows": 40_000}, 1e6),
        ({"columns": 10**12, "rows": 1}, 1e6),
        ({"columns": 2000, "rows": 2000, "regions": {str(index): [] for index in range(300)}}, 2e7),
    ],
)
def test_a_map_past_the_limits_is_refused_before_the_memory_is_taken(table, most_bytes):
    load()
    tracemalloc.start()
    try:
        with pytest.raises(InputError, match="the limit is"):
            load(**table)
        assert tracemalloc.get_traced_memory()[1] < most_bytes
    finally:
        tracemalloc.stop()


def test_written_maps_fit_the_json_schema():
    validator = jsonschema.Draft202012Validator(MapTable.model_json_schema())
    validator.validate(board_to_table(random_board(1, "flat", "even", 12, 12, 0.4)))
    validator.validate({"columns": 1, "rows": 1, "hexes": "hexes.csv", "labels": {"row": {"start": "A"}}})
    assert not validator.is_valid({"columns": 1, "rows": 1, "hexes": {"town": [101]}})
