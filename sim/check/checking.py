"""Every error in a file and in the files that it names, and warnings of what is probably a slip."""

import os
import warnings
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from sim.board import Board
from sim.check.access import check_access
from sim.check.arrivals import check_arrivals
from sim.check.idle import check_idle_rules, check_map_against_rules
from sim.check.kinds import Kind, find_file, kind_of, model_of
from sim.check.lines import check_lines
from sim.check.settings import check_idle_settings
from sim.check.tables import check_tables
from sim.core.errors import InputError, InputWarning, Problem
from sim.core.report import Report
from sim.core.schema import parse
from sim.draw import Looks, parse_looks
from sim.formats.bundled import locate, relative_path
from sim.formats.mapfile import read_map
from sim.formats.rulesetfile import read_ruleset_document
from sim.formats.scenariofile import read_opening, vocabulary_of
from sim.formats.sheets import read_units
from sim.formats.toml import check_format, read_toml
from sim.rules.building import build_rules
from sim.rules.rules import Rules


@dataclass
class Findings:
    """`kind` is None if the file could not be read far enough to tell."""

    file: str
    kind: Kind | None = None
    errors: list[Problem] = field(default_factory=list)
    warnings: list[Problem] = field(default_factory=list)


@dataclass(frozen=True)
class _Ruleset:
    """`rules` may have faults, and is None if they leave too little. `report` knows its files and lines."""

    rules: Rules | None
    report: Report
    looks: list[Looks]


def check_file(source: str | os.PathLike[str], rules: str | None = None) -> Findings:
    """`source` is a path or a bundled name. `rules` is a ruleset to check a bare map against."""
    findings, report = Findings(str(source)), Report()
    with _collecting(findings.warnings):
        try:
            _check(findings, source, rules, report)
        except InputError as error:
            report.problems.extend(error.problems)
    findings.errors, findings.warnings = _in_order(report.problems), _in_order(findings.warnings)
    return findings


@contextmanager
def _collecting(problems: list[Problem]) -> Iterator[None]:
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", InputWarning)
        yield
    for warning in caught:
        if isinstance(warning.message, InputWarning):
            problems.append(warning.message.problem)
        else:
            warnings.warn_explicit(warning.message, warning.category, warning.filename, warning.lineno)


def _in_order(problems: list[Problem]) -> list[Problem]:
    """Each once, file by file and line by line."""
    return sorted(dict.fromkeys(problems), key=lambda problem: (problem.file, problem.line or 0))


def _check(findings: Findings, source: str | os.PathLike[str], rules: str | None, report: Report) -> None:
    path = find_file(source)
    document, report = read_toml(path, report)
    findings.kind = kind = kind_of(document, path)
    if rules is not None and kind != "map":
        raise InputError.of(f"--rules goes with a map, and this is a {kind}", path)
    if kind == "scenario":
        _check_scenario(path, document, report)
    elif kind == "ruleset":
        _check_ruleset(path, report)
    elif kind == "map":
        _check_map(path, document, report, None if rules is None else _check_ruleset(rules, report.about("")))
    elif check_format(document, report):
        parse(model_of(kind), document, report)


def _check_ruleset(
    source: Any, report: Report, folder: Path | None = None, encoding: str | None = None
) -> _Ruleset:
    faults_before = len(report.problems)
    document, about = read_ruleset_document(source, report, folder, encoding)
    rules = None if document is None else build_rules(document, about)
    if rules and len(report.problems) == faults_before:
        check_tables(rules, about)
        check_idle_rules(rules, about)
        check_idle_settings(rules, about)
    return _Ruleset(rules, about, _looks(document or {}, about))


def _looks(holder: Mapping[str, Any], report: Report) -> list[Looks]:
    looks = parse_looks(holder.get("looks", {}), report.under("looks"))
    return [looks] if looks else []


def _check_map(path: Path, table: Mapping[str, Any], report: Report, ruleset: _Ruleset | None) -> None:
    rules = ruleset.rules if ruleset else None
    if board := read_map(path, report, vocabulary_of(rules) if rules else None):
        _check_board(board, ruleset, report, table, path.parent)


def _check_board(
    board: Board, ruleset: _Ruleset | None, report: Report, table: Mapping[str, Any], folder: Path | None
) -> None:
    looks = _looks(board.meta, report.under("meta")) + (ruleset.looks if ruleset else [])
    if report.problems:  # a hexside that was refused leaves a gap, which is no second fault
        return
    sheet = table.get("hexsides")
    on_hexsides = report.about(str(relative_path(sheet, folder))) if isinstance(sheet, str) else report
    check_lines(board, ruleset.rules if ruleset else None, looks, table, on_hexsides)


def _check_scenario(path: Path, document: Mapping[str, Any], report: Report) -> None:
    given = document.get("encoding")
    encoding = given if isinstance(given, str) else None
    ruleset = None
    if "rules" in document:
        ruleset = _check_ruleset(document["rules"], report.under("rules"), path.parent, encoding)
    state = None
    try:
        state = read_opening(path)
    except InputError as error:
        report.problems.extend(error.problems)
    table, on_map, folder = document.get("map"), report.under("map"), path.parent
    if isinstance(table, str):
        with suppress(InputError):  # loading has reported it
            map_path = locate("map", table, folder)
            (table, on_map), folder = read_toml(map_path, report, encoding), map_path.parent
    if not isinstance(table, dict):
        return
    if state is None or ruleset is None:
        meta = table.get("meta")
        _looks(meta if isinstance(meta, dict) else {}, on_map.under("meta"))
        return
    _check_board(state.scenario.source["map"], ruleset, on_map, table, folder)
    check_map_against_rules(state.scenario, ruleset.report, on_map)
    on_units = _on_units(document, state.scenario.board, report, path.parent, encoding)
    check_access(state, report, on_units)
    check_arrivals(state, on_units)


def _on_units(
    document: Mapping[str, Any], board: Board, report: Report, folder: Path, encoding: str | None
) -> Report:
    sheet = document.get("units")
    if not isinstance(sheet, str):
        return report.under("units")
    return read_units(relative_path(sheet, folder), Report(), board, encoding)[1]
