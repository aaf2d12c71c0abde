"""Whole games: the bundled scenarios, other people's rules, and positions handed over mid-phase."""

import random
import warnings
from collections import Counter
from pathlib import Path

import pytest

import sim
from sim.agents.greedy import GreedyAgent, Weights
from sim.agents.planner.fitting import fitted
from sim.agents.registry import make_agent
from sim.agents.simple import RandomAgent
from tests.agents.playing import play
from tests.positions import position, unit
from tests.thorough import how_many

SCENARIOS = ["river-crossing", "north-china-1937", "barbarossa-1941", "new-guinea-1942"]
EXAMPLE = Path(__file__).resolve().parents[2] / "examples" / "horse-and-musket" / "eschau.toml"
DIFFERENTIAL = {
    "columns": ["-2", "+0", "+2", "+5"],
    "rows": {"1": ["AL", "AL", "DR", "DL"], "2": ["AL", "DR", "DL", "DL"]},
    "faces": 2,
    "results": {
        "AL": {"attacker": {"steps": 1}},
        "DR": {"defender": {"retreat": 2}},
        "DL": {"defender": {"steps": 1, "retreat": 1}},
    },
}
HOUSE_RULES = {
    "no combat": {"phases": ["movement"]},
    "differential": {"table": DIFFERENTIAL},
    "locking zones": {"table": DIFFERENTIAL, "zones": {"movement": {"stop": True, "lock": True}}},
    "friends block": {"table": DIFFERENTIAL, "movement": {"friends_block": True, "in_parts": True}},
    "fog": {"phases": ["movement"], "conditions": {"mist": {"default": True}}, "fog": {"condition": "mist"}},
}


def happenings(game):
    return Counter(event.get("by", event["event"]) for d in game.history for event in d.events)


@pytest.mark.parametrize("name", SCENARIOS)
def test_a_scenario_loads_without_warnings_and_in_supply(name):
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        game = sim.load(name)
    assert [id for id in game.units if game.supply(id).level == "none"] == []


@pytest.mark.parametrize("name", SCENARIOS)
@pytest.mark.parametrize("seat", [0, 1])
def test_beats_random(name, seat):
    games, wins = how_many(1, 100), 0
    for seed in range(games):
        agents = [RandomAgent(seed)]
        agents.insert(seat, GreedyAgent())
        game = sim.load(name, seed=seed)
        wins += play(game, *agents).winner == game.sides[seat]
    assert wins >= 0.9 * games


@pytest.mark.parametrize(
    ("name", "shown"),
    [
        ("river-crossing", ["battle", "advance", "retreat"]),
        ("north-china-1937", ["battle", "advance", "rail"]),
        ("barbarossa-1941", ["exploitation", "attrition", "strategic-redeployment"]),
        ("new-guinea-1942", ["battle", "invasion"]),
    ],
)
def test_against_itself_it_uses_what_the_rules_offer(name, shown):
    unseen = set(shown)
    for seed in range(4):
        if unseen:
            seen = happenings(play(sim.load(name, seed=seed)).game)
            unseen = {word for word in unseen if not seen[word]}
    assert not unseen


@pytest.mark.parametrize("rules", HOUSE_RULES)
@pytest.mark.parametrize("sides", [1, 2, 4])
def test_plays_house_rules(rules, sides):
    dice, names = random.Random(sides), ["red", "blue", "green", "gold"][:sides]
    places = dice.sample([f"{c:02d}{r:02d}" for c in range(1, 9) for r in range(1, 8)], 14)
    units = [
        unit(f"u{n}", "foot", f"{dice.randint(0, 7)}-{dice.randint(0, 4)}", at, side=names[n % sides])
        for n, at in enumerate(places[2:])
    ]
    ruleset = {"format": 1, "name": "house", "types": {"foot": {"strength": 2, "move": 3, "hits": 2}}}
    terms = {"victory": {"objectives": dict.fromkeys(places[:2], 1)}} if sides != 2 else {}
    game = position(ruleset | HOUSE_RULES[rules], (8, 7), units, sides=names, grid="square", **terms)
    seen = happenings(play(game).game)
    assert seen["move"]
    assert bool(seen["battle"]) == (sides > 1 and "table" in HOUSE_RULES[rules])


def test_beats_random_at_the_example_game():
    game = sim.load(EXAMPLE, seed=1)
    assert play(game, GreedyAgent(), RandomAgent(1)).winner == game.sides[0]


@pytest.mark.parametrize("name", ["river-crossing", "new-guinea-1942"])
def test_one_agent_takes_over_any_position_in_any_game(name):
    """Its turns are interrupted by random play, and by another game, and every action must be legal."""
    agent, meddler, dice = GreedyAgent(), RandomAgent(1), random.Random(1)
    games = [sim.load(name, seed=seed) for seed in (1, 2)]
    while playing := [game for game in games if not game.over]:
        game = dice.choice(playing)
        for _ in range(5):
            if not game.over:
                game.apply((meddler if dice.random() < 0.25 else agent).act(game.observe(game.side)))
    assert all(game.turn == 8 for game in games)


def test_noise_and_seed_decide_the_game():
    def digest(**settings):
        return play(sim.load("river-crossing", seed=1), *[GreedyAgent(**settings)] * 2).digest

    assert digest(seed=1) == digest(seed=2) != digest(weights=Weights(caution=9))
    assert digest(seed=1, noise=0.5) == digest(seed=1, noise=0.5) != digest(seed=2, noise=0.5)


@pytest.mark.parametrize("spec", ["greedy,noise=-1", "greedy,noise=loud", "greedy,weights=3"])
def test_bad_settings_are_refused(spec):
    with pytest.raises(sim.InputError, match=r"noise|weights"):
        make_agent(spec)


def test_fitting_moves_the_weights_and_repeats_with_its_seed():
    def last(seed):
        return [*fitted([sim.load("river-crossing")], 8, Weights(), seed)][-1]

    assert Weights() != last(1) == last(1)
