"""A real scheduler and two workers, on loopback, in a folder that holds none of the user's files."""

import json
import os
import socket
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from importlib.metadata import version

import pytest

from sim import InputError
from sim.study import cluster, remote
from sim.study.plan import Fixture, Plan
from sim.study.sources import agent_sources
from tests.study.scenarios import agent_seed, skirmish

distributed = pytest.importorskip("distributed")

AGENT = """
import contextlib, os, time
from sim.agents.simple import RandomAgent
from .helper import FATAL

class Agent(RandomAgent):
    def __init__(self, seed, fuse):
        super().__init__(seed)
        # Both variants play this seed, perhaps at once: only the worker that removes the fuse dies.
        with contextlib.suppress(FileNotFoundError):
            if seed == FATAL:
                os.remove(fuse)
                os._exit(1)

class Hangs(RandomAgent):
    def __init__(self, seed):
        super().__init__(seed)
        self.hangs = seed == FATAL

    def act(self, view):
        time.sleep(1000 * self.hangs)
        return super().act(view)
"""


@pytest.fixture
def scheduler(tmp_path_factory):
    folder, started = tmp_path_factory.mktemp("cluster"), []
    file = folder / "scheduler.json"
    shared = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    worker = ["worker", "--no-nanny", "--nthreads", "2", "--local-directory", str(folder)]
    settings = os.environ | {
        "DASK_DISTRIBUTED__SCHEDULER__ALLOWED_FAILURES": "0",
        "DASK_DISTRIBUTED__COMM__TIMEOUTS__CONNECT": "3s",  # how long a dead worker is waited for
    }
    try:
        for role in (["scheduler", "--port", "0"], worker, worker):
            command = [sys.executable, "-m", "dask", *role, *shared, "--scheduler-file", str(file)]
            started.append(subprocess.Popen(command, cwd=folder, env=settings, stderr=subprocess.DEVNULL))
        while not (file.exists() and file.read_text().rstrip().endswith("}")):
            assert started[0].poll() is None
            time.sleep(0.05)
        address = json.loads(file.read_text())["address"]
        with distributed.Client(address, set_as_default=False) as client:
            client.wait_for_workers(2, timeout=120)
        yield address
    finally:
        for process in started:
            process.kill()
            process.wait()


@pytest.fixture
def own_agent(tmp_path, monkeypatch):
    package = tmp_path / "shipped"
    package.mkdir()
    (package / "agent.py").write_text(AGENT)
    (package / "helper.py").write_text(f"FATAL = {agent_seed(20)}  # 中\n", encoding="utf-8")
    (package / "secrets.py").write_text("UNUSED = 1\n")
    monkeypatch.syspath_prepend(tmp_path)
    yield f"shipped.agent:Agent,fuse={tmp_path / 'fuse'}"
    for name in [name for name in sys.modules if name.startswith("shipped")]:
        del sys.modules[name]


def test_a_cluster_gives_the_same_results_though_a_worker_dies(
    hexsim, scenario, tmp_path, own_agent, scheduler, workers
):
    here, there = tmp_path / "here.csv", tmp_path / "there.csv"
    batch = ("batch", scenario, "--games", 40, "--agent", own_agent, "--vary", "u1.move=1")
    summary = hexsim.json(*batch, "--out", here)
    workers()
    assert list(agent_sources([own_agent, "random"])) == ["shipped/agent.py", "shipped/helper.py"]
    (tmp_path / "fuse").touch()
    assert hexsim.json(*batch, "--scheduler", scheduler, "--out", there) == summary
    assert "died or left" in hexsim.err
    assert here.read_bytes() == there.read_bytes()

    timed = ("--agent", "shipped.agent:Hangs", "--time-limit", 1, "--out", tmp_path / "timed.jsonl")
    hexsim("batch", scenario, "--games", 24, "--scheduler", scheduler, *timed)
    rows = [json.loads(line) for line in (tmp_path / "timed.jsonl").read_text().splitlines()]
    assert [(row["game"], row["reason"]) for row in rows if row["reason"] or row["error"]] == [
        (20, "its agent took more than 1 s over a decision")
    ]

    (tmp_path / "shipped" / "helper.py").write_text("raise OSError('no weights')\n")
    assert "not the same agents or their code" in hexsim.refused(*batch, "--out", here)
    refusal = hexsim.refused(*batch, "--scheduler", scheduler)
    assert "on a worker" in refusal
    assert "no weights" in refusal


def test_a_workers_thread_never_plays_another_studys_agent(monkeypatch):
    monkeypatch.setattr(sys, "path", [*sys.path])
    plan = Plan("batch", [skirmish()], [Fixture("", 0, [{"red": "edited:Agent", "blue": "passive"}])], 0)

    def reason(thread, edition):
        source = f"class Agent:\n    def act(self, view): raise OSError({edition!r})"
        parcel = (version("hexsim"), plan.to_json(), {"edited.py": source})
        return thread.submit(remote.play, parcel, [1]).result()[0][1]["reason"]

    with ThreadPoolExecutor(1) as one, ThreadPoolExecutor(1) as other:
        for thread, edition in ((one, "old"), (other, "new"), (one, "old")):
            assert reason(thread, edition).endswith(edition)


def test_a_worker_of_another_version_refuses_to_play():
    with pytest.raises(InputError, match="not another"):
        remote.play(("another", "", {}), [])


def test_an_absent_scheduler_is_bad_input(hexsim, scenario, tmp_path, monkeypatch, workers):
    workers()
    monkeypatch.setattr(cluster, "CONNECT_SECONDS", 0.2)
    out = tmp_path / "o.csv"
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{deaf.getsockname()[1]}"
        said = hexsim.refused("batch", scenario, "--agent", "random", "--scheduler", address, "--out", out)
    assert "cannot reach a Dask scheduler" in said
    assert not out.exists()
