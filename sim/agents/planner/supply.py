"""Both sides' supply rules, as the kernels read them."""

import numpy as np

from sim.agents.planner.kernels.layout import ENDS, LEG, NONE, OURS, STARTS, STOPS, THEIRS, Lines, Records
from sim.engine import TERRAIN, Position, network, sources
from sim.paths.cellsets import unpack


def supply_lines(state: Position, side: int, enemy: int | None) -> Lines:
    """With more than two sides, only one `enemy` is traced."""
    traced = {
        role: each
        for role, each in ((OURS, side), (THEIRS, enemy))
        if each is not None and state.scenario.rules.data.supply and state.scenario.sources[each] is not None
    }
    legs, steps, roles = state.cached(TERRAIN, ("legs", *traced.items()), _legs, state, traced)
    rows = [
        (role, cell)
        for role, each in traced.items()
        for cell in state.cached(_source_aspects(state, each), ("sources", each), _sources, state, each)
    ]
    return Lines(legs, steps, roles, np.array(rows, np.int32).reshape(-1, 2))


def _sources(state: Position, side: int) -> list[int]:
    cells: list[int] = sources(state, side, True).nonzero()[0].tolist()
    return cells


def _source_aspects(state: Position, side: int) -> int:
    return state.control_of(state.cached(TERRAIN, ("any sources", side), sources, state, side, True, "enemy"))


def _legs(state: Position, traced: dict[int, int]) -> tuple[Records, Records, Records]:
    plans = [(role, plan) for role, side in traced.items() for plan in network(state, side).legs]
    size = len(state.control)
    legs, steps = np.zeros(len(plans), LEG), np.zeros((len(plans), size), np.uint8)
    roles = np.zeros((len(plans), 2, size), np.uint8)
    for number, (role, plan) in enumerate(plans):
        avoid, hexes = (
            set(plan.leg.avoid),
            plan.leg.hexes if plan.leg.points is None else int(plan.leg.points),
        )
        minds = ({"enemy-units", "contact"}, {"enemy-control", "uncontrolled"}, {"zones", "contact"})
        legs[number] = (
            role,
            NONE if hexes is None else hexes,
            *(bool(avoid & each) for each in minds),
            bool(plan.leg.start_at),
            bool(plan.leg.end_at),
        )
        steps[number] = plan.steps.open_steps
        for controlled in (0, 1):

            def where(area: Records, controlled: int = controlled) -> Records:
                if area is None:
                    return np.ones(size, bool)
                reverses = controlled and area.differing is not None
                return unpack(area.uncontrolled ^ area.differing if reverses else area.uncontrolled, size)

            stops = np.any([~where(plan.through), *map(where, plan.dead_ends)], axis=0)
            roles[number, controlled] = STARTS * where(plan.start) + ENDS * where(plan.end) + STOPS * stops
    return legs, steps, roles
