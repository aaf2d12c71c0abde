"""What each side has explored and sees, and the state as it knows it."""

from array import array
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sim.board import Board
from sim.board.board import Layer
from sim.position.state import ASHORE, OFF_MAP, State
from sim.rules.facts import GARRISON, Words
from sim.rules.matching import walk
from sim.rules.rows import Row
from sim.rules.rules import Rules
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

    def find() -> Layer:
        found = np.zeros(grid.size, bool)
        for direction, offset in enumerate(grid.offsets):
            found[np.flatnonzero(steps & 1 << direction) + offset] = True
        return found

    return terrain.compiled(("enterable", id(steps)), find)


def holdings_of(state: State, side: int) -> list[int]:
    terrain = state.terrain
    cells: list[int] = terrain.compiled("holding cells", lambda: np.flatnonzero(terrain.holdings).tolist())
    return [cell for cell in cells if state.control[cell] == side]


def sight_of(state: State, side: int, only: Sequence[str] | None = None) -> Layer:
    """`[cell]`: what a side's units and holdings see, or `only` those with such words. Cargo sees nothing."""
    lookouts: dict[int, list[int]] = {}
    at, carrier, units = state.at, state.carrier, state.units
    for unit in state.forces[side]:
        if carrier[unit] == ASHORE and (only is None or not state.profile[unit].words.isdisjoint(only)):
            lookouts.setdefault(units[unit].kind.sight, []).append(at[unit])
    if (holdings := state.scenario.rules.data.holdings) and (only is None or GARRISON in only):
        lookouts.setdefault(holdings.sight, []).extend(holdings_of(state, side))
    seen, offsets = np.zeros(len(state.control), bool), np.array(state.terrain.grid.offsets)
    for sight in range(max(lookouts, default=0), -1, -1):  # the keenest set out first
        seen[lookouts.get(sight, [])] = True
        if sight:
            seen[seen.nonzero()[0][:, None] + offsets] = True
            seen &= state.terrain.present
    return seen


def cells_seen(state: State, side: int) -> list[int]:
    cells: list[int] = np.flatnonzero(sight_of(state, side)).tolist()
    return cells


def units_seen(state: State, side: int) -> set[int]:
    """Enemy units in sight. Cargo and what a holding shelters are never seen."""
    fog, holders = state.scenario.rules.data.fog, state.holding_sides()
    assert fog
    watched = sight_of(state, side) & (holders != NOBODY) & (holders != side) & ~state.terrain.holdings
    seen = {unit for cell in watched.nonzero()[0].tolist() for unit in state.defenders(cell, side)}
    for stealth in fog.stealth:
        if stealthy := [unit for unit in seen if not state.profile[unit].words.isdisjoint(stealth.unit)]:
            searched = sight_of(state, side, stealth.seen_by)
            seen -= {unit for unit in stealthy if not searched[state.at[unit]]}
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
    known = state.copy()
    known.viewer = side
    if state.terrain not in knowledge.veiled:
        knowledge.veiled[state.terrain] = _veiled_terrain(state, knowledge.explored)
    known.terrain = knowledge.veiled[state.terrain]
    known.control = array("b", knowledge.control.tobytes())
    known.first_control = knowledge.control
    _hide_enemies(known, side, units_seen(state, side))
    known.waiting = tuple(unit for unit in state.waiting if state.units[unit].side == side)
    known.building = {cell: work for cell, work in state.building.items() if state.control[cell] == side}
    known.aims = {unit: cell for unit, cell in state.aims.items() if state.units[unit].side == side}
    if side != state.phasing:
        known.moved, known.fought, known.attacked_hexes, known.tallies = set(), set(), set(), {}
        known.breakthroughs = ()
        if not state.tasks:  # any other phase would tell that the enemy has, say, an idle holding
            known.phase = "movement"
    known.forget()
    return known


def _hide_enemies(known: State, side: int, seen: set[int]) -> None:
    """Those seen are listed by where they stand, as their numbers tell in which order they were built."""
    enemies = [other for other in range(len(known.forces)) if other != side]
    units = np.array([unit for enemy in enemies for unit in known.forces[enemy]], np.intp)
    at, carrier = np.frombuffer(known.at, np.intc), np.frombuffer(known.carrier, np.intc)
    np.frombuffer(known.spent, np.intc)[units] = np.frombuffer(known.flown, np.intc)[units] = 0
    shown = np.zeros(len(known.control), bool)
    shown[at[[*known.forces[side], *seen]]] = True
    sharing = shown[at[units]]
    _clear_hexes(known, at[units[~sharing]])
    at[units[~sharing]], carrier[units] = OFF_MAP, ASHORE
    for enemy in enemies:
        known.knowledge[enemy], known.losses[enemy] = None, 0
        known.forces[enemy] = tuple(seen.intersection(known.forces[enemy]))
    for unit in set(units[sharing].tolist()) - seen:
        known.put(unit, OFF_MAP)
    for enemy in enemies:
        known.forces[enemy] = tuple(
            sorted(known.forces[enemy], key=lambda u: (known.at[u], known.units[u].id))
        )


def _clear_hexes(state: State, cells: NDArray[np.intc]) -> None:
    """As `put` would for each unit there, but much quicker."""
    state.holding_sides()[cells], np.frombuffer(state.load, np.intc)[cells] = NOBODY, 0
    for cell in set(cells.tolist()):
        del state.stacks[cell]


def _veiled_terrain(state: State, explored: Layer) -> Terrain:
    scenario, terrain = state.scenario, state.terrain
    if not scenario.remembered("derived features matter", _derived_features_matter, scenario.rules):
        return terrain.veiled(explored, scenario.conditions)
    local = [
        (terrain.board.present if change.region is None else change.region, change.conditions)
        for change in scenario.changes_on(state.turn)
    ]
    return Terrain.of(_veiled_board(terrain.board, explored), scenario.catalog, scenario.conditions, local)


def _derived_features_matter(rules: Rules) -> bool:
    """Then they must be derived afresh, from explored hexes alone. What a holding builds is in its sight."""
    rows = [row for place, row in rules.records() if isinstance(row, Row) and place[0] != "production"]
    return any(
        name in rules.data.derived
        for test in walk([test for row in rows for test in row.tests])
        for names in (test.hex, test.origin, test.across)
        for name in names or ()
    )


def known_board(state: State) -> Board:
    """The board on this turn, without what the state's viewer has not explored."""
    terrain, viewer = state.terrain, state.viewer
    if viewer is None:
        return terrain.board
    return terrain.compiled(
        "known board", lambda: _veiled_board(terrain.board, state.knowledge[viewer].explored)
    )


def _veiled_board(board: Board, explored_cells: Layer) -> Board:
    """Even the name of a region, or of a number, is known only once some hex with it is explored."""
    explored = board.grid.by_position(explored_cells)
    sides = np.repeat(explored[..., None], board.grid.directions, axis=2)
    sides &= board.mirrored(sides)

    def found(layers: Any) -> Any:
        return {name: layer * explored for name, layer in layers.items() if layer[explored].any()}

    return replace(
        board,
        terrain={name: layer & explored for name, layer in board.terrain.items()},
        hexsides={name: layer & sides for name, layer in board.hexsides.items()},
        regions=found(board.regions),
        numbers=found(board.numbers),
        places={name: position for name, position in board.places.items() if explored[position]},
        meta={key: value for key, value in board.meta.items() if key == "looks"},
    )
