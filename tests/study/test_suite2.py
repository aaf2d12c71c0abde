import hashlib
import json
import random
from itertools import combinations

import pytest

import sim
from sim.study.suite import SUITES
from sim.study.suite2 import Answers, Enemy, ShortestWay
from sim.study.suite2.advance import LINK, best_tree, links_of
from sim.study.suite2.catalog import KINDS, keys_of, scenario_of, task_of
from sim.study.suite2.field import Field, each, union
from sim.study.suite2.flows import Service, Traffic
from sim.study.suite2.landscape import Lots, goals, scatter
from sim.study.suite2.scoring import interval
from sim.study.suite2.scripts import Skirmish
from sim.study.suite2.task import Step
from tests.thorough import how_many

pytestmark = [pytest.mark.filterwarnings("error::sim.InputWarning"), pytest.mark.xdist_group("suite2")]
KEYS = keys_of(0, count=how_many(1, 30))
SUITE = ("suite", "--version", 2, "--workers", 1)


def played(key, agent):
    result = sim.run(sim.load(scenario_of(key)), [agent, Enemy()])
    assert result.forfeit is None
    return result.game


def test_version_2_never_changes():
    rules = [file.read_text(encoding="utf-8") for file in sorted((SUITES / "2").iterdir())]
    keys = keys_of(0, count=1)
    tasks = [scenario_of(key) | {"rules": task_of(key).rules} for key in keys]
    enemy = [[each.action.to_json() for each in played(key, "passive").history] for key in keys]
    assert hashlib.sha256(json.dumps([rules, tasks, enemy]).encode()).hexdigest()[:16] == "5d2104256618b5a2"


def test_other_seeds_and_numbers_give_other_tasks():
    keys = [key for seed in (0, 1) for key in keys_of(seed, ["bridge", "scout"], ["small"], 2)]
    assert len({repr(scenario_of(key)["map"]) for key in keys}) == 8


@pytest.mark.parametrize("key", KEYS, ids=lambda key: key.name)
def test_the_answer_wins_with_its_stated_points_and_doing_nothing_scores_none(key):
    task, game, idle = task_of(key), played(key, Answers()), played(key, "passive")
    assert (game.score["mover"], game.winner) == (task.known, "mover")
    assert (idle.score["mover"], idle.winner) == (0, "enemy")
    assert task.known == task.best or (key.tier == "large" and 4 * task.known >= 3 * task.best)


def test_routing_each_unit_alone_is_not_enough():
    alone, chance = (
        sum(played(key, agent).score["mover"] / task_of(key).best for key in KEYS) / len(KEYS)
        for agent in (ShortestWay(), "random")
    )
    assert 2 * chance < alone < 0.6


@pytest.mark.parametrize(
    "key", [key for key in KEYS if key.kind not in ("supply", "scout")], ids=lambda key: key.name
)
def test_the_solvers_model_agrees_with_the_engine_in_random_play(key):
    task, game, chance = task_of(key), sim.load(scenario_of(key)), random.Random(1)
    field, held = task.ground, union(task.goals) * task.is_defensive
    starts = [unit.at for unit in task.movers]
    model = Skirmish(
        field, task.movers[0].type, starts, task.enemies, [unit.at for unit in task.enemies], held
    )
    while not game.over:
        for unit in [unit for unit, at in enumerate(model.movers) if at]:
            id, here = f"m{unit + 1}", model.movers[unit]
            listed = [action for action in game.legal_actions(id) if action.kind == "move"]
            assert sorted(action.hex for action in listed) == task.labels(model.moves(unit) & ~here)
            if listed:
                game.apply(move := chance.choice(listed))
                model.take(Step(unit, field.named(move.hex)))
        game.apply(sim.EndPhase())
        while game.side == "enemy" and not game.over:
            game.apply(Enemy().act(game.observe("enemy")))
        model.enemy_turn()
        assert [unit.at for unit in game.units.values()] == [
            field.label(at) for at in model.movers + model.enemies if at
        ]
        assert [hex for hex in game.objectives if game.control[game.board.index(hex)] == 0] == task.labels(
            model.held
        )


@pytest.mark.parametrize("key", [key for key in KEYS if key.kind == "supply"], ids=lambda key: key.name)
def test_a_truck_supplies_just_the_hexes_that_the_solver_links_it_to(key):
    task, game = task_of(key), played(key, Answers())
    field, supplied = task.ground, game.supply_map("mover")
    links = links_of(field, field.land & ~field.within(union(unit.at for unit in task.enemies), 1))
    posts = [field.named(unit.at) for unit in game.units.values() if unit.type == "truck"]
    linked = union(links[post] for post in [field.terrain["depot"], *posts])
    assert [hex for hex in task.labels(field.all) if supplied[game.board.index(hex)]] == task.labels(linked)


def most_by_brute_force(field, starts, move, prizes, service, turns):
    """Every order of every move. A position is the hexes of the units that have moved, and of the rest."""
    positions = {union(starts)}
    for _ in range(turns):
        seen = {(0, position, service.capacity) for position in positions}
        queue = list(seen)
        for moved, rest, room in queue:
            for here in each(rest & ~union(prizes)):
                rides = service.stops if room and here & service.stops else 0
                for ends, cost in ((field.reach(here, move), 0), (rides, 1)):
                    after = {(moved | end, rest ^ here, room - cost) for end in each(ends & ~(moved | rest))}
                    queue += after - seen
                    seen |= after
        positions = {moved | rest for moved, rest, _ in seen}
    return max(sum(points for hex, points in prizes.items() if hex & position) for position in positions)


@pytest.mark.parametrize("seed", range(how_many(12, 300)))
def test_the_flow_agrees_with_brute_force(seed):
    field, lots = Field(6, 3), Lots(str(seed))
    field.terrain["bridge"] = lots.hex(field.box(2, 3))
    field.terrain["water"] = field.box(2, 3) ^ field.terrain["bridge"]
    scatter(field, lots, "woods", 10, spared=field.box(3, 6))
    prizes, starts = goals(field, lots, field.box(3, 6), 4, apart=1), lots.hexes(field, field.box(0, 2), 3)
    stops = lots.hex(field.box(0, 2)) | lots.hex(field.box(3, 6) & field.bare)
    service, turns = Service("rail", stops, seed % 2), 2 + seed % 3
    best, _ = Traffic(field, starts, 2, prizes, [service]).solve(turns)
    assert best == most_by_brute_force(field, starts, 2, prizes, service, turns)


@pytest.mark.parametrize("seed", range(how_many(6, 100)))
def test_the_tree_of_trucks_agrees_with_brute_force(seed):
    field, lots = Field(12, 4), Lots(str(seed))
    depot = field.terrain["depot"] = lots.hex(field.box(0, 3))
    scatter(field, lots, "mountain", 25)
    prizes, links = goals(field, lots, ~field.within(depot, LINK), 4, apart=1), links_of(field, field.land)

    def points(trucks):
        supplied = links[depot]
        for _ in trucks:
            supplied |= union(links[post] for post in trucks if post & supplied)
        return sum(sorted((prizes[hex] for hex in prizes if hex & supplied), reverse=True)[:3])

    best, _, posts = best_tree(links, depot, prizes, 3, 2 + seed % 2)
    assert best == points(posts) == max(map(points, combinations(links, 2 + seed % 2)))


def test_the_interval_covers_the_true_mean_about_95_times_in_100():
    chance = random.Random(0)
    draws = [[[chance.gauss(mean, 0.1) for _ in range(3)] for mean in (0.3, 0.5, 0.7)] for _ in range(400)]
    assert 370 <= sum(found.low <= 0.5 <= found.high for found in map(interval, draws)) <= 390
    assert interval([[1, 1, 1]]).low < 0.5 < interval([[0]]).high


def test_the_command_scores_each_kind_and_writes_pages(hexsim, tmp_path):
    tasks = [part for kind in KINDS for part in ("--task", f"{kind}-small-1")]
    card = hexsim.json(*SUITE, "--agent", "sim.study.suite2:Answers", *tasks, "--replays", tmp_path)
    assert (card["version"], card["score"], card["faults"]) == (2, 1, [])
    assert [(kind["name"], kind["proven"]) for kind in card["kinds"]] == [(k, k != "scout") for k in KINDS]
    assert 0 < card["low"] < card["high"] == 1
    assert hexsim.seconds == pytest.approx(sum(kind["seconds"] for kind in card["kinds"]))
    assert "warning" not in hexsim.err
    assert sorted(page.name for page in tmp_path.iterdir()) == sorted(
        f"{kind}-small-1.html" for kind in KINDS
    )


def test_a_forfeit_scores_nothing_though_the_mover_held_every_goal(hexsim, tmp_path):
    choice = ("--kind", "screen", "--tier", "small", "--tasks", 1, "--replays", tmp_path)
    assert "Score 0.0%" in hexsim(*SUITE, "--agent", "tests.study.agents:Cheat", *choice)
    assert "unknown unit" in hexsim.err


@pytest.mark.parametrize(
    ("options", "hint"),
    [
        ((*SUITE, "--kind", "brige"), "'bridge'"),
        ((*SUITE, "--tier", "huge"), "unknown tier"),
        ((*SUITE, "--task", "bridge-1"), "like bridge-small-1"),
        ((*SUITE, "--task", "bridge-small-1", "--tier", "small"), "cannot be combined"),
        (("suite", "--tier", "small"), "only with --version 2"),
    ],
)
def test_a_wrong_choice_of_tasks_is_named(hexsim, options, hint):
    assert hint in hexsim.refused(*options, "--agent", "random")
