"""Which planes an environment has, and which of them a compact observation sends."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from sim.board import Board
from sim.core.errors import InputError
from sim.core.hints import unknown
from sim.envs.picks import Picks, buildable_types, is_generated, meta_names
from sim.scenario.scenario import Scenario

PLANES, COMPACT = OBSERVATIONS = ("planes", "compact")
_MAP_PLANES = ("explored", "objective", "own:control", "enemy:control", "own:supply", "enemy:zone")
_UNIT_FACTS = ("units", "strength", "defense", "move", "damage", "unsupplied")
_OWN_FACTS = ("moved", "fought", "fuel-used")


def squashed(amount: Any, typical: float = 1) -> Any:
    """0 for nothing, ½ for a typical amount, and never 1: no stack is too deep to tell from a deeper one."""
    return amount / (amount + typical)


def as_bytes(values: Any) -> Any:
    """255ths, rounded up, so that only nothing is 0."""
    return np.ceil(np.multiply(values, 255.0)).astype(np.uint8)


def check_observation(observation: object) -> None:
    if not isinstance(observation, str) or observation not in OBSERVATIONS:
        raise InputError.of(unknown("observation", observation, OBSERVATIONS))


def ground_layers(board: Board) -> Iterator[tuple[str, Any]]:
    yield "on-map", board.present
    for name, layer in board.terrain.items():
        yield f"terrain:{name}", layer
    for name, sides in board.hexsides.items():
        for direction, way in enumerate(board.grid.compass):
            yield f"hexside:{name}:{way}", sides[..., direction]
    for name, numbers in board.numbers.items():
        yield f"number:{name}", squashed(np.maximum(numbers, 0), max(int(numbers.max()), 1))


class Layout:
    """It depends on the scenario alone. `names` are the planes sent, and `fills` hold one value each."""

    def __init__(self, scenario: Scenario, observation: str) -> None:
        check_observation(observation)
        self.scenario, self.compact, self.picks = scenario, observation == COMPACT, Picks(scenario)
        data, built = scenario.rules.data, buildable_types(scenario)
        listed = data.types if is_generated(scenario) else {unit.type for unit in scenario.units}
        types = [f"type:{type}" for type in dict.fromkeys([*sorted(listed), *built])]
        public = (*_UNIT_FACTS, *types, *(f"status:{status}" for status in data.statuses))
        self.facts = (*public, *_OWN_FACTS)
        self.ground = _ground_names(scenario)
        self.settings = {
            f"condition:{name}:{str(value).lower()}": (name, value)
            for act in scenario.rules.acts
            for name, value in act.effect.set.items()
        }
        selected = [f"selected:{fact}" for fact in self.facts]
        standing = [
            *(f"verb:{verb}" for verb in self.picks.aimed_verbs),
            *dict.fromkeys(f"phase:{phase.name}" for phase in data.phases),
            *(f"side:{side}" for side in scenario.sides),
            "phasing", "turn", "lead", "reinforcements",
            *["replacements"] * bool(data.replacements),
            *self.settings,
        ]  # fmt: skip
        self.every = (
            *self.ground,
            *_MAP_PLANES,
            *(f"own:{fact}" for fact in self.facts),
            *selected,
            *(f"enemy:{fact}" for fact in public),
            *(f"building:{type}" for type in built),
            "battle:hex", "battle:strength", "selected:hex",
            *["battle:picked"] * data.combat.part_of_stack,
            *["battle:declared"] * (data.combat.declared is not None),
            *standing,
        )  # fmt: skip
        self.fills, self.static = (*selected, *standing), _static_names(scenario, self.ground)
        left_out = {*self.fills, *self.static} if self.compact else _compact_only(scenario, self.ground)
        self.names = tuple(name for name in self.every if name not in left_out)
        self.shape = (len(self.names), *scenario.board.grid.shape)
        self.dtype: Any = np.uint8 if self.compact else np.float32

    def encoded(self, values: Any) -> Any:
        return as_bytes(values) if self.compact else values

    def static_planes(self, scenario: Scenario) -> NDArray[Any]:
        """Read-only, and of the same type as the planes that are sent."""
        layers = dict(ground_layers(scenario.board), explored=scenario.board.present)
        planes = np.zeros((len(self.static), *self.shape[1:]), self.dtype)
        for plane, name in zip(planes, self.static, strict=True):
            plane[:] = self.encoded(layers.get(name, 0))
        planes.flags.writeable = False
        return planes

    def observation_space(self) -> spaces.Dict:
        mask = spaces.Box(0, 1, (len(self.picks.names),), np.int8)
        if not self.compact:
            return spaces.Dict(observation=spaces.Box(0, 1, self.shape, np.float32), action_mask=mask)
        vector = spaces.Box(0, 1, (len(self.fills),), np.float32)
        return spaces.Dict(
            observation=spaces.Box(0, 255, self.shape, np.uint8), vector=vector, action_mask=mask
        )

    def action_space(self) -> "spaces.Discrete[np.int64]":
        return spaces.Discrete(len(self.picks.names))

    def misfit(self, scenario: Scenario) -> str | None:
        """Why another scenario cannot be shown and played in these spaces."""
        if scenario is self.scenario:
            return None
        other = Layout(scenario, PLANES)
        if scenario.sides != self.scenario.sides:
            return f"its sides are {', '.join(scenario.sides)}, not {', '.join(self.scenario.sides)}"
        if list(other.picks.hexes) != list(self.picks.hexes) or not np.array_equal(
            other.picks.cells, self.picks.cells
        ):
            return "its map has other hexes"
        for noun, needed, known in (
            ("pick", other.picks.verbs, self.picks.verbs),
            ("plane", other.every, self.every),
        ):
            for name in needed:
                if name not in known:
                    return f"it needs the {noun} {name!r}"
        if self.compact:
            planes = zip(self.static, *map(self.static_planes, (self.scenario, scenario)), strict=True)
            for name, ours, theirs in planes:
                if not np.array_equal(ours, theirs) or (name in other.every and name not in other.static):
                    return f"its {name!r} differs, and compact observations do not send that plane"
        return None


def _changing_terrain(scenario: Scenario) -> set[str]:
    return {name for change in scenario.changes for name in change.features}


def _ground_names(scenario: Scenario) -> tuple[str, ...]:
    board, data = scenario.board, scenario.rules.data
    terrain, hexsides = {*board.terrain, *_changing_terrain(scenario)}, {*board.hexsides}
    if is_generated(scenario):
        terrain, hexsides = {*terrain, *data.hexes}, {*hexsides, *data.hexsides}
    return (
        "on-map",
        *(f"terrain:{name}" for name in sorted(terrain)),
        *(f"hexside:{name}:{way}" for name in sorted(hexsides) for way in board.grid.compass),
        *(f"number:{name}" for name in sorted(board.numbers)),
    )


def _compact_only(scenario: Scenario, ground: tuple[str, ...]) -> set[str]:
    """So that a map can gain a feature, and policies that were trained without it still fit."""
    listed = meta_names(scenario, "compact_only", "hexside:ford")
    return {name for name in ground if name in listed or name.rpartition(":")[0] in listed}


def _static_names(scenario: Scenario, ground: tuple[str, ...]) -> tuple[str, ...]:
    """Under fog the map is learnt in play, and to hand it over at the start would give it away."""
    if scenario.fog or is_generated(scenario):
        return ("on-map",)
    changing = {f"terrain:{name}" for name in _changing_terrain(scenario)}
    return (*(name for name in ground if name not in changing), "explored")
