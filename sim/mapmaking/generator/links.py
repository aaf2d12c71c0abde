"""Networks that join the settlements of each landmass.

One search from all the settlements at once gives each hex its nearest settlement. Where two such
districts meet lies the cheapest way between their settlements, so the work grows only with the map.
"""

from collections import defaultdict

import numpy as np
from networkx.utils import UnionFind
from numpy.typing import NDArray

from sim.grid import Grid
from sim.mapmaking.generator.flooding import Ints, Mask, indices, roots
from sim.mapmaking.generator.landscape import Landscape
from sim.mapmaking.generator.noise import Chance
from sim.paths import CLOSED, CostField
from sim.rules.palette import Palette

Costs = NDArray[np.uint16]

# The effort of building through a hex, or over a river.
_LEVEL, _UNEVEN, _WOODED, _EACH_HEIGHT, _BRIDGE, _AVOIDED = 4, 3, 2, 7, 10, 600
_MOST_HEIGHTS = 5


def lay_links(palette: Palette, landscape: Landscape, settlements: Ints, chance: Chance) -> Mask:
    """`[cell, direction]`, on both hexes. It enters `links_avoid` only to save a very long way round."""
    grid = landscape.coasts.canvas.grid
    costs = _building_costs(palette, landscape, chance)
    effort = CostField(grid, costs).ticks_from(settlements).astype(np.int64)
    land = landscape.coasts.land
    reached = indices(np.isin(landscape.coasts.landmass, landscape.coasts.landmass[settlements]) & land)
    homeward = _homeward(grid, costs, effort, reached)
    ends, other_ends = _meetings(grid, costs, effort, roots(homeward), reached)
    links = np.zeros((grid.size, grid.directions), bool)
    _join(grid, links, ends, other_ends)
    walkers = np.concatenate([ends, other_ends])
    while len(walkers := walkers[homeward[walkers] != walkers]):
        _join(grid, links, walkers, homeward[walkers])
        walkers = homeward[walkers]
    return links


def _building_costs(palette: Palette, landscape: Landscape, chance: Chance) -> Costs:
    """The same in both directions."""
    grid, land = landscape.coasts.canvas.grid, landscape.coasts.land
    effort = (
        _LEVEL
        + (_UNEVEN * chance.uniform("uneven", grid.size)).astype(np.int32)
        + _WOODED * landscape.having(palette.wooded, palette.arid)
        + _EACH_HEIGHT * (np.minimum(landscape.height_class, _MOST_HEIGHTS) + landscape.having(palette.wet))
        + _BRIDGE // 2 * landscape.river_hexes
        + _AVOIDED * landscape.having(*palette.links_avoid)
    ).astype(np.uint16)
    costs = np.empty((grid.size, grid.directions), np.uint16)
    for direction in range(grid.directions):
        step = effort + grid.from_neighbour(effort, direction)
        step += _BRIDGE * (landscape.river_hexsides[:, direction] > 0).astype(np.uint16)
        step = step * 3 // 2 if grid.is_diagonal(direction) else step
        costs[:, direction] = np.where(land & grid.from_neighbour(land, direction), step, CLOSED)
    return costs


def _homeward(grid: Grid, costs: Costs, effort: NDArray[np.int64], reached: Ints) -> Ints:
    """Each cell's next towards its nearest settlement; a settlement's is itself."""
    homeward = np.arange(grid.size, dtype=np.int32)
    for direction, offset in enumerate(grid.offsets):
        step = costs[reached, direction]
        cells = reached[(step != CLOSED) & (effort[reached + offset] + step == effort[reached])]
        homeward[cells] = cells + offset
    return homeward


def _meetings(
    grid: Grid, costs: Costs, effort: NDArray[np.int64], district: Ints, reached: Ints
) -> tuple[Ints, Ints]:
    """The two hexes of each step worth building from one district into another."""
    found = []
    for direction, offset in enumerate(grid.offsets):
        cells = reached[
            (costs[reached, direction] != CLOSED) & (district[reached] < district[reached + offset])
        ]
        found.append(
            [cells, cells + offset, effort[cells] + costs[cells, direction] + effort[cells + offset]]
        )
    ends, other_ends, total = np.concatenate(found, axis=1)
    by_cost = np.argsort(total, kind="stable")
    pair = district[ends].astype(np.int64) * grid.size + district[other_ends]
    cheapest = by_cost[np.sort(np.unique(pair[by_cost], return_index=True)[1])]
    ends, other_ends = ends[cheapest].astype(np.int32), other_ends[cheapest].astype(np.int32)
    worthwhile = _without_triangles(district[ends], district[other_ends], total[cheapest] >= _AVOIDED)
    return ends[worthwhile], other_ends[worthwhile]


def _without_triangles(ones: Ints, others: Ints, dear: Mask) -> Mask:
    """Of pairs listed from the cheapest, those that two cheaper pairs do not already join.

    A `dear` pair is kept only if nothing else joins it, however far round.
    """
    cheaper: defaultdict[int, set[int]] = defaultdict(set)
    networks: UnionFind[int] = UnionFind()
    kept = []
    for one, other, is_dear in zip(ones.tolist(), others.tolist(), dear.tolist(), strict=True):
        kept.append(networks[one] != networks[other] if is_dear else cheaper[one].isdisjoint(cheaper[other]))
        cheaper[one].add(other)
        cheaper[other].add(one)
        networks.union(one, other)
    return np.array(kept, bool)


def _join(grid: Grid, links: Mask, cells: Ints, neighbours: Ints) -> None:
    for direction, offset in enumerate(grid.offsets):
        going = neighbours - cells == offset
        links[cells[going], direction] = links[neighbours[going], grid.opposite(direction)] = True
