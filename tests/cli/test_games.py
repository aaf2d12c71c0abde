"""`run`, `replay`, `list` and `chart`."""

import json
from pathlib import Path

import pytest

import sim
from sim.cli.answers.story import turns_of
from sim.formats.bundled import bundled_names
from tests.empire.fields import at, field, fought, moving
from tests.positions import play_until, position, unit

RAIDER = """
import sim

class Raider:
    def __init__(self, goal="0105"):
        self.plan = [sim.Move("r1", "0103"), sim.Move("r2", str(goal).zfill(4))]

    def act(self, view):
        return self.plan.pop(0) if self.plan else sim.EndPhase()
"""


def test_run_and_replay_agree_with_the_library(hexsim):
    result = sim.run(sim.load("river-crossing", seed=5), "random")
    ran = hexsim("run river-crossing --agent random --seed 5 --log g.jsonl --image end.svg --json").json
    expected = (result.winner, result.turns, result.decisions, result.digest)
    assert (ran["winner"], ran["turns"], ran["decisions"], ran["digest"]) == expected
    assert hexsim("replay g.jsonl --json").json == ran
    assert result.verdict in hexsim("replay g.jsonl").out
    assert "Turn 8: " in Path("end.svg").read_text("utf-8")

    Path("g.jsonl").rename("any-name")
    last = {unit["id"]: unit["at"] for unit in hexsim("show any-name --json").json["units"]}
    assert last == {id: unit.at for id, unit in result.game.units.items()}


def test_the_story_accounts_for_every_battle_and_loss(hexsim):
    game, agent = sim.load("barbarossa-1941", seed=1), sim.make_agent("random")
    while game.turn < 3:
        moving = game.phase in ("movement", "redeployment")
        game.apply(sim.EndPhase() if moving else agent.act(game.observe(game.side)))
    events = [event for decision in game.history for event in decision.events]
    battles = sum(event["event"] in ("battle", "attrition") for event in events)
    lost = [event["unit"] for event in events if event["event"] == "eliminated"]
    assert battles and lost
    assert sorted(id for turn in turns_of(game) for ids in turn.lost.values() for id in ids) == sorted(lost)
    sim.write_log(game, "g.jsonl")
    told = hexsim("replay g.jsonl --all").out
    assert told.count(" attacks ") + told.count(" rolls attrition ") == battles


def test_a_turn_is_told_as_battles_then_losses(hexsim, ford):
    first, enemy, _ = ford()["units"]
    ford(units=[first | {"at": "0106", "strength": 1}, enemy | {"strength": 9}], turns=1)
    game = sim.load("ford.toml", seed=2)
    play_until(game, "combat", "blue")
    game.apply(sim.Attack(["b1"], "0106"))
    assert "r1" not in game.units
    sim.write_log(game, "g.jsonl")
    told = hexsim("replay g.jsonl").out
    assert told.index("blue attacks 0106") < told.index("red loses r1")


def test_an_objective_that_the_defender_wins_back_is_told_last(hexsim):
    units = [unit("r1", "infantry", "9-6", "0102"), unit("b1", "infantry", "1-6", "0105")]
    game = position("blue-and-gray", (1, 6), units, turns=1, victory={"objectives": {"0103": 1}})
    play_until(game, "movement", "blue")
    game.apply(sim.Move("b1", "0103"))
    game.apply(sim.EndPhase())
    game.apply(sim.Attack(["b1"], "0102"), rolls=[6])
    game.apply(sim.Advance("r1", "0103"))
    sim.write_log(game, "g.jsonl")
    assert "  - blue takes 0103\n  - red takes back 0103\n" in hexsim("replay g.jsonl").out


def test_a_side_is_told_out_of_the_game_after_the_attack_that_put_it_out(hexsim):
    game = moving(field("..", "r armor 1", "b infantry 2", victory={"last_standing": True}), "red")
    game, _ = fought(game, "r", at(2))
    sim.write_log(game, "g.jsonl")
    told = hexsim("replay g.jsonl").out
    assert told.index("red attacks") < told.index("blue loses b") < told.index("blue is out of the game")


def test_an_agent_from_the_current_folder_takes_an_objective(hexsim, ford):
    first, enemy, second = ford()["units"]
    ford(units=[first, enemy | {"at": "0107"}, second | {"at": "0104", "move": 8}])
    Path("raider_one.py").write_text(RAIDER)
    told = hexsim("run ford.toml --agent red=raider_one:Raider --agent passive").out
    assert "Turn 1 (ends red 3, blue 0)\n  - red takes 0105 (Bridgend)" in told
    assert "Turn 2" not in told
    assert "Result: red wins" in told


def test_an_illegal_move_forfeits_and_the_game_so_far_is_kept(hexsim, ford):
    Path("raider_two.py").write_text(RAIDER)
    ran = hexsim("run ford.toml --agent red=raider_two:Raider,goal=101 --agent passive --log g.jsonl --json")
    assert (ran.json["winner"], ran.json["forfeit"]["side"]) == ("blue", "red")
    assert "r2" in ran.json["forfeit"]["reason"]
    assert ran.json["decisions"] == 1
    assert hexsim("replay g.jsonl --json").json == ran.json
    assert "Result: blue wins, as red forfeits on turn 1" in hexsim("replay g.jsonl").out


def test_a_broken_agent_is_located_and_its_prints_do_not_spoil_the_json(hexsim, ford):
    Path("broken.py").write_text(
        "print('a')\nclass A:\n    def act(self, view):\n        print('b'); 1 / 0\n"
    )
    ran = hexsim("run ford.toml --agent blue=broken:A --agent passive --json")
    assert ran.json["winner"] == "red"
    assert "broken.py:4, in act" in ran.err


def test_a_divergence_is_named_but_the_page_is_written(hexsim, ford):
    hexsim("run ford.toml --agent passive --log g.jsonl --html live.html")
    lines = [json.loads(line) for line in Path("g.jsonl").read_text("utf-8").splitlines()]
    lines[2]["rolls"] = [6]
    Path("g.jsonl").write_text("\n".join(map(json.dumps, lines)))
    ran = hexsim("replay g.jsonl --html again.html", exits=2)
    assert "g.jsonl:3: decision 2" in ran.err
    assert "first divergence" in ran.err
    assert all("Bridgend" in Path(name).read_text("utf-8") for name in ("live.html", "again.html"))


@pytest.mark.parametrize("kind", ["scenario", "map", "ruleset"])
def test_list_names_everything_bundled(hexsim, kind):
    names = bundled_names(kind)
    assert [each["name"] for each in hexsim("list --json").json[f"{kind}s"]] == names
    assert {*names, "greedy", "random", "passive"} <= set(hexsim("list").out.split())


def test_chart(hexsim):
    text = hexsim("chart war-of-the-suns").out
    assert "Crossing Big River" in text
    assert hexsim("chart war-of-the-suns --json").json["markdown"].strip() == text.strip()


@pytest.mark.parametrize("command, words", [("run", "not a scenario"), ("replay", "not a hexsim log")])
def test_a_file_of_another_kind_draws_one_error(hexsim, command, words):
    Path("map.toml").write_text('format = 1\ngrid = "flat"\ncolumns = 2\nrows = 2\n')
    (error,) = hexsim(f"{command} map.toml", exits=2).err.splitlines()
    assert error.startswith("error: map.toml")
    assert words in error
