"""Setting out a position as the records that the kernels read."""

from collections.abc import Sequence

import numpy as np

from sim.agents.planner import rides
from sim.agents.planner.cargo.marking import berths_of, ferried, mark_cargo
from sim.agents.planner.communications import put_lines_for_supply
from sim.agents.planner.counters import unit_records
from sim.agents.planner.distances import commonest, turns_from
from sim.agents.planner.entries import arrivals, keep_entries_open
from sim.agents.planner.fines import fines_of
from sim.agents.planner.fuel import fuel_left
from sim.agents.planner.hazards import mark_dooms
from sim.agents.planner.kernels.layout import (
    CELL,
    FAR,
    NONE,
    Records,
)
from sim.agents.planner.kernels.setting_out import set_out
from sim.agents.planner.phase_rules import phase_rules
from sim.agents.planner.posts import fastest_runner
from sim.agents.planner.raids import mark_tracks
from sim.agents.planner.rations import rations, scoring_lines, supplied_terms
from sim.agents.planner.riders import (
    Banned,
    Riders,
)
from sim.agents.planner.stakes import Stakes
from sim.agents.planner.victory import rival_of
from sim.engine import (
    NO_MARCHES,
    RULES,
    TERRAIN,
    Position,
    Search,
    assault_target,
    cost_class,
    enemy_zones,
    is_open_to_attack,
    movers,
    neutral_set,
    search,
    unit_facts,
    where_they_may_stop,
)
from sim.paths import CLOSED
from sim.paths.cellsets import unpack
from sim.rules.facts import Words

_NO_MOVES = np.empty((0, 5), np.int32)


class SetOut:
    """The `rules`, `cells` and `units`, of which `ours` are the first; and the `marches` open to them.

    `moving` units may move, and `fighting` ones attack. With none to move, the enemy's reply is left out.
    """

    def __init__(
        self, stakes: Stakes, moving: Sequence[int], fighting: Sequence[int], banned: Banned
    ) -> None:
        self.stakes, self.moving, self.fighting, self.banned = stakes, moving, fighting, banned
        self.riders: Riders = set()
        self.surveyed = surveyed = bool(moving)
        state, self.ours = stakes.state, stakes.friends
        self.slots = {unit: slot for slot, unit in enumerate(self.ours)}
        self.enemies = sorted(stakes.enemies, key=state.at.__getitem__)
        self.units = unit_records(state, self.ours + self.enemies)
        self.raider = self._raider() if self.enemies and surveyed else None
        self.rules, self.cells = phase_rules(stakes, surveyed), np.zeros(len(state.control), CELL)
        self._has_lines_to_open = stakes.is_starving or bool(supplied_terms(state))
        self._traces = surveyed or self._has_lines_to_open
        self.fines = fines_of(stakes) if surveyed else None
        self._set_out(fighting)
        self._note_strengths()
        self.marches = self._marches() if moving and _may_march(state) else NO_MARCHES

    def _raider(self) -> int:
        """Whose marches are timed: the usual enemy unit, or the fastest if any that slips by would score."""
        runner = fastest_runner(self.stakes) if self.stakes.bars_the_way else None
        return commonest(self.stakes.state, self.enemies) if runner is None else runner

    def _set_out(self, fighting: Sequence[int]) -> None:
        stakes, state, size = self.stakes, self.stakes.state, len(self.cells)
        nothing, nowhere, no_way = state.cached(RULES, "blank layers", _blank_layers, size)
        enemy_turns, landings, enemy_moves, raider = no_way, nothing, _NO_MOVES, 0
        if self.raider is not None:
            enemy_turns = turns_from(state, [*map(state.at.__getitem__, self.enemies)], self.raider)
            enemy_moves, raider = movers(state, self.enemies), self.enemies.index(self.raider)
        if self.surveyed:
            landings = rides.landings(stakes, arrivals(stakes, enemy_turns, nothing))
            landings = np.maximum(landings, ferried(stakes)) if state.scenario.rules.data.cargo else landings
        costs = cost_class(state, stakes.usual)
        set_out(
            self.rules, self.cells, self.units,
            np.frombuffer(bytes(map(set(fighting).__contains__, self.ours)), np.uint8), enemy_moves, raider,
            rival_of(state, stakes.side), stakes.side, stakes.control, stakes.prize, stakes.gift,
            state.terrain.stacking_limits,
            state.cached(TERRAIN, ("exits", costs), _exits, state, costs),
            unpack(neutral_set(state, stakes.side), size) if state.neutral else nowhere,
            enemy_zones(state, stakes.side) if state.scenario.rules.data.zones else nowhere,
            enemy_turns, landings,
        )  # fmt: skip
        for unit in [unit for unit in self.ours if state.profile[unit].assault]:
            if (target := assault_target(state, unit)) != NONE:
                self.units["cell"][self.slots[unit]] = target
        if state.scenario.rules.data.cargo:
            mark_cargo(state, self.ours + self.enemies, self.moving, self.units, self.cells)
        for cell, price in stakes.quarry.items():
            self.cells["quarry"][cell] = min(price, self.cells["prize"].item(cell))
        if supplied_terms(state):
            self.cells["our_ration"], self.cells["their_ration"] = rations(stakes)
            self.rules["has_rations"] = True
            if scoring_lines(state):
                put_lines_for_supply(state, self.rules, self.units)
        if self.fines is not None:
            self.cells["fined"] = is_fined = self.fines > 0
            self.cells["prize"][is_fined] = self.cells["wanted"][is_fined] = 0
        mark_dooms(stakes, self.units)
        if self.surveyed:
            if stakes.closes_up_first:
                self.units["limbers"] = False
            for unit in stakes.servants:
                self.units["serves"][self.slots[unit]] = True
            if self.raider is not None:
                mark_tracks(state, self.raider, self.rules, self.cells)
            if self.rules[0]["attrition"]:
                words = state.profile[stakes.usual].words
                self.cells["wears"] = state.cached(TERRAIN, ("wears", words), _wears, state, words)
            keep_entries_open(stakes, self.cells)
            if state.scenario.rules.data.movement.friends_block:  # so no march leads to a hex that one is in
                self.cells["takable"] = self.units["takes"][: len(self.ours)].any()
            if (chief := stakes.chief) != NONE:
                self.cells["chief"][chief] = True

    def _note_strengths(self) -> None:
        state, first = self.stakes.state, len(self.ours)
        if state.phase.fights and any(state.has_fought):
            attacked = [not is_open_to_attack(state, state.at[unit]) for unit in self.enemies]
            self.units["attacked"][first:] = attacked
        for row in state.scenario.rules.data.defense_bonus:
            for slot, unit in enumerate(self.enemies):
                is_first = row.to == "unit" or not slot or state.at[self.enemies[slot - 1]] != state.at[unit]
                if is_first and row.applies(unit_facts(state, unit)):
                    self.units["defense"][first + slot] += float(row.add)
        for row in state.scenario.rules.data.attack_bonus:
            for slot, unit in enumerate(self.ours if row.to == "unit" else ()):
                self.units["attack"][slot] += float(row.add) * row.applies(unit_facts(state, unit))

    def _marches(self) -> Search:
        state, moving = self.stakes.state, self.moving
        found = where_they_may_stop(state, moving, search(state, self.stakes.side, moving))
        banned = (
            self.banned.union(berths_of(state, moving)) if state.scenario.rules.data.cargo else self.banned
        )
        minds_fuel = any(state.profile[unit].has_range for unit in moving)
        if not (banned or minds_fuel):
            return found
        units = np.repeat(moving, np.diff(found.starts)).tolist()
        keep = np.array([pair not in banned for pair in zip(units, found.cells.tolist(), strict=True)])
        if minds_fuel:
            keep &= found.ticks < [fuel_left(state, unit) for unit in units]
        keep[found.starts[:-1]] = True
        starts = found.starts - np.flatnonzero(~keep).searchsorted(found.starts)
        return Search(starts, *(part[keep] for part in found[1:]))


def _may_march(state: Position) -> bool:
    """In this phase, if only to the start of a ride."""
    moves = rides.usable_rides(state, state.phasing, state.phase.name)
    return state.phase.marches or any(move.march for move in moves)


def _blank_layers(size: int) -> tuple[Records, Records, Records]:
    return np.zeros(size), np.zeros(size, bool), np.full(size, FAR)


def _wears(state: Position, words: Words) -> Records:
    """`[cell]` bits for the steps into a front that no ban closes to attrition."""
    grid, inside = state.terrain.grid, np.zeros(len(state.control), bool)
    for front in state.scenario.fronts.values():
        inside |= front
    leads_in = np.stack([grid.from_neighbour(inside, way) for way in range(grid.directions)], axis=1)
    return (
        state.terrain.open_steps("attrition", words)
        & np.packbits(leads_in, axis=1, bitorder="little").ravel()
    )


def _exits(state: Position, costs: int) -> Records:
    """`[cell]` bits for the steps that a class of unit may take."""
    is_open = state.terrain.cost_arrays()[0][costs] != CLOSED
    return np.packbits(is_open, axis=1, bitorder="little").ravel()
