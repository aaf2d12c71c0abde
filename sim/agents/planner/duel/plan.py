"""One turn's orders, each worked out when its unit's time comes."""

from collections.abc import Mapping

import numpy as np

from sim.agents.planner.duel import shipping
from sim.agents.planner.duel.campaign import Campaign, guard_orders, reserve_orders, scouting_orders
from sim.agents.planner.duel.flying import flying_order
from sim.agents.planner.duel.outlook import Order, Outlook
from sim.agents.planner.duel.roles import Role
from sim.engine import ASHORE, OFF_MAP, Position, cargo_of


class Plan:
    """`queue` has the units still to act, the next last. Takers board, ferries sail, and then cargo lands."""

    def __init__(self, outlook: Outlook, engaged: Mapping[int, int]) -> None:
        """`engaged` are the takers that the land war has a use for, each with its aim."""
        self.outlook = outlook
        state = outlook.state
        self._campaign = Campaign(outlook, engaged)
        takers, ferries = outlook.own(Role.TAKER), outlook.own(Role.FERRY)
        ashore = [unit for unit in takers if state.carrier[unit] == ASHORE and unit not in engaged]
        self._orders: dict[int, Order | None] = dict(self._campaign.assign(state, ashore))
        self._orders |= reserve_orders(outlook, self._without_orders(ashore))
        self._pickups: dict[int, shipping.Pickup] = {}
        for ferry in ferries:
            self._book(ferry, self._without_orders(ashore))
        self._orders |= scouting_orders(outlook, self._without_orders(ashore))
        self._orders |= guard_orders(outlook, self._without_orders(ashore))
        self._landing_places: dict[int, int] = {}
        contact = outlook.enemies or outlook.enemy_holdings
        self._unescorted = [
            ferry for ferry in ferries if contact and shipping.is_loaded(outlook, state, ferry)
        ]
        ashore.sort(key=self._turns_to_go)  # so that the leaders clear the way
        aboard = [unit for unit in takers if state.carrier[unit] != ASHORE]
        self.queue = [*outlook.own(Role.FLYER), *ashore, *ferries, *aboard, *outlook.own(Role.ESCORT)][::-1]

    def order(self, state: Position, unit: int) -> Order | None:
        role = self.outlook.role(unit)
        if role is Role.FLYER:
            return flying_order(self.outlook, state, unit)
        if unit not in self._orders:
            if role is Role.FERRY:
                self._orders[unit] = self._ferry_order(state, unit)
            elif role is Role.ESCORT:
                afloat = self._unescorted = [
                    ferry for ferry in self._unescorted if state.at[ferry] != OFF_MAP
                ]
                self._orders[unit] = shipping.escort_order(self.outlook, state, unit, afloat)
            elif state.carrier[unit] != ASHORE:
                self._land(state, state.carrier[unit])
        return self._orders.get(unit)

    def _without_orders(self, units: list[int]) -> list[int]:
        return [unit for unit in units if unit not in self._orders]

    def _turns_to_go(self, unit: int) -> float:
        order = self._orders.get(unit)
        return float(order.turns[self.outlook.state.at[unit]]) if order else np.inf

    def _book(self, ferry: int, waiting: list[int]) -> None:
        outlook = self.outlook
        if pickup := shipping.plan_pickup(outlook, ferry, waiting):
            self._pickups[ferry] = pickup
            for unit in pickup.passengers:
                self._orders[unit] = Order(outlook.turns_to(unit, outlook.beside([pickup.cell])), ferry=ferry)

    def _ferry_order(self, state: Position, ferry: int) -> Order | None:
        outlook, pickup = self.outlook, self._pickups.get(ferry)
        if pickup and any(state.carrier[unit] == ASHORE for unit in pickup.passengers):
            return Order(outlook.turns_to(ferry, [pickup.cell]))
        if not shipping.is_loaded(outlook, state, ferry):
            return shipping.repair_order(outlook, state, ferry) or Order(
                outlook.turns_to(ferry, outlook.holdings)
            )
        place = shipping.landing_place(outlook, self._campaign, state, ferry)
        if place is None:
            return shipping.scouting_order(outlook, state, ferry)
        self._landing_places[ferry] = place
        return Order(outlook.turns_to(ferry, [place]))

    def _land(self, state: Position, ferry: int) -> None:
        cargo = self._without_orders(
            [unit for unit in cargo_of(state, ferry) if self.outlook.role(unit) is Role.TAKER]
        )
        arrived = self._landing_places.get(ferry) == state.at[ferry]
        self._orders |= dict.fromkeys(cargo)
        if arrived or any(self._campaign.wants_cargo(unit, state.at[ferry]) for unit in cargo):
            self._orders |= self._campaign.assign(state, cargo)
