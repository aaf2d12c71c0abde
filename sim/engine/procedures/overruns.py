"""Attacks made while moving, on the results table."""

from sim.engine.arrival import why_not_enter
from sim.engine.codes import Code
from sim.engine.combat.attackers import defending_words
from sim.engine.combat.battle import Battle
from sim.engine.combat.strengths import Engagement
from sim.engine.facts import facts_of, step_kind
from sim.engine.movement.allowance import full_allowance, ticks_left
from sim.engine.movement.retreats import without
from sim.engine.movement.steps import Walker
from sim.engine.procedures.advances import why_not_advance
from sim.engine.procedures.changes import relocate
from sim.engine.procedures.decisions import Handler
from sim.engine.procedures.referee import Referee
from sim.engine.state.aspects import ANYTHING
from sim.engine.state.columns import ALL_SPENT, NONE
from sim.engine.state.position import Position
from sim.engine.state.tasks import Due, Task


def unspent(state: Position, unit: int) -> int:
    """The ticks that a unit has left for an overrun, even if its march has ended."""
    return ticks_left(state, unit) if state.unspent[unit] == NONE else state.unspent[unit]


def cleared(state: Position, cell: int) -> Position:
    """As things would stand with the hex emptied, so that only other enemies' zones count."""
    if not state.scenario.rules.data.zones:
        return state
    return state.cached(ANYTHING, ("cleared", cell), without, state, state.defenders(cell, state.phasing))


def _price(state: Position, unit: int, cell: int) -> int | None:
    """The fee, and the step into the emptied hex as a march would pay for it."""
    rule, field, here = state.scenario.rules.data.overrun, cleared(state, cell), state.at[unit]
    if rule is None or why_not_enter(field, unit, here, cell, "march") not in (None, "enemy-held"):
        return None
    price = Walker.of(field, unit).full_price(here, cell)
    return price and state.scenario.ticks(rule.cost) + price.ticks


def why_not_overrun(state: Position, battle: Battle) -> Code | None:
    rule, cell = state.scenario.rules.data.overrun, battle.cells[0]
    origins = {state.at[unit] for unit in battle.attackers}
    if (
        rule is None
        or len(battle.cells) > 1
        or battle.defenders
        or len(origins) > 1
        or not step_kind(state, min(origins), cell)
    ):
        return "overrun-apart"
    for unit in battle.attackers:
        profile, enemy = state.profile[unit], defending_words(state, cell, state.phasing)
        price = _price(state, unit, cell)
        if price is None or not rule.applies(
            facts_of(state, cell, profile, state.at[unit], unit=unit, enemy=enemy)
        ):
            return "no-overrun"
        if price > unspent(state, unit):
            return "overrun-too-dear"
    return None


def overrun_task(state: Position, engagement: Engagement) -> Task:
    units, cell = engagement.attackers, engagement.cell
    left = tuple(unspent(state, unit) - (_price(state, unit, cell) or 0) for unit in units)
    return Task(Due.OVERRUN, engagement.side, cell, units, state.at[units[0]], values=left)


class Overrunning(Handler, due=Due.OVERRUN):
    """Units still in the hex `amount` enter an emptied `cell` with the ticks in `values`. The others stop.

    So does one whose march would end there, as in a zone.
    """

    def lapse(self, referee: Referee, task: Task) -> None:
        state = referee.state
        for unit, left in zip(task.units, task.values, strict=True):
            price = None
            if state.at[unit] == task.amount and not why_not_advance(state, unit, task.cell):
                price = Walker.of(state, unit).full_price(task.amount, task.cell)
                relocate(referee, unit, [task.amount, task.cell], "overrun")
            if price and not price.ends_move:
                state.has_moved[unit] = state.has_fought[unit] = 0
                state.spent[unit], state.unspent[unit] = max(full_allowance(state, unit) - left, 1), NONE
            else:
                state.has_moved[unit], state.spent[unit], state.unspent[unit] = True, ALL_SPENT, 0
