"""Decisions made before moving: where reinforcements enter, what is built, and whom to declare war on."""

import numpy as np

from sim.agents.greedy.forecast import Floats
from sim.agents.greedy.outlook import FAR, Outlook, turns_from
from sim.game.actions import END_PHASE, Action, Build, DeclareWar
from sim.game.production import build_options
from sim.game.reinforcement import placements
from sim.position.state import State

_WORTH_A_WAR = 0.25  # typical units


def placement(outlook: Outlook) -> Action:
    """As near the enemy as may be without being in its reach, and by preference in an empty prize."""
    state, options = outlook.state, placements(outlook.state)
    if len({option.hex for option in options if option.unit == options[0].unit}) <= 1:
        return options[0] if options else END_PHASE
    options = [option for option in options if option.unit == options[0].unit]
    cells = [state.scenario.board.cell(option.hex) for option in options]
    empty = np.array([state.load[cell] == 0 for cell in cells])
    value = outlook.prize[cells] * outlook.raid[cells] * empty / outlook.typical
    return options[int((value - np.abs(outlook.enemy_turns[cells] - 0.5)).argmax())]


def build(state: State) -> Action:
    """Each idle holding builds the strongest type that it can."""
    types, board = state.scenario.rules.data.types, state.scenario.board
    options = [
        o for o in build_options(state) if isinstance(o, Build) and board.cell(o.hex) not in state.building
    ]
    return max(options, key=lambda option: types[option.type].strength) if options else END_PHASE


def war(outlook: Outlook) -> Action | None:
    """Declare war on a neighbouring neutral that holds prizes, or that bars a much shorter way to some."""
    state = outlook.state
    if not (state.neutral and outlook.friends):
        return None
    now = _prospects(outlook, state)[0]
    for region in sorted(state.neutral):
        supposed = state.copy()
        supposed.neutral -= {region}
        then, turns = _prospects(outlook, supposed)
        inside = state.terrain.grid.by_cell(state.scenario.board.regions[region])
        if turns[inside].min(initial=FAR) <= 1 and then - now > _WORTH_A_WAR * outlook.typical:
            return DeclareWar(region)
    return None


def _prospects(outlook: Outlook, state: State) -> tuple[float, Floats]:
    """The prizes that are not ours, each discounted by its distance; and the turns to each cell."""
    places, unit = [state.at[unit] for unit in outlook.friends], outlook.commonest(outlook.friends)
    turns = turns_from(state, places, unit)
    wanted = outlook.prize * (state.controllers() != outlook.side) * (turns <= outlook.turns_left + 1)
    return float(wanted @ np.exp2(-outlook.weights.patience * turns)), turns
