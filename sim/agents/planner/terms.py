"""What the ground does to a battle, read from the rules once for each kind of step and of fighter."""

from collections.abc import Hashable, Iterable
from functools import cache
from typing import Any, Literal, NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from sim.agents.planner.kernels.layout import TERM, Floats, Records, record
from sim.agents.planner.leanings import as_a_shift, pip_sign
from sim.engine import RULES, Position
from sim.rules.facts import Situation, Words
from sim.rules.ground import ground_tested
from sim.rules.matching import Match, matches, reads_the_battle, walk
from sim.rules.rows import Row
from sim.rules.rules import Rules, words_tested
from sim.scenario.scenario import Scenario
from sim.scenario.units import Profile

_COLUMN = 1.4  # about what a column's shift does to the odds
_PIP = 1.15  # and a pip of the die
_MOST_STEPS = 30  # columns or pips, which is off the end of any table
_MOST_COVER = 1e6
_USUAL_STACK = 1.5  # units
_EXACT_TERM = record(f8="attack defense shelter", i2="shift die")
_Part = Literal["attack", "allowed", "defense", "shift", "die"]


class StepTerms(NamedTuple):
    """Multipliers, columns shifted and the die modifier, for one attacker against one defender."""

    attack: float  # 0 if it may not
    defense: float
    shelter: float  # about what strength that is added to the defense comes to
    shift: int
    die: int

    @property
    def cover(self) -> float:
        """All of them as one multiplier for the defender, which is never 0 or boundless."""
        shift, die = (min(max(steps, -_MOST_STEPS), _MOST_STEPS) for steps in (self.shift, self.die))
        cover = max(self.defense * self.shelter, 0.1) / max(self.attack, 0.1) / _COLUMN**shift / _PIP**die
        return round(min(max(cover, 1 / _MOST_COVER), _MOST_COVER), 6)


class Fighters:
    """Numbers the kinds of unit that the combat rules tell apart."""

    def __init__(self) -> None:
        self._numbers: dict[object, int] = {}
        self.examples: list[Profile] = []
        self.terms = np.zeros((0, 0, 0), TERM)
        self.filled: set[tuple[int, int]] = set()

    def number(self, profile: Profile) -> int:
        number = self._numbers.setdefault((profile.side, profile.combat_words), len(self.examples))
        if number == len(self.examples):
            self.examples.append(profile)
        return number


# Not among a position's cached answers: those may be dropped, and other answers hold these numbers.
_FIGHTERS = WeakKeyDictionary[Scenario, Fighters]()


def has_battles(rules: Rules) -> bool:
    return bool(rules.data.table or rules.data.duel)


def fighters_of(state: Position) -> Fighters:
    scenario = state.scenario
    return _FIGHTERS.get(scenario) or _FIGHTERS.setdefault(scenario, Fighters())


def step_terms(state: Position, attacker: Profile, defender: Profile, kind: int) -> StepTerms:
    """For a kind of step."""

    def find() -> StepTerms:
        ground = state.scenario.catalog.battlegrounds().item(kind)
        return StepTerms(*terms_between(state, attacker, defender)[ground].tolist())

    return state.cached(RULES, ("terms", attacker, defender, kind), find)


def step_cover(state: Position, attacker: Profile, defender: Profile, kind: int) -> float:
    key = ("cover", attacker, defender, kind)
    return state.cached(RULES, key, lambda: step_terms(state, attacker, defender, kind).cover)


def term_table(state: Position, pairs: set[tuple[int, int]]) -> Records:
    """`[attacker, defender, battleground]`, filled for these pairs of fighters at least."""
    fighters = fighters_of(state)
    count, grounds, known = len(fighters.examples), _count_grounds(state), fighters.terms
    if known.shape[2] < grounds:
        known, fighters.filled = np.zeros((0, 0, grounds), TERM), set()
    if len(known) < count:
        fighters.terms = np.zeros((count + 2, count + 2, grounds), TERM)
        fighters.terms[: len(known), : len(known)] = known
    for pair in pairs - fighters.filled:
        fighters.terms[pair] = terms_between(state, *map(fighters.examples.__getitem__, pair))
        fighters.filled.add(pair)
    return fighters.terms


def terms_between(state: Position, attacker: Profile, defender: Profile) -> Records:
    """`[battleground]`. Do not modify it."""
    key = ("terms between", attacker, defender, _count_grounds(state))
    return state.cached(RULES, key, _terms_between, state, attacker, defender)


def limbers(state: Position, profile: Profile) -> bool:
    """Whether having moved would keep such a unit from attacking on any ground."""
    rules = state.scenario.rules

    def may_attack(ground: int, has_moved: bool) -> bool:
        case = _case(state, "allowed", profile, profile, ground)
        assumed = case.probe
        assert assumed
        moved = case._replace(
            probe=lambda each: assumed(each) or (each.key == "this_turn" and "moved" in each.value)
        )
        return rules.bans["attack"].allow(moved if has_moved else case)

    grounds = range(1, _count_grounds(state)) if "this_turn" in rules.probed_keys else ()
    could, can = (any(may_attack(ground, has_moved) for ground in grounds) for has_moved in (False, True))
    return could and not can


def _count_grounds(state: Position) -> int:
    state.scenario.catalog.battlegrounds()  # which numbers any that are new
    return len(state.scenario.catalog.battle_steps)


def _terms_between(state: Position, attacker: Profile, defender: Profile) -> Records:
    rules, terms = state.scenario.rules, np.zeros(_count_grounds(state), _EXACT_TERM)

    def values(part: _Part) -> Floats:
        """Rows see little of the ground, so the part is judged once for each set of rows that apply."""
        section = _section(rules, part)
        verdicts = [_verdicts(state, row, part, attacker, defender) for row in section.rows]

        def judge(ground: int) -> float:
            case = _case(state, part, attacker, defender, ground)
            return float(section.allow(case) if part == "allowed" else section.evaluate(case).value)

        def find() -> Floats:
            firsts = _firsts(zip(bytes(len(terms)), *verdicts, strict=True))
            return np.array([*map(cache(judge), firsts)])

        return state.cached(RULES, (part, len(terms), *verdicts), find)

    terms["attack"] = values("attack") * values("allowed") * has_battles(rules)
    terms["defense"], terms["shift"], terms["die"] = values("defense"), values("shift"), values("die")
    terms["die"] *= pip_sign(state)
    terms["shelter"] = 1 + _bonuses(state, attacker, defender) / np.maximum(terms["defense"], 0.1)
    terms["shift"] += _table_shifts(state, attacker, defender)
    return terms


def _bonuses(state: Position, attacker: Profile, defender: Profile) -> Floats:
    """`[battleground]`: the strength added to each defender, against the mean of its side."""
    own = [unit.defenses[0] for unit in state.scenario.units if unit.side == defender.side]
    found = np.zeros(_count_grounds(state))
    for row in state.scenario.rules.data.defense_bonus:
        applies = np.frombuffer(_verdicts(state, row, "defense", attacker, defender), np.uint8)
        found += applies * float(row.add) / (1 if row.to == "unit" else _USUAL_STACK)
    return found * max(len(own), 1) / (float(sum(own)) or 1.0)


def _table_shifts(state: Position, attacker: Profile, defender: Profile) -> Records:
    """`[battleground]`: the shift that stands for any table that is imposed instead of the main one."""
    rules, found = state.scenario.rules, np.zeros(_count_grounds(state), np.int16)
    for name, table in reversed(rules.data.tables.items()):
        if not (table.chosen or _are_about_more_than_ground(table.when)):
            cases = (_case(state, "shift", attacker, defender, ground) for ground in range(len(found)))
            found[[matches(table.when, case) for case in cases]] = as_a_shift(state, name)
    return found


def _are_about_more_than_ground(tests: list[Match]) -> bool:
    """Then a lone attacker's battle is no guide to whether they hold."""
    return reads_the_battle(tests) or any(test.attacking_units for test in walk(tests))


def _verdicts(state: Position, row: Row, part: _Part, attacker: Profile, defender: Profile) -> bytes:
    """`[battleground]`: whether a row applies."""
    count = len(state.scenario.catalog.battle_steps)
    words, firsts = state.cached(RULES, ("row sees", id(row), count), _seen_by, state, row)

    def find() -> bytes:
        return bytes(map(cache(lambda at: row.applies(_case(state, part, attacker, defender, at))), firsts))

    sides = attacker.side, attacker.words & words, defender.side, defender.words & words
    return state.cached(RULES, ("verdicts", id(row), count, *sides), find)


def _seen_by(state: Position, row: Row) -> tuple[Words, list[int]]:
    """The words that a row tests; and for each battleground, the first that looks the same to it."""
    catalog, seen = state.scenario.catalog, ground_tested(row.tests)
    enemies = {word for test in walk(row.tests) for word in test.enemy or ()}
    steps = [catalog.situation(Words(), kind) for kind in catalog.battle_steps]
    return words_tested([row]) | enemies, _firsts(map(seen, steps))


def _firsts(looks: Iterable[Hashable]) -> list[int]:
    firsts: dict[Hashable, int] = {}
    return [firsts.setdefault(look, number) for number, look in enumerate(looks)]


def _section(rules: Rules, part: _Part) -> Any:
    return rules.bans["attack"] if part == "allowed" else getattr(rules, part)


def _assumed(rules: Rules, part: _Part) -> set[str]:
    """The tests on the position that are taken to hold: those that would keep a row from applying."""
    tests = [each for row in _section(rules, part).rows for each in row.signed_tests()]
    return {probe.word for test, helps in tests if not helps for probe in test.own_probes}


def _case(state: Position, part: _Part, attacker: Profile, defender: Profile, ground: int) -> Situation:
    """A lone attacker's battle, as one part of the rules sees it."""
    catalog = state.scenario.catalog
    step = catalog.situation(attacker.words, catalog.battle_steps[ground])
    assumed = state.cached(RULES, ("assumed", part), _assumed, state.scenario.rules, part)
    step = step._replace(enemy=defender.words, side=attacker.values, probe=lambda each: each.word in assumed)
    if part in ("attack", "allowed"):
        return step._replace(attackers=[(step, 1)]) if part == "attack" else step
    battle = Situation(
        defender.words, step.hex, enemy=attacker.words, attackers=[(step, 1)], probe=step.probe
    )
    return (
        battle._replace(side=defender.values) if part == "defense" else battle._replace(enemy=defender.words)
    )
