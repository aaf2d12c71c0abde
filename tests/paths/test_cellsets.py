from array import array

import numpy as np
import pytest

from sim.grid import Grid
from sim.paths import cellsets
from tests.paths.cases import on_grids, random_bits, random_cells


@pytest.mark.parametrize("size", [1, 63, 64, 65, 128, 1000])
def test_sets_agree_with_numpy(size):
    owners = np.random.default_rng(size).integers(-1, 4, size, dtype=np.int8)
    stored = array("b", owners.tobytes())
    for made, expected in [
        (cellsets.pack(owners == 2), owners == 2),
        (cellsets.pack(owners.view(np.uint8), 2), owners & 2 != 0),
        (cellsets.owned_by(stored, 1), owners == 1),
        (cellsets.owned_by_others(stored, 1), (owners != 1) & (owners != -1)),
        (cellsets.no_cells(size), np.zeros(size, bool)),
    ]:
        assert np.array_equal(cellsets.unpack(made, size), expected)
        assert [cellsets.contains(made, cell) for cell in range(size)] == expected.tolist()
        cellsets.add_flag(flags := owners.view(np.uint8).copy(), made, 6)
        assert np.array_equal(flags, owners.view(np.uint8) | 6 * expected)


@pytest.mark.parametrize("kind", ["flat", "pointy", "square"])
@pytest.mark.parametrize("shifted", ["even", "odd"])
@pytest.mark.parametrize(("columns", "rows"), [(1, 1), (1, 70), (64, 3), (131, 67)])
def test_unpacking_by_position_agrees_with_the_grid(kind, shifted, columns, rows):
    grid = Grid(kind, columns, rows, shifted)
    cells = np.random.default_rng(rows).random(grid.size) < 0.5
    assert np.array_equal(cellsets.unpack_by_position(grid, cellsets.pack(cells)), cells[grid.cells])


@on_grids()
def test_neighbours_agree_with_plain_python(grid):
    rng = np.random.default_rng(grid.size)
    at = np.where(rng.random(12) < 0.2, -1, random_cells(rng, grid, 12)).tolist()
    classes, masks = rng.integers(2, size=12).tolist(), random_bits(rng, grid, grid.directions, 0.6)
    cells = cellsets.no_cells(grid.size)
    cellsets.add_neighbours(grid, cells, array("i", at), array("i", classes), 1, masks)
    assert set(np.flatnonzero(cellsets.unpack(cells, grid.size))) == {
        cell + offset
        for cell, chosen in zip(at, classes, strict=True)
        for direction, offset in enumerate(grid.offsets)
        if chosen and cell >= 0 and masks[cell] >> direction & 1
    }


def test_cells_out_of_range_are_refused():
    grid = Grid("flat", 20, 20)
    cells, masks = cellsets.no_cells(grid.size), np.zeros(grid.size, np.uint8)
    with pytest.raises(IndexError):
        cellsets.add_neighbours(grid, cells, array("i", [grid.size]), array("i", [0]), 0, masks)
    with pytest.raises(ValueError, match="length"):
        cellsets.add_neighbours(grid, cells, array("i", [1, 2]), array("i", [0]), 0, masks)
    with pytest.raises(ValueError, match="fit"):
        cellsets.unpack_by_position(grid, cells[:2])
    with pytest.raises(ValueError, match="fit"):
        cellsets.add_flag(masks, cells[:2], 1)
