"""Small positions, built as scenario dicts and loaded through the public API.

The sides are red, then blue. Most positions are a corridor (one column: 0101, 0102, ...) or a 3x3 field
round 0202, whose neighbours are 0201, 0203, 0102, 0103, 0302 and 0303.
"""

import warnings

import sim


def unit(id, type, factors, at, **more):
    """A unit, red if its id starts with r and blue otherwise. `factors` is "strength-move" or None."""
    record = {"id": id, "side": "red" if id.startswith("r") else "blue", "type": type, "at": at}
    if factors:
        record["strength"], record["move"] = map(int, factors.split("-"))
    return record | more


def foot(id, factors, at, **more):
    return unit(id, "infantry", factors, at, **more)


def box(left, right, top, bottom):
    """The labels of a block of columns and rows."""
    return [label for number in range(left, right + 1) for label in column(top, bottom, number)]


def column(first, last, number=1):
    """The labels down one column, from row `first` to row `last`."""
    return [f"{number:02d}{row:02d}" for row in range(first, last + 1)]


def chain(first, last, number=1):
    """Every hexside down one column, from row `first` to row `last`."""
    return ["-".join(column(first, last, number))]


def named(names, places):
    """Each of the space-separated features at the same places."""
    return {name: list(places) for name in names.split()}


def scenario(
    rules, size, units, *, grid="flat", shifted="even", hexes=None, hexsides=None, regions=None, **top
):
    """A scenario dict. `size` is (columns, rows); `top` holds any other keys of a scenario file."""
    board = {"grid": grid, "columns": size[0], "rows": size[1]}
    if grid != "square":
        board["shifted"] = shifted
    layers = {"hexes": hexes, "hexsides": hexsides, "regions": regions}
    board |= {key: layer for key, layer in layers.items() if layer}
    header = {"format": 1, "name": "Position", "rules": rules, "sides": ["red", "blue"], "turns": 5}
    return header | {"map": board, "units": list(units)} | top


def position(rules, size, units, *, seed=1, **parts):
    """The game of `scenario(...)`, loaded without warnings about what is merely odd."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        return sim.load(scenario(rules, size, units, **parts), seed=seed)


def play_until(game, phase, side="red", turn=None):
    """End phases until `side` stands at `phase` (of `turn`, if given). Returns the events on the way."""
    events = []
    while (game.phase, game.phasing_side) != (phase, side) or turn not in (None, game.turn):
        events += game.apply(sim.EndPhase())
    return events


def lake(number, rows, *gaps):
    """A lake down one column, but for the gaps."""
    return {"lake": [label for label in column(1, rows, number) if label not in gaps]}
