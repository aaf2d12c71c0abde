"""Where one unit comes to the hex that another leaves, trying whether one move would do for the two."""

from sim.agents.planner.kernels.compiling import kernel, part, whole
from sim.agents.planner.kernels.layout import DRAFT, NONE, Draft, Records
from sim.agents.planner.kernels.placing import fits, near_of, place_gain, revalue, settle


@part
def _is_errand(draft: Draft, unit: Records) -> bool:
    """Whether it moves only so as to be somewhere else."""
    is_bound = unit.pinned or unit.strike != NONE or draft.options[unit.option].afloat
    return bool(unit.option != unit.first and not is_bound)


@part
def _are_alike(one: Records, other: Records) -> bool:
    is_as_strong = one.attack == other.attack and one.defense == other.defense and one.step == other.step
    moves_alike = one.speed == other.speed and one.costs == other.costs and one.size == other.size
    serves_alike = one.zone == other.zone and one.exploits == other.exploits and one.relay == other.relay
    fights_alike = one.fighter == other.fighter and one.range == other.range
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
