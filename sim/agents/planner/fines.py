"""Hexes that it costs points to take, and what that takes off a draft's options."""

from math import inf

import numpy as np

from sim.agents.planner.countings import Counting, hexes_counted, own_terms, shortfall
from sim.agents.planner.kernels.layout import NONE, Draft, Floats, Records, Ways
from sim.agents.planner.stakes import Stakes
from sim.engine import ANYTHING, Ints, of_others

_NEEDLESS = 10.0  # times a fine, for a unit that is in no race: haste alone is not worth points
_PRICELESS = 1e9  # points, for a hex that is needed to win whatever the points
Dues = dict[tuple[int, int], set[int]]
"""For a class of costs and the slot of a goal, the fined cells on the way that has been chosen."""


def gains_of(stakes: Stakes) -> Floats:
    """`[cell]`: the points that taking a hex now would add to the side's lead, fines aside."""
    aims, is_theirs = stakes.aims, of_others(stakes.control, stakes.side)
    once, each_turn = np.where(is_theirs, [2 * aims.once, 2 * aims.each_turn], aims.unheld)
    gains: Floats = (once + each_turn * (stakes.turns_left + 1)) * (stakes.control != stakes.side)
    if not any(term.is_win for term, _ in stakes.aims.fined):
        for term in [term for term in own_terms(stakes.state, stakes.side) if term.is_win]:
            is_needed = stakes.aims.ours if term.counted.hexes is None else hexes_counted(stakes.state, term)
            gains[is_needed & (gains > 0)] = _PRICELESS
    return gains


def fines_of(stakes: Stakes) -> Floats | None:
    """`[cell]`: the points that taking it would lose, beyond any that it would gain. None if none would."""
    return (
        stakes.state.cached(ANYTHING, ("fines", stakes.side), _fines, stakes) if stakes.aims.fined else None
    )


def _fines(stakes: Stakes) -> Floats | None:
    control, gains = stakes.state.controllers(), gains_of(stakes)
    points = -gains
    for term, hexes in stakes.aims.fined:
        is_due = hexes & (control != stakes.side if term.side == stakes.side else control == term.side)
        each = abs(term.points) * (stakes.turns_left + 1 if term.every_turn else 1)
        points += (
            is_due * each if term.enough == inf else (is_due & (gains == 0)) * each * _risk(stakes, term)
        )
    return np.maximum(points, 0) if (points > 0).any() else None


def _risk(stakes: Stakes, tally: Counting) -> float:
    """1 if the next hex would take its count past the bound, less if that takes more, and 0 if it is past."""
    short = shortfall(stakes.state, tally)
    would_rise = (tally.side == stakes.side) == (tally.points < 0)
    hexes = short if would_rise else 1 - short
    return 1 / max(hexes, 1) ** 2 if hexes > 0 else 0.0


def fine_for(stakes: Stakes, unit: int, cell: int) -> float:
    """In strength points."""
    fines = fines_of(stakes) if stakes.state.profile[unit].takes_control else None
    return 0.0 if fines is None else fines.item(cell) / stakes.points_per_strength


def charge_fines(stakes: Stakes, fines: Floats, draft: Draft, ways: Ways, dues: Dues) -> None:
    """Take off each option the fines on the way there, but for those that its unit's goal is worth."""
    options = draft.options
    for unit in draft.units[: len(stakes.friends)]:
        if unit["takes"]:
            own, owed = slice(unit["first"], unit["last"]), fines.copy()
            owed[[unit["cell"], *dues.get((unit["costs"], unit["goal"]), ())]] = 0
            points = _prices(stakes, draft, ways, unit, options["cell"][own], _on_the_way(options, own, owed))
            options["fixed"][own] -= points / stakes.points_per_strength


def _on_the_way(options: Records, own: slice, fines: Floats) -> Floats:
    steps = np.arange(own.start, own.stop)
    sums = np.zeros(len(steps))
    while (goes_on := steps != NONE).any():
        sums[goes_on] += fines[options["cell"][steps[goes_on]]]
        steps[goes_on] = options["prior"][steps[goes_on]]
    return sums


def _prices(stakes: Stakes, draft: Draft, ways: Ways, unit: Records, ends: Ints, fines: Floats) -> Floats:
    if unit["goal"] == NONE:
        return _NEEDLESS * fines
    goal, ticks = ways.goals["cell"][unit["goal"]], ways.fields[unit["costs"], :, unit["goal"]]
    is_in_a_race = 0 < draft.cells["enemy_turns"][goal] <= ticks[unit["cell"]] * unit["speed"]
    return fines if is_in_a_race else _NEEDLESS * fines
