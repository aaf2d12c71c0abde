"""The costs by which long marches are timed.

A step that a unit could never pay for is left out or, where there is a minimum move, takes one march.
"""

from math import prod

import numpy as np
from numpy.typing import NDArray

from sim.engine import RULES, TERRAIN, Position, cost_class, full_allowance, may_pass
from sim.paths import CLOSED
from sim.rules.calculation import Calculation
from sim.rules.facts import PROBED, Situation
from sim.rules.matching import is_turn, probes_in, reads_ground, walk
from sim.rules.rows import Row
from sim.rules.rules import words_tested
from sim.scenario.scenario import Scenario
from sim.scenario.units import Profile, Unit

_PASSING = "phase", "in_zone", "from_zone", "engaged"


def march_ticks(state: Position, unit: int) -> int:
    """Its usual allowance: by the rows that turn on none of ground, position, weather and status."""
    counter, steady = (
        state.units[unit],
        state.cached(RULES, "steady allowance", _steady_allowance, state.scenario),
    )
    if not steady.rows:
        return counter.move_ticks
    key = "march ticks", counter.type, counter.side, counter.traits, counter.move_ticks
    return state.cached(RULES, key, _march_ticks, state.scenario, steady, counter)


def pace_of(state: Position, unit: int) -> int:
    """`march_ticks`, to divide by."""
    return max(march_ticks(state, unit), 1)


def is_within(state: Position, unit: int, cell: int, marches: int = 1) -> bool:
    """As the crow flies, at a movement point a hex."""
    hexes = state.terrain.grid.distance(state.at[unit], cell)
    return state.scenario.ticks(hexes) <= marches * march_ticks(state, unit)


def _steady_allowance(scenario: Scenario) -> Calculation:
    rules = scenario.rules

    def varies(row: Row) -> bool:
        has_weather = (rules.settable or scenario.changes) and any(test.condition for test in walk(row.tests))
        tests_status = not words_tested([row]).isdisjoint(rules.data.statuses)
        return bool(has_weather or tests_status or probes_in(row.tests) or reads_ground(row.tests))

    shaky = {row.group or row.effect for row in rules.allowance.rows if varies(row)}
    steady = [row for row in rules.allowance.rows if not varies(row)]
    return rules.allowance_by(
        [row for row in steady if not (row.otherwise and (row.group or row.effect) in shaky)]
    )


def _march_ticks(scenario: Scenario, steady: Calculation, counter: Unit) -> int:
    terrain, profile = scenario.terrain_on(1), scenario.profiles.of(counter)
    case = Situation(profile.words, terrain.facts(int(terrain.present.argmax())), side=profile.values)
    return min(scenario.ticks(steady.evaluate(case, counter.move).value), CLOSED)


def march_class(state: Position, unit: int) -> int:
    """Its class of costs. On one terrain, that changes only where `Profile.cost_class` is None."""
    profile = state.profile[unit]
    if (dearest := dearest_step(state, profile, state.units[unit].move_ticks)) == CLOSED:
        return cost_class(state, unit)
    return state.scenario.catalog.cost_class(profile.words, full_allowance(state, unit), dearest)


def hopeful_class(state: Position, costs: int) -> int:
    """The same class, under those exceptions to the bans on moving that a unit need only wait for."""
    catalog, bans = state.scenario.catalog, state.scenario.rules.bans["move"].rows
    probes = [
        probe for ban in bans for test, helps in ban.signed_tests() if not helps for probe in test.own_probes
    ]
    marks = [
        probe.word
        for probe in probes
        if probe.key in _PASSING or (probe.key == "turn" and is_turn(probe.value, state.scenario.turns - 1))
    ]
    if not marks:
        return costs
    words, allowance, dearest = catalog.cost_classes[costs]
    return catalog.cost_class(words.union([PROBED, *marks]), allowance, dearest)


def dearest_step(state: Position, profile: Profile, printed: int) -> int:
    """The most ticks that such a unit could pay. CLOSED if no step is dearer, or bars it only for a time."""
    if not printed:
        return CLOSED
    return state.cached(TERRAIN, ("dearest step", profile, printed), _dearest_step, state, profile, printed)


def _dearest_step(state: Position, profile: Profile, printed: int) -> int:
    scenario = state.scenario
    most = printed if profile.has_minimum_move else best_allowance(state, profile, printed)

    def ticks_on(kinds: NDArray[np.int32]) -> NDArray[np.uint16]:
        return scenario.catalog.step_costs(scenario.catalog.cost_class(profile.words, printed))[0].take(kinds)

    now = ticks_on(state.terrain.step_kinds)
    if not (is_too_dear := (now > most) & (now != CLOSED)).any():
        return CLOSED
    if profile.has_minimum_move:
        return most
    tests = [test for row in scenario.rules.move.rows for test in walk(row.tests)]
    if scenario.rules.settable and any(test.condition for test in tests):
        return CLOSED  # an effect may change the weather
    turns = {1, *(turn for change in scenario.changes for turn in (change.first, change.last + 1))}
    others = [scenario.terrain_on(turn) for turn in sorted(turns) if turn <= scenario.turns]
    return CLOSED if any((ticks_on(each.step_kinds[is_too_dear]) <= most).any() for each in others) else most


def best_allowance(state: Position, profile: Profile, printed: int) -> int:
    """Its ticks with every row in its favour."""
    scenario = state.scenario
    rows = [row for row in scenario.rules.allowance.rows if may_pass(row.when, profile)]
    ticks = max([printed, *(scenario.ticks(row.set or 0) for row in rows)])
    ticks += sum([scenario.ticks(max(row.add or 0, 0)) for row in rows])
    return int(ticks * prod([max(row.multiply or 1, 1) for row in rows]))
