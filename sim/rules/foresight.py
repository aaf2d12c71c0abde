"""Whether a test could hold, when only some of the facts are known."""

from collections.abc import Collection, Sequence

from sim.rules.facts import Situation
from sim.rules.keys import check_of
from sim.rules.matching import Match
from sim.rules.rows import Row

ABOUT_THE_COUNTER = "unit", "side"
_NO, _PERHAPS, _YES = range(3)


def may_hold(tests: Sequence[Match], case: Situation, known: Collection[str]) -> bool:
    """`case` answers the keys that are `known`, and tests of whichever conditions its hex lists."""
    return not tests or _any(tests, case, known) != _NO


def may_apply(row: Row, case: Situation, known: Collection[str]) -> bool:
    return may_hold(row.when, case, known) and _any(row.unless, case, known) != _YES


def _any(tests: Sequence[Match], case: Situation, known: Collection[str]) -> int:
    return max([_verdict(test, case, known) for test in tests], default=_NO)


def _verdict(test: Match, case: Situation, known: Collection[str]) -> int:
    verdicts, probes = [_YES], {probe.key: probe for probe in test.own_probes}
    for key, value in test.given():
        if key == "all":
            verdicts += [_verdict(each, case, known) for each in value]
        elif key == "not":
            verdicts.append(_YES - _any(value, case, known))
        elif key == "condition":
            verdicts += [
                _YES * check_of(key, {name: wanted})(case) if name in case.hex.conditions else _PERHAPS
                for name, wanted in value.items()
            ]
        elif key not in known:
            verdicts.append(_PERHAPS)
        else:
            verdicts.append(
                _YES
                * (case.probe(probes[key]) if key in probes and case.probe else check_of(key, value)(case))
            )
    return min(verdicts)
