"""What has changed in a position since the planes were drawn."""

from operator import attrgetter

import numpy as np

from sim.engine import NONE, OFF_MAP, Position
from sim.envs.stacks import UNIT_COLUMNS

_TALLIES = ("strength_lost", "scored", "fate")
_watched = attrgetter("control", *UNIT_COLUMNS, *_TALLIES)


class Watch:
    """The columns are laid end to end, so that one comparison finds every byte that differs."""

    def __init__(self, state: Position) -> None:
        self._last = np.frombuffer(b"".join(_watched(state)), np.uint8)
        self._cells, self._were_at = len(state.control), state.at.tolist()
        self._owners = [  # of each byte after those of `control`
            unit if name in UNIT_COLUMNS else NONE
            for name in (*UNIT_COLUMNS, *_TALLIES)
            for unit in range(len(getattr(state, name)))
            for _ in range(getattr(state, name).itemsize)
        ]

    def changes(self, state: Position, is_new_ground: bool) -> tuple[list[int], set[int], bool]:
        """Since the last call: the cells taken, those whose units changed, and whether a tally did."""
        before, self._last = self._last, np.frombuffer(b"".join(_watched(state)), np.uint8)
        taken, units, cells, owners = [], set(), self._cells, self._owners
        for byte in (before != self._last).nonzero()[0].tolist():
            if byte < cells:
                taken.append(byte)
            else:
                units.add(owners[byte - cells])
        if is_tallied := NONE in units:
            units.remove(NONE)
        if is_new_ground or state.scenario.rules.allowance.probes:
            units.update(
                unit for unit, spent in enumerate(state.spent) if spent and not state.has_moved[unit]
            )
        stacks, at, were_at = set(), state.at, self._were_at
        for unit in units:
            stacks.add(were_at[unit])
            were_at[unit] = cell = at[unit]
            stacks.add(cell)
        stacks.discard(OFF_MAP)
        return taken, stacks, is_tallied
