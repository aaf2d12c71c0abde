"""A position that can be read, and cannot be changed."""

from array import array
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from itertools import compress, count
from types import MappingProxyType
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from sim.board.board import Layer
from sim.core.shelf import MOST_KEPT, Found
from sim.engine.state.aspects import AREAS, FIRST_AREA, PHASE
from sim.engine.state.columns import ASHORE, NONE, OFF_MAP, RELEASED, WAITING, Columns
from sim.engine.state.tasks import Task
from sim.rules.facts import Exact, Value
from sim.rules.phases import PhaseRule
from sim.rules.terrain import Terrain
from sim.scenario.scenario import NOBODY, Scenario
from sim.scenario.units import Profile, Unit

if TYPE_CHECKING:
    from sim.engine.fog.sight import Knowledge

_UNKNOWN: Any = object()
_IS_WAITING = bytes(fate in (WAITING, RELEASED) for fate in range(256))


class Position(Columns):
    """Units are numbered by their place in `units`, to which production adds. Columns are read-only views."""

    scenario: Scenario
    terrain: Terrain
    turn: int
    phasing: int
    phase_number: int
    winner: int | None
    verdict: str  # why the game is over, once it is
    agenda: "array[int]"  # the tasks
    knowledge: "tuple[Knowledge, ...]"  # under fog, each side's
    viewer: int | None  # under fog, the side whose knowledge this is
    first_control: NDArray[np.int8]
    units: tuple[Unit, ...]

    # What follows from the columns, kept in step with them.
    phase: PhaseRule
    task: Task | None
    deciding: int
    neutral: frozenset[str]
    index: MappingProxyType[str, int]
    profile: Sequence[Profile]
    forces: Sequence[tuple[int, ...]]  # each side's units on the map
    stacks: Mapping[int, tuple[int, ...]]

    _columns: tuple[str, ...]  # those in use
    _shelves: defaultdict[int, dict[Hashable, Any]]
    _stale: int
    checked: list[Any]  # the last order found legal and its plan, shared with a state's read-only forms
    twin: "Position | None"  # of a state: its frozen copy, until play moves on

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError("a position is read-only")

    def cached(self, on: int, key: Hashable, build: Callable[..., Found], *arguments: Any) -> Found:
        """`build(*arguments)`, which must depend only on `key` and the aspects `on`. Do not modify it."""
        if self._stale & on:
            self._sweep()
        found: Found = self._shelves[on].get(key, _UNKNOWN)
        if found is not _UNKNOWN:
            return found
        if len(shelf := self._shelves[on]) >= MOST_KEPT:
            shelf.clear()
        found = shelf[key] = build(*arguments)
        return found

    def known(self, on: int, key: Hashable) -> Any:
        """What `cached` has kept, or None."""
        return None if self._stale & on or on not in self._shelves else self._shelves[on].get(key)

    def control_of(self, area: Layer) -> int:
        """The aspect for who controls some cells. `area` must last as long as the terrain."""
        marks, aspects = self.terrain.areas
        if id(area) not in aspects:
            aspects[id(area)] = aspect, _ = FIRST_AREA << len(aspects) % AREAS, area
            marks[area] |= aspect
        return aspects[id(area)][0]

    def _sweep(self) -> None:
        stale, shelves = self._stale, self._shelves
        for on in tuple(filter(stale.__and__, shelves)):
            del shelves[on]
        self._stale, self.twin = 0, None  # only a state is ever stale

    def _fields(self) -> dict[str, Any]:
        """For a copy. It shares the answers so far, but not a phase's listing, which omits who has moved."""
        fields, stale = self.__dict__.copy(), self._stale
        shelves = fields["_shelves"] = self._shelves.copy()
        for on in self._shelves:
            if on & stale:
                del shelves[on]
            elif on & PHASE:
                shelves[on] = shelves[on].copy()
        fields["_stale"], fields["twin"] = 0, None
        return fields

    def frozen(self) -> "Position":
        """A position that later play does not change."""
        return self

    def glance(self) -> "Position":
        """As `frozen`, but good only until play moves on."""
        return self

    def fingerprint(self) -> Hashable:
        """Equal for two positions of a scenario if they are the same, fog aside."""
        columns = [getattr(self, name).tobytes() for name in self._columns]
        return self.turn, self.phasing, self.phase_number, *columns

    @property
    def waiting(self) -> list[int]:
        """The reinforcements."""
        return [*compress(count(), self.fate.tobytes().translate(_IS_WAITING))]

    @property
    def aims(self) -> dict[int, int]:
        """Each assaulting unit's target."""
        if not self.aim.tobytes().strip(b"\xff"):  # all are NONE
            return {}
        return {unit: aim for unit, aim in enumerate(self.aim) if aim != NONE}

    @property
    def losses(self) -> list[Exact]:
        return [self.scenario.in_strength(parts) for parts in self.strength_lost]

    @property
    def settings(self) -> dict[str, Value]:
        """The conditions that effects have set."""
        rules = self.scenario.rules
        return {
            name: rules.acts[act].effect.set[name]
            for name, act in zip(rules.settable, self.set_by, strict=True)
            if act != NONE
        }

    def strength(self, unit: int) -> Exact:
        return self.units[unit].strengths[self.damage[unit]]

    def defense(self, unit: int) -> Exact:
        return self.units[unit].defenses[self.damage[unit]]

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

    def on_map(self, units: Iterable[int]) -> list[int]:
        return [unit for unit in units if self.at[unit] != OFF_MAP]

    def ids(self, units: Iterable[int]) -> list[str]:
        return [self.units[unit].id for unit in units]

    def label(self, cell: int) -> str:
        return self.scenario.board.cell_labels[cell]

    def controllers(self) -> NDArray[np.int8]:
        return np.frombuffer(self.control, np.int8)

    def holding_sides(self) -> NDArray[np.int8]:
        return np.frombuffer(self.holder, np.int8)
