"""The printed strength that a battle costs each side, if each owner loses as little as it can."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

from sim.core.numbers import means
from sim.engine.cargo import all_aboard
from sim.engine.combat.knapsack import Ways, cheapest_payment
from sim.engine.combat.strengths import Engagement
from sim.engine.combat.table import Fighter, Round, Toll, chances, last_rolls, tolls, worth_by_step
from sim.engine.facts import passing
from sim.engine.movement.retreats import OWN_HEX, retreat_losses, without
from sim.engine.state.position import Position
from sim.rules.battle import Fate, ResultsTable
from sim.rules.effects import Effect
from sim.rules.facts import Exact

Outcome = tuple[str, bool]
"""A result's name, and whether it comes on a counterattack."""


class Peril(NamedTuple):
    """What a unit stands to lose beyond the result itself."""

    retreats: tuple[tuple[Outcome, int], ...] = ()  # the steps that its retreat would cost it
    landing: bool = False  # it is lost unless the hex is emptied...
    fits: bool = True  # ...and has room for it
    cargo: Exact = 0
    culled: frozenset[str] = frozenset()  # the tests of the culls that would eliminate it

    def retreat_cost(self, outcome: Outcome) -> int:
        return dict(self.retreats).get(outcome, 0)


Perils = tuple[tuple[Peril, ...], tuple[Peril, ...]]
_SAFE = Peril()


def perils_of(engagement: Engagement, table: ResultsTable, opening: Round) -> Perils:
    """The attackers' and the defenders', in the results that could come up."""
    state, found = engagement.state, []
    room, results = state.terrain.limit_at[engagement.cell], chances(table, opening.column, opening.die)
    for role, units in enumerate((engagement.attackers, engagement.defenders)):
        possible = [each for each in table.retreats[role] if each[0][1] or each[0][0] in results]
        costs = _retreat_costs(engagement, possible, role) if possible else {}
        perils = []
        for unit in units:
            landing = bool(state.profile[unit].assault)
            fits = not landing or state.profile[unit].size <= room
            room -= state.profile[unit].size * (landing and fits)
            if not (landing or table.culls or unit in costs or state.profile[unit].is_carrier):
                perils.append(_SAFE)
                continue
            cargo = sum([state.strength(other) for other in all_aboard(state, unit) if other not in units])
            culled = frozenset([cull.units_key for cull in table.culls if passing(state, cull.units, [unit])])
            perils.append(Peril(tuple(costs.get(unit, ())), landing, fits, cargo, culled))
        found.append(tuple(perils))
    return found[0], found[1]


def _retreat_costs(
    engagement: Engagement, retreats: Sequence[tuple[Outcome, Fate, Fate]], role: int
) -> dict[int, list[tuple[Outcome, int]]]:
    """By unit. Enemies that the same result has destroyed by then no longer stand in the way."""
    state, sides = engagement.state, (engagement.exposed(engagement.attackers), engagement.defenders)
    units, enemies, battle = sides[role], sides[1 - role], OWN_HEX if role else engagement.cell
    known: dict[tuple[int, str, tuple[int, ...]], dict[int, int]] = {}

    def losses(retreat: Effect, fallen: "tuple[int, ...]") -> "dict[int, int]":
        if (key := (retreat.retreat, retreat.units_key, fallen)) not in known:
            field, going = without(state, fallen) if fallen else state, passing(state, retreat.units, units)
            known[key] = retreat_losses(field, going, battle, retreat.retreat)
        return known[key]

    costs: dict[int, list[tuple[Outcome, int]]] = defaultdict(list)
    for outcome, own, enemy in retreats:
        assert own.retreat
        retreat, tests = own.retreat, own.retreat.stand_fast
        found = losses(retreat, tuple(enemies) if enemy.eliminated else ())
        if own.retreats_late and not enemy.eliminated and any(found.values()):
            force = [(Fighter(0, 0, worth_by_step(state, unit)), _SAFE) for unit in units]
            found = losses(retreat, _fallen(state, enemies, enemy, _loss_before_retreat(force, Toll(own))))
        standing = () if tests is None else passing(state, tests, units)
        for unit, steps in found.items():
            if steps:
                costs[unit].append((outcome, 1 if unit in standing else steps))
    return costs


def _fallen(state: Position, units: Sequence[int], fate: Fate, owed: Exact) -> tuple[int, ...]:
    """Who is destroyed by the cheapest way to match a loss. Of equal ways, it takes the one with fewest."""
    ways: dict[Exact, tuple[int, ...]] = {0: ()}
    for unit in units:
        full, *reduced, _ = worth_by_step(state, unit)
        payments = [(full - left, ()) for left in reduced if fate.match == "steps"]
        for paid, fallen in [way for way in ways.items() if way[0] < owed]:
            for more, lost in (*payments, (full, (unit,))):
                ways[paid + more] = min(ways.get(paid + more, fallen + lost), fallen + lost, key=len)
    return ways[min(enough)] if (enough := [paid for paid in ways if paid >= owed]) else tuple(units)


def is_culled(peril: Peril, fate: Fate) -> bool:
    return bool(peril.culled) and any(cull.units_key in peril.culled for cull in fate.culls)


def retreats_aside(perils: Perils) -> Perils:
    ours, theirs = (tuple([Peril(culled=peril.culled) for peril in side]) for side in perils)
    return ours, theirs


def expected_losses(table: ResultsTable, opening: Round, perils: Perils | None) -> tuple[Fraction, Fraction]:
    ways = [
        (least_losses(table, last, name, perils), chance) for last, name, chance in last_rolls(table, opening)
    ]
    ours, theirs = means(ways)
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
    their_loss = _least_loss(defending, theirs, (name, last.countering), True)
    wiped_out = their_loss >= sum(fighter.worth[0] for fighter in defenders) > 0
    emptied = wiped_out or theirs.fate.eliminated or bool(theirs.fate.retreat)
    return _least_loss(attacking, ours, (name, last.countering), emptied), their_loss


_Force = list[tuple[Fighter, Peril]]


def _matched(toll: Toll, force: _Force, other: Toll, enemy: _Force) -> Toll:
    """With what `match` makes it owe: the enemy's loss before any retreat."""
    if not toll.fate.match:
        return toll
    owed = _loss_before_retreat(enemy, other)
    return toll._replace(owed=owed, values=tuple(fighter.worth[0] for fighter, _ in force))


def _loss_before_retreat(force: _Force, toll: Toll) -> Exact:
    unmatched = toll._replace(fate=toll.fate._replace(match=None))
    return _least_loss(
        [(fighter, Peril(culled=p.culled)) for fighter, p in force], unmatched, ("", False), True
    )


def _least_loss(force: _Force, toll: Toll, outcome: Outcome, may_land: bool) -> Exact:
    """An exchange is paid in whole units, and steps by the others. A unit that is lost anyway pays first."""
    fate = toll.fate
    is_spared = not (fate.eliminated or toll.owed or fate.steps or fate.steps_each or fate.culls)
    if is_spared and not any(peril.landing or (peril.retreats and fate.retreat) for _, peril in force):
        return 0
    everything = sum([fighter.worth[0] + peril.cargo for fighter, peril in force])
    if fate.eliminated:
        return everything
    certain: Exact = 0
    ways: Ways = Counter()
    steps_left = 0
    for slot, (fighter, peril) in enumerate(force):
        if is_culled(peril, fate):
            certain += fighter.worth[0] + peril.cargo
            continue
        worth, hits = (
            fighter.worth[fate.steps_each :] or (0,),
            max(len(fighter.worth) - 1 - fate.steps_each, 0),
        )
        later = hits if peril.landing and not (may_land and peril.fits) else peril.retreat_cost(outcome)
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
        steps_left += hits
    steps = min(fate.steps, steps_left)
    least = cheapest_payment(ways, toll.owed, steps) if toll.owed or steps else 0
    return everything if least is None else certain + least
