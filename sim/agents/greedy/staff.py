"""Decisions made before moving: where reinforcements enter, what is built, and whom to declare war on."""

import numpy as np

from sim.agents.greedy.forecast import Floats
from sim.agents.greedy.outlook import FAR, Outlook, turns_from
from sim.engine import Position, legal, suppose, work_in_hand
from sim.game.actions import END_PHASE, Action, Build, DeclareWar, Place
from sim.game.spelling import actions_of

_WORTH_A_WAR = 0.25  # typical units


def placement(outlook: Outlook) -> Action:
    """As near the enemy as may be without being in its reach, and by preference in an empty prize."""
    state = outlook.state
    options = [o for o in actions_of(state, legal(state)) if isinstance(o, Place)]
    if len({option.hex for option in options if option.unit == options[0].unit}) <= 1:
        return options[0] if options else END_PHASE
    options = [option for option in options if option.unit == options[0].unit]
    cells = [state.scenario.board.cell(option.hex) for option in options]
    empty = np.array([state.load[cell] == 0 for cell in cells])
    value = outlook.prize[cells] * outlook.raid[cells] * empty / outlook.typical
    return options[int((value - np.abs(outlook.enemy_turns[cells] - 0.5)).argmax())]


def build(state: Position) -> Action:
    """Each idle holding builds the strongest type that it can."""
    types, board = state.scenario.rules.data.types, state.scenario.board
    options = [
        o
        for o in actions_of(state, legal(state))
        if isinstance(o, Build) and board.cell(o.hex) not in work_in_hand(state)
    ]
    return max(options, key=lambda option: types[option.type].strength) if options else END_PHASE


def war(outlook: Outlook) -> Action | None:
    """Declare war on a neighbouring neutral that holds prizes, or that bars a much shorter way to some."""
    state = outlook.state
    if not (state.neutral and outlook.friends):
        return None
    now = _prospects(outlook, state)[0]
    for region in sorted(state.neutral):
        then, turns = _prospects(outlook, suppose(state, at_war=[region]))
        inside = state.terrain.grid.by_cell(state.scenario.board.regions[region])
        if turns[inside].min(initial=FAR) <= 1 and then - now > _WORTH_A_WAR * outlook.typical:
            return DeclareWar(region)
    return None


def _prospects(outlook: Outlook, state: Position) -> tuple[float, Floats]:
    """The prizes that are not ours, each discounted by its distance; and the turns to each cell."""
    places, unit = [state.at[unit] for unit in outlook.friends], outlook.commonest(outlook.friends)
    turns = turns_from(state, places, unit)
    wanted = outlook.prize * (state.controllers() != outlook.side) * (turns <= outlook.turns_left + 1)
    return float(wanted @ np.exp2(-outlook.weights.patience * turns)), turns
