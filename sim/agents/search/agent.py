"""The agent: it searches once a turn, when it is to move, and then carries out the plan that it chose."""

import random
from math import sqrt

from sim.agents.greedy import GreedyAgent
from sim.agents.search.plans import Plan
from sim.agents.search.racing import best_plan
from sim.agents.search.simulator import Simulator, is_foreseeable
from sim.game.actions import Action
from sim.game.game import View
from sim.game.questions import position_of

DEFAULT_BUDGET = 1000
_SMALL_BATTLE = 20  # units; with more, each simulated phase is slower and so fewer are played


class SearchAgent:
    """`budget` is the simulated work for each turn, so the same seed and budget give the same choices."""

    def __init__(self, seed: int = 0, budget: int = DEFAULT_BUDGET) -> None:
        if isinstance(budget, bool) or not isinstance(budget, int) or budget < 0:
            raise ValueError(f"budget should be a whole number, 0 or more, but is {budget!r}")
        self.seed, self.budget = seed, budget
        self._greedy = self._player = GreedyAgent()
        self._planned: tuple[object, ...] = ()  # the turn that `_player` was chosen for
        self._orders: dict[object, Action] = {}  # by the position in which each is due

    def act(self, view: View) -> Action:
        state = position_of(view)
        turn = (state.scenario, state.turn, state.phasing)
        if turn != self._planned:
            self._planned, self._player, self._orders = (), self._greedy, {}
        if state.phase.name == "movement" and not state.task:
            if not self._planned or (is_foreseeable(state) and state.fingerprint() not in self._orders):
                self._adopt(view, self._search(view))
                self._planned = turn
            if self._orders:
                return self._orders.pop(state.fingerprint())
        return self._player.act(view)

    def _search(self, view: View) -> Plan:
        state = position_of(view)
        dice = random.Random(f"{self.seed} {state.turn} {state.phasing}")
        size = max(sum(map(len, state.forces)) / _SMALL_BATTLE, 1)
        return best_plan(Simulator(view, dice), self.budget / sqrt(size), dice)

    def _adopt(self, view: View, plan: Plan) -> None:
        """Tying each order to its position keeps it legal, whatever position is shown next."""
        self._player, self._orders = plan.player(), {}
        if plan.orders:
            game = view.sample()
            for order in plan.orders:
                self._orders[position_of(game).fingerprint()] = order
                game.apply(order)
