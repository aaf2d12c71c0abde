"""The agent that searches before each phase of moves."""

import random
from functools import partial
from itertools import chain, zip_longest

import numpy as np

from sim.agents.planner.agent import GreedyAgent
from sim.agents.planner.deep.judging import Judge
from sim.agents.planner.deep.playouts import Candidate, Playouts, planning_work
from sim.agents.planner.deep.polishing import Polisher
from sim.agents.planner.deep.racing import distinct, race, recombined
from sim.agents.planner.deep.scoring import Scorer
from sim.agents.planner.drafting import Drafting
from sim.agents.planner.kernels.layout import Records
from sim.agents.planner.ordering import Order
from sim.agents.planner.plans import improve_moves
from sim.agents.planner.stakes import Stakes
from sim.agents.planner.terms import has_battles
from sim.engine import Position
from sim.game.actions import Action
from sim.game.game import View

DEFAULT_BUDGET = 1000
_WORK = 6.0  # decisions' worth, for each unit of the budget
_DUEL_PLAYOUTS = 3  # for each unit of the budget
_NOISES = (0.6, 1.2, 0.9, 1.5)
_POLISHING, _FIRST_RACE = 0.15, 0.65  # the shares of the work done by the end of each
_SHAKES_A_DRAFT = 10  # that take as long as drafting does
_PLAYOUTS_A_PLAN, _MOST_PLANS = 7, 14
_SECTOR = 5  # units
_PLAYOUTS_A_TURN, _FURTHEST = 40, 8  # that must be affordable for each turn looked ahead; and turns


class SearchAgent(GreedyAgent):
    """`budget` is the simulated work for each turn, so the same seed and budget give the same choices."""

    def __init__(self, seed: int = 0, budget: int = DEFAULT_BUDGET) -> None:
        if isinstance(budget, bool) or not isinstance(budget, int) or budget < 0:
            raise ValueError(f"budget should be a whole number, 0 or more, but is {budget!r}")
        super().__init__(seed)
        self.budget, self.playouts, self.is_thorough = budget, _DUEL_PLAYOUTS * budget, budget > 0
        self.work = 0.0  # of the last search
        self._searched: tuple[object, ...] = ()
        self._variant = 0, 0.0  # the seed and noise of the last plan chosen

    def act(self, view: View) -> Action:
        self._view = view
        try:
            return super().act(view)
        finally:
            del self._view

    def _plan_moves(self, stakes: Stakes, units: list[int]) -> list[Order]:
        """Once a phase. A plan that falls through is mended by the quick setting."""
        state = stakes.state
        if not self.budget or self._searched == self._plan.moment:
            return super()._plan_moves(stakes, units)
        self._searched, self._plan.intended = self._plan.moment, None
        shares = [
            3 if phase.marches and not phase.exploits else phase.marches + phase.rides
            for phase in state.scenario.rules.phases
        ]
        dice = random.Random(f"{self.seed} {state.turn} {state.phasing} {state.phase_number}")
        best = self._search(
            stakes, units, _WORK * self.budget * shares[state.phase_number] / sum(shares), dice
        )
        self._variant = best.seed, best.noise
        return best.orders

    def _search(self, stakes: Stakes, units: list[int], budget: float, dice: random.Random) -> Candidate:
        state = stakes.state
        planning = planning_work(sum(map(len, state.forces)))
        affordable, shakes = budget / (1.5 * planning), int(_POLISHING * budget / planning * _SHAKES_A_DRAFT)
        plain, drafting = self._drafted(state, units, 0, 0.0, min(shakes, 25 * len(units)), dice)
        sectors = _sectors(state, units)
        count = min(int(affordable / _PLAYOUTS_A_PLAN) + 1, _MOST_PLANS)
        variants = [(int(dice.random() * 2**32), _NOISES[number % len(_NOISES)]) for number in range(count)]
        variants[: bool(self._variant[1])] = [self._variant] * bool(self._variant[1])
        drafts = {plain: drafting} | dict(
            self._drafted(state, units, *each, _SHAKES_A_DRAFT, dice) for each in variants
        )
        judge = Judge(stakes, drafting.goals.cells, sectors, drafting.goals.journeys)
        fights = stakes.enemies and has_battles(state.scenario.rules)
        scorer = Scorer(list(drafts.values())) if fights and stakes.enemy_replies else None
        playouts = Playouts(self._view, judge, scorer, int(dice.random() * 2**40))
        playouts.work = _POLISHING * budget + planning * (2 * count + 1)
        if not fights:
            playouts.turns = min(max(int(affordable * 3 / _PLAYOUTS_A_TURN), 1), _FURTHEST)
        plans = list(drafts) if playouts.turns > 1 else distinct(drafts)
        best = race(playouts, plans, _FIRST_RACE * budget)
        mixes = recombined(best, plans, {unit: sectors[state.at[unit]] for unit in units})
        shaken = Polisher(drafts[best], dice).runners_up(3 * count, self.orders)
        playouts.work += 3 * count * planning / _SHAKES_A_DRAFT
        changes = zip_longest(mixes, [Candidate(orders, best.seed, best.noise) for orders in shaken])
        plans = distinct([best, *filter(None, chain.from_iterable(changes))])
        best = race(playouts, plans[: 1 + max(count * 2 // 3, 1)], budget)
        self.work = playouts.work
        return best

    def _drafted(
        self, state: Position, units: list[int], seed: int, noise: float, shakes: int, dice: random.Random
    ) -> tuple[Candidate, Drafting]:
        variant = GreedyAgent(seed, noise, self.weights)
        drafting = variant.draft(state, units, partial(_polish, shakes, dice.random()), self._plan.banned)
        return Candidate(variant.orders(drafting), seed, noise), drafting


def _polish(shakes: int, seed: float, drafting: Drafting) -> None:
    improve_moves(drafting)
    Polisher(drafting, random.Random(seed)).polish(shakes)


def _sectors(state: Position, units: list[int]) -> Records:
    """`[cell]`: the nearest of some units that are as far apart as may be."""
    grid, cells = state.terrain.grid, [state.at[unit] for unit in units]
    distances = [grid.distances(cells[0])]
    for _ in range(min(len(units) // _SECTOR, 8) + 1):
        distances.append(
            grid.distances(cells[int(np.min(distances[1:] or distances, axis=0)[cells].argmax())])
        )
    return np.argmin(distances[1:], axis=0)
