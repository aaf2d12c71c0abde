import json
import shutil

import pytest

from sim.check.checking import check_file
from sim.cli import main
from sim.formats.bundled import bundled_names
from tests.designer.games import EXAMPLE, TABLE, TYPES, assert_start, brief, write

MAP = "columns = 8\nrows = 4\n"
RIVER = '["0301:SE", "0302:NE,SE", "0303:NE,SE", "0304:NE,SE"]'


def warnings_on(path, rules=None):
    findings = check_file(path, rules)
    assert not findings.errors
    return brief(findings.warnings)


def edited_example(tmp_path, *edits):
    shutil.copytree(EXAMPLE, tmp_path, dirs_exist_ok=True)
    for name, old, new in edits:
        text = (tmp_path / name).read_text(encoding="utf-8")
        assert old in text
        (tmp_path / name).write_text(text.replace(old, new, 1), encoding="utf-8")
    return tmp_path / "eschau.toml"


def line_of(name, text):
    lines = (EXAMPLE / name).read_text(encoding="utf-8").splitlines()
    return f"{name}:{next(number for number, line in enumerate(lines, 1) if text in line)}"


@pytest.mark.parametrize(
    "name", [*bundled_names("ruleset"), "river-crossing", "north-china", "eastern-europe", "empire-islands"]
)
def test_bundled_files_raise_no_alarm(name):
    assert warnings_on(name) == []


def test_errors_in_every_file_come_at_once(tmp_path):
    edits = [
        ("rules.toml", "stop = true", "stops = true"),
        ("rules.toml", 'hex = "woods"', 'hex = "wood"'),
        ("terrain.csv", "+2", "two"),
        ("results.csv", "AB,AB", "AB,AX"),
        ("map.toml", "0104-0204", "0104"),
        ("map.toml", "marsh =", "march ="),
        ("units.csv", "blue,cavalry", "blue,cavalery"),
        ("units.csv", "0603", "0609"),
        ("eschau.toml", "turns = 8", "turns = 0"),
        ("eschau.toml", "Abbey = 1", "Abbot = 1"),
    ]
    findings = check_file(edited_example(tmp_path, *edits))
    assert findings.kind == "scenario"
    assert_start(brief(findings.errors), *(line_of(name, old) + " " for name, old, _ in edits))


def test_looks_are_checked_beside_other_faults(tmp_path):
    path = write(tmp_path, a_toml='types.infantry.move = -1\nlooks.hexes.clear.fill = "green"')
    assert_start(
        brief(check_file(path).errors), "a.toml:2 must not be negative", "a.toml:3 should be a colour"
    )


@pytest.mark.parametrize(
    ("hexsides", "gap"),
    [
        ('road = ["0102-0202-0302", "0402-0502"]', "0302-0402"),
        ('road = ["0101-0102", "0104-0204"]', "0102-0103 and 0103-0104"),
        ('road = ["0201-0202-0203-0204", "0602-0502-0402-0302"]', "0201-0302"),
        ('road = ["0101-0201-0301-0401-0402-0403-0303-0203-0103-0102"]', "0101-0102"),
        (f"river = {RIVER.replace('0302:NE,SE', '0302:NE')}", "0302-0402"),
        (f"river = {RIVER}\nroad = ['0102-0202-0302-0402', '0604-0704']", None),
        ('road = ["0102-0202-0302", "0402-0502"]\nbridge = "0302-0402"', None),
        ('road = ["0301-0302-0303-0304", "0401-0402-0403-0404"]', None),
        ('road = ["0303-0202-0102", "0303-0203-0104"]', None),
        ('road = ["0303-0302-0301", "0303-0402-0502-0501"]', None),
        ('border = ["0102-0202-0302", "0402-0502"]', None),
    ],
)
def test_broken_lines(tmp_path, hexsides, gap):
    found = warnings_on(write(tmp_path, map_toml=f"{MAP}[hexsides]\n{hexsides}"))
    assert_start(
        found, *[f"map.toml:5 the {hexsides.split()[0]} seems broken: there is a gap at {gap}"] * bool(gap)
    )


def test_lines_that_rise_side_by_side_in_a_watershed_are_whole(tmp_path):
    text = f"{MAP}hexsides.river = {RIVER.replace('0302:NE,SE', '0302:NE')}\n"
    assert warnings_on(write(tmp_path, map_toml=text))[0].endswith("a region named watershed")
    assert warnings_on(write(tmp_path, map_toml=text + 'regions.watershed = "0302"')) == []


def test_an_unknown_encoding_is_an_error_before_any_sheet_needs_it(tmp_path):
    path = write(tmp_path, map_toml=MAP + 'encoding = "gbx"')
    assert_start(brief(check_file(path).errors), "map.toml:4 unknown encoding 'gbx'; did you mean 'gbk'?")


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        (("eschau.toml", "[victory]", '[victory]\nencoding = "gbk"'), "above the [heading] lines"),
        (
            ("eschau.toml", 'map = "map.toml"', 'map = { columns = 9, rows = 9, units = "units.csv" }'),
            "above the [heading] lines",
        ),
        (("terrain.csv", "Road,hexside", "Road,hex"), "'road' is a hex feature in the ruleset"),
    ],
)
def test_a_name_in_the_wrong_place(tmp_path, edit, message):
    assert message in check_file(edited_example(tmp_path, edit)).errors[0].cause


def test_a_line_is_known_by_its_rules_whatever_its_name(tmp_path):
    text = 'hexsides."驿道" = {}\n'
    text += 'move = [{ row = "A", add = 1 }, { row = "B", when.across = "驿道", set = 0.5 }]'
    rules = write(tmp_path, rules_toml=text + TYPES)
    path = write(tmp_path, map_toml=MAP + 'hexsides."驿道" = ["0102-0202-0302", "0402-0502"]')
    assert (len(warnings_on(path)), len(warnings_on(path, str(rules)))) == (0, 1)


def test_the_layout_that_would_fit(tmp_path):
    path = write(tmp_path, map_toml=MAP + 'hexsides.road = "0102-0202-0303-0403"\nshifted = "odd"')
    assert 'shifted = "even"' in check_file(path).errors[0].cause
    river = '["0102:SE,S", "0202:S", "0302:SW,S,SE", "0402:S", "0502:SW,S,SE"]'
    assert warnings_on(write(tmp_path, map_toml=f'{MAP}hexsides.river = {river}\nshifted = "odd"')) == []
    found = warnings_on(write(tmp_path, map_toml=f"{MAP}hexsides.river = {river}"))
    assert found[0].endswith('it would join better with shifted = "odd"')


def island(tmp_path, more="", at="0101"):
    text = f"""rules = "war-of-the-suns"
sides = ["red", "blue"]
turns = 1
map = {{ columns = 7, rows = 1, hexes = {{ sea = "0501", port = ["0401", "0601"] }} }}
victory.objectives = {{ 0701 = 1 }}
control.blue = "0701"
units = [
  {{ id = "a", side = "red", type = "infantry", at = "{at}" }},
  {{ id = "b", side = "blue", type = "infantry", at = "0301" }},
]
"""
    return write(tmp_path, s_toml=text + more)


def test_an_unreachable_objective_unless_there_is_transport(tmp_path):
    assert_start(
        warnings_on(island(tmp_path)), "s.toml:6 the objective 0701 is unreachable for every unit of red"
    )
    assert warnings_on(island(tmp_path, "side.red.sea_capacity = 1")) == []


@pytest.mark.parametrize(("rules", "water"), [("world-at-war", "ocean"), ("empire-deluxe", "water")])
def test_transport_that_a_side_lacks_reaches_nothing(tmp_path, rules, water):
    path = island(tmp_path)
    text = path.read_text().replace("war-of-the-suns", rules).replace("sea =", f"{water} =")
    path.write_text(text.replace(', port = ["0401", "0601"]', ""))
    warnings = [each for each in warnings_on(path) if "never change hands" not in each]
    assert_start(warnings, "s.toml:6 the objective 0701 is unreachable")


def test_units_cut_off(tmp_path):
    assert_start(
        warnings_on(island(tmp_path, at="0601")), "s.toml:10 b is cut off at set-up: in 0301 it can reach no"
    )
    found = warnings_on(island(tmp_path, 'supply.red.unlimited = "0601"\nside.red.sea_capacity = 1'))
    assert_start(found, "s.toml:9 a is cut off at set-up: in 0101 it is out of supply")


@pytest.mark.parametrize(
    ("edit", "starts"),
    [
        (("results.csv", "11-12", "11"), ["results.csv:1 no row for a roll of 12 on 2d6"]),
        (
            ("rules.toml", "dice = 2", ""),
            ["results.csv:1 no row for a roll of 1 ", "results.csv:1 the rows run to 12"],
        ),
        (("results.csv", "3:1,4:1", "4:1,5:1"), ["results.csv:1 there is no 3:1 column"]),
        (
            ("rules.toml", '"-" =', 'XX = {}\n"-" ='),
            [line_of("rules.toml", '"-" =') + " the result 'XX' is nowhere"],
        ),
        (
            ("rules.toml", 'written = ["*"]', ""),
            [line_of("terrain.csv", "* Light") + " a rule still to write"],
        ),
        (
            ("map.toml", "marsh =", "# ="),
            [line_of("terrain.csv", "Marsh") + " 'Marsh' can never apply in this"],
        ),
        (
            ("units.csv", "0706", "0407"),
            [f"{line_of('units.csv', '0706')} dragoons {odd}" for odd in ("starts in 0407", "is cut off")],
        ),
    ],
)
def test_slips_in_the_example(tmp_path, edit, starts):
    assert_start(warnings_on(edited_example(tmp_path, edit)), *starts)


@pytest.mark.parametrize(
    ("section", "row", "is_idle"),
    [
        ("attack", 'when.all = [{ unit = "foot" }, { unit = "horse" }], add = 1', True),
        ("attack", 'when.all = [{ unit = "foot" }, { unit = "infantry" }], add = 1', False),
        ("attack", 'when.hex = "woods", unless.hex = "cover", add = 1', True),
        ("attack", 'when.hex = "cover", unless.hex = "woods", add = 1', False),
        ("attack", 'when.unit = "unsupplied", add = 1', True),
        ("die", 'when.any_attacker = { unit = "cavalry", not.unit = "horse" }, add = 1', True),
        ("die", "when.number.height = { at_least = 3, at_most = 2 }, add = 1", True),
        ("move", 'when = { hex = "town", unit = "horse" }, add = 1 }, { row = "B", add = 1', True),
        ("move", 'when.hex = "town", add = 1 }, { row = "B", add = 1', False),
    ],
)
def test_rules_that_can_never_apply(tmp_path, section, row, is_idle):
    text = f"""{section} = [{{ row = "A", {row} }}]
numbers = "height"
hexes = {{ woods.tags = "cover", town.tags = "cover" }}
ban = [{{ row = "Town", bars = "move", when = {{ hex = "town", unit = "cavalry" }} }}]
"""
    found = warnings_on(write(tmp_path, a_toml=text + TYPES + TABLE))
    assert_start(found, *["a.toml:2 'A' can never apply"] * is_idle)


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("a.toml", "format = 1", "this is no scenario"),
        ("a.toml", "format = 1\nrows = ", "not valid TOML"),
        ("a.csv", "id,side", "a spreadsheet is checked through"),
    ],
)
def test_other_files_are_explained(tmp_path, name, text, cause):
    (tmp_path / name).write_text(text)
    (error,) = check_file(tmp_path / name).errors
    assert error.cause.startswith(cause)


def test_the_command(tmp_path, capsys):
    path = str(write(tmp_path, map_toml=MAP + 'hexes.swomp = "0101"'))
    assert main(["check", path]) == 0
    assert capsys.readouterr().out.endswith("a map with no errors, no warnings\n")
    assert main(["check", path, "--rules", "war-of-the-suns", "--json"]) == 2
    output = capsys.readouterr()
    (error,) = json.loads(output.out)["errors"]
    assert (error["file"], error["line"], error["place"]) == (path, 4, "hexes.swomp")
    assert "did you mean 'swamp'" in output.err


def test_an_objective_that_no_unit_could_take(tmp_path):
    path = island(tmp_path)
    text = path.read_text().replace("war-of-the-suns", "empire-deluxe").replace("sea =", "rough =")
    path.write_text(text.replace('port = ["0401", "0601"]', 'city = ["0401"]'))
    assert any("the objective 0701 can never change hands" in each for each in warnings_on(path))
    path.write_text(text.replace('port = ["0401", "0601"]', 'city = ["0701"]'))
    assert not any("never change hands" in each for each in warnings_on(path))
