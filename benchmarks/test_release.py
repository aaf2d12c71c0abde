"""Play and start-up against another checkout, named by `--release`. Each has its own process, and they take
turns. Without that option, this checkout is its own rival, which shows the noise.
"""

import os
import subprocess
import sys
import time
from contextlib import ExitStack
from pathlib import Path
from statistics import median

import pytest

HERE = Path(__file__).resolve().parent
SEEDS_A_ROUND = 1000


@pytest.fixture(scope="module")
def checkouts(pytestconfig):
    release = Path(pytestconfig.getoption("--release") or HERE.parent).resolve()
    if not (release / "sim").is_dir():
        pytest.fail(f"--release: {release} is not a checkout of hexsim", pytrace=False)
    return release, HERE.parent


def within(checkout):
    environment = {**os.environ, "PYTHONPATH": str(checkout)}
    environment.pop("PYTHONDONTWRITEBYTECODE", None)  # An installed package has its bytecode.
    return {"cwd": checkout, "env": environment, "text": True}


@pytest.fixture(scope="module")
def players(checkouts):
    command, pipes = (
        [sys.executable, HERE / "random_play.py"],
        dict.fromkeys(["stdin", "stdout"], subprocess.PIPE),
    )
    with ExitStack() as stack:
        yield [stack.enter_context(subprocess.Popen(command, **pipes, **within(each))) for each in checkouts]


def compare(benchmark, capsys, work, measure, rounds):
    """`measure(rival, round)` is a time, and rival 0 is the release. The first round only warms them up."""
    if benchmark.disabled:
        assert benchmark(measure, 1, 0) > 0
        return
    benchmark.group = "against the release, whose figures are printed above"
    times = benchmark.pedantic(lambda: [(measure(0, n), measure(1, n)) for n in range(rounds + 1)])[1:]
    old, new = map(median, zip(*times, strict=True))
    ratio = median(old / new for old, new in times)
    benchmark.extra_info.update(release_seconds=old, seconds=new, ratio=ratio)
    with capsys.disabled():
        print(f"\n{work}: {new * 1e3:.3g} ms against {old * 1e3:.3g} ms, {ratio:.2f} times as fast")


@pytest.mark.parametrize("way", ["agent", "list", "record"])
@pytest.mark.parametrize("scenario", ["river-crossing", "north-china-1937", "barbarossa-1941"])
def test_random_decisions(benchmark, capsys, players, scenario, way):
    if benchmark.disabled and scenario != "river-crossing":
        pytest.skip("one scenario shows that the benchmark runs")

    def measure(rival, round):
        own_way = "list" if (rival, way) == (0, "record") else way  # against the release's whole decision
        print(scenario, own_way, round * SEEDS_A_ROUND, file=players[rival].stdin, flush=True)
        return float(players[rival].stdout.readline())

    compare(benchmark, capsys, f"a random decision in {scenario}, by the {way}", measure, 5)


def test_start_up(benchmark, capsys, checkouts):
    command = [sys.executable, "-m", "sim", "reach", "north-china-1937", "5-div"]

    def measure(rival, _):
        began = time.perf_counter()
        subprocess.run(command, check=True, capture_output=True, **within(checkouts[rival]))
        return time.perf_counter() - began

    compare(benchmark, capsys, "hexsim reach north-china-1937 5-div", measure, 9)
