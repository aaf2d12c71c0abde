"""Choosing a plan: race variants of `greedy`, then race small changes to the winner against it."""

import random
from collections.abc import Hashable, Iterable, Sequence
from math import ceil, hypot, log2

from sim.agents.search.changes import changes
from sim.agents.search.plans import Plan
from sim.agents.search.simulator import Simulator
from sim.game.questions import position_of

_NOISES = (0.6, 1.2, 0.9, 1.6)
_WORK_FOR_A_PLAN = 110  # of the whole budget, for each plan in a race
_FIRST_RACE = 0.55  # its share of the budget, where there is a second
_MOST_PLAYOUTS = 24  # added to each plan in one heat
_INCUMBENCY = 0.3  # strength points by which a plan's playouts must, in all, beat the one that it replaces
_DOUBT = 1.3  # and standard errors, where moving itself rolls dice and so plans share little of their luck


def best_plan(simulator: Simulator, budget: float, dice: random.Random) -> Plan:
    count = int(budget / _WORK_FOR_A_PLAN)
    plans = [simulator.drafted(0, 0.0)]
    plans += [simulator.drafted(int(dice.random() * 2**32), _NOISES[n % len(_NOISES)]) for n in range(count)]
    if not simulator.foreseeable:
        return race(simulator, plans[: count // 3 + 1], budget, _DOUBT)
    plans = _distinct(plans)
    best = race(simulator, plans, _FIRST_RACE * budget)
    return race(simulator, _distinct([best, *changes(simulator, best, plans, count * 2 // 3, dice)]), budget)


def race(simulator: Simulator, plans: Sequence[Plan], until: float, doubt: float = 0) -> Plan:
    """Successive halving, until the simulator has done that much work. The first plan runs in every heat."""
    incumbent, rivals = plans[0], list(plans[1:])
    if not rivals:
        return incumbent
    playouts = 0
    for heats_left in range(ceil(log2(len(rivals))) + 1, 0, -1):
        limit = simulator.work + (until - simulator.work) / heats_left
        for _ in range(_MOST_PLAYOUTS):
            if playouts and simulator.work >= limit:
                break
            playouts += 1
            for plan in (incumbent, *rivals):
                if len(plan.values) < playouts:
                    simulator.play_out(plan)
        rivals.sort(key=lambda plan: -sum(plan.values[:playouts]))
        del rivals[ceil(len(rivals) / 2) :]
    gains = [rivals[0].values[number] - incumbent.values[number] for number in range(playouts)]
    needed = _INCUMBENCY * simulator.judge.strength_worth + doubt * hypot(*gains)
    return rivals[0] if sum(gains) > needed else incumbent


def _distinct(plans: Iterable[Plan]) -> list[Plan]:
    by_position: dict[Hashable, Plan] = {}
    for plan in plans:
        assert plan.moved
        by_position.setdefault(position_of(plan.moved).fingerprint(), plan)
    return list(by_position.values())
