"""Each recipe of the cookbook does what its rule says. A test is named for its recipe's heading.

On these maps, 0404 touches 0403, 0405, 0304, 0305, 0504 and 0505.
"""

from fractions import Fraction

import pytest

import sim
from sim import (
    Advance,
    Attack,
    Declare,
    Decline,
    EndPhase,
    Exit,
    Lose,
    Move,
    Place,
    Replace,
    Resolve,
    Retreat,
)
from sim.check.checking import check_file
from tests.kit.cookbook import RECIPES, Kitchen, fight, options, phases_of
from tests.positions import chain, column, play_until

pytestmark = pytest.mark.filterwarnings("ignore::sim.InputWarning")
ELITE = {"traits": ["elite"]}
CORRIDOR = (1, 12)


@pytest.fixture
def cook(request, tmp_path):
    return Kitchen(request.node.originalname.removeprefix("test_"), tmp_path)


def in_combat(game, side="red"):
    play_until(game, "combat", side)
    return game


def refused(game, action):
    with pytest.raises(sim.IllegalAction) as caught:
        game.apply(action)
    return " ".join([str(caught.value), *map(str, caught.value.reasons)])


@pytest.mark.parametrize("name", RECIPES)
def test_every_recipe_is_played_here_and_checks_clean(name, tmp_path):
    assert f"test_{name}" in globals()
    findings = check_file(str(Kitchen(name, tmp_path).write()))
    assert not findings.errors
    assert not findings.warnings


def test_a_second_movement_phase(cook):
    game = cook("ra 0101", "ra2 0403", "ri 0701", "bi 0404")
    game.apply(Move("ra", "0107"))
    play_until(game, "mechanized")
    assert {unit for unit, _ in options(game, Move)} == {"ra"}
    assert game.allowance("ra").points == 6


def test_night_turns(cook):
    assert {turn for turn, _, phase in phases_of(cook("ri 0101"), 5) if phase == "combat"} == {1, 3, 4}


def test_a_different_first_turn(cook):
    assert [f"{side} {phase}" for _, side, phase in phases_of(cook("ri 0101", "bi 0707"), 2)] == [
        "red combat", "red surprise", "blue movement", "blue combat",
        "red movement", "red combat", "blue movement", "blue combat",
    ]  # fmt: skip


def test_zones_by_type_and_side(cook):
    def passes(mover, enemy, **parts):
        return "0105" in cook(mover, enemy, size=(2, 6), **parts).reach("ri" if "ri" in str(mover) else "bi")

    towns = {"town": column(1, 6)}
    assert not passes("ri 0101", "ba 0203")
    assert passes("ri 0101", "bg 0203")
    assert passes(("ri 0101", ELITE), "ba 0203")
    assert passes("ri 0101", "ba 0203", hexes=towns)
    assert not passes("bi 0101", "ra 0203", hexes=towns)


def test_stacking_by_side_and_type(cook):
    reds = ("ra 0101", "ri 0101", "ra2 0102", "ri2 0102", "ri3 0103", "rh 0103")
    game = cook(*reds, "bi 0707", "bi2 0707", "bi3 0706")
    assert "0707" not in game.reach("bi3")
    assert "One armor unit" in refused(game, Move("ra2", "0101"))
    game.apply(Move("ri2", "0101"))
    assert "0101" not in game.reach("ri3")
    assert "0101" in game.reach("rh")


def test_entering_the_map(cook):
    game = cook(("ri 0101", {"arrives": 1}), ("ri2 0403", {"arrives": 1}), "bi 0404")
    assert options(game, Place) == {("ri", "0101")}
    game.apply(Place("ri", "0101"))
    play_until(game, "movement")
    assert game.allowance("ri").points == 3
    play_until(game, "movement", turn=2)
    assert game.allowance("ri").points == 4


def test_leaving_the_map(cook):
    game = cook("ri 0504", "ri2 0404", "bi 0701", regions={"east-edge": column(1, 7, 7)})
    assert {unit for unit, _ in options(game, Exit)} == {"ri"}
    game.apply(Exit("ri", "0704"))
    assert "ri" not in game.units
    assert game.losses["red"] == 0
    play_until(game, "movement", "blue")
    assert not options(game, Exit)


def test_overruns(cook):
    game = cook("ra 0101", "bh 0103", size=CORRIDOR)
    game.apply(Move("ra", "0102"))
    fight(game, Attack(["ra"], "0103"), "DE")
    assert game.units["ra"].at == "0103"
    assert max(game.reach("ra")) == "0105"
    assert "3:1" in refused(cook("ra 0101", "bg 0102"), Attack(["ra"], "0102"))
    assert "Overrun" in refused(cook("ri 0101", "bh 0102"), Attack(["ri"], "0102"))
    assert "Overrun" in refused(cook("ra 0101", "bh 0102", hexes={"town": ["0102"]}), Attack(["ra"], "0102"))


def test_compulsory_attacks(cook):
    game = in_combat(cook("ra 0404", "bg 0403", "bg2 0405"))
    assert EndPhase() not in game.legal_actions()
    refused(game, Attack(["ra"], "0403"))
    assert game.odds(["ra"], ("0403", "0405")).column == "1:1"
    fight(game, Attack(["ra"], ("0403", "0405")), "NE")
    assert EndPhase() in game.legal_actions()


def test_declaring_battles(cook):
    game = in_combat(cook("ri 0101", "bi 0102", "ri2 0401", "bi2 0402", "ri3 0701", "bi3 0702"))
    game.apply(Declare(["ri"], "0102"))
    game.apply(Declare(["ri2"], "0402"))
    fight(game, Attack(["ri"], "0102"), "NE")
    refused(game, Declare(["ri3"], "0702"))
    refused(game, Attack(["ri3"], "0702"))
    refused(game, EndPhase())
    fight(game, Attack(["ri2"], "0402"), "NE")
    game.apply(EndPhase())


def test_attacking_part_of_a_stack(cook):
    game = in_combat(cook("ra 0403", "ri 0405", "bg 0404", "bi 0404"))
    assert game.odds(["ra"], "0404", defenders=["bg"]).column == "2:1"
    fight(game, Attack(["ra"], "0404", defenders=["bg"]), "NE")
    refused(game, Attack(["ri"], "0404", defenders=["bg"]))
    fight(game, Attack(["ri"], "0404", defenders=["bi"]), "NE")


def test_lowering_the_odds(cook):
    game = in_combat(cook("ra 0403", "bg 0404"))
    refused(game, Attack(["ra"], "0404", column="3:1"))
    events = game.apply(Attack(["ra"], "0404", column="1:1"), rolls=[4])
    assert [event["column"] for event in events if event["event"] == "battle"] == ["1:1"]


def test_a_table_of_the_attacker_s_choice(cook):
    game = in_combat(cook("ra 0403", "ri 0405", "bg 0404"))
    assert game.odds(["ra"], "0404").column == "2:1"
    assert game.odds(["ra"], "0404", table="mobile").column == "+2,+3"
    refused(game, Attack(["ri"], "0404", table="mobile"))
    cook.rules = cook.rules.replace("chosen = true", "")
    assert cook("ra 0403", "bg 0404").odds(["ra"], "0404").column == "+2,+3"


def test_bombardment(cook):
    def may_fire(target, *others, **parts):
        return ("rg", target) in options(
            in_combat(cook("rg 0101", f"bi {target}", *others, **parts)), sim.Commit
        )

    assert may_fire("0104")
    assert not may_fire("0105")
    assert not may_fire("0104", hexes={"woods": ["0103"]})
    assert not may_fire("0104", "ri 0102")
    assert not may_fire("0104", "bi2 0201")
    assert may_fire("0202")
    assert not may_fire("0202", hexes={"town": ["0201"]})
    game = in_combat(cook("rg 0101", "bi 0104"))
    fight(game, Attack(["rg"], "0104"), "AE")
    assert game.units["rg"].at == "0101"


def test_heights_and_walls(cook):
    def sees(walls=(), **hexes):
        game = cook("ri 0101", hexes=hexes, hexsides={"wall": list(walls)})
        assert game.line_of_sight("0101", "0106").clear == game.line_of_sight("0106", "0101").clear
        return game.line_of_sight("0101", "0106").clear

    assert sees()
    assert not sees(hill=["0103"])
    assert not sees(woods=["0102"])
    assert not sees(["0102-0103"])
    assert sees(["0102-0103"], hill=["0101"], woods=["0102"])
    assert not sees(hill=["0101"], woods=["0105"])


def test_a_fire_table(cook):
    game = cook("rg 0101", "rg2 0101", "ri 0105", "ba 0104")
    assert game.odds(["rg"], "0104").column == "1-3"
    assert game.odds(["rg", "rg2"], "0104").outcomes == {"DR": 1}
    assert game.odds(["rg", "ri"], "0104").column == "1:1"


def test_move_or_fire(cook):
    game = cook("rg 0402", "rg2 0405", "bi 0404")
    game.apply(Move("rg", "0403"))
    assert options(in_combat(game), sim.Commit) == {("rg2", "0404")}
    play_until(game, "combat", turn=2)
    assert ("rg", "0404") in options(game, sim.Commit)


def test_added_strength(cook):
    game = cook(("ri 0403", ELITE), ("ri2 0403", ELITE), "bi 0404", "bi2 0404", hexes={"town": ["0404"]})
    odds = game.odds(["ri", "ri2"], "0404")
    assert (odds.attack, odds.defense) == (10, 11)


def test_rounding(cook):
    game = cook("rg 0403", "rg2 0403", "rh 0405", "bi 0404", hexsides={"river": chain(3, 5, 4)})
    assert game.odds(["rg", "rg2", "rh"], "0404").attack == 3


def test_command_range(cook):
    game = cook("rh 0101", "ri 0104", "ri2 0106", "bh 0105", size=CORRIDOR)
    assert [game.allowance(unit).points for unit in ("rh", "ri", "ri2")] == [6, 4, 2]
    assert options(in_combat(game), sim.Commit) == {("ri", "0105")}


def test_divisional_integrity(cook):
    def column_with(third, formation):
        first = {"formation": "1st"}
        game = cook(("ri 0403", first), ("ri2 0403", first), (third, {"formation": formation}), "bi 0404")
        return game.odds(["ri"], "0404").column

    assert column_with("ri3 0402", "1st") == "2:1"
    assert column_with("ri3 0401", "1st") == column_with("ri3 0402", "2nd") == "1:1"


def test_concentric_attacks(cook):
    def column_with(second, **parts):
        return cook("ri 0403", f"ri2 {second}", "bi 0404", **parts).odds(["ri", "ri2"], "0404").column

    assert column_with("0405") == "3:1"
    assert column_with("0505") == column_with("0405", hexes={"town": ["0404"]}) == "2:1"


def test_tests_on_the_stack(cook):
    town = {"town": ["0404"]}
    assert cook("ri 0403", "ba 0404", hexes=town).odds(["ri"], "0404").defense == 3
    odds = cook("ri 0403", "ba 0404", "bi 0404", hexes=town).odds(["ri"], "0404")
    assert odds.defense == 10
    assert "infantry screens it" in str(odds.reasons)


def test_tracing_a_line(cook):
    def column_with(*others):
        return cook("ri 0106", "bi 0107", *others, size=(2, 7)).odds(["ri"], "0107").column

    assert column_with("rh 0102") == "2:1"
    assert column_with("rh 0101") == column_with("rh 0102", "bi2 0203") == "1:1"


def test_who_steers_a_retreat(cook):
    game = in_combat(cook("ri 0403", "ri2 0406", "bi 0404", hexsides={"river": ["0404-0305"]}))
    fight(game, Attack(["ri"], "0404"), "DR")
    assert game.units["bi"].at == "0505"
    game = in_combat(cook("ri 0403", "bi 0404", "bi2 0304"))
    fight(game, Attack(["ri"], "0404"), "DR")
    assert game.side == "red"
    assert {hex for _, hex in options(game, Retreat)} == {"0304", "0305", "0405", "0505"}
    game = in_combat(cook("ri 0101", "bi 0102", size=CORRIDOR, hexsides={"river": ["0102-0103"]}))
    fight(game, Attack(["ri"], "0102"), "DR")
    assert "bi" not in game.units


def test_retreating_through_zones(cook):
    game = in_combat(cook("ri 0403", "bi 0404"))
    fight(game, Attack(["ri"], "0404"), "DR")
    assert {hex for _, hex in options(game, Retreat)} == {"0305", "0405", "0505"}
    game = in_combat(cook("ri 0101", "bi 0102", "ri2 0104", size=CORRIDOR))
    fight(game, Attack(["ri"], "0102"), "DR")
    assert (game.units["bi"].at, game.units["bi"].strength) == ("0103", 2)


def test_displacement(cook):
    game = in_combat(cook("ri 0101", "bi 0102", "bi2 0103", "bi3 0103", size=CORRIDOR))
    fight(game, Attack(["ri"], "0102"), "DR")
    game.apply(Retreat("bi3", "0104"))
    assert [game.units[unit].at for unit in ("bi", "bi2", "bi3")] == ["0103", "0103", "0104"]


def test_standing_fast(cook):
    game = in_combat(cook("ri 0101", "bi 0102", size=CORRIDOR, hexes={"town": ["0102"]}))
    fight(game, Attack(["ri"], "0102"), "DR")
    assert set(game.legal_actions()) == {Lose("bi"), Decline()}
    game.apply(Lose("bi"))
    assert (game.units["bi"].at, game.units["bi"].strength) == ("0102", 2)
    game = in_combat(cook("ri 0101", "bi 0102", size=CORRIDOR))
    fight(game, Attack(["ri"], "0102"), "DR")
    assert game.units["bi"].at == "0103"


def test_advance_after_combat(cook):
    game = in_combat(cook("ra 0403", "rg 0403", "ri 0405", "bi 0404"))
    fight(game, Attack(["ra", "rg", "ri"], "0404"), "DE")
    assert options(game, Advance) == {("ra", "0404"), ("ri", "0404")}
    game.apply(Advance("ra", "0404"))
    game.apply(Advance("ra", "0505"))
    assert not options(game, Advance)
    game = in_combat(cook("rh 0403", "bi 0404"))
    fight(game, Attack(["rh"], "0404"), "AE")
    game.apply(Advance("bi", "0403"))
    assert not options(game, Advance)


def test_an_exchange_by_strength(cook):
    game = in_combat(cook("ra 0403", "rg 0403", "rg2 0405", "bi 0404"))
    fight(game, Attack(["ra", "rg", "rg2"], "0404"), "EX")
    game.apply(Lose("rg"))
    game.apply(Lose("rg2"))
    assert {id: unit.strength for id, unit in game.units.items()} == {"ra": 6}


def test_an_exchange_by_steps(cook):
    game = in_combat(cook("ra 0403", "ri 0403", "bi 0404", "bi2 0404"))
    fight(game, Attack(["ra", "ri"], "0404"), "EX")
    game.apply(Lose("ra"))
    game.apply(Lose("ri"))
    assert {id: unit.strength for id, unit in game.units.items()} == {"ra": 3, "ri": 2, "bi": 2, "bi2": 2}
    assert EndPhase() in game.legal_actions()


@pytest.mark.parametrize("pursued", [True, False])
def test_disruption(cook, pursued):
    game = in_combat(cook("ri 0101", "bi 0102", size=CORRIDOR))
    fight(game, Attack(["ri"], "0102"), "DR")
    game.apply(Advance("ri", "0102") if pursued else Decline())
    assert "disrupted" in game.units["bi"].status
    assert not options(in_combat(game, "blue"), sim.Commit)
    game.apply(EndPhase())
    assert ("disrupted" in game.units["bi"].status) == pursued


def test_results_that_pick_their_units(cook):
    for defender, ends in (("bi 0102", {"bi": "0103"}), (("bi 0102", ELITE), {"bi": "0102"})):
        game = in_combat(cook("ra 0101", defender, "bg 0102", size=CORRIDOR))
        fight(game, Attack(["ra"], "0102"), "DR")
        assert {id: unit.at for id, unit in game.units.items() if unit.side == "blue"} == ends


def test_morale_checks(cook):
    game = in_combat(cook("ra 0101", "bi 0102", ("bi2 0102", ELITE), size=CORRIDOR))
    game.apply(Attack(["ra"], "0102"), rolls=[1, 2, 2])
    assert [game.units[unit].at for unit in ("bi", "bi2")] == ["0103", "0102"]


def test_counters_with_many_steps(cook):
    for lost, factors in enumerate([(8, 8), (6, 6), (4, 4), (2, 3)]):
        game = in_combat(cook(("rc 0101", {"damage": lost}), "bi 0102"))
        assert (game.units["rc"].strength, game.units["rc"].defense) == factors
        fight(game, Attack(["rc"], "0102"), "EX")
        assert ("rc" in game.units) == (lost < 3)


def test_replacements(cook):
    hurt, dead = {"damage": 1}, {"eliminated": True, "at": None}
    towns = {"hexes": {"town": ["0107", "0707"]}, "control": {"red": ["0107"]}}
    game = cook(("ri 0101", hurt), ("ri2 0403", hurt), ("ra 0101", dead), "bi 0404", **towns)
    assert options(game, Replace) == {("ri", "0101"), ("ra", "0107")}
    game.apply(Replace("ri", "0101"))
    assert game.units["ri"].strength == 4
    assert not options(game, Replace)
    play_until(game, "replacement", turn=2)
    game.apply(Replace("ra", "0107"))
    assert game.units["ra"].strength == 3


def test_supply_by_road_then_overland(cook):
    game = cook(
        "ri 0107", "ri2 0108", "bi 0109", size=CORRIDOR, supply={"red": {"unlimited": ["0101"]}},
        hexes={"woods": ["0106"]}, hexsides={"road": chain(1, 5)},
    )  # fmt: skip
    assert [game.supply(unit).level for unit in ("ri", "ri2")] == ["full", "none"]
    assert game.odds(["ri2"], "0109").attack == 2


def test_supply_through_headquarters(cook):
    def strengths(hq):
        supply = {"red": {"unlimited": ["0101"]}}
        game = cook(f"rh {hq}", "ri 0103", "ri2 0108", "ri3 0109", size=CORRIDOR, supply=supply)
        play_until(game, "movement", "blue")
        return [game.units[unit].strength for unit in ("ri", "ri2", "ri3")]

    assert strengths("0106") == [2, 4, 2]
    assert strengths("0107") == [2, 2, 2]


def test_weather(cook):
    game, muddy = cook("ri 0101"), []
    game.apply(Resolve(), rolls=[5])
    for face in (6, 4, 3):
        muddy.append(game.conditions["mud"])
        turn, phases = game.turn, set()
        while game.turn == turn:
            phases.add(game.phase)
            game.apply(EndPhase(), rolls=[face])
        assert ("combat" in phases) != muddy[-1]
    assert [*muddy, game.conditions["mud"]] == [False, True, True, False]


def test_random_events(cook):
    game = cook("ra 0101", "ba 0707", "bi 0707")
    game.apply(Resolve(), rolls=[1, 1])
    assert [game.units[unit].strength for unit in ("ra", "ba", "bi")] == [6, 3, 4]
    in_combat(game).apply(EndPhase(), rolls=[6, 6])
    assert game.score == {"red": 0, "blue": 1}


def test_variable_arrival(cook):
    game = cook(("ri 0101", {"arrives": 5, "traits": ["reserve"]}), ("ri2 0101", {"arrives": 5}), "bi 0707")
    in_combat(game, "blue").apply(EndPhase(), rolls=[3])
    assert game.phase == "movement"
    in_combat(game, "blue").apply(EndPhase(), rolls=[2])
    assert (game.turn, options(game, Place)) == (3, {("ri", "0101")})


def test_victory_by_the_position(cook):
    def outcome(*units):
        game = cook(*units, hexes={"town": ["0101", "0103"]})
        phases_of(game, 5)
        return game.winner, game.turn

    assert outcome("ri 0101", "ri2 0103", "bi 0707") == ("red", 1)
    assert outcome("ri 0101", "bi 0707") == ("blue", 5)
    assert outcome("ri 0101") == (None, 5)


@pytest.mark.parametrize(
    ("leaving", "winner", "word"),
    [("rh", None, "draw"), ("rg", "red", "marginal"), ("ra", "red", "decisive")],
)
def test_points_for_exits_and_levels_of_victory(cook, leaving, winner, word):
    game = cook(
        "ri 0404", f"{leaving} 0101", "bi 0707", hexes={"town": ["0404"]}, turns=2 - (leaving == "rh")
    )
    game.apply(Exit(leaving, "0101"))
    phases_of(game, 2)
    assert game.score["red"] == game.turns + Fraction({"rh": 1, "rg": 3, "ra": 6}[leaving])
    assert game.winner == winner
    assert word in game.verdict
