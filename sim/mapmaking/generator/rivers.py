"""Rivers: the ways down from springs to the water, through hexes or along hexsides."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sim.grid import Grid
from sim.mapmaking.generator.canvas import Canvas
from sim.mapmaking.generator.coasts import Coasts
from sim.mapmaking.generator.flooding import Drainage, Ints, Mask, indices, roots
from sim.mapmaking.generator.noise import highest

Sizes = NDArray[np.int16]
"""`[cell, direction]`, on both hexes: 0 for no river, then from 1 for the smallest."""

_SHORTEST = 3
_LEAST_FLOW = 2
_PEAKS = 0.05
_HEX_SPRINGS_APART, _HEXSIDE_SPRINGS_APART = 0.34, 0.22
_EACH_LARGER = 0.35
_WATER = np.iinfo(np.int16).max


def river_hexes(coasts: Coasts, drainage: Drainage) -> Mask:
    return _channels(coasts.canvas, drainage, coasts.land, _HEX_SPRINGS_APART)


def river_hexsides(coasts: Coasts, ground: Drainage, classes: int) -> Sizes:
    """Rivers that run from corner to corner, each corner being as high as its lowest hex."""
    grid = coasts.canvas.grid
    corners = _Corners.of(grid)
    dry = corners.gather(coasts.land).min(axis=0)
    outlets = corners.gather(coasts.outlets).max(axis=0)
    height = corners.gather(ground.bed).min(axis=0)
    drainage = Drainage.of(corners.moves, height, dry, outlets)
    river = _channels(coasts.canvas, drainage, dry, _HEXSIDE_SPRINGS_APART)
    size = np.zeros(len(river), np.int16)
    for _ in range(classes):
        size += river
        river = highest(drainage.flow.astype(np.float64), river, _EACH_LARGER * river.sum())
    sizes = corners.hexsides(size, drainage.downstream)
    if grid.kind == "square":
        _mark_diagonals(grid, sizes, coasts.land)
    return sizes


def _channels(canvas: Canvas, drainage: Drainage, dry: Mask, apart: float) -> Mask:
    """The nodes on the way down from springs, which lie well apart, in the highest valleys first."""
    kinds = len(dry) // canvas.grid.size
    peaks = highest(drainage.bed.astype(np.float64), dry, _PEAKS * dry.sum())
    valleys = indices((dry & ~peaks & (drainage.flow >= _LEAST_FLOW))[::kinds])
    ranked = valleys[np.argsort(-drainage.bed[valleys * kinds], kind="stable")]
    walkers = canvas.spaced(ranked, 2.5 + apart * canvas.feature_size) * kinds
    river = np.zeros_like(dry)
    while len(walkers := walkers[dry[walkers] & ~river[walkers]]):
        river[walkers] = True
        walkers = drainage.downstream[walkers]
    nodes = indices(river)
    below = drainage.downstream[nodes]
    mouth = roots(np.searchsorted(nodes, np.where(river[below], below, nodes)).astype(np.int32))
    river[nodes] = np.bincount(mouth)[mouth] >= kinds * max(_SHORTEST, canvas.feature_size // 5)
    return river


@dataclass(frozen=True)
class _Corners:
    """The points where hexes meet. Each cell owns one of each kind: corner `cell * kinds + kind`.

    `members[kind]` are the offsets from the owner to the hexes that meet there. `edges[kind]` lead to
    the next corners, as (offset to its owner, its kind, offset to a hex of the hexside, its direction).
    """

    grid: Grid
    members: list[tuple[int, ...]]
    edges: list[list[tuple[int, int, int, int]]]

    @classmethod
    def of(cls, grid: Grid) -> "_Corners":
        if grid.kind == "square":
            east, south = grid.offsets[2], grid.offsets[4]
            edges = [(-south, 0, 0, 2), (south, 0, south, 2), (-east, 0, 0, 4), (east, 0, east, 4)]
            return cls(grid, [(0, east, south, east + south)], [edges])
        first, second, third = grid.offsets[:3]
        return cls(
            grid,
            [(0, first, second), (0, second, third)],
            [
                [(0, 1, 0, 1), (-third, 1, 0, 0), (first, 1, first, 2)],
                [(0, 0, 0, 1), (-first, 0, 0, 2), (third, 0, third, 0)],
            ],
        )

    @property
    def moves(self) -> Ints:
        kinds = len(self.edges)
        moves = [[owner * kinds + to - kind for owner, to, _, _ in self.edges[kind]] for kind in range(kinds)]
        return np.array(moves, np.int32)

    def gather(self, values: NDArray[Any]) -> NDArray[Any]:
        """`[cell]` values as `[member, corner]`."""
        by_member = zip(*self.members, strict=True)
        return np.array(
            [np.stack([np.roll(values, -o) for o in each], axis=-1).ravel() for each in by_member]
        )

    def hexsides(self, size: Sizes, downstream: Ints) -> Sizes:
        """Give each corner's `size` to the hexside that leads downstream from it."""
        grid, moves = self.grid, self.moves
        sizes = np.zeros((grid.size, grid.directions), np.int16)
        corners = np.flatnonzero(size)
        owners, kinds = np.divmod(corners, len(self.edges))
        for kind, edges in enumerate(self.edges):
            for move, (_, _, offset, direction) in zip(moves[kind], edges, strict=True):
                taken = (kinds == kind) & (downstream[corners] - corners == move)
                cells = owners[taken] + offset
                sizes[cells, direction] = size[corners[taken]]
                sizes[cells + grid.offsets[direction], grid.opposite(direction)] = size[corners[taken]]
        return sizes


def _mark_diagonals(grid: Grid, sizes: Sizes, land: Mask) -> None:
    """A diagonal step crosses a river if both ways round its corner meet one, or one of them meets water."""
    for diagonal in range(1, grid.directions, 2):
        before, after = diagonal - 1, (diagonal + 1) % grid.directions
        ways_round = [
            np.where(
                grid.from_neighbour(land, out),
                np.maximum(sizes[:, out], grid.from_neighbour(sizes[:, back], out)),
                _WATER,
            )
            for out, back in ((before, after), (after, before))
        ]
        crossed = np.minimum(*ways_round)
        sizes[:, diagonal] = crossed * (land & grid.from_neighbour(land, diagonal) & (crossed != _WATER))
