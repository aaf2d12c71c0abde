"""Settings that do nothing, because another that they need is missing."""

from collections.abc import Iterator

from sim.core.report import Place, Report
from sim.rules.matching import walk
from sim.rules.rules import Rules, tests_in

Idle = Iterator[tuple[Place, str]]
_PHASES_NEED = {"exploit": "exploitation", "produce": "production", "supply": "supply"}
_WITH_UNITS = {"move", "fight", "exploit", "redeploy"}


def check_idle_settings(rules: Rules, report: Report) -> None:
    for find in (_in_the_sequence, _in_battles, _in_tests):
        for place, cause in find(rules):
            report.warn(f"has no effect: {cause}", *place)


def _in_the_sequence(rules: Rules) -> Idle:
    data = rules.data
    for number, phase in enumerate(data.phases):
        ends_a_status = any(status.until == phase.name for status in data.statuses.values())
        if not (phase.does or phase.at_start or phase.at_end or ends_a_status):
            yield ("phases", number), "the phase has no `does` and no effects"
        if phase.units and _WITH_UNITS.isdisjoint(phase.does):
            yield ("phases", number, "units"), "units neither move nor fight in this phase"
        for activity in () if phase.is_shorthand else phase.does:
            if activity in _PHASES_NEED and not getattr(data, _PHASES_NEED[activity]):
                yield ("phases", number, "does"), f"there is no [{_PHASES_NEED[activity]}] section"
    for name in data.dice.keys() - {act.effect.roll for act in rules.acts}:
        yield ("dice", name), "no effect has a `roll` on this table"
    if data.replacements and not (data.replacements.restore or data.replacements.rebuild):
        yield ("replacements",), "there are no `restore` or `rebuild` rows to spend points on"


def _in_battles(rules: Rules) -> Idle:
    data = rules.data
    for name, table in data.tables.items():
        if not (table.when or table.chosen):
            yield ("table",), f"every battle is fought on {name!r}, which has no `when` and is not `chosen`"
    for number, fire in enumerate(data.fire):
        if fire.hexes < 1:
            yield ("fire", number, "hexes"), "no enemy is that close"
    if "rise" in data.sight.model_fields_set and not data.sight.height:
        yield ("sight", "rise"), "there is no `height` to rise above"
    if not data.advances.by and data.advances.model_fields_set & {"units", "most", "hexes"}:
        yield ("advances",), "`by` lets neither side advance"
    if data.retreats.cheapest and not data.retreats.tolls:
        yield ("retreats", "cheapest"), "with no `tolls`, every way costs the same"
    zones_close = data.zones and data.zones.retreat.closed and not data.zones.retreat.friends_cancel
    for number, toll in enumerate(data.retreats.tolls if zones_close else ()):
        if toll.when and all(test.in_zone for test in toll.when) and data.zones and not data.zones.ignored_by:
            yield ("retreats", "tolls", number), "`zones.retreat` closes those hexes"


def _in_tests(rules: Rules) -> Idle:
    data, marching = rules.data, {phase.name for phase in rules.phases if phase.marches or phase.fights}
    for number, row in enumerate(data.move):
        if row.when and all(test.phase and marching.isdisjoint(test.phase) for test in row.when):
            yield ("move", number, "when"), "no unit moves in that phase"
    can_leave = data.exit or any(act.key == "leave" for act in rules.acts)
    for place, record in rules.records():
        for test in walk(list(tests_in(getattr(record, "when", [])))):
            if test.range and (test.range.at_least or 0) > 1 and not data.fire:
                yield place, "no attack is made from that `range`, since there is no [[fire]] row"
            if test.count and test.count.that_are == "exited" and not can_leave:
                yield place, "no unit can leave the map, since there is no [[exit]] row"
