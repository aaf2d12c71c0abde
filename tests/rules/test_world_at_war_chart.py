"""A case for every record of the world-at-war ruleset."""

import pytest

from tests.rules import world_at_war_combat, world_at_war_logistics, world_at_war_movement
from tests.rules.coverage import Cases

cases = Cases("world-at-war")
for part in (world_at_war_movement, world_at_war_combat, world_at_war_logistics):
    part.add_cases(cases.add)


@pytest.mark.parametrize("id", cases.ids)
def test_record_takes_effect_and_is_cited(id):
    cases.check(id)
