"""Quick estimates of how battles end, in floats, from the engine's exact distributions."""

from collections import Counter
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sim.engine import BELOW, RULES, Fighter, Position, Round, last_rolls
from sim.rules.battle import ResultsTable

Floats = NDArray[np.float64]
STEPS_PER_RATIO = 4
_HIGHEST_RATIO = 8


class Force(NamedTuple):
    """One side of a battle: its modified and printed strength, and its weakest unit's."""

    value: float
    printed: float
    least: float


class Forecast(NamedTuple):
    """Mean strength lost, and the chances of retreats and of the defenders' destruction."""

    attacker_loss: float
    defender_loss: float
    attacker_retreats: float
    defender_retreats: float
    destroyed: float


class _Chances(NamedTuple):
    attacker_eliminated: float = 0
    attacker_steps: float = 0
    attacker_retreat: float = 0
    defender_eliminated: float = 0
    defender_steps: float = 0
    defender_retreat: float = 0
    printed: float = 0
    modified: float = 0


def forecast(state: Position, attack: Force, defense: Force, shift: int = 0, die: int = 0) -> Forecast | None:
    """None if the odds are too low for a battle."""
    table = state.scenario.rules.data.table
    if table is None:
        return None
    column = table.column_for(attack.value, defense.value)  # type: ignore[arg-type]
    if column == BELOW:
        return None
    column = min(max(column + shift, 0), len(table.columns) - 1)
    key = ("greedy chances", column, die, table.column_for(defense.printed, attack.printed))  # type: ignore[arg-type]
    odds = state.cached(RULES, key, _chances, table, column, die, attack.printed, defense.printed)
    ours = odds.attacker_eliminated * attack.printed + min(odds.attacker_steps * attack.least, attack.printed)
    destroyed = odds.defender_eliminated
    theirs = destroyed * defense.printed + min(odds.defender_steps * defense.least, defense.printed)
    for chance, one, other in (
        (odds.printed, attack.printed, defense.printed),
        (odds.modified, attack.value, defense.value),
    ):
        if chance and one and other:
            ours += chance * _paid(attack, other / one)
            theirs += chance * _paid(defense, one / other)
            destroyed += chance * (one > other)
    return Forecast(ours, theirs, odds.attacker_retreat, odds.defender_retreat, destroyed)


def _paid(force: Force, share: float) -> float:
    """An exchange is paid in whole units, so usually overpaid."""
    return min(force.printed, max(force.least, share * force.printed + force.least / 4))


def _chances(table: ResultsTable, column: int, die: int, attack: float, defense: float) -> _Chances:
    strikers, struck = ((Fighter(n, n, (n, 0)),) for n in (attack, defense))  # type: ignore[arg-type]
    found: Counter[str] = Counter()
    for last, name, chance in last_rolls(table, Round(strikers, struck, column, die)):
        result = table.results[name]
        attacker, defender = result.fates
        fates = (defender, attacker) if last.countering else (attacker, defender)
        shares: dict[str, int] = (
            {"printed" if last.countering else result.exchange: 1} if result.exchange else {}
        )
        for role, fate in zip(("attacker", "defender"), fates, strict=True):
            shares |= {
                f"{role}_eliminated": fate.eliminated,
                f"{role}_steps": fate.steps,
                f"{role}_retreat": fate.retreat is not None,
            }
        found.update({name: chance * share for name, share in shares.items()})
    return _Chances(**{name: float(chance) for name, chance in found.items()})


def defense_curves(state: Position, typical: int) -> tuple[Floats, Floats]:
    """By `STEPS_PER_RATIO` × odds: the defenders' net loss as a share, and their chance of losing the hex."""

    def work_out() -> tuple[Floats, Floats]:
        curves = np.zeros((2, _HIGHEST_RATIO * STEPS_PER_RATIO + 1))
        for step in range(1, curves.shape[1]):
            attack = 2 * typical * step / STEPS_PER_RATIO
            ahead = forecast(state, Force(attack, attack, typical / 2), Force(2 * typical, typical, typical))
            if ahead:
                loss = (ahead.defender_loss - ahead.attacker_loss / 2) / typical + ahead.defender_retreats / 4
                curves[:, step] = (
                    loss,
                    (ahead.destroyed + ahead.defender_retreats) * min(1, max(0.3, 1 + loss)),
                )
        losses, evictions = np.maximum.accumulate(curves, axis=1)
        return losses, evictions

    return state.cached(RULES, ("greedy curves", typical), work_out)
