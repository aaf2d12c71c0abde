"""The two baselines."""

import random

from sim.game.actions import END_PHASE, Action, Decline, Resolve
from sim.game.game import View
from sim.game.questions import may_end_phase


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
        if may_end_phase(view):
            return END_PHASE
        actions = view.legal_actions()
        return next((action for action in (Decline(), Resolve()) if action in actions), actions[-1])
