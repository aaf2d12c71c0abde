"""Moving into a hex that a battle has emptied, and perhaps beyond it."""

from collections.abc import Sequence

from sim.core.reasons import Reason
from sim.engine.arrival import why_not_enter, why_not_stop
from sim.engine.codes import Code, Refused, refuse_if
from sim.engine.facts import passing, step_kind, unit_facts
from sim.engine.orders import Parts, Verb, order
from sim.engine.overlays.zones import movement_zones
from sim.engine.procedures.changes import relocate
from sim.engine.procedures.decisions import Handler
from sim.engine.procedures.referee import Referee
from sim.engine.state.columns import ATTACKED, NONE
from sim.engine.state.position import Position
from sim.engine.state.tasks import Due, Task


def why_not_advance(state: Position, unit: int, cell: int) -> Code | None:
    here = state.at[unit]
    if not (step_kind(state, here, cell) and state.profile[unit].holds):
        return "not-adjacent"
    return why_not_enter(state, unit, here, cell, "advance") or why_not_stop(state, unit, cell, "advance")


def advances_task(state: Position, side: int, units: Sequence[int], cells: Sequence[int]) -> Task:
    most = state.scenario.rules.data.advances.most or len(units)
    return Task(
        Due.ADVANCES, side, cells[0], tuple(units), most, values=(*cells, *[state.at[u] for u in units])
    )


def _length(state: Position, unit: int, cell: int, reasons: list[Reason] | None = None) -> int:
    """How many hexes a unit may advance, beginning with this one."""
    rows = state.scenario.rules.advance_hexes
    return int(rows.evaluate(unit_facts(state, unit, cell), reasons=reasons).value) if rows.rows else 1


def _advance(referee: Referee, side: int, choice: Parts, hexes: int, passed: tuple[int, ...]) -> None:
    state, unit, here = referee.state, choice.unit, referee.state.at[choice.unit]
    relocate(referee, unit, [here, choice.cell], "advance")
    if state.has_defended:
        state.has_defended[unit] = ATTACKED
    if hexes > 1:
        state.push(Task(Due.PURSUIT, side, NONE, (unit,), hexes - 1, values=(*passed, here)))


class Advances(Handler, due=Due.ADVANCES):
    """Up to `amount` of the units advance.

    `values` are the enemy's hexes, and then where each unit fought.
    """

    asks = "choose whether to advance"

    def options(self, state: Position, task: Task) -> list[int]:
        count = len(task.values) - len(task.units)
        cells = [cell for cell in task.values[:count] if not state.enemy_holds(cell, task.side)]
        stayed = [unit for slot, unit in enumerate(task.units, count) if state.at[unit] == task.values[slot]]
        orders = [
            order(Verb.ADVANCE, u, cell)
            for u in passing(state, state.scenario.rules.data.advances.units, stayed if cells else ())
            for cell in cells
            if not why_not_advance(state, u, cell) and _length(state, u, cell)
        ]
        return [*orders, Verb.DECLINE]

    def take(self, referee: Referee, task: Task, choice: Parts) -> None:
        if choice.verb == Verb.ADVANCE:
            if task.amount > 1:
                referee.state.push(task._replace(amount=task.amount - 1))
            _advance(referee, task.side, choice, _length(referee.state, choice.unit, choice.cell), ())

    def check(self, state: Position, task: Task, choice: Parts) -> None:
        unit, cell = choice.unit, choice.cell
        if choice.verb == Verb.ADVANCE and unit in task.units and step_kind(state, state.at[unit], cell):
            refuse_if(why_not_advance(state, unit, cell), unit, cell, way="advance")
            reasons: list[Reason] = []
            if task.kind == Due.ADVANCES and not _length(state, unit, cell, reasons):
                raise Refused("no-advance", unit, cell, reasons=reasons)


class Pursuit(Advances, due=Due.PURSUIT):
    """A unit that has advanced may go `amount` more hexes, but not back to those in `values`."""

    asks = "choose whether to advance further"

    def options(self, state: Position, task: Task) -> list[int]:
        unit, here = task.units[0], state.at[task.units[0]]
        stops = state.scenario.rules.data.advances.zones_stop and state.profile[unit].minds_zones
        halted = stops and len(task.values) > 1 and movement_zones(state, task.side)[here]
        near = [cell for _, cell in state.terrain.neighbours(here) if not halted and cell not in task.values]
        return [
            *(order(Verb.ADVANCE, unit, cell) for cell in near if not why_not_advance(state, unit, cell)),
            Verb.DECLINE,
        ]

    def take(self, referee: Referee, task: Task, choice: Parts) -> None:
        if choice.verb == Verb.ADVANCE:
            _advance(referee, task.side, choice, task.amount, task.values)
