"""Flowing supply out from its sources, leg by leg."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from sim.board.board import Layer
from sim.engine.overlays.flags import Flags
from sim.engine.overlays.lines import as_flags, line_obstacles
from sim.engine.state.aspects import ANYTHING, TERRAIN
from sim.engine.state.position import Position
from sim.engine.supply.network import LegPlan, network, supply_rules
from sim.engine.supply.relay import relayed
from sim.paths import BLOCKED, DEAD_END, CostField, StepSet
from sim.paths.cellsets import CellSet, no_cells, owned_by, owned_by_others, pack, unpack
from sim.paths.codes import CLOSED, UNREACHED
from sim.rules.facts import Level
from sim.rules.procedures import Leg, SupplySource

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
    affordable: StepSet  # of `steps`, those that a limit in MP leaves


@dataclass(frozen=True)
class Trace:
    state: Position
    sources: Layer
    flows: Sequence[Flow]
    supplied: Layer

    def line(self, cell: int) -> list[tuple[Leg, list[int]]]:
        """The legs that bring supply to a supplied cell, from the source."""
        legs, flows = [], self.flows
        while not self.sources[cell]:
            number = next(number for number, flow in enumerate(flows) if flow.supplied[cell])
            leg, _, seeds, flags, _, steps = flows[number]
            cells = steps.trail(seeds, flags, leg.hexes, cell)
            legs.append((leg, cells))
            cell, flows = cells[0], flows[:number]
        return legs[::-1]

    def cells(self, cell: int) -> list[int]:
        """The line's cells, from a supplied cell to its source."""
        return [cell, *(before for _, cells in reversed(self.line(cell)) for before in reversed(cells[:-1]))]


class _Run(NamedTuple):
    """A `Flow`, in sets."""

    leg: Leg
    steps: StepSet
    seeds: CellSet
    blocked: CellSet
    dead_ends: CellSet
    supplied: CellSet
    affordable: StepSet


def supplied_set(state: Position, side: int, limited_too: bool = True) -> CellSet:
    """Where a unit of the side would have supply."""
    if state.scenario.sources[side] is None:
        return pack(state.terrain.present)
    if (cells := relayed(state, side, limited_too)) is not None:
        return cells
    return _run_legs(state, side, _source_set(state, side, limited_too, "nothing"), "nothing", None)[0]


def levels(state: Position, side: int) -> dict[int, Level]:
    """The supply of each of a side's units that needs any, traced now."""
    units = [unit for unit in state.forces[side] if state.profile[unit].needs_supply]
    found: dict[int, Level] = dict.fromkeys(units, "full")
    if state.scenario.sources[side] is None or not units:
        return found
    size, at = len(state.control), state.at
    full = unpack(supplied_set(state, side, limited_too=False), size).data
    if lacking := [unit for unit in units if not full[at[unit]]]:
        some = unpack(supplied_set(state, side), size).data if network(state, side).has_limited else full
        for unit in lacking:
            found[unit] = "limited" if some[at[unit]] else "none"
    return found


def sources(state: Position, side: int, limited_too: bool, ignoring: Ignoring = "nothing") -> Layer:
    return unpack(_source_set(state, side, limited_too, ignoring), len(state.control))


def row_sources(state: Position, side: int, row: SupplySource) -> Layer | None:
    """The hexes that a source row gives a side; None if it can never give any."""
    for source, cells in network(state, side).source_rows:
        if source is row:
            return unpack(cells & owned_by(state.control, side), len(state.control))
    return None


def trace(
    state: Position, side: int, origins: Layer, ignoring: Ignoring = "nothing", lost: Sequence[int] = ()
) -> Trace:
    """Supply from `origins`, supposing the `lost` cells closed to it, with all that explains it."""
    size, closed = len(origins), np.zeros_like(origins)
    closed[list(lost)] = True
    origins = origins & ~closed
    supplied, runs = _run_legs(state, side, pack(origins), ignoring, pack(closed))
    flows = [
        Flow(
            leg,
            steps,
            unpack(seeds, size),
            as_flags(size, blocked, dead_ends),
            unpack(reached, size),
            affordable,
        )
        for leg, steps, seeds, blocked, dead_ends, reached, affordable in runs
    ]
    return Trace(state, origins, flows, unpack(supplied, size))


def _source_set(state: Position, side: int, limited_too: bool, ignoring: Ignoring) -> CellSet:
    lines = network(state, side)
    found = lines.listed if limited_too else lines.unlimited
    if ignoring == "nothing" and supply_rules(state).lost_with_control:
        found = found & ~owned_by_others(state.control, side)
    for row, cells in lines.source_rows:
        if limited_too or row.level == "unlimited":
            found = found | (cells & owned_by(state.control, side) if ignoring == "nothing" else cells)
    return found


def _run_legs(
    state: Position, side: int, origins: CellSet, ignoring: Ignoring, lost: CellSet | None
) -> tuple[CellSet, list[_Run]]:
    legs, supplied = network(state, side).legs, origins
    repeat = supply_rules(state).repeat
    runs: list[_Run] = []
    idle = 0  # how many legs in a row are known to have nothing to add
    while idle < len(legs):
        run = _run_leg(state, side, legs[len(runs) % len(legs)], origins, supplied, ignoring, lost)
        runs.append(run)
        if repeat and (run.supplied & ~supplied).any():
            idle = (
                0 if run.leg.start_at else 1
            )  # only a leg from units may follow itself, to the next of them
        else:
            idle += 1
        supplied = supplied | run.supplied
    return supplied, runs


def _run_leg(
    state: Position,
    side: int,
    plan: LegPlan,
    origins: CellSet,
    supplied: CellSet,
    ignoring: Ignoring,
    lost: CellSet | None,
) -> _Run:
    leg, steps = plan.leg, plan.steps
    key = ("leg obstacles", side, plan, ignoring)  # a search for a cut asks many times
    blocked, dead_ends = state.cached(ANYTHING, key, _obstacles, state, side, plan, ignoring)
    if lost is not None:
        blocked = blocked | lost
    if supply_rules(state).sources_exempt:
        dead_ends = dead_ends & ~origins
    seeds = supplied & ~(blocked | dead_ends)
    if plan.start:
        seeds &= plan.start.now(state, side)
    if leg.start_at:
        seeds &= _posts(state, side, leg.start_at)
    if plan.through:
        dead_ends = dead_ends | ~plan.through.now(state, side)
    if ignoring == "terrain":
        steps = state.terrain.step_set(None, plan.words, leg.steps)
    affordable = steps if leg.points is None else _affordable(state, plan, steps, seeds, blocked, dead_ends)
    reached = affordable.spread_set(seeds, blocked, dead_ends, leg.hexes)
    if leg.end_at:
        reached &= _posts(state, side, leg.end_at)
    if plan.end:
        reached &= plan.end.now(state, side)
    return _Run(leg, steps, seeds, blocked, dead_ends, reached, affordable)


def _posts(state: Position, side: int, names: Sequence[str]) -> CellSet:
    cells = np.zeros(len(state.control), bool)
    cells[
        [state.at[unit] for unit in state.forces[side] if not state.profile[unit].words.isdisjoint(names)]
    ] = True
    return pack(cells)


def _affordable(
    state: Position, plan: LegPlan, steps: StepSet, seeds: CellSet, blocked: CellSet, dead_ends: CellSet
) -> StepSet:
    """The steps on a cheapest line within the leg's MP, each priced as the carrier would pay it going
    back."""
    grid, size, limit = state.terrain.grid, len(state.control), state.scenario.ticks(plan.leg.points or 0)

    def outward() -> tuple[NDArray[np.uint16], CostField]:
        kind = state.scenario.catalog.cost_class(plan.words, limit)
        inward = state.terrain.cost_arrays()[0][kind]
        costs = np.stack(
            [grid.from_neighbour(inward[:, grid.opposite(d)], d) for d in range(grid.directions)], axis=1
        )
        costs[
            np.unpackbits(steps.open_steps[:, None], axis=1, count=grid.directions, bitorder="little") == 0
        ] = CLOSED
        return costs, CostField(grid, costs)

    costs, field = state.cached(TERRAIN, ("leg costs", plan, id(steps)), outward)
    ticks = field.ticks_from(
        np.flatnonzero(unpack(seeds, size)).astype(np.int32), as_flags(size, blocked, dead_ends)
    )
    ticks = ticks.astype(np.int64)
    ahead = np.stack([grid.from_neighbour(ticks, d) for d in range(grid.directions)], axis=1)
    cheapest = (
        (costs != CLOSED)
        & (ticks != UNREACHED)[:, None]
        & (ticks[:, None] + costs == ahead)
        & (ahead <= limit)
    )
    return StepSet(grid, np.packbits(cheapest, axis=1, bitorder="little")[:, 0].copy())


def _obstacles(state: Position, side: int, plan: LegPlan, ignoring: Ignoring) -> tuple[CellSet, CellSet]:
    zones = state.scenario.rules.data.zones
    if ignoring != "nothing":
        blocked = dead_ends = no_cells(len(state.control))
    else:
        zone_flag, cancel = (
            (_ZONE_FLAGS[zones.supply.effect], zones.supply.friends_cancel) if zones else (0, False)
        )
        blocked, dead_ends = line_obstacles(state, side, plan.leg.avoid, zone_flag, cancel)
    for area in plan.dead_ends if ignoring != "terrain" else ():
        dead_ends = dead_ends | area.now(state, side)
    return blocked, dead_ends
