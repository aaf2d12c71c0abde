"""What the dice tables that an order sets rolling may cost its side."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import product

from sim.core.words import counted, percent
from sim.engine import Event, Position, dice_modifier, sides_affected, units_affected
from sim.rules.effects import Effect, EventTable, sum_chances
from sim.web.english import with_and

_MOST_NAMED = 6
_MOST_TABLES_DEEP = 3
Risks = dict[tuple[int, str], Fraction]
"""By a unit and what may befall it, the chance."""


def hazards(state: Position, side: int, events: Sequence[Event]) -> list[str]:
    """`events` are those of a rehearsal from `state`. They tell which rolls come, but not how they fall."""
    tables = {table.row: table for table in state.scenario.rules.data.dice.values()}
    alike: dict[tuple[str, str, Fraction], list[int]] = defaultdict(list)
    follow_ups: set[str] = set()
    for event in events:
        if event["event"] == "roll" and event["table"] not in follow_ups:
            rolling = _Rolling(state, side, state.scenario.sides.index(event["side"]))
            named = (
                [state.index[id] for id in event["units"] if id in state.index] if event["units"] else None
            )
            for (unit, harm), chance in rolling.risks(
                tables[event["table"]], named, event["modifier"]
            ).items():
                alike[event["table"], harm, chance].append(unit)
            follow_ups |= rolling.follow_ups - {event["table"]}
    return [
        f"{_some(state.ids(dict.fromkeys(units)))} may {harm}: {percent(chance, 0)} on the roll for {table}."
        for (table, harm, chance), units in alike.items()
    ]


def _some(ids: Sequence[str]) -> str:
    more = len(ids) - _MOST_NAMED
    return with_and([*ids[:_MOST_NAMED], f"{more} others"] if more > 1 else ids)


class _Rolling:
    """One roll by `roller`, as it bears on `side`. `follow_ups` are the tables to which it may lead."""

    def __init__(self, state: Position, side: int, roller: int) -> None:
        self._position, self._side, self._roller = state, side, roller
        self.follow_ups: set[str] = set()

    def risks(self, table: EventTable, named: list[int] | None, modifier: int, depth: int = 1) -> Risks:
        rows: dict[str, Fraction] = defaultdict(Fraction)
        for roll, share in sum_chances(table.faces, table.dice).items():
            rows[table.row_for(roll + modifier)] += share
        found: Risks = defaultdict(Fraction)
        for row, share in rows.items():
            harms = dict(each for effect in table.rows[row] for each in self._harms(effect, named, depth))
            for risk, chance in harms.items():
                found[risk] += chance * share
        return found

    def _harms(
        self, effect: Effect, named: list[int] | None, depth: int
    ) -> Iterator[tuple[tuple[int, str], Fraction]]:
        state, units = self._position, self._victims(effect, named)
        shared = " between them" * (len(units) > 1 and not effect.each)
        harms = {
            "be lost": effect.eliminated,
            f"lose {counted(effect.steps, 'step')}{shared}": effect.steps,
            "have to leave the map": effect.leave,
        }
        for harm, unit in product([harm for harm, is_due in harms.items() if is_due], units):
            is_fatal = harm.startswith("lose") and not shared and state.hits_left(unit) <= effect.steps
            yield (unit, "be lost" if is_fatal else harm), Fraction(1)
        if effect.roll and depth < _MOST_TABLES_DEEP:
            table = state.scenario.rules.data.dice[effect.roll]
            self.follow_ups.add(table.row)
            is_for_units = named is not None or effect.units or effect.each
            groups: Sequence[list[int] | None] = (
                [[unit] for unit in units] if effect.each else [units] if is_for_units else [None]
            )
            for group in groups:
                modifier = dice_modifier(state, effect.roll, self._roller, group or ())
                yield from self.risks(table, group, modifier, depth + 1).items()

    def _victims(self, effect: Effect, named: list[int] | None) -> list[int]:
        state = self._position
        units = units_affected(state, effect, sides_affected(state, effect, effect.who, self._roller), named)
        return [unit for unit in units if state.units[unit].side == self._side]
