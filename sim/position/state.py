"""Everything that play changes, in small arrays that are cheap to copy."""

from array import array
from collections.abc import Hashable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sim.board.board import Layer
from sim.rules.facts import CRIPPLED, DAMAGED, Exact, Words
from sim.rules.vocabulary import Phase
from sim.scenario.scenario import NOBODY, Scenario
from sim.scenario.units import Profile, Unit

OFF_MAP = -1
ASHORE = -1  # in `carrier`: not aboard anything
CONTESTED = 127  # in `holder`: a set-up has put two sides in the hex
ALL_SPENT = 2**30
_DAMAGE_WORDS = frozenset({DAMAGED, CRIPPLED})


class State:
    """Units are numbered by their place in `units`, which only grows.

    `memo[side]` holds what was worked out for a side from where its enemies stand. It is emptied when
    that changes, or when a hex that the side `watch`es changes hands. Its values are never modified.
    """

    def __init__(self, scenario: Scenario) -> None:
        cells, sides = scenario.board.grid.size, len(scenario.sides)
        self.scenario = scenario
        self.terrain = scenario.terrain_on(1)
        self.turn = 1
        self.phasing = 0
        self.phase: Phase = scenario.rules.data.phases[0]
        self.tasks: tuple[Any, ...] = ()  # decisions and steps still due, the first being next
        self.verdict = ""  # why the game is over, once it is
        self.winner: int | None = None
        self.out: frozenset[int] = frozenset()
        self.neutral = scenario.neutral
        self.viewer: int | None = None  # under fog, the side whose knowledge this is

        self.units: tuple[Unit, ...] = ()
        self.index: dict[str, int] = {}
        self.waiting: tuple[int, ...] = ()  # reinforcements
        self.forces: list[tuple[int, ...]] = [()] * sides  # each side's units on the map
        self.profile: list[Profile] = []
        self.at = array("i")
        self.zone_class = array("i")
        self.damage = array("i")
        self.isolated = array("i")
        self.spent = array("i")  # ticks, this turn
        self.flown = array("i")  # ticks, since refuelling
        self.carrier = array("i")

        self.stacks: dict[int, tuple[int, ...]] = {}
        self.load = array("i", bytes(4 * cells))  # stacking points
        self.holder = array("b", [NOBODY]) * cells
        self.control = array("b", scenario.control.tobytes())
        self.first_control = scenario.control

        self.moved: set[int] = set()  # this phase
        self.fought: set[int] = set()  # this phase
        self.attacked_hexes: set[int] = set()  # this phase
        self.tallies: dict[Hashable, Exact] = {}  # this turn's use of capacities, quotas and fronts
        self.aims: dict[int, int] = {}  # each assaulting unit's target
        self.breakthroughs: tuple[tuple[int, tuple[int, ...]], ...] = ()  # a hex, and who may exploit it
        self.building: dict[int, tuple[str, Exact]] = {}  # a type, and the turns of work done
        self.losses: list[Exact] = [0] * sides
        self.knowledge: list[Any] = []  # under fog, each side's `Knowledge`
        self.memo: list[dict[Hashable, Any]] = [{} for _ in range(sides)]

    def copy(self) -> "State":
        twin = State.__new__(State)
        fields = twin.__dict__ = self.__dict__.copy()
        for name in _SLICED:
            fields[name] = fields[name][:]
        for name in _COPIED:
            fields[name] = fields[name].copy()
        twin.memo = [memo.copy() for memo in self.memo]
        return twin

    def enlist(self, unit: Unit, statuses: Words = frozenset()) -> int:
        """Add a unit, off the map. `index` is shared with copies, so the caller must own it."""
        number = self.index[unit.id] = len(self.at)
        profile = self.scenario.profiles.of(unit, statuses)
        self.profile.append(profile)
        self.zone_class.append(profile.zone_class)
        self.at.append(OFF_MAP)
        self.carrier.append(ASHORE)
        for column in (self.damage, self.isolated, self.spent, self.flown):
            column.append(0)
        return number

    def recruit(self, unit: Unit) -> int:
        """Add a unit that the scenario did not list."""
        self.units += (unit,)
        self.index = self.index.copy()
        return self.enlist(unit)

    def put(self, unit: int, cell: int) -> None:
        """Move a counter, onto or off the map too. No rule is applied."""
        side, left, stacks = self.profile[unit].side, self.at[unit], self.stacks
        self.at[unit] = cell
        if left != OFF_MAP:
            stack = stacks.pop(left)
            if len(stack) > 1:
                stacks[left] = tuple([other for other in stack if other != unit])
            self._recount(left)
        elif cell != OFF_MAP:
            self.forces[side] = tuple(sorted((*self.forces[side], unit)))
        if cell != OFF_MAP:
            stacks[cell] = tuple(sorted((*stacks[cell], unit))) if cell in stacks else (unit,)
            self._recount(cell)
        else:
            self.forces[side] = tuple([other for other in self.forces[side] if other != unit])
        self.forget(None if self.scenario.friends_matter else side)

    def recount_all(self) -> None:
        """Rebuild what follows from `at`, after it has been set wholesale."""
        emptied, self.stacks = self.stacks, {}
        forces: list[list[int]] = [[] for _ in self.forces]
        for unit, cell in enumerate(self.at):
            if cell != OFF_MAP:
                self.stacks[cell] = (*self.stacks.get(cell, ()), unit)
                forces[self.profile[unit].side].append(unit)
        self.forces = list(map(tuple, forces))
        for cell in emptied.keys() | self.stacks.keys():
            self._recount(cell)
        self.forget()

    def reword(self, unit: int, gain: Words = frozenset(), lose: Words = frozenset()) -> None:
        before = self.profile[unit]
        after = self.profile[unit] = self.scenario.profiles.changed(before, gain, lose)
        if after is not before:
            self.zone_class[unit] = after.zone_class
            if self.at[unit] != OFF_MAP:
                self._recount(self.at[unit])
            self.forget()

    def set_damage(self, unit: int, damage: int) -> None:
        self.damage[unit] = damage
        crippled = 2 * damage >= self.units[unit].kind.hits
        words = _DAMAGE_WORDS if crippled else frozenset({DAMAGED} if damage else ())
        self.reword(unit, words, _DAMAGE_WORDS)

    def set_control(self, cells: list[int], side: int) -> None:
        for cell in cells:
            self.control[cell] = side
        watched = self.memo[side].get("watched")
        self.forget(
            None if watched and any(layer[cell] for layer in watched.values() for cell in cells) else side
        )

    def watch(self, side: int, cells: Layer) -> None:
        """Note that the side's memo depends on who controls these cells."""
        watched = self.memo[side].get("watched", {})
        if id(cells) not in watched:
            self.memo[side]["watched"] = {**watched, id(cells): cells}

    def forget(self, except_side: int | None = None) -> None:
        for side, memo in enumerate(self.memo):
            if memo and side != except_side:
                memo.clear()

    def strength(self, unit: int) -> Exact:
        counter = self.units[unit]
        return counter.reduced if counter.reduced is not None and self.damage[unit] else counter.strength

    def defense(self, unit: int) -> Exact:
        counter = self.units[unit]
        reduced = counter.reduced_defense
        return reduced if reduced is not None and self.damage[unit] else counter.defense

    def hits_left(self, unit: int) -> int:
        return self.units[unit].kind.hits - self.damage[unit]

    def enemy_holds(self, cell: int, side: int) -> bool:
        return self.holder[cell] not in (NOBODY, side)

    def holders(self, cell: int) -> list[int]:
        """The units that hold a hex: not cargo, based units or assaults."""
        profile, carrier = self.profile, self.carrier
        return [unit for unit in self.stacks.get(cell, ()) if profile[unit].holds and carrier[unit] == ASHORE]

    def defenders(self, cell: int, against: int) -> list[int]:
        return [unit for unit in self.holders(cell) if self.profile[unit].side != against]

    def cargo(self, unit: int) -> list[int]:
        return [other for other in self.stacks.get(self.at[unit], ()) if self.carrier[other] == unit]

    def has_room(self, unit: int, cell: int) -> bool:
        size = self.profile[unit].size
        return not size or bool(self.load[cell] + size <= self.terrain.stacking_limits.item(cell))

    def label(self, cell: int) -> str:
        return self.scenario.board.cell_labels[cell]

    def controllers(self) -> NDArray[np.int8]:
        return np.frombuffer(self.control, np.int8)

    def holding_sides(self) -> NDArray[np.int8]:
        return np.frombuffer(self.holder, np.int8)

    def _recount(self, cell: int) -> None:
        load, holder = 0, NOBODY
        for unit in self.stacks.get(cell, ()):
            profile = self.profile[unit]
            if profile.holds and self.carrier[unit] == ASHORE:
                load += profile.size
                holder = profile.side if holder in (NOBODY, profile.side) else CONTESTED
        self.load[cell] = load
        self.holder[cell] = holder


_SLICED = (
    "forces", "profile", "at", "zone_class", "damage", "isolated", "spent", "flown", "carrier",
    "load", "holder", "control", "losses", "knowledge",
)  # fmt: skip
_COPIED = ("stacks", "moved", "fought", "attacked_hexes", "tallies", "aims", "building")
