"""The reasons behind the overlays: what closes a hex to a line, and what keeps a zone of control out."""

from collections.abc import Sequence
from itertools import pairwise

from sim.core.reasons import Reason
from sim.engine.overlays.control import neutral_region
from sim.engine.overlays.straits import shut_straits
from sim.engine.overlays.zones import enemy_zones
from sim.engine.state.lookup import hex_name
from sim.engine.state.position import Position
from sim.rules.matching import Obstacle
from sim.rules.rows import Cited
from sim.scenario.scenario import NOBODY
from sim.scenario.units import NO_ZONE


def why_avoided(
    state: Position, side: int, rule: Cited, avoid: Sequence[Obstacle], cell: int
) -> list[Reason]:
    """What keeps a ride or a supply leg out of a hex, zones and straits aside."""
    scenario, name, control = state.scenario, hex_name(state, cell), state.control[cell]
    neutrals, enemies = scenario.rules.data.neutrals, state.defenders(cell, side)
    if neutrals and (region := neutral_region(state, cell, side)):
        return [neutrals.reason(f"{name} is in neutral {region}, closed until war is declared")]
    if enemies and ("enemy-units" in avoid or "contact" in avoid):
        return [rule.reason(f"{name} is held by {', '.join(state.units[unit].id for unit in enemies)}")]
    if "enemy-control" in avoid and control not in (NOBODY, side):
        return [rule.reason(f"{scenario.sides[control]} controls {name}")]
    if "uncontrolled" in avoid and control != side:
        return [rule.reason(f"{scenario.sides[side]} does not control {name}")]
    if "contact" in avoid and any(
        state.enemy_holds(near, side) for _, near in state.terrain.neighbours(cell)
    ):
        return [rule.reason(f"{name} is next to the enemy")]
    return []


def why_strait_is_shut(state: Position, side: int, cell: int) -> list[Reason]:
    straits = state.scenario.rules.data.straits
    if straits is None or cell not in shut_straits(state, side):
        return []
    return [straits.reason(f"no passage through {hex_name(state, cell)} without control of both shores")]


def zone_exceptions(state: Position, side: int, cell: int) -> list[Reason]:
    """The rows that keep the zones of adjacent enemies out of a hex, or are waived to let one in."""
    terrain, bans = state.terrain, state.scenario.rules.bans["zone"]
    reasons: list[Reason] = []
    for direction, near in terrain.neighbours(cell):
        for unit in state.stacks.get(near, ()):
            profile = state.profile[unit]
            if profile.side == side or profile.zone_class == NO_ZONE:
                continue
            held = state.control[cell] == profile.side
            step = terrain.step(profile.words, near, terrain.grid.opposite(direction), held)
            if bans.allow(step):
                reasons += bans.waivers(step)
            elif not enemy_zones(state, side)[cell]:
                effect = f"keeps the zone of control of {state.units[unit].id} out of {hex_name(state, cell)}"
                reasons += [row.reason(effect) for row in bans.rows if row.applies(step)]
    return list(dict.fromkeys(reasons))


def zone_exceptions_along(state: Position, side: int, path: Sequence[int]) -> list[list[Reason]]:
    """For each step of a move, the exceptions in the hex where a zone would have hindered it."""
    zones = state.scenario.rules.data.zones
    if zones is None or not state.scenario.rules.bans["zone"].rows:
        return [[] for _ in path[1:]]
    on_leaving = zones.movement.leave or zones.movement.lock
    return [zone_exceptions(state, side, here if on_leaving else there) for here, there in pairwise(path)]
