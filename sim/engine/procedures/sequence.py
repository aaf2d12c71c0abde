"""The order of phases, sides and turns. A task's `note` says whether this is still the set-up."""

from functools import cache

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
from sim.engine.state.aspects import PROGRESS, RULES
from sim.engine.state.columns import NONE
from sim.engine.state.position import Position
from sim.engine.state.tasks import Due, Task

_AT_SET_UP = 1
_MOST_NESTED = 12  # phases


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


def end_phase(referee: Referee, note: int = NONE) -> None:
    state = referee.state
    tasks = script_tasks(state, ("end", state.phase.name), state.phasing)
    if state.phase.exploits:
        tasks[:0] = [Task(Due.OVERSTACKING, state.phasing, cell) for cell, _ in breakthroughs(state)]
    elif state.phase.fights:
        end_assaults(referee)
        strike_off_attackers(state)
    _after(referee, tasks, Due.NEXT_PHASE, note)


@cache
def _step(due: int, side: int, note: int) -> Task:
    return Task(due, side, note=note)


def _after(referee: Referee, tasks: list[Task], due: int, note: int) -> None:
    """The next step of the sequence, which goes on the agenda only if it has to wait for some tasks."""
    state = referee.state
    step = _step(due, state.phasing, note)
    if tasks:
        state.push(*tasks, step)
    else:
        state.changed(PROGRESS)
        Handler.of[due].lapse(referee, step)


class BeginPhase(Handler, due=Due.BEGIN_PHASE):
    """Skip the phase, or do its own work."""

    def lapse(self, referee: Referee, task: Task) -> None:
        state, phase, side = referee.state, referee.state.phase, referee.state.phasing
        row = phase.row
        if state.is_out[side] or ((row.when or row.unless) and not row.applies(facts_of(state, NONE))):
            state.push(task._replace(kind=Due.NEXT_PHASE))
            return
        if phase.supplies and task.note != _AT_SET_UP:
            judge_supply(referee, side)
        if phase.builds and task.note != _AT_SET_UP:
            work(referee)
        for unit in state.forces[side] if phase.declares and row.fresh else ():
            state.spent[unit] = 0
        _after(referee, script_tasks(state, ("start", phase.name), side), Due.OPEN_PHASE, task.note)


class OpenPhase(Handler, due=Due.OPEN_PHASE):
    """The phase stands if the side has anything to decide in it."""

    def lapse(self, referee: Referee, task: Task) -> None:
        state, phase, side = referee.state, referee.state.phase, referee.state.phasing
        if phase.fights:
            note_engagements(state)
        if (
            phase.marches
            or phase.rides
            or phase.fights
            or (phase.builds and has_idle_holding(state))
            or (phase.places and due(state) and placement_orders(known_to(state, side)))
            or (phase.replaces and replacement_orders(state))
        ):
            referee.tell(
                {
                    "event": "phase",
                    "turn": state.turn,
                    "side": state.scenario.sides[side],
                    "phase": phase.name,
                },
                side,
            )
        else:
            end_phase(referee, task.note)


def _begin_next(referee: Referee, note: int) -> None:
    """Now and then by way of the agenda, so that a long run of empty phases does not nest without end."""
    if referee.state.phase_number % _MOST_NESTED == _MOST_NESTED - 1:
        referee.state.push(_step(Due.BEGIN_PHASE, referee.state.phasing, note))
    else:
        _after(referee, [], Due.BEGIN_PHASE, note)


def _statuses_ending(state: Position) -> frozenset[str]:
    statuses = state.scenario.rules.data.statuses
    return frozenset(name for name, status in statuses.items() if status.until == state.phase.name)


class NextPhase(Handler, due=Due.NEXT_PHASE):
    def lapse(self, referee: Referee, task: Task) -> None:
        state, rules, side = referee.state, referee.state.scenario.rules, referee.state.phasing
        ending = state.cached(RULES, ("ending", state.phase), _statuses_ending, state)
        for unit in state.forces[side] if ending and task.note != _AT_SET_UP else ():
            if not ending.isdisjoint(state.profile[unit].statuses):
                set_statuses(referee, unit, lose=ending)
        state.clear("phase")
        if state.phase_number + 1 < len(rules.phases):
            state.set_phase(side, state.phase_number + 1)
            _begin_next(referee, task.note)
            return
        isolate(referee)
        state.clear("turn")
        if side + 1 < len(state.forces):
            state.set_phase(side + 1, 0)
            _begin_next(referee, NONE)
        else:
            state.push(*script_tasks(state, "turn end", side), _step(Due.NEXT_TURN, side, NONE))


class NextTurn(Handler, due=Due.NEXT_TURN):
    def lapse(self, referee: Referee, task: Task) -> None:
        state, scenario = referee.state, referee.state.scenario
        end_game_turn(referee)
        if state.verdict:
            return
        state.turn += 1
        notes = [change.note for change in scenario.changes if change.first == state.turn and change.note]
        referee.announce({"event": "turn", "turn": state.turn, "notes": notes})
        if (terrain := scenario.terrain_on(state.turn, state.settings)) is not state.terrain:
            state.set_terrain(terrain)
        state.set_phase(0, 0)
        _after(referee, script_tasks(state, "turn start", 0), Due.BEGIN_PHASE, NONE)
