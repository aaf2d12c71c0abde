"""Setting out a position for the kernels."""

from collections.abc import Callable, Sequence
from itertools import product
from typing import Any

import numpy as np

from sim.agents.planner import rides
from sim.agents.planner.counters import unit_records, unsupplied_shares, usual_counter
from sim.agents.planner.distances import commonest, turns_from
from sim.agents.planner.entries import keep_entries_open
from sim.agents.planner.firing import sights
from sim.agents.planner.fronts import choose_front
from sim.agents.planner.journeys import journey_fields
from sim.agents.planner.kernels import layout
from sim.agents.planner.kernels.goals import fix_scores, share_out
from sim.agents.planner.kernels.layout import (
    BATTLE,
    CELL,
    FAR,
    GOAL,
    NONE,
    OPTION,
    STRIKE,
    Draft,
    Ground,
    Records,
    copied,
)
from sim.agents.planner.kernels.listing import list_cells, list_options
from sim.agents.planner.kernels.supplying import weigh_supply
from sim.agents.planner.kernels.threats import survey
from sim.agents.planner.rides import Banned
from sim.agents.planner.sequence import next_fight
from sim.agents.planner.stakes import Stakes
from sim.agents.planner.supply import supply_lines
from sim.agents.planner.tables import outcome_table, rules_record
from sim.agents.planner.terms import fighters_of, term_table
from sim.agents.planner.weights import NAMES
from sim.engine import (
    NO_MARCHES,
    RULES,
    TERRAIN,
    Position,
    Search,
    assault_target,
    capacity_left,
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

_MOST_GOALS = 32
_NEXT_TURN = 0.5  # what an attack is worth that must wait until the enemy has moved


class Drafting:
    """A draft in which every unit stays where it is. `ours` are the units of its first records.

    `moving` units may move, and `fighting` ones attack. With none to move, the enemy's reply is left out.
    """

    def __init__(
        self, stakes: Stakes, moving: Sequence[int], fighting: Sequence[int], banned: Banned
    ) -> None:
        self.stakes, self.moving, self.banned = stakes, moving, banned
        self.surveyed = surveyed = bool(moving)
        state, self.ours = stakes.state, stakes.friends
        self.slots = {unit: slot for slot, unit in enumerate(self.ours)}
        self.enemies = sorted(stakes.enemies, key=state.at.__getitem__)
        self.units = units = unit_records(state, self.ours + self.enemies)
        units["fights"][[self.slots[unit] for unit in fighting]] = True
        for slot in units["afloat"].nonzero()[0].tolist():
            units["cell"][slot] = assault_target(state, self.ours[slot])
        self.raider = commonest(state, self.enemies) if self.enemies and surveyed else None
        self.rules = self._rules()
        body = stakes.weights.body * stakes.typical * stakes.future
        units["step"] += body * (units["step"] >= units["worth"])
        units["worth"] += body + 1e-3
        self._note_defenses()
        self.marches = self._marches() if moving else NO_MARCHES
        self.cells = self._cells()

    def _note_defenses(self) -> None:
        state, units = self.stakes.state, self.units[len(self.ours) :]
        if state.phase.fights and any(state.has_fought):
            units["attacked"] = [not is_open_to_attack(state, state.at[unit]) for unit in self.enemies]
        for row in state.scenario.rules.data.defense_bonus:
            for slot, unit in enumerate(self.enemies):
                is_first = row.to == "unit" or not slot or state.at[self.enemies[slot - 1]] != state.at[unit]
                if is_first and row.applies(unit_facts(state, unit)):
                    units["defense"][slot] += float(row.add)

    def _marches(self) -> Search:
        state, moving = self.stakes.state, self.moving
        found = where_they_may_stop(state, moving, search(state, self.stakes.side, moving))
        if not self.banned:
            return found
        units = np.repeat(moving, np.diff(found.starts)).tolist()
        keep = np.array([pair not in self.banned for pair in zip(units, found.cells.tolist(), strict=True)])
        keep[found.starts[:-1]] = True
        starts = found.starts - np.flatnonzero(~keep).searchsorted(found.starts)
        return Search(starts, *(part[keep] for part in found[1:]))

    def _rules(self) -> Records:
        stakes, state, weights = self.stakes, self.stakes.state, self.stakes.weights
        record = copied(state.cached(RULES, "rules record", rules_record, state.scenario))
        record.view(np.uint8)[: 8 * len(NAMES)].view(float)[:] = weights.values
        rules = record[0]
        rules["typical"], rules["future"], rules["turns_left"] = (
            stakes.typical,
            stakes.future,
            stakes.turns_left,
        )
        rules["ours"], rules["replies"], rules["moving"] = (
            len(self.ours),
            stakes.enemy_replies,
            bool(self.moving),
        )
        fights = next_fight(state) is not None
        rules["promise"] = 1.0 if fights else _NEXT_TURN
        rules["compulsory"] = (
            fights and state.scenario.rules.data.combat.compulsory and not state.phase.exploits
        )
        if not state.phase.marches or state.phase.exploits:
            rules["attrition"] = False
        if state.phase.exploits:
            rules["exploitation"] = False
        if not self.surveyed:
            rules["effort"] /= 4
            return record
        for pool, name in enumerate(state.scenario.rules.capacities[: layout.MOST_POOLS]):
            rules["capacity"][pool] = capacity_left(state, stakes.side, name)
        if rules["attrition"]:  # contact wears down the weaker side faster
            worths = self.units["worth"].tolist()
            ratio = sum(worths[: len(self.ours)]) / (sum(worths[len(self.ours) :]) or 1.0)
            rules["contact"] *= min(max(4 * (ratio - 0.85), -2.0), 1.0)
        ours, theirs = (self._usual(units) for units in (self.ours, self.enemies or self.ours))
        rules["our_fighter"], rules["their_fighter"] = map(fighters_of(state).number, (ours, theirs))
        pace, attack = unsupplied_shares(state, ours)
        lasting = min(1.0, stakes.turns_left + 0.5 * stakes.enemy_replies)
        rules["starving"] = lasting * (
            weights.supply * min(1.0, 2 - pace - attack) + weights.isolation * rules["fatal"]
        )
        rules["hampered_attack"] = unsupplied_shares(state, theirs)[1]
        rules["stacking"] = state.terrain.stacking_limits[state.at[self.ours[0]]]
        if self.raider is not None:
            rules["raider"] = len(self.ours) + self.enemies.index(self.raider)
        return record

    def _usual(self, units: Sequence[int]) -> Any:
        state = self.stakes.state
        return state.scenario.profiles.of(
            usual_counter(state, state.units[units[0]].side) or state.units[units[0]]
        )

    def _cells(self) -> Records:
        stakes, state, size = self.stakes, self.stakes.state, len(self.stakes.state.control)
        cells, nothing = np.zeros(size, CELL), state.cached(RULES, "zeros", np.zeros, size)
        nowhere = state.cached(RULES, "nowhere", np.zeros, size, bool)
        enemy_turns, landings = nothing + FAR, nothing
        if self.raider is not None:
            enemy_turns = turns_from(state, self.units["cell"][len(self.ours) :], self.raider)
            landings = rides.landings(stakes)
            moves = movers(state, self.enemies)
            self.units["ticks"][len(self.ours) :], self.units["min_move"][len(self.ours) :] = (
                moves[:, 1],
                moves[:, 4],
            )
        costs = int(self.units["costs"][self.slots[self.stakes.usual]])
        list_cells(
            cells, stakes.side, stakes.control, stakes.prize, state.terrain.stacking_limits,
            state.cached(TERRAIN, ("exits", costs), _exits, state, costs),
            unpack(neutral_set(state, stakes.side), size) if state.neutral else nowhere,
            enemy_zones(state, stakes.side) if state.scenario.rules.data.zones and self.surveyed else nowhere,
            enemy_turns, landings,
        )  # fmt: skip
        if self.surveyed:
            keep_entries_open(stakes, cells)
            if (chief := stakes.chief) is not None:
                cells["chief"][chief] = True
        return cells

    def draw_up(self, vary: Callable[[int], float]) -> None:
        """Make `draft` and `ground`; and, with units to move, `lines`."""
        state, marches, offered = self.stakes.state, self.marches, rides.NO_RIDES
        spans = np.zeros((len(self.ours), 2), np.int64)
        if self.moving and state.phase.marches:
            slots = [self.slots[unit] for unit in self.moving]
            spans[slots, 0], spans[slots, 1] = marches.starts[:-1], marches.starts[1:]
        if self.surveyed:
            lags = self._share_out(vary)
            if state.phase.rides and rides.usable_rides(state, self.stakes.side, state.phase.name):
                needs = {unit: lags[self.slots[unit]] for unit in self.moving}
                offered = rides.ride_options(self.stakes, needs, marches, self.slots, self.banned)
        self._fill(spans, offered)

    def _fill(self, spans: Records, offered: tuple[Records, Records]) -> None:
        state, marches = self.stakes.state, self.marches
        count = int(np.maximum(spans[:, 1] - spans[:, 0], 1).sum()) + len(offered[0])
        stacks = sorted(set(self.units["cell"][len(self.ours) :].tolist()))
        ranges = sights(state, stacks if self.units["range"][: len(self.ours)].max(initial=0) > 1 else ())
        targets = len(stacks) if len(ranges) else min(state.terrain.grid.directions, len(stacks))
        self.draft = Draft(
            self.rules, self.cells, self.units, np.zeros(count, OPTION),
            np.empty(count * targets + 1, STRIKE), np.zeros(len(stacks), BATTLE),
            state.cached(RULES, "outcomes", outcome_table, state.scenario),
        )  # fmt: skip
        classes = len(state.scenario.profiles.zone_classes)
        self.ground = Ground(
            *state.terrain.cost_arrays(), state.terrain.battlegrounds,
            state.cached(TERRAIN, ("zone reaches", classes), _zone_reaches, state),
            term_table(state, self._opponents(offered[0])),
            np.zeros((6, len(self.cells)), np.int32),
        )  # fmt: skip
        list_options(self.draft, self.ground, spans, *marches[1:], *offered, ranges)
        if self.surveyed:
            enemy = None if self.raider is None else state.profile[self.raider].side
            self.lines = supply_lines(state, self.stakes.side, enemy)
            survey(self.draft, self.ground, 0)
            to_front = choose_front(self.stakes, self.draft, self.ground)
            fix_scores(self.draft, self._goals, self._fields, self._embarking, to_front)
            self.look_again()

    def _opponents(self, offered: Records) -> set[tuple[int, int]]:
        """Each kind of fighter that could attack, with each that it could attack."""
        fighters, rules = self.units["fighter"].tolist(), self.rules[0]
        ours, theirs = {*fighters[: len(self.ours)], *offered[:, 5].tolist()}, set(fighters[len(self.ours) :])
        reply = [(int(rules["their_fighter"]), int(rules["our_fighter"]))] if self.surveyed else []
        return {*product(ours, theirs), *reply}

    def look_again(self) -> None:
        """Find the enemy's replies, and our supply, for the plan as it now is."""
        survey(self.draft, self.ground, 1)
        weigh_supply(self.draft, self.ground, self.lines)

    def _share_out(self, vary: Callable[[int], float]) -> list[float]:
        """Give each unit a goal. Returns the turns from each to its goal."""
        cells = self._chosen_goals()
        self.goal_cells = cells
        self._goals = goals = np.zeros(len(cells), GOAL)
        goals["cell"], goals["keenness"] = cells, list(map(vary, cells))
        self._fields = journey_fields(self.stakes, cells, self.units["costs"].tolist())
        self._embarking, ends = rides.crossings(self.stakes)
        if len(ends):
            unit = self.units[self.slots[self.stakes.usual]]
            goals["landing"] = np.minimum(self._fields[unit["costs"], ends].min(axis=0) * unit["speed"], FAR)
        self.units["first"][len(self.ours) :] = NONE
        lags = np.zeros(len(self.ours))
        share_out(self.rules, self.cells, self.units, goals, self._fields, self._embarking, lags)
        found: list[float] = lags.tolist()
        return found

    def _chosen_goals(self) -> list[int]:
        """The prizes; of too many, the most valuable near both sides."""
        state, prize = self.stakes.state, self.stakes.prize
        cells = prize.nonzero()[0]
        if len(cells) > _MOST_GOALS:
            turns = turns_from(state, self.units["cell"][: len(self.ours)], self.stakes.usual)[cells]
            turns = np.where(
                state.controllers()[cells] == self.stakes.side, self.cells["enemy_turns"][cells] + 1, turns
            )
            cells = np.sort(
                cells[np.argsort(-prize[cells] / (1 + turns * turns), kind="stable")[:_MOST_GOALS]]
            )
        chosen: list[int] = cells.tolist()
        return chosen


def _exits(state: Position, costs: int) -> Records:
    """`[cell]` bits for the steps that a class of unit may take."""
    is_open = state.terrain.cost_arrays()[0][costs] != CLOSED
    return np.packbits(is_open, axis=1, bitorder="little").ravel()


def _zone_reaches(state: Position) -> Records:
    """`[zone class, cell]` bits for the directions in which a unit there has a zone."""
    reaches = [state.terrain.open_steps("zone", words) for _, words in state.scenario.profiles.zone_classes]
    return np.array(reaches, np.uint8).reshape(-1, len(state.control))
