"""Units whose loss would bear on a victory term: by being counted, or by no longer being able to score."""

from collections import defaultdict
from collections.abc import Sequence

from sim.agents.planner.victory import aims_of, count_for, heads_priced, is_singled_out
from sim.engine import Position, may_pass, passing

_UNEARNED = 0.6  # of the points that a unit has yet to score


def bounties_on(state: Position, side: int, units: Sequence[int], are_few: bool = False) -> dict[int, float]:
    """What the loss of each of some units would do to a side's lead, where it would do anything.

    With `are_few`, a term that wants most of an army somewhere is left out.
    """
    found: dict[int, float] = defaultdict(float)
    for owner, counted, points, *_ in heads_priced(state):
        points *= (1 if owner == side else -1) * (1 if counted.that_are == "eliminated" else -1)
        for unit in passing(state, counted.units or [], units):
            if (state.profile[unit].side != owner) == counted.enemy:
                gain = count_for(state, counted, unit) * points
                found[unit] += max(-gain if state.profile[unit].side == side else gain, 0)
    for term, mover, _, _ in aims_of(state, side).postings:
        able = [
            unit for unit in state.forces[mover] if may_pass(term.counted.units or [], state.profile[unit])
        ]
        share = _UNEARNED * min(
            term.enough / max(sum([count_for(state, term.counted, u) for u in able]), 1), 1
        )
        for unit in set(able).intersection(units) if not are_few or is_singled_out(state, term) else ():
            found[unit] += share * abs(term.points) * count_for(state, term.counted, unit)
    return found
