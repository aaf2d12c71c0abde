"""Working out a map's labels from a few of them."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import product
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sim.core.errors import InputError
from sim.formats.mapfile.schema import MAX_AFFIX
from sim.grid import Grid, Labels
from sim.grid.geometry import Position
from sim.grid.labels import Axis
from sim.tracing.placing import Frame

Counts = NDArray[np.int64]
_Parts = tuple[str, str, str, str]
"""A label's prefix, first part, separator and second part."""

_PART = "[0-9]{1,6}|[A-Z]{1,3}"
_SKIPS = ("", "I", "O", "IO")


def counting(labels: Labels, rows: Counts, columns: Counts) -> Labels | None:
    """The plainest scheme that gives every hex these counts, spelt as in `labels`."""
    second = (0, 1) if labels.grid.kind == "flat" else (1, 0)
    everywhere = np.indices(labels.grid.shape)
    for tried in _schemes(labels, (0,)):
        tried = _through(tried, (0, 0), (int(rows[0, 0]), int(columns[0, 0])))
        if labels.grid.contains(*second):
            along = second[0]
            tried = replace(tried, stagger=int((rows, columns)[along][second] - tried.counts(*second)[along]))
        if np.array_equal(tried.counts(*everywhere), (rows, columns)):
            return tried
    return None


def carried(labels: Labels, frame: Frame) -> Labels:
    """Labels for the new grid under which every hex keeps its own."""
    found = counting(replace(labels, grid=frame.grid), *labels.counts(frame.rows, frame.columns))
    if found is None or (found := _signed(found)).fault():
        raise InputError.of("the labels cannot be continued that far")
    return found


def labels_through(grid: Grid, typed: Mapping[Position, str]) -> Labels:
    """The plainest scheme that gives these hexes these labels."""
    positions, texts = list(typed), [text.strip().upper() for text in typed.values()]
    if len({row for row, _ in positions}) < 2 or len({column for _, column in positions}) < 2:
        raise InputError.of("give the labels of two hexes that share neither a row nor a column")
    options = []
    for spelling, counts in _spellings(grid, texts):
        for scheme in _schemes(spelling, (0, 1, -1)):
            tried = _signed(_through(scheme, positions[0], counts))
            if [tried.label(*at) for at in positions] == texts and not tried.fault():
                options.append(tried)
    if not options:
        raise InputError.of(f"no even way of counting gives {' and '.join(texts)} there; check them")
    return min(options, key=_oddness)


def _oddness(labels: Labels) -> float:
    axes = labels.row, labels.column
    usual_order = labels.row_first == (labels.grid.kind == "pointy")
    own = sum(1.5 * axis.descending + 2 * len(axis.skip) + axis.signed for axis in axes)
    split = abs(labels.row.width - labels.column.width) / 4 + len(labels.prefix) / 4
    return own + split + 3 * bool(labels.slant) + abs(labels.stagger) + 0.1 * (not usual_order)


def _schemes(labels: Labels, staggers: tuple[int, ...]) -> Iterator[Labels]:
    for slant, stagger, down, across in product(
        (None, *labels.slants), staggers, (False, True), (False, True)
    ):
        row, column = replace(labels.row, descending=down), replace(labels.column, descending=across)
        yield replace(labels, row=row, column=column, slant=slant, stagger=stagger)


def _through(labels: Labels, position: Position, counts: tuple[int, int]) -> Labels:
    """Started so that one hex has these counts."""
    row, column = (
        replace(axis, start=axis.start + wanted - now)
        for axis, wanted, now in zip(
            (labels.row, labels.column), counts, labels.counts(*position), strict=True
        )
    )
    return replace(labels, row=row, column=column)


def _signed(labels: Labels) -> Labels:
    """A corner of the grid that is not on the map may count below 0."""
    row, column = (
        replace(axis, signed=labels.spans[name][0] < axis.least)
        for name, axis in (("row", labels.row), ("column", labels.column))
    )
    return replace(labels, row=row, column=column)


def _spellings(grid: Grid, texts: list[str]) -> Iterator[tuple[Labels, tuple[int, int]]]:
    """Each way that the first label might be written, with the row's count and the column's in it."""
    for prefix, first, separator, second in _splits(texts[0]):
        for one, other, row_first in product(_axes(first), _axes(second), (False, True)):
            counts: Any = one.read(first), other.read(second)
            if None not in counts:
                row, column = (one, other) if row_first else (other, one)
                labels = Labels(grid, column, row, row_first, separator, prefix=prefix)
                yield labels, counts if row_first else counts[::-1]


def _splits(text: str) -> Iterator[_Parts]:
    for start in range(min(len(text), MAX_AFFIX + 1)):
        for end in range(start + 1, min(len(text), start + 7)):
            rest = re.fullmatch(f"([^0-9A-Z]{{0,3}})({_PART})", text[end:])
            if rest and re.fullmatch(_PART, text[start:end]) and not text[:start][-1:].isdigit():
                yield text[:start], text[start:end], rest[1], rest[2]


def _axes(part: str) -> list[Axis]:
    if part.isdigit():
        return [Axis(width=width) for width in range(len(part), 0, -1)]
    return [Axis(style, skip=skip) for skip in _SKIPS for style in ("doubled-letters", "letters")]


def tidy(name: str) -> str:
    """A name as one short line of printable text."""
    return " ".join("".join(each if each.isprintable() else " " for each in name[:200]).split())
