"""Everything about a game that play does not change."""

import pickle
from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from fractions import Fraction
from functools import cache, cached_property, lru_cache
from math import lcm
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sim.board import Board
from sim.board.board import Layer
from sim.core.numbers import simplest
from sim.core.report import Report
from sim.core.shelf import Shelf
from sim.rules.building import build_rules
from sim.rules.catalog import Catalog
from sim.rules.facts import Exact, Value
from sim.rules.rules import Rules
from sim.rules.terrain import Terrain
from sim.scenario.schema import Term, Win
from sim.scenario.units import Deployment, Profiles, Unit

NOBODY = -1
_COMPILED = ("rules", "catalog", "profiles")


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
    terms: Sequence[Term] = ()
    wins: Sequence[Win] = ()
    by_points: bool = True
    levels: Mapping[str, Exact] = field(default_factory=dict)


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
    opens: tuple[int, int] = (0, 0)  # a side, and a phase
    colours: Mapping[str, str] = field(default_factory=dict)
    _terrains: dict[Hashable, Terrain] = field(default_factory=dict, init=False)
    shelf: Shelf = field(default_factory=Shelf, init=False)  # answers that depend on the rules alone

    def __repr__(self) -> str:
        return f"<Scenario {self.name!r}>"

    def __deepcopy__(self, memo: object) -> "Scenario":
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        return _rebuilt, (self._recipe,)

    @cached_property
    def _recipe(self) -> bytes:
        """All but what is compiled, so that another process compiles a scenario only once."""
        plain = {f.name: getattr(self, f.name) for f in fields(self) if f.init and f.name not in _COMPILED}
        compiled = self.rules.document, self.catalog.ticks_per_point
        return pickle.dumps((plain, *compiled, self.profiles.side_values, self.strength_parts))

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
            or self.moves_by_unit
            or data.movement.friends_block
            or data.movement.in_parts
            or data.cargo is not None
        )

    @cached_property
    def moves_by_unit(self) -> bool:
        """Whether the cost of a step can depend on more of the position than the phase and the enemy's
        zones."""
        return any(
            probe.key not in ("in_zone", "from_zone", "phase", "turn") for probe in self.rules.move_probes
        )

    @cached_property
    def first_neutral(self) -> bytes:
        """`[cell]`: whether it is in a region that is neutral at first."""
        return self.board.cells_in(self.neutral).tobytes()

    @cached_property
    def around(self) -> Callable[[int], tuple[int, ...]]:
        """Gives a cell and the cells beside it, which may be off the map."""
        offsets = (0, *self.board.grid.offsets)
        return cache(lambda cell: tuple([int(cell) + offset for offset in offsets]))

    @cached_property
    def largest_size(self) -> int:
        return max(type.size for type in self.rules.data.types.values())

    @cached_property
    def strength_parts(self) -> int:
        """The parts of a strength point that make every printed strength whole."""
        printed = [
            n for type in self.rules.data.types.values() for n in (type.strength, *(type.reduced or ()))
        ]
        printed += [strength for unit in self.units for strength in unit.strengths]
        return lcm(*(strength.denominator for strength in printed))

    @cached_property
    def work_parts(self) -> int:
        return self.rules.output.denominator()

    def in_strength(self, parts: int) -> Exact:
        return parts if self.strength_parts == 1 else simplest(Fraction(parts, self.strength_parts))

    @cached_property
    def point_parts(self) -> int:
        return self.strength_parts * lcm(*(term.points.denominator for term in self.victory.terms))

    def points(self, ticks: int) -> Fraction:
        return Fraction(ticks, self.catalog.ticks_per_point)

    def ticks(self, points: Exact) -> int:
        return points.numerator * self.catalog.ticks_per_point // points.denominator

    def changes_on(self, turn: int) -> list[Change]:
        return [change for change in self.changes if change.first <= turn <= change.last]

    def terrain_on(self, turn: int, settings: Mapping[str, Value] | None = None) -> Terrain:
        """`settings` are conditions that play has set, which hold everywhere, whatever the calendar says."""
        changes = self.changes_on(turn)
        key = (*map(id, changes), *(settings or {}).items())
        if key not in self._terrains:
            features = dict(self.board.terrain)
            for change in changes:
                features |= {name: features[name] | layer for name, layer in change.features.items()}
            everywhere = self.board.present
            local = [(everywhere if c.region is None else c.region, c.conditions) for c in changes]
            local += [(everywhere, settings)] if settings else []
            board = replace(self.board, terrain=features) if any(c.features for c in changes) else self.board
            self._terrains[key] = Terrain.of(board, self.catalog, self.conditions, local)
        return self._terrains[key]


@lru_cache(maxsize=8)
def _rebuilt(recipe: bytes) -> Scenario:
    plain, document, ticks_per_point, side_values, strength_parts = pickle.loads(
        recipe
    )  # part of a pickle already
    rules = build_rules(document, Report())
    assert rules
    catalog = Catalog(rules, ticks_per_point)
    scenario = Scenario(**plain, rules=rules, catalog=catalog, profiles=Profiles(catalog, side_values))
    scenario.__dict__["strength_parts"] = strength_parts
    return scenario
