import hashlib
import random
from itertools import compress

import numpy as np
import pytest

import sim
from sim.cli import main
from sim.envs import PolicyAgent, SoloEnv, env
from sim.envs.layout import as_bytes
from sim.envs.setups import scenario_of
from sim.formats.scenariofile import whole_document
from tests.envs.playing import RACE, any_pick, same
from tests.kit.worlds import mixed
from tests.positions import position, scenario, unit
from tests.thorough import how_many
from tests.web.driving import table_for

RELEASED_NAMES = {
    "river-crossing": "0fbb8cc0ca21",
    "north-china-1937": "ddf83358ad87",
    "new-guinea-1942": "b83a29da6b36",
    "barbarossa-1941": "ae4cfebb8a5b",
    "empire-duel": "34ba3546f880",
    "empire-islands": "cdbf295c0fb7",
}


@pytest.mark.parametrize("name", RELEASED_NAMES)
def test_the_released_scenarios_keep_their_planes_and_picks(name):
    world = env(name)
    names = repr((world.plane_names, world.action_names))
    assert hashlib.sha256(names.encode()).hexdigest()[:12] == RELEASED_NAMES[name]


def in_step(source, steps):
    """The two kinds of observation, of one game, for each side."""
    full, compact, chance = env(source), env(source, observation="compact"), random.Random(1)
    for world in (full, compact):
        world.reset(seed=1)
    for _ in range(steps):
        for side in full.agents:
            yield full, compact, full.observe(side), compact.observe(side)
        if full.game.over:
            break
        pick = any_pick(full.last()[0], chance)
        for world in (full, compact):
            world.step(pick)


FLOODED = RACE | {"turns": 3, "changes": [{"first": 2, "last": 2, "hexes": {"flood-light": ["0104"]}}]}


@pytest.mark.parametrize(
    "source", ["river-crossing", "empire-islands", FLOODED], ids=["river", "fog", "flood"]
)
def test_a_compact_observation_holds_all_of_a_full_one(source):
    for full, compact, whole, packed in in_step(source, 60):
        planes = dict(zip(compact.plane_names, packed["observation"], strict=True))
        planes |= zip(compact.static_names, compact.static_planes, strict=True)
        values = dict(zip(compact.vector_names, packed["vector"], strict=True))
        assert sorted([*planes, *values]) == sorted(full.plane_names)
        for name, plane in zip(full.plane_names, whole["observation"], strict=True):
            if name in values:
                assert (plane == values[name]).all(), name
            else:
                assert abs(planes[name].astype(int) - as_bytes(plane)).max() <= 1, name
                assert ((planes[name] > 0) == (plane > 0)).all(), name
        assert (whole["action_mask"] == packed["action_mask"]).all()


def test_a_compact_observation_is_a_tenth_of_the_size():
    full, compact = (
        sum(part.nbytes for part in SoloEnv("north-china-1937", observation=kind).reset()[0].values())
        for kind in ("planes", "compact")
    )
    assert compact * 10 < full


def test_the_static_planes_give_away_nothing_that_fog_hides():
    def static(forest):
        units = [unit("r", "infantry", None, "0101"), unit("b", "infantry", None, "0901")]
        world = scenario("empire-deluxe", (9, 2), units, hexes={"forest": [forest]}, conditions={"fog": True})
        return env(world, observation="compact").static_planes.tolist()

    assert static("0501") == static("0602")


@pytest.mark.parametrize("observation", ["planes", "compact"])
@pytest.mark.parametrize(
    "name", ["river-crossing", "new-guinea-1942", "empire-duel", "empire-islands", FLOODED]
)
def test_redrawing_what_changed_is_the_same_as_a_new_agent_drawing_it_all(name, observation):
    world, chance = env(name, observation=observation), random.Random(2)

    def policy(seen):
        assert same(seen, world.last()[0])
        world.step(pick := any_pick(seen, chance))
        return pick

    for seed in range(2):
        world.reset(seed=seed)
        while not world.game.over and world.game.decisions < 40:
            action = PolicyAgent(policy, observation).act(world.game.observe(world.game.side))
            assert action == world.game.history[-1].action


@pytest.mark.filterwarnings("ignore::sim.InputWarning")
def test_so_it_is_under_the_general_rules_whose_planes_all_come_into_use():
    used = set()
    for seed in range(how_many(4, 40)):
        world, chance = (
            env(whole_document(scenario_of(mixed(seed))), observation="compact"),
            random.Random(seed),
        )

        def policy(seen, world=world, chance=chance):
            assert same(seen, world.last()[0])
            assert seen in world.observation_space(world.agent_selection)
            used.update(compress(world.plane_names, seen["observation"].any((1, 2))))
            used.update(compress(world.vector_names, seen["vector"]))
            world.step(pick := any_pick(seen, chance))
            return pick

        world.reset(seed=seed)
        while not world.game.over:
            PolicyAgent(policy, "compact").act(world.game.observe(world.game.side))
    assert {"battle:declared", "replacements", "condition:weather:clear"} <= used


def test_a_battle_shows_the_defenders_picked_from_a_stack():
    rules = whole_document(scenario_of(mixed(0)))["rules"] | {
        "combat": {"once": "unit", "part_of_stack": True}
    }
    units = [unit(id, "rifles", None, at) for id, at in (("r", "0101"), ("b1", "0102"), ("b2", "0102"))]
    game = position(rules, (1, 3), units, regions={"far-edge": ["0103"]})
    while sim.Commit("r", "0102") not in game.legal_actions() or game.phase != "combat":
        game.apply(game.legal_actions()[-1])
    world = env(whole_document(scenario_of(game)))
    for committed, shown in (("r", 0), ("b2", pytest.approx(4 / 7))):
        game.apply(sim.Commit(committed, "0102"))
        world.reset(options={"game": game})
        planes = dict(zip(world.plane_names, world.last()[0]["observation"][:, 1, 0], strict=True))
        assert (planes["battle:picked"], planes["battle:strength"]) == (shown, 0.5)


def test_a_policy_may_spoil_its_observation():
    solo = SoloEnv(RACE, opponent="passive", observation="compact")
    first = solo.reset(seed=0)[0]
    kept = {key: part.copy() for key, part in first.items()}
    for part in first.values():
        part[:] = 1
    assert same(kept, solo.reset(seed=0)[0])


def test_the_last_mask_leaves_a_pick_open():
    solo, both = SoloEnv(RACE, opponent="passive"), env(RACE)
    solo.reset()
    both.reset()
    observation, _, over, _, info = solo.step(5)
    both.step(5)
    masks = [observation["action_mask"], info["action_mask"], solo.action_masks()]
    masks += [both.observe(side)["action_mask"] for side in both.agents]
    assert over
    assert [np.flatnonzero(mask).tolist() for mask in masks] == [[solo.action_names.index("end-phase")]] * 5


def test_a_policy_plays_whole_games_of_one_scenario_after_another():
    chance = random.Random(0)
    agent = PolicyAgent(lambda seen: any_pick(seen, chance), observation="compact")
    for source in (RACE, "river-crossing"):
        result = sim.run(sim.load(source), agent)
        assert (result.game.over, result.forfeit) == (True, None)
        assert (agent.static_planes == env(source, observation="compact").static_planes).all()


@pytest.mark.parametrize(
    ("pick", "hint"), [(5, r"5 (0106), which is masked"), ("x", "not 'x'"), (99, "not 99")]
)
def test_a_policys_wrong_pick_is_named(pick, hint):
    assert hint in sim.run(sim.load(RACE), PolicyAgent(lambda seen: pick)).forfeit.reason


def test_a_wrong_policy_is_refused():
    with pytest.raises(sim.InputError, match="policy"):
        PolicyAgent("greedy")
    with pytest.raises(sim.InputError, match="'compact'"):
        PolicyAgent(print, observation="compcat")


def test_a_policy_plays_in_a_tournament(capsys):
    agents = ["--agent", "tests.envs.playing:Hasty", "--agent", "passive"]
    assert main(["tournament", "river-crossing", *agents, "--games", "2", "--workers", "1"]) == 0
    out, err = capsys.readouterr()
    assert "Hasty" in out
    assert "forfeit" not in err


def test_a_policy_takes_a_seat_at_the_browsers_table(tmp_path):
    warnings = []
    table = table_for(
        sim.load(RACE), tmp_path / "game.jsonl", warnings.append, red="tests.envs.playing:Hasty"
    )
    while table.agent_is_due:
        table.let_agents_play()
    assert (table.game.side, table.game.units["r1"].at, warnings) == ("blue", "0102", [])
