"""What each plain key of a test asks of a situation. `matching` has those that hold other tests."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import pairwise
from typing import Any

from sim.rules.facts import Situation, Value, side_word

Check = Callable[[Situation], bool]

NAME_SETS: dict[str, Callable[[Situation], frozenset[str]]] = {
    "unit": lambda case: case.unit,
    "side": lambda case: case.unit,
    "enemy": lambda case: case.enemy,
    "hex": lambda case: case.hex.names,
    "region": lambda case: case.hex.regions,
    "from": lambda case: case.origin.names,
    "from_region": lambda case: case.origin.regions,
    "across": lambda case: case.crossing.across,
    "into": lambda case: case.crossing.into,
    "out_of": lambda case: case.crossing.out_of,
}
_OTHER_CHECKS: dict[str, Callable[[Any, Situation], bool]] = {
    "number": lambda wanted, case: all(
        bounds.contain(case.hex.numbers.get(name, 0), case) for name, bounds in wanted.items()
    ),
    "condition": lambda wanted, case: all(
        _is(case.hex.conditions[name], value, case) for name, value in wanted.items()
    ),
    "controlled": lambda wanted, case: case.controlled == wanted,
    "uphill": lambda name, case: case.hex.numbers.get(name, 0) > case.origin.numbers.get(name, 0),
    "downhill": lambda name, case: case.hex.numbers.get(name, 0) < case.origin.numbers.get(name, 0),
    "diagonal": lambda wanted, case: case.crossing.diagonal == wanted,
    "within": lambda wanted, case: case.crossing.within == wanted,
    "attacking_units": lambda bounds, case: bounds.contain(len(case.attackers), None),
    "attacking_hexes": lambda bounds, case: bounds.contain(len(_bearings(case)), None),
    "concentric": lambda wanted, case: _surround(_bearings(case)) == wanted,
}


def _bearings(case: Situation) -> list[int]:
    return sorted({step.bearing for step, _ in case.attackers if step.bearing is not None})


def _surround(bearings: Sequence[int]) -> bool:
    """Whether no gap between them is more than half the circle."""
    return len(bearings) > 1 and all(b - a <= 180 for a, b in pairwise([*bearings, bearings[0] + 360]))


def _is(actual: Value, expected: Any, situation: Situation) -> bool:
    return bool(
        actual == expected if isinstance(expected, int | str) else expected.contain(actual, situation)
    )


def check_of(key: str, value: Any) -> Check:
    if key in NAME_SETS:
        names, present = frozenset(map(side_word, value) if key == "side" else value), NAME_SETS[key]
        return lambda situation: not names.isdisjoint(present(situation))
    return partial(_OTHER_CHECKS[key], value)
