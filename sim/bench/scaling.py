"""Whether cost grows faster than the work."""

import json
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from sim.agents.playing import run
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

    times = best_times({name: each_reach(load(marching_scenario(name))) for name in (small, large)}, seconds)
    yield Figure(f"a unit's reach on {large}² against {small}²", times[large] / times[small], "×")


def unit_growth(map_name: str, few: int, seconds: float) -> Iterator[Figure]:
    games = {units: battle_game(map_name, units) for units in (few, 10 * few)}
    for agent in ("random", "greedy"):
        times = best_times({units: _a_turn(game, agent) for units, game in games.items()}, seconds)
        measure = f"a turn of {agent} with {10 * few:,} units against {few:,}, on {map_name}²"
        yield Figure(measure, times[10 * few] / times[few], "×")


def _a_turn(game: Game, agent: str) -> Trial:
    return Trial(lambda copy: run(copy, agent), prepare=game.copy)


def thread_gain(map_name: str, units: int, seconds: float) -> Iterator[Figure]:
    game = load(marching_scenario(map_name, units))

    def with_threads(threads: int) -> Trial:
        return Trial(lambda _: game.reach_all(SIDES[0], threads=threads))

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
