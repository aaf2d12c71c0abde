"""Units whose loss would bear on a victory term: by being counted, or by no longer being able to score."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from math import inf

from sim.agents.planner.countings import able_units, count_for, countings, counts_losses, is_singled_out
from sim.agents.planner.losses import head_price
from sim.agents.planner.victory import Posting, aims_of
from sim.engine import Position

_UNEARNED = 0.6  # of the points that a unit has yet to score
_WEAK = 0.5  # of the mean strength of its side


def bounties_on(state: Position, side: int, units: Sequence[int], are_few: bool = False) -> dict[int, float]:
    """What the loss of each of some units would do to a side's lead, where it would do anything.

    With `are_few`, a term that wants most of an army somewhere is left out.
    """
    found: dict[int, float] = defaultdict(float)
    for unit in units if any(map(counts_losses, countings(state))) else ():
        found[unit] = head_price(state, side, unit)
    for posting in aims_of(state, side).postings:
        if not are_few or is_singled_out(state, posting.term):
            for unit, points in _unearned(state, posting, side):
                found[unit] += points * (unit in units)
    return {unit: points for unit, points in found.items() if points}


def _unearned(state: Position, posting: Posting, side: int) -> Iterator[tuple[int, float]]:
    """The side's own fighting units are left out where any number may score, or they would never fight."""
    term, force = posting.term, state.forces[posting.mover]
    counts = {unit: count_for(state, term.counted, unit) for unit in able_units(state, term, force)}
    share = _UNEARNED * min(term.enough / max(sum(counts.values()), 1), 1)
    weak = _WEAK * float(sum(map(state.strength, force))) / max(len(force), 1)
    for unit, count in counts.items():
        if posting.mover != side or term.enough < inf or state.strength(unit) < weak:
            yield unit, share * abs(term.points) * count
