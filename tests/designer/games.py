"""Small games for trying a ruleset's keys in play. The map is 6 by 5; 0202 touches 0302 and 0303."""

import copy
import tomllib
from pathlib import Path

import pytest

import sim
from sim.formats.rulesetfile import read_rules

EXAMPLE = Path(__file__).resolve().parents[2] / "examples" / "horse-and-musket"
TYPES = """
[types]
infantry = { tags = ["foot"], strength = 4, move = 4 }
cavalry = { tags = ["horse"], strength = 4, move = 6 }
"""
TABLE = """
[table]
columns = ["1:2", "1:1", "2:1", "3:1", "4:1"]
results = { AR = { attacker = { retreat = 1 } }, DR = { defender = { retreat = 1 } } }
[table.rows]
1 = ["AR", "AR", "AR", "AR", "DR"]
2 = ["AR", "AR", "AR", "DR", "DR"]
3 = ["AR", "AR", "DR", "DR", "DR"]
4 = ["AR", "DR", "DR", "DR", "DR"]
5 = ["AR", "DR", "DR", "DR", "DR"]
6 = ["DR", "DR", "DR", "DR", "DR"]
"""


def unit(id, at, type="infantry", **keys):
    """Ids that start with `r` are red's, and the others blue's."""
    return {"id": id, "side": "red" if id[0] == "r" else "blue", "type": type, "at": at, **keys}


def game(rules, *units, hexes=None, hexsides=None, columns=6, rows=5, **keys):
    """`rules` is a path, or a ruleset's text."""
    board = {"columns": columns, "rows": rows, "hexes": hexes or {}, "hexsides": hexsides or {}}
    scenario = {
        "sides": ["red", "blue"],
        "turns": 2,
        "map": board,
        "units": list(units),
        **copy.deepcopy(keys),
    }
    return sim.load(scenario | {"rules": tomllib.loads(rules) if isinstance(rules, str) else rules})


def step(game, id, start, end):
    """The terrain's cost of one step, or None if it is closed."""
    return game.graph(id).get_edge_data(start, end, {}).get("cost")


def write(folder, **files):
    """`rules_toml` is saved as rules.toml, with a first line for `format`. Gives the first file's path."""
    paths = [folder / ".".join(name.rsplit("_", 1)) for name in files]
    for path, text in zip(paths, files.values(), strict=True):
        path.write_text("format = 1\n" * (path.suffix == ".toml") + text, encoding="utf-8")
    return paths[0]


def faults(path):
    """Each fault of a ruleset, as `file:line cause`."""
    with pytest.raises(sim.InputError) as raised:
        read_rules(path)
    return brief(raised.value.problems)


def brief(problems):
    return [f"{Path(problem.file).name}:{problem.line} {problem.cause}" for problem in problems]


def assert_start(found, *starts):
    for start in starts:
        assert any(text.startswith(start) for text in found), (start, found)
    assert len(found) == len(starts), found
