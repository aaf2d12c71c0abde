"""Seeded random worlds under fog, and others that differ only in what red cannot know."""

import random
import warnings
from copy import deepcopy

import sim
from tests.empire.fields import AIR, LAND, RULES, SEA, SIDES, at

COLUMNS, ROWS = 13, 8
LABELS = [at(column, row) for column in range(1, COLUMNS + 1) for row in range(1, ROWS + 1)]
_SQUARES = ["water"] * 6 + ["clear"] * 4 + ["rough", "river", "forest", "mountain", "city", "city"]


def random_world(seed):
    """Each label's square, place name, region, level, owner, production and units. Red starts in the west."""
    dice = random.Random(seed)
    sides = list(SIDES.values())[: 2 + seed % 3]
    return {
        "grid": ["square", "flat", "square", "pointy"][seed % 4],
        "sides": sides,
        "squares": {
            label: _square(dice, label, sides if int(label[:2]) <= 4 else sides[1:]) for label in LABELS
        },
    }


def _square(dice, label, sides, terrain=None):
    terrain, tag = terrain or dice.choice(_SQUARES), f"{label}-{dice.randrange(10**6)}"
    square = {"terrain": terrain, "region": dice.choice([None] * 9 + [f"shire-{tag}"]), "units": []}
    side = dice.choice(sides[:1] * 2 + sides)
    if terrain == "city":
        square |= {"place": f"Town {tag}", "level": dice.randint(1, 8), "owner": dice.choice([side, None])}
    return square | _contents(dice, square, side, tag)


def _contents(dice, square, side, tag):
    if square["terrain"] == "city":
        types = dice.choices(LAND + AIR + SEA, k=dice.randrange(3)) if square["owner"] else []
    else:
        types = dice.choices((SEA if square["terrain"] == "water" else LAND * 2) + AIR, k=dice.random() < 0.3)
        types += _cargo(dice, types[0]) if types else []
    units = [
        {
            "id": f"{side}-{tag}-{number}",
            "side": side,
            "type": type,
            "damage": dice.randrange(2) * (type in SEA),
        }
        for number, type in enumerate(types)
    ]
    return {"units": units, "building": dice.choice([None, *LAND]) if square.get("owner") else None}


def _cargo(dice, type):
    return {"transport": ["infantry"], "carrier": ["fighter"]}.get(type, []) * dice.randrange(4)


def load(world, seed=0):
    squares = world["squares"]

    def given(key):
        return {label: square[key] for label, square in squares.items() if square.get(key)}

    def grouped(key):
        return {
            name: [label for label, its in given(key).items() if its == name] for name in given(key).values()
        }

    board = {"grid": world["grid"], "columns": COLUMNS, "rows": ROWS, "hexes": grouped("terrain")}
    board |= {"regions": grouped("region"), "numbers": {"production": given("level")}}
    board |= {"places": {name: label for label, name in given("place").items()}}
    units = [unit | {"at": label} for label, square in squares.items() for unit in square["units"]]
    random.Random(world.get("shuffle", 0)).shuffle(
        others := [unit for unit in units if unit["side"] != "red"]
    )
    scenario = {
        "format": 1, "name": "World", "rules": RULES, "sides": world["sides"], "turns": 30, "map": board,
        "units": others + [unit for unit in units if unit["side"] == "red"],
        "control": grouped("owner"), "building": {} if "level" in world else given("building"),
        "conditions": {"fog": world.get("fog", True), "level": world.get("level", "advanced")},
        "victory": {"each": {"city": 1}, "losses": 1, "last_standing": True},
    }  # fmt: skip
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        return sim.load(scenario, seed=seed)


def played(world, seed, decisions):
    game, dice = load(world, seed), random.Random(seed)
    while game.decisions < decisions and not game.over:
        game.apply(dice.choice(game.legal_actions()))
    return game


def disguised(world, seed, explored, watched, seen, empty=frozenset()):
    """The world with other unexplored squares, and other units and orders wherever red cannot tell.

    `watched` are the labels in red's sight, `seen` the ids it sees, and `empty` where no submarine lurks.
    """
    dice, world = random.Random(f"disguise {seed}"), deepcopy(world) | {"shuffle": seed + 1}
    enemies = world["sides"][1:]
    for label, square in world["squares"].items():
        tag, units = f"{label}-{dice.randrange(10**6)}", square["units"]
        if label not in explored:
            world["squares"][label] = _square(dice, label, enemies)
        elif square["terrain"] == "city":
            if square["owner"] in enemies:
                square |= _contents(dice, square, square["owner"], tag)
        elif units and units[0]["id"] in seen:
            if (ship := units[0])["side"] != "red":
                cargo = enumerate(_cargo(dice, ship["type"]))
                units[1:] = [{"id": f"{tag}-{n}", "side": ship["side"], "type": type} for n, type in cargo]
        elif label not in watched:
            square |= _contents(dice, square, dice.choice(enemies), tag)
        elif square["terrain"] == "water" and label not in empty:
            square["units"] = [{"id": tag, "side": enemies[0], "type": "submarine"}] * dice.randrange(2)
    return world
