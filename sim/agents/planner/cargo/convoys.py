"""Who rides in which carrier. They move before the others, in a few rounds that are planned afresh."""

from collections.abc import Iterator

import numpy as np

from sim.agents.planner.cargo.passages import Passage, Passages
from sim.agents.planner.drafting import Drafting
from sim.agents.planner.firing import enemy_fire
from sim.agents.planner.kernels.layout import FAR, NONE, Floats
from sim.agents.planner.plans import Order, drafted
from sim.agents.planner.riders import Banned
from sim.agents.planner.stakes import Stakes
from sim.engine import ASHORE, Position, boarding_cells, cargo_of, destinations, places_free

_WORTH_BOARDING, _WORTH_STAYING = 0.5, 0.05  # turns that a ride must save
_PERIL = 2.0  # turns that it is worth losing to keep a carrier out of a far stronger enemy's reach
_DARING = 0.4  # the share of that on the way, which must be less than a turn or it would never set out
_MOST_ASKED, _MOST_GOALS = 8, 6  # units for each carrier, and goals for each unit


def convoy_moves(stakes: Stakes, movers: list[int], banned: Banned) -> tuple[list[Order], list[int]]:
    """The next round of moves; and, for when there are none, the `movers` that are left to the draft."""
    state = stakes.state
    carriers = [unit for unit in stakes.friends if state.units[unit].kind.capacity]
    if not (carriers and movers):
        return [], movers
    convoys = _Convoys(drafted(stakes, movers, (), lambda _: None), banned)
    orders = [
        order
        for carrier in sorted(carriers, key=lambda carrier: not cargo_of(state, carrier))
        if state.carrier[carrier] == ASHORE
        for order in convoys.orders_for(carrier)
    ]
    return orders, [unit for unit in movers if unit not in convoys.bound]


class _Convoys:
    """`bound` units are carriers with work to do, and those that ride in them or are about to."""

    def __init__(self, drafting: Drafting, banned: Banned) -> None:
        self._drafting, self._stakes, self._banned = drafting, drafting.stakes, banned
        state, threat = drafting.stakes.state, drafting.cells["threat"] + enemy_fire(drafting.stakes)
        perils = _PERIL * threat / (threat + self._stakes.typical / 2)
        self._state, self._passages = state, Passages(state, self._stakes.side, set(drafting.moving), perils)
        self._given = drafting.goals.records["given"].copy()
        self.bound: set[int] = set()

    def orders_for(self, carrier: int) -> list[Order]:
        """A carrier that some want to leave stays where it is, for them to get off."""
        cargo = sorted(cargo_of(self._state, carrier), key=self._stakes.strength, reverse=True)
        first = NONE if cargo else self._first_passenger(carrier)
        awaited = [] if first == NONE else [first]
        if not (cargo or awaited):
            return []
        self.bound.add(carrier)
        rides = [ride for unit in cargo + awaited if (ride := self._book(carrier, unit))]
        if len(rides) < len(cargo + awaited):
            return []
        return self._moves(carrier, rides[0], [*awaited, *self._fellows(carrier, rides[0], awaited)])

    def _moves(self, carrier: int, passage: Passage, awaited: list[int]) -> list[Order]:
        """The carrier comes to the pickup, and then its passengers do, and then it leaves."""
        passages, pickup = self._passages, passage.pickup
        if not awaited or self._state.at[carrier] != pickup:
            end = pickup if awaited else passage.drop
            orders = self._step(carrier, end, passages.toward(carrier, end) + _DARING * passages.perils)
            if orders or not awaited:
                return orders
        shore = [cell for _, cell in self._state.terrain.neighbours(pickup)]
        is_there = self._state.at[carrier] == pickup
        return [
            order
            for unit in awaited
            for order in self._step(unit, pickup, passages.toward(unit, *shore), is_there)
        ]

    def _step(self, unit: int, end: int, turns: Floats, boards: bool = False) -> list[Order]:
        """To the `end` if it `boards`, or else to the fewest `turns` without boarding by chance."""
        state, side = self._state, self._stakes.side
        if unit not in self._drafting.moving:
            return []
        here, *cells = destinations(state, side, [unit]).cells.tolist()
        cells = [cell for cell in cells if (unit, cell) not in self._banned]
        if boards and end in cells:
            return [Order(unit, end)]
        berths = boarding_cells(state, side, state.units[unit].type)
        nearer = [cell for cell in cells if turns.item(cell) < turns.item(here) and cell not in berths]
        if not nearer:
            return []
        return [Order(unit, min(nearer, key=lambda cell: (turns.item(cell), _crookedness(state, cell, end))))]

    def _first_passenger(self, carrier: int) -> int:
        """The unit that would gain most by a ride, or NONE."""
        gains = {
            unit: self._stakes.strength(unit)
            * (_promise(ride.turns) - _promise(self._passages.on_foot(unit, ride.goal)))
            for unit in self._callers(carrier)
            if (ride := self._ride(carrier, unit))
        }
        return max(gains, key=gains.__getitem__, default=NONE)

    def _callers(self, carrier: int) -> list[int]:
        """The free units that it could take and that have far to go, the nearest first."""
        state, passages = self._state, self._passages
        carries, free = state.units[carrier].kind.carries, places_free(state, carrier)
        waits = {
            unit: passages.boarding(carrier, unit).min()
            for unit in self._stakes.friends
            if carries.get(state.units[unit].type, free + 1) <= free
            and state.carrier[unit] == ASHORE
            and unit != carrier
            and unit not in self.bound
            and any(passages.on_foot(unit, goal) > 1 + _WORTH_BOARDING for goal in self._goals_of(unit))
        }
        return [unit for unit in sorted(waits, key=waits.__getitem__)[:_MOST_ASKED] if waits[unit] < FAR]

    def _fellows(self, carrier: int, passage: Passage, awaited: list[int]) -> Iterator[int]:
        """Others who gain by the same ride, if there is room and they hold it up by a turn at most."""
        state, passages = self._state, self._passages
        carries = state.units[carrier].kind.carries
        free = places_free(state, carrier) - sum([carries[state.units[unit].type] for unit in awaited])
        is_far = all(passages.on_foot(unit, passage.goal) > passage.turns + 2 for unit in awaited)
        latest = max(passage.boarding, 1) + (is_far and passage.turns + 1 < self._stakes.turns_left)
        for unit in self._callers(carrier):
            places, is_near = (
                carries[state.units[unit].type],
                passages.boarding(carrier, unit)[passage.pickup],
            )
            if places <= free and is_near <= latest and (ride := self._ride(carrier, unit)):
                ashore = passages.toward(unit, ride.goal)
                if ashore[passage.drop] <= ashore[ride.drop] + 1 or ashore[state.at[unit]] >= FAR:
                    self._book(carrier, unit)
                    free -= places
                    yield unit

    def _book(self, carrier: int, unit: int) -> Passage | None:
        if ride := self._ride(carrier, unit):
            own, slot = self._record(unit)["goal"], self._drafting.goals.cells.index(ride.goal)
            if own != slot:
                self._given[slot] += self._share(unit, slot)
                self._given[own] -= self._share(unit, own) * (own != NONE)
            self.bound.add(unit)
        return ride

    def _ride(self, carrier: int, unit: int) -> Passage | None:
        """Its best, of those that are in time and quicker than walking."""
        passages, goals = self._passages, self._drafting.goals.cells
        saving = _WORTH_STAYING if self._state.carrier[unit] == carrier else _WORTH_BOARDING
        rides = [
            ride
            for goal in self._goals_of(unit)
            if (ride := passages.best(carrier, unit, goal)).turns + saving < passages.on_foot(unit, goal)
            and ride.turns < min(self._stakes.turns_left + 1 + _PERIL, FAR - 1)
        ]

        def pull(ride: Passage) -> float:
            crowd = float(self._given[goals.index(ride.goal)])
            return self._stakes.prize.item(ride.goal) * _promise(ride.turns) / (1 + crowd * crowd)

        return max(rides, key=pull, default=None)

    def _goals_of(self, unit: int) -> list[int]:
        """Its own; but if it can be spared from that, any prizes that it could not walk to in time."""
        goals, stakes, own = self._drafting.goals, self._stakes, self._record(unit)["goal"]
        if own != NONE and self._given[own] - self._share(unit, own) < 1:
            return [goals.cells[own]]
        far = [
            cell
            for cell in goals.cells
            if stakes.control[cell] != stakes.side
            and cell not in goals.walls
            and self._passages.on_foot(unit, cell) > min(stakes.turns_left + 1, FAR - 1)
        ]
        far.sort(key=lambda cell: self._state.terrain.grid.distance(self._state.at[unit], cell))
        return far[:_MOST_GOALS] or [goals.cells[own]] * int(own != NONE)

    def _record(self, unit: int) -> np.void:
        record: np.void = self._drafting.units[self._drafting.slots[unit]]
        return record

    def _share(self, unit: int, slot: int) -> float:
        """Of what a goal needs, as the sharing of goals counts it."""
        need = self._drafting.goals.records["need"][slot] + self._stakes.typical / 2
        return float(self._record(unit)["worth"] / need)


def _promise(turns: float) -> float:
    return 1 / (2 + turns)


def _crookedness(state: Position, cell: int, end: int) -> int:
    """Of cells that are as many steps from the end, it is least for the one that is most in line with it."""
    across, down = (state.terrain.grid.axial[cell] - state.terrain.grid.axial[end]).tolist()
    return int(across * across + down * down + across * down * (state.terrain.grid.directions == 6))
