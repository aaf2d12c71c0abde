"""Lines that cost no MP: transports' rides and the legs of supply lines."""

from collections.abc import Sequence

import numpy as np

from sim.engine.overlays.control import hexes_where, neutral_set
from sim.engine.overlays.flags import Flags, flagged
from sim.engine.overlays.straits import shut_straits
from sim.engine.overlays.zones import zone_set
from sim.engine.state.aspects import TERRAIN
from sim.engine.state.position import Position
from sim.paths import BLOCKED, DEAD_END
from sim.paths.cellsets import CellSet, add_flag, no_cells, owned_by, owned_by_others, pack
from sim.rules.facts import Words
from sim.rules.matching import Obstacle
from sim.rules.procedures import Line


def line_words(state: Position, side: int, line: Line, own: Words = frozenset()) -> Words:
    """The words whose bans a line obeys: its carrier's, or else those of the unit that uses it."""
    scenario = state.scenario
    return (scenario.rules.type_words(line.carrier) if line.carrier else own) | scenario.profiles.side_words[
        side
    ]


def line_obstacles(
    state: Position, side: int, avoid: Sequence[Obstacle], zone_flag: int, friends_cancel: bool
) -> tuple[CellSet, CellSet]:
    """The cells that a ride or a supply leg may not enter, and those it may not leave. Do not modify them."""
    grid, blocked = state.terrain.grid, neutral_set(state, side)
    dead_ends = state.cached(TERRAIN, "no cells", no_cells, grid.size)
    if "enemy-units" in avoid or "contact" in avoid:
        blocked = blocked | owned_by_others(state.holder, side)
    if "contact" in avoid:
        enemies, steps = owned_by_others(state.holder, side), state.terrain.step_set(None, frozenset())
        blocked |= steps.spread_set(enemies, dead_ends, dead_ends, 1)
    if "uncontrolled" in avoid:
        blocked = blocked | ~owned_by(state.control, side)
    elif "enemy-control" in avoid:
        blocked = blocked | owned_by_others(state.control, side)
    if "zones" in avoid and zone_flag == BLOCKED:
        blocked = blocked | zone_set(state, side, friends_cancel)
    elif "zones" in avoid and zone_flag == DEAD_END:
        dead_ends = zone_set(state, side, friends_cancel)
    if "straits" in avoid and (shut := shut_straits(state, side)):
        straits = np.zeros(grid.size, bool)
        straits[shut] = True
        dead_ends = dead_ends | pack(straits)
    return blocked, dead_ends


def as_flags(size: int, blocked: CellSet, dead_ends: CellSet) -> Flags:
    flags = np.zeros(size, np.uint8)
    add_flag(flags, blocked, BLOCKED)
    add_flag(flags, dead_ends, DEAD_END)
    return flags


def mark_ends(state: Position, side: int, line: Line, words: Words, flags: Flags) -> None:
    """Flag the hexes that the line may enter but not go on from."""
    if line.through:
        flags |= flagged(~hexes_where(state, side, line.through, words), DEAD_END)
