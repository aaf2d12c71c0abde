"""The same work, set up for hexsim's public calls and for each peer, with the answers compared."""

from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import cycle, islice
from typing import Any

import numpy as np

from sim.bench.peers import Edges, Peer, Search, installed_peers, make_peer, sparse_matrix
from sim.bench.timing import Trial
from sim.bench.workloads import SETTINGS, SIDES, mainland, marching_scenario, supply_game
from sim.formats.scenariofile import load
from sim.game.actions import Move
from sim.game.game import Game
from sim.game.questions import position_of

OURS = ("hexsim", "")
Rival = tuple[str, str]
"""A library and its method."""
Queries = Sequence[tuple[Any, ...]]
_YARDSTICK = "networkx"
_ROUTES, _DISTANCES, _FIRST_ROUTES = 20, 3, 200
_FIRST_ROUTES_RIVALS = {("scipy", "Dijkstra"), ("w9-pathfinding", "bidirectional A*")}
_LARGE = 500_000  # hexes, from which peers get fewer queries


class Disagreement(Exception):
    """A peer's answer is not hexsim's."""


@dataclass(frozen=True)
class Contest:
    """Every trial's run holds the same number of pieces of work."""

    work: str
    map: str
    trials: dict[Rival, Trial]


def _repeating(search: Search, queries: Queries) -> Trial:
    return Trial(lambda _: [search.run(*query) for query in queries], len(queries))


def _exhausting(search: Search, queries: Queries) -> Trial:
    """For searches that run only as they are iterated."""
    return Trial(lambda _: [deque(search.run(*query), maxlen=0) for query in queries], len(queries))


class Course:
    """One map's units and peers."""

    def __init__(self, map_name: str) -> None:
        self.map_name = map_name
        scenario = self._scenario = marching_scenario(map_name)
        self.game = load(scenario)
        self.ids = [unit["id"] for unit in scenario["units"]]
        self.nodes = [self._node(unit["at"]) for unit in scenario["units"]]
        self.goals = mainland(scenario["map"], scenario["rules"], SETTINGS["movement"]["type"])[::-1]
        self.edges = Edges.of(self.game, self.ids[0])
        self.ticks_per_point = position_of(self.game).scenario.catalog.ticks_per_point
        self._limit = SETTINGS["movement"]["move"] * self.ticks_per_point
        self._divisor = 3 if self.edges.nodes >= _LARGE else 1

    @cached_property
    def peers(self) -> dict[str, Peer]:
        return {name: make_peer(name, self.edges) for name in installed_peers()}

    @cached_property
    def reach_all(self) -> Contest:
        reaches = self.game.reach_all(SIDES[0])
        nodes, starts = reaches.rows * self.edges.grid.columns + reaches.columns, reaches.starts

        def agrees(answers: Any) -> bool:
            spans = (slice(starts[slot], starts[slot + 1]) for slot in range(len(self.ids)))
            return all(
                np.array_equal(ticks[nodes[span]], reaches.ticks[span])
                and np.isfinite(ticks).sum() == len(nodes[span])
                for ticks, span in zip(answers[0], spans, strict=True)
            )

        ours = Trial(lambda _: self.game.reach_all(SIDES[0]))
        queries = [(self.nodes, self._limit)]
        return self._contest("reach_all", ours, lambda peer: peer.reach, queries, agrees, _exhausting)

    @cached_property
    def distances(self) -> Contest:
        ids = self.ids[: _DISTANCES // self._divisor]
        expected = [np.round(self.game.distances(id).ravel() * self.ticks_per_point) for id in ids]
        ours = Trial(lambda _: [self.game.distances(id) for id in ids], len(ids))
        queries = [(node,) for node in self.nodes[: len(ids)]]
        return self._contest(
            "distances", ours, lambda peer: peer.distances, queries, lambda all: np.array_equal(all, expected)
        )

    @cached_property
    def route(self) -> Contest:
        return self._routes("route", _ROUTES // self._divisor, lambda: self.game, lambda peer: peer.route)

    @cached_property
    def first_routes(self) -> Contest:
        """On a newly loaded map, so that all that hexsim prepares for routes is in its time."""

        def newly_loaded() -> Game:
            return load({**self._scenario, "map": replace(self._scenario["map"])})

        def searches(peer: Peer) -> dict[str, Search]:
            return {
                method: peer.route[method]
                for name, method in _FIRST_ROUTES_RIVALS
                if self.peers.get(name) is peer
            }

        return self._routes(f"route, first {_FIRST_ROUTES}", _FIRST_ROUTES, newly_loaded, searches)

    def _routes(
        self,
        work: str,
        count: int,
        prepare: Callable[[], Game],
        searches: Callable[[Peer], dict[str, Search]],
    ) -> Contest:
        pairs = list(zip(self.ids[:count], self.goals, strict=False))
        routes = [self.game.route(*pair) for pair in pairs]
        expected = [route.cost * self.ticks_per_point for route in routes]
        if expected != [self.edges.path_ticks([*map(self._node, route.hexes)]) for route in routes]:
            raise Disagreement(f"hexsim's route does not cost what its steps do, map {self.map_name}")
        ours = Trial(lambda game: [game.route(*pair) for pair in pairs], len(pairs), prepare)
        queries = [(node, self._node(goal)) for node, (_, goal) in zip(self.nodes, pairs, strict=False)]
        return self._contest(work, ours, searches, queries, lambda all: all == expected)

    def yardstick(self, pieces: int, reaches_each: int = 1) -> dict[Rival, Trial]:
        """The networkx reaches of `reach_all`, in which play is measured."""
        (search,) = self.peers[_YARDSTICK].reach.values()
        nodes = list(islice(cycle(self.nodes), pieces * reaches_each))
        method = "one reach" if reaches_each == 1 else f"{reaches_each:,} reaches"
        return {(_YARDSTICK, method): Trial(_exhausting(search, [(nodes, self._limit)]).run, pieces)}

    def _contest(
        self,
        work: str,
        ours: Trial,
        searches: Callable[[Peer], dict[str, Search]],
        queries: Queries,
        agrees: Callable[[list[Any]], bool],
        timed: Callable[[Search, Queries], Trial] = _repeating,
    ) -> Contest:
        trials = {OURS: ours}
        for library, peer in self.peers.items():
            for method, search in searches(peer).items():
                if not agrees([search.read(search.run(*query)) for query in queries]):
                    raise Disagreement(
                        f"{library} ({method}) and hexsim differ on {work}, map {self.map_name}"
                    )
                trials[library, method] = timed(search, queries)
        return Contest(work, self.map_name, trials)

    def _node(self, label: str) -> int:
        row, column = self.game.board.index(label)
        return row * self.game.board.grid.columns + column


def supply_contest(map_name: str) -> Contest:
    """Each answer is on a fresh copy after the move. `apply` traces no supply and marks no zones."""
    game, source = supply_game(map_name)
    move = next(action for action in game.legal_actions() if isinstance(action, Move))

    def moved() -> Game:
        copy = game.copy()
        copy.apply(move)
        return copy

    trials = {OURS: Trial(lambda copy: copy.supply_map(SIDES[1]), prepare=moved)}
    if "scipy" in installed_peers():
        after = moved()
        expected = np.flatnonzero(after.supply_map(SIDES[1]))
        search = _breadth_first(after, source)
        if not np.array_equal(np.sort(search(None)), expected):
            raise Disagreement(f"scipy and hexsim differ on supply_map, map {map_name}")
        trials["scipy", "breadth-first search"] = Trial(search)
    return Contest("supply_map", map_name, trials)


def _breadth_first(game: Game, source: str) -> Callable[[object], Any]:
    """On a graph from which the enemy's hexes, and the steps out of its zones, are already removed."""
    from scipy.sparse.csgraph import breadth_first_order

    edges = Edges.of(game, f"{SIDES[1]}-0")
    start = int(np.ravel_multi_index(game.board.index(source), edges.grid.shape))
    leaves = ~game.zones(SIDES[1]).ravel()[edges.tails] | (edges.tails == start)
    kept = leaves & (game.control.ravel()[edges.heads] != 0)
    matrix = sparse_matrix(edges.nodes, edges.tails[kept], edges.heads[kept], edges.ticks[kept])
    return lambda _: breadth_first_order(matrix, start, return_predecessors=False)
