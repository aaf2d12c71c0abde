"""The enemy stacks that it would not pay to attack, even with all that we could bring against them."""

import numpy as np

from sim.agents.planner.kernels.compiling import kernel, part, real
from sim.agents.planner.kernels.layout import CELLS, GROUND, OUTCOMES, RULE_ROWS, UNITS, Ground, Records
from sim.agents.planner.kernels.odds import forecast
from sim.agents.planner.kernels.threats import cover_of
from sim.paths.compiling import INTEGER, REAL, reads, writes

_NECK = 3  # sides, of which at least one is the far side
_WORTHWHILE = 0.1  # typical units


@part
def _approach(rules: Records, ground: Ground, fighter: int, unit: Records) -> tuple[float, int]:
    """An enemy unit's defense on its weakest side, and a bit for each side that is open to attack."""
    least, ways = 1e6, 0
    for direction in range(rules.directions):
        kind = ground.kinds[unit.cell + rules.offsets[direction], rules.opposite[direction]]
        term = ground.terms[fighter, unit.fighter, kind]
        if kind and term.attack > 0:
            cover = cover_of(term) / term.shelter  # an enemy's added strength is already in its defense
            least, ways = min(least, cover), ways | 1 << direction
    return real(least * max(unit.defense, 1e-3)), ways


@part
def sides_of(rules: Records, ways: int) -> tuple[int, bool]:
    """How many of a hex's sides have a bit in `ways`; and whether they are parted, as in a pass."""
    sides = links = 0
    for one in range(rules.directions):
        sides += ways >> one & 1
        for other in range(one if ways >> one & 1 else 0):
            for step in range(rules.directions if ways >> other & 1 else 0):
                links += rules.offsets[one] + rules.offsets[step] == rules.offsets[other]
    return sides, links + 1 < sides


@part
def _most_stacks(rules: Records, ways: int) -> float:
    """That could attack together."""
    sides, is_pass = sides_of(rules, ways)
    return 1e6 if sides > _NECK else 1.0 if is_pass else real(max(sides, 1))


@kernel(
    RULE_ROWS, CELLS, UNITS, GROUND, OUTCOMES, INTEGER, REAL, reads(bool), REAL, INTEGER, writes(np.int64)
)
def find_walls(
    settings: Records, cells: Records, units: Records, ground: Ground, outcomes: Records, usual: int,
    coming: float, remote: Records, starved: float, is_behind: int, walls: Records,
) -> int:  # fmt: skip
    """List their cells in `walls`, mark those that are `stormable`, and count them.

    We could attack with the whole army and the strength that is `coming`, or with as many full stacks of
    our best as have room. Against a `remote` cell, only the `starved` share of that would count.
    """
    rules, army, best, count = settings[0], coming, 0.0, 0
    for unit in units[: rules.ours]:
        army, best = army + unit.attack, max(best, unit.attack / max(unit.size, 1e-3))
    defense = worth = 0.0
    for number in range(rules.ours, len(units)):
        unit = units[number]
        own, ways = _approach(rules, ground, units[usual].fighter, unit)
        defense, worth = defense + own, worth + unit.worth
        if number + 1 == len(units) or units[number + 1].cell != unit.cell:  # they are in order of cells
            force, cell = min(army, best * rules.stacking * _most_stacks(rules, ways)), cells[unit.cell]
            attacker = force * (starved if remote[unit.cell] else 1.0), force, min(force, rules.typical)
            ours, theirs, _, retreats, destroyed, _, _ = forecast(
                rules, outcomes, attacker, (defense, worth, real(unit.step)), 0, 0, 0
            )
            taken = retreats + destroyed
            gain = theirs - rules.caution * ours + (taken * rules.ground - _WORTHWHILE) * rules.typical
            cell.stormable = is_behind and gain <= 0 < gain + taken * cell.prize / (rules.urgency + 1e-9)
            walls[count] = unit.cell
            count += gain <= 0
            defense = worth = 0.0
    return count
