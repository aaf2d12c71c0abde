"""Special moves: march, pay a fee, and ride to wherever the line leads."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from sim.engine.arrival import Way, why_not_stop
from sim.engine.codes import Code, refuse_if
from sim.engine.movement.bookings import ARRIVING, LEAVING, capacity_left
from sim.engine.movement.reach import Ints, Search, path_onward, search
from sim.engine.movement.riders import Rider, lone_rider
from sim.engine.movement.services import Service, is_overbooked, service_of
from sim.engine.overlays.bits import EVERYWHERE, Bits, cells_in
from sim.engine.state.position import Position
from sim.rules.facts import Exact
from sim.rules.procedures import SpecialMove
from sim.scenario.units import Profile


@dataclass(frozen=True)
class Journey:
    """`ride` starts where `march` ends. In an assault it ends where the unit attacks `target` from."""

    march: list[int]
    ride: list[int]
    ticks: int
    target: int | None


def room_on(state: Position, side: int, move: SpecialMove) -> Exact | None:
    return capacity_left(state, side, move.capacity) if move.capacity else None


def why_not_ride(state: Position, rider: Rider, service: Service, room: Exact | None) -> Code | None:
    """What keeps a unit from making a move to anywhere, if that is plain without a search."""
    if room is not None and rider.load > room:
        return "capacity"
    if rider.fault in (None, "locked", "fee") and not service.users >> state.at[rider.unit] & 1:
        return "not-for-unit"
    return rider.fault


class Trip:
    """One unit's use of one special move, from the present state. `marches` has just its own."""

    def __init__(
        self,
        state: Position,
        unit: int,
        move: SpecialMove,
        marches: Search | None = None,
        rider: Rider | None = None,
    ) -> None:
        self.state, self.unit, self.move = state, unit, move
        self.profile = state.profile[unit]
        self.side = self.profile.side
        if move.march and not (marches or rider):
            marches = search(state, self.side, [unit])
        self._rider = rider or lone_rider(state, move, unit, marches)
        self._service, self.fee = service_of(state, move, self._rider.kind), self._rider.fee

    def refusal(self) -> Code | None:
        return why_not_ride(self.state, self._rider, self._service, room_on(self.state, self.side, self.move))

    def destinations(self) -> tuple[Ints, Ints]:
        """Where it could end, stacking aside; and the enemy-held hexes that it could assault."""
        free, targets = self._destinations()
        return cells_in(free), cells_in(targets)

    def _destinations(self, among: Bits = EVERYWHERE) -> tuple[Bits, Bits]:
        free, targets = (
            (0, 0) if self.refusal() else self._service.destinations(self.state, self._rider, among)
        )
        full = self._service.over_quota(self.state, self.unit, ARRIVING, among)
        return free & ~full, targets & ~full

    def why_not(self, goal: int) -> Code | None:
        (free, targets), state, unit = self._destinations(1 << goal), self.state, self.unit
        if free >> goal & 1:
            way: Way = "ride" if self.move.ride else "march"
            return None if goal == state.at[unit] else why_not_stop(state, unit, goal, way)
        return None if targets >> goal & 1 else self.refusal() or self._fault_at(goal)

    def _fault_at(self, goal: int) -> Code:
        state, move, unit, service = self.state, self.move, self.unit, self._service
        starts, here, held = self.starts(), state.at[unit], state.enemy_holds(goal, self.side)
        faults: dict[Code, Callable[[], object]] = {
            "quota": lambda: (
                service.over_quota(state, unit, LEAVING) >> here & 1
                or service.over_quota(state, unit, ARRIVING) >> goal & 1
            ),
            "no-start": lambda: not starts,
            "there-already": lambda: goal == here,
            "wrong-target": lambda: move.target != "any" and held != (move.target == "enemy"),
            "wrong-end": lambda: not service.ends >> goal & 1,
            "no-line": lambda: not self.spread(starts) >> goal & 1,
            "neither-end": lambda: not service.ends_from(state, self._rider, starts) >> goal & 1,
            "overbooked": lambda: held and is_overbooked(state, self.assaulting, goal),
            "no-staging": lambda: held,
        }
        found = next((code for code, is_so in faults.items() if is_so()), None)
        return found or why_not_stop(state, unit, goal, "ride") or "no-line"

    def plan(self, goal: int) -> Journey:
        """The journey with the shortest march."""
        state, unit = self.state, self.unit
        refuse_if(self.why_not(goal), unit, goal, way="ride", move=self.move)
        assault, line = state.enemy_holds(goal, self.side), self._service.line_for(state, unit)
        start, end = next(self._links(goal, assault))
        march, ticks = path_onward(state, unit, start)
        ride = line.path(start, end) if line else [start]
        return Journey(march, ride, ticks + self.fee, goal if assault else None)

    def _links(self, goal: int, assault: bool) -> Iterator[tuple[int, int]]:
        """Each start that leads to a legal goal, nearest first, with the cell where the ride ends."""
        state, rider, service = self.state, self._rider, self._service
        starts = self.starts() if len(rider.starts) > 1 else rider.starts
        for start in starts:
            if len(starts) == 1 or service.ends_from(state, rider, [start]) >> goal & 1:
                if not assault:
                    yield start, goal
                elif staging := service.stagings(state, rider, start, [goal]):
                    yield start, staging[goal]

    def starts(self) -> list[int]:
        return self._service.starts(self.state, self._rider)

    def spread(self, starts: list[int]) -> Bits:
        return self._service.spread(self.state, self._rider, starts)

    @property
    def assaulting(self) -> Profile:
        return self._service.assaulting(self.state, self.unit)
