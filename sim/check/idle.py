"""Rules that can never apply: in any scenario, or on one scenario's map."""

from collections.abc import Iterator
from pathlib import Path

from sim.check.possibility import can_apply
from sim.core.hints import nearest
from sim.core.origins import located
from sim.core.report import Place, Report
from sim.formats.bundled import bundled_names, locate
from sim.rules.matching import walk
from sim.rules.rows import Row
from sim.rules.rules import Rules
from sim.scenario.scenario import Scenario

_SECTIONS_NEED = {"shift": "table", "die": "table", "output": "production"}
_BANS_NEED = {
    "zone": "zones", "supply": "supply", "retreat": "table", "attrition": "attrition", "occupy": "attrition",
    "exploit": "exploitation",
}  # fmt: skip


def _rows(rules: Rules) -> Iterator[tuple[Place, Row]]:
    return ((place, record) for place, record in rules.records() if isinstance(record, Row))


def check_idle_rules(rules: Rules, report: Report) -> None:
    for place, row in _rows(rules):
        if cause := _why_idle(row, str(place[0]), rules):
            report.warn(f"{row.row!r} can never apply: {cause}", *place)
    zones, supply = rules.data.zones, rules.data.supply
    if zones and zones.supply.effect != "none" and not supply:
        report.warn("can never apply: there is no [supply] section", "zones", "supply")
    elif zones and not any(part.model_fields_set for part in (zones.movement, zones.supply, zones.retreat)):
        rides = (move.ride for move in rules.data.special_move)
        is_tested = rules.tracks_engagement or any(
            key.endswith(("zone", "traces")) for key in rules.probed_keys
        )
        if not (is_tested or any(ride and "zones" in ride.avoid for ride in rides)):
            report.warn("these zones do nothing: give `movement`, `supply` or `retreat`", "zones")


def _why_idle(row: Row, section: str, rules: Rules) -> str | None:
    data = rules.data
    needs = [_BANS_NEED.get(purpose) for purpose in getattr(row, "bars", ())] or [_SECTIONS_NEED.get(section)]
    if all(needed and getattr(data, needed) is None for needed in needs):
        return f"there is no [{needs[0]}] section"
    if section in ("attack", "defense") and not (data.table or data.duel):
        return "there is no [table] section"
    if not can_apply(row, rules):
        return "no unit and hex can pass its `when`" + " and escape its `unless`" * bool(row.unless)
    if section == "move" and not can_apply(row, rules, despite=rules.bans["move"].rows):
        return "a ban closes every step that it would price"
    return None


def check_map_against_rules(scenario: Scenario, on_rules: Report, on_map: Report) -> None:
    """A bundled ruleset serves many maps, so only the user's own rules are expected to find a use."""
    rules, board = scenario.rules, scenario.board
    gained = {name for change in scenario.changes for name in change.features} | {rules.data.open_ground}
    missing = {
        *(("hexes", name) for name, layer in board.terrain.items() if name not in gained and not layer.any()),
        *(("hexsides", name) for name, layer in board.hexsides.items() if not layer.any()),
        *(("regions", name) for name in rules.data.regions if name not in board.regions),
    }
    bundled = {locate("ruleset", name) for name in bundled_names("ruleset")}
    said = set()
    for place, row in _rows(rules):
        where = located(on_rules, *place)
        if (where.file, where.line) in said or Path(where.file).resolve() in bundled:
            continue
        if not can_apply(row, rules, missing=missing) and can_apply(row, rules):
            said.add((where.file, where.line))
            lacking = ", ".join(sorted(_names_tested(row) & _with_tags(missing, rules)))
            on_rules.warn(f"{row.row!r} can never apply in this scenario, whose map has no {lacking}", *place)
    for name in set(rules.data.regions) - board.regions.keys():
        like = nearest(name, board.regions.keys() - set(rules.data.regions))
        if like and _letters(like) == _letters(name):
            on_map.warn(f"the ruleset's rows name the region {name!r}, not {like!r}", "regions", like)


def _letters(name: str) -> str:
    return "".join(filter(str.isalnum, name.casefold()))


def _names_tested(row: Row) -> set[str]:
    given = (value for test in walk(row.tests) for _, value in test.given() if isinstance(value, list))
    return {name for names in given for name in names if isinstance(name, str)}


def _with_tags(missing: set[tuple[str, str]], rules: Rules) -> set[str]:
    declared = {"hexes": rules.data.hexes, "hexsides": rules.data.hexsides, "regions": {}}
    tags = (declared[kind][name].tags for kind, name in missing if name in declared[kind])  # type: ignore[index,operator]
    return {name for _, name in missing}.union(*tags)
