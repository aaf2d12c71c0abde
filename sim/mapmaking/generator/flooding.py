"""Kernels that spread over a lattice: connected pieces, steps from a place, and drainage.

A lattice's nodes are array indices. `moves[node % len(moves)]` lists the offsets to a node's
neighbours, so one kernel serves hexes (one kind of node) and their corners (two kinds).
"""

from dataclasses import dataclass

import numpy as np
from numba import njit
from numpy.typing import NDArray

from sim.grid import Grid

Mask = NDArray[np.bool_]
Ints = NDArray[np.int32]

FAR = 2**30
"""The steps to a cell that cannot be reached."""
LEVELS = 2**13
"""Heights run from 0 to one less than this."""


def beside(grid: Grid, cells: Mask) -> Mask:
    """The cells, padding included, that touch any of `cells`."""
    touching = np.zeros_like(cells)
    for direction in range(grid.directions):
        touching |= grid.from_neighbour(cells, direction)
    return touching


def steps_from(grid: Grid, seeds: Ints, through: Mask) -> Ints:
    """The fewest steps from any seed, entering only the hexes marked in `through`."""
    steps = np.full(grid.size, FAR, np.int32)
    queue = np.empty(grid.size, np.int32)
    steps[seeds], queue[: len(seeds)] = 0, seeds
    _spread(steps, queue, len(seeds), np.array(through), np.array(grid.offsets, np.int32), 1)
    return steps


def pieces(grid: Grid, hexes: Mask) -> Ints:
    """Number the connected pieces of `hexes` from 0, largest first; -1 elsewhere."""
    found = _number_pieces(np.array(hexes), np.array(grid.offsets, np.int32))[hexes]
    by_size = np.argsort(-np.bincount(found), kind="stable")
    numbers = np.full(grid.size, -1, np.int32)
    numbers[hexes] = np.argsort(by_size, kind="stable")[found]
    return numbers


def indices(marked: Mask) -> Ints:
    return np.flatnonzero(marked).astype(np.int32)


def roots(parent: Ints) -> Ints:
    """Where each node ends up by following `parent`; a root is its own parent."""
    while not np.array_equal(further := parent[parent], parent):
        parent = further
    return parent


@dataclass(frozen=True)
class Drainage:
    """Where each node's water goes next (itself, at an outlet), and what that does to it.

    `flow` counts the nodes that drain through it. `bed` is the height once the water has cut through
    whatever dammed it, so it never rises downstream.
    """

    downstream: Ints
    flow: Ints
    bed: Ints

    @classmethod
    def of(cls, moves: Ints, height: Ints, dry: Mask, outlets: Mask) -> "Drainage":
        drainage = cls(np.arange(len(height), dtype=np.int32), dry.astype(np.int32), height.copy())
        _drain(moves, indices(outlets), dry.copy(), drainage.downstream, drainage.flow, drainage.bed)
        return drainage


@njit(cache=True, nogil=True)
def _spread(values: Ints, queue: Ints, queued: int, through: Mask, offsets: Ints, increase: int) -> None:
    done = 0
    while done < queued:
        cell = queue[done]
        done += 1
        for offset in offsets:
            if through[cell + offset] and values[cell + offset] == FAR:
                values[cell + offset] = values[cell] + increase
                queue[queued] = cell + offset
                queued += 1


@njit(cache=True, nogil=True)
def _number_pieces(hexes: Mask, offsets: Ints) -> Ints:
    numbers = np.full(len(hexes), FAR, np.int32)
    queue = np.empty(len(hexes), np.int32)
    count = 0
    for cell in range(len(hexes)):
        if hexes[cell] and numbers[cell] == FAR:
            numbers[cell], queue[0] = count, cell
            _spread(numbers, queue, 1, hexes, offsets, 0)
            count += 1
    return numbers


@njit(cache=True, nogil=True)
def _drain(moves: Ints, outlets: Ints, waiting: Mask, downstream: Ints, flow: Ints, bed: Ints) -> None:
    """Climb from the outlets, always from the lowest node reached, with a queue for each height."""
    first = np.full(LEVELS, -1, np.int32)
    last = np.full(LEVELS, -1, np.int32)
    following = np.full(len(bed), -1, np.int32)
    order = np.empty(len(bed), np.int32)
    level = started = reached = 0
    while level < LEVELS:
        if started < len(outlets):
            node = outlets[started]
            started += 1
        elif first[level] >= 0:
            node = first[level]
            first[level] = following[node]
        else:
            level += 1
            continue
        for move in moves[node % len(moves)]:
            above = node + move
            if 0 <= above < len(bed) and waiting[above]:
                waiting[above], downstream[above], order[reached] = False, node, above
                reached += 1
                height = bed[above]
                if first[height] < 0:
                    first[height] = above
                else:
                    following[last[height]] = above
                last[height] = above
                level = min(level, height)
    for index in range(reached - 1, -1, -1):
        node = order[index]
        flow[downstream[node]] += flow[node]
        bed[downstream[node]] = min(bed[downstream[node]], bed[node])
