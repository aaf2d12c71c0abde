"""One turn's work for the ferries: whom each fetches, where it takes them, and who goes ashore."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from sim.agents.planner.duel.campaign import Campaign
from sim.agents.planner.duel.escorting import repair_order, scouting_order
from sim.agents.planner.duel.outlook import Order, Outlook, Turns
from sim.agents.planner.duel.prospects import Prospects
from sim.agents.planner.duel.roles import Role
from sim.agents.planner.duel.shipping import Pickup, landing_worths, plan_pickup, takers_aboard
from sim.engine import ASHORE, Position

_OVER_THE_HORIZON = 0.1  # holdings: what a taker may hope to win in a land that is yet to be found
_NOT_WORTH_A_VOYAGE = 0.01  # holdings for each taker, while there is more to explore
_ARRIVED, _PASSING = 0.25, 0.75  # of its worth at the best landing, for which a taker goes ashore where it is
_IDLE_WALK = 0.5  # what a turn of an idle taker's walking is worth, in turns of a ferry's
_TETHER = 3  # turns from a holding, within which an idle ferry explores


class Ferrying:
    def __init__(self, outlook: Outlook, campaign: Campaign) -> None:
        self._outlook, self._campaign = outlook, campaign
        self._is_dark = bool(outlook.unexplored.any())
        self._pickups: dict[int, Pickup] = {}
        self._landing_places: dict[int, int] = {}
        self._onward: Turns | None = None  # a ferry's turns to where it would take a full load

    @cached_property
    def _prospects(self) -> Prospects:
        walker = min(self._outlook.own(Role.TAKER), key=self._outlook.pace)
        return Prospects(self._outlook, self._campaign.aims, self._campaign.walks(walker))

    def stay_ashore(self, ferry: int, spare: Sequence[int]) -> dict[int, Order]:
        """Orders for the takers that would win more where they are than wherever a ferry could take them."""
        state, prospects = self._outlook.state, self._prospects
        abroad = max(self._best_worth(state, ferry), _OVER_THE_HORIZON * self._is_dark)
        worths = prospects.worth(1, [state.at[unit] for unit in spare])
        staying = [unit for unit, worth in zip(spare, worths, strict=True) if worth > abroad]
        return dict.fromkeys(staying, Order(prospects.to_nearest()))

    def book(self, ferry: int, waiting: Sequence[int]) -> dict[int, Order]:
        """Orders for the takers that a ferry is to fetch."""
        outlook, state = self._outlook, self._outlook.state
        place = self._landing_place(state, ferry, state.units[ferry].kind.capacity)
        if place is None and not scouting_order(outlook, state, ferry):  # it could take them nowhere
            return {}
        self._onward = outlook.turns_to(ferry, [] if place is None else [place])
        if not (pickup := plan_pickup(outlook, ferry, waiting, self._onward)):
            return {}
        self._pickups[ferry], quay = pickup, outlook.beside([pickup.cell])
        return {unit: Order(outlook.turns_to(unit, quay), ferry=ferry) for unit in pickup.passengers}

    def queue(self, waiting: Sequence[int]) -> dict[int, Order]:
        """Takers that no ferry has room for walk to the shore from which the crossing is shortest."""
        outlook, orders = self._outlook, {}
        if self._onward is None:
            return {}
        for unit in waiting:
            turns = _IDLE_WALK * outlook.turns_to(unit, [outlook.state.at[unit]]) + self._onward
            if turns.min() < np.inf:
                orders[unit] = Order(outlook.turns_to(unit, outlook.beside([int(turns.argmin())])))
        return orders

    def voyage(self, state: Position, ferry: int) -> Order | None:
        outlook, pickup = self._outlook, self._pickups.get(ferry)
        if pickup and any(state.carrier[unit] == ASHORE for unit in pickup.passengers):
            return Order(outlook.turns_to(ferry, [pickup.cell]))
        if not (cargo := takers_aboard(outlook, state, ferry)):
            home = outlook.turns_to(ferry, outlook.holdings)
            near_home = scouting_order(outlook, state, ferry) if home[state.at[ferry]] <= _TETHER else None
            return repair_order(outlook, state, ferry) or near_home or Order(home)
        if (place := self._landing_place(state, ferry, len(cargo))) is None:
            return scouting_order(outlook, state, ferry)
        self._landing_places[ferry] = place
        self._prospects.send(len(cargo), place)
        return Order(outlook.turns_to(ferry, [place]))

    def land(self, state: Position, ferry: int, cargo: Sequence[int]) -> dict[int, Order]:
        """Orders for those that would do about as well here as anywhere that the ferry could take them."""
        prospects, here, place = self._prospects, state.at[ferry], self._landing_places.get(ferry)
        if not (cargo and prospects.worth(1, [here])[0]):
            return {}
        if place is not None:
            prospects.send(-len(cargo), place)
        landing: list[int] = []
        for unit in cargo:
            elsewhere = self._best_worth(state, ferry) * (_ARRIVED if place == here else _PASSING)
            if prospects.worth(1, [here])[0] < max(elsewhere, _NOT_WORTH_A_VOYAGE * self._is_dark):
                break
            landing.append(unit)
            prospects.send(1, here)
        if place is not None:
            prospects.send(len(cargo) - len(landing), place)
        return dict.fromkeys(landing, Order(prospects.to_nearest())) | self._campaign.assign(state, landing)

    def _best_worth(self, state: Position, ferry: int) -> float:
        return max(landing_worths(self._outlook, self._prospects, state, ferry, 1).values(), default=0.0)

    def _landing_place(self, state: Position, ferry: int, takers: int) -> int | None:
        worths = landing_worths(self._outlook, self._prospects, state, ferry, takers)
        best = max(worths, key=worths.__getitem__, default=None)
        return None if best is None or worths[best] <= _NOT_WORTH_A_VOYAGE * takers * self._is_dark else best
