"""What each unit in a battle counts for."""

from collections.abc import Sequence
from typing import NamedTuple

from sim.core.reasons import Reason
from sim.engine.combat.attackers import defending_words, is_enemy_holding
from sim.engine.facts import facts_of, step_kind
from sim.engine.state.aspects import RULES
from sim.engine.state.position import Position
from sim.rules.facts import Exact
from sim.rules.matching import walk
from sim.rules.rules import Rules


class Modifiers(NamedTuple):
    """A multiplier for each attacker and each defender, columns shifted, and the die modifier."""

    attack: tuple[Exact, ...]
    defense: tuple[Exact, ...]
    shift: int
    die: int


class Engagement:
    """Some units against a hex. `origins` supposes that they stand elsewhere than they do."""

    def __init__(
        self, state: Position, attackers: Sequence[int], cell: int, origins: Sequence[int] | None = None
    ) -> None:
        self.state, self.attackers, self.cell = state, tuple(attackers), cell
        profile = state.profile
        self.side = profile[attackers[0]].side
        self.garrison = is_enemy_holding(state, cell, self.side)
        self.defenders = () if self.garrison else tuple(state.defenders(cell, self.side))
        if state.scenario.rules.data.duel:
            self.defenders = self.defenders[:1]
        self._origins = origins or [state.at[unit] for unit in attackers]
        weighed = state.cached(RULES, "shares", _weighs_attackers, state.scenario.rules)
        attacking = [
            (profile[u], state.isolated[u], step_kind(state, origin, cell), weighed and state.strength(u))
            for u, origin in zip(attackers, self._origins, strict=True)
        ]
        defending = [(profile[unit], state.isolated[unit]) for unit in self.defenders]
        self._key = (
            tuple(attacking),
            tuple(defending),
            state.terrain.hex_kind_view[cell],
            state.control[cell],
        )
        self.modifiers = state.cached(RULES, ("modifiers", self._key), self._judge, None)

    def attack_values(self) -> list[Exact]:
        strength = self.state.strength
        return [
            strength(unit) * times for unit, times in zip(self.attackers, self.modifiers.attack, strict=True)
        ]

    def defense_values(self) -> list[Exact]:
        holdings = self.state.scenario.rules.data.holdings
        printed = (
            [holdings.defense] if holdings and self.garrison else map(self.state.defense, self.defenders)
        )
        return [value * times for value, times in zip(printed, self.modifiers.defense, strict=True)]

    def reasons(self) -> tuple[Reason, ...]:
        """The rows that count. One that counts for only some of a side's units names them."""
        cited = self.state.cached(RULES, ("cited", self._key), self._cited)
        return tuple([self._naming(*citation) for citation in cited])

    def _naming(self, reason: Reason, attacking: bool, slots: list[int] | None) -> Reason:
        if slots is None:
            return reason
        units = self.attackers if attacking else self.defenders
        ids = ", ".join([self.state.units[units[slot]].id for slot in slots])
        return Reason(reason.rule, f"{reason.effect}, for {ids}", reason.source, reason.id)

    def _cited(self) -> list[tuple[Reason, bool, list[int] | None]]:
        """Each reason, whether it concerns attackers, and which of them if not all."""
        by_unit: list[list[Reason]] = []
        self._judge(by_unit)
        count, cited = len(self.attackers), []
        for attacking, lists in ((True, by_unit[:count]), (False, by_unit[count:-1]), (False, by_unit[-1:])):
            for reason in dict.fromkeys(reason for reasons in lists for reason in reasons):
                slots = [slot for slot, reasons in enumerate(lists) if reason in reasons]
                cited.append((reason, attacking, slots if len(slots) < len(lists) else None))
        return cited

    def _judge(self, reasons: list[list[Reason]] | None) -> Modifiers:
        """`reasons` gains a list for each attacker, one for each defender, and one for the battle."""

        def cite() -> list[Reason] | None:
            if reasons is None:
                return None
            reasons.append([])
            return reasons[-1]

        state, rules, cell = self.state, self.state.scenario.rules, self.cell
        defending = defending_words(state, cell, self.side)
        steps = [
            (
                facts_of(state, cell, state.profile[unit], origin, unit=unit, enemy=defending),
                state.strength(unit),
            )
            for unit, origin in zip(self.attackers, self._origins, strict=True)
        ]
        attacking = frozenset().union(*(step.unit for step, _ in steps))
        attack = []
        for step, _ in steps:
            cited = cite()
            attack.append(rules.attack.evaluate(step._replace(attackers=steps), reasons=cited).value)
            if cited is not None:
                cited += rules.bans["attack"].waivers(step)
        whole = facts_of(state, cell, defending, enemy=attacking, attackers=steps)
        each = [
            facts_of(state, cell, state.profile[unit], unit=unit, enemy=attacking, attackers=steps)
            for unit in self.defenders
        ] or [whole]
        defense = [rules.defense.evaluate(case, reasons=cite()).value for case in each]
        battle, cited = whole._replace(enemy=defending), cite()
        shift, die = (
            int(section.evaluate(battle, reasons=cited).value) for section in (rules.shift, rules.die)
        )
        return Modifiers(tuple(attack), tuple(defense), shift, die)


def _weighs_attackers(rules: Rules) -> bool:
    sections = (rules.attack, rules.defense, rules.shift, rules.die)
    return any(
        test.attacker_share for section in sections for row in section.rows for test in walk(row.tests)
    )
