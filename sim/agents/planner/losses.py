"""What losses do to a side's lead: a rate for each point of strength, and more for a few heads."""

from collections.abc import Sequence
from math import inf

from sim.agents.planner.counters import counters_in_play
from sim.agents.planner.countings import (
    Counting,
    countings,
    counts_losses,
    points_could_decide,
    points_decide,
)
from sim.engine import RULES, Position, may_pass
from sim.scenario.units import Unit

_DEAR = 2.5  # times the usual price of its side's strength, from which a unit has a price on its head
_FINAL = 4  # times its worth, for a win that one loss decides: unlike points, that cannot be made good
_MOST = 0.8  # of an army's strength


def loss_rate(state: Position, side: int) -> float:
    """The points for each strength point lost: the mean of what its own and the enemy's usually cost."""
    return float(state.scenario.victory.losses) * points_decide(state) + sum(_usual_prices(state, side)) / 2


def mean_head_price(state: Position, side: int) -> float:
    """For each strength point in the game."""

    def find() -> float:
        counters = counters_in_play(state.scenario)
        prices = [_head_price(state, side, counter) for counter in counters]
        return sum(prices) / (float(sum([counter.strength for counter in counters])) or 1.0)

    return state.cached(RULES, ("mean head price", side), find)


def head_price(state: Position, side: int, unit: int) -> float:
    """What a unit's loss would do to a side's lead beyond the usual, if that is much."""
    counter = state.units[unit]
    return state.cached(RULES, ("head price", side, counter.id), _head_price, state, side, counter)


def _head_price(state: Position, side: int, counter: Unit) -> float:
    price = _price(state, side, counter, countings(state))
    usual = _usual_prices(state, side)[counter.side != side] * float(counter.strength)
    return price - usual if price > _DEAR * usual else 0.0


def _usual_prices(state: Position, side: int) -> list[float]:
    """Of a strength point: the side's own, and the enemy's."""

    def find() -> list[float]:
        counters = [each for each in counters_in_play(state.scenario) if each.strength]
        armies = [[each for each in counters if (each.side == side) == is_own] for is_own in (True, False)]
        return [_median_price(state, side, army, _common_terms(state)) for army in armies]

    return state.cached(RULES, ("usual prices", side), find)


def _common_terms(state: Position) -> list[Counting]:
    """Those for the losses of most of an army. Where nothing else counts, it pays to hunt every head."""
    terms, victory = countings(state), state.scenario.victory
    if all(map(counts_losses, terms)) and not ((victory.objectives or victory.each) and points_decide(state)):
        return []
    return [term for term in terms if counts_losses(term) and _is_for_most(state, term)]


def _is_for_most(state: Position, term: Counting) -> bool:
    army = [each for each in counters_in_play(state.scenario) if term.counts_units_of(each.side)]
    counted = [each.strength for each in army if _count(state, term, each)]
    return len(counted) > 1 and sum(counted) >= _MOST * sum([each.strength for each in army])


def _median_price(state: Position, side: int, army: Sequence[Unit], terms: Sequence[Counting]) -> float:
    prices = [(_price(state, side, unit, terms) / float(unit.strength), unit.strength) for unit in army]
    left = sum([unit.strength for unit in army]) / 2
    for price, strength in sorted(prices):
        if (left := left - strength) <= 0:
            return price
    return 0.0


def _price(state: Position, side: int, counter: Unit, terms: Sequence[Counting]) -> float:
    """What some terms would give a side for an enemy's loss, or take from it for its own."""
    price, rivals = 0.0, max(len(state.forces) - 1, 1)
    for term in filter(counts_losses, terms):
        if count := _count(state, term, counter):
            rise = count if term.counted.that_are == "eliminated" else -count
            gain = rise * _points_for_each(state, term) * (1 if term.side == side else -1 / rivals)
            price += max(-gain if counter.side == side else gain, 0)
    return price


def _count(state: Position, term: Counting, counter: Unit) -> float:
    """By how much its loss changes the count."""
    counted, hits, profile = term.counted, counter.kind.hits, state.scenario.profiles.of(counter)
    if not (term.counts_units_of(counter.side) and may_pass(counted.units or [], profile)):
        return 0.0
    counts = {"units": 1, "strength": counter.strength, "steps": hits}
    return float(counts.get(counted.counts, hits * (counted.that_are == "eliminated")))


def _counts(state: Position, term: Counting) -> list[float]:
    """The same for each counter that it counts."""

    def find() -> list[float]:
        return [count for each in counters_in_play(state.scenario) if (count := _count(state, term, each))]

    return state.cached(RULES, ("losses counted", term.side, id(term.counted)), find)


def _points_for_each(state: Position, term: Counting) -> float:
    """A bound's points are spread over the losses that would cross it.

    Where points can decide, a win that takes the loss of most of an army is remote, and counts for little.
    """
    if term.enough == inf:
        return term.points
    counts = _counts(state, term) or [1.0]
    needed = term.enough if term.counted.that_are == "eliminated" else sum(counts) - term.enough + 1
    each, share = term.whole / max(needed, min(counts)), (needed - min(counts)) / sum(counts)
    if not (term.is_win and points_could_decide(state)):
        return each
    return each * (max(1 - share * share, 0) if share > 0 else _FINAL)
