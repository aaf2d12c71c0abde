"""Shaking up a few neighbours' orders at a time, and keeping what the draft itself scores better."""

import random
from collections.abc import Callable

import numpy as np

from sim.agents.planner.drafting import Drafting
from sim.agents.planner.kernels.attacking import plan_attacks
from sim.agents.planner.kernels.cutting import cut_and_mend
from sim.agents.planner.kernels.layout import MOST_ATTACKERS
from sim.agents.planner.kernels.marching import sweep
from sim.agents.planner.kernels.relieving import spare_reliefs
from sim.agents.planner.ordering import Order
from sim.agents.planner.plans import value_of
from sim.agents.planner.snapshots import Snapshot

_MOST_SHAKEN = 6  # units
_TRACES = 12


class Polisher:
    def __init__(self, drafting: Drafting, dice: random.Random) -> None:
        self._drafting, self._dice, draft = drafting, dice, drafting.draft
        self._slots = np.array([drafting.slots[unit] for unit in drafting.moving], np.int64)
        draft.rules["seed"] = int(dice.random() * 2**48)
        self._best, self._kept = value_of(self._drafting), Snapshot(draft)

    def polish(self, tries: int) -> None:
        for _ in range(tries):
            if self._shake(1.0) and (value := value_of(self._drafting)) > self._best:
                self._best, self._kept = value, Snapshot(self._drafting.draft)
            else:
                self._kept.restore()

    def runners_up(self, tries: int, orders_of: Callable[[Drafting], list[Order]]) -> list[list[Order]]:
        """Plans a shake away from the best, in order of their scores."""
        found: list[tuple[float, int, list[Order]]] = []
        for _ in range(tries):
            if self._shake(2.0):
                found.append((-value_of(self._drafting), len(found), orders_of(self._drafting)))
            self._kept.restore()
        return [orders for _, _, orders in sorted(found)]

    def _shake(self, vigour: float) -> bool:
        """Returns whether any unit changed its place."""
        drafting, dice = self._drafting, self._dice
        draft, notes = drafting.draft, np.empty(4 * MOST_ATTACKERS, np.int64)
        units = draft.units
        places = units["cell"][self._slots]
        distances = drafting.stakes.state.terrain.grid.distances(
            places.item(int(dice.random() * len(places))), places
        )
        near = self._slots[distances.argsort(kind="stable")[: 1 + int(dice.random() * _MOST_SHAKEN)]]
        shaken = np.array(sorted(near.tolist(), key=lambda _: dice.random()), np.int64)
        units["pinned"][shaken] = False
        way, before = dice.random(), units["option"].tobytes()
        sweep(draft, shaken, vigour * dice.random() * (2 if way < 0.5 else 0.3))
        if way < 0.3:
            sweep(draft, shaken[::-1].copy(), 0.0)
        plan_attacks(draft, 0.5, notes)
        if way > 0.8:
            cut_and_mend(
                draft, drafting.ground, drafting.lines, _TRACES, 2.0, notes, np.empty(MOST_ATTACKERS)
            )
        spare_reliefs(draft)
        return bool(units["option"].tobytes() != before)
