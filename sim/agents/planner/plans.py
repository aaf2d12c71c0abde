"""Improving a draft, and reading the orders and battles that it comes to."""

from collections.abc import Callable, Collection, Sequence
from typing import NamedTuple

import numpy as np

from sim.agents.planner.drafting import Drafting
from sim.agents.planner.kernels.attacking import plan_attacks
from sim.agents.planner.kernels.layout import MOST_ATTACKERS, NONE
from sim.agents.planner.kernels.marching import sweep
from sim.agents.planner.kernels.relieving import spare_reliefs
from sim.agents.planner.kernels.supplying import cut_and_mend, supply_value
from sim.agents.planner.rides import Banned
from sim.agents.planner.sequence import fights_before_moving, next_fight
from sim.agents.planner.stakes import Stakes
from sim.engine import ASHORE, Position, passing, why_not_fight, why_not_move

ROUNDS = 2
TRACES = 60


class Order(NamedTuple):
    unit: int
    cell: int
    by: str | None = None
    via: tuple[int, ...] = ()


class Planned(NamedTuple):
    """A battle, with the hexes from which its units are to attack."""

    value: float
    cells: tuple[int, ...]
    units: tuple[int, ...]
    origins: tuple[int, ...]


def movers_of(state: Position, done: Collection[int] = ()) -> list[int]:
    """Each unit is moved once a phase, even where the rules allow more; but one that has overrun goes on."""
    in_parts = state.scenario.rules.data.movement.in_parts
    return [
        unit
        for unit in state.forces[state.phasing]
        if state.profile[unit].holds
        and state.carrier[unit] == ASHORE
        and not ((in_parts and state.spent[unit]) or unit in done or why_not_move(state, unit))
    ]


def drafted(
    stakes: Stakes, moving: Sequence[int], fighting: Sequence[int], improve: Callable[[Drafting], None],
    vary: Callable[[int], float] = lambda goal: 1.0, banned: Banned | None = None,
) -> Drafting:  # fmt: skip
    drafting = Drafting(stakes, moving, fighting, banned or set())
    drafting.draw_up(vary)
    improve(drafting)
    return drafting


def improve_moves(drafting: Drafting) -> None:
    draft, notes = drafting.draft, np.empty(4 * MOST_ATTACKERS, np.int64)
    order = draft.units["worth"][: len(drafting.ours)].argsort(kind="stable")
    for number in range(ROUNDS):
        if number:
            supply_value(draft, drafting.ground, drafting.lines)
            drafting.look_again()
        sweep(draft, order, 0.0)
        plan_attacks(draft, 0.0, notes)
        if not number:
            cut_and_mend(draft, drafting.ground, drafting.lines, TRACES, 0.0, notes, np.empty(MOST_ATTACKERS))
    spare_reliefs(draft)


def improve_battles(drafting: Drafting) -> None:
    draft, notes = drafting.draft, np.empty(4 * MOST_ATTACKERS, np.int64)
    if plan_attacks(draft, 0.0, notes):
        sweep(draft, np.arange(len(drafting.ours)), 0.0)


def orders_of(drafting: Drafting) -> list[Order]:
    """In an order that keeps each hex within its stacking limit, as far as there is one."""
    state, draft = drafting.stakes.state, drafting.draft
    units, names = draft.units[: len(drafting.ours)], list(state.scenario.rules.special_moves)
    slots = (units["option"] != units["first"]).nonzero()[0]
    options, waiting = draft.options[units["option"][slots]], []
    for slot, cell, by, prior in zip(
        slots.tolist(), *(options[name].tolist() for name in ("cell", "by", "prior")), strict=True
    ):
        via = []
        while prior != NONE and units["pinned"][slot]:
            via.append(int(draft.options["cell"][prior]))
            prior = draft.options["prior"][prior]
        waiting.append(
            Order(drafting.ours[slot], cell, None if by == NONE else names[by], tuple(via[-2::-1]))
        )
    orders, limits, moved = [], state.terrain.stacking_limits, dict[int, int]()
    while waiting:
        blocked = []
        for order in waiting:
            size, cell = state.profile[order.unit].size, order.cell
            if (
                size
                and state.load[cell] + moved.get(cell, 0) + size > limits.item(cell)
                and not state.enemy_holds(cell, state.phasing)
            ):
                blocked.append(order)
            else:
                orders.append(order)
                moved[cell] = moved.get(cell, 0) + size
                moved[state.at[order.unit]] = moved.get(state.at[order.unit], 0) - size
        waiting = blocked if len(blocked) < len(waiting) else []
    return orders


def battles_of(drafting: Drafting) -> list[Planned]:
    """Those that rely on closing the retreat come first, before other results move anyone."""
    draft, found = drafting.draft, []
    for battle in draft.battles[draft.battles["count"] > 0]:
        options = draft.options[np.sort(draft.strikes["option"][battle["members"][: battle["count"]]])]
        units = tuple([drafting.ours[slot] for slot in options["unit"].tolist()])
        origins = tuple(np.where(options["afloat"], NONE, options["cell"]).tolist())
        planned = Planned(float(battle["value"]), (int(battle["cell"]),), units, origins)
        if planned.value > 0 or NONE in origins:
            found.append((-float(battle["destroyed"]), planned))
    return [battle for _, battle in sorted(found)]


def fighters_now(stakes: Stakes) -> list[int]:
    """The units that could attack from where this phase's moves leave them."""
    state = stakes.state
    if (phase := next_fight(state)) is None:
        return stakes.friends if stakes.turns_left and fights_before_moving(state) else []
    if phase is state.phase:
        return [unit for unit in stakes.friends if not why_not_fight(state, unit)]
    return passing(state, phase.row.units, stakes.friends)
