"""Counters, and what the rules make of them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from sim.core.numbers import simplest
from sim.rules.catalog import Catalog
from sim.rules.facts import LIMITED_SUPPLY, UNSUPPLIED, Exact, Level, Value, Words, side_word
from sim.rules.rules import words_tested
from sim.rules.vocabulary import UnitType
from sim.scenario.schema import UnitTable

NO_ZONE = -1


@dataclass(frozen=True, slots=True)
class Unit:
    """What is printed on a counter."""

    id: str
    name: str
    side: int
    type: str
    kind: UnitType
    strength: Exact
    defense: Exact
    move: Exact
    move_ticks: int
    traits: frozenset[str]
    strengths: tuple[Exact, ...]  # by the damage that it has taken
    defenses: tuple[Exact, ...]
    formation: str = ""

    @classmethod
    def of(
        cls, id: str, side: int, type: str, kind: UnitType, ticks_per_point: int, row: UnitTable | None = None
    ) -> "Unit":
        """A unit with its type's factors, except those that its row in the scenario gives."""

        def printed(*keys: str) -> Any:
            values = (getattr(source, key, None) for key in keys for source in (row, kind))
            return next((value for value in values if value is not None), None)

        def by_damage(full: Fraction, reduced: list[Fraction] | None) -> tuple[Exact, ...]:
            sides = [full, *(reduced or ())]
            count = max(kind.hits, 1 + row.damage if row else 0)  # a file may give more than the rules deal
            return tuple([simplest(sides[min(damage, len(sides) - 1)]) for damage in range(count)])

        if row and row.reduced and len(row.reduced) > 1:
            kind = kind.model_copy(update={"hits": 1 + len(row.reduced)})
        strengths = by_damage(printed("strength"), printed("reduced"))
        defenses = by_damage(printed("defense", "strength"), printed("reduced_defense", "reduced"))
        move, traits = simplest(printed("move")), frozenset(row.traits if row else ())
        name, formation = (row.name, row.formation) if row else ("", "")
        ticks = int(move * ticks_per_point)
        return cls(
            id,
            name,
            side,
            type,
            kind,
            strengths[0],
            defenses[0],
            move,
            ticks,
            traits,
            strengths,
            defenses,
            formation,
        )

    @property
    def reduced(self) -> Exact | None:
        return self.strengths[1] if self.strengths[1:2] not in ((), (self.strength,)) else None


@dataclass(frozen=True, slots=True)
class Deployment:
    """Where and when a unit starts. Only a reinforcement has a choice of hexes."""

    cells: tuple[int, ...]
    arrives: int | None = None
    statuses: frozenset[str] = frozenset()
    isolated: int = 0
    damage: int = 0
    eliminated: bool = False


@dataclass(frozen=True)
class Passage:
    """Units with the same passage are stopped by the same units and hexes."""

    based: bool
    minds_straits: bool
    minds_zones: bool
    boards: str | None  # its type, if some other type carries it


class Profile:
    """The part that units with the same side and words play. Compared by identity."""

    def __init__(self, profiles: "Profiles", side: int, type: str, words: Words) -> None:
        catalog = profiles.catalog
        data = catalog.rules.data

        def is_one_of(names: Sequence[str] | None) -> bool:
            return names is None or not words.isdisjoint(names)

        self.number = len(profiles.known)
        self.side = side
        self.type = type
        self.words = words
        self.combat_words = words & catalog.rules.combat_words
        self.values = profiles.side_values[side]
        self.statuses = frozenset(words.intersection(data.statuses))
        self.fleeting = frozenset(
            name for name in self.statuses if data.statuses[name].until is None or data.statuses[name].assault
        )
        self.assault = next(
            filter(None, (data.statuses[name].assault for name in sorted(self.statuses))), None
        )
        self.pool = (
            next((row.pool for row in data.basing.limits if row.pool in words), None) if data.basing else None
        )
        self.holds = not (self.assault or self.pool)
        self.size = 0 if self.pool else data.types[type].size
        self.is_carrier = bool(data.types[type].capacity)
        self.has_range = data.types[type].range is not None
        self.has_minimum_move = data.minimum_move is not None
        self.takes_control = self.holds and is_one_of(data.movement.takes_control)
        self.needs_supply = data.supply is not None and is_one_of(data.supply.needed_by)
        self.supply: Level = (
            "none" if UNSUPPLIED in words else "limited" if LIMITED_SUPPLY in words else "full"
        )
        self.exploiting = data.exploitation is not None and data.exploitation.status in words
        exerts_zone = data.zones is not None and self.holds and is_one_of(data.zones.exerted_by)
        self.zone_class = profiles.zone_class(side, words) if exerts_zone else NO_ZONE
        self.minds_zones = (
            data.zones is not None and not self.pool and words.isdisjoint(data.zones.ignored_by)
        )
        carried = any(type in carrier.carries for carrier in data.types.values()) and data.cargo is not None
        minds_straits = data.straits is not None and is_one_of(data.straits.units)
        self.layer = profiles.layer(
            Passage(self.pool is not None, minds_straits, self.minds_zones, type if carried else None)
        )
        self.cost_class = None if catalog.has_whole_steps else catalog.cost_class(words)
        self.allowances: dict[tuple[int, int], int] = {}


class Profiles:
    """One `Profile` for each side and set of words, and the classes that they fall into."""

    def __init__(self, catalog: Catalog, side_values: Sequence[Mapping[str, Value]]) -> None:
        self.catalog = catalog
        self.side_values = side_values
        self.side_words = [
            frozenset(side_word(name) for name, value in values.items() if value is True)
            for values in side_values
        ]
        self.zone_classes: list[tuple[int, Words]] = []
        self.layers: list[Passage] = []
        self._zone_words = words_tested(catalog.rules.bans["zone"].rows)
        self.known: dict[tuple[int, str, Words], Profile] = {}
        self.of_side: list[list[Profile]] = [[] for _ in side_values]

    def of(self, unit: Unit, passing: Words = frozenset()) -> Profile:
        lasting = self.catalog.rules.type_words(unit.type) | unit.traits | self.side_words[unit.side]
        return self._get(unit.side, unit.type, lasting | passing)

    def changed(self, profile: Profile, gain: Words = frozenset(), lose: Words = frozenset()) -> Profile:
        return self._get(profile.side, profile.type, (profile.words - lose) | gain)

    def zone_class(self, side: int, words: Words) -> int:
        key = (side, words & self._zone_words)
        if key not in self.zone_classes:
            self.zone_classes.append(key)
        return self.zone_classes.index(key)

    def layer(self, passage: Passage) -> int:
        if passage not in self.layers:
            self.layers.append(passage)
        return self.layers.index(passage)

    def _get(self, side: int, type: str, words: Words) -> Profile:
        profile = self.known.get((side, type, words))
        if profile is None:
            profile = self.known[side, type, words] = Profile(self, side, type, words)
            self.of_side[side].append(profile)
        return profile
