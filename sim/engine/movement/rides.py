"""What now stands in the way of a ride."""

from collections.abc import Sequence

from sim.engine.overlays.control import foreign_holdings, neutral_aspects
from sim.engine.overlays.flags import Flags, flagged, march_aspects
from sim.engine.overlays.lines import as_flags, line_obstacles
from sim.engine.overlays.straits import strait_aspects
from sim.engine.overlays.zones import movement_zones
from sim.engine.state.aspects import CONTROL
from sim.engine.state.position import Position
from sim.paths import BLOCKED, DEAD_END
from sim.rules.matching import Obstacle

Caution = tuple[tuple[Obstacle, ...], bool]
"""What a ride avoids, and whether its unit minds zones."""


def caution_aspects(avoid: Sequence[Obstacle]) -> int:
    """What `ride_obstacles` depends on, besides what a march does."""
    return CONTROL if "enemy-control" in avoid or "uncontrolled" in avoid else 0


def ride_obstacles(state: Position, side: int, caution: Caution) -> Flags:
    """`[cell]` of BLOCKED and DEAD_END. Do not modify it."""
    on = caution_aspects(caution[0]) | neutral_aspects(state) | strait_aspects(state)
    on |= march_aspects(state, side) if caution[0] not in ((), ("straits",)) else 0
    return state.cached(on, ("ride obstacles", side, caution), _obstacles, state, side, *caution)


def _obstacles(state: Position, side: int, avoid: tuple[Obstacle, ...], minds_zones: bool) -> Flags:
    """A ride that enemy units stop also meets holdings, friends and zones as a march does."""
    data = state.scenario.rules.data
    zones = data.zones.movement if data.zones and minds_zones else None
    cancel = zones is not None and zones.friends_cancel
    flags = as_flags(len(state.control), *line_obstacles(state, side, avoid, BLOCKED * minds_zones, cancel))
    if "enemy-units" in avoid:
        if data.holdings:
            flags[foreign_holdings(state, side)] |= BLOCKED
        if data.movement.friends_block:
            flags |= flagged((state.holding_sides() == side) & ~state.terrain.holdings, DEAD_END)
        if zones and zones.stop and "zones" not in avoid:
            flags |= flagged(movement_zones(state, side), DEAD_END)
    return flags
