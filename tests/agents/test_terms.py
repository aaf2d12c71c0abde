"""The planner reads the combat rules for all ground at once. Here they are read one battle at a time."""

import random

import pytest

import sim
from sim.agents.planner.leanings import pip_sign
from sim.agents.planner.terms import step_terms
from sim.game.questions import position_of
from sim.rules.facts import Situation


def one_battle(state, attacker, defender, kind):
    rules = state.scenario.rules
    step = state.scenario.catalog.situation(attacker.words, kind)
    step = step._replace(enemy=defender.words, side=attacker.values)
    battle = Situation(defender.words, step.hex, enemy=attacker.words, attackers=[(step, 1)])
    attack = rules.attack.evaluate(step._replace(attackers=battle.attackers)).value
    return (
        float(attack) * rules.bans["attack"].allow(step),
        float(rules.defense.evaluate(battle._replace(side=defender.values)).value),
        rules.shift.evaluate(battle._replace(enemy=defender.words)).value,
        rules.die.evaluate(battle._replace(enemy=defender.words)).value,
    )


@pytest.mark.parametrize(
    "name", ["north-china-1937", "barbarossa-1941", "new-guinea-1942", "moscow-1941", "stones-river-1862"]
)
def test_terms_found_together_are_those_of_each_battle(name):
    state, dice, seen = position_of(sim.load(name)), random.Random(1), set()
    state.scenario.catalog.battlegrounds()
    for _ in range(300):
        attacker = dice.choice(state.profile)
        defender = dice.choice([each for each in state.profile if each.side != attacker.side])
        kind = dice.choice(state.scenario.catalog.battle_steps)
        terms = step_terms(state, attacker, defender, kind)
        found = terms.attack, terms.defense, terms.shift, terms.die * pip_sign(state)
        assert found == pytest.approx(one_battle(state, attacker, defender, kind))
        seen.add(terms)
    assert len(seen) > 2
