"""What one battle is worth, by the referee's own odds. It is exact, and far slower than a forecast."""

from collections.abc import Sequence

from sim.agents.planner.stakes import Stakes
from sim.agents.planner.tables import hampered_by
from sim.engine import (
    NONE,
    RULES,
    Engagement,
    Refused,
    battle_choices,
    last_rolls,
    least_losses,
    opening_round,
    perils_of,
)

_REPULSE = 0.1  # of the attackers' strength: the price of their being thrown back
_HAMPERED = 0.25  # and of any unit's: the price of a status from a result
_MOST_CHOICES = 4
IMPOSSIBLE = -1e6


def appraise(
    stakes: Stakes, units: Sequence[int], cells: Sequence[int], choosing: bool = False
) -> tuple[float, int]:
    """The mean gain, in strength points; and, if `choosing`, the best of the tables and columns open."""
    engagement = Engagement(stakes.state, units, cells[0], None, cells[1:])
    choices = battle_choices(engagement) if choosing else [NONE]
    choices = choices[: _MOST_CHOICES - 1] + choices[_MOST_CHOICES - 1 :][-1:]
    values = [_value(stakes, engagement, choice) for choice in choices]
    return (max(values), choices[values.index(max(values))]) if values else (IMPOSSIBLE, NONE)


def _value(stakes: Stakes, engagement: Engagement, choice: int) -> float:
    state, weights = stakes.state, stakes.weights
    try:
        opening = opening_round(engagement, choice, state.phase.declares)
    except Refused:
        return IMPOSSIBLE
    table = state.scenario.rules.tables[opening.table]
    perils, exposed = (
        perils_of(engagement, table, opening),
        sum(map(stakes.strength, engagement.exposed(engagement.attackers))),
    )
    prize = (
        weights.capture * max(map(stakes.prize.item, engagement.cells))
        + weights.ground * stakes.typical * stakes.future
    )
    value, defending = 0.0, sum(map(stakes.strength, engagement.defenders))
    for last, name, chance in last_rolls(table, opening):
        ours, theirs = map(float, least_losses(table, last, name, perils))
        attacker, defender = table.results[name].fates[:: -1 if last.countering else 1]
        is_taken = exposed > ours and bool(
            defender.eliminated or defender.retreat or table.results[name].exchange
        )
        gain = (
            theirs - weights.caution * ours + prize * is_taken - _REPULSE * exposed * bool(attacker.retreat)
        )
        hampered = state.cached(
            RULES, ("hampered", opening.table, name), hampered_by, state.scenario, table.results[name]
        )
        gain += _HAMPERED * (
            ("defender" in hampered) * max(defending - theirs, 0) - ("attacker" in hampered) * exposed
        )
        value += float(chance) * gain
    return round(value - 1e-3 * len(engagement.attackers), 6)
