"""Cutting off a stack with one move, to a gap through which all its lines must pass."""

from sim.agents.planner.kernels.compiling import part, real, whole
from sim.agents.planner.kernels.layout import NONE, THEIRS, Draft, Ground, Lines, Records
from sim.agents.planner.kernels.lines import ENEMY, LIKELY, legs_of
from sim.agents.planner.kernels.placing import may_take, replan
from sim.agents.planner.kernels.supplying import cut_off

_EFFORT = 6  # traces, after which no other stack is tried
_MOST_LINES = 8  # the bits of a cell's `lines`


@part
def _is_free(cells: Records, offsets: Records, here: int, first: int, second: int) -> bool:
    """Whether two steps lead from a cell to one that our units and zones leave alone."""
    between = here + offsets[first]
    if not (cells[here].exits >> first & 1 and cells[between].exits >> second & 1):
        return False
    cell = cells[between + offsets[second]]
    return not (cell.count or (cell.zoned and cell.battle == NONE) or cell.neutral)


@part
def _fills_a_gap(rules: Records, cells: Records, here: int) -> bool:
    """Whether a unit there, with its zone, would part the ring of cells round them in two."""
    offsets, changes, last = rules.offsets, 0, whole(rules.directions - 1)
    was_free = _is_free(cells, offsets, here, last, last)
    for way in range(rules.directions):
        corner = _is_free(cells, offsets, here, way, way)
        side = _is_free(cells, offsets, here, last, way) or _is_free(cells, offsets, here, way, last)
        changes, was_free, last = changes + (was_free != side) + (side != corner), corner, way
    return changes > 2


@part
def _cheapest_block(draft: Draft, known: int, most: float) -> int:
    """The option that would bar all the `known` lines at a gap, if any has a price under `most`."""
    rules, cells, options, chosen = draft.rules[0], draft.cells, draft.options, whole(NONE)
    for number in range(rules.ours):
        unit = draft.units[number]
        for slot in range(unit.first, unit.last if unit.strike == NONE and not unit.pinned else 0):
            option, price = options[slot], options[unit.option].score - options[slot].score
            if price >= most or option.afloat or slot == unit.option:
                continue
            barred = whole(cells[option.cell].lines)
            for direction in range(rules.directions):
                near = cells[option.cell + rules.offsets[direction]]
                is_cancelled = rules.supply_cancels and near.battle != NONE
                barred |= near.lines * (option.zone >> direction & 1 and not is_cancelled)
            if barred == known and may_take(draft, unit, option) and _fills_a_gap(rules, cells, option.cell):
                most, chosen = real(price), slot
    return chosen


@part
def _greatest_untried(draft: Draft, hops: Records) -> int:
    """The cell of a stack that is in supply."""
    best, chosen = 0.0, whole(NONE)
    for number in range(len(draft.battles)):
        battle = draft.battles[number]
        if battle.worth > best and hops[battle.cell] > 0 and not draft.cells[battle.cell].tried:
            best, chosen = real(battle.worth), whole(battle.cell)
    return chosen


@part
def _close_a_gap(draft: Draft, ground: Ground, lines: Lines, victim: int, value: float) -> tuple[float, int]:
    """Returns the gain, and the traces made. A move that fails shows a line that the next must bar too.

    `value` is that of the last trace, which must be of the plan as it is.
    """
    rules, cells, stake = draft.rules[0], draft.cells, 0.0
    for number in range(len(draft.battles)):
        stake += rules.cut * rules.starving * draft.battles[number].worth
    for here in range(len(cells)):
        cells[here].lines = 0
    for line in range(_MOST_LINES):
        here = victim
        while here != NONE:
            cells[here].lines |= 1 << line
            here = ground.scratch[1, here]
        slot = _cheapest_block(draft, (2 << line) - 1, stake)
        if slot == NONE:
            return 0.0, line
        unit = draft.units[draft.options[slot].unit]
        option = whole(unit.option)
        gain = replan(draft, unit, slot, whole(NONE)) + cut_off(draft, ground, lines, whole(ENEMY)) - value
        if gain > 1e-3:
            unit.pinned = True
            return gain, line + 1
        replan(draft, unit, option, whole(NONE))
        if ground.scratch[0, victim] == NONE:  # it can be cut off, but that does not pay
            return 0.0, line + 1
    return 0.0, _MOST_LINES


@part
def close_gaps(draft: Draft, ground: Ground, lines: Lines) -> float:
    """Against the greatest stacks first. Returns the gain."""
    rules, cells, gained, effort = draft.rules[0], draft.cells, 0.0, whole(_EFFORT)
    if not (legs_of(lines, whole(THEIRS)) and (rules.zones_end_supply or rules.zones_close_supply)):
        return gained
    for number in range(len(draft.battles)):
        cells[draft.battles[number].cell].tried = draft.battles[number].taken >= LIKELY
    while effort > 0:
        value = cut_off(draft, ground, lines, whole(ENEMY))
        victim = _greatest_untried(draft, ground.scratch[0])
        if victim == NONE:
            break
        cells[victim].tried = True
        gain, traces = _close_a_gap(draft, ground, lines, victim, value)
        gained, effort = gained + gain, effort - traces - 1
    return gained
