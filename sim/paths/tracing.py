"""Walking back over a search's labels to find its path, which spares the search from recording it.

Each step back goes to a cell that was searched from earlier, so steps that cost nothing cannot loop.
"""

from sim.paths.compiling import Array, helper, index
from sim.paths.scratch import ORDER, RANK

NO_DRIFT_YET = 1 << 62  # above any drift


@helper
def rank_cells(cells: Array, searched: int) -> None:
    for rank in range(searched):
        cells[RANK, index(cells[ORDER, rank])] = rank


@helper
def is_among_first(cells: Array, cell: int, searched: int) -> bool:
    """Whether `cell`, which may be any number, is one of the first cells searched from."""
    if not 0 <= cell < cells.shape[1]:
        return False
    rank = cells[RANK, cell]
    return bool(rank < searched and cells[ORDER, rank] == cell)


@helper
def drift(axial: Array, start: int, goal: int, cell: int) -> int:
    """A multiple of the cell's distance from the straight line through start and goal."""
    across, along = axial[goal, 0] - axial[start, 0], axial[goal, 1] - axial[start, 1]
    area: int = (axial[cell, 0] - axial[start, 0]) * along - (axial[cell, 1] - axial[start, 1]) * across
    return abs(area)
