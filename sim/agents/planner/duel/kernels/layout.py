"""The model's records. Side 0 is the planner's, and all others are side 1."""

from typing import NamedTuple

import numpy as np

from sim.agents.planner.duel.tactics import Tactics
from sim.agents.planner.kernels.layout import Records, array_type, record, tuple_type

NEUTRAL = 2  # as an owner
FREE, HOLD, STEP = -1, -2, -3  # orders, besides a holding's number; STEP less a direction is a first step

TACTICS = record(f8=" ".join(Tactics._fields))
# `plies` are the sides' turns left, with this one. Orders lapse when they are down to `ordered_until`.
# `reach` is the greatest cost of a holding that a taker is sent to, and `luck` what duels gave side 0
# beyond their mean.
WAR = record(
    f8="reach luck defense",
    i8="directions fee hits damage plies ordered_until count logged",
    i8_8="offsets",
    u8="seed",
)
# `holding` is the one in the cell, and `borders` one beside it. `beside` counts each side's neighbours.
SQUARE = record(i2="taker holding borders", i1_2="beside", u1="closed")
# It makes a taker every `period` turns, the next after `wait`. The others are noted for the side moving.
HOLDING = record(f4="period wait friends foes foe_turns", i4="cell owner inside sent front")
# The first taker is off the map, and the pattern for those that are built. `left` is in ticks.
TAKER = record(f4="attack defense worth speed rank", i4="side cell hits damage costs ticks left aim order")


class Model(NamedTuple):
    war: Records
    squares: Records
    holdings: Records
    takers: Records
    queue: Records  # scratch, by taker
    costs: Records  # [class, cell, direction]
    halts: Records  # [class, cell]
    covers: Records  # [cell, direction]: the multiplier for a defender across that step
    fields: Records  # [class, cell, holding]: ticks


MODEL = tuple_type(
    Model, *map(array_type, (WAR, SQUARE, HOLDING, TAKER, np.int32)),
    array_type("u2", 3), array_type("u1", 2), array_type("f4", 2), array_type("f4", 3),
)  # fmt: skip
BOTH_TACTICS = array_type(TACTICS)
