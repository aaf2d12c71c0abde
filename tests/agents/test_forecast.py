"""The network by which `search` judges who will hold each goal."""

from functools import partial

import numpy as np
import pytest

import sim
from sim.agents.planner import fitting as command
from sim.agents.planner.deep import fitting, forecasting
from sim.agents.planner.deep.contests import FAVOURS, Contests
from sim.agents.planner.deep.forecasting import fitted_network, forecast
from sim.agents.planner.deep.skirmishes import skirmish
from sim.agents.planner.stakes import Stakes
from sim.agents.planner.weights import Weights
from sim.game.questions import position_of
from tests.kit.worlds import SALT_ROAD
from tests.positions import position, unit


def features(units, turns=5):
    """For red, of a goal that blue holds in the middle of a field."""
    parts = {"victory": {"objectives": {"0305": 5}}, "control": {"blue": ["0305"]}, "turns": turns}
    state = position_of(position("war-of-the-suns", (5, 30), units, **parts))
    return Contests(Stakes(state, 0, Weights()), [state.scenario.board.cell("0305")]).features(state)


def hope(units, turns=5):
    return forecast(fitted_network(), features(units, turns)).item()


RAIDER, RESERVE = unit("r1", "infantry", "4-3", "0303"), unit("b1", "infantry", "4-3", "0320")


def test_an_empty_goal_beside_us_is_as_good_as_ours_on_the_last_turn_and_a_garrisoned_one_is_not():
    assert hope([RAIDER, RESERVE], turns=1) > 0.5
    assert hope([RAIDER, RESERVE | {"at": "0305"}], turns=1) < -0.5


def test_a_goal_that_we_cannot_reach_in_time_stays_the_enemys():
    far = [RAIDER | {"at": "0317"}, RESERVE | {"at": "0330"}]
    assert hope(far, turns=1) < -0.5 < hope(far, turns=8)


def test_reinforcements_count_only_if_they_come_in_time():
    def with_help(**more):
        return [RAIDER, RESERVE | {"at": "0305"}, unit("r2", "infantry", "4-3", "0302", **more)]

    assert hope(with_help(arrives=2)) > hope(with_help(arrives=9)) + 0.1


@pytest.mark.parametrize("units", [[], [RAIDER], [RESERVE], [RAIDER | {"arrives": 2}, RESERVE]])
def test_features_stay_in_range_when_a_camp_is_empty(units):
    assert (abs(features(units)) <= 1).all()


def test_a_fit_keeps_to_what_each_feature_favours_even_against_its_lesson():
    dice = np.random.default_rng(1)
    rows = dice.random((500, len(FAVOURS)))
    backwards = fitting.Lesson(rows, -np.sign((rows - 0.5) @ FAVOURS), np.ones(500))
    for network in (fitting.fitted(backwards, 1, steps=100), fitted_network()):
        for more in np.diag(FAVOURS) / 10:
            assert (forecast(network, rows + more) >= forecast(network, rows) - 1e-12).all()


def test_a_stronger_army_changes_each_feature_only_in_its_own_favour():
    weak, strong = (
        features([RAIDER | {"strength": ours}, RESERVE | {"at": "0305", "strength": 12 - ours}])
        for ours in (4, 8)
    )
    gains = (strong - weak) * FAVOURS
    assert (gains >= 0).all() and (gains > 0).sum() > 10


def test_a_skirmish_repeats_with_its_seed_and_is_a_small_game():
    opening = position_of(sim.load("river-crossing"))
    first, again, other = (skirmish(opening, seed) for seed in (1, 1, 2))
    assert first.digest == again.digest != other.digest
    assert sim.run(first, "greedy").forfeit is None
    assert 0 < len(first.objectives) <= 5


def test_the_slope_is_that_of_its_loss():
    dice = np.random.default_rng(1)
    network, rows, ends = dice.normal(size=(5, 4)), dice.normal(size=(20, 3)), dice.choice([-1.0, 1.0], 20)

    def loss(network):
        shares = forecast(network, rows)
        return np.mean(-np.log(1 - shares**2) / 2 - ends * np.arctanh(shares))

    nudge = 1e-6 * dice.normal(size=network.shape)
    change = (loss(network + nudge) - loss(network - nudge)) / 2
    assert (fitting._slope(network, rows, ends) * nudge).sum() == pytest.approx(change, rel=1e-4)


def test_a_short_fit_and_the_bundled_one_forecast_new_games_better_than_who_holds_each_goal_now():
    opening = sim.load("river-crossing")
    taught, unseen = (
        fitting.joined(fitting.lesson_of(opening.copy(seed)) for seed in seeds)
        for seeds in (range(20), range(20, 30))
    )

    def error(shares):
        return np.average((shares - unseen.ends) ** 2, weights=unseen.shares)

    as_held = error(unseen.features[:, 0] - unseen.features[:, 1])
    for network in (fitting.fitted(taught, 1, steps=300), fitted_network()):
        assert error(forecast(network, unseen.features)) < 0.85 * as_held


def test_a_scenario_with_files_of_its_own_gives_skirmishes():
    for path in (SALT_ROAD / "raid.toml", SALT_ROAD.parent / "horse-and-musket" / "eschau.toml"):
        assert skirmish(position_of(sim.load(path)), 1)


@pytest.mark.parametrize(
    ("units", "parts", "cause"),
    [
        ([RAIDER, RESERVE], {"victory": {}}, "no points"),
        ([RAIDER], {"sides": ["red"]}, "one side"),
        ([RAIDER | {"arrives": 2}, RESERVE | {"arrives": 2}], {}, "starts on the map"),
    ],
)
def test_a_scenario_with_no_contest_for_a_hex_cannot_be_fitted_on(units, parts, cause):
    game = position("war-of-the-suns", (5, 30), units, **{"victory": {"objectives": {"0305": 5}}} | parts)
    assert cause in fitting.objection(position_of(game))


@pytest.fixture
def file(tmp_path, monkeypatch):
    """Where the command writes its network, after a short fit."""
    monkeypatch.setattr(forecasting, "FILE", tmp_path / "forecast.npy")
    monkeypatch.setattr(fitting, "fitted", partial(fitting.fitted, steps=5))
    return forecasting.FILE


def test_the_command_writes_a_network(file):
    command.main(["--forecast", "1", "river-crossing"])
    assert np.load(file).shape[0] == len(FAVOURS) + 2 and np.isfinite(np.load(file)).all()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("2 river-crossing empire-duel", "empire-duel: its battles use no results table"),
        ("0 river-crossing", "games should be 1 or more"),
        ("1 river-crossing --seed -1", "--seed should be 0 or more"),
        ("1 river-crosing", "did you mean 'river-crossing'"),
    ],
)
def test_the_command_says_what_it_cannot_use_and_writes_nothing(file, capsys, arguments, cause):
    with pytest.raises(SystemExit):
        command.main(["--forecast", *arguments.split()])
    assert cause in capsys.readouterr().err and not file.exists()
