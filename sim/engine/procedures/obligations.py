"""Compulsory attacks: who still owes one, and whether a battle would leave a duty that cannot be met.

Any group of attackers and hexes in which each touches another can be split into battles of one group against
several hexes, or several against one. So only a hex that no group touches needs a helper, found by matching.
"""

from collections import defaultdict
from collections.abc import Collection, Hashable, Iterable, Mapping, Sequence
from itertools import combinations

from sim.engine.combat.attackers import targets, why_not_close
from sim.engine.combat.battle import is_open_to_attack, why_not_fight
from sim.engine.combat.engagement import is_engaged
from sim.engine.state.aspects import ANYTHING, PROGRESS
from sim.engine.state.position import Position

Group = tuple[int, ...]
"""Units that attack together, if at all."""

Cells = frozenset[int]


class Duties:
    """The `groups` that must attack and the hexes that each may; the hexes `owed`; and `helpers`, who may.

    By unit, `targets` are the hexes that it may still attack, and `close` those at close quarters.
    """

    def __init__(self, state: Position) -> None:
        combat, side = state.scenario.rules.data.combat, state.phasing
        self.several_hexes = combat.several_hexes
        self.targets: dict[int, list[int]] = {}
        self.close: dict[int, Cells] = {}
        bound: dict[Hashable, list[int]] = defaultdict(list)
        free: dict[Hashable, list[int]] = defaultdict(list)
        for unit in state.forces[side]:
            if not why_not_fight(state, unit) and (
                cells := [cell for cell in targets(state, unit) if is_open_to_attack(state, cell)]
            ):
                self.targets[unit] = cells
                self.close[unit] = frozenset(cell for cell in cells if not why_not_close(state, unit, cell))
                stacks = bound if self.close[unit] and is_engaged(state, unit) else free
                stacks[state.at[unit] if combat.whole_stacks else (unit,)].append(unit)
        self.groups = {tuple(stack): self.shared(stack) for stack in bound.values()}
        self.helpers = {
            tuple(stack): frozenset().union(*[self._apart_from(bound.get(key), unit) for unit in stack])
            for key, stack in free.items()
        }
        enemies = (unit for other, force in enumerate(state.forces) if other != side for unit in force)
        self.owed = frozenset(
            state.at[unit] for unit in enemies if not state.has_defended[unit] and is_engaged(state, unit)
        )
        self._group_of = {unit: group for group in (*self.groups, *self.helpers) for unit in group}
        self._touching = _by_cell(self.groups)
        self._able = _by_cell(self.helpers if self.several_hexes else self.groups | self.helpers)
        self._needy = self.owed.difference(self._touching) if self.several_hexes else self.owed
        self._idle = {group for group, near in self.groups.items() if not near}
        self._shortfall = self.shortfall()

    def shared(self, units: Iterable[int]) -> Cells:
        """The hexes that every one of some units may attack at close quarters."""
        return frozenset.intersection(*[self.close[unit] for unit in units])

    def _apart_from(self, mates: Sequence[int] | None, unit: int) -> Cells:
        """A unit's targets, less those of its engaged stack if it would have to join any of its battles."""
        theirs = self.shared(mates) if mates else frozenset()
        return frozenset(self.targets[unit]).difference(theirs if theirs <= self.close[unit] else ())

    def _groups_of(self, units: Iterable[int]) -> set[Group]:
        return {self._group_of[unit] for unit in units if unit in self._group_of}

    def _stranded(self, cells: Cells) -> set[Group]:
        """The groups with nothing to attack but these hexes."""
        touching = {group for cell in cells for group in self._touching.get(cell, ())}
        return {group for group in touching if self.groups[group] <= cells}

    def shortfall(self, units: Collection[int] = (), cells: Collection[int] = ()) -> int:
        """How many duties could not be met, once these units have attacked these hexes."""
        spent, needy = self._groups_of(units), set(self._needy)
        for group in spent:
            near = self.owed.intersection(self.groups.get(group, ()))
            needy.update(cell for cell in near if spent.issuperset(self._touching[cell]))
        needy.difference_update(cells)
        idle = (self._idle | self._stranded(frozenset(cells))) - spent
        return len(idle) + len(needy) - _most_matched(needy, self._able, spent)

    def can_meet_any(self, units: Collection[int] = (), cells: Collection[int] = ()) -> bool:
        left = len(self.groups.keys() - self._groups_of(units)) + len(self.owed.difference(cells))
        return self.shortfall(units, cells) < left

    def is_failed_by(self, units: Collection[int], cells: Collection[int]) -> bool:
        """Whether fewer duties could be met after this battle than without it."""
        return self.shortfall(units, cells) > self._shortfall

    def can_complete(self, units: Sequence[int], cells: Sequence[int]) -> bool:
        """Whether more attackers and hexes could make this a battle that fails no duty.

        Beyond those that would be left with nobody to attack, a further attacker helps only by leading the
        battle into other hexes.
        """
        held = frozenset(cells)
        close = [unit for unit in units if held <= self.close.get(unit, frozenset())]
        beside = () if close else self._touching.get(cells[0], ())
        for leader in ((), *(group for group in beside if held <= self.groups[group])):
            may_spread = self.several_hexes and (close or leader)
            others = sorted(self.shared((*close, *leader)) - held) if may_spread else []
            for count in range(len(others) + 1):
                for battle in map(held.union, combinations(others, count)):
                    joining = [u for g in self._stranded(battle) if self.groups[g] == battle for u in g]
                    if not self.is_failed_by({*units, *leader, *joining}, battle):
                        return True
        return False


def _by_cell(groups: Mapping[Group, Cells]) -> dict[int, list[Group]]:
    found: dict[int, list[Group]] = {}
    for group, cells in groups.items():
        for cell in cells:
            found.setdefault(cell, []).append(group)
    return found


def _most_matched(cells: Iterable[int], able: Mapping[int, Sequence[Group]], spent: set[Group]) -> int:
    """How many of the hexes can each have a group of its own. It searches in a loop, for fronts are long."""
    taken: dict[Group, int] = {}

    def assign(first: int) -> bool:
        wanted_by, held_by, waiting = dict[Group, int](), dict[int, Group](), [first]
        for cell in waiting:
            for group in able.get(cell, ()):
                if group in spent or group in wanted_by:
                    continue
                wanted_by[group] = cell
                if group not in taken:
                    while wanted_by[group] != first:
                        taken[group], group = wanted_by[group], held_by[wanted_by[group]]
                    taken[group] = first
                    return True
                held_by[taken[group]] = group
                waiting.append(taken[group])
        return False

    return sum(map(assign, cells))


def duties(state: Position) -> Duties:
    """They outlast the building of a battle, which changes nothing else until some unit has fought."""
    return state.cached(ANYTHING & ~PROGRESS, ("duties", state.has_fought.tobytes()), Duties, state)
