"""Positions under the rules of the cookbook's recipes, read from the page itself."""

import re
import tomllib
from pathlib import Path

import sim
from tests.positions import scenario, unit

PAGE = (Path(__file__).resolve().parents[2] / "docs" / "cookbook.md").read_text(encoding="utf-8")
_TOML = re.compile(r"^```toml\n(.*?)^```$", re.MULTILINE | re.DOTALL)
_FOR_THE_SCENARIO = "# In the scenario"
_TYPES = {"i": "infantry", "a": "armor", "g": "artillery", "h": "hq", "c": "corps"}

BASE = _TOML.findall(PAGE)[0]
RECIPES = {
    re.sub(r"\W+", "_", title.lower()): _TOML.findall(text)
    for title, text in re.findall(r"^### (.*?)\n(.*?)(?=^##|\Z)", PAGE, re.MULTILINE | re.DOTALL)
}


def counter(text):
    """From "ri2 0101": red infantry. The second letter is its type, and `g` is for guns."""
    if not isinstance(text, str):
        return {key: value for key, value in (counter(text[0]) | text[1]).items() if value is not None}
    id, at = text.split()
    return unit(id, _TYPES[id[1]], None, at)


class Kitchen:
    """One recipe, saved in a folder. Red is the invader, and the map is 7 x 7 unless it is given a size."""

    def __init__(self, name, folder, rules="", set_up=""):
        """With no recipe's `name`, it has the `rules` and the scenario's `set_up` that are given."""
        blocks = RECIPES[name] if name else [rules, f"{_FOR_THE_SCENARIO}\n{set_up}"]
        self.folder = folder
        self.rules = "".join(block for block in blocks if not block.startswith(_FOR_THE_SCENARIO))
        self.set_up = "".join(block for block in blocks if block.startswith(_FOR_THE_SCENARIO))

    def write(self):
        (self.folder / "base.toml").write_text(BASE, encoding="utf-8")
        path = self.folder / "rules.toml"
        path.write_text(f'format = 1\nextends = "base.toml"\n{self.rules}', encoding="utf-8")
        return path

    def __call__(self, *units, size=(7, 7), **parts):
        parts = {"side": {"red": {"invader": True}}} | parts | tomllib.loads(self.set_up)
        return sim.load(scenario(str(self.write()), size, map(counter, units), **parts), seed=1)


def fight(game, attack, result):
    """Make the attack with a die that gives this result, and return the events."""
    for face in range(1, 7):
        events = game.copy().apply(attack, rolls=[face])
        if next(event for event in events if event["event"] == "battle")["result"] == result:
            return game.apply(attack, rolls=[face])
    raise AssertionError(f"no roll gives {result}")


def options(game, kind):
    """The (unit, hex) of each listed action of a kind."""
    return {(action.unit, action.hex) for action in game.legal_actions() if isinstance(action, kind)}


def phases_of(game, turns=1):
    """The (turn, side, phase) of each phase that stands, when nobody does anything."""
    seen = []
    while game.turn <= turns and not game.over:
        seen.append((game.turn, game.phasing_side, game.phase))
        game.apply(sim.EndPhase())
    return seen
