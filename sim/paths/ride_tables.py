"""The arrays that describe special moves to the kernels.

A *service* is one special move, for one kind of unit. A *rider* is a unit that might make some.
"""

import numpy as np

from sim.paths.compiling import Array, helper

NONE = -1

SERVICE = np.dtype(
    [
        ("move", np.int64),  # passed on to its offers
        ("plane", np.int64),  # the first of its planes
        ("obstacles", np.int64),  # its row of BLOCKED and DEAD_END flags
        ("layer", np.int64),  # its overlay, whose BLOCKED cells it may pass but not end in
        ("hexes", np.int64),  # the longest ride; NONE for any length, and 0 for no ride
        ("leaving_fee", np.int64),  # ticks, for a start in a ZONE cell
        ("entering_fee", np.int64),  # ticks, for an end in one
        ("pool", np.int64),  # the capacity that it uses, or NONE
        ("capacity", np.int64),
        ("load", np.int64),  # on that capacity; NONE for the rider's strength
        ("first_quota", np.int64),
        ("quotas", np.int64),
        ("kinds", np.int64),  # a bit for each kind of offer that it makes
        ("marches", np.bool_),  # it may start wherever a march leaves the fee
        ("is_network", np.bool_),  # its rides are of any length, and each step can be taken back
        ("zone_locks", np.bool_),
        ("zone_to_zone_closed", np.bool_),
        ("minds_exits", np.bool_),  # the rider's CLOSED_EXITS
        ("ends_vary", np.bool_),  # with control or quotas
    ],
    align=True,
)

# A service's planes, each `uint8[cell]`: bits for the open steps, the roles of a cell that the side does not
# control and of one that it does, and then for each quota whether it applies.
STEPS, ROLES, ROLES_IF_CONTROLLED, QUOTAS = range(4)
USER, START, END, EITHER, THROUGH = 1, 2, 4, 8, 16

# A quota's columns. Quotas with the same TALLY count together, in `used[tally, LEAVING or ARRIVING, cell]`.
TALLY, LIMIT, LOAD = range(3)
LEAVING, ARRIVING = 0, 1

# A rider's columns, and then two for each special move: its service or NONE, and its fee or WHOLE.
UNIT, SIZE, STRENGTH, ALLOWANCE, CLOSED_EXITS, FARES = range(6)
WHOLE = -1

# An offer has its rider's first three columns, and these. Its cells are those from FIRST up to LAST.
HOME, KIND, SERVICE_NUMBER, MOVE, FEE, FIRST, LAST, OFFER_COLUMNS = range(3, 11)
GOING, STAYING, ASSAULTING = range(3)  # only the first needs room


@helper
def is_over_quota(
    service: Array, planes: Array, quotas: Array, used: Array, strength: int, end: int, cell: int
) -> bool:
    for number in range(service["quotas"]):
        if planes[service["plane"] + QUOTAS + number, cell]:
            quota = service["first_quota"] + number
            load = strength if quotas[quota, LOAD] == NONE else quotas[quota, LOAD]
            if used[quotas[quota, TALLY], end, cell] + load > quotas[quota, LIMIT]:
                return True
    return False
