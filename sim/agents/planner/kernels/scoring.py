"""What each place is worth to a unit, whatever the others do: for its goal, the front and the ground."""

from sim.agents.planner.kernels.compiling import kernel, part, real, whole
from sim.agents.planner.kernels.layout import DRAFT, FAR, NONE, OURS, WAYS, Draft, Records, Ways
from sim.agents.planner.kernels.sharing import nearness, turns_to
from sim.paths.compiling import reads

_RESTLESSNESS = 0.02  # of a unit's worth: what a move must gain
_OVERWHELMING = 2.0  # times our strength near a hex, from which a unit with no goal keeps out of it
_FLIGHT = 0.4  # of its worth, for doing so
_LAST_CHANCE = 0.05  # of a unit's worth, for being able to attack a prize in a game that is otherwise lost
_LOCKED = 2.0  # turns, to fight out of a zone
_LONG_FRONT = 12  # units
_AT_HAND, _WITHIN_CALL = 1.25, 4.0  # turns: for the enemy from a prize, and for a unit from the front


@part
def _delay(rules: Records, cells: Records, ways: Ways, unit: Records, here: int, scale: float) -> float:
    """Turns by which the unit would be short of where it is wanted: for a defender, on the enemy's way.

    A turn of the enemy's marching is `scale` turns of its own.
    """
    to_enemy, goals, voyages = real(cells[here].enemy_turns), ways.goals, ways.voyages
    if unit.goal == NONE:
        if to_enemy < FAR:
            return to_enemy * scale
        for slot in range(len(goals) if len(voyages) else 0):
            if cells[goals[slot].cell].control != OURS:
                to_enemy = min(to_enemy, real(voyages[unit.bulk, here, slot]))
        return to_enemy
    turns, goal = turns_to(ways, unit, here, whole(unit.goal)), cells[goals[unit.goal].cell]
    if goal.control != OURS or goal.enemy_turns >= FAR:
        return turns
    detour = turns + min(to_enemy, FAR / 8) - min(goal.enemy_turns, FAR / 8)
    return real(max(detour, 0.0) + max(turns - rules.forward, 0.0)) / 2


@part
def _would_be_locked(rules: Records, cells: Records, goals: Records, unit: Records, here: int) -> bool:
    """By a zone, on its way to an empty goal."""
    if not (rules.shuns_locks and cells[here].enemy_zone) or unit.goal == NONE:
        return False
    goal = cells[goals[unit.goal].cell]
    return bool(goal.control != OURS and goal.battle == NONE and not cells[here].prize > 0)


@part
def _is_an_errand(cells: Records, goal: Records) -> bool:
    """Whether it is empty, and left to one unit."""
    return bool(goal.takers == goal.enough == 1 and cells[goal.cell].battle == NONE)


@part
def _forfeit(rules: Records, cells: Records, goals: Records, unit: Records) -> float:
    """What a unit loses by ending its move where it could no longer take its goal before the game ends."""
    if unit.goal == NONE or not unit.marches_after or cells[goals[unit.goal].cell].control == OURS:
        return 0.0
    goal = goals[unit.goal]
    share = 1.0 if _is_an_errand(cells, goal) else rules.lateness
    return real(share * goal.pull / (goal.takers * rules.urgency + 1e-9))


@part
def _is_guard(unit: Records, cell: Records) -> bool:
    """A prize open to a landing keeps all its units; the chief one, or a threatened one, the weaker."""
    is_weak = unit.worth * cell.count <= cell.worth + 1e-3  # no stronger than the stack's mean
    is_exposed = cell.chief or cell.enemy_turns <= _AT_HAND
    return bool(cell.prize > 0 and (cell.landing > 0 or (is_weak and is_exposed)))


@part
def _is_rearguard(cell: Records) -> bool:
    """Whether its only unit holds an objective with the enemy at hand, and so stays when the rest go."""
    return bool(cell.gift > 0 and cell.count == 1 and cell.enemy_turns <= _AT_HAND)


@part
def _set_lanes(draft: Draft, ways: Ways) -> None:
    goals = ways.goals
    rules, cells, raider = draft.rules[0], draft.cells, draft.units[draft.rules[0].raider]
    for slot in range(len(goals)):
        cell = cells[goals[slot].cell]
        is_at_risk = cell.control == OURS and cell.enemy_turns <= rules.turns_left + 1
        goals[slot].risk = is_at_risk * 0.2 * rules.block * cell.prize * nearness(cell.enemy_turns / 2)
    for here in range(len(cells)):
        cell = cells[here]
        if cell.open_arrive:
            lane = rules.spread * rules.typical * rules.future
            for slot in range(len(goals)):
                if goals[slot].risk:
                    turns = turns_to(ways, raider, here, slot)
                    detour = 1 + 4 * max(cell.enemy_turns + turns - cells[goals[slot].cell].enemy_turns, 0.0)
                    lane += goals[slot].risk / (detour * detour)
            cell.lane = lane
        cell.lane += cell.front * rules.manning


@part
def _influence(goals: Records, ticks: Records, speed: float) -> float:
    """Of a strength point that is so many `ticks` from each goal."""
    total = 0.0
    for slot in range(len(goals)):
        total += goals[slot].slope * nearness(min(ticks[slot] * speed, FAR))
    return total


@part
def _is_in_contact(draft: Draft, option: Records) -> bool:
    """Whether a unit there could take part in attrition."""
    rules, found = draft.rules[0], False
    for direction in range(rules.directions if option.last > option.first and not option.afloat else 0):
        if draft.cells[option.cell].wears >> direction & 1:
            found |= draft.cells[option.cell + rules.offsets[direction]].battle != NONE
    return found


@part
def _attrition_share(draft: Draft) -> float:
    """How much of `contact` counts. Attrition needs a long front."""
    rules, fighters, victims = draft.rules[0], 0, 0
    for number in range(len(draft.units)):
        unit = draft.units[number]
        if number < rules.ours:
            fighters += draft.options[unit.last - 1].last > draft.options[unit.first].first
        else:
            victims += draft.battles[draft.cells[unit.cell].battle].first != NONE
    length = min(min(fighters, 2 * victims) / _LONG_FRONT, 1.0)
    return real(length * length)


@kernel(DRAFT, WAYS, reads(float))
def fix_scores(draft: Draft, ways: Ways, to_front: Records) -> None:
    """Set what does not depend on the plan: each cell's lane, and each option's fixed score."""
    rules, cells, options, goals = draft.rules[0], draft.cells, draft.options, ways.goals
    enemy_speed, contact = 1.0, rules.contact * _attrition_share(draft) if rules.attrition else 0.0
    if len(draft.units) > rules.ours:
        enemy_speed = min(draft.units[rules.raider].speed, 1.0)
        _set_lanes(draft, ways)
    for number in range(rules.ours):
        unit, alike = draft.units[number], 0
        while draft.units[alike].costs != unit.costs or draft.units[alike].speed != unit.speed:
            alike += 1
        home = cells[unit.cell]
        keeps_back = unit.serves or (unit.goal == NONE and not unit.attack and rules.columns > 0)
        has_a_post = keeps_back or _is_guard(unit, home)
        rallies = rules.shielding and to_front[unit.cell] <= _WITHIN_CALL and not has_a_post
        forfeit, in_time = _forfeit(rules, cells, goals, unit), unit.marches_after + 1e-3
        unit.errand = forfeit if forfeit and _is_an_errand(cells, goals[unit.goal]) else 0.0
        pace = rules.pace * min(in_time + (0.1 if rules.replies else 0.03), 1.0)
        would_bare_a_prize = home.prize > 0 and home.count == 1 and home.open_arrive
        closes_up = not (has_a_post or would_bare_a_prize or unit.errand)
        giving = rules.giving * (not _is_rearguard(home))
        scale = min(unit.speed / enemy_speed, 1.0)
        for slot in range(unit.first, unit.last):
            option = options[slot]
            here, cell = whole(option.cell), cells[option.cell]
            delay = 0.0 if keeps_back else _delay(rules, cells, ways, unit, here, scale)
            delay += _LOCKED * _would_be_locked(rules, cells, goals, unit, here)
            score = -pace * delay - giving * max(rules.leeway - cell.enemy_turns, 0.0)
            if rallies:
                score -= rules.shielding * rules.rally * min(to_front[here], 2 * _WITHIN_CALL)
            if unit.last - unit.first > 1 and not keeps_back:
                if cell.stamp != rules.stamp + 1 + alike:  # it is the same for all that move alike
                    cell.stamp = rules.stamp + 1 + alike
                    cell.influence = _influence(goals, ways.fields[unit.costs, here], unit.speed)
                score += rules.influence * cell.influence
            if cell.open_threat > 0:
                score += rules.cover * (1 - 1 / cell.cover) * 2
            is_post = cell.prize > 0 or cell.landing > 0  # nobody should run from a prize or a port
            if unit.goal == NONE and not is_post and cell.open_threat > _OVERWHELMING * cell.support:
                score -= _FLIGHT
            for strike in range(option.first, option.last if rules.desperate else 0):
                score += _LAST_CHANCE * (cells[draft.battles[draft.strikes[strike].battle].cell].prize > 0)
            if contact and closes_up and _is_in_contact(draft, option):
                score += contact
            option.fixed = unit.worth * (score + _RESTLESSNESS * (slot == unit.first))
            option.fixed -= 2 * cell.prize * (cell.wanted and cell.takable and not unit.takes)  # to make way
            option.fixed -= forfeit * (delay > in_time)
            option.fixed -= rules.fare * rules.typical * (option.by != NONE)
    rules.stamp += rules.ours
