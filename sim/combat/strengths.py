"""What each unit in a battle counts for."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from sim.core.errors import IllegalAction
from sim.core.reasons import Reason
from sim.position.attacks import (
    approach,
    attack_refusals,
    attack_situation,
    defending_words,
    is_enemy_holding,
)
from sim.position.lookup import hex_name
from sim.position.overlays import of_others
from sim.position.state import State
from sim.rules.facts import Exact, Situation
from sim.rules.matching import walk
from sim.rules.rules import Rules
from sim.scenario.units import Profile


class Modifiers(NamedTuple):
    """A multiplier for each attacker and each defender, columns shifted, and the die modifier."""

    attack: tuple[Exact, ...]
    defense: tuple[Exact, ...]
    shift: int
    die: int


class Engagement:
    """Some units against a hex. `origins` supposes that they stand elsewhere than they do."""

    def __init__(
        self, state: State, attackers: Sequence[int], cell: int, origins: Sequence[int] | None = None
    ) -> None:
        self.state, self.attackers, self.cell = state, tuple(attackers), cell
        profile = state.profile
        self.side = profile[attackers[0]].side
        self.garrison = is_enemy_holding(state, cell, self.side)
        self.defenders = () if self.garrison else tuple(state.defenders(cell, self.side))
        if state.scenario.rules.data.duel:
            self.defenders = self.defenders[:1]
        origins = origins or [state.at[unit] for unit in attackers]
        weighed = state.scenario.remembered("shares", _weighs_attackers, state.scenario.rules)
        self._attacking: tuple[tuple[Profile, int, Exact], ...] = tuple([
            (profile[unit], approach(state, origin, cell), state.strength(unit) if weighed else 1)
            for unit, origin in zip(attackers, origins, strict=True)
        ])  # fmt: skip
        self._defending = tuple([(profile[unit], state.isolated[unit]) for unit in self.defenders])
        self._key = (
            self._attacking,
            self._defending,
            state.terrain.hex_kinds.item(cell),
            state.control[cell],
        )
        self.modifiers = state.scenario.remembered(("modifiers", self._key), self._judge, None)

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
        cited = self.state.scenario.remembered(("cited", self._key), self._cited)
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

        state, rules = self.state, self.state.scenario.rules
        defending, facts = defending_words(state, self.cell, self.side), state.terrain.facts(self.cell)
        steps = [
            (attack_situation(state, profile, step_kind, self.cell, defending), strength)
            for profile, step_kind, strength in self._attacking
        ]
        attacking = frozenset().union(*(step.unit for step, _ in steps))
        attack = []
        for step, _ in steps:
            cited = cite()
            attack.append(rules.attack.evaluate(step._replace(attackers=steps), reasons=cited).value)
            if cited is not None:
                cited += rules.bans["attack"].waivers(step)
        whole = Situation(defending, facts, enemy=attacking, attackers=steps)
        each = [
            whole._replace(unit=p.words, side=p.values, isolated=turns) for p, turns in self._defending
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


def is_target(state: State, cell: int, side: int) -> bool:
    return state.enemy_holds(cell, side) or is_enemy_holding(state, cell, side)


def near_the_enemy(state: State, units: Sequence[int]) -> Sequence[int]:
    """Of some units of one side, those in or beside a hex that the enemy holds."""
    if not units:
        return units
    nearby = state.terrain.compiled("nearby", np.array, (0, *state.terrain.grid.offsets))
    cells = np.array([state.at[unit] for unit in units])[:, None] + nearby
    is_near = of_others(state.holding_sides().take(cells), state.profile[units[0]].side).any(axis=1)
    return [units[slot] for slot in np.flatnonzero(is_near).tolist()]


def targets(state: State, unit: int) -> list[int]:
    """The hexes that a unit may attack from where it stands, whoever's turn it is."""
    profile, here = state.profile[unit], state.at[unit]
    if unit in state.aims or profile.assault == "within":
        near = [state.aims.get(unit, here)]
    else:
        near = [cell for _, cell in state.terrain.neighbours(here)]
    return [
        cell
        for cell in near
        if is_target(state, cell, profile.side) and not attack_refusals(state, profile, here, cell)
    ]


def check_attackers(state: State, units: Sequence[int], cell: int) -> None:
    """Raise IllegalAction unless these units may attack the hex together, whoever's turn it is."""
    data = state.scenario.rules.data
    if not (data.table or data.duel):
        raise IllegalAction(f"the ruleset {data.name!r} has no combat")
    if not units or len(set(units)) < len(units):
        raise IllegalAction("name each attacker once" if units else "an attack needs an attacker")
    if len({state.profile[unit].side for unit in units}) > 1:
        raise IllegalAction("the attackers must all be of one side")
    if data.duel and len(units) > 1:
        raise IllegalAction("too many attackers", [data.duel.reason("one unit attacks at a time")])
    for unit in units:
        if cell not in targets(state, unit):
            raise _why_no_attack(state, unit, cell)


def _why_no_attack(state: State, unit: int, cell: int) -> IllegalAction:
    profile, here = state.profile[unit], state.at[unit]
    refusal = f"{state.units[unit].id} cannot attack {hex_name(state, cell)}"
    if unit in state.aims or profile.assault == "within":
        if cell != (aim := state.aims.get(unit, here)):
            return IllegalAction(f"{refusal}: it must attack {hex_name(state, aim)}")
    elif cell - here not in state.terrain.grid.direction_of:
        return IllegalAction(f"{refusal}: it is in {hex_name(state, here)}, which is not adjacent")
    if not is_target(state, cell, profile.side):
        return IllegalAction(f"{refusal}: no enemy {'is seen there' if state.scenario.fog else 'holds it'}")
    return IllegalAction(refusal, attack_refusals(state, profile, here, cell))
