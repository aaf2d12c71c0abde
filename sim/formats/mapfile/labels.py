"""A map's `[labels]` table, to and from `Labels`."""

from dataclasses import replace
from typing import Any

from sim.core.report import Report
from sim.formats.mapfile.schema import AxisTable, LabelsTable
from sim.grid import Grid, Labels
from sim.grid.labels import Axis


def labels_from_table(table: LabelsTable, grid: Grid, report: Report) -> Labels | None:
    column, row = _axis(table.column, report.under("column")), _axis(table.row, report.under("row"))
    if column is None or row is None:
        return None
    labels = Labels(grid, column, row, table.first == "row", table.separator, table.slant, table.stagger)
    labels = replace(labels, prefix=table.prefix, suffix=table.suffix)
    labels = _with_widths(_with_starts(labels, table), table)
    if cause := labels.fault():
        report.error(cause)
        return None
    return labels


def labels_to_table(labels: Labels) -> dict[str, Any]:
    """Widths are always recorded, so that labels stay as they are when the map is enlarged."""
    same_width = labels.column.width == labels.row.width
    table: dict[str, Any] = {
        "first": labels.row_first and "row",
        "separator": labels.separator,
        "width": same_width and labels.row.width,
        "slant": labels.slant,
        "stagger": labels.stagger,
        "prefix": labels.prefix,
        "suffix": labels.suffix,
    }
    for name, axis in (("column", labels.column), ("row", labels.row)):
        is_number = axis.style == "numbers"
        keys = {
            "style": not is_number and axis.style,
            "descending": axis.descending,
            "width": not same_width and axis.width,
            "skip": axis.skip,
            "signed": axis.signed,
        }
        table[name] = written = {key: value for key, value in keys.items() if value}
        if axis.start != 1 or axis.descending or labels.slant or axis.signed:
            written["start"] = axis.start if is_number else axis.spell(axis.start)
    return {key: value for key, value in table.items() if value}


def _axis(table: AxisTable, report: Report) -> Axis | None:
    axis = Axis(table.style, 1, table.descending, 1, table.skip.upper(), table.signed)
    if table.start is None:
        return axis
    start = axis.read(table.start) if isinstance(table.start, str) else table.start
    if start is None or not (-1_000_000 if table.signed else 0) <= start <= 1_000_000:
        example = "1, or set style" if table.style == "numbers" else '"A"'
        report.error(
            f"{table.start!r} is not among this style's {table.style}; write, say, {example}", "start"
        )
        return None
    return replace(axis, start=start)


def _with_starts(labels: Labels, table: LabelsTable) -> Labels:
    """With no `start`, the lowest count on the map is 1, stagger aside."""
    spans = replace(labels, stagger=0).spans
    column, row = (
        axis if given.start is not None else replace(axis, start=axis.start + 1 - spans[name][0])
        for name, axis, given in (("column", labels.column, table.column), ("row", labels.row, table.row))
    )
    return replace(labels, column=column, row=row)


def _with_widths(labels: Labels, table: LabelsTable) -> Labels:
    """With no `width`, numbers are padded only if they run together."""
    run_together = not table.separator and table.column.style == table.row.style == "numbers"
    digits = max(2, *(len(str(highest)) for _, highest in labels.spans.values()))
    width = table.width or (digits if run_together else 1)
    return replace(
        labels,
        column=replace(labels.column, width=table.column.width or width),
        row=replace(labels.row, width=table.row.width or width),
    )
