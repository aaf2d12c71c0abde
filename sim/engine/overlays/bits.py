"""Sets of cells as Python integers, in which cell `c` is bit `c`.

On a board game's map one `&` or `|` of these costs a twentieth of numpy's, and they can be keys.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from sim.board.board import Layer
from sim.engine.overlays.control import hexes_where, probes_of
from sim.engine.state.aspects import CONTROL, TERRAIN
from sim.engine.state.position import Position
from sim.paths.cellsets import CellSet
from sim.rules.facts import Words
from sim.rules.matching import Match
from sim.rules.rows import Row

Bits = int
EVERYWHERE: Bits = -1  # only for masking


def bits_of(cells: Layer) -> Bits:
    return int.from_bytes(np.packbits(cells, bitorder="little").tobytes(), "little")


def bits_of_set(cells: CellSet) -> Bits:
    """As in the set, bits past the last cell mean nothing."""
    return int.from_bytes(cells.tobytes(), "little")


def bits_at(cells: Sequence[int]) -> Bits:
    return 1 << cells[0] if len(cells) == 1 else sum([1 << cell for cell in set(cells)])


def set_of(bits: Bits, size: int) -> CellSet:
    return np.frombuffer(bits.to_bytes((size // 64 + 1) * 8, "little"), np.uint64)


def cells_in(bits: Bits) -> NDArray[np.int32]:
    """In ascending order."""
    packed = np.frombuffer(bits.to_bytes((bits.bit_length() + 7) // 8, "little"), np.uint8)
    return np.unpackbits(packed, bitorder="little").view(np.bool_).nonzero()[0].astype(np.int32)


def bits_where(state: Position, side: int, test: Row | Sequence[Match], words: Words, unit: int) -> Bits:
    """`hexes_where`."""
    if not test:
        return EVERYWHERE
    if probes_of(state, test):
        return bits_of(hexes_where(state, side, test, words, unit))
    otherwise, differing = state.cached(TERRAIN, ("bits", id(test), words), _by_control, state, test, words)
    if not differing:
        return otherwise
    return otherwise ^ differing & state.cached(CONTROL, side, lambda: bits_of(state.controllers() == side))


def _by_control(state: Position, test: Row | Sequence[Match], words: Words) -> tuple[Bits, Bits]:
    otherwise, differing = state.terrain.where_by_control(test, words)
    return bits_of(otherwise), 0 if differing is None else bits_of(differing)
