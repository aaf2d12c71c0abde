"""Seeded random maps for the search tests."""

from itertools import pairwise

import networkx as nx
import numpy as np
import pytest

from sim.grid import Grid
from sim.paths import BLOCKED, CLOSED, DEAD_END

LAYOUTS = [("flat", "even"), ("flat", "odd"), ("pointy", "even"), ("pointy", "odd"), ("square", "even")]
GRIDS = [
    Grid(kind, columns, rows, shifted)
    for kind, shifted in LAYOUTS
    for columns, rows in [(1, 1), (1, 9), (9, 1), (2, 3), (9, 8)]
]
PALETTES = [(1,), (0, 1), (0, 0, 0, 5), (2, 6, 6, 12, 30), (408, 577), (0, 1, 300, 65534), (65533, 65534)]


def on_grids(grids=GRIDS):
    return pytest.mark.parametrize("grid", grids, ids=lambda g: f"{g.kind}-{g.shifted}-{g.columns}x{g.rows}")


def steps_on_map(grid):
    """bool[cell, direction]"""
    real = grid.by_cell(np.ones(grid.shape, bool))
    return np.stack([real & grid.from_neighbour(real, d) for d in range(grid.directions)], axis=1)


def random_costs(rng, grid, palette, closed=0.15):
    on_map = steps_on_map(grid)
    costs = rng.choice(palette, on_map.shape)
    return np.where(on_map & (rng.random(on_map.shape) >= closed), costs, CLOSED).astype(np.uint16)


def random_bits(rng, grid, bits, share):
    """uint8[cell], with each of the low `bits` bits set in this share of the hexes."""
    chosen = rng.random((*grid.shape, bits)) < share
    return grid.by_cell((chosen << np.arange(bits)).sum(axis=-1).astype(np.uint8))


def random_cells(rng, grid, count):
    return rng.choice(grid.cells.ravel(), count)


def graph_of(grid, costs, flags=None, seeds=()):
    """The steps open to a search from `seeds`."""
    graph = nx.DiGraph()
    graph.add_nodes_from(grid.cells.ravel().tolist())
    flags = [0] * grid.size if flags is None else flags.tolist()
    for cell, direction in np.argwhere(costs != CLOSED).tolist():
        to = cell + grid.offsets[direction]
        if not flags[to] & BLOCKED and (cell in seeds or not flags[cell] & (BLOCKED | DEAD_END)):
            graph.add_edge(cell, to, weight=costs.item(cell, direction))
    return graph


def cost_along(graph, path):
    return sum(graph.edges[step]["weight"] for step in pairwise(path))
