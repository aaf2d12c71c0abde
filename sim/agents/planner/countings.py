"""A scenario's victory terms, ways to win and scoring effects, each read as points for a thing counted."""

from collections.abc import Iterable, Iterator
from math import inf
from typing import NamedTuple

from sim.agents.planner.counters import counters_in_play
from sim.agents.planner.sequence import timetable_of
from sim.board.board import Layer
from sim.engine import (
    RULES,
    TERRAIN,
    Position,
    area_of,
    at_moment,
    count_of,
    emptied,
    hexes_where,
    may_pass,
    objectives,
    opening_state,
)
from sim.rules.facts import PROBED, UNSUPPLIED
from sim.rules.matching import Counted, reads_ground, signed, walk
from sim.rules.rows import Row
from sim.scenario.scenario import NOBODY, Scenario
from sim.scenario.units import Profile

LONGEST = 6  # turns for which a term that scores every turn is counted
_ONLY_WAY = 10  # times the points, where they cannot decide
_TIMES_FINED = 6  # at most, as a side keeps clear of fines
_USUAL_LOSSES = 0.5  # of an army


class Counting(NamedTuple):
    """A side scores `points` for each thing counted."""

    side: int
    counted: Counted
    points: float
    every_turn: bool = False
    enough: float = inf  # things that count; with more to choose from, each matters less
    is_sudden: bool = False
    is_win: bool = False  # it is a part of a way to win outright

    @property
    def whole(self) -> float:
        """The points for meeting its bound, or for breaking it."""
        return self.points * (self.enough if self.points > 0 else 1)

    def counts_units_of(self, side: int) -> bool:
        return (side != self.side) == self.counted.enemy


def countings(state: Position) -> list[Counting]:
    """Those that score points come first."""
    return state.cached(RULES, "countings", _countings, state)


def _countings(state: Position) -> list[Counting]:
    found = list(_scoring(state))
    for win in state.scenario.victory.wins:
        side, worth = state.scenario.sides.index(win.side), _worth_of_a_win(state)
        found += [part._replace(is_sudden=win.sudden, is_win=True) for part in _bounds(win, side, worth)]
    if state.scenario.rules.data.exit:
        found += [each for term in found for each in _departures(state, term)]
    return [term for term in found if term.points]


def _departures(state: Position, term: Counting) -> Iterator[Counting]:
    """Where units count against their side for being on the map, it gains as much by their leaving."""
    counted = term.counted
    if counts_losses(term) and counted.that_are == "on-map" and (term.points > 0) == counted.enemy:
        gone = Counted.model_construct(units=counted.units, that_are="exited", counts=counted.counts)
        for side in filter(term.counts_units_of, range(len(state.forces))):
            yield Counting(side, gone, abs(term.points), term.every_turn, is_win=term.is_win)


def _scoring(state: Position) -> Iterator[Counting]:
    if not points_decide(state):
        return
    sides = state.scenario.sides
    for term in state.scenario.victory.terms:
        for side in map(sides.index, term.side or sides):
            if term.for_each:
                yield Counting(side, term.for_each, float(term.points), term.every_turn)
            for part in _bounds(term, side, float(term.points)):
                yield part._replace(every_turn=term.every_turn)
    yield from _scoring_effects(state)


def _bounds(row: Row, side: int, worth: float) -> Iterator[Counting]:
    """The counts that a row tests."""
    for tally, helps in ((test.count, helps) for test, helps in row.signed_tests() if test.count):
        enough = max(float(tally.at_least or (tally.at_most or 0) + 1), 1)
        points = worth / enough if bool(tally.at_least) == helps else -worth
        yield Counting(side, tally, points, enough=enough)


def points_could_decide(state: Position) -> bool:
    """Not if there are none, or if a side can win only outright, as no score would be enough."""
    return state.cached(RULES, "points could decide", _points_could_decide, state.scenario)


def _points_could_decide(scenario: Scenario) -> bool:
    victory, opening = scenario.victory, opening_state(scenario)
    best = [_points_for(opening, side, 1.0, scenario.turns) for side in range(len(scenario.sides))]

    def is_hopeless(side: int) -> bool:
        behind = max(victory.bonus[:side] + victory.bonus[side + 1 :], default=0) - victory.bonus[side]
        return best[side] < behind or (best[side] == behind and victory.ties != side)

    is_bounded = not victory.sudden and all(term.points > 0 for term in _scoring(opening))
    sides = [scenario.sides.index(win.side) for win in victory.wins]
    return any(best) and not (is_bounded and any(map(is_hopeless, sides)))


def _worth_of_a_win(state: Position) -> float:
    """More than all the points that any side is likely to score."""
    opening, turns = opening_state(state.scenario), min(state.scenario.turns, LONGEST)
    stake = max([_points_for(opening, side, _USUAL_LOSSES, turns) for side in range(len(state.forces))])
    return 2 * (stake if points_could_decide(state) else _ONLY_WAY * (stake or 1))


def _points_for(opening: Position, side: int, share: float, turns: int) -> float:
    """For all the hexes that count and a `share` of the units, in a game of so many `turns`."""
    counters, victory = counters_in_play(opening.scenario), opening.scenario.victory

    def most(term: Counting) -> float:
        if term.counted.hexes is None:
            own = [each for each in counters if term.counts_units_of(each.side)]
            by_strength = term.counted.counts == "strength"
            times = share * float(sum([each.strength if by_strength else each.kind.hits for each in own]))
        else:
            times = int((held_and_lost(opening, term)[0] & area_counted(opening, term.counted)).sum())
        times = min(times, term.enough) if term.points > 0 else min(times, _TIMES_FINED)
        return abs(term.points) * times * (turns if term.every_turn else 1)

    kills = share * float(victory.losses * sum([each.strength for each in counters if each.side != side]))
    plain = (float(sum(objectives(opening).values())) + kills) * points_decide(opening)
    return plain + sum([most(term) for term in _scoring(opening) if term.side == side])


def _scoring_effects(state: Position) -> Iterator[Counting]:
    """Those that score on most turns, or on the last, going by the calendar.

    One that waits on a count is left out.
    """
    turns = range(1, state.scenario.turns + 1)
    for timed in timetable_of(state, turns[-1]):
        effect = timed.effect
        if not effect.score or any(test.count for test in walk(effect.when)):
            continue
        opening = opening_state(state.scenario)  # as the answer is shared by all games of the scenario
        thens = [timed.moment._replace(turn=turn).seen_from(opening) for turn in turns]
        counted = Counted.model_construct(units=effect.units)
        for side in range(len(state.forces)):
            pays = [timed.falls_on(then, side) for then in thens]
            every_turn = 2 * sum(pays) >= len(pays)
            if every_turn or pays[-1]:
                yield Counting(side, counted, effect.score, every_turn, inf if effect.each else 1)


def points_decide(state: Position) -> bool:
    victory = state.scenario.victory
    return bool(victory.by_points or victory.sudden or not victory.wins)


def counts_losses(term: Counting) -> bool:
    """Whether it counts units for being lost, or for not being."""
    counted = term.counted
    is_anywhere = counted.that_are == "on-map" and not is_placed(counted)
    return counted.hexes is None and (counted.that_are == "eliminated" or is_anywhere)


def is_a_race(state: Position) -> bool:
    """Whether it can be won suddenly, and not by points at the end."""
    victory = state.scenario.victory
    is_sudden = victory.sudden or any(win.sudden for win in victory.wins)
    return bool(is_sudden) and not (victory.by_points and points_could_decide(state))


def is_plain(state: Position) -> bool:
    """Whether nothing counts but losses, and the hexes that are held at the end."""
    terms = countings(state)
    is_held = [counts_losses(each) or (each.counted.hexes is not None and each.points > 0) for each in terms]
    return all(is_held) and not (state.scenario.victory.wins or any(each.every_turn for each in terms))


def own_terms(state: Position, side: int) -> list[Counting]:
    """A side's `countings`, but for those that fine it for hexes."""
    own = [term for term in countings(state) if term.side == side]
    return [term for term in own if term.points >= 0 or term.counted.hexes is None]


def shortfall(state: Position, term: Counting) -> float:
    """How many more things would be `enough`."""
    return term.enough - float(count_of(state, term.counted, term.side))


def able_units(state: Position, term: Counting, units: Iterable[int]) -> list[int]:
    """Those of the side and the kinds that a term counts."""
    tests, profile = term.counted.units or [], state.profile
    return [
        unit for unit in units if term.counts_units_of(profile[unit].side) and may_pass(tests, profile[unit])
    ]


def is_singled_out(state: Position, term: Counting) -> bool:
    """Whether a term counts no more than half of the units on their side."""

    def find() -> bool:
        kinds = [state.scenario.profiles.of(u) for u in state.scenario.units if term.counts_units_of(u.side)]
        return 2 * sum([may_pass(term.counted.units or [], kind) for kind in kinds]) <= len(kinds)

    return state.cached(RULES, ("singled out", term.side, id(term.counted)), find)


def count_for(state: Position, counted: Counted, unit: int) -> float:
    """What a unit that is counted adds to the count."""
    counts = {"units": 1, "strength": state.strength(unit), "steps": state.hits_left(unit)}
    lost = state.units[unit].kind.hits if counted.that_are == "eliminated" else state.damage[unit]
    return float(counts.get(counted.counts, lost))


def area_counted(state: Position, counted: Counted) -> Layer:
    return state.cached(RULES, ("area", id(counted)), area_of, state.scenario.board, counted.at)


def is_placed(counted: Counted) -> bool:
    """Whether it matters where a unit stands."""
    return bool(counted.at) or reads_ground(counted.units or [])


def places_counted(state: Position, counted: Counted, profile: Profile) -> Layer:
    """Where such a unit would be counted, if it took control there and the position were in its favour."""
    tests = counted.units or []
    wanted = [probe.word for test, helps in signed(tests) if helps for probe in test.own_probes]
    words = profile.words.union([PROBED, *wanted]) - {UNSUPPLIED}
    return area_counted(state, counted) & state.terrain.where(tests, words, True)


def hexes_counted(state: Position, term: Counting) -> Layer:
    """Those that would count if its side controlled them. Do not modify it."""

    def find() -> Layer:
        return held_and_lost(state, term)[0] & area_counted(state, term.counted)

    return state.cached(TERRAIN, ("hexes counted", term.side, id(term.counted), date_of(state)), find)


def held_and_lost(state: Position, term: Counting) -> tuple[Layer, Layer]:
    """The hexes that count when its side controls them and no enemy is about; and when nobody does.

    That is as the game ends, unless some could count sooner.
    """
    side, words = term.side, state.scenario.profiles.side_words[term.side]
    last = at_moment(state, state.scenario.turns, side, 0)
    for then in (state, last) if term.every_turn or term.is_sudden else (last,):
        held, lost = (
            hexes_where(emptied(then, owner), side, term.counted.hexes or [], words)
            for owner in (side, NOBODY)
        )
        if (held ^ lost).any():
            break
    return held, lost


def date_of(state: Position) -> int:
    """The turn, if it bears on which hexes count or which exits are still to open."""
    return state.turn * state.cached(RULES, "aims are dated", _are_dated, state)


def _are_dated(state: Position) -> bool:
    exits = state.scenario.rules.data.exit
    tests = [test for term in countings(state) for test in term.counted.hexes or ()]
    tests += [test for row in exits for test in row.tests]
    return bool(exits and state.scenario.changes) or any(test.turn is not None for test in walk(tests))
