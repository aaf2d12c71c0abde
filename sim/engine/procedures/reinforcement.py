"""Units that enter after the game has begun."""

from sim.engine.arrival import why_not_stop
from sim.engine.codes import Code, Refused, refuse_if
from sim.engine.orders import Parts, Verb, order
from sim.engine.procedures.changes import enter
from sim.engine.procedures.referee import Deed, Referee
from sim.engine.state.columns import NO_ENTRY, RELEASED
from sim.engine.state.position import Position


def due(state: Position) -> list[int]:
    deployments = state.scenario.deployments
    return [
        unit
        for unit in state.waiting
        if ((deployments[unit].arrives or 0) <= state.turn or state.fate[unit] == RELEASED)
        and state.units[unit].side == state.phasing
    ]


def _why_not_place(state: Position, unit: int, cell: int) -> Code | None:
    return "hidden" if state.barred and state.barred[cell] else why_not_stop(state, unit, cell, "place")


def placement_orders(state: Position) -> list[int]:
    return [
        order(Verb.PLACE, unit, cell)
        for unit in due(state)
        for cell in state.scenario.deployments[unit].cells
        if not _why_not_place(state, unit, cell)
    ]


def plan_placement(state: Position, place: Parts) -> Deed:
    unit, cell = place.unit, place.cell
    if unit not in due(state):
        raise Refused("not-due", unit, due=state.ids(due(state)))
    is_entry = cell in state.scenario.deployments[unit].cells
    refuse_if(_why_not_place(state, unit, cell) if is_entry else "not-an-entry", unit, cell, way="place")

    def bring_on(referee: Referee) -> None:
        truth = referee.state
        if truth is not state and _why_not_place(truth, unit, cell):
            truth.barred[cell] = NO_ENTRY
            referee.tell(
                {"event": "barred", "unit": truth.units[unit].id, "hex": truth.label(cell)}, truth.phasing
            )
        else:
            enter(referee, unit, cell, "reinforcement")

    return bring_on
