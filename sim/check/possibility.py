"""Whether a row's tests can ever hold, found by trying each fact that they ask about both ways."""

from collections.abc import Callable, Collection, Hashable, Sequence
from typing import Any

from sim.rules.facts import CRIPPLED, DAMAGED, LIMITED_SUPPLY, UNSUPPLIED
from sim.rules.matching import Bounds, Match
from sim.rules.rows import Row
from sim.rules.rules import Rules

_MOST_TRIES = 2000
_KINDS = {
    "hex": "hexes", "from": "hexes", "across": "hexsides", "into": "hexsides", "out_of": "hexsides",
    "region": "regions", "from_region": "regions",
}  # fmt: skip

Missing = Collection[tuple[str, str]]
"""Things that are nowhere: "hexes", "hexsides" or "regions", and a name."""


def can_apply(row: Row, rules: Rules, despite: Sequence[Row] = (), missing: Missing = ()) -> bool:
    """Whether the row can apply where none of `despite` does. In doubt, it can."""
    return _is_possible(
        lambda world: world.applies(row) and not any(map(world.applies, despite)), rules, missing
    )


def _is_possible(question: Callable[["_World"], bool], rules: Rules, missing: Missing) -> bool:
    worlds = [_World(rules, type, missing, {}) for type in rules.data.types]
    for _ in range(_MOST_TRIES):
        if not worlds:
            return False
        world = worlds.pop()
        if question(world):
            return True
        worlds += world.alternatives()
    return True


class _World:
    """A unit of one type, and the facts supposed so far. Facts count as independent of one another."""

    def __init__(self, rules: Rules, type: str, missing: Missing, facts: dict[Hashable, bool]) -> None:
        self._rules, self._type, self._missing, self._facts = rules, type, missing, facts
        self._given = len(facts)

    def alternatives(self) -> list["_World"]:
        """For each fact that was taken to be false, the world that first differs there."""
        facts = list(self._facts.items())
        return [
            _World(self._rules, self._type, self._missing, {**dict(facts[:count]), facts[count][0]: True})
            for count in reversed(range(self._given, len(facts)))
        ]

    def applies(self, row: Row) -> bool:
        return (not row.when or self._any(row.when)) and not self._any(row.unless)

    def _any(self, tests: Sequence[Match]) -> bool:
        return any(all(self._holds(key, value) for key, value in test.given()) for test in tests)

    def _fact(self, *fact: Hashable) -> bool:
        return self._facts.setdefault(fact, False)

    def _holds(self, key: str, value: Any) -> bool:
        if key == "unit":
            return any(map(self._is, value))
        if key in _KINDS:
            found = [name for name in self._features(key, value) if (_KINDS[key], name) not in self._missing]
            return any(self._fact(key, name) for name in found)
        if key == "not":
            return not self._any(value)
        if key == "all":
            return all(self._any([test]) for test in value)
        if key in ("any_attacker", "all_attackers") and value:
            possible = _is_possible(lambda attacker: attacker._any(value), self._rules, self._missing)
            return possible and self._fact(key, repr(value))
        if isinstance(value, dict):
            return all(self._has_value(key, name, wanted) for name, wanted in value.items())
        return self._fact(key) == value if isinstance(value, bool) else self._fact(key, repr(value))

    def _features(self, key: str, names: list[str]) -> list[str]:
        """A tag stands for the features that have it."""
        rules, kind = self._rules, _KINDS[key]
        if kind == "regions":
            return names
        named = rules.hexes_named(names) if kind == "hexes" else rules.hexsides_named(names)
        return named + [name for name in names if name in rules.data.derived]

    def _is(self, word: str) -> bool:
        data = self._rules.data
        if word in self._rules.type_words(self._type):
            return True
        if word in (UNSUPPLIED, LIMITED_SUPPLY) and data.supply is None:
            return False
        if word in (DAMAGED, CRIPPLED) and data.types[self._type].hits == 1:
            return False
        is_fixed = word in data.types or any(word in type.tags for type in data.types.values())
        return (word in data.traits or not is_fixed) and self._fact("unit", word)

    def _has_value(self, key: str, name: str, wanted: object) -> bool:
        if isinstance(wanted, bool):
            return self._fact(key, name) == wanted
        if isinstance(wanted, Bounds) and wanted.at_least is not None and wanted.at_most is not None:
            return wanted.at_least <= wanted.at_most and self._fact(key, name, repr(wanted))
        return self._fact(key, name, repr(wanted))
