"""Units that attack from the sea or the air, and must take their target."""

from sim.engine.arrival import why_not_stop
from sim.engine.combat.attackers import assault_target, attack_refusals
from sim.engine.procedures.changes import eliminate, relocate
from sim.engine.procedures.decisions import Handler
from sim.engine.procedures.referee import Referee
from sim.engine.state.columns import NONE
from sim.engine.state.position import Position
from sim.engine.state.tasks import Due, Task


def land(referee: Referee, unit: int, cell: int) -> bool:
    """Let an assaulting unit hold its target, if it may."""
    state = referee.state
    if why_not_stop(state, unit, cell, "land"):
        return False
    relocate(referee, unit, list(dict.fromkeys([state.at[unit], cell])), "advance", taking=[cell])
    return True


def open_shores(state: Position, unit: int) -> list[int]:
    """The undefended hexes that a unit set up to assault from next door may take."""
    profile, here = state.profile[unit], state.at[unit]
    if profile.assault != "adjacent" or state.aim[unit] != NONE or state.has_fought[unit]:
        return []
    return [
        cell
        for _, cell in state.terrain.neighbours(here)
        if not (why_not_stop(state, unit, cell, "land") or attack_refusals(state, profile, here, cell))
    ]


class Landings(Handler, due=Due.LANDINGS):
    """Assaulting units take an emptied hex before others may advance into it."""

    def lapse(self, referee: Referee, task: Task) -> None:
        for unit in referee.state.on_map(task.units):
            land(referee, unit, task.cell)


def end_assaults(referee: Referee) -> None:
    """When combat ends, an assaulting unit holds its target or is lost."""
    state = referee.state
    for unit in state.forces[state.phasing]:
        if state.profile[unit].assault:
            target = assault_target(state, unit)
            if target == NONE or not land(referee, unit, target):
                eliminate(referee, unit, "its assault did not take the hex")
