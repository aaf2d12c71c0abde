"""Python under sim/ names no game, terrain or nation: those live in data files."""

import ast
import re
from pathlib import Path

import sim
from sim.formats.bundled import bundled_names
from sim.formats.rulesetfile import read_rules

NATIONS = r"chin(?:a|ese)|japan\w*|german\w*|soviet\w*|russia\w*|swiss|chiang|kmt|barbarossa|pacific|europe"
ORDINARY = {"clear", "pass", "objective", "damaged", "rough", "water", "sea", "coast", "ferry", "trail"}
# What maps are built or traced from, before the user names the features.
GEOGRAPHY = {
    "lake",
    "river",
    "port",
    "city",
    "waterway",
    "isthmus",
    "road",
    "railroad",
    "town",
    "bridge",
    "ford",
}
PROCEDURES = ("rules", "scenario", "engine", "game", "agents")


def words_of_the_games():
    for name in bundled_names("ruleset"):
        data = read_rules(name).data
        yield from (name, *data.hexes, *data.hexsides, *data.regions, *data.traits)


def any_of(words):
    spellings = "|".join(word.replace("-", "[-_ ]") for word in sorted(words))
    return re.compile(rf"\b(?:{spellings}|{NATIONS})\b")


def code_of(path):
    """Without docstrings and the manual's descriptions of keys, which may give examples."""
    tree = ast.parse(path.read_text(encoding="utf-8"))
    for node in ast.walk(tree):
        is_docstring = isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
        if is_docstring or (isinstance(node, ast.keyword) and node.arg == "description"):
            node.value = ast.Constant("")
    return ast.unparse(tree)


def test_the_engine_names_no_game_terrain_or_nation():
    package, words, found = Path(sim.__file__).parent, set(words_of_the_games()) - ORDINARY, []
    in_procedures, elsewhere = any_of(words), any_of(words - GEOGRAPHY)
    for path in sorted(package.rglob("*.py")):
        name, text = path.relative_to(package), code_of(path).lower().replace("_", " ")
        pattern = in_procedures if name.parts[0] in PROCEDURES else elsewhere
        found += [f"{name}: {word}" for word in pattern.findall(text)]
    assert not found, "; ".join(found)
