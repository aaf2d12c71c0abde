"""Where a ride starts, and the hexes from which a unit that has ridden may assault its target."""

from collections.abc import Iterator, Sequence
from itertools import chain

import numpy as np

from sim.core.shelf import Shelf
from sim.engine.combat.attackers import attack_refusals
from sim.engine.movement.offers import Offers, offers_to, work_space
from sim.engine.movement.reach import Ints, search
from sim.engine.overlays.straits import closed_exits
from sim.engine.state.columns import NONE
from sim.engine.state.position import Position
from sim.paths import ride_search
from sim.paths import ride_tables as tables
from sim.rules.procedures import SpecialMove
from sim.scenario.scenario import NOBODY
from sim.scenario.units import Profile


def assaulting(state: Position, unit: int, move: SpecialMove) -> Profile:
    return state.scenario.profiles.changed(state.profile[unit], frozenset({move.assault_status or ""}))


def is_overbooked(state: Position, assaulting: Profile, target: int) -> bool:
    aimed = sum([state.profile[other].size for other, aim in state.aims.items() if aim == target])
    return aimed + assaulting.size > state.terrain.limit_at[target]


def traced(
    state: Position, offers: Offers, row: Sequence[int], start: int, goal: int = NONE
) -> tuple[list[int], Ints]:
    """A ride's cells from `start` to any `goal`, and `[cell]` bits for the steps by which it could go on."""
    work, exits = work_space(state), closed_exits(state, row[tables.UNIT])
    rider = row[tables.SERVICE_NUMBER], row[tables.HOME], exits
    length = ride_search.trace_ride(*offers.lines, state.controllers(), *rider, start, goal, work)
    return work[ride_search.QUEUE, :length].tolist(), work[ride_search.MARKS]


def nearest_start(state: Position, row: Sequence[int], goal: int, origin: int) -> int:
    """For one of an offer's cells: its `origin`, unless the kernel has left that to be found."""
    if origin != NONE:
        return origin
    return next(start for cell, start in _from_every_start(state, row) if cell == goal)


def stagings(
    state: Position, offers: Offers, row: Sequence[int], only: int = NONE
) -> dict[int, tuple[int, int]]:
    """An offer's targets that may be assaulted, each with where the ride starts and where it ends."""
    move = state.scenario.rules.data.special_move[row[tables.MOVE]]
    profile, exits = assaulting(state, row[tables.UNIT], move), Shelf()
    found: dict[int, tuple[int, int]] = {}
    is_beside = move.ride and profile.assault == "adjacent"
    links, wanted = _links(offers, row), row[tables.LAST] - row[tables.FIRST] if only == NONE else 1
    if is_beside and move.march:  # another start may lead to a better side of a target
        links = chain(links, _from_every_start(state, row))
    for target, origin in links:
        if only not in (NONE, target) or target in found:
            continue
        start = nearest_start(state, row, target, origin)
        ways = is_beside and exits.answer(start, traced, state, offers, row, start)
        for cell in _beside(state, profile.side, target, ways[1]) if ways else [target]:
            if not attack_refusals(state, profile, cell, target):
                found[target] = start, cell
                break
        if len(found) == wanted:
            break
    return found


def _beside(state: Position, side: int, target: int, exits: Ints) -> Iterator[int]:
    """The hexes from which a ride could go on into a target; first those that no side controls."""
    opposite, ways, controlled = state.terrain.grid.opposite, exits.data, []
    for direction, cell in state.terrain.neighbours(target):
        if ways[cell] and ways[cell] >> opposite(direction) & 1 and not state.enemy_holds(cell, side):
            if state.control[cell] == NOBODY:
                yield cell
            else:
                controlled.append(cell)
    yield from controlled


def _links(offers: Offers, row: Sequence[int]) -> Iterator[tuple[int, int]]:
    span = slice(row[tables.FIRST], row[tables.LAST])
    return zip(offers.cells[span].tolist(), offers.origins[span].tolist(), strict=True)


def _from_every_start(state: Position, row: Sequence[int]) -> Iterator[tuple[int, int]]:
    """Each of an offer's cells with each start that leads there, the nearest starts first."""
    units, moves = [row[tables.UNIT]], (row[tables.MOVE],)
    marches = search(state, state.profile[units[0]].side, units)
    is_start = offers_to(state, units, moves, False, marches).marks[marches.cells] & ride_search.STARTED
    for place in is_start.nonzero()[0].tolist():
        offers = offers_to(state, units, moves, False, marches._replace(starts=np.array([place, place + 1])))
        for each in offers.of_kind(row[tables.KIND]):
            yield from _links(offers, each)
