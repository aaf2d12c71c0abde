"""Empire Deluxe positions, drawn as rows of letters."""

from copy import deepcopy

import sim
from sim.formats.rulesetfile import read_rules
from tests.positions import position

RULES = "empire-deluxe"
SQUARES = {"~": "water", "r": "rough", "v": "river", "f": "forest", "m": "mountain", "C": "city"}
LETTERS = {name: letter for letter, name in SQUARES.items()} | {"clear": "."}
SIDES = {"r": "red", "b": "blue", "g": "green", "y": "yellow"}
LAND, AIR = ["infantry", "armor"], ["fighter", "bomber"]
SEA = ["transport", "destroyer", "submarine", "cruiser", "battleship", "carrier"]


def variant(**changes):
    """The ruleset as a table to edit."""
    return deepcopy(dict(read_rules(RULES).document)) | changes


def at(column, row=1):
    return f"{column:02d}{row:02d}"


def counter(text):
    """From "id type hex [damage]", where a hex in the first row may be just its column."""
    id, type, where, *damage = text.split()
    record = {"id": id, "side": SIDES[id[0]], "type": type, "at": where if len(where) > 2 else at(int(where))}
    return record | ({"damage": int(damage[0])} if damage else {})


def field(picture, *units, level="advanced", fog=False, grid="square", rules=RULES, **top):
    """Rows are separated by spaces. `R` and `B` are red's and blue's cities, and `C` a neutral one."""
    rows, hexes, control = picture.split(), {}, {}
    for row, letters in enumerate(rows, 1):
        for column, letter in enumerate(letters, 1):
            if letter in "RB":
                control.setdefault(SIDES[letter.lower()], []).append(at(column, row))
            if letter != ".":
                hexes.setdefault(SQUARES.get(letter, "city"), []).append(at(column, row))
    top = {"turns": 99, "control": control, "conditions": {"level": level, "fog": fog}} | top
    units = [counter(unit) if isinstance(unit, str) else unit for unit in units]
    return position(rules, (len(rows[0]), len(rows)), units, grid=grid, hexes=hexes, **top)


def moving(game, side="red"):
    """The game, at that side's next movement phase or its present one."""
    while (game.phase, game.side) != ("movement", side):
        game.apply(sim.EndPhase())
    return game


def next_turn(game):
    """The game, at red's first decision of the following turn."""
    turn = game.turn
    while game.turn == turn:
        game.apply(sim.EndPhase())
    return game


def home_square(type):
    return "~" if type in SEA else "."


def duel(attacker, defender, square, level="advanced"):
    """Red's `r` in 0101 faces 0201, which holds blue's `b` unless `defender` is None."""
    units = [f"r {attacker} 1"] + [f"b {defender} 2"] * bool(defender)
    return field(home_square(attacker) + LETTERS[square], *units, level=level)


def fought(game, unit, hex, result="attacker wins"):
    """A copy of the game after an attack that ended so, and its events."""
    for seed in range(2000):
        twin = game.copy(seed=seed)
        events = twin.apply(sim.Attack([unit], hex))
        if events[0]["result"] == result:
            return twin, events
    raise AssertionError(f"no seed gives {result}")
