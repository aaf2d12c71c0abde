"""Moving into a hex that a battle has emptied."""

from sim.engine.arrival import why_not_enter, why_not_stop
from sim.engine.codes import Code, refuse_if
from sim.engine.facts import step_kind
from sim.engine.orders import Parts, Verb, order
from sim.engine.procedures.changes import relocate
from sim.engine.procedures.decisions import Handler
from sim.engine.procedures.referee import Referee
from sim.engine.state.columns import OFF_MAP
from sim.engine.state.position import Position
from sim.engine.state.tasks import Due, Task


def why_not_advance(state: Position, unit: int, cell: int) -> Code | None:
    here = state.at[unit]
    if here == OFF_MAP or not state.profile[unit].holds or cell - here not in state.terrain.grid.direction_of:
        return "not-adjacent"
    return why_not_enter(state, unit, here, cell, "advance") or why_not_stop(state, unit, cell, "advance")


class Advances(Handler, due=Due.ADVANCES):
    asks = "choose whether to advance"

    def options(self, state: Position, task: Task) -> list[int]:
        able = [unit for unit in task.units if not why_not_advance(state, unit, task.cell)]
        return [*(order(Verb.ADVANCE, unit, task.cell) for unit in able), Verb.DECLINE]

    def take(self, referee: Referee, task: Task, choice: Parts) -> None:
        if choice.verb == Verb.ADVANCE:
            relocate(referee, choice.unit, [referee.state.at[choice.unit], task.cell], "advance")
            referee.state.push(task)

    def check(self, state: Position, task: Task, choice: Parts) -> None:
        unit, cell = choice.unit, choice.cell
        if choice.verb == Verb.ADVANCE and unit in task.units and step_kind(state, state.at[unit], cell):
            refuse_if(why_not_advance(state, unit, cell), unit, cell, way="advance")
