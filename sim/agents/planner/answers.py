"""Decisions that interrupt a phase: losses, retreats and advances."""

from collections.abc import Sequence
from itertools import combinations

from sim.agents.planner.appraisal import appraise
from sim.agents.planner.stakes import Stakes, supplied_cells
from sim.agents.planner.terms import step_terms
from sim.engine import Battle, Due, Task, enemy_zones, legal, step_kind
from sim.game.actions import DECLINE, Action, Advance, Commit, Declare, Lose, Resolve, Retreat
from sim.game.spelling import actions_of

_MOST_COMPARED = 10  # units among which the cheapest set of losses is sought exactly


def answer(stakes: Stakes) -> Action:
    task, options = stakes.state.task, list(actions_of(stakes.state, legal(stakes.state)))
    assert task
    if len(options) == 1:
        return options[0]
    if task.kind == Due.OPEN_BATTLE:
        return _finish_battle(stakes, task, options)
    if losses := [option for option in options if isinstance(option, Lose)]:
        return _stand(stakes, losses) if task.kind == Due.STANDS else _loss(stakes, task, losses)
    if retreats := [option for option in options if isinstance(option, Retreat)]:
        return _retreat(stakes, retreats)
    if advances := [option for option in options if isinstance(option, Advance)]:
        values = [_advance_value(stakes, task, advance) for advance in advances]
        return advances[values.index(max(values))] if max(values) > 0 or DECLINE not in options else DECLINE
    return options[0]


def _finish_battle(stakes: Stakes, task: Task, options: Sequence[Action]) -> Action:
    """For a battle that was declared, that the rules demand, or that another player opened."""
    state, battle = stakes.state, Battle.of(task.units, task.values)
    closings = [option for option in options if isinstance(option, Declare | Resolve)]
    closings.sort(key=lambda option: isinstance(option, Resolve))
    joining = [
        option
        for option in options
        if isinstance(option, Commit)
        and state.index[option.unit] in stakes.friends
        and state.index[option.unit] not in battle.attackers
    ]
    if joining or not closings:
        return (joining or options)[0]
    is_bound = DECLINE not in options or any(state.profile[unit].assault for unit in battle.attackers)
    return closings[0] if is_bound or appraise(stakes, battle.attackers, battle.cells)[0] >= 0 else DECLINE


def _step_price(stakes: Stakes, unit: int) -> float:
    state = stakes.state
    after = state.units[unit].strengths[state.damage[unit] + 1] if state.hits_left(unit) > 1 else 0
    return float(state.strength(unit) - after)


def _stand(stakes: Stakes, options: list[Lose]) -> Action:
    """Pay a step to hold a prize that is worth more, if somebody would be left to hold it."""
    state = stakes.state
    able = [option for option in options if state.hits_left(state.index[option.unit]) > 1]
    option = min(able or options, key=lambda option: _step_price(stakes, state.index[option.unit]))
    unit = state.index[option.unit]
    assert state.task
    is_held = any(other not in state.task.units for other in state.holders(state.at[unit]))
    return (
        option
        if able and not is_held and stakes.prize[state.at[unit]] > _step_price(stakes, unit)
        else DECLINE
    )


def _loss(stakes: Stakes, task: Task, options: list[Lose]) -> Lose:
    state = stakes.state

    def price(option: Lose) -> float:
        unit = state.index[option.unit]
        alone = len(state.holders(state.at[unit])) == 1
        gap = alone * (stakes.prize.item(state.at[unit]) + 0.2 * stakes.typical)
        if task.kind in (Due.STEP_LOSSES, Due.MATCHED_STEPS) and state.hits_left(unit) > 1:
            step, owed = _step_price(stakes, unit), float(state.scenario.in_strength(task.amount))
            return step + (owed if task.kind == Due.MATCHED_STEPS and step < owed else 0)
        return float(state.strength(unit)) * (1 + 0.03 * float(state.units[unit].move)) + gap

    prices = {option: price(option) for option in options}
    cheapest = sorted(options, key=prices.__getitem__)[:_MOST_COMPARED]
    if task.kind != Due.LOSSES or len(set(task.values)) == 1:
        return cheapest[0]
    pays = {option: task.values[task.units.index(state.index[option.unit])] for option in cheapest}
    enough = [
        group
        for size in range(1, len(cheapest) + 1)
        for group in combinations(cheapest, size)
        if sum(map(pays.__getitem__, group)) >= task.amount
    ]
    return min(enough, key=lambda group: sum(map(prices.__getitem__, group)), default=cheapest)[0]


def _retreat(stakes: Stakes, options: list[Retreat]) -> Retreat:
    """Toward supply, friends, prizes and cover, and away from the enemy; or, for an enemy's, the reverse."""
    state = stakes.state
    side = state.profile[state.index[options[0].unit]].side
    supplied, zones = supplied_cells(state, side), enemy_zones(state, side)

    def value(option: Retreat) -> float:
        unit, cell = state.index[option.unit], state.scenario.board.cell(option.hex)
        enemies = sum(state.enemy_holds(near, side) for _, near in state.terrain.neighbours(cell))
        profile, step = state.profile[unit], step_kind(state, state.at[unit], cell)
        cover = step_terms(state, profile, profile, step).cover
        place = (
            3.0 * supplied.item(cell)
            + cover
            + 0.5 * (state.holder[cell] == side)
            - 3.0 * (state.load[cell] + profile.size > state.terrain.stacking_limits.item(cell))
            - enemies
            - zones.item(cell)
        )
        return float(place + (stakes.prize.item(cell) + stakes.strength(unit)) / stakes.typical)

    return max(options, key=value) if side == stakes.side else min(options, key=value)


def _advance_value(stakes: Stakes, task: Task, option: Advance) -> float:
    """The strongest unit takes the hex; others follow into a prize, or if they leave their own hex held."""
    state = stakes.state
    unit, cell = state.index[option.unit], state.scenario.board.cell(option.hex)
    here, first = state.at[unit], state.holder[cell] != stakes.side
    last = len(state.holders(here)) == 1
    prize, left = stakes.prize.item(cell), stakes.prize.item(here)
    if task.kind == Due.PURSUIT:
        value = (prize * (state.control[cell] != stakes.side)) - left * last
    elif first:
        value = prize + stakes.weights.ground * stakes.typical - _exposure(stakes, unit, cell)
    else:
        value = (
            0.3 * (prize - left)
            + (0.01 if state.load[cell] + 1 < state.load[here] else -0.01) * stakes.typical
        )
    value -= last * left * stakes.enemy_replies * 0.7
    return value * (1 + 0.01 * stakes.strength(unit)) if value > 0 else value


def _exposure(stakes: Stakes, unit: int, cell: int) -> float:
    """What advancing risks: strength that would be beside the unit, beyond what is beside it now."""
    state = stakes.state

    def peril(here: int) -> float:
        near = [each for _, each in state.terrain.neighbours(here) if state.enemy_holds(each, stakes.side)]
        threat = sum(stakes.strength(enemy) for each in near for enemy in state.holders(each))
        return threat / (threat + 2 * stakes.strength(unit) + 1e-9) * min(len(near), 3) / 3

    is_bound = state.scenario.rules.data.combat.compulsory and state.phasing != stakes.side
    risk = (1.0 if is_bound else 0.5) * stakes.weights.danger * stakes.enemy_replies
    return risk * stakes.strength(unit) * max(peril(cell) - peril(state.at[unit]), 0.0) * 2
