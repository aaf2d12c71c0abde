"""The generated chart, and copies of it as last read. To renew those: python -m tests.rules.test_chart"""

from pathlib import Path

import pytest

from sim.formats.bundled import bundled_names
from sim.formats.rulesetfile import read_rules
from sim.rules.chart import chart_markdown

COPIES = {path.stem: path for path in sorted(Path(__file__).with_name("charts").glob("*.md"))}
PAGE = Path(__file__).parents[2] / "docs" / "games.md"


@pytest.mark.parametrize("name", COPIES)
def test_the_chart_is_as_last_read(name):
    assert COPIES[name].read_text("utf-8") == chart_markdown(read_rules(name)), __doc__


@pytest.mark.parametrize("name", ["war-of-the-suns", "world-at-war", "battle-for-moscow", "blue-and-gray"])
def test_the_manual_has_every_name(name):
    page, data = PAGE.read_text("utf-8"), read_rules(name).data
    groups = (
        data.hexes,
        data.hexsides,
        data.regions,
        data.types,
        data.traits,
        data.statuses,
        data.conditions,
    )
    names = [name for group in (*groups, data.side_values) for name in group]
    assert [name for name in names + [move.id for move in data.special_move] if f"`{name}`" not in page] == []


@pytest.mark.parametrize("name", bundled_names("ruleset"))
def test_every_record_has_a_line(name):
    rules = read_rules(name)
    lines = [line.split(" | ") for line in chart_markdown(rules).splitlines() if line.startswith("| ")]
    shown = [(cells[0][2:], cells[-1][:-2]) for cells in lines]
    for _, record in rules.records():
        shown.remove((record.row, record.source))


def test_a_row_is_put_into_words_and_its_text_stays_text():
    row = {
        "row": "Mud | <b>\x1b",
        "source": "house",
        "when": {"hex": ["town", "desert"], "not": {"unit": "mounted"}},
        "unless": {"condition": {"wall_blocks": False}},
        "add": 2,
    }
    expected = (
        r"| Mud \| \<b\>  | the hex is town or desert and the unit is not mounted | +2 MP"
        " | wall_blocks is off | house |"
    )
    assert expected in chart_markdown(read_rules({"extends": "war-of-the-suns", "move": [row]})).splitlines()


if __name__ == "__main__":
    for ruleset, path in COPIES.items():
        path.write_text(chart_markdown(read_rules(ruleset)), "utf-8")
