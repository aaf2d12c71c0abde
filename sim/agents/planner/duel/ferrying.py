"""The ferries' schedules, and this turn's orders from them: who boards, where each sails, and who lands."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np

from sim.agents.planner.duel.campaign import Campaign
from sim.agents.planner.duel.charting import Overseas, load_of
from sim.agents.planner.duel.escorting import repair_order, scouting_order
from sim.agents.planner.duel.outlook import Order, Outlook
from sim.agents.planner.duel.roles import Role
from sim.agents.planner.duel.voyages.evolving import COPIES, evolve
from sim.agents.planner.duel.voyages.layout import BERTH, MOST_STOPS
from sim.agents.planner.kernels.layout import NONE
from sim.engine import Position

_TETHER = 8  # turns from a holding, within which an idle ferry explores
_HEAT = 0.2  # holdings
_LEAST_TRIES = 400
_LEAST_BERTHS, _MOST_BERTHS, _TRIES_A_BERTH = 20, 96, 100


class Stop(NamedTuple):
    """Where a ferry calls, and the places that are to be filled when it leaves."""

    cell: int
    load: int


Schedules = dict[int, list[Stop]]
"""By ferry. Each turn's planning starts from the last turn's, so that a ferry keeps to its voyage."""


class Ferrying:
    def __init__(
        self, outlook: Outlook, campaign: Campaign, engaged: Collection[int], schedules: Schedules, tries: int
    ) -> None:
        """It brings `schedules` up to date, with so many more `tries` than the quick setting makes."""
        self._outlook, self._campaign, self._schedules = outlook, campaign, schedules
        self._loads = {ferry: load_of(outlook, outlook.state, ferry) for ferry in outlook.own(Role.FERRY)}
        self._calls: dict[int, tuple[int, int]] = {}  # each passenger's ferry, and the number of the stop
        earlier = [self._stops_left(ferry) for ferry in self._loads]
        schedules.update({ferry: [] for ferry in self._loads})
        if self._loads and outlook.own(Role.TAKER):
            berths = min(_LEAST_BERTHS + (_LEAST_TRIES + tries) // _TRIES_A_BERTH, _MOST_BERTHS)
            overseas = Overseas(
                outlook, campaign, engaged, [s.cell for each in earlier for s in each], berths
            )
            self._shores = overseas.shores
            self._improve(overseas, earlier, _LEAST_TRIES + tries)

    def _stops_left(self, ferry: int) -> list[Stop]:
        """Cargo may have landed after it sailed. Loyalty to that stop would pay it to load them again."""
        size = self._outlook.grid.size  # the same agent may have played on another map
        stops = [stop for stop in self._schedules.get(ferry, ()) if stop.cell < size]
        return stops[1:] if stops and stops[0].load == self._loads[ferry] else stops

    def _improve(self, overseas: Overseas, earlier: list[list[Stop]], tries: int) -> None:
        berths, copies = self._shores.berths, np.full((COPIES, len(earlier), MOST_STOPS, 2), NONE, np.int64)
        for number, stops in enumerate(earlier):
            for slot, (cell, load) in enumerate(stops):
                copies[0, number, slot] = self._outlook.grid.distances(cell, berths).argmin(), load
        overseas.chart.ferries["heading"] = copies[0, :, 0, BERTH]
        evolve(overseas.chart, copies, tries, _HEAT)
        for ferry, rows in zip(overseas.ferries, copies[0].tolist(), strict=True):
            self._schedules[ferry] = [Stop(berths[berth], load) for berth, load in rows if berth != NONE]
        bookings = overseas.chart.takers[["booked", "call"]].tolist()
        for unit, (number, call) in zip(overseas.units, bookings, strict=False):
            if number != NONE:
                self._calls[unit] = overseas.ferries[number], call

    def passengers(self, units: Sequence[int], is_next: bool) -> dict[int, Order]:
        """Orders for those that are to be fetched: at a ferry's next stop, or else at a later one."""
        orders = {}
        for unit in units:
            ferry, call = self._calls.get(unit, (NONE, NONE))
            if ferry != NONE and (call == 0) == is_next:
                quay = self._shores.quay(self._schedules[ferry][call].cell)
                orders[unit] = Order(self._outlook.turns_to(unit, quay), ferry=ferry if is_next else None)
        return orders

    def queue(self, units: Sequence[int]) -> dict[int, Order]:
        """Takers that no ferry has room for wait where others are to be fetched."""
        berths = sorted({self._schedules[ferry][call].cell for ferry, call in self._calls.values()})
        quays = [cell for berth in berths for cell in self._shores.quay(berth)]
        ways = {unit: self._outlook.turns_to(unit, quays) for unit in units if quays}
        at = self._outlook.state.at
        return {unit: Order(turns) for unit, turns in ways.items() if turns[at[unit]] < np.inf}

    def voyage(self, state: Position, ferry: int) -> Order | None:
        """Ask once, after this turn's passengers have boarded or landed."""
        outlook, stops, load = self._outlook, self._schedules[ferry], load_of(self._outlook, state, ferry)
        if stops and (load >= stops[0].load if stops[0].load > self._loads[ferry] else load <= stops[0].load):
            del stops[0]
            self._loads[ferry] = load
        if stops:
            return Order(outlook.turns_to(ferry, [stops[0].cell]), stops[0].cell in self._shores.hopes)
        if load:
            return scouting_order(outlook, state, ferry)
        home = outlook.turns_to(ferry, outlook.holdings)
        has_strayed = _TETHER < home[state.at[ferry]] < np.inf
        near_home = None if has_strayed else scouting_order(outlook, state, ferry)
        return repair_order(outlook, state, ferry) or near_home or Order(home)

    def landing(self, state: Position, unit: int) -> Order | None:
        """For a taker aboard, if its ferry is at a stop to land some, or beside it and as well placed."""
        outlook, ferry = self._outlook, state.carrier[unit]
        if ferry not in self._loads:  # no voyage is planned for an aircraft with a range, say
            return self._campaign.assign(state, [unit]).get(unit)
        stops = self._schedules[ferry]
        if not stops or stops[0].load >= min(load_of(outlook, state, ferry), self._loads[ferry]):
            return None
        here, there, walks = state.at[ferry], stops[0].cell, self._shores.to_aims
        if outlook.grid.distance(here, there) > 1 or not walks[here] <= walks[there] < np.inf:
            return None
        return self._campaign.assign(state, [unit]).get(unit) or Order(walks)
