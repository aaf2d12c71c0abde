from collections import namedtuple
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise, product

import networkx as nx
import numpy as np
import pytest

from sim.grid import Grid
from sim.paths import BERTH, BLOCKED, CLOSED, DEAD_END, START_DTYPE, ZONE, reach, reach_path, reach_rules
from tests.paths.cases import GRIDS, PALETTES, on_grids, random_bits, random_cells, random_costs

Rules = namedtuple("Rules", "stops locks zone_to_zone_closed enter leave berth")
NO_RULES = reach_rules(False, False, False, 0, 0, 0)
SWITCHES = list(product([False, True], repeat=3))


def legal_steps(grid, costs, halts, overlays, mover, rules):
    """{(from, to): (cost, whether it ends the move)}"""
    start, allowance, kind, layer, minimum_move = mover
    flags, steps = overlays[layer].tolist(), {}
    if rules.locks and flags[start] & ZONE:
        return steps
    for cell, (direction, offset) in product(grid.cells.ravel().tolist(), enumerate(grid.offsets)):
        here, there, cost = flags[cell], flags[cell + offset], costs.item(kind, cell, direction)
        if there & BERTH:
            cost = rules.berth
        elif cost == CLOSED or there & BLOCKED:
            continue
        if rules.zone_to_zone_closed and here & ZONE and there & ZONE:
            continue
        cost += rules.leave * bool(here & ZONE) + rules.enter * bool(there & ZONE)
        halted = halts.item(kind, cell) >> direction & 1
        ends = halted or there & (BERTH | DEAD_END) or (rules.stops and there & ZONE)
        if cell == start and minimum_move and 0 < allowance < cost:
            cost, ends = allowance, True
        steps[cell, cell + offset] = cost, bool(ends)
    return steps


def expected_reach(steps, start, allowance):
    """{cell: (ticks, onward)}"""
    graph = nx.DiGraph()
    graph.add_node((start, False))
    graph.add_weighted_edges_from(((a, False), (b, ends), cost) for (a, b), (cost, ends) in steps.items())
    least = nx.single_source_dijkstra_path_length(graph, (start, False), cutoff=allowance)
    return {
        cell: (min(least.get((cell, ends), np.inf) for ends in (False, True)), least.get((cell, False), -1))
        for cell, _ in least
    }


def random_case(rng, grid, palette, count):
    costs = np.stack([random_costs(rng, grid, palette) for _ in range(2)])
    halts = np.stack([random_bits(rng, grid, grid.directions, share) for share in (0, 0.2)])
    overlays = np.stack([random_bits(rng, grid, 4, share) for share in (0, 0.04, 0.15)])
    overlays[2] |= random_bits(rng, grid, 1, 0.3) * ZONE
    allowances = [0, 1, max(palette) - 1, max(palette), 3 * max(palette), 2**31 - 1]
    columns = [random_cells(rng, grid, count), rng.choice(allowances, count)]
    columns += [rng.integers(choices, size=count) for choices in (2, 3, 2)]
    return costs, halts, overlays, np.stack(columns, axis=1).astype(np.int32)


def open_ground(grid, cost=1):
    costs = random_costs(np.random.default_rng(0), grid, (cost,), closed=0)[None]
    return costs, np.zeros((1, grid.size), np.uint8), np.zeros((1, grid.size), np.uint8)


@on_grids()
def test_reach_and_its_paths_agree_with_networkx(grid):
    rng = np.random.default_rng(GRIDS.index(grid))
    for palette in PALETTES * 2:
        *tables, movers = random_case(rng, grid, palette, 5)
        rules = Rules(*SWITCHES[rng.integers(8)], *rng.choice([0, *palette], 3).tolist())
        starts, cells, ticks, onward = reach(grid, *tables, movers, reach_rules(*rules))
        assert (starts.dtype, cells.dtype, starts[-1]) == (START_DTYPE, np.int32, len(cells))
        for mover, (first, last) in zip(movers.tolist(), pairwise(starts), strict=True):
            steps = legal_steps(grid, *tables, mover, rules)
            expected = expected_reach(steps, *mover[:2])
            found = np.stack([cells, ticks, onward], axis=1)[first:last].tolist()
            assert found[0] == [mover[0], 0, 0]
            assert sorted(found) == sorted([cell, *labels] for cell, labels in expected.items())
            for goal in {*random_cells(rng, grid, 6).tolist(), *rng.choice(list(expected), 6).tolist()}:
                answer = reach_path(grid, *tables, tuple(mover), reach_rules(*rules), goal)
                assert (answer is None) == (goal not in expected)
                if answer:
                    path, total = answer
                    taken = [steps[step] for step in pairwise(path)]
                    assert (path[0], path[-1], len(set(path))) == (mover[0], goal, len(path))
                    assert total == expected[goal][0] == sum(cost for cost, _ in taken)
                    assert not any(ends for _, ends in taken[:-1])


def test_a_cell_reached_cheaply_by_a_halting_step_is_searched_on_from_its_dearer_label():
    grid = Grid("square", 3, 2)
    costs, halts, overlays = open_ground(grid)
    start, middle, end = grid.cells[0].tolist()
    halts[0, start] = 1 << grid.compass.index("E")
    overlays[0, grid.cell(1, 1)] = BLOCKED
    _, cells, ticks, onward = reach(grid, costs, halts, overlays, [[start, 3, 0, 0, 0]], NO_RULES)
    found = {cell: labels for cell, *labels in zip(cells, ticks, onward, strict=True)}
    assert (found[middle], found[end]) == ([1, 2], [3, 3])
    path = [start, grid.cell(1, 0), middle, end]
    assert reach_path(grid, costs, halts, overlays, (start, 3, 0, 0, 0), NO_RULES, end) == (path, 3)


@on_grids([grid for grid in GRIDS if grid.shape == (8, 9)])
def test_a_path_over_open_ground_hugs_the_straight_line(grid):
    tables = open_ground(grid)
    start = grid.cell(1, 1)
    origin = complex(*grid.centre(1, 1))
    for goal in set(grid.cells.ravel().tolist()) - {start}:
        path, _ = reach_path(grid, *tables, (start, 99, 0, 0, 0), NO_RULES, goal)
        points = np.array([complex(*grid.centre(*grid.position(cell))) for cell in path]) - origin
        assert abs((points * abs(points[-1]) / points[-1]).imag).max() < 0.51


def test_threads_and_large_batches_change_nothing():
    grid = Grid("flat", 40, 30)
    *tables, movers = random_case(np.random.default_rng(1), grid, (2, 6, 12), 101)
    rules = reach_rules(True, False, True, 1, 2, 3)
    singly = [reach(grid, *tables, mover[None], rules) for mover in movers]
    with ThreadPoolExecutor(3) as pool:
        batches = list(pool.map(lambda threads: reach(grid, *tables, movers, rules, threads), [1, 2, 3]))
    for starts, *columns in batches:
        assert starts.tolist() == np.cumsum([0] + [len(one[1]) for one in singly]).tolist()
        for place, column in enumerate(columns, 1):
            assert np.array_equal(column, np.concatenate([one[place] for one in singly]))


def test_a_later_search_leaves_a_large_answer_alone():
    grid = Grid("flat", 40, 30)
    *tables, movers = random_case(np.random.default_rng(1), grid, (2, 6, 12), 3000)
    movers[:, 1] = 60
    rules = reach_rules(False, False, False, 0, 0, 0)
    with ThreadPoolExecutor(1) as pool:  # a new thread's buffer grows to fit, so it is handed over
        first = pool.submit(reach, grid, *tables, movers, rules).result()
        kept = [column.copy() for column in first]
        pool.submit(reach, grid, *tables, movers[::-1], rules).result()
    assert len(first[1]) > 10_000
    assert all(map(np.array_equal, first, kept))


def test_no_movers_and_overspent_movers():
    grid = Grid("flat", 3, 3)
    tables, start = open_ground(grid, 0), grid.cell(1, 1)
    nobody = reach(grid, *tables, np.empty((0, 5), np.int32), NO_RULES, threads=2)
    assert [part.tolist() for part in nobody] == [[0], [], [], []]
    assert reach(grid, *tables, [[start, -1, 0, 0, 1]], NO_RULES)[1].tolist() == [start]


def test_costs_near_the_largest_allowance_do_not_wrap():
    grid = Grid("pointy", 33_000, 1)
    ticks = reach(grid, *open_ground(grid, 65534), [[grid.cell(0, 0), 2**31 - 1, 0, 0, 0]], NO_RULES)[2]
    assert ticks.tolist() == list(range(0, 2**31, 65534))


@pytest.mark.parametrize(("column", "value"), [(0, -1), (0, 10**6), (2, -1), (2, 1), (3, -1), (3, 1)])
def test_a_bad_mover_is_refused_and_spoils_no_later_search(column, value):
    grid = Grid("flat", 3, 3)
    tables, good = open_ground(grid), [grid.cell(1, 1), 9, 0, 0, 0]
    bad = [*good[:column], value, *good[column + 1 :]]
    for count in (1, 40):
        with pytest.raises(IndexError):
            reach(grid, *tables, [good] * count + [bad], NO_RULES)
    with pytest.raises(IndexError):
        reach_path(grid, *tables, tuple(bad), NO_RULES, good[0])
    assert len(reach(grid, *tables, [good], NO_RULES)[1]) == 9
    assert len(reach(grid, *tables, [good] * 40, NO_RULES)[1]) == 9 * 40


def test_bad_shapes_goals_and_rules_are_refused():
    grid = Grid("flat", 3, 3)
    tables, mover = open_ground(grid), (grid.cell(1, 1), 9, 0, 0, 0)
    for place in range(3):
        short = [table[:, :-1] if number == place else table for number, table in enumerate(tables)]
        with pytest.raises(ValueError, match="do not fit"):
            reach(grid, *short, [mover], NO_RULES)
    with pytest.raises(ValueError, match="five"):
        reach(grid, *tables, [mover[:4]], NO_RULES)
    for goal in (-1, grid.size):
        with pytest.raises(IndexError):
            reach_path(grid, *tables, mover, NO_RULES, goal)
    with pytest.raises(ValueError, match="-1"):
        reach_rules(False, False, False, -1, 0, 0)


@on_grids()
def test_steps_wrongly_open_into_padding_stay_inside_the_arrays(grid):
    costs, halts, overlays = open_ground(grid)
    costs[:] = 1
    mover = (grid.cell(0, 0), 99, 0, 0, 0)
    for count in (40, 1):
        cells = reach(grid, costs, halts, overlays, [mover] * count, NO_RULES)[1]
        assert cells.min() >= 0 and cells.max() < grid.size
    for goal in (cells.min(), cells.max()):
        assert reach_path(grid, costs, halts, overlays, mover, NO_RULES, goal)[0][-1] == goal


def cells_in_order(grid, costs, start, allowance):
    """The cheapest first, and of equally cheap cells, the last to be found. Free steps start a new round."""
    labels, buckets, order = {start: 0}, {0: [start]}, []
    while buckets:
        now = min(buckets)
        for cell in [cell for cell in reversed(buckets.pop(now)) if labels[cell] == now]:
            order.append(cell)
            for offset, cost in zip(grid.offsets, costs[cell].tolist(), strict=True):
                if cost != CLOSED and now + cost < labels.get(cell + offset, allowance + 1):
                    labels[cell + offset] = now + cost
                    buckets.setdefault(now + cost, []).append(cell + offset)
    return order


@on_grids()
def test_cells_come_in_the_order_that_seeded_games_depend_on(grid):
    rng, nothing = np.random.default_rng(3), np.zeros((1, grid.size), np.uint8)
    for palette in PALETTES:
        costs, start = random_costs(rng, grid, palette), random_cells(rng, grid, 1).item()
        allowance, rules = 4 * max(palette), reach_rules(False, False, False, 0, 0, 0)
        cells = reach(grid, costs[None], nothing, nothing, [[start, allowance, 0, 0, 0]], rules)[1]
        assert cells.tolist() == cells_in_order(grid, costs, start, allowance)


@pytest.mark.parametrize("share", [0, 0.002, 0.05])
@on_grids([Grid("flat", 70, 66), Grid("pointy", 20, 23, "odd"), Grid("square", 9, 8), Grid("flat", 1, 1)])
def test_a_large_batch_lists_what_its_movers_do_singly(grid, share):
    rng, rules = np.random.default_rng(5), reach_rules(True, True, True, 1, 2, 3)
    for palette in [(1,), (2, 6, 6, 12, 30), (0, 1, 300, 65534)]:
        costs = np.stack([random_costs(rng, grid, palette) for _ in range(2)])
        halts, overlays = (np.stack([random_bits(rng, grid, 4, share * n) for n in (0, 1)]) for _ in range(2))
        allowances = rng.choice([0, 1, 4, 40, 1023, 1024, -1], 70, p=[0.1, 0.3, 0.3, 0.21, 0.05, 0.02, 0.02])
        movers = np.column_stack([random_cells(rng, grid, 70), allowances, rng.integers(2, size=(70, 3))])
        for batch in (movers, movers[(allowances == 4) | (allowances == 1)] * [1, 1, 1, 1, 0]):
            starts, *columns = reach(grid, costs, halts, overlays, batch, rules)
            singly = [reach(grid, costs, halts, overlays, [mover], rules)[1:] for mover in batch]
            assert np.diff(starts).tolist() == [len(cells) for cells, _, _ in singly]
            assert np.array_equal(columns, np.concatenate(singly, axis=1))
