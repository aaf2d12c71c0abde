"""`reach`, `route`, `supply`, `odds` and `show` give the engine's answers, with their reasons."""

import struct
from fractions import Fraction
from pathlib import Path

import pytest

import sim
from sim.cli.answers.words import figure, points
from sim.core.words import percent
from sim.formats.bundled import bundled_names


def rules(reasons):
    return [reason["rule"] for reason in reasons]


def test_reach_gives_costs_and_rows(hexsim, ford):
    answer = hexsim("reach ford.toml r1 --json").json
    assert answer["allowance"] == "4"
    assert answer["reach"] == {"0102": "0", "0101": "1/3", "0103": "1/3", "0104": "4/3"}
    assert rules(answer["steps"]["0104"]["reasons"]) == ["Clear", "Zone of control"]
    assert "Road: 1/3 MP [chart]" in hexsim("reach ford.toml r1").out


def test_a_long_reach_is_grouped_by_cost_unless_all_is_asked(hexsim):
    reach = sim.load("river-crossing").reach("1-tank")
    brief, full = (hexsim(f"reach river-crossing 1-tank {option}").out for option in ("", "--all"))
    assert len(brief.splitlines()) < len(reach) < len(full.splitlines())
    assert all(label in brief and label in full for label in reach)


def test_reach_offers_the_special_moves_that_are_legal(hexsim):
    game = sim.load("north-china-1937")
    legal = {(a.by, a.hex) for a in game.legal_actions("5-div") if isinstance(a, sim.SpecialMove)}
    offered = hexsim("reach north-china-1937 5-div --json").json["special_moves"]
    assert legal
    assert {(move["by"], label) for move in offered for label in move["hexes"] + move["assaults"]} == legal


def test_route_in_reach_beyond_it_and_barred(hexsim, ford):
    answer = hexsim("route ford.toml r1 0104 --json").json
    assert (answer["hexes"], answer["cost"], answer["in_reach"]) == (["0102", "0103", "0104"], "4/3", True)
    assert "already there" in hexsim("route ford.toml r1 0102").out

    refusal = hexsim("route ford.toml r1 bridgend --json", exits=2)
    assert "an enemy unit holds 0105 (Bridgend)" in refusal.err
    assert rules(refusal.json["reasons"]) == ["Movement"]

    ford(units=[ford()["units"][0], ford()["units"][1] | {"at": "0107"}])
    beyond = hexsim("route ford.toml r1 0106")
    assert all(words in beyond.out for words in ("beyond reach", "Crossing Big River", "cannot reach 0106"))


def test_the_way_to_an_enemy_is_refused_with_the_way_to_the_best_hex_beside_it(hexsim, ford):
    def approach():
        return hexsim("route ford.toml r1 bridgend --json", exits=2).json.get("approach")

    assert approach() == hexsim("route ford.toml r1 0104 --json").json
    told = hexsim("route ford.toml r1 bridgend --image way.svg", exits=2)
    assert "The best hex beside 0105 (Bridgend) is 0104." in told.out
    assert "Wrote way.svg" in told.err

    board = ford()["map"]
    ford(map=board | {"columns": 2, "hexes": {"flood-light": ["0104"]}})
    assert approach()["hexes"][-1] == "0204"  # no attack may be made out of the flood
    ford(map=board | {"hexes": {"lake": ["0103"]}})
    assert approach() is None


def test_supply_shows_the_line_or_what_cuts_it(hexsim, ford):
    units = hexsim("supply ford.toml --side red --json").json["units"]
    assert {unit["unit"]: unit["level"] for unit in units} == {"r1": "full", "r2": "none"}
    assert "0105" in units[1]["cut_at"]
    assert "0105 (Bridgend)" in hexsim("supply ford.toml r2").out

    moved = hexsim("supply ford.toml r1 --move r1=0103 --json").json
    assert moved["route"] == ["0103", "0102", "0101"]
    assert moved["cut"]["hexes"] in (["0101"], ["0102"])
    assert "0101, 0102, 0103" in hexsim("supply ford.toml r1 --move r1=0103").out


def test_odds_are_the_engines(hexsim, ford):
    game = sim.load("ford.toml")
    game.apply(sim.Move("r1", "0104"))
    odds = game.odds(["r1"], "0105")
    line = "odds ford.toml Bridgend r1 --move r1=0104"
    answer = hexsim(f"{line} --json").json
    assert (answer["attack"], answer["defense"], answer["column"]) == ("8", str(odds.defense), odds.column)
    assert {name: Fraction(chance) for name, chance in answer["outcomes"].items()} == odds.outcomes
    assert Fraction(answer["expected_losses"]["defender"]) == odds.expected_losses[1]
    assert all(words in hexsim(line).out for words in ("Crossing Big River", "defenders retreat", "1/6"))
    assert "not adjacent" in hexsim("odds ford.toml 0105 r1", exits=2).err


@pytest.mark.parametrize(
    ("ruleset", "said"), [("world-at-war", "on the counterattack"), ("empire-deluxe", "Damage taken")]
)
def test_odds_under_other_procedures(hexsim, ford, ruleset, said):
    units = [
        {"id": side, "side": side, "type": "infantry", "strength": 2, "move": 1, "at": at}
        for side, at in (("red", "0101"), ("blue", "0102"))
    ]
    board = {"grid": "flat", "columns": 1, "rows": 3}
    ford(rules=ruleset, map=board, units=units, supply={}, victory={}, control={})
    assert said in hexsim("odds ford.toml 0102 red").out


@pytest.mark.parametrize(
    ("line", "drawn"),
    [
        ("reach ford.toml r1", "1⅓"),
        ("route ford.toml r1 0104", "Route or supply line"),
        ("supply ford.toml", "Out of supply"),
        ("supply ford.toml r2", "Cuts the line"),
        ("show ford.toml", "Victory objective"),
    ],
)
def test_a_picture_has_its_overlay(hexsim, ford, line, drawn):
    assert hexsim(f"{line} --image a.svg --json").json
    assert drawn in Path("a.svg").read_text("utf-8")


def test_a_png_has_the_width_asked_for(hexsim, ford):
    hexsim("show ford.toml --image a.png --width 300")
    assert struct.unpack_from(">I", Path("a.png").read_bytes(), 16) == (300,)


def test_a_large_map_is_cropped(hexsim):
    hexsim("reach north-china-1937 5-div --image a.svg")
    hexsim("reach north-china-1937 5-div --image b.svg --crop Nanking")
    assert ["Nanking" in Path(name).read_text("utf-8") for name in ("a.svg", "b.svg")] == [False, True]


def test_a_sides_view_hides_what_it_has_not_seen(hexsim):
    game = sim.load("empire-islands")
    own = next(id for id, unit in game.units.items() if unit.side == "red")
    hidden = next(unit for unit in game.units.values() if unit.side == "blue")
    city = next(name for name, at in game.board.places.items() if at == game.board.index(hidden.at))
    said = hexsim("show empire-islands --side red --image a.svg --json").out
    said += hexsim(f"reach empire-islands {own} --image b.svg --crop {hidden.at}").out
    said += Path("a.svg").read_text("utf-8") + Path("b.svg").read_text("utf-8")
    assert own in said
    assert hidden.id not in said
    assert city not in said


@pytest.mark.parametrize("name", bundled_names("scenario"))
def test_every_bundled_scenario_answers(hexsim, name):
    unit = next(iter(sim.load(name).units))
    for line in (f"show {name}", f"reach {name} {unit}", f"supply {name}", f"supply {name} {unit}"):
        assert unit in hexsim(line).out


def test_figures_are_exact():
    assert [figure(Fraction(n, 3)) for n in (0, 1, 6, 7, -7)] == ["0", "1/3", "2", "2 1/3", "-7/3"]
    assert [points(number) for number in ("431/10", 3, "4/3")] == ["43.1", "3", "1 1/3"]
    assert [percent(Fraction(n, 10**6)) for n in (0, 1, 10**6 - 1, 10**6)] == [
        "0.0%",
        "<0.1%",
        ">99.9%",
        "100.0%",
    ]
