"""Reading a scenario, with its ruleset, map and order of battle."""

import os
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any

from sim.board import Board
from sim.core.errors import InputError
from sim.core.hints import unknown
from sim.core.report import Report
from sim.core.schema import parse
from sim.engine import Position, opening_state, review
from sim.formats.bundled import bundled_names, locate, relative_path
from sim.formats.documents import plain_copy
from sim.formats.factors import warn_of_pairs
from sim.formats.limits import check_unit_count
from sim.formats.mapfile import Vocabulary, board_from_table, board_to_table, read_map
from sim.formats.rulesetfile import read_rules
from sim.formats.toml import FORMAT, check_format, read_toml
from sim.game.game import Game
from sim.rules.rules import Rules
from sim.scenario.building import build_scenario
from sim.scenario.scenario import Scenario
from sim.scenario.schema import ScenarioTable

Source = str | os.PathLike[str] | Mapping[str, Any]


def load(scenario: Source, seed: int = 0) -> Game:
    """A new game of a scenario: a bundled name, a path or a dict."""
    opening = read_opening(scenario)
    return Game(opening, 0 if seed is None else seed, opening)


def read_opening(source: Source, report: Report | None = None) -> Position:
    """The position at a scenario's first decision."""
    report = report or Report()
    if isinstance(source, Mapping):
        return _build({"format": FORMAT, **plain_copy(source)}, report, None)
    if not isinstance(source, str | os.PathLike):
        raise InputError.of(
            f"a scenario should be a bundled name, a path or a dict, but is {repr(source)[:60]}"
        )
    if isinstance(source, str) and source in bundled_names("scenario"):
        return _bundled(source)
    path = locate("scenario", source)
    document, report = read_toml(path, report)
    warn_of_pairs(document.get("units"), report.under("units"))
    if isinstance(rules := document.get("rules"), dict):
        warn_of_pairs(rules.get("types"), report.under("rules", "types"))
    return _build({"name": path.stem, **document}, report, path.parent)


@cache
def _bundled(name: str) -> Position:
    return read_opening(locate("scenario", name))


def whole_document(scenario: Scenario) -> dict[str, Any]:
    """The scenario with its rules, map and units inside it, as plain data that `load` takes."""
    board = scenario.source["map"]
    whole = {**scenario.source, "rules": scenario.rules.document, "map": board_to_table(board)}
    document: dict[str, Any] = plain_copy(whole)
    return document


def _build(document: dict[str, Any], report: Report, folder: Path | None) -> Position:
    if not check_format(document, report):
        report.raise_errors()
    if document.keys().isdisjoint(("rules", "map", "sides")):  # a map or a ruleset would fault every key
        report.error("this is not a scenario: it has none of the keys rules, map and sides")
        report.raise_errors()
    table = _table(document, report)
    rules = _rules(table, report, folder)
    board = _board(table, rules, report, folder)
    if rules is None or board is None:
        report.raise_errors()
    assert rules and board
    units, unit_report = _units(table, rules, board, report, folder)
    source = {**document, "map": board, "units": units}
    state = opening_state(build_scenario(table, source, rules, board, report, unit_report))
    review(state, report, unit_report)
    return state


def _table(document: dict[str, Any], report: Report) -> ScenarioTable:
    """Faulty keys are reported and left out, so that the rest of the file can still be checked."""
    table = parse(ScenarioTable, document, report)
    if table is None:
        stand_ins = {"format": FORMAT, "rules": "", "map": "", "sides": ["?"], "turns": 1}
        sound = {
            key: value
            for key, value in document.items()
            if parse(ScenarioTable, {**stand_ins, key: value}, Report())
        }
        table = parse(ScenarioTable, {"turns": 1, **sound}, Report())
    if table is None:
        report.raise_errors()
    assert table
    return table


def _rules(table: ScenarioTable, report: Report, folder: Path | None) -> Rules | None:
    try:
        return read_rules(table.rules, report.under("rules"), folder, table.encoding)
    except InputError as error:
        report.problems[:] = dict.fromkeys([*report.problems, *error.problems])
        return None


def vocabulary_of(rules: Rules) -> Vocabulary:
    return Vocabulary(rules.hex_features, frozenset(rules.data.hexsides), rules.number_names)


def _board(table: ScenarioTable, rules: Rules | None, report: Report, folder: Path | None) -> Board | None:
    source, report, vocabulary = table.map, report.under("map"), vocabulary_of(rules) if rules else None
    if isinstance(source, Board):
        if vocabulary:
            _check_features(source, vocabulary, report)
        return source
    if isinstance(source, dict):
        return board_from_table(source, report, folder, vocabulary, table.encoding)
    if not isinstance(source, str):
        report.error(f"should be a bundled name, a path or a table, but is {repr(source)[:60]}")
        return None
    try:
        return read_map(locate("map", source, folder), report, vocabulary, table.encoding)
    except InputError as error:
        report.absorb(error)
        return None


def _check_features(board: Board, vocabulary: Vocabulary, report: Report) -> None:
    groups = (
        ("hexes", "hex feature", board.terrain, vocabulary.hexes),
        ("hexsides", "hexside feature", board.hexsides, vocabulary.hexsides),
        ("numbers", "number", board.numbers, vocabulary.numbers),
    )
    for key, kind, layers, known in groups:
        for name in layers.keys() - known:
            report.error(unknown(kind, name, known), key, name)


def _units(
    table: ScenarioTable, rules: Rules, board: Board, report: Report, folder: Path | None
) -> tuple[list[Any], Report]:
    units, unit_report = table.units, report.under("units")
    if isinstance(units, str):
        from sim.formats.sheets import read_units  # few scenarios need it, and it is slow to import

        data = rules.data
        known = {
            "side": table.sides,
            "type": [*data.types],
            "traits": data.traits,
            "status": [*data.statuses],
        }
        try:
            units, unit_report = read_units(
                relative_path(units, folder), unit_report, board, table.encoding, known
            )
        except InputError as error:
            unit_report.absorb(error)
            units = []
    elif not isinstance(units, list):
        unit_report.error("should be [[units]] tables, or the path of a spreadsheet")
        units = []
    return (units if check_unit_count(len(units), unit_report) else []), unit_report
