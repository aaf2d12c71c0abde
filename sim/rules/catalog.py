"""The distinct kinds of hex, hexside and step met in a scenario, each judged by the rules only once."""

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from functools import cache, partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sim.core.errors import InputError
from sim.paths import CLOSED
from sim.rules.facts import NOWHERE, Crossing, HexFacts, Situation, Value, Words
from sim.rules.ground import ground_tested
from sim.rules.matching import Match
from sim.rules.rows import Purpose, Row
from sim.rules.rules import Rules, words_tested

NO_STEP = 0
_HOSTILE: tuple[Purpose, ...] = ("attack", "attrition", "occupy")
_HALTS = 1 << 16
Step = tuple[int, int, int]
"""The kinds of the hex left, the hexside and the hex entered."""


class Catalog:
    """Kinds are numbered as they are met and never renumbered, so all of a scenario's turns share them."""

    def __init__(self, rules: Rules, ticks_per_point: int) -> None:
        self.rules = rules
        self.ticks_per_point = ticks_per_point
        self.hexes: list[HexFacts] = []
        self.crossings: list[Crossing] = []
        self.steps: list[Step] = [(0, 0, 0)]  # the first stands for NO_STEP
        self.cost_classes: list[tuple[Words, int, int]] = []
        self.has_whole_steps = any(row.whole for row in rules.move.rows)
        moving: list[Row] = [*rules.move.rows, *rules.bans["move"].rows]
        self._movement_words = words_tested(moving)
        self._march_tests = [test for row in moving for test in row.tests]
        self.battle_steps = [NO_STEP]  # one step kind for each kind of battleground
        bans = [row for purpose in _HOSTILE for row in rules.bans[purpose].rows]
        self._battle_tests = rules.combat_tests + [test for row in bans for test in row.tests]
        self._numbers: dict[Hashable, int] = {}
        self._tables: dict[Hashable, NDArray[Any]] = {}

    def hex_kind(
        self,
        names: frozenset[str],
        regions: frozenset[str],
        numbers: Mapping[str, int],
        conditions: Mapping[str, Value],
    ) -> int:
        key = (names, regions, frozenset(numbers.items()), frozenset(conditions.items()))
        return self._number(("hex", key), self.hexes, HexFacts(names, regions, numbers, conditions))

    def crossing_kind(self, crossing: Crossing) -> int:
        return self._number(("crossing", crossing), self.crossings, crossing)

    def step_kind(self, step: Step) -> int:
        return self._number(("step", step), self.steps, step)

    def cost_class(self, words: Words, allowance: int = 0, dearest: int = CLOSED) -> int:
        """Units that no movement row tells apart share a class. A whole-allowance step tells MP apart.

        Steps of more than `dearest` ticks are closed to it, or cost just that if there is a minimum move.
        """
        key = (words & self._movement_words, allowance if self.has_whole_steps else 0, dearest)
        return self._number(("class", key), self.cost_classes, key)

    def situation(self, words: Words, step_kind: int, controlled: bool = False) -> Situation:
        origin, crossing, target = self.steps[step_kind]
        return Situation(words, self.hexes[target], self.hexes[origin], self.crossings[crossing], controlled)

    def by_step(
        self, key: Hashable, tests: Sequence[Match], judge: Callable[[int], Any], dtype: Any, no_step: Any
    ) -> NDArray[Any]:
        """`judge` of every step kind, kept under `key`. It sees one of those that look alike to `tests`."""
        table = self._tables.get(("step", key))
        if table is None or len(table) < len(self.steps):
            firsts, once = self._firsts_alike(tests), cache(judge)
            table = self._table(
                ("step", key), len(firsts), lambda kind: once(firsts[kind]) if kind else no_step, dtype
            )
        return table

    def _firsts_alike(self, tests: Sequence[Match]) -> list[int]:
        """For each step kind, the first that the tests do not tell apart from it."""
        seen, firsts = ground_tested(tests), dict[Hashable, int]()
        left = _numbered(seen(Situation(Words(), NOWHERE, hex)) for hex in self.hexes)
        crossed = _numbered(seen(Situation(Words(), NOWHERE, crossing=each)) for each in self.crossings)
        entered = _numbered(seen(Situation(Words(), hex)) for hex in self.hexes)
        steps = enumerate(self.steps[1:], 1)
        return [NO_STEP, *[firsts.setdefault((left[a], crossed[b], entered[c]), k) for k, (a, b, c) in steps]]

    def by_hex(self, key: Hashable, judge: Callable[[HexFacts], Any], dtype: Any) -> NDArray[Any]:
        return self._table(("hex", key), len(self.hexes), lambda kind: judge(self.hexes[kind]), dtype)

    def battlegrounds(self) -> NDArray[np.int32]:
        """For each step kind, a number that it shares with all that no combat row tells apart from it."""
        return self.by_step("battleground", self._battle_tests, self._battleground, np.int32, NO_STEP)

    def _battleground(self, kind: int) -> int:
        return self._number(("battleground", kind), self.battle_steps, kind)

    def step_costs(self, cost_class: int) -> tuple[NDArray[np.uint16], NDArray[np.bool_]]:
        """For each step kind, its ticks and whether it ends the move."""
        price = partial(self._cost, cost_class)
        packed = self.by_step(("cost", cost_class), self._march_tests, price, np.uint32, CLOSED)
        return packed.astype(np.uint16), packed >= _HALTS

    def _cost(self, cost_class: int, step_kind: int) -> int:
        words, allowance, dearest = self.cost_classes[cost_class]
        situation = self.situation(words, step_kind)
        if not self.rules.bans["move"].allow(situation):
            return CLOSED
        cost, stop, whole = self.rules.move.evaluate(situation)
        ticks = max(allowance, 1) if whole else int(cost * self.ticks_per_point)
        if ticks >= CLOSED:
            raise InputError.of(
                f"a step of {cost} MP is {ticks:,} ticks at {self.ticks_per_point:,} to the MP, and the "
                f"limit is {CLOSED - 1:,}; use smaller costs or simpler fractions",
                self.rules.name,
                "move",
            )
        if ticks > dearest and not (dearest and self.rules.data.minimum_move):
            return CLOSED
        return min(ticks, dearest) + _HALTS * stop

    def _table(self, key: Hashable, size: int, judge: Callable[[int], Any], dtype: Any) -> NDArray[Any]:
        table = self._tables.get(key)
        if table is None or len(table) < size:
            done = [] if table is None else table.tolist()
            table = self._tables[key] = np.array(
                done + [judge(kind) for kind in range(len(done), size)], dtype
            )
        return table

    def _number(self, key: Hashable, kinds: list[Any], kind: object) -> int:
        if key not in self._numbers:
            self._numbers[key] = len(kinds)
            kinds.append(kind)
        return self._numbers[key]


def _numbered(sights: Iterable[Hashable]) -> list[int]:
    numbers: dict[Hashable, int] = {}
    return [numbers.setdefault(sight, len(numbers)) for sight in sights]
