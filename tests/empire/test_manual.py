"""The manual's page against the ruleset."""

from pathlib import Path

from sim.formats.rulesetfile import read_rules
from tests.empire.fields import RULES

PAGE = Path(__file__).parents[2] / "docs" / "games.md"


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
