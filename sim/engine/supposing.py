"""Positions that play has not reached, for those who plan. Each is a read-only copy."""

from collections.abc import Callable, Iterable, Mapping

from sim.board.board import Layer
from sim.engine.cargo import all_aboard
from sim.engine.combat.engagement import note_engagements
from sim.engine.dice import Dice
from sim.engine.movement.bookings import book
from sim.engine.movement.reach import destinations
from sim.engine.play import step
from sim.engine.procedures.changes import carry, eliminate
from sim.engine.procedures.decisions import pending_options, settle
from sim.engine.procedures.logistics import judge_supply
from sim.engine.procedures.referee import Referee
from sim.engine.procedures.sequence import end_phase
from sim.engine.procedures.victory import strike_out_sides
from sim.engine.state.aspects import ANYTHING, PROGRESS
from sim.engine.state.columns import DEEDS, NONE, OFF_MAP, WAITING
from sim.engine.state.position import Position
from sim.engine.state.state import State
from sim.engine.state.tasks import Due
from sim.rules.facts import Words
from sim.rules.procedures import SpecialMove


def suppose(
    position: Position,
    at: Mapping[int, int] | None = None,
    *,
    retrace: bool = False,
    gain: Words = frozenset(),
    control: tuple[int, Layer] | None = None,
    at_war: Iterable[str] = (),
    booked: tuple[int, SpecialMove] | None = None,
    attacked: Iterable[int] = (),
) -> Position:
    """With units standing, unmoved, `at` cells and with the statuses in `gain`; with a side in `control`
    of cells; `at_war` with neutrals; with a unit `booked` on a special move; or with units that have
    `attacked`. With `retrace`, the supply of the units moved is judged where they now stand."""
    state = State.of(position)
    moved = [unit for unit, cell in (at or {}).items() if cell != position.at[unit]]
    for unit, cell in sorted(
        (at or {}).items(), key=lambda place: -len(all_aboard(position, place[0]))
    ):  # carriers first
        state.has_moved[unit] = state.spent[unit] = 0
        if state.deeds:
            state.deeds[unit] &= ~DEEDS["moved"]
        state.set_aim(unit, NONE)
        if cell != state.at[unit]:
            carry(state, unit, cell)
            state.reword(unit, lose=state.profile[unit].fleeting)
            if state.came_from:
                state.came_from[unit] = NONE
            if state.profile[unit].takes_control:
                state.set_control([cell], state.profile[unit].side)
        state.reword(unit, gain)
    for side in (
        {state.profile[unit].side for unit in moved} if retrace and state.scenario.rules.judges_supply else ()
    ):
        judge_supply(Referee(state, Dice(0)), side, at_set_up=True, only=moved)
    if moved and state.task and state.task.kind == Due.OPEN_BATTLE:  # its units may no longer be in touch
        state.pop()
    if moved and state.phase.fights:
        note_engagements(state)
    if control:
        state.controllers()[control[1]] = control[0]
    for region in at_war:
        state.end_neutrality(region)
    if booked:
        book(state, *booked)
    for unit in attacked:
        state.note_deed(unit, "attacked")
    state.changed(ANYTHING if at or control or attacked else PROGRESS)
    if moved and state.task and not pending_options(state):  # such as a retreat, from where there is none
        state.pop()
        settle(Referee(state, Dice(0)), until=Due.ROLL)
        state.changed(PROGRESS)
    return state.frozen()


def after(position: Position, order: int) -> Position:
    """After an order that needs no dice."""
    state = State.of(position)
    step(state, order, Dice(0))
    return state.frozen()


def without(position: Position, lost: Iterable[int], absent: Iterable[int]) -> Position:
    """With some units eliminated, and others off the map as if they had yet to arrive."""
    state = State.of(position)
    for unit in lost:
        eliminate(Referee(state, Dice(0)), unit, "")
    for unit in state.on_map(absent):
        state.fate[unit] = WAITING
        state.put(unit, OFF_MAP)
    state.changed(ANYTHING)
    return state.frozen()


def at_turn_end(position: Position) -> Position:
    """After the rest of the game turn, with made-up dice and no side doing more than it is asked."""
    state = State.of(position)
    referee = Referee(state, Dice(0))
    while True:
        if state.scenario.victory.last_standing and not state.verdict:
            strike_out_sides(referee)
        state.changed(PROGRESS)
        if state.verdict or state.turn != position.turn:
            return state.frozen()
        if state.task:
            step(state, pending_options(state)[-1], referee.dice)
        else:
            end_phase(referee)  # even if battles are owed
            settle(referee)


def at_moment(position: Position, turn: int, side: int, phase_number: int) -> Position:
    """With the calendar moved to a side's phase of some turn, and nothing played on the way."""
    state = State.of(position)
    state.turn = turn
    state.set_terrain(state.scenario.terrain_on(turn, state.settings))
    state.set_phase(side, phase_number)
    return state.frozen()


def emptied(position: Position, owner: int) -> Position:
    """With no unit on the map, and one side, or nobody, in control of all of it."""
    state = State.of(position)
    state.controllers()[:] = owner
    for unit in range(len(state.units)):
        state.at[unit] = OFF_MAP
    state.recount_all()
    state.changed(ANYTHING)
    return state.frozen()


def unopposed(opening: Position, side: int, turn: int) -> Callable[[int, int], list[int]]:
    """Where a unit, as printed, could end that turn from a cell, with the map to itself."""
    state = State.of(opening)
    state.knowledge, state.turn, state.neutral = (), turn, frozenset()
    state.set_terrain(state.scenario.terrain_on(turn))
    state.controllers()[:] = side
    for unit, counter in enumerate(state.units):
        state.at[unit] = OFF_MAP
        state.set_profile(unit, state.scenario.profiles.of(counter))
    state.recount_all()

    def onward(unit: int, cell: int) -> list[int]:
        state.at[unit] = cell
        cells: list[int] = destinations(state, side, [unit]).cells.tolist()
        state.at[unit] = OFF_MAP
        return cells

    return onward
