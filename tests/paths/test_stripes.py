import networkx as nx
import numpy as np
import pytest

from sim.grid import Grid
from sim.paths import BLOCKED, CLOSED, DEAD_END, UNREACHED, CostField, reach_path, reach_rules
from sim.paths.stripes import Stripes, stripes_if_quicker
from tests.paths.cases import (
    GRIDS,
    LAYOUTS,
    graph_of,
    on_grids,
    random_bits,
    random_cells,
    random_costs,
)

NO_RULES = reach_rules(False, False, False, 0, 0, 0)
UNLIMITED = 10**9


def with_lines_of(length, lines):
    return [
        Grid(kind, *((lines, length) if kind == "flat" else (length, lines)), shifted)
        for kind, shifted in LAYOUTS
    ]


# Lines that leave lanes idle, fill them exactly, and spill into a second and a fourth vector.
STRIPED = GRIDS + with_lines_of(32, 7) + with_lines_of(33, 6) + with_lines_of(100, 5)


def expected_labels(grid, costs, flags, seeds):
    """Flagged cells are entered but not left."""
    sources = set(np.ravel(seeds).tolist())
    dead_ends = np.where(flags & (BLOCKED | DEAD_END), DEAD_END, 0)
    least = nx.multi_source_dijkstra_path_length(graph_of(grid, costs, dead_ends, sources), sources)
    return [least.get(cell, UNREACHED) for cell in range(grid.size)]


def winding(grid):
    """One corridor to and fro across the lines, which takes a pass for each bend."""
    is_open = np.ones(grid.shape, bool)
    is_open[:, 1::2] = False
    is_open[0, 1::4] = is_open[-1, 3::4] = True
    cells = grid.by_cell(is_open)
    steps = np.stack([cells & grid.from_neighbour(cells, d) for d in range(grid.directions)], axis=1)
    return np.where(steps, 1, CLOSED).astype(np.uint16)


@on_grids(STRIPED)
def test_swept_labels_agree_with_networkx(grid):
    rng, labels = np.random.default_rng(STRIPED.index(grid)), np.empty(grid.size, np.int32)
    for palette, closed, flagged in [((1,), 0, 0), ((0, 0, 5), 0.3, 0.05), ((2, 6, 6, 12, 30), 0.2, 0.15)]:
        costs, flags = random_costs(rng, grid, palette, closed), random_bits(rng, grid, 4, flagged)
        seeds = random_cells(rng, grid, rng.integers(1, 4))
        assert Stripes(grid, costs, UNLIMITED).label(seeds, flags, labels)
        assert labels.tolist() == expected_labels(grid, costs, flags, seeds)


@on_grids(STRIPED + with_lines_of(70, 60))
def test_a_swept_route_is_the_path_that_a_move_would_take(grid):
    rng, halts = np.random.default_rng(grid.size), np.zeros((1, grid.size), np.uint8)
    for palette, closed, flagged in [((3,), 0, 0), ((5, 6), 0.1, 0.02), ((2, 6, 6, 12, 30), 0.2, 0.1)]:
        costs = random_costs(rng, grid, palette, closed)
        flags, stripes = random_bits(rng, grid, 1, flagged) * DEAD_END, Stripes(grid, costs, UNLIMITED)
        for start, goal in random_cells(rng, grid, (25, 2)).tolist():
            move = reach_path(grid, costs[None], halts, flags[None], (start, 60_000, 0, 0, 0), NO_RULES, goal)
            assert stripes.route(start, goal, flags) == move


@pytest.mark.parametrize("total", [65_533, 65_534, 65_535, 65_536, 200_000])
def test_costs_around_what_16_bits_hold_are_exact(total):
    grid = Grid("pointy", 41, 1)
    costs, cells = random_costs(np.random.default_rng(0), grid, (1,), closed=0), grid.cells[0]
    # Only the way east from the first hexes is dear, so the trial from the middle finds nothing amiss.
    east, dear = grid.compass.index("E"), total - 36
    costs[cells[:4], east] = [dear // 4] * 3 + [dear - dear // 4 * 3]
    field = CostField(grid, costs)
    assert stripes_if_quicker(grid, costs)
    assert field.distances(cells[0], 1)[0].tolist() == [0, *np.cumsum(costs[cells[:-1], east]).tolist()]
    assert field.route(cells[0], cells[-1]) == (cells.tolist(), total)


def test_a_maze_is_left_to_the_bucket_queue():
    grid = Grid("pointy", 801, 12)
    costs, no_flags, start = winding(grid), np.zeros(grid.size, np.uint8), grid.cell(0, 0)
    assert stripes_if_quicker(grid, costs) is None
    assert Stripes(grid, costs).route(start, grid.cell(0, 800), no_flags) is None
    assert CostField(grid, costs).ticks_from([start]).tolist() == expected_labels(
        grid, costs, no_flags, start
    )


def test_a_winding_map_is_swept_for_routes_but_not_for_whole_maps():
    def verdict(columns):
        grid = Grid("pointy", columns, 12)
        stripes = stripes_if_quicker(grid, winding(grid))
        return stripes and stripes.suits_labels

    assert list(dict.fromkeys(map(verdict, range(41, 801, 40)))) == [True, False, None]


@on_grids(with_lines_of(40, 14))
def test_a_swept_field_agrees_with_the_bucket_queue_in_both_directions(grid, monkeypatch):
    rng = np.random.default_rng(2)
    costs, flags = random_costs(rng, grid, (2, 6, 12)), random_bits(rng, grid, 4, 0.1)
    seeds = random_cells(rng, grid, 2)

    def answers():
        field = CostField(grid, costs)
        return [
            field.ticks_from(seeds, some, back).tolist() for some in (None, flags) for back in (False, True)
        ]

    assert stripes_if_quicker(grid, costs)
    swept = answers()
    monkeypatch.setattr("sim.paths.field.stripes_if_quicker", lambda *_: None)
    assert swept == answers()
