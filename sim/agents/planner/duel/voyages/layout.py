"""The records on which voyages are planned. Times are in turns from the start of this one."""

from typing import NamedTuple

import numpy as np

from sim.agents.planner.kernels.layout import Records, array_type, record, tuple_type

MOST_STOPS = 6
NEAR_AIMS = 8
BERTH, LOAD = range(2)  # a stop: where the ferry calls, and the places that are filled when it leaves

# `horizon` is the last turn that counts, and `end` the game's. A prize gains `haste` of itself for each turn
# that it is held. One that is taken builds a taker every `period`. `queued` counts the parties.
# A ferry that keeps its heading earns `loyalty`, since a plan that changes every turn lands nobody.
SEA = record(f8="horizon end haste period loyalty", i8="queued", u8="seed")
# `miss` is the chance that an attack fails, with no enemy near; `pressure` is how much they add to the work.
# `open` is the chance that it is still to be taken.
AIM = record(f8="prize miss pressure open")
# A place is an aim, or else a berth, or else where a taker is. It has its nearest aims, the nearest first.
PLACE = record(**{f"f4_{NEAR_AIMS}": "turns", f"i2_{NEAR_AIMS}": "aims"})
# `width` takers can board or land in a turn, and `delay` is what the enemy's ships nearby are taken to cost.
HARBOUR = record(f8="width delay", u1="loads lands")
# It starts at the berth `home`, `heading` for another or NONE. Those of one `way` cross the same hexes.
# The rest is where the schedule has got it to.
FERRY = record(f8="slowness time", i8="way home capacity heading berth stop load")
# It is `ready` to set out from its place, unless it is `aboard` a ferry.
# The rest is where the schedule has got it to; `booked` is the ferry, and `call` the stop, that fetches it.
TAKER = record(f8="ready slowness", i8="hits place aboard carrier booked call")
# Some share of a taker, which goes from aim to aim. `next` is another that could get to one in the same turn.
PARTY = record(f8="share time slowness", i8="hits place next")


class Chart(NamedTuple):
    sea: Records
    aims: Records
    places: Records
    harbours: Records  # by berth
    ferries: Records
    takers: Records
    sailing: Records  # [way, berth, berth]: turns
    boarding: Records  # [berth, taker]: the turn in which it could board there
    landing: Records  # [berth, taker]: whether it could get ashore there and on to an aim
    sizes: Records  # [ferry, taker]: the places that it would fill
    parties: Records  # scratch
    due: Records  # scratch, by turn: the first party


CHART = tuple_type(
    Chart, *map(array_type, (SEA, AIM, PLACE, HARBOUR, FERRY, TAKER)),
    array_type(np.float32, 3), array_type(np.float32, 2), array_type(np.uint8, 2), array_type(np.int64, 2),
    array_type(PARTY), array_type(np.int64),
)  # fmt: skip
