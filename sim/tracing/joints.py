"""How hexsides join into lines: at corners for a river, and in hexes for a road."""

from typing import Literal

import numpy as np
from numpy.typing import NDArray

from sim.board import Board
from sim.board.image import Floats

Course = Literal["along", "across"]
"""A river runs along a hexside, and a road across it."""
Mask = NDArray[np.bool_]

_JOINED = 0.1  # what a hexside gains for each end at which the line goes on, and loses for each loose end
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
        self._course = course

    def joined(self, margins: Floats) -> Floats:
        """Lines seldom have a gap of one hexside, or a length of one."""
        goes_on = np.where((self._onward < 0).all(axis=-1), 0.5, self._degrees(margins > 0) > 0)
        if self._course == "across":  # a road near a corner shows on the corner's third side too
            others = np.append(margins, -1)[self._corners].min(axis=-1).max(axis=-1)
            margins = margins - _CUTS_CORNER * (others > np.maximum(margins, 0))
        return np.asarray(margins + _JOINED * (goes_on.sum(axis=-1) - 1))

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
