"""From where each enemy stack could be fired at, and getting there."""

from collections.abc import Sequence

import numpy as np

from sim.agents.planner.counters import unit_records
from sim.agents.planner.distances import turns_to_places
from sim.agents.planner.kernels.layout import FAR, NONE, Draft, Floats, Records
from sim.agents.planner.stakes import Stakes
from sim.engine import TERRAIN, Position, cells_within, is_in_sight

_FREE_SHOT = 0.3  # of a unit's worth
_NO_SIGHTS = np.zeros((0, 0), np.uint8)


def sights(state: Position, targets: Sequence[int]) -> Records:
    """`[target, cell]`: the range of a clear line of fire, or 0."""
    data = state.scenario.rules.data
    if not (data.fire and targets):
        return _NO_SIGHTS
    if data.sight.units:
        return np.array([_ranges(state, target) for target in targets])
    return np.array([state.cached(TERRAIN, ("ranges", target), _ranges, state, target) for target in targets])


def enemy_fire(stakes: Stakes) -> Floats:
    """`[cell]`: the enemy strength that has it in sight and in range."""
    state, records = stakes.state, unit_records(stakes.state, stakes.enemies)
    guns, fire = records[records["range"] > 1], np.zeros(len(state.control))
    for gun, ranges in zip(guns, sights(state, guns["cell"].tolist()), strict=True):
        fire += gun["attack"] * ((gun["least_range"] <= ranges) & (ranges <= gun["range"]))
    return fire


def close_the_range(stakes: Stakes, draft: Draft, ranges: Records) -> None:
    """A unit that fires, and has no goal and no enemy that it could walk to, makes for a hex to fire from.

    Where there are further tables, the forecast may not know what a shot is worth, so any is prized.
    """
    units, options = draft.units[: len(stakes.friends)], draft.options
    if stakes.state.scenario.rules.data.tables:
        strikes = draft.strikes[: options["last"].max(initial=0)]
        clear = np.unique(strikes["option"][strikes["ranged"] > 0])
        options["fixed"][clear] += _FREE_SHOT * units["worth"][options["unit"][clear]]
    is_stranded = (units["goal"] == NONE) & (draft.cells["enemy_turns"][units["cell"]] >= FAR)
    for slot in (is_stranded & (units["range"] > 1)).nonzero()[0].tolist():
        unit, own = units[slot], slice(units[slot]["first"], units[slot]["last"])
        posts = ((ranges >= unit["least_range"]) & (ranges <= unit["range"])).any(axis=0).nonzero()[0]
        turns = turns_to_places(stakes.state, posts, stakes.friends[slot])[options["cell"][own]]
        options["fixed"][own] -= stakes.weights.pace * unit["worth"] * turns


def _ranges(state: Position, target: int) -> Records:
    rows, found = state.scenario.rules.data.fire, np.zeros(len(state.control), np.uint8)
    is_indirect = not all(row.needs_sight for row in rows)
    for cell in cells_within(state, target, max(row.hexes for row in rows)):
        if cell != target and (is_indirect or is_in_sight(state, cell, target)):
            found[cell] = state.terrain.grid.distance(cell, target)
    return found
