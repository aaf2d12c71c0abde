"""One turn's orders, each worked out when its unit's time comes."""

from collections.abc import Mapping

import numpy as np

from sim.agents.planner.duel.campaign import Campaign, guard_orders, reserve_orders, scouting_orders
from sim.agents.planner.duel.charting import load_of
from sim.agents.planner.duel.escorting import escort_order
from sim.agents.planner.duel.ferrying import Ferrying, Schedules
from sim.agents.planner.duel.flying import flying_order
from sim.agents.planner.duel.outlook import Order, Outlook
from sim.agents.planner.duel.patrolling import Watch
from sim.agents.planner.duel.roles import Role
from sim.engine import ASHORE, OFF_MAP, Position


class Plan:
    """`queue` has the units still to act, the next last. Cargo may land before its ferry sails, or after."""

    def __init__(
        self,
        outlook: Outlook,
        engaged: Mapping[int, int],
        schedules: Schedules,
        tries: int,
        watch: Watch | None,
    ) -> None:
        """`engaged` are the takers that the land war has a use for, each with its aim.

        With a `watch`, idle flyers patrol. The rest is as for `Ferrying`.
        """
        self.outlook, state, campaign = outlook, outlook.state, Campaign(outlook, engaged)
        self._watch = watch
        self._ferrying = ferrying = Ferrying(outlook, campaign, engaged, schedules, tries)
        takers, ferries = outlook.own(Role.TAKER), outlook.own(Role.FERRY)
        ashore = [unit for unit in takers if state.carrier[unit] == ASHORE and unit not in engaged]
        self._orders: dict[int, Order | None] = dict(ferrying.passengers(ashore, is_next=True))
        self._orders |= campaign.assign(state, self._without_orders(ashore))
        self._orders |= ferrying.passengers(self._without_orders(ashore), is_next=False)
        self._orders |= reserve_orders(outlook, self._without_orders(ashore))
        self._orders |= scouting_orders(outlook, self._without_orders(ashore))
        if outlook.has_met or not ferries:
            self._orders |= guard_orders(outlook, self._without_orders(ashore))
        self._orders |= ferrying.queue(self._without_orders(ashore))
        self._unescorted = [ferry for ferry in ferries if outlook.has_met and load_of(outlook, state, ferry)]
        ashore.sort(key=self._turns_to_go)  # so that the leaders clear the way
        aboard = [unit for unit in takers if state.carrier[unit] != ASHORE]
        self.queue = [
            *outlook.own(Role.FLYER),
            *ashore,
            *aboard,
            *ferries,
            *aboard,
            *outlook.own(Role.ESCORT),
        ][::-1]

    def order(self, state: Position, unit: int) -> Order | None:
        role = self.outlook.role(unit)
        if role is Role.FLYER:
            return flying_order(self.outlook, state, unit, self._watch)
        if unit not in self._orders:
            if role is Role.FERRY:
                self._orders[unit] = self._ferrying.voyage(state, unit)
            elif role is Role.ESCORT:
                afloat = self._unescorted = [
                    ferry for ferry in self._unescorted if state.at[ferry] != OFF_MAP
                ]
                self._orders[unit] = escort_order(self.outlook, state, unit, afloat)
            elif state.carrier[unit] != ASHORE and (order := self._ferrying.landing(state, unit)):
                self._orders[unit] = order
        return self._orders.get(unit)

    def _without_orders(self, units: list[int]) -> list[int]:
        return [unit for unit in units if unit not in self._orders]

    def _turns_to_go(self, unit: int) -> float:
        order = self._orders.get(unit)
        return float(order.turns[self.outlook.state.at[unit]]) if order else np.inf
