"""The least loss at which units can pay the strength and the steps that a result asks."""

from collections import Counter
from collections.abc import Iterator
from fractions import Fraction
from math import lcm

import numpy as np

from sim.core.numbers import simplest
from sim.rules.facts import Exact

Ways = Counter[tuple[tuple[Exact, int, Exact], ...]]
"""How many units have each choice of payments. A payment is strength paid, steps paid, and the loss."""
_Choice = list[tuple[int, int, int]]
_WORTH_A_TABLE, _LARGEST_TABLE = 8, 1_000_000  # choices; debts
_NO_WAY = 1 << 61


def cheapest_payment(ways: Ways, owed: Exact, steps: int) -> Exact | None:
    """None if they cannot pay."""
    parts = lcm(owed.denominator, *(n.denominator for each in ways for way in each for n in way))
    choices, debt = list(_choices(ways, parts)), int(owed * parts)
    suits_a_table = (
        len(choices) >= _WORTH_A_TABLE
        and (debt + 1) * (steps + 1) <= _LARGEST_TABLE
        and sum(loss for choice in choices for _, _, loss in choice) < _NO_WAY
    )
    least = (_over_all_debts if suits_a_table else _over_debts_met)(choices, debt, steps)
    return None if least is None else simplest(Fraction(least, parts))


def _choices(ways: Ways, parts: int) -> Iterator[_Choice]:
    """In whole numbers. Like units that can pay in only one way go in bundles of 1, 2, 4..."""
    for each, count in ways.items():
        payments, bundle = [(int(paid * parts), steps, int(loss * parts)) for paid, steps, loss in each], 1
        while count:
            times = min(bundle, count) if len(each) == 1 else 1
            count, bundle = count - times, bundle * 2
            yield [(paid * times, steps * times, loss * times) for paid, steps, loss in payments]


def _over_debts_met(choices: list[_Choice], owed: int, steps: int) -> int | None:
    least = {(owed, steps): 0}  # by what is still owed
    for choice in choices:
        before = list(least.items())
        for paid, lost, cost in choice:
            for (still, steps_still), loss in before:
                key = (max(still - paid, 0), max(steps_still - lost, 0))
                if key not in least or loss + cost < least[key]:
                    least[key] = loss + cost
    return least.get((0, 0))


def _over_all_debts(choices: list[_Choice], owed: int, steps: int) -> int | None:
    least = np.full((steps + 1, owed + 1), _NO_WAY, np.int64)  # of paying at least so much
    least[0, 0] = 0
    for choice in choices:
        before = least
        for paid, lost, cost in choice:
            rest = before.take(np.arange(-lost, steps + 1 - lost), axis=0, mode="clip")
            paid = min(paid, owed)
            rest = np.hstack([rest[:, :1].repeat(paid, axis=1), rest[:, : owed + 1 - paid]])
            least = np.minimum(least, rest + cost)
    return int(least[-1, -1]) if least[-1, -1] < _NO_WAY else None
