"""The exact search that proves the movement suite's best answers."""

from collections.abc import Iterator, Sequence

from sim.engine.movement.reach import destinations
from sim.engine.state.columns import OFF_MAP
from sim.engine.state.position import Position
from sim.engine.state.state import State

Leg = tuple[int, int]
"""Where a unit ends a turn, and a bit for each goal that it has been to."""


def quickest_visits(opening: Position, goals: Sequence[int]) -> list[list[int]] | None:
    """Where each of the first side's units should end each turn, to visit all the goals between them in
    the fewest turns; None if the game is too short. Exact if entering a goal ends a move, the enemy and
    the terrain stand still, and no friend is ever in another's way."""
    units = opening.forces[0]
    state = State.of(opening)
    for unit in units:
        state.put(unit, OFF_MAP)
    tours = [_tours(state, unit, opening.at[unit], goals) for unit in units]
    for _ in range(opening.scenario.turns):
        shared: dict[int, list[list[int]]] = {0: []}
        for ways in map(next, tours):
            shared = {
                done | more: [*rest, way] for done, rest in shared.items() for more, way in ways.items()
            }
        if best := shared.get(2 ** len(goals) - 1):
            return best
    return None


def _tours(state: State, unit: int, start: int, goals: Sequence[int]) -> Iterator[dict[int, list[int]]]:
    """Turn after turn, a way to have visited each set of goals that the unit could have by then."""
    bits = {cell: 1 << place for place, cell in enumerate(goals)}
    moves: dict[int, list[int]] = {}
    frontier: dict[Leg, list[int]] = {(start, 0): []}
    seen, ways = set(frontier), {0: frontier[start, 0]}
    while True:
        before, frontier = frontier, {}
        for (cell, visited), way in before.items():
            if cell not in moves:
                state.at[unit] = cell
                moves[cell] = destinations(state, 0, [unit]).cells.tolist()
                state.at[unit] = OFF_MAP
            for end in moves[cell]:
                leg = (end, visited | bits.get(end, 0))
                if leg not in seen:
                    seen.add(leg)
                    frontier[leg] = [*way, end]
                    ways.setdefault(leg[1], frontier[leg])
        yield ways
