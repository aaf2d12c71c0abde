"""Small made-up fights, so that the forecast is fitted on more than a few whole campaigns."""

import random
import warnings
from itertools import cycle
from typing import Any

import numpy as np

from sim.agents.planner.distances import commonest, turns_from
from sim.core.errors import InputError, InputWarning
from sim.engine import OFF_MAP, Position
from sim.formats.bundled import bundled_names
from sim.formats.scenariofile import load, whole_document
from sim.game.game import Game
from sim.scenario.scenario import Scenario

_KEPT = ("format", "name", "rules", "map", "sides", "conditions", "side")
_ARMIES, _GOALS, _TURNS = (1, 1, 2, 3, 4, 6, 9), (1, 1, 2, 3, 5), (1, 1, 2, 3, 4, 6, 9)
_SPREADS = (1, 2, 4, 7)  # turns' march from the middle
_LATE, _GUARDED = 0.1, 0.4  # the shares of units that are reinforcements, and of goals with a garrison


def skirmish(opening: Position, seed: int) -> Game | None:
    """Some of a scenario's units round a few new objectives. None if the rules refuse that set-up."""
    scenario, dice = opening.scenario, random.Random(seed)
    takers = [unit for unit, profile in enumerate(opening.profile) if profile.takes_control]
    middle = dice.choice([opening.at[unit] for unit in takers if opening.at[unit] != OFF_MAP])
    is_near = turns_from(opening, [middle], commonest(opening, takers)) <= dice.choice(_SPREADS)
    hexes = [*map(opening.label, np.flatnonzero(is_near).tolist())]
    dice.shuffle(hexes)
    count, turns = dice.choice(_GOALS), dice.choice(_TURNS)
    goals, free = hexes[:count], cycle(hexes[count:] or hexes)
    holders = {goal: dice.choice([*scenario.sides, None]) for goal in goals}
    control = {side: [goal for goal in goals if holders[goal] == side] for side in scenario.sides}
    rows: dict[str, dict[str, Any]] = {row["id"]: row for row in scenario.source["units"]}
    units = []
    for number, side in enumerate(scenario.sides):
        army = [rows[opening.units[unit].id] for unit in takers if opening.units[unit].side == number]
        posts = [goal for goal in control[side] if dice.random() < _GUARDED]
        for row in dice.sample(army, min(dice.choice(_ARMIES), len(army))):
            counter = {key: value for key, value in row.items() if key not in ("arrives", "eliminated")}
            late = {"arrives": dice.randint(2, turns)} if turns > 1 and dice.random() < _LATE else {}
            units.append(counter | late | {"at": posts.pop() if posts else next(free)})
    victory = {"objectives": {goal: dice.randint(1, 5) for goal in goals}}
    document = {key: value for key, value in _portable(scenario).items() if key in _KEPT}
    with warnings.catch_warnings(category=InputWarning, action="ignore"):
        try:
            return load(
                document | {"turns": turns, "units": units, "control": control, "victory": victory}, seed
            )
        except InputError:
            return None


def _portable(scenario: Scenario) -> dict[str, Any]:
    """A dict has no folder, so a scenario's files must go inside it. Bundled rules are read only once."""
    rules = scenario.source["rules"]
    return whole_document(scenario) | ({"rules": rules} if rules in bundled_names("ruleset") else {})
