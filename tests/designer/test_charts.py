"""Terrain effects charts and results tables, named by a ruleset."""

import json
from fractions import Fraction

import pytest

import sim
from sim.core.report import Report
from sim.formats.rulesetfile import read_rules
from sim.formats.standalone import check_standalone
from tests.designer.games import TABLE, TYPES, assert_start, faults, game, step, unit, write
from tests.formats.sheets import workbook

# The hill's 3 stands beside a +1, as if it had lost its sign.
pytestmark = pytest.mark.filterwarnings("ignore:.*3 is read as the whole cost of entering 'Hill'")

CHART = """\
Terrain,Foot,Horse MP,Combat,Horse attack,Stacking,ZOC
Clear,1,1,-,x2,2,-
Light Woods,2,3,L1,-,1,P
Hill,3,+1,-1 DRM,-,+1,-
Marsh,all,P,P,-,-,-
Village,-,-,x2,-,-,-
Hexsides
Stream,+1,x2,L1,-,-,-
River,P,P,P,-,-,-
Ford,+2,+1,L2,-,-,-
Slope (up),+1,P,x2,halved,-,-
Slope (down),-,+1,R1,-,-,-
Road,1/2,1/3,-,-,-,-
"""
SETTINGS = 'chart = { sheet = "chart.csv", replaces = { ford = "river" }%s }\n'
EDGE = "0202-0302"


def rules(tmp_path, settings="", more="", chart=CHART):
    return write(tmp_path, rules_toml=SETTINGS % settings + more + TYPES + TABLE, chart_csv=chart)


def ground(features):
    hexes = {"light-woods", "hill", "marsh", "village"}
    names = features.split()
    sides = {name: EDGE for name in names if name not in (*hexes, "up", "down")}
    sides["slope"] = [side for way, side in (("up", "0302-0202"), ("down", EDGE)) if way in names]
    return {"hexes": dict.fromkeys(hexes.intersection(names), "0302"), "hexsides": sides}


@pytest.mark.parametrize(
    ("features", "foot", "horse"),
    [
        ("", 1, 1),
        ("light-woods", 2, 3),
        ("light-woods hill", 3, 4),
        ("hill", 3, 2),
        ("village", 1, 1),
        ("marsh", 4, None),
        ("marsh road", Fraction(1, 2), Fraction(1, 3)),
        ("light-woods stream", 3, 6),
        ("river", None, None),
        ("river road", Fraction(1, 2), Fraction(1, 3)),
        ("river ford light-woods", 4, 4),
        ("up", 2, None),
        ("down", 1, 2),
    ],
)
def test_movement(tmp_path, features, foot, horse):
    played = game(rules(tmp_path), unit("r1", "0202"), unit("r2", "0202", "cavalry"), **ground(features))
    assert [step(played, id, "0202", "0302") for id in ("r1", "r2")] == [foot, horse]


@pytest.mark.parametrize(
    ("features", "settings", "column", "retreats"),
    [
        ("", "", "3:1", 5),
        ("light-woods", "", "2:1", 4),
        ("hill", "", "3:1", 4),
        ("village", "", "1:1", 3),
        ("light-woods river ford", "", "1:2", 1),
        ("light-woods river ford", ', effects = "best"', "1:1", 3),
        ("village up", "", "1:2", 1),
        ("village up", ', effects = "best"', "1:1", 3),
        ("down", "", "4:1", 6),
    ],
)
def test_combat(tmp_path, features, settings, column, retreats):
    played = game(
        rules(tmp_path, settings), unit("r", "0202", strength=12), unit("b", "0302"), **ground(features)
    )
    odds = played.odds(["r"], "0302")
    assert (odds.column, odds.outcomes["DR"] * 6) == (column, retreats)


@pytest.mark.parametrize(("settings", "column"), [("", "2:1"), (', across = "any"', "1:1")])
def test_a_hexside_counts_when_all_attackers_cross_it(tmp_path, settings, column):
    units = [unit("r1", "0202"), unit("r2", "0301"), unit("b", "0302")]
    assert (
        game(rules(tmp_path, settings), *units, **ground("stream")).odds(["r1", "r2"], "0302").column
        == column
    )


def test_rows_are_cited_as_printed_and_p_bars_attacks(tmp_path):
    units = [unit("r", "0202", "cavalry"), unit("b", "0302")]
    odds = game(rules(tmp_path), *units, **ground("up")).odds(["r"], "0302")
    cited = {(reason.rule, reason.effect) for reason in odds.reasons}
    assert cited >= {("Clear", "attack ×2"), ("Slope (up)", "attack ×1/2"), ("Slope (up)", "defense ×2")}
    with pytest.raises(sim.IllegalAction, match="River"):
        game(rules(tmp_path), *units, **ground("river")).odds(["r"], "0302")


def test_stacking_zones_and_supply(tmp_path):
    path = rules(tmp_path, ', costs = "sum"', "zones.movement.stop = true\nsupply = {}\n")
    units = [unit(f"r{n}", at) for n, at in enumerate(["0101", "0201", "0201", "0301", "0301", "0601"])]
    keys = {"rows": 1, "supply": {"red": {"unlimited": "0101"}}, "hexsides": {"river": "0501-0601"}}
    played = game(path, *units, hexes={"hill": "0301"}, **keys)
    assert set(played.reach("r0")) == {"0101", "0301"}
    assert [played.supply(id).level for id in ("r4", "r5")] == ["full", "none"]
    played = game(
        path, unit("r", "0101"), unit("b", "0301"), hexes={"light-woods": "0201", "hill": "0201"}, rows=1
    )
    assert step(played, "r", "0101", "0201") == 5
    assert played.zones("blue").sum() + played.zones("red").sum() == 1


def test_a_type_or_trait_beats_a_tag_and_a_general_column(tmp_path):
    chart = "Terrain,Movement,Pferd,Hussars,Alpine,Picture\nClear,1,2,3,4,-\n"
    text = 'traits = "alpine"\nchart = { sheet = "c.csv", columns = { Pferd = "horse", Picture = "notes" } }'
    path = write(tmp_path, rules_toml=text + TYPES + 'hussars.tags = "horse"', c_csv=chart)
    units = [unit(f"r{n}", "0101", type) for n, type in enumerate(["infantry", "cavalry", "hussars"])]
    played = game(path, *units, unit("r3", "0101", "hussars", traits="alpine"))
    assert [step(played, f"r{n}", "0101", "0102") for n in range(4)] == [1, 2, 3, 4]


def test_classes_under_a_combat_heading_and_slopes_in_one_word(tmp_path):
    chart = """Terrain,Movement,,Defense,
,Foot,Horse,Foot,Horse
Clear,1,1,x3,x2
Upslope hexside,+2,+2,-,-
Downslope hexside,+1,+1,-,-
"""
    path = write(tmp_path, rules_toml='chart = "c.csv"' + TYPES + TABLE, c_csv=chart)
    units = [unit("r", "0202", strength=20), unit("b1", "0302"), unit("b2", "0302", "cavalry")]
    played = game(path, *units, hexsides={"slope": "0101-0102"})
    assert [step(played, "r", *way) for way in (("0102", "0101"), ("0101", "0102"))] == [3, 2]
    assert played.odds(["r"], "0302").defense == 4 * 3 + 4 * 2


def test_a_charted_ban_takes_another_exception(tmp_path):
    path = rules(
        tmp_path, more='traits = "light"\nban = [{ id = "marsh.horse-mp", unless.unit = "light" }]\n'
    )
    units = [unit("r1", "0202", "cavalry", traits="light"), unit("r2", "0202", "cavalry")]
    played = game(path, *units, hexes={"marsh": "0302"}, hexsides={"road": "0301-0302"})
    steps = [("r1", "0202"), ("r2", "0202"), ("r2", "0301")]
    assert [step(played, id, start, "0302") for id, start in steps] == [1, None, Fraction(1, 3)]


def test_a_chart_over_a_bundled_ruleset(tmp_path):
    text = 'extends = "war-of-the-suns"\nchart = "c.csv"'
    path = write(tmp_path, rules_toml=text, c_csv="Terrain,Movement,Mounted\nBamboo,2,P\n")
    units = [unit("r1", "0202"), unit("r2", "0202", "cavalry")]
    played = game(path, *units, hexes={"bamboo": "0302"}, hexsides={"road": "0301-0302"})
    steps = [("r1", "0202"), ("r2", "0202"), ("r2", "0301")]
    assert [step(played, id, start, "0302") for id, start in steps] == [2, None, Fraction(1, 3)]


def test_a_chart_replaces_the_rows_of_an_inherited_one(tmp_path):
    rules(tmp_path)
    path = write(tmp_path, wet_toml='extends = "rules.toml"\nchart = "w.csv"', w_csv="Terrain,MP\nMarsh,2\n")
    played = game(path, unit("r", "0202", "cavalry"), hexes={"marsh": "0302", "light-woods": "0303"})
    assert [step(played, "r", "0202", end) for end in ("0302", "0303")] == [2, 3]


def test_footnotes_are_listed_until_written(tmp_path):
    chart = "Terrain,MP,Notes\nClear,1*,\nWoods,2,No horses in May\n* Double in mud\n"
    text = 'types.infantry = {}\n[chart]\nsheet = "c.csv"\n'
    with pytest.warns(sim.InputWarning, match="a rule still to write") as caught:
        read_rules(write(tmp_path, rules_toml=text, c_csv=chart))
    assert [warning.message.problem.line for warning in caught] == [3, 4]
    assert_start(
        faults(write(tmp_path, rules_toml=text + 'written = ["*", "woods", "b"]')),
        "rules.toml:5 unknown footnote 'b'",
    )


@pytest.mark.parametrize(
    ("chart", "fault"),
    [
        ("Terrain,Foot,Hrose\nClear,1,1", "c.csv:1 unknown column 'Hrose'; did you mean 'horse'?"),
        ("Title\nTerrain,Foot\nClear,1", "c.csv:2 no column gives the movement of 'cavalry'"),
        ("Terrain,MP,Move\nClear,1,1", "c.csv:1 the columns 'MP' and 'Move' both give"),
        ("Terrain,MP\nOpen,1", "c.csv:1 the chart has no row for 'clear'"),
        ("Terrain,MP\nClear,1\nWoods,L1", "c.csv:3 'L1' does not fit this column"),
        ("Terrain,MP,Combat\nClear,1,+1", "c.csv:2 '+1' does not fit this column"),
        ("Terrain,MP,Shift\nClear,1,-1", "c.csv:2 '-1' does not fit this column"),
        ("Terrain,MP,Combat\nClear,1,halved", "c.csv:2 'halved' could weaken either side"),
        ("Terrain,MP,Stacking\nClear,1,2\nWoods,1,1.5", "c.csv:3 should be a whole number"),
    ],
)
def test_faults_point_at_the_chart(tmp_path, chart, fault):
    assert faults(write(tmp_path, rules_toml='chart = "c.csv"' + TYPES, c_csv=chart))[0].startswith(fault)


SHEET_TABLE = 'types.infantry = {}\n[table]\nsheet = "t.csv"\nresults = { AE = {}, DE = {} }\n'


@pytest.mark.parametrize(
    ("sheet", "fault"),
    [
        ("Die,1:1,2:1\n1,AE,DE\n2,AE,DX", "t.csv:3 unknown result 'DX'"),
        ("Die,1:1,2:1\n1,AE,DE\n3,AE,DE", "t.csv:3 no row for a roll of 2"),
    ],
)
def test_faults_point_at_the_table_and_hide_no_others(tmp_path, sheet, fault):
    path = write(tmp_path, rules_toml=SHEET_TABLE + "dice = 9", t_csv=sheet)
    assert_start(faults(path), fault, "rules.toml:6 should be less than or equal to 3")


def test_a_log_needs_none_of_the_files(tmp_path):
    (tmp_path / "c.xlsx").write_bytes(workbook([["Terrain", "MP"], ["Clear", 0.5]]))
    path = write(tmp_path, rules_toml='chart = "c.xlsx"\n' + SHEET_TABLE, t_csv="Die;1-1;03:01\n1-6;ae;de")
    played = sim.run(game(path, unit("r", "0202"), unit("b", "0302")), "random").game
    for file in list(tmp_path.iterdir()):
        file.unlink()
    sim.write_log(played, log := tmp_path / "game.jsonl")
    assert sim.replay(log).digest == played.digest
    scenario = json.loads(log.read_text(encoding="utf-8").splitlines()[0])["scenario"]
    assert scenario["rules"]["table"]["columns"] == ["1:1", "3:1"]
    log.write_text(log.read_text(encoding="utf-8").replace('"types":', '"chart":"c.csv","types":', 1))
    with pytest.raises(sim.InputError, match="chart: should be written out"):
        sim.replay(log)


def test_every_key_that_names_a_file_is_refused_in_a_standalone_scenario():
    rules = {"extends": "a.toml", "chart": "a.csv", "table": {"sheet": "a.csv"}}
    board = dict.fromkeys(("hexes", "hexsides", "regions", "places"), "a.csv")
    check_standalone({"rules": rules, "map": board, "units": "a.csv"}, report := Report())
    assert len(report.problems) == 8


@pytest.mark.parametrize("name", ["Stream hex side", "Stream hexsides", "Hex-side: stream"])
def test_a_name_may_spell_hexside_in_any_way(tmp_path, name):
    chart = f"Terrain,Movement\nClear,1\n{name},+1\n"
    data = read_rules(write(tmp_path, rules_toml='chart = "chart.csv"\n' + TYPES, chart_csv=chart)).data
    assert (list(data.hexes), list(data.hexsides)) == (["clear"], ["stream"])


@pytest.mark.parametrize("row", ["Woods,2,", "Woods,P"])
def test_a_blank_beside_another_classes_cost_gets_a_warning(tmp_path, row):
    chart = f"Terrain,Foot,Horse\nClear,1,1\n{row}\nHill,2,-\nTown,,\n"
    with pytest.warns(sim.InputWarning, match=":3: Horse: this blank is read as no effect") as caught:
        read_rules(write(tmp_path, rules_toml='chart = "chart.csv"\n' + TYPES, chart_csv=chart))
    assert len(caught) == 1


def test_a_lost_plus_sign_is_noticed_on_a_hexside_that_only_the_ruleset_declares(tmp_path):
    path = write(
        tmp_path,
        rules_toml='chart = "chart.csv"\nhexsides.river = {}\n' + TYPES,
        chart_csv="Terrain,MP\nClear,1\nRiver,1\n",
    )
    with pytest.warns(sim.InputWarning, match="chart.csv:3: 1 is read as the whole cost"):
        read_rules(path)
