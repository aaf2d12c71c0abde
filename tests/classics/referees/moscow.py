"""Battle for Moscow, rule by rule."""

from fractions import Fraction
from itertools import combinations

from .table import cheapest, distance, enemy_of, labels, read_results

RESULTS = read_results("""
    1:1 2:1 3:1 4:1 5:1 6:1
    DR  DR  DR  DR  DR  DRL
    EX  DR  DR  DR  DRL DRL
    EX  EX  DR  EX  DRL DE
    NE  EX  EX  DRL DRL DE
    NE  NE  EX  DRL DE  DE
    AL  NE  DRL DE  DE  DE
""")


def in_zone(table, hex, side):
    """Whether the hex is in a zone of this side's enemies."""
    return any(distance(hex, enemy.at) == 1 for enemy in table.on_map(enemy_of(side)))


def reach(table, unit, phase="movement"):
    """The MP to each hex where the unit may end a move in this phase."""
    terrain = table.terrain
    by_rail = phase == "special-movement" and unit.nation == "soviet"
    if phase == "special-movement" and not by_rail and unit.type != "armor":
        return {}
    bogged = "mud" in table.conditions and not by_rail

    def steps(here):
        if here != unit.at and in_zone(table, here, unit.side):
            return
        for there in terrain.around(here):
            if table.holds_enemy(there, unit.side) or (
                by_rail and not terrain.along(here, there, "railroad")
            ):
                continue
            yield there, 2 if terrain.has(there, "forest") and not by_rail and not bogged else 1

    found = cheapest(unit.at, 1 if bogged else unit.move, steps)
    return {hex: cost for hex, cost in found.items() if not table.stack(hex)}


def battles(table, side):
    """Every legal (attackers, hexes)."""
    found = set()
    for target in table.on_map(enemy_of(side)):
        near = [c.id for c in table.on_map(side) if distance(c.at, target.at) == 1 and "fought" not in c.did]
        if "fought" not in target.did:
            for count in range(1, len(near) + 1):
                found |= {(frozenset(ids), frozenset([target.at])) for ids in combinations(near, count)}
    return found


def column(table, ids, hexes):
    """The heading, or None below the table."""
    terrain, attackers, (hex,) = table.terrain, [table[id] for id in ids], hexes
    (defender,) = table.stack(hex)
    halved = "mud" in table.conditions
    attack = sum(Fraction(c.strength, 2 if halved and c.type == "armor" else 1) for c in attackers)
    odds = min(6, attack // defender.strength)
    odds -= terrain.has(hex, "forest", "major-city")
    odds -= terrain.has(hex, "fortification") and defender.nation == "soviet"
    odds -= all(terrain.along(c.at, hex, "river") for c in attackers)
    return f"{odds}:1" if odds >= 1 else None


def results(heading):
    return RESULTS[heading] if heading else ["NE"] * 6


def aftermath(table, ids, hexes, result):
    """Every table that the players' choices can lead to."""
    (hex,) = hexes
    (defender,) = table.stack(hex)
    id = defender.id
    table = table.changed({id, *ids}, "fought")
    if result == "NE":
        return {table}
    if result == "AL":
        return {_hit(table, attacker) for attacker in ids}
    if result == "DE":
        found = {table.changed({id}, at=None)}
    elif result == "DR":
        found = _retreats(table, id) | ({_hit(table, id)} if table.terrain.has(hex, "major-city") else set())
    elif result == "DRL":
        found = _retreats(_hit(table, id), id)
    else:
        hit = _hit(table, id)
        paid = _exchanges(hit, ids, defender.strength - hit[id].strength)
        found = {after for before in paid for after in _retreats(before, id)}
    return found | {t.changed({a}, at=hex) for t in found for a in ids if t[a].at and not t.stack(hex)}


def _hit(table, id):
    return table.changed({id}, at=None) if table[id].turned else table.changed({id}, turned=True)


def _exchanges(table, ids, owed):
    alive = [id for id in ids if table[id].at]
    if owed <= 0 or not alive:
        return {table}
    found = set()
    for id in alive:
        hit = _hit(table, id)
        found |= _exchanges(hit, ids, owed - (table[id].strength - hit[id].strength))
    return found


def _retreats(table, id):
    unit, around = table[id], table.terrain.around
    if not unit.at:
        return {table}
    ways = [
        (first, second)
        for first in around(unit.at)
        for second in around(first)
        if distance(unit.at, second) == 2
        and not table.holds_enemy(first, unit.side)
        and not table.stack(second)
        and not in_zone(table, second, unit.side)
    ]
    free = {table.changed({id}, at=second) for first, second in ways if not in_zone(table, first, unit.side)}
    paid = {_hit(table.changed({id}, at=second), id) for _, second in ways}
    return free or paid or {table.changed({id}, at=None)}


def in_communication(table, hex, side):
    def steps(here):
        for there in table.terrain.around(here):
            if not table.holds_enemy(there, side) and not in_zone(table, there, side):
                yield there, 0

    return any(home in cheapest(hex, 0, steps) for home in table.terrain.home[side])


def entry_hexes(table, side):
    """Where a reinforcement may come on."""
    return {hex for hex in table.terrain.home[side] if not table.stack(hex) and not in_zone(table, hex, side)}


def replacements(table, side, controlled):
    """Every (unit, hex) that a replacement may go to."""
    terrain, found = table.terrain, set()

    def linked(unit, hex):
        return (unit.nation == "soviet" and terrain.has(hex, "capital")) or in_communication(table, hex, side)

    cities = [hex for hex in labels(terrain.size) if terrain.has(hex, "city", "major-city")]
    for unit in table.counters:
        if unit.side != side or unit.arrives or "replaced" in unit.did:
            continue
        if unit.at is None:
            held = {hex for hex in cities if hex in controlled and not table.stack(hex) and linked(unit, hex)}
            found |= {(unit.id, hex) for hex in held | entry_hexes(table, side)}
        elif unit.turned and linked(unit, unit.at):
            found.add((unit.id, unit.at))
    return found


def placements(table, side, turn):
    """Every (unit, hex) for a reinforcement."""
    due = [c.id for c in table.counters if c.side == side and c.arrives and c.arrives <= turn]
    return {(id, hex) for id in due for hex in entry_hexes(table, side)}


def winner(table, german, soviet):
    """The nation that wins, given the hexes that each controls at the end."""
    (capital,) = table.terrain.hexes["capital"]
    if capital in german:
        return "german"
    others = [hex for hex in soviet - {capital} if table.terrain.has(hex, "city", "major-city")]
    return "soviet" if capital in soviet and others else None


def replaced(table, id, hex):
    return table.changed({id}, "replaced", at=hex, turned=table[id].at is None)
