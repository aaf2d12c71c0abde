"""Who rides in which carrier. They move before the others, in a few rounds that are planned afresh."""

from collections.abc import Iterator

from sim.agents.planner.cargo.passages import Passage, Passages
from sim.agents.planner.cargo.passengers import Passengers, promise
from sim.agents.planner.drafting import Drafting
from sim.agents.planner.firing import enemy_fire
from sim.agents.planner.gaits import is_within
from sim.agents.planner.kernels.layout import FAR, NONE, Floats
from sim.agents.planner.ordering import Order
from sim.agents.planner.plans import drafted, fighters_now, improve_moves
from sim.agents.planner.riders import Banned
from sim.agents.planner.stakes import Stakes
from sim.engine import ASHORE, Position, boarding_cells, cargo_of, destinations, places_free

MOST_ROUNDS = 4  # a carrier comes, its passengers board, it leaves; and one to spare
# Turns that it is worth losing to keep out of a far stronger enemy's reach. At 1, none would set out.
_PERIL = 0.6
_MOST_ASKED = 3  # units for each carrier, besides one for each of its places


def convoy_moves(stakes: Stakes, movers: list[int], banned: Banned) -> tuple[list[Order], list[int]]:
    """The next round of moves; and, for when there are none, the `movers` that are left to the draft."""
    state = stakes.state
    carriers = [u for u in stakes.friends if state.profile[u].is_carrier and state.carrier[u] == ASHORE]
    if not (carriers and movers):
        return [], movers
    are_armed = any(map(state.strength, carriers))
    drafting = drafted(stakes, movers, fighters_now(stakes), improve_moves if are_armed else lambda _: None)
    convoys = _Convoys(drafting, banned)
    carriers.sort(key=lambda carrier: not cargo_of(state, carrier))
    orders = [order for carrier in carriers for order in convoys.orders_for(carrier)]
    return orders, [unit for unit in movers if unit not in convoys.bound]


class _Convoys:
    """`bound` units are carriers with work to do, and those that ride in them or are about to."""

    def __init__(self, drafting: Drafting, banned: Banned) -> None:
        self._drafting, self._stakes, self._banned = drafting, drafting.stakes, banned
        state, threat = drafting.stakes.state, drafting.cells["threat"] + enemy_fire(drafting.stakes)
        perils = _PERIL * threat / (threat + self._stakes.typical / 2)
        self._position, self._passages = (
            state,
            Passages(state, self._stakes.side, set(drafting.moving), perils),
        )
        self._passengers = Passengers(drafting, self._passages)
        self.bound: set[int] = set()

    def orders_for(self, carrier: int) -> list[Order]:
        """A carrier that some want to leave stays where it is, for them to get off."""
        cargo = sorted(cargo_of(self._position, carrier), key=self._stakes.strength, reverse=True)
        callers = self._callers(carrier) if cargo or not self._has_a_battle(carrier) else []
        awaited = [] if cargo else self._first_passenger(carrier, callers)
        if not (cargo or awaited):
            return []
        self.bound.add(carrier)
        rides = [ride for unit in cargo + awaited if (ride := self._book(carrier, unit))]
        if len(rides) < len(cargo + awaited):
            return []
        return self._moves(carrier, rides[0], [*awaited, *self._fellows(carrier, rides[0], awaited, callers)])

    def _moves(self, carrier: int, passage: Passage, awaited: list[int]) -> list[Order]:
        """The carrier comes to the pickup, and then its passengers do, and then it leaves."""
        passages, pickup = self._passages, passage.pickup
        if not awaited or self._position.at[carrier] != pickup:
            end = pickup if awaited else passage.drop
            turns = passages.toward(carrier, end) + passages.perils
            turns[end] = 0  # its peril has been allowed for
            orders = self._step(carrier, end, turns)
            if orders or not awaited:
                return orders
        shore = [cell for _, cell in self._position.terrain.neighbours(pickup)]
        is_there = self._position.at[carrier] == pickup
        return [
            order
            for unit in awaited
            for order in self._step(unit, pickup, passages.toward(unit, *shore), is_there)
        ]

    def _step(self, unit: int, end: int, turns: Floats, boards: bool = False) -> list[Order]:
        """To the `end` if it `boards`, or else to the fewest `turns` without boarding by chance."""
        state, side = self._position, self._stakes.side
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

    def _has_a_battle(self, carrier: int) -> bool:
        return bool(self._drafting.units["strike"][self._drafting.slots[carrier]] != NONE)

    def _callers(self, carrier: int) -> list[int]:
        """The nearest free units that it could take, and that have far to go."""
        state, distance = self._position, self._position.terrain.grid.distance
        carries, free, found = state.units[carrier].kind.carries, places_free(state, carrier), list[int]()
        able = [
            unit
            for unit in self._stakes.friends
            if carries.get(state.units[unit].type, free + 1) <= free
            and state.carrier[unit] == ASHORE
            and not (unit == carrier or unit in self.bound)
        ]
        for unit in sorted(able, key=lambda unit: distance(state.at[carrier], state.at[unit])):
            if len(found) >= _MOST_ASKED + free:
                break
            if self._passengers.has_far_to_go(unit) and self._passages.boarding(carrier, unit).min() < FAR:
                found.append(unit)
        return found

    def _first_passenger(self, carrier: int, callers: list[int]) -> list[int]:
        """The one, if any, that would gain most by a ride."""
        gains = {
            unit: self._stakes.strength(unit)
            * (promise(ride.turns) - promise(self._passages.on_foot(unit, ride.goal)))
            for unit in callers
            if (ride := self._passengers.ride(carrier, unit))
        }
        return sorted(gains, key=gains.__getitem__, reverse=True)[:1]

    def _fellows(
        self, carrier: int, passage: Passage, awaited: list[int], callers: list[int]
    ) -> Iterator[int]:
        """Others who gain by the same ride, if there is room and they hold it up by a turn at most."""
        state, passages = self._position, self._passages
        carries = state.units[carrier].kind.carries
        free = places_free(state, carrier) - sum([carries[state.units[unit].type] for unit in awaited])
        is_far = all(passages.on_foot(unit, passage.goal) > passage.turns + 2 for unit in awaited)
        latest = max(passage.boarding, 1) + (is_far and passage.turns < self._stakes.turns_left)
        for unit in callers:
            places, turn = carries[state.units[unit].type], passages.boarding(carrier, unit)[passage.pickup]
            if places <= free and turn <= latest and unit not in awaited:
                ride = None if self._boards_sooner(unit, turn) else self._passengers.ride(carrier, unit)
                if ride and self._is_on_its_way(unit, ride, passage.drop):
                    self._passengers.book(unit, ride)
                    self.bound.add(unit)
                    free -= places
                    yield unit

    def _boards_sooner(self, unit: int, turn: float) -> bool:
        """Whether it could board a carrier nearby, that is still free, before that turn."""
        state = self._position
        return any(
            self._passages.boarding(other, unit).min() < turn
            for other in self._stakes.friends
            if state.units[unit].type in state.units[other].kind.carries
            and not (other in self.bound or other == unit or cargo_of(state, other))
            and is_within(state, other, state.at[unit])
        )

    def _is_on_its_way(self, unit: int, ride: Passage, drop: int) -> bool:
        """Whether another's `drop` would do as well as its own; or it has no way at all on foot."""
        ashore = self._passages.toward(unit, ride.goal)
        return bool(ashore[drop] <= ashore[ride.drop] + 1 or ashore[self._position.at[unit]] >= FAR)

    def _book(self, carrier: int, unit: int) -> Passage | None:
        if ride := self._passengers.ride(carrier, unit):
            self._passengers.book(unit, ride)
            self.bound.add(unit)
        return ride


def _crookedness(state: Position, cell: int, end: int) -> int:
    """Of cells that are as many steps from the end, it is least for the one that is most in line with it."""
    across, down = (state.terrain.grid.axial[cell] - state.terrain.grid.axial[end]).tolist()
    return int(across * across + down * down + across * down * (state.terrain.grid.directions == 6))
