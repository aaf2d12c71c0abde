"""Sharing units out among the prizes to take and to hold."""

from sim.agents.planner.kernels.compiling import kernel, part, real, whole
from sim.agents.planner.kernels.layout import CELLS, FAR, NONE, OURS, RULE_ROWS, UNITS, WAYS, Records, Ways
from sim.paths.compiling import writes

_UNREACHED = 1e9
_SPARE = 0.1  # what is left of a goal's pull once it has a taker that is enough
_LAST_RESORT = 0.15


@part
def turns_to(ways: Ways, unit: Records, here: int, goal: int) -> float:
    """By land; or else, for a unit of ours, by way of a port."""
    is_ours = unit.first != NONE
    ticks = ways.fields[unit.costs, here, goal] if is_ours else ways.terrain[unit.costs, here, goal]
    if ticks < _UNREACHED:
        return real(min(ticks * unit.speed, FAR - 1))
    return real(ways.voyages[unit.bulk, here, goal]) if len(ways.voyages) and is_ours else FAR


@part
def _fading(rules: Records, turns: float) -> float:
    """It falls slowly enough that a far goal still pulls."""
    divisor = 1.0 + rules.patience * turns
    return real(1 / (divisor * divisor * divisor)) if turns < FAR else 0.0


@part
def nearness(turns: float) -> float:
    return 1 / (1 + 0.7 * turns * (1 + turns))


@part
def _share_enemies(rules: Records, cells: Records, units: Records, ways: Ways) -> None:
    """Each adds its worth to the goals' `need`, by its interest in those that it could get to."""
    for number in range(rules.ours, len(units)):
        unit, interest = units[number], 1e-9
        unit.first = NONE
        for turn in range(2):
            for slot in range(len(ways.goals)):
                turns = turns_to(ways, unit, unit.cell, slot)
                share = _fading(rules, 2 * turns) * cells[ways.goals[slot].cell].prize
                share *= turns <= rules.enemy_moves + 1
                if turn:
                    ways.goals[slot].need += unit.worth * share / interest
                else:
                    interest += share


@part
def _storming(cells: Records, goals: Records) -> float:
    """The share of its pull that a goal in a wall keeps. Any other that is to be taken comes first."""
    is_all_walled = True
    for slot in range(len(goals)):
        is_all_walled &= goals[slot].is_walled > 0 or cells[goals[slot].cell].control == OURS
    return 1.0 if is_all_walled else _LAST_RESORT


@part
def _weigh(rules: Records, cells: Records, units: Records, ways: Ways, slot: int) -> None:
    """Set a goal's `pull` and `slope`, and the strength that it has `need` of."""
    goal, cell = ways.goals[slot], cells[ways.goals[slot].cell]
    weight = defenders = 0.0
    ours = theirs = 0.3 * rules.typical
    nearest = FAR
    for number in range(len(units)):
        unit = units[number]
        turns = turns_to(ways, unit, unit.cell, slot)
        if number < rules.ours:
            weight, ours = weight + unit.worth * _fading(rules, turns), ours + unit.worth * nearness(turns)
        else:
            defenders += unit.worth * _fading(rules, 6 * turns)
            theirs, nearest = theirs + unit.worth * nearness(turns), min(nearest, turns)
    goal.slope = cell.prize * theirs / ((ours + theirs) * (ours + theirs)) * min(rules.turns_left, 1.0)
    if cell.control == OURS:
        threat = max(_fading(rules, nearest) * (nearest <= rules.turns_left + 1), 0.3 * (cell.landing > 0))
        goal.pull, goal.need = cell.prize * rules.defense * threat * rules.replies, goal.need / 2
    else:
        goal.pull = cell.prize * min(1.0, weight / (rules.superiority * defenders + 1e-9))
        goal.need = rules.superiority * max(defenders, goal.need, real(cell.landing))
    goal.pull *= goal.keenness
    if goal.is_walled:
        goal.pull, goal.slope = goal.pull * cell.stormable * _storming(cells, ways.goals), 0.0


@part
def _draw(rules: Records, ways: Ways, unit: Records, slot: int) -> float:
    """How hard a goal pulls a unit, with the takers that it has; 0 if it would be late or useless."""
    goal, turns = ways.goals[slot], turns_to(ways, unit, unit.cell, slot)
    is_in_time = turns <= unit.marches_after + 1.25 and not (unit.serves or unit.shunned >> slot & 1)
    pull = goal.pull * _fading(rules, turns) / (1 + goal.given * goal.given)
    return real(pull * is_in_time * (_SPARE if goal.enough else 1.0))


@part
def is_enough(cells: Records, unit: Records, goal: Records) -> bool:
    """To take it alone."""
    return bool(unit.takes and unit.worth >= goal.need and cells[goal.cell].control != OURS)


@part
def _count_in(rules: Records, cells: Records, goal: Records, unit: Records, sign: int) -> None:
    goal.given += sign * unit.worth / (goal.need + rules.typical / 2)
    goal.takers, goal.enough = goal.takers + sign, goal.enough + sign * is_enough(cells, unit, goal)


@part
def assign(rules: Records, cells: Records, goals: Records, unit: Records, slot: int) -> None:
    if unit.goal != NONE:
        _count_in(rules, cells, goals[unit.goal], unit, -1)
    unit.goal = slot
    _count_in(rules, cells, goals[slot], unit, 1)


@part
def _choose_in_turn(rules: Records, cells: Records, units: Records, ways: Ways, pulls: Records) -> None:
    """The unit that is pulled hardest chooses first."""
    for turn in range(rules.ours + 1):
        first = NONE  # on turn 0, only each unit's strongest pull is noted
        for number in range(rules.ours if turn else 0):
            if units[number].goal == NONE and pulls[number] > (pulls[first] if first != NONE else 0.0):
                first = number
        if turn and first == NONE:
            break
        for number in range(first, first + 1) if turn else range(rules.ours):
            pulls[number], chosen = 0.0, NONE
            for slot in range(len(ways.goals)):
                pull = _draw(rules, ways, units[number], slot)
                if pull > pulls[number]:
                    pulls[number], chosen = pull, slot
            if turn:
                assign(rules, cells, ways.goals, units[number], chosen)


@part
def _heir(rules: Records, cells: Records, units: Records, ways: Ways, number: int, slot: int) -> int:
    """The unit that could best take over another's goal, if that one went to the goal in `slot`."""
    own, best, heir = whole(units[number].goal), 0.0, whole(NONE)
    for other in range(rules.ours):
        mate, goal = units[other], ways.goals[units[other].goal]
        is_spare = mate.goal == NONE or mate.goal == slot or goal.enough > is_enough(cells, mate, goal)
        if other != number and is_spare and is_enough(cells, mate, ways.goals[own]):
            pull = _draw(rules, ways, mate, own)
            if pull > best:
                best, heir = pull, other
    return heir


@part
def _trade_goals(rules: Records, cells: Records, units: Records, ways: Ways) -> None:
    """A unit leaves an easy goal to a weaker or slower one, for a goal that would be short of takers."""
    goals = ways.goals
    for number in range(rules.ours):
        unit, best, chosen, heir = units[number], 0.0, NONE, NONE
        own = whole(unit.goal)
        for slot in range(len(goals) if own != NONE and is_enough(cells, unit, goals[own]) else 0):
            is_short = not goals[slot].enough and goals[slot].given < 1
            pull = _draw(rules, ways, unit, slot) if is_short and is_enough(cells, unit, goals[slot]) else 0.0
            other = _heir(rules, cells, units, ways, number, slot) if pull > best else NONE
            if other != NONE:
                best, chosen, heir = pull, slot, other
        if chosen != NONE:
            assign(rules, cells, goals, unit, chosen)
            assign(rules, cells, goals, units[heir], own)


@kernel(RULE_ROWS, CELLS, UNITS, WAYS, writes(float))
def share_out(settings: Records, cells: Records, units: Records, ways: Ways, lags: Records) -> None:
    """Each unit of ours takes the goal that pulls hardest and is not crowded. `lags` get its turns."""
    rules, goals = settings[0], ways.goals
    for slot in range(len(goals)):
        goals[slot].need, goals[slot].given, goals[slot].takers, goals[slot].enough = 0.0, 0.0, 0, 0
    for number in range(len(units)):
        units[number].goal = NONE
    _share_enemies(rules, cells, units, ways)
    for slot in range(len(goals)):
        _weigh(rules, cells, units, ways, slot)
    _choose_in_turn(rules, cells, units, ways, lags)
    _trade_goals(rules, cells, units, ways)
    for number in range(rules.ours):
        unit = units[number]
        lags[number] = (
            cells[unit.cell].enemy_turns if unit.goal == NONE else turns_to(ways, unit, unit.cell, unit.goal)
        )
