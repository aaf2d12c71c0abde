"""What every command shares: exit codes, messages, safe text and checked outputs."""

import io
import os
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path

import pytest

from sim.cli import common, main
from sim.core.errors import InputError, MissingExtra


class Terminal(io.StringIO):
    def isatty(self):
        return True


def test_help_imports_nothing_heavy():
    script = "import sys, sim.cli; sim.cli.main(['--help']); print(*sys.modules, file=sys.stderr)"
    ran = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True)
    assert "reach" in ran.stdout
    assert not {"numba", "numpy", "pydantic"} & set(ran.stderr.split())


def test_a_closed_pipe_is_quiet():
    reader, writer = os.pipe()
    os.close(reader)
    ran = subprocess.run([sys.executable, "-m", "sim", "--version"], stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (ran.returncode, ran.stderr) == (1, b"")


def test_version_and_usage(hexsim):
    assert hexsim("--version").out == f"hexsim {version('hexsim')}\n"
    summaries = hexsim("").out.partition("Commands:")[2]
    assert "reach" in summaries
    assert "..." not in summaries
    assert "--bogus" in hexsim("list --bogus", exits=2).err


@pytest.mark.parametrize(
    ("raised", "code", "said"), [(KeyboardInterrupt(), 130, ""), (MissingExtra("get it"), 2, "error: get it")]
)
def test_interruptions_and_missing_extras_have_no_traceback(hexsim, monkeypatch, raised, code, said):
    def fail():
        raise raised

    monkeypatch.setattr("sim.agents.registry.known_agents", fail)
    assert hexsim("list", exits=code).err.strip() == said


def test_bad_input_names_file_place_and_cause(hexsim, ford):
    ford(sides=["red", "bleu"])
    ran = hexsim("show ford.toml --json", exits=2)
    assert ran.out == ""
    assert all(part in ran.err for part in ("ford.toml:", "side", "did you mean 'bleu'"))


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("reach ford.toml r11", "ford.toml: UNIT: unknown unit 'r11'; did you mean 'r1'?"),
        (
            "route ford.toml r1 Bridgnd",
            "ford.toml: HEX: unknown hex or place 'Bridgnd'; did you mean 'Bridgend'?",
        ),
        ("odds ford.toml 0105 r1 r11", "UNIT: unknown unit 'r11'"),
        ("odds ford.toml 0105 r1 --move r1", "--move r1: should be like UNIT=HEX"),
        ("odds ford.toml 0105 r1 --move r1=0199", "--move r1=0199: hex '0199' is not on the map"),
        ("supply ford.toml --side rad", "--side: unknown side 'rad'"),
        ("supply ford.toml r1 --side red", "not both"),
        ("show ford.toml --crop 0101", "add --image"),
        ("show ford.toml --crop 0909 --image a.svg", "--crop: hex '0909'"),
        ("show ford.toml --width 500 --image a.svg", "only a PNG"),
        ("show nort-china", "did you mean 'north-china'"),
        ("show war-of-the-suns", "a ruleset"),
        ("show new-guinea --side red", "has no sides"),
        ("run ford.toml --agent rad=random", "unknown side 'rad'"),
        ("run ford.toml --agent red", "should be like red=greedy"),
        ("run ford.toml --agent red=random --agent red=passive", "two agents"),
        ("run ford.toml --agent randon", "did you mean 'random'"),
        ("run game.jsonl", "hexsim replay"),
        ("map generate --size big --out a.toml", "--size: should be columns by rows"),
    ],
)
def test_a_bad_argument_is_named(hexsim, ford, line, said):
    assert said in hexsim(line, exits=2).err


def test_a_warning_is_a_plain_line(hexsim, ford):
    ford(control={"red": ["0101"], "blue": ["0101"]})
    ran = hexsim("show ford.toml --json")
    assert ran.json["name"] == "Ford"
    assert [line.split(":")[:2] for line in ran.err.splitlines()] == [["warning", " ford.toml"]]


def test_agents_by_side_or_for_the_rest():
    sides = ["a", "b", "c"]
    assert common.parse_agents(None, sides) == dict.fromkeys(sides, "greedy")
    chosen = common.parse_agents(["search,budget=5", "b=search,budget=9"], sides)
    assert chosen == {"a": "search,budget=5", "b": "search,budget=9", "c": "search,budget=5"}


@pytest.mark.parametrize(
    ("options", "said"),
    [
        ("--log ./ford.toml", "is also the input"),
        ("--log map.toml", "part of a scenario"),
        ("--log missing/game.jsonl", "no folder missing"),
        ("--log .", "is a folder"),
        ("--log same --html same", "two outputs"),
        ("--image end.gif", ".svg or .png"),
        (f"--log {'x' * 300}", "cannot write"),
    ],
)
def test_outputs_are_checked_before_play(hexsim, ford, monkeypatch, options, said):
    monkeypatch.setattr("sim.agents.playing.run", pytest.fail)
    before = Path("ford.toml").read_bytes()
    assert said in hexsim(f"run ford.toml {options}", exits=2).err
    assert Path("ford.toml").read_bytes() == before
    assert [path.name for path in Path().iterdir()] == ["ford.toml"]


def test_a_link_to_the_input_is_the_input(tmp_path):
    (source := tmp_path / "a.toml").touch()
    (link := tmp_path / "b.toml").symlink_to(source)
    with pytest.raises(InputError, match="also the input"):
        common.check_outputs(link, inputs=[source])


def test_users_text_stays_text_on_any_console(ford, monkeypatch):
    ford(name="[bold]Ford[/] \x1b[2J 北平 é ×2")
    monkeypatch.setattr(sys, "stdout", console := io.TextIOWrapper(io.BytesIO(), "cp437"))
    assert main(["show", "ford.toml"]) == 0
    assert console.buffer.getvalue().decode("cp437").startswith(r"[bold]Ford[/] \x1b[2J \u5317\u5e73 é x2:")


@pytest.mark.parametrize(("stream", "wraps"), [(Terminal, True), (io.StringIO, False)])
def test_a_table_loses_no_word(monkeypatch, stream, wraps):
    monkeypatch.setenv("COLUMNS", "80")
    monkeypatch.setattr(sys, "stdout", out := stream())
    words = [f"hyphen-ated-{number}" for number in range(20)]
    common.print_table(("Place", "Why"), [("北平", " ".join(words)), ("Sian", "x")])
    lines = out.getvalue().splitlines()
    assert out.getvalue().split() == ["Place", "Why", "北平", *words, "Sian", "x"]
    assert (max(map(len, lines)) < 80) == wraps
    assert lines[1].index("hyphen") + 2 == lines[-1].index("x")  # two characters of double width


def test_progress_is_shown_only_on_a_terminal(monkeypatch):
    monkeypatch.setenv("TERM", "xterm")
    for stream, shown in ((Terminal(), True), (io.StringIO(), False)):
        monkeypatch.setattr(sys, "stderr", stream)
        with common.progress("[red]Games", 4) as reached:
            reached(3)
        assert ("[red]Games" in stream.getvalue()) == shown
