"""Giving each unit in turn the best of its options, with the others as they are."""

from sim.agents.planner.kernels.compiling import chance, kernel, whole
from sim.agents.planner.kernels.layout import DRAFT, NONE, Draft, Records
from sim.agents.planner.kernels.placing import (
    battle_gain,
    fits,
    has_place,
    near_of,
    place_gain,
    revalue,
    settle,
)
from sim.paths.compiling import REAL, reads


@kernel(DRAFT, reads(int), REAL)
def sweep(draft: Draft, order: Records, noise: float) -> int:
    """Returns how many units changed their plan. `noise` blurs each score by that share of a unit's worth."""
    rules, options, strikes, battles = draft.rules[0], draft.options, draft.strikes, draft.battles
    changed = 0
    for number in order:
        unit = draft.units[number]
        if unit.pinned or (
            unit.last - unit.first == 1 and options[unit.first].first == options[unit.first].last
        ):
            continue
        before, near = (whole(unit.option), whole(unit.strike)), near_of(draft, unit)
        settle(draft, unit, -1)
        revalue(draft, near, True)
        active = -1 if rules.compulsory else 0
        for slot in range(len(battles)):
            active |= whole(battles[slot].count > 0) << (slot & 63)
        best, chosen = -1e30, before
        for slot in range(unit.first, unit.last):
            option = options[slot]
            option.score = gain = place_gain(draft, unit, option)
            if slot != before[0] and not fits(draft, unit, option):
                continue
            if noise:
                gain += noise * unit.worth * chance(rules)
            unit.option = slot
            if not (draft.cells[option.cell].near or option.last > option.first):
                if gain > best:
                    best, chosen = gain, (slot, whole(NONE))
                continue
            is_bound = rules.compulsory and draft.cells[option.cell].enemy_zone and option.last > option.first
            for strike in range(option.first - (not (option.afloat or is_bound)), option.last):
                unit.strike = strike if strike >= option.first else NONE
                bits = active
                if unit.strike != NONE:
                    if not has_place(draft, strikes[strike]):
                        continue
                    bits |= 1 << (strikes[strike].battle & 63)
                    if bits != active and strike != before[1]:
                        continue  # a new battle is for `plan_attacks` to open
                total = gain + battle_gain(draft, unit, bits)
                if total > best:
                    best, chosen = total, (slot, whole(unit.strike))
        unit.option, unit.strike = chosen
        settle(draft, unit, 1)
        revalue(draft, near_of(draft, unit), True)
        changed += chosen[0] != before[0] or chosen[1] != before[1]
    return changed


@kernel(DRAFT, reads(int))
def impose(draft: Draft, options: Records) -> None:
    """Pin each of our units to an option. Only those that land are given a battle."""
    for number in range(len(options)):
        unit, option = draft.units[number], draft.options[options[number]]
        settle(draft, unit, -1)
        unit.option, unit.pinned = options[number], True
        unit.strike = option.first if option.afloat and option.last > option.first else NONE
        if unit.strike != NONE and not has_place(draft, draft.strikes[unit.strike]):
            unit.strike = NONE
        settle(draft, unit, 1)
    revalue(draft, whole(-1), True)
