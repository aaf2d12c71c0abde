"""Every hex of every small grid, against geometry worked out from the hexes' centres."""

import math
from itertools import product

import networkx as nx
import numpy as np
import pytest

from sim.grid import Grid

SIZES = [*product(range(1, 5), repeat=2), (7, 2), (2, 7), (6, 5)]


@pytest.fixture(params=product(("flat", "pointy", "square"), ("even", "odd")), ids="-".join)
def grids(request):
    kind, shifted = request.param
    return [Grid(kind, columns, rows, shifted) for columns, rows in SIZES]


def centre(grid, row, column):
    if grid.kind == "square":
        return column, row
    line = column if grid.kind == "flat" else row
    half = 0.5 if (line + 1) % 2 == (0 if grid.shifted == "even" else 1) else 0
    return (column * 0.75**0.5, row + half) if grid.kind == "flat" else (column + half, row * 0.75**0.5)


def bearing(grid, start, end):
    (x0, y0), (x1, y1) = centre(grid, *start), centre(grid, *end)
    if start == end or math.hypot(x1 - x0, y1 - y0) > 1.5:
        return None
    return "N" * (y1 < y0) + "S" * (y1 > y0) + "E" * (x1 > x0) + "W" * (x1 < x0)


def test_directions_and_neighbours_are_those_of_the_picture(grids):
    for grid in grids:
        for start in np.ndindex(grid.shape):
            assert grid.centre(*start) == pytest.approx(centre(grid, *start))
            expected = {bearing(grid, start, end): end for end in np.ndindex(grid.shape)}
            for direction, point in enumerate(grid.compass):
                assert grid.neighbour(*start, direction) == expected.get(point)
            for end in np.ndindex(grid.shape):
                direction = grid.direction(start, end)
                assert (None if direction is None else grid.compass[direction]) == bearing(grid, start, end)
                assert direction is None or grid.direction(end, start) == grid.opposite(direction)


def test_cells_are_distinct_and_have_all_their_neighbours_in_the_array(grids):
    for grid in grids:
        for position in np.ndindex(grid.shape):
            cell = grid.cell(*position)
            assert (grid.position(cell), grid.cells[position]) == (position, cell)
            assert all(0 <= cell + offset < grid.size for offset in grid.offsets)
        assert np.count_nonzero(grid.positions[:, 0] >= 0) == grid.rows * grid.columns


def test_distance_is_the_fewest_steps(grids):
    for grid in grids:
        positions = list(np.ndindex(grid.shape))
        graph = nx.Graph((a, b) for a, b in product(positions, repeat=2) if bearing(grid, a, b))
        for start, steps in nx.all_pairs_shortest_path_length(graph):
            expected = [steps[end] for end in positions]
            assert [grid.distance(grid.cell(*start), grid.cell(*end)) for end in positions] == expected
            assert grid.distances(grid.cell(*start), grid.cells.ravel()).tolist() == expected


def test_arrays_go_to_cells_and_back(grids):
    for grid in grids:
        layer = np.arange(grid.rows * grid.columns * 2).reshape(*grid.shape, 2)
        by_cell = grid.by_cell(layer, -1)
        assert np.array_equal(by_cell[grid.cells], layer)
        assert np.array_equal(grid.by_position(by_cell), layer)
        for direction, position in product(range(grid.directions), np.ndindex(grid.shape)):
            across = grid.neighbour(*position, direction)
            found = grid.from_neighbour(by_cell, direction)[grid.cell(*position)]
            assert found.tolist() == (layer[across].tolist() if across else [-1, -1])


def test_the_default_layout_has_its_even_columns_lower():
    grid = Grid("flat", 3, 3)
    assert [grid.neighbour(1, 1, d) for d in range(6)] == [(0, 1), (1, 2), (2, 2), (2, 1), (2, 0), (1, 0)]
