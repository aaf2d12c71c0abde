"""The least cut against networkx's, on random one-way steps."""

from itertools import pairwise

import networkx as nx
import numpy as np
import pytest

from sim.grid import Grid
from sim.paths.least_cut import least_cut


@pytest.mark.parametrize("kind", ["flat", "pointy", "square"])
@pytest.mark.parametrize("seed", range(15))
def test_it_is_networkx_cut_and_its_paths_prove_it(kind, seed):
    dice, grid = np.random.default_rng(seed), Grid(kind=kind, columns=9, rows=8)
    cells = grid.cells.ravel().tolist()
    target, *origins = dice.choice(cells, 2 + seed, replace=False).tolist()
    graph = nx.DiGraph([("outside", origin) for origin in origins])
    graph.add_node(target)
    open_steps = np.zeros(grid.size, np.uint8)
    for cell in cells:
        for direction, offset in enumerate(grid.offsets):
            if cell + offset in cells and dice.random() < (0.9 if cell + offset == target else 0.55):
                open_steps[cell] |= 1 << direction
                graph.add_edge(cell, cell + offset)
    cut, paths = least_cut(grid, open_steps, np.isin(np.arange(grid.size), origins), target)
    assert set(cut) == nx.algorithms.connectivity.minimum_st_node_cut(graph, "outside", target)
    assert len(paths) == len(cut)
    assert sum(map(len, paths)) == len({cell for path in paths for cell in path})
    assert all(graph.has_edge(*step) for path in paths for step in pairwise(["outside", *path, target]))
