"""The mean result of a battle on a results table."""

from sim.agents.planner.kernels.compiling import kernel, part, real
from sim.agents.planner.kernels.layout import MOST_PIPS, MOST_STEPS, OUTCOMES, RULE_ROWS, Records
from sim.paths.compiling import INTEGER, REAL, index

_HAMPERED = 0.15  # of a unit's worth: what a status from a result is taken to cost

Force = tuple[float, float, float]
"""One side of a battle: its modified strength, its worth, and the worth of its cheapest step."""
Forecast = tuple[float, float, float, float, float, float, float]
"""The attacker's and the defender's mean loss and chance of retreat; the defender's of destruction; the
chance of an exchange that leaves no attacker to advance; and that of the defender's being `mauled`."""


@part
def column_of(rules: Records, attack: float, defense: float) -> int:
    """Counted from 1; 0 is below the table."""
    column, scale, lead = 0, defense if rules.by_ratio else 1.0, 0.0 if rules.by_ratio else defense
    for slot in range(rules.columns if attack > 0 else 0):  # with no branch, which would often be a surprise
        column += attack + 1e-4 >= lead + scale * rules.thresholds[index(slot)]
    return column


@part
def _paid(force: Force, share: float) -> float:
    """An exchange is paid in whole steps, so usually overpaid."""
    owed = share * force[1]
    return (
        force[1] if owed > force[1] - force[2] + 1e-3 else min(force[1], max(force[2], owed + force[2] / 4))
    )


@part
def forecast(
    rules: Records, outcomes: Records, attacker: Force, defender: Force, shift: int, die: int, hits: int
) -> Forecast:
    """`hits` are the steps that the defender has, or 0 if those are not known."""
    column = column_of(rules, attacker[0], defender[0])
    if column:
        column = min(max(column + shift, 0 if rules.shifts_below else 1), rules.columns)
    counter = column_of(rules, defender[1], attacker[1]) if rules.counters else 0
    pips = min(max(die, -MOST_PIPS), MOST_PIPS) + MOST_PIPS if len(outcomes) > 1 else 0
    odds = outcomes[pips, column, counter]
    destroyed, retreats = real(odds.defender_lost), real(odds.defender_retreats)
    ours = odds.attacker_lost * attacker[1] + min(odds.attacker_steps * attacker[2], attacker[1])
    steps, hits = real(odds.defender_steps), 1 if defender[2] >= defender[1] else hits
    for spare in range(hits if hits else MOST_STEPS, MOST_STEPS):
        steps -= odds.at_least[spare]
    theirs = destroyed * defender[1] + min(steps * defender[2], defender[1])
    ours += odds.traded * _paid(attacker, defender[2] / (attacker[1] + 1e-9))
    paid, whole_force = _paid(attacker, defender[1] / (attacker[1] + 1e-9)), 0.99 * attacker[1]
    ours, mutual = ours + odds.avenged * paid, real(odds.avenged) * (paid > whole_force)
    ours += odds.attacker_hampered * _HAMPERED * attacker[1]
    theirs += odds.defender_hampered * _HAMPERED * defender[1]
    if steps > 0 and 0 < hits <= MOST_STEPS:
        finished = min(steps if hits == 1 else real(odds.at_least[hits - 1]), 1 - destroyed)
        theirs += finished * max(defender[1] - hits * defender[2], 0.0)
        destroyed, retreats = destroyed + finished, max(retreats - finished, 0.0)
    for kind in range(2):
        chance = odds.modified if kind else odds.printed
        one, other = (attacker[0], defender[0]) if kind else (attacker[1], defender[1])
        if chance and one > 0 and other > 0:
            paid = _paid(attacker, other / one)
            ours, mutual = ours + chance * paid, mutual + chance * (one >= other and paid > whole_force)
            theirs += chance * _paid(defender, one / other)
            destroyed += chance * (one >= other)
    return ours, theirs, real(odds.attacker_retreats), retreats, destroyed, mutual, real(odds.mauled)


@kernel(RULE_ROWS, OUTCOMES, REAL, REAL, REAL, REAL, REAL, REAL, INTEGER, INTEGER)
def forecast_for(
    rules: Records, outcomes: Records, attack: float, our_worth: float, our_step: float,
    defense: float, their_worth: float, their_step: float, shift: int, die: int,
) -> Forecast:  # fmt: skip
    attacker, defender = (attack, our_worth, our_step), (defense, their_worth, their_step)
    return forecast(rules[0], outcomes, attacker, defender, shift, die, 0)
