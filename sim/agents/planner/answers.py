"""Decisions that interrupt a phase: losses, retreats and advances."""

from collections.abc import Sequence
from itertools import combinations

from sim.agents.planner.appraisal import appraise
from sim.agents.planner.bounties import bounties_on
from sim.agents.planner.countings import countings
from sim.agents.planner.fines import fine_for
from sim.agents.planner.gaits import is_within
from sim.agents.planner.stakes import Stakes
from sim.agents.planner.terms import step_cover
from sim.engine import (
    Battle,
    Due,
    Parts,
    Position,
    Task,
    Verb,
    enemy_zones,
    legal,
    order,
    parts_of,
    step_kind,
    supplied_set,
)
from sim.game.actions import Action
from sim.game.spelling import spell
from sim.paths.cellsets import unpack

_MOST_COMPARED = 10  # units among which the cheapest set of losses is sought exactly
_AT_THE_DOOR, _LEFT_OPEN = 1.1, 0.7  # the price of leaving a prize empty, with an enemy beside it and without
_SERVANT = 2.0  # typical units, for a relay or a leader
_STRONGEST_FIRST = 0.05  # of an advance's worth, for a typical unit's strength
_DECLINE = parts_of(Verb.DECLINE)


def answer(stakes: Stakes) -> Action:
    state = stakes.state
    assert state.task
    choice = _choice(stakes, state.task, [*map(parts_of, legal(state))])
    return spell(state.scenario, state.units, order(*choice[:4]))


def _choice(stakes: Stakes, task: Task, options: list[Parts]) -> Parts:
    if len(options) == 1:
        return options[0]
    if task.kind == Due.OPEN_BATTLE:
        return _finish_battle(stakes, task, options)
    verb, deeds = options[0].verb, [option for option in options if option != _DECLINE]
    if verb == Verb.LOSE:
        return _stand(stakes, task, deeds) if task.kind == Due.STANDS else _loss(stakes, task, deeds)
    if verb == Verb.RETREAT:
        return _retreat(stakes, deeds)
    if verb == Verb.ADVANCE:
        foes = _Foes(stakes.state, stakes.side)
        values = [_advance_value(stakes, task, advance, foes) for advance in deeds]
        return deeds[values.index(max(values))] if max(values) > 0 or deeds == options else _DECLINE
    return options[0]


class _Foes(dict[int, tuple[int, float]]):
    """By cell: the enemy stacks beside it, and their strength."""

    def __init__(self, state: Position, side: int) -> None:
        self._position, self._side = state, side

    def __missing__(self, cell: int) -> tuple[int, float]:
        state = self._position
        near = [each for _, each in state.terrain.neighbours(cell) if state.enemy_holds(each, self._side)]
        strength = sum([state.strength(enemy) for each in near for enemy in state.holders(each)])
        return self.setdefault(cell, (len(near), float(strength)))


def _finish_battle(stakes: Stakes, task: Task, options: Sequence[Parts]) -> Parts:
    """For a battle that was declared, that the rules demand, or that another player opened."""
    state, battle = stakes.state, Battle.of(task.units, task.values)
    closings = [option for verb in (Verb.DECLARE, Verb.RESOLVE) for option in options if option.verb == verb]
    joining = [
        option
        for option in options
        if option.verb == Verb.COMMIT
        and option.unit in stakes.friends
        and option.unit not in battle.attackers
    ]
    if joining or not closings:
        return (joining or options)[0]
    is_bound = _DECLINE not in options or any(state.profile[unit].assault for unit in battle.attackers)
    goes_on = is_bound or appraise(stakes, battle.attackers, battle.cells, defenders=battle.defenders)[0] >= 0
    return closings[0] if goes_on else _DECLINE


def _step_price(stakes: Stakes, unit: int) -> float:
    state = stakes.state
    after = state.units[unit].strengths[state.damage[unit] + 1] if state.hits_left(unit) > 1 else 0
    return float(state.strength(unit) - after)


def _stand(stakes: Stakes, task: Task, options: list[Parts]) -> Parts:
    """Pay a step to hold a prize that is worth more, if somebody would be left to hold it."""
    state = stakes.state
    able = [option for option in options if state.hits_left(option.unit) > 1]
    option = min(able or options, key=lambda option: _step_price(stakes, option.unit))
    here = state.at[option.unit]
    is_held = any(other not in task.units for other in state.holders(here))
    pays = able and not is_held and stakes.prize[here] > _step_price(stakes, option.unit)
    return option if pays else _DECLINE


def _loss(stakes: Stakes, task: Task, options: list[Parts]) -> Parts:
    prices = {option: _loss_price(stakes, task, option.unit) for option in options}
    cheapest = sorted(options, key=prices.__getitem__)[:_MOST_COMPARED]
    if task.kind != Due.LOSSES or len(set(task.values)) == 1:
        return cheapest[0]
    pays = {option: task.values[task.units.index(option.unit)] for option in cheapest}
    enough = [
        group
        for size in range(1, len(cheapest) + 1)
        for group in combinations(cheapest, size)
        if sum(map(pays.__getitem__, group)) >= task.amount
    ]
    return min(enough, key=lambda group: sum(map(prices.__getitem__, group)), default=cheapest)[0]


def _loss_price(stakes: Stakes, task: Task, unit: int) -> float:
    state, here = stakes.state, stakes.state.at[unit]
    if task.kind in (Due.STEP_LOSSES, Due.MATCHED_STEPS) and state.hits_left(unit) > 1:
        step, owed = _step_price(stakes, unit), float(state.scenario.in_strength(task.amount))
        return step + (owed if task.kind == Due.MATCHED_STEPS and step < owed else 0)
    gap = stakes.prize.item(here) + 0.2 * stakes.typical if len(state.holders(here)) == 1 else 0.0
    if countings(state):
        gap += bounties_on(state, state.profile[unit].side, [unit]).get(unit, 0) / stakes.points_per_strength
    gap += _SERVANT * stakes.typical * (unit in stakes.servants)
    return float(state.strength(unit)) * (1 + 0.03 * float(state.units[unit].move)) + gap


def _retreat(stakes: Stakes, options: list[Parts]) -> Parts:
    """Toward supply, friends, prizes and cover, and away from the enemy; or, for an enemy's, the reverse."""
    state, side = stakes.state, stakes.state.profile[options[0].unit].side
    supplied = unpack(supplied_set(state, side), len(state.control))
    zones, foes = enemy_zones(state, side), _Foes(state, side)

    def value(option: Parts) -> float:
        unit, cell, profile = option.unit, option.cell, state.profile[option.unit]
        place = (
            3.0 * supplied.item(cell)
            + step_cover(state, profile, profile, step_kind(state, state.at[unit], cell))
            + 0.5 * (state.holder[cell] == side)
            - 3.0 * (state.load[cell] + profile.size > state.terrain.limit_at[cell])
            - foes[cell][0]
            - zones.item(cell)
        )
        prize = stakes.prize.item(cell) - (fine_for(stakes, unit, cell) if side == stakes.side else 0)
        return float(place + (prize + stakes.strength(unit)) / stakes.typical)

    return max(options, key=value) if side == stakes.side else min(options, key=value)


def _advance_value(stakes: Stakes, task: Task, option: Parts, foes: _Foes) -> float:
    """The strongest unit takes the hex; others follow into a prize, or if they leave their own hex held."""
    state, unit, cell = stakes.state, option.unit, option.cell
    if fine := fine_for(stakes, unit, cell):
        return -fine
    here, strength = state.at[unit], stakes.strength(unit)
    prize, left = stakes.prize.item(cell), stakes.prize.item(here)
    is_alone = len(state.holders(here)) == 1
    abandoned = left * is_alone
    if task.kind == Due.PURSUIT:
        value = (prize * (state.control[cell] != stakes.side)) - abandoned
    elif state.holder[cell] != stakes.side:
        exposure = _exposure(stakes, strength, foes[here], foes[cell])
        value = prize + stakes.weights.ground * stakes.typical - exposure
    else:
        evening = 0.01 if state.load[cell] + state.profile[unit].size < state.load[here] else -0.01
        value = 0.3 * (prize - left) + evening * stakes.typical
    if abandoned and stakes.enemy_replies:
        price = abandoned * (_AT_THE_DOOR if foes[here][0] else _LEFT_OPEN)
        value -= price / (stakes.urgency + 1e-9) if _is_within_a_march(stakes, here) else price
    elif left and foes[here][0] and stakes.enemy_replies:
        value -= left * _weakening(stakes, unit, foes[here][1])
    if stakes.is_holding:  # its units stand where they are wanted, unless a line must be opened
        value += stakes.typical * (1 if stakes.is_starving else -stakes.weights.front * is_alone)
    return value * (1 + _STRONGEST_FIRST * strength / stakes.typical) if value > 0 else value


def _weakening(stakes: Stakes, unit: int, threat: float) -> float:
    """About how much likelier a unit's hex would be to fall without it."""
    state = stakes.state
    held = float(sum(map(state.defense, state.holders(state.at[unit]))))
    return _peril(threat, held - float(state.defense(unit))) - _peril(threat, held)


def _peril(threat: float, strength: float) -> float:
    return threat / (threat + 2 * strength + 1e-9)


def _is_within_a_march(stakes: Stakes, cell: int) -> bool:
    """For some enemy unit, as the crow flies. A prize that it walks into is not had back for nothing."""
    state = stakes.state
    return any(is_within(state, unit, cell) for unit in stakes.enemies)


def _exposure(stakes: Stakes, strength: float, *foes: tuple[int, float]) -> float:
    """What advancing risks: the `foes` that would be beside a unit, beyond those that are beside it now."""
    now, then = [_peril(threat, strength) * min(stacks, 3) / 3 for stacks, threat in foes]
    is_bound = stakes.state.scenario.rules.data.combat.compulsory and stakes.state.phasing != stakes.side
    risk = (1.0 if is_bound else 0.5) * stakes.weights.danger * stakes.enemy_replies
    return risk * strength * max(then - now, 0.0) * 2
