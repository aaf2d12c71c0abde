"""The generated chart, and the manual's copies of it. To renew those: python -m tests.rules.test_chart"""

import re
from pathlib import Path

import pytest

from sim.formats.bundled import bundled_names
from sim.formats.rulesetfile import read_rules
from sim.rules.chart import chart_markdown

PAGES = {
    name: Path(__file__).parents[2] / "docs" / f"{name}.md" for name in ("war-of-the-suns", "world-at-war")
}
CHART = re.compile(r"(?<=<!-- chart -->\n).*(?=<!-- end of chart -->)", re.DOTALL)


def renewed(name):
    text, found = CHART.subn(
        lambda _: f"\n{chart_markdown(read_rules(name))}\n", PAGES[name].read_text("utf-8")
    )
    assert found == 1
    return text


@pytest.mark.parametrize("name", PAGES)
def test_the_manual_has_the_current_chart_and_every_name(name):
    page, data = PAGES[name].read_text("utf-8"), read_rules(name).data
    assert page == renewed(name), __doc__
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
    for ruleset, path in PAGES.items():
        path.write_text(renewed(ruleset), "utf-8")
