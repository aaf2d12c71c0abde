"""Special moves, compiled for the kernels. `sim.paths.ride_tables` describes the arrays."""

from array import array
from collections.abc import Iterable, Sequence
from functools import reduce
from operator import or_
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sim.engine.arrival import standable
from sim.engine.codes import Code
from sim.engine.movement.allowance import full_allowance
from sim.engine.movement.bookings import tally_of
from sim.engine.movement.rides import Caution, caution_aspects, ride_obstacles
from sim.engine.overlays.control import hexes_where, probes_of, test_aspects
from sim.engine.overlays.flags import Flags, flagged
from sim.engine.overlays.lines import line_words
from sim.engine.overlays.straits import closed_exits
from sim.engine.stacking import room_needed
from sim.engine.state.aspects import ANYTHING, BOOKINGS, RULES, TERRAIN
from sim.engine.state.columns import NONE
from sim.engine.state.position import Position
from sim.paths import ride_tables as tables
from sim.rules.facts import Exact, Words
from sim.rules.matching import Match
from sim.rules.procedures import Counting, SpecialMove
from sim.rules.rows import Row
from sim.scenario.units import Profile

Moves = tuple[int, ...]
"""Special moves, by their places in the ruleset."""
_Kind = tuple[Profile, int]
"""With the unit if a move tests the position, and otherwise NONE."""
_Test = tuple[int, Row | Sequence[Match], Words]
"""A role, the test for it, and the words of whatever is tested."""
_MOST_PARTS = 2**62


def usable_moves(state: Position, side: int, phase: str) -> list[SpecialMove]:
    """A phase's special moves, less those for which the side has no capacity or range at all."""
    values = state.scenario.profiles.side_values[side]
    return [
        move
        for move in state.scenario.rules.data.special_move
        if move.phase == phase
        and all(values[name] for name in (move.capacity, move.ride and move.ride.range) if name)
    ]


def why_never(move: SpecialMove, profile: Profile) -> Code | None:
    if move.ride and move.ride.range and int(profile.values[move.ride.range]) < 1:
        return "no-range"
    return "assaulting" if profile.assault else None


def fixed_fee(state: Position, move: SpecialMove, unit: int) -> int:
    """In ticks, for a move that does not take the whole allowance."""
    return state.scenario.ticks(move.fee) + int(move.fee_share * state.units[unit].move_ticks)


def timetable(state: Position, side: int, moves: Moves, units: Sequence[int]) -> "Timetable":
    """One that will do for these units."""
    known = state.scenario.profiles.known
    shared = state.cached(TERRAIN, ("timetable", side, moves, len(known)), _shared, state, side, moves)
    if shared:
        return shared
    kinds = tuple([(state.profile[unit], unit) for unit in units])
    return state.cached(ANYTHING, ("timetable", moves, kinds), Timetable, state, side, moves, kinds)


def _shared(state: Position, side: int, moves: Moves) -> "Timetable | None":
    """For all of a side's kinds of unit, unless some move tests the position."""
    rules, profiles = state.scenario.rules.data.special_move, state.scenario.profiles.known.values()
    kinds = [(profile, NONE) for profile in profiles if profile.side == side]
    tests = (
        test for move in moves for kind in kinds[:1] for _, test, _ in _tests(state, rules[move], kind[0])
    )
    return None if any(probes_of(state, test) for test in tests) else Timetable(state, side, moves, kinds)


def move_aspects(state: Position, move: SpecialMove, profiles: Iterable[Profile]) -> tuple[int, int]:
    """What a move's offers depend on, besides what a march does; and what sifting them does, besides room."""
    offers = caution_aspects(tuple(move.ride.avoid)) if move.ride else 0
    offers |= BOOKINGS if move.march and move.quotas else 0
    offers |= ANYTHING if move.target != "open" and state.scenario.rules.bans["attack"].probes else 0
    sifting = BOOKINGS if move.capacity or move.quotas or move.target != "open" else 0
    for profile in profiles:
        for role, test, words in _tests(state, move, profile):
            sifting |= (aspects := test_aspects(state, test, words))
            offers |= 0 if role == tables.END and aspects != ANYTHING else aspects
    return offers, sifting


class Timetable:
    """Some special moves, for some kinds of unit of one side."""

    def __init__(self, state: Position, side: int, moves: Moves, kinds: Sequence[_Kind]) -> None:
        rules = state.scenario.rules
        self.side, self._moves = side, [rules.data.special_move[number] for number in moves]
        self.marches = any(move.march for move in self._moves)
        self.assaults = any(move.target != "open" for move in self._moves)
        self._is_whole = any(move.whole for move in self._moves)
        self._minds_straits = any(move.ride and "straits" in move.ride.avoid for move in self._moves)
        self._cautions: list[Caution] = []
        self._firsts: dict[bytes, int] = {}  # each distinct run of planes, with the number of its first
        self._numbers = {kind: [NONE] * len(moves) for kind in kinds}
        self._riders: dict[tuple[int, Profile, int], bytes] = {}
        records = []
        for slot, (number, move) in enumerate(zip(moves, self._moves, strict=True)):
            for kind in kinds:
                if not why_never(move, kind[0]):
                    self._numbers[kind][slot] = len(records)
                    records.append(self._service(state, number, kind))
        self.services = np.array(
            [tuple(map(record.get, tables.SERVICE.names or ())) for record in records], tables.SERVICE
        )
        is_lasting = all(unit == NONE for _, unit in kinds)
        self.planes = state.cached(
            TERRAIN if is_lasting else ANYTHING, tuple(self._firsts), self._joined, state
        )
        self.quotas = state.cached(RULES, "quota rows", _quota_rows, state)

    def _joined(self, state: Position) -> Flags:
        return np.frombuffer(bytearray().join(self._firsts), np.uint8).reshape(-1, len(state.control))

    def _service(self, state: Position, number: int, kind: _Kind) -> dict[str, Any]:
        scenario, profile, data = state.scenario, kind[0], state.scenario.rules.data
        move = data.special_move[number]
        avoid = tuple(move.ride.avoid) if move.ride else ()
        zones = data.zones.movement if data.zones and move.ride else None
        meets = zones if "enemy-units" in avoid else None
        if (caution := (avoid, profile.minds_zones and bool(avoid))) not in self._cautions:
            self._cautions.append(caution)
        planes = state.cached(
            TERRAIN if kind[1] == NONE else ANYTHING, ("planes", number, kind), _planes, state, move, *kind
        )
        longest = move.ride and (profile.values[move.ride.range] if move.ride.range else None)
        goes, assaults = move.target != "enemy", move.target != "open"
        stays = goes and not (move.ride or move.status in profile.words)
        return {
            "move": number,
            "plane": self._firsts.setdefault(planes, sum(map(len, self._firsts)) // len(state.control)),
            "obstacles": self._cautions.index(caution),
            "layer": profile.layer,
            "hexes": 0 if not move.ride else NONE if longest is None else min(int(longest), _MOST_PARTS),
            "leaving_fee": scenario.ticks(meets.leave) if meets and not move.whole else 0,
            "entering_fee": scenario.ticks(meets.enter) if meets and not move.whole else 0,
            "pool": scenario.rules.capacities.index(move.capacity) if move.capacity else NONE,
            "capacity": _parts(state, int(profile.values[move.capacity])) if move.capacity else 0,
            "load": _load(state, move.counts),
            "first_quota": sum(len(each.quotas) for each in data.special_move[:number]),
            "quotas": len(move.quotas),
            "marches": move.march,
            "zone_locks": bool(zones and zones.lock),
            "zone_to_zone_closed": bool(meets and not meets.zone_to_zone),
            "minds_exits": "straits" in avoid,
            "ends_vary": bool(move.quotas or test_aspects(state, move.end, profile.words) != TERRAIN),
            "kinds": goes << tables.GOING | stays << tables.STAYING | assaults << tables.ASSAULTING,
        }

    def obstacles(self, state: Position) -> Flags:
        rows = [ride_obstacles(state, self.side, caution) for caution in self._cautions]
        return np.array(rows) if rows else self.planes

    def riders(self, state: Position, units: Sequence[int]) -> NDArray[np.int64]:
        known, profile, damage = self._riders, state.profile, state.damage
        rows = [known.get((u, profile[u], damage[u])) or self._rider(state, u) for u in units]
        riders = np.frombuffer(bytearray().join(rows), np.int64).reshape(len(units), -1)
        if self._is_whole:
            riders[:, tables.ALLOWANCE] = [full_allowance(state, unit) for unit in units]
        if self._minds_straits and state.came_from:
            riders[:, tables.CLOSED_EXITS] = [closed_exits(state, unit) for unit in units]
        return riders

    def _rider(self, state: Position, unit: int) -> bytes:
        profile = state.profile[unit]
        row = [unit, room_needed(state, unit), _parts(state, state.strength(unit)), 0, 0]
        numbers = self._numbers.get((profile, unit)) or self._numbers[profile, NONE]
        for move, number in zip(self._moves, numbers, strict=True):
            row += number, tables.WHOLE if move.whole else min(fixed_fee(state, move, unit), _MOST_PARTS)
        return self._riders.setdefault((unit, profile, state.damage[unit]), array("q", row).tobytes())


def _tests(state: Position, move: SpecialMove, profile: Profile) -> list[_Test]:
    words, ride = profile.words, move.ride
    through = (ride.through, line_words(state, profile.side, ride, words)) if ride else ((), words)
    return [
        (tables.USER, move, words),
        (tables.START, move.start, words),
        (tables.END, move.end, words),
        (tables.EITHER, move.either, words),
        (tables.THROUGH, *through),
    ]


def _planes(state: Position, move: SpecialMove, profile: Profile, unit: int) -> bytes:
    terrain, ride, tests = state.terrain, move.ride, _tests(state, move, profile)

    def roles(controlled: bool) -> Flags:
        layers = [
            flagged(
                hexes_where(state, profile.side, test, words, NONE if role == tables.THROUGH else unit)
                if probes_of(state, test)
                else terrain.where(test, words, controlled),
                role,
            )
            for role, test, words in tests
        ]
        barred = flagged(~standable(terrain, profile.words), tables.END) if ride and not profile.pool else 0
        found: Flags = reduce(or_, layers) & (0xFF ^ barred)
        return found

    steps = terrain.open_steps(ride.bans, tests[-1][2], ride.steps) if ride else terrain.present & False
    quotas = [terrain.where(quota, profile.words) for quota in move.quotas]
    planes = b"".join([plane.tobytes() for plane in (steps, roles(False), roles(True), *quotas)])
    return state.cached(TERRAIN, planes, bytes, planes) if unit == NONE else planes  # most kinds share theirs


def _quota_rows(state: Position) -> NDArray[np.int64]:
    rules = state.scenario.rules
    rows = [(tally_of(rules, q), _parts(state, q.limit), _load(state, q.counts)) for _, q in rules.quotas]
    return np.array(rows, np.int64).reshape(-1, 3)


def _parts(state: Position, strength: Exact) -> int:
    return max(min(int(strength * state.scenario.strength_parts), _MOST_PARTS), -_MOST_PARTS)


def _load(state: Position, counts: Counting) -> int:
    return _parts(state, 1) if counts == "units" else NONE
