"""Retreats, a hex at a time."""

from collections.abc import Sequence

from sim.engine.codes import refuse_if
from sim.engine.facts import step_kind
from sim.engine.movement.retreats import retreat_cells, retreat_way, why_not_retreat
from sim.engine.orders import Parts, Verb, order
from sim.engine.procedures.changes import eliminate, relocate
from sim.engine.procedures.decisions import Handler
from sim.engine.procedures.referee import Referee
from sim.engine.state.position import Position
from sim.engine.state.tasks import Due, Task
from sim.engine.wording.arrival import why_no_retreat


def retreats_task(state: Position, units: Sequence[int], battle: int, hexes: int) -> Task:
    return Task(Due.RETREATS, state.profile[units[0]].side, battle, tuple(units), hexes)


class Retreats(Handler, due=Due.RETREATS):
    """Each unit goes back `amount` hexes from the battle in `cell`."""

    asks = "retreat"

    def options(self, state: Position, task: Task) -> list[int]:
        return [
            order(Verb.RETREAT, unit, cell)
            for unit in state.on_map(task.units)
            if not state.profile[unit].assault
            for cell in retreat_cells(state, unit, task.cell, task.amount)
        ]

    def take(self, referee: Referee, task: Task, choice: Parts) -> None:
        state, unit = referee.state, choice.unit
        relocate(referee, unit, [state.at[unit], choice.cell], "retreat")
        if others := tuple([other for other in task.units if other != unit]):
            state.push(task._replace(units=others))
        if task.amount > 1:
            state.push(task._replace(units=(unit,), amount=task.amount - 1))

    def lapse(self, referee: Referee, task: Task) -> None:
        state = referee.state
        for unit in state.on_map(task.units):
            eliminate(referee, unit, why_no_retreat(state, unit, task.cell, task.amount))

    def check(self, state: Position, task: Task, choice: Parts) -> None:
        unit, cell = choice.unit, choice.cell
        if choice.verb == Verb.RETREAT and unit in task.units and step_kind(state, state.at[unit], cell):
            way = retreat_way(task.cell)
            refuse_if(why_not_retreat(state, unit, cell, task.cell, task.amount), unit, cell, way=way)
