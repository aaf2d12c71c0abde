"""Drawing terrain by lot."""

import random
from collections.abc import Sequence
from typing import TypeVar

from sim.study.suite2.field import Field, Hex, Hexes, each, union

T = TypeVar("T")


class Unfit(Exception):
    """The draw makes no task of its kind, so another is drawn."""


class Lots:
    """Built on `random()` alone, the one stream that Python keeps the same in every version."""

    def __init__(self, seed: str) -> None:
        self._chance = random.Random(seed)

    def below(self, limit: int) -> int:
        return int(self._chance.random() * limit)

    def choice(self, things: Sequence[T]) -> T:
        if not things:
            raise Unfit
        return things[self.below(len(things))]

    def hex(self, hexes: Hexes) -> Hex:
        return self.choice(list(each(hexes)))

    def hexes(self, field: Field, hexes: Hexes, count: int, apart: int = 1) -> list[Hex]:
        drawn = []
        for _ in range(count):
            drawn.append(self.hex(hexes))
            hexes &= ~field.within(drawn[-1], apart - 1)
        return drawn


def scatter(field: Field, lots: Lots, feature: str, percent: int, spared: Hexes = 0) -> None:
    """In clumps, on bare ground."""
    bare, wanted, laid = field.bare & ~spared, len(field.places) * percent // 100, 0
    while laid.bit_count() < wanted:
        clump = lots.hex(bare & ~laid)
        for _ in range(1 + lots.below(4)):
            clump |= lots.hex(field.beside(clump) & bare | clump)
        laid |= clump
    field.terrain[feature] |= laid


def barrier(field: Field, lots: Lots, column: int) -> list[Hexes]:
    """Row by row, an unbroken line from north to south that wanders about a column."""
    parts, at = [], column
    for row in range(field.rows):
        parts.append(field.hex(at, row))
        if lots.below(3) == 0:
            at = column + lots.below(2) if at == column else column
            parts[-1] |= field.hex(at, row)
    return parts


def ridge(field: Field, lots: Lots, column: int, gaps: int) -> list[Hexes]:
    """Crags from edge to edge, but for gaps of one to three hexes, which it returns."""
    line = field.box(column, column + 1)
    middles = lots.hexes(field, line, gaps, apart=3)
    openings = []
    for middle in middles:
        sides = union(hex for hex in each(field.beside(middle) & line) if lots.below(2))
        openings.append(middle | sides)
    field.terrain["crags"] |= line & ~union(openings)
    return middles


def goals(field: Field, lots: Lots, area: Hexes, count: int, apart: int = 2) -> dict[Hex, int]:
    """Each worth from 1 to 3 points."""
    drawn = lots.hexes(field, area & field.bare, count, apart)
    field.terrain["goal"] |= union(drawn)
    return {hex: 1 + lots.below(3) for hex in drawn}
