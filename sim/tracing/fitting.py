"""Finding the hex grid that is printed on a picture."""

from dataclasses import dataclass

import numpy as np

from sim.board.board import Layer
from sim.board.image import Floats, affine, scaling
from sim.formats.images import Scan
from sim.grid.geometry import Kind
from sim.tracing.aligning import Aligner, Match, cell_near, slid
from sim.tracing.area import playing_area
from sim.tracing.dots import on_every_dot
from sim.tracing.patterns import Marks
from sim.tracing.placing import Frame, Placement, pitch_at
from sim.tracing.repeats import Guess, guesses
from sim.tracing.ridges import Greys, Plane

_GUESSES_CHECKED = 60
_MATCHES_SPREAD = 3
_ENOUGH, _CERTAIN = 0.25, 0.4
# The likeness that is worth following up, that is enough, and that ends the search.
_BARS: dict[Marks, tuple[float, float, float]] = {
    "sides": (0.12, _ENOUGH, _CERTAIN),
    "corners": (0.45, 0.45, 0.5),
    "centres": (0.45, 0.45, 0.45),
}
_CLEAN, _CLEAN_IF_THICK = 0.6, 0.65
_BEYOND_DOTS = 0.3  # dots alone never look more like sides than this
_FEWEST_HEXES = 7
_SWAP = affine((0, 1), (1, 0))  # a flat grid is a pointy one with x and y exchanged


@dataclass(frozen=True, eq=False)
class Fit:
    placement: Placement
    present: Layer


def _cells(greys: Greys, repeats: list[Guess]) -> list[tuple[Floats, Plane]]:
    return [(guess.matrix, cell_near(greys, guess.matrix)) for guess in repeats[:_GUESSES_CHECKED]]


def _best_match(greys: Greys, cells: list[tuple[Floats, Plane]], marks: Marks = "sides") -> Match | None:
    promising, enough, certain = _BARS[marks]
    nearby = sorted((slid(*each, marks, greys.breadth) for each in cells), key=lambda match: -match.likeness)
    best: Match | None = None
    for start in nearby[:_MATCHES_SPREAD]:
        if start.likeness < promising or (best and best.likeness > certain):
            break
        found = start if marks == "sides" else on_every_dot(greys, start)
        if found is None:
            continue
        match = Aligner(greys, pitch_at(found.matrix, (0, 0)), found.ink, marks).spread(found.matrix)
        if match.likeness > (best.likeness if best else enough):
            best = match
    return best


def _likeliest(scan: Scan) -> tuple[Greys, Match | None]:
    """Thin lines, unless dots, thick lines, or edges between colours, make a plainly better honeycomb."""
    greys = Greys(scan)
    cells = _cells(greys, repeats := guesses(greys, 512))
    best = _best_match(greys, cells)
    unsure = best is None or best.likeness < _BEYOND_DOTS
    if unsure and (dotted := _best_match(greys, cells, "corners") or _best_match(greys, cells, "centres")):
        return greys, dotted
    # Large tiles show faint lines. Small ones suit a photograph, whose pitch changes across a large one.
    best = best or _best_match(greys, _cells(greys, guesses(greys, 256)))
    if best and best.likeness < _CLEAN:
        ticks = Aligner(greys, pitch_at(best.matrix, (0, 0)), best.ink, "corners").settle(best.matrix)
        if ticks.likeness > max(_BARS["corners"][2], best.likeness + 0.1):
            return greys, ticks
    if best is None or best.likeness < _CERTAIN:
        thick = _best_match(broad := greys.broadened(), _cells(broad, repeats))
        if thick and thick.likeness > _CLEAN_IF_THICK:  # when so blurred, a rough likeness comes by chance
            greys, best = broad, thick
    if best is None or best.likeness < _CLEAN:
        edged = _best_match(edges := Greys(scan, edges=True), _cells(edges, guesses(edges, 512)))
        bar = max(_CERTAIN, 1.3 * best.likeness if best else 0)
        if edged and edged.ink > 0 and edged.likeness > bar:
            greys, best = edges, edged
    return greys, best


def find_grid(scan: Scan) -> Fit | None:
    """None if the picture shows no hexes."""
    greys, best = _likeliest(scan)
    if best is None:
        return None
    kind: Kind = "pointy" if abs(best.matrix[0, 0]) > abs(best.matrix[1, 0]) else "flat"
    whole, _ = Placement.covering(kind, best.matrix if kind == "pointy" else best.matrix @ _SWAP, scan.size)
    present = playing_area(greys, whole, best.ink, best.marks)
    if present.sum() < _FEWEST_HEXES:
        return None
    frame = Frame.round(whole.grid, np.argwhere(present))
    return Fit(frame.placed(whole), frame.cut(present))


def snapped(scan: Scan, placement: Placement) -> Fit | None:
    """A grid that is nearly right, moved onto the lines, with the area that they cover. None if none show."""
    grid = placement.grid
    if grid.kind == "square":
        return None
    greys = Greys(scan)
    middle = scaling(1, origin=grid.centre(grid.rows // 2, grid.columns // 2))
    turn = _SWAP if grid.kind == "flat" else np.eye(3)
    start = placement.matrix @ middle @ turn
    matches = (
        max(
            (Aligner(greys, placement.pitch, ink, marks).settle(start / start[2, 2]) for ink in (1, -1)),
            key=lambda match: match.likeness,
        )
        for marks in _BARS
    )
    best = next((match for match in matches if match.likeness > _BARS[match.marks][1]), None)
    if best is None:
        return None
    moved = Placement(grid, best.matrix @ turn @ np.linalg.inv(middle))
    return Fit(moved, playing_area(greys, moved, best.ink, best.marks))
