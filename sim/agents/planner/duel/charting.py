"""Setting out the war overseas for the kernels that plan voyages."""

import math
from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np

from sim.agents.planner.duel.campaign import Campaign
from sim.agents.planner.duel.modelling import holding_records
from sim.agents.planner.duel.outlook import Outlook
from sim.agents.planner.duel.roles import Role, price, role_of
from sim.agents.planner.duel.shores import BLIND_WALK, Shores
from sim.agents.planner.duel.voyages.layout import (
    AIM,
    FERRY,
    HARBOUR,
    NEAR_AIMS,
    PARTY,
    PLACE,
    SEA,
    TAKER,
    Chart,
)
from sim.agents.planner.kernels.layout import NONE, Records
from sim.engine import ASHORE, Position, cargo_of, places_free
from sim.scenario.scenario import NOBODY

_HORIZON = 20  # turns looked ahead, beyond those to the nearest landing
_HASTE = 0.4  # of a prize, for each turn sooner that it is taken
_LOYALTY = 0.7  # holdings
_FREE, _HELD, _RUMOURED = 1.3, 2.0, 0.8  # what each kind of aim adds to the lead, in holdings
_HOPED = 0.015  # the same for each unexplored hex of a hope
_HOPE_FAILS = 0.65  # the chance that a taker finds nothing there, or misses
_BUILT = 4  # usual takers' worth of work, counted on from each of our holdings
_DETOUR, _SLACK = 1.6, 2.0  # a taker is not landed for a walk so many times the usual one, and so many turns
_CLOSE_BY = 5  # turns
_HOLDING_PRESSURE, _HIT_PRESSURE = 0.8, 0.7  # that the enemy's put on an aim beside them
_PRESSURE_TURNS = 6.0  # of walking, which halve that
_DANGER_STEPS = 3  # from an enemy that could sink a ferry
_DANGER_TURNS = 3.0  # what calling there is taken to cost
_PARTIES_A_TAKER = 8


class _Taker(NamedTuple):
    cell: int
    type: str
    ready: float = 0.0
    slowness: float = 1.0
    hits: int = 1
    aboard: int = NONE
    free: bool = True


class Overseas:
    """The `chart` of a position. Its first takers are the `units`, and the rest are yet to be built."""

    def __init__(
        self, outlook: Outlook, campaign: Campaign, engaged: Collection[int], kept: Sequence[int], most: int
    ) -> None:
        """`engaged` takers cannot be shipped. `kept` and `most` are as for `Shores`."""
        state, self._outlook = outlook.state, outlook
        self.ferries, self.units = outlook.own(Role.FERRY), outlook.own(Role.TAKER)
        assert outlook.walker is not None
        self._walker = walker = outlook.walker
        self._works = holding_records(state, state.units[walker].type)
        slots = [slot for slot, aim in enumerate(campaign.aims) if aim.is_prize]
        self._aims, self._walks = [campaign.aims[slot].cell for slot in slots], campaign.walks(walker)[slots]
        self.shores = Shores(outlook, walker, self._walks.min(axis=0, initial=np.inf), kept, most)
        takers = [*self._on_the_map(engaged), *self._to_be_built()]
        self._gaits = self._by_gait(takers)
        aims, places, boarding = self._aim_records(), self._places(takers), self._boarding(takers)
        to_aims, sailing = places["turns"][len(aims) : -len(takers), 0], self._sailing()
        ferries, harbours = self._ferry_records(), self._harbours(boarding, to_aims)
        nearest = float((sailing[ferries["way"], ferries["home"]] + to_aims).min())
        horizon = int(min(outlook.turns_left, _HORIZON + nearest))
        self.chart = Chart(
            self._sea(horizon), aims, places, harbours, ferries, _taker_records(takers, len(places)),
            sailing, boarding, self._landing(takers), self._sizes(takers),
            np.empty(_PARTIES_A_TAKER * (len(takers) + len(aims)), PARTY), np.empty(horizon + 1, np.int64),
        )  # fmt: skip

    def _on_the_map(self, engaged: Collection[int]) -> list[_Taker]:
        outlook, state = self._outlook, self._outlook.state
        numbers = {ferry: number for number, ferry in enumerate(self.ferries)}
        return [
            _Taker(
                state.at[unit], state.units[unit].type, 0.0, outlook.pace(self._walker) / outlook.pace(unit),
                state.hits_left(unit), numbers.get(state.carrier[unit], NONE),
                state.carrier[unit] == ASHORE and unit not in engaged,
            )
            for unit in self.units
        ]  # fmt: skip

    def _to_be_built(self) -> list[_Taker]:
        """More of the takers in hand, or else of the usual. The land war keeps any with a prize close by."""
        outlook, state, own = self._outlook, self._outlook.state, self._works[self._works["owner"] == 0]
        usual, is_free = state.units[self._walker].type, self.shores.to_aims > _CLOSE_BY
        takers = []
        for cell, wait, period in own[["cell", "wait", "period"]].tolist():
            type = outlook.in_hand.get(cell, usual)
            type = type if role_of(state, type) is Role.TAKER else usual
            kind, dearness = state.scenario.rules.data.types[type], price(state, type) / price(state, usual)
            slowness = outlook.pace(self._walker) / max(state.scenario.ticks(kind.move), 1)
            takers += [
                _Taker(cell, type, ready, slowness, kind.hits, free=is_free.item(cell))
                for number in range(math.ceil(_BUILT / max(dearness, 1)))
                if (ready := wait + number * dearness * period) < outlook.turns_left
            ]
        return takers

    def _aim_records(self) -> Records:
        """Those that are known, and then the hopes."""
        outlook, state, hopes = self._outlook, self._outlook.state, self.shores.hopes
        aims, holdings = np.zeros(len(self._aims) + len(hopes), AIM), state.scenario.rules.data.holdings
        known, hoped = aims[: len(self._aims)], aims[len(self._aims) :]
        sure = np.where(state.controllers()[self._aims] == NOBODY, _FREE, _HELD)
        known["prize"] = np.where(np.isin(self._aims, outlook.prizes), sure, _RUMOURED)
        defense = float(holdings.defense) if holdings else 0.0
        known["miss"] = defense / (defense + float(state.strength(self._walker)) + 1e-9)
        foes = [(cell, _HOLDING_PRESSURE) for cell in outlook.enemy_holdings]
        foes += [
            (state.at[unit], _HIT_PRESSURE * state.hits_left(unit))
            for unit in outlook.enemies
            if outlook.role(unit) is Role.TAKER
        ]
        for cell, pressure in foes:  # one by one, since machines add up an array in different orders
            known["pressure"] += pressure / (1 + self._walks[:, cell] / _PRESSURE_TURNS)
        hoped["prize"], hoped["miss"] = [_HOPED * area for area in hopes.values()], _HOPE_FAILS
        return aims

    def _places(self, takers: list[_Taker]) -> Records:
        berths, hopes, known = self.shores.berths, self.shores.hopes, len(self._aims)
        cells = [*self._aims, *hopes, *berths, *(taker.cell for taker in takers)]
        turns = np.full((len(cells), known + len(hopes) + NEAR_AIMS), np.inf)
        turns[:, :known] = self._walks[:, cells].T
        turns[range(known), range(known)] = np.inf
        for aim, cell in enumerate(hopes, known):  # a hope leads nowhere else
            berth = known + len(hopes) + berths.index(cell)
            turns[[aim, berth]] = np.inf
            turns[berth, aim] = BLIND_WALK
        places, nearest = np.zeros(len(cells), PLACE), turns.argsort(axis=1, kind="stable")[:, :NEAR_AIMS]
        places["aims"], places["turns"] = nearest, np.maximum(np.take_along_axis(turns, nearest, axis=1), 1)
        return places

    def _by_gait(self, takers: list[_Taker]) -> dict[int, list[int]]:
        """The takers' slots, under a unit that walks as they do. The usual one stands for any new type."""
        outlook, state = self._outlook, self._outlook.state
        alike = {state.units[unit].type: unit for unit in self.units}
        units = [*self.units, *(alike.get(taker.type, self._walker) for taker in takers[len(self.units) :])]
        firsts, groups = {outlook.gait(self._walker): self._walker}, dict[int, list[int]]()
        for slot, unit in enumerate(units):
            groups.setdefault(firsts.setdefault(outlook.gait(unit), unit), []).append(slot)
        return groups

    def _boarding(self, takers: list[_Taker]) -> Records:
        outlook, shores, cells = self._outlook, self.shores, np.array([taker.cell for taker in takers])
        walks = np.full((len(shores.berths), len(takers)), np.inf)
        for number, berth in enumerate(shores.berths):
            if shores.to_takers[berth] < np.inf and not outlook.state.terrain.holdings[berth]:
                quay = shores.quay(berth)
                for unit, slots in self._gaits.items():
                    turns = outlook.turns_to(unit, quay)[cells[slots]]
                    walks[number, slots] = turns * (outlook.pace(unit) / outlook.pace(self._walker)) + 1
        ready = [taker.ready if taker.free else np.inf for taker in takers]
        return (np.ceil(walks * [taker.slowness for taker in takers]) + ready).astype(np.float32)

    def _landing(self, takers: list[_Taker]) -> Records:
        """The usual taker's landings are those of the harbours."""
        outlook, berths = self._outlook, self.shores.berths
        landing = np.ones((len(berths), len(takers)), np.uint8)
        is_hope = np.isin(berths, list(self.shores.hopes))
        for unit, slots in self._gaits.items():
            if unit != self._walker:
                walks = outlook.turns_to(unit, self._aims)[berths]
                direct = self.shores.to_aims[berths] * takers[slots[0]].slowness * _DETOUR
                landing[:, slots] = (is_hope | (walks < np.maximum(direct, walks.min()) + _SLACK))[:, None]
        return landing

    def _harbours(self, boarding: Records, to_aims: Records) -> Records:
        outlook, berths = self._outlook, self.shores.berths
        harbours = np.zeros(len(berths), HARBOUR)
        harbours["width"] = [len(self.shores.quay(berth)) or 2 for berth in berths]
        harbours["loads"], harbours["lands"] = (boarding < np.inf).any(axis=1), to_aims < np.inf
        harbours["lands"][np.isin(berths, outlook.prizes)] = False  # cargo cannot step onto its ferry's hex
        for enemy in outlook.enemies:
            if outlook.role(enemy) is Role.ESCORT:
                steps = outlook.grid.distances(outlook.state.at[enemy], berths)
                harbours["delay"] += _DANGER_TURNS * (steps <= _DANGER_STEPS)
        return harbours

    def _ferry_records(self) -> Records:
        outlook, state, ferries = self._outlook, self._outlook.state, np.zeros(len(self.ferries), FERRY)
        ferries["heading"] = NONE
        ferries["home"] = [self.shores.berths.index(state.at[ferry]) for ferry in self.ferries]
        ferries["capacity"] = [places_free(state, u) + load_of(outlook, state, u) for u in self.ferries]
        for way, fleet in enumerate(self.shores.fleets.values()):
            for ferry in fleet:
                record = ferries[self.ferries.index(ferry)]
                record["way"], record["slowness"] = way, outlook.pace(fleet[0]) / outlook.pace(ferry)
        return ferries

    def _sailing(self) -> Records:
        outlook, berths = self._outlook, self.shores.berths
        turns = [
            np.stack([outlook.turns_to(fleet[0], [berth])[berths] for berth in berths], axis=1)
            for fleet in self.shores.fleets.values()
        ]
        return np.ceil(turns).astype(np.float32)

    def _sizes(self, takers: list[_Taker]) -> Records:
        kinds = [self._outlook.state.units[ferry].kind for ferry in self.ferries]
        sizes = [[kind.carries.get(taker.type, kind.capacity + 1) for taker in takers] for kind in kinds]
        return np.array(sizes, np.int64)

    def _sea(self, horizon: int) -> Records:
        sea, outlook = np.zeros(1, SEA), self._outlook
        sea["horizon"], sea["end"], sea["haste"] = horizon, outlook.turns_left, _HASTE
        sea["loyalty"] = _LOYALTY
        sea["period"], sea["seed"] = self._works["period"].min(initial=horizon), outlook.whims.seed()
        return sea


def _taker_records(takers: list[_Taker], places: int) -> Records:
    """Theirs are the last of the places."""
    records = np.zeros(len(takers), TAKER)
    records["place"] = range(places - len(takers), places)
    for name in ("ready", "slowness", "hits", "aboard"):
        records[name] = [getattr(taker, name) for taker in takers]
    return records


def load_of(outlook: Outlook, state: Position, ferry: int) -> int:
    """The places that takers fill."""
    places, cargo = state.units[ferry].kind.carries, cargo_of(state, ferry)
    return sum([places[state.units[unit].type] for unit in cargo if outlook.role(unit) is Role.TAKER])
