"""The fewest turns in which units can march somewhere, by an exact search over turns."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import count

from sim.movement.reach import destinations
from sim.position.state import OFF_MAP, State


def cleared(opening: State, units: Iterable[int]) -> State:
    """A private copy, with these units off the map and nothing hidden."""
    state = opening.copy()
    state.knowledge = []
    for unit in units:
        state.at[unit] = OFF_MAP
        state.profile[unit] = state.scenario.profiles.of(state.units[unit])
    state.recount_all()
    return state


def onward(state: State, unit: int, cell: int) -> list[int]:
    """Where a unit that is off the map could end a turn that it began in `cell`."""
    state.at[unit] = cell
    cells: list[int] = destinations(state, state.units[unit].side, [unit]).cells.tolist()
    state.at[unit] = OFF_MAP
    return cells


def unopposed_turns(opening: State, side: int, goals: Collection[int]) -> dict[int, int]:
    """The first turn on which any of a side's units that take hexes could march into each goal, with
    the map to itself. Goals that none could reach before the game ends are left out."""
    scenario = opening.scenario
    state = cleared(opening, range(len(opening.units)))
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
            reached.update(onward(state, units[0], cell))
        yield reached
