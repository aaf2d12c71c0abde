"""Under rules drawn at random, each shortcut gives what the long way gives."""

import random
from collections import defaultdict

import pytest

import sim
from sim.engine import why_not
from sim.engine.combat.strengths import Engagement, _tally
from sim.engine.state.aspects import ANYTHING
from sim.game.questions import glance_at, position_of
from sim.game.spelling import parse_action
from sim.rules.matching import matches
from sim.rules.rules import tests_in as all_tests_in
from tests.kit.inventions import invented
from tests.thorough import how_many

SEEDS = range(how_many(6, 300))


def turns_of_play(game, dice):
    """Yields the listing before each action. Every kind of action is as likely as another."""
    while not game.over:
        yield (listed := list(game.legal_actions()))
        kinds = defaultdict(list)
        for action in listed[:-1] if len(listed) > 1 and dice.random() < 0.9 else listed[-1:]:
            kinds[type(action), getattr(action, "by", None)].append(action)
        game.apply(dice.choice(dice.choice(list(kinds.values()))))


@pytest.mark.parametrize("seed", SEEDS)
def test_kept_listings_are_what_each_order_alone_would_be_told(seed):
    game, dice = invented(seed), random.Random(seed)
    for listed in turns_of_play(game, dice):
        fresh = game.copy()
        fresh._state.changed(ANYTHING)
        state, hex = fresh._state, game.board.label(dice.randrange(5), dice.randrange(6))
        for id in state.ids(state.forces[state.phasing]):
            action = sim.SpecialMove(id, hex, dice.choice(["rail", "ship", "lift"]))
            assert (why_not(state, *parse_action(state, action)) is None) == (action in listed)
        action = dice.choice(listed)
        assert game.copy().apply(action) == fresh.copy().apply(action)
        assert listed == list(fresh.legal_actions())
        assert glance_at(game).frozen().fingerprint() == position_of(game).fingerprint()


def test_a_battle_recalled_by_its_kinds_is_as_it_would_be_judged(monkeypatch):
    recall, recalled = Engagement._recall, []

    def checked(self):
        tally = recall(self)
        assert tally == _tally(self._judge(cited := []), *self._printed(), cited)
        recalled.append(tally.modifiers)
        return tally

    monkeypatch.setattr(Engagement, "_recall", checked)
    for seed in SEEDS:
        game, dice = invented(seed), random.Random(seed)
        for listed in turns_of_play(game, dice):
            commits = [action for action in listed if isinstance(action, sim.Commit)]
            for hex in dict.fromkeys(action.hex for action in commits):
                units = [action.unit for action in commits if action.hex == hex]
                game.odds(dice.sample(units, dice.randint(1, len(units))), hex)
    assert len(set(recalled)) > 10


@pytest.mark.parametrize("seed", SEEDS)
def test_a_test_tells_apart_no_steps_that_are_judged_as_one(seed):
    state = position_of(invented(seed))
    catalog, rules, words = state.scenario.catalog, state.scenario.rules, state.profile[0].words
    state.scenario.terrain_on(2)
    for test in all_tests_in([rules.data.move, rules.data.ban, rules.data.special_move]):

        def holds(kind, test=test):
            return bool(kind) and matches([test], catalog.situation(words, kind))

        shared = catalog.by_step(id(test), [test], holds, bool, False)
        assert shared.tolist() == list(map(holds, range(len(catalog.steps))))
