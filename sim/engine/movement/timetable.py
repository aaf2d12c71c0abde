"""Some special moves for one side's units, gathered into the arrays of one kernel call."""

from array import array
from collections.abc import Sequence
from itertools import accumulate
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sim.engine.movement.allowance import full_allowance
from sim.engine.movement.bookings import in_parts, quota_rows
from sim.engine.movement.rides import ride_obstacles
from sim.engine.movement.services import Kind, service_of, tests_the_position, why_never
from sim.engine.overlays.flags import Flags
from sim.engine.overlays.straits import closed_exits
from sim.engine.stacking import room_needed
from sim.engine.state.aspects import ANYTHING, RULES, TERRAIN
from sim.engine.state.columns import ALL_SPENT, NONE
from sim.engine.state.position import Position
from sim.paths import ride_tables as tables
from sim.rules.procedures import SpecialMove
from sim.scenario.units import Profile

Moves = tuple[int, ...]
"""Special moves, by their places in the ruleset."""
_NO_OBSTACLES = np.empty((0, 0), np.uint8)


def fixed_fee(state: Position, move: SpecialMove, unit: int) -> int:
    """In ticks, for a move that does not take the whole allowance."""
    scenario, printed = state.scenario, state.units[unit].move_ticks
    return state.cached(
        RULES, ("fee", move.id, printed), lambda: scenario.ticks(move.fee) + int(move.fee_share * printed)
    )


def timetable(state: Position, side: int, moves: Moves, units: Sequence[int]) -> "Timetable":
    """One that will do for these units."""
    key = ("timetable", side, moves, len(state.scenario.profiles.of_side[side]) * bool(moves))
    if shared := state.cached(TERRAIN, key, _shared, state, side, moves):
        return shared
    kinds = tuple([(state.profile[unit], unit) for unit in units])
    return state.cached(ANYTHING, ("timetable", moves, kinds), Timetable, state, side, moves, kinds, ANYTHING)


def _shared(state: Position, side: int, moves: Moves) -> "Timetable | None":
    """For all of a side's kinds of unit, unless some move tests the position."""
    if any(tests_the_position(state, state.scenario.rules.data.special_move[move]) for move in moves):
        return None
    kinds = [(profile, NONE) for profile in state.scenario.profiles.of_side[side]]
    return Timetable(state, side, moves, kinds, TERRAIN)


class Timetable:
    """It holds until one of the aspects `on` changes."""

    def __init__(self, state: Position, side: int, moves: Moves, kinds: Sequence[Kind], on: int) -> None:
        self.side, self._moves = side, [state.scenario.rules.data.special_move[number] for number in moves]
        self.marches = any(move.march for move in self._moves)
        self.assaults = any(move.target != "open" for move in self._moves)
        self._is_whole = any(move.whole for move in self._moves)
        self._minds_straits = any(move.ride and "straits" in move.ride.avoid for move in self._moves)
        pairs = [(move, kind) for move in self._moves for kind in kinds if not why_never(move, kind[0])]
        services = [service_of(state, *pair) for pair in pairs]
        self._numbers = {(move.id, *kind): number for number, (move, kind) in enumerate(pairs)}
        self._cautions = list(dict.fromkeys(each.caution for each in services))
        self._riders: dict[tuple[int, Profile, int], bytes] = {}

        runs, size = tuple(dict.fromkeys(each.planes for each in services)), len(state.control)
        firsts = dict(zip(runs, accumulate(map(len, runs), initial=0), strict=False))
        self.planes = state.cached(on, ("planes", runs), _joined, runs, np.uint8).reshape(-1, size)
        self.services = _joined([each.record.tobytes() for each in services], tables.SERVICE)
        self.services["plane"] = [firsts[each.planes] // size for each in services]
        self.services["obstacles"] = [self._cautions.index(each.caution) for each in services]
        self.quotas = quota_rows(state)

    def obstacles(self, state: Position) -> Flags:
        rows = [ride_obstacles(state, self.side, caution) for caution in self._cautions]
        return np.array(rows) if rows else _NO_OBSTACLES

    def riders(self, state: Position, units: Sequence[int]) -> NDArray[np.int64]:
        known, profile, damage = self._riders, state.profile, state.damage
        rows = [known.get((u, profile[u], damage[u])) or self._rider(state, u) for u in units]
        riders = _joined(rows, np.int64).reshape(len(units), -1)
        if self._is_whole:
            riders[:, tables.ALLOWANCE] = [full_allowance(state, unit) for unit in units]
        if self._minds_straits and state.came_from:
            riders[:, tables.CLOSED_EXITS] = [closed_exits(state, unit) for unit in units]
        return riders

    def _rider(self, state: Position, unit: int) -> bytes:
        profile, numbers = state.profile[unit], self._numbers
        row = [unit, room_needed(state, unit), in_parts(state, state.strength(unit)), 0, 0]
        for move in self._moves:
            row.append(numbers.get((move.id, profile, NONE), numbers.get((move.id, profile, unit), NONE)))
            row.append(tables.WHOLE if move.whole else min(fixed_fee(state, move, unit), ALL_SPENT))
        return self._riders.setdefault((unit, profile, state.damage[unit]), array("q", row).tobytes())


def _joined(parts: Sequence[bytes], dtype: Any) -> NDArray[Any]:
    return np.frombuffer(bytearray().join(parts), dtype)
