"""How many units a hex holds."""

from collections.abc import Collection

from sim.engine.state.position import Position
from sim.rules.forces import StackingCap
from sim.scenario.units import Profile


def has_room(state: Position, profile: Profile, cell: int) -> bool:
    if state.scenario.rules.stacking_varies:
        return fits_among(state, profile, cell, state.holders(cell))
    return not profile.size or state.load[cell] + profile.size <= state.terrain.limit_at[cell]


def fits_among(state: Position, profile: Profile, cell: int, others: Collection[int]) -> bool:
    """Whether a unit would fit in a hex that held just these."""
    load = sum([state.profile[other].size for other in others])
    within = not profile.size or load + profile.size <= state.terrain.limits_for(profile.words).item(cell)
    return within and not broken_caps(state, profile, cell, others)


def broken_caps(state: Position, profile: Profile, cell: int, others: Collection[int]) -> list[StackingCap]:
    stack = [profile, *(state.profile[other] for other in others)]
    return [
        cap
        for cap in state.scenario.rules.data.stacking_cap
        if not profile.words.isdisjoint(cap.units)
        and state.terrain.where(cap, profile.words)[cell]
        and sum(each.size for each in stack if not each.words.isdisjoint(cap.units)) > cap.limit
    ]


def room_needed(state: Position, unit: int) -> int:
    """The stacking points for the kernels to find room for; none where `may_stop_in` does that instead."""
    return 0 if state.scenario.rules.stacking_varies else state.profile[unit].size
