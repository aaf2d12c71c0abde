import random
from collections import Counter

import numpy as np
import pytest

import sim
from sim.envs.picker import Picker
from sim.envs.picks import Picks, verb_of
from sim.game.questions import position_of
from tests.kit.worlds import civil_war, east_front, mixed
from tests.positions import position, unit
from tests.thorough import how_many


def spelt(picker):
    """Every action that some run of unmasked picks ends in, once for each such run."""
    picks, before = np.flatnonzero(picker.mask).tolist(), dict(vars(picker))
    assert picks
    for pick in picks:
        vars(picker).update(before)
        action = picker.pick(pick)
        yield from [action] if action else spelt(picker)


def check(game):
    view = game.observe(game.side)
    legal = list(view.legal_actions())
    assert Counter(spelt(Picker(Picks(position_of(game).scenario), position_of(view)))) == Counter(legal)
    return legal


def play_checking(game, decisions):
    """Plays each kind of action alike, so that the rare ones turn up. Returns the kinds that were open."""
    chance, kinds = random.Random(1), set()
    while not game.over and game.decisions < decisions:
        legal = check(game)
        open_kinds = sorted({action.kind for action in legal})
        kinds.update(open_kinds)
        kind = chance.choice([kind for kind in open_kinds for _ in range(1 if kind == "end-phase" else 4)])
        game.apply(chance.choice([action for action in legal if action.kind == kind]))
    return kinds


@pytest.mark.parametrize(
    ("scenario", "decisions", "expected"),
    [
        ("river-crossing", 150, {"move", "special-move", "commit", "resolve", "decline"}),
        ("empire-duel", 60, {"build", "move", "attack"}),
        ("empire-islands", 20, {"build", "move"}),
    ],
)
def test_the_picks_spell_each_legal_action_once_and_nothing_else(scenario, decisions, expected):
    assert expected <= play_checking(sim.load(scenario, seed=1), decisions)


def test_so_they_do_for_reinforcements_wars_attrition_and_exploitation():
    units = [
        *(unit(f"r{n}", "armor", "9-6", at) for n, at in enumerate(["0201", "0201", "0102", "0102"])),
        *(unit(f"r-late{n}", "infantry", "3-3", "0101", arrives=1) for n in range(2)),
        unit("b1", "infantry", "1-3", "0202"),
        unit("b2", "infantry", "1-3", "0303"),
    ]
    game = position("world-at-war", (4, 4), units, regions={"east": ["0404"]}, neutral=["east"])
    kinds = {action.kind for action in check(game)}
    for action in [sim.EndPhase(), sim.EndPhase(), sim.Attack(["r0"], "0202"), sim.Advance("r0", "0202")]:
        game.apply(action)
        kinds |= {action.kind for action in check(game)}
    game.apply(sim.EndPhase())
    kinds |= play_checking(game, 60)
    assert {"place", "declare-war", "attrition", "exploit", "advance"} <= kinds


def test_a_deep_stack_needs_no_more_picks():
    def city(depth):
        units = [unit(f"r{n}", "infantry", None, "0202") for n in range(depth)]
        game = position("empire-deluxe", (3, 3), units, hexes={"city": ["0202"]}, control={"red": ["0202"]})
        game.apply(sim.EndPhase())
        return game

    deep = city(40)
    assert len({action.unit for action in check(deep) if action.kind == "move"}) == 40
    assert Picks(position_of(deep).scenario).names == Picks(position_of(city(1)).scenario).names


def open_verbs(game):
    """Checks each decision of a game, and returns the verbs that spelt some legal action."""
    chance, verbs = random.Random(1), set()
    while not game.over:
        legal = check(game)
        verbs.update(map(verb_of, legal))
        rare = [action for action in legal if action.kind not in ("move", "exit", "end-phase", "decline")]
        game.apply(chance.choice(rare if rare and chance.random() < 0.8 else legal))
    return verbs


@pytest.mark.filterwarnings("ignore::sim.InputWarning")
@pytest.mark.parametrize(
    ("world", "expected"),
    [
        (civil_war, {"attack", "resolve:1:2"}),
        (lambda seed: east_front(seed, declare_battles=True), {"declare", "replace"}),
        (mixed, {"exit", "declare", "resolve:mobile"}),
    ],
    ids=["civil war", "east front", "mixed"],
)
def test_so_they_do_for_the_general_battle_exits_and_replacements(world, expected):
    assert expected <= {verb for seed in range(how_many(4, 60)) for verb in open_verbs(world(seed))}


def test_a_city_can_build_and_its_garrison_move_in_one_phase():
    phases = [{"name": "orders", "does": ["produce", "move"]}]
    rules, units = (
        {"format": 1, "extends": "empire-deluxe", "phases": phases},
        [unit("r", "infantry", None, "0202")],
    )
    game = position(rules, (3, 3), units, hexes={"city": ["0202"]}, control={"red": ["0202"]})
    assert {"build", "move"} <= {action.kind for action in check(game)}
