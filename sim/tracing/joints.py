"""How hexsides join into lines: at corners for a river, and in hexes for a road."""

from typing import Literal

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from sim.board import Board
from sim.board.image import Floats

Course = Literal["along", "across"]
"""A river runs along a hexside, and a road across it."""
Mask = NDArray[np.bool_]

_LOOSE_END, _HAIRPIN, _BRANCH = 2.3, 2.0, 0.7  # the evidence against each, in natural logarithms of odds
_CUTS_CORNER = 0.2


class Joints:
    """Values are given once for each hexside, in the order of `sides`."""

    def __init__(self, board: Board, sides: Mask, course: Course) -> None:
        numbers = np.zeros(board.has_neighbour.shape, np.int32)
        numbers[..., : sides.shape[-1]][sides] = np.arange(sides.sum()) + 1
        numbers += board.mirrored(numbers)

        def at_both_ends(others: list[NDArray[np.int32]]) -> NDArray[np.int32]:
            """`[hexside, end, other]`, with -1 beyond the map."""
            ends = np.stack([np.stack([each, board.mirrored(each)], axis=-1) for each in others], axis=-1)
            return np.asarray(ends[:, :, : sides.shape[-1]][sides] - 1)

        # At a side's clockwise corner are this hex's next side, and the neighbour's previous one.
        corners = [np.roll(numbers, -1, axis=-1), board.mirrored(np.roll(numbers, 1, axis=-1))]
        self._corners = at_both_ends([each * (board.grid.kind != "square") for each in corners])
        spokes = [np.roll(numbers, turn, axis=-1) for turn in range(1, board.grid.directions)]
        self._onward = at_both_ends(spokes) if course == "across" else self._corners
        own = np.arange(len(self._onward))[:, None, None, None]
        self._ends = (
            (self._onward[self._onward, 1] == own).any(axis=-1).astype(int)
        )  # by which each other meets it
        self._course = course
        self._sharp = np.zeros(self._onward.shape[-1], bool)  # the ways on that turn back
        self._sharp[[0, -1]] = course == "across" and board.grid.kind != "square"

    def uncut(self, margins: Floats) -> Floats:
        """A road near a corner shows on the corner's third side too, though less."""
        others = np.append(margins, -1)[self._corners].min(axis=-1).max(axis=-1)
        return np.asarray(
            margins - _CUTS_CORNER * (others > np.maximum(margins, 0)) * (self._course == "across")
        )

    def costs(self, found: Mask) -> Floats:
        """The evidence against a joint of 0, 1, 2... lines. Fords and bridges, unlike roads, seldom join."""
        degrees = self._degrees(found)[found]
        joining = np.log(((degrees > 0).sum() + 1) / ((degrees == 0).sum() + 1))
        costs = _BRANCH * (np.arange(self._onward.shape[-1] + 2) - 2.0).clip(0)
        costs[1] = np.clip(joining, 0, _LOOSE_END)
        return np.asarray(costs)

    def urged(self, odds: Floats, costs: Floats) -> Floats:
        """`[hexside, end]`: the evidence for a line, from the others that meet it there."""
        others = np.vstack([odds, (0, 0)])[self._onward, self._ends]  # a line may leave the map
        gains = np.sort(others, axis=-1)[..., ::-1].cumsum(axis=-1)
        goes_on = (others - _HAIRPIN * self._sharp).max(axis=-1)
        with_it = np.maximum((gains - costs[2:])[..., 1:].max(axis=-1), goes_on.clip(-costs[1]))
        return np.asarray(with_it - (gains - costs[1:-1]).max(axis=-1).clip(0))

    def stretches(self, found: Mask, starts: Mask, steps: int) -> Mask:
        """What is reached from `starts` by following what is found, as far as any branch."""
        plain = found[:, None] & (self._degrees(found) == 1)
        for _ in range(steps):
            starts = starts | (plain & (self._degrees(starts & found) == 1)).any(axis=-1)
        return starts

    def sizes(self, found: Mask) -> NDArray[np.int64]:
        """How many hexsides each one that is found is joined up with, by no sharp turn."""
        one, *way = np.nonzero(found[:, None, None] & np.append(found, False)[self._onward] & ~self._sharp)
        links = coo_array((np.ones(len(one)), (one, self._onward[one, *way])), shape=(len(found),) * 2)
        networks = connected_components(links, directed=False)[1]
        return np.asarray(np.bincount(networks)[networks] * found)

    def tangled(self, found: Mask) -> Mask:
        """Where what is found branches at every turn, as a texture does and no line."""
        many = 4 if self._course == "across" else 2
        knots = found & (self._degrees(found) >= many).all(axis=-1)
        return np.asarray(found & (self._degrees(knots).sum(axis=-1) >= many))

    def stubs(self, found: Mask) -> Mask:
        """Where what is found stops, short of the map's edge."""
        return np.asarray(
            found & ((self._degrees(found) == 0) & (self._onward >= 0).all(axis=-1)).any(axis=-1)
        )

    def leads(self, found: Mask, levels: Floats) -> Floats:
        """For the best way on from each loose end, how much better it is than the next best; elsewhere 0."""
        degrees = self._degrees(found)
        ways = self._onward[found[:, None] & (degrees == 0) & (degrees[:, ::-1] > 0)]
        options = np.append(levels, 0)[ways]
        second, best = np.sort(options, axis=-1)[:, -2:].T
        leads = np.zeros(len(levels) + 1)
        np.maximum.at(leads, ways[np.arange(len(ways)), options.argmax(axis=-1)], best - second)
        return leads[:-1]

    def _degrees(self, found: Mask) -> NDArray[np.int64]:
        """`[hexside, end]`: how many others that are found meet it there."""
        return np.asarray(np.append(found, False)[self._onward].sum(axis=-1))
