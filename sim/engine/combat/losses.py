"""The printed strength that a battle costs each side, if each owner loses as little as it can."""

from collections import Counter
from collections.abc import Sequence
from fractions import Fraction
from math import lcm
from typing import NamedTuple

from sim.core.numbers import simplest
from sim.engine.cargo import all_aboard
from sim.engine.combat.strengths import Engagement
from sim.engine.combat.table import Fighter, Round, Toll, last_rolls, results_table, tolls
from sim.engine.movement.retreats import stranded_units
from sim.rules.battle import ResultsTable
from sim.rules.facts import Exact


class Peril(NamedTuple):
    """What a unit stands to lose beyond the result itself."""

    trapped: int = 0  # bit n: it cannot retreat n hexes
    landing: bool = False  # it is lost unless the hex is emptied...
    fits: bool = True  # ...and has room for it
    cargo: Exact = 0


Perils = tuple[tuple[Peril, ...], tuple[Peril, ...]]
_SAFE = Peril()


def perils_of(engagement: Engagement) -> Perils:
    """The attackers' and the defenders'."""
    state, cell = engagement.state, engagement.cell
    lengths, room = results_table(state).retreat_lengths, state.terrain.stacking_limits.item(cell)
    found = []
    for units in (engagement.attackers, engagement.defenders):
        stranded = {hexes: stranded_units(state, units, cell, hexes) for hexes in lengths}
        perils = []
        for unit in units:
            trapped = sum([1 << hexes for hexes in lengths if unit in stranded[hexes]])
            landing = bool(state.profile[unit].assault)
            fits = not landing or state.profile[unit].size <= room
            room -= state.profile[unit].size * (landing and fits)
            perils.append(Peril(trapped, landing, fits, sum(map(state.strength, all_aboard(state, unit)))))
        found.append(tuple(perils))
    return found[0], found[1]


def expected_losses(table: ResultsTable, opening: Round, perils: Perils | None) -> tuple[Fraction, Fraction]:
    ways = [
        (least_losses(table, last, name, perils), chance) for last, name, chance in last_rolls(table, opening)
    ]
    ours, theirs = (Fraction(sum(losses[side] * chance for losses, chance in ways)) for side in (0, 1))
    return ours, theirs


def least_losses(
    table: ResultsTable, last: Round, name: str, perils: Perils | None = None
) -> tuple[Exact, Exact]:
    """The original attackers' and defenders' losses. With no `perils`, only what the result asks."""
    order = -1 if last.countering else 1
    attackers, defenders = (last.strikers, last.struck)[::order]
    ours, theirs = tolls(last, table.results[name])[::order]
    our_perils, their_perils = perils or ((_SAFE,) * len(attackers), (_SAFE,) * len(defenders))
    their_loss = _least_loss(defenders, theirs, their_perils, True)
    wiped_out = their_loss >= sum(fighter.worth[0] for fighter in defenders) > 0
    emptied = wiped_out or theirs.fate.eliminated or bool(theirs.fate.retreat)
    return _least_loss(attackers, ours, our_perils, emptied), their_loss


def _least_loss(fighters: Sequence[Fighter], toll: Toll, perils: Sequence[Peril], may_land: bool) -> Exact:
    """An exchange is paid in whole units, and steps by the others. A unit that is lost anyway pays first."""
    fate, everything = (
        toll.fate,
        sum(f.worth[0] + peril.cargo for f, peril in zip(fighters, perils, strict=True)),
    )
    if fate.eliminated:
        return everything
    certain: Exact = 0
    ways: Counter[tuple[tuple[Exact, int, Exact], ...]] = (
        Counter()
    )  # for each unit: what it can pay, at what loss
    for slot, (fighter, peril) in enumerate(zip(fighters, perils, strict=True)):
        doomed = peril.trapped >> fate.retreat & 1 or (peril.landing and not (may_land and peril.fits))
        whole = fighter.worth[0] + peril.cargo
        certain += whole if doomed else 0
        choices = [(0, lost, fighter.worth[0] - left) for lost, left in enumerate(fighter.worth[:-1])][1:]
        choices = [*choices, (0, len(fighter.worth) - 1, whole)][: fate.steps]
        payments: list[tuple[Exact, int, Exact]] = [
            *choices,
            *([(toll.values[slot], 0, whole)] if toll.owed else []),
        ]
        ways[tuple([(paid, lost, 0 if doomed else cost) for paid, lost, cost in payments])] += 1
    steps = min(fate.steps, sum(len(fighter.worth) - 1 for fighter in fighters))
    least = _cheapest(ways, toll.owed, steps) if toll.owed or steps else 0
    return everything if least is None else certain + least


def _cheapest(ways: Counter[tuple[tuple[Exact, int, Exact], ...]], owed: Exact, steps: int) -> Exact | None:
    """A knapsack on whole numbers. Like units that can pay in only one way go in bundles of 1, 2, 4..."""
    parts = lcm(owed.denominator, *(n.denominator for each in ways for way in each for n in way))
    least = {(int(owed * parts), steps): 0}  # by what is still owed
    for each, count in ways.items():
        bundle = 1
        while count:
            times = min(bundle, count) if len(each) == 1 else 1
            count, bundle, before = count - times, bundle * 2, list(least.items())
            for paid, lost, cost in [
                (int(p * parts) * times, s * times, int(c * parts) * times) for p, s, c in each
            ]:
                for (still, steps_still), loss in before:
                    key = (max(still - paid, 0), max(steps_still - lost, 0))
                    if key not in least or loss + cost < least[key]:
                        least[key] = loss + cost
    return simplest(Fraction(least[0, 0], parts)) if (0, 0) in least else None
