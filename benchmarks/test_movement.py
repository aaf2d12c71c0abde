"""Each contest as a pytest-benchmark group, whose table gives every rival's time as a ratio to the quickest.

A group's rounds all hold the same amount of work, and a library is shown by its quickest method.
Setting a contest up compares the answers. No test asserts a time.
"""

from functools import cache

import pytest

from sim.bench import contests, play
from sim.bench.movement import growth, main_size
from sim.bench.peers import installed_peers
from sim.bench.timing import frozen_heap
from sim.bench.workloads import is_made_up

ROUNDS = 5
QUICK_UP_TO, RERUN_UP_TO = 10_000, 100_000  # hexes
LIBRARIES = ["hexsim", *installed_peers()]
PLAY = {"decision": play.decision_contest, "copy": play.copy_contest, "greedy": play.greedy_contest}
supply_contest = cache(contests.supply_contest)


def time_library(benchmark, contest, library):
    trials = {method: trial for (name, method), trial in contest.trials.items() if name == library}
    if not trials:
        pytest.skip(f"{library} has no such search")
    if benchmark.disabled:  # setting the contest up has run a library's other methods
        trial = next(iter(trials.values()))
        assert benchmark(trial.run, trial.prepare()) is not None
        return
    with frozen_heap():
        method = min(trials, key=lambda method: trials[method].seconds())
        trial = trials[method]
        benchmark.name = f"{library}, {method}" if method else library
        benchmark.group = (
            f"{contest.work} on {contest.map}{'²' * contest.map.isdigit()}, {trial.count} a round"
        )
        benchmark.extra_info["pieces_a_round"] = trial.count
        benchmark.pedantic(trial.run, setup=lambda: ((trial.prepare(),), {}), rounds=ROUNDS)


@pytest.mark.parametrize("library", LIBRARIES)
@pytest.mark.parametrize("work", ["reach_all", "distances", "route"])
def test_search(benchmark, course, work, library):
    contest = getattr(course, work)
    if benchmark.disabled and library != "hexsim" and course.edges.nodes > RERUN_UP_TO:
        pytest.skip("it has just run once, to have its answers compared")
    time_library(benchmark, contest, library)


@pytest.mark.parametrize("library", LIBRARIES)
def test_first_routes(benchmark, course, library):
    if course.edges.nodes > (QUICK_UP_TO if benchmark.disabled else RERUN_UP_TO):
        pytest.skip("the peers would take too long")
    time_library(benchmark, course.first_routes, library)


@pytest.mark.parametrize("library", [name for name in LIBRARIES if name in ("hexsim", "scipy")])
def test_supply_map(benchmark, map_name, library):
    if not is_made_up(map_name):
        pytest.skip("this map is of another ruleset")
    time_library(benchmark, supply_contest(map_name), library)


@pytest.fixture(scope="module")
def main_course(sizes):
    return contests.Course(str(main_size(sizes)))


@pytest.mark.parametrize("library", ["hexsim", "networkx"])
@pytest.mark.parametrize("work", PLAY)
def test_play(benchmark, main_course, work, library):
    time_library(benchmark, PLAY[work](main_course), library)


def test_growth(benchmark, sizes, capsys):
    benchmark.group = "measuring growth, whose figures are printed above"
    figures = benchmark.pedantic(lambda: list(growth(sizes, 0 if benchmark.disabled else 1)))
    assert all(figure.value > 0 for figure in figures)
    if not benchmark.disabled:
        with capsys.disabled():
            print(
                "", *(f"{figure.value:8.3g} {figure.unit:2} {figure.measure}" for figure in figures), sep="\n"
            )
