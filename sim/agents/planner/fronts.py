"""Whether the side should hold a line, and where."""

import numpy as np

from sim.agents.planner.distances import turns_from
from sim.agents.planner.kernels.fronts import ROWS, find_front
from sim.agents.planner.kernels.layout import NONE, Draft, Floats, Ground
from sim.engine import Position

_LEAST_UNITS = 5
_STRETCH = 1.2  # hexes of line for each unit
_ZONE = 2  # more that a unit holds by a zone that stops the enemy
_CONFIDENT = 1.3  # times the enemy's strength, from which a side thinks only of attacking
_NO_FRONT = np.empty(0)


def choose_front(state: Position, draft: Draft, ground: Ground, usual: int) -> Floats:
    """Mark its cells, and set `rules.holding`. Returns the `usual` unit's turns to it, by cell."""
    rules, ours = draft.rules[0], int(draft.rules[0]["ours"])
    if ours < _LEAST_UNITS or len(draft.units) == ours or not (rules["replies"] and rules["front"]):
        return _NO_FRONT
    attacks = draft.units["attack"].tolist()
    caution = min((_CONFIDENT - sum(attacks[:ours]) / (sum(attacks[ours:]) + 1e-9)) / (_CONFIDENT - 1), 1.0)
    if caution <= 0:
        return _NO_FRONT
    our_turns = turns_from(state, draft.units["cell"][:ours], usual)
    shielded = find_front(draft, ground, our_turns, np.zeros((ROWS, 2 * len(our_turns)), np.int32))
    cells = draft.cells["front"].nonzero()[0]
    frontage = 1 + _ZONE * bool(rules["zones_stop"] and state.profile[usual].zone_class != NONE)
    if not 0 < len(cells) <= _STRETCH * ours * frontage:
        return _NO_FRONT
    rules["holding"] = caution * shielded
    rules["manning"] = rules["holding"] * rules["front"] * rules["typical"] / frontage
    return turns_from(state, cells, usual, reverse=True)
