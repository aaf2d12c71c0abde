"""Other libraries' searches, each on its own form of a game's movement graph.

Building that form is never timed. A search returns the library's own answer, and its `read`,
also untimed, turns that into ticks by node.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from importlib.util import find_spec
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sim.game.game import Game
from sim.game.questions import position_of
from sim.grid import Grid

Ticks = NDArray[np.float64]


@dataclass(frozen=True)
class Edges:
    """Node `row * columns + column`. Weights are whole ticks, so that peers' floats add up exactly."""

    grid: Grid
    tails: NDArray[np.intp]
    heads: NDArray[np.intp]
    directions: NDArray[np.intp]
    ticks: Ticks

    @classmethod
    def of(cls, game: Game, unit: str) -> "Edges":
        grid, costs = game.board.grid, game.costs(unit)
        rows, columns, directions = np.nonzero(np.isfinite(costs))
        ends = grid.positions[grid.cells[rows, columns] + np.array(grid.offsets)[directions]]
        ticks = np.round(
            costs[rows, columns, directions] * position_of(game).scenario.catalog.ticks_per_point
        )
        return cls(
            grid, rows * grid.columns + columns, ends[:, 0] * grid.columns + ends[:, 1], directions, ticks
        )

    @property
    def nodes(self) -> int:
        return self.grid.rows * self.grid.columns

    def triples(self, nodes: Sequence[int]) -> Iterator[tuple[int, int, int]]:
        """Made of the objects in `nodes`, which saves memory and speeds a dict's look-ups."""
        shared = np.array(nodes, object)
        return zip(shared[self.tails], shared[self.heads], self.ticks.astype(int).tolist(), strict=True)

    def dense(self, by_node: Any) -> Ticks:
        ticks = np.full(self.nodes, np.inf)
        ticks[list(by_node)] = [by_node[node] for node in by_node]
        return ticks

    def path_ticks(self, path: Sequence[int]) -> float:
        first = np.searchsorted(self.tails, path[:-1])
        steps = zip(first.tolist(), path[1:], strict=True)
        return float(
            sum(self.ticks[edge + self.heads[edge : edge + 8].tolist().index(head)] for edge, head in steps)
        )


@dataclass(frozen=True)
class Search:
    run: Callable[..., Any]
    read: Callable[[Any], Any]


@dataclass(frozen=True)
class Peer:
    """Each kind of search, by the name of the method.

    `reach(nodes, limit)` searches as it is iterated, so that dense answers need not all be held, and reads as
    ticks by node for each start. `distances(node)` reads as ticks by node, and `route(start, goal)` as ticks.
    """

    reach: dict[str, Search]
    distances: dict[str, Search]
    route: dict[str, Search]


def _networkx(edges: Edges) -> Peer:
    import networkx as nx

    graph: nx.DiGraph[int] = nx.DiGraph()
    graph.add_nodes_from(range(edges.nodes))
    graph.add_weighted_edges_from(edges.triples(list(graph)))
    search = nx.single_source_dijkstra_path_length
    reach = Search(
        lambda nodes, limit: (search(graph, node, limit) for node in nodes), lambda all: map(edges.dense, all)
    )
    return Peer(
        {"Dijkstra with a cutoff": reach},
        {"Dijkstra": Search(lambda node: search(graph, node), edges.dense)},
        {
            "bidirectional Dijkstra": Search(
                lambda a, b: nx.bidirectional_dijkstra(graph, a, b), lambda found: found[0]
            )
        },
    )


def sparse_matrix(nodes: int, tails: Any, heads: Any, weights: Any) -> Any:
    from scipy.sparse import csr_array

    return csr_array((weights, (tails.astype(np.int32), heads.astype(np.int32))), shape=(nodes, nodes))


def _scipy(edges: Edges) -> Peer:
    from scipy.sparse.csgraph import dijkstra

    matrix = sparse_matrix(edges.nodes, edges.tails, edges.heads, edges.ticks)
    share = max(1, 2**25 // edges.nodes)  # its answers are dense: 256 MB at a time

    def reach(nodes: list[int], limit: int) -> Iterator[Any]:
        for first in range(0, len(nodes), share):
            yield dijkstra(matrix, indices=nodes[first : first + share], limit=limit)

    def reach_singly(nodes: list[int], limit: int) -> Iterator[Any]:
        return (dijkstra(matrix, indices=node, limit=limit) for node in nodes)

    def route(start: int, goal: int) -> Any:
        return dijkstra(matrix, indices=start, return_predecessors=True)[0][goal]

    return Peer(
        {
            "Dijkstra with a limit, many units a call": Search(reach, chain.from_iterable),
            "Dijkstra with a limit, a call a unit": Search(reach_singly, iter),
        },
        {"Dijkstra": Search(lambda node: dijkstra(matrix, indices=node), np.asarray)},
        {"Dijkstra": Search(route, float)},
    )


def _weighted_by_floats(edges: Edges) -> list[tuple[int, int, float]]:
    floats = {ticks: ticks for ticks in np.unique(edges.ticks).tolist()}
    return [(tail, head, floats[ticks]) for tail, head, ticks in edges.triples(range(edges.nodes))]


def _rustworkx(edges: Edges) -> Peer:
    import rustworkx as rx

    graph: Any = rx.PyDiGraph()
    graph.add_nodes_from(range(edges.nodes))
    graph.add_edges_from(_weighted_by_floats(edges))
    search = rx.dijkstra_shortest_path_lengths

    def read(answer: tuple[int, Any]) -> Ticks:
        return edges.dense({**answer[1], answer[0]: 0})

    return Peer(
        {},
        {"Dijkstra": Search(lambda node: (node, search(graph, node, float)), read)},
        {"Dijkstra": Search(lambda a, b: search(graph, a, float, goal=b)[b], float)},
    )


def _tcod(edges: Edges) -> Peer:
    """A move's cost lies on the cell entered, so each direction gets a cost array of its own."""
    import tcod.path

    grid = edges.grid
    plain, guided = tcod.path.CustomGraph(grid.shape), tcod.path.CustomGraph(grid.shape)
    cheapest = int(edges.ticks.min())
    guided.set_heuristic(cardinal=cheapest, diagonal=cheapest)  # a step changes row and column by 1 at most
    jumps = np.stack(np.divmod(edges.heads, grid.columns), 1) - np.stack(
        np.divmod(edges.tails, grid.columns), 1
    )
    for jump in np.unique(jumps, axis=0):
        chosen, cost = (jumps == jump).all(axis=1), np.zeros(edges.nodes, np.int16)
        cost[edges.heads[chosen]] = edges.ticks[chosen]
        for graph in (plain, guided):
            graph.add_edge(tuple(jump.tolist()), 1, cost=cost.reshape(grid.shape))

    def search(graph: Any, start: int, goal: int | None = None) -> Any:
        finder = tcod.path.Pathfinder(graph)
        finder.add_root(divmod(start, grid.columns))
        finder.resolve(None if goal is None else divmod(goal, grid.columns))
        return finder.distance.ravel() if goal is None else finder.distance.flat[goal]

    def read(ticks: Any) -> Ticks:
        return np.where(ticks == np.iinfo(ticks.dtype).max, np.inf, ticks)

    routes = {"Dijkstra": Search(partial(search, plain), float), "A*": Search(partial(search, guided), float)}
    return Peer({}, {"Dijkstra": Search(partial(search, plain), read)}, routes)


def _w9(edges: Edges) -> Peer:
    from w9_pathfinding import envs, pf

    x, y = edges.grid.centre(*np.divmod(np.arange(edges.nodes), edges.grid.columns))
    bound = np.stack([x, y], axis=1) * edges.ticks.min() * 0.999  # A* must never overestimate
    graph = envs.Graph(
        edges.nodes + 1, edges=_weighted_by_floats(edges), coordinates=[*bound.tolist(), [0.0, 0.0]]
    )

    def distances(node: int) -> Any:
        search = pf.ResumableDijkstra(graph, node)
        search.distance(edges.nodes)  # the extra node has no edges, so this settles all the others
        return search

    finders = {"A*": pf.AStar, "bidirectional A*": pf.BiAStar, "bidirectional Dijkstra": pf.BiDijkstra}
    return Peer(
        {},
        {
            "Dijkstra": Search(
                distances, lambda search: np.array([search.distance(n) for n in range(edges.nodes)])
            )
        },
        {name: Search(finder(graph).find_path, edges.path_ticks) for name, finder in finders.items()},
    )


_PEERS = {
    "networkx": ("networkx", _networkx),
    "scipy": ("scipy", _scipy),
    "tcod": ("tcod", _tcod),
    "rustworkx": ("rustworkx", _rustworkx),
    "w9-pathfinding": ("w9_pathfinding", _w9),
}


def installed_peers() -> list[str]:
    return [name for name, (module, _) in _PEERS.items() if find_spec(module)]


def missing_peers() -> list[str]:
    return [name for name in _PEERS if name not in installed_peers()]


def make_peer(name: str, edges: Edges) -> Peer:
    return _PEERS[name][1](edges)
