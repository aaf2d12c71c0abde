"""What a scenario's victory terms ask of a side, as points for hexes, for losses and for leaving the map."""

from collections.abc import Iterable, Iterator, Sequence
from math import inf
from typing import NamedTuple

import numpy as np

from sim.agents.planner.kernels.layout import Floats
from sim.agents.planner.sequence import timetable_of
from sim.board.board import Layer
from sim.engine import (
    NONE,
    RULES,
    TERRAIN,
    Position,
    area_of,
    at_moment,
    count_of,
    emptied,
    facts_of,
    hexes_where,
    may_pass,
    objectives,
    opening_state,
    passing,
    scores,
)
from sim.rules.facts import PROBED, UNSUPPLIED
from sim.rules.matching import Counted, reads_ground, signed, walk
from sim.rules.rows import Row
from sim.scenario.scenario import NOBODY
from sim.scenario.units import Profile

_MOST_POSTS = 4  # hexes that stand for an area that units must get to
_LEAST_WIN = 10.0  # points
_FINES_TO_A_WIN = 3  # times a term that costs points: the least that is at stake in an outright win
_LONGEST = 6  # turns for which a term that scores every turn is counted


class Counting(NamedTuple):
    """A side scores `points` for each thing counted."""

    side: int
    counted: Counted
    points: float
    every_turn: bool = False
    enough: float = inf  # things that count; with more to choose from, each matters less
    is_sudden: bool = False
    is_win: bool = False  # it is a part of a way to win outright

    def counts_units_of(self, side: int) -> bool:
        return (side != self.side) == self.counted.enemy


class Posting(NamedTuple):
    """A term that pays the `mover` for its units' getting to an `area`, for which a few `cells` stand."""

    term: Counting
    mover: int
    area: Layer
    cells: list[int]

    @property
    def is_wide(self) -> bool:
        return int(np.count_nonzero(self.area)) > len(self.cells)

    @property
    def is_exit(self) -> bool:
        return self.term.counted.that_are == "exited"

    def needed(self, state: Position) -> float:
        """How much the units on the map must count for, with any that are there already."""
        return shortfall(state, self.term) if self.is_exit else self.term.enough


class Aims(NamedTuple):
    """Points by cell, at the end and every turn; and for each strength point of losses.

    `ours` are the cells that stand for where our units must get to, and `theirs` for the enemy's.
    Those that are `held` count for whoever controls them. Those that are `fined` cost a term's side points.
    """

    once: Floats
    each_turn: Floats
    losses: float
    ours: Layer
    theirs: Layer
    held: Layer
    postings: list[Posting]
    fined: list[tuple[Counting, Layer]]

    def points(self, turns_left: int) -> Floats:
        return self.once + self.each_turn * min(turns_left + 1, _LONGEST)


def aims_of(state: Position, side: int) -> Aims:
    return state.cached(TERRAIN, ("aims", side, _date(state)), _aims, state, side)


def _date(state: Position) -> int:
    """The turn, if it bears on which hexes count or which exits are still to open."""
    return state.turn * state.cached(RULES, "aims are dated", _are_dated, state)


def _are_dated(state: Position) -> bool:
    exits = state.scenario.rules.data.exit
    tests = [test for term in countings(state) for test in term.counted.hexes or ()]
    tests += [test for row in exits for test in row.tests]
    return bool(exits and state.scenario.changes) or any(test.turn is not None for test in walk(tests))


def points_decide(state: Position) -> bool:
    victory = state.scenario.victory
    return bool(victory.by_points or victory.sudden or not victory.wins)


def lead_of(state: Position, side: int) -> float:
    """Over the best of the others."""
    points = scores(state)
    return float(points.pop(side) - max(points, default=0))


def outright_winner(state: Position) -> int | None:
    """The side of the first of the scenario's `wins` that would hold at the end, if nothing changed."""
    last = at_moment(state, state.scenario.turns, state.phasing, state.phase_number)
    for win in state.scenario.victory.wins:
        side = state.scenario.sides.index(win.side)
        if not state.is_out[side] and win.applies(facts_of(last, NONE, side=side)):
            return side
    return None


def lives_by_kills(state: Position, side: int) -> bool:
    """Whether the enemy's losses count for a side, and none of its terms pays for anything else."""
    own = [term.counted for term in own_terms(state, side)]
    victory = state.scenario.victory
    pays = own or victory.last_standing or (victory.losses and points_decide(state))
    return bool(pays) and all(counted.units is not None and counted.enemy for counted in own)


def shortfall(state: Position, term: Counting) -> float:
    """How many more things would be `enough`."""
    return term.enough - float(count_of(state, term.counted, term.side))


def holds_in_vain(state: Position, side: int) -> bool:
    """Whether hexes that a side controls do not count for want of something else, such as supply."""
    return any(
        count_of(state, term.counted, side) < np.count_nonzero(state.controllers()[hexes] == side)
        for term in own_terms(state, side)
        if term.counted.hexes is not None and (hexes := hexes_counted(state, term)).any()
    )


def own_terms(state: Position, side: int) -> list[Counting]:
    """A side's `countings`, but for those that fine it for hexes."""
    own = [term for term in countings(state) if term.side == side]
    return [term for term in own if term.points >= 0 or term.counted.hexes is None]


def only_errand(state: Position, side: int) -> Posting | None:
    """The area that a side's units must get to, if it has nothing else to gain."""
    aims = aims_of(state, side)
    if aims.losses or len(own_terms(state, side)) != 1 or (state.controllers()[aims.held] != side).any():
        return None
    return next((each for each in aims.postings if each.mover == side == each.term.side), None)


def rival_of(state: Position, side: int) -> int:
    """The other side that has most points."""
    others = [other for other in range(len(state.forces)) if other != side]
    return max(others, key=scores(state).__getitem__) if len(others) > 1 else (*others, side)[0]


def _countings(state: Position) -> Iterator[Counting]:
    """A way to win outright counts for more than all the objectives."""
    victory, sides = state.scenario.victory, state.scenario.sides
    for term in victory.terms if points_decide(state) else ():
        for side in map(sides.index, (term.side or sides) if term.for_each else ()):
            assert term.for_each
            yield Counting(side, term.for_each, float(term.points), term.every_turn)
    if points_decide(state):
        yield from _scoring_effects(state)
    fines = [-_FINES_TO_A_WIN * float(term.points) for term in victory.terms]
    stake = max(float(sum(victory.objectives.values())), _LEAST_WIN, *fines)
    ways: list[tuple[Row, Sequence[str], float, bool]] = [
        (win, [win.side], 2 * stake, False) for win in victory.wins
    ]
    ways += [
        (term, term.side or sides, float(term.points), term.every_turn)
        for term in victory.terms
        if points_decide(state)
    ]
    for row, names, worth, every_turn in ways:
        for tally, helps in ((test.count, helps) for test, helps in row.signed_tests() if test.count):
            enough = max(float(tally.at_least or (tally.at_most or 0) + 1), 1)
            points = worth / enough if bool(tally.at_least) == helps else -worth
            is_sudden = getattr(row, "sudden", False)
            for side in map(sides.index, names):
                yield Counting(side, tally, points, every_turn, enough, is_sudden, row in victory.wins)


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


def countings(state: Position) -> list[Counting]:
    return state.cached(RULES, "countings", lambda: [term for term in _countings(state) if term.points])


def _aims(state: Position, side: int) -> Aims:
    scenario, size = state.scenario, len(state.control)
    points, posts, losses = np.zeros((2, size)), np.zeros((2, size), bool), float(scenario.victory.losses)
    losses, postings = losses * points_decide(state), []
    for cell, value in objectives(state).items() if points_decide(state) else ():
        points[0, cell] = value
    is_held, fined = points[0] > 0, []
    for term in countings(state):
        owner, counted, worth, enough = term.side, term.counted, term.points, term.enough
        found, area = np.zeros(size), area_counted(state, counted)
        counters = [unit for unit in scenario.units if term.counts_units_of(unit.side)]
        strength = float(sum(unit.strength for unit in counters)) / max(len(counters), 1) or 1.0
        each = strength if counted.counts == "strength" else 1.0
        if counted.hexes is not None:
            held, lost = _held_and_lost(state, term)
            adds, removes = held & ~lost & area, lost & ~held & area  # to the count, by being taken
            hexes, costly = (adds, removes) if worth > 0 else (removes, adds)
            fined += [(term, costly)] if costly.any() else []
            found[hexes] = abs(worth) * min(enough / max(int(hexes.sum()), 1), 1.0)
            is_held |= hexes
        elif _prices_heads(state, term):
            continue
        elif counted.that_are == "eliminated" or not (is_placed(counted) or counted.that_are == "exited"):
            losses += abs(worth) * each / strength / 2
        elif (worth > 0) != counted.enemy:
            mover = counters[0].side if counters else owner
            kinds = set(map(scenario.profiles.of, counters))
            places = np.any([area & False, *(places_counted(state, counted, kind) for kind in kinds)], axis=0)
            area = area if counted.at and not places.any() else places  # a unit may yet come to qualify
            area = area & _exits(state, mover) if counted.that_are == "exited" else area
            cells = _posts(state, mover, area)
            able = [unit for unit in counters if may_pass(counted.units or [], scenario.profiles.of(unit))]
            found[cells] = abs(worth) * each * min(max(len(able) / max(len(cells), 1) / 2, 1), 2)
            postings += [Posting(term, mover, area, cells)] if cells else []
            posts[int(mover != side), cells] = True
        points[int(term.every_turn)] += found * (
            1 if owner == side else 0.7 if len(scenario.sides) > 1 else 0
        )
    return Aims(points[0], points[1], losses, posts[0], posts[1] & ~posts[0], is_held, postings, fined)


def _posts(state: Position, side: int, area: Layer) -> list[int]:
    """A few of them: the nearest to where the side's units start, and then others that are spread out."""
    scenario, grid, cells = state.scenario, state.terrain.grid, np.flatnonzero(area)
    homes = [
        entry.cells[0]
        for unit, entry in zip(scenario.units, scenario.deployments, strict=True)
        if unit.side == side and entry.cells
    ]
    if not len(cells):
        return []
    spread = cells[np.linspace(0, len(cells) - 1, _MOST_POSTS).astype(int)].tolist()
    nearest = [cells.item(grid.distances(home, cells).argmin()) for home in homes[:: len(homes) // 2 + 1]]
    return sorted([*dict.fromkeys(nearest + spread)][:_MOST_POSTS])


def _held_and_lost(state: Position, term: Counting) -> tuple[Layer, Layer]:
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


def hexes_counted(state: Position, term: Counting) -> Layer:
    """Those that would count if its side controlled them. Do not modify it."""

    def find() -> Layer:
        return _held_and_lost(state, term)[0] & area_counted(state, term.counted)

    return state.cached(TERRAIN, ("hexes counted", term.side, id(term.counted), _date(state)), find)


def _exits(state: Position, side: int) -> Layer:
    """Those that are open now, or that the calendar will open."""
    turns = range(state.turn, state.scenario.turns + 1) if _date(state) else [state.turn]
    each = [state.cached(TERRAIN, ("exits on", turn, side), _exits_on, state, turn, side) for turn in turns]
    found: Layer = np.any(each, axis=0)
    return found


def _exits_on(state: Position, turn: int, side: int) -> Layer:
    profiles, terrain = state.scenario.profiles, state.terrain
    kinds = {profiles.of(unit).words for unit in state.scenario.units if unit.side == side}
    marching = next((number for number, phase in enumerate(state.scenario.rules.phases) if phase.marches), 0)
    found, bare = np.zeros(len(state.control), bool), emptied(at_moment(state, turn, side, marching), side)
    for row in state.scenario.rules.data.exit:
        for words in kinds:
            found |= hexes_where(bare, side, row, words)
    for cell in np.flatnonzero(found).tolist():
        found[cell] = terrain.present[cell] and len(terrain.neighbours(cell)) < terrain.grid.directions
    return found


def exit_points(state: Position, unit: int, cell: int) -> float:
    """What a unit's leaving the map from a hex would add to its side's lead."""
    side, total = state.profile[unit].side, 0.0
    for term in countings(state):
        counted, times = term.counted, state.scenario.turns - state.turn + 1 if term.every_turn else 1
        is_its = counted.that_are == "exited" and term.counts_units_of(side)
        if is_its and area_counted(state, counted)[cell] and passing(state, counted.units or [], [unit]):
            is_wanted = term.points < 0 or shortfall(state, term) > 0
            points = times * (term.points if term.side == side else -term.points)
            total += is_wanted * count_for(state, counted, unit) * points
    return total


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


def _prices_heads(state: Position, term: Counting) -> bool:
    """Whether it counts particular units for being lost, or for not being."""
    counted = term.counted
    if counted.that_are == "eliminated":
        return bool(counted.units)
    return counted.that_are == "on-map" and not is_placed(counted) and is_singled_out(state, term)


def heads_priced(state: Position) -> list[Counting]:
    def find() -> list[Counting]:
        return [each for each in countings(state) if each.counted.units and _prices_heads(state, each)]

    return state.cached(RULES, "heads priced", find)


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


def count_for(state: Position, counted: Counted, unit: int) -> float:
    """What a unit that is counted adds to the count."""
    counts = {"units": 1, "strength": state.strength(unit), "steps": state.hits_left(unit)}
    lost = state.units[unit].kind.hits if counted.that_are == "eliminated" else state.damage[unit]
    return float(counts.get(counted.counts, lost))
