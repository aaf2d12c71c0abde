"""The hexes that open the way to an objective: an enemy stack that bars it, or a supply head on its shore."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from sim.agents.planner.distances import turns_to_places
from sim.agents.planner.gaits import march_class, pace_of
from sim.agents.planner.hazards import starves
from sim.agents.planner.kernels.layout import FAR
from sim.agents.planner.rides import landing_moves
from sim.agents.planner.stakes import Stakes
from sim.agents.planner.supply import supply_heads
from sim.board.board import Layer
from sim.engine import ANYTHING, TERRAIN, Ints, Position, enemy_zones, flagged, may_pass, of_others
from sim.paths import CLOSED, DEAD_END, UNREACHED
from sim.paths.field import CostField
from sim.scenario.units import Profile

_MOST_SHUT = 12  # objectives, the greatest; each takes a search of the map
_AS_NEAR = 0.5  # turns, by which a way may be longer than the shortest


def gates(stakes: Stakes) -> dict[int, float]:
    """Each is worth the prizes behind it, to a side that needs more points and has time to go through."""
    if not (stakes.turns_left and stakes.friends and stakes.enemies and stakes.is_behind):
        return {}
    opened = stakes.state.cached(ANYTHING, ("gates", stakes.side), _opened, stakes)
    return {gate: sum(map(stakes.prize.item, cells)) for gate, cells in opened.items()}


def _opened(stakes: Stakes) -> dict[int, list[int]]:
    """By gate, the objectives behind it that no unit could walk to as things stand."""
    state, found = stakes.state, defaultdict(list)
    is_held = of_others(state.holding_sides(), stakes.side)
    places = np.array([state.at[unit] for unit in stakes.friends], np.int32)
    ticks = _field(stakes, is_held).ticks_from(places, flagged(is_held, DEAD_END))
    if shut := [cell for _, cell in stakes.wanted if ticks.item(cell) == UNREACHED][-_MOST_SHUT:]:
        stacks = (is_held & (ticks != UNREACHED)).nonzero()[0]
        for gate, cell in (*_stacks_before(stakes, shut, stacks, ticks), *_heads_for(stakes, shut)):
            found[gate].append(cell)
    return found


def _field(stakes: Stakes, is_held: Layer) -> CostField:
    """For a column, without the steps that zones forbid. An army counts on its battles to open those."""
    state, zones = stakes.state, stakes.state.scenario.rules.data.zones
    field = state.terrain.cost_field(march_class(state, stakes.usual))
    if not (stakes.is_column and zones and (zones.movement.lock or not zones.movement.zone_to_zone)):
        return field
    grid, is_zoned = state.terrain.grid, enemy_zones(state, stakes.side)
    is_shut = (is_zoned | zones.movement.lock) & ~is_held
    leads_there = np.stack([grid.from_neighbour(is_shut, way) for way in range(grid.directions)], axis=1)
    return CostField(grid, np.where(is_zoned[:, None] & leads_there, np.uint16(CLOSED), field.costs))


def _stacks_before(stakes: Stakes, shut: list[int], stacks: Ints, ticks: Ints) -> Iterator[tuple[int, int]]:
    """Those of some `stacks` that are on a short way to each objective. `ticks` are from our units."""
    state, usual = stakes.state, stakes.usual
    for cell in shut if len(stacks) else ():
        onward = turns_to_places(state, np.array([cell]), usual)[stacks]
        turns = ticks[stacks] / pace_of(state, usual) + onward
        is_gate = (turns <= turns.min() + _AS_NEAR) & (onward <= stakes.turns_left)
        yield from ((gate, cell) for gate in stacks[is_gate].tolist())


def _heads_for(stakes: Stakes, shut: list[int]) -> Iterator[tuple[int, int]]:
    """Where starving kills, those to land at for each objective in a land where we have no unit or head."""
    state, usual, profile = stakes.state, stakes.usual, stakes.state.profile[stakes.usual]
    heads, beaches = state.cached(TERRAIN, ("supply heads", profile), _heads, state, profile)
    homes = [state.at[unit] for unit in stakes.friends]
    homes += [cell for cell in heads if state.control[cell] == stakes.side]
    beaches = [cell for cell in beaches if not stakes.aims.held[cell]]
    for cell in shut if beaches else ():
        turns = turns_to_places(state, np.array([cell]), usual)
        if cell not in heads and turns[homes].min() >= FAR:
            yield from ((head, cell) for head in beaches if turns[head] <= stakes.turns_left)


def _heads(state: Position, profile: Profile) -> tuple[list[int], list[int]]:
    """All of them, and those at which such a unit could land."""
    if not (starves(state.scenario) and state.scenario.sources[profile.side] is not None):
        return [], []
    heads = supply_heads(state, profile.side).nonzero()[0].tolist()
    moves = [move for move in landing_moves(state, profile.side) if may_pass(move.when, profile)]
    ends = [state.terrain.where(move.end, profile.words) for move in moves]
    return heads, [cell for cell in heads if any(is_end[cell] for is_end in ends)]
