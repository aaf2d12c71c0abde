"""A draft's plan as it once was, to go back to after a try."""

import numpy as np

from sim.agents.planner.kernels.layout import Draft


class Snapshot:
    def __init__(self, draft: Draft) -> None:
        records = draft.cells, draft.units, draft.options, draft.battles
        # As bytes, since numpy would copy records field by field.
        self._parts = [*(part.view(np.uint8) for part in records), draft.rules["capacity"]]
        self._kept = [part.copy() for part in self._parts]

    def restore(self) -> None:
        for part, kept in zip(self._parts, self._kept, strict=True):
            part[:] = kept
