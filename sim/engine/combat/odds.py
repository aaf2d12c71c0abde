"""The answer to "what are the odds?"."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction

from sim.core.reasons import Reason
from sim.engine.combat import table as tables
from sim.engine.combat.attackers import check_attackers
from sim.engine.combat.battle import Battle
from sim.engine.combat.duel import damage_chances, duel_of, expected_duel_losses, win_chance
from sim.engine.combat.losses import expected_losses, least_losses, perils_of, retreats_aside
from sim.engine.combat.strengths import Engagement
from sim.engine.movement.steps import absence_reasons
from sim.engine.state.columns import NONE
from sim.engine.state.position import Position

ATTACKER_WINS, DEFENDER_WINS = "attacker wins", "defender wins"


@dataclass(frozen=True)
class Odds:
    """`outcomes` is the first roll and `final` the last, once counterattacks are played out.

    `losses` gives the chance of each (attacker's, defender's) loss: on a table the least printed strength
    that pays the result, retreats aside; in a duel, damage. `expected_losses` is the mean printed strength
    lost, counting units that cannot retreat or land, and cargo.
    """

    attack: Fraction
    defense: Fraction
    column: str | None
    outcomes: Mapping[str, Fraction]
    final: Mapping[str, Fraction]
    losses: Mapping[tuple[Fraction, Fraction], Fraction]
    reasons: tuple[Reason, ...]
    expected_losses: tuple[Fraction, Fraction] = (Fraction(0), Fraction(0))
    table: str | None = None  # its name under `[tables]`, unless it is the main one


def odds(state: Position, battle: Battle, choice: int = NONE) -> Odds:
    check_attackers(state, battle.attackers, battle.cells[0], battle.cells[1:], battle.defenders)
    engagement = battle.engagement(state)
    reasons = (*engagement.reasons(), *absence_reasons(state.terrain, engagement.cell))
    return (
        _duel_odds(engagement, reasons)
        if state.scenario.rules.data.duel
        else _table_odds(engagement, choice, reasons)
    )


def _table_odds(engagement: Engagement, choice: int, reasons: tuple[Reason, ...]) -> Odds:
    opening = tables.opening_round(engagement, choice)
    table = tables.results_table(engagement.state, opening.table)
    if (shift := engagement.modifiers.shift) and tables.column_of(
        engagement, opening.table, 0
    ) == tables.column_of(engagement, opening.table):
        idle = (
            "an attack below the table"
            if opening.column == tables.BELOW
            else f"the table ends at {table.columns[0 if shift < 0 else -1]}"
        )
        reasons += (
            table.reason(
                f"the shift changes nothing, {'for' if opening.column == tables.BELOW else 'as'} {idle}"
            ),
        )
    perils = perils_of(engagement, table, opening)
    final: dict[str, Fraction] = defaultdict(Fraction)
    losses: dict[tuple[Fraction, Fraction], Fraction] = defaultdict(Fraction)
    for last, name, chance in tables.last_rolls(table, opening):
        final[f"{name} on the counterattack" if last.countering else name] += chance
        ours, theirs = least_losses(table, last, name, retreats_aside(perils))
        losses[Fraction(ours), Fraction(theirs)] += chance
    column = tables.heading(table, opening.column)
    where = column if opening.column == tables.BELOW else f"fought at {column}"
    reasons += (table.reason(f"{opening.attack} against {opening.defense} is {where}"),)
    outcomes = tables.chances(table, opening.column, opening.die)
    strengths = Fraction(opening.attack), Fraction(opening.defense)
    expected = expected_losses(table, opening, perils)
    name_of_table = [None, *engagement.state.scenario.rules.data.tables][opening.table]
    return Odds(*strengths, column, outcomes, dict(final), dict(losses), reasons, expected, name_of_table)


def _duel_odds(engagement: Engagement, reasons: tuple[Reason, ...]) -> Odds:
    data, duel = engagement.state.scenario.rules.data, duel_of(engagement)
    attacker, defender = duel
    assert data.duel
    if engagement.garrison and data.holdings:
        reasons += (data.holdings.reason(f"defends itself at {data.holdings.defense}, whatever it holds"),)
    effect = (
        f"each round the attacker hits with chance {duel.hit_chance} for {attacker.damage} damage, and "
        f"otherwise takes {defender.damage}; it is lost at {attacker.hits} damage, and the defender at "
        f"{defender.hits}"
    )
    outcomes = {ATTACKER_WINS: win_chance(duel), DEFENDER_WINS: 1 - win_chance(duel)}
    losses = {(Fraction(taken), Fraction(dealt)): chance for (taken, dealt), chance in damage_chances(duel)}
    ratings = Fraction(attacker.rating), Fraction(defender.rating)
    reasons += (data.duel.reason(effect),)
    return Odds(
        *ratings, None, outcomes, dict(outcomes), losses, reasons, expected_duel_losses(engagement, duel)
    )
