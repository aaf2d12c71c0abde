"""The fewest turns in which units can march somewhere, by exact searches over turns."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import count

from sim.movement.reach import destinations
from sim.position.state import OFF_MAP, State

Leg = tuple[int, int]
"""Where a unit ends a turn, and a bit for each goal that it has been to."""


def _cleared(opening: State, units: Iterable[int]) -> State:
    """A private copy, with these units off the map and nothing hidden."""
    state = opening.copy()
    state.knowledge = []
    for unit in units:
        state.at[unit] = OFF_MAP
        state.profile[unit] = state.scenario.profiles.of(state.units[unit])
    state.recount_all()
    return state


def _onward(state: State, unit: int, cell: int) -> list[int]:
    """Where a unit that is off the map could end a turn that it began in `cell`."""
    state.at[unit] = cell
    cells: list[int] = destinations(state, state.units[unit].side, [unit]).cells.tolist()
    state.at[unit] = OFF_MAP
    return cells


def unopposed_turns(opening: State, side: int, goals: Collection[int]) -> dict[int, int]:
    """The first turn on which any of a side's units that take hexes could march into each goal, with
    the map to itself. Goals that none could reach before the game ends are left out."""
    scenario = opening.scenario
    state = _cleared(opening, range(len(opening.units)))
    state.neutral = frozenset()
    state.controllers()[:] = side
    kinds: dict[object, list[int]] = {}
    for unit, counter in enumerate(state.units):
        if counter.side == side and _takes_hexes(state, unit):
            kinds.setdefault((state.profile[unit], counter.move), []).append(unit)
    marches = [_spread(state, units) for units in kinds.values()]
    found: dict[int, int] = {}
    for turn in range(1, scenario.turns + 1):
        if len(found) == len(goals):
            break
        state.terrain = scenario.terrain_on(turn)
        state.forget()
        for march in marches:
            found = dict.fromkeys(next(march).intersection(goals), turn) | found
    return found


def _takes_hexes(state: State, unit: int) -> bool:
    holdings, profile = state.scenario.rules.data.holdings, state.profile[unit]
    return profile.takes_control or (holdings is not None and not profile.words.isdisjoint(holdings.taken_by))


def _spread(state: State, units: Sequence[int]) -> Iterator[set[int]]:
    """Turn after turn, every cell that any of some like units could have got to."""
    reached: set[int] = set()
    searched: set[int] = set()
    terrain = None
    for turn in count(1):
        for unit in units:
            deployment = state.scenario.deployments[unit]
            if (deployment.arrives or 1) == turn:
                reached.update(deployment.cells)
        if terrain is not state.terrain:
            terrain, searched = state.terrain, set()
        for cell in reached - searched:
            searched.add(cell)
            reached.update(_onward(state, units[0], cell))
        yield reached


def quickest_visits(opening: State, goals: Sequence[int]) -> list[list[int]] | None:
    """Where each of the first side's units should end each turn, to visit all the goals between them in
    the fewest turns; None if the game is too short. Exact if entering a goal ends a move, the enemy and
    the terrain stand still, and no friend is ever in another's way."""
    units = opening.forces[0]
    state = _cleared(opening, units)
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
                moves[cell] = _onward(state, unit, cell)
            for end in moves[cell]:
                leg = (end, visited | bits.get(end, 0))
                if leg not in seen:
                    seen.add(leg)
                    frontier[leg] = [*way, end]
                    ways.setdefault(leg[1], frontier[leg])
        yield ways
