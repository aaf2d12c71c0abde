"""Victory terms that trace a line of their own, which the kernels follow in a game that has no supply."""

import numpy as np

from sim.agents.planner.kernels.layout import ENDS, LEG, OURS, STARTS, THEIRS, Lines, Records
from sim.agents.planner.rations import scoring_lines
from sim.agents.planner.supply import leg_record, minds_control
from sim.engine import Position, hexes_where

_OF_SUPPLY = "zones_close_supply", "supply_repeats", "sources_exempt", "sources_fall", "starving", "fatal"


def put_lines_for_supply(state: Position, rules: Records, units: Records) -> None:
    """In a draft's records. No unit suffers for want of such a line."""
    lines = scoring_lines(state).values()
    for name in _OF_SUPPLY:
        rules[name] = 0
    rules["zones_end_supply"], units["needs_supply"] = True, 0
    rules["supply_cancels"] = any(line.friends_cancel for line in lines)
    rules["trails"] = any(minds_control(line.avoid) for line in lines)


def communications(state: Position, side: int, enemy: int | None) -> Lines:
    lines, size, roles = scoring_lines(state), len(state.control), {side: OURS, enemy: THEIRS}
    sides = [each for each in lines if each in roles]
    legs, steps, ends = np.zeros(len(sides), LEG), np.zeros((len(sides), size), np.uint8), []
    for number, each in enumerate(sides):
        line, words = lines[each], state.scenario.profiles.side_words[each]
        legs[number] = (*leg_record(roles[each], line.hexes, line.avoid), False, False)
        steps[number] = state.terrain.open_steps(line.bans, words, line.steps) * (line.hexes != 0)
        is_end = hexes_where(state, each, line.to or [], words)
        ends += [(roles[each], cell) for cell in is_end.nonzero()[0].tolist()]
    anywhere = np.full((len(sides), 2, size), STARTS | ENDS, np.uint8)
    return Lines(legs, steps, anywhere, np.array(ends, np.int32).reshape(-1, 2))
