"""Whether cost grows faster than the work."""

import json
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from sim.bench.play import play_through
from sim.bench.timing import Trial, best_times
from sim.bench.workloads import SIDES, battle_game, marching_scenario
from sim.core.atomic import write_atomically
from sim.formats.mapfile import write_map
from sim.formats.scenariofile import load
from sim.formats.toml import FORMAT, toml_text
from sim.game.game import Game


@dataclass(frozen=True)
class Figure:
    measure: str
    value: float
    unit: str


def reach_growth(small: str, large: str, seconds: float) -> Iterator[Figure]:
    def each_reach(game: Game) -> Trial:
        ids = list(game.units)
        return Trial(lambda _: [game.reach(id) for id in ids], len(ids))

    def whole_side(game: Game) -> Trial:
        return Trial(lambda _: game.reach_all(SIDES[0]), len(game.units))

    games = {name: load(marching_scenario(name)) for name in (small, large)}
    for call, trial in (("reach", each_reach), ("reach_all", whole_side)):
        times = best_times({name: trial(game) for name, game in games.items()}, seconds)
        yield Figure(f"a unit's {call} on {large}² against {small}²", times[large] / times[small], "×")


def unit_growth(size: int, few: int, seconds: float) -> Iterator[Figure]:
    """On the same map, ten times the units meet a hundred times as often, so density is also held."""
    smaller = round(size / 10**0.5)
    many = battle_game(str(size), 10 * few)
    baselines = {
        f"{few:,} on the same map": battle_game(str(size), few),
        f"{few:,} on {smaller}², as densely": battle_game(str(smaller), few),
    }
    for agent in ("random", "greedy"):
        trials = {name: _a_turn(game, agent) for name, game in {"many": many, **baselines}.items()}
        times = best_times(trials, seconds)
        for name in baselines:
            measure = f"a turn of {agent}, {10 * few:,} units on {size}² against {name}"
            yield Figure(measure, times["many"] / times[name], "×")


def _a_turn(game: Game, agent: str) -> Trial:
    return Trial(lambda copy: play_through(copy, agent), prepare=game.copy)


def thread_gain(map_name: str, units: int, seconds: float) -> Iterator[Figure]:
    game = load(marching_scenario(map_name, units))

    def with_threads(threads: int) -> Trial:
        return Trial(lambda _: game.reach_all(SIDES[0], threads=threads), clock=time.perf_counter)

    times = best_times({threads: with_threads(threads) for threads in (1, 2)}, seconds)
    measure = f"speed of reach_all on two threads against one, {len(game.units):,} units on {map_name}²"
    yield Figure(measure, times[1] / times[2], "×")


def loading(map_name: str) -> Iterator[Figure]:
    """In a new process, from files, up to the first answer."""
    scenario = marching_scenario(map_name)
    with tempfile.TemporaryDirectory() as folder:
        write_map(scenario["map"], Path(folder, "map.toml"))
        write_atomically(
            Path(folder, "game.toml"), toml_text({"format": FORMAT, **scenario, "map": "map.toml"})
        )
        command = [sys.executable, "-m", __name__, str(Path(folder, "game.toml"))]
        seconds, megabytes = json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)
    yield Figure(f"loading and compiling {map_name}²", seconds, "s")
    if megabytes:
        yield Figure("peak memory of that process", megabytes, "MB")


def _measure_load(path: str) -> tuple[float, float | None]:
    began = time.perf_counter()
    load(path).reach_all(SIDES[0])
    seconds, status = time.perf_counter() - began, Path("/proc/self/status")
    # getrusage would count the parent's memory, which the child shares until it starts.
    peaks = (
        [line for line in status.read_text().splitlines() if line.startswith("VmHWM")]
        if status.exists()
        else []
    )
    return seconds, int(peaks[0].split()[1]) * 1024 / 1e6 if peaks else None


if __name__ == "__main__":
    print(json.dumps(_measure_load(sys.argv[1])))
