import networkx as nx
import numpy as np
import pytest

from sim.grid import Grid
from sim.paths import BLOCKED, CLOSED, StepSet
from tests.paths.cases import GRIDS, LAYOUTS, graph_of, on_grids, random_bits, random_cells, random_costs

# Lines shorter than a 64-cell word, about as long, and longer than two.
WORD_GRIDS = [
    Grid(kind, *((5, length) if kind == "flat" else (length, 5)), shifted)
    for kind, shifted in LAYOUTS
    for length in (30, 61, 62, 63, 64, 126, 127, 130)
] + [Grid(kind, 70, 66) for kind in ("flat", "pointy", "square")]


def step_set(grid, costs):
    return StepSet(grid, np.packbits(costs != CLOSED, axis=1, bitorder="little")[:, 0])


@on_grids(GRIDS + WORD_GRIDS)
def test_hops_and_spread_agree_with_networkx(grid):
    rng = np.random.default_rng(grid.size)
    for closed, flagged in [(0, 0.03), (0.3, 0.15), (0.55, 0)]:
        costs = random_costs(rng, grid, (1,), closed)
        steps, flags = step_set(grid, costs), random_bits(rng, grid, 4, flagged)
        sources = set(random_cells(rng, grid, 3).tolist())
        seeds = np.isin(np.arange(grid.size), list(sources))
        least = nx.multi_source_dijkstra_path_length(graph_of(grid, costs, flags, sources), sources)
        unlimited = np.array([least.get(cell, -1) for cell in range(grid.size)])
        for limit in (None, 0, 1, 2, 7, 40, 10**12):
            expected = unlimited if limit is None else np.where(unlimited > limit, -1, unlimited)
            assert np.array_equal(steps.hops(seeds, flags, limit), expected)
            spread = steps.spread(seeds, flags, limit)
            assert spread.dtype == bool and np.array_equal(spread, expected >= 0)


@pytest.mark.parametrize("turned", [False, True])
def test_spread_follows_a_winding_corridor_to_its_end(turned):
    grid = Grid("square", 151, 151)
    walls = np.zeros(grid.shape, np.uint8)
    walls[1::4, 1:] = walls[3::4, :-1] = BLOCKED
    flags = grid.by_cell(walls.T if turned else walls)
    steps = step_set(grid, random_costs(np.random.default_rng(0), grid, (1,), closed=0))
    seeds = np.arange(grid.size) == grid.cell(0, 0)
    assert np.array_equal(grid.by_position(steps.spread(seeds, flags, None)), grid.by_position(flags) == 0)


@on_grids(GRIDS + WORD_GRIDS)
def test_steps_wrongly_open_into_padding_stay_inside_the_arrays(grid):
    flags = np.zeros(grid.size, np.uint8)
    steps, seeds = StepSet(grid, ~flags), np.arange(grid.size) == 0
    for limit in (None, 3):
        assert np.array_equal(steps.spread(seeds, flags, limit), steps.hops(seeds, flags, limit) >= 0)


def test_arrays_of_another_size_are_refused():
    grid = Grid("flat", 3, 3)
    flags = np.zeros(grid.size, np.uint8)
    with pytest.raises(ValueError, match="fit"):
        StepSet(grid, flags[1:])
    steps = StepSet(grid, flags)
    for search in (steps.spread, steps.hops):
        with pytest.raises(ValueError, match="fit"):
            search(flags[1:] > 0, flags, None)
        with pytest.raises(ValueError, match="fit"):
            search(flags > 0, flags[1:], None)
