"""Reading a ruleset, with whatever it extends and the spreadsheets that it names."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

from sim.core.errors import InputError
from sim.core.hints import unknown
from sim.core.origins import Origins
from sim.core.report import Report
from sim.core.schema import parse
from sim.formats.bundled import bundled_names, locate, relative_path
from sim.formats.documents import plain_copy
from sim.formats.factors import warn_of_pairs
from sim.formats.rulesetfile.merging import Merger, ids_in, table_at, without
from sim.formats.rulesetfile.schema import ChartTable, Parts
from sim.formats.toml import FORMAT, check_format, read_toml
from sim.rules.building import build_rules
from sim.rules.rules import Rules

Document = dict[str, Any]
Source = str | os.PathLike[str] | Mapping[str, Any]
MOST_EXTENSIONS = 8


def read_rules(
    source: Source, report: Report | None = None, folder: Path | None = None, encoding: str | None = None
) -> Rules:
    """A bundled name, a path or a table.

    Faults are raised. Given a report, those that leave the ruleset's names intact are only added to it, so
    that a scenario can be checked as well; the caller must then raise them.
    """
    if isinstance(source, str) and source in bundled_names("ruleset"):
        return _bundled(source)
    faults = report or Report()
    document, about = read_ruleset_document(source, faults, folder, encoding)
    rules = None if document is None else build_rules(document, about)
    if rules is None or report is None:
        faults.raise_errors()
    assert rules
    return rules


@cache
def _bundled(name: str) -> Rules:
    return read_rules(locate("ruleset", name))


def read_ruleset_document(
    source: Source, report: Report, folder: Path | None = None, encoding: str | None = None
) -> tuple[Document | None, Report]:
    """The ruleset as one document that names no file, and a report that knows where each part was written."""
    reader = _Reader(encoding)
    document = reader.read(source, report, folder, ())
    return document, reader.origins.report_on(document, report)


@dataclass
class _Reader:
    encoding: str | None
    origins: Origins = field(default_factory=Origins)

    def read(
        self, source: object, report: Report, folder: Path | None, open: tuple[Path, ...]
    ) -> Document | None:
        """`open` holds the files that extend this one."""
        try:
            if isinstance(source, Mapping):
                own = {"format": FORMAT, "name": "own", **plain_copy(source)}
            elif isinstance(source, str | os.PathLike):
                path = locate("ruleset", source, folder)
                own, about = read_toml(path, report, self.encoding)
                _check_depth(path.resolve(), open)
                own.setdefault("name", path.stem)
                warn_of_pairs(own.get("types"), about.under("types"))
                report, folder, open = about, path.parent, (*open, path.resolve())
            else:
                raise InputError.of(
                    f"should be a bundled name, a path or a table, but is {repr(source)[:60]}"
                )
        except InputError as error:
            report.absorb(error)
            return None
        self.origins.record(own, report)
        is_readable = check_format(own, report) or "format" not in own
        own["format"] = FORMAT
        return self._joined(own, report, folder, open) if is_readable else None

    def _joined(
        self, own: Document, report: Report, folder: Path | None, open: tuple[Path, ...]
    ) -> Document | None:
        parts = parse(Parts, {key: own.pop(key) for key in Parts.model_fields if key in own}, report)
        if parts is None:
            return None
        base = (
            self.read(parts.extends, report.under("extends"), folder, open)
            if parts.extends is not None
            else {}
        )
        if base is None:
            return None
        charted: Document | None = {}
        removed = set(parts.remove)
        if parts.chart:
            base, charted = self._with_chart(base, own, parts.chart, removed, report, folder)
        if charted is None:
            return None
        ids = set(ids_in(base))
        for position, id in enumerate(parts.remove):
            if id not in ids:
                report.error(unknown("id", id, ids), "remove", position)
        base = without(base, removed, self.origins)
        results = [
            *table_at(table_at(base, "table"), "results"),
            *table_at(table_at(own, "table"), "results"),
        ]
        self._read_table(own.get("table"), results, report, folder, "table")
        for name, table in table_at(own, "tables").items():
            self._read_table(table, [*table_at(table, "results")] or results, report, folder, "tables", name)
        document: Document = Merger(self.origins, report, set(ids_in(charted))).merged(base, own)
        for section, total in charted.get("totals", {}).items():  # the chart's groups, among this file's own
            table_at(document, "totals").get(section, {}).update(total)
        return document

    def _with_chart(
        self,
        base: Document,
        own: Document,
        settings: ChartTable,
        removed: set[str],
        report: Report,
        folder: Path | None,
    ) -> tuple[Document, Document | None]:
        """The base with the chart over it, in place of an inherited chart's rows; and the chart's part."""
        from sim.formats.rulesetfile.chart import read_chart  # sheets are slow to import

        silent = Merger(self.origins, Report())
        whole = silent.merged(without(base, removed, self.origins), own)
        charted = read_chart(settings, whole, self.origins, report.under("chart"), folder, self.encoding)
        if charted is None:
            return base, None
        terrains = {id.partition(".")[0] for id in ids_in(charted)}
        outdated = {id for id in ids_in(base) if "." in id and id.partition(".")[0] in terrains}
        return silent.merged(without(base, outdated, self.origins), charted), charted

    def _read_table(
        self, table: object, known: list[str], report: Report, folder: Path | None, *place: str
    ) -> None:
        """Put the columns and rows of a results table's `sheet` in its place."""
        if not isinstance(table, dict) or "sheet" not in table:
            return
        from sim.formats.sheets import read_results_table

        sheet = table.pop("sheet")
        found: Document = {}
        if not isinstance(sheet, str):
            report.error(f"should be the path of a spreadsheet, but is {repr(sheet)[:60]}", *place, "sheet")
        elif table.keys() & {"columns", "rows"}:
            report.error("give a sheet, or columns and rows, not both", *place, "sheet")
        else:
            path = relative_path(sheet, folder)
            found = read_results_table(path, report, self.encoding, known or None, self.origins)
        if not found.get("rows"):  # a sound table stands in for the faulty one, so that the rest is checked
            given = table.get("results", {})
            results = {"?": {}, **given} if isinstance(given, dict) else given
            found = {
                "columns": ["1:1"],
                "rows": {"1": ["?"]},
                "results": self.origins.inherit(results, given),
            }
        table |= found


def _check_depth(path: Path, open: tuple[Path, ...]) -> None:
    if path in open:
        circle = " extends ".join(file.name for file in (*open[open.index(path) :], path))
        raise InputError.of(f"rulesets extend one another in a circle: {circle}")
    if len(open) > MOST_EXTENSIONS:
        raise InputError.of(f"rulesets extend one another too deeply: the limit is {MOST_EXTENSIONS}")
