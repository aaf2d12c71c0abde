"""Battles decided on a results table."""

from collections.abc import Mapping
from fractions import Fraction
from typing import NamedTuple

from sim.engine.codes import Refused
from sim.engine.combat.strengths import Engagement
from sim.engine.state.columns import NONE
from sim.engine.state.position import Position
from sim.rules.battle import Fate, Result, ResultsTable
from sim.rules.facts import Exact
from sim.rules.matching import matches

BELOW = -1
_BLOW = Fate(eliminated=True)
_COLUMNS = 256


class Fighter(NamedTuple):
    """`printed` is its rating before modifiers; `worth` is its strength, now and after each step lost."""

    printed: Exact
    value: Exact
    worth: tuple[Exact, ...]
    spared: bool = False  # it fires, and suffers no result


class Round(NamedTuple):
    """One roll's worth of battle, by numbers alone. In a counterattack the original defenders strike."""

    strikers: tuple[Fighter, ...]
    struck: tuple[Fighter, ...]
    column: int
    die: int = 0
    countering: bool = False
    table: int = 0
    totals: tuple[Exact, Exact] | None = None

    @property
    def attack(self) -> Exact:
        return self.totals[0] if self.totals else sum([fighter.value for fighter in self.strikers])

    @property
    def defense(self) -> Exact:
        return self.totals[1] if self.totals else sum([fighter.value for fighter in self.struck])


class Toll(NamedTuple):
    """What a result asks of one side: its fate, and an exchange's loss, `owed` in units of `values`."""

    fate: Fate
    owed: Exact = 0
    values: tuple[Exact, ...] = ()


def choice_of(table: int = NONE, column: int = NONE) -> int:
    """An attacker's choice of table and column, as an order's option. NONE leaves either to the rules."""
    return (table + 1) * _COLUMNS + column


def chosen(choice: int) -> tuple[int, int]:
    table, column = divmod(choice + 1, _COLUMNS)
    return table - 1, column - 1


def results_table(state: Position, number: int = 0) -> ResultsTable:
    return state.scenario.rules.tables[number]


def tables_for(engagement: Engagement) -> list[int]:
    """The table on which the battle is fought, and then any that the attacker may choose instead."""
    others = list(enumerate(engagement.state.scenario.rules.data.tables.values(), 1))
    if not others:
        return [0]
    facts = [engagement.battle_facts(cell) for cell in engagement.cells]
    fitting = [
        (number, table) for number, table in others if all(matches(table.when, each) for each in facts)
    ]
    imposed = next((number for number, table in fitting if not table.chosen), 0)
    return [imposed, *(number for number, table in fitting if table.chosen)]


def column_of(engagement: Engagement, number: int = 0, shift: int | None = None) -> int:
    """The column after shifts, which apply after the odds are held to the table's last column."""
    table = results_table(engagement.state, number)
    least = 0 if table.below == table.columns[0] else BELOW
    column = max(table.column_for(*engagement.totals()), least)
    if column == BELOW:
        return BELOW
    column += engagement.modifiers.shift if shift is None else shift
    return min(max(column, least if table.shifts_below else 0), len(table.columns) - 1)


def _least_column(state: Position, table: ResultsTable, overrun: bool) -> int:
    least = state.scenario.rules.data.overrun and overrun and state.scenario.rules.data.overrun.least
    return table.columns.index(least) if least in table.columns else 0 if table.below is None else BELOW


def battle_choices(engagement: Engagement) -> list[int]:
    """Each way in which the battle may be rolled, the rules' own first; none if the odds are too low."""
    state, found = engagement.state, []
    for place, number in enumerate(tables_for(engagement)):
        column, least = (
            column_of(engagement, number),
            _least_column(state, results_table(state, number), state.phase.declares),
        )
        lower = (
            range(column - 1, max(least, 0) - 1, -1) if state.scenario.rules.data.combat.lower_column else ()
        )
        found += [
            choice_of(number if place or (number and each != NONE) else NONE, each)
            for each in (NONE, *lower)
            if column >= least
        ]
    return found


def opening_round(engagement: Engagement, choice: int = NONE, overrun: bool = False) -> Round:
    """The first roll of a battle, unless the odds are too low for one or the choice is not open."""
    state, (number, lowered), open_tables = engagement.state, chosen(choice), tables_for(engagement)
    if number not in (NONE, *open_tables):
        raise Refused("wrong-table", cell=engagement.cell, table=results_table(state, number))
    number = open_tables[0] if number == NONE else number
    table, column = results_table(state, number), column_of(engagement, number)
    if lowered not in (NONE, column) and not (
        state.scenario.rules.data.combat.lower_column and lowered < column
    ):
        raise Refused("wrong-column", cell=engagement.cell, best=heading(table, column))
    spared = {unit for unit, fire in engagement.firing.items() if not fire.suffers}
    attack = zip(engagement.attackers, engagement.attack_values(), strict=True)
    defense = zip(engagement.defenders, engagement.defense_values(), strict=True)
    opening = Round(
        tuple(
            [Fighter(state.strength(u), value, worth_by_step(state, u), u in spared) for u, value in attack]
        ),
        tuple([Fighter(state.defense(unit), value, worth_by_step(state, unit)) for unit, value in defense]),
        column if lowered == NONE else lowered,
        engagement.modifiers.die,
        table=number,
        totals=engagement.totals(),
    )
    if opening.column < (least := _least_column(state, table, overrun)):
        too_low = table.reason(f"{opening.attack} against {opening.defense} is below {table.columns[least]}")
        raise Refused("odds-too-low", cell=engagement.cell, reasons=[too_low, *engagement.reasons()])
    return opening


def worth_by_step(state: Position, unit: int) -> tuple[Exact, ...]:
    return (*state.units[unit].strengths[state.damage[unit] :], 0)


def counterattack(table: ResultsTable, opening: Round, result: Result) -> Round:
    strikers, struck = (
        tuple(fighter._replace(value=fighter.printed) for fighter in side)
        for side in (opening.struck, opening.strikers)
    )
    swapped = Round(strikers, struck, BELOW, countering=True, table=opening.table)
    column = (
        table.columns.index(result.column)
        if result.column
        else table.column_for(swapped.attack, swapped.defense)
    )
    return swapped._replace(column=0 if column == BELOW and table.below not in table.results else column)


def heading(table: ResultsTable, column: int) -> str:
    return f"below {table.columns[0]}" if column == BELOW else table.columns[column]


def chances(table: ResultsTable, column: int, die: int) -> Mapping[str, Fraction]:
    """Each result of one roll."""
    return {table.below or "": Fraction(1)} if column == BELOW else table.chances(column, die)


def tolls(round: Round, result: Result) -> tuple[Toll, Toll]:
    """What a result asks of the strikers and of the struck. `values` are of those that are not spared."""
    attacker, defender = result.fates
    if not result.exchange:
        return Toll(attacker), Toll(defender)
    ours, theirs = (
        tuple(
            [each.printed if result.exchange == "printed" else each.value for each in side if not each.spared]
        )
        for side in (round.strikers, round.struck)
    )
    return (
        Toll(_BLOW) if sum(ours) <= sum(theirs) else Toll(attacker, sum(theirs), ours),
        Toll(_BLOW) if sum(theirs) <= sum(ours) else Toll(defender, sum(ours), theirs),
    )


def last_rolls(table: ResultsTable, opening: Round) -> list[tuple[Round, str, Fraction]]:
    """Each way that a battle can end, with its chance. A counterattack that is countered starts it again."""
    found = []
    for name, chance in chances(table, opening.column, opening.die).items():
        if not table.results[name].counterattack:
            found.append((opening, name, chance))
            continue
        counter = counterattack(table, opening, table.results[name])
        seconds = chances(table, counter.column, 0).items()
        found += [
            (counter, last, chance * also) for last, also in seconds if not table.results[last].counterattack
        ]
    if not table.has_counterattacks:
        return found
    decisive = sum(chance for _, _, chance in found)
    return [(round, name, chance / decisive) for round, name, chance in found]
