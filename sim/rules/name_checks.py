"""Checking that the names in a test are declared, and that its section can answer each of its keys."""

from collections.abc import Collection, Iterable
from typing import Any

from sim.core.hints import unknown
from sim.core.report import Report
from sim.rules.matching import ON_THE_POSITION, Bounds, Counted, Match
from sim.rules.rows import Row
from sim.rules.rules import Rules

GROUND = frozenset({"hex", "region", "number", "condition", "all", "not"})
UNIT = GROUND | {"unit", "side"}
HELD = UNIT | {"controlled"}
CROSSING = frozenset({"from", "from_region", "across", "into", "out_of", "uphill", "downhill", "diagonal"})
STEP = UNIT | CROSSING
POSITION = frozenset({"condition", "side", "turn", "phase", "count", "all", "not"})
AROUND = ON_THE_POSITION - {"range", "from_zone"}
PLACED = HELD | AROUND
MOVING = STEP | AROUND | {"from_zone"}
ATTACKER = STEP | AROUND | {"within", "enemy", "controlled", "range"}
OVER_ATTACKERS = frozenset(
    {"any_attacker", "all_attackers", "attacker_share", "attacking_units", "attacking_hexes", "concentric"}
)
BATTLE = GROUND | OVER_ATTACKERS | POSITION | {"enemy"}
_ADVICE = {
    "side switch": " To single out a side, declare a switch such as `side_values.invader = false`, and turn "
    "it on under [side.NAME] in the scenario.",
}


class NameChecker:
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
            "phase": [phase.name for phase in data.phases],
            "dice table": data.dice,
        }

    def names(self, kind: str, names: Iterable[str | None] | None, *place: str | int) -> None:
        for name in names or ():
            if name is not None and name not in self.known[kind]:
                self.report.error(unknown(kind, name, self.known[kind]) + _ADVICE.get(kind, ""), *place)

    def rows(self, rows: Iterable[Row], allowed: frozenset[str], *place: str | int) -> None:
        for position, row in enumerate(rows):
            self.row(row, allowed, *place, position)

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
                self.tests(inner, ATTACKER if keys[0] in OVER_ATTACKERS else allowed, *place, *keys)

    def row(self, row: Row | None, allowed: frozenset[str], *place: str | int) -> None:
        if row:
            self.tests(row.when, allowed, *place, "when")
            self.tests(row.unless, allowed, *place, "unless")

    def counted(self, counted: Counted, *place: str | int) -> None:
        off_map = frozenset({"unit", "side", "all", "not"})
        self.tests(counted.units or [], PLACED if counted.that_are == "on-map" else off_map, *place, "units")
        self.tests(counted.hexes or [], PLACED - {"unit", "engaged", "this_turn"}, *place, "hexes")

    def _test_value(self, key: str, value: Any, allowed: frozenset[str], *place: str | int) -> None:
        kinds = {
            "unit": "unit word", "enemy": "unit word", "side": "side switch", "hex": "hex feature",
            "from": "hex feature", "region": "region", "from_region": "region", "across": "hexside feature",
            "into": "one-sided feature", "out_of": "one-sided feature", "uphill": "number",
            "downhill": "number", "number": "number", "condition": "condition", "phase": "phase",
        }  # fmt: skip
        if key in kinds:
            self.names(kinds[key], [value] if isinstance(value, str) else value, *place)
        if key in ("in_zone", "from_zone", "engaged") and not self.data.zones:
            self.report.error("needs a [zones] section", *place)
        elif key in ("in_supply", "source") and not self.data.supply:
            self.report.error("needs a [supply] section", *place)
        elif key == "stacked_with":
            self.tests(value, PLACED, *place)
        elif key == "near":
            self.tests(value.of, PLACED, *place, "of")
        elif key == "traces":
            self.tests(value.to or [], PLACED - {"unit", "engaged", "this_turn"}, *place, "to")
            self.tests(value.to_unit.of if value.to_unit else [], PLACED, *place, "to_unit", "of")
            self.tests(value.steps, STEP, *place, "steps")
        elif key == "count":
            self.counted(value, *place)
        if key == "turn" and not isinstance(value, Bounds) and min(value, default=0) < 1:
            self.report.error("turns are numbered from 1", *place)
        if (
            key not in ("number", "condition")
            and (most := getattr(value, "at_most", None)) is not None
            and (value.at_least or 0) > most
        ):
            self.report.error(f"nothing is at least {value.at_least} and at most {most}", *place)
        if self.data.fog and key in ON_THE_POSITION - {"turn", "phase", "range"}:
            self.report.error("fog cannot be combined with this test, which would reveal units", *place)
        for name, expected in value.items() if isinstance(value, dict) else ():
            declared = self.data.conditions.get(name) if key == "condition" else None
            if declared and (cause := declared.why_not(0 if isinstance(expected, Bounds) else expected)):
                self.report.error(cause, *place, name)
            if isinstance(expected, Bounds) and expected.less:
                self.names("side number", [expected.less], *place, name, "less")
                if "less" not in allowed:
                    self.report.error("`less` works only in allowance, attack and defense rows", *place, name)
