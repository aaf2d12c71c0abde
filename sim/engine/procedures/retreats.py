"""Retreats, a hex at a time; standing fast; and displacement."""

from collections.abc import Sequence
from itertools import chain

from sim.engine.codes import refuse_if
from sim.engine.movement.retreats import (
    Flight,
    displaceable,
    displacement_cells,
    flight_of,
    retreat_cells,
    retreat_codes,
    tolls_on,
)
from sim.engine.orders import Parts, Verb, order
from sim.engine.procedures.changes import eliminate, hurt, relocate
from sim.engine.procedures.decisions import Handler
from sim.engine.procedures.referee import Referee
from sim.engine.stacking import has_room
from sim.engine.state.columns import ASHORE, ATTACKED, DISPLACED, NONE, OFF_MAP
from sim.engine.state.position import Position
from sim.engine.state.tasks import Due, Task
from sim.engine.wording.arrival import why_no_retreat

_STARTED = 1


def retreats_task(state: Position, units: Sequence[int], battle: int, hexes: int) -> Task:
    owner, rules = state.profile[units[0]].side, state.scenario.rules.data.retreats
    enemy = state.phasing if owner != state.phasing else _an_enemy(state, owner, battle, units[0])
    chooser = {"owner": owner, "attacker": state.phasing, "enemy": enemy}[
        rules.steered_by if battle != NONE else "owner"
    ]
    return Task(Due.RETREATS, chooser, battle, tuple(units), hexes)


def _an_enemy(state: Position, side: int, battle: int, unit: int) -> int:
    if len(state.forces) <= 2:
        return (side + 1) % len(state.forces)
    others = [other for other in chain(*state.forces) if state.profile[other].side != side]
    place, distance = battle if battle >= 0 else state.at[unit], state.terrain.grid.distance
    return state.profile[min(others, key=lambda other: distance(place, state.at[other]), default=unit)].side


def _flight(state: Position, task: Task, unit: int) -> Flight:
    if task.note == _STARTED or task.cell == NONE:
        return Flight(task.cell, task.amount, task.note == _STARTED)
    return flight_of(state, unit, task.cell, task.amount)


def _fall_back(referee: Referee, unit: int, cell: int, chain: tuple[int, ...] | None) -> None:
    """One hex. At a retreat's end, the `chain` is where displacement may not lead back to."""
    state, here = referee.state, referee.state.at[unit]
    rows, is_full = tolls_on(state, unit, here, cell), not has_room(state, state.profile[unit], cell)
    relocate(referee, unit, [here, cell], "retreat")
    if state.has_defended:
        state.has_defended[unit] = ATTACKED
    for row in rows:
        if state.at[unit] != OFF_MAP:
            hurt(referee, unit, row.steps, str(row.reason(f"retreating into {state.label(cell)}")))
    if chain is not None and is_full and state.at[unit] != OFF_MAP and state.carrier[unit] == ASHORE:
        side = state.task.side if state.task and state.task.kind == Due.RETREATS else state.profile[unit].side
        state.push(Task(Due.DISPLACEMENT, side, cell, (unit,), values=(*chain, here, cell)))


class Retreats(Handler, due=Due.RETREATS):
    """Each unit goes back `amount` hexes from the battle in `cell`."""

    asks = "choose the way of a retreat"

    def options(self, state: Position, task: Task) -> list[int]:
        return [
            order(Verb.RETREAT, unit, cell)
            for unit in state.on_map(task.units)
            if not state.profile[unit].assault
            for cell in retreat_cells(state, unit, *_flight(state, task, unit))
        ]

    def take(self, referee: Referee, task: Task, choice: Parts) -> None:
        state, unit, flight = referee.state, choice.unit, _flight(referee.state, task, choice.unit)
        state.push(task._replace(units=tuple([other for other in task.units if other != unit])))
        if task.amount > 1:
            state.push(Task(Due.RETREATS, task.side, flight.battle, (unit,), task.amount - 1, _STARTED))
        _fall_back(referee, unit, choice.cell, () if task.amount == 1 else None)

    def lapse(self, referee: Referee, task: Task) -> None:
        state = referee.state
        for unit in task.units:
            if state.at[unit] != OFF_MAP:
                eliminate(referee, unit, why_no_retreat(state, unit, _flight(state, task, unit)))

    def check(self, state: Position, task: Task, choice: Parts) -> None:
        unit, cell = choice.unit, choice.cell
        if choice.verb == Verb.RETREAT and unit in task.units:
            flight = _flight(state, task, unit)
            refuse_if(retreat_codes(state, unit, flight).get(cell), unit, cell, way=flight.way)


class Displacement(Handler, due=Due.DISPLACEMENT):
    """One friend leaves `cell` to make room for the unit. `values` are the hexes of the chain so far."""

    asks = "choose a unit to displace, and where it goes"

    def options(self, state: Position, task: Task) -> list[int]:
        friends = displaceable(state, task.units[0], task.cell)
        return [
            order(Verb.RETREAT, u, cell)
            for u in friends
            for cell in displacement_cells(state, u, task.values)
        ]

    def take(self, referee: Referee, task: Task, choice: Parts) -> None:
        state = referee.state
        if not state.has_fought[choice.unit] and state.profile[choice.unit].side == state.phasing:
            state.has_fought[choice.unit] = DISPLACED
        _fall_back(referee, choice.unit, choice.cell, task.values)


class Stands(Handler, due=Due.STANDS):
    """Of the `units` that must retreat as the act `note` says, those in `values` may lose a step instead."""

    asks = "choose whether to lose a step and stand fast"

    def options(self, state: Position, task: Task) -> list[int]:
        return [*(order(Verb.LOSE, unit) for unit in state.on_map(task.values)), Verb.DECLINE]

    def take(self, referee: Referee, task: Task, choice: Parts) -> None:
        state, act = referee.state, referee.state.scenario.rules.acts[task.note]
        if choice.verb == Verb.LOSE:
            hurt(referee, choice.unit, 1, f"{act.cause}, standing fast")
            units, able = (tuple(u for u in each if u != choice.unit) for each in (task.units, task.values))
            state.push(task._replace(units=units, values=able))
        elif task.units:
            state.push(retreats_task(state, task.units, task.cell, act.effect.retreat))
