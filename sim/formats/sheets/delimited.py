"""CSV and TSV text, whatever parts its cells."""

import csv
import io
import re
from collections.abc import Callable, Iterator
from contextlib import suppress

from sim.core.errors import InputError
from sim.formats.limits import MAX_SHEET_CELLS, MAX_SHEET_COLUMNS, MAX_SHEET_ROWS, check_count
from sim.formats.sheets.rows import Row, filled_rows, opening

_DELIMITERS = "\t;,|"
_SAMPLE = 200_000
_FEWEST_IN_A_ROW = 3
_QUOTED = re.compile(r'"[^"]*"|^#.*', re.MULTILINE)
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
    unquoted = _QUOTED.sub("", text[:_SAMPLE])
    is_spaced = 2 * unquoted.count(f"{delimiter} ") > unquoted.count(delimiter)
    parting = re.compile(re.escape(delimiter) + ("" if is_spaced else "(?! )"))
    for line, values in _records(text, delimiter, file):
        check_count(len(values), MAX_SHEET_COLUMNS, "columns", file)
        _check_swallowed_rows(values, delimiter, parting, file, line)
        yield from filled_rows([(line, values)])


def _check_swallowed_rows(
    values: list[str], delimiter: str, parting: re.Pattern[str], file: str, line: int
) -> None:
    """Two stray quotes, such as ditto marks, make one cell of all between them. Unlike a note of several
    lines, that cell has a row's worth of delimiters, spaced as the file's are; or, however spaced,
    it repeats another cell of its row, as rows do and sentences do not."""
    fewest = max(1, min(len(values) - 1, _FEWEST_IN_A_ROW))
    for value in filter(lambda value: "\n" in value, values):
        pieces = [piece.strip() for piece in value.partition("\n")[2].split(delimiter)]
        is_like_rows = len(pieces) > fewest and not set(filter(None, pieces)).isdisjoint(values)
        if is_like_rows or len(parting.findall(value)) >= fewest:
            last = line + "".join(values).count("\n")
            cause = f'a quote (") opens a cell that runs on to line {last}, and seems to swallow whole rows'
            raise InputError.of(f"{cause}; close the quote, or put the cell on one line", file, "", line)


def _fit(text: str, delimiter: str, likeness: Callable[[Row], int]) -> tuple[int, int, bool]:
    rows = opening(filled_rows(_sound_records(text[:_SAMPLE], delimiter)))
    return max(map(likeness, rows), default=0), sum(len(row.values) > 1 for row in rows), delimiter in text


def _sound_records(text: str, delimiter: str) -> Iterator[tuple[int, list[str]]]:
    with suppress(InputError):
        yield from _records(text, delimiter, "")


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
