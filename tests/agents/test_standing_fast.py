"""Where attrition is no reason to leave a post, whether to flee or to close. Red is in the west."""

import pytest

from sim.agents.greedy import GreedyAgent, Weights
from tests.agents.playing import events, play, play_turn, wins
from tests.positions import box, column, foot, position, unit

EIGHT, TWELVE = range(1, 9), range(1, 13)


def line(name, number, rows, factors="3-3", type="infantry", **more):
    return [unit(f"{name}{row}", type, factors, f"{number:02d}{row:02d}", **more) for row in rows]


def east_sides(number, rows):
    """Every hexside between a column and the next, each belonging to the western hex."""
    shift = 0 if number % 2 == 0 else -1
    pairs = [(row, row + shift + step) for row in range(1, rows + 1) for step in (0, 1)]
    return [f"{number:02d}{a:02d}-{number + 1:02d}{b:02d}" for a, b in pairs if 1 <= b <= rows]


def war(size, units, border, objectives, *, turns=7, victory=None, source=None, **more):
    columns, rows = size
    sources = {"red": source or column(1, rows), "blue": column(1, rows, columns)}
    return position(
        "world-at-war", size, units, turns=turns,
        control={"red": box(1, border, 1, rows), "blue": box(border + 1, columns, 1, rows)},
        supply={side: {"unlimited": hexes} for side, hexes in sources.items()},
        victory={"objectives": objectives, "losses": 0.1, "ties": "red"} | (victory or {}), **more,
    )  # fmt: skip


def red_in(game, hexes):
    return sum(each.side == "red" and each.at in hexes for each in game.units.values())


TOWNS = {"1004": 3, "0902": 3, "0907": 3, "0204": 4}
INFANTRY = line("b", 12, EIGHT) + line("bb", 13, range(3, 7))
RIDGE = {"hexes": {"mountain": column(1, 8, 10)}, "hexsides": {"river": east_sides(10, 8)}}


def test_a_fortress_line_that_attrition_cannot_touch_is_held():
    units = line("r", 10, EIGHT) + line("rr", 1, range(2, 8), arrives=3)
    units += line("b", 11, EIGHT, "4-3") + line("bb", 12, range(2, 8), "4-6", "armor")
    game = war((16, 8), units, 10, TOWNS, hexsides={"fortress": east_sides(10, 8)})
    play_turn(game)
    assert red_in(game, column(1, 8, 10)) == 8


def test_a_pass_one_hex_wide_is_held():
    """At most two enemy units can touch 1004."""
    units = [foot("r1", "4-3", "1004"), foot("r2", "4-3", "1004"), foot("r3", "3-3", "0904")]
    units += [foot("r4", "3-3", "0904"), *line("rr", 1, range(3, 7), arrives=4)]
    units += line("b", 13, EIGHT) + line("bb", 14, range(3, 7))
    hexes = {"lake": [h for h in box(10, 11, 1, 8) if h not in ("1004", "1104")], "mountain": ["1004"]}
    game = war((16, 8), units, 10, {"0904": 3, "0802": 3, "0807": 3, "0204": 4}, hexes=hexes)
    play_turn(game)
    assert red_in(game, ["1004"])


def test_nobody_runs_from_attrition_where_there_is_no_front():
    units = line("r", 10, EIGHT) + line("rr", 1, range(2, 8), arrives=3) + INFANTRY
    game = war((16, 8), units, 10, TOWNS, regions={"far": box(15, 16, 1, 8)}, fronts=["far"], **RIDGE)
    play_turn(game)
    assert red_in(game, column(1, 8, 10)) >= 6


@pytest.mark.parametrize("seed", range(3))
def test_a_withdrawal_does_not_leave_the_only_source_to_the_enemy(seed):
    units = line("r", 10, EIGHT) + line("rr", 6, range(2, 8), arrives=2) + INFANTRY
    game = war((16, 8), units, 10, TOWNS, source=["1005"], seed=seed, **RIDGE)
    for _ in ("red", "blue", "red"):
        play_turn(game)
    starved = [each for each in events(game, "eliminated") if "Isolation" in each["cause"]]
    assert len(starved) < 4


def test_the_reserve_stays_behind_its_fortress_line():
    """Red holds every objective, and the sides are equal."""
    units = line("r", 7, TWELVE) + line("ra", 6, range(3, 11, 2), "4-6", "armor")
    units += line("b", 10, TWELVE) + line("ba", 11, range(3, 11, 2), "4-6", "armor")
    game = war(
        (16, 12), units, 8, {"0503": 3, "0510": 3, "0606": 3}, hexsides={"fortress": east_sides(7, 12)}
    )
    play_turn(game)
    assert red_in(game, box(8, 16, 1, 12)) == 0


@pytest.mark.parametrize("seed", range(3))
def test_empty_objectives_that_win_the_game_come_before_contact(seed):
    """Red needs all four, and losses score nothing."""
    units = line("r", 4, EIGHT) + line("ra", 3, range(1, 7), "4-6", "armor")
    units += line("b", 6, EIGHT, "2-3") + line("bb", 7, EIGHT, "2-3")
    objectives = dict.fromkeys(["1014", "1312", "0815", "1215"], 5)
    victory = {"ties": "blue", "losses": 0, "bonus": {"blue": 12}}
    wins(war((16, 16), units, 4, objectives, turns=3, victory=victory, seed=seed), "greedy", "greedy")


def test_the_guard_of_the_only_source_is_not_lured_into_contact():
    """Blue's armor is within one move of the source."""
    units = line("r", 7, range(1, 11)) + line("rs", 7, range(1, 5)) + [foot("rG", "3-3", "0511")]
    units += line("b", 8, range(1, 11)) + line("bs", 8, range(1, 3)) + [unit("bA", "armor", "4-6", "0914")]
    game = war((14, 14), units, 7, {"0203": 5, "1204": 4}, turns=6, source=["0511"])
    play_turn(game)
    assert red_in(game, ["0511"])


@pytest.mark.parametrize("arrives", [7, 9])
def test_reinforcements_that_come_too_late_are_not_waited_for(arrives):
    """They enter on the last turn, nine hexes back, or never."""
    units = line("r", 10, EIGHT) + line("rr", 1, range(2, 8), arrives=arrives) + INFANTRY
    game = war((16, 8), units, 10, TOWNS, **RIDGE)
    play_turn(game)
    assert red_in(game, column(1, 8, 10)) >= 5


def test_two_enemies_at_each_others_throats_are_not_added_up():
    """Red is as strong as either, and five hexes from the nearer."""
    units = line("r", 4, EIGHT) + line("rr", 1, range(2, 8), arrives=3) + line("b", 9, EIGHT)
    units += line("g", 10, EIGHT, side="green")
    control = {"red": box(1, 6, 1, 8), "blue": box(7, 9, 1, 8), "green": box(10, 16, 1, 8)}
    victory = {"objectives": dict.fromkeys(["0404", "0503", "0104", "0804", "1104"], 3), "losses": 0.1}
    game = position(
        "world-at-war",
        (16, 8),
        units,
        sides=["red", "blue", "green"],
        turns=7,
        control=control,
        victory=victory,
    )
    play_turn(game)
    assert red_in(game, column(1, 8)) < 4


def ridge(late, seed=0, hexes=None):
    terrain = RIDGE | {"hexes": RIDGE["hexes"] | (hexes or {})}
    return war((16, 8), line("r", 10, EIGHT) + late + INFANTRY, 10, TOWNS, seed=seed, **terrain)


def test_a_withdrawal_does_not_give_up_the_hexes_where_its_help_enters():
    arrived = 0
    for seed in range(8):
        game, seen = ridge(line("rr", 9, range(2, 8), arrives=3), seed), set()
        while game.turn <= 3:
            play_turn(game)
            seen |= {id for id, each in game.units.items() if id.startswith("rr") and each.at}
        arrived += len(seen)
    assert arrived >= 16, "of 48"


def test_nobody_leaves_a_fortress_to_face_one_that_bars_attrition():
    units = line("r", 6, TWELVE) + line("rr", 6, range(3, 11, 2))
    units += line("b", 9, TWELVE) + line("bb", 9, range(3, 11, 2))
    theirs = ["-".join(side.split("-")[::-1]) for side in east_sides(8, 12)]
    walls = {"fortress": theirs + east_sides(6, 12)}
    game = war((16, 12), units, 7, {"0503": 4, "0510": 4, "1406": 5}, hexsides=walls, seed=0)
    play_turn(game)
    assert red_in(game, column(1, 12, 8)) <= 12, "of 16"


def test_an_outmatched_side_is_not_drawn_into_contact():
    plain, aloof = (
        play(ridge([]), GreedyAgent(weights=each), "passive") for each in (None, Weights(contact=0))
    )
    assert plain.game.history == aloof.game.history


def test_aircraft_are_not_waited_for():
    game = ridge(line("rr", 1, range(2, 5), "5-8", "air", arrives=3), hexes={"city": column(2, 4)})
    play_turn(game)
    assert red_in(game, column(1, 8, 10)) >= 5


def test_help_whose_entry_the_enemy_holds_is_not_waited_for():
    game = ridge(line("rr", 15, range(2, 8), arrives=1))
    play_turn(game)
    assert red_in(game, column(1, 8, 10)) >= 5


def test_nobody_runs_from_attrition_that_training_makes_harmless():
    units = line("r", 10, EIGHT) + line("rr", 1, range(2, 8), arrives=3) + INFANTRY
    game = war((16, 8), units, 10, TOWNS, side={"red": {"training": 4}}, **RIDGE)
    play_turn(game)
    assert red_in(game, column(1, 8, 10)) >= 5


def test_a_unit_that_starts_as_landing_does_not_crash_the_planner():
    units = line("r", 10, EIGHT) + INFANTRY + [foot("rL", "3-3", "0509", status=["landing"])]
    play_turn(war((16, 9), units, 10, TOWNS, hexes={"ocean": box(1, 16, 9, 9), "beach": ["0508"]}))
