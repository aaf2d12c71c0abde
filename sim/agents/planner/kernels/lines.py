"""Tracing either side's supply as a plan would leave it."""

from sim.agents.planner.kernels.compiling import part, whole
from sim.agents.planner.kernels.layout import (
    ENDS,
    HALTS,
    NOBODYS,
    NONE,
    OURS,
    STARTS,
    STOPS,
    THEIRS,
    Draft,
    Ground,
    Lines,
    Records,
)
from sim.paths.compiling import helper, index
from sim.paths.intrinsics import trailing_zeros

ENEMY, PLANNED, HOPED, SECURE = range(4)  # theirs; ours as planned, at best, and out of the enemy's reach
_OPEN, _DEAD_END, _UNLESS_HELD, _BLOCKED = range(4)  # the third supplies only a unit that is in it
ENTERED, ZONED = 1, 2  # the bits of `raided`
LIKELY = 0.6  # the chance from which a battle counts as won


@helper
def _is_gained(cell: Records, case: int) -> bool:
    """Whether our plan takes it; or, beyond `PLANNED`, whether some plan could."""
    return bool(cell.trail > 0 or (case != PLANNED and cell.reachable > 0))


@helper
def _obstacle(rules: Records, battles: Records, leg: Records, cell: Records, case: int) -> int:
    if case == ENEMY:
        held, zoned, own = cell.count > 0, cell.zoned > 0, cell.battle != NONE
        foreign = cell.trail > 0 or cell.control == OURS or (cell.control == NOBODYS and leg.needs_control)
    else:
        is_raided = cell.raided & ENTERED > 0
        held = is_raided or (cell.battle != NONE and battles[cell.battle].taken < LIKELY)
        zoned, own = cell.enemy_zone | cell.raided & ZONED > 0, cell.count > 0 or cell.battle != NONE
        foreign = cell.control == THEIRS or (cell.control == NOBODYS and leg.needs_control)
        foreign = is_raided or (foreign and not _is_gained(cell, case))
    zoned = zoned and leg.minds_zones and not (own and rules.supply_cancels)
    if cell.neutral or (held and leg.minds_units) or (foreign and leg.minds_control):
        return _BLOCKED
    if zoned and rules.zones_close_supply:
        # Where all contact costs both sides their supply, that is no reason to shun it, unless it kills.
        is_open_to_a_unit = case >= HOPED if rules.supply_cancels else case == HOPED and not rules.fatal
        return _UNLESS_HELD if is_open_to_a_unit else _BLOCKED
    exposed = case == SECURE and cell.arrive > 0 and not own and leg.minds_units
    return _DEAD_END if exposed or (zoned and rules.zones_end_supply) else _OPEN


@helper
def _is_controlled(cell: Records, case: int) -> int:
    """1 if the side that traces would control it, and otherwise 0."""
    if case == ENEMY:
        return index(cell.control == THEIRS and not cell.trail)
    return index(cell.control == OURS or _is_gained(cell, case))


@helper
def _may_start(
    rules: Records, battles: Records, leg: Records, cell: Records, role: int, is_source: bool, case: int
) -> bool:
    """A source is not given up just for being within the enemy's reach, which no plan could avoid."""
    if not (role & STARTS and (cell.relays or not leg.from_relay)):
        return False
    obstacle = _obstacle(rules, battles, leg, cell, min(case, HOPED) if is_source else case)
    is_exempt = is_source and rules.sources_exempt
    return bool(obstacle <= _DEAD_END if is_exempt else obstacle == _OPEN and not role & HALTS)


@part
def trace(draft: Draft, ground: Ground, lines: Lines, case: int) -> None:
    """Leave in the rows of scratch each cell's steps from a source (-1 if none), and the cell before it."""
    rules, cells, battles, scratch = draft.rules[0], draft.cells, draft.battles, ground.scratch
    hops, before, queue, seen, supplied, depth = (
        scratch[0],
        scratch[1],
        scratch[2],
        scratch[3],
        scratch[4],
        scratch[5],
    )
    side = THEIRS if case == ENEMY else OURS
    hops[:] = NONE
    count = 0
    for row in range(len(lines.sources)):
        here = lines.sources[row, 1]
        is_lost = case == ENEMY and cells[here].trail and rules.sources_fall
        if lines.sources[row, 0] == side and not is_lost:
            hops[here], before[here], supplied[count] = 0, NONE, here
            count += 1
    used, idle, legs = 0, 0, legs_of(lines, whole(side))  # `idle` legs in a row have nothing to add
    while idle < legs:
        seeded, used = used, count
        for number in range(len(lines.legs)):
            leg, steps, roles = lines.legs[number], lines.steps[number], lines.roles[number]
            if leg.side != side or idle >= legs:
                continue
            rules.stamp += 1
            head, tail, had = 0, 0, count
            for slot in range(seeded, count):
                here = supplied[slot]
                role = roles[_is_controlled(cells[here], case), here]
                if steps[here] and _may_start(
                    rules, battles, leg, cells[here], whole(role), hops[here] == 0, case
                ):
                    queue[tail], seen[here], depth[here] = here, rules.stamp, 0
                    tail += 1
            # In locals, since the compiler cannot tell that no store below changes them.
            offsets, stamp, longest, to_relay = rules.offsets, rules.stamp, leg.hexes, leg.to_relay
            is_wary = leg.minds_units or leg.minds_control or leg.minds_zones
            is_resumed = seeded and longest == NONE and not leg.from_relay
            while head < tail:
                here = queue[index(head)]
                head += 1
                origin = here if hops[index(here)] != NONE else before[index(here)]
                ways, further = whole(0), depth[index(here)] + 1
                for direction in range(rules.directions):  # with no branch, which would often be a surprise
                    ways |= whole(seen[index(here + offsets[index(direction)])] != stamp) << direction
                ways &= steps[index(here)]
                while ways:
                    there = index(here + offsets[index(trailing_zeros(ways))])
                    ways &= ways - 1
                    seen[there], depth[there], cell = stamp, further, cells[there]
                    obstacle = (
                        _obstacle(rules, battles, leg, cell, case) if is_wary or cell.neutral else _OPEN
                    )
                    if obstacle == _BLOCKED:
                        continue
                    role = roles[_is_controlled(cell, case), there]
                    if hops[there] == NONE:
                        before[there] = origin
                        if role & ENDS and (cell.relays or not to_relay):
                            hops[there], supplied[index(count)] = hops[index(origin)] + 1, there
                            count += 1
                    elif is_resumed and role & STARTS:
                        continue  # an earlier round went on from here
                    if obstacle == _OPEN and not role & (STOPS | HALTS) and further != longest:
                        queue[index(tail)] = there
                        tail += 1
            idle = whole(not leg.from_relay) if rules.supply_repeats and count > had else idle + 1


@part
def legs_of(lines: Lines, side: int) -> int:
    count = 0
    for number in range(len(lines.legs)):
        count += lines.legs[number].side == side
    return count
