"""A scenario small enough to play hundreds of times."""

import csv
import json

import tomli_w

from sim.agents.playing import DICE_SEEDS
from sim.study.plan import game_seed


def skirmish(sides=("red", "blue"), **changes):
    starts = ["0101", "0404", "0104", "0401"]
    return {
        "format": 1,
        "name": "Skirmish",
        "rules": "war-of-the-suns",
        "sides": list(sides),
        "turns": 2,
        "map": {"grid": "flat", "columns": 4, "rows": 4, "hexes": {"town": ["0202", "0303"]}},
        "units": [
            {"id": f"u{number}", "side": side, "type": "infantry", "strength": 4, "move": 3, "at": at}
            for number, (side, at) in enumerate(zip(sides, starts, strict=False), 1)
        ],
        "victory": {"objectives": {"0202": 1, "0303": 2}, "losses": "1/3"},
        **changes,
    }


def saved(document, path):
    path.write_text(tomli_w.dumps(document), encoding="utf-8")
    return str(path)


def rows_of(path):
    with path.open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file) if path.suffix == ".csv" else map(json.loads, file))


def agent_seed(game, side=0, sides=2):
    """The seed that a side's agent gets in a game of a batch with seed 0."""
    return game_seed(0, game - 1) // DICE_SEEDS * sides + side
