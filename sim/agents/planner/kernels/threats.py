"""What the enemy could do next turn, against our units as they are planned."""

from sim.agents.planner.kernels.compiling import kernel, part, real, whole
from sim.agents.planner.kernels.layout import (
    DRAFT,
    FAR,
    GROUND,
    NONE,
    Draft,
    Ground,
    Records,
)
from sim.agents.planner.kernels.placing import stack_values
from sim.paths import CLOSED
from sim.paths.compiling import INTEGER, index
from sim.paths.intrinsics import choose, trailing_zeros

_COLUMN, _PIP = 1.4, 1.15  # about what a column's shift, and a pip of the die, do to the odds
_OPEN_RAID = 0.9  # the odds that an empty prize in the enemy's reach is taken
_RIDDEN_RAID = 0.35  # less, if it must ride there: it has few places, and a long way back
_LAST_RAID = 0.05  # there is none after the last move, but a garrison should not wander off for nothing
_CHIEF_RAID, _HASTE = 0.2, 3.0  # while the enemy could get there at so many times its usual pace
_HALTED = -1


@part
def cover_of(term: Records) -> float:
    """All its terms as one multiplier for the defender."""
    cover = real(max(term.defense * term.shelter, 0.1) / term.attack)
    for _ in range(abs(term.shift)):
        cover *= _COLUMN if term.shift < 0 else 1 / _COLUMN
    for _ in range(abs(term.die)):
        cover *= _PIP if term.die < 0 else 1 / _PIP
    return cover


@part
def allowance_of(unit: Records, battle: Records, blocked: bool) -> int:
    """The ticks of an enemy unit, which our plan may have left without supply."""
    is_cut = blocked and battle.cut and unit.needs_supply > 0
    return whole(unit.ticks * unit.pace_left) if is_cut else whole(unit.ticks)


@part
def march_of(rules: Records, cells: Records, ground: Ground, unit: Records, ticks: int, blocked: bool) -> int:
    """List an enemy unit's reach in the first row of scratch, and return its length."""
    found, left, queue, seen = ground.scratch[0], ground.scratch[1], ground.scratch[2], ground.scratch[3]
    costs, halts = ground.costs[unit.costs], ground.halts[unit.costs]
    rules.stamp += 1
    found[0] = queue[0] = unit.cell
    left[unit.cell], seen[unit.cell] = ticks, rules.stamp
    if ticks <= 0 or (blocked and rules.zones_lock and cells[unit.cell].zoned):
        return 1
    count, head, waiting, size = 1, 0, 1, len(queue)
    offsets, stamp, start, min_move = rules.offsets, rules.stamp, unit.cell, unit.min_move
    while waiting:
        here = queue[index(head)]
        head, waiting = head + 1 if head + 1 < size else 0, waiting - 1
        in_zone, may_overspend = blocked and cells[index(here)].zoned > 0, min_move != 0 and here == start
        spare = left[index(here)] - rules.zone_leave * in_zone
        ways = whole(0)
        for direction in range(costs.shape[1]):  # with no branch, which would often be a surprise
            cost, there = costs[index(here), index(direction)], index(here + offsets[index(direction)])
            is_better = (seen[there] != stamp) | (left[there] < spare - cost)
            ways |= whole((cost != CLOSED) & ((cost <= spare) | may_overspend) & is_better) << direction
        while ways:
            direction, ways = trailing_zeros(ways), ways & ways - 1
            there, rest = (
                index(here + offsets[index(direction)]),
                spare - costs[index(here), index(direction)],
            )
            cell = cells[there]
            into_zone = blocked and cell.zoned > 0
            rest -= rules.zone_enter * into_zone
            if cell.neutral or (blocked and cell.count) or (in_zone and into_zone and not rules.zones_join):
                continue
            if rest < 0 and not may_overspend:
                continue
            if rest <= 0 or halts[here] >> direction & 1 or (into_zone and rules.zones_stop):
                rest = _HALTED
            if seen[there] != stamp:
                seen[there], found[index(count)] = stamp, there
                count += 1
            elif left[there] >= rest:
                continue
            left[there] = rest
            if rest > 0 and waiting < size:
                queue[index(head + waiting - size * (head + waiting >= size))] = there
                waiting += 1
    return count


@part
def _add_threats(draft: Draft, ground: Ground, blocked: bool) -> None:
    rules, cells, units = draft.rules[0], draft.cells, draft.units
    found, touched, met = ground.scratch[0], ground.scratch[2], ground.scratch[6]
    attack = 0.0
    for number in range(rules.ours, len(units)):
        unit = units[number]
        battle = draft.battles[cells[unit.cell].battle]
        is_cut = blocked and battle.cut and unit.needs_supply > 0
        attack += (unit.attack * (rules.hampered_attack if is_cut else 1) + 1e-3) * (
            1 - battle.destroyed * blocked
        )
        if number + 1 < len(units):
            twin = units[number + 1]
            if twin.cell == unit.cell and twin.costs == unit.costs and twin.ticks == unit.ticks:
                continue
        ticks = allowance_of(unit, battle, blocked)
        count, targets, stacks = march_of(rules, cells, ground, unit, ticks, blocked), 0, 0
        offsets, stamp, kinds = rules.offsets, rules.stamp, ground.kinds
        for slot in range(count):
            here = found[index(slot)]
            cells[index(here)].arrive += attack
            for direction in range(kinds.shape[1]):
                there = index(here + offsets[index(direction)])
                is_new = (met[there] != stamp) & (kinds[index(here), index(direction)] != 0)
                met[there], touched[index(targets)] = choose(is_new, stamp, whole(met[there])), there
                targets += is_new
        for slot in range(targets):
            stacks += cells[index(touched[index(slot)])].count > 0
        share = 1 / (1 + rules.dilution * max(stacks - 1, 0))
        for slot in range(targets):
            cell = cells[index(touched[index(slot)])]
            cell.threat, cell.likely = cell.threat + attack, cell.likely + attack * share
        for slot in range(count if unit.marches > 1 else 0):
            cells[index(found[index(slot)])].arrive -= attack
        for slot in range(
            march_of(rules, cells, ground, unit, ticks * unit.marches, blocked) if unit.marches > 1 else 0
        ):
            cells[index(found[index(slot)])].arrive += attack
        attack = 0.0


@part
def _ride_in(rules: Records, cells: Records, queue: Records) -> None:
    """Mark the cells that are `ridden`. A garrison's own zone would go with it, so that shields nothing."""
    head = tail = 0
    for here in range(len(cells)):
        cell = cells[here]
        cell.ridden = cell.boards and cell.arrive > 0 and not (cell.zoned and rules.rides_mind_zones)
        queue[tail] = here
        tail += cell.ridden and tail + 1 < len(queue)
    while head < tail:
        here, head = queue[head], head + 1
        is_halted = cells[here].zoned and rules.rides_mind_zones
        for direction in range(rules.directions):
            there = here + rules.offsets[direction]
            if cells[here].tracks >> direction & 1 and not (cells[there].ridden or cells[there].neutral):
                if cells[there].count:
                    cells[there].ridden = not is_halted or cells[here].zoned <= cells[there].count
                elif not is_halted:
                    cells[there].ridden, queue[tail], tail = True, there, tail + 1


@part
def _study(rules: Records, cells: Records, ground: Ground, here: int) -> float:
    """Set a threatened cell's cover and trap. Returns the most strength that has room to attack it."""
    cell = cells[here]
    weights = total = room = 0.0
    least, sealed, ways = 1e9, True, 0
    for direction in range(rules.directions):
        origin = here + rules.offsets[direction]
        near, kind = cells[origin], ground.kinds[origin, rules.opposite[direction]]
        if cell.exits >> direction & 1 and near.battle == NONE:
            sealed = sealed and (near.arrive > 0 or (rules.zones_close_retreat and near.menaced))
        if near.arrive > 0 and kind:
            term = ground.terms[rules.their_fighter, rules.our_fighter, kind]
            if term.attack > 0:
                cover = cover_of(term)
                weights, total, least = weights + near.arrive, total + near.arrive * cover, min(least, cover)
                room, ways = room + min(near.arrive, 1.5 * rules.full_stack), ways + 1
    if ways:
        cell.cover = (least + total / weights) / 2
    cell.trap = (
        min(rules.trap, 1.0) * (sealed and rules.retreats) * (0.3 if ways < 3 else 0.7 if ways < 5 else 1.0)
    )
    return room


@part
def _shore_cover(rules: Records, ground: Ground, here: int) -> float:
    """Against a landing, on the cell's weakest side."""
    least = 1e9
    for direction in range(rules.directions):
        kind = ground.kinds[here + rules.offsets[direction], rules.opposite[direction]]
        term = ground.terms[rules.their_lander, rules.our_fighter, kind]
        if kind and term.attack > 0:
            least = min(least, cover_of(term))
    return least if least < 1e9 else 1.0


@kernel(DRAFT, GROUND, INTEGER)
def survey(draft: Draft, ground: Ground, blocked: int) -> None:
    """Find the threat to every cell: first with our units out of the way, then `blocked` by them."""
    rules, cells = draft.rules[0], draft.cells
    for here in range(len(cells)):
        cells[here].arrive = cells[here].threat = cells[here].likely = 0
    if rules.replies:
        _add_threats(draft, ground, blocked > 0)
        if rules.has_tracks:
            _ride_in(rules, cells, ground.scratch[0])
    for here in range(len(cells)):
        cells[here].menaced = cells[here].threat > 0  # for `_study`, which lowers the threats as it goes
    trust = rules.trust / (rules.trust + 0.3)
    for here in range(len(cells)):
        cell = cells[here]
        if not (cell.threat > 0 or cell.open_threat > 0 or cell.prize > 0):
            continue
        room = _study(rules, cells, ground, here) if cell.threat > 0 else 0.0
        cell.by_sea = cell.landing > min(cell.threat, room)
        if cell.by_sea:
            cell.cover = _shore_cover(rules, ground, here)
        threat = max(min(cell.threat, room), cell.landing)
        likely = max(min(cell.likely, room), cell.landing * (1.0 if cell.chief else min(rules.surprise, 1.0)))
        if not cell.prize:
            likely *= threat / (threat + rules.support * cell.support + 1e-9)
        if not blocked:
            cell.open_threat, cell.open_likely, cell.open_arrive = (
                threat + 1e-3 * (cell.threat > 0),
                likely,
                cell.arrive > 0,
            )
        cell.threat = trust * threat + (1 - trust) * cell.open_threat
        cell.likely = trust * likely + (1 - trust) * cell.open_likely
        if cell.arrive > 0 or cell.landing > 0 or (cell.count and threat > 0):
            cell.raid = _OPEN_RAID
        elif rules.replies:
            cell.raid = min(
                rules.raid * (1.0 if cell.open_arrive else 0.3 * (cell.enemy_turns <= 2.25)), _OPEN_RAID
            )
        else:
            cell.raid = _LAST_RAID * (cell.enemy_turns <= 2.25)
        if cell.ridden:
            cell.raid = max(cell.raid, _RIDDEN_RAID)
        if cell.chief and rules.replies and cell.enemy_turns <= min(_HASTE * (rules.turns_left + 1), FAR - 1):
            cell.raid = max(cell.raid, _CHIEF_RAID)
        cell.safe, cell.cornered = stack_values(
            rules, draft.outcomes, cell, cell.count, cell.held, real(cell.worth), real(cell.steps)
        )
