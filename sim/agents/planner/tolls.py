"""Hexes that it costs points to take: marches go round them, unless that would lose more."""

from collections.abc import Collection

import numpy as np

from sim.agents.planner.distances import ticks_from
from sim.agents.planner.kernels.layout import NONE, Draft, Floats, Records, Ways
from sim.agents.planner.stakes import Stakes
from sim.board.board import Layer
from sim.engine import Ints

_NEEDLESS = 10.0  # times a toll, for a unit that is in no race: haste alone is not worth points
Way = tuple[int, int]
"""A class of costs, and the slot of a goal."""


def tolls_of(stakes: Stakes) -> Floats | None:
    """`[cell]`, in strength points. None if no hex has one."""
    if not stakes.aims.tolls:
        return None
    control, points = stakes.state.controllers(), np.zeros(len(stakes.state.control))
    for toll in stakes.aims.tolls:
        is_due = control != stakes.side if toll.side == stakes.side else control == toll.side
        points += toll.points * is_due * (stakes.turns_left + 1 if toll.every_turn else 1)
    return points / stakes.points_per_strength if points.any() else None


def toll_for(stakes: Stakes, unit: int, cell: int) -> float:
    tolls = tolls_of(stakes) if stakes.state.profile[unit].takes_control else None
    return 0.0 if tolls is None else tolls.item(cell)


def free_ways(stakes: Stakes, has_toll: Layer, goals: list[int], ours: Records) -> dict[Way, Ints]:
    """The ticks from each cell by the ways that pay no toll, and by which some unit would be in time."""
    found = {}
    for costs in set(ours["costs"][ours["takes"] > 0].tolist()):
        units = ours[ours["costs"] == costs]
        for slot, goal in enumerate(goals):
            barred = has_toll.copy()
            barred[goal] = barred[units["cell"]] = False
            ticks = ticks_from(stakes.state, stakes.side, costs, [goal], True, barred)
            if (ticks[units["cell"]] * units["speed"] < units["marches_after"] + 1.001).any():
                found[costs, slot] = ticks
    return found


def charge_tolls(stakes: Stakes, tolls: Floats, draft: Draft, ways: Ways, free: Collection[Way]) -> None:
    """Take off each option the tolls on the way there. `free` are the `free_ways`."""
    options = draft.options
    cells, priors = options["cell"], options["prior"]
    due, steps = np.zeros(len(options)), np.arange(len(options))
    while (is_on_the_way := steps != NONE).any():
        due[is_on_the_way] += tolls[cells[steps[is_on_the_way]]]
        steps[is_on_the_way] = priors[steps[is_on_the_way]]
    for unit in draft.units[: len(stakes.friends)]:
        if unit["takes"]:
            own = slice(unit["first"], unit["last"])
            options["fixed"][own] -= _prices(stakes, draft, ways, free, unit, cells[own], due[own])


def _prices(
    stakes: Stakes, draft: Draft, ways: Ways, free: Collection[Way], unit: Records, ends: Ints, due: Floats
) -> Floats:
    """A unit that cannot get on without paying does not put that off, if its goal is worth it."""
    if unit["goal"] == NONE:
        return _NEEDLESS * due
    goal, ticks = ways.goals["cell"][unit["goal"]], ways.fields[unit["costs"], :, unit["goal"]]
    turns = ticks[unit["cell"]] * unit["speed"]
    if (unit["costs"], unit["goal"]) in free:
        is_in_no_race = turns < min(draft.cells["enemy_turns"][goal], unit["marches_after"] + 1.001)
        return _NEEDLESS * due if is_in_no_race else due
    least = due[ticks[ends] < ticks[unit["cell"]]].min(initial=np.inf)
    worth = stakes.aims.points(stakes.turns_left)[goal] / stakes.points_per_strength
    if stakes.control[goal] == stakes.side:
        return due
    return np.maximum(due - least, 0) if least < worth else _NEEDLESS * due
