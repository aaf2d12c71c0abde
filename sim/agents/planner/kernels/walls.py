"""The enemy stacks that it would not pay to attack, even with all that we could bring against them."""

import numpy as np

from sim.agents.planner.kernels.compiling import kernel, part, real
from sim.agents.planner.kernels.layout import GROUND, OUTCOMES, RULE_ROWS, UNITS, Ground, Records
from sim.agents.planner.kernels.odds import forecast
from sim.agents.planner.kernels.threats import cover_of
from sim.paths.compiling import INTEGER, REAL, writes

_NECK = 3  # sides, of which at least one is the far side
_WORTHWHILE = 0.1  # typical units


@part
def _approach(rules: Records, ground: Ground, fighter: int, unit: Records) -> tuple[float, int]:
    """An enemy unit's defense on its weakest side, and the sides from which it could be attacked."""
    least, sides = 1e6, 0
    for direction in range(rules.directions):
        kind = ground.kinds[unit.cell + rules.offsets[direction], rules.opposite[direction]]
        term = ground.terms[fighter, unit.fighter, kind]
        if kind and term.attack > 0:
            least, sides = min(least, cover_of(term)), sides + 1
    return real(least * (unit.defense + 1e-3)), sides


@kernel(RULE_ROWS, UNITS, GROUND, OUTCOMES, INTEGER, REAL, writes(np.int64))
def find_walls(
    settings: Records,
    units: Records,
    ground: Ground,
    outcomes: Records,
    usual: int,
    coming: float,
    walls: Records,
) -> int:
    """List their cells in `walls`, and count them. `coming` is the strength of our reinforcements.

    We could attack with the whole army, but in a pass with only a full stack of our best.
    """
    rules, army, best, count = settings[0], coming, 0.0, 0
    for unit in units[: rules.ours]:
        army, best = army + unit.attack, max(best, unit.attack / max(unit.size, 1e-3))
    defense = worth = 0.0
    for number in range(rules.ours, len(units)):
        unit = units[number]
        own, sides = _approach(rules, ground, units[usual].fighter, unit)
        defense, worth = defense + own, worth + unit.worth
        if number + 1 == len(units) or units[number + 1].cell != unit.cell:  # they are in order of cells
            attack = min(army, best * rules.stacking) if sides <= _NECK else army
            attacker, defender = (
                (attack, attack, min(attack, rules.typical)),
                (defense, worth, real(unit.step)),
            )
            ours, theirs, _, retreats, destroyed, _, _ = forecast(rules, outcomes, attacker, defender, 0, 0)
            walls[count] = unit.cell
            count += (
                theirs + (retreats + destroyed) * rules.ground * rules.typical
                <= rules.caution * ours + _WORTHWHILE * rules.typical
            )
            defense = worth = 0.0
    return count
