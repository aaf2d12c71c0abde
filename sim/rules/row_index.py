"""Finding the rows that could apply to a situation, without putting it to every row."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Generic, TypeVar

from sim.rules.facts import Situation, side_word
from sim.rules.keys import NAME_SETS
from sim.rules.matching import Match
from sim.rules.rows import Row

AnyRow = TypeVar("AnyRow", bound=Row)
Need = list[tuple[str, str]]
"""Keys of a test, each with a name. A situation must have one of them."""
_FEW_ROWS = 8


class RowIndex(Generic[AnyRow]):
    """Files each test in a row's `when` under the rarest names that it needs."""

    def __init__(self, rows: Sequence[AnyRow]) -> None:
        self.rows = rows
        self._unfiled: list[int] = []
        self._filed: dict[str, dict[str, list[int]]] = {}
        if len(rows) <= _FEW_ROWS:
            return
        needs = [[list(_needs(test)) for test in row.when] for row in rows]
        uses = Counter(name for tests in needs for test in tests for need in test for name in need)
        for position, tests in enumerate(needs):
            if not (tests and all(tests)):
                self._unfiled.append(position)
                continue
            for test in tests:
                for key, name in min(test, key=lambda need: sum(uses[name] for name in need)):
                    self._filed.setdefault(key, {}).setdefault(name, []).append(position)

    def candidates(self, situation: Situation) -> Sequence[AnyRow]:
        """In their order, all the rows whose `when` holds, and perhaps others."""
        if not self._filed:
            return self.rows
        found = set(self._unfiled)
        for key, by_name in self._filed.items():
            for name in NAME_SETS[key](situation):
                found.update(by_name.get(name, ()))
        return [self.rows[position] for position in sorted(found)]


def _needs(test: Match) -> Iterator[Need]:
    for key, value in test.given():
        if key in NAME_SETS:
            yield [(key, side_word(name) if key == "side" else name) for name in value]
        elif key == "all":
            for inner in value:
                yield from _needs(inner)
