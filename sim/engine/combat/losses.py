"""The printed strength that a battle costs each side, if each owner loses as little as it can."""

from collections import Counter, defaultdict
from collections.abc import Hashable
from fractions import Fraction
from typing import NamedTuple

from sim.engine.cargo import all_aboard
from sim.engine.combat.knapsack import Ways, cheapest_payment
from sim.engine.combat.strengths import Engagement
from sim.engine.combat.table import Fighter, Round, Toll, last_rolls, tolls
from sim.engine.facts import passing
from sim.engine.movement.retreats import OWN_HEX, retreat_losses, without
from sim.rules.battle import ResultsTable
from sim.rules.facts import Exact


class Peril(NamedTuple):
    """What a unit stands to lose beyond the result itself."""

    retreats: tuple[tuple[Hashable, int], ...] = ()  # the steps that each kind of retreat would cost it
    landing: bool = False  # it is lost unless the hex is emptied...
    fits: bool = True  # ...and has room for it
    cargo: Exact = 0


Perils = tuple[tuple[Peril, ...], tuple[Peril, ...]]
_SAFE = Peril()


def perils_of(engagement: Engagement, table: ResultsTable) -> Perils:
    """The attackers' and the defenders'."""
    state, cell = engagement.state, engagement.cell
    room, sides, found = (
        state.terrain.stacking_limits.item(cell),
        (engagement.attackers, engagement.defenders),
        [],
    )
    for role, units in enumerate(sides):
        costs: dict[int, list[tuple[Hashable, int]]] = defaultdict(list)
        for effect, alone in table.retreats[role]:
            field = without(state, engagement.exposed(sides[1 - role])) if alone else state
            standing = () if effect.stand_fast is None else passing(state, effect.stand_fast, units)
            for unit, steps in retreat_losses(
                field, engagement.exposed(units), OWN_HEX if role else cell, effect.retreat
            ).items():
                costs[unit] += [((effect.retreat_kind, alone), 1 if unit in standing else steps)] * bool(
                    steps
                )
        perils = []
        for unit in units:
            landing = bool(state.profile[unit].assault)
            fits = not landing or state.profile[unit].size <= room
            room -= state.profile[unit].size * (landing and fits)
            cargo = sum([state.strength(other) for other in all_aboard(state, unit) if other not in units])
            perils.append(Peril(tuple(costs[unit]), landing, fits, cargo))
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
    exposed = [
        (fighter, peril) for fighter, peril in zip(attackers, our_perils, strict=True) if not fighter.spared
    ]
    attacking, defending = exposed, list(zip(defenders, their_perils, strict=True))
    ours, theirs = _matched(ours, attacking, theirs, defending), _matched(theirs, defending, ours, attacking)
    their_loss = _least_loss(defending, theirs, _is_gone(attacking, ours, theirs), True)
    wiped_out = their_loss >= sum(fighter.worth[0] for fighter in defenders) > 0
    emptied = wiped_out or theirs.fate.eliminated or bool(theirs.fate.retreat)
    return _least_loss(attacking, ours, _is_gone(defending, theirs, ours), emptied), their_loss


_Force = list[tuple[Fighter, Peril]]


def _is_gone(force: _Force, toll: Toll, enemy: Toll) -> bool:
    """Whether a force is sure to be lost before its enemy retreats."""
    if toll.fate.eliminated or not (enemy.fate.retreats_late and force):
        return toll.fate.eliminated
    last = min(fighter.worth[-2 if toll.fate.match == "steps" else 0] for fighter, _ in force)
    return toll.owed > sum(toll.values) - last


def _matched(toll: Toll, force: _Force, other: Toll, enemy: _Force) -> Toll:
    """With what `match` makes it owe: the enemy's loss before any retreat."""
    if not toll.fate.match:
        return toll
    plain_toll = other._replace(fate=other.fate._replace(retreat=None, match=None))
    owed = _least_loss([(fighter, _SAFE) for fighter, _ in enemy], plain_toll, False, True)
    return toll._replace(owed=owed, values=tuple(fighter.worth[0] for fighter, _ in force))


def _least_loss(force: _Force, toll: Toll, alone: bool, may_land: bool) -> Exact:
    """An exchange is paid in whole units, and steps by the others. A unit that is lost anyway pays first."""
    fate, everything = toll.fate, sum(fighter.worth[0] + peril.cargo for fighter, peril in force)
    if fate.eliminated:
        return everything
    certain: Exact = 0
    ways: Ways = Counter()
    for slot, (fighter, peril) in enumerate(force):
        worth, hits = (
            fighter.worth[fate.steps_each :] or (0,),
            max(len(fighter.worth) - 1 - fate.steps_each, 0),
        )
        later = dict(peril.retreats).get((fate.retreat.retreat_kind, alone), 0) if fate.retreat else 0
        later = hits if peril.landing and not (may_land and peril.fits) else later
        losses = [
            fighter.worth[0] - worth[min(lost + later, hits)] + peril.cargo * (lost + later >= hits)
            for lost in range(hits + 1)
        ]
        certain += losses[0]
        payments: list[tuple[Exact, int, Exact]] = [
            (worth[steps] - worth[lost], steps, losses[lost] - losses[0])
            for steps in range(min(fate.steps, hits) + 1)
            for lost in (range(steps, hits + 1) if fate.match == "steps" else (steps,))
            if lost
        ]
        if toll.owed and fate.match != "steps" and hits:
            payments.append((toll.values[slot], 0, losses[hits] - losses[0]))
        ways[tuple(payments)] += 1
    steps = min(fate.steps, sum(max(len(fighter.worth) - 1 - fate.steps_each, 0) for fighter, _ in force))
    least = cheapest_payment(ways, toll.owed, steps) if toll.owed or steps else 0
    return everything if least is None else certain + least
