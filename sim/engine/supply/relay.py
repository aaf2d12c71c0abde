"""A side's supply in one compiled call. `tracing` finds the same cells leg by leg, and can explain them."""

from collections.abc import Sequence

import numpy as np

from sim.engine.overlays.control import neutral_cells
from sim.engine.overlays.straits import shut_straits
from sim.engine.overlays.zones import find_zones, fixed_zones
from sim.engine.state.aspects import ALL_SIDES, CONTROL, NEUTRALS, TERRAIN
from sim.engine.state.position import Position
from sim.engine.supply.network import Area, LegPlan, network, supply_rules
from sim.paths import relays
from sim.paths.cellsets import CellSet, no_cells
from sim.paths.relays import Relay, RelayLeg

_MINDS = {"enemy-units": relays.ENEMY_UNITS, "enemy-control": relays.ENEMY_CONTROL, "straits": relays.STOPS}
_DEPENDS_ON = CONTROL | NEUTRALS | ALL_SIDES
_KNOWN = {*_MINDS, "zones", "uncontrolled"}
_ZONE_EFFECTS = {"none": 0, "dead-end": relays.ZONES_END, "closed": relays.ZONES_BLOCK}


def relayed(state: Position, side: int, limited_too: bool) -> CellSet | None:
    """Where a unit of the side would have supply; None if its legs cannot be compiled. Do not modify it."""
    return state.cached(_DEPENDS_ON, ("relayed", side, limited_too), _relayed, state, side, limited_too)


def _relayed(state: Position, side: int, limited_too: bool) -> CellSet | None:
    key = ("relay", side, limited_too, state.neutral, len(state.scenario.profiles.zone_classes))
    relay, minds_straits, marks_zones = state.cached(TERRAIN, key, _compile, state, side, limited_too)
    if relay is None:
        return None
    stops = shut_straits(state, side) if minds_straits else ()
    zones = None if marks_zones else find_zones(state, side)
    return relay.spread(state.control, state.holder, state.at, state.zone_class, zones, stops)


def _compile(state: Position, side: int, limited_too: bool) -> tuple[Relay | None, bool, bool]:
    lines, nowhere = network(state, side), no_cells(len(state.control))
    avoided = {obstacle for plan in lines.legs for obstacle in plan.leg.avoid}
    is_plain = all(
        plan.leg.points is None and not (plan.leg.start_at or plan.leg.end_at) for plan in lines.legs
    )
    if not (lines.legs and is_plain and supply_rules(state).lost_with_control) or avoided - _KNOWN:
        return None, False, False
    listed = Area(lines.listed if limited_too else lines.unlimited, None)
    rows = [
        Area(nowhere, cells) for row, cells in lines.source_rows if limited_too or row.level == "unlimited"
    ]
    legs = [_leg(state, plan) for plan in lines.legs]
    zones = fixed_zones(state, side) if "zones" in avoided else {}
    relay = Relay(side, _union([listed, *rows]), legs, supply_rules(state).repeat, zones or {})
    return relay, "straits" in avoided, zones is not None


def _leg(state: Position, plan: LegPlan) -> RelayLeg:
    avoid, zones = plan.leg.avoid, state.scenario.rules.data.zones
    minds = sum(bit for obstacle, bit in _MINDS.items() if obstacle in avoid)
    minds |= relays.SOURCES_EXEMPT * supply_rules(state).sources_exempt
    if zones and "zones" in avoid:
        minds |= (
            _ZONE_EFFECTS[zones.supply.effect] | relays.FRIENDS_CANCEL_ZONES * zones.supply.friends_cancel
        )
    closed = ~no_cells(len(state.control)) if "uncontrolled" in avoid else neutral_cells(state)
    start, through, end = (area and _union([area]) for area in (plan.start, plan.through, plan.end))
    blocked = (closed, closed) if closed.any() else None
    dead_ends = _union(plan.dead_ends) if plan.dead_ends else None
    return RelayLeg(plan.steps, minds, plan.leg.hexes, blocked, dead_ends, start, through, end)


def _union(areas: Sequence[Area]) -> relays.Area:
    uncontrolled = controlled = np.zeros_like(areas[0].uncontrolled)
    for cells, differing in areas:
        uncontrolled = uncontrolled | cells
        controlled = controlled | (cells if differing is None else cells ^ differing)
    return uncontrolled, uncontrolled ^ controlled
