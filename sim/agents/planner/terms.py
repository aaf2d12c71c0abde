"""What the ground does to a battle, read from the rules once for each kind of step and of fighter."""

from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from sim.agents.planner.kernels.layout import KNOWN, TERM, WANTED, Records
from sim.engine import RULES, TERRAIN, Position
from sim.rules.facts import Situation
from sim.scenario.scenario import Scenario
from sim.scenario.units import Profile

_COLUMN = 1.4  # about what a column's shift does to the odds
_OFTEN_MET = 12  # battlegrounds, after which two fighters are judged on all the rest
_PIP = 1.15  # and a pip of the die


class StepTerms(NamedTuple):
    """Multipliers, columns shifted and the die modifier, for one attacker against one defender."""

    attack: float  # 0 if it may not
    defense: float
    shift: int
    die: int

    @property
    def cover(self) -> float:
        """All of them as one multiplier for the defender."""
        return round(max(self.defense, 0.1) / max(self.attack, 0.1) / _COLUMN**self.shift / _PIP**self.die, 6)


class Fighters:
    """Numbers the kinds of unit that the combat rules tell apart."""

    def __init__(self) -> None:
        self._numbers: dict[object, int] = {}
        self.examples: list[Profile] = []
        self.terms = np.zeros((0, 0, 0), TERM)

    def number(self, profile: Profile) -> int:
        number = self._numbers.setdefault((profile.side, profile.combat_words), len(self.examples))
        if number == len(self.examples):
            self.examples.append(profile)
        return number


# Not among a position's cached answers: those may be dropped, and other answers hold these numbers.
_FIGHTERS = WeakKeyDictionary[Scenario, Fighters]()


def fighters_of(state: Position) -> Fighters:
    scenario = state.scenario
    return _FIGHTERS.get(scenario) or _FIGHTERS.setdefault(scenario, Fighters())


def step_terms(state: Position, attacker: Profile, defender: Profile, kind: int) -> StepTerms:
    """For a kind of step."""
    return _terms_on(state, attacker, defender, state.scenario.catalog.battlegrounds().item(kind))


def _terms_on(state: Position, attacker: Profile, defender: Profile, ground: int) -> StepTerms:
    kind = state.scenario.catalog.battle_steps[ground]
    return state.cached(RULES, ("terms", attacker, defender, kind), _judge, state, attacker, defender, kind)


def _judge(state: Position, attacker: Profile, defender: Profile, kind: int) -> StepTerms:
    rules = state.scenario.rules
    step = state.scenario.catalog.situation(attacker.words, kind)
    step = step._replace(enemy=defender.words, side=attacker.values)
    battle = Situation(defender.words, step.hex, enemy=attacker.words, attackers=[(step, 1)])
    attack = rules.attack.evaluate(step._replace(attackers=battle.attackers)).value
    return StepTerms(
        float(attack) * (rules.data.table is not None and rules.bans["attack"].allow(step)),
        float(rules.defense.evaluate(battle._replace(side=defender.values)).value),
        *(
            int(part.evaluate(battle._replace(enemy=defender.words)).value)
            for part in (rules.shift, rules.die)
        ),
    )


def term_table(state: Position) -> Records:
    """`[attacker, defender, battleground]`, for the fighters numbered so far. Kernels ask for them."""
    fighters = fighters_of(state)
    count, known = len(fighters.examples), fighters.terms
    kinds = state.cached(TERRAIN, "battlegrounds", lambda: int(state.terrain.battlegrounds.max()) + 1)
    if len(known) < count or known.shape[2] < kinds:
        fighters.terms = np.zeros((count + 2, count + 2, max(kinds, known.shape[2])), TERM)
        fighters.terms[: len(known), : len(known), : known.shape[2]] = known
    return fighters.terms


def fill_wanted(state: Position) -> None:
    table, examples = term_table(state), fighters_of(state).examples
    statuses = table["status"]
    is_wanted = (statuses == WANTED).any(axis=2) & ((statuses == KNOWN).sum(axis=2) >= _OFTEN_MET)
    statuses[is_wanted[:, :, None] & (statuses != KNOWN)] = WANTED  # rather than start again for each
    wanted = np.flatnonzero(statuses == WANTED)
    for attacker, defender, kind in np.transpose(np.unravel_index(wanted, table.shape)).tolist():
        terms = _terms_on(state, examples[attacker], examples[defender], kind)
        table[attacker, defender, kind] = (*terms, KNOWN)
