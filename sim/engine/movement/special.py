"""Special moves: march, pay a fee, and ride to wherever the line leads."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property, reduce
from operator import or_
from typing import Any

import numpy as np

from sim.board.board import Layer
from sim.engine.arrival import is_choosy, is_locked, may_stop_in, standable, why_not_stop
from sim.engine.codes import Code, refuse_if
from sim.engine.combat.attackers import attack_refusals
from sim.engine.movement.allowance import full_allowance, ticks_left
from sim.engine.movement.bookings import ARRIVING, LEAVING, capacity_left, load_of, quota_full
from sim.engine.movement.reach import Ints, Search, find_path, search
from sim.engine.overlays.control import hexes_where, of_others
from sim.engine.overlays.flags import Flags, movement_overlays
from sim.engine.overlays.lines import ride_aspects, ride_line, trail
from sim.engine.overlays.straits import closed_exits
from sim.engine.overlays.zones import movement_zones
from sim.engine.state.aspects import BOOKINGS, RULES
from sim.engine.state.position import Position
from sim.paths import BLOCKED, StepSet
from sim.rules.matching import Match
from sim.rules.procedures import SpecialMove
from sim.rules.rows import Row
from sim.scenario.units import Profile

_NO_CELLS = np.empty(0, np.int32)


@dataclass(frozen=True)
class Journey:
    """`ride` starts where `march` ends. In an assault it ends where the unit attacks `target` from."""

    march: list[int]
    ride: list[int]
    ticks: int
    target: int | None


def _fee_ticks(state: Position, move: SpecialMove, printed: int) -> int:
    return state.scenario.ticks(move.fee) + int(move.fee_share * printed)


class Trip:
    """One unit's use of one special move, from the present state."""

    def __init__(self, state: Position, unit: int, move: SpecialMove, marches: Search | None = None) -> None:
        self.state, self.unit, self.move = state, unit, move
        self.profile = state.profile[unit]
        self.side = self.profile.side
        self._marches = marches
        printed = state.units[unit].move_ticks
        fixed_fee = state.cached(RULES, ("fee", move.id, printed), _fee_ticks, state, move, printed)
        self.fee = full_allowance(state, unit) if move.whole else fixed_fee
        self._spare = ticks_left(state, unit) - self.fee  # for a march

    def refusal(self) -> Code | None:
        """What keeps the unit from making this move to anywhere, if that is plain without a search."""
        state, move, here = self.state, self.move, self.state.at[self.unit]
        if move.capacity and load_of(state, self.unit, move.counts) > capacity_left(
            state, self.side, move.capacity
        ):
            return "capacity"
        if self._range == 0:
            return "no-range"
        if self.profile.assault:
            return "assaulting"
        if not self.where(move)[here]:
            return "not-for-unit"
        if move.ride and is_locked(state, self.unit):
            return "locked"
        return "fee" if self._spare < 0 or (move.whole and not self.fee) else None

    def destinations(self) -> tuple[Ints, Ints]:
        """Where it could end, stacking aside; and the enemy-held hexes that it could assault."""
        if self.refusal() or not len(starts := self.starts()):
            return _NO_CELLS, _NO_CELLS
        state, move = self.state, self.move
        cells = starts
        if move.ride or move.end or move.either or move.quotas or self.profile.pool:
            cells = np.flatnonzero(self.ends_from(starts)).astype(np.int32)
        if move.ride and not self.profile.pool:
            cells = cells[standable(state, self.profile.words)[cells]]
        free = cells if move.target != "enemy" else _NO_CELLS
        if move.ride or move.status in self.profile.words:
            free = free[free != state.at[self.unit]]
        if is_choosy(state, self.unit):
            free = free[may_stop_in(state, self.unit, free) | (free == state.at[self.unit])]
        if move.ride:
            free = free[movement_overlays(state, self.side)[self.profile.layer][free] & BLOCKED == 0]
        if move.target == "open" or not (held := of_others(state.holding_sides()[cells], self.side)).any():
            return free, _NO_CELLS
        reached = self.spread(starts) | self.layer(starts)
        targets = [cell for cell in cells[held].tolist() if self.staging(cell, reached) is not None]
        return free, np.array(targets, np.int32)

    def why_not(self, goal: int) -> Code | None:
        state, move, here = self.state, self.move, self.state.at[self.unit]
        free, targets = self.destinations()
        if goal in free:
            return (
                None
                if goal == here
                else why_not_stop(state, self.unit, goal, "ride" if move.ride else "march")
            )
        if goal in targets:
            return None
        if refusal := self.refusal():
            return refusal
        starts, held = self.starts(), state.enemy_holds(goal, self.side)
        faults: dict[Code, Callable[[], object]] = {
            "quota": lambda: (
                move.quotas and (self._over_quota(LEAVING)[here] or self._over_quota(ARRIVING)[goal])
            ),
            "no-start": lambda: not len(starts),
            "there-already": lambda: goal == here,
            "wrong-target": lambda: move.target != "any" and held != (move.target == "enemy"),
            "wrong-end": lambda: not self.where(move.end)[goal],
            "no-line": lambda: not self.spread(starts)[goal],
            "neither-end": lambda: not self.ends_from(starts)[goal],
            "overbooked": lambda: held and self._is_overbooked(goal),
            "no-staging": lambda: held,
        }
        found = next((code for code, is_so in faults.items() if is_so()), None)
        return found or why_not_stop(state, self.unit, goal, "ride") or "no-line"

    def plan(self, goal: int) -> Journey:
        """The journey with the shortest march."""
        state, unit = self.state, self.unit
        refuse_if(self.why_not(goal), unit, goal, way="ride", move=self.move)
        assault = state.enemy_holds(goal, self.side)
        start, end = next(self._links(goal, assault))
        march, ticks = (start != state.at[unit] and find_path(state, unit, start)) or ([start], 0)
        ride = [start]
        if self.move.ride:
            steps, flags = self._line
            hops = steps.hops(self.layer(np.array([start])), flags, self._range)
            ride = trail(state.terrain, steps, hops, flags, end)
        return Journey(march, ride, ticks + self.fee, goal if assault else None)

    def _links(self, goal: int, assault: bool) -> Iterator[tuple[int, int]]:
        """Each start that leads to the goal, nearest first, with the cell where the ride ends."""
        starts, marches = self.starts().tolist(), self._marches
        if marches and self.move.march:
            starts.sort(
                key=dict(zip(marches.cells.tolist(), marches.onward.tolist(), strict=True)).__getitem__
            )
        for start in starts:
            alone = np.array([start])
            if self.ends_from(alone)[goal]:
                end = self.staging(goal, self.spread(alone) | self.layer(alone)) if assault else goal
                if end is not None:
                    yield start, end

    def starts(self) -> Ints:
        state, move = self.state, self.move
        if move.march:
            marches = self._marches = self._marches or search(state, self.side, [self.unit])
            cells = marches.cells[
                marches.onward.view(np.uint32) <= max(self._spare, 0)
            ]  # unsigned, -1 is too dear
        else:
            cells = np.array([state.at[self.unit]], np.int32)
        if move.ride and (leaving := self._zone_fees[0]):
            cells = cells[self._spare_at(cells) >= leaving * movement_zones(state, self.side)[cells]]
        if move.start:
            cells = cells[self.where(move.start)[cells]]
        if move.ride and len(cells):
            steps, flags = self._line
            cells = cells[(flags[cells] & BLOCKED == 0) & (steps.open_steps[cells] != 0)]
        return cells[~self._over_quota(LEAVING)[cells]] if move.quotas else cells

    def ends_from(self, starts: Ints) -> Layer:
        if self.move.either:
            either = self.where(self.move.either)
            from_either = either[starts]
            reached = self.spread(starts)
            if not from_either.all():
                reached &= either
                reached |= self.spread(starts[from_either])
        else:
            reached = self.spread(starts)
        if self.move.ride and (fees := self._zone_fees)[1]:
            zoned = movement_zones(self.state, self.side)
            reached &= ~zoned | self.spread(
                starts[self._spare_at(starts) >= fees[0] * zoned[starts] + fees[1]]
            )
        if self.move.end:
            reached &= self.where(self.move.end)
        return reached & ~self._over_quota(ARRIVING) if self.move.quotas else reached

    def spread(self, starts: Ints) -> Layer:
        """Where a ride of at least one step leads; with no ride, the starts."""
        if not self.move.ride:
            return self.layer(starts)
        (steps, flags), reached, limit = self._line, self.layer(_NO_CELLS), self._range
        for number, start in enumerate(starts.tolist()):
            if limit is not None or not reached[start] or flags[start]:  # else it adds nothing
                ridden = steps.spread(self.layer(starts[number : number + 1]), flags, limit)
                ridden[start] = False
                reached |= ridden
        return reached

    def staging(self, target: int, reached: Layer) -> int | None:
        """The hex from which the unit would assault a target, if it may."""
        state = self.state
        assaulting = self.assaulting
        if self._is_overbooked(target):
            return None
        choices = [target]
        if assaulting.assault == "adjacent":
            steps, flags = self._line
            choices = [
                cell
                for direction, cell in state.terrain.neighbours(target)
                if reached[cell] and not flags[cell] and not state.enemy_holds(cell, self.side)
                and steps.open_steps[cell] >> state.terrain.grid.opposite(direction) & 1
            ]  # fmt: skip
            choices.sort(key=lambda cell: state.control[cell] >= 0)  # a hex that no side controls first
        return next((cell for cell in choices if not attack_refusals(state, assaulting, cell, target)), None)

    @property
    def assaulting(self) -> Profile:
        return self.state.scenario.profiles.changed(self.profile, frozenset({self.move.assault_status or ""}))

    @property
    def _zone_fees(self) -> tuple[int, int]:
        """The ticks to leave a zone at the start, and to end in one, on a ride that enemy units stop."""
        zones, ride = self.state.scenario.rules.data.zones, self.move.ride
        if (
            not (zones and ride and self.profile.minds_zones and "enemy-units" in ride.avoid)
            or self.move.whole
        ):
            return 0, 0
        return self.state.scenario.ticks(zones.movement.leave), self.state.scenario.ticks(
            zones.movement.enter
        )

    def _spare_at(self, starts: Ints) -> Any:
        marched = (
            dict(zip(self._marches.cells.tolist(), self._marches.onward.tolist(), strict=True))
            if self._marches and self.move.march
            else {}
        )
        return self._spare - np.array([marched.get(start, 0) for start in starts.tolist()])

    def _is_overbooked(self, target: int) -> bool:
        state = self.state
        aimed = sum(state.profile[other].size for other, aim in state.aims.items() if aim == target)
        return bool(aimed + self.assaulting.size > state.terrain.stacking_limits[target])

    def _over_quota(self, end: int) -> Layer:
        state, unit, quotas = self.state, self.unit, self.move.quotas
        key = ("over quota", self.move.id, end, self.profile, state.strength(unit))
        return state.cached(
            BOOKINGS, key, lambda: reduce(or_, [quota_full(state, unit, q, end) for q in quotas])
        )

    @cached_property
    def _line(self) -> tuple[StepSet, Flags]:
        state, ride = self.state, self.move.ride
        assert ride
        on, key = ride_aspects(state, self.profile, ride), ("ride", self.move.id, self.profile)
        steps, flags = state.cached(on, key, ride_line, state, self.profile, ride)
        if "straits" in ride.avoid and (closed := closed_exits(state, self.unit)):
            open_steps = steps.open_steps.copy()
            open_steps[state.at[self.unit]] &= 0xFF ^ closed
            steps = StepSet(steps.grid, open_steps)
        return steps, flags

    @property
    def _range(self) -> int | None:
        ride = self.move.ride
        return int(self.profile.values[ride.range]) if ride and ride.range else None

    def where(self, tests: Row | list[Match]) -> Layer:
        return hexes_where(self.state, self.side, tests, self.profile.words, self.unit)

    def layer(self, cells: Ints) -> Layer:
        layer = np.zeros(len(self.state.control), bool)
        layer[cells] = True
        return layer
