from array import array
from itertools import pairwise

import numpy as np
import pytest

from sim.paths import START_DTYPE, drop_full


def random_blocks():
    rng = np.random.default_rng(0)
    starts = np.cumsum([0, *rng.integers(9, size=60)]).astype(START_DTYPE)
    cells = rng.integers(20, size=starts[-1], dtype=np.int32)
    load, limit = array("i", rng.integers(6, size=20).tolist()), rng.integers(6, size=20, dtype=np.int32)
    return starts, cells, rng.integers(4, size=60, dtype=np.int32), load, limit


def places_with_room(starts, cells, points, load, limit):
    return [
        [
            place
            for place in range(first, last)
            if not needed or load[cells[place]] + needed <= limit[cells[place]]
        ]
        for needed, (first, last) in zip(points, pairwise(starts), strict=True)
    ]


def blocks(starts, values):
    return [values[first:last].tolist() for first, last in pairwise(starts)]


def test_drop_full_keeps_each_first_cell_and_closes_up_every_array():
    starts, cells, points, load, limit = case = random_blocks()
    expected = [
        sorted({*places, *range(first, last)[:1]})
        for places, (first, last) in zip(places_with_room(*case), pairwise(starts), strict=True)
    ]
    kept_cells = [cells[places].tolist() for places in expected]
    ticks, onward = np.arange(len(cells), dtype=np.int32), -np.arange(len(cells), dtype=np.int32)
    assert drop_full(starts, cells, ticks, onward, points, load, limit) == starts[-1]
    assert blocks(starts, ticks) == blocks(starts, -onward) == expected
    assert blocks(starts, cells) == kept_cells


@pytest.mark.parametrize(("starts", "cells"), [([0, 2], [0]), ([-1, 1], [0]), ([0, 1], [1]), ([0, 1], [-1])])
def test_cells_and_blocks_out_of_range_are_refused(starts, cells):
    with pytest.raises(IndexError):
        drop_full(np.array(starts, START_DTYPE), *[np.array(cells, np.int32)] * 3, [1], array("i", [0]), [1])
