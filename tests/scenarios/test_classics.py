"""The scenarios of the two introductory games do what their pages say."""

import tomllib

import pytest

import sim
from sim.cli import main
from sim.formats.bundled import locate
from tests.kit.worlds import SALT_ROAD
from tests.positions import position, unit


def written(name):
    return tomllib.loads(locate("scenario", name).read_text("utf-8"))


def standing_still(game):
    """Yields the game at each decision, while nobody does more than the rules compel."""
    idler = sim.make_agent("passive")
    while not game.over:
        yield game
        game.apply(idler.act(game.observe(game.side)))


@pytest.mark.parametrize("name", ["moscow-1941", "stones-river-1862", str(SALT_ROAD / "raid.toml")])
def test_the_check_is_clean(name, capsys):
    assert main(["check", name]) == 0
    assert "no errors, no warnings" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("control", "winner"),
    [
        ({"german": ["Moscow"], "soviet": ["unoccupied"]}, "german"),
        ({"soviet": ["Moscow", "Kolomna"]}, "soviet"),
        ({"soviet": ["Moscow", "Tula"]}, "soviet"),
        ({"soviet": ["Moscow"]}, None),
    ],
)
def test_moscow_decides_the_game(control, winner):
    scenario = written("moscow-1941") | {"control": control}
    scenario["units"] = [kept for kept in scenario["units"] if kept["id"] in ("46-pz", "24-army")]
    assert sim.run(sim.load(scenario), ["passive", "passive"]).winner == winner


def test_typhoon_opens_with_declared_battles_and_bogs_down_for_two_turns():
    game = sim.load("moscow-1941")
    assert (game.side, game.phase) == ("german", "combat")
    opening = game.copy()
    opening.apply(sim.Commit("46-pz", game.units["24-army"].at))
    assert sim.Declare() in opening.legal_actions()
    slow = {now.turn for now in standing_still(game) if len(now.reach("46-pz")) <= 7}
    assert slow == {3, 4}


def test_a_train_runs_from_vyazma_to_the_mozhaisk_line():
    game = next(now for now in standing_still(sim.load("moscow-1941")) if now.side == "soviet")
    game.apply(sim.EndPhase())
    assert game.phase == "special-movement"
    assert game.reach("32-army")[game.board.label(*game.board.index("Mozhaisk"))] == 3


def test_stones_river_has_one_night_and_is_lost_by_a_confederate_who_never_advances():
    game = sim.load("stones-river-1862")
    fought = {now.turn for now in standing_still(game) if now.phase == "combat"}
    assert set(range(1, game.turns + 1)) - fought == {6}
    assert game.winner == "union"


def test_the_nashville_pike_scores_for_every_turn_that_the_confederates_hold_it():
    scenario = written("stones-river-1862") | {"control": {"confederate": ["Nashville Pike"]}}
    scenario["units"] = [kept for kept in scenario["units"] if kept["id"] in ("rains", "hazen")]
    game = sim.load(scenario)
    by_turn = {now.turn: now.score["confederate"] for now in standing_still(game)}
    assert [by_turn[turn] - by_turn[1] for turn in (2, 3)] == [2, 4]


def test_the_passive_agent_makes_the_attacks_that_it_must():
    units = [unit("r1", "infantry", "4-6", "0101"), unit("b1", "infantry", "4-6", "0102")]
    result = sim.run(position("blue-and-gray", (1, 4), units), ["passive", "passive"])
    assert not result.forfeit
    assert [decision.action for decision in result.game.history[1:3]] == [
        sim.Commit("r1", "0102"),
        sim.Resolve(),
    ]
