"""The generator's kernels and relief, against slow and obvious answers."""

import networkx as nx
import numpy as np
import pytest

from sim.grid import Grid
from sim.mapmaking.generator.canvas import Canvas
from sim.mapmaking.generator.coasts import draw_coasts
from sim.mapmaking.generator.flooding import FAR, Drainage, indices, pieces, steps_from
from sim.mapmaking.generator.landscape import shape_landscape
from sim.mapmaking.generator.noise import Chance
from sim.rules.palette import Palette

every_grid = pytest.mark.parametrize("kind", ["flat", "pointy", "square"])


def scattered(grid, share):
    return Canvas(grid).hexes & (Chance("test").uniform("scatter", grid.size) < share)


def graph_of(grid, hexes):
    return nx.Graph({c: [c + o for o in grid.offsets if hexes[c + o]] for c in indices(hexes).tolist()})


@every_grid
def test_pieces_and_steps_match_networkx(kind):
    grid = Grid(kind, 19, 14)
    hexes = scattered(grid, 0.42)
    graph, numbers = graph_of(grid, hexes), pieces(grid, hexes)
    expected = sorted(nx.connected_components(graph), key=lambda piece: (-len(piece), min(piece)))
    assert [set(indices(numbers == n).tolist()) for n in range(numbers.max() + 1)] == expected
    seeds = indices(hexes)[::40].copy()
    steps = steps_from(grid, seeds, hexes)
    reached = {cell: steps[cell] for cell in indices(steps < FAR).tolist()}
    assert reached == nx.multi_source_dijkstra_path_length(graph, seeds.tolist())


@every_grid
def test_drainage_matches_following_each_drop(kind):
    grid = Grid(kind, 15, 12)
    outlets = scattered(grid, 0.04)
    dry = Canvas(grid).hexes & ~outlets
    height = (1 + 500 * Chance("test").uniform("height", grid.size)).astype(np.int32) * dry
    drainage = Drainage.of(np.array([grid.offsets], np.int32), height, dry, outlets)
    flow, bed = np.zeros(grid.size, int), height.copy()
    for spring in indices(dry):
        course = [spring]
        while dry[course[-1]]:
            course.append(drainage.downstream[course[-1]])
            assert course[-1] - course[-2] in grid.offsets
        assert outlets[course[-1]]
        flow[course] += 1
        bed[course] = np.minimum(bed[course], height[spring])
    assert (drainage.flow == flow).all()
    assert (drainage.bed == bed).all()


@every_grid
def test_spacing_matches_comparing_every_pair(kind):
    canvas = Canvas(Grid(kind, 25, 21))
    cells = indices(canvas.hexes)
    first, *ranked = cells[np.argsort(Chance("test").uniform("rank", len(cells)), kind="stable")].tolist()
    points, taken = np.column_stack(canvas.points), [first]
    for cell in ranked:
        if np.linalg.norm(points[taken] - points[cell], axis=1).min() >= 4.4:
            taken.append(cell)
    assert canvas.spaced(np.array(ranked, np.int32), 4.4, [first]).tolist() == taken[1:]


def landscape_for(kind, **roles):
    coasts = draw_coasts(Canvas(Grid(kind, 48, 44)), Chance("test"), 0.6, False, True)
    return shape_landscape(Palette(water="sea", heights=["hill", "alp"], **roles), coasts, Chance("test"))


def check_downhill(graph, height, mouths):
    """Climbing from the mouths, never going down, reaches all of the river."""
    uphill = nx.DiGraph((a, b) for a, b in graph.to_directed().edges if height(a) <= height(b))
    uphill.add_edges_from(("water", mouth) for mouth in mouths)
    assert len(graph) > 40
    assert nx.descendants(uphill, "water") == set(graph)


@every_grid
def test_rivers_of_hexes_run_downhill(kind):
    landscape = landscape_for(kind, watercourse_hexes="river")
    water = landscape.coasts.water
    graph = graph_of(landscape.coasts.canvas.grid, landscape.river_hexes | water)
    check_downhill(graph, landscape.height.item, indices(water).tolist())
    assert landscape.height_class[landscape.river_hexes].any()


@every_grid
def test_rivers_of_hexsides_run_downhill(kind):
    landscape = landscape_for(kind, watercourse_hexsides="river")
    grid, graph = landscape.coasts.canvas.grid, nx.Graph()
    for cell, direction in np.argwhere(landscape.river_hexsides).tolist():
        if not grid.is_diagonal(direction):
            turns = range(1, 3 if kind == "square" else 2)
            round_it = [
                [grid.offsets[(direction + way * t) % grid.directions] for t in turns] for way in (-1, 1)
            ]
            graph.add_edge(*(frozenset(cell + o for o in (0, grid.offsets[direction], *r)) for r in round_it))
    mouths = [corner for corner in graph if landscape.coasts.water[list(corner)].any()]
    check_downhill(graph, lambda corner: landscape.height[list(corner)].min(), mouths)


@every_grid
def test_high_ground_runs_in_ranges(kind):
    landscape = landscape_for(kind)
    grid = landscape.coasts.canvas.grid
    longest = graph_of(grid, pieces(grid, landscape.height_class == 2) == 0)
    length = nx.diameter(longest)
    assert length >= 12
    assert len(longest) / length < length / 2
