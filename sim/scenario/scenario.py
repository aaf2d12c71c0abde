"""Everything about a game that play does not change."""

from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cached_property
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from sim.board import Board
from sim.board.board import Layer
from sim.rules.catalog import Catalog
from sim.rules.facts import Exact, Value
from sim.rules.rules import Rules
from sim.rules.terrain import Terrain
from sim.scenario.units import Deployment, Profiles, Unit

NOBODY = -1
_MOST_REMEMBERED = 30_000
Found = TypeVar("Found")


@dataclass(frozen=True)
class Change:
    first: int
    last: int
    note: str
    conditions: Mapping[str, Value]
    region: Layer | None
    features: Mapping[str, Layer]


@dataclass(frozen=True)
class Sources:
    """The cells that a scenario lists as a side's supply sources."""

    unlimited: Layer
    limited: Layer


@dataclass(frozen=True)
class Victory:
    objectives: Mapping[int, Exact]
    each: Mapping[str, Exact]
    losses: Exact
    bonus: tuple[Exact, ...]
    sudden: Mapping[int, Exact]
    ties: int | None
    last_standing: bool


@dataclass(frozen=True, eq=False, repr=False)
class Scenario:
    """Sides are numbered in order of play, and hexes are cells. `source` is the document as read."""

    name: str
    description: str
    source: Mapping[str, Any]
    rules: Rules
    board: Board
    catalog: Catalog
    profiles: Profiles
    sides: tuple[str, ...]
    turns: int
    conditions: Mapping[str, Value]
    changes: tuple[Change, ...]
    units: tuple[Unit, ...]
    deployments: tuple[Deployment, ...]
    control: NDArray[np.int8]
    sources: tuple[Sources | None, ...]
    neutral: frozenset[str]
    fronts: Mapping[str, Layer]
    building: Mapping[int, str]
    victory: Victory
    _terrains: dict[tuple[int, ...], Terrain] = field(default_factory=dict, init=False)
    _remembered: dict[Hashable, Any] = field(default_factory=dict, init=False)

    def __repr__(self) -> str:
        return f"<Scenario {self.name!r}>"

    @cached_property
    def fog(self) -> bool:
        fog = self.rules.data.fog
        return fog is not None and bool(self.conditions[fog.condition])

    @cached_property
    def friends_matter(self) -> bool:
        """Whether one unit's move can change where its friends may go, stacking aside."""
        data = self.rules.data
        cancel = data.zones is not None and data.zones.movement.friends_cancel
        return (
            self.fog
            or cancel
            or data.movement.friends_block
            or data.movement.in_parts
            or data.cargo is not None
        )

    @cached_property
    def largest_size(self) -> int:
        return max(type.size for type in self.rules.data.types.values())

    def points(self, ticks: int) -> Fraction:
        return Fraction(ticks, self.catalog.ticks_per_point)

    def ticks(self, points: Exact) -> int:
        return int(points * self.catalog.ticks_per_point)

    def changes_on(self, turn: int) -> list[Change]:
        return [change for change in self.changes if change.first <= turn <= change.last]

    def terrain_on(self, turn: int) -> Terrain:
        changes = self.changes_on(turn)
        key = tuple(map(id, changes))
        if key not in self._terrains:
            features = dict(self.board.terrain)
            for change in changes:
                features |= {name: features[name] | layer for name, layer in change.features.items()}
            everywhere = self.board.present
            local = [(everywhere if c.region is None else c.region, c.conditions) for c in changes]
            board = replace(self.board, terrain=features) if any(c.features for c in changes) else self.board
            self._terrains[key] = Terrain.of(board, self.catalog, self.conditions, local)
        return self._terrains[key]

    def remembered(self, key: Hashable, judge: Callable[..., Found], *arguments: Any) -> Found:
        """`judge(*arguments)`, which must depend only on `key` and the rules. Memory use is bounded."""
        try:
            found: Found = self._remembered[key]
        except KeyError:
            if len(self._remembered) >= _MOST_REMEMBERED:
                self._remembered.clear()
            found = self._remembered[key] = judge(*arguments)
        return found
