"""The manual's page against the ruleset. To renew its chart: python -m tests.empire.test_manual"""

import re
from pathlib import Path

from sim.formats.rulesetfile import read_rules
from sim.rules.chart import chart_markdown
from tests.empire.fields import RULES

PAGE = Path(__file__).parents[2] / "docs" / f"{RULES}.md"
CHART = re.compile(r"(?<=<!-- chart -->\n).*(?=<!-- end of chart -->)", re.DOTALL)


def renewed():
    text, found = CHART.subn(lambda _: f"\n{chart_markdown(read_rules(RULES))}\n", PAGE.read_text("utf-8"))
    assert found == 1
    return text


def test_the_chart_is_current():
    assert PAGE.read_text("utf-8") == renewed(), __doc__


def test_the_table_of_units_is_current():
    data, page = read_rules(RULES).data, PAGE.read_text("utf-8")
    turns = {type: turns for row in data.production.builds for type, turns in row.turns.items()}
    for name, type in data.types.items():
        move = f"{type.move} ({type.range})" if type.range else type.move
        figures = (
            *type.tags,
            move,
            type.strength,
            type.defense,
            type.hits,
            type.damage,
            type.sight,
            turns[name],
        )
        assert f"| `{name}` | {' | '.join(map(str, figures))} |" in page


if __name__ == "__main__":
    PAGE.write_text(renewed(), "utf-8")
