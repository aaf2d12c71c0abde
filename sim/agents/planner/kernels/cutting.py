"""Moves that cut the enemy's supply, or mend ours."""

from sim.agents.planner.kernels.compiling import chance, kernel, part, real, whole
from sim.agents.planner.kernels.gaps import close_gaps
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
from sim.agents.planner.kernels.lines import ENEMY, LIKELY, PLANNED, legs_of
from sim.agents.planner.kernels.placing import may_take, replan
from sim.agents.planner.kernels.supplying import cut_off
from sim.agents.planner.kernels.walls import sides_of
from sim.paths.compiling import INTEGER, REAL, writes

_PINCERS, _TRIED = 3, 3  # moves that may go to one cut, and options tried for each
_WATCHED = 10  # hexes of a line, from its unit
_AROUND, _ALONG, _IN_PASSES = range(3)  # where hints go: round a stack of ours, or on a line of the enemy's


@part
def _hint(draft: Draft, ground: Ground, here: int, where: int, sign: int, marked: Records) -> bool:
    """Mark the hexes at which a unit might mend or cut a stack's line, or clear them. Returns if any are."""
    rules, mending, found = draft.rules[0], where == _AROUND, False
    for slot in range(_WATCHED):
        if sign > 0 and mending:
            marked[slot] = here + rules.offsets[slot] if slot < rules.directions else NONE
        elif sign > 0:
            marked[slot] = here = ground.scratch[1, here] if here != NONE else NONE
        cell = draft.cells[marked[slot]]
        if marked[slot] != NONE and (where != _IN_PASSES or sides_of(rules, whole(cell.exits))[1]):
            cell.hint, found = (sign > 0) / (1 + 0.25 * slot if where == _ALONG else 1.0), True
            for direction in range(0 if mending else rules.directions):
                draft.cells[marked[slot] + rules.offsets[direction]].near_hint = sign > 0
    return found


@part
def _best_blocks(
    draft: Draft, stake: float, mending: bool, noise: float, best: Records, ranks: Records
) -> None:
    """Fill `best` with the options that cover most of the hinted cells for their price."""
    rules, cells, options = draft.rules[0], draft.cells, draft.options
    for slot in range(_TRIED):
        best[slot], ranks[slot] = NONE, 0.0
    zones_cut = not mending and (rules.zones_end_supply or rules.zones_close_supply)
    for number in range(rules.ours):
        unit = draft.units[number]
        if unit.strike != NONE or unit.pinned:
            continue
        top, chosen = 0.0, NONE
        for slot in range(unit.first, unit.last):
            option = options[slot]
            price = options[unit.option].score - option.score
            if price > stake or option.afloat or slot == unit.option:
                continue
            hint = real(cells[option.cell].hint)
            for direction in range(rules.directions if zones_cut and cells[option.cell].near_hint else 0):
                near = cells[option.cell + rules.offsets[direction]]
                if option.zone >> direction & 1 and not (rules.supply_cancels and near.battle != NONE):
                    hint = max(hint, near.hint)
            prior, length = option.prior if rules.trails and unit.takes else NONE, 0
            while prior != NONE:
                cell = cells[options[prior].cell]
                hint, length, prior = (
                    max(hint, cell.hint),
                    length + (cell.control != OURS),
                    options[prior].prior,
                )
            if hint > 0 and may_take(draft, unit, option):
                rank = stake * hint * (1 + 0.15 * length + noise * chance(rules)) - price
                if rank > top:
                    top, chosen = rank, slot
        for slot in range(_TRIED):
            if top > ranks[slot]:
                top, ranks[slot] = ranks[slot], top
                chosen, best[slot] = best[slot], chosen


@part
def _next_victim(draft: Draft, hops: Records, noise: float) -> tuple[int, float]:
    """The enemy's cell that it seems best to cut off, of those not yet tried, and what that might gain."""
    rules, cells, victim, best = draft.rules[0], draft.cells, whole(NONE), 0.0
    for number in range(len(draft.battles)):
        battle = draft.battles[number]
        cell = cells[battle.cell]
        worth = battle.worth * (1 + noise * chance(rules)) * (1 + cell.beside)
        if not (cell.tried or battle.cut) and hops[battle.cell] > 0 and worth > best:
            victim, best = whole(battle.cell), worth
    best = 0.0
    for here in range(len(cells) if rules.has_rations else 0):  # these come first
        if not cells[here].tried and hops[here] > 0 and cells[here].their_ration > best:
            victim, best = here, real(cells[here].their_ration)
    if victim == NONE:
        return victim, 0.0
    cells[victim].tried, number = True, whole(cells[victim].battle)
    stack = draft.battles[number].worth if number != NONE else 0.0
    return victim, real(1.5 * stack * rules.cut * rules.starving + 1.5 * best)


@kernel(DRAFT, GROUND, LINES, INTEGER, REAL, writes(int), writes(float))
def cut_and_mend(
    draft: Draft, ground: Ground, lines: Lines, effort: int, noise: float, notes: Records, ranks: Records
) -> float:
    """Try a few moves together against each stack's line, for `effort` traces. Returns the gain."""
    rules, cells, options, units = draft.rules[0], draft.cells, draft.options, draft.units
    hops, marked, best, undo = (
        ground.scratch[0],
        notes[:_WATCHED],
        notes[_WATCHED:],
        notes[_WATCHED + _TRIED :],
    )
    gained = 0.0
    for where in range(_IN_PASSES + 1):
        mending, patient = where == _AROUND, 0
        case = whole(PLANNED if mending else ENEMY)
        if not legs_of(lines, OURS if mending else THEIRS) or (where == _IN_PASSES and effort <= 0):
            continue
        for here in range(len(cells) if rules.has_rations else 0):
            cells[here].tried = False
        for number in range(len(draft.battles)):
            cells[draft.battles[number].cell].tried = draft.battles[number].taken >= LIKELY
        value, is_current = cut_off(draft, ground, lines, case), True
        while effort > 0:
            if not is_current:
                cut_off(draft, ground, lines, case)
            victim, stake, is_current = NONE, 0.0, True
            while mending and patient < rules.ours and victim == NONE:
                unit = units[patient]
                patient += 1
                here = whole(options[unit.option].cell)
                is_in_want = unit.needs_supply == 1 or cells[here].our_ration > 0  # and not on a foray
                if is_in_want and hops[here] == NONE and not options[unit.option].afloat:
                    victim = here
                    stake = cells[victim].worth * (1.0 if rules.fatal else rules.starving)
                    stake += cells[victim].our_ration
            if not mending:
                victim, stake = _next_victim(draft, hops, noise)
            if victim == NONE:
                break
            total, top, moves, kept, after = 0.0, 0.0, 0, 0, value
            while moves < (1 if mending else _PINCERS) and (mending or hops[victim] != NONE):
                if not _hint(draft, ground, victim, where, 1, marked):
                    break
                _best_blocks(draft, stake, mending, noise, best, ranks)
                _hint(draft, ground, victim, where, -1, marked)
                promise, chosen = -1e30, NONE
                for slot in range(_TRIED):
                    if best[slot] != NONE:
                        unit = units[options[best[slot]].unit]
                        option = whole(unit.option)
                        gain = replan(draft, unit, best[slot], whole(NONE)) + cut_off(
                            draft, ground, lines, case
                        )
                        gain += (
                            0.0
                            if mending
                            else stake * (1.0 if hops[victim] == NONE else min(0.1 * hops[victim], 9.0) - 9.0)
                        )
                        replan(draft, unit, option, whole(NONE))
                        effort, is_current = effort - 1, False
                        if gain > promise:
                            promise, chosen = gain, best[slot]
                if chosen == NONE:
                    break
                unit = units[options[chosen].unit]
                undo[2 * moves], undo[2 * moves + 1] = options[chosen].unit, unit.option
                unit.pinned = True
                total += replan(draft, unit, chosen, whole(NONE))
                moves, now = moves + 1, cut_off(draft, ground, lines, case)
                if total + now - value > top + 1e-3:
                    top, kept, after = total + now - value, moves, now
            for slot in range(moves - 1, kept - 1, -1):
                replan(draft, units[undo[2 * slot]], undo[2 * slot + 1], whole(NONE))
                units[undo[2 * slot]].pinned = False
            gained, value = gained + top, after
    return gained + close_gaps(draft, ground, lines) if rules.seeks_gaps else gained
