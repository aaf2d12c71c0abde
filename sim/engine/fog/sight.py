"""What each side has explored, and what it sees."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace

import numpy as np
from numpy.typing import NDArray

from sim.board.board import Layer
from sim.engine.overlays.control import holdings_of
from sim.engine.state.aspects import PROGRESS, RULES, units_of
from sim.engine.state.columns import ASHORE
from sim.engine.state.position import Position
from sim.engine.state.state import State
from sim.paths.surroundings import surroundings
from sim.rules.facts import GARRISON
from sim.rules.terrain import Terrain
from sim.scenario.scenario import NOBODY


@dataclass(frozen=True)
class Knowledge:
    """A side's explored cells, and who controlled each when last seen. Replaced, never modified."""

    explored: Layer
    control: NDArray[np.int8]
    veiled: dict[Terrain, Terrain] = field(default_factory=dict)

    @classmethod
    def blank(cls, cells: int) -> "Knowledge":
        return cls(np.zeros(cells, bool), np.full(cells, NOBODY, np.int8))


def in_sight(state: Position, cell: int, sight: int) -> frozenset[int]:
    return state.cached(RULES, ("sight", cell, sight), _within, state.terrain, cell, sight)


def _within(terrain: Terrain, cell: int, steps: int) -> frozenset[int]:
    found = frontier = {cell}
    for _ in range(steps):
        frontier = {neighbour for here in frontier for _, neighbour in terrain.neighbours(here)} - found
        found = found | frontier
    return frozenset(found)


def sight_of(state: Position, side: int, only: Sequence[str] | None = None) -> Layer:
    """`[cell]`: what a side's units and holdings see, or `only` those with such words. Cargo sees nothing."""
    on = units_of(side) | state.control_of(state.terrain.holdings)
    return state.cached(
        on, ("sight of", side, only if only is None else tuple(only)), _sight_of, state, side, only
    )


def _sight_of(state: Position, side: int, only: Sequence[str] | None) -> Layer:
    at, carrier, units, profile = state.at, state.carrier, state.units, state.profile
    lookouts = [unit for unit in state.forces[side] if carrier[unit] == ASHORE]
    if only is not None:
        lookouts = [unit for unit in lookouts if not profile[unit].words.isdisjoint(only)]
    cells, sights = [at[unit] for unit in lookouts], [units[unit].kind.sight for unit in lookouts]
    if (holdings := state.scenario.rules.data.holdings) and (only is None or GARRISON in only):
        cells += holdings_of(state, side)
        sights += [holdings.sight] * (len(cells) - len(sights))
    return surroundings(state.terrain.grid, state.terrain.present, cells, sights)


def cells_seen(state: Position, side: int) -> list[int]:
    cells: list[int] = np.flatnonzero(sight_of(state, side)).tolist()
    return cells


def units_seen(state: Position, side: int) -> set[int]:
    """Enemy units in sight. Cargo and what a holding shelters are never seen."""
    fog, at = state.scenario.rules.data.fog, state.at
    assert fog
    watched, sheltered = sight_of(state, side).data, state.terrain.holdings.data
    enemies = [force for other, force in enumerate(state.forces) if other != side]
    cells = {at[unit] for force in enemies for unit in force if watched[at[unit]]}
    seen = {unit for cell in cells if not sheltered[cell] for unit in state.defenders(cell, side)}
    for stealth in fog.stealth:
        if stealthy := [unit for unit in seen if not state.profile[unit].words.isdisjoint(stealth.unit)]:
            searched = sight_of(state, side, stealth.seen_by)
            seen -= {unit for unit in stealthy if not searched[state.at[unit]]}
    return seen


def look(state: State, side: int, cells: Collection[int]) -> list[int]:
    """Explore cells and note who controls them. Returns those not explored before."""
    knowledge = state.knowledge[side]
    explored, known, control = knowledge.explored.data, knowledge.control.data, state.control
    if new := sorted([cell for cell in cells if not explored[cell]]):
        knowledge = Knowledge(knowledge.explored.copy(), knowledge.control)
        knowledge.explored[new] = True
    if changed := [cell for cell in cells if known[cell] != control[cell]]:
        knowledge = replace(knowledge, control=knowledge.control.copy())
        knowledge.control[changed] = state.controllers()[changed]
    state.knowledge = (*state.knowledge[:side], knowledge, *state.knowledge[side + 1 :])
    state.changed(PROGRESS)
    return new
