import json
import tomllib
from functools import cache

import pytest
from jsonschema import Draft202012Validator

from sim.check.kinds import KINDS
from sim.cli import main
from sim.formats.bundled import bundled_names, locate
from tests.designer.games import EXAMPLE

ROOT = EXAMPLE.parents[1]
FILES = [
    *((kind, locate(kind, name)) for kind in ("scenario", "ruleset", "map") for name in bundled_names(kind)),
    *(("recipe", path) for path in sorted(ROOT.glob("maps/recipes/*.toml"))),
    ("scenario", EXAMPLE / "eschau.toml"),
    ("ruleset", EXAMPLE / "rules.toml"),
    ("map", EXAMPLE / "map.toml"),
]
SCENARIO = 'rules = "x"\nmap = "y"\nsides = ["a"]\nturns = 1\n'


@cache
def validator(kind):
    return Draft202012Validator(json.loads((ROOT / "schemas" / f"{kind}.json").read_text(encoding="utf-8")))


@pytest.mark.parametrize("kind", KINDS)
def test_the_committed_schema_is_current(kind, capsys):
    assert main(["schema", kind]) == 0
    is_current = json.loads(capsys.readouterr().out) == validator(kind).schema
    assert is_current, f"run: hexsim schema {kind} > schemas/{kind}.json"


@pytest.mark.parametrize(("kind", "path"), FILES, ids=lambda value: getattr(value, "stem", value))
def test_our_files_fit(kind, path):
    validator(kind).validate(tomllib.loads(path.read_text(encoding="utf-8")))


@pytest.mark.parametrize(
    ("kind", "text", "fits"),
    [
        ("ruleset", 'extends = "x"\nmove = [{ id = "a", add = 2 }]\ntable.dice = 2', True),
        ("ruleset", 'types.a = {}\nchart = "a.csv"', True),
        ("ruleset", "", False),
        ("ruleset", "types.a.moves = 1", False),
        ("ruleset", "types.a = {}\nmove = [{ add = 1 }]", False),
        ("ruleset", 'types.a = {}\nban = [{ row = "A", bars = "fly" }]', False),
        ("ruleset", 'types.a = {}\nlooks.hexes.a.fil = "#fff"', False),
        ("map", "columns = 2\nrows = 2", True),
        ("map", 'columns = 2\nrows = 2\ngrid = "round"', False),
        (
            "scenario",
            SCENARIO.replace('"x"', "{ types.a = {} }").replace('"y"', "{ columns = 1, rows = 1 }"),
            True,
        ),
        ("scenario", SCENARIO.replace('"y"', "{ columns = 1 }"), False),
        ("scenario", SCENARIO + 'units = [{ id = "a" }]', False),
        ("legend", 'tiles = { a = "woods", b = [] }', True),
        ("legend", "tiles.a = 3", False),
    ],
)
def test_only_sound_files_fit(kind, text, fits):
    assert validator(kind).is_valid(tomllib.loads("format = 1\n" + text)) == fits
