"""Making sure of a grid that shows only as dots, which much else can be mistaken for."""

from dataclasses import replace

import numpy as np

from sim.board.image import affine, project, scaling
from sim.tracing.aligning import Match, cell_near, slid
from sim.tracing.patterns import CELL, likenesses
from sim.tracing.placing import pitch_at
from sim.tracing.repeats import upright
from sim.tracing.ridges import Greys, Plane, sampled

_FINEST = 20  # in pixels; finer dots are a printer's screen
_ALIKE, _ROUND, _ROUNDER = 0.88, 0.77, 0.06


def on_every_dot(greys: Greys, match: Match) -> Match | None:
    """Every third or fourth dot makes as good a grid as all of them. None if they are not a grid's dots."""
    for _ in range(3):
        if pitch_at(match.matrix, (0, 0)) < _FINEST:
            break
        cell = match.ink * cell_near(greys, match.matrix)
        fits = likenesses(cell, match.marks, greys.breadth)
        places = (np.argwhere(fits > _ALIKE * fits.max())[:, ::-1] / cell.shape[::-1] + 0.5) % 1 - 0.5
        others = [step for step in places * CELL @ (1, 1j) if 0.12 < abs(step) < 0.7]
        if not others:
            if match.marks == "corners":
                return match
            return _among_ticks(greys, match) if _roundness(cell) > _ROUND else None
        nearest = min(others, key=abs)
        # A finer grid of hexes fits a whole number of times into this one.
        turns = [a + b * np.exp(1j * np.pi / 3) for a in range(-8, 9) for b in range(-8, 9) if a or b]
        step = 1 / min(turns, key=lambda turn: abs(1 / turn - nearest))
        steps = np.array([0, step, step * np.exp(1j * np.pi / 3)])
        origin, one, other = project(match.matrix, np.column_stack([steps.real, steps.imag]))
        matrix = upright(one - origin, other - origin, origin)
        match = slid(matrix, cell_near(greys, matrix), match.marks, greys.breadth)
    return None


def _among_ticks(greys: Greys, match: Match) -> Match:
    """Dots with ticks at the corners pass for the dots of finer hexes, but only a third are round."""
    coarse = match.matrix @ affine((0, CELL[1]), (CELL[1], 0))
    sites = [coarse @ scaling(1, origin=(0, step / CELL[1])) for step in range(3)]
    roundness = np.array([_roundness(cell_near(greys, site)) for site in sites])
    _, second, first = np.sort(roundness)
    rounder = first - second > max(_ROUNDER, 1.2 * (1 - first))
    return replace(match, matrix=sites[roundness.argmax()]) if rounder else match


def _roundness(cell: Plane) -> float:
    """How alike the cell is on all sides of its origin. A digit of each hex's number is not."""
    points = np.multiply.outer(np.linspace(0.02, 0.2, 10), np.exp(2j * np.pi * np.arange(16) / 16))
    places = (np.stack([points.real, points.imag], axis=-1) / CELL + 1) * cell.shape[::-1]
    rings = sampled(np.tile(cell, (2, 2)), places)
    return float((rings.mean(axis=1) ** 2).mean() / ((rings**2).mean() + 1e-9))
