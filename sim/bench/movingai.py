"""The Moving AI Lab's pathfinding benchmarks, run through a ruleset and the game's own route kernel."""

import math
import os
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from sim import paths
from sim.core.errors import InputError
from sim.core.hints import unknown
from sim.formats.foreign.movingai import read_movingai_map, read_movingai_queries
from sim.formats.rulesetfile import read_rules
from sim.rules.catalog import Catalog
from sim.rules.survey import fitted
from sim.rules.terrain import Terrain

TOLERANCE = 0.01


@dataclass(frozen=True)
class Miss:
    query: int
    published: float
    found: float | None


@dataclass(frozen=True)
class MovingAiResult:
    queries: int
    matched: int
    seconds: float
    largest_error: float
    misses: list[Miss]


def run_queries(
    path: str | os.PathLike[str], progress: Callable[[int, int], None] | None = None
) -> MovingAiResult:
    """`seconds` is of searching alone. `progress` is told how many queries are done, and of how many."""
    map_path, queries = read_movingai_queries(path)
    terrain = _compiled(map_path)
    grid, field = terrain.grid, terrain.cost_field(terrain.catalog.cost_class(frozenset()))
    paths.warm_up()
    misses, seconds, largest_error = [], 0.0, 0.0
    for number, (start, goal, published) in enumerate(queries, 1):
        if not (grid.contains(*start) and grid.contains(*goal)):
            raise InputError.of(f"is off the {grid.columns} × {grid.rows} map", path, f"query {number}")
        began = time.perf_counter()
        route = field.route(grid.cell(*start), grid.cell(*goal))
        seconds += time.perf_counter() - began
        length = route[1] / terrain.catalog.ticks_per_point if route else None
        if length is None or not math.isclose(length, published, rel_tol=0, abs_tol=TOLERANCE):
            misses.append(Miss(number, published, length))
        largest_error = max(largest_error, abs(length - published) if length is not None else 0)
        if progress:
            progress(number, len(queries))
    return MovingAiResult(len(queries), len(queries) - len(misses), seconds, largest_error, misses)


def _compiled(map_path: Path) -> Terrain:
    rules, board = read_rules(Path(__file__).with_suffix(".toml")), read_movingai_map(map_path)
    for name in board.terrain.keys() - rules.hex_features:
        raise InputError.of(unknown("map character", name, rules.hex_features), map_path)
    return Terrain.of(fitted(board, rules), Catalog(rules, rules.ticks_per_point(())), {})
