"""Changes to the grid itself: where it lies on the picture, which hexes it has, and their labels."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, TypeVar

import cv2
import numpy as np
from numpy.typing import NDArray

from sim.board import Board
from sim.board.image import Floats, affine, project, scaling
from sim.core.errors import InputError
from sim.formats.images import Scan
from sim.formats.mapfile.image import placement_fault
from sim.grid import Labels
from sim.grid.geometry import Kind, Position
from sim.tracing.editor.work import Work
from sim.tracing.fitting import Fit, snapped
from sim.tracing.labelling import carried
from sim.tracing.placing import MAX_TRACED_HEXES, Frame, Placement, positions_at
from sim.tracing.suggesting import Suggestions

_Value = TypeVar("_Value")
_HEXES_ACROSS = 12
_SMALLEST_PITCH = 4


def plain_grid(kind: Kind, size: tuple[int, int]) -> Fit:
    """A grid over a whole picture, for the user to drag into place."""
    pitch = min(size) / _HEXES_ACROSS
    whole, _ = Placement.covering(kind, scaling(pitch, origin=(pitch, pitch)), size)
    present = whole.inside(size, 1)
    frame = Frame.round(whole.grid, np.argwhere(present))
    return Fit(frame.placed(whole), frame.cut(present))


def with_hexes(work: Work, wanted: set[Position]) -> Work:
    """`wanted` may reach beyond the grid. Each hex keeps what it has, and its label once labels are set."""
    if not wanted:
        raise InputError.of("a map needs at least one hex")
    if np.prod(np.ptp(list(wanted), axis=0) + 1) > MAX_TRACED_HEXES:
        raise InputError.of(f"the limit is {MAX_TRACED_HEXES:,} hexes")
    old, frame = work.board, Frame.round(work.board.grid, list(wanted))
    before = zip(frame.rows.ravel().tolist(), frame.columns.ravel().tolist(), strict=True)
    moves = {
        was: (row, column)
        for was, (row, column) in zip(before, np.ndindex(frame.grid.shape), strict=True)
        if was in wanted
    }
    present = np.zeros(frame.grid.shape, bool)
    present[tuple(np.transpose(list(moves.values())))] = True
    labels = carried(old.labels, frame) if work.labelled else Labels.default(frame.grid)
    bare = replace(old, grid=frame.grid, labels=labels, present=present)

    def cut(layers: Mapping[str, NDArray[Any]]) -> dict[str, NDArray[Any]]:
        return {
            n: frame.cut(layer) * (present if layer.ndim == 2 else bare.has_neighbour)
            for n, layer in layers.items()
        }

    def moved(by_position: Mapping[Position, _Value]) -> dict[Position, _Value]:
        return {moves[at]: value for at, value in by_position.items() if at in moves}

    groups: Any = {group: cut(getattr(old, group)) for group in ("terrain", "hexsides", "regions", "numbers")}
    places = {name: moves[at] for name, at in old.places.items() if at in moves}
    pieces = tuple(p.model_copy(update={"at": moves[p.at]}) for p in work.setup.pieces if p.at in moves)
    return replace(
        work,
        board=replace(bare, places=places, **groups),
        matrix=work.matrix @ frame.shift,
        suggestions=Suggestions(cut(work.suggestions.terrain), cut(work.suggestions.hexsides)),
        refused=cut(work.refused),
        pins=moved(work.pins),
        typed=moved(work.typed),
        setup=work.setup.model_copy(update={"pieces": pieces}),
    )


def hexes_of(board: Board) -> set[Position]:
    return {(row, column) for row, column in np.argwhere(board.present).tolist()}


def pinned(work: Work, pins: Mapping[Position, tuple[float, float]]) -> Work:
    """One pin slides the grid, two turn and scale it, three skew it, and four or more give it perspective."""
    grid = work.board.grid
    plane, wanted = np.array([grid.centre(*at) for at in pins]), np.array(list(pins.values()))
    if _hold_perspective(plane):
        matrix: Any = cv2.findHomography(plane, wanted)[0]
    else:
        matrix = _moving(project(work.matrix, plane), wanted, _spread(plane) > 0.4) @ work.matrix
    if matrix is None or placement_fault(matrix, grid) or Placement(grid, matrix).pitch < _SMALLEST_PITCH:
        raise InputError.of("no grid passes through those centres; undo, or clear the pins")
    if np.linalg.det(matrix / matrix[2, 2]) < 0:
        raise InputError.of("those centres would turn the grid over; undo, or clear the pins")
    return replace(work, matrix=matrix, pins=pins)


def _spread(points: Floats) -> float:
    """How far points are from lying in a line."""
    return float(np.linalg.svd(points - points.mean(axis=0))[1][-1]) if len(points) > 2 else 0


def _hold_perspective(points: Floats) -> bool:
    return len(points) > 3 and all(_spread(np.delete(points, n, axis=0)) > 1.5 for n in range(len(points)))


def _moving(now: Floats, wanted: Floats, may_skew: bool) -> Floats:
    before, after = now - now.mean(axis=0), wanted - wanted.mean(axis=0)
    if may_skew:
        across, down = np.linalg.lstsq(before, after, rcond=None)[0]
    else:
        old, new = before @ (1, 1j), after @ (1, 1j)
        turn = np.vdot(old, new) / np.vdot(old, old) if len(now) > 1 else 1 + 0j
        across, down = (turn.real, turn.imag), (-turn.imag, turn.real)
    return affine(across, down, wanted.mean(axis=0)) @ scaling(1, origin=-now.mean(axis=0))


def snapped_to_lines(work: Work, scan: Scan) -> Work:
    fit = snapped(scan, work.placement)
    if fit is None:
        raise InputError.of("no printed lines were found near the grid; drag some centres closer first")
    return replace(work, matrix=fit.placement.matrix, pins={})


def covering(work: Work, scan: Scan) -> Work:
    """With every hex that is printed on the picture, or if no lines show, every hex that fits on it."""
    grid = work.board.grid
    first = grid.centre(0, 0)
    whole, start = Placement.covering(grid.kind, work.matrix @ scaling(1, origin=first), scan.size)
    fit = snapped(scan, whole)
    rows, columns = np.nonzero(fit.present if fit and fit.present.any() else whole.inside(scan.size, 0.9))
    points = np.column_stack(whole.grid.centre(rows + start[0], columns + start[1])) + first
    return with_hexes(work, {(row, column) for row, column in positions_at(grid, points).tolist()})
