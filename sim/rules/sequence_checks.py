"""Checking a ruleset's phases and effects, and that each section has the others that it needs."""

from sim.core.hints import unknown
from sim.rules.battle import Result
from sim.rules.effects import ACTS, Effect, acts_of
from sim.rules.facts import LIMITED_SUPPLY, UNSUPPLIED
from sim.rules.name_checks import PLACED, POSITION, NameChecker
from sim.rules.rules import words_tested
from sim.rules.vocabulary import CLEARED

_NEEDS = {
    "holdings": "duel", "production": "holdings", "exploitation": "table", "attrition": "table",
    "tables": "table", "fire": "table", "overrun": "table", "combat": "table", "advances": "table",
}  # fmt: skip
_NEEDS_A_PHASE = {
    "table": ("fights", "combat"), "exploitation": ("exploits", "exploitation"),
    "production": ("builds", "production"), "replacements": ("replaces", "replacement"),
}  # fmt: skip
_REVEALING = ("table", "supply", "zones", "basing", "special_move", "replacements", "dice", "exit")


class SequenceChecker(NameChecker):
    def check(self) -> None:
        self._phases()
        self._sections()
        data = self.data
        self._effects(data.turn_start, "turn_start")
        self._effects(data.turn_end, "turn_end")
        for name, table in data.dice.items():
            for roll, effects in table.rows.items():
                self._effects(effects, "dice", name, "rows", roll)
            if name in self._tables_rolled_from(name):
                self.report.error("leads to a roll on itself, which might never end", "dice", name)
        for place, results in (
            (("table",), data.table),
            *((("tables", name), each) for name, each in data.tables.items()),
        ):
            inherited = data.table.results if data.table and len(place) > 1 else {}
            for name, result in results.results.items() if results else ():
                if result != inherited.get(name):
                    self._result(result, *place, "results", name)

    def _result(self, result: Result, *place: str) -> None:
        for key in ("attacker", "defender", "effects"):
            self._effects(getattr(result, key), *place, key)
        acts, fates = result.acts(""), result.fates
        for number, act in enumerate(acts):
            retreats = any(later.key == "retreat" and later.who == act.who for later in acts[number:])
            for name in act.effect.status if act.key == "status" and retreats else ():
                if name in self.data.statuses and not self.data.statuses[name].until:
                    cause = f"{name!r} lasts only until the unit moves, so the retreat would end it"
                    self.report.error(f'{cause}; give the status an `until`, such as "{CLEARED}"', *place)
        for own, other in (fates, fates[::-1]):
            if own.match and not (
                other.eliminated or other.steps or other.steps_each or other.culls or other.retreat
            ):
                self.report.error("`match` needs the other side to lose something in this result", *place)

    def _phases(self) -> None:
        data, names = self.data, list(self.known["phase"])
        if len(set(names)) != len(names) or not any(phase.declares for phase in self.rules.phases):
            twice = next((name for name in names if names.count(name) > 1), None)
            advice = f"; give the second {twice} phase a `name` of its own, with `does`" if twice else ""
            self.report.error(
                f"should name movement, or a phase that does `move`, and no phase twice{advice}", "phases"
            )
        self.rows(data.phases, POSITION, "phases")
        for position, phase in enumerate(data.phases):
            self.tests(phase.units, PLACED, "phases", position, "units")
            self._effects(phase.at_start, "phases", position, "at_start")
            self._effects(phase.at_end, "phases", position, "at_end")
            if "replace" in phase.does and not data.replacements:
                self.report.error("needs a [replacements] section", "phases", position, "does")
        fighting = [phase.name for phase in self.rules.phases if phase.wears_down]
        for name, status in data.statuses.items():
            if status.until and status.until not in (*names, CLEARED):
                self.report.error(
                    unknown("phase", status.until, [*names, CLEARED]), "statuses", name, "until"
                )
            if status.assault and status.until not in fighting:
                self.report.error(f'an assault lasts until = "{(*fighting, "combat")[0]}"', "statuses", name)

    def _sections(self) -> None:
        data, phases = self.data, self.rules.phases
        for section, needed in _NEEDS.items():
            if section in data.model_fields_set and getattr(data, section) and not getattr(data, needed):
                self.report.error(f"needs a [{needed}] section", section)
        for section, (allowed, name) in _NEEDS_A_PHASE.items():
            if getattr(data, section) and not any(getattr(phase, allowed) for phase in phases):
                self.report.error(f"[{section}] needs the {name} phase", "phases")
        judged = {UNSUPPLIED, LIMITED_SUPPLY} & words_tested((), self.rules.tests)
        if data.supply and (judged or data.supply.isolation) and not any(phase.supplies for phase in phases):
            self.report.error("[supply] needs the supply phase", "phases")
        for section in _REVEALING:
            if data.fog and getattr(data, section):
                self.report.error(f"fog cannot be combined with [{section}], which would reveal units", "fog")

    def _effects(self, effects: list[Effect], *outer: str | int) -> None:
        in_result, in_roll = outer[0] in ("table", "tables"), outer[0] == "dice"
        for position, effect in enumerate(effects):
            place = outer if len(effects) == 1 else (*outer, position)
            self.tests(
                effect.units,
                PLACED if not effect.enter else frozenset({"unit", "side", "all", "not"}),
                *place,
                "units",
            )
            self.tests(effect.when, POSITION, *place, "when")
            self.tests(effect.stand_fast or [], PLACED, *place, "stand_fast")
            self.names("status", effect.status, *place, "status")
            self.names("status", effect.clear, *place, "clear")
            self.names("dice table", [effect.roll], *place, "roll")
            self.names("condition", effect.set, *place, "set")
            for name, value in effect.set.items():
                if name in self.data.conditions and (cause := self.data.conditions[name].why_not(value)):
                    self.report.error(cause, *place, "set", name)
            if not in_result and (effect.match or effect.who in ("attacker", "defender")):
                self.report.error("works only in a result", *place, "match" if effect.match else "who")
            if not (in_result or in_roll or acts_of([effect], "")):
                self.report.error(f"does nothing; give it one of {', '.join(ACTS)}", *place)
            if self.data.fog and not (in_result or in_roll):  # their tables are refused whole
                self.report.error("fog cannot be combined with effects, which would reveal units", *place)

    def _tables_rolled_from(self, name: str) -> set[str]:
        found, waiting = set[str](), [name]
        while waiting:
            table = self.data.dice.get(waiting.pop())
            rolled = {
                effect.roll
                for effects in (table.rows.values() if table else ())
                for effect in effects
                if effect.roll
            }
            waiting += rolled - found
            found |= rolled
        return found
