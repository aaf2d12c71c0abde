"""Rolling for a battle on the results table, and setting out what follows."""

from sim.core.numbers import plain
from sim.engine.combat.losses import expected_losses, least_losses, perils_of
from sim.engine.combat.strengths import Engagement
from sim.engine.combat.table import BELOW, Round, Toll, counterattack, heading, results_table, tolls
from sim.engine.dice import Dice
from sim.engine.procedures.changes import eliminate
from sim.engine.procedures.exploitation import may_break_through
from sim.engine.procedures.fronts import add_offensive
from sim.engine.procedures.losses import cause_of, losses_task
from sim.engine.procedures.referee import Event, Referee, cited
from sim.engine.procedures.retreats import retreats_task
from sim.engine.state.aspects import RULES
from sim.engine.state.columns import ATTACKED, NONE
from sim.engine.state.tasks import Due, Task
from sim.rules.battle import ResultsTable


def resolve(referee: Referee, engagement: Engagement, opening: Round) -> None:
    state, side, cell = referee.state, engagement.side, engagement.cell
    attackers, defenders, table = engagement.attackers, engagement.defenders, results_table(state)
    for unit in attackers:
        state.has_fought[unit] = ATTACKED
    state.was_attacked[cell] = True
    add_offensive(state, attackers, cell)
    rounds: list[Event] = []
    last, name = _roll_to_the_end(referee.dice, table, opening, rounds)
    referee.announce(_battle_event(engagement, opening, rounds, last, name))

    attackers_toll, defenders_toll = tolls(last, table.results[name])[:: -1 if last.countering else 1]
    after = [Task(Due.ADVANCES, side, cell, () if attackers_toll.fate.retreat else attackers)]
    if assaulting := tuple([unit for unit in attackers if state.profile[unit].assault]):
        after.insert(0, Task(Due.LANDINGS, side, cell, assaulting))
    if may_break_through(state, attackers):
        after.append(
            Task(Due.BREAKTHROUGH, side, cell, defenders, values=tuple([state.at[u] for u in attackers]))
        )
    result = list(table.results).index(name)
    theirs = _exact(referee, defenders, defenders_toll, result, cell)
    state.push(*theirs, *_exact(referee, attackers, attackers_toll, result, cell), *after)


def _roll_to_the_end(
    dice: Dice, table: ResultsTable, opening: Round, rounds: list[Event]
) -> tuple[Round, str]:
    round = opening
    while True:
        roll = None if round.column == BELOW else dice.roll(table.faces, table.dice)
        name = (table.below or "") if roll is None else table.entry(roll + round.die, round.column)
        rounds.append({
            "column": heading(table, round.column), "roll": roll, "modifier": round.die, "result": name,
            "counterattack": round.countering,
        })  # fmt: skip
        if not table.results[name].counterattack:
            return round, name
        round = opening if round.countering else counterattack(table, opening, table.results[name])


def _battle_event(
    engagement: Engagement, opening: Round, rounds: list[Event], last: Round, name: str
) -> Event:
    state, table, perils = engagement.state, results_table(engagement.state), perils_of(engagement)

    def figures() -> Event:
        return {
            "attack": plain(opening.attack),
            "defense": plain(opening.defense),
            "column": heading(table, opening.column),
            "result": name,
            "meaning": table.results[name].note,
            "losses": tuple(map(plain, least_losses(table, last, name, perils))),
            "expected": tuple(
                map(plain, state.cached(RULES, (opening, perils), expected_losses, table, opening, perils))
            ),
        }

    return {
        "event": "battle",
        "hex": state.label(engagement.cell),
        "attackers": state.ids(engagement.attackers),
        "defenders": state.ids(engagement.defenders),
        **state.cached(RULES, ("figures", opening, last, name, perils), figures),
        "reasons": cited(engagement.reasons()),
        "rounds": rounds,
    }


def _exact(referee: Referee, units: tuple[int, ...], toll: Toll, result: int, cell: int) -> list[Task]:
    """Eliminate a side, or give the choices that its toll leaves it."""
    side = referee.state.profile[units[0]].side
    if toll.fate.eliminated:
        for unit in units:
            eliminate(referee, unit, cause_of(referee.state, result))
        return []
    tasks = [losses_task(side, units, toll.values, toll.owed, result)] if toll.owed else []
    if toll.fate.steps:
        tasks.append(Task(Due.STEP_LOSSES, side, NONE, units, toll.fate.steps, result))
    if toll.fate.retreat:
        tasks.append(retreats_task(referee.state, units, cell, toll.fate.retreat))
    return tasks
