"""Finding the hex grid that is printed on a picture."""

from dataclasses import dataclass

import numpy as np

from sim.board.board import Layer
from sim.board.image import affine, scaling
from sim.formats.images import Scan
from sim.grid.geometry import Kind
from sim.tracing.aligning import Aligner, Match, match_nearby
from sim.tracing.area import playing_area
from sim.tracing.placing import Frame, Placement, pitch_at
from sim.tracing.repeats import Guess, guesses
from sim.tracing.ridges import Greys

_GUESSES_CHECKED = 60
_MATCHES_SPREAD = 3
_PROMISING, _ENOUGH, _CERTAIN = 0.12, 0.25, 0.4
_CLEAN, _CLEAN_IF_THICK = 0.6, 0.65
_FEWEST_HEXES = 7
_SWAP = affine((0, 1), (1, 0))  # a flat grid is a pointy one with x and y exchanged


@dataclass(frozen=True, eq=False)
class Fit:
    placement: Placement
    present: Layer


def _best_match(greys: Greys, repeats: list[Guess]) -> Match | None:
    nearby = [match_nearby(greys, guess.matrix) for guess in repeats[:_GUESSES_CHECKED]]
    nearby.sort(key=lambda match: -match.likeness)
    best: Match | None = None
    for start in nearby[:_MATCHES_SPREAD]:
        if start.likeness < _PROMISING or (best and best.likeness > _CERTAIN):
            break
        match = Aligner(greys, pitch_at(start.matrix, (0, 0)), start.ink).spread(start.matrix)
        if match.likeness > (best.likeness if best else _ENOUGH):
            best = match
    return best


def _likeliest(scan: Scan) -> tuple[Greys, Match | None]:
    """Thin lines, unless thick ones, or edges between colours, make a plainly better honeycomb."""
    greys = Greys(scan)
    repeats = guesses(greys, 512)
    # Large tiles show faint lines. Small ones suit a photograph, whose pitch changes across a large one.
    best = _best_match(greys, repeats) or _best_match(greys, guesses(greys, 256))
    if best is None or best.likeness < _CERTAIN:
        thick = _best_match(broad := greys.broadened(), repeats)
        if thick and thick.likeness > _CLEAN_IF_THICK:  # when so blurred, a rough likeness comes by chance
            greys, best = broad, thick
    if best is None or best.likeness < _CLEAN:
        edged = _best_match(edges := Greys(scan, edges=True), guesses(edges, 512))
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
    present = playing_area(greys, whole, best.ink)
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
    matches = (Aligner(greys, placement.pitch, ink).settle(start / start[2, 2]) for ink in (1, -1))
    best = max(matches, key=lambda match: match.likeness)
    if best.likeness < _ENOUGH:
        return None
    moved = Placement(grid, best.matrix @ turn @ np.linalg.inv(middle))
    return Fit(moved, playing_area(greys, moved, best.ink))
