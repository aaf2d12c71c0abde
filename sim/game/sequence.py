"""The order of phases, sides and turns."""

from dataclasses import dataclass

from sim.game import logistics, production, reinforcement
from sim.game.aftermath import end_assaults
from sim.game.exploitation import Overstacking, strike_off_fighters
from sim.game.referee import Referee
from sim.game.tasks import Task
from sim.game.victory import end_game_turn
from sim.position.fog import known_to


def end_phase(referee: Referee) -> None:
    state = referee.state
    referee.push(NextPhase(state.phasing))
    if state.phase == "combat":
        end_assaults(referee)
        strike_off_fighters(state)
    elif state.phase == "exploitation":
        referee.push(*(Overstacking(state.phasing, cell) for cell, _ in state.breakthroughs))


@dataclass(frozen=True)
class NextPhase(Task):
    def lapse(self, referee: Referee) -> None:
        while True:
            _leave_phase(referee)
            if referee.state.verdict or begin_phase(referee):
                return


def begin_phase(referee: Referee, at_set_up: bool = False) -> bool:
    """Do the phase's own work. Returns whether the side has anything to decide in it."""
    state = referee.state
    if state.phasing in state.out:
        return False
    if state.phase == "supply":
        if not at_set_up:
            logistics.judge_supply(referee, state.phasing)
        return False
    if state.phase == "production":
        if not at_set_up:
            production.work(referee)
        if not production.has_idle_holding(state):
            return False
    if state.phase == "reinforcement" and not (
        state.waiting and reinforcement.placements(known_to(state, state.phasing))
    ):
        return False
    event = {
        "event": "phase",
        "turn": state.turn,
        "side": state.scenario.sides[state.phasing],
        "phase": state.phase,
    }
    referee.tell(event, state.phasing)
    return True


def begin_game(referee: Referee) -> None:
    """Stand at the first decision, leaving the set-up as written."""
    state = referee.state
    for side in range(len(state.scenario.sides)):
        logistics.judge_supply(referee, side, at_set_up=True)
    phases = iter(state.scenario.rules.data.phases[1:])
    while not begin_phase(referee, at_set_up=True):
        state.phase = next(phases)


def _leave_phase(referee: Referee) -> None:
    state, data = referee.state, referee.state.scenario.rules.data
    ending = frozenset([name for name, status in data.statuses.items() if status.until == state.phase])
    for unit in state.forces[state.phasing] if ending else ():
        if not ending.isdisjoint(state.profile[unit].statuses):
            referee.set_statuses(unit, lose=ending)
    state.moved, state.fought, state.attacked_hexes = set(), set(), set()
    state.memo[state.phasing].pop("menu", None)
    if state.knowledge:
        state.forget()
    following = data.phases.index(state.phase) + 1
    if following < len(data.phases):
        state.phase = data.phases[following]
    else:
        _end_side_turn(referee)


def _end_side_turn(referee: Referee) -> None:
    state, scenario = referee.state, referee.state.scenario
    logistics.isolate(referee)
    for unit in state.forces[state.phasing]:
        state.spent[unit] = 0
    state.tallies, state.breakthroughs = {}, ()
    if state.phasing + 1 == len(scenario.sides):
        end_game_turn(referee)
        if state.verdict:
            return
        _next_turn(referee)
    state.phasing = (state.phasing + 1) % len(scenario.sides)
    state.phase = scenario.rules.data.phases[0]


def _next_turn(referee: Referee) -> None:
    state, scenario = referee.state, referee.state.scenario
    state.turn += 1
    notes = [change.note for change in scenario.changes if change.first == state.turn and change.note]
    referee.announce({"event": "turn", "turn": state.turn, "notes": notes})
    terrain = scenario.terrain_on(state.turn)
    if terrain is not state.terrain:
        state.terrain = terrain
        state.forget()
