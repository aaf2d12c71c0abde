"""Battles decided on a results table."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import NamedTuple

from sim.combat.strengths import Engagement
from sim.core.errors import IllegalAction
from sim.position.lookup import hex_name
from sim.position.state import State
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


class Ending(NamedTuple):
    """A battle's last result, and the least printed strength that it costs each original side."""

    result: str
    counterattack: bool
    attacker_loss: Exact
    defender_loss: Exact


def results_table(state: State) -> ResultsTable:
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
    """The first roll of a battle, or IllegalAction if the odds are too low for one."""
    state, table = engagement.state, results_table(engagement.state)
    attack = zip(engagement.attackers, engagement.attack_values(), strict=True)
    defense = zip(engagement.defenders, engagement.defense_values(), strict=True)
    opening = Round(
        tuple([Fighter(state.strength(unit), value, _worth(state, unit)) for unit, value in attack]),
        tuple([Fighter(state.defense(unit), value, _worth(state, unit)) for unit, value in defense]),
        column_of(engagement),
        engagement.modifiers.die,
    )
    if opening.column == BELOW and table.below is None:
        too_low = table.reason(f"{opening.attack} against {opening.defense} is below {table.columns[0]}")
        raise IllegalAction(
            f"no attack on {hex_name(state, engagement.cell)}", [too_low, *engagement.reasons()]
        )
    return opening


def _worth(state: State, unit: int) -> tuple[Exact, ...]:
    strength, reduced = state.strength(unit), state.units[unit].reduced
    return (strength, *[strength if reduced is None else reduced] * (state.hits_left(unit) - 1), 0)


def counterattack(table: ResultsTable, opening: Round, result: Result) -> Round:
    strikers, struck = (
        tuple(fighter._replace(value=fighter.printed) for fighter in side)
        for side in (opening.struck, opening.strikers)
    )
    swapped = Round(strikers, struck, BELOW)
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


def endings(table: ResultsTable, opening: Round) -> dict[Ending, Fraction]:
    """The exact distribution of how a battle ends. A counterattack that is countered starts it again."""
    found: dict[Ending, Fraction] = defaultdict(Fraction)
    for ending, chance in _one_pass(table, opening):
        found[ending] += chance
    decisive = sum(found.values())
    return {ending: chance / decisive for ending, chance in found.items()}


def _one_pass(table: ResultsTable, opening: Round) -> Iterator[tuple[Ending, Fraction]]:
    for name, chance in chances(table, opening.column, opening.die).items():
        if not table.results[name].counterattack:
            yield ending_of(table, opening, name, countered=False), chance
            continue
        counter = counterattack(table, opening, table.results[name])
        for second, second_chance in chances(table, counter.column, 0).items():
            if not table.results[second].counterattack:
                yield ending_of(table, counter, second, countered=True), chance * second_chance


def ending_of(table: ResultsTable, round: Round, name: str, countered: bool) -> Ending:
    ours, theirs = map(_least_loss, (round.strikers, round.struck), tolls(round, table.results[name]))
    return Ending(name, True, theirs, ours) if countered else Ending(name, False, ours, theirs)


def _least_loss(fighters: Sequence[Fighter], toll: Toll) -> Exact:
    """Retreats aside. An exchange is paid in whole units, and steps by the others."""
    if toll.fate.eliminated:
        return sum(fighter.worth[0] for fighter in fighters)
    steps = min(toll.fate.steps, sum(len(fighter.worth) - 1 for fighter in fighters))
    least: dict[tuple[Exact, int], Exact] = {(toll.owed, steps): 0}  # by what is still owed
    for slot, fighter in enumerate(fighters):
        choices: list[tuple[Exact, int, Exact]] = [
            (0, lost, fighter.worth[0] - left) for lost, left in enumerate(fighter.worth)
        ]
        choices += [(toll.values[slot], 0, fighter.worth[0])] if toll.owed else []
        after: dict[tuple[Exact, int], Exact] = {}
        for (owed, steps_owed), loss in least.items():
            for paid, lost, cost in choices:
                key = (max(owed - paid, 0), max(steps_owed - lost, 0))
                after[key] = min(after.get(key, loss + cost), loss + cost)
        least = after
    return least.get((0, 0), sum(fighter.worth[0] for fighter in fighters))


def expected_losses(state: State, opening: Round) -> tuple[Fraction, Fraction]:
    """The mean printed strength that the attackers and the defenders lose, retreats aside."""

    def work_out() -> tuple[Fraction, Fraction]:
        ways = endings(results_table(state), opening).items()
        return (
            Fraction(sum(chance * ending.attacker_loss for ending, chance in ways)),
            Fraction(sum(chance * ending.defender_loss for ending, chance in ways)),
        )

    return state.scenario.remembered(("expected", opening), work_out)
