"""The special values in the arrays that searches read and write."""

import numpy as np

CLOSED = 0xFFFF  # the cost of a step that does not exist
UNREACHED = 2**31 - 1

BLOCKED = 1  # cannot be entered
ZONE = 2  # in an enemy zone of control
DEAD_END = 4  # entered but not left
BERTH = 8  # entered from any neighbour at a fixed cost, which ends the move

START_DTYPE = np.int64
