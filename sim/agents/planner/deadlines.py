"""Whether a side that is behind has time to take the objectives that it needs."""

from collections.abc import Sequence
from functools import partial
from math import inf
from typing import NamedTuple

import numpy as np

from sim.agents.planner.armies import WORTH_WAITING, Armies
from sim.agents.planner.countings import hexes_counted, own_terms, shortfall
from sim.agents.planner.distances import turns_from, turns_to_places
from sim.agents.planner.gaits import march_ticks
from sim.agents.planner.kernels.layout import FAR, Floats
from sim.agents.planner.victory import aims_of, rival_of
from sim.engine import TERRAIN, Position, levels, scores
from sim.scenario.scenario import NOBODY

_LAST_CHANCES = 3  # turns
BESIDE = 0.4  # turns: the last hex is taken by attacking it
_HASTE = 2  # times a unit's pace, for advances and further marches
_EXACTLY = 1e-6  # points: it is enough to reach those of a sudden victory


class Needs(NamedTuple):
    """A side's lead, and what taking each of some cells would add to it."""

    lead: float
    swings: Sequence[tuple[float, int]]

    def nearest(self, turns: Floats, most: float = FAR - 1) -> tuple[list[float], bool]:
        """The turns to each cell that it needs, the nearest first and within `most`; and whether they do."""
        lead, marches = self.lead, []
        for march, swing in sorted([(turns.item(cell), swing) for swing, cell in self.swings]):
            if march > most:
                break
            marches.append(march)
            if (lead := lead + swing) > 0:
                return marches, True
        return marches, False


def needs_of(state: Position, side: int, lead: float, wanted: Sequence[tuple[float, int]]) -> Needs:
    """`wanted` are the points and cells that it lacks. One of the leading rival's counts twice.

    Where no lead in points is to be had, it needs the hexes or the points that would win outright.
    """
    own = own_terms(state, side)
    if (
        len(own) == 1
        and own[0].enough < inf
        and own[0].counted.hexes is not None
        and not aims_of(state, side).paid.any()
    ):
        missing = shortfall(state, own[0])
        return Needs(0.5 - missing, [(1.0, cell) for _, cell in wanted if hexes_counted(state, own[0])[cell]])
    rival, control = rival_of(state, side), state.control
    swings = [(each * (1 + (control[cell] == rival)), cell) for each, cell in wanted]
    if side in (sudden := state.scenario.victory.sudden) and lead + sum([each for each, _ in swings]) <= 0:
        return Needs(float(scores(state)[side] - sudden[side]) + _EXACTLY, wanted)
    return Needs(lead, swings)


def could_win_by_ground(
    armies: Armies, lead: float, wanted: Sequence[tuple[float, int]], is_late: bool
) -> bool:
    """Whether the `wanted` points and cells might be enough. When it `is_late`, only those in reach count."""
    state, side = armies.state, armies.side
    if not wanted or state.scenario.victory.sudden:
        return bool(wanted)
    aims, control = aims_of(state, side), state.control
    unheld, lead = aims.unheld, lead + aims.losses * _starving_strength(armies)
    swings = [(unheld.item(0, cell) if control[cell] == NOBODY else 2 * each, cell) for each, cell in wanted]
    if lead + sum([swing for swing, _ in swings]) <= 0:
        return False
    if not (is_late and armies.friends) or _has_transport(state):
        return True
    fastest = max(armies.friends, key=partial(march_ticks, state))
    turns = turns_from(state, [state.at[unit] for unit in armies.friends], fastest)
    return Needs(lead, swings).nearest(turns, _HASTE * (state.scenario.turns - state.turn + 1))[1]


def _starving_strength(armies: Armies) -> float:
    """Of the enemies that isolation will kill, if they stay cut off."""
    state, supply = armies.state, armies.state.scenario.rules.data.supply
    sides = {state.profile[unit].side for unit in armies.enemies} if supply and supply.isolation else ()
    starving = [unit for side in sides for unit, level in levels(state, side).items() if level == "none"]
    return sum(map(armies.strength, starving))


def _has_transport(state: Position) -> bool:
    data = state.scenario.rules.data
    return bool(data.cargo or any(move.ride for move in data.special_move))


def is_short_of_time(armies: Armies, needs: Needs, turns_left: int) -> bool:
    """Whether it has less to spare, for battles and detours, than its whole march takes.

    That is counted from where it started, so that marching on does not make it think better of marching.
    """
    if turns_left < _LAST_CHANCES:
        return True
    state, usual = armies.state, armies.usual
    key = "turns from the start", state.neutral, state.profile[usual], march_ticks(state, usual)
    now = turns_from(state, [state.at[unit] for unit in armies.friends], usual)
    left, whole = (
        max(needs.nearest(turns)[0], default=0)
        for turns in (now, state.cached(TERRAIN, key, _turns_from_the_start, armies))
    )
    return turns_left < left + whole + 1


def _turns_from_the_start(armies: Armies) -> Floats:
    scenario = armies.state.scenario
    entries = zip(scenario.units, scenario.deployments, strict=True)
    cells = [cell for unit, entry in entries if unit.side == armies.side for cell in entry.cells[:1]]
    return turns_from(armies.state, cells, armies.usual)


def is_help_coming(armies: Armies, needs: Needs) -> bool:
    """Whether enough reinforcements could ride, or march to a needed cell with a turn in hand."""
    state, scenario = armies.state, armies.state.scenario
    if _has_transport(state) or not needs.swings:
        return True
    cells, timely = np.array([cell for _, cell in needs.swings]), 0.0
    for unit in armies.reinforcements:
        entry = scenario.deployments[unit]
        turns = turns_to_places(state, cells, unit)[list(entry.cells)].min() if entry.cells else 0
        timely += armies.strength(unit) * (
            turns < scenario.turns - max(entry.arrives or 0, state.turn) + BESIDE
        )
    return timely >= WORTH_WAITING * armies.might
