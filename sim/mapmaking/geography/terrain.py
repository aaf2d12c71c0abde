"""Terrain from areas, heights and listed points."""

import numpy as np

from sim.core.report import Report
from sim.mapmaking.geography.draft import Draft
from sim.mapmaking.geography.recipe import Terrain
from sim.mapmaking.geography.sheet import Floats, Mask


def add_terrain(draft: Draft, entries: list[Terrain], report: Report) -> None:
    """A land hex takes the first entry that it matches, and every overlay that it matches.

    An entry with no feature keeps its hexes bare.
    """
    bare = draft.land.copy()
    for index, entry in enumerate(entries):
        hexes = _matching(draft, entry, report.under(index))
        if not entry.overlay:
            hexes &= bare
            bare &= ~hexes
        if entry.feature:
            draft.terrain[entry.feature] |= hexes


def _matching(draft: Draft, entry: Terrain, report: Report) -> Mask:
    suitable = draft.shore(entry.beside, report)
    hexes = suitable & _fits_heights(draft, entry, report)
    if entry.is_given:
        hexes &= draft.dry_share(draft.sheet.covered(draft.shape(entry, report))) >= entry.cover
    elif entry.at:
        hexes[:] = False
    if entry.spare_places:
        hexes[list(draft.places.values())] = False
    for index, point in enumerate(entry.at):
        if (hex_ := draft.hex_of(point, suitable, report.under("at", index))) is None:
            continue
        if not suitable[hex_]:
            report.error(f"{point} is not beside {entry.beside}", "at", index)
        hexes[hex_] = True
    return hexes


def _fits_heights(draft: Draft, entry: Terrain, report: Report) -> Mask:
    fits = np.ones(draft.sheet.count, bool)
    limits = ((_height, entry.min_height, entry.max_height), (_relief, entry.min_relief, entry.max_relief))
    for measure, least, most in limits:
        if least is None and most is None:
            continue
        if draft.sources.heights is None:
            report.error("limits on height and relief need an [elevation] grid")
            break
        values = measure(draft, draft.sources.heights)
        fits &= (values >= (-np.inf if least is None else least)) & (
            values <= (np.inf if most is None else most)
        )
    return fits


def _height(draft: Draft, heights: Floats) -> Floats:
    """The mean over each hex's land."""
    dry = draft.dry_samples
    return np.asarray((heights * dry).sum(axis=1) / np.maximum(dry.sum(axis=1), 1))


def _relief(draft: Draft, heights: Floats) -> Floats:
    """Highest point less lowest, averaged half and half with the neighbours' so that ranges hold together."""
    own = np.ptp(np.maximum(heights, 0), axis=1)
    pairs = draft.sides.hexes
    around = np.bincount(pairs.ravel(), own[pairs[:, ::-1]].ravel()) / np.bincount(pairs.ravel())
    return np.asarray((own + around) / 2)
