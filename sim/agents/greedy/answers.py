"""Decisions that interrupt a phase: losses, retreats and advances."""

from collections.abc import Sequence
from itertools import combinations

from sim.agents.greedy.attacks import Target
from sim.agents.greedy.cover import step_terms
from sim.agents.greedy.prizes import Stakes, supplied_cells
from sim.engine import Due, Task, enemy_zones, legal, step_kind
from sim.game.actions import DECLINE, RESOLVE, Action, Advance, Commit, Lose, Retreat
from sim.game.spelling import actions_of

_MOST_COMPARED = 10  # units among which the cheapest set of losses is sought exactly


def answer(stakes: Stakes) -> Action:
    task, options = stakes.state.task, actions_of(stakes.state, legal(stakes.state))
    assert task
    if task.kind == Due.OPEN_BATTLE:
        return _finish_battle(stakes, task, options)
    if losses := [option for option in options if isinstance(option, Lose)]:
        return _loss(stakes, task, losses)
    if retreats := [option for option in options if isinstance(option, Retreat)]:
        return _retreat(stakes, retreats)
    if advances := [option for option in options if isinstance(option, Advance)]:
        best = max(advances, key=lambda advance: _advance_value(stakes, advance))
        return best if _advance_value(stakes, best) > 0 else DECLINE
    return options[0]


def _finish_battle(stakes: Stakes, task: Task, options: Sequence[Action]) -> Action:
    """For a battle that another player opened."""
    if isinstance(options[0], Commit):
        return options[0]
    target = Target(stakes, stakes.state, task.cell)
    value = target.exact_value(task.units, [stakes.state.at[unit] for unit in task.units])
    return RESOLVE if RESOLVE in options and (value > 0 or target.assaulting) else DECLINE


def _loss(stakes: Stakes, task: Task, options: list[Lose]) -> Lose:
    state = stakes.state

    def price(option: Lose) -> float:
        unit = state.index[option.unit]
        alone = len(state.holders(state.at[unit])) == 1
        gap = alone * (stakes.prize.item(state.at[unit]) + 0.2 * stakes.typical)
        if task.kind == Due.STEP_LOSSES and state.hits_left(unit) > 1:
            return float(state.strength(unit) - (state.units[unit].reduced or state.strength(unit)))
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
    """Toward supply, friends, prizes and cover, and away from the enemy."""
    state, side = stakes.state, stakes.side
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
            - enemies
            - zones.item(cell)
        )
        return float(place + (stakes.prize.item(cell) + stakes.strength[unit]) / stakes.typical)

    return max(options, key=value)


def _advance_value(stakes: Stakes, option: Advance) -> float:
    """The strongest unit takes the hex; others follow into a prize, or if they leave their own hex held."""
    state = stakes.state
    unit, cell = state.index[option.unit], state.scenario.board.cell(option.hex)
    here, first = state.at[unit], state.holder[cell] != stakes.side
    last = len(state.holders(here)) == 1
    prize, left = stakes.prize.item(cell), stakes.prize.item(here)
    if first:
        value = prize + stakes.weights.ground * stakes.typical
    else:
        value = (
            0.3 * (prize - left)
            + (0.01 if state.load[cell] + 1 < state.load[here] else -0.01) * stakes.typical
        )
    value -= last * left * stakes.enemy_replies * 0.7
    return value * (1 + 0.01 * stakes.strength[unit]) if value > 0 else value
