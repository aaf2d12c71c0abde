"""What each step costs one unit now, where that differs from what is compiled for its class."""

from collections.abc import Hashable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from sim.board.board import Layer
from sim.engine.arrival import why_not_enter
from sim.engine.facts import Marks
from sim.engine.movement.allowance import cost_class, full_allowance
from sim.engine.overlays.flags import Flags, march_aspects, movement_overlays
from sim.engine.overlays.straits import closed_exits
from sim.engine.state.aspects import TERRAIN
from sim.engine.state.position import Position
from sim.paths import BERTH
from sim.paths.codes import CLOSED, ZONE
from sim.rules.facts import PROBED, Probe, Words


class OwnCosts(NamedTuple):
    """As for the kernels: ticks `[cell, direction]`, `[cell]` bits for steps that end a move, and flags."""

    ticks: NDArray[np.uint16]
    halts: NDArray[np.uint8]
    flags: Flags


def move_marks(state: Position, unit: int) -> Marks:
    """A phase's own rows are for the side whose phase it is."""
    side, probes = state.profile[unit].side, state.scenario.rules.move_probes
    asked = [probe for probe in probes if probe.key != "phase" or side == state.phasing]
    return state.cached(
        march_aspects(state, side),
        ("marks", _alike(state, unit)),
        lambda: _with_probed(Marks.of(state, asked, side, unit)),
    )


def _with_probed(marks: Marks) -> Marks:
    return marks._replace(fixed=marks.fixed | {PROBED})


def _alike(state: Position, unit: int) -> Hashable:
    return unit if state.scenario.moves_by_unit else state.profile[unit].side


def may_have_own_costs(state: Position) -> bool:
    rules = state.scenario.rules
    in_strait = state.came_from and state.came_from.tobytes().strip(b"\xff")  # any that is not NONE
    return bool(rules.move_probes or rules.bars_boarding or in_strait)


def is_halted(state: Position, unit: int, here: int, cell: int) -> bool:
    """Whether the terrain ends a move that takes an open step."""
    kind, own = cost_class(state, unit), state.scenario.rules.move_probes and own_costs(state, unit)
    halts = own.halts.item(here) if own else state.terrain.cost_arrays()[1].item(kind, here)
    return bool(halts >> state.terrain.grid.direction_of[cell - here] & 1)


def own_costs(state: Position, unit: int) -> OwnCosts | None:
    """With tests on the position, a shut strait's far side, and hexsides that bar boarding."""
    profile, terrain, rules = state.profile[unit], state.terrain, state.scenario.rules
    closed, boards = (
        closed_exits(state, unit),
        rules.bars_boarding and state.scenario.profiles.layers[profile.layer].boards,
    )
    if not (rules.move_probes or closed or boards):
        return None
    flags = movement_overlays(state, profile.side)[profile.layer]
    key = ("own costs", _alike(state, unit), profile, cost_class(state, unit))
    packed = state.cached(march_aspects(state, profile.side), key, _marked_costs, state, unit)
    if closed or boards:
        ticks, halts, flags = packed[0].copy(), packed[1].copy(), flags.copy()
        for cell in np.flatnonzero(flags & BERTH).tolist() if boards else ():
            flags[cell] = flags[cell] & ZONE
            for direction, near in terrain.neighbours(cell):
                inward, barred = (
                    terrain.grid.opposite(direction),
                    why_not_enter(state, unit, near, cell, "march") == "banned",
                )
                ticks[near, inward] = (
                    CLOSED if barred or not rules.data.cargo else state.scenario.ticks(rules.data.cargo.cost)
                )
                halts[near] |= 1 << inward
        ticks[state.at[unit], [d for d in range(terrain.grid.directions) if closed >> d & 1]] = CLOSED
        packed = ticks, halts
    return OwnCosts(*packed, flags)


def _marked_costs(state: Position, unit: int) -> tuple[NDArray[np.uint16], NDArray[np.uint8]]:
    terrain, grid, catalog = state.terrain, state.terrain.grid, state.scenario.catalog
    marks = move_marks(state, unit) if state.scenario.rules.move_probes else Marks(frozenset())

    def kind(words: Words) -> int:
        return catalog.cost_class(state.profile[unit].words | words, full_allowance(state, unit))

    def by_step(probe: Probe, cells: Layer) -> Layer:
        ends = [
            cells if probe.key == "from_zone" else grid.from_neighbour(cells, d)
            for d in range(grid.directions)
        ]
        return np.stack(ends, axis=1)

    def packed(words: Words) -> NDArray[np.uint32]:
        ticks, halting = catalog.step_costs(kind(words))
        return state.cached(
            TERRAIN,
            ("packed", kind(words)),
            lambda: (ticks + (halting.astype(np.uint32) << 16))[terrain.step_kinds],
        )

    steps = marks.compose(terrain.step_kinds.shape, by_step, packed)
    return steps.astype(np.uint16), np.packbits(steps >> 16 != 0, axis=1, bitorder="little")[:, 0].copy()


def own_arrays(
    state: Position, units: Sequence[int], moving: Any, costs: Any, halts: Any, overlays: Flags
) -> tuple[Any, Any, Flags]:
    """The kernels' arrays with some `movers`' own costs; their classes and layers are changed to match."""
    found: dict[Hashable, tuple[int, OwnCosts]] = {}
    for slot, unit in enumerate(units):
        kind, layer = moving[slot, 2:4].tolist()
        own = own_costs(state, unit)
        key = id(own.ticks) if own else (kind, layer)
        moving[slot, 2:4] = found.setdefault(
            key, (len(found), own or OwnCosts(costs[kind], halts[kind], overlays[layer]))
        )[0]
    costs, halts, overlays = (
        np.stack(parts) for parts in zip(*(own for _, own in found.values()), strict=True)
    )
    return costs, halts, overlays
