"""Caches, copies, snapshots and refusals, checked all through small random games."""

import random

import pytest

import sim
from sim.engine.state.aspects import ANYTHING
from sim.game.questions import position_of
from tests.game.playing import check_listed, play_at_random, skirmish
from tests.thorough import how_many

SEEDS = range(2, how_many(4, 200))


def stray_action(game, dice):
    """Any kind of action, by any unit, to any hex."""
    id = dice.choice([*game.units, "nobody"])
    hex = game.board.label(*map(dice.randrange, game.board.present.shape))
    by = dice.choice(list(position_of(game).scenario.rules.special_moves))
    by_unit = (sim.Move, sim.Commit, sim.Advance, sim.Retreat, sim.Place, sim.Exploit)
    others = [sim.Lose(id), sim.Resolve(), sim.Decline(), sim.Attrition("map"), sim.DeclareWar("new-guinea")]
    return dice.choice([*(kind(id, hex) for kind in by_unit), *others, *[sim.SpecialMove(id, hex, by)] * 4])


@pytest.mark.parametrize("seed", SEEDS)
def test_the_listed_actions_are_fresh_and_are_the_only_legal_ones(seed):
    game, dice = skirmish(seed), random.Random(seed)
    for _ in play_at_random(game, dice):
        listed, fresh = list(game.legal_actions()), game.copy()
        fresh._state.changed(ANYTHING)
        assert listed == list(fresh.legal_actions())
        assert len(set(listed)) == len(listed)
        assert (game.supply_map("red") == fresh.supply_map("red")).all()
        for action in listed[-2:]:
            check_listed(game, action)
        before = game.digest
        for action in (stray_action(game, dice) for _ in range(2)):
            if action not in listed:
                with pytest.raises(sim.IllegalAction):
                    game.apply(action)
        assert game.digest == before


def answers(source):
    """Objects that may be worked out lazily, to be read later."""
    ids = [id for id, counter in source.units.items() if counter.side == "red"][:3]
    routes = [source.route(id, list(source.reach(id))[-1]) for id in ids]
    layers = [source.control, source.zones("red"), source.supply_map("red")]
    return source.units, source.legal_actions(), source.reach_all("red"), routes, layers


def read(units, actions, reaches, routes, layers):
    reached = {id: dict(reach) for id, reach in reaches.items()}
    return (
        dict(units),
        list(actions),
        reached,
        [route.steps for route in routes],
        [a.tolist() for a in layers],
    )


@pytest.mark.parametrize("seed", SEEDS[:2])
def test_answers_views_and_copies_outlast_later_play(seed):
    game = skirmish(seed)
    expected, before = read(*answers(game)), game.digest
    unread, view, twin = answers(game), game.observe("red"), game.copy()
    sim.run(game, "random")
    assert read(*unread) == read(*answers(view)) == read(*answers(twin)) == expected
    assert twin.digest == view.sample(1).digest == before != game.digest
    assert sim.run(twin, "random").digest == game.digest
