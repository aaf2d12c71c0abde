"""Blue & Gray, rule by rule."""

from functools import cache
from itertools import combinations

from .table import between, cheapest, distance, enemy_of, read_results

RESULTS = read_results("""
    1:5 1:4 1:3 1:2 1:1 2:1 3:1 4:1 5:1 6:1
    AE  AR  AR  DR  DR  EX  DE  DE  DE  DE
    AE  AE  AR  AR  DR  DR  EX  DE  DE  DE
    AE  AE  AE  AR  DR  DR  DR  EX  DE  DE
    AE  AE  AE  AR  AR  DR  DR  EX  DE  DE
    AE  AE  AE  AR  AR  DR  DR  DR  EX  DE
    AE  AE  AE  AE  AR  AR  DR  DR  EX  DE
""")


def _closed_creek(terrain, a, b):
    return (
        terrain.along(a, b, "creek") and not terrain.along(a, b, "bridge") and not terrain.along(a, b, "ford")
    )


def step_cost(terrain, here, there):
    """None where the step is closed."""
    if terrain.has(there, "river") or _closed_creek(terrain, here, there):
        return None
    heavy = terrain.has(there, "forest") + terrain.has(there, "rough")
    if terrain.along(here, there, "road"):
        cost = 1
    elif terrain.along(here, there, "trail"):
        cost = 2 if heavy else 1
    else:
        cost = 3 * heavy or (3 if terrain.has(there, "ferry") else 1)
    return cost + (terrain.along(here, there, "ford") and not terrain.along(here, there, "bridge"))


def _controls(terrain, source, hex):
    return (
        distance(source, hex) == 1
        and not _closed_creek(terrain, source, hex)
        and not terrain.has(hex, "ferry")
    )


def in_zone(table, hex, side):
    """Whether the hex is in a zone of this side's enemies."""
    return any(_controls(table.terrain, enemy.at, hex) for enemy in table.on_map(enemy_of(side)))


def _may_stop(table, hex):
    return len(table.stack(hex)) < 2 and not table.terrain.has(hex, "ferry")


def _marches(table, unit):
    shy = "night" in table.conditions or unit.ineffective

    def steps(here):
        if in_zone(table, here, unit.side):
            return
        for there in table.terrain.around(here):
            cost = step_cost(table.terrain, here, there)
            if (
                cost
                and not table.holds_enemy(there, unit.side)
                and not (shy and in_zone(table, there, unit.side))
            ):
                yield there, cost

    return cheapest(unit.at, 6, steps)


def reach(table, unit, phase="movement"):
    """The MP to each other hex where the unit may end a move."""
    return {hex: mp for hex, mp in _marches(table, unit).items() if hex != unit.at and _may_stop(table, hex)}


def exits(table, unit):
    """Where a battle lets units off any edge for 1 MP, the hexes from which this one may leave."""
    edge = {hex for hex, mp in _marches(table, unit).items() if mp < 6 and len(table.terrain.around(hex)) < 6}
    return {hex for hex in edge if not in_zone(table, hex, unit.side)}


def sees(terrain, a, b):
    groups = between(terrain.size, a, b)
    return not any(all(terrain.has(hex, "forest", "town") for hex in group) for group in groups)


def engage(table):
    """The table as the combat phase begins: each counter notes that it is engaged, and with whom."""
    for a in table.on_map():
        for b in table.on_map(enemy_of(a.side)):
            if _controls(table.terrain, a.at, b.at) and _controls(table.terrain, b.at, a.at):
                table = table.changed({a.id}, "engaged", ("with", b.id))
    return table


def _subsets(items):
    return [set(some) for count in range(len(items) + 1) for some in combinations(items, count)]


def _ready(table, side):
    return [c for c in table.on_map(side) if not c.did & {"fought", "displaced"} and not c.ineffective]


def _fresh(table, hex):
    """The defenders of a hex that add their strength."""
    return [c for c in table.stack(hex) if "retreated" not in c.did]


def _conceivable(table, side):
    """Every (attackers, hexes), obligations aside."""
    ready = _ready(table, side)
    guns = [c for c in ready if c.type == "artillery" and not c.did & {"engaged", "stack fired"}]
    targets = {
        c.at
        for c in table.on_map(enemy_of(side))
        if _fresh(table, c.at) and not any("fought" in other.did for other in _fresh(table, c.at))
    }
    engaged = {
        c.at: {hex for hex in targets if any(("with", foe.id) in c.did for foe in _fresh(table, hex))}
        for c in ready
        if "engaged" in c.did
    }
    groups = [{hex} for hex in targets] + [some for near in engaged.values() for some in _subsets(near)]
    for hexes in {frozenset(group) for group in groups if group}:
        near = [
            g.id for g in guns if any(distance(g.at, h) <= 3 and sees(table.terrain, g.at, h) for h in hexes)
        ]
        for stacks in _subsets([at for at, foes in engaged.items() if hexes <= foes]):
            troops = {c.id for c in ready if c.at in stacks and "engaged" in c.did}
            for firing in _subsets(near):
                if troops or (firing and len(hexes) == 1):
                    yield frozenset(troops | firing), hexes


def _fought(table, ids, hexes):
    batteries = {table[id].at for id in ids if "engaged" not in table[id].did}
    table = table.changed({c.id for c in table.on_map() if c.at in batteries}, "stack fired")
    return table.changed({c.id for c in table.on_map() if c.at in hexes} | ids, "fought")


def _owing(table, side):
    """The hexes that must still attack or be attacked."""
    owing = _ready(table, side) + [c for c in table.on_map(enemy_of(side)) if "fought" not in c.did]
    return {c.at for c in owing if "engaged" in c.did}


@cache
def _fewest_unmet(table, side):
    """The fewest obligations that any series of battles leaves, results aside."""
    owing = _owing(table, side)
    fewest = len(owing)
    for ids, hexes in _conceivable(table, side):
        if fewest and hexes & owing:
            fewest = min(fewest, _fewest_unmet(_fought(table, ids, hexes), side))
    return fewest


def battles(table, side):
    """Every legal (attackers, hexes)."""
    fewest = _fewest_unmet(table, side)
    return {b for b in _conceivable(table, side) if _fewest_unmet(_fought(table, *b), side) == fewest}


def may_end_combat(table, side):
    return _fewest_unmet(table, side) == len(_owing(table, side))


def column(table, ids, hexes):
    attack = sum(table[id].strength for id in ids)
    doubled = {hex for hex in hexes if table.terrain.has(hex, "rough", "town")}
    defense = sum(c.strength * (2 if hex in doubled else 1) for hex in hexes for c in _fresh(table, hex))
    return f"{min(6, attack // defense)}:1" if attack >= defense else f"1:{min(5, -(-defense // attack))}"


def results(heading):
    return RESULTS[heading]


def aftermath(table, ids, hexes, result):
    """Every table that the players' choices can lead to."""
    troops = frozenset(id for id in ids if "engaged" in table[id].did)
    defenders = frozenset(c.id for hex in hexes for c in table.stack(hex))
    attacker_won = result in ("DE", "DR", "EX")
    winners, losers = (troops, defenders) if attacker_won else (defenders, troops)
    ground = {table[id].at for id in losers}
    table = _fought(table, ids, hexes)
    if result == "AR" and "attack_effectiveness" in table.conditions:
        table = table.changed(troops, ineffective=True)
    if result == "EX":
        owed = sum(table[id].strength for id in defenders)
        found = _exchanges(table.changed(defenders, at=None), troops, owed)
    else:
        found = _retreats(table, losers) if result in ("AR", "DR") else {table.changed(losers, at=None)}
    return found | {
        t.changed({id}, at=hex)
        for t in found
        for id in winners
        for hex in ground
        if t[id].at and not t.stack(hex) and not (t[id].ineffective and in_zone(t, hex, t[id].side))
    }


def _exchanges(table, ids, owed):
    if owed <= 0 or not ids:
        return {table}
    return {
        t
        for id in ids
        for t in _exchanges(table.changed({id}, at=None), ids - {id}, owed - table[id].strength)
    }


@cache
def _retreats(table, ids):
    if not ids:
        return frozenset({table})
    found = set()
    for id in ids:
        for after in _chains(table, id, {table[id].at}) or {table.changed({id}, at=None)}:
            found |= _retreats(after, ids - {id})
    return frozenset(found)


def _chains(table, id, chain):
    """Every table after this unit's retreat, and the displacements that it sets off, have ended well."""
    unit, terrain = table[id], table.terrain
    open = [
        hex
        for hex in terrain.around(unit.at)
        if hex not in chain
        and step_cost(terrain, unit.at, hex)
        and not terrain.has(hex, "ferry")
        and not table.holds_enemy(hex, unit.side)
        and not in_zone(table, hex, unit.side)
    ]
    if roomy := [hex for hex in open if _may_stop(table, hex)]:
        return {table.changed({id}, "retreated", at=hex) for hex in roomy}
    found = set()
    for hex in open:
        for friend in table.stack(hex):
            pushed = table.changed({id}, "retreated", at=hex).changed({friend.id}, "displaced")
            found |= _chains(pushed, friend.id, chain | {hex})
    return found


def withdrawals(table, side):
    """Every table that the end of this side's combat phase can lead to."""
    stayed = [c for c in table.on_map(side) if "engaged" in c.did and "retreated" not in c.did]
    caught = [c for c in stayed if c.ineffective and in_zone(table, c.at, side)]
    return _retreats(table, frozenset(c.id for c in caught))
