"""Where a unit may go when a battle moves it. With no `battle`, it withdraws to a hex of its side's."""

from collections import defaultdict
from collections.abc import Sequence

from sim.engine.arrival import Way, why_not_enter, why_not_stop
from sim.engine.codes import Code
from sim.engine.state.columns import NONE
from sim.engine.state.position import Position


def retreat_way(battle: int) -> Way:
    return "withdraw" if battle == NONE else "retreat"


def retreat_cells(state: Position, unit: int, battle: int, hexes: int = 1) -> list[int]:
    """The next hexes of a retreat that has `hexes` still to go."""
    near = state.terrain.neighbours(state.at[unit])
    return [cell for _, cell in near if not why_not_retreat(state, unit, cell, battle, hexes)]


def why_not_retreat(state: Position, unit: int, cell: int, battle: int, hexes: int) -> Code | None:
    if code := _why_not_step(state, unit, state.at[unit], cell, battle, hexes):
        return code
    return None if hexes == 1 or _ends(state, unit, cell, battle, hexes - 1) else "dead-end"


def _why_not_step(state: Position, unit: int, here: int, cell: int, battle: int, hexes: int) -> Code | None:
    """Each hex is further from the battle, but an attacker that goes back just one may flank it."""
    way = retreat_way(battle)
    code = why_not_enter(state, unit, here, cell, way) or (
        why_not_stop(state, unit, cell, way) if hexes == 1 else None
    )
    if code or battle == NONE:
        return code
    distance = state.terrain.grid.distance
    flanks = hexes == distance(battle, here) == 1 and state.enemy_holds(battle, state.profile[unit].side)
    return None if flanks or distance(battle, cell) > distance(battle, here) else "no-further"


def _ends(state: Position, unit: int, start: int, battle: int, hexes: int) -> set[int]:
    reached = {start}
    for left in range(hexes, 0, -1):
        reached = {
            cell
            for here in reached
            for _, cell in state.terrain.neighbours(here)
            if not _why_not_step(state, unit, here, cell, battle, left)
        }
    return reached


def stranded_units(state: Position, units: Sequence[int], battle: int, hexes: int) -> set[int]:
    """The units left over if as much strength as can be finds room at the end of a retreat."""
    profile, limits = state.profile, state.terrain.stacking_limits
    kinds = {(profile[unit], state.at[unit]): unit for unit in units}
    ends = {
        key: set() if key[0].assault else _ends(state, unit, key[1], battle, hexes)
        for key, unit in kinds.items()
    }
    lodged: dict[int, list[int]] = defaultdict(list)

    def lodge(unit: int, tried: set[int]) -> bool:
        for cell in sorted(ends[profile[unit], state.at[unit]] - tried):
            tried.add(cell)
            spare = (
                limits.item(cell) - state.load[cell] - sum([profile[other].size for other in lodged[cell]])
            )
            short = profile[unit].size - spare
            ousted = (other for other in lodged[cell] if profile[other].size >= short and lodge(other, tried))
            if short <= 0 or not profile[unit].size:
                lodged[cell].append(unit)
                return True
            if (other := next(ousted, None)) is not None:
                lodged[cell][lodged[cell].index(other)] = unit
                return True
        return False

    return {unit for unit in sorted(units, key=state.strength, reverse=True) if not lodge(unit, set())}
