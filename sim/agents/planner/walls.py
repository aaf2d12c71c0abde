"""The enemy stacks that we could not shift, and the ways round them."""

import numpy as np

from sim.agents.planner.counters import unsupplied_shares
from sim.agents.planner.distances import ticks_from
from sim.agents.planner.forays import remote_for
from sim.agents.planner.gaits import march_class
from sim.agents.planner.kernels.layout import Ground, Records
from sim.agents.planner.kernels.walls import find_walls
from sim.agents.planner.stakes import Stakes
from sim.agents.planner.tables import outcome_table
from sim.board.board import Layer
from sim.engine import RULES, Ints
from sim.paths import UNREACHED


def walls_of(stakes: Stakes, rules: Records, cells: Records, units: Records, ground: Ground) -> list[int]:
    """There are none where units duel, since each duel wears the stack down."""
    if stakes.state.scenario.rules.data.duel:
        return []
    state, usual, walls = stakes.state, stakes.friends.index(stakes.usual), np.empty(len(units), np.int64)
    outcomes = state.cached(RULES, "outcomes", outcome_table, state)
    remote, starved = remote_for(stakes, stakes.usual), unsupplied_shares(state, state.profile[stakes.usual])
    count = find_walls(
        rules, cells, units, ground, outcomes, usual, stakes.coming,
        remote.to_attack, starved[1], stakes.is_behind, walls,
    )  # fmt: skip
    found: list[int] = walls[:count].tolist()
    return found


def ways_round(stakes: Stakes, walls: list[int], goal: int) -> dict[int, Ints]:
    """For each class of our units, the ticks from each cell to a goal. Empty if the usual unit has no way.

    They keep out of the walls' zones too, if they can.
    """
    state, side, usual = stakes.state, stakes.side, march_class(stakes.state, stakes.usual)
    places, others = (
        [state.at[unit] for unit in stakes.friends],
        {march_class(state, u) for u in stakes.friends},
    )
    for barred in _barred(stakes, walls) if goal not in walls else ():
        ticks = ticks_from(state, side, usual, [goal], True, barred)
        if ticks[places].min() < UNREACHED:
            return {usual: ticks} | {
                c: ticks_from(state, side, c, [goal], True, barred) for c in others - {usual}
            }
    return {}


def _barred(stakes: Stakes, walls: list[int]) -> list[Layer]:
    """With their zones, but for any prizes there; and without."""
    state, held = stakes.state, np.zeros(len(stakes.state.control), bool)
    held[walls] = True
    if not state.scenario.rules.data.zones:
        return [held]
    zoned = held.copy()
    zoned[
        [cell for wall in walls for _, cell in state.terrain.neighbours(wall) if not stakes.prize.item(cell)]
    ] = True
    return [zoned, held]
