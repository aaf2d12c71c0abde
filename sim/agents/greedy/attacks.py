"""Choosing battles: which hexes, with which units, from where."""

import heapq
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple

from sim.agents.greedy.cover import step_terms
from sim.agents.greedy.forecast import Floats, Force, forecast
from sim.agents.greedy.prizes import Stakes
from sim.engine import (
    Engagement,
    Position,
    attack_refusals,
    may_break_through,
    may_fight,
    retreat_cells,
    step_kind,
)

_MOST_ATTACKERS = 12
_RESERVE_EFFORT = 0.12  # the further price of a strength point that could have exploited


Terms = tuple[float, int, int]
"""The defense, the column shift and the die modifier."""


class Battle(NamedTuple):
    value: float  # net of the price
    price: float  # of tying the units up and exposing them
    cell: int
    units: tuple[int, ...]
    origins: tuple[int, ...]


def may_exploit(state: Position, unit: int) -> bool:
    rules = state.scenario.rules.data.exploitation
    return rules is not None and not state.profile[unit].words.isdisjoint(rules.units)


class Target:
    """An enemy-held hex, and what attacking it is worth."""

    def __init__(self, stakes: Stakes, state: Position, cell: int) -> None:
        self.stakes, self.state, self.cell = stakes, state, cell
        self.defenders = state.defenders(cell, stakes.side)
        self._defenses = printed = [float(state.defense(unit)) for unit in self.defenders]
        self._printed, self._least = sum(printed), min(printed)
        self.prize = stakes.prize.item(cell) + stakes.weights.ground * stakes.typical * stakes.future
        kinds = {state.profile[unit]: unit for unit in self.defenders}
        self.exits = {exit for unit in kinds.values() for exit in retreat_cells(state, unit, cell)}
        self.assaulting = [unit for unit, aim in state.aims.items() if aim == cell]
        self._sealed: dict[int, set[int]] = {}

    def sealed_by(self, origin: int) -> set[int]:
        """The exits that an attacker would close by standing in a hex."""
        if origin not in self._sealed:
            state, zones = self.state, self.state.scenario.rules.data.zones
            sealed = {origin}
            if zones and zones.retreat.closed and zones.exerted_by is None:
                sealed.update(
                    cell
                    for _, cell in state.terrain.neighbours(origin)
                    if not (zones.retreat.friends_cancel and state.enemy_holds(cell, self.stakes.side))
                )
            self._sealed[origin] = sealed & self.exits
        return self._sealed[origin]

    def value(self, units: Sequence[int], attack: float, terms: Terms, trapped: bool) -> float:
        """The mean gain from an attack."""
        stakes, (defense, shift, die) = self.stakes, terms
        strengths = [stakes.strength[unit] for unit in units]
        ours = Force(attack, sum(strengths), min(strengths))
        ahead = forecast(self.state, ours, Force(defense, self._printed, self._least), shift, die)
        if ahead is None:
            return float("-inf")
        taken = ahead.destroyed + ahead.defender_retreats
        gain = ahead.defender_loss + trapped * ahead.defender_retreats * self._printed + taken * self.prize
        loss = ahead.attacker_loss + 0.1 * ahead.attacker_retreats * ours.printed
        if self.assaulting:
            landing = sum(stakes.strength[unit] for unit in self.assaulting)
            loss += (1 - taken) * landing * max(0, 1 - ahead.attacker_loss / (ours.printed + 1e-9))
        if self.state.phase.name != "exploitation" and may_exploit(self.state, units[0]):
            gain += ahead.destroyed * stakes.weights.breakthrough * stakes.typical
        return gain - stakes.weights.caution * loss

    def against(self, unit: int, origin: int) -> tuple[float, Terms] | None:
        """The unit's multiplier and the defenders' terms if it attacked alone; None if it adds nothing."""
        state = self.state
        if origin == self.cell:
            alone = Engagement(state, [unit], self.cell, [origin])
            return (float(alone.modifiers.attack[0]), terms_of(alone)) if alone.modifiers.attack[0] else None
        attacker, kind, defense = state.profile[unit], step_kind(state, origin, self.cell), 0.0
        for defender, printed in zip(self.defenders, self._defenses, strict=True):
            step = step_terms(state, attacker, state.profile[defender], kind, state.isolated[defender])
            defense += step.defense * printed
        return (step.attack, (defense, step.shift, step.die)) if step.attack else None

    def confirmed(self, battle: Battle) -> Battle | None:
        """The battle as the engine would judge it, if it is still worth fighting."""
        value = self.exact_value(battle.units, battle.origins) - battle.price
        return battle._replace(value=value) if value > (float("-inf") if self.assaulting else 0) else None

    def exact_value(self, units: Sequence[int], origins: Sequence[int]) -> float:
        engagement = Engagement(self.state, units, self.cell, origins)
        if not may_fight(engagement):
            return float("-inf")
        trapped = not self.exits.difference(*map(self.sealed_by, origins))
        return self.value(units, float(sum(engagement.attack_values())), terms_of(engagement), trapped)


def terms_of(engagement: Engagement) -> Terms:
    return float(sum(engagement.defense_values())), engagement.modifiers.shift, engagement.modifiers.die


class AttackPlanner:
    """`reachers` lists the units that could stand in each hex, and `room` its spare stacking.

    `exposure` is the price for a strength point of moving to each hex; None when nothing is to move.
    """

    def __init__(
        self,
        stakes: Stakes,
        state: Position,
        reachers: Mapping[int, Sequence[int]],
        room: Callable[[int], int],
        exposure: Floats | None = None,
    ) -> None:
        self.stakes, self.state, self.reachers, self.room, self.exposure = (
            stakes,
            state,
            reachers,
            room,
            exposure,
        )
        self.used: set[int] = set()
        self.standing: dict[int, int] = {}  # units whose place is fixed, and so takes no more room
        self._approaches: dict[tuple[int, int, object], tuple[float, Terms] | None] = {}

    def battles(self, vary: Callable[[], float]) -> Iterator[Battle]:
        """The best battle, then the best with the units left, and so on."""
        state, side = self.state, self.stakes.side
        near = {cell for origin in self.reachers for _, cell in state.terrain.neighbours(origin)}
        cells = [cell for cell in near.union(state.aims.values()) if not state.was_attacked[cell]]
        queue = []
        for cell in sorted(cell for cell in cells if state.enemy_holds(cell, side)):
            target, keenness = Target(self.stakes, state, cell), vary()
            if battle := self.best(target):
                queue.append((self._rank(target, battle, keenness), cell, target, keenness, battle))
        heapq.heapify(queue)
        while queue:
            _, cell, target, keenness, planned = heapq.heappop(queue)
            battle = planned if self._still_open(planned) else self.best(target)
            if battle == planned:
                if confirmed := target.confirmed(planned):
                    self.used.update(planned.units)
                    yield confirmed
            elif battle:
                heapq.heappush(queue, (self._rank(target, battle, keenness), cell, target, keenness, battle))

    def _rank(self, target: Target, battle: Battle, keenness: float) -> tuple[bool, float]:
        strength = sum(self.stakes.strength[unit] for unit in battle.units)
        return not target.assaulting, -keenness * battle.value / (strength + 4 * self.stakes.typical)

    def _still_open(self, battle: Battle) -> bool:
        needed: dict[int, int] = {}
        for unit, origin in zip(battle.units, battle.origins, strict=True):
            needed[origin] = needed.get(origin, 0) + self._size_at(unit, origin)
        return self.used.isdisjoint(battle.units) and all(
            not size or size <= self.room(origin) for origin, size in needed.items()
        )

    def _size_at(self, unit: int, origin: int) -> int:
        return 0 if unit in self.standing or self.state.at[unit] == origin else self.state.profile[unit].size

    def best(self, target: Target) -> Battle | None:
        """Add units one by one, and keep the group that gains most. An assault goes in at any odds."""
        units: list[int] = []
        origins: list[int] = []
        attack, price, exits = 0.0, 0.0, set(target.exits)
        best, count = float("-inf") if target.assaulting else 0.0, 0
        terms = (float("inf"), 0, 0)
        taken: dict[int, int] = {}
        for unit, choices in self._candidates(target):
            choice = self._best_origin(target, unit, choices, terms[0], exits, taken)
            if choice is None:
                continue
            origin, multiplier, own_terms = choice
            units.append(unit)
            origins.append(origin)
            taken[origin] = taken.get(origin, 0) + self._size_at(unit, origin)
            exits -= target.sealed_by(origin)
            attack += multiplier * self.stakes.strength[unit]
            terms = min(terms, own_terms)
            price += self._price(unit, origin, leads=len(units) == 1)
            value = target.value(units, attack, terms, not exits) - price
            if value > best and len(units) >= len(target.assaulting):
                best, count, paid = value, len(units), price
            if len(units) == _MOST_ATTACKERS or (count and len(units) > count + 3):
                break
        if not count:
            return None
        return Battle(best, paid, target.cell, tuple(units[:count]), tuple(origins[:count]))

    def _price(self, unit: int, origin: int, leads: bool) -> float:
        weights = self.stakes.weights
        price = weights.effort if self.exposure is not None else weights.effort / 4
        if self.exposure is not None and unit not in self.standing:
            price += 0.5 * max(
                0.0, self.exposure.item(origin) - 0.5 * self.exposure.item(self.state.at[unit])
            )
        if not leads and self.state.phase.name != "exploitation" and may_exploit(self.state, unit):
            price += _RESERVE_EFFORT
        return price * self.stakes.strength[unit]

    def _candidates(self, target: Target) -> list[tuple[int, list[int]]]:
        """Units and their possible hexes: the strongest first, but only one that could exploit instead."""
        state, strength = self.state, self.stakes.strength
        choices: dict[int, list[int]] = {}
        for _, origin in state.terrain.neighbours(target.cell):
            for unit in self.reachers.get(origin, ()):
                if unit not in self.used and state.aim[unit] < 0:
                    choices.setdefault(unit, []).append(origin)
        order = sorted(choices, key=lambda unit: (may_exploit(state, unit), -strength[unit], unit))
        leader = next((u for u in reversed(order) if may_exploit(state, u) and self._leads(u)), None)
        if leader is not None:
            order = [leader, *(unit for unit in order if unit != leader)]
        landing = [(unit, [state.at[unit]]) for unit in target.assaulting if not state.has_fought[unit]]
        return landing + [(unit, choices[unit]) for unit in order]

    def _leads(self, unit: int) -> bool:
        return self.state.phase.name != "combat" or may_break_through(self.state, [unit])

    def _best_origin(
        self,
        target: Target,
        unit: int,
        choices: list[int],
        defense: float,
        exits: set[int],
        taken: dict[int, int],
    ) -> tuple[int, float, Terms] | None:
        """The hex that weakens the defense most, then closes most exits, then is safest."""
        best, found = None, None
        for origin in choices:
            size = self._size_at(unit, origin)
            if size and size + taken.get(origin, 0) > self.room(origin):
                continue
            if alone := self._approach(target, unit, origin):
                multiplier, terms = alone
                exposure = 0.0 if self.exposure is None else self.exposure.item(origin)
                sealed = len(exits & target.sealed_by(origin))
                rank = (min(defense, terms[0]) / multiplier, exposure - 0.1 * sealed, size)
                if best is None or rank < best:
                    best, found = rank, (origin, multiplier, terms)
        return found

    def _approach(self, target: Target, unit: int, origin: int) -> tuple[float, Terms] | None:
        """The unit's multiplier and the defenders' terms if it attacked alone; None if it may not."""
        state, profile = self.state, self.state.profile[unit]
        key = (target.cell, origin, profile)
        if key not in self._approaches:
            barred = attack_refusals(state, profile, origin, target.cell)
            self._approaches[key] = None if barred else target.against(unit, origin)
        return self._approaches[key]
