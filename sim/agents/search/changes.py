"""Small changes to a plan, which find what no variant of `greedy` thinks of."""

import random
from collections.abc import Iterator, Sequence

from sim.agents.search.plans import Plan
from sim.agents.search.simulator import Simulator
from sim.game.actions import END_PHASE, Action
from sim.game.questions import position_of

_GLANCES = 14  # moves of one unit
_NEIGHBOURS = 3  # units whose orders are borrowed together


def changes(
    simulator: Simulator, plan: Plan, others: Sequence[Plan], count: int, dice: random.Random
) -> list[Plan]:
    """Half send one unit wherever looks best at a glance; the rest give a few units another plan's orders."""
    state = position_of(simulator.view)
    units = sorted((unit for unit in state.forces[simulator.side]), key=lambda _: dice.random())
    units = [unit for unit in units if not state.has_moved[unit]]
    detours = [found for unit in units[:count] for found in _detour(simulator, plan, unit, dice)]
    scripts = [orders for _, orders in sorted(detours, key=lambda detour: -detour[0])[: count // 2]]
    lenders = sorted((other for other in others if other is not plan), key=_standing)[:3]
    for number, unit in enumerate(units[: count - len(scripts)] if lenders else ()):
        near = sorted(units, key=lambda other: state.terrain.grid.distance(state.at[unit], state.at[other]))
        ids = {state.units[other].id for other in near[: max(_NEIGHBOURS, len(units) // 4)]}
        lent = [order for order in lenders[number % len(lenders)].orders if _unit(order) in ids]
        scripts.append([order for order in plan.orders if _unit(order) not in ids] + lent)
    return [_finished(simulator, plan, orders) for orders in scripts]


def _standing(plan: Plan) -> tuple[int, float]:
    return -len(plan.values), -sum(plan.values)


def _unit(order: Action) -> str | None:
    return getattr(order, "unit", None)


def _detour(
    simulator: Simulator, plan: Plan, unit: int, dice: random.Random
) -> Iterator[tuple[float, list[Action]]]:
    """The orders with the best-looking of some of the unit's moves in place of its own, if it has any."""
    id = position_of(simulator.view).units[unit].id
    kept = [order for order in plan.orders if _unit(order) != id]
    game = simulator.replayed(kept)
    moves = game.legal_actions(id)
    tried = [moves[n] for n in sorted({int(dice.random() * len(moves)) for _ in range(_GLANCES)}) if moves]
    looks = {move: simulator.glance(game, move) for move in tried if move not in plan.orders}
    if looks:
        best = max(looks, key=looks.__getitem__)
        yield looks[best], [*kept, best]


def _finished(simulator: Simulator, plan: Plan, orders: list[Action]) -> Plan:
    game = simulator.replayed(orders)
    game.apply(END_PHASE)
    return Plan(plan.seed, plan.noise, tuple(decision.action for decision in game.history), game)
