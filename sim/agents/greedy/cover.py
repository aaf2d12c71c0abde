"""What the ground does to a battle, read from the rules once for each kind of step."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sim.agents.greedy.forecast import Floats
from sim.engine import RULES, TERRAIN, Position
from sim.rules.facts import Situation, Words
from sim.rules.rules import Rules, words_tested
from sim.scenario.units import Profile

_COLUMN = 1.4  # about what a column's shift does to the odds
_PIP = 1.15  # and a pip of the die


class StepTerms(NamedTuple):
    """Multipliers, columns shifted and the die modifier, for one attacker against one defender."""

    attack: float
    defense: float
    shift: int
    die: int

    @property
    def cover(self) -> float:
        """All of them as one multiplier for the defender."""
        return max(self.defense, 0.1) / max(self.attack, 0.1) / _COLUMN**self.shift / _PIP**self.die


def step_terms(
    state: Position, attacker: Profile, defender: Profile, kind: int, isolated: int = 0
) -> StepTerms:
    scenario = state.scenario
    tested = state.cached(RULES, "greedy words", _combat_words, scenario.rules)
    key = ("greedy terms", attacker.side, attacker.words & tested, defender.side, defender.words & tested)
    return state.cached(RULES, (key, kind, isolated), _judge, state, attacker, defender, kind, isolated)


def _combat_words(rules: Rules) -> Words:
    return words_tested(
        [row for part in (rules.attack, rules.defense, rules.shift, rules.die) for row in part.rows]
    )


def _judge(state: Position, attacker: Profile, defender: Profile, kind: int, isolated: int) -> StepTerms:
    rules = state.scenario.rules
    step = state.scenario.catalog.situation(attacker.words, kind)
    step = step._replace(enemy=defender.words, side=attacker.values)
    battle = Situation(defender.words, step.hex, enemy=attacker.words, attackers=[(step, 1)])
    return StepTerms(
        float(rules.attack.evaluate(step._replace(attackers=battle.attackers)).value),
        float(rules.defense.evaluate(battle._replace(side=defender.values, isolated=isolated)).value),
        *(
            int(part.evaluate(battle._replace(enemy=defender.words)).value)
            for part in (rules.shift, rules.die)
        ),
    )


def covers(state: Position, attacker: Profile, defender: Profile, kinds: NDArray[np.int32]) -> Floats:
    """The cover for an array of kinds of step."""
    known: Floats = state.cached(
        TERRAIN,
        ("greedy cover", attacker, defender),
        lambda: np.zeros(int(state.terrain.step_kinds.max()) + 1),
    )
    known[0] = 1  # no step
    found = known.take(kinds)
    if not found.all():
        for kind in np.unique(kinds[found == 0]).tolist():
            known[kind] = step_terms(state, attacker, defender, kind).cover
        found = known.take(kinds)
    return found
