"""Setting out a position for the kernels."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import pairwise, product

import numpy as np

from sim.agents.planner import rides
from sim.agents.planner.bounties import add_bounties, score_standing, shelter_the_hunted
from sim.agents.planner.cargo.marking import berths_of, ferried, mark_cargo, score_cargo
from sim.agents.planner.counters import unit_records
from sim.agents.planner.distances import commonest, turns_from
from sim.agents.planner.entries import arrivals, keep_entries_open
from sim.agents.planner.firing import close_the_range, sights
from sim.agents.planner.fronts import choose_front
from sim.agents.planner.goals import Goals
from sim.agents.planner.hazards import mark_dooms, weigh_hazards
from sim.agents.planner.kernels.layout import (
    BATTLE,
    CELL,
    FAR,
    NONE,
    OPTION,
    STRIKE,
    Draft,
    Ground,
    Records,
)
from sim.agents.planner.kernels.listing import list_options
from sim.agents.planner.kernels.scoring import fix_scores
from sim.agents.planner.kernels.setting_out import set_out
from sim.agents.planner.kernels.supplying import weigh_reliefs, weigh_supply
from sim.agents.planner.kernels.threats import survey
from sim.agents.planner.phase_rules import phase_rules
from sim.agents.planner.raids import mark_tracks
from sim.agents.planner.rations import rations, supplied_terms
from sim.agents.planner.riders import (
    NO_RIDES,
    Banned,
    Riders,
    chosen_riders,
    note_capacities,
    ride_offers,
    ride_options,
)
from sim.agents.planner.servants import price_servants
from sim.agents.planner.sieges import lifeline, necks
from sim.agents.planner.stakes import Stakes
from sim.agents.planner.supply import supply_lines
from sim.agents.planner.tables import outcome_table
from sim.agents.planner.terms import term_table
from sim.agents.planner.victory import countings, rival_of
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

_NO_MOVES = np.empty((0, 5), np.int32)


class Drafting:
    """A draft in which every unit stays where it is. `ours` are the units of its first records.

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
        self.raider = commonest(state, self.enemies) if self.enemies and surveyed else None
        self.rules, self.cells = phase_rules(stakes, surveyed), np.zeros(len(state.control), CELL)
        self._has_lines_to_open = stakes.is_starving or bool(supplied_terms(state))
        self._traces = surveyed or self._has_lines_to_open
        self._set_out(fighting)
        self._note_strengths()
        self.marches = self._marches() if moving and _may_march(state) else NO_MARCHES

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
            enemy_zones(state, stakes.side) if state.scenario.rules.data.zones and self._traces else nowhere,
            enemy_turns, landings,
        )  # fmt: skip
        for unit in [unit for unit in self.ours if state.profile[unit].assault]:
            self.units["cell"][self.slots[unit]] = assault_target(state, unit)
        if state.scenario.rules.data.cargo:
            mark_cargo(state, self.ours + self.enemies, self.moving, self.units, self.cells)
        if supplied_terms(state):
            self.cells["our_ration"], self.cells["their_ration"] = rations(stakes)
            self.rules["has_rations"] = True
        mark_dooms(stakes, self.units)
        if self.surveyed:
            for unit in stakes.servants:
                self.units["serves"][self.slots[unit]] = True
            if self.raider is not None:
                mark_tracks(state, self.raider, self.rules, self.cells)
            keep_entries_open(stakes, self.cells)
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
        if not banned:
            return found
        units = np.repeat(moving, np.diff(found.starts)).tolist()
        keep = np.array([pair not in banned for pair in zip(units, found.cells.tolist(), strict=True)])
        keep[found.starts[:-1]] = True
        starts = found.starts - np.flatnonzero(~keep).searchsorted(found.starts)
        return Search(starts, *(part[keep] for part in found[1:]))

    def draw_up(self, vary: Callable[[int], float], riders: Riders | None = None) -> None:
        """Make `draft` and `ground`; and, with units to move, `lines`. It chooses `riders` if given none."""
        state, marches, offered = self.stakes.state, self.marches, NO_RIDES
        spans, starts = [(0, 0)] * len(self.ours), marches.starts.tolist()
        for unit, span in zip(self.moving, pairwise(starts), strict=True) if state.phase.marches else ():
            spans[self.slots[unit]] = span
        classes = len(state.scenario.profiles.zone_classes)
        self.ground = Ground(
            *state.terrain.cost_arrays(), state.terrain.battlegrounds,
            state.cached(TERRAIN, ("zone reaches", classes), _zone_reaches, state),
            self._terms(()), np.zeros((7, len(self.cells)), np.int32),
        )  # fmt: skip
        if self.surveyed:
            self._set_goals(vary)
            if state.phase.rides and rides.usable_rides(state, self.stakes.side, state.phase.name):
                needs = {unit: self.goals.lags[self.slots[unit]] for unit in self.moving}
                offers = ride_offers(state, needs, marches, self.banned)
                self.riders = riders or chosen_riders(self.stakes, needs, offers.ways(), self.banned)
                offered = ride_options(self.stakes, offers, self.riders, self.slots)
                note_capacities(self.stakes, self.rules)
                self.ground = self.ground._replace(terms=self._terms(offered[0][:, 5].tolist()))
        if countings(state):  # after the goals, which take worth for strength
            add_bounties(self.stakes, self.ours + self.enemies, self.units)
        if self.stakes.relays or state.scenario.rules.probes:
            price_servants(self.stakes, self.rules, self.ours + self.enemies, self.units)
        self._fill(spans, offered)

    def _set_goals(self, vary: Callable[[int], float]) -> None:
        """A side that can take nothing by force makes for the enemy's lines of supply."""
        goals = partial(Goals, self.stakes, self.rules, self.cells, self.units, self.ground, vary)
        if self.rules[0]["fatal"] or self.rules[0]["has_rations"]:
            self._add_prizes(lifeline(self.stakes, self.cells, bool(self.rules[0]["fatal"])))
        self.goals = goals()
        if self.goals.is_blocked and (found := necks(self.stakes, self.goals.walls, self.cells)):
            self._add_prizes(found)
            self.goals = goals()

    def _add_prizes(self, worths: dict[int, float]) -> None:
        for cell, worth in worths.items():
            self.cells["prize"][cell] += worth

    def _fill(self, spans: list[tuple[int, int]], offered: tuple[Records, Records]) -> None:
        state, marches = self.stakes.state, self.marches
        count = sum([last - first or 1 for first, last in spans]) + len(offered[0])
        stacks = [*dict.fromkeys(map(state.at.__getitem__, self.enemies))]
        fires = state.scenario.rules.data.fire and self.units["range"][: len(self.ours)].max(initial=0) > 1
        ranges = sights(state, stacks if fires else ())
        targets = len(stacks) if len(ranges) else min(state.terrain.grid.directions, len(stacks))
        self.draft = Draft(
            self.rules, self.cells, self.units, np.zeros(count, OPTION),
            np.empty(count * targets + 1, STRIKE), np.zeros(len(stacks), BATTLE),
            state.cached(RULES, "outcomes", outcome_table, state.scenario),
        )  # fmt: skip
        list_options(self.draft, self.ground, np.array(spans), *marches[1:], *offered, ranges)
        if self._traces:
            enemy = None if self.raider is None else state.profile[self.raider].side
            self.lines = supply_lines(state, self.stakes.side, enemy)
            if self._has_lines_to_open:
                weigh_reliefs(self.draft, self.ground, self.lines)
        if self.surveyed:
            survey(self.draft, self.ground, 0)
            to_front = choose_front(self.stakes, self.draft, self.ground)
            fix_scores(self.draft, self.goals.ways, to_front)
            if countings(state):
                score_standing(self.stakes, self.draft)
                shelter_the_hunted(self.stakes, self.draft)
            if len(ranges):
                close_the_range(self.stakes, self.draft, ranges)
            if state.scenario.rules.data.cargo:
                score_cargo(self.stakes, self.draft)
            weigh_hazards(self.stakes, self.draft, self.goals.ways)
            self.look_again()

    def _terms(self, riders: Sequence[int]) -> Records:
        """For each kind of fighter that could attack, `riders` too, against each that it could attack."""
        fighters, rules = self.units["fighter"].tolist(), self.rules[0]
        ours, theirs = {*fighters[: len(self.ours)], *riders}, set(fighters[len(self.ours) :])
        foes = (rules["their_fighter"], rules["their_lander"]) if self.surveyed else ()
        reply = [(int(foe), int(rules["our_fighter"])) for foe in foes]
        return term_table(self.stakes.state, {*product(ours, theirs), *reply})

    def look_again(self) -> None:
        """Find the enemy's replies, and our supply, for the plan as it now is."""
        survey(self.draft, self.ground, 1)
        weigh_supply(self.draft, self.ground, self.lines)


def _may_march(state: Position) -> bool:
    """In this phase, if only to the start of a ride."""
    moves = rides.usable_rides(state, state.phasing, state.phase.name)
    return state.phase.marches or any(move.march for move in moves)


def _blank_layers(size: int) -> tuple[Records, Records, Records]:
    return np.zeros(size), np.zeros(size, bool), np.full(size, FAR)


def _exits(state: Position, costs: int) -> Records:
    """`[cell]` bits for the steps that a class of unit may take."""
    is_open = state.terrain.cost_arrays()[0][costs] != CLOSED
    return np.packbits(is_open, axis=1, bitorder="little").ravel()


def _zone_reaches(state: Position) -> Records:
    """`[zone class, cell]` bits for the directions in which a unit there has a zone."""
    reaches = [state.terrain.open_steps("zone", words) for _, words in state.scenario.profiles.zone_classes]
    return np.array(reaches, np.uint8).reshape(-1, len(state.control))
