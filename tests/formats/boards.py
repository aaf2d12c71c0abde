"""Random boards, and comparing boards."""

from dataclasses import replace

import numpy as np

from sim.board.board import Board
from sim.grid import Grid, Labels

LAYOUTS = [("flat", "even"), ("flat", "odd"), ("pointy", "even"), ("pointy", "odd"), ("square", "even")]


def random_board(seed, kind, shifted, columns, rows, density, features=4):
    random = np.random.default_rng(seed)
    grid = Grid(kind, columns, rows, shifted)
    present = random.random(grid.shape) > density / 3
    present[0, 0] = True
    bare = Board(grid, Labels.default(grid), present)

    def hexes():
        return (random.random(grid.shape) < density) & present

    def sides():
        return (random.random(bare.has_neighbour.shape) < density) & bare.has_neighbour

    river = sides()
    return replace(
        bare,
        name='A "map" of 華北',
        terrain={f"feature-{index}": hexes() for index in range(features)},
        hexsides={"slope": sides(), "river": river | bare.mirrored(river)},
        regions={"north west": hexes(), "nowhere": np.zeros(grid.shape, bool)},
        numbers={"height": (random.integers(-50, 9000, grid.shape) * hexes()).astype(np.int32)},
        places={"Saint-Lô": (0, 0)},
        two_sided=frozenset({"river"}),
        meta={"credit": {"by": ["someone"]}},
    )


def contents(board):
    def layers(group):
        return {name: layer.tolist() for name, layer in group.items() if layer.any()}

    return {
        "shape": (board.grid, board.labels, board.present.tolist()),
        "words": (board.name, dict(board.places), dict(board.meta), set(board.regions)),
        "two_sided": board.two_sided & layers(board.hexsides).keys(),
        **{group: layers(getattr(board, group)) for group in ("terrain", "hexsides", "regions", "numbers")},
    }


def hexes(board, layer):
    return {board.label(*position) for position in np.argwhere(layer).tolist()}


def sides(board, name):
    marked = np.argwhere(board.hexsides[name]).tolist()
    return {f"{board.label(row, column)}:{board.grid.compass[way]}" for row, column, way in marked}
