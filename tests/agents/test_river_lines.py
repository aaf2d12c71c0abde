"""A winning defender on good ground."""

from tests.agents.playing import invented, play_turn, played
from tests.positions import box, column, foot, position

BANK = column(1, 7, 6)


def river_line(reds, blues):
    """Across the river a defender is doubled, so that blue's best attack, 2:1, has no effect."""
    rules = invented(
        hexsides={"river": {}},
        defense=[{"row": "River", "when": {"all_attackers": {"across": "river"}}, "multiply": 2}],
    )
    river = [f"06{row:02}-07{near:02}" for row in range(1, 8) for near in (row, row + 1) if near <= 7]
    return defended(rules, reds, blues, hexsides={"river": river})


def defended(rules, reds, blues, **map):
    units = [foot(f"r{n}", "4-4", at) for n, at in enumerate(reds)]
    units += [foot(f"b{n}", "4-4", at) for n, at in enumerate(blues)]
    return position(
        rules, (12, 7), units, turns=7, control={"red": box(1, 6, 1, 7), "blue": box(7, 12, 1, 7)},
        victory={"objectives": {"0302": 10, "0306": 10}, "losses": 1}, **map,
    )  # fmt: skip


def reds_of(game):
    return sorted(each.at for each in game.units.values() if each.side == "red")


AT_THE_RIVER = ["0703", "0704", "0704", "0805", "0705", "0705", "0706", "0803"]


def test_a_winner_does_not_open_a_sure_river_line_to_kill_one_unit():
    game = river_line(BANK, AT_THE_RIVER)
    play_turn(game)
    assert reds_of(game) == BANK


def test_reserves_plug_the_gap_in_a_river_line():
    reds = ["0601", "0602", "0603", "0606", "0607", "0404", "0405"]
    game = river_line(reds, [*column(1, 7, 9), "1004"])
    play_turn(game)
    assert reds_of(game) == BANK


def test_it_holds_the_river_to_the_end():
    assert played(river_line(BANK, AT_THE_RIVER), "greedy", "greedy").winner == "red"


def test_the_defenders_of_an_isthmus_do_not_stroll_out_of_it():
    water = [label for label in box(6, 7, 1, 7) if label[2:] not in ("03", "04")]
    reds = ["0604", "0603", "0704", "0704", "0604", "0603"]
    blues = ["1102", "1102", "1104", "1104", "1206", "1106", "1107"]
    game = defended("blue-and-gray", reds, blues, hexes={"river": water})
    play_turn(game)
    assert max(reds_of(game)) < "08"
