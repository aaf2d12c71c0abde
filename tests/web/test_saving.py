"""Saves, and going on from them."""

import re
import signal
import subprocess
import sys

import httpx
import pytest

import sim
from sim.cli import main
from sim.formats.log import read_log
from sim.web.saving import Save
from sim.web.seating import PERSON, Start, choose_players, resumed_game
from sim.web.server import listen
from sim.web.table import Table
from tests.web import skirmishes
from tests.web.driving import table_for

MOVE = sim.Move("reserve", "0102")


@pytest.fixture(autouse=True)
def in_a_fresh_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def scenario_file(tmp_path_factory):
    path = tmp_path_factory.mktemp("scenario") / "field.toml"
    path.write_text(
        'format = 1\nrules = "war-of-the-suns"\nsides = ["east", "west"]\nturns = 1\n'
        'map = { grid = "flat", columns = 2, rows = 2 }\n'
    )
    return str(path)


def new_table(path=None):
    return table_for(sim.load(skirmishes.front()), path, west="random")


def resumed_table(path, seed=None):
    start = resumed_game(path, seed)
    players = choose_players(start, [], {})
    return Table(start.game, players, lambda: Save.begin(start.game, players, None, path), print)


def test_the_save_is_the_game_after_every_action_and_undo():
    table = new_table()

    def check():
        assert sim.replay(table.save.path).digest == table.game.digest

    for step in (
        MOVE,
        sim.EndPhase(),
        None,
        None,
        sim.Move("reserve", "0201"),
        sim.Move("lead", "0401"),
        None,
    ):
        table.act(step) if step else table.undo()
        check()
    while not table.game.over:
        table.let_agents_play() if table.agent_is_due else table.act(table.game.legal_actions()[-1])
    check()
    assert read_log(table.save.path).result[1]["over"]


def test_a_torn_save_is_resumed_with_its_agents_and_mended():
    table = new_table()
    table.act(MOVE)
    with table.save.path.open("a") as file:
        file.write('{"side":"east","act')
    with pytest.warns(sim.InputWarning, match="torn"):
        again = resumed_table(table.save.path)
    assert (again.game.digest, again.players) == (table.game.digest, {"east": PERSON, "west": "random"})
    again.act(sim.EndPhase())
    again.undo()
    again.act(sim.DeclareWar("buffer"))
    assert again.save.path == table.save.path
    assert sim.replay(table.save.path).digest == again.game.digest


def test_a_game_resumed_with_new_dice_still_replays():
    table = new_table()
    table.act(sim.EndPhase())
    again = resumed_table(table.save.path, seed=5)
    again.act(sim.EndPhase())
    again.undo()
    again.act(sim.Attack(["lead"], "0502"))
    assert sim.replay(table.save.path).seed == 5


def test_starting_again_overwrites_nothing():
    first = new_table()
    first.act(MOVE)
    assert [first.save.path.name, new_table().save.path.name] == ["front.jsonl", "front-2.jsonl"]
    with pytest.raises(sim.InputError, match="this file exists"):
        new_table(first.save.path)
    assert sim.replay(first.save.path).digest == first.game.digest


def test_two_servers_on_one_save_each_keep_their_game():
    first = new_table()
    second = resumed_table(first.save.path)
    second.act(MOVE)
    first.act(sim.EndPhase())
    assert first.save.path != second.save.path
    for table in (first, second):
        assert sim.replay(table.save.path).digest == table.game.digest


def test_a_save_that_fails_is_reported_and_made_good(tmp_path):
    (folder := tmp_path / "saves").mkdir()
    table = new_table(folder / "game.jsonl")
    folder.rename("elsewhere")
    table.act(MOVE)
    assert "not being saved" in table.save_trouble
    folder.mkdir()
    table.act(sim.EndPhase())
    assert not table.save_trouble
    assert sim.replay(table.save.path).digest == table.game.digest


@pytest.mark.parametrize(
    ("recorded", "people", "agents", "expected"),
    [
        ({}, [], {}, (PERSON, "greedy")),
        ({}, [], {"east": "random"}, ("random", PERSON)),
        ({}, ["west", "east"], {}, (PERSON, PERSON)),
        ({"east": "passive", "west": PERSON}, [], {}, ("passive", PERSON)),
        ({"east": "passive", "west": PERSON}, ["east"], {}, (PERSON, "greedy")),
        ({"east": "passive", "west": "random"}, [], {}, (PERSON, "random")),
        ({"west": "mine:Agent"}, [], {"west": "mine:Agent"}, (PERSON, "mine:Agent")),
    ],
)
def test_who_plays(recorded, people, agents, expected):
    start = Start(sim.load(skirmishes.front()), players=recorded)
    assert tuple(choose_players(start, people, agents).values()) == expected


def test_a_log_cannot_name_code_to_run():
    with pytest.raises(sim.InputError, match="say so with --agent"):
        choose_players(Start(sim.load(skirmishes.front()), players={"west": "mine:Agent,depth=2"}), [], {})


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--side", "eastt"], "did you mean 'east'"),
        (["--side", "east", "--agent", "east=random"], "both"),
        (["--agent", "east=random", "--agent", "west=random"], "every side has an agent"),
        (["--agent", "randm"], "did you mean 'random'"),
        (["--agent", "random", "--log", "nowhere/game.jsonl"], "no folder"),
    ],
)
def test_a_bad_command_leaves_no_file(arguments, cause, scenario_file, capsys, tmp_path):
    assert main(["play", scenario_file, "--no-browser", *arguments]) == 2
    assert cause in capsys.readouterr().err
    assert not list(tmp_path.iterdir())


def test_a_port_in_use_is_refused(scenario_file, capsys):
    with listen(0) as ours:
        assert main(["play", scenario_file, "--no-browser", "--port", str(ours.getsockname()[1])]) == 2
    assert "cannot listen" in capsys.readouterr().err


def test_a_killed_server_loses_nothing():
    path = new_table().save.path
    command = [sys.executable, "-c", "from sim.cli import main; main()", "play", str(path), "--no-browser"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            url = next(found[0] for line in server.stdout if (found := re.search(r"http://127\S+", line)))
            with httpx.Client(base_url=url, trust_env=False, timeout=60) as client:
                for action in (MOVE, sim.EndPhase()):
                    revision = client.get("api/revision").json()["revision"]
                    client.post("api/act", json={"revision": revision, "action": action.to_json()})
        finally:
            server.kill()
    assert [decision.action for decision in sim.replay(path).history] == [MOVE, sim.EndPhase()]


def test_stopping_the_server_prints_the_command_that_resumes(scenario_file):
    command = [
        sys.executable,
        "-m",
        "sim",
        "play",
        str(scenario_file),
        "--log",
        "my game.jsonl",
        "--no-browser",
    ]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            url = next(found[0] for line in server.stdout if (found := re.search(r"http://127\S+", line)))
            httpx.get(f"{url}api/revision", trust_env=False, timeout=60)
            server.send_signal(signal.SIGINT)
            assert server.stdout.read().endswith("To go on with this game: hexsim play 'my game.jsonl'\n")
        finally:
            server.kill()
