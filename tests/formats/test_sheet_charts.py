"""Results tables and terrain effects charts."""

import datetime
from fractions import Fraction

import pytest
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont

from sim.core.errors import InputError, InputWarning
from sim.formats.sheets import Footnote, read_results_table, read_terrain_chart
from tests.formats.sheets import read, workbook

TABLE = {"columns": ["1:2", "3:2", "3:1"], "rows": {"1": ["AE", "EX", "DR"], "2": ["EX", "DR", "DE"]}}
BODY = "\n1,AE,EX,DR\n2,EX,DR,DE\n"
CELLS = [[1, "AE", "EX", "DR"], [2, "EX", "DR", "DE"]]


def results(folder, content):
    return read(read_results_table, folder, content, known=["AE", "EX", "DR", "DE"])


@pytest.mark.parametrize(
    "content",
    [
        "Die,1:2,3:2,3:1" + BODY,
        ",01:02,3:02:00 AM,03:01:00" + BODY.lower(),
        "Results, 2nd edition\n\nd6,≤1-2,1.5 to 1,3-1 or more"
        + BODY
        + "AE = attacker eliminated, all of it\n",
        "Roll;1:2;1,5:1;3:1+" + BODY.replace(",", ";"),
        "Die,0.043055556,0.126388889,0.125694444" + BODY,
        "Die,0.0431,0.12639,0.1257" + BODY,
        "Die,上午 1:02:00,3:02:00 上午,3:01 a. m." + BODY,
        "3:1,3:2,1:2,Die\nDE,DR,EX,2+\nDR,EX,AE,≤1\n",
        workbook([["Die", datetime.time(1, 2), datetime.timedelta(hours=3, minutes=2), "3:1"], *CELLS]),
    ],
    ids=range(9),
)
def test_every_way_of_saving_gives_the_same_table(tmp_path, content):
    assert results(tmp_path, content) == TABLE


def test_differentials_runs_of_rolls_and_results_that_look_like_odds(tmp_path):
    table = read(read_results_table, tmp_path, "Die,−2,0,3\n1-2,1/0,1/1,0/1\n3,-,1,2\n")
    first = ["1/0", "1/1", "0/1"]
    assert table == {"columns": ["-2", "0", "+3"], "rows": {"1": first, "2": first, "3": ["-", "1", "2"]}}


def test_a_heading_may_list_several_differentials_or_rolls(tmp_path):
    table = results(tmp_path, 'Die,"0,+1","+2, +3",+4 to +6\n"1,2",AE,EX,DR\n3,EX,DR,DE\n')
    assert table["columns"] == ["0,+1", "+2,+3", "+4,+6"]
    assert list(table["rows"]) == ["1", "2", "3"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("Die,2-Jan,3:2,3:1" + BODY, "into the date 2-Jan"),
        ("Die,46024,46083,46082" + BODY, ":1: column 2: 46024 is a spreadsheet's number for a date"),
        ("Die,low,even,high" + BODY, ":1: column 2: 'low' is neither odds"),
        ("Die,1:2,2,3:1" + BODY, "mix ratios and differentials"),
        ("Die,1:2,3:1,03:01" + BODY, "two columns are headed 3:1"),
        ("Die,1:2,3:2,3:1" + BODY + "2,DE,DE,DE", ":4: the roll 2 already has a row"),
        ("Die,1:2,3:2,3:1" + BODY + ",DE,DE,DE", ":4: '' is not a die roll"),
        ("Die,1:2,3:2,3:1" + BODY + "3,DE,DE", ":4: 3:1: this result is blank"),
        ("Die,1:2,3:2,3:1" + BODY + "3,DE,DE,DR*", "did you mean 'DR'"),
        ("Die,1:2,3:2,3:1" + BODY + "3,DE,DE,2-Jan", "result into the date"),
        ("1:2,3:2,3:1" + BODY, "no header of odds"),
        ("Differential,1,2,3,4,5,6\n0,AE,AE,AE,AE,AE,AE", "odds across the top"),
    ],
)
def test_doubtful_tables_are_refused(tmp_path, content, message):
    with pytest.raises(InputError, match=message):
        results(tmp_path, content)


def test_headings_that_may_be_odds_to_one_get_a_warning(tmp_path):
    with pytest.warns(InputWarning, match="read as differentials.*3:1"):
        assert results(tmp_path, "Die,1,2,3" + BODY)["columns"] == ["+1", "+2", "+3"]


def effect(folder, text, heading="Foot"):
    chart = read(read_terrain_chart, folder, f"Terrain;{heading}\nWoods;{text}\n* a\n† b\n(a) c\n² d\n")
    cell = chart.rows[0].cells[heading]
    return cell.kind, cell.amount, *cell.marks


@pytest.mark.parametrize(
    ("texts", "expected"),
    [
        (["0.5", "0,5", "½", "1/2 MP"], ("cost", Fraction(1, 2))),
        (["+1", "+ 1", "'+1", "＋１"], ("add", 1)),
        (["−½"], ("add", Fraction(-1, 2))),
        (["P", "prohibited"], ("prohibited", 0)),
        (["All"], ("all", 0)),
        (["L2", "2l", "←2"], ("shift", -2)),
        (["R1", "1 right"], ("shift", 1)),
        (["x2", "×2", "2X", "doubled"], ("multiply", 2)),
        (["÷2", "x½", "/2"], ("multiply", Fraction(1, 2))),
        (["-1 DRM", "drm -1"], ("die", -1)),
        (["", "-", "—", "nil", "NE"], ("none", 0)),
        (["2²", "2 (2)"], ("cost", 2, "2")),
        (["P*†", "P *, †"], ("prohibited", 0, "*", "†")),
        (["L1(a)", "L1ᵃ", "L1 [A]"], ("shift", -1, "a")),
    ],
)
def test_effects(tmp_path, texts, expected):
    assert [effect(tmp_path, text) for text in texts] == [expected] * len(texts)


def test_numbers_under_a_die_heading_modify_the_roll(tmp_path):
    assert effect(tmp_path, "1", "Combat DRM") == ("die", 1)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("NA", "prohibited or no effect"),
        ("see rule 7", "footnote"),
        ("46024", "number for a date"),
        ("÷0", "cannot read"),
        ("x2²+1", "mark last"),
    ],
)
def test_doubtful_effects_are_refused(tmp_path, text, message):
    with pytest.raises(InputError, match=f":2: Foot: .*{message}"):
        effect(tmp_path, text)


CHART = """\
Terrain effects, second edition
Terrain,Movement,,Combat†,Notes
,Foot,Heavy Horse,,
Light Woods*,2,3,L1,Blocks sight
Clear
Hexsides
Rivière,+1,+2,x2
* Not in winter, or at night
†,Defender only
Units may always move one hex.
"""


@pytest.mark.filterwarnings("error")
def test_a_whole_chart(tmp_path):
    chart = read(read_terrain_chart, tmp_path, CHART)
    assert [(c.slug, c.marks) for c in chart.columns] == [
        ("foot", ()),
        ("heavy-horse", ()),
        ("combat", ("†",)),
    ]
    assert [(row.name, row.slug, row.where, row.line, row.marks) for row in chart.rows] == [
        ("Light Woods", "light-woods", "hex", 4, ("*",)),
        ("Clear", "clear", "hex", 5, ()),
        ("Rivière", "rivière", "hexside", 7, ()),
    ]
    assert chart.footnotes == (
        Footnote("", "Light Woods: Blocks sight", 4),
        Footnote("*", "Not in winter, or at night", 8),
        Footnote("†", "Defender only", 9),
        Footnote("", "Units may always move one hex.", 10),
    )


def test_a_raised_mark_in_a_workbook_is_no_digit(tmp_path):
    cost = CellRichText("2", TextBlock(InlineFont(vertAlign="superscript"), "1"))
    chart = read(read_terrain_chart, tmp_path, workbook([["Terrain", "Foot"], ["Woods", cost], ["1. Or 3"]]))
    assert (chart.rows[0].cells["Foot"].amount, chart.rows[0].cells["Foot"].marks) == (2, ("1",))


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("River,Hexside,1", "dropped a plus sign"),
        ("River,Hexside,1.00\nWoods,,+1 MP", "dropped a plus sign"),
        ("Woods,,(2)", "'2' has no footnote"),
    ],
)
def test_what_a_spreadsheet_may_have_changed_gets_a_warning(tmp_path, row, message):
    with pytest.warns(InputWarning, match=message):
        read(read_terrain_chart, tmp_path, f"Terrain,Kind,Foot\n{row}")


@pytest.mark.parametrize(
    ("rows", "doubted"),
    [
        ("Stream,hexside,+1,+1,-\nRiver,hexside,1,1,-", ["crossing 'River'"]),
        ("Stream,hexside,+1,+1,-\nRoad,hexside,1,1,-\nRiver,hexside,1 MP,P,-", []),
        ("Road,hexside,1,+1,-", ["crossing 'Road'"]),
        ("Hill,hex,1,+2,-", ["entering 'Hill'"]),
        ("Woods,hex,+1,+1,-\nHill,hex,1,1,-\nMarsh,hex,+2,+2,-", ["entering 'Hill'"]),
        ("Woods,hex,2,3,-\nHill,hex,+1,+1,-\nTown,hex,1 MP,2,+1", []),
        ("Woods,hex,+1,+1,-\nHill,hex,1,1,-\nMarsh,hex,3,3,-", ["entering 'Hill'"]),
    ],
)
def test_a_bare_cost_among_additions_may_have_lost_its_sign(tmp_path, recwarn, rows, doubted):
    read(read_terrain_chart, tmp_path, f"Terrain,Kind,Foot,Horse,Stacking\nClear,hex,1,1,2\n{rows}")
    assert [str(each.message).split("cost of ")[1].split(";")[0] for each in recwarn] == doubted


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Woods,2,3\nClear,1,1", "no header"),
        ("Terrain,Foot,FOOT\nWoods,1,1", "heading of its own"),
        ("Terrain,Foot\nWoods,1\nwoods,2", "already has a row, on line 2"),
        ("Terrain,Where,Foot\nWoods,hexsid,1", "did you mean 'hexside'"),
    ],
)
def test_bad_charts_are_explained(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        read(read_terrain_chart, tmp_path, text)


@pytest.mark.parametrize("heading", ["01:05.1", "2:05,1", "01:01.1", datetime.time(0, 1, 5, 100_000)])
def test_odds_that_became_minutes_and_seconds_are_refused(tmp_path, heading):
    with pytest.raises(InputError, match="into the time"):
        read(read_results_table, tmp_path, workbook([["Die", "1:1", heading, "3:1"], [1, "a", "b", "c"]]))


def test_two_costs_in_one_cell_are_no_fraction(tmp_path):
    with pytest.raises(InputError, match="two values"):
        read(read_terrain_chart, tmp_path, "Terrain,Foot\nWoods,2/4")
    with pytest.warns(InputWarning, match="if it is two costs"):
        read(read_terrain_chart, tmp_path, "Terrain,Foot/Guns\nWoods,2/3")
