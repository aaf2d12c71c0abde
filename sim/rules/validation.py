"""Checking that every name in a ruleset is declared, and every test is one its section can answer."""

from collections.abc import Mapping
from typing import Any

from sim.core.hints import unknown
from sim.core.report import Report
from sim.core.words import counted
from sim.rules.battle import OtherTable, ResultsTable
from sim.rules.calculation import groups_of
from sim.rules.facts import ENGINE_WORDS
from sim.rules.matching import walk
from sim.rules.name_checks import (
    AROUND,
    ATTACKER,
    BATTLE,
    CROSSING,
    GROUND,
    HELD,
    MOVING,
    OVER_ATTACKERS,
    PLACED,
    POSITION,
    STEP,
    UNIT,
    NameChecker,
)
from sim.rules.procedures import Line
from sim.rules.rows import Modifier, Total
from sim.rules.rules import Rules
from sim.rules.sequence_checks import SequenceChecker

_SECTION_KEYS = {
    "move": MOVING,
    "allowance": UNIT | AROUND | {"less"},
    "stacking": UNIT,
    "attack": ATTACKER | OVER_ATTACKERS | {"less"},
    "defense": BATTLE | UNIT | AROUND | {"less"},
    "shift": BATTLE,
    "die": BATTLE,
    "output": GROUND,
}
_BAN_KEYS = {
    "move": MOVING, "supply": STEP, "redeploy": STEP, "retreat": MOVING, "zone": STEP | {"controlled"},
    "attack": ATTACKER, "attrition": ATTACKER, "occupy": ATTACKER, "exploit": UNIT | AROUND, "stop": PLACED,
}  # fmt: skip
_COMBINES = {"add": ("sum",), "multiply": ("product",), "set": ()}


def check_names(rules: Rules, report: Report) -> None:
    _Checker(rules, report).check()
    SequenceChecker(rules, report).check()


class _Checker(NameChecker):
    def check(self) -> None:
        self._vocabulary()
        self._sections()
        self._movement()
        self._supply()
        self._combat()
        self._holdings()
        self._battles()
        self._forces()
        seen: set[str] = set()
        for place, record in self.rules.records():
            if record.id and record.id in seen:
                self.report.error(f"the id {record.id!r} is used twice", *place, "id")
            seen.add(record.id)

    def _vocabulary(self) -> None:
        data = self.data
        for name, condition in data.conditions.items():
            if cause := condition.why_not(condition.default):
                self.report.error(cause, "conditions", name, "default")
        for name, type in data.types.items():
            self.names("unit type", type.carries, "types", name, "carries")
            for key, factors in (("reduced", type.reduced), ("reduced_defense", type.reduced_defense)):
                if factors and len(factors) >= max(type.hits, 2):
                    cause = (
                        f"gives {len(factors)} reduced sides, but the type has {counted(type.hits, 'step')}"
                    )
                    self.report.error(cause, "types", name, key)
        lasting = {word for name in data.types for word in self.rules.type_words(name)} | set(data.traits)
        for word in sorted((lasting & set(data.statuses)) | (ENGINE_WORDS & (lasting | set(data.statuses)))):
            kept = "; hexsim keeps that word for itself, so choose another" * (word in ENGINE_WORDS)
            self.report.error(f"{word!r} already names a passing state of a unit{kept}", "types")
        for name, rule in data.derived.items():
            hexes, hexsides = rule.next_to or rule.cutting or rule.touching, rule.owning or rule.alongside
            self.names("hex feature", hexes, "derived", name)
            self.names("hexside feature", hexsides, "derived", name)
            for source in hexes or hexsides or ():
                if source in data.derived:
                    self.report.error(f"{source!r} is itself derived; name features or tags", "derived", name)
        self.rows(data.absent, GROUND, "absent")
        for position, absence in enumerate(data.absent):
            self.names("hex feature", absence.features, "absent", position, "features")
        self.rows(data.oddity, GROUND | CROSSING, "oddity")
        if data.generator:
            self.names("hex feature", sorted(data.generator.hex_features()), "generator")
            self.names("hexside feature", sorted(data.generator.hexside_features()), "generator")
            self.names("number", sorted(data.generator.number_names()), "generator")

    def _sections(self) -> None:
        totals: Mapping[Any, Total] = self.data.totals
        for section, allowed in _SECTION_KEYS.items():
            self._modifiers(getattr(self.data, section), totals.get(section, Total()), allowed, section)
        for position, ban in enumerate(self.data.ban):
            allowed = (ATTACKER | MOVING).intersection(*(_BAN_KEYS[purpose] for purpose in ban.bars))
            self.tests(ban.when, allowed, "ban", position, "when")
            self.tests(ban.unless, allowed, "ban", position, "unless")

    def _modifiers(self, rows: list[Modifier], total: Total, allowed: frozenset[str], *place: str) -> None:
        self.rows(rows, allowed, *place)
        groups = {group.name: group.combine for group in groups_of(total)}
        effects: dict[str, str] = {}
        for position, row in enumerate(rows):
            report, group = self.report.under(*place, position), row.group or row.effect
            if row.per and place[0] not in ("attack", "defense"):
                report.error("`per` works only in attack and defense rows", "per")
            if row.stop or row.whole:
                if place != ("move",):
                    report.error(f"`{row.effect}` works only in move rows", row.effect)
            elif group not in groups:
                report.error(unknown("group", group, groups), "group")
            elif effects.setdefault(group, row.effect) != row.effect:
                report.error(f"the rows of group {group!r} must all `{effects[group]}`", row.effect)
            elif groups[group] not in (*_COMBINES[row.effect], "highest", "lowest"):
                report.error(f"`{row.effect}` cannot be combined by {groups[group]}", row.effect)
            elif (
                place[0] in ("shift", "die", "stacking", "dice", "advances", "replacements")
                and row.amount().denominator != 1
                and not row.multiply
            ):
                report.error("should be a whole number", row.effect)

    def _line(self, line: Line, *place: str | int) -> None:
        self.names("unit type", [line.carrier], *place, "as")
        self.tests(line.steps, STEP, *place, "steps")
        self.tests(line.through, HELD, *place, "through")

    def _movement(self) -> None:
        data = self.data
        self.names("unit word", data.movement.takes_control, "movement", "takes_control")
        if data.zones:
            self.names("unit word", data.zones.exerted_by, "zones", "exerted_by")
            self.names("unit word", data.zones.ignored_by, "zones", "ignored_by")
        if data.straits:
            self.names("hexside feature", data.straits.across, "straits", "across")
            self.names("unit word", data.straits.units, "straits", "units")
        if data.basing:
            self.rows(data.basing.limits, GROUND, "basing", "limits")
            for position, limit in enumerate(data.basing.limits):
                self.names("unit word", [limit.pool, *limit.holds], "basing", "limits", position)
        self.rows(data.special_move, PLACED, "special_move")
        for position, move in enumerate(data.special_move):
            place = ("special_move", position)
            for key in ("start", "end", "either"):
                self.tests(getattr(move, key), PLACED, *place, key)
            self.rows(move.quotas, UNIT, *place, "quotas")
            self.names("status", [move.status, move.assault_status], *place)
            self.names("side number", [move.capacity, move.ride.range if move.ride else None], *place)
            if move.ride:
                self._line(move.ride, *place, "ride")
            assault = data.statuses.get(move.assault_status or "")
            if move.target != "open" and not (move.ride and assault and assault.assault):
                self.report.error("an enemy-held target needs a ride and an assault_status", *place, "target")
            if move.phase not in [phase.name for phase in self.rules.phases if phase.rides]:
                self.report.error(
                    "should name a phase that does `move` or `redeploy`, and is among `phases`",
                    *place,
                    "phase",
                )

    def _supply(self) -> None:
        if not (supply := self.data.supply):
            return
        self.names("unit word", supply.needed_by, "supply", "needed_by")
        self.rows(supply.sources, UNIT, "supply", "sources")
        self.rows(supply.dead_ends, HELD, "supply", "dead_ends")
        for position, source in enumerate(supply.sources):
            if any(test.unit for test in walk(source.tests)):
                cause = (
                    "a source is a hex, and no unit is tested; for supply from a unit, give a leg `start_at`"
                )
                self.report.warn(cause, "supply", "sources", position)
        for position, leg in enumerate(supply.legs):
            self._line(leg, "supply", "legs", position)
            self.names("unit word", [*leg.start_at, *leg.end_at], "supply", "legs", position)
            if leg.points is not None and not leg.carrier:
                self.report.error(
                    "needs `as`, the unit type whose costs it pays", "supply", "legs", position, "points"
                )
            self.tests(leg.start, HELD, "supply", "legs", position, "start")
            self.tests(leg.end, HELD, "supply", "legs", position, "end")
        if supply.isolation:
            self.rows(supply.isolation.spared, PLACED, "supply", "isolation", "spared")

    def _combat(self) -> None:
        data = self.data
        if data.table and data.duel:
            self.report.error("a ruleset has a results table or duels, not both", "duel")
        places = [("table",), *(("tables", name) for name in data.tables)]
        for table, place in zip(self.rules.tables, places, strict=False):
            self.known |= {"result": table.results, "column": table.columns}
            self.names("result", [table.below] * (table.below != table.columns[0]), *place, "below")
            for roll, entries in table.rows.items():
                self.names("result", entries, *place, "rows", roll)
            for name, result in table.results.items():
                self.names("column", [result.column], *place, "results", name, "column")
            self._counterattacks_end(table, *place)
            if isinstance(table, OtherTable):
                self.tests(table.when, BATTLE, *place, "when")
            if data.combat.compulsory and table.below is None:
                self.report.error(
                    "with compulsory attacks, a table needs `below`, for the worst odds", *place
                )
        if data.exploitation:
            self.tests(data.exploitation.led_by, UNIT, "exploitation", "led_by")
            self.names("unit word", data.exploitation.units, "exploitation", "units")
            self.names("status", [data.exploitation.status], "exploitation", "status")
        if data.attrition:
            self._modifiers(data.attrition.hexes, Total(), GROUND, "attrition", "hexes")
            self.rows(data.attrition.advantages, GROUND, "attrition", "advantages")
            for position, advantage in enumerate(data.attrition.advantages):
                self.names("side number", [advantage.difference], "attrition", "advantages", position)

    def _counterattacks_end(self, table: ResultsTable, *place: str) -> None:
        """A counterattack rolls unmodified, so one decisive roll in each column ends every battle."""
        repeating = {name for name, result in table.results.items() if result.counterattack}
        if table.below in repeating:
            self.report.error("cannot be a counterattack", *place, "below")
        for column, heading in enumerate(table.columns):
            if all(table.entry(roll, column) in repeating for roll in table.roll_chances):
                self.report.error(f"column {heading} holds only counterattacks", *place, "rows")

    def _holdings(self) -> None:
        data = self.data
        if data.holdings:
            self.names("hex feature", data.holdings.hex, "holdings", "hex")
            self.names("unit word", data.holdings.taken_by, "holdings", "taken_by")
        if data.production:
            self.rows(data.production.builds, GROUND, "production", "builds")
            for position, build in enumerate(data.production.builds):
                self.names("unit type", build.turns, "production", "builds", position, "turns")
        if data.fog:
            self.names("condition", [data.fog.condition], "fog", "condition")
            for position, stealth in enumerate(data.fog.stealth):
                self.names("unit word", stealth.unit + stealth.seen_by, "fog", "stealth", position)

    def _battles(self) -> None:
        data, combat = self.data, self.data.combat
        self.rows(data.attack_bonus, _SECTION_KEYS["attack"], "attack_bonus")
        self.rows(data.defense_bonus, _SECTION_KEYS["defense"], "defense_bonus")
        self.rows(data.fire, ATTACKER - CROSSING | {"from", "from_region", "uphill", "downhill"}, "fire")
        self.row(data.overrun, ATTACKER, "overrun")
        self.known["column"] = [column for table in self.rules.tables for column in table.columns]
        self.names("column", [data.overrun.least if data.overrun else None], "overrun", "least")
        self.tests(combat.declared or [], POSITION, "combat", "declared")
        self.names("hex feature", data.sight.hexes, "sight", "hexes")
        self.names("hexside feature", data.sight.hexsides, "sight", "hexsides")
        self.names("number", [data.sight.height], "sight", "height")
        self.tests(data.retreats.end, PLACED, "retreats", "end")
        self.rows(data.retreats.tolls, MOVING, "retreats", "tolls")
        self.tests(data.advances.units, PLACED, "advances", "units")
        self._modifiers(data.advances.hexes, Total(), PLACED, "advances", "hexes")
        for name, table in data.dice.items():
            self._modifiers(table.modifiers, Total(), PLACED, "dice", name, "modifiers")
        for position, fire in enumerate(data.fire):
            if fire.least > fire.hexes:
                self.report.error(f"is more than its greatest range, {fire.hexes}", "fire", position, "least")
        for key in ("compulsory", "engaged_only"):
            if getattr(combat, key) and not data.zones:
                self.report.error(
                    "needs a [zones] section, since units are engaged by their zones", "combat", key
                )
        for key in ("compulsory", "part_of_stack"):
            if getattr(combat, key) and combat.once != "unit":
                self.report.error('needs once = "unit"', "combat", key)
        if combat.compulsory and (combat.part_of_stack or data.attrition):
            self.report.error(
                "cannot be combined with `part_of_stack` or [attrition]", "combat", "compulsory"
            )

    def _forces(self) -> None:
        data = self.data
        self.row(data.reinforcements, PLACED, "reinforcements")
        self.rows(data.exit, PLACED, "exit")
        self.rows(data.stacking_cap, UNIT, "stacking_cap")
        for position, cap in enumerate(data.stacking_cap):
            self.names("unit word", cap.units, "stacking_cap", position, "units")
        if data.replacements:
            self.names("side number", [data.replacements.points], "replacements", "points")
            by_turn = frozenset({"turn", "side", "all", "not"})
            self._modifiers(data.replacements.schedule, Total(), by_turn, "replacements", "schedule")
            self.rows(data.replacements.restore, PLACED, "replacements", "restore")
            self.rows(data.replacements.rebuild, PLACED, "replacements", "rebuild")
