"""CSV and TSV text, whatever parts its cells."""

import csv
import io
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import islice

from sim.core.errors import InputError
from sim.formats.limits import MAX_SHEET_CELLS, MAX_SHEET_COLUMNS, MAX_SHEET_ROWS, check_count
from sim.formats.sheets.rows import HEADER_WITHIN, Row, filled_rows

_DELIMITERS = "\t;,|"
_DECLARED = re.compile(r'"?sep=([^\w"\n])"?[\t;,]*(?=\n)', re.IGNORECASE)


def delimited_rows(text: str, file: str, likeness: Callable[[Row], int]) -> Iterator[Row]:
    """The delimiter is the one declared, else the one that gives the best header, else the commonest."""
    if declared := _DECLARED.match(text):
        text, delimiter = text[declared.end() :], declared[1]
    else:
        delimiter = max(_DELIMITERS, key=lambda candidate: _fit(text, candidate, likeness))
    lines = text.count("\n")
    check_count(lines, MAX_SHEET_ROWS, "rows", file)
    check_count(lines + text.count(delimiter), MAX_SHEET_CELLS, "cells", file)
    for line, values in _records(text, delimiter, file):
        check_count(len(values), MAX_SHEET_COLUMNS, "columns", file)
        yield from filled_rows([(line, values)])


def _fit(text: str, delimiter: str, likeness: Callable[[Row], int]) -> tuple[int, int, bool]:
    rows: list[Row] = []
    with suppress(InputError):
        rows.extend(islice(filled_rows(_records(text[:200_000], delimiter, "")), HEADER_WITHIN))
    return max(map(likeness, rows), default=0), sum(len(row.values) > 1 for row in rows), delimiter in text


def _records(text: str, delimiter: str, file: str) -> Iterator[tuple[int, list[str]]]:
    # Strict reading catches a quote that is never closed, but would also refuse a space after one.
    unpadded = re.sub(rf'" ++(?={re.escape(delimiter)}|\n|$)', '"', text)
    reader = csv.reader(io.StringIO(unpadded), delimiter=delimiter, skipinitialspace=True, strict=True)
    line = 1
    try:
        for values in reader:
            yield line, values
            line = reader.line_num + 1
    except csv.Error:
        cause = 'a cell that starts with a quote (") must end with one, and quotes inside it must be doubled'
        too_long = f"a cell may hold at most {csv.field_size_limit():,} characters"
        raise InputError.of(
            f"{cause}; {too_long}" if len(text) > csv.field_size_limit() else cause, file, "", line
        ) from None
