"""Damaged files load or raise InputError; nothing else may escape a reader."""

import copy
import random
import re

import pytest

from sim.board.board import Board
from sim.core.errors import InputError
from sim.core.report import Report
from sim.formats.mapfile import board_from_table, board_to_table, read_map
from sim.formats.sheets import read_results_table, read_terrain_chart, read_units
from sim.formats.toml import read_toml
from tests.formats.boards import contents
from tests.formats.sheets import edited, read, workbook

pytestmark = pytest.mark.filterwarnings("ignore::sim.core.errors.InputWarning")

ROUNDS = 300
MAP = """\
format = 1
columns = 3
rows = 2
absent = ["C-2"]
two_sided = ["river"]
labels = { separator = "-", stagger = 0, column = { style = "letters", start = "A" }, row = { start = 1 } }
places = { "Saint-Lô" = "A-1" }
hexes.town = ["Saint-Lô", 'B-2']
hexsides = { road = ["A-1-A-2", ["A-1", "B-1"]], river = ["B-1:S,SW"] }
numbers = { height = ["1 2 3", "4 5 6"], value = { A-1 = 3 } }
[[pictures]]
rows = '''
w..
.h.
'''
legend = { w = "woods", h = { regions = ["hills"], hexsides = { slope = ["N"] }, numbers = { value = 1 } } }
"""
PIECES = [
    *"\"'[]{}=,.;:#\\/\n\t\r -+*()0179eLx\0é²½†÷٣",
    *['"""', "[[", "1e999", "-1", "9" * 30, "9" * 5000, "nan", "true", "3-Jan", "1937-07-07", "25:61", "1/0"],
]
VALUES = [
    None,
    True,
    -1,
    0,
    2,
    10**12,
    1.5,
    "",
    "x",
    "A-1",
    "-",
    ":",
    "\0",
    "9" * 5000,
    [],
    [[]],
    [1],
    {},
    {"": {}},
]


def mutated(data, dice):
    for _ in range(dice.randint(1, 3)):
        start = dice.randrange(len(data) + 1)
        end = start + dice.choice([0, 0, 1, 1, 3, 12])
        new = dice.choice([b"", data[start:end] * 2, dice.randbytes(1), *[dice.choice(PIECES).encode()] * 4])
        data = data[:start] + new + data[end:]
    return data


def places(value, place=()):
    yield place
    if isinstance(value, dict | list):
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield from places(item, (*place, key))


def assert_some_load_and_some_are_refused(attempt, rounds=ROUNDS):
    refused = 0
    for seed in range(rounds):
        try:
            attempt(random.Random(seed))
        except InputError:
            refused += 1
    assert 0 < refused < rounds


def test_toml_and_map_text(tmp_path):
    def attempt(dice):
        (path := tmp_path / "map.toml").write_bytes(mutated(MAP.encode(), dice))
        document, report = read_toml(path)
        assert all(report.find_line(place) for place in places(document) if place)
        read_map(path)

    assert_some_load_and_some_are_refused(attempt)


def test_map_values(tmp_path):
    (tmp_path / "map.toml").write_text(MAP, encoding="utf-8")
    original = read_toml(tmp_path / "map.toml")[0]

    def attempt(dice):
        holder = table = copy.deepcopy(original)
        *outer, key = dice.choice(list(places(table))[1:])
        for step in outer:
            holder = holder[step]
        holder[key] = dice.choice(VALUES)
        board = board_from_table(table, report := Report(), tmp_path)
        report.raise_errors()
        assert contents(board_from_table(board_to_table(board), report)) == contents(board)

    assert_some_load_and_some_are_refused(attempt)


def units(path, report):
    return read_units(path, report, Board.from_arrays({}, shape=(3, 3)), known={"traits": ["elite"]})


def map_list(key):
    return lambda path, report: board_from_table({"columns": 3, "rows": 3, key: str(path)}, report)


SHEETS = {
    "units": (
        units,
        'id;side;type;at;move;traits;arrives\n1;red;foot;101;1,5;"elite; x";2\n2;b;c;0202;⅓;;\n',
    ),
    "results": (read_results_table, "Die;1:2;03:01;4-1\n1-2;AE;EX;DR\n3+;EX;DR;DE\nAE = lost\n"),
    "terrain": (read_terrain_chart, "Terrain;Kind;Foot;DRM\nWoods*;hex;1½;-1\nRiver;hexside;+1(a);÷2\n* x\n"),
    "hexes": (map_list("hexes"), "hex;terrain\n101;woods\n0102 0103;town, woods\n"),
    "places": (map_list("places"), "hex;name\n101;Ulm\n0102;Linz\n"),
    "hexsides": (map_list("hexsides"), "hex;to;direction;feature\n101;102;;road\n202;;NE S;river\n"),
}


@pytest.mark.parametrize("kind", SHEETS)
def test_delimited_sheets(tmp_path, kind):
    reader, text = SHEETS[kind]
    assert_some_load_and_some_are_refused(lambda dice: read(reader, tmp_path, mutated(text.encode(), dice)))


@pytest.mark.parametrize("kind", ["units", "results", "terrain"])
def test_workbooks(tmp_path, kind):
    reader, text = SHEETS[kind]
    rows = [re.sub('".*"', "elite", line).split(";") for line in text.splitlines()]
    book = workbook([[int(cell) if cell.isdigit() else cell for cell in row] for row in rows], "H1:I2")

    def renumbered(xml, dice):
        number = dice.choice(list(re.finditer(rb"\d+", xml)))
        new = dice.choice([b"0", b"7", b"-1", b"0.5", b"1e300", b"99999", b"4294967296", b""])
        return xml[: number.start()] + new + xml[number.end() :]

    def attempt(dice):
        change, part = (
            dice.choice([mutated, renumbered]),
            dice.choice(["sheet1", "sheet1", "xl/workbook", ""]),
        )
        read(
            reader,
            tmp_path,
            edited(book, part, lambda xml: change(xml, dice)) if part else mutated(book, dice),
        )

    assert_some_load_and_some_are_refused(attempt, ROUNDS // 6)
