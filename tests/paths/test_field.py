import networkx as nx
import numpy as np
import pytest

from sim.core.errors import InputError
from sim.grid import Grid
from sim.paths import BLOCKED, CLOSED, DEAD_END, UNREACHED, CostField, reach_path, reach_rules
from tests.paths.cases import (
    GRIDS,
    LAYOUTS,
    PALETTES,
    cost_along,
    graph_of,
    on_grids,
    random_bits,
    random_cells,
    random_costs,
    steps_on_map,
)


def random_fields(grid):
    rng = np.random.default_rng(GRIDS.index(grid))
    for palette in PALETTES:
        costs = random_costs(rng, grid, palette, closed=rng.choice([0, 0.2, 0.5]))
        yield rng, costs, CostField(grid, costs)


def reached(ticks):
    return {cell: total for cell, total in enumerate(ticks.tolist()) if total != UNREACHED}


def check_route(field, graph, start, goal, flags, least):
    answer = field.route(start, goal, flags)
    assert (answer is None) == (goal not in least)
    if answer:
        path, ticks = answer
        assert (path[0], path[-1], len(set(path))) == (start, goal, len(path))
        assert ticks == least[goal] == cost_along(graph, path)


@on_grids()
def test_distances_agree_with_networkx(grid):
    for rng, costs, field in random_fields(grid):
        start = random_cells(rng, grid, 1).item()
        least = nx.single_source_dijkstra_path_length(graph_of(grid, costs), start)
        expected = [[least.get(cell, np.inf) / 6 for cell in row] for row in grid.cells.tolist()]
        assert field.distances(start, 6).tolist() == expected


@on_grids()
def test_ticks_from_seeds_agree_with_networkx(grid):
    for rng, costs, field in random_fields(grid):
        for flags in (None, random_bits(rng, grid, 4, 0.15)):
            seeds = random_cells(rng, grid, 3)
            sources = set(seeds.tolist())
            expected = nx.multi_source_dijkstra_path_length(graph_of(grid, costs, flags, sources), sources)
            assert reached(field.ticks_from(seeds, flags)) == expected


@on_grids()
def test_ticks_to_seeds_agree_with_networkx(grid):
    for rng, costs, field in random_fields(grid):
        flags, seeds = random_bits(rng, grid, 4, 0.15), random_cells(rng, grid, 2)
        goals = set(seeds.tolist())
        backwards = graph_of(grid, costs).reverse(copy=False)

        def cost(cell, _, step, flags=flags, goals=goals):
            return None if flags[cell] & (BLOCKED | DEAD_END) and cell not in goals else step["weight"]

        expected = nx.multi_source_dijkstra_path_length(backwards, goals, weight=cost)
        assert reached(field.ticks_from(seeds, flags, reverse=True)) == expected


@on_grids()
def test_steps_wrongly_open_into_padding_stay_inside_the_arrays(grid):
    field = CostField(grid, np.ones((grid.size, grid.directions), np.uint16))
    start = grid.cell(0, 0)
    assert field.distances(start, 1).max() < np.inf
    assert not field.ticks_from(np.arange(grid.size, dtype=np.int32)).any()
    for cell in (0, grid.size - 1):
        assert field.route(cell, cell) == ([cell], 0)
        assert field.route(cell, grid.size - 1 - cell) is None


@on_grids()
def test_routes_agree_with_networkx(grid):
    for rng, costs, field in random_fields(grid):
        for flags in (None, random_bits(rng, grid, 4, 0.1), random_bits(rng, grid, 4, 0.3)):
            start = random_cells(rng, grid, 1).item()
            graph = graph_of(grid, costs, flags, {start})
            least = nx.single_source_dijkstra_path_length(graph, start)
            for goal in grid.cells.ravel().tolist():
                check_route(field, graph, start, goal, flags, least)


@on_grids([Grid(kind, 31, 26, shifted) for kind, shifted in LAYOUTS])
def test_long_routes_agree_with_networkx(grid):
    rng = np.random.default_rng(5)
    by_direction = np.where(steps_on_map(grid), [408, 577] * (grid.directions // 2), CLOSED).astype(np.uint16)
    for costs in (by_direction, random_costs(rng, grid, (2, 6, 6, 12)), random_costs(rng, grid, (9, 10))):
        field, flags = CostField(grid, costs), random_bits(rng, grid, 3, 0.12)
        start = random_cells(rng, grid, 1).item()
        graph = graph_of(grid, costs, flags, {start})
        least = nx.single_source_dijkstra_path_length(graph, start)
        for goal in random_cells(rng, grid, 60).tolist():
            check_route(field, graph, start, goal, flags, least)


@on_grids([Grid(kind, *size, shifted) for kind, shifted in LAYOUTS for size in [(9, 9), (31, 26)]])
@pytest.mark.parametrize("sweeps", [True, False])
def test_a_route_breaks_ties_as_a_move_does(grid, sweeps, monkeypatch):
    if not sweeps:
        monkeypatch.setattr("sim.paths.field.stripes_if_quicker", lambda *_: None)
    rng, halts = np.random.default_rng(6), np.zeros((1, grid.size), np.uint8)
    rules = reach_rules(False, False, False, 0, 0, 0)
    for palette, share in [((1,), 0), ((6,), 0.1), ((5, 6), 0.05), ((2, 6, 6, 12), 0.2), ((408, 577), 0.1)]:
        costs = random_costs(rng, grid, palette, share)
        flags = random_bits(rng, grid, 3, share / 2) & (BLOCKED | DEAD_END)
        field = CostField(grid, costs)
        for start, goal in random_cells(rng, grid, (60, 2)).tolist():
            move = reach_path(grid, costs[None], halts, flags[None], (start, 10**6, 0, 0, 0), rules, goal)
            assert field.route(start, goal, flags) == move


def test_a_total_too_large_to_hold_is_an_error():
    grid = Grid("pointy", 70_000, 1)
    field = CostField(grid, random_costs(np.random.default_rng(0), grid, (65534,), closed=0))
    start = grid.cell(0, 0)
    with pytest.raises(InputError, match="use lower costs"):
        field.distances(start, 1)
    for column in (33_000, 69_999):
        with pytest.raises(OverflowError):
            field.route(start, grid.cell(0, column))
    assert field.route(start, grid.cell(0, 16_000))[1] == 16_000 * 65534


def test_bad_cells_and_shapes_are_refused():
    grid = Grid("flat", 3, 3)
    costs = random_costs(np.random.default_rng(0), grid, (1,), closed=0)
    field, cell = CostField(grid, costs), grid.cell(1, 1)
    for bad in (-1, grid.size):
        for call in (field.distances, field.route):
            with pytest.raises(IndexError):
                call(bad, cell)
        with pytest.raises(IndexError):
            field.route(cell, bad)
        with pytest.raises(IndexError):
            field.ticks_from([cell, bad])
    with pytest.raises(ValueError, match="fit"):
        field.route(cell, cell, np.zeros(3, np.uint8))
    with pytest.raises(ValueError, match="fit"):
        field.ticks_from([cell], np.zeros(3, np.uint8))
    with pytest.raises(ValueError, match="fit"):
        CostField(grid, costs[:-1])
    with pytest.raises(ValueError, match="fit"):
        CostField(grid, costs.astype(int) + 1)
    assert len(reached(field.ticks_from([cell] * 1000))) == 9
    assert reached(field.ticks_from(np.empty(0, np.int32))) == {}
