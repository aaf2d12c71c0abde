"""The engine against the oracles, on random maps in every layout."""

from itertools import combinations, pairwise, product

import networkx as nx
import numpy as np
import pytest

import sim
from sim.engine import supply_cut
from sim.game.questions import position_of
from tests.rules.oracles import COLUMNS, LAYOUTS, ROWS, China, World
from tests.thorough import how_many

SEEDS = range(how_many(len(LAYOUTS), 200))
on_random_fields = pytest.mark.parametrize("kind, seed", list(product((China, World), SEEDS)))
ZONE_SETTINGS = [
    {"stop": True, "lock": True},
    {"stop": True, "zone_to_zone": False, "friends_cancel": True},
    {"stop": False, "enter": 1, "leave": 2},
    {"stop": False, "enter": 2, "zone_to_zone": False},
    {"stop": True, "leave": 1, "friends_cancel": True},
]


def marked(field, layer):
    return {hex for hex, value in zip(field.labels, layer.ravel().tolist(), strict=True) if value}


@on_random_fields
def test_graph_costs_and_distances(kind, seed):
    field = kind(seed)
    game = field.game()
    for counter in field.reds[:2]:
        expected, id = field.graph(counter), counter["id"]
        edges = {(a, b): cost for a, b, cost in expected.edges(data="cost")}
        graph = game.graph(id)
        assert ({(a, b): cost for a, b, cost in graph.edges(data="cost")}, set(graph)) == (
            edges,
            set(expected),
        )
        for hex, costs in zip(field.labels, game.costs(id).reshape(COLUMNS * ROWS, -1).tolist(), strict=True):
            assert sorted(cost for cost in costs if cost < np.inf) == sorted(
                float(edges[hex, b]) for b in expected[hex]
            )
        far = nx.single_source_dijkstra_path_length(expected, counter["at"], weight="cost")
        assert game.distances(id).ravel().tolist() == pytest.approx(
            [float(far.get(h, np.inf)) for h in field.labels]
        )


def check_routes(field, game, counter, graph, reach):
    """`route`, `why_not`, `legal_actions` and `apply` all say what `reach` does."""
    id, start = counter["id"], counter["at"]
    assert {a.hex for a in game.legal_actions(id) if isinstance(a, sim.Move)} == set(reach) - {start}
    around = nx.single_source_dijkstra_path_length(
        graph, start, weight=lambda a, b, edge: None if b in field.enemies else edge["cost"]
    )
    for hex in sorted(set(field.dice.sample(field.labels, 8) + list(reach)[-4:]) - {start}):
        refusal = game.why_not(id, hex)
        assert refusal is None if hex in reach else refusal.reasons
        if hex not in around:
            with pytest.raises(sim.IllegalAction):
                game.route(id, hex)
            continue
        route = game.route(id, hex)
        assert (route.hexes[0], route.hexes[-1], route.in_reach) == (start, hex, hex in reach)
        assert route.cost == reach.get(hex, around[hex]) == sum(step.cost for step in route.steps)
        assert all(graph.has_edge(*step) for step in pairwise(route.hexes))
        assert all(step.reasons for step in route.steps)
        for move in (sim.Move(id, hex), sim.Move(id, hex, route.hexes[1:-1])):
            if hex in reach:
                assert game.copy().apply(move)[0]["hexes"] == list(route.hexes)
            else:
                with pytest.raises(sim.IllegalAction):
                    game.apply(move)


def check_moves(field, game, **settings):
    reaches, before = game.reach_all("red"), game.digest
    for number, counter in enumerate(field.reds[:4]):
        graph = field.graph(counter)
        reach = field.reach(counter, graph, **settings)
        assert dict(game.reach(counter["id"])) == dict(reaches[counter["id"]]) == reach
        if number < 2:
            check_routes(field, game, counter, graph, reach)
    assert game.digest == before


@on_random_fields
def test_reach_and_routes(kind, seed):
    field = kind(seed + 1000)
    check_moves(field, field.game())


@pytest.mark.parametrize("seed", SEEDS)
def test_other_zone_settings(seed):
    field, settings = China(seed + 2000), ZONE_SETTINGS[(seed + seed // 5) % len(ZONE_SETTINGS)]
    check_moves(field, field.game({"extends": field.RULES, "zones": {"movement": settings}}), **settings)


@on_random_fields
def test_supply(kind, seed):
    field = kind(seed + 3000)
    game = field.game()
    assert marked(field, game.supply_map("red")) == field.supplied
    for counter in field.reds:
        status = game.supply(counter["id"])
        assert status.level == field.level(counter["at"])
        assert status.reasons
        if status.level != "none":
            sources = field.sources["unlimited"] + field.limited_sources() * (status.level == "limited")
            assert (status.route[0], status.route[-1] in sources) == (counter["at"], True)
            assert counter["at"] in field.supply(sources, lost=set(field.labels) - set(status.route))


@on_random_fields
def test_no_fewer_hexes_cut_supply(kind, seed):
    field = kind(seed + 4000)
    counter, sources = field.reds[0], field.sources["unlimited"] + field.limited_sources()
    cut, at = field.game().supply_cut(counter["id"]), counter["at"]
    if at in sources:
        assert cut is None
        return
    assert cut.proven
    assert at not in field.supply(sources, lost=cut.hexes)
    if 0 < len(cut.hexes) <= how_many(2, 3):
        for fewer in combinations(sorted(field.supplied - {at}), len(cut.hexes) - 1):
            assert at in field.supply(sources, lost=fewer)
    state = position_of(field.game())
    for most in (1, 2):
        bounded = supply_cut(state, state.index[counter["id"]], most)
        assert min(len(bounded.hexes), most + 1) == min(len(cut.hexes), most + 1)
        assert not bounded.proven or len(bounded.hexes) == len(cut.hexes)


@on_random_fields
def test_attack_and_defense(kind, seed):
    for field in (kind(seed + offset) for offset in (5000, 6000)):
        game = field.game()
        for hex in sorted(field.enemies):
            beside = [counter for counter in field.reds if hex in field.near[counter["at"]]]
            for attackers in (*combinations(beside, 1), *combinations(beside, 2)):
                check_odds(field, game, attackers, hex)


def check_odds(field, game, attackers, hex):
    ids, defenders = [counter["id"] for counter in attackers], [c for c in field.units if c["at"] == hex]
    attack = sum(map(field.attack, attackers))
    defense = sum(counter["strength"] * field.multiplier(counter, attackers) for counter in defenders)
    too_low = isinstance(field, China) and 2 * attack < defense
    if too_low or not all(field.may_attack(counter, hex) for counter in attackers):
        with pytest.raises(sim.IllegalAction):
            game.odds(ids, hex)
    else:
        odds = game.odds(ids, hex)
        assert (odds.attack, odds.defense) == (attack, defense)
