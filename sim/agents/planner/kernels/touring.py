"""The order in which a lone unit takes several goals, when there is not time for them all."""

from math import ceil

from sim.agents.planner.kernels.compiling import kernel, part, real, whole
from sim.agents.planner.kernels.layout import CELLS, NONE, RULE_ROWS, UNITS, WAYS, Records, Ways
from sim.agents.planner.kernels.sharing import assign, is_enough, turns_to
from sim.paths.compiling import writes

_CLEARLY_MORE = 1.25  # times what a unit would take by starting with its own goal
_SLACK = 1e-3  # turns


@part
def _free_goals(cells: Records, goals: Records, unit: Records) -> int:
    """A bit for each goal that the unit could take alone, and that no other unit is making for."""
    free = 0
    for slot in range(len(goals)):
        goal = goals[slot]
        is_free = cells[goal.cell].wanted and goal.pull > 0 and goal.takers == (slot == unit.goal)
        free |= whole(is_free and is_enough(cells, unit, goal)) << slot
    return free & ~whole(unit.shunned)


@part
def _haul(rules: Records, ways: Ways, unit: Records, first: int, free: int) -> float:
    """What the unit would take in time: the `first` goal, and then always the best for its distance.

    It marches on through a goal that is on its way to the next, and otherwise ends a move there.
    """
    deadline, haul = unit.marches_after + 1 + _SLACK, 0.0
    here = origin = whole(unit.cell)  # and where its present march began
    now = began = 0.0
    choices = 1 << first
    while True:
        best, chosen, arrival, is_straight = 0.0, whole(NONE), 0.0, False
        for slot in range(len(ways.goals)):
            if choices >> slot & 1:
                leg = turns_to(ways, unit, here, slot)
                goes_on = now + leg <= began + turns_to(ways, unit, origin, slot) + _SLACK
                then = leg + (now if goes_on else ceil(now - _SLACK))
                if then <= deadline and ways.goals[slot].pull / (1 + leg) > best:
                    best, chosen, arrival, is_straight = (
                        ways.goals[slot].pull / (1 + leg),
                        slot,
                        then,
                        goes_on,
                    )
        if chosen == NONE:
            return haul
        if not is_straight:
            origin, began = here, real(ceil(now - _SLACK))
        here, now, haul = whole(ways.goals[chosen].cell), arrival, haul + ways.goals[chosen].pull
        choices = free = free & ~(1 << chosen)


@kernel(RULE_ROWS, CELLS, UNITS, WAYS, writes(float))
def plan_tours(settings: Records, cells: Records, units: Records, ways: Ways, lags: Records) -> None:
    """After `share_out`, which weighs each goal by itself and prefers the near ones."""
    rules = settings[0]
    for number in range(rules.ours):
        unit = units[number]
        own = whole(unit.goal)
        is_alone = own != NONE and ways.goals[own].takers == 1
        free = _free_goals(cells, ways.goals, unit) if is_alone else 0
        if not (is_alone and free >> own & 1):
            continue
        best, chosen = 0.0, own
        for slot in range(len(ways.goals)):
            if free >> slot & 1:
                haul = _haul(rules, ways, unit, slot, free) * (_CLEARLY_MORE if slot == own else 1.0)
                haul -= _SLACK * haul * turns_to(ways, unit, unit.cell, slot)
                if haul > best:
                    best, chosen = haul, slot
        assign(rules, cells, ways.goals, unit, chosen)
        lags[number] = turns_to(ways, unit, unit.cell, chosen)
