"""What a scenario's victory terms ask of a side, as points for hexes, for losses and for leaving the map."""

from math import inf
from typing import NamedTuple

import numpy as np

from sim.agents.planner.countings import (
    LONGEST,
    Counting,
    area_counted,
    count_for,
    countings,
    counts_losses,
    date_of,
    held_and_lost,
    hexes_counted,
    own_terms,
    places_counted,
    points_could_decide,
    points_decide,
    shortfall,
)
from sim.agents.planner.kernels.layout import Floats
from sim.agents.planner.losses import loss_rate
from sim.board.board import Layer
from sim.engine import (
    NONE,
    TERRAIN,
    Position,
    at_moment,
    count_of,
    emptied,
    facts_of,
    hexes_where,
    may_pass,
    objectives,
    passing,
    scores,
)
from sim.scenario.units import Unit

_MOST_POSTS = 4  # hexes that stand for an area that units must get to
_DENIAL = 0.7  # of what another side would gain by a win or a post: the worth of preventing that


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
    paid: Floats  # the part of `once` that the score already shows for whoever holds the cell
    unheld: Floats  # `once` and `each_turn`, for taking a cell that nobody holds
    losses: float
    ours: Layer
    theirs: Layer
    held: Layer
    postings: list[Posting]
    fined: list[tuple[Counting, Layer]]

    def points(self, turns_left: int) -> Floats:
        return self.once + self.each_turn * min(turns_left + 1, LONGEST)


def aims_of(state: Position, side: int) -> Aims:
    return state.cached(TERRAIN, ("aims", side, date_of(state)), _aims, state, side)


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
    """Whether the enemy's losses count for a side, and its terms pay for nothing else but objectives."""
    own = [term.counted for term in own_terms(state, side) if not _is_an_objective(state, term)]
    victory = state.scenario.victory
    pays = own or victory.last_standing or (victory.losses and points_decide(state))
    return bool(pays) and all(counted.enemy for counted in own)


def _is_an_objective(state: Position, term: Counting) -> bool:
    """Whether it pays once for holding hexes, and waiting adds nothing to that."""
    return term.counted.hexes is not None and not (term.every_turn or term.enough < inf or date_of(state))


def holds_in_vain(state: Position, side: int) -> bool:
    """Whether hexes that a side controls do not count for want of something else, such as supply."""
    return any(
        count_of(state, term.counted, side) < np.count_nonzero(state.controllers()[hexes] == side)
        for term in own_terms(state, side)
        if term.counted.hexes is not None and (hexes := hexes_counted(state, term)).any()
    )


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


def _aims(state: Position, side: int) -> Aims:
    size, sides = len(state.control), len(state.scenario.sides)
    points, posts, postings, fined = np.zeros((2, size)), np.zeros((2, size), bool), [], []
    for cell, value in objectives(state).items() if points_decide(state) else ():
        points[0, cell] = value
    is_held, paid, unheld = points[0] > 0, points[0].copy(), points.copy()
    for term in countings(state):
        found, is_own, when = np.zeros(size), term.side == side, int(term.every_turn)
        if term.counted.hexes is not None:
            hexes, costly = _worth_taking(state, term)
            fined += [(term, costly)] if costly.any() else []
            found[hexes] = abs(term.points) * min(term.enough / max(int(hexes.sum()), 1), 1.0)
            is_held |= hexes
            if (
                term.is_win and paid[hexes].all() and points_could_decide(state)
            ):  # the side makes for them anyway
                found /= term.enough
        elif posting := _posting(state, term):
            postings.append(posting)
            found[posting.cells] = _post_points(state, posting)
            posts[int(posting.mover != side), posting.cells] = True
        if term.is_win or term.counted.hexes is None:
            found *= 1 if is_own else _DENIAL
            unheld[when] += found
        else:  # an objective scores for every side, so a term for one of two is worth half as much
            unheld[when] += found * is_own
            found /= min(sides, 2) * (1 if is_own else sides - 1)
            paid += found * (not term.every_turn)
        points[when] += found
    ours, theirs = posts[0], posts[1] & ~posts[0]
    losses = loss_rate(state, side)
    return Aims(points[0], points[1], paid, unheld, losses, ours, theirs, is_held, postings, fined)


def _worth_taking(state: Position, term: Counting) -> tuple[Layer, Layer]:
    """The hexes that a term pays its side to take, and those that it fines it for taking."""
    (held, lost), area = held_and_lost(state, term), area_counted(state, term.counted)
    adds, removes = held & ~lost & area, lost & ~held & area  # to the count
    return (adds, removes) if term.points > 0 else (removes, adds)


def _posting(state: Position, term: Counting) -> Posting | None:
    counted, counters = term.counted, _counters(state, term)
    if counts_losses(term) or (term.points > 0) == counted.enemy:
        return None
    mover, area = counters[0].side if counters else term.side, area_counted(state, counted)
    kinds = set(map(state.scenario.profiles.of, counters))
    places = np.any([area & False, *(places_counted(state, counted, kind) for kind in kinds)], axis=0)
    area = area if counted.at and not places.any() else places  # a unit may yet come to qualify
    area = area & _exits(state, mover) if counted.that_are == "exited" else area
    return Posting(term, mover, area, cells) if (cells := _posts(state, mover, area)) else None


def _post_points(state: Position, posting: Posting) -> float:
    """For each of its cells: those of one unit, or of two if there are many to send."""
    term, counters, profile = posting.term, _counters(state, posting.term), state.scenario.profiles.of
    strength = float(sum([unit.strength for unit in counters])) / max(len(counters), 1) or 1.0
    able = sum([may_pass(term.counted.units or [], profile(unit)) for unit in counters])
    each = abs(term.points) * (strength if term.counted.counts == "strength" else 1.0)
    return each * min(max(able / len(posting.cells) / 2, 1), 2)


def _counters(state: Position, term: Counting) -> list[Unit]:
    return [unit for unit in state.scenario.units if term.counts_units_of(unit.side)]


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


def _exits(state: Position, side: int) -> Layer:
    """Those that are open now, or that the calendar will open."""
    turns = range(state.turn, state.scenario.turns + 1) if date_of(state) else [state.turn]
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
