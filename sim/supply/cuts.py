"""The fewest hexes whose loss would cut a unit off.

networkx finds a least cut of the graph of all steps that supply can take. A leg of limited length can
make a smaller set enough, so a search over the real lines then looks for one, or proves there is none.
"""

from dataclasses import dataclass

import numpy as np

from sim.paths import BLOCKED, DEAD_END
from sim.position.state import State
from sim.supply.tracing import Trace, sources, trace

_MOST_TRACES = 4000


@dataclass(frozen=True)
class SupplyCut:
    """Losing `hexes` cuts the unit off, zones of control aside. `proven`: no fewer would do."""

    hexes: tuple[str, ...]
    proven: bool


def supply_cut(state: State, unit: int) -> SupplyCut | None:
    """None where nothing short of the unit's own hex would do."""
    side, cell = state.profile[unit].side, state.at[unit]
    if state.scenario.sources[side] is None or not state.profile[unit].needs_supply:
        return None
    traced = trace(state, side, sources(state, side, limited_too=True))
    if traced.sources[cell]:
        return None
    search = _Search(traced, side, cell)
    cut = _graph_cut(traced, cell) if traced.supplied[cell] else []
    while len(traced.flows) > 1 or any(flow.leg.hexes is not None for flow in traced.flows):
        smaller = search.cut_within([], len(cut) - 1, frozenset())
        if smaller is None:
            break
        cut = smaller
    return SupplyCut(tuple(sorted(map(state.label, cut))), search.traces < _MOST_TRACES)


def _graph_cut(traced: Trace, cell: int) -> list[int]:
    import networkx as nx  # slow to import, and off the hot path

    grid, outside = traced.state.terrain.grid, -1
    graph: nx.DiGraph[int] = nx.DiGraph(
        [(outside, source) for source in np.flatnonzero(traced.sources).tolist()]
    )
    for number, (leg, steps, seeds, flags, _) in enumerate(traced.flows):
        hops = steps.hops(seeds, flags, leg.hexes)
        leaves = seeds | ((hops >= 0) & (flags & DEAD_END == 0))
        if leg.hexes is not None:
            still_to_go = grid.distances(cell) if number == len(traced.flows) - 1 else 1
            leaves &= hops + still_to_go <= leg.hexes
        for direction, offset in enumerate(grid.offsets):
            enters = grid.from_neighbour(flags & BLOCKED == 0, direction)
            starts = np.flatnonzero(leaves & enters & (steps.open_steps >> direction & 1 == 1)).tolist()
            graph.add_edges_from((start, start + offset) for start in starts)
    return sorted(nx.algorithms.connectivity.minimum_st_node_cut(graph, outside, cell))


class _Search:
    def __init__(self, traced: Trace, side: int, cell: int) -> None:
        self._traced, self._side, self._cell = traced, side, cell
        self.traces = 0

    def cut_within(self, lost: list[int], more: int, spared: frozenset[int]) -> list[int] | None:
        """A cut of `lost` and at most `more` other cells. Every cut takes a cell from every line."""
        if more < 0 or self.traces >= _MOST_TRACES:
            return None
        lines, blocked = [], list(lost)
        while line := self._line(blocked):
            lines.append([cell for cell in line if cell not in spared])
            blocked += lines[-1]
            if len(lines) > more or not lines[-1]:
                return None
        if not lines:
            return lost
        for cell in min(lines, key=len):
            if (cut := self.cut_within([*lost, cell], more - 1, spared)) is not None:
                return cut
            spared |= {cell}
        return None

    def _line(self, lost: list[int]) -> list[int]:
        self.traces += 1
        traced = trace(self._traced.state, self._side, self._traced.sources, lost=lost)
        return [c for c in traced.cells(self._cell) if c != self._cell] if traced.supplied[self._cell] else []
