"""The general pieces where they meet one another, on the cookbook's base ruleset.

On these maps, 0404 touches 0403, 0504, 0505, 0405, 0305 and 0304, in that order round it.
"""

from fractions import Fraction
from functools import partial
from itertools import combinations

import pytest

import sim
from sim import Attack, EndPhase, Move, Place, Replace
from sim.check.checking import check_file
from sim.draw import svg_text
from sim.draw.scenes import scene_of
from tests.kit.cookbook import Kitchen, fight, options
from tests.positions import foot, play_until, position

pytestmark = pytest.mark.filterwarnings("ignore::sim.InputWarning")
RING = ["0403", "0504", "0505", "0405", "0305", "0304"]
ELITE = {"traits": ["elite"]}


@pytest.fixture
def under(tmp_path):
    return partial(Kitchen, None, tmp_path)


def in_combat(game):
    play_until(game, "combat")
    return game


def test_an_overrun_stops_in_another_enemys_zone(under):
    for others, moves_on in (((), True), (("bi2 0103",), False)):
        game = under("overrun = {}")("ra 0101", "bh 0102", *others)
        fight(game, Attack(["ra"], "0102"), "DE")
        assert game.units["ra"].at == "0102"
        assert (len(game.reach("ra")) > 1) == moves_on


@pytest.mark.parametrize("setting", ["lock = true", "zone_to_zone = false", "leave = 5"])
def test_only_other_enemies_zones_hold_back_an_overrun(under, setting):
    cook = under(f"overrun = {{}}\nzones.movement.{setting}")
    cook("ra 0403", "bh 0404").apply(Attack(["ra"], "0404"))
    with pytest.raises(sim.IllegalAction, match="zone" if "leave" not in setting else "MP"):
        cook("ra 0403", "bh 0404", "bi 0504").apply(Attack(["ra"], "0404"))


def test_an_advance_of_no_hexes_is_not_offered(under):
    rules = 'advances.hexes = [{ row = "Tanks stay", when = { unit = "armor" }, set = 0 }]'
    game = in_combat(under(rules)("ra 0403", "ri 0405", "bh 0404"))
    fight(game, Attack(["ra", "ri"], "0404"), "DE")
    assert options(game, sim.Advance) == {("ri", "0404")}
    with pytest.raises(sim.IllegalAction, match=r"ra may not advance into 0404.*Tanks stay"):
        game.apply(sim.Advance("ra", "0404"))


def test_a_results_table_may_give_one_row_for_several_rolls(under):
    rows = '{ "1 or less" = ["DE"], "2,3" = ["DR"], "4-5" = ["DE"], "6+" = ["AE"] }'
    rules = f'[tables.all]\ncolumns = ["1:9"]\nrows = {rows}'
    odds = in_combat(under(rules)("ri 0403", "bi 0404")).odds(["ri"], "0404")
    assert odds.outcomes == {"DE": Fraction(1, 2), "DR": Fraction(1, 3), "AE": Fraction(1, 6)}
    with pytest.raises(sim.InputError, match="roll 3 is given twice"):
        under(rules.replace("4-5", "3-5"))("ri 0403", "bi 0404")


def test_a_column_may_be_asked_for_with_a_dash(under):
    game = in_combat(under("combat.lower_column = true")("ra 0403", "bh 0404"))
    assert game.odds(["ra"], "0404", column="1-1").column == "1:1"


@pytest.mark.parametrize("invader", ["red", "blue"])
def test_an_effect_for_all_is_put_to_each_side(under, invader):
    cook = under('turn_start = { when = { side = "invader" }, score = 1 }')
    game = cook("ri 0101", "bi 0707", side={invader: {"invader": True}})
    assert game.score == {"red": 0, "blue": 0} | {invader: 1}


def test_what_a_unit_has_done_this_turn(under):
    game = under("""
phases = [
  "reinforcement", "movement", "combat",
  { name = "reserve", does = "move", units = { not = { this_turn = ["moved", "attacked"] } } },
]
allowance = [{ row = "Entry", when = { this_turn = "arrived" }, add = -1 }]
""")("ri 0101", "ri2 0403", "ri3 0701", ("ri4 0107", {"arrives": 1}), "bi 0404")
    game.apply(Place("ri4", "0107"))
    play_until(game, "movement")
    assert [game.allowance(id).points for id in ("ri", "ri4")] == [4, 3]
    game.apply(Move("ri", "0102"))
    fight(in_combat(game), Attack(["ri2"], "0404"), "NE")
    game.apply(EndPhase())
    assert {action.unit for action in game.legal_actions() if isinstance(action, Move)} == {"ri3", "ri4"}
    play_until(game, "reserve", turn=2)
    assert game.allowance("ri4").points == 4
    assert game.legal_actions("ri")
    assert game.legal_actions("ri2")


def test_attacks_from_several_sides(under):
    cook = under("""
shift = [
  { row = "Concentric", when = { concentric = true }, add = 1 },
  { row = "Three hexes", when = { attacking_hexes = { at_least = 3 } }, add = 1 },
  { row = "Alone", when = { attacking_units = { at_most = 1 } }, add = -1 },
]""")
    game = cook(*(f"ri{n} {hex}" for n, hex in enumerate(RING)), "bi 0404")
    for sides in (each for count in range(1, 5) for each in combinations(range(6), count)):
        is_opposite = any(side + 3 in sides for side in sides)
        wanted = {
            "Concentric": is_opposite or {0, 2, 4} <= set(sides) or {1, 3, 5} <= set(sides),
            "Three hexes": len(sides) >= 3,
            "Alone": len(sides) == 1,
        }
        cited = {reason.rule for reason in game.odds([f"ri{n}" for n in sides], "0404").reasons}
        assert {name: name in cited for name in wanted} == wanted, sides


def test_a_result_may_spare_or_destroy_some_of_a_stack(under):
    game = in_combat(
        under("""table.results.DR.defender = [
  { units = { unit = "artillery" }, eliminated = true },
  { units = { not = { unit = "elite" } }, retreat = 1 },
]""")("ra 0102", "ra2 0201", "bg 0101", ("bi 0101", ELITE))
    )
    odds = game.odds(["ra", "ra2"], "0101")
    assert odds.column == "1:1"
    # Two rolls cost the guns, and the cornered elite stays; one costs the cheapest step.
    assert odds.expected_losses[1] == Fraction(2 * 3 + 2, 6)
    assert odds.losses[0, 3] == Fraction(1, 3)
    fight(game, Attack(["ra", "ra2"], "0101"), "DR")
    assert "bg" not in game.units
    assert game.units["bi"].at == "0101"


def test_a_further_table_need_give_only_what_differs(under):
    cook = under('tables.town = { when = { hex = "town" }, results.DR = {} }')
    game = in_combat(cook("ri 0403", "bi 0404", hexes={"town": ["0404"]}))
    assert game.odds(["ri"], "0404").table == "town"
    fight(game, Attack(["ri"], "0404"), "DR")
    assert game.units["bi"].at == "0404"


@pytest.mark.parametrize(("saved", "on_turn_three"), [("false", 1), ("true", 3)])
def test_replacements_follow_a_schedule(under, saved, on_turn_three):
    game = under(f"""
phases = [{{ name = "refit", does = "replace" }}, "movement", "combat"]
side_values.points = 0
[replacements]
points = "points"
saved = {saved}
restore = [{{ row = "Refit" }}]
schedule = [
  {{ row = "Autumn", when = {{ turn = 2 }}, add = 2 }},
  {{ row = "Winter", when = {{ turn = 3 }}, add = 1 }},
]
""")(*((f"ri{n} 0{n}01", {"damage": 1}) for n in range(1, 6)), "bi 0707")
    assert game.phase == "movement"
    play_until(game, "refit", turn=3)
    taken = 0
    while open_now := [action for action in game.legal_actions() if isinstance(action, Replace)]:
        game.apply(open_now[0])
        taken += 1
    assert taken == on_turn_three


@pytest.mark.parametrize(("face", "points"), [(1, 1), (2, 2), (3, 2), (4, 3), (5, 3), (6, 4)])
def test_dice_tables_are_headed_as_printed(under, face, points):
    game = under("""
turn_start = { roll = "luck" }
[dice.luck.rows]
"1 or less" = { score = 1 }
"2,3" = { score = 2 }
"4–5" = { score = 3 }
"6+" = { score = 4 }
""")("ri 0101", "bi 0707")
    game.apply(sim.Resolve(), rolls=[face])
    assert game.score["red"] == points


def test_losses_are_counted_by_the_step_and_only_in_play(under):
    set_up = """victory.terms = [
  { row = "Steps", points = 1, for_each = { units = {}, enemy = true, counts = "steps-lost" } },
  { row = "Units", points = 10, for_each = { units = {}, enemy = true, that_are = "eliminated" } },
]"""
    game = under("", set_up)("ri 0403", "bi 0404", ("bi2 0707", {"at": None, "eliminated": True}))
    assert game.score == {"red": 0, "blue": 0}
    fight(in_combat(game), Attack(["ri"], "0404"), "EX")
    assert game.score == {"red": 1, "blue": 1}


def test_a_victory_test_may_name_any_region_of_the_map(under, tmp_path):
    set_up = 'victory.terms = [{ row = "North", points = 1, for_each = { units = { region = "north" } } }]'
    game = under("", set_up)("ri 0101", "bi 0707", regions={"north": ["0101"]})
    assert game.score == {"red": 1, "blue": 0}
    sim.write_log(game, tmp_path / "game.jsonl")
    assert sim.replay(tmp_path / "game.jsonl").score == game.score


@pytest.mark.parametrize(
    ("rules", "words"),
    [
        (
            'statuses.d = {}\ntable.results.DR.defender = { status = "d", retreat = 1 }',
            "give the status an `until`",
        ),
        ('table.results.DR.defender = { who = "attacker", retreat = 1 }', "are the defender's"),
        ('table.results.DR.defender = { match = "steps" }', "the other side to lose"),
        (
            'table.results.DR.defender = [{ steps = 1 }, { units = { unit = "hq" }, eliminated = true }]',
            "before",
        ),
        ("types.hq = { reduced = [3, 2], hits = 2 }", "2 reduced sides, but the type has 2 steps"),
        ('shift = [{ row = "A", add = 1, when = { any_attacker = { near = { hexs = 2 } } } }]', "'hexes'"),
        ('shift = [{ row = "A", add = 1, when = { turn = { at_least = 3, at_most = 2 } } }]', "nothing is"),
        ('shift = [{ row = "A", add = 1, when = { turn = 0 } }]', "numbered from 1"),
        ('shift = [{ row = "A", add = 1, when = { side = "red" } }]', "To single out a side"),
        ('statuses.d = {}\nturn_end = { status = "d", clear = "d" }', "in both"),
        ('phases = ["movement", "combat", "movement"]', "the second movement phase a `name`"),
        ('table.columns = ["1-2", "1-1", "2-1", "3-1"]', "with a colon"),
        ('turn_end.roll = "d"\ndice.d.rows = { "1,3" = [], "4-6" = [] }', "should be a roll or a range"),
    ],
)
def test_contradictions_are_errors_with_a_line(under, rules, words):
    errors = check_file(str(under(rules).write())).errors
    assert any(words in error.cause and error.line for error in errors), errors


@pytest.mark.parametrize(
    ("rules", "words"),
    [
        ('phases = ["movement", "combat", { name = "rest" }]', "no `does` and no effects"),
        ('dice.d.rows = { "1-6" = [] }', "no effect has a `roll`"),
        ("tables.other = {}", "every battle is fought on 'other'"),
        ("sight.rise = 2", "no `height`"),
        ("advances = { by = [], most = 2 }", "neither side"),
        ("retreats.cheapest = true", "no `tolls`"),
        ('attack = [{ row = "Far", multiply = 2, when = { range = { at_least = 2 } } }]', "no [[fire]]"),
        ('supply.sources = [{ row = "HQ", level = "unlimited", when = { unit = "hq" } }]', "`start_at`"),
    ],
)
def test_settings_that_do_nothing_draw_a_warning(under, rules, words):
    findings = check_file(str(under(rules).write()))
    assert not findings.errors
    assert any(words in warning.cause and warning.line for warning in findings.warnings), findings.warnings


def test_a_picture_marks_the_exits_on_the_edge(under):
    cook = under('exit = [{ row = "North road", when = { hex = "town", side = "invader" } }]')
    game = cook("ri 0103", "bi 0707", hexes={"town": ["0401", "0404"]})
    assert scene_of(game).exits == ("0401",)
    assert "Exit from the map" in svg_text(scene_of(game))


def test_an_effect_for_all_sides_scores_only_for_one_that_has_such_a_unit():
    rules = {"format": 1, "extends": "blue-and-gray", "turn_end": {"units": {"hex": "town"}, "score": 3}}
    units = [foot("r1", "4-3", "0101"), foot("r2", "4-3", "0101"), foot("b", "4-3", "0505")]
    game = position(rules, (5, 5), units, hexes={"town": ["0101"]}, turns=2)
    assert sim.run(game, "passive").game.score == {"red": 6, "blue": 0}
