"""Sharing units out among the prizes to take and to hold, and what each place is worth on the way."""

import numpy as np

from sim.agents.planner.kernels.compiling import kernel, part, real, whole
from sim.agents.planner.kernels.layout import (
    CELLS,
    DRAFT,
    FAR,
    GOALS,
    NONE,
    OURS,
    RULE_ROWS,
    UNITS,
    Draft,
    Records,
)
from sim.paths.compiling import INTEGER, reads, writes

_FIELDS, _FIELD = reads(np.float32, 3), reads(float)
_RESTLESSNESS = 0.02  # of a unit's worth: what a move must gain
_UNREACHED = 1e9
_SPARE = 0.1  # what is left of a goal's pull once it has a taker, if there is no enemy
_OVERWHELMING = 2.0  # times our strength near a hex, from which a unit with no goal keeps out of it
_FLIGHT = 0.4  # of its worth, for doing so
_LAST_CHANCE = 0.05  # of a unit's worth, for being able to attack a prize in a game that is otherwise lost
_AT_HAND, _WITHIN_CALL = 1.25, 4.0  # turns: for the enemy from a prize, and for a unit from the front


@part
def _turns(fields: Records, embarking: Records, goals: Records, unit: Records, here: int, goal: int) -> float:
    """By land; or else, for a unit of ours, by way of a port."""
    ticks = fields[unit.costs, here, goal]
    if ticks < _UNREACHED:
        return real(min(ticks * unit.speed, FAR - 1))
    return real(min(embarking[here] + goals[goal].landing, FAR)) if unit.first != NONE else FAR


@part
def _fading(rules: Records, turns: float) -> float:
    """It falls slowly enough that a far goal still pulls."""
    divisor = 1.0 + rules.patience * turns
    return real(1 / (divisor * divisor * divisor)) if turns < FAR else 0.0


@part
def _nearness(turns: float) -> float:
    return 1 / (1 + 0.7 * turns * (1 + turns))


@kernel(RULE_ROWS, CELLS, UNITS, GOALS, _FIELDS, _FIELD, reads(np.int32), INTEGER, writes(float))
def share_out(
    settings: Records,
    cells: Records,
    units: Records,
    goals: Records,
    fields: Records,
    embarking: Records,
    beaches: Records,
    usual: int,
    lags: Records,
) -> None:
    """Nearest first, each unit takes the goal that pulls hardest and is not crowded. `lags` get its turns.

    Rides over water may end at the `beaches`, from which troops go on as the `usual` unit would.
    """
    rules, walker = settings[0], units[usual]
    for goal in goals:
        goal.need = goal.given = 0.0
    for unit in units:
        unit.goal = NONE
    for here in beaches:
        ticks = fields[walker.costs, here]
        for slot in range(len(goals)):
            turns = min(ticks[slot] * walker.speed, FAR)
            goals[slot].landing = turns if here == beaches[0] else min(goals[slot].landing, turns)
    for number in range(rules.ours, len(units)):
        units[number].first = NONE
    for number in range(rules.ours, len(units)):
        unit, interest = units[number], 1e-9
        for turn in range(2):
            for slot in range(len(goals)):
                share = _fading(rules, 2 * _turns(fields, embarking, goals, unit, unit.cell, slot))
                share *= cells[goals[slot].cell].prize
                if turn:
                    goals[slot].need += unit.worth * share / interest
                else:
                    interest += share
    for slot in range(len(goals)):
        goal, cell = goals[slot], cells[goals[slot].cell]
        weight = defenders = ours = theirs = 0.0
        nearest = FAR
        for number in range(len(units)):
            unit = units[number]
            turns = _turns(fields, embarking, goals, unit, unit.cell, slot)
            if number < rules.ours:
                weight, ours = (
                    weight + unit.worth * _fading(rules, turns),
                    ours + unit.worth * _nearness(turns),
                )
            else:
                defenders += unit.worth * _fading(rules, 6 * turns)
                theirs, nearest = theirs + unit.worth * _nearness(turns), min(nearest, turns)
        ours, theirs = ours + 0.3 * rules.typical, theirs + 0.3 * rules.typical
        goal.slope = cell.prize * theirs / ((ours + theirs) * (ours + theirs)) * min(rules.turns_left, 1.0)
        if cell.control == OURS:
            urgency = max(
                _fading(rules, nearest) * (nearest <= rules.turns_left + 1), 0.3 * (cell.landing > 0)
            )
            goal.pull, goal.need = cell.prize * rules.defense * urgency * rules.replies, goal.need / 2
        else:
            goal.pull = cell.prize * min(1.0, weight / (rules.superiority * defenders + 1e-9))
            goal.need = rules.superiority * max(defenders, goal.need)
        if goal.is_walled:
            goal.pull = goal.slope = 0.0
        goal.pull, goal.need = goal.pull * goal.keenness, goal.need + rules.typical / 2
    for turn in range(rules.ours + 1):
        first = NONE  # on turn 0, only each unit's strongest pull is noted
        for number in range(rules.ours if turn else 0):
            if (
                units[number].goal == NONE
                and lags[number] < 0
                and (first == NONE or lags[number] < lags[first])
            ):
                first = number
        if turn and first == NONE:
            break
        for number in range(first, first + 1) if turn else range(rules.ours):
            unit, best, chosen, lag = units[number], 0.0, NONE, 0.0
            for slot in range(len(goals)):
                turns = _turns(fields, embarking, goals, unit, unit.cell, slot)
                pull = goals[slot].pull * _fading(rules, turns) / (1 + goals[slot].given * goals[slot].given)
                if pull > best and turns <= (rules.turns_left + 1) * unit.marches + 0.25:
                    best, chosen, lag = pull, slot, turns
            lags[number] = -best
            if turn:
                unit.goal, lags[number] = chosen, lag
                goals[chosen].given += unit.worth / goals[chosen].need
                goals[chosen].pull *= _SPARE if len(units) == rules.ours else 1.0
    for number in range(rules.ours):
        if units[number].goal == NONE:
            lags[number] = cells[units[number].cell].enemy_turns


@part
def _delay(
    rules: Records,
    cells: Records,
    goals: Records,
    fields: Records,
    embarking: Records,
    unit: Records,
    here: int,
) -> float:
    """Turns by which the unit would be short of where it is wanted: for a defender, on the enemy's way."""
    to_enemy = real(cells[here].enemy_turns)
    if unit.goal == NONE:
        return min(to_enemy, embarking[here]) if to_enemy >= FAR else to_enemy
    turns, goal = _turns(fields, embarking, goals, unit, here, whole(unit.goal)), cells[goals[unit.goal].cell]
    if goal.control != OURS or goal.enemy_turns >= FAR:
        return turns
    detour = turns + min(to_enemy, FAR / 8) - min(goal.enemy_turns, FAR / 8)
    return real(max(detour, 0.0) + max(turns - rules.forward, 0.0)) / 2


@part
def _is_guard(unit: Records, cell: Records) -> bool:
    """A prize open to a landing keeps all its units; the chief one, or a threatened one, the weaker."""
    is_weak = unit.worth * cell.count <= cell.worth + 1e-3  # no stronger than the stack's mean
    is_exposed = cell.chief or cell.enemy_turns <= _AT_HAND
    return bool(cell.prize > 0 and (cell.landing > 0 or (is_weak and is_exposed)))


@part
def _set_lanes(draft: Draft, goals: Records, fields: Records, embarking: Records) -> None:
    rules, cells, raider = draft.rules[0], draft.cells, draft.units[draft.rules[0].raider]
    for slot in range(len(goals)):
        cell = cells[goals[slot].cell]
        is_at_risk = cell.control == OURS and cell.enemy_turns <= rules.turns_left + 1
        goals[slot].risk = is_at_risk * 0.2 * rules.block * cell.prize * _nearness(cell.enemy_turns / 2)
    for here in range(len(cells)):
        cell = cells[here]
        if cell.open_arrive:
            lane = rules.spread * rules.typical * rules.future
            for slot in range(len(goals)):
                if goals[slot].risk:
                    turns = _turns(fields, embarking, goals, raider, here, slot)
                    detour = 1 + 4 * max(cell.enemy_turns + turns - cells[goals[slot].cell].enemy_turns, 0.0)
                    lane += goals[slot].risk / (detour * detour)
            cell.lane = lane
        cell.lane += cell.front * rules.manning


@part
def _influence(goals: Records, ticks: Records, speed: float) -> float:
    """Of a strength point that is so many `ticks` from each goal."""
    total = 0.0
    for slot in range(len(goals)):
        total += goals[slot].slope * _nearness(min(ticks[slot] * speed, FAR))
    return total


@kernel(DRAFT, GOALS, _FIELDS, _FIELD, _FIELD)
def fix_scores(draft: Draft, goals: Records, fields: Records, embarking: Records, to_front: Records) -> None:
    """Set what does not depend on the plan: each cell's lane, and each option's fixed score."""
    rules, cells, options = draft.rules[0], draft.cells, draft.options
    if len(draft.units) > rules.ours:
        _set_lanes(draft, goals, fields, embarking)
    pace = rules.pace * min(rules.turns_left + (0.1 if rules.replies else 0.03), 1.0)
    for number in range(rules.ours):
        unit, alike = draft.units[number], 0
        while draft.units[alike].costs != unit.costs or draft.units[alike].speed != unit.speed:
            alike += 1
        rallies = (
            rules.holding and to_front[unit.cell] <= _WITHIN_CALL and not _is_guard(unit, cells[unit.cell])
        )
        for slot in range(unit.first, unit.last):
            option = options[slot]
            here, cell = whole(option.cell), cells[option.cell]
            score = -pace * _delay(rules, cells, goals, fields, embarking, unit, here)
            if rallies:
                score -= rules.holding * rules.rally * min(to_front[here], 2 * _WITHIN_CALL)
            if unit.last - unit.first > 1:
                if cell.stamp != rules.stamp + 1 + alike:  # it is the same for all that move alike
                    cell.stamp = rules.stamp + 1 + alike
                    cell.influence = _influence(goals, fields[unit.costs, here], unit.speed)
                score += rules.influence * cell.influence
            if cell.open_threat > 0:
                score += rules.cover * (1 - 1 / cell.cover) * 2
            is_post = cell.prize > 0 or cell.landing > 0  # nobody should run from a prize or a port
            if unit.goal == NONE and not is_post and cell.open_threat > _OVERWHELMING * cell.support:
                score -= _FLIGHT
            for strike in range(option.first, option.last if rules.desperate else 0):
                score += _LAST_CHANCE * (cells[draft.battles[draft.strikes[strike].battle].cell].prize > 0)
            if rules.attrition and option.last > option.first and not option.afloat:
                score += rules.contact
            option.fixed = unit.worth * (score + _RESTLESSNESS * (slot == unit.first))
            option.fixed -= rules.fare * rules.typical * (option.by != NONE)
    rules.stamp += rules.ours
