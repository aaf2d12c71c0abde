"""The index of rows against putting a situation to every row."""

import random

import pytest

from sim.rules.facts import Crossing, HexFacts, Situation
from sim.rules.row_index import RowIndex
from sim.rules.rows import Row

NAMES = list("abcdefgh")


def random_test(dice, depth=0):
    test = {key: dice.sample(NAMES, 2) for key in dice.sample(["hex", "from", "across", "unit", "side"], 2)}
    if depth == 0 and dice.random() < 0.4:
        return {dice.choice(["all", "not"]): [random_test(dice, 1)]}
    return test


@pytest.mark.parametrize("seed", range(5))
def test_it_passes_over_only_rows_that_do_not_apply(seed):
    dice = random.Random(seed)
    whens = [[random_test(dice) for _ in range(dice.randrange(3))] for _ in range(40)]
    rows = [Row.model_validate({"row": str(number), "when": when}) for number, when in enumerate(whens)]
    index = RowIndex(rows)
    for _ in range(40):
        unit, here, origin, across = (frozenset(dice.sample(NAMES, 2)) for _ in range(4))
        case = Situation(
            unit | {f"side:{dice.choice(NAMES)}"}, HexFacts(here), HexFacts(origin), Crossing(across)
        )
        found = index.candidates(case)
        assert len(found) < len(rows)
        assert [row for row in found if row.applies(case)] == [row for row in rows if row.applies(case)]
