"""What each side has explored and sees, and the state as it knows it."""

from array import array
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sim.board import Board
from sim.board.board import Layer
from sim.position.state import ASHORE, OFF_MAP, State
from sim.rules.facts import GARRISON, Words
from sim.rules.terrain import Terrain
from sim.scenario.scenario import NOBODY

_GARRISON_WORDS = frozenset({GARRISON})


@dataclass(frozen=True)
class Knowledge:
    """A side's explored cells, and who controlled each when last seen. Replaced, never modified."""

    explored: Layer
    control: NDArray[np.int8]
    veiled: dict[Terrain, Terrain] = field(default_factory=dict)

    @classmethod
    def blank(cls, cells: int) -> "Knowledge":
        return cls(np.zeros(cells, bool), np.full(cells, NOBODY, np.int8))


def in_sight(state: State, cell: int, sight: int) -> frozenset[int]:
    return state.scenario.remembered(("sight", cell, sight), _within, state.terrain, cell, sight)


def _within(terrain: Terrain, cell: int, steps: int) -> frozenset[int]:
    found = frontier = {cell}
    for _ in range(steps):
        frontier = {neighbour for here in frontier for _, neighbour in terrain.neighbours(here)} - found
        found = found | frontier
    return frozenset(found)


def enterable(terrain: Terrain, words: Words) -> Layer:
    """`[cell]`: the hexes that a unit could step into from some neighbour, as far as the terrain is known."""
    grid, steps = terrain.grid, terrain.open_steps("move", words)
    return terrain.compiled(
        ("enterable", id(steps)),
        lambda: np.logical_or.reduce(
            [grid.from_neighbour(steps >> grid.opposite(d) & 1 == 1, d) for d in range(grid.directions)]
        ),
    )


def holdings_of(state: State, side: int) -> list[int]:
    terrain = state.terrain
    cells: list[int] = terrain.compiled("holding cells", lambda: np.flatnonzero(terrain.holdings).tolist())
    return [cell for cell in cells if state.control[cell] == side]


def _lookouts(state: State, side: int) -> list[tuple[frozenset[int], Words]]:
    """What each of a side's units and holdings can see, with its words."""
    found = [
        (in_sight(state, state.at[unit], state.units[unit].kind.sight), state.profile[unit].words)
        for unit in state.forces[side]
    ]
    if holdings := state.scenario.rules.data.holdings:
        found += [
            (in_sight(state, cell, holdings.sight), _GARRISON_WORDS) for cell in holdings_of(state, side)
        ]
    return found


def cells_seen(state: State, side: int) -> frozenset[int]:
    return frozenset().union(*(cells for cells, _ in _lookouts(state, side)))


def units_seen(state: State, side: int) -> set[int]:
    """Enemy units in sight. Cargo and what a holding shelters are never seen."""
    fog, lookouts = state.scenario.rules.data.fog, _lookouts(state, side)
    assert fog
    seen = set()
    for cell in frozenset().union(*(cells for cells, _ in lookouts)).intersection(state.stacks):
        for unit in () if state.terrain.holdings[cell] else state.defenders(cell, side):
            if all(
                any(cell in cells and not words.isdisjoint(stealth.seen_by) for cells, words in lookouts)
                for stealth in fog.stealth
                if not state.profile[unit].words.isdisjoint(stealth.unit)
            ):
                seen.add(unit)
    return seen


def look(state: State, side: int, cells: Iterable[int]) -> list[int]:
    """Explore cells and note who controls them. Returns those not explored before."""
    knowledge: Knowledge = state.knowledge[side]
    seen = np.fromiter(cells, np.intp)
    new: list[int] = sorted(seen[~knowledge.explored[seen]].tolist())
    if new:
        explored = knowledge.explored.copy()
        explored[new] = True
        knowledge = Knowledge(explored, knowledge.control)
    control = state.controllers()[seen]
    if (knowledge.control[seen] != control).any():
        knowledge = replace(knowledge, control=knowledge.control.copy())
        knowledge.control[seen] = control
    state.knowledge[side] = knowledge
    return new


def known_to(state: State, side: int) -> State:
    """The state without what a side cannot know. Do not modify it."""
    if not state.knowledge or state.viewer is not None:
        return state
    known: State | None = state.memo[side].get("known")
    if known is None:
        known = state.memo[side]["known"] = _redact(state, side)
    return known


def _redact(state: State, side: int) -> State:
    knowledge: Knowledge = state.knowledge[side]
    known, seen = state.copy(), units_seen(state, side)
    known.viewer = side
    if state.terrain not in knowledge.veiled:
        knowledge.veiled[state.terrain] = state.terrain.veiled(knowledge.explored, state.scenario.conditions)
    known.terrain = knowledge.veiled[state.terrain]
    known.control = array("b", knowledge.control.tobytes())
    known.first_control = knowledge.control
    for other, force in enumerate(state.forces):
        if other != side:
            known.knowledge[other], known.losses[other] = None, 0
            for unit in force:
                known.spent[unit] = known.flown[unit] = 0
                if unit not in seen:
                    known.at[unit], known.carrier[unit] = OFF_MAP, ASHORE
    known.recount_all()
    known.waiting = tuple(unit for unit in state.waiting if state.units[unit].side == side)
    known.building = {cell: work for cell, work in state.building.items() if state.control[cell] == side}
    if side != state.phasing:
        known.moved, known.fought, known.attacked_hexes, known.tallies = set(), set(), set(), {}
        known.phase = "movement"  # any other would tell that the enemy has an idle holding
    return known


def known_board(state: State) -> Board:
    """The board on this turn, without what the state's viewer has not explored."""
    board = state.terrain.board
    if state.viewer is None:
        return board

    def veil() -> Board:
        explored = board.grid.by_position(state.knowledge[state.viewer or 0].explored)
        sides = np.repeat(explored[..., None], board.grid.directions, axis=2)
        sides &= board.mirrored(sides)

        def masked(layers: Any, mask: Layer = explored) -> Any:
            return {name: layer * mask for name, layer in layers.items()}

        return replace(
            board,
            terrain=masked(board.terrain),
            hexsides=masked(board.hexsides, sides),
            regions=masked(board.regions),
            numbers=masked(board.numbers),
            places={name: position for name, position in board.places.items() if explored[position]},
            meta={key: value for key, value in board.meta.items() if key == "looks"},
        )

    return state.terrain.compiled("known board", veil)
