"""Games a second with two workers, as a ratio to one, measured in the same run. It needs two idle cores."""

import pytest

from sim.formats.scenariofile import read_opening
from sim.study.batch import run_batch
from sim.study.local import cores
from sim.study.running import Execution
from sim.study.variants import variants_of

GAMES, ROUNDS = 100, 2


def test_two_workers_against_one(benchmark):
    if cores() < 2:
        pytest.skip("needs two cores")
    games, rounds = (2, 1) if benchmark.disabled else (GAMES, ROUNDS)
    variants = variants_of(read_opening("river-crossing"), [])
    agents = dict.fromkeys(variants[0].opening.scenario.sides, "greedy")
    played = {1: [], 2: []}

    def play(workers):
        played[workers].append(run_batch(variants, agents, games, 0, Execution(workers)))

    benchmark.pedantic(lambda: play(2), setup=lambda: play(1), rounds=rounds)
    assert played[1][0].findings[0].outcome == played[2][0].findings[0].outcome
    if not benchmark.disabled:
        one, two = (games / min(batch.seconds for batch in batches) for batches in played.values())
        benchmark.extra_info.update(one_worker=one, two_workers=two, ratio=two / one)
        print(f"\ngames a second: {one:.1f} with one worker, {two:.1f} with two: {two / one:.2f} times")
