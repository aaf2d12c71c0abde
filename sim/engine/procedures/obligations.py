"""Compulsory attacks: who still owes one, and whether a battle would leave a duty that cannot be met.

Any group of attackers and hexes in which each touches another can be split into battles of one group against
several hexes, or several against one. So only a hex that no group touches needs a helper, found by matching.
"""

from collections import defaultdict
from collections.abc import Collection, Hashable, Iterable, Mapping, Sequence
from itertools import combinations
from typing import NamedTuple

from sim.engine.combat.attackers import fire_in_battle, targets, why_not_close
from sim.engine.combat.battle import is_open_to_attack, why_not_fight
from sim.engine.combat.engagement import is_engaged
from sim.engine.state.aspects import ANYTHING
from sim.engine.state.position import Position

Group = tuple[int, ...]
"""Units that attack together, if at all."""


class Duties(NamedTuple):
    """The groups that must attack and the hexes that each may; the hexes owed; and those who might help."""

    groups: dict[Group, frozenset[int]]
    owed: frozenset[int]
    helpers: dict[Group, frozenset[int]]
    several_hexes: bool

    def shortfall(self, units: Collection[int] = (), cells: Collection[int] = ()) -> int:
        """How many duties could not be met, once these units have attacked these hexes."""
        groups, helpers = (
            {g: near.difference(cells) for g, near in each.items() if not any(u in units for u in g)}
            for each in (self.groups, self.helpers)
        )
        owed, idle = self.owed.difference(cells), sum(not near for near in groups.values())
        if self.several_hexes:
            owed = owed.difference(*groups.values())
        return idle + len(owed) - _most_matched(owed, helpers if self.several_hexes else groups | helpers)

    def can_meet_any(self, units: Collection[int] = (), cells: Collection[int] = ()) -> bool:
        left = sum(not any(unit in units for unit in group) for group in self.groups) + len(
            self.owed.difference(cells)
        )
        return self.shortfall(units, cells) < left


def _most_matched(cells: Iterable[int], able: Mapping[Group, frozenset[int]]) -> int:
    taken: dict[Group, int] = {}

    def assign(cell: int, tried: set[Group]) -> bool:
        for group, near in able.items():
            if cell in near and group not in tried:
                tried.add(group)
                if group not in taken or assign(taken[group], tried):
                    taken[group] = cell
                    return True
        return False

    return sum(assign(cell, set()) for cell in cells)


def duties(state: Position) -> Duties:
    return state.cached(ANYTHING, "duties", _duties, state)


def _duties(state: Position) -> Duties:
    combat, side = state.scenario.rules.data.combat, state.phasing
    bound: dict[Hashable, dict[int, frozenset[int]]] = defaultdict(dict)
    free: dict[Hashable, dict[int, frozenset[int]]] = defaultdict(dict)
    for unit in state.forces[side]:
        if not why_not_fight(state, unit) and (
            cells := [c for c in targets(state, unit) if is_open_to_attack(state, c)]
        ):
            close = frozenset(cell for cell in cells if not why_not_close(state, unit, cell))
            stack = state.at[unit] if combat.whole_stacks else (unit,)
            is_bound = bool(close) and is_engaged(state, unit)
            (bound if is_bound else free)[stack][unit] = close if is_bound else frozenset(cells)
    enemies = (unit for other, force in enumerate(state.forces) if other != side for unit in force)
    return Duties(
        {tuple(stack): frozenset.intersection(*stack.values()) for stack in bound.values()},
        frozenset(
            state.at[unit] for unit in enemies if not state.has_defended[unit] and is_engaged(state, unit)
        ),
        {tuple(stack): frozenset.union(*stack.values()) for stack in free.values()},
        combat.several_hexes,
    )


def leaves_a_duty(state: Position, units: Collection[int], cells: Collection[int]) -> bool:
    return duties(state).shortfall(units, cells) > state.cached(
        ANYTHING, "shortfall", duties(state).shortfall
    )


def can_be_completed(state: Position, units: Sequence[int], cells: Sequence[int]) -> bool:
    """Whether more attackers and hexes could make this a battle that leaves no duty unmet.

    Beyond those that would be left with nobody to attack, a further attacker helps only by leading the
    battle into other hexes.
    """
    owing, held = duties(state), frozenset(cells)
    close = [unit for unit in units if not fire_in_battle(state, unit, cells)]
    leaders = [] if close else [group for group, near in owing.groups.items() if held <= near]
    for leader in ((), *leaders):
        reaches = [
            [c for c in targets(state, u) if is_open_to_attack(state, c) and not why_not_close(state, u, c)]
            for u in (*close, *leader)
        ]
        others = (
            sorted(frozenset.intersection(*map(frozenset, reaches)) - held)
            if reaches and owing.several_hexes
            else []
        )
        for count in range(len(others) + 1):
            for battle in map(held.union, combinations(others, count)):
                stranded = [unit for group, near in owing.groups.items() if near == battle for unit in group]
                if not leaves_a_duty(state, {*units, *leader, *stranded}, battle):
                    return True
    return False
