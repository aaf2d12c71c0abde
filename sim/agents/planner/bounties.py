"""Victory terms that count particular units: where they stand, and whether they are lost."""

from collections.abc import Iterator, Sequence

import numpy as np

from sim.agents.planner.distances import turns_to_places
from sim.agents.planner.kernels.layout import Records
from sim.agents.planner.stakes import Stakes
from sim.agents.planner.victory import Counting, area_counted, count_for, countings
from sim.engine import passing

_DEPTH = 0.3  # of a penalty, for each turn that a unit would need to get clear of it


def _on_units(stakes: Stakes, fate: str) -> Iterator[tuple[Counting, float]]:
    """Each with what one thing counted adds to the side's lead, in strength points."""
    for counting in countings(stakes.state):
        if counting.counted.units is not None and counting.counted.that_are == fate:
            points = counting.points if counting.side == stakes.side else -counting.points
            yield counting, points / stakes.points_per_strength


def add_bounties(stakes: Stakes, units: Sequence[int], records: Records) -> None:
    """A unit whose loss scores, where that of others does not, is worth the more to kill or to keep."""
    state = stakes.state
    for (owner, counted, *_), points in _on_units(stakes, "eliminated"):
        for unit in passing(state, counted.units, units) if counted.units else ():
            side, record = state.profile[unit].side, records[units.index(unit)]
            if (side != owner) == counted.enemy:
                bounty = max(
                    count_for(state, counted, unit) * (-points if side == stakes.side else points), 0
                )
                record["worth"] += bounty
                record["step"] += bounty * (state.hits_left(unit) == 1)


def score_standing(stakes: Stakes, units: Records, options: Records) -> None:
    """Add to our options what a unit scores, or costs, by standing there. Others keep off its posts."""
    state, cells, fixed = stakes.state, options["cell"], options["fixed"]
    for (owner, counted, *_), points in _on_units(stakes, "on-map"):
        if not counted.at or (stakes.side != owner) != counted.enemy:
            continue
        area, counts = area_counted(state, counted), passing(state, counted.units or [], stakes.friends)
        for unit, (first, last) in zip(stakes.friends, units[["first", "last"]].tolist(), strict=False):
            ends = cells[first:last]
            if unit not in counts:
                fixed[first:last] -= (area & stakes.aims.ours)[ends] * stakes.prize[ends] * bool(counts)
                continue
            gain = area[ends] * (points * count_for(state, counted, unit) * stakes.urgency)
            if points < 0 and len(outside := np.flatnonzero(state.terrain.present & ~area)):
                gain *= 1 + _DEPTH * turns_to_places(state, outside, unit)[ends]
            fixed[first:last] += gain
