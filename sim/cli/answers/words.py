"""Phrases that several answers use."""

from collections.abc import Sequence
from fractions import Fraction

from sim.engine import hex_name
from sim.game.questions import Questions, position_of


def listed(names: Sequence[str], most: int | None = None) -> str:
    rest = 0 if most is None or len(names) <= most + 1 else len(names) - most
    return ", ".join(names[: len(names) - rest]) + (f" and {rest:,} more" if rest else "")


def figure(number: Fraction | int | str) -> str:
    """Exact, and as a player would write it: 2, 1/3, 2 1/3."""
    whole, part = divmod(Fraction(number), 1)
    return f"{whole} {part}" if whole > 0 and part else str(number)


def points(number: Fraction | int | str) -> str:
    """As a decimal, where a short one is exact."""
    exact = Fraction(number)
    return f"{float(exact):.12g}" if (exact * 100).denominator == 1 else figure(exact)


def place(source: Questions, label: str) -> str:
    """A label, with the place there if it has a name."""
    state = position_of(source)
    return hex_name(state, state.scenario.board.cell(label))


def introduced(source: Questions, id: str) -> str:
    unit = source.units[id]
    name = f"{unit.name}, " if unit.name and unit.name != id else ""
    return f"{id} ({name}{unit.side} {unit.type}) in {place(source, unit.at)}"
