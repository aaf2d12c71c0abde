"""Battles decided on a results table."""

from collections import defaultdict
from fractions import Fraction
from typing import NamedTuple

from sim.engine.codes import Refused
from sim.engine.combat.strengths import Engagement
from sim.engine.state.position import Position
from sim.rules.battle import Fate, Result, ResultsTable
from sim.rules.facts import Exact

BELOW = -1
_BLOW = Fate(eliminated=True)


class Fighter(NamedTuple):
    """`printed` is its rating before modifiers; `worth` is its strength, now and after each step lost."""

    printed: Exact
    value: Exact
    worth: tuple[Exact, ...]


class Round(NamedTuple):
    """One roll's worth of battle, by numbers alone. In a counterattack the original defenders strike."""

    strikers: tuple[Fighter, ...]
    struck: tuple[Fighter, ...]
    column: int
    die: int = 0
    countering: bool = False

    @property
    def attack(self) -> Exact:
        return sum([fighter.value for fighter in self.strikers])

    @property
    def defense(self) -> Exact:
        return sum([fighter.value for fighter in self.struck])


class Toll(NamedTuple):
    """What a result asks of one side: its fate, and an exchange's loss, `owed` in units of `values`."""

    fate: Fate
    owed: Exact = 0
    values: tuple[Exact, ...] = ()


def results_table(state: Position) -> ResultsTable:
    table = state.scenario.rules.data.table
    assert table
    return table


def column_of(engagement: Engagement) -> int:
    """The column after shifts, which apply after the odds are held to the table's last column."""
    table = results_table(engagement.state)
    column = table.column_for(sum(engagement.attack_values()), sum(engagement.defense_values()))
    if column == BELOW:
        return BELOW
    return min(max(column + engagement.modifiers.shift, 0), len(table.columns) - 1)


def may_fight(engagement: Engagement) -> bool:
    return results_table(engagement.state).below is not None or column_of(engagement) != BELOW


def opening_round(engagement: Engagement) -> Round:
    """The first roll of a battle, unless the odds are too low for one."""
    state, table = engagement.state, results_table(engagement.state)
    attack = zip(engagement.attackers, engagement.attack_values(), strict=True)
    defense = zip(engagement.defenders, engagement.defense_values(), strict=True)
    opening = Round(
        tuple([Fighter(state.strength(unit), value, worth_by_step(state, unit)) for unit, value in attack]),
        tuple([Fighter(state.defense(unit), value, worth_by_step(state, unit)) for unit, value in defense]),
        column_of(engagement),
        engagement.modifiers.die,
    )
    if opening.column == BELOW and table.below is None:
        raise Refused("odds-too-low", cell=engagement.cell, opening=opening, reasons=engagement.reasons())
    return opening


def worth_by_step(state: Position, unit: int) -> tuple[Exact, ...]:
    strength, reduced = state.strength(unit), state.units[unit].reduced
    return (strength, *[strength if reduced is None else reduced] * (state.hits_left(unit) - 1), 0)


def counterattack(table: ResultsTable, opening: Round, result: Result) -> Round:
    strikers, struck = (
        tuple(fighter._replace(value=fighter.printed) for fighter in side)
        for side in (opening.struck, opening.strikers)
    )
    swapped = Round(strikers, struck, BELOW, countering=True)
    column = (
        table.columns.index(result.column)
        if result.column
        else table.column_for(swapped.attack, swapped.defense)
    )
    return swapped._replace(column=0 if column == BELOW and table.below is None else column)


def heading(table: ResultsTable, column: int) -> str:
    return f"below {table.columns[0]}" if column == BELOW else table.columns[column]


def chances(table: ResultsTable, column: int, die: int) -> dict[str, Fraction]:
    """Each result of one roll."""
    if column == BELOW:
        return {table.below or "": Fraction(1)}
    found: dict[str, Fraction] = defaultdict(Fraction)
    for roll, chance in table.roll_chances.items():
        found[table.entry(roll + die, column)] += chance
    return dict(found)


def tolls(round: Round, result: Result) -> tuple[Toll, Toll]:
    """What a result asks of the strikers and of the struck."""
    if not result.exchange:
        return Toll(result.attacker), Toll(result.defender)
    ours, theirs = (
        tuple([fighter.printed if result.exchange == "printed" else fighter.value for fighter in side])
        for side in (round.strikers, round.struck)
    )
    return (
        Toll(_BLOW) if sum(ours) <= sum(theirs) else Toll(result.attacker, sum(theirs), ours),
        Toll(_BLOW) if sum(theirs) <= sum(ours) else Toll(result.defender, sum(ours), theirs),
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
    decisive = sum(chance for _, _, chance in found)
    return [(round, name, chance / decisive) for round, name, chance in found]
