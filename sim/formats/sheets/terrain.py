"""A terrain effects chart: a row for each terrain, a column for each movement class or combat effect."""

import os
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from itertools import accumulate
from typing import Literal

from sim.core.hints import unknown
from sim.core.report import Report
from sim.formats.sheets.cells import CellError, Shown, Value, slug, text_of
from sim.formats.sheets.effects import MARK, Effect, effect_of, mark_name, parse_effect, split_marks
from sim.formats.sheets.rows import Row
from sim.formats.sheets.sheet import NOTES, Sheet, read_sheet

Where = Literal["hex", "hexside"]

_NAME_HEADINGS = ("terrain", "terrain-type", "feature", "terrain-feature", "name")
_WHERE_HEADINGS = ("kind", "where", "hex-hexside", "hex-or-hexside")
_WHERE: dict[str, Where] = {
    **dict.fromkeys(("hex", "hexes"), "hex"),
    **dict.fromkeys(("hexside", "hexsides", "hex-side", "hex-sides", "side", "edge"), "hexside"),
}
_FOOTNOTE = re.compile(rf"({MARK}|(?:[A-Za-z]|\d\d?)[.)](?= ))[ :=]*(.+)")
_BATTLE = re.compile(r"\b(attack|defen|combat|shift|drm|die\b)")
_OWN_TOPIC = re.compile(rf"{_BATTLE.pattern}|\b(stack|zo[cn]|supply|retreat|mov|mp)")
_SAYS_HEXSIDE = re.compile(r"\bhex-?sides?\b")
_NO_COST = re.compile(rf"{_BATTLE.pattern}|\bstack")
_ROUTE = re.compile(r"road|rail|track|path|(high|cause)way|pike|street|bridge|ford|ferry")
_OPEN_GROUND = ("clear", "open")
_NAMED_HEADER = 1000


@dataclass(frozen=True)
class ChartColumn:
    heading: str
    slug: str
    marks: tuple[str, ...]


@dataclass(frozen=True)
class ChartRow:
    """`cells` has an effect for every column's heading. `marks` are those on the terrain's name.

    `sign_warning` is due if the terrain proves to be a hexside, though the chart does not say so.
    """

    name: str
    slug: str
    where: Where
    line: int
    cells: Mapping[str, Effect]
    marks: tuple[str, ...]
    sign_warning: str = ""


@dataclass(frozen=True)
class Footnote:
    """`mark` is empty for a general note, and for one from a notes column."""

    mark: str
    text: str
    line: int


@dataclass(frozen=True)
class TerrainChart:
    file: str
    columns: tuple[ChartColumn, ...] = ()
    rows: tuple[ChartRow, ...] = ()
    footnotes: tuple[Footnote, ...] = ()
    header_line: int = 1


def read_terrain_chart(
    path: str | os.PathLike[str], report: Report, encoding: str | None = None
) -> TerrainChart:
    """Faults go in the report, and a cell that cannot be read has no effect."""
    sheet = read_sheet(path, report, encoding, _likeness)
    return _Reader(_with_lower_headings(sheet)).read() if sheet else TerrainChart(str(path))


def _is_effect(value: Value) -> bool:
    try:
        return not isinstance(value, str) or isinstance(value, Shown) or bool(parse_effect(value))
    except CellError:
        return False


def _likeness(row: Row) -> int:
    words = {slug(value) for value in row.filled if not _is_effect(value)}
    if len(row.filled) < 2 or not words or _FOOTNOTE.match(str(row.filled[0])):
        return 0
    if words.intersection(_NAME_HEADINGS):
        return _NAMED_HEADER + len(words)
    return 0 if any(map(_is_effect, row.filled)) else len(words)


def _with_lower_headings(sheet: Sheet) -> Sheet:
    """A header may take two rows: "Movement" above "Foot" and "Horse"."""
    if not sheet.rows:
        return sheet
    upper, lower = sheet.header, sheet.rows[0]
    first = upper.values.index(upper.filled[0])
    if lower.at(first) != "" or len(lower.filled) < 2 or any(map(_is_effect, lower.filled)):
        return sheet
    width = max(len(upper.values), len(lower.values))
    spans: Iterable[str] = accumulate(
        [str(upper.at(index)) for index in range(width)], lambda left, own: own or left
    )
    headings = (_under(span, str(lower.at(n))) or upper.at(n) for n, span in enumerate(spans))
    return replace(sheet, header=Row(upper.line, tuple(headings)), rows=sheet.rows[1:])


def _under(upper: str, lower: str) -> str:
    """A class under a combat heading keeps that heading, or it would pass for a movement column."""
    is_class = lower and not _OWN_TOPIC.search(slug(lower)) and slug(lower) not in (*NOTES, *_WHERE_HEADINGS)
    return f"{upper} {lower}" if is_class and _BATTLE.search(slug(upper)) else lower


class _Reader:
    def __init__(self, sheet: Sheet) -> None:
        self._sheet = sheet
        self._headings = {
            index: slug(value) for index, value in enumerate(sheet.header.values) if value != ""
        }
        leftmost = min(row.values.index(row.filled[0]) for row in (sheet.header, *sheet.rows[:1]))
        self._name = next(iter(self._headed(*_NAME_HEADINGS)), leftmost)
        self._columns: dict[int, ChartColumn] = {}
        self._rows: dict[str, ChartRow] = {}
        self._footnotes: list[Footnote] = []
        self._section: Where | Literal["notes"] = "hex"

    def read(self) -> TerrainChart:
        sheet = self._sheet
        if _likeness(sheet.header):
            self._read_header()
        if not self._columns:
            sheet.at(sheet.header).error("no header was found; add one such as: Terrain, Foot, Horse, Combat")
            return TerrainChart(sheet.report.file)
        for row in sheet.rows:
            if not self._read_note(row) and sheet.fits(row, {self._name, *self._headings}):
                try:
                    self._read_terrain(row)
                except CellError as error:
                    sheet.at(row).error(str(error))
        if not self._rows:
            sheet.at(sheet.header).error("the chart has no terrain under its header")
        self._check_marks()
        self._check_lost_signs()
        parts = tuple(self._columns.values()), tuple(self._rows.values()), tuple(self._footnotes)
        return TerrainChart(sheet.report.file, *parts, sheet.header.line)

    def _headed(self, *headings: str) -> list[int]:
        return [index for index, heading in self._headings.items() if heading in headings]

    def _read_header(self) -> None:
        header, seen = self._sheet.header, set()
        for index in sorted(self._headings.keys() - {self._name, *self._headed(*_WHERE_HEADINGS, *NOTES)}):
            heading, marks = split_marks(str(header.at(index)))
            if slug(heading) in seen or not slug(heading):
                self._sheet.at(header).error(
                    f"column {index + 1} needs a heading of its own, not {heading!r}"
                )
            else:
                self._columns[index] = ChartColumn(heading, slug(heading), marks)
            seen.add(slug(heading))

    def _read_note(self, row: Row) -> bool:
        """Take the row if it is a footnote or heads a section. Commas may have cut its text into cells."""
        first, *rest = map(str, row.filled)
        has_effects = any(map(_is_effect, rest))
        text = (
            f"{first} {', '.join(rest)}"
            if re.fullmatch(rf"{MARK}|\w[.)]", first)
            else ", ".join([first, *rest])
        )
        section = slug(first).removesuffix("-features").removesuffix("-terrain")
        if not rest and (section in _WHERE or section in (*NOTES, "footnotes", "key")):
            self._section = _WHERE.get(section, "notes")
        elif (marked := _FOOTNOTE.fullmatch(text)) and not has_effects:
            self._footnotes.append(Footnote(mark_name(marked[1]), marked[2], row.line))
        elif not has_effects and (self._section == "notes" or _is_sentence(first, is_alone=not rest)):
            self._footnotes.append(Footnote("", text, row.line))
        else:
            return False
        return True

    def _read_terrain(self, row: Row) -> None:
        name, marks = split_marks(text_of(row.at(self._name)))
        if not slug(name):
            raise CellError("this row names no terrain")
        if slug(name) in self._rows:
            raise CellError(f"{name!r} already has a row, on line {self._rows[slug(name)].line}")
        cells = {column.heading: self._effect(row, index) for index, column in self._columns.items()}
        self._rows[slug(name)] = ChartRow(name, slug(name), self._where(row, name), row.line, cells, marks)
        notes = (row.at(index) for index in self._headed(*NOTES))
        self._footnotes += [
            Footnote("", f"{name}: {note}", row.line) for note in notes if note not in ("", "-")
        ]

    def _where(self, row: Row, name: str) -> Where:
        given = next((row.at(index) for index in self._headed(*_WHERE_HEADINGS)), "")
        if given == "":
            return "hexside" if self._section == "hexside" or _SAYS_HEXSIDE.search(slug(name)) else "hex"
        if slug(given) not in _WHERE:
            raise CellError(unknown("kind", given, ("hex", "hexside")))
        return _WHERE[slug(given)]

    def _effect(self, row: Row, index: int) -> Effect:
        cell = self._sheet.cell(row, index, self._columns[index].heading)
        try:
            effect = effect_of(cell)
        except CellError as error:
            cell.error(error)
            return Effect("none")
        if "/" in cell.heading and re.fullmatch(r"[2-9]/\d", effect.text):
            cell.here().warn(f"{effect.text} is read as one fraction; if it is two costs, give each a column")
        return effect

    def _check_marks(self) -> None:
        """A mark with no footnote may be no mark at all: accounts write -2 as (2)."""
        known = {footnote.mark for footnote in self._footnotes}
        uses = [(self._sheet.header.line, mark) for column in self._columns.values() for mark in column.marks]
        for row in self._rows.values():
            cells = row.cells.values()
            uses += [
                (row.line, mark) for marks in (row.marks, *(cell.marks for cell in cells)) for mark in marks
            ]
        for line, mark in dict.fromkeys(uses):
            if mark not in known:
                self._sheet.report.at_line(line).warn(f"the mark {mark!r} has no footnote")

    def _check_lost_signs(self) -> None:
        """Spreadsheets turn +1 into 1, which would replace a cost instead of adding to it."""
        rows = list(self._rows.values())
        # To a spreadsheet `+1 DRM` and `+1*` are text, so their signs vouch for nothing.
        has_signs = any(re.fullmatch(r"\+\d+", cell.text) for row in rows for cell in row.cells.values())
        written = {row.line: row for row in self._sheet.rows}
        odd = self._bare_among_additions()
        for row in rows:
            for index, column in self._columns.items():
                cell, is_text = row.cells[column.heading], type(written[row.line].at(index)) is str
                is_odd = (row.slug, column.heading) in odd
                is_vouched_for = is_text and has_signs and _ROUTE.search(row.slug)
                if is_odd or (_is_bare(cell) and not is_vouched_for):
                    self._doubt_sign(row, int(cell.amount), is_odd)
                    break

    def _bare_among_additions(self) -> set[tuple[str, str]]:
        """The rows and headings of whole costs whose neighbours add to the cost instead."""
        headings = [column.heading for column in self._columns.values() if not _NO_COST.search(column.slug)]
        odd = {
            (row.slug, heading)
            for row in self._rows.values()
            if any(row.cells[heading].kind == "add" for heading in headings)
            for heading in headings
            if _is_bare(row.cells[heading])
        }
        hexes = [row for row in self._rows.values() if row.where == "hex" and not _ROUTE.search(row.slug)]
        for heading in headings:
            costs = {row.slug: row.cells[heading] for row in hexes if row.cells[heading].kind == "cost"}
            additions = sum(row.cells[heading].kind == "add" for row in hexes)
            if additions and costs:
                ground = costs.pop(next((name for name in _OPEN_GROUND if name in costs), next(iter(costs))))
                # It costs no more than open ground, or is the only other terrain with a cost of its own.
                odd |= {
                    (name, heading)
                    for name, cell in costs.items()
                    if _is_bare(cell) and (cell.amount <= ground.amount or len(costs) == 1 < additions)
                }
        return odd

    def _doubt_sign(self, row: ChartRow, cost: int, is_odd: bool) -> None:
        step = "entering" if is_odd and row.where == "hex" else "crossing"
        warning = (
            f"{cost} is read as the whole cost of {step} {row.name!r}; "
            f"if the spreadsheet dropped a plus sign, type '+{cost}; if not, {cost} MP"
        )
        if is_odd or row.where == "hexside":
            self._sheet.report.at_line(row.line).warn(warning)
        else:
            self._rows[row.slug] = replace(row, sign_warning=warning)


def _is_bare(cell: Effect) -> bool:
    return cell.kind == "cost" and bool(cell.amount and re.fullmatch(r"\d+([.,]0+)?", cell.text))


def _is_sentence(text: str, is_alone: bool) -> bool:
    return bool(re.match(r"notes?:", text, re.IGNORECASE)) or (
        is_alone and (len(text.split()) > 4 or text.endswith((".", "。")))
    )
