import multiprocessing
import os
import signal
import subprocess
import sys
import time
import tracemalloc
from contextlib import closing, suppress
from pathlib import Path

import pytest

from sim.core.errors import InputError
from sim.formats.scenariofile import read_opening
from sim.study import local, running
from sim.study.batch import run_batch
from sim.study.host import Host
from sim.study.plan import Fixture, Plan
from sim.study.variants import variants_of
from tests.study.executors import InThisProcess
from tests.study.scenarios import agent_seed, rows_of, saved, skirmish

OWN = "tests.study.agents"
RANDOM = ("--agent", "random")
PROGRAM = """
import signal, sys, sim.cli, sim.study.local
signal.signal(signal.SIGINT, signal.default_int_handler)  # a test run in the background ignores it
sim.study.local.START_METHOD = {!r}
sys.exit(sim.cli.main())
"""


@pytest.mark.parametrize("suffix", ["csv", "jsonl"])
def test_a_file_cut_anywhere_resumes_to_the_same_bytes(hexsim, tmp_path, suffix):
    out, file = tmp_path / f"o.{suffix}", saved(skirmish(['a\n"', "b"]), tmp_path / "s.toml")
    batch = ("batch", file, *RANDOM, "--out", out, "--games")
    summary, whole = hexsim.json(*batch, 3), out.read_bytes()
    for size in (0, 5, *range(40, len(whole), 311), len(whole) - 1):
        out.write_bytes(whole[:size])
        assert hexsim.json(*batch, 3) == summary
        assert out.read_bytes() == whole
    hexsim(*batch, 5)
    assert "holds 3 of 5 games" in hexsim.err
    assert out.read_bytes().startswith(whole)


def test_rows_out_of_order_or_deleted_are_put_right(hexsim, scenario, tmp_path):
    out = tmp_path / "o.jsonl"
    batch = ("batch", scenario, *RANDOM, "--out", out, "--games", 4)
    summary, whole = hexsim.json(*batch), out.read_bytes()
    lines = whole.splitlines(keepends=True)
    for kept in ([lines[3], lines[0]], [*lines[:2], b"\n", *lines[2:]], [*lines[:2], bytes(50)]):
        out.write_bytes(b"".join(kept))
        assert hexsim.json(*batch) == summary
        assert out.read_bytes().split() == whole.split()


@pytest.mark.parametrize("suffix", ["csv", "jsonl"])
def test_another_studys_file_is_refused_and_kept(hexsim, scenario, tmp_path, suffix):
    out = tmp_path / f"o.{suffix}"
    batch = ("batch", scenario, "--out", out, "--games")
    hexsim(*batch, 3, *RANDOM)
    whole = out.read_bytes()
    last = whole.splitlines(keepends=True)[-1]
    for content, arguments, cause in [
        (whole, (3, *RANDOM, "--seed", 1), "not the same seed"),
        (whole, (3, "--agent", "passive"), "not the same agents"),
        (whole, (3, *RANDOM, "--vary", "turns=1"), "not the same scenario"),
        (whole, (2, *RANDOM), "more games than"),
        (whole + last, (3, *RANDOM), "damaged or repeated"),
        (whole.replace(b"595305795732193", b"5.95e14"), (3, *RANDOM), "damaged"),
        (b"my notes", (3, *RANDOM), "something else"),
        (b'a,"b\n\xff\n', (3, *RANDOM), "something else"),
    ]:
        out.write_bytes(content)
        assert cause in hexsim.refused(*batch, *arguments)
        assert out.read_bytes() == content


def test_a_killed_worker_loses_no_game(hexsim, scenario, tmp_path, workers):
    agent = f"{OWN}:Killer,at={agent_seed(5)},once={tmp_path / 'died'}"
    batch = ("batch", scenario, "--games", 12, "--agent", agent, "--workers", 2)
    (tmp_path / "died").touch()
    unharmed = hexsim.json(*batch)
    (tmp_path / "died").unlink()
    workers()
    assert hexsim.json(*batch) == unharmed
    assert "a worker died (exit code 9) in game 5, which is played again" in hexsim.err


@pytest.mark.parametrize(("agent", "error"), [("Killer", "worker died"), ("Fragile", "MemoryError")])
def test_a_crashing_game_loses_no_other(hexsim, scenario, tmp_path, agent, error, workers):
    workers()
    out, agent = tmp_path / "o.jsonl", f"{OWN}:{agent},at={agent_seed(5)}"
    summary = hexsim.json("batch", scenario, "--games", 12, "--agent", agent, "--workers", 1, "--out", out)
    assert "1 game crashed" in hexsim.err
    assert (summary["errors"], sum(summary["wins"].values()) + summary["draws"]) == (1, 11)
    assert [(row["game"], error in row["error"]) for row in rows_of(out) if row["error"]] == [(5, True)]


def test_an_agent_that_hangs_forfeits_and_changes_no_other_game(hexsim, scenario, tmp_path, workers):
    batch = ("batch", scenario, "--games", 6, "--workers", 2, "--out")
    hexsim(*batch, tmp_path / "free.jsonl", *RANDOM)
    workers()
    agent = f"{OWN}:Hangs,at={agent_seed(3)}"
    hexsim(*batch, tmp_path / "timed.jsonl", "--agent", agent, "--time-limit", 1)
    free, timed = rows_of(tmp_path / "free.jsonl"), rows_of(tmp_path / "timed.jsonl")
    hung, _ = timed.pop(2), free.pop(2)
    assert (hung["forfeit"], hung["winner"]) == ("red", "blue")
    assert hung["reason"] == "its agent took more than 1 s over a decision"
    assert [row["digest"] for row in timed] == [row["digest"] for row in free]


@pytest.mark.parametrize("more", [[0], ["nan"]])
def test_a_time_limit_that_cannot_be_kept_is_refused(hexsim, scenario, more):
    assert "--time-limit" in hexsim.refused("batch", scenario, "--time-limit", *more)


def test_a_worker_killed_between_games_loses_none():
    plan = Plan("batch", [skirmish()], [Fixture("", 0, [{"red": "random", "blue": "random"}])], 0)
    others = set(multiprocessing.active_children())
    with closing(local.LocalExecutor(plan.to_json(), 1, print)) as executor:
        executor.start()
        (idle,) = set(multiprocessing.active_children()) - others
        idle.kill()
        assert sorted(game for game, _ in executor.play(iter(range(1, 9)))) == list(range(1, 9))


def save_over(path):
    copy = path.with_name("copy")
    copy.write_bytes(path.read_bytes())
    copy.replace(path)


@pytest.mark.skipif(sys.platform == "win32", reason="the lock forbids these changes")
@pytest.mark.parametrize("after", [2, 4])
@pytest.mark.parametrize(
    ("meddle", "rescued"),
    [
        (Path.unlink, True),
        (save_over, True),
        (lambda path: path.write_text(""), False),
        (lambda path: path.write_text(path.read_text().replace('"turns"', '"TURNS"')), False),
    ],
)
def test_a_file_changed_during_a_batch_stops_it(tmp_path, meddle, rescued, after):
    out, variants = tmp_path / "o.jsonl", variants_of(read_opening(skirmish()), [])
    execution = running.Execution(out=out, progress=lambda done, _: done == after and meddle(out))
    with pytest.raises(InputError, match="during the study"):
        run_batch(variants, {"red": "random", "blue": "random"}, 4, 0, execution)
    if rescued:
        assert len(rows_of(tmp_path / "o-rescued-1.jsonl")) == min(after + 1, 4)


@pytest.mark.skipif(sys.platform == "win32", reason="needs process groups")
@pytest.mark.parametrize(
    ("ending", "method", "count", "stalled"),
    [("SIGINT", local.START_METHOD, "2", 1), ("SIGKILL", "spawn", "1", 10)],
)
def test_an_interrupted_batch_keeps_its_games_and_leaves_no_worker(
    hexsim, scenario, tmp_path, ending, method, count, stalled
):
    out, stall = tmp_path / "o.jsonl", tmp_path / "stall"
    stall.touch()
    agent = f"{OWN}:Stalls,at={agent_seed(stalled)},once={stall}"
    batch = ("batch", scenario, "--games", "10", "--agent", agent, "--workers", count, "--out", str(out))
    command = [sys.executable, "-c", PROGRAM.format(method), *batch]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    process = subprocess.Popen(command, cwd=Path(__file__).parents[2], start_new_session=True, **pipes)
    try:
        deadline = time.monotonic() + 120
        while not (out.exists() and out.read_bytes().count(b"\n") == 9):
            assert process.poll() is None
            assert time.monotonic() < deadline
            time.sleep(0.05)
        assert "another study is writing" in hexsim.refused(*batch)
        (os.killpg if ending == "SIGINT" else os.kill)(process.pid, getattr(signal, ending))
        printed, said = process.communicate(timeout=60)  # a worker left behind would hold the pipes open
    finally:
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
    assert not printed
    assert "Traceback" not in said
    assert ending == "SIGKILL" or (process.returncode, "resumes" in said) == (130, True)
    stall.unlink()
    hexsim(*batch)
    assert "holds 9 of 10" in hexsim.err
    hexsim(*batch[:-1], tmp_path / "unbroken.jsonl")
    assert out.read_bytes() == (tmp_path / "unbroken.jsonl").read_bytes()


def test_workers_take_few_games_ahead():
    plan = Plan("batch", [skirmish()], [Fixture("", 0, [{"red": "random", "blue": "random"}])], 0)
    games = iter(range(1, 10**6))
    with closing(local.LocalExecutor(plan.to_json(), 1, print)) as executor:
        executor.start()
        played = executor.play(games)
        assert [next(played) for _ in range(3)] == [(game, Host(plan).play(game)) for game in (1, 2, 3)]
    assert next(games) < 40


def test_memory_stays_flat_as_games_grow_tenfold(monkeypatch):
    class Instant(InThisProcess):
        def play(self, games):
            result = self.host.play(1)
            tracemalloc.start()
            return ((game, result) for game in games)

    monkeypatch.setattr(running, "_executor", Instant)
    variants, peaks = variants_of(read_opening(skirmish()), []), []
    for games in (30, 300):
        run_batch(variants, {"red": "random", "blue": "random"}, games, 0, running.Execution())
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[1] - peaks[0] < 200 * 270  # a row kept in memory would take over 1,000 bytes
