"""Special moves: march, pay a fee, and ride to wherever the line leads."""

from collections.abc import Callable
from functools import cached_property
from typing import NamedTuple

import numpy as np

from sim.board.board import Layer
from sim.engine.arrival import is_locked, may_stand, why_not_stop
from sim.engine.codes import Code, Refused
from sim.engine.movement.allowance import full_allowance, ticks_left
from sim.engine.movement.bookings import capacity_left, full_quotas, load_of
from sim.engine.movement.offers import Offers, offers_to
from sim.engine.movement.reach import Ints, path_onward
from sim.engine.movement.services import why_never
from sim.engine.movement.sifting import offer_of, ride_ends
from sim.engine.movement.staging import assaulting, is_overbooked, nearest_start, stagings, traced
from sim.engine.movement.timetable import fixed_fee
from sim.engine.overlays.control import hexes_where, of_others
from sim.engine.state.columns import NONE
from sim.engine.state.position import Position
from sim.paths import ride_tables as tables
from sim.paths.ride_search import LINKED, REACHED, STARTED
from sim.rules.procedures import SpecialMove


class Journey(NamedTuple):
    """`ride` starts where `march` ends. In an assault it ends where the unit attacks `target` from."""

    march: list[int]
    ride: list[int]
    ticks: int
    target: int | None


class Trip:
    """One unit's use of one special move, from the present state.

    `offers` has those of any units, if they have been listed.
    """

    def __init__(self, state: Position, unit: int, move: SpecialMove, offers: Offers | None = None) -> None:
        self.state, self.unit, self.move, self.profile = state, unit, move, state.profile[unit]
        self.side, self._number = self.profile.side, state.scenario.rules.move_numbers[move.id]
        self._listed = offers

    @property
    def fee(self) -> int:
        state, move, unit = self.state, self.move, self.unit
        return full_allowance(state, unit) if move.whole else fixed_fee(state, move, unit)

    def destinations(self) -> tuple[Ints, Ints]:
        """Where it could end, stacking aside; and the enemy-held hexes that it could assault."""
        found = ride_ends(self.state, self._own_offers)
        cells = np.sort(found.cells[: found.rows.item(-1) if len(found.rows) else 0])
        is_held = of_others(self.state.holding_sides()[cells], self.side)
        return cells[~is_held], cells[is_held]

    def plan(self, goal: int) -> Journey:
        """The journey with the shortest march."""
        state, unit, move, offers = self.state, self.unit, self.move, self._listed or self._own_offers
        is_assault = state.enemy_holds(goal, self.side)
        kind = tables.ASSAULTING if is_assault else tables.STAYING if goal == state.at[unit] else tables.GOING
        row, origin = offer_of(state, offers, unit, self._number, kind, goal) or ([], NONE)
        link = (nearest_start(state, row, goal, origin), goal) if row else None
        if link and is_assault:
            is_full = is_overbooked(state, assaulting(state, unit, move), goal)
            link = None if is_full else stagings(state, offers, row, goal).get(goal)
        if not link:
            raise Refused(self._refusal() or self._fault_at(goal), unit, goal, way="ride", move=move)
        if kind == tables.GOING and (
            code := why_not_stop(state, unit, goal, "ride" if move.ride else "march")
        ):
            raise Refused(code, unit, goal, way="ride", move=move)
        march, ticks = path_onward(state, unit, link[0])
        ride = traced(state, offers, row, *link)[0] if move.ride else [link[0]]
        return Journey(march, ride, ticks + row[tables.FEE], goal if is_assault else None)

    def _refusal(self) -> Code | None:
        """What keeps the unit from making the move to anywhere."""
        state, move, unit, profile = self.state, self.move, self.unit, self.profile
        if move.capacity and load_of(state, unit, move.counts) > capacity_left(
            state, self.side, move.capacity
        ):
            return "capacity"
        if code := why_never(move, profile):
            return code
        if not hexes_where(state, self.side, move, profile.words, unit)[state.at[unit]]:
            return "not-for-unit"
        if move.ride and is_locked(state, unit):
            return "locked"
        return "fee" if ticks_left(state, unit) < max(self.fee, move.whole) else None

    def _fault_at(self, goal: int) -> Code:
        state, move, unit, profile = self.state, self.move, self.unit, self.profile
        here, held, mark = state.at[unit], state.enemy_holds(goal, self.side), self._own_offers.marks[goal]
        faults: dict[Code, Callable[[], object]] = {
            "quota": lambda: (
                full_quotas(state, unit, move, tables.LEAVING, here)
                or full_quotas(state, unit, move, tables.ARRIVING, goal)
            ),
            "no-start": lambda: not self.starts().any(),
            "there-already": lambda: goal == here,
            "wrong-target": lambda: move.target != "any" and held != (move.target == "enemy"),
            "wrong-end": lambda: not hexes_where(state, self.side, move.end, profile.words, unit)[goal],
            "no-line": lambda: not mark & REACHED,
            "neither-end": lambda: (
                not mark & LINKED and (profile.pool or may_stand(state, profile.words, goal))
            ),
            "overbooked": lambda: held and is_overbooked(state, assaulting(state, unit, move), goal),
            "no-staging": lambda: held,
        }
        found = next((code for code, is_so in faults.items() if is_so()), None)
        return found or why_not_stop(state, unit, goal, "ride") or "no-line"

    @cached_property
    def _own_offers(self) -> Offers:
        return offers_to(self.state, [self.unit], (self._number,), False)

    def starts(self) -> Layer:
        """`[cell]`: where it could set off from."""
        found: Layer = self._own_offers.marks[:-1] & STARTED != 0
        return found

    def reached(self) -> Layer:
        """`[cell]`: where the line leads from those."""
        found: Layer = self._own_offers.marks[:-1] & REACHED != 0
        return found
