"""Distances to goals for units that march more than once a turn, by other ways in each phase, as by rail."""

import numpy as np

from sim.agents.planner.gaits import dearest_step, march_class
from sim.agents.planner.kernels.layout import Records
from sim.agents.planner.stakes import Stakes
from sim.engine import TERRAIN, Position, may_pass
from sim.paths import CLOSED, UNREACHED
from sim.paths.field import CostField
from sim.rules.facts import PROBED
from sim.scenario.units import Profile

_FINE = 4  # parts of a tick


def over_phases(stakes: Stakes, goals: list[int], fields: Records) -> Records:
    """`goal_fields`, in which a step that is open in one march of two costs double."""
    state = stakes.state
    if state.neutral or not any(probe.key == "phase" for probe in state.scenario.rules.move_probes):
        return fields
    kinds = {march_class(state, u): (state.profile[u], state.units[u].move_ticks) for u in stakes.friends}
    fields = fields.copy()
    for costs, kind in kinds.items():
        if field := state.cached(TERRAIN, ("mean costs", kind), _mean_costs, state, *kind):
            for slot, goal in enumerate(goals):
                ticks = field.ticks_from(np.array([goal], np.int32), None, True)
                np.copyto(fields[costs, :, slot], ticks / _FINE, where=ticks != UNREACHED)
    return fields


def _mean_costs(state: Position, profile: Profile, allowance: int) -> CostField | None:
    """None if such a unit's marches are all alike."""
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
