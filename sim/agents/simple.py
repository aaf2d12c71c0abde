"""The two baselines."""

import random

from sim.engine import Verb, why_not
from sim.game.actions import END_PHASE, Action, Decline, Resolve
from sim.game.game import View
from sim.game.questions import glance_at


class RandomAgent:
    """Chooses uniformly among the legal actions."""

    def __init__(self, seed: int = 0) -> None:
        self._chance = random.Random(seed)

    def act(self, view: View) -> Action:
        actions = view.legal_actions()
        return actions[int(self._chance.random() * len(actions))]  # Python keeps only this stream stable


class PassiveAgent:
    """Ends every phase as soon as it may, and takes the last option of any decision that it cannot avoid."""

    def act(self, view: View) -> Action:
        state = glance_at(view)
        if not (state.task or why_not(state, Verb.END_PHASE)):  # without listing thousands of moves
            return END_PHASE
        actions = view.legal_actions()
        return next((action for action in (Decline(), Resolve()) if action in actions), actions[-1])
