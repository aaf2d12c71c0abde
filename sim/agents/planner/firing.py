"""Getting into range of the enemy, and keeping out of its range."""

import numpy as np

from sim.agents.planner.counters import unit_records
from sim.agents.planner.distances import turns_to_places
from sim.agents.planner.kernels.layout import FAR, NONE, Draft, Floats, Records
from sim.agents.planner.sights import field_of_fire
from sim.agents.planner.stakes import Stakes

_FREE_SHOT = 0.3  # of a unit's worth


def enemy_fire(stakes: Stakes) -> Floats:
    """`[cell]`: the enemy strength that could fire at it."""
    state, fire = stakes.state, np.zeros(len(stakes.state.control))
    for unit, record in zip(stakes.enemies, unit_records(state, stakes.enemies), strict=True):
        if record["fires"]:
            fire += record["attack"] * (field_of_fire(state, unit) & record["fires"] > 0)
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
    for slot in (is_stranded & (units["fires"] > 0)).nonzero()[0].tolist():
        unit, own = units[slot], slice(units[slot]["first"], units[slot]["last"])
        posts = (ranges & unit["fires"]).any(axis=0).nonzero()[0]
        turns = turns_to_places(stakes.state, posts, stakes.friends[slot])[options["cell"][own]]
        options["fixed"][own] -= stakes.weights.pace * unit["worth"] * turns
