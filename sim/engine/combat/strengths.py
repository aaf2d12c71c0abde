"""What each unit in a battle counts for."""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain
from typing import Any, NamedTuple

from sim.core.numbers import simplest
from sim.core.reasons import Reason
from sim.engine.combat.attackers import defending_words, fire_in_battle, is_enemy_holding, words_of
from sim.engine.facts import battleground, facts_of
from sim.engine.state.aspects import RULES
from sim.engine.state.columns import ATTACKED
from sim.engine.state.position import Position
from sim.rules.calculation import Calculation
from sim.rules.facts import GARRISON, Exact, Situation, Words
from sim.rules.fighting import Bonus, Rounding
from sim.rules.matching import probes_in, walk
from sim.rules.rules import Rules

_Citations = list[list[Reason]]
"""A list for each attacker, one for each defender, and one for the battle."""


class Modifiers(NamedTuple):
    """A multiplier for each attacker and each defender, columns shifted, and the die modifier."""

    attack: tuple[Exact, ...]
    defense: tuple[Exact, ...]
    shift: int
    die: int


class Engagement:
    """Some units against a hex and any `more`, or against just the `defenders` picked there.

    `origins` supposes that the attackers stand elsewhere than they do. Against several hexes, each defender
    has its own hex's rows, and the attack has the multipliers, shift and die modifier that are worst for it.
    """

    def __init__(
        self,
        state: Position,
        attackers: Sequence[int],
        cell: int,
        origins: Sequence[int] | None = None,
        more: Sequence[int] = (),
        defenders: Sequence[int] = (),
    ) -> None:
        self.state, self.attackers, self.cell, self.cells = state, tuple(attackers), cell, (cell, *more)
        profile, rules = state.profile, state.scenario.rules
        self.side = side = profile[attackers[0]].side
        self.garrison = is_enemy_holding(state, cell, side)
        held = () if self.garrison else self.cells
        self.defenders = tuple(defenders or [unit for each in held for unit in state.defenders(each, side)])
        if rules.data.duel:
            self.defenders = self.defenders[:1]
        self.origins = origins or [state.at[unit] for unit in attackers]
        self.firing = {
            unit: fire
            for unit, origin in (zip(attackers, self.origins, strict=True) if rules.data.fire else ())
            if origin == state.at[unit] and (fire := fire_in_battle(state, unit, self.cells))
        }
        self._attack_values: list[Exact] = []
        self._totals: tuple[Exact, Exact] | None = None
        self._cited: _Citations | None = None
        tests = state.cached(RULES, "combat tests", _CombatTests.of, rules)
        self.modifiers = self._judge(None) if tests.probe or more or self.firing else self._recall(tests)

    def _recall(self, tests: "_CombatTests") -> Modifiers:
        """Battles between the same kinds of unit are judged once, however many there are of each."""
        state, cell, profile, isolated = self.state, self.cell, self.state.profile, self.state.isolated
        attacking = [
            (profile[u].combat_words, isolated[u], battleground(state, origin, cell))
            for u, origin in zip(self.attackers, self.origins, strict=True)
        ]
        defending: list[Hashable] = [
            (profile[u].combat_words, isolated[u], profile[u].side) for u in self.defenders
        ]
        defending = defending or [GARRISON]
        stack = state.scenario.rules.data.duel and self._enemy(cell)  # of which only one defends
        weights = tests.weigh and tuple(zip(attacking, map(state.strength, self.attackers), strict=True))
        key = self.side, state.control[cell], frozenset(attacking), frozenset(defending), stack, weights
        attack, defense, shift, die, cited = state.cached(RULES, key, self._by_kind, attacking, defending)
        multipliers, by_attacker = zip(*map(attack.__getitem__, attacking), strict=True)
        divisors, by_defender = zip(*map(defense.__getitem__, defending), strict=True)
        self._cited = [*by_attacker, *by_defender, cited]
        return Modifiers(multipliers, divisors, shift, die)

    def _by_kind(self, attacking: Sequence[Hashable], defending: Sequence[Hashable]) -> tuple[Any, ...]:
        cited: _Citations = []
        attack, defense, shift, die = self._judge(cited, attacking)
        return (
            dict(zip(attacking, zip(attack, cited, strict=False), strict=True)),
            dict(zip(defending, zip(defense, cited[len(attack) :], strict=False), strict=True)),
            *(shift, die, cited[-1]),
        )

    def exposed(self, units: Sequence[int]) -> list[int]:
        """Those of some units that suffer results."""
        return [unit for unit in units if unit not in self.firing or self.firing[unit].suffers]

    def attack_values(self) -> list[Exact]:
        """Do not modify it."""
        if not self._attack_values:
            self._attack_values = _scaled(map(self.state.strength, self.attackers), self.modifiers.attack)
        return self._attack_values

    def defense_values(self) -> list[Exact]:
        state, holdings = self.state, self.state.scenario.rules.data.holdings
        printed = [holdings.defense] if holdings and self.garrison else map(state.defense, self.defenders)
        values = _scaled(printed, self.modifiers.defense)
        spent = self._spent_defenders()
        return (
            [0 if unit in spent else value for unit, value in zip(self.defenders, values, strict=True)]
            if spent
            else values
        )

    def _spent_defenders(self) -> list[int]:
        """Those that have been attacked already add nothing to the others."""
        state = self.state
        spent = (
            [unit for unit in self.defenders if state.has_defended[unit] == ATTACKED]
            if state.has_defended
            else []
        )
        return spent if len(spent) < len(self.defenders) else []

    def totals(self, reasons: list[Reason] | None = None) -> tuple[Exact, Exact]:
        """The attack and the defense, with what is added and rounded."""
        if self._totals:  # kept only where there is nothing to cite
            return self._totals
        data, attack, defense = self.state.scenario.rules.data, self.attack_values(), self.defense_values()
        if not (data.attack_bonus or data.defense_bonus or data.rounding):
            self._totals = simplest(sum(attack)), simplest(sum(defense))
            return self._totals
        attacking = [
            facts._replace(attackers=steps) for steps in [self._steps(self.cell)] for facts, _ in steps
        ]
        stacks = [self.state.at[unit] for unit in self.defenders] or [self.cell]
        return (
            _total(attack, self.origins, attacking, data.attack_bonus, data.rounding.get("attack"), reasons),
            _total(
                defense, stacks, self._defending(), data.defense_bonus, data.rounding.get("defense"), reasons
            ),
        )

    def reasons(self) -> tuple[Reason, ...]:
        """The rows that count. One that counts for only some of a side's units names them."""
        state, count = self.state, len(self.attackers)
        if (cited := self._cited) is None:
            self._judge(cited := [])
        reasons = [
            *self._naming(self.attackers, cited[:count]),
            *self._naming(self.defenders, cited[count:-1]),
        ]
        reasons += cited[-1]
        reasons += [
            fire.reason(f"{state.units[unit].id} fires from a distance") for unit, fire in self.firing.items()
        ]
        if spent := self._spent_defenders():
            reasons.append(
                state.scenario.rules.data.combat.reason(
                    f"no strength for {', '.join(state.ids(spent))}, having retreated"
                )
            )
        self.totals(reasons)
        return tuple(dict.fromkeys(reasons))

    def _naming(self, units: Sequence[int], cited: _Citations) -> Iterator[Reason]:
        if cited.count(cited[0]) == len(cited):
            yield from cited[0]
            return
        for reason in dict.fromkeys(chain(*cited)):
            ids = self.state.ids([unit for unit, own in zip(units, cited, strict=True) if reason in own])
            is_for_all = len(ids) == len(units)
            yield reason if is_for_all else replace(reason, effect=f"{reason.effect}, for {', '.join(ids)}")

    def _steps(self, cell: int) -> list[tuple[Situation, Exact]]:
        """Each attacker's facts against one of the hexes, and its printed strength."""
        state, enemy = self.state, self._enemy(cell)
        return [
            (
                facts_of(state, cell, state.profile[u], origin, unit=u, enemy=enemy, firing=u in self.firing),
                state.strength(u),
            )
            for u, origin in zip(self.attackers, self.origins, strict=True)
        ]

    def _enemy(self, cell: int) -> Words:
        state = self.state
        is_whole = self.garrison or state.scenario.rules.data.duel
        return (
            defending_words(state, cell, self.side)
            if is_whole
            else words_of(state, [u for u in self.defenders if state.at[u] == cell])
        )

    def _defending(self) -> list[Situation]:
        state, enemy = self.state, words_of(self.state, self.attackers)
        steps = {cell: self._steps(cell) for cell in self.cells}
        return [
            facts_of(state, state.at[u], state.profile[u], unit=u, enemy=enemy, attackers=steps[state.at[u]])
            for u in self.defenders
        ] or [self.battle_facts(self.cell)._replace(unit=self._enemy(self.cell), enemy=enemy)]

    def battle_facts(self, cell: int) -> Situation:
        return facts_of(
            self.state, cell, side=self.side, enemy=self._enemy(cell), attackers=self._steps(cell)
        )

    def _judge(self, reasons: _Citations | None, kinds: Sequence[Hashable] = ()) -> Modifiers:
        """Attackers whose `kinds` are the same are judged once."""
        rules, battles = self.state.scenario.rules, [self.battle_facts(cell) for cell in self.cells]

        def worst(section: Calculation, cases: Sequence[Situation], cited: list[Reason] | None) -> Exact:
            case = min(cases, key=lambda case: section.evaluate(case).value) if len(cases) > 1 else cases[0]
            return section.evaluate(case, reasons=cited).value

        def cite() -> list[Reason] | None:
            if reasons is None:
                return None
            reasons.append([])
            return reasons[-1]

        attack: list[Exact] = []
        for slot in range(len(self.attackers)):
            if reasons and kinds and (first := kinds.index(kinds[slot])) < slot:
                attack.append(attack[first])
                reasons.append(reasons[first])
                continue
            cited, steps = (
                cite(),
                [each.attackers[slot][0]._replace(attackers=each.attackers) for each in battles],
            )
            attack.append(worst(rules.attack, steps, cited))
            if cited is not None:
                cited += rules.bans["attack"].waivers(steps[0])
        defense = [worst(rules.defense, [case], cite()) for case in self._defending()]
        cited = cite()
        shift, die = (int(worst(section, battles, cited)) for section in (rules.shift, rules.die))
        return Modifiers(tuple(attack), tuple(defense), shift, die)


def _scaled(values: Iterable[Exact], multipliers: Sequence[Exact]) -> list[Exact]:
    return [simplest(value * times) for value, times in zip(values, multipliers, strict=True)]


def _total(
    values: Sequence[Exact],
    stacks: Sequence[int],
    facts: Sequence[Situation],
    bonuses: Sequence[Bonus],
    rounding: Rounding | None,
    reasons: list[Reason] | None,
) -> Exact:
    """Unit by unit, then stack by stack, then in all: add the bonuses for that level, and round if it is
    the one."""
    found: dict[tuple[int, ...], Exact] = {(slot,): value for slot, value in enumerate(values)}
    by_stack = [tuple(s for s, other in enumerate(stacks) if other == cell) for cell in dict.fromkeys(stacks)]
    levels = {"unit": list(found), "stack": by_stack, "total": [tuple(range(len(values)))]}
    cited = [] if reasons is None else reasons
    for level, members in levels.items():
        found = {
            slots: sum(value for inner, value in found.items() if inner[0] in slots) for slots in members
        }
        for slots, value in found.items():
            rows = [
                row for row in bonuses if row.to == level and any(row.applies(facts[slot]) for slot in slots)
            ]
            cited += [row.reason(f"strength {'+' * (row.add >= 0)}{row.add}") for row in rows]
            found[slots] = value = max(value + sum(row.add for row in rows), 0)
            if rounding and rounding.each == level and rounding.of(value) != value:
                found[slots] = rounding.of(value)
                cited.append(rounding.reason(f"{value} counts as {found[slots]}"))
    return simplest(sum(found.values()))


class _CombatTests(NamedTuple):
    """Whether any combat row counts or weighs the attackers, and whether any tests the position."""

    weigh: bool
    probe: bool

    @classmethod
    def of(cls, rules: Rules) -> "_CombatTests":
        tests = list(walk(rules.combat_tests))
        is_by_side = any(test.attacking_hexes or test.concentric is not None for test in tests)
        weigh = any(test.attacker_share or test.attacking_units for test in tests)
        return cls(weigh, is_by_side or bool(probes_in(tests)))
