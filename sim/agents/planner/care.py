"""How far a column's caution departs from the usual: more if it need not fight, and less if it must."""

from collections.abc import Sequence
from functools import cache
from math import inf

import numpy as np

from sim.agents.planner.armies import Armies
from sim.agents.planner.countings import Counting, able_units, count_for, countings, counts_losses
from sim.agents.planner.deadlines import BESIDE, Needs
from sim.agents.planner.distances import barred_by_enemies, ticks_from, turns_from
from sim.agents.planner.gaits import march_class, march_ticks
from sim.agents.planner.kernels.layout import Floats
from sim.agents.planner.victory import Posting, only_errand
from sim.engine import enemy_zones, of_others

_SURE_WALK, _OPEN_WALK = 3.0, 1.6  # times its caution; the second only makes up for its daring
_TRIES = 7.0  # turns in which to attack, with fewer of which it grows less careful
_LEAST_CARE = 0.1


def care_for(
    armies: Armies, needs: Needs, held: Sequence[tuple[float, int]], turns_left: int, is_behind: bool
) -> float:
    """What its caution is multiplied by. That is over 1 only where nothing but getting somewhere counts."""
    state = armies.state
    if errand := only_errand(state, armies.side):
        return _care_of_runners(armies, errand, needs.lead, turns_left)
    if is_behind and all(map(_is_for_ground_or_losses, countings(state))):
        return _care_of_takers(armies, needs, held, turns_left)
    return 1.0


def _is_for_ground_or_losses(term: Counting) -> bool:
    return not term.every_turn and (
        term.counted.hexes is not None or (counts_losses(term) and not term.is_win)
    )


def _care_of_takers(
    armies: Armies, needs: Needs, held: Sequence[tuple[float, int]], turns_left: int
) -> float:
    """Over 1 if it could win by walking round the enemy to empty cells.

    That is less if the enemy could get there first, or make up for it among the objectives that are `held`.
    """
    state, side, has_marched = armies.state, armies.side, not armies.state.phase.marches
    empty = [each for each in needs.swings if not state.enemy_holds(each[1], side)]
    takers = [state.at[unit] for unit in _free_to_march(armies) if state.profile[unit].takes_control]
    if not takers or needs.lead + sum(sorted([swing for swing, _ in empty])[-len(takers) :]) <= 0:
        return 1.0
    ours = _turns_round_the_enemy(armies, takers)

    def is_met(needs: Needs) -> bool:
        marches, is_enough = needs.nearest(ours, turns_left + 1 - has_marched)
        return is_enough and len(marches) <= len(takers)

    if not is_met(Needs(needs.lead, empty)):
        return 1.0
    if not (movers := [unit for unit in armies.enemies if march_ticks(state, unit)]):
        return _SURE_WALK
    fastest = max(movers, key=lambda unit: march_ticks(state, unit))
    theirs = np.ceil(turns_from(state, [state.at[unit] for unit in movers], fastest)) - has_marched
    at_risk = sum([points for points, cell in held if theirs[cell] <= turns_left + 1])
    first = [(swing, cell) for swing, cell in empty if ours[cell] <= theirs[cell]]
    return _SURE_WALK if is_met(Needs(needs.lead - 2 * at_risk, first)) else _OPEN_WALK


def _care_of_runners(armies: Armies, posting: Posting, lead: float, turns_left: int) -> float:
    """The same, where enough units could win by walking round the enemy to an area, or are there."""
    state, term, side = armies.state, posting.term, armies.side
    needed = posting.needed(state) if term.enough < inf else -lead // abs(term.points) + 1
    barred, is_held = barred_by_enemies(state, side), of_others(state.holding_sides(), side)
    free, ends, counts = (
        _free_to_march(armies),
        (posting.area & ~(barred if posting.is_exit else is_held)).nonzero()[0],
        0.0,
    )
    able = able_units(state, term, armies.friends)
    ways = cache(lambda costs: ticks_from(state, side, costs, ends, True, barred))
    for unit in able:
        most = (turns_left + state.phase.marches) * march_ticks(state, unit) * (unit in free)
        counts += count_for(state, term.counted, unit) * (
            ways(march_class(state, unit))[state.at[unit]] <= most
        )
    if not 0 < needed <= counts:
        return 1.0
    return _SURE_WALK if len(able) <= needed else _OPEN_WALK


def daring_for(armies: Armies, needs: Needs, turns_left: int) -> float:
    """What its caution is multiplied by, if it could just get to what it needs, but must fight its way."""
    state, has_marched = armies.state, not armies.state.phase.marches
    places, left = [state.at[unit] for unit in armies.friends], turns_left + 1 - has_marched
    marches, is_enough = needs.nearest(turns_from(state, places, armies.usual), left + BESIDE)
    if not is_enough:
        return 1.0
    free = [state.at[unit] for unit in _free_to_march(armies)]
    if free and needs.nearest(_turns_round_the_enemy(armies, free), left)[1]:
        return 1.0
    tries = left + BESIDE - max(marches)
    return min(max(tries / _TRIES, _LEAST_CARE), 1.0)


def _turns_round_the_enemy(armies: Armies, starts: list[int]) -> Floats:
    barred = barred_by_enemies(armies.state, armies.side)
    barred[starts] = False
    return turns_from(armies.state, starts, armies.usual, barred=barred)


def _free_to_march(armies: Armies) -> list[int]:
    state, zones = armies.state, armies.state.scenario.rules.data.zones
    if not (zones and zones.movement.lock):
        return armies.friends
    is_locked = enemy_zones(state, armies.side)
    return [unit for unit in armies.friends if not is_locked[state.at[unit]]]
