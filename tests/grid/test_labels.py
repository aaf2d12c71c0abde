import random

import numpy as np
import pytest

from sim.core.errors import InputError
from sim.core.report import Report
from sim.formats.mapfile import board_from_table
from sim.formats.mapfile.labels import labels_to_table
from sim.grid import Grid, Labels
from tests.formats.boards import LAYOUTS

LETTERS = {"style": "letters"}


def labels(table, columns=30, rows=12, **layout):
    report = Report()
    board = board_from_table({"columns": columns, "rows": rows, "labels": table, **layout}, report)
    report.raise_errors()
    return board.labels


@pytest.mark.parametrize(
    ("table", "expected"),
    [
        ({}, ["0101", "0203", "2812"]),
        ({"first": "row"}, ["0101", "0302", "1228"]),
        ({"width": 3}, ["001001", "002003", "028012"]),
        ({"column": {"width": 1}}, ["101", "203", "2812"]),
        ({"separator": "."}, ["1.1", "2.3", "28.12"]),
        ({"column": LETTERS}, ["A1", "B3", "AB12"]),
        ({"column": {"style": "doubled-letters"}, "separator": "-"}, ["A-1", "B-3", "BB-12"]),
        ({"column": LETTERS | {"skip": "BI"}}, ["A1", "C3", "AE12"]),
        ({"first": "row", "row": LETTERS | {"start": "C"}, "width": 2}, ["C01", "E02", "N28"]),
        ({"column": {"start": 10}, "row": {"start": 0}}, ["1000", "1102", "3711"]),
        ({"row": {"descending": True}}, ["0112", "0210", "2801"]),
        ({"column": LETTERS, "stagger": -1}, ["A1", "B2", "AB11"]),
        ({"slant": "NE"}, ["0101", "0204", "2826"]),
        ({"slant": "SE"}, ["0115", "0217", "2813"]),
    ],
)
def test_schemes(table, expected):
    scheme = labels(table)
    assert [scheme.label(*position) for position in ((0, 0), (2, 1), (11, 27))] == expected


@pytest.mark.parametrize(
    ("size", "last"), [((99, 99), "9999"), ((100, 2), "100002"), ((3, 1000), "00031000")]
)
def test_default_width(size, last):
    default = Labels.default(Grid("flat", *size))
    assert default.label(size[1] - 1, size[0] - 1) == last
    assert default == labels({}, *size)


@pytest.mark.parametrize("text", ["101", "01010", "01 01", "０１０１", "0101\n", "-101", ""])
def test_default_labels_are_exact(text):
    assert labels({}).parse(text) is None


def test_letter_case_and_needless_padding_do_not_count():
    assert labels({"column": LETTERS}).parse("ab03") == (2, 27)
    assert labels({"column": {"style": "doubled-letters"}}).parse("AB3") is None


@pytest.mark.parametrize("shifted", ["even", "odd"])
@pytest.mark.parametrize("descending", [False, True])
@pytest.mark.parametrize(
    ("kind", "slant"), [("flat", "NE"), ("flat", "SE"), ("pointy", "SE"), ("pointy", "SW")]
)
def test_equal_numbers_run_along_the_slant(kind, slant, shifted, descending):
    along = "row" if kind == "flat" else "column"
    scheme = labels({"slant": slant, along: {"descending": descending}}, 6, 5, grid=kind, shifted=shifted)
    part = slice(2, 4) if kind == "flat" else slice(0, 2)
    for position in np.ndindex(5, 6):
        if onward := scheme.grid.neighbour(*position, scheme.grid.compass.index(slant)):
            assert scheme.label(*onward)[part] == scheme.label(*position)[part]


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ({"width": 1}, "ambiguous.*separator or a larger width"),
        ({"separator": "0"}, "ambiguous"),
        ({"row": {"descending": True, "start": 5}}, "start them at 11"),
        ({"slant": "SW"}, "slant NE or SE"),
        ({"column": {"start": "A"}}, "labels.column.start.*set style"),
        ({"column": {"style": "leters"}}, "did you mean 'letters'"),
    ],
)
def test_bad_schemes_are_refused(table, message):
    with pytest.raises(InputError, match=message):
        labels(table)


def test_every_scheme_that_is_accepted_reads_back_each_label():
    dice, accepted, read_quickly = random.Random(1), 0, 0

    def pick(**choices):
        return {key: dice.choice(values) for key, values in choices.items() if dice.random() < 0.5}

    def axis():
        styles = ["letters", "doubled-letters"]
        return pick(style=styles, start=[0, 7, 24, 97], descending=[True], width=[1, 2, 3], skip=["IO"])

    for _ in range(600):
        table = pick(first=["row"], separator=["-", " ", "."], slant=["SE"], stagger=[-1, 1])
        layout = dict(zip(("grid", "shifted"), dice.choice(LAYOUTS), strict=True))
        size = dice.choice([(1, 1), (2, 13), (13, 2), (5, 6)])
        try:
            scheme = labels(table | {"column": axis(), "row": axis()}, *size, **layout)
        except InputError:
            continue
        accepted += 1
        assert labels(labels_to_table(scheme), *size, **layout) == scheme
        assert all(scheme.parse(scheme.label(*position)) == position for position in np.ndindex(size[::-1]))
        cells = scheme.grid.cells
        assert all(scheme.of_cell(cells[at]) == scheme.label(*at) for at in np.ndindex(cells.shape))
        read = {at: scheme.cell_of(scheme.label(*at)) for at in np.ndindex(cells.shape)}
        assert all(cell in (None, cells[at]) for at, cell in read.items())
        read_quickly += None not in read.values()
    assert accepted > 200
    assert read_quickly > 30
