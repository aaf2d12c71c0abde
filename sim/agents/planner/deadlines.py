"""Whether a side that is behind has time to take the objectives that it needs, and need fight for them."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from sim.agents.planner.armies import Armies
from sim.agents.planner.distances import barred_by_enemies, turns_from, turns_to_places
from sim.agents.planner.kernels.layout import FAR, Floats
from sim.engine import TERRAIN, enemy_zones

_LAST_CHANCES = 3  # turns
_TRIES = 7.0  # turns in which to attack, with fewer of which it grows less careful
_LEAST_CARE = 0.1
_BESIDE = 0.4  # turns: the last hex is taken by attacking it
_TO_ATTACK = 1.5  # turns: the last one's march, and the hex from which to attack
_SURE_WALK, _OPEN_WALK = 3.0, 1.6  # times its caution; the second only makes up for its daring


class Needs(NamedTuple):
    """A side's lead, and what taking each of some cells would add to it."""

    lead: float
    swings: Sequence[tuple[float, int]]

    def nearest(self, turns: Floats, most: float = FAR - 1) -> tuple[list[float], bool]:
        """The turns to each cell that it needs, the nearest first and within `most`; and whether they do."""
        lead, marches = self.lead, []
        for march, swing in sorted([(turns.item(cell), swing) for swing, cell in self.swings]):
            if march > most:
                break
            marches.append(march)
            if (lead := lead + swing) > 0:
                return marches, True
        return marches, False


def is_short_of_time(armies: Armies, needs: Needs, turns_left: int) -> bool:
    """Whether it has less to spare, for battles and detours, than its whole march takes.

    That is counted from where it started, so that marching on does not make it think better of marching.
    """
    if turns_left < _LAST_CHANCES:
        return True
    state, usual = armies.state, armies.usual
    key = "turns from the start", state.neutral, state.profile[usual], state.units[usual].move_ticks
    now = turns_from(state, [state.at[unit] for unit in armies.friends], usual)
    left, whole = (
        max(needs.nearest(turns)[0], default=0)
        for turns in (now, state.cached(TERRAIN, key, _turns_from_the_start, armies))
    )
    return turns_left < left + whole + 1


def _turns_from_the_start(armies: Armies) -> Floats:
    scenario = armies.state.scenario
    entries = zip(scenario.units, scenario.deployments, strict=True)
    cells = [cell for unit, entry in entries if unit.side == armies.side for cell in entry.cells[:1]]
    return turns_from(armies.state, cells, armies.usual)


def daring_for(armies: Armies, needs: Needs, turns_left: int) -> float:
    """What its caution is multiplied by, if it could just get to what it needs, but must fight its way."""
    state, has_marched = armies.state, not armies.state.phase.marches
    places, left = [state.at[unit] for unit in armies.friends], turns_left + 1 - has_marched
    marches, is_enough = needs.nearest(turns_from(state, places, armies.usual), left + _BESIDE)
    if not is_enough:
        return 1.0
    barred = barred_by_enemies(state, armies.side)
    free = [state.at[unit] for unit in _free_to_march(armies)]
    barred[free] = False
    if free and needs.nearest(turns_from(state, free, armies.usual, barred=barred), left)[1]:
        return 1.0
    tries = left + _BESIDE - max(marches)
    return min(max(tries / _TRIES, _LEAST_CARE), 1.0)


def is_help_coming(armies: Armies, needs: Needs) -> bool:
    """Whether some reinforcement could march to a cell that is needed before the game ends, or ride."""
    state, scenario = armies.state, armies.state.scenario
    data = scenario.rules.data
    if data.cargo or any(move.ride for move in data.special_move) or not needs.swings:
        return True
    cells = np.array([cell for _, cell in needs.swings])
    for unit in [unit for unit in state.waiting if state.units[unit].side == armies.side]:
        entry = scenario.deployments[unit]
        turns = turns_to_places(state, cells, unit)[list(entry.cells)].min() if entry.cells else 0
        if turns < scenario.turns - max(entry.arrives or 0, state.turn) + _TO_ATTACK:
            return True
    return False


def _free_to_march(armies: Armies) -> list[int]:
    state, zones = armies.state, armies.state.scenario.rules.data.zones
    if not (zones and zones.movement.lock):
        return armies.friends
    is_locked = enemy_zones(state, armies.side)
    return [unit for unit in armies.friends if not is_locked[state.at[unit]]]


def care_for(armies: Armies, needs: Needs, held: Sequence[tuple[float, int]], turns_left: int) -> float:
    """What its caution is multiplied by, if it could win by walking round the enemy to empty cells.

    That is less if the enemy could get there first, or make up for it among the objectives that are `held`.
    """
    state, side, has_marched = armies.state, armies.side, not armies.state.phase.marches
    empty = [each for each in needs.swings if not state.enemy_holds(each[1], side)]
    takers = [state.at[unit] for unit in _free_to_march(armies) if state.profile[unit].takes_control]
    if not takers or needs.lead + sum(sorted([swing for swing, _ in empty])[-len(takers) :]) <= 0:
        return 1.0
    barred = barred_by_enemies(state, side)
    barred[takers] = False
    ours = turns_from(state, takers, armies.usual, barred=barred)

    def is_met(needs: Needs) -> bool:
        marches, is_enough = needs.nearest(ours, turns_left + 1 - has_marched)
        return is_enough and len(marches) <= len(takers)

    if not is_met(Needs(needs.lead, empty)):
        return 1.0
    if not (movers := [unit for unit in armies.enemies if state.units[unit].move_ticks]):
        return _SURE_WALK
    fastest = max(movers, key=lambda unit: state.units[unit].move_ticks)
    theirs = np.ceil(turns_from(state, [state.at[unit] for unit in movers], fastest)) - has_marched
    at_risk = sum([points for points, cell in held if theirs[cell] <= turns_left + 1])
    first = [(swing, cell) for swing, cell in empty if ours[cell] <= theirs[cell]]
    return _SURE_WALK if is_met(Needs(needs.lead - 2 * at_risk, first)) else _OPEN_WALK
