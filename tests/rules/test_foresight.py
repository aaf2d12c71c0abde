"""What is foreseen of a row from some of the facts, against trying all the others."""

import random
from itertools import product

from sim.rules.facts import HexFacts, Situation
from sim.rules.foresight import may_apply
from sim.rules.rows import Row

LEAVES = [{"unit": "armor"}, {"hex": "woods"}, {"controlled": True}, {"condition": {"mud": True}}]


def some_tests(dice, depth=2):
    def one():
        test = {key: value for leaf in dice.sample(LEAVES, dice.randint(1, 2)) for key, value in leaf.items()}
        return test | (
            {dice.choice(["all", "not"]): some_tests(dice, depth - 1)}
            if depth and dice.random() < 0.5
            else {}
        )

    return [one() for _ in range(dice.randint(1, 2))]


def case(armor, woods, controlled, mud=None):
    hex = HexFacts(frozenset(["woods"] * woods), conditions={} if mud is None else {"mud": mud})
    return Situation(frozenset(["armor"] * armor), hex, controlled=controlled)


def test_a_row_is_ruled_out_only_if_it_cannot_apply_and_always_if_all_is_known():
    dice, ruled_out = random.Random(1), 0
    for _ in range(200):
        row = Row.model_validate({"row": "Row", "when": some_tests(dice), "unless": some_tests(dice)})
        for facts in product([False, True], repeat=4):
            applies = row.applies(case(*facts))
            assert may_apply(row, case(*facts), ("unit", "hex", "controlled")) == applies
            foreseen = may_apply(row, case(facts[0], False, False), ("unit",))
            assert foreseen or not applies
            ruled_out += not foreseen
    assert ruled_out > 100
