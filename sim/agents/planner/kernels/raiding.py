"""Keeping our supply from the enemy's marches through our rear."""

from sim.agents.planner.kernels.compiling import kernel, part, real, whole
from sim.agents.planner.kernels.layout import DRAFT, GROUND, LINES, NONE, Draft, Ground, Lines, Records
from sim.agents.planner.kernels.lines import ENTERED, LIKELY, PLANNED, ZONED, trace
from sim.agents.planner.kernels.placing import may_take, replan
from sim.agents.planner.kernels.supplying import lay_trails
from sim.agents.planner.kernels.threats import allowance_of, march_of
from sim.paths.compiling import INTEGER, REAL

_MOST_GUARDS = 4  # units whose orders are changed


@part
def _mark_raids(draft: Draft, ground: Ground) -> None:
    rules, cells = draft.rules[0], draft.cells
    for unit in draft.units[rules.ours :]:
        battle = draft.battles[cells[unit.cell].battle]
        if battle.taken >= LIKELY:
            continue
        ticks = allowance_of(unit, battle, True) * unit.marches
        for slot in range(march_of(rules, cells, ground, unit, ticks, True)):
            here = ground.scratch[0, slot]
            cells[here].raided |= ENTERED
            for direction in range(rules.directions if unit.zone != NONE else 0):
                if ground.zones[unit.zone, here] >> direction & 1:
                    cells[here + rules.offsets[direction]].raided |= ZONED


@part
def _exposed(draft: Draft, ground: Ground, lines: Lines) -> float:
    """The worth of our units that would have no supply if the enemy were everywhere that it could march."""
    _mark_raids(draft, ground)
    lay_trails(draft, 1)
    trace(draft, ground, lines, whole(PLANNED))
    lay_trails(draft, -1)
    for here in range(len(draft.cells)):
        draft.cells[here].raided = 0
    worth = 0.0
    for unit in draft.units[: draft.rules[0].ours]:
        option = draft.options[unit.option]
        if ground.scratch[0, option.cell] == NONE and not option.afloat:
            worth += unit.worth * unit.needs_supply
    return real(worth)


@part
def _same_strike(draft: Draft, unit: Records, option: Records) -> int:
    """An option's strike at the battle that its unit is in, if it has one."""
    for slot in range(option.first, option.last if unit.strike != NONE else 0):
        if draft.strikes[slot].battle == draft.strikes[unit.strike].battle:
            return slot
    return whole(NONE)


@kernel(DRAFT, GROUND, LINES, REAL, INTEGER)
def post_guards(draft: Draft, ground: Ground, lines: Lines, price: float, effort: int) -> float:
    """Make the best change of one unit's orders, a few times over, within `effort` traces.

    `price` is for a strength point that a raid could cut off. Returns what the plan still risks.
    """
    options, risk = draft.options, price * _exposed(draft, ground, lines)
    for _ in range(_MOST_GUARDS):
        best, chosen, after = 1e-3, whole(NONE), risk
        for unit in draft.units[: draft.rules[0].ours if risk and effort else 0]:
            now, strike = whole(unit.option), whole(unit.strike)
            for slot in range(unit.first, unit.first if unit.pinned else unit.last):
                if slot == now or options[slot].afloat or not may_take(draft, unit, options[slot]):
                    continue
                gain = replan(draft, unit, slot, _same_strike(draft, unit, options[slot]))
                if gain + risk > best and effort:
                    left, effort = price * _exposed(draft, ground, lines), effort - 1
                    if left < risk and gain + risk - left > best:
                        best, chosen, after = gain + risk - left, slot, left
                replan(draft, unit, now, strike)
        if chosen == NONE:
            break
        unit = draft.units[options[chosen].unit]
        replan(draft, unit, chosen, _same_strike(draft, unit, options[chosen]))
        unit.pinned, risk = True, after
    return risk
