"""Telling which steps look the same to some rows, so that they need be judged only once."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence

from sim.rules.facts import Situation
from sim.rules.keys import NAME_SETS
from sim.rules.matching import Match, walk


def ground_tested(tests: Sequence[Match]) -> Callable[[Situation], Hashable]:
    """A function that gives all that these tests can see of a step's two hexes and its hexside."""
    names: dict[str, set[str]] = defaultdict(set)
    for test in walk(tests):
        for key, value in test.given():
            if key in (*NAME_SETS, "number", "condition", "uphill", "downhill"):
                names[key].update([value] if isinstance(value, str) else value)
    sets = [(NAME_SETS[key], names[key]) for key in NAME_SETS]
    slopes = names["uphill"] | names["downhill"]
    return lambda case: (
        *[present(case) & tested for present, tested in sets if tested],
        *[case.hex.numbers.get(name, 0) for name in names["number"] | slopes],
        *[case.origin.numbers.get(name, 0) for name in slopes],
        *[case.hex.conditions.get(name) for name in names["condition"]],
        case.crossing.diagonal,
    )
