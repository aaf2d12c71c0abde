"""The whole movement benchmark."""

import os
import platform
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from importlib.metadata import version

from sim import paths
from sim.bench import scaling
from sim.bench.contests import OURS, Contest, Course, supply_contest
from sim.bench.peers import installed_peers, missing_peers
from sim.bench.play import copy_contest, decision_contest, greedy_contest
from sim.bench.scaling import Figure
from sim.bench.timing import best_times
from sim.bench.workloads import PATCHWORK, SETTINGS, is_made_up
from sim.core.errors import InputError

DEFAULT_SIZES = (64, 256, 1024)
MAIN_SIZE = 256
SMALLEST, LARGEST = 32, 2048


@dataclass(frozen=True)
class Comparison:
    """`ratio` is the peer's time over hexsim's."""

    work: str
    map: str
    seconds: float
    peer: str | None = None
    method: str | None = None
    peer_seconds: float | None = None
    ratio: float | None = None


@dataclass(frozen=True)
class MovementResult:
    machine: str
    versions: dict[str, str]
    missing_peers: list[str]
    comparisons: list[Comparison]
    scaling: list[Figure]


def run_movement(sizes: Sequence[int], seconds: float, announce: Callable[[str], None]) -> MovementResult:
    """Play and growth are measured on the size nearest 256, and loading on the largest."""
    for size in sizes:
        if not SMALLEST <= size <= LARGEST:
            raise InputError.of(f"should be from {SMALLEST} to {LARGEST}, but is {size}", place="--size")
    paths.warm_up()
    main = main_size(sizes)
    comparisons: list[Comparison] = []
    for map_name in maps_for(sizes):
        announce(f"map {map_name}")
        for contest in contests_on(map_name, with_play=map_name == str(main)):
            comparisons += compare(contest, seconds)
    announce("growth")
    figures = list(growth(sizes, seconds))
    machine = f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores"
    versions = {"Python": platform.python_version()}
    versions |= {name: version(name) for name in ("hexsim", "numba", "numpy", *installed_peers())}
    return MovementResult(machine, versions, missing_peers(), comparisons, figures)


def maps_for(sizes: Sequence[int]) -> list[str]:
    """The patchwork goes with the generated map of its size."""
    patchwork = [PATCHWORK] if SETTINGS[PATCHWORK]["size"] in sizes else []
    return [SETTINGS["real_map"], *map(str, sorted(set(sizes))), *patchwork]


def main_size(sizes: Sequence[int]) -> int:
    return min(sizes, key=lambda size: abs(size - MAIN_SIZE))


def contests_on(map_name: str, with_play: bool) -> Iterator[Contest]:
    course = Course(map_name)
    yield from (course.reach_all, course.distances, course.route)
    if map_name in (PATCHWORK, str(MAIN_SIZE)):
        yield course.first_routes
    if is_made_up(map_name):
        yield supply_contest(map_name)
    if with_play:
        yield from (contest(course) for contest in (decision_contest, copy_contest, greedy_contest))


def growth(sizes: Sequence[int], seconds: float) -> Iterator[Figure]:
    small, main, large = str(min(sizes)), main_size(sizes), str(max(sizes))
    if small != large:
        yield from scaling.reach_growth(small, large, seconds)
    yield from scaling.loading(large)
    yield from scaling.unit_growth(main, max(main * main // 650, 4), seconds)
    yield from scaling.thread_gain(str(main), main * main // 13, seconds)


def compare(contest: Contest, seconds: float) -> list[Comparison]:
    times = best_times(contest.trials, seconds)
    ours = times.pop(OURS)
    return [
        Comparison(contest.work, contest.map, ours, peer, method, taken, taken / ours)
        for (peer, method), taken in sorted(times.items(), key=lambda item: item[1])
    ] or [Comparison(contest.work, contest.map, ours)]
