"""Units that enter after the game has begun."""

from sim.core.errors import IllegalAction
from sim.core.hints import unknown
from sim.game.actions import Place
from sim.game.referee import Referee
from sim.position.basing import may_end_in
from sim.position.fog import known_to
from sim.position.lookup import hex_name
from sim.position.overlays import neutral_region
from sim.position.state import State
from sim.scenario.scenario import NOBODY


def due(state: State) -> list[int]:
    deployments = state.scenario.deployments
    return [
        u
        for u in state.waiting
        if state.units[u].side == state.phasing and (deployments[u].arrives or 0) <= state.turn
    ]


def _why_closed(state: State, unit: int, cell: int) -> str | None:
    side = state.units[unit].side
    if ("barred", cell) in state.tallies:
        return "something hidden has barred it this turn"
    if state.control[cell] not in (side, NOBODY) or state.enemy_holds(cell, side):
        return "the enemy controls it"
    if neutral_region(state, cell, side) or (state.terrain.holdings[cell] and state.control[cell] != side):
        return "it is neutral"
    crowded = (
        state.scenario.rules.data.movement.friends_block
        and cell in state.stacks
        and not state.terrain.holdings[cell]
    )
    return "it has no room" if crowded or not may_end_in(state, unit, cell) else None


def placements(state: State) -> list[Place]:
    return [
        Place(state.units[unit].id, state.label(cell))
        for unit in due(state)
        for cell in state.scenario.deployments[unit].cells
        if not _why_closed(state, unit, cell)
    ]


def place(referee: Referee, action: Place) -> None:
    state = referee.state
    ready = {state.units[unit].id: unit for unit in due(state)}
    if action.unit not in ready:
        raise IllegalAction(unknown("reinforcement", action.unit, ready))
    unit, cell = ready[action.unit], referee.cell(action.hex)
    entries, known = state.scenario.deployments[unit].cells, known_to(state, state.phasing)
    if (
        cause := _why_closed(known, unit, cell)
        if cell in entries
        else "it is not one of the unit's entry hexes"
    ):
        raise IllegalAction(f"{action.unit} cannot enter at {hex_name(known, cell)}: {cause}")
    if known is not state and _why_closed(state, unit, cell):
        state.tallies["barred", cell] = 1
        referee.tell({"event": "barred", "unit": action.unit, "hex": state.label(cell)}, state.phasing)
        return
    state.waiting = tuple(other for other in state.waiting if other != unit)
    referee.enter(unit, cell, "reinforcement")
