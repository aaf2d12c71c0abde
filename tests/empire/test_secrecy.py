"""Changing what a side cannot see changes nothing that it is told."""

import random
from collections.abc import Mapping
from dataclasses import fields, is_dataclass

import networkx as nx
import numpy as np
import pytest

import sim
from sim.agents.greedy import GreedyAgent
from sim.draw import svg_text
from sim.draw.scenes import scene_of
from sim.engine.fog.sight import sight_of
from sim.game.questions import position_of
from tests.empire.worlds import LABELS, disguised, load, played, random_world

QUESTIONS = {
    "unit": ["allowance", "reach", "distances", "costs", "supply", "supply_cut", "legal_actions"],
    "unit and hex": ["route", "why_not", "odds"],
    "side": ["reach_all", "zones", "supply_map"],
    "other": ["graph", "sample", "suppose", "line_of_sight"],
}
PROPERTIES = [name for name in dir(sim.View) if isinstance(getattr(sim.View, name), property)]


def plain(answer):
    """An answer as data that compares by value and by order."""
    if isinstance(answer, np.ndarray):
        return answer.tobytes()
    if isinstance(answer, nx.DiGraph):
        return list(answer.edges(data="cost"))
    if isinstance(answer, sim.Board):
        return [plain(getattr(answer, field.name)) for field in fields(answer) if field.name != "labels"]
    if isinstance(answer, Mapping):
        return [(key, plain(value)) for key, value in answer.items()]
    if isinstance(answer, Exception):
        return type(answer), str(answer)
    if hasattr(answer, "steps"):
        return answer.hexes, answer.cost, answer.steps
    return repr(answer) if is_dataclass(answer) or not hasattr(answer, "__iter__") else list(answer)


def asked(question, *arguments):
    try:
        return plain(question(*arguments))
    except (sim.IllegalAction, sim.InputError) as refusal:
        return plain(refusal)


def previews(source, ids, hexes):
    """`hexes` gives each id some hexes and place names to ask about."""
    answers = {(name, id): asked(getattr(source, name), id) for name in QUESTIONS["unit"] for id in ids}
    for name in QUESTIONS["unit and hex"]:
        answers |= {(name, id, hex): asked(getattr(source, name), id, hex) for id in ids for hex in hexes[id]}
    answers["supposed"] = asked(lambda: observations(source.suppose({ids[0]: hexes[ids[0]][0]})))
    return answers | {"graph": asked(source.graph, ids[0]), "legal": list(source.legal_actions())}


def observations(view):
    answers = {name: plain(getattr(view, name)) for name in PROPERTIES} | {"repr": repr(view)}
    answers["sight"] = [asked(view.line_of_sight, LABELS[0], hex) for hex in LABELS[5:56:10]]
    return answers | {
        (name, side): asked(getattr(view, name), side) for name in QUESTIONS["side"] for side in view.sides
    }


def sampled(view, seed):
    """A guessed world, and how it plays on."""
    game, dice = view.sample(seed), random.Random(seed)
    opening = plain(game.board), plain(game.units), game.digest
    return opening, [game.apply(dice.choice(game.legal_actions())) for _ in range(12) if not game.over]


def labels_of(game, layer):
    return {game.board.label(*position) for position in np.argwhere(layer).tolist()}


def red_knows(game):
    """The labels explored, those in sight, the ids seen, and the labels searched for submarines."""
    state, view = position_of(game), game.observe("red")
    watched, searched = (
        labels_of(game, state.terrain.grid.by_position(sight_of(state, 0, only)))
        for only in (None, ["destroyer", "cruiser", "garrison"])
    )
    return labels_of(game, view.explored), watched, set(view.units), searched


def assert_alike(games, worlds, seed):
    dice, views = random.Random(seed), [game.observe("red") for game in games]
    own = [id for id, unit in views[0].units.items() if unit.side == "red"]
    others = sorted({id for game in games for id in game.units} - set(own))
    places = sorted(
        {square["place"] for world in worlds for square in world["squares"].values() if "place" in square}
    )
    own, others = dice.sample(own, min(len(own), 4)), dice.sample(others, min(len(others), 4))
    hexes = {id: [*dice.sample(LABELS[:56], 4), dice.choice(places), "Town"] for id in own + others}

    def told(game, view):
        answers = observations(view) | previews(view, own + others, hexes) | {"sample": sampled(view, seed)}
        if game.side == "red" and own:
            answers["the game's previews"] = previews(game, own, hexes)
            legal = set(view.legal_actions())
            answers["greedy"] = GreedyAgent(seed).act(view)
            answers["refusals"] = [
                asked(game.copy().apply, action)
                for id in own + others
                for hex in hexes[id]
                for action in (sim.Move(id, hex), sim.Attack([id], hex), sim.Build(hex, "carrier"))
                if action not in legal and not _by_name(view, action)
            ]
        return answers

    first, second = map(told, games, views)
    assert [key for key in first if first[key] != second[key]] == []


def _by_name(view, action):
    """A known place's name may stand for a legal move, which could then meet something hidden."""
    return action.hex in view.board.places


def test_every_public_part_of_a_view_is_compared():
    public = {name for name in dir(sim.View) if not name.startswith("_")}
    assert public == {*PROPERTIES, *(name for names in QUESTIONS.values() for name in names)}


@pytest.mark.parametrize("seed", range(3))
def test_nothing_unseen_shows_at_the_start(seed):
    world = random_world(seed)
    worlds = [world, disguised(world, seed, *red_knows(load(world)))]
    games = [load(each, dice) for dice, each in enumerate(worlds)]
    assert set(games[0].units) != set(games[1].units)
    assert_alike(games, worlds, seed)


def test_nothing_unseen_shows_in_a_picture():
    world = random_world(0)
    games = [load(world), load(disguised(world, 0, *red_knows(load(world))))]
    assert len({svg_text(scene_of(game.observe("red"))) for game in games}) == 1


def red_plays(game, action):
    """The others then pass. Returns red's events, and what it observes after each side's turn."""
    told = [game.apply(action)]
    while game.side != "red" and not game.over:
        told.append(observations(game.observe("red")))
        side = game.side
        while game.side == side and not game.over:
            game.apply(sim.EndPhase())
    return told


@pytest.mark.parametrize("seed", range(3, 6))
def test_nothing_unseen_shows_in_play(seed):
    """Red plays at random. All that it never saw is then changed, and it plays the same actions again."""
    world, dice = random_world(seed), random.Random(seed)
    game, record = load(world, seed), []
    explored, watched, *_ = red_knows(game)
    while len(record) < 16 and not game.over:
        action = sim.EndPhase() if dice.random() < 0.25 else dice.choice(game.legal_actions())
        record.append((action, red_plays(game, action)))
        explored, in_sight, *_ = red_knows(game)
        watched |= in_sight
    events = [
        event for decision in game.history for event in decision.events if "red" in event.get("seen_by", ())
    ]
    watched |= {
        label for event in events for label in [*event.get("hexes", ()), event.get("before")] if label
    }
    met = {unit["id"] for label in watched for unit in world["squares"][label]["units"]}
    other_world = disguised(world, seed, explored, watched, met, watched)
    other = load(other_world, seed)
    for action, told in record:
        assert red_plays(other, action) == told
    assert_alike([game, other], [world, other_world], seed)


@pytest.mark.parametrize("seed", range(4))
def test_a_sample_fits_what_the_side_knows(seed):
    game = played(random_world(seed), seed, 60)
    for side in game.sides:
        view = game.observe(side)
        guess = view.sample(seed)
        again = guess.observe(side)
        for name in ("board", "control", "explored", "units", "building", "turn", "side"):
            assert plain(getattr(again, name)) == plain(getattr(view, name)), name
        assert list(again.legal_actions()) == list(view.legal_actions())


def test_samples_differ_by_seed():
    view = load(random_world(0)).observe("red")
    assert len({view.sample(seed).digest for seed in (1, 2, 1)}) == 2
