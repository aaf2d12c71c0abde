"""The two baselines."""

import random

from sim.game.actions import END_PHASE, Action
from sim.game.game import View
from sim.game.questions import position_of


class RandomAgent:
    """Chooses uniformly among the legal actions."""

    def __init__(self, seed: int = 0) -> None:
        self._chance = random.Random(seed)

    def act(self, view: View) -> Action:
        actions = view.legal_actions()
        return actions[int(self._chance.random() * len(actions))]  # Python keeps only this stream stable


class PassiveAgent:
    """Ends every phase at once, and takes the last option of any decision that it cannot avoid."""

    def act(self, view: View) -> Action:
        return view.legal_actions()[-1] if position_of(view).task else END_PHASE
