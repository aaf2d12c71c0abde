"""The suite's own model of a map. A hex is one bit of an integer, and a set of hexes is their sum.

Tasks are made and solved here, not in the engine, so that no later release can change a seed's tasks.
The tests play each answer through the engine.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property, reduce
from operator import or_

Hex = int
Hexes = int
_GAP = 2  # bits between columns, so that no step wraps round


def each(hexes: Hexes) -> Iterator[Hex]:
    """In the order of their labels."""
    while hexes:
        yield (first := hexes & -hexes)
        hexes ^= first


def first_of(hexes: Hexes) -> Hex:
    return hexes & -hexes


def union(hexes: Iterable[Hexes]) -> Hexes:
    return reduce(or_, hexes, 0)


class Field:
    """Flat hexes, with even-numbered columns set lower. Lay all the `terrain` before asking about moves."""

    def __init__(self, columns: int, rows: int) -> None:
        self.columns, self.rows, self._stride = columns, rows, rows + _GAP
        self.places = {self.hex(c, r): (c, r) for c in range(columns) for r in range(rows)}
        self.all = union(self.places)
        self.terrain: dict[str, Hexes] = defaultdict(int)
        self.railroad: list[Hex] = []
        self._rings: dict[Hexes, list[Hexes]] = {}

    def hex(self, column: int, row: int) -> Hex:
        return 1 << column * self._stride - column // 2 + row

    def label(self, hex: Hex) -> str:
        column, row = self.places[hex]
        return f"{column + 1:02}{row + 1:02}"

    def named(self, label: str) -> Hex:
        return self.hex(int(label[:2]) - 1, int(label[2:]) - 1)

    def box(self, west: int, east: int, north: int = 0, south: int | None = None) -> Hexes:
        """As with a range, `east` and `south` are left out."""
        south = self.rows if south is None else south
        return union(hex for hex, (c, r) in self.places.items() if west <= c < east and north <= r < south)

    def beside(self, hexes: Hexes) -> Hexes:
        """The hexes next to any of these."""
        down, up = hexes | hexes >> 1, hexes | hexes << 1
        return (hexes << 1 | hexes >> 1 | down << self._stride | up >> self._stride) & self.all

    def within(self, hexes: Hexes, steps: int, through: Hexes = -1) -> Hexes:
        for _ in range(steps):
            if (grown := hexes | self.beside(hexes) & through) == hexes:
                break
            hexes = grown
        return hexes

    def joined(self, hexes: Hexes, through: Hexes) -> Hexes:
        return self.within(hexes, len(self.places), through)

    @property
    def bare(self) -> Hexes:
        return self.all & ~union(self.terrain.values())

    @cached_property
    def land(self) -> Hexes:
        return self.all & ~(self.terrain["crags"] | self.terrain["water"])

    @cached_property
    def _stops(self) -> Hexes:
        return self.terrain["bridge"] | self.terrain["goal"]

    def reach(self, here: Hex, move: int, closed: Hexes = 0, zones: Hexes = 0) -> Hexes:
        """Where a march can end, `here` included, stacking aside."""
        woods, going_on = self.terrain["woods"], ~(self._stops | zones)
        unseen = self.land & ~(closed | here)
        found, front, slowed = here, here, 0
        for spent in range(move):
            near = self.beside(front) & unseen
            if not spent and here & zones:
                near &= ~zones
            unseen ^= near
            front, slowed = near & ~woods | slowed, near & woods
            found |= front
            front &= going_on
        return found

    def ripples(self, aims: Hexes, through: Hexes, slow: Hexes, zones: Hexes = 0) -> Iterator[Hexes]:
        """The hexes at each distance from `aims`. A `slow` hex counts twice; no step joins two `zones`."""
        front, slowed, unseen = aims, 0, through & ~aims
        while front or slowed:
            yield front
            near = self.beside(front) & unseen
            if near & zones and front & zones:
                near &= ~zones | self.beside(front & ~zones)
            unseen ^= near
            front, slowed = near & ~slow | slowed, near & slow

    def rings(self, aim: Hexes) -> list[Hexes]:
        """The ripples on an empty map."""
        if aim not in self._rings:
            self._rings[aim] = list(self.ripples(aim, self.land, self.terrain["woods"]))
        return self._rings[aim]

    def distance(self, here: Hex, aim: Hexes) -> int:
        return next((n for n, ring in enumerate(self.rings(aim)) if ring & here), len(self.places))


def nearest(choices: Hexes, rings: Iterable[Hexes], here: Hex) -> Hex:
    """The choice in the innermost ring. A unit stays `here` unless it can do better."""
    for ring in rings:
        if found := ring & choices:
            return here if found & here else found & -found
    return here
