"""A checked ruleset, ready to evaluate."""

import math
import typing
from collections.abc import Hashable, Iterable, Iterator, Mapping
from functools import cached_property
from typing import Any

from pydantic import BaseModel

from sim.core.report import Place
from sim.rules.battle import ResultsTable
from sim.rules.calculation import Bans, Calculation
from sim.rules.effects import Act, Effect, acts_of
from sim.rules.facts import ENGINE_WORDS, PROBED, Exact, Probe, Words, side_word
from sim.rules.matching import ABOUT_THE_UNIT, Match, probes_in, reads_the_battle, walk
from sim.rules.phases import Phase, phase_rule
from sim.rules.rows import Cited, Modifier, Purpose, Row, Total
from sim.rules.schema import Ruleset, Section

NO_LIMIT = 10**9
_IMPLIED = ("combat", "sight", "retreats", "advances")  # sections whose defaults say nothing


class Rules:
    """`data` is the ruleset as records, and `document` as it was read, for logs to carry."""

    def __init__(self, data: Ruleset, document: Mapping[str, Any]) -> None:
        self.data = data
        self.document = document
        self.name = data.name
        self.move = self._calculation("move", data.move, "{} MP", 0)
        self.allowance = self._calculation("allowance", data.allowance, "allowance {}", 0)
        self.stacking = self._calculation("stacking", data.stacking, "stacking limit {}", NO_LIMIT)
        self.attack = self._calculation("attack", data.attack, "attack {}", 1)
        self.defense = self._calculation("defense", data.defense, "defense {}", 1)
        self.shift = self._calculation("shift", data.shift, "column {}", 0, None)
        self.die = self._calculation("die", data.die, "die {}", 0, None)
        self.output = self._calculation("output", data.output, "output {}", 1)
        self.attrition_hexes = Calculation(
            data.attrition.hexes if data.attrition else [], Total(), "hexes {}", 0, 0
        )
        self.bans: dict[Purpose, Bans] = {
            purpose: Bans(data.ban, purpose) for purpose in typing.get_args(Purpose)
        }
        self.advance_hexes = Calculation(data.advances.hexes, Total(), "advance {}", 1, 0)
        schedule = data.replacements.schedule if data.replacements else []
        self.replacement_points = Calculation(schedule, Total(), "points {}", 0, 0)
        self.dice_modifiers = {
            name: Calculation(table.modifiers, Total(), "die {}", 0, None)
            for name, table in data.dice.items()
        }
        self.phases = tuple(
            phase_rule(each, bool(data.duel or data.overrun or data.exit)) for each in data.phases
        )
        self.statuses_ending = {
            phase.name: frozenset(
                name for name, status in data.statuses.items() if status.until == phase.name
            )
            for phase in self.phases
        }
        self.judges_supply = any(phase.supplies for phase in self.phases)
        self.tables: list[ResultsTable] = [data.table, *data.tables.values()] if data.table else []
        self.move_probes = probes_in(
            test for row in (*self.move.rows, *self.bans["move"].rows) for test in row.tests
        )
        self.stacking_words = words_tested(data.stacking)
        self.stacking_varies = bool(
            self.stacking_words or data.stacking_cap or (data.cargo and data.stacking)
        )
        self.stops_vary = self.stacking_varies or bool(self.bans["stop"].rows)
        crossings = (
            test.across or test.into or test.out_of
            for row in self.bans["move"].rows
            for test in walk(row.when)
        )
        self.bars_boarding = data.cargo is not None and any(crossings)
        self.combat_sections = self.attack, self.defense, self.shift, self.die, self.bans["attack"]
        rows = [row for section in self.combat_sections for row in section.rows] + list(data.defense_bonus)
        self.combat_tests = [test for row in rows for test in row.tests]
        self.combat_tests += [test for table in data.tables.values() for test in table.when]
        enemies = {word for test in walk(self.combat_tests) for word in test.enemy or ()}
        self.combat_words = words_tested((), self.combat_tests) | enemies
        self.acts: list[Act] = []
        self.scripts = {key: self._numbered(acts) for key, acts in self._scripts()}
        self.type_names = tuple(data.types)
        self.special_moves = {move.id: move for move in data.special_move}
        self.capacities = sorted({move.capacity for move in data.special_move if move.capacity})
        self.move_numbers = {move.id: number for number, move in enumerate(data.special_move)}
        self.quotas = [(move, quota) for move in data.special_move for quota in move.quotas]

    def __repr__(self) -> str:
        return f"<Rules {self.name!r}>"

    def _scripts(self) -> Iterator[tuple[Hashable, list[Act]]]:
        """Every list of effects, under the key by which procedures find it."""
        data = self.data
        for number, table in enumerate(self.tables):
            for name, result in table.results.items():
                yield ("result", number, name), result.acts(f"combat result {name}")
        for phase in data.phases:
            yield (
                ("start", phase.name),
                acts_of(phase.at_start, f"the start of the {phase.name} phase", "own"),
            )
            yield ("end", phase.name), acts_of(phase.at_end, f"the end of the {phase.name} phase", "own")
        yield "turn start", acts_of(data.turn_start, "the start of the turn", "all")
        yield "turn end", acts_of(data.turn_end, "the end of the turn", "all")
        for name, events in data.dice.items():
            for roll, effects in events.rows.items():
                yield ("roll", name, roll), acts_of(effects, f"{events.row}, on a roll of {roll}")
        yield "attrition", [Act("steps", Effect(), None, "attrition")]

    def _numbered(self, acts: list[Act]) -> range:
        self.acts += acts
        return range(len(self.acts) - len(acts), len(self.acts))

    def allowance_by(self, rows: list[Modifier]) -> Calculation:
        """With only some of its rows."""
        return self._calculation("allowance", rows, "allowance {}", 0)

    @cached_property
    def settable(self) -> list[str]:
        """The conditions that effects set."""
        return sorted({name for act in self.acts for name in act.effect.set})

    @cached_property
    def tracks_engagement(self) -> bool:
        combat = self.data.combat
        return combat.compulsory or combat.engaged_only or "engaged" in self.probed_keys

    @cached_property
    def tests(self) -> tuple[Match, ...]:
        """Every test in the ruleset, nested ones too."""
        return tuple(tests_in(self.data))

    @cached_property
    def probes(self) -> tuple[Probe, ...]:
        """Every test on the position that the rules make."""
        return probes_in(self.tests)

    @cached_property
    def probed_keys(self) -> frozenset[str]:
        return frozenset(probe.key for probe in self.probes)

    @cached_property
    def weighs_attackers(self) -> bool:
        """Whether any combat row counts the attackers, or their strength."""
        return any(test.attacker_share or test.attacking_units for test in walk(self.combat_tests))

    @cached_property
    def battles_vary(self) -> bool:
        """Whether any combat row tests the position, or the hexes that an attack comes from."""
        return any(reads_the_battle(row.tests) for section in self.combat_sections for row in section.rows)

    @cached_property
    def retreats_vary(self) -> bool:
        """Whether two like units in one hex can have different retreats."""
        rows = [
            self.data.retreats,
            *(list(self.bans[purpose].rows) for purpose in ("move", "retreat", "stop")),
        ]
        return any(probe.key in ABOUT_THE_UNIT for probe in probes_in(tests_in(rows)))

    @cached_property
    def hex_features(self) -> frozenset[str]:
        return frozenset({*self.data.hexes, self.data.open_ground})

    @cached_property
    def hex_names(self) -> frozenset[str]:
        """All that a `hex` or `from` test may name."""
        tags = {tag for feature in self.data.hexes.values() for tag in feature.tags}
        derived = {name for name, rule in self.data.derived.items() if not rule.names_steps}
        return self.hex_features | tags | derived

    @cached_property
    def hexside_names(self) -> frozenset[str]:
        tags = {tag for feature in self.data.hexsides.values() for tag in feature.tags}
        derived = {name for name, rule in self.data.derived.items() if rule.names_steps}
        return frozenset({*self.data.hexsides, *tags, *derived})

    @cached_property
    def number_names(self) -> frozenset[str]:
        return frozenset(
            {*self.data.numbers, *(name for hex in self.data.hexes.values() for name in hex.numbers)}
        )

    @cached_property
    def unit_words(self) -> frozenset[str]:
        data = self.data
        tags = {tag for type in data.types.values() for tag in type.tags}
        return ENGINE_WORDS | {*data.types, *tags, *data.traits, *data.statuses}

    def type_words(self, type: str) -> Words:
        return frozenset({type, *self.data.types[type].tags})

    def hexes_named(self, names: Iterable[str]) -> list[str]:
        """The hex features that have one of these names or tags."""
        wanted, declared = set(names), self.data.hexes
        return [
            name
            for name in sorted(self.hex_features)
            if name in wanted or (name in declared and wanted.intersection(declared[name].tags))
        ]

    def hexsides_named(self, names: Iterable[str]) -> list[str]:
        wanted = set(names)
        return [name for name, side in self.data.hexsides.items() if wanted.intersection([name, *side.tags])]

    def ticks_per_point(self, printed_moves: Iterable[Exact]) -> int:
        """The fewest ticks to a movement point that make every cost and allowance whole."""
        data = self.data
        printed = math.lcm(
            *(move.denominator for move in (*printed_moves, *(t.move for t in data.types.values())))
        )
        fees = [move.fee for move in data.special_move]
        fees += [data.zones.movement.enter, data.zones.movement.leave] if data.zones else []
        fees += [section.cost for section in (data.duel, data.cargo, data.overrun, *data.exit) if section]
        fees += [leg.points for leg in data.supply.legs if leg.points] if data.supply else []
        fees += [data.fog.blocked_cost] if data.fog else []
        return math.lcm(
            self.move.denominator(),
            self.allowance.denominator(printed),
            *(fee.denominator for fee in fees),
            *(printed * move.fee_share.denominator for move in data.special_move),
        )

    def records(self) -> list[tuple[Place, Cited]]:
        """Every rule record that explanations can cite, with its place in the file."""
        return list(_records(self.data, ()))

    def _calculation(
        self, section: Section, rows: list[Modifier], wording: str, start: int, minimum: int | None = 0
    ) -> Calculation:
        return Calculation(rows, self.data.totals.get(section, Total()), wording, start, minimum)


def words_tested(rows: Iterable[Row], more: Iterable[Match] = ()) -> Words:
    """The unit words that these rows tell apart."""
    tests = list(walk([*(test for row in rows for test in row.tests), *more]))
    units = {word for test in tests for word in test.unit or ()}
    units |= {word for probe in probes_in(tests) for word in (PROBED, probe.word)}
    return frozenset(units | {side_word(switch) for test in tests for switch in test.side or ()})


def _records(value: object, place: Place) -> Iterator[tuple[Place, Cited]]:
    if isinstance(value, Cited) and not (isinstance(value, Phase) and value.is_shorthand):
        yield place, value
    if isinstance(value, list):
        for position, item in enumerate(value):
            yield from _records(item, (*place, position))
    elif isinstance(value, BaseModel) and not isinstance(value, Match):
        for name in type(value).model_fields:
            if name in value.model_fields_set or name not in _IMPLIED:
                yield from _records(getattr(value, name), (*place, name))
    elif isinstance(value, dict) and place[-1] in ("tables", "dice", "rounding"):
        for name, item in value.items():
            yield from _records(item, (*place, name))


def tests_in(value: object) -> Iterator[Match]:
    if isinstance(value, Match):
        yield value
    parts = vars(value) if isinstance(value, BaseModel) else value
    for part in parts.values() if isinstance(parts, dict) else parts if isinstance(parts, list) else ():
        if part:  # most keys are not given
            yield from tests_in(part)
