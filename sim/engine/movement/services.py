"""One special move, compiled for one kind of unit. `sim.paths.ride_tables` describes the arrays."""

from collections.abc import Iterable, Sequence
from functools import reduce
from operator import or_
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from sim.engine.arrival import standable
from sim.engine.codes import Code
from sim.engine.movement.bookings import in_parts, load_in_parts
from sim.engine.movement.rides import Caution, caution_aspects
from sim.engine.overlays.control import hexes_where, probes_of, test_aspects
from sim.engine.overlays.flags import Flags, flagged
from sim.engine.overlays.lines import line_words
from sim.engine.state.aspects import ANYTHING, BOOKINGS, RULES, TERRAIN
from sim.engine.state.columns import NONE
from sim.engine.state.position import Position
from sim.paths import ride_tables as tables
from sim.rules.facts import Words
from sim.rules.matching import Match
from sim.rules.procedures import SpecialMove
from sim.rules.rows import Row
from sim.scenario.units import Profile

Kind = tuple[Profile, int]
"""With the unit if a move tests the position, and otherwise NONE."""


class Service(NamedTuple):
    """The `record` lacks the numbers of its planes and obstacles, which a timetable gives."""

    record: NDArray[Any]
    planes: bytes
    caution: Caution


def usable_moves(state: Position, side: int, phase: str) -> list[SpecialMove]:
    """A phase's special moves, less those for which the side has no capacity or range at all."""
    return state.cached(RULES, ("usable moves", side, phase), _usable_moves, state, side, phase)


def _usable_moves(state: Position, side: int, phase: str) -> list[SpecialMove]:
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


def tests_the_position(state: Position, move: SpecialMove) -> bool:
    return any(probes_of(state, test) for test in _tests(move).values())


def move_aspects(state: Position, move: SpecialMove, profiles: Iterable[Profile]) -> tuple[int, int]:
    """What a move's offers depend on, besides what a march does; and what sifting them does, besides room."""
    offers = caution_aspects(move.ride.avoid) if move.ride else 0
    offers |= BOOKINGS if move.march and move.quotas else 0
    offers |= ANYTHING if move.target != "open" and state.scenario.rules.bans["attack"].probes else 0
    sifting = BOOKINGS if move.capacity or move.quotas or move.target != "open" else 0
    for profile in profiles:
        for role, test in _tests(move).items():
            sifting |= (aspects := test_aspects(state, test, _words(state, move, profile, role)))
            offers |= 0 if role == tables.END and aspects != ANYTHING else aspects
    return offers, sifting


def service_of(state: Position, move: SpecialMove, kind: Kind) -> Service:
    kind = kind if kind[1] == NONE or tests_the_position(state, move) else (kind[0], NONE)
    on = TERRAIN if kind[1] == NONE else ANYTHING
    return state.cached(on, ("service", move.id, kind), _service, state, move, *kind)


def _service(state: Position, move: SpecialMove, profile: Profile, unit: int) -> Service:
    scenario, rules, ride = state.scenario, state.scenario.rules, move.ride
    avoid, number = tuple(ride.avoid) if ride else (), rules.move_numbers[move.id]
    zones = rules.data.zones.movement if rules.data.zones and ride else None
    goes, assaults = move.target != "enemy", move.target != "open"
    stays = goes and not (ride or move.status in profile.words)
    records = np.zeros(1, tables.SERVICE)
    record = records[0]
    record["move"], record["layer"], record["marches"] = number, profile.layer, move.march
    record["kinds"] = goes << tables.GOING | stays << tables.STAYING | assaults << tables.ASSAULTING
    if ride:
        record["hexes"] = min(int(profile.values[ride.range]), len(state.control)) if ride.range else NONE
    record["zone_locks"], record["minds_exits"] = bool(zones and zones.lock), "straits" in avoid
    if zones and "enemy-units" in avoid:
        record["zone_to_zone_closed"] = not zones.zone_to_zone
        if not move.whole:
            record["leaving_fee"], record["entering_fee"] = map(scenario.ticks, (zones.leave, zones.enter))
    record["pool"], record["load"] = NONE, load_in_parts(state, move.counts)
    if move.capacity:
        record["pool"] = rules.capacities.index(move.capacity)
        record["capacity"] = in_parts(state, int(profile.values[move.capacity]))
    record["first_quota"] = sum(len(each.quotas) for each in rules.data.special_move[:number])
    record["quotas"] = len(move.quotas)
    record["ends_vary"] = bool(move.quotas) or test_aspects(state, move.end, profile.words) != TERRAIN
    planes = _planes(state, move, profile, unit)
    if ride and not ride.range:
        steps = planes[: len(state.control)]
        record["is_network"] = state.cached(TERRAIN, ("two-way", steps), _is_two_way, state, steps)
    return Service(records, planes, (avoid, profile.minds_zones and bool(avoid)))


def _is_two_way(state: Position, plane: bytes) -> bool:
    grid, steps = state.terrain.grid, np.frombuffer(plane, np.uint8)
    return all(
        np.array_equal(steps >> way & 1, grid.from_neighbour(steps, way) >> grid.opposite(way) & 1)
        for way in range(grid.directions)
    )


def _tests(move: SpecialMove) -> dict[int, Row | Sequence[Match]]:
    """For each role of a cell."""
    tests = {tables.START: move.start, tables.END: move.end, tables.EITHER: move.either}
    return {tables.USER: move, **tests, tables.THROUGH: move.ride.through if move.ride else ()}


def _words(state: Position, move: SpecialMove, profile: Profile, role: int) -> Words:
    """It is the carrier that goes through a hex."""
    if move.ride and role == tables.THROUGH:
        return line_words(state, profile.side, move.ride, profile.words)
    return profile.words


def _planes(state: Position, move: SpecialMove, profile: Profile, unit: int) -> bytes:
    terrain, ride = state.terrain, move.ride

    def where(role: int, test: Row | Sequence[Match], controlled: bool) -> Flags:
        words = _words(state, move, profile, role)
        if probes_of(state, test):
            cells = hexes_where(state, profile.side, test, words, unit)
        else:
            cells = terrain.where(test, words, controlled)
        must_stand = role == tables.END and ride and not profile.pool
        return flagged(cells & standable(terrain, profile.words) if must_stand else cells, role)

    roles = [reduce(or_, [where(*each, held) for each in _tests(move).items()]) for held in (False, True)]
    carrier = _words(state, move, profile, tables.THROUGH)
    steps = terrain.open_steps(ride.bans, carrier, ride.steps) if ride else terrain.present & False
    quotas = [terrain.where(quota, profile.words) for quota in move.quotas]
    planes = b"".join([plane.tobytes() for plane in (steps, *roles, *quotas)])
    return state.cached(TERRAIN, planes, bytes, planes) if unit == NONE else planes  # most kinds share theirs
