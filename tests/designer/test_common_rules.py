"""What common hex-and-counter games use, written as rows and tried in play."""

from fractions import Fraction

import pytest

import sim
from tests.designer.games import TABLE, TYPES, assert_start, faults, game, step, unit, write

FEATURES = """
hexes = { woods = {}, town = {} }
hexsides = { road = {}, river = {}, bridge = {}, slope = { one_sided = true } }
"""


def rows(section, *texts):
    tables = (f'{{ row = "Row {number}", {text} }}' for number, text in enumerate(texts))
    return f"{section} = [{', '.join(tables)}]\n"


def test_a_type_is_a_whole_ruleset():
    played = game("types.infantry.move = 2", unit("r", "0101"), columns=5, rows=1)
    assert dict(played.reach("r")) == {"0101": 0, "0201": 1, "0301": 2}
    assert sim.run(played, "random").winner is None


def test_free_steps_draw_a_warning():
    with pytest.warns(sim.InputWarning, match="a step into clear costs infantry, cavalry nothing"):
        game(FEATURES + rows("move", 'when.hex = "woods", add = 2') + TYPES)


@pytest.mark.parametrize(
    ("effect", "cost"),
    [("add = 2", 3), ('set = "1/3"', Fraction(1, 3)), ("multiply = 4", 4), ("whole = true", 6)],
)
def test_costs_by_class(effect, cost):
    rules = (
        FEATURES + rows("move", "add = 1", f'when = {{ hex = "woods", unit = "horse" }}, {effect}') + TYPES
    )
    played = game(rules, unit("r1", "0101", "cavalry"), unit("r2", "0101"), hexes={"woods": "0201"}, rows=1)
    assert (played.reach("r1")["0201"], played.reach("r2")["0201"]) == (cost, 1)


def test_a_whole_allowance_step_must_be_the_only_one():
    rules = FEATURES + rows("move", "add = 1", 'when.hex = "woods", whole = true') + TYPES
    played = game(rules, unit("r1", "0101"), unit("r2", "0201"), hexes={"woods": "0301"}, rows=1)
    assert (max(played.reach("r1")), max(played.reach("r2"))) == ("0201", "0301")


def test_slopes_and_bridges():
    rules = rows("move", "add = 1", 'when.into = "slope", add = 2', 'when.out_of = "slope", add = "1/2"')
    rules += rows("ban", 'bars = "move", when.across = "river", unless.across = "bridge"')
    sides = {"slope": "0201-0101", "river": "0301-0401-0501", "bridge": "0301-0401"}
    played = game(FEATURES + rules + TYPES, unit("r", "0101"), hexsides=sides)
    steps = [("0101", "0201"), ("0201", "0101"), ("0401", "0301"), ("0401", "0501")]
    assert [step(played, "r", *each) for each in steps] == [3, Fraction(3, 2), 1, None]


def test_stacking_points_by_terrain():
    rules = FEATURES + rows(
        "stacking", "set = 3", 'when.hex = "town", add = 1', 'when.hex = "woods", set = 1'
    )
    units = [unit("r", "0101"), unit("r2", "0201"), unit("r3", "0301")]
    hexes = {"town": "0301", "woods": "0401"}
    played = game(rules + "types.infantry = { size = 2, move = 4 }", *units, hexes=hexes, rows=1)
    assert set(played.reach("r")) == {"0101", "0301", "0501"}


def test_shifts_and_die_modifiers():
    rules = rows("shift", 'when.hex = "town", add = -1') + rows(
        "die", 'when.any_attacker.unit = "horse", add = 2'
    )
    units = [unit("r1", "0202", strength=12), unit("r2", "0202", "cavalry", strength=12), unit("b", "0302")]
    played = game(FEATURES + rules + TYPES + TABLE, *units, hexes={"town": "0302"})
    plain, mounted = played.odds(["r1"], "0302"), played.odds(["r2"], "0302")
    assert (plain.column, plain.outcomes["DR"]) == ("2:1", Fraction(4, 6))
    assert (mounted.column, mounted.outcomes) == ("2:1", {"DR": 1})


def test_a_differential_table_on_two_dice_with_separate_factors():
    table = '[table]\ndice = 2\ncolumns = ["-1", "0", "+2"]\nresults = { A = {}, B = {} }\n[table.rows]\n'
    table += "".join(f'{roll} = ["A", "{"AB"[roll > 9]}", "B"]\n' for roll in range(2, 13))
    played = game(
        "types.infantry = { strength = 5, defense = 4 }\n" + table, unit("r", "0202"), unit("b", "0302")
    )
    odds = played.odds(["r"], "0302")
    assert (odds.attack, odds.defense, odds.column, odds.outcomes["B"]) == (5, 4, "0", Fraction(6, 36))


def fight(types, result, *more, zones=""):
    table = f'[table]\ncolumns = ["1:9"]\nrows.1 = ["X"]\nresults.X.defender = {result}\n'
    played = game(types + zones + table, unit("r", "0101"), unit("b", "0201"), *more, rows=1)
    played.apply(sim.EndPhase())
    played.apply(sim.Attack(("r",), "0201"))
    return played


@pytest.mark.parametrize(
    ("more", "steps", "left"), [("", 1, (3, 3)), (", reduced_defense = 2", 1, (3, 2)), ("", 2, None)]
)
def test_a_reduced_side_is_a_step(more, steps, left):
    counter = fight(
        f"types.infantry = {{ strength = 6, reduced = 3{more} }}\n", f"{{ steps = {steps} }}"
    ).units.get("b")
    assert (counter and (counter.strength, counter.defense)) == left


@pytest.mark.parametrize(
    ("setting", "start", "reach"),
    [
        ("stop = true", "0101", {"0201": 1, "0301": 2}),
        ("enter = 1", "0101", {"0201": 1, "0301": 3}),
        ("leave = 2", "0301", {"0201": 3, "0101": 4}),
        ("lock = true", "0301", {}),
    ],
)
def test_zones_stop_lock_or_charge(setting, start, reach):
    played = game(f"zones.movement.{setting}" + TYPES, unit("r", start), unit("b", "0401"), rows=1)
    assert dict(played.reach("r")) == {start: 0, **reach}


@pytest.mark.parametrize(
    ("setting", "is_through"), [("movement.stop = true", False), ("retreat.closed = true", True)]
)
def test_only_a_movement_zone_stops_a_move(setting, is_through):
    played = game(f"zones.{setting}" + TYPES, unit("r", "0101"), unit("b", "0302"), rows=2)
    assert ("0501" in played.reach("r")) == is_through


@pytest.mark.parametrize(
    ("setting", "level"), [("movement.stop = true", "full"), ('supply.effect = "closed"', "none")]
)
def test_only_a_supply_zone_cuts_supply(setting, level):
    sources = {"red": {"unlimited": "0101"}}
    played = game(
        f"zones.{setting}\n[supply]" + TYPES, unit("r", "0601"), unit("b", "0302"), rows=2, supply=sources
    )
    assert played.supply("r").level == level


@pytest.mark.parametrize(
    ("setting", "at"), [("movement.stop = true", "0301"), ("retreat.closed = true", None)]
)
def test_only_a_retreat_zone_traps(setting, at):
    played = fight("types.infantry = {}\n", "{ retreat = 1 }", unit("r2", "0401"), zones=f"zones.{setting}\n")
    assert getattr(played.units.get("b"), "at", None) == at


def test_a_fault_of_form_hides_no_fault_of_name(tmp_path):
    text = """hexes.woods = {}
types.cavalry = { tag = "horse" }
[[move]]
row = "Clear"
add = "much"
[[move]]
row = "Woods"
when = { hex = "wood", unit = "horse" }
add = 1
[defense]
row = "Woods"
"""
    assert_start(
        faults(write(tmp_path, rules_toml=text)),
        "rules.toml:3 unknown key 'tag'; did you mean 'tags'?",
        "rules.toml:6 should be a number",
        "rules.toml:9 unknown hex feature 'wood'",
        "rules.toml:11 should be a list: head each entry [[defense]]",
    )
