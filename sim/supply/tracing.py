"""Flowing supply out from its sources, leg by leg."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

from sim.board.board import Layer
from sim.paths import BLOCKED, DEAD_END, StepSet
from sim.position.lines import line_words, mark_ends, trail
from sim.position.overlays import Flags, flagged, hexes_where, line_flags, of_others
from sim.position.state import State
from sim.rules.procedures import Leg, Supply, SupplySource

Level = Literal["full", "limited", "none"]
Ignoring = Literal["nothing", "enemy", "terrain"]
"""To find what cuts a line, trace it again without the enemy, and then without the bans too."""
_ZONE_FLAGS = {"none": 0, "dead-end": DEAD_END, "closed": BLOCKED}


class Flow(NamedTuple):
    """One run of one leg."""

    leg: Leg
    steps: StepSet
    seeds: Layer
    flags: Flags
    supplied: Layer


@dataclass(frozen=True)
class Trace:
    state: State
    sources: Layer
    flows: Sequence[Flow]
    supplied: Layer

    def line(self, cell: int) -> list[tuple[Leg, list[int]]]:
        """The legs that bring supply to a supplied cell, from the source."""
        legs, flows = [], self.flows
        while not self.sources[cell]:
            number = next(number for number, flow in enumerate(flows) if flow.supplied[cell])
            leg, steps, seeds, flags, _ = flows[number]
            cells = trail(self.state.terrain, steps, steps.hops(seeds, flags, leg.hexes), flags, cell)
            legs.append((leg, cells))
            cell, flows = cells[0], flows[:number]
        return legs[::-1]

    def cells(self, cell: int) -> list[int]:
        """The line's cells, from a supplied cell to its source."""
        return [cell, *(before for _, cells in reversed(self.line(cell)) for before in reversed(cells[:-1]))]


def supply_rules(state: State) -> Supply:
    rules = state.scenario.rules.data.supply
    assert rules
    return rules


def row_sources(state: State, side: int, row: SupplySource, ignoring: Ignoring = "nothing") -> Layer | None:
    """The hexes that a source row gives a side; None if it can never give any."""
    terrain = state.terrain
    hexes = terrain.where(row, state.scenario.profiles.side_words[side])
    if not terrain.compiled(("any", id(hexes)), hexes.any):
        return None
    if row.held_at_start:
        hexes = hexes & (state.first_control == side)
    return hexes & (state.controllers() == side) if ignoring == "nothing" else hexes


def sources(state: State, side: int, limited_too: bool, ignoring: Ignoring = "nothing") -> Layer:
    listed = state.scenario.sources[side]
    assert listed
    found = listed.unlimited | listed.limited if limited_too else listed.unlimited.copy()
    if ignoring == "nothing":
        found &= ~of_others(state.controllers(), side)
    for row in supply_rules(state).sources:
        if (limited_too or row.level == "unlimited") and (
            hexes := row_sources(state, side, row, ignoring)
        ) is not None:
            found |= hexes
    return found


def leg_flags(state: State, side: int, leg: Leg, ignoring: Ignoring) -> Flags:
    """Where a leg may not go, or not go on; its own `through` aside."""
    zones, words = state.scenario.rules.data.zones, line_words(state, side, leg)
    if ignoring != "nothing":
        flags = np.zeros(len(state.control), np.uint8)
    elif zones:
        flags = line_flags(
            state, side, leg.avoid, _ZONE_FLAGS[zones.supply.effect], zones.supply.friends_cancel
        )
    else:
        flags = line_flags(state, side, leg.avoid, 0, friends_cancel=False)
    for row in supply_rules(state).dead_ends if ignoring != "terrain" else ():
        flags |= flagged(hexes_where(state, side, row, words), DEAD_END)
    return flags


def trace(
    state: State, side: int, origins: Layer, ignoring: Ignoring = "nothing", lost: Sequence[int] = ()
) -> Trace:
    """Supply from `origins`, supposing the `lost` cells closed to it."""
    rules = supply_rules(state)
    flows: list[Flow] = []
    if lost:
        origins = origins.copy()
        origins[list(lost)] = False
    supplied = origins
    legs = [leg for leg in rules.legs if _can_start(state, side, leg)]
    idle = 0  # how many legs in a row are known to have nothing to add
    while idle < len(legs) and (rules.repeat or len(flows) < len(legs)):
        flow = _flow(state, side, legs[len(flows) % len(legs)], origins, supplied, ignoring, lost)
        flows.append(flow)
        idle = 1 if rules.repeat and len(legs) > 1 and (flow.supplied > supplied).any() else idle + 1
        supplied = supplied | flow.supplied
    return Trace(state, origins, flows, supplied)


def _can_start(state: State, side: int, leg: Leg) -> bool:
    terrain, words = state.terrain, line_words(state, side, leg)
    return terrain.compiled(
        ("can start", id(leg), side),
        lambda: any(terrain.where(leg.start, words, held).any() for held in (True, False)),
    )


def _flow(
    state: State,
    side: int,
    leg: Leg,
    origins: Layer,
    supplied: Layer,
    ignoring: Ignoring,
    lost: Sequence[int],
) -> Flow:
    words, flags = line_words(state, side, leg), leg_flags(state, side, leg, ignoring)
    if lost:
        flags[list(lost)] |= BLOCKED
    seeds = supplied & (flags == 0)
    if supply_rules(state).sources_exempt:
        seeds |= origins & (flags & BLOCKED == 0)
    if leg.start:
        seeds &= hexes_where(state, side, leg.start, words)
    mark_ends(state, side, leg, words, flags)
    steps = state.terrain.step_set(None if ignoring == "terrain" else "supply", words, leg.steps)
    reached = steps.spread(seeds, flags, leg.hexes)
    if leg.end:
        reached &= hexes_where(state, side, leg.end, words)
    return Flow(leg, steps, seeds, flags, reached)


def supplied_cells(state: State, side: int, limited_too: bool = True) -> Layer:
    """`[cell]`: where a unit of the side would have supply. Do not modify it."""
    if state.scenario.sources[side] is None:
        return state.terrain.present
    return trace(state, side, sources(state, side, limited_too)).supplied


def levels(state: State, side: int) -> dict[int, Level]:
    """The supply of each of a side's units that needs any, traced now."""
    units = [unit for unit in state.forces[side] if state.profile[unit].needs_supply]
    if state.scenario.sources[side] is None or not units:
        return dict.fromkeys(units, "full")
    cells = [state.at[unit] for unit in units]
    unlimited = sources(state, side, limited_too=False)
    full = some = trace(state, side, unlimited).supplied[cells].tolist()
    if not all(full) and ((any_source := sources(state, side, limited_too=True)) > unlimited).any():
        some = trace(state, side, any_source).supplied[cells].tolist()
    return {
        unit: "full" if is_full else "limited" if has_some else "none"
        for unit, is_full, has_some in zip(units, full, some, strict=True)
    }
