"""What each unit in a battle counts for."""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import replace
from itertools import chain
from operator import mul
from typing import Any, NamedTuple

from sim.core.numbers import simplest
from sim.core.reasons import Reason
from sim.core.shelf import Shelf
from sim.engine.combat.attackers import defending_words, fire_in_battle, is_enemy_holding, words_of
from sim.engine.facts import battleground, facts_of
from sim.engine.state.aspects import RULES
from sim.engine.state.columns import ATTACKED
from sim.engine.state.position import Position
from sim.rules.calculation import Calculation
from sim.rules.facts import GARRISON, Exact, Situation, Words
from sim.rules.fighting import Bonus, Fire, Rounding

_Kinds = tuple[Hashable, ...]
_Strengths = tuple[Exact, ...]
_Citations = list[list[Reason]]
"""A list for each attacker, one for each defender, and one for the battle."""


class Modifiers(NamedTuple):
    """A multiplier for each attacker and each defender, columns shifted, and the die modifier."""

    attack: tuple[Exact, ...]
    defense: tuple[Exact, ...]
    shift: int
    die: int


class _Tally(NamedTuple):
    """What the rows make of some printed strengths. `sums` are before any bonus or rounding."""

    modifiers: Modifiers
    attack: list[Exact]
    defense: list[Exact]
    sums: tuple[Exact, Exact]
    cited: _Citations | None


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
        rules = state.scenario.rules
        self.side = side = state.profile[attackers[0]].side
        self.garrison = is_enemy_holding(state, cell, side)
        if not (defenders or self.garrison):
            defenders = [unit for each in self.cells for unit in state.defenders(each, side)]
        self.defenders = tuple(defenders[:1] if rules.data.duel else defenders)
        self.origins = origins or [*map(state.at.__getitem__, attackers)]
        self.firing = self._firing() if rules.data.fire else {}
        if rules.battles_vary or more or self.firing:
            self._tally = _tally(self._judge(None), *self._printed(), None)
        else:
            self._tally = self._recall()
        self.modifiers = self._tally.modifiers

    def _firing(self) -> dict[int, Fire]:
        return {
            unit: fire
            for unit, origin in zip(self.attackers, self.origins, strict=True)
            if origin == self.state.at[unit] and (fire := fire_in_battle(self.state, unit, self.cells))
        }

    def _printed(self) -> tuple[_Strengths, _Strengths]:
        state, holdings = self.state, self.state.scenario.rules.data.holdings
        attack, spent = tuple(map(state.strength, self.attackers)), self._spent_defenders()
        if holdings and self.garrison:
            return attack, (holdings.defense,)
        return attack, tuple([0 if unit in spent else state.defense(unit) for unit in self.defenders])

    def _recall(self) -> _Tally:
        """A battle is tallied once; and judged once for its kinds of unit, however many there are of each."""
        state, cell, profile, isolated = self.state, self.cell, self.state.profile, self.state.isolated
        attacking = [
            (profile[u].combat_words, isolated[u], battleground(state, self.origins[slot], cell))
            for slot, u in enumerate(self.attackers)
        ]
        defending = [(profile[u].combat_words, isolated[u], profile[u].side) for u in self.defenders]
        stack = state.scenario.rules.data.duel and self._enemy(cell)  # of which only one defends
        case = (self.side, state.control[cell], stack), tuple(attacking), tuple(defending), *self._printed()
        return state.cached(RULES, "tallies", Shelf).answer(case, self._by_kind, *case)

    def _by_kind(
        self, setting: Hashable, attacking: _Kinds, defending: _Kinds, attack: _Strengths, defense: _Strengths
    ) -> _Tally:
        defending = defending or (GARRISON,)
        weights = self.state.scenario.rules.weighs_attackers and (attacking, attack)
        key = setting, frozenset(attacking), frozenset(defending), weights
        by_attacker, by_defender, shift, die, for_all = self.state.cached(
            RULES, key, self._judge_kinds, attacking, defending
        )
        ours, our_rows = zip(*map(by_attacker.get, attacking), strict=True)
        theirs, their_rows = zip(*map(by_defender.get, defending), strict=True)
        return _tally(Modifiers(ours, theirs, shift, die), attack, defense, [*our_rows, *their_rows, for_all])

    def _judge_kinds(self, attacking: _Kinds, defending: _Kinds) -> tuple[Any, ...]:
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
        return self._tally.attack

    def defense_values(self) -> list[Exact]:
        """Do not modify it."""
        return self._tally.defense

    def _spent_defenders(self) -> Sequence[int]:
        """Those that have been attacked already add nothing to the others."""
        has_defended = self.state.has_defended
        spent = [unit for unit in self.defenders if has_defended[unit] == ATTACKED] if has_defended else []
        return spent if len(spent) < len(self.defenders) else ()

    def totals(self, reasons: list[Reason] | None = None) -> tuple[Exact, Exact]:
        """The attack and the defense, with what is added and rounded."""
        data, (_, attack, defense, sums, _) = self.state.scenario.rules.data, self._tally
        if not (data.attack_bonus or data.defense_bonus or data.rounding):
            return sums
        steps = self._steps(self.cell)
        attacking = [facts._replace(attackers=steps) for facts, _ in steps]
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
        if (cited := self._tally.cited) is None:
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
            effect = f"no strength for {', '.join(state.ids(spent))}, having retreated"
            reasons.append(state.scenario.rules.data.combat.reason(effect))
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

        def cite() -> "list[Reason] | None":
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
            attack.append(_worst(rules.attack, steps, cited))
            if cited is not None:
                cited += rules.bans["attack"].waivers(steps[0])
        defense = [_worst(rules.defense, [case], cite()) for case in self._defending()]
        cited = cite()
        shift, die = (int(_worst(section, battles, cited)) for section in (rules.shift, rules.die))
        return Modifiers(tuple(attack), tuple(defense), shift, die)


def _worst(section: Calculation, cases: Sequence[Situation], cited: list[Reason] | None) -> Exact:
    case = min(cases, key=lambda case: section.evaluate(case).value) if len(cases) > 1 else cases[0]
    return section.evaluate(case, reasons=cited).value


def _tally(modifiers: Modifiers, attack: _Strengths, defense: _Strengths, cited: _Citations | None) -> _Tally:
    ours = [*map(simplest, map(mul, attack, modifiers.attack))]
    theirs = [*map(simplest, map(mul, defense, modifiers.defense))]
    return _Tally(modifiers, ours, theirs, (simplest(sum(ours)), simplest(sum(theirs))), cited)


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
