"""The order of phases, sides and turns. A task's `note` says whether this is still the set-up."""

from sim.engine.combat.engagement import note_engagements
from sim.engine.facts import facts_of
from sim.engine.fog.redaction import known_to
from sim.engine.procedures.assaults import end_assaults
from sim.engine.procedures.changes import set_statuses
from sim.engine.procedures.decisions import Handler, settle
from sim.engine.procedures.effects import script_tasks
from sim.engine.procedures.exploitation import breakthroughs, strike_off_attackers
from sim.engine.procedures.logistics import isolate, judge_supply
from sim.engine.procedures.production import has_idle_holding, work
from sim.engine.procedures.referee import Referee
from sim.engine.procedures.reinforcement import due, placement_orders
from sim.engine.procedures.replacements import replacement_orders
from sim.engine.procedures.victory import end_game_turn
from sim.engine.state.aspects import PROGRESS
from sim.engine.state.columns import NONE
from sim.engine.state.tasks import Due, Task

_AT_SET_UP = 1
_Then = tuple[list[Task], int]
"""What a stage leaves to be done, and the stage that follows it; NONE if play now waits, or is over."""


def begin_game(referee: Referee) -> None:
    """Stand at the first decision or the first roll, leaving the set-up as written."""
    state = referee.state
    for side in range(len(state.scenario.sides)) if state.scenario.rules.judges_supply else ():
        judge_supply(referee, side, at_set_up=True)
    state.set_phase(*state.scenario.opens)
    state.push(
        *script_tasks(state, "turn start", state.phasing),
        Task(Due.BEGIN_PHASE, state.phasing, note=_AT_SET_UP),
    )
    settle(referee, until=Due.ROLL)


def end_phase(referee: Referee) -> None:
    _go_on(referee, *_close_phase(referee), NONE)


def _go_on(referee: Referee, tasks: list[Task], stage: int, note: int) -> None:
    """A stage goes on the agenda only if it has to wait for some tasks."""
    state = referee.state
    while stage != NONE and not tasks:
        side = state.phasing
        tasks, stage = _STAGES[stage](referee, note == _AT_SET_UP)
        if state.phasing != side or stage == Due.NEXT_TURN:
            note = NONE
    if tasks:
        state.push(*tasks, Task(stage, state.phasing, note=note))


def _begin_phase(referee: Referee, at_set_up: bool) -> _Then:
    """Skip the phase, or do its own work."""
    state, phase, side = referee.state, referee.state.phase, referee.state.phasing
    if state.is_out[side] or (phase.is_conditional and not phase.row.applies(facts_of(state, NONE))):
        return [], Due.NEXT_PHASE
    if phase.supplies and not at_set_up:
        judge_supply(referee, side)
    if phase.builds and not at_set_up:
        work(referee)
    for unit in state.forces[side] if phase.declares and phase.row.fresh else ():
        state.spent[unit] = 0
    state.changed(PROGRESS)
    return script_tasks(state, ("start", phase.name), side), Due.OPEN_PHASE


def _open_phase(referee: Referee, at_set_up: bool) -> _Then:
    """The phase stands if the side has anything to decide in it."""
    state, phase, side = referee.state, referee.state.phase, referee.state.phasing
    if phase.fights:
        note_engagements(state)
    if not (
        phase.marches
        or phase.rides
        or phase.fights
        or (phase.builds and has_idle_holding(state))
        or (phase.places and due(state) and placement_orders(known_to(state, side)))
        or (phase.replaces and replacement_orders(state))
    ):
        return _close_phase(referee)
    name = state.scenario.sides[side]
    referee.tell({"event": "phase", "turn": state.turn, "side": name, "phase": phase.name}, side)
    return [], NONE


def _close_phase(referee: Referee) -> _Then:
    state = referee.state
    tasks = script_tasks(state, ("end", state.phase.name), state.phasing)
    if state.phase.exploits:
        tasks[:0] = [Task(Due.OVERSTACKING, state.phasing, cell) for cell, _ in breakthroughs(state)]
    elif state.phase.fights:
        end_assaults(referee)
        strike_off_attackers(state)
    return tasks, Due.NEXT_PHASE


def _next_phase(referee: Referee, at_set_up: bool) -> _Then:
    state, rules, side = referee.state, referee.state.scenario.rules, referee.state.phasing
    ending = rules.statuses_ending[state.phase.name]
    for unit in state.forces[side] if ending and not at_set_up else ():
        if state.profile[unit].statuses:
            set_statuses(referee, unit, lose=ending)
    state.clear("phase")
    if state.phase_number + 1 < len(rules.phases):
        state.set_phase(side, state.phase_number + 1)
        return [], Due.BEGIN_PHASE
    isolate(referee)
    state.clear("turn")
    if side + 1 == len(state.forces):
        return script_tasks(state, "turn end", side), Due.NEXT_TURN
    state.set_phase(side + 1, 0)
    return [], Due.BEGIN_PHASE


def _next_turn(referee: Referee, at_set_up: bool) -> _Then:
    state, scenario = referee.state, referee.state.scenario
    end_game_turn(referee)
    if state.verdict:
        return [], NONE
    state.turn += 1
    notes = [change.note for change in scenario.changes if change.first == state.turn and change.note]
    referee.announce({"event": "turn", "turn": state.turn, "notes": notes})
    if scenario.changes and (terrain := scenario.terrain_on(state.turn, state.settings)) is not state.terrain:
        state.set_terrain(terrain)
    state.set_phase(0, 0)
    return script_tasks(state, "turn start", 0), Due.BEGIN_PHASE


_STAGES = {
    Due.BEGIN_PHASE: _begin_phase, Due.OPEN_PHASE: _open_phase, Due.NEXT_PHASE: _next_phase,
    Due.NEXT_TURN: _next_turn,
}  # fmt: skip


class Stage(Handler, due=Due.BEGIN_PHASE):
    def lapse(self, referee: Referee, task: Task) -> None:
        _go_on(referee, [], task.kind, task.note)


Handler.of |= dict.fromkeys(_STAGES, Stage())
