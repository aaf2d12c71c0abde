"""Victory terms that count particular units: where they stand, and whether they are lost."""

from collections.abc import Sequence

import numpy as np

from sim.agents.planner.distances import turns_to_places
from sim.agents.planner.kernels.layout import Draft, Records
from sim.agents.planner.stakes import Stakes
from sim.agents.planner.victory import bounties_on, count_for, countings, is_placed, places_counted
from sim.engine import may_pass, objectives
from sim.scenario.units import Profile

_HUNTED = 0.5  # the odds that such a unit is lost, if a far stronger enemy can get at it
_DEPTH = 0.3  # of a penalty, for each turn that a unit would need to get clear of it


def add_bounties(stakes: Stakes, units: Sequence[int], records: Records) -> None:
    """A unit whose loss scores, where that of others does not, is worth the more to kill or to keep."""
    for unit, points in bounties_on(stakes.state, stakes.side, units).items():
        record, bounty = records[units.index(unit)], points / stakes.points_per_strength
        record["worth"] += bounty
        record["step"] += bounty * (stakes.state.hits_left(unit) == 1)


def shelter_the_hunted(stakes: Stakes, draft: Draft) -> None:
    """The enemy would surely attack a unit with a price on its head, where it could."""
    for unit, points in bounties_on(stakes.state, stakes.side, stakes.friends).items():
        record = draft.units[stakes.friends.index(unit)]
        own = slice(record["first"], record["last"])
        cells = draft.cells[draft.options["cell"][own]]
        peril = cells["open_threat"] / (cells["open_threat"] + cells["support"] + record["defense"] + 1e-9)
        draft.options["fixed"][own] -= _HUNTED * peril * points / stakes.points_per_strength


def posts_of_others(stakes: Stakes, profile: Profile) -> set[int]:
    """The cells in which only other kinds of unit would score, but for objectives."""
    posts = stakes.aims.posts
    own = {cell for cell, tests in posts if may_pass(tests, profile)}
    return {cell for cell, _ in posts}.difference(own, objectives(stakes.state))


def score_standing(stakes: Stakes, draft: Draft) -> None:
    """Add to our options what a unit scores, or costs, by standing there. Others keep off its posts."""
    state, units, cells, fixed = stakes.state, draft.units, draft.options["cell"], draft.options["fixed"]
    for unit, (first, last) in zip(stakes.friends, units[["first", "last"]].tolist(), strict=False):
        if posts := posts_of_others(stakes, state.profile[unit]):
            ends = cells[first:last]
            fixed[first:last] -= np.isin(ends, list(posts)) * draft.cells["prize"][ends]
    for owner, counted, each, every_turn, enough in countings(state):
        is_ours = counted.units is not None and (stakes.side != owner) == counted.enemy
        if not (is_ours and is_placed(counted) and counted.that_are == "on-map"):
            continue
        points = (each if owner == stakes.side else -each) / stakes.points_per_strength
        areas = {unit: places_counted(state, counted, state.profile[unit]) for unit in stakes.friends}
        for unit, (first, last) in zip(stakes.friends, units[["first", "last"]].tolist(), strict=False):
            ends, area = cells[first:last], areas[unit]
            gain = area[ends] * (points * count_for(state, counted, unit) * (every_turn or stakes.urgency))
            if points < 0 and gain.any() and len(outside := np.flatnonzero(state.terrain.present & ~area)):
                gain *= 1 + _DEPTH * turns_to_places(state, outside, unit)[ends]
            if points > 0 and area[state.at[unit]]:  # any more than are `enough` are free to go
                gain *= enough > 0
                enough -= count_for(state, counted, unit)
            fixed[first:last] += gain
