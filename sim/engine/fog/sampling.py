"""A whole world that fits what one side knows, for agents that look ahead under fog."""

from dataclasses import replace
from hashlib import shake_128
from types import MappingProxyType
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sim.board import Board
from sim.engine.arrival import enterable
from sim.engine.dice import GUESSING
from sim.engine.fog.redaction import known_board
from sim.engine.fog.sight import cells_seen, look, sight_of
from sim.engine.overlays.control import holdings_of
from sim.engine.procedures.production import buildable, new_unit
from sim.engine.state.aspects import ANYTHING
from sim.engine.state.columns import OFF_MAP
from sim.engine.state.position import Position
from sim.engine.state.state import State
from sim.engine.state.works import set_work, work_in_hand
from sim.rules.survey import fitted
from sim.scenario.scenario import NOBODY

_LIKE_A_NEIGHBOUR = 3 / 4


class _Lots:
    """Random numbers that are the same on every machine and release."""

    def __init__(self, seed: int) -> None:
        self._seed, self._drawn = seed, 0

    def shares(self, count: int) -> NDArray[np.float64]:
        """Each at least 0 and less than 1."""
        self._drawn += 1
        stream = shake_128(f"{self._seed:x} {GUESSING} {self._drawn}".encode())
        shares: NDArray[np.float64] = np.frombuffer(stream.digest(4 * count), "<u4") / 2**32
        return shares

    def picks(self, choices: NDArray[Any], count: int) -> NDArray[Any]:
        picked: NDArray[Any] = choices[(self.shares(count) * len(choices)).astype(np.intp)]
        return picked

    def cell(self, *layers: NDArray[np.bool_]) -> int | None:
        """One from the first layer that has any."""
        return next((int(self.picks(np.flatnonzero(layer), 1)[0]) for layer in layers if layer.any()), None)


def guess_world(known: Position, seed: int) -> Position:
    """Unexplored hexes copy explored ones, and each enemy is supposed as strong as the viewer."""
    side, lots = known.viewer, _Lots(seed)
    assert side is not None
    state = State.of(known)
    state.viewer = None
    state.scenario = replace(
        known.scenario,
        board=_guess_board(known, side, lots),
        source={},
        control=known.first_control,
        building={},
    )
    state.set_terrain(state.scenario.terrain_on(state.turn, state.settings))
    state.knowledge = tuple(replace(knowledge, veiled={}) for knowledge in known.knowledge)
    state.index = MappingProxyType({id: u for id, u in state.index.items() if state.units[u].side == side})
    enemies = [enemy for enemy in range(len(state.forces)) if enemy != side and not state.is_out[enemy]]
    for enemy in enemies:
        _renumber(state, enemy)
    unseen = state.terrain.present & ~sight_of(state, side)
    for enemy in enemies:
        _guess_holdings(state, side, enemy, unseen, lots)
        _guess_production(state, side, enemy, lots)
        _guess_units(state, side, enemy, unseen, lots)
    for enemy in enemies:
        look(state, enemy, cells_seen(state, enemy))
    state.changed(ANYTHING)
    return state


def _renumber(state: State, enemy: int) -> None:
    """Units in sight get new numbers, as the old ones tell in which order they were built."""
    for old in state.forces[enemy]:
        if state.task:  # a pending decision names units by number
            state.index = MappingProxyType({**state.index, state.units[old].id: old})
            continue
        new, cell = state.recruit([state.units[old]]), state.at[old]
        state.set_profile(new, state.profile[old])
        state.damage[new], state.isolated[new] = state.damage[old], state.isolated[old]
        state.put(old, OFF_MAP)
        state.put(new, cell)


def _guess_board(known: Position, side: int, lots: _Lots) -> Board:
    board, grid = known_board(known), known.terrain.grid
    regions = {name: np.zeros(grid.shape, bool) for name in known.scenario.neutral} | dict(board.regions)
    if not known.knowledge[side].explored.any():
        return fitted(replace(board, regions=regions), known.scenario.rules)
    models = _models(known, side, lots)
    return replace(
        board,
        terrain={
            name: grid.by_position(grid.by_cell(layer)[models]) for name, layer in board.terrain.items()
        },
        numbers={
            name: grid.by_position(grid.by_cell(layer)[models]) for name, layer in board.numbers.items()
        },
        regions=regions,
    )


def _models(known: Position, side: int, lots: _Lots) -> NDArray[np.intp]:
    """`[cell]` to the explored hex that it takes after: a neighbour's nearer the known world, or any."""
    terrain, explored = known.terrain, known.knowledge[side].explored
    size, holdings, offsets = terrain.grid.size, terrain.holdings, np.array(terrain.grid.offsets)
    ring, plain = np.flatnonzero(explored), np.flatnonzero(explored & ~holdings)
    models = np.where(explored, np.arange(size), lots.picks(ring, size))
    no_holding = lots.picks(plain if len(plain) else ring, size)
    copies, waiting = lots.shares(size) < _LIKE_A_NEIGHBOUR, terrain.present & ~explored
    while len(ring):
        ring = ring[lots.shares(len(ring)).argsort(kind="stable")]
        near = (ring[:, None] + offsets).ravel()
        fresh = np.flatnonzero(waiting[near])
        cells, first = np.unique(near[fresh], return_index=True)
        copied = models[ring[fresh[first] // len(offsets)]]
        copied = np.where(holdings[copied], no_holding[cells], copied)
        models[cells] = np.where(copies[cells], copied, models[cells])
        waiting[cells], ring = False, cells
    return models


def _guess_holdings(state: State, side: int, enemy: int, unseen: NDArray[np.bool_], lots: _Lots) -> None:
    unexplored = ~state.knowledge[side].explored
    for _ in range(max(len(holdings_of(state, side)), 1) - len(holdings_of(state, enemy))):
        free = state.terrain.holdings & unseen & (state.controllers() == NOBODY)
        first_one = not holdings_of(state, enemy)  # else it may be out of the game already
        if (cell := lots.cell(free & unexplored, free & first_one)) is not None:
            state.set_control([cell], enemy)


def _guess_production(state: State, side: int, enemy: int, lots: _Lots) -> None:
    building = work_in_hand(state)
    own = [building[cell] for cell in holdings_of(state, side) if cell in building]
    for cell in holdings_of(state, enemy):
        if possible := [work for work in own if work[0] in buildable(state, cell)]:
            set_work(state, cell, *possible[int(lots.shares(1)[0] * len(possible))])


def _guess_units(state: State, side: int, enemy: int, unseen: NDArray[np.bool_], lots: _Lots) -> None:
    unexplored, hiding_places = ~state.knowledge[side].explored, unseen & ~state.terrain.holdings
    for own in state.forces[side][len(state.forces[enemy]) :]:
        free = hiding_places & enterable(state.terrain, state.profile[own].words)
        free &= state.holding_sides() == NOBODY
        if (cell := lots.cell(free & unexplored, free)) is not None:
            state.put(state.recruit([new_unit(state, enemy, state.units[own].type, batch=cell)]), cell)
