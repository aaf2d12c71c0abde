"""Checking that every name in a ruleset is declared, and every test is one its section can answer."""

from collections.abc import Collection, Iterable, Mapping
from typing import Any

from sim.core.hints import unknown
from sim.core.report import Report
from sim.rules.calculation import groups_of
from sim.rules.facts import ENGINE_WORDS
from sim.rules.matching import Bounds, Match
from sim.rules.procedures import Line
from sim.rules.rows import Modifier, Row, Total
from sim.rules.rules import Rules

_GROUND = frozenset({"hex", "region", "number", "condition", "all", "not"})
_UNIT = _GROUND | {"unit", "side"}
_HELD = _UNIT | {"controlled"}
_CROSSING = frozenset({"from", "from_region", "across", "into", "out_of", "uphill", "downhill", "diagonal"})
_STEP = _UNIT | _CROSSING
_ATTACKER = _STEP | {"within", "enemy", "controlled"}
_OVER_ATTACKERS = frozenset({"any_attacker", "all_attackers", "attacker_share"})
_BATTLE = _GROUND | _OVER_ATTACKERS | {"enemy"}
_SECTION_KEYS = {
    "move": _STEP,
    "allowance": _UNIT | {"less"},
    "stacking": _GROUND,
    "attack": _ATTACKER | _OVER_ATTACKERS | {"less"},
    "defense": _BATTLE | _UNIT | {"less"},
    "shift": _BATTLE,
    "die": _BATTLE,
    "output": _GROUND,
}
_BAN_KEYS = {
    "move": _STEP, "supply": _STEP, "redeploy": _STEP, "retreat": _STEP, "zone": _STEP | {"controlled"},
    "attack": _ATTACKER, "attrition": _ATTACKER, "occupy": _ATTACKER, "exploit": _UNIT,
}  # fmt: skip
_COMBINES = {"add": ("sum",), "multiply": ("product",), "set": ()}


def check_names(rules: Rules, report: Report) -> None:
    _Checker(rules, report).check()


class _Checker:
    def __init__(self, rules: Rules, report: Report) -> None:
        self.rules, self.data, self.report = rules, rules.data, report
        data = rules.data
        switches = [name for name, default in data.side_values.items() if isinstance(default, bool)]
        one_sided = [name for name, side in data.hexsides.items() if side.one_sided]
        self.known: dict[str, Collection[str]] = {
            "unit word": rules.unit_words,
            "hex feature": rules.hex_names,
            "hexside feature": rules.hexside_names,
            "one-sided feature": {word for name in one_sided for word in (name, *data.hexsides[name].tags)},
            "region": data.regions,
            "number": rules.number_names,
            "condition": data.conditions,
            "side switch": switches,
            "side number": [name for name, default in data.side_values.items() if type(default) is int],
            "unit type": data.types,
            "status": data.statuses,
        }

    def check(self) -> None:
        self._vocabulary()
        self._sections()
        self._movement()
        self._supply()
        self._combat()
        self._holdings()
        self._phases()
        seen: set[str] = set()
        for place, record in self.rules.records():
            if record.id and record.id in seen:
                self.report.error(f"the id {record.id!r} is used twice", *place, "id")
            seen.add(record.id)

    def names(self, kind: str, names: Iterable[str | None] | None, *place: str | int) -> None:
        for name in names or ():
            if name is not None and name not in self.known[kind]:
                self.report.error(unknown(kind, name, self.known[kind]), *place)

    def rows(self, rows: Iterable[Row], allowed: frozenset[str], *place: str | int) -> None:
        for position, row in enumerate(rows):
            self.tests(row.when, allowed, *place, position, "when")
            self.tests(row.unless, allowed, *place, position, "unless")

    def tests(self, tests: list[Match], allowed: frozenset[str], *outer: str | int) -> None:
        for position, test in enumerate(tests):
            place = outer if len(tests) == 1 else (*outer, position)
            for key, value in test.given():
                if key not in allowed:
                    usable = ", ".join(sorted(allowed - {"less"}))
                    self.report.error(f"{key!r} has no meaning here; these do: {usable}", *place, key)
                else:
                    self._test_value(key, value, allowed, *place, key)
            for keys, inner in test.nested():
                self.tests(inner, _ATTACKER if keys[0] in _OVER_ATTACKERS else allowed, *place, *keys)

    def _test_value(self, key: str, value: Any, allowed: frozenset[str], *place: str | int) -> None:
        kinds = {
            "unit": "unit word", "enemy": "unit word", "side": "side switch", "hex": "hex feature",
            "from": "hex feature", "region": "region", "from_region": "region", "across": "hexside feature",
            "into": "one-sided feature", "out_of": "one-sided feature", "uphill": "number",
            "downhill": "number", "number": "number", "condition": "condition",
        }  # fmt: skip
        if key in kinds:
            self.names(kinds[key], [value] if isinstance(value, str) else value, *place)
        for name, expected in value.items() if isinstance(value, dict) else ():
            declared = self.data.conditions.get(name) if key == "condition" else None
            if declared and (cause := declared.why_not(0 if isinstance(expected, Bounds) else expected)):
                self.report.error(cause, *place, name)
            if isinstance(expected, Bounds) and expected.less:
                self.names("side number", [expected.less], *place, name, "less")
                if "less" not in allowed:
                    self.report.error("`less` works only in allowance, attack and defense rows", *place, name)

    def _vocabulary(self) -> None:
        data = self.data
        for name, condition in data.conditions.items():
            if cause := condition.why_not(condition.default):
                self.report.error(cause, "conditions", name, "default")
        for name, type in data.types.items():
            self.names("unit type", type.carries, "types", name, "carries")
        lasting = {word for name in data.types for word in self.rules.type_words(name)} | set(data.traits)
        for word in sorted((lasting & set(data.statuses)) | (ENGINE_WORDS & (lasting | set(data.statuses)))):
            self.report.error(f"{word!r} already names a passing state of a unit", "types")
        for name, rule in data.derived.items():
            hexes, hexsides = rule.next_to or rule.cutting or rule.touching, rule.owning or rule.alongside
            self.names("hex feature", hexes, "derived", name)
            self.names("hexside feature", hexsides, "derived", name)
            for source in hexes or hexsides or ():
                if source in data.derived:
                    self.report.error(f"{source!r} is itself derived; name features or tags", "derived", name)
        self.rows(data.absent, _GROUND, "absent")
        for position, absence in enumerate(data.absent):
            self.names("hex feature", absence.features, "absent", position, "features")
        self.rows(data.oddity, _GROUND | _CROSSING, "oddity")
        if data.generator:
            self.names("hex feature", sorted(data.generator.hex_features()), "generator")
            self.names("hexside feature", sorted(data.generator.hexside_features()), "generator")
            self.names("number", sorted(data.generator.number_names()), "generator")

    def _sections(self) -> None:
        totals: Mapping[Any, Total] = self.data.totals
        for section, allowed in _SECTION_KEYS.items():
            self._modifiers(getattr(self.data, section), totals.get(section, Total()), allowed, section)
        for position, ban in enumerate(self.data.ban):
            allowed = _ATTACKER.intersection(*(_BAN_KEYS[purpose] for purpose in ban.bars))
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
                place[0] in ("shift", "die", "stacking")
                and row.amount().denominator != 1
                and not row.multiply
            ):
                report.error("should be a whole number", row.effect)

    def _line(self, line: Line, *place: str | int) -> None:
        self.names("unit type", [line.carrier], *place, "as")
        self.tests(line.steps, _STEP, *place, "steps")
        self.tests(line.through, _HELD, *place, "through")

    def _movement(self) -> None:
        data = self.data
        self.names("unit word", data.movement.takes_control, "movement", "takes_control")
        if data.zones:
            self.names("unit word", data.zones.exerted_by, "zones", "exerted_by")
        if data.straits:
            self.names("hexside feature", data.straits.across, "straits", "across")
            self.names("unit word", data.straits.units, "straits", "units")
        if data.basing:
            self.rows(data.basing.limits, _GROUND, "basing", "limits")
            for position, limit in enumerate(data.basing.limits):
                self.names("unit word", [limit.pool, *limit.holds], "basing", "limits", position)
        self.rows(data.special_move, _UNIT, "special_move")
        for position, move in enumerate(data.special_move):
            place = ("special_move", position)
            for key in ("start", "end", "either"):
                self.tests(getattr(move, key), _HELD, *place, key)
            self.rows(move.quotas, _UNIT, *place, "quotas")
            self.names("status", [move.status, move.assault_status], *place)
            self.names("side number", [move.capacity, move.ride.range if move.ride else None], *place)
            if move.ride:
                self._line(move.ride, *place, "ride")
            assault = data.statuses.get(move.assault_status or "")
            if move.target != "open" and not (move.ride and assault and assault.assault):
                self.report.error("an enemy-held target needs a ride and an assault_status", *place, "target")
            if move.phase not in {"movement", "redeployment"} & set(data.phases):
                self.report.error("should be movement or redeployment, and among `phases`", *place, "phase")

    def _supply(self) -> None:
        if not (supply := self.data.supply):
            return
        self.names("unit word", supply.needed_by, "supply", "needed_by")
        self.rows(supply.sources, _UNIT, "supply", "sources")
        self.rows(supply.dead_ends, _HELD, "supply", "dead_ends")
        for position, leg in enumerate(supply.legs):
            self._line(leg, "supply", "legs", position)
            self.tests(leg.start, _HELD, "supply", "legs", position, "start")
            self.tests(leg.end, _HELD, "supply", "legs", position, "end")
        if supply.isolation:
            self.rows(supply.isolation.spared, _UNIT, "supply", "isolation", "spared")

    def _combat(self) -> None:
        data = self.data
        if data.table and data.duel:
            self.report.error("a ruleset has a results table or duels, not both", "duel")
        if table := data.table:
            self.known |= {"result": table.results, "column": table.columns}
            self.names("result", [table.below], "table", "below")
            for roll, entries in table.rows.items():
                self.names("result", entries, "table", "rows", roll)
            for name, result in table.results.items():
                self.names("column", [result.column], "table", "results", name, "column")
            self._counterattacks_end()
        if data.exploitation:
            self.tests(data.exploitation.led_by, _UNIT, "exploitation", "led_by")
            self.names("unit word", data.exploitation.units, "exploitation", "units")
            self.names("status", [data.exploitation.status], "exploitation", "status")
        if data.attrition:
            self._modifiers(data.attrition.hexes, Total(), _GROUND, "attrition", "hexes")
            self.rows(data.attrition.advantages, _GROUND, "attrition", "advantages")
            for position, advantage in enumerate(data.attrition.advantages):
                self.names("side number", [advantage.difference], "attrition", "advantages", position)

    def _counterattacks_end(self) -> None:
        """A counterattack rolls unmodified, so one decisive roll in each column ends every battle."""
        table = self.data.table
        assert table
        repeating = {name for name, result in table.results.items() if result.counterattack}
        if table.below in repeating:
            self.report.error("cannot be a counterattack", "table", "below")
        for column, heading in enumerate(table.columns):
            if all(table.entry(roll, column) in repeating for roll in table.roll_chances):
                self.report.error(f"column {heading} holds only counterattacks", "table", "rows")

    def _holdings(self) -> None:
        data = self.data
        if data.holdings:
            self.names("hex feature", data.holdings.hex, "holdings", "hex")
            self.names("unit word", data.holdings.taken_by, "holdings", "taken_by")
        if data.production:
            self.rows(data.production.builds, _GROUND, "production", "builds")
            for position, build in enumerate(data.production.builds):
                self.names("unit type", build.turns, "production", "builds", position, "turns")
        if data.fog:
            self.names("condition", [data.fog.condition], "fog", "condition")
            for position, stealth in enumerate(data.fog.stealth):
                self.names("unit word", stealth.unit + stealth.seen_by, "fog", "stealth", position)

    def _phases(self) -> None:
        data = self.data
        if len(set(data.phases)) != len(data.phases) or "movement" not in data.phases:
            self.report.error("should name movement, and no phase twice", "phases")
        needs = [
            ("holdings", "duel"), ("production", "holdings"),
            ("exploitation", "table"), ("attrition", "table"),
        ]  # fmt: skip
        for section, needed in needs:
            if getattr(data, section) and not getattr(data, needed):
                self.report.error(f"needs a [{needed}] section", section)
        phases = {
            "table": "combat",
            "exploitation": "exploitation",
            "production": "production",
            "supply": "supply",
        }
        for section, phase in phases.items():
            if getattr(data, section) and phase not in data.phases:
                self.report.error(f"[{section}] needs the {phase} phase", "phases")
        for section in ("table", "supply", "zones", "basing", "special_move"):
            if data.fog and getattr(data, section):
                self.report.error(f"fog cannot be combined with [{section}], which would reveal units", "fog")
        for name, status in data.statuses.items():
            if status.until and status.until not in data.phases:
                self.report.error(unknown("phase", status.until, data.phases), "statuses", name, "until")
            if status.assault and status.until != "combat":
                self.report.error('an assault lasts until = "combat"', "statuses", name)
