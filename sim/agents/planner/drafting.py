"""Drawing up a draft: each unit's goal, its options, and what they score."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import pairwise, product

import numpy as np

from sim.agents.planner import rides
from sim.agents.planner.cargo.marking import score_cargo
from sim.agents.planner.communications import communications
from sim.agents.planner.countings import countings
from sim.agents.planner.fines import charge_fines
from sim.agents.planner.firing import close_the_range
from sim.agents.planner.forays import allow_forays
from sim.agents.planner.fronts import choose_front
from sim.agents.planner.fuel import save_fuel_for_goals
from sim.agents.planner.gates import gates
from sim.agents.planner.goals import Goals
from sim.agents.planner.hazards import weigh_hazards
from sim.agents.planner.hunting import add_bounties, shelter_the_hunted
from sim.agents.planner.kernels.layout import (
    BATTLE,
    OPTION,
    STRIKE,
    Draft,
    Ground,
    Records,
)
from sim.agents.planner.kernels.listing import list_options
from sim.agents.planner.kernels.scoring import fix_scores
from sim.agents.planner.kernels.supplying import weigh_reliefs, weigh_supply
from sim.agents.planner.kernels.threats import survey
from sim.agents.planner.rations import scoring_lines, supplied_terms
from sim.agents.planner.riders import (
    NO_RIDES,
    Riders,
    chosen_riders,
    note_capacities,
    ride_offers,
    ride_options,
)
from sim.agents.planner.servants import price_servants
from sim.agents.planner.setting_out import SetOut
from sim.agents.planner.sieges import lifeline, necks, roadblocks
from sim.agents.planner.sights import sights
from sim.agents.planner.supply import supply_lines
from sim.agents.planner.tables import outcome_table
from sim.agents.planner.terms import term_table
from sim.agents.planner.withdrawal import give_ground
from sim.engine import (
    RULES,
    TERRAIN,
    Position,
)

_MOST_RELEASED = 3  # posts, to find a unit for what the side needs


class Drafting(SetOut):
    """A draft in which every unit stays where it is."""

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
        self._add_prizes(gates(self.stakes))
        if self.surveyed:
            self._set_goals(vary)
            allow_forays(self.stakes, self.rules, self.units, self.goals.cells)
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
        self._add_prizes(roadblocks(self.stakes, self.rules))
        self.goals = goals()
        if self.goals.is_blocked and (found := necks(self.stakes, self.goals.walls, self.cells)):
            self._add_prizes(found)
            self.goals = goals()
        for _ in range(_MOST_RELEASED):
            if (post := self.goals.post_to_give_up()) is None:
                break
            self.cells["prize"][post] = self.cells["gift"][post] = 0
            self.goals = goals()

    def _add_prizes(self, worths: dict[int, float]) -> None:
        for cell, worth in worths.items():
            self.cells["prize"][cell] += worth

    def _fill(self, spans: list[tuple[int, int]], offered: tuple[Records, Records]) -> None:
        state, marches = self.stakes.state, self.marches
        count = sum([last - first or 1 for first, last in spans]) + len(offered[0])
        stacks = [*dict.fromkeys(map(state.at.__getitem__, self.enemies))]
        fires = state.scenario.rules.data.fire and self.units["fires"][: len(self.ours)].any()
        ranges = sights(state, self.stakes.side, stacks if fires else ())
        targets = len(stacks) if len(ranges) else min(state.terrain.grid.directions, len(stacks))
        self.draft = Draft(
            self.rules, self.cells, self.units, np.zeros(count, OPTION),
            np.empty(count * targets + 1, STRIKE), np.zeros(len(stacks), BATTLE),
            state.cached(RULES, "outcomes", outcome_table, state),
        )  # fmt: skip
        list_options(self.draft, self.ground, np.array(spans), *marches[1:], *offered, ranges)
        if self._traces:
            lines = communications if scoring_lines(state) else supply_lines
            self.lines = lines(state, self.stakes.side, self._traced_enemy())
            if self._has_lines_to_open:
                weigh_reliefs(self.draft, self.ground, self.lines)
        if self.surveyed:
            survey(self.draft, self.ground, 0)
            give_ground(self.stakes, self.rules, self.cells)
            to_front = choose_front(self.stakes, self.draft, self.ground)
            fix_scores(self.draft, self.goals.ways, to_front)
            if self.goals.posts:
                self.goals.posts.score(self.draft)
                shelter_the_hunted(self.stakes, self.draft)
            if len(ranges):
                close_the_range(self.stakes, self.draft, ranges)
            if state.scenario.rules.data.cargo:
                score_cargo(self.stakes, self.draft)
            if self.fines is not None:
                charge_fines(self.stakes, self.fines, self.draft, self.goals.ways, self.goals.dues)
            save_fuel_for_goals(self.stakes, self.draft, self.goals.ways)
            weigh_hazards(self.stakes, self.draft, self.goals.ways)
            self.look_again()

    def _traced_enemy(self) -> int | None:
        """One that scores by its line, or else the raider's side."""
        state = self.stakes.state
        if self.raider is None:
            return None
        scorers = [term.side for term in supplied_terms(state) if term.side != self.stakes.side]
        return scorers[0] if len(set(scorers)) == 1 else state.profile[self.raider].side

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


def _zone_reaches(state: Position) -> Records:
    """`[zone class, cell]` bits for the directions in which a unit there has a zone."""
    reaches = [state.terrain.open_steps("zone", words) for _, words in state.scenario.profiles.zone_classes]
    return np.array(reaches, np.uint8).reshape(-1, len(state.control))
