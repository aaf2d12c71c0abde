"""From a self-contained document to `Rules`, finding as many of its faults as can be found at once."""

import re
from collections.abc import Mapping
from typing import Any

from sim.core.report import Place, Report
from sim.core.salvage import salvage
from sim.core.schema import parse
from sim.rules.facts import HexFacts, Situation
from sim.rules.rules import Rules
from sim.rules.schema import Ruleset
from sim.rules.validation import check_names

_VOCABULARY = (
    "phases", "conditions", "side_values", "open_ground", "hexes", "hexsides", "numbers", "derived", "types",
    "traits", "statuses", "dice",
)  # fmt: skip
_FIRST_NAME = re.compile(r"'([^']*)'|\[(\w+)\]")


def build_rules(document: Mapping[str, Any], report: Report) -> Rules | None:
    """Faults go in the report. Faulty rules are still given if their names can check a scenario's."""
    data = parse(Ruleset, document, report)
    if data is None:
        return _salvaged(document, report)
    rules = Rules(data, document)
    check_names(rules, report)
    if not report.problems:
        _warn_of_free_steps(rules, report)
    return rules


def _salvaged(document: Mapping[str, Any], report: Report) -> Rules | None:
    left = salvage(Ruleset, document, report)
    if left is None:
        return None
    rules, faults_before = Rules(left.data, document), len(report.problems)
    check_names(rules, left.report)
    # A name that is unknown only because its declaration was dropped is no second fault.
    report.problems[faults_before:] = [
        problem
        for problem in report.problems[faults_before:]
        if not _follows(problem.cause, left.dropped, left.words)
    ]
    return None if any(len(place) <= 2 and _takes_names_away(place) for place in left.dropped) else rules


def _follows(cause: str, dropped: list[Place], words: set[str]) -> bool:
    name = _FIRST_NAME.search(cause)
    return name is not None and (name[1] or name[2]) in words and any(map(_takes_names_away, dropped))


def _takes_names_away(place: Place) -> bool:
    return len(place) == 1 or place[0] in (*_VOCABULARY, "totals") or place[:2] == ("table", "results")


def _warn_of_free_steps(rules: Rules, report: Report) -> None:
    data = rules.data
    conditions = {name: condition.default for name, condition in data.conditions.items()}
    tags = data.hexes[data.open_ground].tags if data.open_ground in data.hexes else []
    ground = HexFacts(frozenset({data.open_ground, *tags}), conditions=conditions)
    steps = {name: Situation(rules.type_words(name), ground, ground) for name in data.types}
    free = [
        name
        for name, step in steps.items()
        if data.types[name].move and rules.bans["move"].allow(step) and not any(rules.move.evaluate(step))
    ]
    if free:
        report.warn(
            f"a step into {data.open_ground} costs {', '.join(free)} nothing; "
            "give it a cost in the chart, or add a [[move]] row with `add = 1`",
            "move",
        )
