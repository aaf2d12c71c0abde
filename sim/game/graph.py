"""A unit's compiled costs as arrays and as a networkx graph."""

from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from sim.engine.movement.allowance import cost_class
from sim.engine.state.position import Position
from sim.paths import CLOSED

if TYPE_CHECKING:
    import networkx as nx


def _ticks(state: Position, unit: int) -> NDArray[np.uint16]:
    kind = cost_class(state, unit)
    ticks: NDArray[np.uint16] = state.terrain.cost_arrays()[0][kind]
    return ticks


def step_costs(state: Position, unit: int) -> NDArray[np.float64]:
    ticks = state.terrain.grid.by_position(_ticks(state, unit))
    costs = np.where(ticks == CLOSED, np.inf, ticks / state.scenario.catalog.ticks_per_point)
    costs.flags.writeable = False
    return costs


def distances(state: Position, unit: int) -> NDArray[np.float64]:
    field = state.terrain.cost_field(cost_class(state, unit))
    return field.distances(state.at[unit], state.scenario.catalog.ticks_per_point)


def movement_graph(state: Position, unit: int) -> "nx.DiGraph[str]":
    import networkx as nx  # slow to import, and off the hot path

    scenario, grid, ticks = state.scenario, state.terrain.grid, _ticks(state, unit)
    labels = scenario.board.cell_labels
    cells, directions = np.nonzero(ticks != CLOSED)
    costs = {cost: scenario.points(cost) for cost in np.unique(ticks).tolist()}
    attributes = {ticks: {"cost": cost, "weight": float(cost)} for ticks, cost in costs.items()}
    graph: nx.DiGraph[str] = nx.DiGraph()
    graph.add_nodes_from(labels[cell] for cell in np.flatnonzero(state.terrain.present).tolist())
    graph.add_edges_from(
        (labels[cell], labels[cell + grid.offsets[direction]], attributes[cost])
        for cell, direction, cost in zip(
            cells.tolist(), directions.tolist(), ticks[cells, directions].tolist(), strict=True
        )
    )
    return graph
