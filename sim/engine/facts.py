"""The one place where a position is turned into the facts that rows test."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from sim.board.board import Layer
from sim.engine.state.aspects import ANYTHING, PHASE
from sim.engine.state.columns import NONE
from sim.engine.state.position import Position
from sim.rules.catalog import NO_STEP
from sim.rules.facts import NOWHERE, PROBED, Crossing, Exact, HexFacts, Probe, Situation, Words
from sim.rules.matching import ABOUT_THE_UNIT, Match, matches
from sim.scenario.units import Profile

Answer = Layer | bool
"""For each cell, or for all alike."""
ANSWERS: dict[str, Callable[[Position, Any, int, int], Answer]] = {}
"""By a probe's key: from its value, the side and the unit. `probes.py` fills it, since answers need facts."""


def step_kind(state: Position, origin: int, cell: int) -> int:
    """The kind of step from a hex to its neighbour; NO_STEP if they are not neighbours."""
    direction = state.terrain.grid.direction_of.get(cell - origin)
    return (
        NO_STEP if direction is None or origin < 0 else int(state.terrain.step_kinds.item(origin, direction))
    )


def battleground(state: Position, origin: int, cell: int) -> int:
    """As `Catalog.battlegrounds`; or, for an attack that makes no step, a negative number for the hex."""
    direction = state.terrain.grid.direction_of.get(cell - origin)
    found = 0 if direction is None or origin < 0 else state.terrain.battlegrounds.item(origin, direction)
    return found or ~state.terrain.hex_kind_view[cell]


def facts_of(
    state: Position,
    cell: int,
    who: Profile | Words = frozenset(),
    origin: int = NONE,
    *,
    unit: int = NONE,
    side: int = NONE,
    enemy: Words | None = None,
    attackers: Sequence[tuple[Situation, Exact]] = (),
    firing: bool = False,
) -> Situation:
    """A hex, or the step into it from `origin`, for a kind of unit (and which `unit`) or for some words.

    A step against an `enemy` is an attack, in which the unit stays at `origin`; fire crosses no hexside.
    """
    hex = state.terrain.facts(cell) if cell != NONE else state.cached(PHASE, "everywhere", _everywhere, state)
    left, crossing, bearing, profile = NOWHERE, _NO_CROSSING, None, who if isinstance(who, Profile) else None
    if origin != NONE:
        kind, catalog = NO_STEP if firing else step_kind(state, origin, cell), state.scenario.catalog
        left = state.terrain.facts(origin)
        crossing = catalog.crossings[catalog.steps[kind][1]] if kind else Crossing(within=origin == cell)
        if kind and enemy is not None:
            grid = state.terrain.grid
            bearing = grid.direction_of[cell - origin] * 360 // grid.directions
    side = profile.side if profile else state.phasing if side == NONE else side
    words = who.words if isinstance(who, Profile) else who | state.scenario.profiles.side_words[side]
    probe = partial(_probe, state, side, unit, origin, cell, origin != NONE and enemy is not None)
    controlled, isolated = (
        cell != NONE and state.control[cell] == side,
        0 if unit == NONE else state.isolated[unit],
    )
    values = state.scenario.profiles.side_values[side]
    return Situation(
        words,
        hex,
        left,
        crossing,
        controlled,
        enemy or frozenset(),
        values,
        attackers,
        isolated,
        probe,
        bearing,
    )


_NO_CROSSING = Crossing()


def _everywhere(state: Position) -> HexFacts:
    conditions = dict(state.scenario.conditions)
    for change in state.scenario.changes_on(state.turn):
        conditions |= change.conditions if change.region is None else {}
    return HexFacts(conditions=conditions | state.settings)


def unit_facts(state: Position, unit: int, cell: int = NONE) -> Situation:
    """A unit where it stands, or in another hex."""
    return facts_of(state, state.at[unit] if cell == NONE else cell, state.profile[unit], unit=unit)


def passing(state: Position, tests: Sequence[Match], units: Iterable[int]) -> list[int]:
    return [unit for unit in units if matches(tests, unit_facts(state, unit))] if tests else list(units)


def answer(state: Position, probe: Probe, side: int, unit: int) -> Answer:
    key = (probe.word, side, unit if probe.key in ABOUT_THE_UNIT else NONE)
    return state.cached(ANYTHING, key, ANSWERS[probe.key], state, probe.value, side, unit)


def _probe(
    state: Position, side: int, unit: int, origin: int, cell: int, attacking: bool, probe: Probe
) -> bool:
    if probe.key == "range":
        return origin != NONE and bool(probe.value.contain(state.terrain.grid.distance(origin, cell), None))
    found = answer(state, probe, side, unit)
    return (
        found
        if isinstance(found, bool)
        else bool(found[origin if attacking or probe.key == "from_zone" else cell])
    )


class Marks(NamedTuple):
    """The probes that hold for a unit, as words for compiled rows: everywhere, and in some hexes only."""

    fixed: Words
    varying: tuple[tuple[Probe, Layer], ...] = ()

    @classmethod
    def of(cls, state: Position, probes: Sequence[Probe], side: int, unit: int = NONE) -> "Marks":
        answers = [(probe, answer(state, probe, side, unit)) for probe in probes]
        fixed = [probe.word for probe, found in answers if found is True]
        varying = [(probe, found) for probe, found in answers if not isinstance(found, bool) and found.any()]
        return cls(frozenset([PROBED, *fixed] if probes else ()), tuple(varying))

    def on_step(self, here: int, there: int) -> Words:
        return self.fixed.union(
            p.word for p, cells in self.varying if cells[here if p.key == "from_zone" else there]
        )

    def compose(
        self, shape: tuple[int, ...], spread: Callable[[Probe, Layer], Any], compiled: Callable[[Words], Any]
    ) -> Any:
        """An array that has, at each place, what is `compiled` for the marks that hold there."""
        cases = np.zeros(shape, np.int64)
        for bit, (probe, cells) in enumerate(self.varying):
            cases |= spread(probe, cells).astype(np.int64) << bit
        found = compiled(self.fixed)
        for case in np.unique(cases).tolist():
            words = self.fixed.union(
                probe.word for bit, (probe, _) in enumerate(self.varying) if case >> bit & 1
            )
            found = np.where(cases == case, compiled(words), found) if case else found
        return found
