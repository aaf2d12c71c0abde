"""Search kernels: arrays in, arrays out.

A *cell* is an index in a grid's padded layout, and a *step* leads from a cell to a neighbour. Costs are
whole *ticks*, as `uint16[cell, direction]`, with `CLOSED` for no step (so for every step into or out of
padding). An *overlay* is `uint8[cell]` of flags. A search may always leave its own start or *seeds*,
whatever their BLOCKED, DEAD_END and BERTH flags.
"""

from sim.paths.codes import BERTH, BLOCKED, CLOSED, DEAD_END, START_DTYPE, UNREACHED, ZONE
from sim.paths.compiling import warm_up
from sim.paths.field import CostField
from sim.paths.moves import ReachRules, reach, reach_path, reach_rules
from sim.paths.room import drop_full
from sim.paths.steps import StepSet

__all__ = [
    "BERTH",
    "BLOCKED",
    "CLOSED",
    "DEAD_END",
    "START_DTYPE",
    "UNREACHED",
    "ZONE",
    "CostField",
    "ReachRules",
    "StepSet",
    "drop_full",
    "reach",
    "reach_path",
    "reach_rules",
    "warm_up",
]
