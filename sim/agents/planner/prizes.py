"""The reasons for wanting a hex, besides its points. Each is a layer, by cell."""

import numpy as np

from sim.agents.planner.armies import Armies
from sim.agents.planner.counters import usual_counter
from sim.agents.planner.countings import countings, hexes_counted, shortfall
from sim.agents.planner.kernels.layout import Floats
from sim.agents.planner.terms import has_battles, step_cover
from sim.agents.planner.victory import aims_of
from sim.engine import Position, emptied, scores, sight_of, sources, step_kind
from sim.rules.matching import reads_control
from sim.rules.procedures import Supply
from sim.rules.rules import tests_in
from sim.scenario.scenario import NOBODY

_RUMOUR = 0.15  # of a prize that may be there
_MOST_SOURCES = 12  # a side with more is not hurt by losing one
_ENEMY_SOURCE = 0.7
_ENEMY_ENTRY = 0.75  # it is worth walking into, but seldom worth storming
_MOST_ENTRIES = 2  # a unit with more cannot be kept off the map


def rumours(armies: Armies, find: float) -> Floats | float:
    """Points for well-spaced hexes that are unexplored, where a feature would score, or an enemy be a `find`.

    With all explored, the enemy is sought where none of our units has been.
    """
    state, points = armies.state, float(max([find, *armies.state.scenario.victory.each.values()]))
    if not (state.knowledge and points and armies.friends):
        return 0.0
    grid, unknown = state.terrain.grid, state.terrain.present & ~state.knowledge[armies.side].explored
    if find and not unknown.any():
        unknown = state.terrain.present & ~sight_of(state, armies.side) & (state.controllers() != armies.side)
    sight = max(state.units[unit].kind.sight for unit in armies.friends)
    lattice = (grid.axial % max(sight + 1, 2) == 0).all(axis=1)
    marks = unknown & lattice if (unknown & lattice).any() else unknown
    return np.where(marks, _RUMOUR * points, 0.0)


def decisive_points(state: Position, own: int) -> Floats:
    """A hex that would give a side enough points, or enough hexes, to win outright is worth them all."""
    found, points = np.zeros(len(state.control)), scores(state)
    whole = aims_of(state, own).paid.sum()
    for side, needed in state.scenario.victory.sudden.items():
        aims = aims_of(state, side)
        for cell in aims.paid.nonzero()[0].tolist():
            worth, is_held = aims.unheld.item(0, cell), state.control[cell] == side
            is_in_play = side == own or state.control[cell] != NOBODY  # or it need not be ours
            if is_in_play and points[side] + worth * (not is_held) >= needed > points[side] - worth * is_held:
                found[cell] = whole
    for term in countings(state):
        if term.is_sudden and term.points > 0 and term.counted.hexes is not None:
            is_held, short = state.controllers() == term.side, shortfall(state, term)
            is_in_play = (state.controllers() != NOBODY) | (term.side == own)
            hexes = hexes_counted(state, term) & is_in_play & (short + is_held == 1)
            found[hexes] = np.maximum(found[hexes], term.whole)
    return found


def strongpoints(state: Position, side: int) -> Floats:
    """For an objective, from 0 to 1 as its ground makes a garrison harder to dislodge."""
    lasting = np.zeros(len(state.control))
    ours, theirs = (usual_counter(state, each % len(state.forces)) for each in (side, side + 1))
    if ours and theirs and has_battles(state.scenario.rules):
        profiles = state.scenario.profiles.of(theirs), state.scenario.profiles.of(ours)
        for cell in aims_of(state, side).points(1).nonzero()[0].tolist():
            steps = [step_kind(state, origin, cell) for _, origin in state.terrain.neighbours(cell)]
            cover = min((step_cover(state, *profiles, step) for step in steps), default=1.0)
            lasting[cell] = max(1 - 1 / cover, 0.0)
    return lasting


def source_shares(state: Position, own: int) -> Floats:
    """What losing each of its own sources would cost a side, up to 1; and a part for an enemy's only one.

    To take one of several starves nobody, and an army that runs after them loses its own lines.
    But where there are no battles, nothing else can hurt the enemy, and all its sources count.
    """
    shares, fights = np.zeros(len(state.control)), has_battles(state.scenario.rules)
    for side, listed in enumerate(state.scenario.sources):
        cells = np.flatnonzero(sources(emptied(state, side), side, False, "enemy")) if listed else ()
        if 0 < len(cells) <= (1 if side != own and fights else _MOST_SOURCES):
            shares[cells] += (1 if side == own else _ENEMY_SOURCE) / len(cells) ** 2
    return shares


def unowned_homes(state: Position, side: int) -> list[int]:
    """A side's listed sources and entry hexes, if they began as nobody's and taking them gains nothing."""
    scenario, listed = state.scenario, state.scenario.sources[side]
    if (supply := scenario.rules.data.supply) and _needs_control(supply):
        return []
    is_home = listed.unlimited | listed.limited if listed else np.zeros(len(state.control), bool)
    for counter, entry in zip(scenario.units, scenario.deployments, strict=True):
        if counter.side == side and entry.arrives and len(entry.cells) <= _MOST_ENTRIES:
            is_home[list(entry.cells)] = True
    is_home &= (state.first_control == NOBODY) & (aims_of(state, side).points(1) == 0)
    cells: list[int] = is_home.nonzero()[0].tolist()
    return cells


def _needs_control(supply: Supply) -> bool:
    return reads_control([*tests_in(supply)]) or any("uncontrolled" in leg.avoid for leg in supply.legs)


def entry_strengths(state: Position, own: int) -> Floats:
    """The strength that is due to enter at a hex after a side's turn: its own, and a part of others'."""
    found = np.zeros(len(state.control))
    for counter, entry in zip(state.scenario.units, state.scenario.deployments, strict=True):
        is_to_come = (state.turn, own) < (entry.arrives or 0, counter.side)
        if is_to_come and len(entry.cells) <= _MOST_ENTRIES and (entry.arrives or 0) <= state.scenario.turns:
            share = (1 if counter.side == own else _ENEMY_ENTRY) / max(len(entry.cells), 1) ** 2
            found[list(entry.cells)] += share * float(counter.strength)
    return found
