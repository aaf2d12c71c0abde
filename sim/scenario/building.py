"""From a scenario's tables to a `Scenario`, checking every name and label."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Any

import numpy as np

from sim.board import Board
from sim.board.board import Layer
from sim.core.hints import nearest, unknown
from sim.core.numbers import simplest
from sim.core.report import Report
from sim.core.schema import parse
from sim.rules.catalog import Catalog
from sim.rules.facts import Value
from sim.rules.matching import Counted, is_turn
from sim.rules.name_checks import POSITION, NameChecker
from sim.rules.rules import Rules, tests_in
from sim.rules.survey import fitted
from sim.rules.vocabulary import why_not_like
from sim.scenario.scenario import NOBODY, Change, Scenario, Sources, Victory
from sim.scenario.schema import ChangeTable, ScenarioTable, UnitTable
from sim.scenario.units import Deployment, Profiles, Unit

WHOLE_MAP = "map"
MOST_TICKS = 10**9


def build_scenario(
    table: ScenarioTable,
    source: Mapping[str, Any],
    rules: Rules,
    board: Board,
    report: Report,
    unit_report: Report,
) -> Scenario:
    """`source["units"]` is a list, whose faults go to `unit_report`. Raises if any fault is known."""
    rules = _with_regions(rules, table, board)
    reader = _Reader(table, rules, fitted(board, rules), report)
    rows = [parse(UnitTable, row, unit_report.under(number)) for number, row in enumerate(source["units"])]
    catalog = Catalog(rules, rules.ticks_per_point(row.move for row in rows if row and row.move))
    if catalog.ticks_per_point > MOST_TICKS // 1000:
        report.error("the fractions in costs and allowances are too fine; use simpler ones", "rules")
    forces = reader.forces(rows, catalog.ticks_per_point, unit_report)
    parts: dict[str, Any] = {
        "profiles": Profiles(catalog, reader.side_values()),
        "conditions": {name: condition.default for name, condition in rules.data.conditions.items()}
        | reader.conditions(table.conditions, report.under("conditions")),
        "changes": tuple(reader.change(c, report.under("changes", n)) for n, c in enumerate(table.changes)),
        "control": reader.control(),
        "sources": reader.sources(),
        "neutral": frozenset(reader.regions(table.neutral, "neutral", rules.data.neutrals)),
        "fronts": reader.fronts(),
        "building": reader.building(),
        "victory": reader.victory(),
        "opens": reader.opens(),
        "colours": {table.sides[side]: colour for side, colour, _ in reader.sided(table.colours, "colours")},
    }
    report.raise_errors()
    return Scenario(
        name=table.name,
        description=table.description,
        source=source,
        rules=rules,
        board=reader.board,
        catalog=catalog,
        sides=tuple(table.sides),
        turns=table.turns,
        units=tuple(unit for unit, _ in forces),
        deployments=tuple(deployment for _, deployment in forces),
        **parts,
    )


def _with_regions(rules: Rules, table: ScenarioTable, board: Board) -> Rules:
    """A victory test may name any region of the map, though the ruleset has not declared it."""
    named = {
        name for test in tests_in(table.victory) for name in (*(test.region or ()), *(test.from_region or ()))
    }
    if not (more := sorted(named.intersection(board.regions).difference(rules.data.regions))):
        return rules
    regions = {"regions": [*rules.data.regions, *more]}
    return Rules(rules.data.model_copy(update=regions), {**rules.document, **regions})


def _known(kind: str, name: str, known: Collection[str], report: Report, *place: str | int) -> bool:
    if name not in known:
        report.error(unknown(kind, name, known), *place)
    return name in known


class _Reader:
    def __init__(self, table: ScenarioTable, rules: Rules, board: Board, report: Report) -> None:
        self.table, self.rules, self.data, self.board, self.report = table, rules, rules.data, board, report
        if len(set(table.sides)) != len(table.sides):
            report.error("names a side twice", "sides")

    def sided(self, by_side: Mapping[str, Any], *place: str) -> Iterable[tuple[int, Any, Report]]:
        for side, value in by_side.items():
            if _known("side", side, self.table.sides, self.report, *place, side):
                yield self.table.sides.index(side), value, self.report.under(*place, side)

    def cell(self, label: str, report: Report, *place: str | int) -> int | None:
        position = self.board.find(label)
        if position is None:
            report.error(self.board.why_unknown(label), *place)
            return None
        return self.board.grid.cell(*position)

    def area(self, names: Sequence[str], report: Report) -> Layer:
        """`[row, column]`: the hexes, places and regions named."""
        board = self.board
        area = np.zeros(board.grid.shape, bool)
        for number, name in enumerate(names):
            if name in board.regions:
                area |= board.regions[name]
            elif position := board.find(name):
                area[position] = True
            elif board.regions and not board.labels.parse(name) and not name.isdigit():
                hint = nearest(name, [*board.regions, *board.places])
                report.error(f"unknown hex, place or region {name!r}; did you mean {hint!r}?", number)
            else:
                report.error(board.why_unknown(name), number)
        return area

    def forces(
        self, rows: Sequence[UnitTable | None], ticks_per_point: int, report: Report
    ) -> list[tuple[Unit, Deployment]]:
        forces, ids = [], set()
        for number, row in enumerate(rows):
            if row is None:
                continue
            if row.id in ids:
                report.error(f"duplicate id {row.id!r}", number, "id")
            ids.add(row.id)
            deployment = self._deployment(row, report.under(number))
            if unit := self._unit(row, ticks_per_point, report.under(number)):
                forces.append((unit, deployment))
        return forces

    def _unit(self, row: UnitTable, ticks_per_point: int, report: Report) -> Unit | None:
        for trait in row.traits:
            _known("trait", trait, self.data.traits, report, "traits")
        has_side = _known("side", row.side, self.table.sides, report, "side")
        if not (_known("unit type", row.type, self.data.types, report, "type") and has_side):
            return None
        unit = Unit.of(
            row.id,
            self.table.sides.index(row.side),
            row.type,
            self.data.types[row.type],
            ticks_per_point,
            row,
        )
        kind = unit.kind
        if row.damage and kind.hits == 1 and self.data.duel is None:
            report.warn(f"has no effect: {row.type} has one step", "damage")
        elif row.damage >= kind.hits:
            report.error(f"must be less than the {kind.hits} that would destroy this {row.type}", "damage")
        if row.reduced is not None and kind.hits == 1:
            report.warn(f"has no effect: {row.type} has one step; give the type hits = 2", "reduced")
        if unit.move_ticks > MOST_TICKS:
            report.error(f"should be at most {MOST_TICKS // ticks_per_point:,}", "move")
        return unit

    def _deployment(self, row: UnitTable, report: Report) -> Deployment:
        for status in row.status:
            _known("status", status, self.data.statuses, report, "status")
        if row.arrives and not any(phase.places for phase in self.rules.phases):
            report.error(f"the ruleset {self.rules.name!r} has no reinforcement phase", "arrives")
        if row.eliminated and (row.at or row.arrives):
            report.error("an eliminated unit is off the map, so it has no `at` or `arrives`", "eliminated")
        if row.at is None:
            cells: list[Any] = []
            if not row.eliminated:
                report.error("this key is required", "at")
        elif row.arrives and row.at in self.board.regions:
            cells = sorted(self.board.grid.cells[self.board.regions[row.at]].tolist())
        else:
            cells = [self.cell(row.at, report, "at")]
        return Deployment(
            tuple(cells), row.arrives, frozenset(row.status), row.isolated, row.damage, row.eliminated
        )

    def side_values(self) -> list[dict[str, Value]]:
        defaults = self.data.side_values
        values = [dict(defaults) for _ in self.table.sides]
        for side, given, report in self.sided(self.table.side, "side"):
            for name, value in given.items():
                if not _known("side value", name, defaults, report, name):
                    continue
                if cause := why_not_like(defaults[name], value):
                    report.error(cause, name)
                elif isinstance(value, int) and not 0 <= value <= MOST_TICKS:
                    report.error(f"should be from 0 to {MOST_TICKS:,}, but is {value}", name)
            values[side] |= given
        return values

    def conditions(self, given: Mapping[str, Value], report: Report) -> dict[str, Value]:
        declared = self.data.conditions
        for name, value in given.items():
            if _known("condition", name, declared, report, name) and (cause := declared[name].why_not(value)):
                report.error(cause, name)
        return dict(given)

    def change(self, change: ChangeTable, report: Report) -> Change:
        last = change.last or max(self.table.turns, change.first)
        if last < change.first:
            report.error(f"comes before the first turn, {change.first}", "last")
        for name in self.conditions(change.conditions, report.under("conditions")):
            declared = self.data.conditions.get(name)
            if self.data.fog and name == self.data.fog.condition:
                report.error("cannot change during a game", "conditions", name)
            elif change.region and declared and not declared.local:
                report.error("holds for the whole map, and cannot be set by region", "conditions", name)
        if change.region and _known("region", change.region, self.board.regions, report, "region"):
            region = self.board.regions[change.region]
        else:
            region = None
        features = {
            name: self.area(places, report.under("hexes", name))
            for name, places in change.hexes.items()
            if _known("hex feature", name, self.rules.hex_features, report, "hexes", name)
        }
        return Change(change.first, last, change.note, change.conditions, region, features)

    def control(self) -> Any:
        """Hexes named one by one override regions, so a side can hold a place in another's country."""
        control = np.full(self.board.grid.shape, NOBODY, np.int8)
        listed = np.full(self.board.grid.shape, NOBODY, np.int8)
        for side, names, report in self.sided(self.table.control, "control"):
            control[self.area(names, report)] = side
            for number, name in enumerate(names):
                if name not in self.board.regions and (position := self.board.find(name)):
                    if listed[position] not in (NOBODY, side):
                        report.warn(f"{name} is also given to {self.table.sides[listed[position]]}", number)
                    listed[position] = side
        return self.board.grid.by_cell(np.where(listed == NOBODY, control, listed), NOBODY)

    def sources(self) -> tuple[Sources | None, ...]:
        sources: list[Sources | None] = [None] * len(self.table.sides)
        for side, table, report in self.sided(self.table.supply, "supply"):
            areas = [
                self.area(getattr(table, level), report.under(level)) for level in ("unlimited", "limited")
            ]
            if self.data.supply:
                sources[side] = Sources(*map(self.board.grid.by_cell, areas))
            else:
                report.warn(f"has no effect: the ruleset {self.rules.name!r} has no supply rules")
        return tuple(sources)

    def regions(self, names: Sequence[str], key: str, section: object) -> list[str]:
        if names and section is None:
            self.report.error(f"the ruleset {self.rules.name!r} has no rule that uses this", key)
        return [
            name
            for n, name in enumerate(names)
            if _known("region", name, self.board.regions, self.report, key, n)
        ]

    def fronts(self) -> dict[str, Layer]:
        names = self.regions(self.table.fronts, "fronts", self.data.attrition)
        layers = {name: self.board.regions[name] for name in names} or {WHOLE_MAP: self.board.present}
        return {name: self.board.grid.by_cell(layer) for name, layer in layers.items()}

    def building(self) -> dict[int, str]:
        building = {}
        for label, type in self.table.building.items():
            cell = self.cell(label, self.report, "building", label)
            if (
                _known("unit type", type, self.data.types, self.report, "building", label)
                and cell is not None
            ):
                building[cell] = type
        return building

    def opens(self) -> tuple[int, int]:
        opens, sides, phases = self.table.opens, self.table.sides, [phase.name for phase in self.rules.phases]
        side, phase = opens.side or sides[0], opens.phase or phases[0]
        has_side = _known("side", side, sides, self.report, "opens", "side")
        has_phase = _known("phase", phase, phases, self.report, "opens", "phase")
        return (sides.index(side), phases.index(phase)) if has_side and has_phase else (0, 0)

    def check_victory_tests(self) -> None:
        table, names = self.table.victory, NameChecker(self.rules, self.report.under("victory"))
        names.known["side"] = self.table.sides
        names.rows(table.terms, POSITION, "terms")
        names.rows(table.wins, POSITION, "wins")
        if len(set(table.levels.values())) < len(table.levels):
            self.report.error("two levels need the same lead", "victory", "levels")
        if table.otherwise == "draw" and not (table.wins or table.sudden):
            self.report.error("every game would be drawn, since there are no `wins`", "victory", "otherwise")
        for number, win in enumerate(table.wins):
            names.names("side", [win.side], "wins", number, "side")
        for number, term in enumerate(table.terms):
            names.names("side", term.side, "terms", number, "side")
            if term.for_each:
                names.counted(term.for_each, "terms", number, "for_each")
        for key, rows in (("terms", table.terms), ("wins", table.wins)):
            for number, row in enumerate(rows):
                report = self.report.under("victory", key, number)
                tests = list(tests_in(row))
                self._check_counted([getattr(row, "for_each", None), *(t.count for t in tests)], "", report)
                for test in tests:
                    if test.turn is not None and not any(
                        is_turn(test.turn, n + 1) for n in range(self.table.turns)
                    ):
                        report.warn(f"tests for a turn that never comes: the last is {self.table.turns}")
        counts = [test.count for test in self.rules.tests]
        self._check_counted(counts, "the ruleset's ", self.report.under("rules"))

    def _check_counted(self, counts: Sequence[Counted | None], whose: str, report: Report) -> None:
        for name in [name for counted in counts if counted for name in counted.at]:
            if name not in self.board.regions and not self.board.find(name):
                hint = nearest(name, [*self.board.regions, *self.board.places])
                cause = f"{whose}`at` names {name!r}, which is no hex, place or region of this map"
                report.error(cause + (f"; did you mean {hint!r}?" if hint else ""))

    def victory(self) -> Victory:
        table, report = self.table.victory, self.report.under("victory")
        self.check_victory_tests()
        cells = {
            self.cell(label, report, "objectives", label): points
            for label, points in table.objectives.items()
        }
        if None not in cells and len(cells) < len(table.objectives):
            report.error("names one hex twice", "objectives")
        for name in table.each:
            _known("hex feature", name, self.rules.hex_names, report, "each", name)
        bonus = {side: simplest(points) for side, points, _ in self.sided(table.bonus, "victory", "bonus")}
        ties = table.ties is not None and _known("side", table.ties, self.table.sides, report, "ties")
        return Victory(
            objectives={cell: simplest(points) for cell, points in cells.items() if cell is not None},
            each={name: simplest(points) for name, points in table.each.items()},
            losses=simplest(table.losses),
            bonus=tuple(bonus.get(side, 0) for side in range(len(self.table.sides))),
            sudden={side: points for side, points, _ in self.sided(table.sudden, "victory", "sudden")},
            ties=self.table.sides.index(table.ties or "") if ties else None,
            last_standing=table.last_standing,
            terms=table.terms,
            wins=table.wins,
            by_points=table.otherwise == "points",
            levels=table.levels,
        )
