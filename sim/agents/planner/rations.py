"""Victory terms that count a hex or a unit only while it is in supply, or can trace some other line."""

from collections.abc import Iterator

import numpy as np

from sim.agents.planner.countings import Counting, count_for, countings, hexes_counted, places_counted
from sim.agents.planner.kernels.layout import Floats
from sim.agents.planner.stakes import Stakes
from sim.engine import RULES, Position
from sim.rules.facts import UNSUPPLIED
from sim.rules.matching import Counted, Traces, signed


def supplied_terms(state: Position) -> list[Counting]:
    """Those whose line the kernels follow."""

    def find() -> list[Counting]:
        return [each for each in _for_what_is_held(state) if _is_followed(state, each)]

    return state.cached(RULES, "supplied terms", find)


def scoring_lines(state: Position) -> dict[int, Traces]:
    """The kernels have room for one line a side. With no supply, it is that of the term with most points."""

    def find() -> dict[int, Traces]:
        terms = [] if any(state.scenario.sources) else _for_what_is_held(state)
        terms.sort(key=lambda term: term.points)
        return {term.side: line for term in terms if (line := _line_of(term.counted))}

    return state.cached(RULES, "scoring lines", find)


def _for_what_is_held(state: Position) -> list[Counting]:
    own = [each for each in countings(state) if each.points > 0 and not each.counted.enemy]
    return [each for each in own if each.counted.that_are == "on-map"]


def _is_followed(state: Position, term: Counting) -> bool:
    """Supply stands for a line to a source."""
    line = _line_of(term.counted)
    if lines := scoring_lines(state):
        return line is not None and line == lines[term.side]
    return _asks_for_supply(term.counted) or bool(line and all(test.source for test in line.to or ()))


def _asks_for_supply(counted: Counted) -> bool:
    tests = signed(counted.hexes or counted.units or [])
    return any(
        test.in_supply == helps or (not helps and UNSUPPLIED in (test.unit or ())) for test, helps in tests
    )


def _line_of(counted: Counted) -> Traces | None:
    """One to certain hexes, if that is among what it asks."""
    tests = signed(counted.hexes or counted.units or [])
    return next((test.traces for test, helps in tests if helps and test.traces and test.traces.to), None)


def rations(stakes: Stakes) -> Floats:
    """`[side, cell]`: what we would lose by its being out of supply; and, as side 1, what the enemy would."""
    found = np.zeros((2, len(stakes.state.control)))
    for term in supplied_terms(stakes.state):
        worth = term.points * (term.every_turn or stakes.urgency) / stakes.points_per_strength
        for cell, count in _counted_cells(stakes.state, term):
            found[int(term.side != stakes.side), cell] += worth * count
    return found


def _counted_cells(state: Position, term: Counting) -> Iterator[tuple[int, float]]:
    """Those that would score now, if they were in supply."""
    side, counted = term.side, term.counted
    if counted.hexes is not None:
        is_scoring = hexes_counted(state, term) & (state.controllers() == side)
        yield from ((cell, 1.0) for cell in is_scoring.nonzero()[0].tolist())
    for unit in state.forces[side] if counted.units else ():
        profile, cell = state.profile[unit], state.at[unit]
        if places_counted(state, counted, profile)[cell]:
            yield cell, count_for(state, counted, unit)
