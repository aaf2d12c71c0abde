"""Both sides' supply rules, as the kernels read them."""

from collections.abc import Sequence

import numpy as np

from sim.agents.planner.kernels.layout import (
    ENDS,
    HALTS,
    LEG,
    NONE,
    OURS,
    STARTS,
    STOPS,
    THEIRS,
    Lines,
    Records,
)
from sim.board.board import Layer
from sim.engine import TERRAIN, Position, emptied, network, sources, supplied_set
from sim.paths.cellsets import unpack
from sim.rules.matching import Obstacle

_Legs = tuple[Records, Records, Records]
_BY_CONTROL = {"enemy-control", "uncontrolled"}
_MINDS = {"enemy-units", "contact"}, _BY_CONTROL, {"zones", "contact"}, {"uncontrolled"}


def supply_lines(state: Position, side: int, enemy: int | None) -> Lines:
    """With more than two sides, only one `enemy` is traced."""
    traced, legs, on = state.cached(TERRAIN, ("supply legs", side, enemy), _lasting_lines, state, side, enemy)
    return state.cached(on, ("supply lines", side, enemy), _lines, state, traced, legs)


def fed_at_best(state: Position, side: int) -> Layer:
    """The cells that would be in supply if the side had the whole map to itself, and no relays."""

    def find() -> Layer:
        return unpack(supplied_set(emptied(state, side), side), len(state.control))

    return state.cached(TERRAIN, ("fed at best", side, state.neutral), find)


def supply_heads(state: Position, side: int) -> Layer:
    """The cells at which a leg of supply could end, but only while the side controls them."""
    roles = supply_lines(state, side, None).roles
    heads: Layer = (roles[:, 1] & ~roles[:, 0] & ENDS).any(axis=0) & fed_at_best(state, side)
    return heads


def _lasting_lines(state: Position, side: int, enemy: int | None) -> tuple[dict[int, int], _Legs, int]:
    """The sides that are traced, by their roles; their legs; and what their sources depend on."""
    traced = {
        role: each
        for role, each in ((OURS, side), (THEIRS, enemy))
        if each is not None and state.scenario.rules.data.supply and state.scenario.sources[each] is not None
    }
    on = TERRAIN
    for each in traced.values():
        on |= state.control_of(
            state.cached(TERRAIN, ("any sources", each), sources, state, each, True, "enemy")
        )
    return traced, _legs(state, traced), on


def _lines(state: Position, traced: dict[int, int], legs: _Legs) -> Lines:
    rows = [
        (role, cell)
        for role, side in traced.items()
        for cell in sources(state, side, True).nonzero()[0].tolist()
    ]
    return Lines(*legs, np.array(rows, np.int32).reshape(-1, 2))


def minds_control(avoid: Sequence[Obstacle]) -> bool:
    """Whether a line or a ride is stopped by hexes that the enemy controls."""
    return not _BY_CONTROL.isdisjoint(avoid)


def leg_record(role: int, hexes: int | None, avoid: Sequence[Obstacle]) -> tuple[int, ...]:
    """The fields of a `LEG` that come before those about relays."""
    return role, NONE if hexes is None else hexes, *(not each.isdisjoint(avoid) for each in _MINDS)


def _legs(state: Position, traced: dict[int, int]) -> _Legs:
    plans = [(role, plan) for role, side in traced.items() for plan in network(state, side).legs]
    size = len(state.control)
    legs, steps = np.zeros(len(plans), LEG), np.zeros((len(plans), size), np.uint8)
    roles = np.zeros((len(plans), 2, size), np.uint8)
    for number, (role, plan) in enumerate(plans):
        leg = plan.leg
        hexes = leg.hexes if leg.points is None else int(leg.points)
        legs[number] = (*leg_record(role, hexes, leg.avoid), bool(leg.start_at), bool(leg.end_at))
        steps[number] = plan.steps.open_steps * (hexes != 0)
        for controlled in (0, 1):

            def where(area: Records, controlled: int = controlled) -> Records:
                if area is None:
                    return np.ones(size, bool)
                reverses = controlled and area.differing is not None
                return unpack(area.uncontrolled ^ area.differing if reverses else area.uncontrolled, size)

            halts = np.any([np.zeros(size, bool), *map(where, plan.dead_ends)], axis=0)
            roles[number, controlled] = (
                STARTS * where(plan.start)
                + ENDS * where(plan.end)
                + STOPS * ~where(plan.through)
                + HALTS * halts
            )
    return legs, steps, roles
