"""Which hexes of an endless grid are printed on a picture: the playing area."""

import networkx as nx
import numpy as np

from sim.board.board import Layer
from sim.board.image import Floats, project
from sim.grid import Grid
from sim.tracing.placing import Placement, around, centres, outline, steps
from sim.tracing.ridges import Greys, sampled

_PITCH = 48
_CLIPPED = 0.7  # a hex counts if this much of its width is in the picture
_SURE = 2.0
_LEAST_PIECE = 0.2


def playing_area(greys: Greys, placement: Placement, ink: int) -> Layer:
    """The hexes whose outlines show, and those among them where artwork may hide the outline."""
    grid, inside = placement.grid, placement.inside(greys.size, _CLIPPED)
    evidence = np.sort(_evidence(greys, placement, ink, inside), axis=-1)
    # A hex just beyond the edge has up to three printed sides, so its others decide.
    score = np.where(inside, evidence[..., :3].mean(axis=-1), -_SURE)
    shown = inside & (evidence[..., 1:3].mean(axis=-1) > _SURE / 4)
    shown &= around(grid, shown).sum(axis=-1) >= 2
    near = shown | (inside & (around(grid, shown).sum(axis=-1) >= 2))
    pieces = _pieces(grid, near)
    if not pieces:
        return shown
    largest = max(piece.sum() for piece in pieces)
    shown &= np.any([piece for piece in pieces if piece.sum() >= _LEAST_PIECE * largest], axis=0)
    boxed = inside & _boxed(grid, shown)
    nearby = (2 * score + around(grid, np.where(shown, _SURE / 2, score) * boxed).sum(axis=-1) / 3) / 4
    bare = ~boxed | (~shown & (score < -_SURE / 4) & (nearby < -_SURE / 8))
    rim = ~boxed | (around(grid, boxed).sum(axis=-1) < grid.directions)
    outside = [piece for piece in _pieces(grid, bare) if (piece & rim).any()]
    area = boxed & ~np.any([~boxed, *outside], axis=0)
    kept: Layer = np.any([piece for piece in _pieces(grid, area) if (piece & shown).any()] or [area], axis=0)
    return kept


def _evidence(greys: Greys, placement: Placement, ink: int, inside: Layer) -> Floats:
    """`[row, column, direction]`: above 0 where a line shows, and below where one would show but does not."""
    level = greys.at_pitch(placement.pitch, _PITCH)
    onto = greys.onto(level)
    pixel = 1 / (placement.pitch * onto[0, 0])
    corners, grey = outline(placement.grid.kind), level.astype(np.float32)
    along = np.linspace(0.12, 0.88, 9)[:, None, None]
    across = (np.arange(-4, 5) * max(pixel, 0.02))[:, None]
    strength, noise = np.zeros((2, *inside.shape, 6))
    for side, step in enumerate(steps(placement.grid)):
        offsets = corners[side] + along * (corners[(side + 1) % 6] - corners[side]) + across * step
        points = centres(placement.grid)[inside][:, None, None] + offsets
        strip = ink * sampled(grey, project(onto @ placement.matrix, points))
        # Against the darker flank, so that the edge of a panel is no line. Paper stretches, hence three tries.
        darker = np.minimum(strip[..., :3], strip[..., 6:]) - strip[..., 3:6]
        typical = np.median(darker, axis=1)
        strength[inside, side] = typical.max(axis=-1)
        rough = np.abs(strip[..., :3] - strip[..., 6:]).mean(axis=(1, 2))
        noise[inside, side] = np.abs(darker - typical[:, None]).mean(axis=(1, 2)) / 2 + rough / 4
    usual = max(float(np.quantile(strength[inside], 0.8)), 1) if inside.any() else 1
    line = usual / 2
    evidence: Floats = line * (strength - line / 2) / (noise**2 + (line / 2) ** 2)
    return evidence.clip(-_SURE, _SURE)


def _boxed(grid: Grid, shown: Layer) -> Layer:
    """The least rectangle round the hexes that show, less any outermost line that has only a stray few."""
    places = np.rint(centres(grid) * 1000)
    box = np.ones(grid.shape, bool)
    for place in np.moveaxis(places, -1, 0) if shown.any() else ():
        values, counts = np.unique(place[shown], return_counts=True)
        solid = values[counts >= min(3, 0.2 * counts.max())]
        box &= (place >= solid[0]) & (place <= solid[-1])
    return box


def _pieces(grid: Grid, hexes: Layer) -> list[Layer]:
    cells = set(grid.cells[hexes].tolist())
    graph = nx.Graph((cell, cell + step) for cell in cells for step in (0, *grid.offsets) if cell + step in cells)
    return [np.isin(grid.cells, list(piece)) for piece in nx.connected_components(graph)]
