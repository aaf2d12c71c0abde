"""Orders of battle and map lists, and through them the reading of any sheet."""

import datetime

import pytest

from sim.core.errors import InputError, InputWarning
from sim.core.origins import located
from sim.core.report import Report
from sim.formats import limits
from sim.formats.mapfile import Vocabulary, board_from_table
from sim.formats.sheets import read_units
from tests.formats.boards import hexes, sides
from tests.formats.sheets import edited, read, workbook

KNOWN = {"side": ["red"], "type": ["light-horse"], "traits": ["old-guard", "elite"]}
UNIT = {"id": "5", "side": "red", "type": "light-horse", "at": "0101", "strength": "7/2"}
HEAD = ["id", "side", "type", "at", "strength"]
ROW = [5, "red", "light-horse", 101, 3.5]
CLEAN = "id,side,type,at,strength\n5,red,light-horse,0101,3.5\n"


def board(**keys):
    return board_from_table({"columns": 12, "rows": 12, "places": {"Ulm": "0101"}} | keys, Report())


def units(folder, content, on=None, **keywords):
    return read(read_units, folder, content, on or board(), known=KNOWN, **keywords)[0]


def one_cell(folder, heading, value, on=None):
    if isinstance(value, str):
        return units(folder, f"id;side;type;{heading}\n5;red;x;{value}\n", on)[0].get(heading)
    return units(folder, workbook([[*HEAD[:3], heading], [*ROW[:3], value]]), on)[0].get(heading)


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        CLEAN.encode("utf-8-sig"),
        CLEAN.replace(",", "\t").replace("\n", "\r\n").encode("utf-16"),
        "Order of battle, 1809, draft\n;;\n\nID;Side;TYPE;Hex;Strength\n5;RED;Light Horse;101;3,5\n;;;;\n",
        "sep=|\nid|side|type|at|strength\n5|red|light_horse|101.0|3½\n",
        ',id, side ,type,at,strength,Notes,\n,"5" , "red",light-horse,="0101",3 1/2,"a,\nb",\n',
        "# draft, one, two, three\n" + CLEAN + "id,side,type,at,strength\nTotal,,,,3.5\n",
        "```csv\n" + CLEAN.replace("0101", "ulm") + "```\n",
        workbook([["Order of battle"], [], HEAD, ROW], "A1:E1", Read_me=[["Some", "words"]]),
    ],
    ids=range(9),
)
@pytest.mark.filterwarnings("error")
def test_every_way_of_saving_gives_the_same_unit(tmp_path, content):
    assert units(tmp_path, content) == [UNIT]


def test_faults_that_the_caller_finds_have_the_line_in_the_sheet(tmp_path):
    text = 'Title\n\nid,side,type,name\n1,red,x,"two\nlines"\n\n2,rde,x,\n'
    found, report = read(read_units, tmp_path, text, board(), known=KNOWN)
    assert found[1] == {"id": "2", "side": "rde", "type": "x"}
    found = [located(report, *place) for place in ((0, "id"), (1, "side"), ())]
    assert [(where.line, where.place) for where in found] == [(4, "id"), (7, "side"), (None, "")]


def test_names_in_another_encoding(tmp_path):
    assert (
        units(tmp_path, "id,side,type\n二十九军,red,x".encode("gbk"), encoding="gbk")[0]["id"] == "二十九军"
    )


@pytest.mark.parametrize(
    ("heading", "value", "expected"),
    [
        *(("move", text, "1/3") for text in ("1/3", "⅓", "1 / 3", "0,333333333", 1 / 3)),
        ("move", "0.33", "33/100"),
        ("move", "0.125", "1/8"),
        ("move", 1.125, "9/8"),
        ("move", "４", 4),
        ("move", "1.2E+01", 12),
        ("move", "-", None),
        ("arrives", "2,0", 2),
        ("at", "1,002", "1002"),
        ("at", "'0102", "0102"),
        ("traits", "Old Guard, ELITE", ["old-guard", "elite"]),
        ("traits", "old-guard elite", ["old-guard", "elite"]),
        ("traits", "elite*", ["elite*"]),
    ],
)
def test_cells(tmp_path, heading, value, expected):
    assert one_cell(tmp_path, heading, value) == expected


@pytest.mark.parametrize(
    "value", ["3-Jan", "01. Mrz", "1/3/2026", "2026-03-01", "1月3日", datetime.date(2026, 1, 3)]
)
def test_a_third_that_became_a_date_is_recovered_with_a_warning(tmp_path, value):
    with pytest.warns(InputWarning, match="read as 1/3"):
        assert one_cell(tmp_path, "move", value) == "1/3"


@pytest.mark.parametrize(
    ("heading", "value", "message"),
    [
        ("move", "2-Mar", "could be 2/3, 3/2"),
        ("move", "1,500", "decimal or a number of thousands"),
        ("move", "46024", "number for a date"),
        ("move", "2¹", "raised"),
        ("strength", "6/3", "full and reduced strength.*write 2$"),
        ("defense", "5 / 3", "write 1 2/3$"),
        ("strength", "3/5", "write 0 3/5$"),
        ("move", "4/4", "two values"),
        ("strength", "2/4", "two values"),
        ("move", "1/0", "divides by zero"),
        ("arrives", "1.5", "whole number"),
        ("name", datetime.date(2026, 1, 5), "into the date 2026-01-05"),
        ("name", "#REF!", "spreadsheet error"),
        ("at", "113", "the nearest is '0112'"),
        ("at", "Olm", "did you mean 'Ulm'"),
    ],
)
def test_doubtful_cells_are_refused(tmp_path, heading, value, message):
    with pytest.raises(InputError, match=f":2: {heading}: .*{message}"):
        one_cell(tmp_path, heading, value)


@pytest.mark.parametrize(
    ("heading", "value", "expected"),
    [("reduced", "6/4/2", [6, 4, 2]), ("reduced", "6, 4", [6, 4]), ("reduced", "3,5", "7/2"),
     ("formation", "II Corps", "II Corps"), ("eliminated", "Yes", True), ("eliminated", True, True),
     ("eliminated", "no", False)],
)  # fmt: skip
def test_steps_formations_and_the_eliminated(tmp_path, heading, value, expected):
    assert one_cell(tmp_path, heading, value) == expected


def test_a_unit_may_be_at_a_region(tmp_path):
    assert one_cell(tmp_path, "at", "West Edge", board(regions={"west-edge": ["0101"]})) == "west-edge"


def test_a_label_with_a_point_that_lost_its_last_zero(tmp_path):
    padded, bare = (board(labels={"separator": ".", "width": width}, places={}) for width in (2, 1))
    assert one_cell(tmp_path, "at", "2.1", padded) == "02.10"
    with pytest.raises(InputError, match=r"could be hex 2\.1 or 2\.10"):
        one_cell(tmp_path, "at", 2.1, bare)
    with pytest.warns(InputWarning, match=r"saves hex 2\.10 that way too"):
        assert one_cell(tmp_path, "at", "2.1", bare) == "2.1"


@pytest.mark.filterwarnings("error")
def test_a_label_that_kept_its_last_zero_vouches_for_the_rest(tmp_path):
    found = units(
        tmp_path, "id,side,type,at\n1,red,x,2.1\n2,red,x,3.10", board(labels={"separator": "."}, places={})
    )
    assert [unit["at"] for unit in found] == ["2.1", "3.10"]


def test_a_label_in_wide_digits(tmp_path):
    assert one_cell(tmp_path, "at", "０１０２") == "0102"


def sheet_with(old, new):
    return edited(workbook([HEAD, ROW]), "sheet1", lambda xml: xml.replace(old, new))


BAD_SHEETS = {
    "did you mean 'strength'": CLEAN.replace("strength", "strenght"),
    "both give 'at'": CLEAN.replace("strength", "Hex"),
    "needs a column for side": "id,type\n1,x",
    "no row names the columns": "5,red,x",
    ":2: column 6 holds '5' but has no heading": CLEAN.replace("3.5", "3,5"),
    ":2: a cell that starts with a quote": CLEAN.replace("red", '"red') + "6,red,x,0101,1\n",
    ":3: this row is all in one cell": CLEAN + "6;red;x;0101;1\n",
    "headings are all in one cell": CLEAN.replace(",", "，"),
    ":2: a quote .* to line 3": CLEAN.replace("red", '"') + '6,",x,0101,1\n',
    ":2: a quote .* to line 4": 'id, side, type, name\n1, red, x, "Old\n2, red, x\n3, red, x, 6"\n',
    ":2: a quote .* rows": 'id,side,type,name\n1,red,x,"Old\n2, blue, x, 6"\n',
    ":3: a quote .* swallow": CLEAN + '"6,red,x,0101,1\n7",red,x,0101,1\n',
    "too many columns": CLEAN + "," * limits.MAX_SHEET_COLUMNS,
    "empty": "\n,,\n",
    "or has a password": b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1",
    "damaged workbook": workbook([HEAD, ROW])[:900],
    "several sheets.*sheet.xlsx#Sheet": workbook([HEAD, ROW], Blue=[HEAD, ROW]),
    "spreadsheet error #DIV/0!": workbook([HEAD, [*ROW[:4], "#DIV/0!"]]),
    "formula with no saved result": workbook([HEAD, [*ROW[:4], "=1+2"]]),
    "too many cells": sheet_with(b'r="E2"', b'r="XFD1048576"'),
    "XML entities": sheet_with(b"<worksheet", b'<!DOCTYPE a [<!ENTITY b "c">]><worksheet'),
}


@pytest.mark.parametrize("message", BAD_SHEETS)
def test_bad_sheets_are_explained(tmp_path, message):
    with pytest.raises(InputError, match=message):
        units(tmp_path, BAD_SHEETS[message])


def test_reading_stops_soon_after_the_limit_on_units(tmp_path, monkeypatch):
    monkeypatch.setattr("sim.formats.sheets.units.MAX_UNITS", 10)
    with pytest.raises(InputError, match="too many units: the limit is 10"):
        units(tmp_path, CLEAN + "6,red,x,0101,1\n" * 100 + '"a fault that is never reached')


def test_a_workbook_that_unpacks_past_the_limit_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "MAX_DECOMPRESSED_BYTES", 2**20)
    with pytest.raises(InputError, match="unpacks to more than the limit of 1 MiB"):
        units(tmp_path, sheet_with(b"<sheetData>", b"<sheetData>" + b" " * 2**20))


def test_a_sheet_is_picked_by_name_and_merged_cells_fill_their_rows(tmp_path):
    book = workbook([HEAD, ROW, [6, None, *ROW[2:]]], "B2:B3", Blue=[HEAD, [7, *ROW[1:]]])
    assert units(tmp_path, book, sheet="#sheet") == [UNIT, UNIT | {"id": "6"}]
    assert units(tmp_path, book, sheet="#Blue") == [UNIT | {"id": "7"}]
    with pytest.raises(InputError, match="did you mean 'Blue'"):
        units(tmp_path, book, sheet="#Bleu")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (CLEAN + "# 2,red,x,0101\n", ":3: .* skipped as a comment"),
        (CLEAN + "Reserve corps\n", "stands alone"),
        ("6,red,x,0101\n" + CLEAN, "above the header"),
    ],
)
def test_rows_that_are_passed_over_get_a_warning(tmp_path, text, message):
    with pytest.warns(InputWarning, match=message):
        assert units(tmp_path, text) == [UNIT]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    ("rows", "doubt"),
    [
        ("a,2/3,", "attack 2 and defense 3"),
        ("a,2 / 3,", "attack 2 and defense 3"),
        ("a,4,2/3", "two values"),
        ("a,2/3,4\nb,0 2/3,\nc,½,", None),
        ("a,46176,\nb,4,", "number for a date"),
        ("a,46176,\nb,12000,", None),
        ("1.0,1,\n2.0,1,", "if you meant 1,"),
        ("1.0,1,\n1.1,1,", None),
        ("1.00E+05,1,", "such as 1E5"),
        ("5-Jan,1,", "such as 1/5"),
        ("1/5/2026,1,", "such as 1/5"),
        ("1-mar,1,\n2/1/506,1,\n3-Arm,1,", None),
    ],
)
def test_a_cell_that_may_not_be_what_was_typed_gets_one_warning(tmp_path, recwarn, rows, doubt):
    lines = [f"red,foot,{row}" for row in rows.splitlines()]
    read(read_units, tmp_path, "\n".join(["side,type,id,strength,defense", *lines]), None)
    assert [doubt in str(each.message) for each in recwarn] == [True] * bool(doubt)


def test_comments_and_notes_of_several_lines_are_no_rows(tmp_path):
    text = 'id,side,type,notes\n# Red, first wave\n1,red,x,"holds, if it can,\nthen, at dusk, falls back"\n'
    assert [unit["id"] for unit in units(tmp_path, text)] == ["1"]


def test_a_decimal_comma_that_spills_into_a_blank_cell_gets_a_warning(tmp_path):
    with pytest.warns(InputWarning, match=":3: this row has more cells than the header"):
        units(tmp_path, "id,side,type,at,strength,move\n1,red,x,0101,2,\n2,red,x,0101,1,5,\n")


def map_with(path, report, *keys):
    known = Vocabulary(frozenset({"big-city", "woods"}), frozenset({"river"}), frozenset())
    return board_from_table(
        {"columns": 3, "rows": 3} | dict.fromkeys(keys, path.name), report, path.parent, known
    )


def test_one_sheet_gives_hexes_regions_and_places(tmp_path):
    text = "Hex;Terrain;Region;Name\n101;Big City, woods;North;Ulm\n102 103;WOODS;north;\n201;;;\n"
    found = read(map_with, tmp_path, text, "hexes", "regions", "places")
    assert hexes(found, found.terrain["big-city"]) == {"0101"}
    assert (
        hexes(found, found.terrain["woods"])
        == hexes(found, found.regions["North"])
        == {"0101", "0102", "0103"}
    )
    assert found.places == {"Ulm": (0, 0)}


@pytest.mark.parametrize(
    "text",
    [
        "from,to,feature\n202,302,River",
        "Hex 1;Hex 2;Type\n202,0;302,0;river",
        "hex,direction,feature\n202,north-east,river",
        "Hex,Side,Feature\n0202,ne,river",
        "hexside,feature\n0202-0302,river",
    ],
)
def test_hexside_lists(tmp_path, text):
    assert sides(read(map_with, tmp_path, text, "hexsides"), "river") == {"0202:NE"}


def test_faults_in_a_hexside_list_have_their_lines(tmp_path):
    text = "from,to,feature\n101,202,river\n101,102,rivr\n101,,river\n101,102,\n"
    with pytest.raises(InputError) as caught:
        read(map_with, tmp_path, text, "hexsides")
    causes = {problem.line: problem.cause for problem in caught.value.problems}
    expected = {2: 'shifted = "odd"', 3: "did you mean 'river'", 4: "either two hexes", 5: "no feature"}
    assert {line: expected[line] in cause for line, cause in causes.items()} == dict.fromkeys(expected, True)


def test_a_chain_of_labels_that_lost_their_zeros(tmp_path):
    assert sides(read(map_with, tmp_path, "hexside,feature\n202-302,river", "hexsides"), "river") == {
        "0202:NE"
    }


def test_numbered_sides_are_refused(tmp_path):
    with pytest.raises(InputError, match="'1' is not a compass point: N, NE"):
        read(map_with, tmp_path, "hex,side,feature\n202,1,river", "hexsides")
