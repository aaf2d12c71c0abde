"""The fewest hexes whose loss would cut a unit off."""

from dataclasses import dataclass

from sim.engine.state.position import Position
from sim.engine.supply.line_cuts import cut_lines
from sim.engine.supply.tracing import sources, trace


@dataclass(frozen=True)
class SupplyCut:
    """Losing `hexes` cuts the unit off, zones of control aside. `proven`: no fewer would do."""

    hexes: tuple[str, ...]
    proven: bool


def supply_cut(state: Position, unit: int, most: int | None = None) -> SupplyCut | None:
    """None where nothing short of the unit's own hex would do. A cut of over `most` hexes is not improved."""
    side, cell = state.profile[unit].side, state.at[unit]
    if state.scenario.sources[side] is None or not state.profile[unit].needs_supply:
        return None
    origins = sources(state, side, limited_too=True)
    if origins[cell]:
        return None
    cut, proven = cut_lines(
        state.terrain.grid, cell, lambda lost: trace(state, side, origins, lost=lost), most
    )
    return SupplyCut(tuple(sorted(map(state.label, cut))), proven)
