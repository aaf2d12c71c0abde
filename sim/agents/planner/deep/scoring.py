"""What the quick setting thinks of other plans.

A playout meets only one reply, and a plan may do well there by tempting it into a blunder. The draft's own
score is rougher, but it counts every threat, and every march that brings a unit no nearer to its goal.
"""

from collections.abc import Iterable, Sequence

import numpy as np

from sim.agents.planner.drafting import Drafting
from sim.agents.planner.kernels.attacking import plan_attacks
from sim.agents.planner.kernels.layout import MOST_ATTACKERS, NONE
from sim.agents.planner.kernels.marching import impose
from sim.agents.planner.ordering import Order
from sim.agents.planner.plans import value_of


class Scorer:
    """For plans that could come from any of the `drafts`, the first of which has the usual weights."""

    def __init__(self, drafts: Sequence[Drafting]) -> None:
        first = drafts[0]
        self._drafting = Drafting(first.stakes, first.moving, first.fighting, first.banned)
        self._drafting.draw_up(lambda goal: 1.0, {way for each in drafts for way in each.riders})

    def score(self, orders: Iterable[Order]) -> float:
        """In points of victory."""
        drafting, draft = self._drafting, self._drafting.draft
        rules = drafting.stakes.state.scenario.rules
        chosen = draft.units["first"][: len(drafting.ours)].astype(np.int64)
        for unit, cell, by, _ in orders:
            if (slot := drafting.slots.get(unit)) is not None:
                ride = rules.move_numbers[by] if by and rules.special_moves[by].ride else NONE
                first, last = draft.units[slot][["first", "last"]].item()
                options = draft.options[first:last]
                chosen[slot] = first + ((options["cell"] == cell) & (options["by"] == ride)).argmax()
        impose(draft, chosen)
        plan_attacks(draft, 0.0, np.empty(4 * MOST_ATTACKERS, np.int64))
        return value_of(drafting) * drafting.stakes.points_per_strength
