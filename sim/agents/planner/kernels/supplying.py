"""What supply is worth to a plan."""

from sim.agents.planner.kernels.compiling import kernel, part, real, whole
from sim.agents.planner.kernels.layout import (
    DRAFT,
    GROUND,
    LINES,
    NONE,
    OURS,
    THEIRS,
    Draft,
    Ground,
    Lines,
    Records,
)
from sim.agents.planner.kernels.lines import ENEMY, HOPED, LIKELY, PLANNED, SECURE, legs_of, trace

_OUT_OF_HARM, _SLOWED = 4.0, 0.1  # turns from the enemy; and the share of the price of supply that is left


@part
def lay_trails(draft: Draft, sign: int) -> None:
    """Mark, or unmark, the hexes that the plan takes."""
    for number in range(draft.rules[0].ours):
        slot = draft.units[number].option if draft.units[number].takes else NONE
        while slot != NONE and not draft.options[slot].afloat:
            draft.cells[draft.options[slot].cell].trail += sign
            slot = draft.options[slot].prior
    for number in range(len(draft.battles)):
        draft.cells[draft.battles[number].cell].trail += sign * (draft.battles[number].taken >= LIKELY)


@part
def _starving(rules: Records, cell: Records) -> float:
    """Far from the enemy, a want of supply that cannot kill only slows a unit on the way to its goal."""
    return real(rules.starving * (_SLOWED if cell.enemy_turns >= _OUT_OF_HARM and not rules.fatal else 1.0))


@part
def cut_off(draft: Draft, ground: Ground, lines: Lines, case: int) -> float:
    """The value of the enemy's units that the plan leaves unsupplied; or, as a loss, of ours."""
    rules, cells, hops = draft.rules[0], draft.cells, ground.scratch[0]
    if not legs_of(lines, THEIRS if case == ENEMY else OURS):
        return 0.0
    lay_trails(draft, 1)
    trace(draft, ground, lines, case)
    lay_trails(draft, -1)
    value = 0.0
    for here in range(len(cells) if rules.has_rations else 0):
        if hops[here] == NONE:
            value += cells[here].their_ration if case == ENEMY else -cells[here].our_ration
    for number in range(rules.ours, len(draft.units)) if case == ENEMY else range(rules.ours):
        unit = draft.units[number]
        if case == ENEMY:
            battle = draft.battles[cells[unit.cell].battle]
            battle.cut = hops[unit.cell] == NONE and battle.taken < LIKELY
            value += (
                battle.cut
                * unit.needs_supply
                * rules.cut
                * rules.starving
                * unit.worth
                * (1 - battle.destroyed)
            )
        elif not draft.options[unit.option].afloat and hops[draft.options[unit.option].cell] == NONE:
            cell = cells[draft.options[unit.option].cell]
            doom = max(real(unit.doom), _starving(rules, cell))
            value -= unit.needs_supply * unit.worth * max(doom - cell.hardship, 0.0)
    return value


@kernel(DRAFT, GROUND, LINES)
def weigh_supply(draft: Draft, ground: Ground, lines: Lines) -> None:
    """Set each cell's hardship."""
    rules, cells, hops = draft.rules[0], draft.cells, ground.scratch[0]
    if not legs_of(lines, whole(OURS)):
        return
    lay_trails(draft, 1)
    for case in range(HOPED, SECURE + 1):
        trace(draft, ground, lines, case)
        for here in range(len(cells)):
            if case == HOPED:
                cells[here].starved = hops[here] == NONE
                cells[here].hardship = _starving(rules, cells[here]) * cells[here].starved
            elif hops[here] == NONE and not cells[here].hardship:
                cells[here].hardship = _starving(rules, cells[here]) * min(rules.exposure, 1.0)
    lay_trails(draft, -1)


@kernel(DRAFT, GROUND, LINES)
def supply_value(draft: Draft, ground: Ground, lines: Lines) -> float:
    """What the plan gains by supply, beyond the cells' hardship. It marks the stacks that it cuts off."""
    value = 0.0
    for case in range(ENEMY, PLANNED + 1):
        value += cut_off(draft, ground, lines, case)
    return value


@part
def _lift_zone(rules: Records, cells: Records, here: int) -> int:
    """Clear the zone that only the stack there has. Returns a bit for each direction cleared."""
    lifted = 0
    for direction in range(rules.directions):
        there, stacks = here + rules.offsets[direction], 0
        for onward in range(rules.directions if cells[there].enemy_zone else 0):
            stacks += cells[there + rules.offsets[onward]].battle != NONE
        if stacks == 1:
            cells[there].enemy_zone, lifted = False, lifted | 1 << direction
    return lifted


@kernel(DRAFT, GROUND, LINES)
def weigh_reliefs(draft: Draft, ground: Ground, lines: Lines) -> None:
    """Set each battle's `relief`, before any unit is moved. Only a stack at the edge of supply has any.

    With several legs, that edge cannot be told: a stack on a road has supply all round it, by the last leg.
    """
    rules, cells, hops = draft.rules[0], draft.cells, ground.scratch[0]
    now, fed, starved = cut_off(draft, ground, lines, whole(PLANNED)), 0, 0
    for here in range(len(cells) if now else 0):
        if hops[here] != NONE:
            fed |= whole(cells[here].near)
        elif cells[here].count or (cells[here].control != THEIRS and cells[here].exits):
            starved |= whole(cells[here].near)
    starved = -1 if legs_of(lines, whole(OURS)) > 1 else starved
    for number in range(len(draft.battles)):
        battle = draft.battles[number]
        is_between = fed & starved & 1 << (number & 63)
        if is_between and battle.first != NONE:
            lifted, battle.taken = _lift_zone(rules, cells, whole(battle.cell)), 1
            battle.relief, battle.taken = cut_off(draft, ground, lines, whole(PLANNED)) - now, 0
            for direction in range(rules.directions):
                cells[battle.cell + rules.offsets[direction]].enemy_zone |= lifted >> direction & 1
