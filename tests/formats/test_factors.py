"""A counter's `6/3`, typed in a TOML file."""

import warnings
from fractions import Fraction

import pytest

import sim
from sim.core.report import Report
from sim.formats.sheets.cells import Cell, CellError
from sim.formats.sheets.numbers import factor_of
from sim.formats.sheets.workbooks.formats import formatted

SCENARIO = """format = 1
sides = ["red"]
turns = 1
map = {{ columns = 2, rows = 2 }}
rules = {rules}
units = [{{ id = "a", side = "red", type = "foot", at = "0101"{unit} }}]
"""
TYPES = "types = {{ foot = {{ hits = 2{} }} }}"


def load(folder, where, factor):
    own, kind = (f", {factor}", "") if where == "unit" else ("", f", {factor}")
    (folder / "rules.toml").write_text(f"format = 1\n{TYPES.format(kind)}\n")
    rules = f"{{ {TYPES.format(kind)} }}" if where == "inline" else '"rules.toml"'
    (folder / "s.toml").write_text(SCENARIO.format(rules=rules, unit=own))
    return sim.load(folder / "s.toml")


@pytest.mark.parametrize(
    ("where", "place"),
    [
        ("unit", r"s\.toml.*units\[1\]"),
        ("type", r"rules\.toml.*types\.foot"),
        ("inline", r"rules\.types\.foot"),
    ],
)
@pytest.mark.parametrize(
    ("key", "value", "number"),
    [
        ("strength", '"6/3"', "2"),
        ("move", '"5/3"', "1 2/3"),
        ("defense", '"2/4"', "0 1/2"),
        ("reduced", '["1/1"]', "1"),
    ],
)
def test_a_pair_opens_as_a_fraction_with_a_warning(tmp_path, where, place, key, value, number):
    with pytest.warns(sim.InputWarning, match=f"{place}.{key}.*the one number {number};"):
        game = load(tmp_path, where, f"{key} = {value}")
    assert game.units["a"].strength == (2 if key == "strength" else 1)


@pytest.mark.parametrize(
    ("value", "meant"), [('"1 2/3"', "5/3"), ('"0 2/3"', "2/3"), ('"0 3/5"', "3/5"), ("1.5", "3/2")]
)
def test_a_plain_number_and_its_log_open_without_a_warning(tmp_path, value, meant):
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        sim.write_log(load(tmp_path, "unit", f"strength = {value}"), tmp_path / "game.jsonl")
        assert sim.replay(tmp_path / "game.jsonl").units["a"].strength == Fraction(meant)


def test_a_strength_that_could_be_attack_and_defense_opens_with_a_warning(tmp_path):
    with pytest.warns(sim.InputWarning, match="if it is attack 2 and defense 3"):
        assert load(tmp_path, "unit", 'strength = "2/3"').units["a"].strength == Fraction(2, 3)


@pytest.mark.parametrize(("number", "code"), [(63, '0"/"0'), (6, '0"/3"')])
def test_a_cell_formatted_to_show_a_pair_is_refused(number, code):
    with pytest.raises(CellError, match="'6/3' could be two values"):
        factor_of(Cell(formatted(number, code), 1, "strength", Report()))
