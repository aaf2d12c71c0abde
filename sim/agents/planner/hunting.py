"""Units with a price on their heads, in a draft."""

from collections.abc import Sequence

from sim.agents.planner.bounties import bounties_on
from sim.agents.planner.kernels.layout import Draft, Records
from sim.agents.planner.stakes import Stakes

_HUNTED = 0.5  # the odds that such a unit is lost, if a far stronger enemy can get at it


def add_bounties(stakes: Stakes, units: Sequence[int], records: Records) -> None:
    """Such a unit is worth the more to kill or to keep."""
    for unit, points in bounties_on(stakes.state, stakes.side, units).items():
        record, bounty = records[units.index(unit)], points / stakes.points_per_strength
        record["worth"] += bounty
        record["step"] += bounty * (stakes.state.hits_left(unit) == 1)


def shelter_the_hunted(stakes: Stakes, draft: Draft) -> None:
    """The enemy would surely attack one of a few such units, where it could."""
    for unit, points in bounties_on(stakes.state, stakes.side, stakes.friends, True).items():
        record = draft.units[stakes.friends.index(unit)]
        own = slice(record["first"], record["last"])
        cells = draft.cells[draft.options["cell"][own]]
        peril = cells["open_threat"] / (cells["open_threat"] + cells["support"] + record["defense"] + 1e-9)
        draft.options["fixed"][own] -= _HUNTED * peril * points / stakes.points_per_strength
