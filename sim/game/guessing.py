"""A whole world that fits what one side knows, for agents that look ahead under fog."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import count

import numpy as np

from sim.board import Board
from sim.game.dice import GUESSING, die
from sim.game.production import new_unit
from sim.position import fog
from sim.position.state import OFF_MAP, State
from sim.rules.survey import fitted
from sim.scenario.scenario import NOBODY

Pick = Callable[[Sequence[int]], int]


def guess_world(known: State, seed: int) -> State:
    """Unexplored hexes copy explored ones, and each enemy is supposed as strong as the viewer."""
    side, counter = known.viewer, count()
    assert side is not None

    def pick(choices: Sequence[int]) -> int:
        return choices[die(seed, GUESSING, next(counter), len(choices)) - 1]

    state = known.copy()
    state.viewer = None
    state.scenario = replace(known.scenario, board=_guess_board(known, side, pick))
    state.terrain = state.scenario.terrain_on(state.turn)
    state.knowledge = [
        fog.Knowledge(knowledge.explored, knowledge.control)
        if knowledge
        else fog.Knowledge.blank(len(state.control))
        for knowledge in known.knowledge
    ]
    state.index = {
        id: unit
        for id, unit in state.index.items()
        if state.at[unit] != OFF_MAP or state.units[unit].side == side
    }
    for enemy in range(len(state.forces)):
        if enemy != side and enemy not in state.out:
            _guess_holdings(state, side, enemy, pick)
            _guess_units(state, side, enemy, pick)
            fog.look(state, enemy, fog.cells_seen(state, enemy))
    state.forget()
    return state


def _guess_board(known: State, side: int, pick: Pick) -> Board:
    """Each unexplored hex takes after a neighbour nearer the known world, or now and then any known hex."""
    board, terrain, grid = fog.known_board(known), known.terrain, known.terrain.grid
    explored = known.knowledge[side].explored
    seen = np.flatnonzero(explored).tolist()
    if not seen:
        return fitted(board, known.scenario.rules)
    model, holdings = np.arange(grid.size), terrain.holdings
    plain = [cell for cell in seen if not holdings[cell]] or seen
    done, frontier = set(seen), list(seen)
    for cell in frontier:
        for _, near in terrain.neighbours(cell):
            if near not in done:
                done.add(near)
                frontier.append(near)
                fresh = pick(range(4)) == 0
                model[near] = pick(seen) if fresh else pick(plain) if holdings[model[cell]] else model[cell]
    return replace(
        board,
        terrain={name: grid.by_position(grid.by_cell(layer)[model]) for name, layer in board.terrain.items()},
        numbers={name: grid.by_position(grid.by_cell(layer)[model]) for name, layer in board.numbers.items()},
    )


def _guess_holdings(state: State, side: int, enemy: int, pick: Pick) -> None:
    hidden = state.terrain.holdings & ~state.knowledge[side].explored & (state.controllers() == NOBODY)
    free = np.flatnonzero(hidden).tolist()
    wanted = max(len(fog.holdings_of(state, side)), 1) - len(fog.holdings_of(state, enemy))
    for _ in range(min(wanted, len(free))):
        cell = pick(free)
        free.remove(cell)
        state.control[cell] = enemy


def _guess_units(state: State, side: int, enemy: int, pick: Pick) -> None:
    terrain, in_sight = state.terrain, fog.cells_seen(state, side)
    for own in state.forces[side][len(state.forces[enemy]) :]:
        open_steps = terrain.open_steps("move", state.profile[own].words)
        grid = terrain.grid
        enterable = np.logical_or.reduce(
            [grid.from_neighbour(open_steps >> grid.opposite(d) & 1 == 1, d) for d in range(grid.directions)]
        )
        free = enterable & ~terrain.holdings & (state.holding_sides() == NOBODY)
        cells = [cell for cell in np.flatnonzero(free).tolist() if cell not in in_sight]
        if cells:
            cell = pick(cells)
            state.put(state.recruit(new_unit(state, enemy, state.units[own].type, cell)), cell)
