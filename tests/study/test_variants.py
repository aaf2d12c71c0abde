from fractions import Fraction

import pytest

import sim
from sim.formats.bundled import bundled_names
from sim.formats.scenariofile import read_opening, whole_document
from sim.study.variants import _dials, save_variants, variants_of
from tests.study.scenarios import skirmish


@pytest.fixture(scope="module")
def opening():
    return read_opening(skirmish())


@pytest.mark.parametrize(
    ("sweep", "read", "value"),
    [
        ("conditions.wall_blocks=true,false", lambda s: s.conditions["wall_blocks"], True),
        ("wall_blocks=true", lambda s: s.conditions["wall_blocks"], True),
        ("units.u2.strength=4,1.5", lambda s: s.units[1].strength, Fraction(3, 2)),
        ("u1.at=0201", lambda s: s.deployments[0].cells == (s.board.cell("0201"),), True),
        ("side.blue.rail_capacity=2", lambda s: s.profiles.side_values[1]["rail_capacity"], 2),
        ("rules.road-cost=1/3,1/2", lambda s: {r.id: r.set for r in s.rules.data.move}["road-cost"], 0.5),
        ("rules.zones.movement.leave=1", lambda s: s.rules.data.zones.movement.leave, 1),
        ("types.cavalry.move=7", lambda s: s.rules.data.types["cavalry"].move, 7),
        ("turns=5", lambda s: s.turns, 5),
        ("victory.objectives.0202=9", lambda s: max(s.victory.objectives.values()), 9),
    ],
)
def test_a_sweep_changes_its_value_and_nothing_as_written(opening, tmp_path, sweep, read, value):
    before = whole_document(opening.scenario)
    written, varied = variants_of(opening, [sweep])
    assert read(varied.opening.scenario) == value != read(opening.scenario)
    assert written.document == before == whole_document(opening.scenario)
    assert read(read_opening(save_variants([varied], tmp_path)[0]).scenario) == value


@pytest.mark.parametrize(
    ("sweep", "cause"),
    [
        ("wall_block=true", "did you mean 'conditions.wall_blocks'"),
        ("road-cots=1", "did you mean 'rules.road-cost.set'"),
        ("units.u1=3", "say which: units.u1.strength"),
        ("wall_blocks=3", "true or false"),
        ("u1.strength=-1", "--vary u1.strength=-1"),
        ("u1.strength=4.0", "as written"),
        ("turns", "NAME=VALUE"),
        ("turns=3,", "NAME=VALUE"),
    ],
)
def test_a_bad_sweep_is_refused(opening, sweep, cause):
    with pytest.raises(sim.InputError, match=cause):
        variants_of(opening, [sweep])


@pytest.mark.parametrize("rules", bundled_names("ruleset"))
def test_every_number_of_a_rule_is_found_where_its_document_has_it(rules):
    scenario = read_opening(
        skirmish(rules=rules, units=[], map={"grid": "flat", "columns": 4, "rows": 4})
    ).scenario
    document, written = whole_document(scenario), 0
    for name, dial in _dials(scenario):
        value = document
        for key in dial.place if name.startswith("rules.") else ():
            value = value[key] if isinstance(key, int) else value.get(key, {})
        if not isinstance(value, dict):
            written += 1
            assert Fraction(value) == dial.value, name
    assert written > 5
