"""The cheapest line of hexes that parts the enemy from our country: a least cut, found as a greatest flow.

Flow runs from the enemy's stacks to what is ours, and a hex lets through as much as it would cost to hold.
Node 2c is the way into cell c, and node 2c + 1 is the way out.
"""

import numpy as np

from sim.agents.planner.kernels.compiling import kernel, part, whole
from sim.agents.planner.kernels.layout import (
    DRAFT,
    GROUND,
    NOBODYS,
    NONE,
    OURS,
    THEIRS,
    Draft,
    Ground,
    Records,
)
from sim.agents.planner.kernels.threats import cover_of
from sim.paths import CLOSED
from sim.paths.compiling import reads, writes

_ORDER, _PARENT, SPARE, _DEMAND, STOCK, _BACK = range(6)  # rows; from `_BACK` on, the flow in by each way
ROWS = _BACK + 8
_HEX = 40  # what an ordinary hex of the line costs
_GROUND = 0.2  # hexes of line that it is worth holding to keep one hex of ours
_PRIZES = 3.0  # the same to keep all our prizes, for each unit that we have
_STACK = 3.0  # the most that it is worth holding against a typical enemy unit
_DISTANT = 1.5  # the hexes' worth that a turn's march from our nearest unit adds
_BOUND = 4.0  # times the price, for a hex whose units would have to attack
_LEAST_PRICE = 0.25  # of a hex, however good its ground
_PLENTY = 1 << 24
_UNSEEN = -2


@part
def _exposure(draft: Draft, ground: Ground, here: int) -> float:
    """The mean inverse of a cell's cover on the sides that face the enemy; 0 if it is far from the enemy."""
    rules, cells, total, count = draft.rules[0], draft.cells, 0.0, 0
    is_near = cells[here].threat > 0
    is_rear = not is_near and cells[here].control == OURS and cells[here].enemy_turns <= rules.depth
    for direction in range(rules.directions if is_near or is_rear else 0):
        origin = here + rules.offsets[direction]
        kind = ground.kinds[origin, rules.opposite[direction]]
        is_met = is_rear or cells[origin].arrive > 0
        if kind and is_met and cells[origin].enemy_turns < cells[here].enemy_turns:
            term = ground.terms[rules.their_fighter, rules.our_fighter, kind]
            total, count = total + (1 / cover_of(term) if term.attack > 0 else 0.0), count + 1
    return total / max(count, 1)


@kernel(DRAFT, GROUND, reads(float), writes(np.int32, 2))
def price_hexes(draft: Draft, ground: Ground, our_turns: Records, net: Records) -> None:
    """Fill a `[ROWS, node]` of zeros. `STOCK` is what a way out can send, or a way in can take.

    `SPARE` is the room from a node to the other one of its cell.
    """
    rules, cells = draft.rules[0], draft.cells
    prizes, most = 1e-9, 1e-9
    for here in range(len(cells)):
        cell = cells[here]
        prizes += cell.prize * (cell.control == OURS)
        most = max(most, _exposure(draft, ground, here))
    for here in range(len(cells)):
        cell = cells[here]
        if cell.neutral or cell.enemy_turns > rules.turns_left + 1:
            continue
        worth = (_GROUND + _PRIZES * rules.ours * cell.prize / prizes) * (cell.control == OURS)
        if cell.enemy_turns > rules.depth:
            net[STOCK, 2 * here] = _PLENTY * (cell.control == OURS)
            net[SPARE, 2 * here] = _PLENTY * (cell.control == NOBODYS)
            continue
        net[STOCK, 2 * here] = whole(_HEX * worth)
        price = (1 + _DISTANT * max(our_turns[here] - 1, 0.0)) * (1 + (cell.control == THEIRS))
        price *= _BOUND if rules.compulsory and cell.enemy_zone else 1.0
        price *= max(_exposure(draft, ground, here) / most or 1.0, _LEAST_PRICE)
        may_hold = cell.battle == NONE and cell.enemy_turns >= rules.leeway
        net[SPARE, 2 * here] = whole(_HEX * price) if may_hold else _PLENTY
    for number in range(len(draft.battles)):
        battle = draft.battles[number]
        net[STOCK, 2 * battle.cell + 1] = whole(_HEX * _STACK * min(battle.worth / rules.typical, 1e3))


@part
def _way_between(rules: Records, start: int, end: int) -> int:
    way = 0
    while way < rules.directions - 1 and start + rules.offsets[way] != end:
        way += 1
    return way


@part
def _room(rules: Records, net: Records, start: int, end: int, sent: int) -> int:
    """What more could go from a node to one that it is joined to, after this much is `sent`."""
    if start ^ end == 1:
        net[SPARE, start] -= sent
        net[SPARE, end] += sent
        return whole(net[SPARE, start])
    if start & 1:
        net[_BACK + _way_between(rules, end >> 1, start >> 1), end] += sent
        return _PLENTY
    row = _BACK + _way_between(rules, start >> 1, end >> 1)
    net[row, start] -= sent
    return whole(net[row, start])


@part
def _search(draft: Draft, costs: Records, net: Records, count: int) -> int:
    """Forget the last search's `count` nodes. List those that more could flow to, and return how many."""
    rules, order, parent = draft.rules[0], net[_ORDER], net[_PARENT]
    for slot in range(count):
        parent[order[slot]] = _UNSEEN
    count = head = 0
    for number in range(len(draft.battles)):
        node = 2 * draft.battles[number].cell + 1
        if net[STOCK, node]:
            order[count], parent[node] = node, NONE
            count += 1
    while head < count:
        node = order[head]
        head += 1
        for way in range(-1, rules.directions):
            if way < 0:
                to, is_open = node ^ 1, net[SPARE, node] > 0
            else:
                to = (node ^ 1) + 2 * rules.offsets[way]
                is_open = costs[node >> 1, way] != CLOSED if node & 1 else net[_BACK + way, node] > 0
            if is_open and parent[to] == _UNSEEN:
                order[count], parent[to] = to, node
                count += 1
    return count


@part
def _send(rules: Records, net: Records, count: int) -> int:
    """As much as can go down the tree of the last search, to all its nodes at once."""
    order, parent, demand, stock = net[_ORDER], net[_PARENT], net[_DEMAND], net[STOCK]
    for slot in range(count):
        demand[order[slot]] = 0 if order[slot] & 1 else stock[order[slot]]
    for slot in range(count - 1, -1, -1):
        node, before = whole(order[slot]), whole(parent[order[slot]])
        if demand[node] and before != NONE:
            demand[node] = min(demand[node], _room(rules, net, before, node, 0))
            demand[before] = min(demand[before] + demand[node], _PLENTY)
    total = 0
    for slot in range(count):  # a node's `demand` becomes what it has to hand on
        node, before = whole(order[slot]), whole(parent[order[slot]])
        demand[node] = min(demand[node], stock[node] if before == NONE else demand[before])
        if before == NONE:
            stock[node] -= demand[node]
            total += demand[node]
        elif demand[node]:
            demand[before] -= demand[node]
            _room(rules, net, before, node, whole(demand[node]))
        if not node & 1:
            kept = min(demand[node], stock[node])
            demand[node], stock[node] = demand[node] - kept, stock[node] - kept
    return total


@kernel(DRAFT, GROUND, writes(np.int32, 2))
def find_front(draft: Draft, ground: Ground, net: Records) -> float:
    """Mark the cells of the `front`, and return the share of our prizes that it shields."""
    rules, cells, parent = draft.rules[0], draft.cells, net[_PARENT]
    for node in range(len(parent)):
        parent[node] = _UNSEEN
    costs, count, sent = ground.costs[draft.units[rules.raider].costs], whole(0), 1
    while sent:
        count = _search(draft, costs, net, count)
        sent = _send(rules, net, count)
    shielded, prizes = 0.0, 1e-9
    for here in range(len(cells)):
        cell, is_behind = cells[here], parent[2 * here + 1] == _UNSEEN
        cell.front = is_behind and parent[2 * here] != _UNSEEN and net[SPARE, 2 * here + 1] > 0
        if cell.control == OURS and (cell.landing > 0 or cell.enemy_turns <= rules.turns_left + 1):
            prizes += cell.prize
            shielded += cell.prize * (is_behind and not cell.landing > 0)
    return shielded / prizes
