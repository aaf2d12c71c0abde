"""Distances to goals where the ground alone misleads: units may not stop on it, or ride it in one phase."""

from collections.abc import Callable

import numpy as np

from sim.agents.planner.gaits import best_allowance, dearest_step, march_class
from sim.agents.planner.kernels.layout import Records
from sim.agents.planner.stakes import Stakes
from sim.engine import TERRAIN, Position, may_pass
from sim.paths import CLOSED, UNREACHED
from sim.paths.field import CostField
from sim.rules.facts import PROBED
from sim.scenario.units import Profile

_FINE = 4  # parts of a tick
_Costing = Callable[[Position, Profile, int], CostField | None]


def as_marched(stakes: Stakes, goals: list[int], fields: Records) -> Records:
    """Some `goal_fields`, which are left as they are."""
    state, rules = stakes.state, stakes.state.scenario.rules
    if state.neutral:
        return fields
    if rules.bans["stop"].rows:
        fields = _with_costs(stakes, goals, fields, _nonstop_costs, 1)
    if any(probe.key == "phase" for probe in rules.move_probes):
        fields = _with_costs(stakes, goals, fields, _mean_costs, _FINE)
    return fields


def _with_costs(stakes: Stakes, goals: list[int], fields: Records, costing: _Costing, parts: int) -> Records:
    """The fastest unit of a class stands for it. `costing` counts in `parts` of a tick."""
    state, found = stakes.state, fields
    movers = [unit for unit in stakes.friends if state.units[unit].move_ticks]
    movers.sort(key=lambda unit: state.units[unit].move_ticks)
    kinds = {march_class(state, u): (state.profile[u], state.units[u].move_ticks) for u in movers}
    for costs, kind in kinds.items():
        if field := state.cached(TERRAIN, (costing, kind), costing, state, *kind):
            found = fields.copy() if found is fields else found
            for slot, goal in enumerate(goals):
                ticks = field.ticks_from(np.array([goal], np.int32), None, True)
                np.copyto(found[costs, :, slot], ticks / parts, where=ticks != UNREACHED)
    return found


def _nonstop_costs(state: Position, profile: Profile, allowance: int) -> CostField | None:
    """Without the steps that lie on no march between two places to stop. None if there are no such steps."""
    terrain, grid = state.terrain, state.terrain.grid
    bans = [terrain.where(row, profile.words) for row in terrain.rules.bans["stop"].rows]
    stops = (terrain.present & ~np.any(bans, axis=0)).nonzero()[0].astype(np.int32)
    costs = terrain.catalog.cost_class(profile.words, allowance, dearest_step(state, profile, allowance))
    ticks, field = terrain.cost_arrays()[0][costs], terrain.cost_field(costs)
    before, after = (field.ticks_from(stops, None, back).astype(np.int64) for back in (False, True))
    around = np.stack([before + grid.from_neighbour(after, way) for way in range(grid.directions)], axis=1)
    is_too_far = (around > 0) & (around + ticks > best_allowance(state, profile, allowance))
    kept = np.where(is_too_far, CLOSED, ticks).astype(np.uint16)
    return None if np.array_equal(kept, ticks) else CostField(grid, kept)


def _mean_costs(state: Position, profile: Profile, allowance: int) -> CostField | None:
    """A step that is open in one march of two costs double. None if the unit's marches are all alike."""
    rules, catalog, each = state.scenario.rules, state.scenario.catalog, []
    dearest = dearest_step(state, profile, allowance)
    for phase in rules.phases:
        if phase.marches and not phase.exploits and may_pass(phase.row.units, profile):
            marks = [
                test.word for test in rules.move_probes if test.key == "phase" and phase.name in test.value
            ]
            costs = catalog.cost_class(profile.words.union([PROBED, *marks]), allowance, dearest)
            each.append(catalog.step_costs(costs)[0])
    if all(np.array_equal(ticks, each[0]) for ticks in each):
        return None
    speed = np.mean([(ticks != CLOSED) / np.maximum(ticks, 1) for ticks in each], axis=0)
    ticks = np.minimum(np.rint(_FINE / np.maximum(speed, 1e-9)), CLOSED).astype(np.uint16)
    return CostField(state.terrain.grid, ticks[state.terrain.step_kinds])
