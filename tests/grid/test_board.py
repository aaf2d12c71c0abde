from dataclasses import replace

import numpy as np
import pytest

from sim.board.board import Board
from sim.core.errors import InputError
from tests.formats.boards import LAYOUTS, random_board


@pytest.fixture
def board():
    present = np.ones((3, 4), bool)
    present[0, 3] = False
    return replace(Board.from_arrays({}, shape=(3, 4)), present=present, places={"Saint-Lô": (1, 2)})


def test_labels_and_place_names_find_hexes(board):
    assert board.index("0302") == board.index("SAINT-LÔ") == (1, 2)
    assert board.cell_labels[board.cell("Saint-Lô")] == board.label(1, 2) == "0302"
    assert board.place_names == {board.cell("0302"): "Saint-Lô"}


@pytest.mark.parametrize(
    ("label", "message"),
    [
        ("0209", "the nearest is '0203'"),
        ("0401", "not on the map"),
        ("0000", "the nearest is '0101'"),
        ("Saint-Lo", "did you mean 'Saint-Lô'"),
        ("101", "labels run from '0101' to '0403'"),
        (101, "not a hex label"),
        (["0101"], "not a hex label"),
    ],
)
def test_unknown_hexes_are_explained(board, label, message):
    with pytest.raises(InputError, match=message):
        board.cell(label)


def test_a_position_off_the_map_has_no_label(board):
    with pytest.raises(InputError, match="off the map"):
        board.label(-1, 0)


def test_arrays_are_copied_and_read_only():
    woods = np.zeros((2, 2), bool)
    board = Board.from_arrays({"woods": woods})
    woods[0, 0] = True
    assert not board.terrain["woods"].any()
    with pytest.raises(ValueError, match="read-only"):
        board.terrain["woods"][0, 0] = True


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"terrain": {}}, "shape="),
        ({"terrain": {"a": [[1]], "b": [[1, 1]]}}, r"terrain.b: has shape \(1, 2\)"),
        ({"terrain": {"a": [[1]]}, "hexsides": {"b": [[1]]}}, r"not \(1, 1, 6\)"),
        ({"terrain": {"a": [[1]]}, "grid": "pointed"}, "did you mean 'pointy'"),
    ],
)
def test_bad_arrays_are_refused(arguments, message):
    with pytest.raises(InputError, match=message):
        Board.from_arrays(**arguments)


@pytest.mark.parametrize("layout", LAYOUTS)
def test_hexsides_seen_from_the_other_hex(layout):
    board = random_board(3, *layout, 5, 4, 0.5)
    grid, slope = board.grid, board.hexsides["slope"]
    mirrored = board.mirrored(slope)
    for side in np.ndindex(slope.shape):
        across = grid.neighbour(*side)
        assert board.has_neighbour[side] == bool(across and board.present[across] and board.present[side[:2]])
        assert mirrored[side] == bool(across and slope[(*across, grid.opposite(side[2]))])


def test_neighbours_come_in_compass_order_and_stay_on_the_map(board):
    assert board.neighbours("0202") == ("0201", "0302", "0303", "0203", "0103", "0102")
    assert board.neighbours("0101") == ("0201", "0102")
    assert board.neighbours("saint-lô") == ("0301", "0402", "0303", "0202", "0201")


@pytest.mark.parametrize("kind", ["flat", "pointy", "square"])
@pytest.mark.parametrize("shifted", ["even", "odd"])
def test_distance_counts_steps_between_neighbours(kind, shifted):
    board = Board.from_arrays({}, grid=kind, shifted=shifted, shape=(5, 6))
    steps, queue = {"0203": 0}, ["0203"]
    for here in queue:
        for there in set(board.neighbours(here)) - steps.keys():
            steps[there] = steps[here] + 1
            queue.append(there)
    assert len(steps) == 30
    assert steps == {label: board.distance("0203", label) for label in steps}


def test_neighbours_and_distance_refuse_a_hex_that_is_not_on_the_map(board):
    with pytest.raises(InputError, match="not on the map"):
        board.neighbours("0401")
    with pytest.raises(InputError, match="not on the map"):
        board.distance("0101", "0909")
