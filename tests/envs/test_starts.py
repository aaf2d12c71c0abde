import copy
import pickle
import random

import gymnasium
import numpy as np
import pytest

import sim
from sim.envs import PolicyAgent, SoloEnv, env, suite_tasks, varied_setups
from sim.study.suite2 import Enemy
from tests.envs.playing import RACE, any_pick, same
from tests.positions import unit

SOLO = "sim.envs:hexsim/Solo-v0"


@pytest.mark.parametrize("make", [env, SoloEnv])
def test_an_episode_starts_from_a_copy_of_a_given_game(make):
    game, world = sim.load(RACE), make(RACE, observation="compact")
    game.apply(sim.Move("r1", "0102"))
    before = game.digest
    world.reset(options={"game": game})
    assert world.game.digest == before
    world.step(world.action_names.index("end-phase"))
    assert game.digest == before != world.game.digest
    world.reset()
    assert world.game.units["r1"].at == "0101"


def changed(**keys):
    return sim.load(RACE | keys)


@pytest.mark.parametrize(
    ("options", "hint"),
    [
        (lambda: {"gmae": 1}, "'gmae'.*'game'"),
        (lambda: 3, "options"),
        (lambda: {"game": "river-crossing"}, "sim.Game"),
        (lambda: {"game": sim.load(RACE).observe("red")}, "sample"),
        (lambda: {"game": sim.run(sim.load(RACE), "passive").game}, "is over"),
        (lambda: {"game": sim.load("river-crossing")}, "its sides are japan, china"),
        (lambda: {"game": changed(map=RACE["map"] | {"rows": 7})}, "other hexes"),
        (lambda: {"game": changed(units=[unit("c", "cavalry", "1-1", "0101")])}, "own:type:cavalry"),
    ],
)
def test_a_wrong_option_is_named_and_loses_nothing(options, hint):
    solo = SoloEnv(RACE, opponent="passive")
    solo.reset()
    game = solo.game
    with pytest.raises(sim.InputError, match=hint):
        solo.reset(options=options())
    assert solo.game is game


def test_set_ups_on_different_ground_need_the_ground_sent():
    maps = [RACE | {"map": RACE["map"] | {"hexes": {"town": [hex]}}} for hex in ("0103", "0104")]
    solo = SoloEnv(maps, opponent="passive")
    town = solo.plane_names.index("terrain:town")
    assert {solo.reset(seed=seed)[0]["observation"][town].argmax() for seed in range(8)} == {2, 3}
    with pytest.raises(sim.InputError, match=r"scenario\[1\].*terrain:"):
        SoloEnv(maps, observation="compact")


@pytest.mark.filterwarnings("error::sim.InputWarning")
@pytest.mark.parametrize("name", ["river-crossing", "new-guinea-1942", "empire-duel"])
def test_varied_set_ups_are_near_the_written_one(name):
    written, setups = sim.load(name), varied_setups(name, 2, hexes=1, seed=3)
    assert setups == varied_setups(name, 2, hexes=1, seed=3)
    for game in map(sim.load, setups):
        assert game.score == written.score
        assert all(game.board.distance(u.at, written.units[u.id].at) <= 1 for u in game.units.values())


def test_an_episode_of_a_varied_set_up_can_be_logged(tmp_path):
    solo = SoloEnv(varied_setups("river-crossing", 3), opponent="random", observation="compact")
    assert len({solo.reset(seed=seed) and solo.game.digest for seed in range(12)}) == 3
    solo.step(solo.action_names.index("end-phase"))
    sim.write_log(solo.game, tmp_path / "game.jsonl")
    assert sim.replay(tmp_path / "game.jsonl").digest == solo.game.digest


@pytest.mark.parametrize("duplicate", [copy.deepcopy, lambda world: pickle.loads(pickle.dumps(world))])
@pytest.mark.parametrize(
    ("name", "opponent"),
    [("river-crossing", "random"), ("river-crossing", "greedy"), ("empire-islands", "greedy")],
)
def test_a_copy_goes_on_from_the_same_pick(duplicate, name, opponent):
    solo, chance = SoloEnv(name, opponent=opponent, shaping=0.1, observation="compact"), random.Random(1)
    seen = solo.reset(seed=1)[0]
    while solo.game.turn < 2 or not seen["observation"][solo.plane_names.index("selected:hex")].any():
        seen = solo.step(any_pick(seen, chance))[0]
    twin = duplicate(solo)
    while solo.game.turn < 4:
        pick = any_pick(seen, chance)
        (seen, *rest, _), (twins, *twins_rest, _) = solo.step(pick), twin.step(pick)
        assert same(seen, twins)
        assert rest == twins_rest
    assert solo.game.digest == twin.game.digest
    assert solo.game is not twin.game


def test_a_task_pickles_once_its_victory_terms_have_been_judged():
    solo, chance = SoloEnv(suite_tasks(5, kinds="supply", count=1), shaping=1), random.Random(1)
    seen, over = solo.reset(seed=1)[0], False
    twin = pickle.loads(pickle.dumps(solo))
    while not over:
        seen, reward, over, _, _ = solo.step(pick := any_pick(seen, chance))
        assert twin.step(pick)[1] == reward
    assert twin.game.verdict == solo.game.verdict


def test_a_pettingzoo_environment_pickles_with_its_game():
    world = env(RACE)
    world.reset(seed=1)
    world.step(0)
    twin = pickle.loads(pickle.dumps(world))
    assert same(twin.last()[0], world.last()[0])
    twin.step(1)
    assert (twin.game.units["r1"].at, world.game.units["r1"].at) == ("0102", "0101")


@pytest.mark.parametrize("observation", ["planes", "compact"])
def test_the_vector_environment_plays_as_gymnasiums_own_would(observation):
    settings = {"scenario": RACE, "opponent": "random", "shaping": 0.5, "observation": observation}
    ours = gymnasium.make_vec(SOLO, num_envs=3, **settings)
    theirs = gymnasium.make_vec(SOLO, num_envs=3, vectorization_mode="sync", **settings)
    assert not isinstance(ours, gymnasium.vector.SyncVectorEnv)
    assert same(ours.reset(seed=4)[0], theirs.reset(seed=4)[0])
    chance, ended = random.Random(0), 0
    for _ in range(30):
        picks = np.array([any_pick({"action_mask": mask}, chance) for mask in ours.action_masks()])
        (seen, *rest, info), (their_seen, *their_rest, their_info) = ours.step(picks), theirs.step(picks)
        assert same(seen, their_seen)
        assert seen in ours.observation_space
        assert np.array_equal(rest, their_rest)
        assert same({"v": info.get("verdict")}, {"v": their_info.get("verdict")})
        ended += rest[1].sum()
    assert ended > 3


def test_one_wrong_pick_steps_none_of_the_games():
    games = gymnasium.make_vec(SOLO, num_envs=2, scenario=RACE, opponent="passive")
    games.reset()
    end = games.action_names.index("end-phase")
    for picks, hint in (([end, 99], "not 99"), ([end], "each of 2 games"), (end, "each of 2 games")):
        with pytest.raises(sim.InputError, match=hint):
            games.step(picks)
    assert [game.decisions for game in games.games] == [0, 0]
    with pytest.raises(sim.InputError, match="num_envs"):
        gymnasium.make_vec(SOLO, num_envs=0, scenario=RACE)


@pytest.mark.parametrize("observation", ["planes", "compact"])
def test_a_policy_sees_and_scores_in_each_suite_task_as_it_did_in_training(observation):
    tasks, chance = suite_tasks(0, count=1), random.Random(0)
    solo = SoloEnv(tasks, observation=observation)

    def policy(seen):
        assert same(seen, steps[-1][0])
        steps.append(solo.step(pick := any_pick(seen, chance)))
        return pick

    for task in tasks:
        steps = [solo.reset(options={"game": sim.load(task)})]
        game = sim.run(sim.load(task), [PolicyAgent(policy, observation), Enemy()]).game
        assert game.over
        assert game.digest == solo.game.digest
        assert steps[-1][-1]["score"] == game.score["mover"] / task["meta"]["suite"]["best"]
    assert len({solo.reset(seed=seed) and solo.game.name for seed in range(30)}) == len(tasks)


@pytest.mark.parametrize(
    ("settings", "hint"),
    [
        ({"tier": "smal"}, "'small'"),
        ({"kinds": "brige"}, "'bridge'"),
        ({"seeds": "1"}, "seeds"),
        ({"count": 0}, "count"),
    ],
)
def test_a_wrong_choice_of_suite_tasks_is_named(settings, hint):
    with pytest.raises(sim.InputError, match=hint):
        suite_tasks(**{"seeds": 0} | settings)
