import random
from collections import Counter
from fractions import Fraction
from itertools import product

import pytest

from sim.engine.combat import knapsack


@pytest.mark.parametrize("worth_a_table", [0, 100])
def test_it_finds_what_trying_every_payment_finds(monkeypatch, worth_a_table):
    monkeypatch.setattr(knapsack, "_WORTH_A_TABLE", worth_a_table)
    dice, answers = random.Random(1), set()

    def payment():
        return Fraction(dice.randint(0, 9), dice.choice([1, 2])), dice.randint(0, 2), dice.randint(0, 9)

    for _ in range(150):
        kinds = [tuple(payment() for _ in range(dice.choice([0, 1, 1, 2]))) for _ in range(3)]
        units, owed, steps = dice.choices(kinds, k=5), dice.randint(0, 15), dice.randint(0, 3)
        totals = [map(sum, zip(*way, strict=True)) for way in product(*([(0, 0, 0), *u] for u in units))]
        least = min((loss for paid, lost, loss in totals if paid >= owed and lost >= steps), default=None)
        assert knapsack.cheapest_payment(Counter(units), owed, steps) == least
        answers.add(least)
    assert {None, 0} < answers


def test_strengths_too_large_for_a_table_are_exact():
    ways = Counter({((10**20 + n, 0, 10**20 + n),): 1 for n in range(10)})
    assert knapsack.cheapest_payment(ways, 2 * 10**20 + 2, 0) == 2 * 10**20 + 2
    assert knapsack.cheapest_payment(ways, 1, 0) == 10**20
