"""Bans that test the position: the compiled steps against asking each ban about each step."""

from itertools import product

import pytest

from sim.engine.arrival import bans_on, step_bans, why_not_enter
from sim.game.questions import position_of
from tests.positions import position, unit

TESTS = {
    "for one type": {"unit": "horse", "in_zone": True},
    "negated": {"unit": "horse", "not": {"in_zone": True}},
    "both at once": {"unit": "horse", "in_zone": True, "from_zone": True},
    "one without the other": {"hex": "wood", "in_zone": True, "not": {"from_zone": True}},
    "where another bans anyway": {"hex": "bog", "in_zone": True},
}


@pytest.mark.parametrize("purpose", ["move", "retreat"])
@pytest.mark.parametrize("name", TESTS)
def test_a_step_is_banned_just_when_some_ban_applies(name, purpose):
    rules = {
        "format": 1,
        "name": "house",
        "types": {"foot": {}, "horse": {}},
        "hexes": {"wood": {}, "bog": {}},
        "phases": ["movement"],
        "zones": {},
        "ban": [
            {"id": "bog", "row": "Bog", "bars": "move", "when": {"hex": "bog"}},
            {"id": "probing", "row": "Zones", "bars": purpose, "when": TESTS[name]},
        ],
    }
    units = [unit("r1", "foot", "1-3", "0101"), unit("r2", "horse", "1-3", "0102")]
    units.append(unit("b", "foot", "1-3", "0303"))
    state = position_of(position(rules, (4, 4), units, hexes={"wood": ["0203", "0401"], "bog": ["0302"]}))
    cells, seen = state.terrain.present.nonzero()[0].tolist(), set()
    for mover, way, here in product(state.forces[0], ("march", "retreat"), cells):
        for _, cell in state.terrain.neighbours(here):
            is_banned = any(step_bans(state, mover, here, cell, each) for each in bans_on(way))
            assert (why_not_enter(state, mover, here, cell, way) == "banned") == is_banned
            seen.add(is_banned)
    assert seen == {False, True}
