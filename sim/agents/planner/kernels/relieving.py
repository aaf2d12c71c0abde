"""Changes that take two units at once, which a sweep cannot find: making a relief, and sparing one."""

from sim.agents.planner.kernels.compiling import kernel, part, whole
from sim.agents.planner.kernels.layout import DRAFT, NONE, Draft, Records
from sim.agents.planner.kernels.placing import fits, near_of, place_gain, revalue, settle

_WORTH_A_RELIEF = 0.05  # typical units


@part
def _is_idle(draft: Draft, unit: Records) -> bool:
    return not (unit.pinned or unit.strike != NONE or draft.options[unit.option].afloat)


@part
def _is_errand(draft: Draft, unit: Records) -> bool:
    """Whether it moves only so as to be somewhere else."""
    return bool(unit.option != unit.first and _is_idle(draft, unit))


@part
def _are_alike(one: Records, other: Records) -> bool:
    is_as_strong = one.attack == other.attack and one.defense == other.defense and one.step == other.step
    moves_alike = one.speed == other.speed and one.costs == other.costs and one.size == other.size
    serves_alike = one.zone == other.zone and one.exploits == other.exploits and one.relay == other.relay
    fights_alike = one.fighter == other.fighter and one.fires == other.fires
    return bool(is_as_strong and moves_alike and serves_alike and fights_alike)


@part
def _option_for(draft: Draft, unit: Records, cell: int, may_ride: bool) -> int:
    """A lifted unit's first way to a cell, or NONE. Marches come before rides."""
    for slot in range(unit.first, unit.last):
        option = draft.options[slot]
        is_open = not option.afloat and (may_ride or option.by == NONE)
        if option.cell == cell and is_open and fits(draft, unit, option):
            return slot
    return whole(NONE)


@part
def _shift(draft: Draft, unit: Records, sign: int) -> float:
    """`settle`, and what that gains, battles aside."""
    if sign < 0:
        settle(draft, unit, sign)
    gain = place_gain(draft, unit, draft.options[unit.option])
    if sign > 0:
        settle(draft, unit, sign)
    return sign * gain


@part
def _keep_home(draft: Draft, leaver: Records, relief: Records) -> bool:
    """Send the relief where the leaver was going, if that is as good. Like units can trade their goals."""
    outward, inward = whole(leaver.option), whole(relief.option)
    near, may_ride = near_of(draft, leaver) | near_of(draft, relief), draft.options[inward].by != NONE
    gain = _shift(draft, leaver, -1) + _shift(draft, relief, -1)
    direct = _option_for(draft, relief, whole(draft.options[outward].cell), may_ride)
    if direct != NONE and fits(draft, leaver, draft.options[leaver.first]):
        leaver.option, relief.option = leaver.first, direct
        gain += _shift(draft, leaver, 1) + _shift(draft, relief, 1)
        if gain + revalue(draft, near, True) > 0 or _are_alike(leaver, relief):
            return True
        settle(draft, leaver, -1)
        settle(draft, relief, -1)
    leaver.option, relief.option = outward, inward
    settle(draft, leaver, 1)
    settle(draft, relief, 1)
    revalue(draft, near, True)
    return False


@kernel(DRAFT)
def spare_reliefs(draft: Draft) -> None:
    """A sweep moves one unit at a time, so it cannot undo a swap, or a ring of such moves."""
    ours, is_done = draft.rules[0].ours, False
    while not is_done:
        is_done = True
        for number in range(ours):
            leaver = draft.units[number]
            for other in range(ours if draft.cells[leaver.cell].count else 0):
                relief = draft.units[other]
                is_relief = draft.options[relief.option].cell == leaver.cell and other != number
                if is_relief and _is_errand(draft, leaver) and _is_errand(draft, relief):
                    is_done &= not _keep_home(draft, leaver, relief)


@part
def _weakest_at(draft: Draft, cell: int) -> int:
    """Of the units planned for a cell that could go elsewhere, or NONE."""
    found = whole(NONE)
    for number in range(draft.rules[0].ours):
        unit = draft.units[number]
        is_free = draft.options[unit.option].cell == cell and unit.size and _is_idle(draft, unit)
        if is_free and (found == NONE or unit.defense < draft.units[found].defense):
            found = number
    return found


@part
def _best_retirement(draft: Draft, unit: Records) -> int:
    """A lifted unit's best option that binds it to no battle, or NONE."""
    best, chosen = -1e30, whole(NONE)
    for slot in range(unit.first, unit.last):
        option = draft.options[slot]
        is_bound = option.afloat or (draft.rules[0].compulsory and draft.cells[option.cell].enemy_zone)
        if not is_bound and fits(draft, unit, option):
            gain = place_gain(draft, unit, option)
            if gain > best:
                best, chosen = gain, slot
    return chosen


@part
def _take_over(draft: Draft, relief: Records, slot: int, leaver: Records) -> None:
    """Give the relief that option, and send the leaver elsewhere, if it pays."""
    before, near = (
        (whole(relief.option), whole(leaver.option)),
        near_of(draft, relief) | near_of(draft, leaver),
    )
    gain = _shift(draft, relief, -1) + _shift(draft, leaver, -1)
    if fits(draft, relief, draft.options[slot]):
        relief.option = slot
        gain += _shift(draft, relief, 1)
        elsewhere = _best_retirement(draft, leaver)
        if elsewhere != NONE:
            leaver.option = elsewhere
            near |= near_of(draft, leaver)
            gain += _shift(draft, leaver, 1)
            if gain + revalue(draft, near, True) > _WORTH_A_RELIEF * draft.rules[0].typical:
                return
            settle(draft, leaver, -1)
        settle(draft, relief, -1)
    relief.option, leaver.option = before
    settle(draft, relief, 1)
    settle(draft, leaver, 1)
    revalue(draft, near, True)


@kernel(DRAFT)
def relieve_garrisons(draft: Draft) -> None:
    """Where a threatened prize is full of weak units, a stronger one takes the place of the weakest."""
    for number in range(draft.rules[0].ours):
        relief = draft.units[number]
        for slot in range(relief.first, relief.last if _is_idle(draft, relief) else 0):
            option = draft.options[slot]
            cell = draft.cells[option.cell]
            is_wanted = cell.count and cell.room < relief.size and cell.safe < cell.prize and cell.prize > 0
            if is_wanted and not option.afloat and option.cell != draft.options[relief.option].cell:
                leaver = _weakest_at(draft, whole(option.cell))
                if leaver != NONE and draft.units[leaver].defense < relief.defense:
                    _take_over(draft, relief, slot, draft.units[leaver])
