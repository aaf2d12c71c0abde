"""The questions that a program needs in order to plan."""

import copy
import pickle
import random
from fractions import Fraction
from itertools import product

import pytest

import sim
from sim.engine import legal, why_not
from sim.engine.orders import ONE_CELL, parts_of
from sim.engine.state.columns import NONE
from sim.game.questions import position_of
from tests.empire.worlds import load, random_world
from tests.game.playing import skirmish
from tests.game.test_arrivals import always
from tests.positions import play_until, position, unit


def facing(rows, at="0102"):
    return position(
        "war-of-the-suns", (1, rows), [unit("r", "infantry", "8-4", "0101"), unit("b", "infantry", "4-4", at)]
    )


def test_a_supposed_position_answers_as_the_real_one_and_changes_nothing():
    game, real = facing(9, "0107"), facing(9)
    game.apply(sim.Move("r", "0103"))
    before, there = game.digest, game.observe("red").suppose(at={"r": "0101"}).suppose({"b": "0102"})
    assert [dict(there.reach(id)) for id in "rb"] == [dict(real.reach(id)) for id in "rb"]
    assert there.odds(["r"], "0102") == real.odds(["r"], "0102")
    assert list(there.legal_actions()) == list(real.legal_actions())
    assert game.digest == before


@pytest.mark.parametrize(
    "at, cause", [({"r": "0102"}, "share"), ({"x": "0101"}, "unknown unit"), (["r"], "should be like")]
)
def test_what_cannot_be_supposed(at, cause):
    with pytest.raises(sim.InputError, match=cause):
        facing(3).suppose(at=at)


def test_given_rolls_decide_and_replay(tmp_path):
    game = facing(4)
    play_until(game, "combat")
    events = game.apply(sim.Attack(["r"], "0102"), rolls=[6])
    assert events[0]["rounds"][0]["roll"] == 6
    sim.write_log(game, tmp_path / "game.jsonl")
    assert sim.replay(tmp_path / "game.jsonl").history == game.history


@pytest.mark.parametrize("rolls", [[7], [0], [1.5], ["3"], 4, [True], [3, 7]])
def test_a_face_that_no_die_has_changes_nothing(rolls):
    game = facing(4)
    play_until(game, "combat")
    before = game.digest
    with pytest.raises(sim.InputError, match="rolls"):
        game.apply(sim.Attack(["r"], "0102"), rolls=rolls)
    assert game.digest == before


def least_lost(game, start, side):
    """By trying every choice: the least printed strength that a side can be left to lose."""
    choices = [a for a in game.legal_actions() if isinstance(a, sim.Lose | sim.Retreat)]
    if not choices:
        return start - sum(counter.strength for counter in game.units.values() if counter.side == side)
    trials = [game.copy() for _ in choices]
    for trial, choice in zip(trials, choices, strict=True):
        trial.apply(choice)
    return min(least_lost(trial, start, side) for trial in trials)


@pytest.mark.parametrize("seed", range(25))
def test_expected_losses_are_the_least_that_the_choices_allow(seed):
    dice = random.Random(seed)
    fate = {"steps": dice.randrange(3), "retreat": dice.randrange(1, 3)}
    rules = always(
        {"defender": fate}, stacking=[{"row": "Stacking", "set": 2}], zones={"retreat": {"closed": True}}
    )
    rules["types"] = {"infantry": {}, "corps": {"reduced": 1}}
    units = [unit("r", "infantry", "9-1", "0201")]
    units += [unit(f"b{n}", "infantry", f"{dice.randint(2, 5)}-1", "0202") for n in range(2)]
    for hex, n in product(("0103", "0203", "0303", "0104", "0204", "0304"), range(2)):
        units += [unit(f"b{hex}{n}", "infantry", "1-1", hex)] * (dice.random() < 0.85)
    game = position(rules, (3, 4), units)
    expected, start = game.odds(["r"], "0202").expected_losses, sum(u["strength"] for u in units[1:])
    event = game.apply(sim.Attack(["r"], "0202"))[0]
    assert expected == (0, least_lost(game, start, "blue")) == event["losses"] == event["expected"]


def test_a_landing_that_fails_is_counted_as_lost():
    game = sim.load("north-china-1937")
    game.apply(sim.SpecialMove("1-snlf", "Tsingtao", by="amphibious"))
    assert game.odds(["1-snlf"], "Tsingtao").expected_losses[0] == Fraction(5, 2)


@pytest.mark.parametrize("clone", [copy.deepcopy, lambda thing: pickle.loads(pickle.dumps(thing))])
@pytest.mark.parametrize("start", [lambda: skirmish(1), lambda: load(random_world(1))])
def test_games_and_views_travel(start, clone):
    game, agent = start(), sim.make_agent("random", seed=4)
    for _ in range(30):
        view = game.observe(game.side)
        assert list(clone(view).legal_actions()) == list(view.legal_actions())
        assert dict(clone(view).units) == dict(view.units)
        game.apply(agent.act(view))
    twin = clone(game)
    assert twin.history == game.history
    assert sim.run(twin, "random").digest == sim.run(game, "random").digest


@pytest.mark.parametrize("seed", range(3))
def test_a_pickled_view_holds_nothing_hidden(seed):
    game = load(random_world(seed))
    view = game.observe("red")
    sent = pickle.dumps(view)
    hidden = set(game.units) - set(view.units)
    assert hidden
    assert not [id for id in hidden if id.encode() + b"\x94" in sent]
    board = position_of(pickle.loads(sent)).scenario.board
    assert not any(layer[~view.explored].any() for layer in board.terrain.values())


def test_a_position_cannot_be_changed():
    state = position_of(facing(3))
    with pytest.raises(TypeError):
        state.at[0] = 5
    with pytest.raises(TypeError):
        state.stacks[5] = (0,)
    with pytest.raises(AttributeError):
        state.turn = 2
    with pytest.raises(ValueError, match="read-only"):
        state.controllers()[0] = 1


def test_why_not_gives_a_code_for_exactly_the_orders_that_are_not_listed():
    game, dice = skirmish(3), random.Random(3)
    for _ in range(60):
        state = position_of(game)
        listed = set(legal(state))
        strays = {each + ONE_CELL * dice.choice([1, -1]) for each in listed if parts_of(each).cell != NONE}
        strays = [each for each in sorted(strays) if state.terrain.present[parts_of(each).cell]]
        for each in [*sorted(listed)[:5], *dice.sample(strays, min(len(strays), 15))]:
            assert (why_not(state, each) is None) == (each in listed)
        game.apply(dice.choice(game.legal_actions()))
