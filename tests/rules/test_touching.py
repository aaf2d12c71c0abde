"""The `touching` operator, against the geometry of the hexsides."""

import math

import numpy as np
import pytest

import sim
from tests.positions import position, unit

LAYOUTS = [("flat", "even"), ("flat", "odd"), ("pointy", "even"), ("pointy", "odd"), ("square", "even")]
RULES = {
    "format": 1,
    "types": {"boat": {}},
    "hexes": {"pond": {"tags": ["wet"]}},
    "derived": {"bank": {"touching": "wet"}},
    "move": [{"row": "Step", "add": 1}],
    "ban": [{"row": "Dry", "bars": ["move"], "when": {"not": {"across": "bank"}}}],
}


def corners(board, hex):
    grid = board.grid
    count, first = (4, 45) if grid.kind == "square" else (6, 0 if grid.kind == "flat" else 30)
    (x, y), radius = grid.centre(*board.index(hex)), 0.5 / math.cos(math.pi / count)
    angles = (math.radians(first + 360 * turn / count) for turn in range(count))
    return {(round(x + radius * math.cos(a), 3), round(y + radius * math.sin(a), 3)) for a in angles}


@pytest.mark.parametrize(("grid", "shifted"), LAYOUTS)
def test_a_step_is_touching_if_a_third_hex_at_an_end_of_its_hexside_has_the_feature(grid, shifted):
    hexes = [f"{column:02d}{row:02d}" for column in range(1, 7) for row in range(1, 6)]
    ponds = np.random.default_rng(1).choice(hexes, 7, replace=False).tolist()
    units = [unit(f"r{hex}", "boat", "1-1", hex) for hex in hexes]
    game = position(RULES, (6, 5), units, grid=grid, shifted=shifted, hexes={"pond": ponds})
    board = game.board
    for here in hexes:
        expected = {
            there
            for there in board.neighbours(here)
            for pond in set(ponds) - {here, there}
            if corners(board, here) & corners(board, there) & corners(board, pond)
        }
        assert set(game.reach(f"r{here}")) - {here} == expected


@pytest.mark.parametrize(
    ("rule", "words"),
    [
        ({"touching": "pnod"}, "'pond'"),
        ({"touching": "pond", "next_to": "pond"}, "exactly one of"),
    ],
)
def test_a_bad_operator_is_refused(rule, words):
    with pytest.raises(sim.InputError, match=words):
        position(RULES | {"derived": {"bank": rule}}, (1, 1), [])
