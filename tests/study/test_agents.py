import sys

import pytest

import sim
from sim.agents.registry import known_agents
from tests.study.scenarios import skirmish

OWN = "tests.study.agents"


class Returns:
    def __init__(self, value):
        self.value = value

    def act(self, view):
        return self.value


class Exits:
    def act(self, view):
        sys.exit(3)


@pytest.mark.parametrize(
    ("agent", "reason"),
    [
        (f"{OWN}:Cheat", "unknown unit 'nobody'"),
        (f"{OWN}:Raiser", "RuntimeError: =1+1"),
        (Returns(None), "act returned None"),
        (Returns("end"), "act returned a str"),
        (Returns(sim.Move(["u1"], 7)), "should be text"),
        (Returns(sim.Action()), "illegal action"),
        (Exits(), "SystemExit: 3"),
    ],
)
def test_a_fault_forfeits_the_game_with_its_reason(agent, reason):
    game = sim.load(skirmish())
    opening = game.digest
    result = sim.run(game, {"red": agent, "blue": "passive"})
    assert (result.winner, result.forfeit.side, result.digest) == ("blue", "red", opening)
    assert reason in result.forfeit.reason
    assert result.verdict == f"blue wins, as red forfeits on turn 1: {result.forfeit.reason}"


@pytest.mark.parametrize(("bonus", "winner"), [({"a": 9, "c": 1}, "c"), ({"a": 9}, None)])
def test_among_several_sides_a_forfeit_goes_to_the_leader(bonus, winner):
    game = sim.load(skirmish("abc", victory={"bonus": bonus}))
    assert sim.run(game, [f"{OWN}:Cheat", "passive", "passive"]).winner == winner


def test_a_fault_of_the_engine_is_no_forfeit(monkeypatch):
    monkeypatch.setattr("sim.game.game.step", lambda *arguments: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        sim.run(sim.load(skirmish()), "passive")


def test_parameters_are_typed():
    agent = sim.make_agent(f"{OWN}:Tuned, depth=3,bold=true,name=a=b,weight=0.5", seed=7)
    assert agent.settings == (7, 3, True, "a=b", 0.5)
    assert sim.make_agent(f"{OWN}:Tuned,seed=-2,depth=.5,name=0101,weight=1e3").settings == (
        -2,
        0.5,
        False,
        "0101",
        1e3,
    )


@pytest.mark.parametrize(
    ("spec", "cause"),
    [
        ("gredy", "did you mean 'greedy'"),
        (f"{OWN}:Tune", "did you mean 'Tuned'"),
        (f"{OWN}:Tuned,dept=2", "did you mean 'depth'"),
        (f"{OWN}:Tuned,depth", "key=value"),
        (f"{OWN}:Tuned,depth=1,depth=2", "twice"),
        (f"{OWN}:Unmakeable", "OSError: no weights"),
        ("no_such_module:Agent", "cannot import"),
        ("folder/mine.py:Agent", "should be module:Class"),
        ("collections:OrderedDict", "needs a method act"),
    ],
)
def test_a_bad_agent_is_refused(spec, cause):
    with pytest.raises(sim.InputError, match=cause):
        sim.make_agent(spec)


def test_a_class_is_not_taken_for_an_agent():
    with pytest.raises(sim.InputError, match="an object with a method act"):
        sim.run(sim.load(skirmish()), Exits)


def test_an_entry_point_names_an_agent(tmp_path, monkeypatch):
    info = tmp_path / "mine-1.dist-info"
    info.mkdir()
    (info / "METADATA").write_text("Name: mine\nVersion: 1\n")
    (info / "entry_points.txt").write_text(f"[hexsim.agents]\nmine = {OWN}:Tuned [extra]\n")
    monkeypatch.syspath_prepend(tmp_path)
    assert "mine" in known_agents()
    assert sim.make_agent("mine,depth=2").settings[1] == 2
