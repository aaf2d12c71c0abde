"""Where one special move now starts and ends, for the units that it treats alike."""

from collections.abc import Sequence

from sim.engine.arrival import may_stop_in, standable
from sim.engine.basing import base_aspects, open_bases
from sim.engine.combat.attackers import attack_refusals
from sim.engine.movement.bookings import LEAVING, full_cells, load_of
from sim.engine.movement.riders import Kind, Rider
from sim.engine.movement.rides import RideLine, ride_aspects, ride_line
from sim.engine.overlays.bits import EVERYWHERE, Bits, bits_at, bits_of, bits_where, cells_in
from sim.engine.overlays.control import of_others, test_aspects
from sim.engine.overlays.flags import march_aspects, movement_overlays
from sim.engine.overlays.straits import closed_exits
from sim.engine.overlays.zones import movement_zones
from sim.engine.state.aspects import TERRAIN
from sim.engine.state.position import Position
from sim.paths import BLOCKED
from sim.rules.facts import Words
from sim.rules.procedures import Quota, SpecialMove
from sim.scenario.units import Profile


def service_aspects(state: Position, move: SpecialMove, profile: Profile) -> int:
    """What a `Service` depends on, besides what a march does."""

    def find() -> int:
        aspects = ride_aspects(state, profile, move.ride) if move.ride else 0
        for tests in (move, move.start, move.end, move.either):
            aspects |= test_aspects(state, tests, profile.words)
        return aspects

    return state.cached(TERRAIN, ("service aspects", move.id, profile), find)


def service_of(state: Position, move: SpecialMove, kind: Kind) -> "Service":
    marching = march_aspects(state, kind[0].side)
    on = marching | service_aspects(state, move, kind[0])
    return state.cached(on, ("service", move.id, kind), Service, state, move, kind, marching)


class Service:
    """It is shared between copies of a game, so its methods are given the position."""

    def __init__(self, state: Position, move: SpecialMove, kind: Kind, marching: int) -> None:
        (profile, unit), ride, data = kind, move.ride, state.scenario.rules.data
        self.move, self.side, side, words = move, profile.side, profile.side, profile.words
        self.users, self._starts, self.ends, self._either = [
            bits_where(state, side, test, words, unit) for test in (move, move.start, move.end, move.either)
        ]
        self.quotas = [
            (quota, applies)
            for quota in move.quotas
            if (applies := state.cached(TERRAIN, (id(quota), words), _applying, state, quota, words))
        ]
        self.weighs = any(quota.counts == "strength" for quota, _ in self.quotas)
        self._held = (
            0 if move.target == "open" else state.cached(marching, ("held", side), _held, state, side)
        )
        self._line, self._standable, self._stops = None, EVERYWHERE, EVERYWHERE * (move.target != "enemy")
        self._leaving_fee = self._entering_fee = self._zoned = 0
        self._is_choosy = profile.pool or state.scenario.rules.stops_vary
        self._minds_straits = bool(ride and "straits" in ride.avoid and data.straits)
        if ride:
            line = self._line = ride_line(state, profile, ride, marching)
            self._starts &= line.boarding
            if not profile.pool:
                self._standable = state.cached(TERRAIN, ("may stand", words), _standable, state, words)
            self._stops &= ~state.cached(marching, ("closed", side, profile.layer), _closed, state, profile)
            if data.zones and profile.minds_zones and "enemy-units" in ride.avoid and not move.whole:
                zones, ticks = data.zones.movement, state.scenario.ticks
                if zones.leave or zones.enter:
                    self._leaving_fee, self._entering_fee = ticks(zones.leave), ticks(zones.enter)
                    self._zoned = bits_of(movement_zones(state, side))
        has_terms = self.quotas or self._leaving_fee or self._entering_fee or self._either != EVERYWHERE
        is_plain = not (has_terms or self._held or self._is_choosy or self._minds_straits)
        self._plain_ends = self.ends & self._standable & self._stops if is_plain else None

    def line_for(self, state: Position, unit: int) -> RideLine | None:
        if self._minds_straits and self._line and (closed := closed_exits(state, unit)):
            return self._line.without_exits(state.at[unit], closed)
        return self._line

    def over_quota(self, state: Position, unit: int, end: int, among: Bits = EVERYWHERE) -> Bits:
        full = 0
        for quota, applies in self.quotas:
            if cells := applies & among:
                full |= cells & full_cells(state, quota, end, load_of(state, unit, quota.counts))
        return full

    def starts(self, state: Position, rider: Rider) -> list[int]:
        open_cells = self._starts
        if self.quotas:
            open_cells &= ~self.over_quota(state, rider.unit, LEAVING, bits_at(rider.starts))
        cells = [cell for cell in rider.starts if open_cells >> cell & 1]
        return self._affording(rider, cells, 0) if self._leaving_fee else cells

    def _affording(self, rider: Rider, starts: Sequence[int], more: int) -> list[int]:
        """Those from which it can pay to leave any zone, and `more`."""
        fee, zoned, spent = self._leaving_fee, self._zoned, dict(zip(rider.starts, rider.spent, strict=False))
        return [cell for cell in starts if rider.left - spent[cell] >= fee * (zoned >> cell & 1) + more]

    def spread(self, state: Position, rider: Rider, starts: Sequence[int]) -> Bits:
        """Where a ride of at least one step leads; with no ride, the starts."""
        line = self.line_for(state, rider.unit) if self._minds_straits else self._line
        return line.spread(starts) if line else bits_at(starts)

    def ends_from(self, state: Position, rider: Rider, starts: Sequence[int]) -> Bits:
        """Each end has one start that meets all the terms."""
        reached, either = self.spread(state, rider, starts), self._either
        if fee := self._entering_fee:
            reached &= ~self._zoned | self.spread(state, rider, self._affording(rider, starts, fee))
        free = starts if either == EVERYWHERE else [cell for cell in starts if either >> cell & 1]
        if len(free) < len(starts):
            reached = reached & either | self.ends_from(state, rider, free)
        return reached & self.ends

    def destinations(self, state: Position, rider: Rider, among: Bits = EVERYWHERE) -> tuple[Bits, Bits]:
        """Where it could end, and the enemy-held hexes that it could assault; room and quotas there aside."""
        if self._plain_ends is not None and self._line:  # most rides have none of the terms below
            reached = self._line.spread(rider.starts, self._starts) & self._plain_ends & among
            here = 1 << state.at[rider.unit]
            return reached ^ here if reached & here else reached, 0
        if not (starts := self.starts(state, rider)):
            return 0, 0
        unit, cells = rider.unit, self.ends_from(state, rider, starts) & self._standable & among
        free, here = cells & self._stops, 1 << state.at[unit]
        if free & here and (self._line or self.move.status in state.profile[unit].words):
            free ^= here
        if free and self._is_choosy:
            free &= here | _stoppable(state, unit, free)
        held, targets = cells & self._held, 0
        for start in starts if held else ():
            if untried := held & ~targets & (self.ends_from(state, rider, [start]) if starts[1:] else held):
                targets |= bits_at([*self.stagings(state, rider, start, cells_in(untried).tolist())])
        return free, targets

    def stagings(self, state: Position, rider: Rider, start: int, targets: Sequence[int]) -> dict[int, int]:
        """The targets that a unit may assault, each with the hex from which it would."""
        assaulting, terrain, found = self.assaulting(state, rider.unit), state.terrain, {}
        line = self.line_for(state, rider.unit) if assaulting.assault == "adjacent" else None
        reached = (
            (line.spread([start]) | 1 << start) & ~(line.blocked | line.dead_ends | self._held) if line else 0
        )
        for target in targets:
            beside = [
                cell
                for direction, cell in terrain.neighbours(target)
                if line
                and reached >> cell & 1
                and line.steps.open_steps.item(cell) >> terrain.grid.opposite(direction) & 1
            ]
            beside.sort(key=lambda cell: state.control[cell] >= 0)  # a hex that no side controls first
            for cell in () if is_overbooked(state, assaulting, target) else beside if line else [target]:
                if not attack_refusals(state, assaulting, cell, target):
                    found[target] = cell
                    break
        return found

    def assaulting(self, state: Position, unit: int) -> Profile:
        return state.scenario.profiles.changed(
            state.profile[unit], frozenset({self.move.assault_status or ""})
        )


def is_overbooked(state: Position, assaulting: Profile, target: int) -> bool:
    aimed = sum([state.profile[other].size for other, aim in state.aims.items() if aim == target])
    return aimed + assaulting.size > state.terrain.limit_at[target]


def _applying(state: Position, quota: Quota, words: Words) -> Bits:
    return bits_of(state.terrain.where(quota, words))


def _standable(state: Position, words: Words) -> Bits:
    return bits_of(standable(state.terrain, words))


def _held(state: Position, side: int) -> Bits:
    return bits_of(of_others(state.holding_sides(), side))


def _closed(state: Position, profile: Profile) -> Bits:
    return bits_of(movement_overlays(state, profile.side)[profile.layer] & BLOCKED != 0)


def _stoppable(state: Position, unit: int, among: Bits) -> Bits:
    profile = state.profile[unit]
    if profile.pool and not state.scenario.rules.bans["stop"].rows:
        key = ("base bits", profile, state.strength(unit))
        return state.cached(base_aspects(state, profile), key, lambda: bits_of(open_bases(state, unit)))
    cells = cells_in(among)
    return bits_at(cells[may_stop_in(state, unit, cells)].tolist())
