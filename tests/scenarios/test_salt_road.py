"""The invented game plays as its README says."""

import pytest

import sim
from tests.kit.worlds import SALT_ROAD
from tests.positions import chain, play_until, position, unit

CLEAR, DUST = 1, 6


def desert(units, size=(1, 12), weather=CLEAR, phase="movement", **parts):
    """A game at one of red's phases, once the first turn's weather has been rolled."""
    regions = {"far-edge": [f"01{size[1]:02d}"]}
    game = position(str(SALT_ROAD / "rules.toml"), size, units, regions=regions, **parts)
    game.apply(sim.Resolve(), rolls=[weather])
    play_until(game, phase)
    return game


def rolled_until(game, phase, turn, face):
    """Play on to red's phase of that turn, with every die showing `face`."""
    while (game.turn, game.phasing_side, game.phase) != (turn, "red", phase):
        game.apply(sim.EndPhase(), rolls=[face] * 2)


def test_tanks_overrun_a_picket_and_drive_on():
    game = desert([unit("r1", "tanks", None, "0101"), unit("b1", "picket", None, "0103")])
    game.apply(sim.Move("r1", "0102"))
    game.apply(sim.Attack(("r1",), "0103"), rolls=[6])
    assert (game.phase, game.units["r1"].at, "b1" in game.units) == ("movement", "0103", False)
    assert game.reach("r1")["0105"] == 2
    assert "0106" not in game.reach("r1")


@pytest.mark.parametrize(
    ("attacker", "defender", "hexes"),
    [("tanks", "rifles", {}), ("tanks", "hq", {"ridge": ["0102"]}), ("cars", "hq", {})],
    ids=["below 3:1", "on a ridge", "not tanks"],
)
def test_other_overruns_are_refused(attacker, defender, hexes):
    game = desert([unit("r1", attacker, None, "0101"), unit("b1", defender, None, "0102")], hexes=hexes)
    with pytest.raises(sim.IllegalAction):
        game.apply(sim.Attack(("r1",), "0102"))


@pytest.mark.parametrize(("headquarters", "rallies"), [("0107", True), ("0106", False)])
def test_a_disrupted_unit_is_slow_and_cannot_attack_until_it_rallies(headquarters, rallies):
    units = [unit("r1", "tanks", None, "0110"), unit("b1", "rifles", "3-4", "0111", defense=7)]
    game = desert([*units, unit("rhq", "hq", None, headquarters)], phase="combat")
    game.apply(sim.Attack(("r1",), "0111"), rolls=[1])
    assert "disrupted" in game.units["r1"].status
    rolled_until(game, "movement", 2, face=2)
    assert game.allowance("r1").points == (6 if rallies else 3)
    play_until(game, "combat")
    assert (sim.Commit("r1", "0111") in game.legal_actions()) == rallies


@pytest.mark.parametrize(
    ("headquarters", "at", "level"),
    [
        (None, "0104", "full"),
        (None, "0105", "none"),
        ("0107", "0112", "full"),
        ("0106", "0112", "none"),
        ("0108", "0109", "none"),
    ],
)
def test_supply_leaves_the_road_only_through_a_headquarters(headquarters, at, level):
    units = [unit("r1", "tanks", None, at)] + [unit("rhq", "hq", None, headquarters)] * bool(headquarters)
    game = desert(units, hexsides={"road": chain(1, 4)}, supply={"red": {"unlimited": ["0101"]}})
    assert game.supply("r1").level == level
    assert game.allowance("r1").points == (6 if level == "full" else 3)


@pytest.mark.parametrize(("weather", "points"), [(CLEAR, 6), (DUST, 3)])
def test_dust_halves_movement_silences_guns_and_stops_the_pursuit(weather, points):
    units = [unit("r1", "tanks", None, "0101"), unit("r2", "guns", None, "0102")]
    game = desert([*units, unit("b1", "picket", None, "0105")], weather=weather)
    assert game.allowance("r1").points == points
    game.apply(sim.EndPhase())
    assert (sim.Commit("r2", "0105") in game.legal_actions()) == (weather == CLEAR)
    game.apply(sim.EndPhase())
    assert (game.phase == "pursuit") == (weather == CLEAR)


@pytest.mark.parametrize(("weather", "points"), [(CLEAR, 6), (DUST, 3)])
def test_dust_lingers_on_a_four(weather, points):
    game = desert([unit("r1", "tanks", None, "0101")], weather=weather)
    rolled_until(game, "movement", 2, face=4)
    assert game.allowance("r1").points == points


@pytest.mark.parametrize(
    ("attacker", "hexes", "is_mobile"),
    [("tanks", {}, True), ("rifles", {}, False), ("tanks", {"oasis": ["0102"]}, False)],
)
def test_mobile_units_in_the_open_use_the_table_that_spares_them(attacker, hexes, is_mobile):
    units = [unit("r1", attacker, "8-4", "0101"), unit("b1", "picket", None, "0102")]
    odds = desert(units, phase="combat", hexes=hexes).odds(["r1"], "0102")
    assert ("EX" not in odds.outcomes) == is_mobile


def test_attack_rounds_down_by_unit_and_defense_up_by_stack():
    attackers = [unit("r1", "tanks", None, "0103"), unit("r2", "rifles", None, "0103")]
    defenders = [unit("b1", "cars", None, "0104"), unit("b2", "picket", None, "0104")]
    game = desert(
        attackers + defenders,
        phase="combat",
        hexes={"ridge": ["0104"]},
        supply={"red": {"unlimited": ["0101"]}},
    )
    odds = game.odds(["r1", "r2"], "0104")
    assert (odds.attack, odds.defense) == (3 + 1, 8)  # from 3 1/2 + 1 1/2, and 7 1/2


def at_the_edge(**parts):
    terms = [{"row": "out", "side": "red", "points": 1, "for_each": {"units": {}, "that_are": "exited"}}]
    return desert([unit("r1", "tanks", None, "0111")], victory={"terms": terms}, **parts)


def test_a_raider_scores_by_leaving_the_map():
    game = at_the_edge(side={"red": {"raiding": True}})
    game.apply(sim.Exit("r1", "0112"))
    assert ("r1" in game.units, game.score["red"], game.losses["red"]) == (False, 1, 0)


@pytest.mark.parametrize(
    "parts", [{}, {"side": {"red": {"raiding": True}}, "supply": {"red": {"unlimited": ["0101"]}}}]
)
def test_only_raiders_in_supply_may_leave(parts):
    with pytest.raises(sim.IllegalAction):
        at_the_edge(**parts).apply(sim.Exit("r1", "0112"))
