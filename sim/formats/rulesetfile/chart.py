"""A terrain effects chart, turned into a ruleset's features and rows."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from sim.core.hints import unknown
from sim.core.numbers import plain
from sim.core.origins import Origins
from sim.core.report import Report
from sim.core.schema import as_list
from sim.formats.bundled import relative_path
from sim.formats.rulesetfile.columns import Classes, Column, Topic, read_columns
from sim.formats.rulesetfile.features import (
    Feature,
    declared_names,
    names_at,
    open_ground,
    read_features,
)
from sim.formats.rulesetfile.merging import table_at
from sim.formats.rulesetfile.schema import ChartTable
from sim.formats.sheets import Effect, Footnote, TerrainChart, read_terrain_chart
from sim.formats.sheets.cells import slug
from sim.formats.sheets.effects import mark_name
from sim.formats.sheets.sheet import NOTES

Table = dict[str, Any]

_IN_BATTLE = "a shift (L1, R1), a multiplier (x2), a die modifier (-1 DRM) or P"
_TAKES: dict[Topic, str] = {
    "move": "a cost (2), an addition (+1), a multiplier (x2), all or P",
    "combat": _IN_BATTLE,
    "attack": _IN_BATTLE,
    "defense": _IN_BATTLE,
    "shift": "a shift: L1 for the defender, or R1 for the attacker",
    "die": "a die modifier (-1)",
    "stacking": "a limit (3) or an addition (+1)",
    "zone": "P",
    "supply": "P",
    "retreat": "P",
}
_BATTLE_TOPICS = ("combat", "attack", "defense", "shift", "die")


def read_chart(
    settings: ChartTable,
    document: Mapping[str, Any],
    origins: Origins,
    report: Report,
    folder: Path | None,
    encoding: str | None,
) -> Table | None:
    """What the chart adds to `document`; None if rows were lost. `report` is on the `chart` key."""
    faults_before = len(report.problems)
    chart = read_terrain_chart(relative_path(settings.sheet, folder), report, encoding)
    # A fault in no one cell has cost a whole row, whose terrain would then be unknown everywhere.
    if not chart.rows or any(not problem.place for problem in report.problems[faults_before:]):
        return None
    tags = {name: names_at(type, "tags") for name, type in table_at(document, "types").items()}
    header = report.about(chart.file).at_line(chart.header_line)
    columns = read_columns(
        _meanings(chart, settings, report), Classes(tags, names_at(document, "traits")), header
    )
    features = read_features(chart.rows, document, settings.replaces, report)
    writer = _Writer(settings, document, features, columns, origins)
    if (name := writer.missing_ground()) is not None:
        cause = f"the chart has no row for {name!r}, the terrain of a hex with none listed"
        header.error(f"{cause}; add one, or name another in the ruleset: open_ground = {features[0].name!r}")
    for feature in features:
        writer.write(feature, header.at_line(feature.row.line))
    _list_footnotes(chart, settings.written, report)
    return writer.finished()


def _meanings(chart: TerrainChart, settings: ChartTable, report: Report) -> dict[str, str]:
    headings = {column.slug: column.heading for column in chart.columns}
    meanings = {heading: heading for heading in headings.values()}
    for heading, meaning in settings.columns.items():
        if slug(heading) in headings:
            meanings[headings[slug(heading)]] = meaning
        elif slug(meaning) not in NOTES:
            report.error(unknown("heading", heading, meanings), "columns", heading)
    return meanings


def _list_footnotes(chart: TerrainChart, written: Sequence[str], report: Report) -> None:
    def handle(note: Footnote) -> str:
        return note.mark or " ".join(note.text.split()[:3])

    def is_meant(entry: str, note: Footnote) -> bool:
        if note.mark:
            return mark_name(entry) == note.mark
        return bool(slug(entry)) and f"{slug(note.text)}-".startswith(f"{slug(entry)}-")

    for number, entry in enumerate(written):
        if not any(is_meant(entry, note) for note in chart.footnotes):
            report.error(unknown("footnote", entry, map(handle, chart.footnotes)), "written", number)
    for note in chart.footnotes:
        if not any(is_meant(entry, note) for entry in written):
            report.about(chart.file).at_line(note.line).warn(
                f"a rule still to write: {f'{note.mark} {note.text}'.strip()!r}; "
                f"once it is in the ruleset, add {handle(note)!r} to `chart.written`"
            )


class _Writer:
    def __init__(
        self,
        settings: ChartTable,
        document: Mapping[str, Any],
        features: list[Feature],
        columns: list[Column],
        origins: Origins,
    ) -> None:
        self._settings, self._document, self._origins = settings, document, origins
        self._features, self._columns = features, columns
        self._moves = [column for column in columns if column.topic == "move"]
        self._ground = next((f for f in features if f.test == {"hex": open_ground(document)}), None)
        self._declared = {section: declared_names(document, section) for section in ("hexes", "hexsides")}
        self._added: Table = {"hexes": {}, "hexsides": {}}

    def missing_ground(self) -> str | None:
        is_needed = self._moves and self._ground is None and not self._document.get("move")
        return open_ground(self._document) if is_needed else None

    def write(self, feature: Feature, report: Report) -> None:
        if feature.name not in self._declared[feature.section] or feature.key in ("into", "out_of"):
            entry = {"one_sided": True} if feature.key in ("into", "out_of") else {}
            self._added[feature.section][feature.name] = entry
        for column in self._columns:
            effect, here = feature.row.cells[column.heading], report.under(column.heading)
            if effect.kind == "none" or (effect.text == "0" and column.topic not in ("move", "stacking")):
                continue
            if found := self._rule(feature, column, effect):
                self._add(*found, feature, slug(column.heading), here)
            else:
                here.error(_misfit(effect, column))
        self._check_blanks(feature, report)
        if feature.section == "hexsides" and feature.row.sign_warning:
            report.warn(feature.row.sign_warning)
        barred = [feature.row.cells[column.heading].kind == "prohibited" for column in self._moves]
        if barred and all(barred) and self._supply_follows_movement():
            ways = [way for column in self._moves for way in self._ways_through(feature, column)]
            rule = {"bars": ["supply"], "when": feature.test, "unless": ways}
            self._add("ban", rule, feature, "supply", report)

    def finished(self) -> Table:
        best = self._settings.effects == "best"
        raises_roll = all(row["add"] > 0 for row in self._added.get("die", []) if isinstance(row["add"], int))
        groups = {
            "move": {"terrain": self._settings.costs, "extra": "sum", "factor": "product", "route": "lowest"},
            "defense": {"terrain": "highest" if best else "product"},
            "shift": {"terrain": "lowest" if best else "sum"},
            "die": {"terrain": ("highest" if raises_roll else "lowest") if best else "sum"},
        }
        totals = table_at(self._document, "totals")
        return self._added | {
            "totals": {
                section: {"groups": _with_groups(as_list(totals.get(section, {}).get("groups", [])), needed)}
                for section, needed in groups.items()
                if section in self._added
            }
        }

    def _check_blanks(self, feature: Feature, report: Report) -> None:
        """A cell merged across the classes is saved in a CSV file as one value and then blanks."""
        cells = [(column.heading, feature.row.cells[column.heading]) for column in self._moves]
        given = next((cell.text for _, cell in cells if cell.kind in ("cost", "prohibited", "all")), None)
        for heading, cell in cells:
            if given is not None and not cell.text:
                report.warn(
                    f"this blank is read as no effect, not as {given} like another class's; "
                    "fill it in, with - for no effect",
                    heading,
                )

    def _supply_follows_movement(self) -> bool:
        return "supply" in self._document and all(column.topic != "supply" for column in self._columns)

    def _add(self, section: str, rule: Table, feature: Feature, part: str, report: Report) -> None:
        crossed = feature.key != "hex" and section in ("defense", "shift", "die")
        replacing = [
            {**(self._over_attackers(other.test) if crossed else other.test), "why": other.row.name}
            for other in feature.replaced_by
            if other.key == "hex"
            or feature.key != "hex"
            or section == "move"
            or "move" in rule.get("bars", ())
        ]
        exceptions = {repr(test): test for test in (*rule.get("unless", ()), *replacing)}
        rule = {"id": f"{feature.row.slug}.{part}", "row": feature.row.name, **rule}
        rule["unless"] = list(exceptions.values())
        row = {key: value for key, value in rule.items() if value not in ({}, [])}
        self._origins.record(row, report)
        self._added.setdefault(section, []).append(row)

    def _rule(self, feature: Feature, column: Column, effect: Effect) -> tuple[str, Table] | None:
        if column.topic == "move":
            return self._movement(feature, column, effect)
        if column.topic in _BATTLE_TOPICS:
            return self._battle(feature, column, effect)
        if column.topic != "stacking":
            ban = {"bars": [column.topic], "when": feature.test | column.test}
            return ("ban", ban) if effect.kind == "prohibited" else None
        if feature.key != "hex" or effect.kind not in ("cost", "add", "prohibited"):
            return None
        where = {"otherwise": True} if feature is self._ground else {"when": feature.test}
        return "stacking", where | {"add" if effect.kind == "add" else "set": plain(effect.amount)}

    def _movement(self, feature: Feature, column: Column, effect: Effect) -> tuple[str, Table] | None:
        when, amount = feature.test | column.test, plain(effect.amount)
        if feature is self._ground:
            if effect.kind in ("cost", "add"):
                return "move", {"when": column.test, "group": "terrain", "otherwise": True, "add": amount}
            # Whatever has no cost of its own counts as open ground.
            costed = [other.name for other in self._costed(column, "hex")]
            when = column.test | ({"all": {"not": {"hex": costed}}} if costed else {})
        if effect.kind == "prohibited":
            bars = ["move", "supply"] if column.units and self._supply_follows_movement() else ["move"]
            return "ban", {"bars": bars, "when": when, "unless": list(self._ways_through(feature, column))}
        if effect.kind == "all":
            return "move", {"when": when, "whole": True, "unless": list(self._ways_through(feature, column))}
        effects: dict[str, Table] = {
            "cost": {"group": "terrain", "add": amount}
            if feature.key == "hex"
            else {"group": "route", "set": amount},
            "add": {"group": "extra", "add": amount},
            "multiply": {"group": "factor", "multiply": amount},
        }
        return ("move", {"when": when} | effects[effect.kind]) if effect.kind in effects else None

    def _costed(self, column: Column, *keys: str) -> list[Feature]:
        kinds = ("cost", "all") if "hex" in keys else ("cost",)
        return [
            feature
            for feature in self._features
            if feature.key in keys
            and feature is not self._ground
            and feature.row.cells[column.heading].kind in kinds
        ]

    def _ways_through(self, feature: Feature, column: Column) -> Iterator[Table]:
        """A hexside with a cost of its own replaces all else in the step, whichever file gives that cost."""
        for other in self._costed(column, "across", "into", "out_of"):
            yield other.test | {"why": other.row.name}
        for row in as_list(self._document.get("move", [])):
            when = row.get("when") if isinstance(row, dict) and "set" in row else None
            if isinstance(when, dict) and when.keys() == {"across"} and when["across"] != feature.name:
                yield when | {"why": str(row.get("row", ""))}

    def _battle(self, feature: Feature, column: Column, effect: Effect) -> tuple[str, Table] | None:
        kind, amount, topic = effect.kind, plain(effect.amount), column.topic
        if topic == "die" and kind in ("cost", "add"):
            kind = "die"
        if kind == "prohibited":
            units = {"enemy": list(column.units)} if topic == "defense" and column.units else column.test
            return "ban", {"bars": ["attack"], "when": feature.test | units}
        if kind == "multiply" and topic == "attack":
            return "attack", {"when": feature.test | column.test, "multiply": amount}
        when = feature.test if feature.key == "hex" else self._over_attackers(feature.test)
        if kind == "multiply" and (topic == "defense" or (topic == "combat" and effect.amount >= 1)):
            return "defense", {"when": when | column.test, "group": "terrain", "multiply": amount}
        if kind not in ("shift", "die"):
            return None
        if column.test:
            defends = topic == "defense"
            when |= {"all": _as_enemy(column.test) if defends else {"any_attacker": column.test}}
        return kind, {"when": when, "group": "terrain", "add": amount}

    def _over_attackers(self, test: Table) -> Table:
        return {"all_attackers" if self._settings.across == "all" else "any_attacker": test}


def _misfit(effect: Effect, column: Column) -> str:
    if effect.kind == "multiply" and column.topic == "combat":
        return f"{effect.text!r} could weaken either side; put it in a column headed Attack or Defense"
    return f"{effect.text!r} does not fit this column, which takes {_TAKES[column.topic]}"


def _as_enemy(test: Table) -> Table:
    """A test on a unit, as one on the defenders of a battle."""
    return {"enemy" if key == "unit" else key: _as_enemy(v) if key == "not" else v for key, v in test.items()}


def _with_groups(declared: list[Any], needed: Mapping[str, str]) -> list[Any]:
    """The declared groups, with each missing one before the next of `needed`."""
    groups, position = list(declared), len(declared)
    for name, combine in reversed(list(needed.items())):
        names = [group.get("name") if isinstance(group, dict) else None for group in groups]
        if name in names:
            position = names.index(name)
        else:
            groups.insert(position, {"name": name, "combine": combine})
    return groups
