"""The engine's shortcuts give what the long way gives."""

import random
from contextlib import suppress
from fractions import Fraction

import pytest

import sim
from sim.engine import after, legal, why_not
from sim.game.questions import glance_at, position_of
from sim.game.spelling import parse_action
from sim.rules.catalog import NO_STEP
from tests.game.playing import skirmish
from tests.kit.worlds import SALT_ROAD
from tests.positions import foot, play_until, position
from tests.thorough import how_many


@pytest.mark.parametrize("seed", range(how_many(6, 200)))
def test_an_order_that_was_checked_on_a_frozen_position_plays_as_one_that_was_not(seed):
    plain, checked, dice = skirmish(seed), skirmish(seed), random.Random(seed)
    while not plain.over:
        action, position = dice.choice(plain.legal_actions()), position_of(checked)
        before = position.fingerprint()
        assert why_not(position, *parse_action(position, action)) is None
        assert checked.apply(action) == plain.apply(action)
        assert list(checked.legal_actions()) == list(plain.legal_actions())
        assert position.fingerprint() == before
    assert checked.digest == plain.digest


@pytest.mark.parametrize(
    "name", ["north-china-1937", "barbarossa-1941", "moscow-1941", SALT_ROAD / "raid.toml"]
)
def test_steps_that_share_a_battleground_are_alike_to_every_combat_row(name):
    state = position_of(sim.load(name))
    catalog, rules = state.scenario.catalog, state.scenario.rules
    parts = (
        rules.attack,
        rules.defense,
        rules.shift,
        rules.die,
        rules.bans["attack"],
        rules.bans["attrition"],
    )

    def verdicts(profile, kind):
        step = catalog.situation(profile.words, kind)._replace(side=profile.values)
        step = step._replace(attackers=[(step, 1)])
        return [row.applies(step) for part in parts for row in part.rows]

    grounds, dice = catalog.battlegrounds().tolist(), random.Random(1)
    assert len(set(grounds)) < len(grounds)
    for kind, ground in enumerate(grounds):
        if kind != NO_STEP:
            profile = dice.choice(state.profile)
            assert verdicts(profile, kind) == verdicts(profile, catalog.battle_steps[ground])


@pytest.mark.parametrize("agent", ["greedy", "random"])
@pytest.mark.parametrize("name", ["river-crossing", "new-guinea-1942", "empire-duel"])
def test_dropping_kept_answers_changes_no_game(monkeypatch, name, agent):
    """As happens thousands of games into a batch."""
    with monkeypatch.context() as patch:
        patch.setattr("sim.engine.state.position.MOST_KEPT", 40)
        forgetful = sim.run(sim.load(name, 987), agent)
    usual = sim.run(sim.load(name, 987), agent)
    assert (forgetful.forfeit, forgetful.game.history) == (None, usual.game.history)


@pytest.mark.parametrize("name", ["river-crossing", "barbarossa-1941", "stones-river-1862"])
def test_a_column_is_the_last_whose_odds_are_met(name):
    table, dice = position_of(sim.load(name)).scenario.rules.tables[0], random.Random(1)
    for _ in range(300):
        attack, defense = (Fraction(dice.randrange(25), dice.randint(1, 3)) for _ in range(2))
        met = [attack > 0 and attack >= defense * min(span) for span in table.spans]
        assert table.column_for(attack, defense) == sum(met) - 1


def test_a_game_with_no_units_plays_on_after_a_glance():
    game = position("war-of-the-suns", (2, 2), [])
    while not game.over:
        assert glance_at(game).fingerprint() == position_of(game).fingerprint()
        game.apply(sim.EndPhase())


@pytest.mark.parametrize("name", ["barbarossa-1941", "empire-duel", "moscow-1941"])
def test_a_glance_shows_all_that_play_has_changed(name):
    def compare(game):
        seen, copied = vars(glance_at(game)), vars(position_of(game))
        fields = {field for field in copied if not field.startswith("_")} - {"twin", "first_control"}
        assert [field for field in fields if seen[field] != copied[field]] == []

    assert sim.run(sim.load(name, 3), "random", compare).forfeit is None


def test_a_position_supposed_from_a_glance_has_this_turns_stacking_limits():
    in_mud = {"row": "Mud", "when": {"condition": {"mud": True}}, "set": 1}
    rules = {
        "format": 1, "types": {"infantry": {}}, "conditions": {"mud": {"default": False}},
        "move": [{"row": "Step", "add": 1}], "stacking": [{"row": "Stacking", "set": 3}, in_mud],
    }  # fmt: skip
    units = [foot("r1", "1-3", "0101"), foot("r2", "1-3", "0103")]
    game = position(rules, (1, 4), units, changes=[{"first": 2, "conditions": {"mud": True}}])
    glance_at(game)
    play_until(game, "movement", turn=2)
    move = sim.Move("r1", "0102")
    assert move in game.legal_actions()
    supposed = after(seen := glance_at(game), parse_action(seen, move)[0])
    game.apply(move)
    assert list(legal(supposed)) == list(legal(position_of(game)))


@pytest.mark.parametrize("read", [glance_at, position_of])
def test_no_position_outside_the_engine_can_be_written_to(read):
    position = read(sim.load("river-crossing"))
    for part in (position.at, position.control, position.profile, position.forces, position.stacks):
        with pytest.raises(TypeError):
            part[0] = 0
    with pytest.raises(AttributeError, match="read-only"):
        position.turn = 9
    assert not hasattr(position, "put")


@pytest.mark.parametrize("seed", range(how_many(6, 60)))
def test_a_route_is_in_reach_just_where_the_search_for_a_reach_says(seed):
    game = skirmish(seed)
    hexes = [game.board.label(*place) for place in zip(*game.board.present.nonzero(), strict=True)]
    for id in list(game.units)[:4]:
        found = set()
        for hex in hexes:
            with suppress(sim.IllegalAction):
                found |= {hex} if game.route(id, hex).in_reach else set()
        assert found == set(game.reach(id))


def test_asking_about_cells_as_numpy_integers_changes_no_game():
    plain, asked = skirmish(1), skirmish(1)
    state = position_of(asked)
    assert state.terrain is not position_of(plain).terrain, "they must not share what is remembered"
    for cell in state.terrain.present.nonzero()[0]:
        near = [each for _, each in state.terrain.neighbours(cell)]
        assert {type(each) for each in (*near, *state.scenario.around(cell))} == {int}
    assert sim.run(asked).game.history == sim.run(plain).game.history
