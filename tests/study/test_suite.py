import hashlib
import random

import pytest

import sim
from sim.formats.scenariofile import read_opening
from sim.study.marches import unopposed_turns
from sim.study.suite import SUITES
from sim.study.variants import variants_of
from tests.study.visits import quickest_visits

ROUGH = {"roads": "mountain-1", "zones": "forest", "squares": "forest"}
FAST = {"roads": "cavalry", "zones": "armor", "squares": "armor"}


def small_task(rules, seed, movers):
    chance = random.Random(seed)
    hexes = chance.sample([f"0{column}0{row}" for column in range(1, 6) for row in range(1, 4)], 15)
    goals = hexes[:2]
    sides = ["mover"] * movers + ["obstacle"]
    return {
        "rules": str(SUITES / "1" / "rules" / f"{rules}.toml"),
        "sides": ["mover", "obstacle"],
        "turns": 6,
        "map": {"grid": "flat", "columns": 5, "rows": 3, "hexes": {"goal": goals, ROUGH[rules]: hexes[5:10]}},
        "units": [
            {"id": at, "side": side, "type": FAST[rules], "move": chance.choice([1, 2, 3]), "at": at}
            for side, at in zip(sides, hexes[2:], strict=False)
        ],
        "victory": {"objectives": dict.fromkeys(goals, 1), "sudden": {"mover": 2}, "bonus": {"obstacle": 2}},
    }


def by_brute_force(game):
    """Every sequence of the mover's legal actions, through the game itself."""
    frontier = [game]
    seen = set()
    for turn in range(1, game.turns + 1):
        waiting, frontier = frontier, []
        while waiting:
            game = waiting.pop()
            for action in game.legal_actions() if game.side == "mover" else [sim.EndPhase()]:
                after = game.copy()
                after.apply(action)
                if after.winner == "mover":
                    return turn
                units = tuple((unit.at, unit.move_left) for unit in after.units.values())
                if (
                    not after.over
                    and (key := (after.side, units, after.score["mover"], held(after))) not in seen
                ):
                    seen.add(key)
                    (waiting if after.turn == turn else frontier).append(after)
    return None


def held(game):
    return tuple(game.control[game.board.index(hex)] for hex in game.objectives)


@pytest.mark.parametrize("rules", ROUGH)
@pytest.mark.parametrize(("seed", "movers"), [(1, 1), (2, 1), (3, 1), (5, 2)])
def test_the_search_agrees_with_brute_force(rules, seed, movers):
    task = small_task(rules, seed, movers)
    opening = read_opening(task)
    ways = quickest_visits(opening, list(opening.scenario.victory.objectives))
    assert (ways and max(map(len, ways))) == by_brute_force(sim.load(task))


@pytest.mark.parametrize("rules", ROUGH)
def test_an_unopposed_march_agrees_with_brute_force(rules):
    for seed in range(3):
        task = small_task(rules, seed, 1)
        opening, goal = read_opening(task), next(iter(task["victory"]["objectives"]))
        victory = {"objectives": {goal: 1}, "sudden": {"mover": 1}, "bonus": {"obstacle": 1}}
        alone = sim.load({**task, "units": task["units"][:1], "victory": victory})
        cell = opening.scenario.board.cell(goal)
        assert unopposed_turns(opening, 0, {cell}).get(cell) == by_brute_force(alone)


def test_a_march_waits_for_reinforcements_and_meets_floods():
    task = {
        "rules": "war-of-the-suns",
        "sides": ["a"],
        "turns": 9,
        "map": {"grid": "flat", "columns": 5, "rows": 1},
        "units": [{"id": "u", "side": "a", "type": "infantry", "move": 2, "at": "0101", "arrives": 2}],
    }
    flood = [{"first": 3, "last": 5, "hexes": {"flood-serious": ["0401"]}}]
    for changes, turn in (([], 3), (flood, 6)):
        opening = read_opening({**task, "changes": changes})
        assert list(unopposed_turns(opening, 0, {opening.scenario.board.cell("0501")}).values()) == [turn]


def test_version_1_never_changes():
    files = sorted((SUITES / "1").rglob("*.toml"), key=lambda file: file.as_posix())
    text = "".join(file.name + file.read_text(encoding="utf-8") for file in files)
    assert hashlib.sha256(text.encode()).hexdigest()[:16] == "cc942f81bec17c98"


def test_the_search_plays_every_task_in_exactly_its_stated_best(hexsim):
    result = hexsim.json("suite", "--agent", "tests.study.agents:Perfect")
    assert (result["score"], result["perfect"], result["games"], hexsim.err) == (1, 24, 24, "")


def test_an_agent_that_fails_scores_nothing(hexsim, monkeypatch):
    assert "unknown version" in hexsim.refused("suite", "--agent", "random", "--version", 7)
    tasks = variants_of(read_opening(SUITES / "1" / "march-squares-1.toml"), [])
    monkeypatch.setattr("sim.study.suite.tasks_of", lambda version: tasks)
    assert "Score 0.0%: 0 of 1" in hexsim("suite", "--agent", "tests.study.agents:Cheat")
    assert "unknown unit" in hexsim.err
