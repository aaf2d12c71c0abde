import pickle
import runpy
from pathlib import Path

import numpy as np
import pytest

import sim
from sim.envs import SoloEnv, env
from tests.envs.playing import RACE
from tests.positions import scenario, unit


def pick(environment, *names):
    return [environment.step(environment.action_names.index(name)) for name in names]


def started(environment, seed=0):
    environment.reset(seed=seed)
    return environment


def test_planes_show_the_position_from_each_side():
    race = started(env(RACE))
    pick(race, "0101")

    def marked(side, plane):
        return np.flatnonzero(race.observe(side)["observation"][race.plane_names.index(plane)]).tolist()

    assert marked("red", "own:strength") == marked("blue", "enemy:strength") == [0]
    assert marked("red", "objective") == [1, 5]
    assert (marked("red", "selected:hex"), marked("blue", "selected:hex")) == ([0], [])
    assert [race.action_names[n] for n in np.flatnonzero(race.observe("red")["action_mask"])] == [
        "0102",
        "0103",
    ]
    assert not race.observe("blue")["action_mask"].any()


def test_the_winner_gets_one_and_the_loser_minus_one():
    race = started(env(RACE))
    pick(race, "0101", "0102", *["end-phase"] * 4)
    assert race.rewards == {"red": 1, "blue": -1}
    assert all(race.terminations.values())
    assert race.infos["blue"]["winner"] == "red"


def test_shaping_pays_for_each_change_in_the_lead():
    race = started(SoloEnv(RACE, opponent="passive", shaping=0.5))
    steps = pick(race, "0101", "0102", "end-phase", "end-phase")
    assert [step[1:3] for step in steps] == [(0, False), (1.5, False), (0, False), (1, True)]


def test_a_masked_pick_forfeits():
    race, solo = started(env(RACE)), started(SoloEnv(RACE, opponent="passive"))
    pick(race, "0106")
    assert race.rewards == {"red": -1, "blue": 0}
    assert all(race.terminations.values())
    _, reward, terminated, _, info = pick(solo, "0106")[0]
    assert (reward, terminated, info["forfeit"]) == (-1, True, "red")
    assert solo.reset()[1]["action_mask"].any()


@pytest.mark.parametrize(("agent", "reason"), [("Cheat", "illegal action"), ("Raiser", "RuntimeError")])
@pytest.mark.parametrize(("side", "opponent"), [("red", "blue"), ("blue", "red")])
def test_a_faulty_opponent_forfeits_and_earns_the_learner_nothing(agent, reason, side, opponent):
    solo = started(SoloEnv(RACE, side, f"tests.study.agents:{agent}"))
    _, reward, terminated, _, info = pick(solo, "end-phase", "end-phase")[-1]
    assert (reward, terminated, info["forfeit"]) == (0, True, opponent)
    assert reason in info["verdict"]


@pytest.mark.parametrize("action", [-1, 10**6, 0.5, None, "0101"])
def test_what_is_no_pick_is_refused_and_loses_nothing(action):
    race = started(SoloEnv(RACE, opponent="passive"))
    with pytest.raises(sim.InputError, match="whole number from 0"):
        race.step(action)
    assert not pick(race, "0101")[0][2]


@pytest.mark.parametrize(
    ("setting", "hint"),
    [
        ({"side": "rde"}, "'red'"),
        ({"opponent": "randon"}, "'random'"),
        ({"opponent": 3}, "act"),
        ({"render_mode": "ans"}, "'ansi'"),
        ({"observation": "compcat"}, "'compact'"),
        ({"shaping": float("nan")}, "number"),
    ],
)
def test_bad_settings_are_refused(setting, hint):
    with pytest.raises(sim.InputError, match=hint):
        SoloEnv(RACE, **{"opponent": "passive"} | setting)


def test_a_seed_fixes_a_run_of_different_games():
    def digests(solo, seed):
        return [started(solo, each).game.digest for each in (seed, None, None)]

    solo = SoloEnv("river-crossing", side="china", opponent="random")
    first = digests(solo, 5)
    assert first == digests(pickle.loads(pickle.dumps(solo)), 5)
    assert len({*first, *digests(solo, 6)}) == 6


def test_nothing_hidden_by_fog_changes_an_observation():
    def seen(enemy_at, far_terrain):
        units = [unit("r1", "infantry", None, "0101"), unit("b1", "infantry", None, enemy_at)]
        hexes = {"forest": [far_terrain]}
        world = scenario("empire-deluxe", (9, 2), units, hexes=hexes, conditions={"fog": True})
        fogged = started(env(world, "ansi"))
        return [*(array.tolist() for array in fogged.observe("red").values()), fogged.render()]

    assert seen("0901", "0701") == seen("0702", "0802") != seen("0201", "0701")


def test_rendering():
    assert "0101: r1 (A infantry 4)" in started(env(RACE, "ansi")).render()
    race = started(env(RACE, "rgb_array"))
    before = race.render()
    pick(race, "0101", "0103")
    after = race.render()
    assert (before.shape, before.dtype) == ((*after.shape[:2], 3), np.uint8)
    assert (before != after).any()


def test_the_example_trains(capsys):
    example = runpy.run_path(Path(__file__).parents[2] / "examples" / "train_policy.py")
    policy = example["main"](["--games", "8", "--trials", "1"])
    assert np.isfinite(policy.weights).all()
    assert policy.weights.any()
    assert capsys.readouterr().out.count("of 1 against random") == 2
