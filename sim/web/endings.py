"""What each result of an attack would mean for the player who makes it."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import NamedTuple

from sim.core.words import counted
from sim.engine import (
    ATTACKER_WINS,
    DEFENDER_WINS,
    Engagement,
    Peril,
    Position,
    Toll,
    cargo_of,
    last_rolls,
    least_losses,
    opening_round,
    perils_of,
    tolls,
)
from sim.web.english import sentence, with_and
from sim.web.figures import decimal

_MOST_NAMED = 2


class Ending(NamedTuple):
    """`name` is as in `Odds.final`. `lost` are the attackers that are lost whatever their owner chooses."""

    name: str
    chance: Fraction
    words: str
    lost: list[int]


def endings(state: Position, attackers: Sequence[int], cell: int) -> list[Ending]:
    engagement = Engagement(state, attackers, cell)
    opening = opening_round(engagement)
    table = state.scenario.rules.tables[opening.table]
    perils, found = perils_of(engagement, table), []
    for last, name, chance in last_rolls(table, opening):
        ours, theirs = tolls(last, table.results[name])[:: -1 if last.countering else 1]
        their_loss = least_losses(table, last, name, perils)[1]
        wiped_out = their_loss >= sum(map(state.strength, engagement.defenders)) > 0
        emptied = wiped_out or theirs.fate.eliminated or bool(theirs.fate.retreat)
        own = _doomed(state, engagement.attackers, ours, perils[0], theirs, emptied)
        enemy = _doomed(state, engagement.defenders, theirs, perils[1], ours, True)
        clauses = [
            *_clauses(state, "they", engagement.defenders, theirs, enemy),
            *_clauses(state, "you", engagement.attackers, ours, own),
        ]
        words = sentence("; ".join(clauses) or "no effect")
        found.append(
            Ending(f"{name} on the counterattack" if last.countering else name, chance, words, [*own])
        )
    return found


def meanings_of(state: Position, ends: Sequence[Ending]) -> dict[str, str]:
    table = state.scenario.rules.data.table
    assert table
    countered = {
        name: f"They counterattack at {result.column or 'face value'}"
        for name, result in table.results.items()
        if result.counterattack
    }
    return countered | {end.name: end.words for end in ends}


def _doomed(
    state: Position, units: Sequence[int], toll: Toll, perils: Sequence[Peril], other: Toll, emptied: bool
) -> dict[int, str]:
    """Each unit that is sure to be lost, and why if the result does not say."""
    owes_all = toll.owed and toll.owed > sum(toll.values) - min(toll.values)
    if toll.fate.eliminated or owes_all or toll.fate.steps >= sum(map(state.hits_left, units)):
        return dict.fromkeys(units, "")
    retreat = toll.fate.retreat and (toll.fate.retreat.retreat_kind, other.fate.eliminated)
    return {
        unit: " (no landing)" if peril.landing else " (no retreat)"
        for unit, peril in zip(units, perils, strict=True)
        if dict(peril.retreats).get(retreat, 0) >= state.hits_left(unit)
        or (peril.landing and not (emptied and peril.fits))
    }


def _clauses(
    state: Position, who: str, units: Sequence[int], toll: Toll, doomed: dict[int, str]
) -> Iterator[str]:
    everyone = len(doomed) == len(units)
    if doomed:
        many = everyone and len(units) > _MOST_NAMED
        names = f"all {len(units)} units" if many else with_and(state.ids(doomed))
        yield f"{who} lose {names}{next(iter(doomed.values()))}"
    if everyone:
        return
    if toll.owed:
        yield f"{who} lose units worth at least {decimal(toll.owed)}"
    if toll.fate.steps:
        yield f"{who} lose {counted(toll.fate.steps, 'step')}"
    if toll.fate.retreat:
        yield f"{'the rest' if doomed else who} retreat {counted(toll.fate.retreat.retreat, 'hex')}"


def duel_meanings(state: Position, unit: int, cell: int) -> dict[str, str]:
    engagement, holdings = Engagement(state, [unit], cell), state.scenario.rules.data.holdings
    if not (engagement.garrison and holdings):
        prize = f"They lose {with_and(state.ids(engagement.defenders))}"
    elif state.profile[unit].words.isdisjoint(holdings.taken_by):
        prize = "It loses its work in hand, but is not taken"
    else:
        prize = "You take it"
    lost = with_and(state.ids([unit, *cargo_of(state, unit)]))
    return {ATTACKER_WINS: prize, DEFENDER_WINS: f"You lose {lost}"}
