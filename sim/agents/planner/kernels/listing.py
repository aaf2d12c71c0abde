"""Listing a draft's battles, and each unit's options and strikes."""

import numpy as np

from sim.agents.planner.kernels.compiling import kernel, part, whole
from sim.agents.planner.kernels.layout import (
    DRAFT,
    GROUND,
    NONE,
    OURS,
    Draft,
    Ground,
    Records,
)
from sim.agents.planner.kernels.placing import battle_value, place_gain, settle
from sim.paths import CLOSED
from sim.paths.compiling import reads


@part
def _is_hemmed(rules: Records, cells: Records, here: int) -> bool:
    is_hemmed = True
    for direction in range(rules.directions):
        if cells[here].exits >> direction & 1:
            near = cells[here + rules.offsets[direction]]
            is_closed = near.battle != NONE or near.neutral or (rules.zones_close_retreat and near.enemy_zone)
            is_hemmed = is_hemmed and bool(is_closed)
    return is_hemmed


@part
def _list_battles(draft: Draft, ground: Ground) -> None:
    """The enemy's units are in order of their cells."""
    rules, cells, count = draft.rules[0], draft.cells, 0
    for number in range(rules.ours, len(draft.units)):
        unit = draft.units[number]
        if cells[unit.cell].battle == NONE:
            battle = draft.battles[count]
            battle.cell, battle.first, battle.step, battle.unit = unit.cell, NONE, unit.step, number
            battle.open = not unit.attacked
            cells[unit.cell].battle = count
            count += 1
        battle = draft.battles[count - 1]
        cells[unit.cell].relays += unit.relay
        battle.worth, battle.step = battle.worth + unit.worth, min(battle.step, unit.step)
        battle.size, battle.units = battle.size + unit.size, battle.units + 1
        battle.hits += unit.hits
    for number in range(count):
        battle = draft.battles[number]
        unit, bit = draft.units[battle.unit], 1 << (number & 63)
        for direction in range(rules.directions):
            there = battle.cell + rules.offsets[direction]
            near = cells[there]
            has_room = (
                near.battle == NONE
                or rules.displaces
                or draft.battles[near.battle].size + unit.size <= near.room
            )
            is_open = ground.costs[unit.retreats, battle.cell, direction] != CLOSED
            if is_open and has_room and not near.neutral:
                battle.exits |= 1 << direction
            near.near, near.hemmed = near.near | bit, _is_hemmed(rules, cells, there)
            for onward in range(rules.directions if ground.kinds[battle.cell, direction] else 0):
                cells[there + rules.offsets[onward]].near |= bit


@part
def _add_strike(
    draft: Draft, ground: Ground, slot: int, fighter: int, target: int, kind: int, count: int
) -> int:
    """The option's attack across a kind of step, if the rules allow it. Returns the new count of strikes."""
    option, number = draft.options[slot], draft.cells[target].battle
    battle = draft.battles[number]
    if not (kind and battle.open) or draft.cells[target].neutral:
        return count
    strike, defense = draft.strikes[count], 0.0
    for other in range(battle.unit, battle.unit + battle.units):
        term = ground.terms[fighter, draft.units[other].fighter, kind]
        if not term.attack:
            return count
        defense += term.defense * draft.units[other].defense
        strike.attack, strike.shift, strike.die = (
            term.attack * draft.units[option.unit].attack,
            term.shift,
            term.die,
        )
    strike.defense, strike.option, strike.battle, strike.ranged = defense, slot, number, False
    strike.next, battle.first = battle.first, count
    return count + 1


@part
def _add_fire(draft: Draft, ground: Ground, sights: Records, slot: int, count: int) -> int:
    """The option's attacks from afar. Returns the new count of strikes."""
    rules, option = draft.rules[0], draft.options[slot]
    unit = draft.units[option.unit]
    for number in range(len(sights)):
        target, before = whole(draft.battles[number].cell), count
        for direction in range(rules.directions if sights[number, option.cell] & unit.fires else 0):
            if count == before:
                kind = whole(ground.kinds[target + rules.offsets[direction], rules.opposite[direction]])
                count = _add_strike(draft, ground, slot, unit.fighter, target, kind, count)
        if count > before:
            draft.strikes[before].ranged = True
    return count


@part
def _link_marches(
    draft: Draft, ground: Ground, unit: Records, onward: Records, start: int, count: int
) -> None:
    """Give each march the hex before it on a cheapest way.

    That is by preference a way with no fine, then one through a prize, and then a hex that is not ours yet.
    """
    rules, cells, options, slots = draft.rules[0], draft.cells, draft.options, ground.scratch[0]
    rules.stamp += 1
    for slot in range(count):
        here = options[unit.first + slot].cell
        slots[here], cells[here].stamp = slot, rules.stamp
    for slot in range(1, count):
        option, best = options[unit.first + slot], 1e30
        for direction in range(rules.directions):
            before = option.cell + rules.offsets[direction]
            if cells[before].stamp != rules.stamp or not 0 <= onward[start + slots[before]] < option.ticks:
                continue
            cost = ground.costs[unit.costs, before, rules.opposite[direction]]
            ticks = onward[start + slots[before]] + cost + rules.zone_leave * cells[before].enemy_zone
            is_taken = slots[before] > 0 and cells[before].wanted > 0
            passes = unit.takes > 0 and (is_taken or options[unit.first + slots[before]].passes > 0)
            fined = cells[before].fined | options[unit.first + slots[before]].fined
            price = ticks + 0.5 * fined - 0.25 * passes - 0.125 * (cells[before].control != OURS)
            if cost != CLOSED and price < best:
                best, option.prior, option.passes = price, unit.first + slots[before], passes
                option.fined = fined


@kernel(
    DRAFT,
    GROUND,
    reads(int, 2),
    reads(np.int32),
    reads(np.int32),
    reads(np.int32),
    reads(int, 2),
    reads(float),
    reads(np.int32, 2),
)
def list_options(
    draft: Draft, ground: Ground, spans: Records, marches: Records, ticks: Records,
    onward: Records, rides: Records, loads: Records, sights: Records,
) -> None:  # fmt: skip
    """List our units' options and strikes, and put each where it stands.

    `spans` are each unit's part of the marches. A row of `rides`, which are in order of their units, is the
    unit, the cell, the move, its pool of capacity, whether it assaults, and the unit's kind of fighter then.
    `sights[battle, cell]` has a bit for each row by which the battle's hex could be fired at from there.
    """
    rules, cells, options = draft.rules[0], draft.cells, draft.options
    _list_battles(draft, ground)
    slot = ride = strikes = 0
    for number in range(rules.ours):
        unit = draft.units[number]
        start, count = spans[number, 0], spans[number, 1] - spans[number, 0]
        unit.first = unit.option = slot
        way_matters = False
        while slot < unit.first + max(count, 1) or (ride < len(rides) and rides[ride, 0] == number):
            option, step, fighter = options[slot], slot - unit.first, whole(unit.fighter)
            option.unit, option.prior, option.by, option.pool, option.first = (
                number,
                NONE,
                NONE,
                NONE,
                strikes,
            )
            if step >= max(count, 1):
                option.cell, option.by, option.pool = rides[ride, 1], rides[ride, 2], rides[ride, 3]
                option.afloat, option.load, fighter = rides[ride, 4], loads[ride], rides[ride, 5]
                ride += 1
            else:
                option.cell, option.ticks = (
                    (marches[start + step], ticks[start + step]) if step else (unit.cell, 0)
                )
                option.afloat = unit.afloat
            here, fights = whole(option.cell), unit.fights and not (unit.limbers and step)
            if not option.afloat:
                option.zone = ground.zones[unit.zone, here] if unit.zone != NONE else 0
                cells[here].reachable = True
                if option.by == NONE:
                    cells[here].takable |= unit.takes
                    way_matters |= cells[here].wanted + cells[here].fined > 0
                    cells[here].support += unit.attack
            for direction in range(rules.directions if fights and cells[here].near + option.afloat else 0):
                there = here + rules.offsets[direction]
                if option.afloat and strikes == option.first and cells[here].battle != NONE:
                    kind = whole(ground.kinds[there, rules.opposite[direction]])
                    strikes = _add_strike(draft, ground, slot, fighter, here, kind, strikes)
                elif not option.afloat and cells[there].battle != NONE:
                    strikes = _add_strike(
                        draft, ground, slot, fighter, there, whole(ground.kinds[here, direction]), strikes
                    )
            if fights and unit.fires and not (option.afloat or cells[here].enemy_zone):
                strikes = _add_fire(draft, ground, sights, slot, strikes)
            option.last = strikes
            slot += 1
        unit.last = slot
        if rules.trails or way_matters:
            _link_marches(draft, ground, unit, onward, start, count)
        if unit.afloat and options[unit.first].last > options[unit.first].first:
            unit.strike = options[unit.first].first
        settle(draft, unit, 1)
    for number in range(len(draft.battles)):
        draft.battles[number].value = battle_value(draft, draft.battles[number])


@kernel(DRAFT)
def plan_value(draft: Draft) -> float:
    """The whole plan's score, supply aside, found by lifting every unit and putting it down again."""
    rules, value = draft.rules[0], 0.0
    for number in range(len(draft.battles)):
        draft.battles[number].value = battle_value(draft, draft.battles[number])
        value += draft.battles[number].value
    for number in range(rules.ours):
        unit = draft.units[number]
        settle(draft, unit, -1)
        value += place_gain(draft, unit, draft.options[unit.option])
    for here in range(len(draft.cells)):
        value += draft.cells[here].safe
    for number in range(rules.ours):
        settle(draft, draft.units[number], 1)
    return value
