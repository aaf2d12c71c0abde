"""The hexes that a straight line between two centres passes, found exactly."""

from collections import defaultdict
from fractions import Fraction
from functools import lru_cache

Offset = tuple[int, int]
"""Axial: lines across, and steps along."""
_HEX_CORNERS = ((0, 2), (1, 1), (1, -1), (0, -2), (-1, -1), (-1, 1))
_SQUARE_CORNERS = ((1, 1), (1, -1), (-1, -1), (-1, 1))


@lru_cache(maxsize=4096)
def straight_line(across: int, along: int, square: bool) -> tuple[tuple[Fraction, tuple[Offset, ...]], ...]:
    """From (0, 0) to an offset, both included: how far along each stage is, and its hex or its two.

    A stage has two where the line runs along their common side. Touching a corner does not count.
    """

    def centre(a: int, b: int) -> tuple[int, int]:  # in a stretched plane where every corner is whole
        return (2 * b, 2 * a) if square else (2 * b + a, 3 * a)

    end_x, end_y = centre(across, along)
    weight = 1 if square else 3  # undoes the stretch
    stages: dict[Fraction, list[Offset]] = defaultdict(list)
    for a in range(min(across, 0) - 1, max(across, 0) + 2):
        middle = along * a // across if across else 0
        spread = abs(along) // max(abs(across), 1) + 2
        for b in range(middle - spread, middle + spread + 1):
            x, y = centre(a, b)
            sides = [
                (x + dx) * end_y - (y + dy) * end_x
                for dx, dy in (_SQUARE_CORNERS if square else _HEX_CORNERS)
            ]
            share = Fraction(weight * x * end_x + y * end_y, weight * end_x**2 + end_y**2 or 1)
            if 0 <= share <= 1 and (min(sides) < 0 < max(sides) or sides.count(0) == 2):
                stages[share].append((a, b))
    return tuple((share, tuple(stages[share])) for share in sorted(stages)) or ((Fraction(0), ((0, 0),)),)
