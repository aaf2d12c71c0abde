"""Which hexes of an endless grid are printed on a picture: the playing area.

It is taken to be the rectangle that best explains the lines seen. Its edge then moves out over hexes whose
outlines plainly show, and in over those whose outlines are plainly missing. Where artwork might hide a line,
the edge stays.
"""

import cv2
import numpy as np

from sim.board.board import Layer
from sim.board.image import Floats, project, scaling
from sim.formats.images import Scan
from sim.grid import Grid
from sim.tracing.patterns import Marks
from sim.tracing.placing import Placement, around, centres, outline, steps
from sim.tracing.ridges import Greys, Plane, resized, ridges, sampled

_PITCH = 40
_CLIPPED = 0.8  # a hex counts if this much of its width is in the picture
_FAINTEST = 0.4  # the least share of a usual line's strength that is more likely a line than not
_PLAINLY = 2.0  # standard deviations
_SAME_COLOUR = 14  # in levels of red, green and blue


def playing_area(greys: Greys, placement: Placement, ink: int, marks: Marks = "sides") -> Layer:
    grid, inside = placement.grid, placement.inside(greys.size, _CLIPPED)
    if not inside.any():
        return inside
    level = greys.at_pitch(placement.pitch, _PITCH)
    lines, on_level = (
        ink * ridges(level, greys.breadth),
        Placement(grid, greys.onto(level) @ placement.matrix),
    )
    strength, clutter = (
        _lines(lines, on_level, inside, greys.breadth) if marks == "sides" else _dots(lines, on_level, marks)
    )
    whole = np.maximum(strength.mean(axis=-1)[inside], 0)
    usual = float((whole**2).sum() / (whole.sum() + 1e-6))
    evidence = np.minimum(strength, 2 * _FAINTEST * usual) - _FAINTEST * usual
    ends = placement.corners(1.06)
    middles = (ends + np.roll(ends, -1, axis=2)) / 2
    evidence *= np.all((middles > 0) & (middles < greys.size), axis=-1)
    area = _best_rectangle(grid, inside, evidence)
    while True:  # the arms of a map that is far from a rectangle
        beside = around(grid, area)
        count, total = (~beside).sum(axis=-1), (evidence * ~beside).sum(axis=-1)
        shown = (total > _PLAINLY * np.median(clutter[inside]) * np.sqrt(count)) & (
            beside | (evidence > 0)
        ).all(axis=-1)
        if not (shown := shown & inside & ~area & beside.any(axis=-1)).any():
            break
        area |= shown
    largest = area.copy()
    while not greys.edges:  # where two hexes of one colour meet, there is no edge to miss
        exposed = ~around(grid, area) & area[..., None]
        count, total = exposed.sum(axis=-1), (evidence * exposed).sum(axis=-1)
        bare = (total < -np.maximum(_PLAINLY * clutter * np.sqrt(count), count * usual / 8)) & (count > 1)
        if not (bare := bare | (count == grid.directions)).any():
            break
        area &= ~bare
    faint = evidence.mean(axis=-1) < usual / 8
    return area | _hidden(greys.scan, placement, largest & ~area, area, faint, inside & ~largest)


def _hidden(scan: Scan, placement: Placement, cut: Layer, kept: Layer, faint: Layer, beyond: Layer) -> Layer:
    """Those hexes cut whose colour hides the lines within the map too, and is not the margin's."""
    if not cut.any() or not kept.any() or not beyond.any():
        return np.zeros_like(cut)
    small = resized(np.asarray(scan.pixels), min(1, 6 / (placement.pitch * scan.reduction[0, 0])))
    onto = scaling(small.shape[1] / scan.size[0], small.shape[0] / scan.size[1])
    colours = sampled(small, project(onto, placement.corners(0.5))).mean(axis=2)

    def alike(layer: Layer) -> Floats:
        others = colours[layer][:: kept.size // 5000 + 1]
        return np.array(
            [(np.linalg.norm(others - each, axis=1) < _SAME_COLOUR).sum() for each in colours[cut]]
        )

    hidden = np.zeros_like(cut)
    hidden[cut] = (alike(kept & faint) > np.maximum(2, alike(kept) / 2)) & (alike(beyond) < 3)
    return hidden


def _dots(lines: Plane, placement: Placement, marks: Marks) -> tuple[Floats, Floats]:
    """As `_lines`, where a side is shown by the dots at its ends, or by the dot in its hex's centre."""
    corners = outline(placement.grid.kind)
    spots = centres(placement.grid)[:, :, None] + corners * (marks == "corners")
    rings = np.multiply.outer([0.04, 0.19], corners)
    core, halo = np.moveaxis(
        sampled(lines, project(placement.matrix, spots[..., None, None, :] + rings)), -2, 0
    )
    dots = core.mean(axis=-1) - np.median(halo, axis=-1)
    clutter = halo.std(axis=-1).mean(axis=-1) * (1 if marks == "corners" else 2)
    return np.minimum(dots, np.roll(dots, -1, axis=-1)), clutter


def _lines(lines: Plane, placement: Placement, inside: Layer, breadth: float) -> tuple[Floats, Floats]:
    """How strongly each hexside shows, and for each hex how strongly other things look like lines."""
    corners = outline(placement.grid.kind)
    along = np.linspace(0.1, 0.9, 14)[:, None, None]
    across = np.append(np.multiply([-2.2, -0.5, 0.5, 2.2], breadth / placement.pitch), [-0.16, -0.25])[
        :, None
    ]
    strength, stray = np.zeros((2, *inside.shape, 6))
    for side, step in enumerate(steps(placement.grid)):
        offsets = corners[side] + along * (corners[(side + 1) % 6] - corners[side]) + across * step
        points = project(placement.matrix, centres(placement.grid)[inside][:, None, None] + offsets)
        strip = sampled(lines, points)
        within, near, far, beyond, *inner = (strip.mean(axis=1) + np.median(strip, axis=1)).T / 2
        # Where one colour meets another along a side, the line may be lost, but the edge tells as much.
        edge = np.abs(within - beyond) / 2 - 0.2
        strength[inside, side] = np.maximum((near + far) / 2 - (within + beyond) / 4, edge)
        stray[inside, side] = np.mean(np.square(inner), axis=0)
    return strength, np.sqrt(stray.mean(axis=-1))


def _best_rectangle(grid: Grid, inside: Layer, evidence: Floats) -> Layer:
    """Its edges move by half a hex along a line, so alternate lines may end together or apart."""
    places = [
        np.unique(np.rint(axis * 100), return_inverse=True)[1].reshape(grid.shape)
        for axis in np.moveaxis(centres(grid), -1, 0)
    ]
    x, y = places
    sheet = np.zeros((y.max() + 1, x.max() + 1))
    sheet[y, x] = np.where(inside, evidence.sum(axis=-1), 0)

    def hexes(limits: list[int]) -> Layer:
        return np.asarray(inside & (x >= limits[0]) & (x <= limits[1]) & (y >= limits[2]) & (y <= limits[3]))

    def worth(limits: list[int]) -> float:
        """Each side that the rectangle has counts once, whether one of its hexes has it or two."""
        area = hexes(limits)
        return float((evidence * np.where(around(grid, area), 0.5, 1))[area].sum())

    if not (rough := hexes(_richest(sheet))).any():
        return rough
    limits = [int(end) for place in (x[rough], y[rough]) for end in (place.min(), place.max())]
    for edge in (0, 1, 2, 3) * 2:
        moves = (
            [*limits[:edge], limits[edge] + move, *limits[edge + 1 :]] for move in (0, -1, 1, -2, 2, -3, 3)
        )
        limits = max(moves, key=worth)
    return hexes(limits)


def _richest(sheet: Floats) -> list[int]:
    """The first and last column, and row, of the block with the greatest sum."""
    sums = cv2.integral(sheet)
    best, limits = -np.inf, [0, 0, 0, 0]
    for top in range(len(sheet)):
        running = sums[top + 1 :] - sums[top]
        gains = running - np.minimum.accumulate(running, axis=1)
        if gains.max() > best:
            rows, end = divmod(int(gains.argmax()), gains.shape[1])
            best, limits = gains.max(), [int(running[rows, : end + 1].argmin()), end - 1, top, top + rows]
    return limits
