"""Random positions of the two games, as a referee's table and as a game."""

import warnings

import sim

from .referees.table import Counter, Table, Terrain, labels, neighbours


def _scatter(rng, things, shares):
    """Each feature on about its share of the things, or on none, or on twice as many."""
    chances = {feature: share * rng.choice([0, 1, 1, 2]) for feature, share in shares.items()}
    return {name: {thing for thing in things if rng.random() < chance} for name, chance in chances.items()}


def _hexsides(size):
    return [(a, b) for a in labels(size) for b in neighbours(size, a) if a < b]


def _conditions(rng, **chances):
    return frozenset(name for name, chance in chances.items() if rng.random() < chance)


def moscow_table(rng):
    size = rng.randint(3, 7), rng.randint(4, 7)
    everywhere = labels(size)
    shares = {"forest": 0.25, "city": 0.15, "major-city": 0.15, "fortification": 0.2}
    hexes = _scatter(rng, everywhere, shares)
    hexes["capital"] = {rng.choice(everywhere)}
    hexes["major-city"] |= hexes["capital"]
    hexsides = _scatter(rng, _hexsides(size), {"river": 0.25, "railroad": 0.35})
    home = {"red": everywhere[: size[1]], "blue": everywhere[-size[1] :]}
    nations = dict(zip("rb", rng.sample(["german", "soviet"], 2), strict=True))
    counters = []
    for n, hex in enumerate(rng.sample(everywhere, rng.randint(3, min(12, len(everywhere) // 2)))):
        side, full = "rb"[n % 2], rng.choice([2, 3, 4, 5, 6, 7, 8, 9, 12, 16])
        lost = n > 1 and rng.random() < 0.15
        counter = Counter(
            id=f"{side}{n}",
            type=rng.choice(["infantry", "armor"]),
            full=full,
            reduced=rng.choice([full // 2, rng.randint(1, full - 1)]),
            move=rng.choice([1, 2, 3, 4, 4, 6]),
            nation=nations[side],
            at=None if lost else hex,
            turned=not lost and rng.random() < 0.3,
            arrives=rng.choice([None, None, 1, 2]) if lost else None,
        )
        counters.append(counter)
    return Table(
        Terrain(size, hexes, hexsides, home), tuple(counters), _conditions(rng, mud=0.3, declare_battles=0.3)
    )


def blue_and_gray_table(rng):
    size = rng.randint(2, 6), rng.randint(3, 6)
    everywhere = labels(size)
    shares = {"forest": 0.15, "rough": 0.15, "town": 0.06, "river": 0.05, "ferry": 0.05}
    hexes = _scatter(rng, everywhere[2:], shares)
    hexes["river"] -= hexes["ferry"]
    hexsides = _scatter(rng, _hexsides(size), {"road": 0.12, "trail": 0.12, "creek": 0.15})
    hexsides |= _scatter(rng, sorted(hexsides["creek"]), {"bridge": 0.2, "ford": 0.2})
    conditions = _conditions(rng, night=0.1, attack_effectiveness=0.4)
    dry = [hex for hex in everywhere if hex not in hexes["river"]]
    # Half of the maps have a front, behind which stacks crowd each other.
    held = rng.sample(dry, rng.randint(2, min(len(dry), 9)))
    held, fronted, counters = sorted(held), rng.random() < 0.5, []
    for n, hex in enumerate(held):
        side = "rb"[2 * n >= len(held)] if fronted else "rb"[n % 2]
        for _ in range(rng.choice([1, 2, 2] if fronted else [1, 1, 2])):
            counter = Counter(
                id=f"{side}{len(counters)}",
                type=rng.choice(["infantry", "infantry", "cavalry", "artillery", "artillery"]),
                full=rng.randint(1, 8),
                at=hex,
                ineffective="attack_effectiveness" in conditions and rng.random() < 0.15,
            )
            counters.append(counter)
    return Table(Terrain(size, hexes, hexsides), tuple(counters[:12]), conditions)


def _record(counter):
    record = {
        "id": counter.id,
        "side": counter.side,
        "type": counter.type,
        "strength": counter.full,
        "reduced": counter.reduced,
        "move": counter.move,
        "at": "anywhere" if counter.arrives else counter.at,
        "arrives": counter.arrives,
        "eliminated": not (counter.at or counter.arrives),
        "damage": int(counter.turned),
        "traits": counter.nation and [counter.nation],
        "status": counter.ineffective and ["ineffective"],
    }
    return {key: value for key, value in record.items() if value}


def load(rules, table, **keys):
    terrain = table.terrain
    board = {
        "grid": "flat",
        "shifted": "even",
        "columns": terrain.size[0],
        "rows": terrain.size[1],
        "regions": {"anywhere": labels(terrain.size)},
        "hexes": {name: sorted(hexes) for name, hexes in terrain.hexes.items()},
        "hexsides": {name: sorted(map("-".join, pairs)) for name, pairs in terrain.hexsides.items()},
    }
    scenario = {
        "rules": rules,
        "sides": ["red", "blue"],
        "turns": 3,
        "map": board,
        "conditions": dict.fromkeys(sorted(table.conditions), True),
        "supply": {side: {"unlimited": hexes} for side, hexes in terrain.home.items()},
        "units": list(map(_record, table.counters)),
    }
    with warnings.catch_warnings(action="ignore", category=sim.InputWarning):  # random maps are odd ones
        return sim.load(scenario | keys, seed=0)
