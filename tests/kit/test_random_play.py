"""Whatever pieces a ruleset mixes, the listed actions are fresh, are the legal ones, and never run out."""

import pickle
import random

import pytest

import sim
from sim.engine.state.aspects import ANYTHING
from sim.game.questions import position_of
from tests.game.playing import check_listed
from tests.kit.worlds import LABELS, civil_war, east_front, mixed
from tests.thorough import how_many

pytestmark = pytest.mark.filterwarnings("ignore::sim.InputWarning")
WORLDS = {
    "civil war": lambda seed: civil_war(seed, attack_effectiveness=seed % 2 == 0, night=seed % 5 == 4),
    "east front": lambda seed: east_front(seed, mud=seed % 3 == 0, declare_battles=seed % 2 == 0),
    "mixed": mixed,
}


def choose(game, actions, dice):
    others = [action for action in actions if not isinstance(action, sim.Move | sim.EndPhase | sim.Decline)]
    return dice.choice(others if others and dice.random() < 0.7 else actions)


def check_strays(game, listed, dice):
    ids, before = [counter.id for counter in position_of(game).units], game.digest
    for kind in (sim.Move, sim.Commit, sim.Retreat, sim.Advance, sim.Replace, sim.Exit):
        action = kind(dice.choice(ids), dice.choice(LABELS))
        if action not in listed:
            with pytest.raises(sim.IllegalAction):
                game.apply(action)
    for action in {sim.EndPhase(), sim.Decline(), sim.Resolve(), sim.Declare()}.difference(listed):
        with pytest.raises(sim.IllegalAction):
            game.apply(action)
    assert game.digest == before


@pytest.mark.parametrize("seed", range(how_many(3, 60)))
@pytest.mark.parametrize("world", WORLDS)
def test_random_play(world, seed, tmp_path):
    game, dice = WORLDS[world](seed), random.Random(seed)
    while not game.over:
        listed, fresh = list(game.legal_actions()), game.copy()
        fresh._state.changed(ANYTHING)
        assert listed
        assert listed == list(fresh.legal_actions())
        assert len(set(listed)) == len(listed)
        check_listed(game, dice.choice(listed))
        check_strays(game, listed, dice)
        game.apply(choose(game, listed, dice))
        state = position_of(game)
        for cell in state.stacks if not state.task else ():
            assert state.load[cell] <= state.terrain.stacking_limits[cell]
        assert game.decisions < 3000
        if game.decisions == 25:
            assert pickle.loads(pickle.dumps(game)).digest == game.digest
    sim.write_log(game, tmp_path / "game.jsonl")
    assert sim.replay(tmp_path / "game.jsonl").digest == game.digest
