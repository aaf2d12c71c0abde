"""Proof that every record of a ruleset takes effect and is cited.

A case is a probe and the answer that the chart gives. A probe builds a position from a dict, naming the
bundled ruleset, asks one thing, and returns `(answer, explanation)`:

    cases = Cases("some-ruleset")
    cases.add("forest-cost", 2, step, "forest")       # step("forest") answers 2

    @cases.case("stacking", {"0101", "0103"})
    def full_hex(): ...

    @pytest.mark.parametrize("id", cases.ids)
    def test_record(id):
        cases.check(id)

`check` fails unless the record has cases, they give their answers, one of them cites the record's row, and
taking away the record, or any one of its alternatives, exceptions or barred purposes, changes an answer.
"""

from collections import defaultdict
from functools import partial
from unittest.mock import patch

import sim
from sim.formats.rulesetfile import read_rules
from sim.rules.rules import Rules

REFUSED = "refused"


def attempt(probe):
    """A probe that is refused answers REFUSED, and the refusal is its explanation."""
    try:
        return probe()
    except sim.IllegalAction as refusal:
        return REFUSED, refusal


class Cases:
    def __init__(self, ruleset):
        self.rules = read_rules(ruleset)
        self._records = {record.id: (place, record) for place, record in self.rules.records()}
        assert len(self._records) == len(self.rules.records()), "every record needs an id of its own"
        self._cases = defaultdict(list)

    @property
    def ids(self):
        return list(self._records)

    def add(self, id, answer, probe, /, *arguments, **keywords):
        assert id in self._records, f"{self.rules.name} has no record {id!r}"
        self._cases[id].append((answer, partial(probe, *arguments, **keywords)))

    def case(self, id, answer):
        def register(probe):
            self.add(id, answer, probe)
            return probe

        return register

    def check(self, id):
        (place, record), cases = self._records[id], self._cases[id]
        assert cases, f"no case exercises {id}"
        explanations = []
        for expected, probe in cases:
            answer, explanation = attempt(probe)
            assert answer == expected, f"{probe}: {answer!r}, not {expected!r}; {_text(explanation)}"
            explanations.append(_text(explanation))
        assert any(record.row in text for text in explanations), f"{record.row} is not cited: {explanations}"
        for part, stand_in in _lessened(record):
            variant = Rules(_replaced(self.rules.data, place, stand_in), self.rules.document)
            with patch("sim.formats.scenariofile.read_rules", return_value=variant):
                noticed = any(_differs(probe, expected) for expected, probe in cases)
            assert noticed, f"no case of {id} notices the loss of {part}"


def _differs(probe, expected):
    try:
        return attempt(probe)[0] != expected
    except sim.InputError:  # the position cannot even be set up without the rule
        return True


def _text(explanation):
    return "; ".join(map(str, explanation)) if isinstance(explanation, list | tuple) else str(explanation)


def _lessened(record):
    """Each part of a record, with what is left without it."""
    yield "the whole record", None
    for key, fewest in (("when", 1), ("unless", 0), ("bars", 1)):
        parts = getattr(record, key, [])
        for number in range(len(parts)) if len(parts) > fewest else ():
            rest = parts[:number] + parts[number + 1 :]
            yield f"{key}[{number}]", record.model_copy(update={key: rest})


def _replaced(holder, place, record):
    """A copy with another record at that place; for None, with the default or with none."""
    key, *deeper = place
    if isinstance(holder, list):
        item = _replaced(holder[key], deeper, record) if deeper else record
        return [*holder[:key], *([] if item is None else [item]), *holder[key + 1 :]]
    item = _replaced(getattr(holder, key), deeper, record) if deeper else record
    if item is None:
        item = type(holder).model_fields[key].get_default(call_default_factory=True)
    return holder.model_copy(update={key: item})
