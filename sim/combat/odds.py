"""The answer to "what are the odds?"."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction

from sim.combat import table as tables
from sim.combat.duel import damage_chances, duel_of, win_chance
from sim.combat.strengths import Engagement, check_attackers
from sim.core.reasons import Reason
from sim.movement.steps import absence_reasons
from sim.position.state import State

ATTACKER_WINS, DEFENDER_WINS = "attacker wins", "defender wins"


@dataclass(frozen=True)
class Odds:
    """`outcomes` is the first roll and `final` the last, once counterattacks are played out.

    `losses` gives the chance of each (attacker's, defender's) loss: on a table the least printed strength
    that pays the result, retreats aside; in a duel, damage.
    """

    attack: Fraction
    defense: Fraction
    column: str | None
    outcomes: Mapping[str, Fraction]
    final: Mapping[str, Fraction]
    losses: Mapping[tuple[Fraction, Fraction], Fraction]
    reasons: tuple[Reason, ...]


def odds(state: State, units: Sequence[int], cell: int) -> Odds:
    check_attackers(state, units, cell)
    engagement = Engagement(state, units, cell)
    reasons = (*engagement.reasons(), *absence_reasons(state.terrain, cell))
    return (
        _duel_odds(engagement, reasons)
        if state.scenario.rules.data.duel
        else _table_odds(engagement, reasons)
    )


def _table_odds(engagement: Engagement, reasons: tuple[Reason, ...]) -> Odds:
    table, opening = tables.results_table(engagement.state), tables.opening_round(engagement)
    final: dict[str, Fraction] = defaultdict(Fraction)
    losses: dict[tuple[Fraction, Fraction], Fraction] = defaultdict(Fraction)
    for ending, chance in tables.endings(table, opening).items():
        final[f"{ending.result} on the counterattack" if ending.counterattack else ending.result] += chance
        losses[Fraction(ending.attacker_loss), Fraction(ending.defender_loss)] += chance
    column = tables.heading(table, opening.column)
    where = column if opening.column == tables.BELOW else f"fought at {column}"
    reasons += (table.reason(f"{opening.attack} against {opening.defense} is {where}"),)
    outcomes = tables.chances(table, opening.column, opening.die)
    return Odds(
        Fraction(opening.attack),
        Fraction(opening.defense),
        column,
        outcomes,
        dict(final),
        dict(losses),
        reasons,
    )


def _duel_odds(engagement: Engagement, reasons: tuple[Reason, ...]) -> Odds:
    data, duel = engagement.state.scenario.rules.data, duel_of(engagement)
    attacker, defender = duel
    assert data.duel
    if engagement.garrison and data.holdings:
        reasons += (data.holdings.reason(f"defends itself at {data.holdings.defense}, whatever it holds"),)
    effect = (
        f"each round the attacker hits with chance {duel.hit_chance}, for {attacker.damage} of the "
        f"defender's {defender.hits}; otherwise it takes {defender.damage} of its {attacker.hits}"
    )
    outcomes = {ATTACKER_WINS: win_chance(duel), DEFENDER_WINS: 1 - win_chance(duel)}
    losses = {(Fraction(taken), Fraction(dealt)): chance for (taken, dealt), chance in damage_chances(duel)}
    ratings = Fraction(attacker.rating), Fraction(defender.rating)
    return Odds(*ratings, None, outcomes, dict(outcomes), losses, (*reasons, data.duel.reason(effect)))
