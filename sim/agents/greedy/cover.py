"""How much the ground multiplies a defender, read from the rules for each kind of step."""

import numpy as np
from numpy.typing import NDArray

from sim.agents.greedy.forecast import Floats
from sim.position.state import State
from sim.rules.facts import Situation, Words
from sim.scenario.units import Profile

_COLUMN = 1.4  # about what a column's shift does to the odds
_PIP = 1.15  # and a pip of the die


def step_cover(state: State, attacker: Profile, defender: Words, kind: int) -> float:
    """The defender's multiplier against one attacker who comes by this kind of step."""
    rules = state.scenario.rules
    step = state.scenario.catalog.situation(attacker.words, kind)._replace(
        enemy=defender, side=attacker.values
    )
    battle = Situation(defender, step.hex, enemy=attacker.words, attackers=[(step, 1)], side=attacker.values)
    attack = float(rules.attack.evaluate(step._replace(attackers=battle.attackers)).value)
    shift, die = (float(section.evaluate(battle).value) for section in (rules.shift, rules.die))
    defense = float(rules.defense.evaluate(battle).value)
    return float(max(defense, 0.1) / max(attack, 0.1) / _COLUMN**shift / _PIP**die)


def covers(state: State, attacker: Profile, defender: Profile, kinds: NDArray[np.int32]) -> Floats:
    """`step_cover` for an array of kinds, each judged once."""
    known: Floats = state.terrain.compiled(
        ("greedy cover", attacker, defender), lambda: np.zeros(int(state.terrain.step_kinds.max()) + 1)
    )
    known[0] = 1  # no step
    found = known[kinds]
    if not found.all():
        for kind in np.unique(kinds[found == 0]).tolist():
            known[kind] = step_cover(state, attacker, defender.words, kind)
        found = known[kinds]
    return found
