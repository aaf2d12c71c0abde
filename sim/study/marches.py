"""The fewest turns in which units can march somewhere, by an exact search over turns."""

from collections.abc import Collection, Iterator, Sequence
from itertools import count

from sim.engine import Position, unopposed


def unopposed_turns(opening: Position, side: int, goals: Collection[int]) -> dict[int, int]:
    """The first turn on which any of a side's units that take hexes could march into each goal, with
    the map to itself. Goals that none could reach before the game ends are left out."""
    scenario, kinds = opening.scenario, dict[object, list[int]]()
    for unit, counter in enumerate(opening.units):
        if counter.side == side and _takes_hexes(opening, unit):
            kinds.setdefault((scenario.profiles.of(counter), counter.move), []).append(unit)
    marches = [_spread(opening, units) for units in kinds.values()]
    found: dict[int, int] = {}
    for turn in range(1, scenario.turns + 1):
        if len(found) == len(goals):
            break
        for march in marches:
            found = dict.fromkeys(next(march).intersection(goals), turn) | found
    return found


def _takes_hexes(state: Position, unit: int) -> bool:
    holdings, profile = state.scenario.rules.data.holdings, state.scenario.profiles.of(state.units[unit])
    return profile.takes_control or (holdings is not None and not profile.words.isdisjoint(holdings.taken_by))


def _spread(state: Position, units: Sequence[int]) -> Iterator[set[int]]:
    """Turn after turn, every cell that any of some like units could have got to."""
    reached: set[int] = set()
    searched: set[int] = set()
    terrain = None
    for turn in count(1):
        for unit in units:
            deployment = state.scenario.deployments[unit]
            if (deployment.arrives or 1) == turn:
                reached.update(deployment.cells)
        if terrain is not state.scenario.terrain_on(turn):
            terrain, searched = state.scenario.terrain_on(turn), set()
            onward = unopposed(state, state.units[units[0]].side, turn)
        for cell in reached - searched:
            searched.add(cell)
            reached.update(onward(units[0], cell))
        yield reached
