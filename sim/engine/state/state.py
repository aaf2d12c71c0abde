"""The position that the engine plays on. No rule is applied here."""

from array import array
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import compress
from operator import itemgetter, ne
from types import MappingProxyType

from sim.engine.state.aspects import (
    ANYTHING,
    BASES,
    BOOKINGS,
    CONTROL,
    NEUTRALS,
    PHASE,
    PROGRESS,
    ROOM,
    RULES,
    TERRAIN,
    units_of,
)
from sim.engine.state.columns import ASHORE, COLUMNS, CONTESTED, DEEDS, OFF_MAP, blank_columns, blank_entries
from sim.engine.state.position import Position
from sim.engine.state.tasks import Task, drop_task, push_task, top_task
from sim.rules.facts import CRIPPLED, DAMAGED, Words
from sim.rules.terrain import Terrain
from sim.scenario.scenario import NOBODY, Scenario
from sim.scenario.units import Profile, Unit

_DAMAGE_WORDS = frozenset({DAMAGED, CRIPPLED})
_REBOUND = (
    "terrain", "turn", "phasing", "phase_number", "phase", "task", "deciding", "winner", "verdict", "neutral",
    "knowledge", "checked", "twin", "_shelves", "_roomy",
)  # fmt: skip
"""The fields that play gives new values, as opposed to those that it changes in place."""
_rebound = itemgetter(*_REBOUND)


def _roomy_loads(terrain: Terrain, scenario: Scenario) -> memoryview:
    return (terrain.stacking_limits - scenario.largest_size).data


class Window(Position):
    """Read-only views of a state's own columns, which cost far less than a copy."""

    def frozen(self) -> Position:
        return State.of(self).frozen()


class State(Position):
    """Whoever writes a column directly says which aspects have `changed`."""

    profile: list[Profile]
    forces: list[tuple[int, ...]]
    stacks: dict[int, tuple[int, ...]]
    _last_frozen: tuple[Sequence[bytes | None], dict[str, memoryview]]  # most columns are still as they were
    _roomy: memoryview  # by cell, the greatest load that leaves room for any unit
    _window: Window | None  # until an array or the stacks are replaced
    _blanks: dict[str, list[tuple[str, "array[int]"]]]  # for the columns that last a phase, and a turn
    __setattr__ = object.__setattr__  # type: ignore[assignment]

    def __init__(self, scenario: Scenario) -> None:
        """With every unit off the map."""
        columns = blank_columns(scenario, 0) | {"agenda": array("q")}
        self.__dict__.update(columns)
        self._columns = (*(name for name, column in COLUMNS.items() if column.width(scenario)), "agenda")
        self.scenario, self.turn, self.neutral = scenario, 1, scenario.neutral
        self.task = self.winner = self.viewer = self.twin = None
        self._last_frozen, self._window = ([None] * len(self._columns), {}), None
        self.checked = []
        self.verdict, self.knowledge, self.units, self.index = "", (), (), MappingProxyType({})
        self.profile, self.forces, self.stacks = [], [()] * len(scenario.sides), {}
        self.first_control = self.controllers()[:] = scenario.control
        self.set_terrain(scenario.terrain_on(1))
        self.set_phase(0, 0)
        self.recruit(scenario.units)

    @staticmethod
    def of(position: Position) -> "State":
        """A copy to play on."""
        state = State.__new__(State)
        fields = state.__dict__ = position._fields()
        is_state = isinstance(position, State)
        for name in position._columns:
            column = fields[name]
            fields[name] = column[:] if is_state else array(column.format, column.obj)
        state.profile, state.forces = list(position.profile), list(position.forces)
        state.stacks, state._window, state.checked = fields["stacks"].copy(), None, []
        return state

    def frozen(self) -> Position:
        if self._stale:
            self._sweep()
        if self.twin is None:
            fields, (before, columns) = self._fields(), self._last_frozen
            contents, columns = [*map(array.tobytes, map(fields.__getitem__, self._columns))], columns.copy()
            for name, content in compress(zip(self._columns, contents), map(ne, contents, before)):  # noqa: B905
                columns[name] = memoryview(content).cast(fields[name].typecode)
            fields.update(columns, profile=tuple(self.profile), forces=tuple(self.forces))
            fields["stacks"] = MappingProxyType(self.stacks.copy())
            self.twin, self._last_frozen = Position.__new__(Position), (contents, columns)
            object.__setattr__(self.twin, "__dict__", fields)
        return self.twin

    def glance(self) -> Position:
        if self._stale:
            self._sweep()
        window = self._window or self._new_window()
        seen = window.__dict__
        seen.update(zip(_REBOUND, _rebound(self.__dict__)))  # noqa: B905
        seen["profile"], seen["forces"] = tuple(self.profile), tuple(self.forces)
        if self.agenda or seen["agenda"]:  # a view of the agenda itself would keep it from growing
            seen["agenda"] = memoryview(self.agenda[:]).toreadonly()
        return window

    def _new_window(self) -> Window:
        fields, window = self.__dict__.copy(), Position.__new__(Window)
        fields["agenda"], fields["stacks"] = self.agenda[:], MappingProxyType(self.stacks)
        for name in self._columns:
            fields[name] = memoryview(fields[name]).toreadonly()
        object.__setattr__(window, "__dict__", fields)
        self._window = window
        return window

    def part_from_twin(self) -> None:
        """Before playing on, take over what was worked out on the frozen copy."""
        if self.twin is not None and not self._stale:
            for on, shelf in self.twin._shelves.items():
                if on & PHASE or on not in self._shelves:
                    self._shelves[on] = shelf.copy() if on & PHASE else shelf
        self.twin = None

    def changed(self, aspects: int) -> None:
        self._stale |= aspects

    def set_terrain(self, terrain: Terrain) -> None:
        self.terrain, self._stale, self.twin = terrain, 0, None
        self._shelves = defaultdict(dict, {RULES: self.scenario.shelf, TERRAIN: terrain.shelf})
        self._roomy = terrain.shelf.answer("roomy", _roomy_loads, terrain, self.scenario)

    def set_phase(self, side: int, number: int) -> None:
        self.phasing, self.phase_number, self.phase = side, number, self.scenario.rules.phases[number]
        self.deciding = self.task.side if self.task else side
        self._stale |= PHASE

    def clear(self, span: str) -> None:
        """Blank the columns that last a "phase" or a "turn"."""
        fields = self.__dict__
        for name, blank in self._blanks[span]:
            fields[name][:] = blank
        self._stale |= PHASE | (BOOKINGS if span == "turn" else 0)

    def push(self, *tasks: Task) -> None:
        """Put tasks, in this order, before any that are waiting."""
        for task in reversed(tasks):
            push_task(self.agenda, task)
            self.task, self.deciding = task, task.side

    def pop(self) -> None:
        drop_task(self.agenda)
        task = self.task = top_task(self.agenda)
        self.deciding = task.side if task else self.phasing

    def recruit(self, counters: Sequence[Unit]) -> int:
        """Add units, off the map, and return the number of the first."""
        first = len(self.units)
        self.units += tuple(counters)
        self.index = MappingProxyType(
            self.index.copy() | {each.id: n for n, each in enumerate(counters, first)}
        )
        fields, entries = self.__dict__, self.scenario.shelf.answer("blanks", blank_entries, self.scenario)
        for name, blank in entries["unit"]:
            fields[name] = fields[name] + blank * len(counters)
        self._window = None
        self._blanks = {  # an empty array cannot be written while it is viewed
            span: [(name, blank * len(fields[name])) for name, blank in entries[span] if fields[name]]
            for span in ("phase", "turn")
        }
        self.profile += map(self.scenario.profiles.of, counters)
        for unit in range(first, len(self.units)):
            self.set_profile(unit, self.profile[unit])
        return first

    def put(self, unit: int, cell: int) -> None:
        """Move a counter, onto or off the map too."""
        profile, left, stacks = self.profile[unit], self.at[unit], self.stacks
        side, stale = profile.side, units_of(profile.side) | (0 if self.has_moved[unit] else PHASE)
        self.at[unit] = cell
        if left == OFF_MAP:
            self.forces[side] = tuple(sorted((*self.forces[side], unit)))
        elif len(stack := stacks.pop(left)) > 1:
            self._restack(left, tuple(filter(unit.__ne__, stack)))
        else:
            stale |= ROOM if self.load[left] > self._roomy[left] else 0
            self.load[left], self.holder[left] = 0, NOBODY
        if cell == OFF_MAP:
            self.forces[side] = tuple(filter(unit.__ne__, self.forces[side]))
        elif cell in stacks or not profile.holds or self.carrier[unit] != ASHORE:
            self._restack(cell, tuple(sorted((*stacks.get(cell, ()), unit))))
        else:  # as most moves end
            stacks[cell], self.load[cell], self.holder[cell] = (unit,), profile.size, side
            stale |= ROOM if profile.size > self._roomy[cell] else 0
        self._stale |= stale | BASES if profile.pool else stale

    def recount_all(self) -> None:
        """Rebuild what follows from `at`, after it has been set wholesale."""
        emptied, self.stacks, self._window = self.stacks, {}, None
        forces: list[list[int]] = [[] for _ in self.forces]
        for unit, cell in enumerate(self.at):
            if cell != OFF_MAP:
                self.stacks[cell] = (*self.stacks.get(cell, ()), unit)
                forces[self.profile[unit].side].append(unit)
        self.forces = list(map(tuple, forces))
        for cell in emptied.keys() | self.stacks.keys():
            self._restack(cell, self.stacks.get(cell, ()))
        self._stale |= ANYTHING

    def set_profile(self, unit: int, profile: Profile) -> None:
        self.profile[unit] = profile
        self.profile_number[unit], self.zone_class[unit] = profile.number, profile.zone_class
        if self.at[unit] != OFF_MAP:
            self.put(unit, self.at[unit])

    def reword(self, unit: int, gain: Words = frozenset(), lose: Words = frozenset()) -> None:
        if (after := self.scenario.profiles.changed(self.profile[unit], gain, lose)) is not self.profile[
            unit
        ]:
            self.set_profile(unit, after)

    def set_damage(self, unit: int, damage: int) -> None:
        self.damage[unit] = damage
        self._stale |= PROGRESS | (BASES if self.profile[unit].pool else 0)
        crippled = 2 * damage >= self.units[unit].kind.hits
        self.reword(
            unit, _DAMAGE_WORDS if crippled else frozenset({DAMAGED} if damage else ()), _DAMAGE_WORDS
        )

    def set_control(self, cells: Iterable[int], side: int) -> list[int]:
        """Returns those that change hands."""
        marks, control, stale, taken = self.terrain.area_marks, self.control, 0, []
        for cell in cells:
            if control[cell] != side:
                control[cell] = side
                stale |= CONTROL | marks[cell]
                taken.append(cell)
        self._stale |= stale
        return taken

    def note_deed(self, unit: int, deed: str) -> None:
        if self.deeds:
            self.deeds[unit] |= DEEDS[deed]
            self._stale |= PROGRESS

    def set_aim(self, unit: int, cell: int) -> None:
        if self.aim[unit] != cell:
            self.aim[unit] = cell
            self._stale |= BOOKINGS

    def end_neutrality(self, region: str) -> None:
        self.is_neutral[sorted(self.scenario.neutral).index(region)] = 0
        self.neutral -= {region}
        self._stale |= NEUTRALS

    def _restack(self, cell: int, stack: tuple[int, ...]) -> None:
        load, holder = 0, NOBODY
        if stack:
            self.stacks[cell] = stack
        for unit in stack:
            profile = self.profile[unit]
            if profile.holds and self.carrier[unit] == ASHORE:
                load += profile.size
                holder = profile.side if holder == NOBODY or holder == profile.side else CONTESTED
        roomy = self._roomy[cell]
        if load > roomy or self.load[cell] > roomy:
            self._stale |= ROOM
        self.load[cell], self.holder[cell] = load, holder
