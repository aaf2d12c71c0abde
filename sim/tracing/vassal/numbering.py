"""A module's way of numbering a grid, as `Labels`."""

import math
from dataclasses import replace

import numpy as np

from sim.core.report import Report
from sim.formats.mapfile.schema import MAX_AFFIX
from sim.grid import Grid, Labels
from sim.grid.labels import Axis
from sim.tracing.labelling import Counts, counting
from sim.tracing.vassal.buildfile import Mesh, Part

_H, _V = "$column$", "$row$"


def module_labels(
    numbering: Part,
    mesh: Mesh,
    grid: Grid,
    raw: tuple[Counts, Counts],
    extent: tuple[float, float],
    wrap: str,
    report: Report,
) -> Labels:
    """`raw` is the module's own row and column of each hex, and `wrap` the format of the grid's zone."""
    rows, columns = raw
    sideways = mesh.kind == "pointy"
    h, v = _counts(numbering, mesh, *((rows, columns) if sideways else (columns, rows)), extent)
    parts = [_axis(numbering, "h", h), _axis(numbering, "v", v)]
    (column, column_counts), (row, row_counts) = parts[::-1] if sideways else parts
    labels = counting(Labels(grid, column, row), row_counts, column_counts)
    if labels is None:
        report.warn("the module's labels follow no even scheme, so the hexes are numbered from 0101")
        return Labels.default(grid)
    prefix, h_first, separator, suffix = _wording(numbering, wrap)
    labels = replace(labels, row_first=h_first == sideways, separator=separator)
    if len(separator) > 3 or labels.fault():
        labels = replace(labels, separator=".")
        if labels.fault():
            report.warn("the module's labels are too long, so the hexes are numbered from 0101")
            return Labels.default(grid)
        report.warn(
            f"the module's labels could be read in two ways, so they are written as {labels.label(0, 0)}"
        )
    wrapped = replace(labels, prefix=prefix, suffix=suffix)
    return labels if max(len(prefix), len(suffix)) > MAX_AFFIX or wrapped.fault() else wrapped


def _counts(
    numbering: Part, mesh: Mesh, c: Counts, r: Counts, extent: tuple[float, float]
) -> tuple[Counts, Counts]:
    """The numbers behind the H part and the V part of each label."""
    steps = (mesh.dx, mesh.dy) if mesh.kind == "square" else (mesh.dy, mesh.dx)
    across, down = (math.floor(length / step + 0.5) for length, step in zip(extent, steps, strict=True))
    turns = [(numbering.flag("hDescend"), across), (numbering.flag("vDescend"), down)]
    (c_descends, last_c), (r_descends, last_r) = turns[::-1] if mesh.kind == "pointy" else turns
    h, v = last_c - c if c_descends else c, last_r - r if r_descends else r
    stagger = mesh.kind != "square" and numbering.flag("stagger", True)
    if stagger:
        v = v + c % 2 * (-1 if r_descends else 1)
    if "Oblique" in numbering.tag:
        half = np.trunc(h / 2).astype(np.int64)
        v = v + (half if stagger else 1 - half)
    return h + int(numbering.number("hOff", 1)), v + int(numbering.number("vOff", 1))


def _axis(numbering: Part, part: str, counts: Counts) -> tuple[Axis, Counts]:
    signed = bool(counts.min() < 0)
    if numbering.keys.get(f"{part}Type", "N").startswith("A"):
        return Axis("doubled-letters", signed=signed), counts + 1
    return Axis(width=min(max(int(numbering.number(f"{part}Leading", 1)), 0), 8) + 1, signed=signed), counts


def _wording(numbering: Part, wrap: str) -> tuple[str, bool, str, str]:
    """What comes before a label, whether its H part is first, what parts the two, and what follows."""
    order = (_V, _H) if numbering.keys.get("first", "H").startswith("V") else (_H, _V)
    plain = numbering.keys.get("sep", "")[:99].join(order)
    own = numbering.keys.get("locationFormat", "$gridLocation$")[:99].replace("$gridLocation$", plain)
    # A format that hides a part of the label, or works it out, is not what the map has printed on it.
    formats = (wrap[:99].replace("$gridLocation$", own), own, plain)
    whole = next((f for f in formats if f.count(_H) == f.count(_V) == 1 and _is_plain(f)), ".".join(order))
    prefix, separator, suffix = whole.strip().replace(_V, _H).split(_H)
    return prefix, whole.index(_H) < whole.index(_V), separator, suffix


def _is_plain(format: str) -> bool:
    return format.count("$") == 4 and not format.startswith("{")
