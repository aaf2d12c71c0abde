"""A workbook's cells are read as they are shown, in each format. `books/make.py` made the files."""

import csv
import io
import random
from contextlib import suppress
from fractions import Fraction
from pathlib import Path

import openpyxl
import pytest

from sim.core.errors import InputError, InputWarning
from sim.formats.sheets import read_terrain_chart, read_units
from sim.formats.sheets.cells import UNCALCULATED
from sim.formats.sheets.numbers import day_and_month, odds_of
from sim.formats.sheets.workbooks import workbook_sheets
from tests.formats.books.make import SAYS_MORE, SAYS_NO_MORE
from tests.formats.sheets import edited, read, workbook

BOOKS = Path(__file__).parent / "books"
KINDS = ["xlsx", "xls", "ods"]
pytestmark = pytest.mark.filterwarnings("ignore:.*a formula's result is blank")


def saved(kind):
    return (BOOKS / f"shown.{kind}").read_bytes()


def cells(data, sheet):
    return [row.values for row in workbook_sheets(data, "book", sheet)[sheet]]


def formatted(rows, code):
    """A workbook whose last cell has this number format."""
    book = openpyxl.load_workbook(io.BytesIO(workbook(rows)))
    book.active.cell(len(rows), len(rows[-1])).number_format = code
    book.save(result := io.BytesIO())
    return result.getvalue()


@pytest.mark.parametrize("kind", KINDS)
def test_a_format_that_says_more_is_read_as_libreoffice_shows_it(kind):
    shown = [row[0] for row in csv.reader((BOOKS / "shown.csv").read_text().splitlines()[: len(SAYS_MORE)])]
    assert [row[0] for row in cells(saved(kind), "Sheet")] == shown + [value for value, _ in SAYS_NO_MORE]


@pytest.mark.parametrize("kind", KINDS)
def test_formulas_dates_marks_and_merged_cells(kind):
    results, moments, raised, *merged = cells(saved(kind), "Other")
    assert results == ("sum", 3, "#DIV/0!", "", "TRUE")
    assert (day_and_month(moments[1]), odds_of(moments[2]), raised[1]) == ((3, 1), "3:1", "2(1)")
    assert [row[1:] for row in merged] == [("two words", "two words", 1, 1)] * 2
    assert list(workbook_sheets(saved(kind), "book", None)) == ["Sheet", "Other"]


@pytest.mark.parametrize(
    "cell",
    [
        '<c r="A1"><f>1+2</f></c>',
        '<c t="str" r="A1"><f>1+2</f></c>',
        '<c r="A1" s="0">\n <f t="shared" si="0"/>\n <v> </v>\n</c>',
        '<c r="A1"><f>1+2</f><v>0</v></c>',
    ],
)
def test_a_formula_that_was_never_calculated_is_neither_blank_nor_zero(cell):
    book = edited(
        workbook([[7]]), "sheet1", lambda xml: xml.replace(b'<c r="A1" t="n"><v>7</v></c>', cell.encode())
    )
    assert cells(book, "Sheet") == [(UNCALCULATED,)]


def ods(rows):
    xml = f'<a><o:spreadsheet><t:table t:name="S">{rows}</t:table></o:spreadsheet></a>'
    return edited(saved("ods"), "content.xml", lambda _: xml.encode())


def test_an_ods_formula_that_was_never_calculated():
    assert cells(ods('<t:table-row><t:table-cell t:formula="of:=1+2"/></t:table-row>'), "S") == [
        (UNCALCULATED,)
    ]


def test_repeated_ods_cells_count_towards_the_limit_unless_blank():
    row = '<t:table-row t:number-rows-repeated="999999"><t:table-cell t:number-columns-repeated="9999">{}'
    row += "</t:table-cell></t:table-row>"
    assert cells(ods(row.format("")), "S") == []
    with pytest.raises(InputError, match="too many cells"):
        cells(ods(row.format("<x:p>1</x:p>")), "S")


def test_a_damaged_xls_file_is_read_or_refused():
    dice, refused = random.Random(1), 0
    for _ in range(100):
        data = bytearray(saved("xls"))
        for _ in range(5):
            data[dice.randrange(8, len(data))] = dice.randrange(256)
        refused += 1
        with suppress(InputError):
            workbook_sheets(bytes(data), "book", None)
            refused -= 1
    assert 0 < refused < 100


def effect(folder, value, code):
    chart = read(read_terrain_chart, folder, formatted([["Terrain", "Foot"], ["Hill", value]], code))
    return chart.rows[0].cells["Foot"].kind, chart.rows[0].cells["Foot"].amount


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    ("value", "code", "kind", "amount"),
    [
        (1, "+0", "add", 1),
        (1 / 3, "+0.00", "add", Fraction(1, 3)),
        (1.5, "0.000", "cost", 1.5),
        (2, '"x"0', "multiply", 2),
        (-2, '"R"0;"L"0', "shift", -2),
        (-1, '+0" DRM";-0" DRM"', "die", -1),
        (0, '0;0;"P"', "prohibited", 0),
    ],
)
def test_a_chart_takes_the_kind_shown_and_the_amount_held(tmp_path, value, code, kind, amount):
    assert effect(tmp_path, value, code) == (kind, amount)


@pytest.mark.parametrize(("value", "code"), [(0.75, "0"), (0.75, "+0"), (2, '0" pts"'), (-2, "0;0")])
def test_a_cell_that_shows_something_else_gets_a_warning(tmp_path, value, code):
    with pytest.warns(InputWarning, match="the cell shows"):
        assert effect(tmp_path, value, code)[1] == value


def test_a_percentage_in_a_chart_is_refused(tmp_path):
    with pytest.raises(InputError, match=r"write 0\.5 or x0\.5"):
        effect(tmp_path, 0.5, "0%")


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    ("key", "value", "code", "expected"),
    [
        ("name", 7, "000", "007"),
        ("strength", 4, '0" men"', 4),
        ("move", 0, '0;0;"-"', 0),
        ("arrives", 2, '"T"0', 2),
    ],
)
def test_a_unit_takes_the_text_shown_and_the_number_held(tmp_path, key, value, code, expected):
    book = formatted([["id", "side", "type", key], ["a", "red", "foot", value]], code)
    assert read(read_units, tmp_path, book, None)[0][0][key] == expected
