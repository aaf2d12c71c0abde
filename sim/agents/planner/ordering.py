"""A draft's moves, in an order that keeps each hex within its stacking limit."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from sim.agents.planner.drafting import Drafting
from sim.agents.planner.kernels.layout import NONE, Draft, Records


class Order(NamedTuple):
    unit: int
    cell: int
    by: str | None = None
    via: tuple[int, ...] = ()


def orders_of(drafting: Drafting) -> list[Order]:
    state, units, options = drafting.stakes.state, drafting.draft.units, drafting.draft.options
    names, cells, rides = state.scenario.rules.data.special_move, options["cell"], options["by"]
    passes, minds_fines = options["passes"], drafting.fines is not None
    plans = zip(
        drafting.ours, *[units[name].tolist() for name in ("option", "first", "pinned")], strict=False
    )
    orders = [
        Order(
            unit,
            cells.item(option),
            None if (by := rides.item(option)) == NONE else names[by].id,
            _way_to(options, option) if is_pinned or minds_fines or passes.item(option) else (),
        )
        for unit, option, stay, is_pinned in plans
        if option != stay
    ]
    if state.scenario.rules.data.cargo:  # a unit that came after a carrier would board it
        orders.sort(key=lambda order: state.profile[order.unit].is_carrier)
    return _with_room(drafting, orders)


def _way_to(options: Records, option: int) -> tuple[int, ...]:
    """The cells between the start and the end of a march."""
    priors, cells, way = options["prior"], options["cell"], []
    while (option := priors.item(option)) != NONE:
        way.append(cells.item(option))
    return tuple(way[-2::-1])


def _with_room(drafting: Drafting, waiting: list[Order]) -> list[Order]:
    """Units cannot trade full hexes, so such moves are left out, unless one unit can step aside."""
    state, orders = drafting.stakes.state, []
    limits, moved = state.terrain.limit_at, defaultdict[int, int](int)
    while waiting:
        blocked = []
        for order in waiting:
            unit, cell, _, _ = order
            size = state.profile[unit].size
            is_full = size and state.load[cell] + moved[cell] + size > limits[cell]
            if is_full and not state.enemy_holds(cell, state.phasing):
                blocked.append(order)
            else:
                orders.append(order)
                moved[cell] += size
                moved[state.at[unit]] -= size
        waiting = blocked if len(blocked) < len(waiting) else _with_one_aside(drafting, blocked, moved)
    return orders


def _with_one_aside(drafting: Drafting, blocked: list[Order], moved: dict[int, int]) -> list[Order]:
    """To let an attacker in, a unit in its hex goes to the next best place. Empty if none could."""
    state, draft = drafting.stakes.state, drafting.draft
    attacks = [order for order in blocked if draft.units["strike"].item(drafting.slots[order.unit]) != NONE]
    wanted = {order.cell for order in attacks}
    ways = [
        (loss, order.unit, cell)
        for order in blocked
        if state.at[order.unit] in wanted and not (order in attacks or draft.cells["prize"].item(order.cell))
        for loss, cell in _other_places(draft, drafting.slots[order.unit])
        if state.load[cell] + moved[cell] + state.profile[order.unit].size <= state.terrain.limit_at[cell]
    ]
    if not ways:
        return []
    _, unit, cell = min(ways)
    return [Order(unit, cell), *(order for order in blocked if order.unit != unit)]


def _other_places(draft: Draft, slot: int) -> Iterator[tuple[float, int]]:
    """What a unit would lose by each march that has room in the plan and binds it to no battle."""
    unit = draft.units[slot]
    for option in draft.options[unit["first"] + 1 : unit["last"]]:
        cell = draft.cells[option["cell"]]
        is_bound = draft.rules[0]["compulsory"] and cell["enemy_zone"]
        if option["by"] == NONE and cell["room"] >= unit["size"] and not is_bound:
            yield float(draft.options["score"][unit["option"]] - option["score"]), int(option["cell"])
