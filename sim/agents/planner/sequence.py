"""What the rest of a turn allows, read from the phases' records."""

from sim.engine import NONE, Position, facts_of
from sim.rules.phases import PhaseRule


def next_fight(state: Position) -> PhaseRule | None:
    """This phase or a later one of this turn, if battles will be fought in it."""
    rules = state.scenario.rules
    if rules.data.table is None:
        return None
    for phase in rules.phases[state.phase_number :]:
        is_played = phase is state.phase or (
            not phase.exploits
            and (not phase.row.tests or phase.row.applies(facts_of(state, NONE, side=state.phasing)))
        )
        if phase.fights and is_played:
            return phase
    return None


def fights_before_moving(state: Position) -> bool:
    """Whether some units must be beside the enemy as a turn begins, if they are to attack in it."""
    for phase in state.scenario.rules.phases:
        if phase.fights:
            return True
        if phase.marches and not phase.row.units:
            break
    return False
