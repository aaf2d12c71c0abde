"""Planning a phase's moves: garrisons and captures, then battles, then everyone else."""

from collections.abc import Callable, Sequence

import numpy as np

from sim.agents.greedy.attacks import AttackPlanner, Battle, may_exploit
from sim.agents.greedy.draft import Draft, Order
from sim.agents.greedy.outlook import Outlook
from sim.agents.greedy.posts import block_lanes, man_posts
from sim.agents.greedy.transport import dig_in, plan_assaults, plan_rides
from sim.engine import ASHORE, Position, destinations, of_others, why_not_move

_RESERVES = 2  # units held back to exploit each battle


def movers(state: Position) -> list[int]:
    """Each unit is moved once a turn, exploitation aside, even where the rules allow more."""
    return [
        unit
        for unit in state.forces[state.phasing]
        if not why_not_move(state, unit)
        and not state.profile[unit].assault
        and not state.spent[unit]
        and state.carrier[unit] == ASHORE
    ]


def plan_moves(outlook: Outlook, vary: Callable[[], float]) -> list[Order]:
    state = outlook.state
    units = movers(state)
    orders = _rebase(outlook, [unit for unit in units if state.profile[unit].pool])
    units = [unit for unit in units if not state.profile[unit].pool]
    if not units:
        return orders
    draft = Draft(outlook, units, vary)
    man_posts(draft)
    if state.phase.name != "redeployment":
        block_lanes(draft)
        if state.scenario.rules.data.table:
            _plan_battles(draft)
    plan_rides(draft)
    _march(draft)
    return orders + dig_in(draft)


def _rebase(outlook: Outlook, units: Sequence[int]) -> list[Order]:
    """Based units leave a base that may be overrun."""
    state = outlook.state
    if state.phase.name != "movement" or not units:
        return []
    peril = np.maximum(outlook.raid, 0.2) + 0.001 * outlook.enemy_turns  # of safe bases, the most forward
    guarded = {unit: state.holder[state.at[unit]] == outlook.side for unit in units}
    units = [unit for unit in units if outlook.raid[state.at[unit]] > (0.5 if guarded[unit] else 0.2)]
    found, orders = destinations(state, outlook.side, units), list[Order]()
    for slot, unit in enumerate(units):
        cells = found.cells[found.starts[slot] : found.starts[slot + 1]]
        cells = cells[np.isin(cells, [order.cell for order in orders], invert=True) | (cells == cells[0])]
        cell = cells.item(peril[cells].argmin())
        if outlook.raid[cell] < outlook.raid[state.at[unit]]:
            orders.append(Order(unit, cell))
    return orders


def _plan_battles(draft: Draft) -> None:
    state = draft.state
    enemies = np.flatnonzero(of_others(state.holding_sides(), draft.outlook.side))
    beside = np.zeros(len(state.control), bool)
    beside[enemies[:, None] + draft.outlook.offsets] = True
    reachers = draft.reachers(beside)
    standing = {
        unit: cell
        for unit, cell in draft.placed.items()
        if beside[cell] and (state.phase.name == "movement" or state.profile[unit].exploiting)
    }
    for unit, cell in standing.items():
        reachers.setdefault(cell, []).append(unit)

    def planner(supposed: Position) -> AttackPlanner:
        made = AttackPlanner(draft.outlook, supposed, reachers, draft.room.item, draft.exposure)
        made.standing = standing
        made.used = {unit for unit in draft.units if unit not in draft.free and unit not in standing}
        return made

    plan_assaults(draft, planner)
    attacks = planner(draft.state)
    for battle in attacks.battles(draft.vary):
        for unit, origin in zip(battle.units, battle.origins, strict=True):
            if unit in draft.free:
                draft.settle(unit, origin)
        if state.phase.name == "movement" and may_exploit(state, battle.units[0]):
            attacks.used.update(_post_reserves(draft, battle))


def _post_reserves(draft: Draft, battle: Battle) -> list[int]:
    """Bring up units that could exploit the battle, in or beside the attackers' hexes."""
    behind = np.zeros(len(draft.room), bool)
    behind[np.array(battle.origins)[:, None] + np.append(draft.outlook.offsets, 0)] = True
    posted = []
    for unit in [unit for unit in draft.free if may_exploit(draft.state, unit)]:
        cells = draft.free[unit]
        _, cell = draft.best(unit, cells[behind[cells]])
        if cell is not None:
            draft.settle(unit, cell)
            posted.append(unit)
            if len(posted) == _RESERVES:
                break
    return posted


def _march(draft: Draft) -> None:
    """The front first, so that those behind can fill the hexes that it leaves."""
    at, turns = draft.state.at, draft.outlook.enemy_turns
    for unit in sorted(draft.free, key=lambda unit: (turns.item(at[unit]), -draft.outlook.strength[unit])):
        _, cell = draft.best(unit, draft.free[unit])
        draft.settle(unit, at[unit] if cell is None else cell)
