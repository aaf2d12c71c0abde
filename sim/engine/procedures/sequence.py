"""The order of phases, sides and turns."""

from sim.engine.fog.redaction import known_to
from sim.engine.procedures.assaults import end_assaults
from sim.engine.procedures.changes import set_statuses
from sim.engine.procedures.decisions import Handler
from sim.engine.procedures.exploitation import breakthroughs, strike_off_attackers
from sim.engine.procedures.logistics import isolate, judge_supply
from sim.engine.procedures.production import has_idle_holding, work
from sim.engine.procedures.referee import Referee
from sim.engine.procedures.reinforcement import placement_orders
from sim.engine.procedures.victory import end_game_turn
from sim.engine.state.columns import WAITING
from sim.engine.state.tasks import Due, Task


def end_phase(referee: Referee) -> None:
    state = referee.state
    state.push(Task(Due.NEXT_PHASE, state.phasing))
    if state.phase.exploits:
        state.push(*(Task(Due.OVERSTACKING, state.phasing, cell) for cell, _ in breakthroughs(state)))
    elif state.phase.fights:
        end_assaults(referee)
        strike_off_attackers(state)


class NextPhase(Handler, due=Due.NEXT_PHASE):
    def lapse(self, referee: Referee, task: Task) -> None:
        while True:
            _leave_phase(referee)
            if referee.state.verdict or _begin_phase(referee):
                return


def _begin_phase(referee: Referee, at_set_up: bool = False) -> bool:
    """Do the phase's own work. Returns whether the side has anything to decide in it."""
    state, phase, side = referee.state, referee.state.phase, referee.state.phasing
    if state.is_out[side]:
        return False
    if phase.supplies and not at_set_up:
        judge_supply(referee, side)
    if phase.builds and not at_set_up:
        work(referee)
    stands = (
        phase.marches
        or phase.rides
        or phase.fights
        or (phase.builds and has_idle_holding(state))
        or (phase.places and WAITING in state.fate and bool(placement_orders(known_to(state, side))))
    )
    if stands:
        referee.tell(
            {"event": "phase", "turn": state.turn, "side": state.scenario.sides[side], "phase": phase.name},
            side,
        )
    return stands


def begin_game(referee: Referee) -> None:
    """Stand at the first decision, leaving the set-up as written."""
    state = referee.state
    for side in range(len(state.scenario.sides)):
        judge_supply(referee, side, at_set_up=True)
    while not _begin_phase(referee, at_set_up=True):
        state.set_phase(0, state.phase_number + 1)


def _leave_phase(referee: Referee) -> None:
    state, rules = referee.state, referee.state.scenario.rules
    ending = frozenset(
        [name for name, status in rules.data.statuses.items() if status.until == state.phase.name]
    )
    for unit in state.forces[state.phasing] if ending else ():
        if not ending.isdisjoint(state.profile[unit].statuses):
            set_statuses(referee, unit, lose=ending)
    state.clear("phase")
    if state.phase_number + 1 < len(rules.phases):
        state.set_phase(state.phasing, state.phase_number + 1)
    else:
        _end_side_turn(referee)


def _end_side_turn(referee: Referee) -> None:
    state, scenario = referee.state, referee.state.scenario
    isolate(referee)
    state.clear("turn")
    if state.phasing + 1 == len(scenario.sides):
        end_game_turn(referee)
        if state.verdict:
            return
        _next_turn(referee)
    state.set_phase((state.phasing + 1) % len(scenario.sides), 0)


def _next_turn(referee: Referee) -> None:
    state, scenario = referee.state, referee.state.scenario
    state.turn += 1
    notes = [change.note for change in scenario.changes if change.first == state.turn and change.note]
    referee.announce({"event": "turn", "turn": state.turn, "notes": notes})
    if (terrain := scenario.terrain_on(state.turn)) is not state.terrain:
        state.set_terrain(terrain)
