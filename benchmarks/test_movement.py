"""Each contest as a pytest-benchmark group, whose table gives every rival's time as a ratio to the quickest.

Setting a contest up compares the answers. No test asserts a time.
"""

from functools import cache

import pytest

from sim.bench import contests
from sim.bench.movement import MAIN_SIZE, growth
from sim.bench.peers import installed_peers

ROUNDS = 5
LIBRARIES = ["hexsim", *installed_peers()]
PLAY = {
    "decision": contests.decision_contest,
    "copy": contests.copy_contest,
    "greedy": contests.greedy_contest,
}
supply_contest = cache(contests.supply_contest)


def time_library(benchmark, contest, library):
    """A round's time is of all the trial's pieces of work; `seconds_each` is of one."""
    trials = [trial for (name, _), trial in contest.trials.items() if name == library]
    if not trials:
        pytest.skip(f"{library} has no such search")
    trial = trials[0] if len(trials) == 1 else min(trials, key=lambda trial: trial.seconds())
    benchmark.group = f"{contest.work} on {contest.map}"
    answer = benchmark.pedantic(trial.run, setup=lambda: ((trial.prepare(),), {}), rounds=ROUNDS)
    if not benchmark.disabled:
        benchmark.extra_info["seconds_each"] = trial.seconds()
    assert answer is not None


@pytest.mark.parametrize("library", LIBRARIES)
@pytest.mark.parametrize("work", ["reach_all", "distances", "route"])
def test_search(benchmark, course, work, library):
    time_library(benchmark, getattr(course, work), library)


@pytest.mark.parametrize("library", [name for name in LIBRARIES if name in ("hexsim", "scipy")])
def test_supply_map(benchmark, map_name, library):
    if not map_name.isdigit():
        pytest.skip("this map is of another ruleset")
    time_library(benchmark, supply_contest(map_name), library)


@pytest.fixture(scope="module")
def main_course():
    return contests.Course(str(MAIN_SIZE))


@pytest.mark.parametrize("library", ["hexsim", "networkx"])
@pytest.mark.parametrize("work", PLAY)
def test_play(benchmark, main_course, work, library):
    time_library(benchmark, PLAY[work](main_course), library)


def test_growth(benchmark):
    seconds = 0 if benchmark.disabled else 1
    figures = benchmark.pedantic(lambda: list(growth("64", MAIN_SIZE, "1024", seconds)), rounds=1)
    benchmark.extra_info.update({figure.measure: figure.value for figure in figures})
    assert all(figure.value > 0 for figure in figures)
