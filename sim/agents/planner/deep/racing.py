"""Choosing among plans by successive halving, and making new ones from their best sectors."""

from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from sim.agents.planner.deep.playouts import Candidate, Playouts
from sim.agents.planner.ordering import Order

_MOST_PLAYOUTS = 12  # added to each plan in one heat
_INCUMBENCY = 0.3  # strength points by which a plan's playouts must, in all, beat the one that it replaces


def race(playouts: Playouts, plans: Sequence[Candidate], until: float) -> Candidate:
    """Until that much work has been done. Each heat drops the worse half, but never the first plan."""
    incumbent, rivals, played = plans[0], list(plans[1:]), 0
    if not rivals:
        return incumbent
    for heats_left in range((len(rivals) - 1).bit_length() + 1, 0, -1):
        limit = playouts.work + (until - playouts.work) / heats_left
        for _ in range(_MOST_PLAYOUTS):
            if played and playouts.work >= limit:
                break
            played += 1
            for plan in (incumbent, *rivals):
                if len(plan.values) < played:
                    playouts.play(plan)
        rivals.sort(key=lambda plan: -plan.total(played))
        del rivals[(len(rivals) + 1) // 2 :]
    judge = playouts.judge  # with no battle in sight, a plan has only the forecast to speak for it
    is_unproven = incumbent.is_certain or (rivals[0].is_certain and judge.must_attack)
    margin = 1e-4 + judge.doubt * played if is_unproven else _INCUMBENCY * judge.strength_worth
    return rivals[0] if rivals[0].total(played) > incumbent.total(played) + margin else incumbent


def distinct(plans: Iterable[Candidate]) -> list[Candidate]:
    found: dict[frozenset[Order], Candidate] = {}
    for plan in plans:
        found.setdefault(frozenset(plan.orders), plan)
    return list(found.values())


def recombined(best: Candidate, others: Sequence[Candidate], sectors: Mapping[int, int]) -> list[Candidate]:
    """The best plan, with sectors given the orders that did better there: all together, and then one by one.

    `sectors` has each unit's.
    """
    gains = []
    for other in others:
        if (count := min(len(best.values), len(other.values))) and other is not best:
            lead = np.sum(other.values[:count], axis=0) - np.sum(best.values[:count], axis=0)
            gains += [
                (round(lead[sector] / (count + 1), 6), sector, other)
                for sector in sorted(set(sectors.values()))
            ]
    gains = sorted((gain for gain in gains if gain[0] > 0), key=lambda gain: -gain[0])
    lenders = {sector: other for _, sector, other in reversed(gains)}

    def borrowing(lent: Mapping[int, Candidate]) -> Candidate:
        orders = [order for order in best.orders if sectors.get(order.unit) not in lent]
        for sector, other in lent.items():
            orders += [order for order in other.orders if sectors.get(order.unit) == sector]
        return Candidate(orders, best.seed, best.noise)

    return [borrowing(lenders), *(borrowing({sector: other}) for _, sector, other in gains)]
