"""Tests inside tests, said in English."""

import pytest

from sim.rules import wording
from sim.rules.matching import Match

HOME = {"source": "unlimited"}


@pytest.mark.parametrize(
    ("tests", "words"),
    [
        (
            [{"in_zone": False, **HOME}, {"in_zone": False, "not": {"count": {"hexes": HOME}}}],
            "the hex is in no enemy zone, and either the hex is one of its side's unlimited supply sources "
            "or there is no unlimited supply source for its side",
        ),
        ([{"not": {"unit": "horse", "hex": "woods"}}], "the unit is not horse, or the hex is not woods"),
        ([{"not": {"not": {"turn": {"at_least": 3}}}}], "the turn is at least 3"),
        ([{"not": {"turn": {"at_least": 3, "at_most": 5}}}], "the turn is less than 3 or more than 5"),
        ([{"not": {"any_attacker": {"across": "river"}}}], "no attacker crosses river"),
        (
            [{"not": {"near": {"of": {"unit": "hq", "engaged": False}, "enemy": True, "at_least": 2}}}],
            "it is within 1 hex of fewer than 2 enemy hq units that are not engaged",
        ),
        ([{"near": {"hexes": 0, "at_most": 0}}], "it shares its hex with no friendly unit"),
        (
            [{"count": {"units": {}, "that_are": "exited", "counts": "strength", "at_least": 9}}],
            "the strength of the exited friendly units is at least 9",
        ),
        ([{"unit": "hq"}, {}], "always"),
        ([{"not": {}}], "never"),
    ],
)
def test_a_denial_goes_down_to_single_clauses(tests, words):
    assert wording.tests_text([Match.model_validate(test) for test in tests]) == words
