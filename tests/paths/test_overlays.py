from array import array
from itertools import pairwise

import numpy as np
import pytest

from sim.grid import Grid
from sim.paths import BLOCKED, START_DTYPE, ZONE, admitted, mark_cells, mark_zones
from tests.paths.cases import on_grids, random_bits, random_cells


@on_grids()
def test_marks_agree_with_plain_python(grid):
    rng = np.random.default_rng(grid.size)
    at = np.where(rng.random(12) < 0.2, -1, random_cells(rng, grid, 12)).astype(np.int32)
    chosen, masks = rng.random(12) < 0.6, random_bits(rng, grid, grid.directions, 0.6)
    flags = random_bits(rng, grid, 4, 0.2)
    expected = flags.copy()
    for cell in at[chosen & (at >= 0)]:
        expected[cell] |= BLOCKED
        for direction, offset in enumerate(grid.offsets):
            if masks[cell] >> direction & 1:
                expected[cell + offset] |= ZONE
    mark_cells(flags, at, chosen, BLOCKED)
    mark_zones(grid, flags, at, chosen, masks, ZONE)
    assert np.array_equal(flags, expected)


@pytest.mark.parametrize("skipping", [False, True])
def test_admitted_agrees_with_plain_python(skipping):
    rng = np.random.default_rng(0)
    starts = np.cumsum([0, *rng.integers(9, size=60)]).astype(START_DTYPE)
    cells = rng.integers(20, size=starts[-1], dtype=np.int32)
    points, skip = rng.integers(4, size=60, dtype=np.int32), rng.integers(20, size=60, dtype=np.int32)
    load, limit = array("i", rng.integers(6, size=20).tolist()), rng.integers(6, size=20, dtype=np.int32)
    kept_starts, kept = admitted(starts, cells, points, load, limit, skip if skipping else None)
    assert [kept[first:last].tolist() for first, last in pairwise(kept_starts)] == [
        [
            cell
            for cell in cells[first:last]
            if (points[i] == 0 or load[cell] + points[i] <= limit[cell])
            and not (skipping and cell == skip[i])
        ]
        for i, (first, last) in enumerate(pairwise(starts))
    ]
    assert kept_starts[-1] == len(kept)


def test_cells_and_blocks_out_of_range_are_refused():
    grid = Grid("flat", 2, 2)
    flags = np.zeros(grid.size, np.uint8)
    with pytest.raises(IndexError):
        mark_cells(flags, [grid.size], [True], 1)
    with pytest.raises(IndexError):
        mark_zones(grid, flags, [grid.size], [True], flags, 1)
    with pytest.raises(ValueError, match="length"):
        mark_cells(flags, [1, 2], [True], 1)
    for starts, cells in [([0, 2], [0]), ([-1, 1], [0]), ([0, 1], [1]), ([0, 1], [-1])]:
        with pytest.raises(IndexError):
            admitted(starts, cells, [1], array("i", [0]), [1])
