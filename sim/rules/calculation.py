"""The one evaluator: a section's rows, combined into a number, with reasons on request."""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

from sim.core.numbers import simplest
from sim.core.reasons import Reason
from sim.rules.facts import Exact, Situation
from sim.rules.matching import any_holds, matches, probes_in, reads_control, walk
from sim.rules.row_index import RowIndex
from sim.rules.rows import Ban, Group, Modifier, Purpose, Total

DEFAULT_GROUPS = (
    Group(name="add", combine="sum"),
    Group(name="multiply", combine="product"),
    Group(name="set", combine="lowest"),
)
_COMBINE: dict[str, Callable[[list[Exact]], Exact]] = {
    "sum": sum,
    "product": math.prod,
    "highest": max,
    "lowest": min,
}


def groups_of(total: Total) -> list[Group]:
    """The declared groups, then the default ones that they do not redefine."""
    declared = {group.name for group in total.groups}
    return [*total.groups, *(group for group in DEFAULT_GROUPS if group.name not in declared)]


class Outcome(NamedTuple):
    value: Exact
    stop: bool = False
    whole: bool = False


class Calculation:
    """`wording` turns a signed or multiplied amount into an effect, such as "{} MP"."""

    def __init__(self, rows: Sequence[Modifier], total: Total, wording: str, start: int, minimum: int | None):
        self.rows = tuple(rows)
        self.probes = probes_in(test for row in rows for test in row.tests)
        self._total = total
        self._wording = wording
        self._start = start if total.start is None else simplest(total.start)
        self._minimum = minimum if total.minimum is None else total.minimum
        self._switches = RowIndex([row for row in rows if row.stop or row.whole])
        numeric = [row for row in rows if not (row.stop or row.whole)]
        members = [
            (group.combine, [row for row in numeric if (row.group or row.effect) == group.name])
            for group in groups_of(total)
        ]
        self._groups = [(combine, RowIndex(group)) for combine, group in members if group]

    def evaluate(
        self, situation: Situation, start: Exact | None = None, reasons: list[Reason] | None = None
    ) -> Outcome:
        value = self._start if start is None else start
        cited: list[Reason] = []
        for combine, group in self._groups:
            raised = [row for row in group.candidates(situation) if matches(row.when, situation)]
            if not raised:
                continue
            applying = [row for row in raised if not any_holds(row.unless, situation)]
            counted = [row for row in applying if not row.otherwise] or applying
            if counted:
                amount = _COMBINE[combine]([row.amount(situation.isolated) for row in counted])
                effect = group.rows[0].effect
                value = (
                    value + amount if effect == "add" else value * amount if effect == "multiply" else amount
                )
                if effect == "set":
                    cited.clear()
            if reasons is not None:
                cited += self._explain(situation, combine, raised, counted)
        if self._minimum is not None and value < self._minimum:
            value = self._minimum
            cited.append(Reason(self._total.minimum_row, f"never below {value}", "chart"))
        switches = [row for row in self._switches.candidates(situation) if row.applies(situation)]
        if reasons is not None:
            reasons += cited + [row.reason(self.effect_text(row)) for row in switches]
        return Outcome(simplest(value), any(row.stop for row in switches), any(row.whole for row in switches))

    def effect_text(self, row: Modifier, isolated: int = 1) -> str:
        if row.stop or row.whole:
            return "ends the move" if row.stop else "takes the whole allowance"
        amount = row.amount(isolated)
        if row.effect == "add":
            return self._wording.format(f"+{amount}" if amount >= 0 else amount)
        return self._wording.format(f"×{amount}" if row.effect == "multiply" else amount)

    def denominator(self, start_denominator: int = 1) -> int:
        """A number that makes every possible result whole."""
        result = math.lcm(start_denominator, self._start.denominator)
        for combine, group in self._groups:
            rows = group.rows
            parts = [row.amount().denominator for row in rows]
            together = math.prod(parts) if combine == "product" else math.lcm(*parts)
            result = result * together if rows[0].effect == "multiply" else math.lcm(result, together)
        return math.lcm(result, (self._minimum or 0).denominator)

    def _explain(
        self, situation: Situation, combine: str, rows: list[Modifier], counted: list[Modifier]
    ) -> list[Reason]:
        isolated = situation.isolated
        chosen = counted
        if counted and combine in ("highest", "lowest"):
            chosen = [(max if combine == "highest" else min)(counted, key=lambda row: row.amount(isolated))]
        reasons = []
        for row in rows:
            effect = self.effect_text(row, isolated)
            if any(row is other for other in chosen):
                if isolated or not row.per:
                    reasons.append(row.reason(effect))
            elif any(row is other for other in counted):
                reasons.append(row.reason(f"{effect} is not counted beside {chosen[0].row}"))
            elif waiver := row.waiver(situation, effect):
                reasons.append(waiver)
        return reasons


class Bans:
    """The rows that bar one purpose."""

    def __init__(self, rows: Sequence[Ban], purpose: Purpose) -> None:
        self.purpose = purpose
        self.rows = tuple(row for row in rows if purpose in row.bars)
        self.probes = probes_in(test for row in self.rows for test in row.tests)
        self.tests_the_enemy = any(test.enemy for row in self.rows for test in walk(row.tests))
        self.tests_control = any(reads_control(row.tests) for row in self.rows)
        self._index = RowIndex(self.rows)

    def allow(self, situation: Situation) -> bool:
        for row in self._index.candidates(situation):  # noqa: SIM110 (as in `Match.holds`)
            if row.applies(situation):
                return False
        return True

    def refusals(self, situation: Situation) -> list[Reason]:
        return [row.refusal(self.purpose) for row in self.rows if row.applies(situation)]

    def waivers(self, situation: Situation) -> list[Reason]:
        found = (row.waiver(situation, f'"{row.effect_on(self.purpose)}"') for row in self.rows if row.unless)
        return [reason for reason in found if reason]
