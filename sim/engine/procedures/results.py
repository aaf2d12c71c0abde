"""Rolling for a battle on the results table, and setting out what follows."""

from sim.core.numbers import plain
from sim.engine.combat.engagement import is_engaged
from sim.engine.combat.losses import expected_losses, least_losses, perils_of
from sim.engine.combat.strengths import Engagement
from sim.engine.combat.table import BELOW, Round, counterattack, heading, results_table, tolls
from sim.engine.dice import Dice
from sim.engine.movement.retreats import OWN_HEX
from sim.engine.procedures.advances import advances_task
from sim.engine.procedures.changes import eliminate
from sim.engine.procedures.effects import act_task, printed_parts
from sim.engine.procedures.exploitation import may_break_through
from sim.engine.procedures.fronts import add_offensive
from sim.engine.procedures.losses import losses_task
from sim.engine.procedures.overruns import overrun_task
from sim.engine.procedures.referee import Event, Referee, cited
from sim.engine.state.aspects import RULES
from sim.engine.state.columns import ATTACKED
from sim.engine.state.position import Position
from sim.engine.state.state import State
from sim.engine.state.tasks import Due, Task
from sim.rules.battle import ResultsTable


def resolve(referee: Referee, engagement: Engagement, opening: Round) -> None:
    state, table = referee.state, results_table(referee.state, opening.table)
    rounds: list[Event] = []
    last, name = _roll_to_the_end(referee.dice, table, opening, rounds)
    referee.announce(_battle_event(engagement, opening, rounds, last, name))
    following = _following(state, engagement)
    _note_fought(state, engagement)
    state.push(*_exact(referee, engagement, last, name), *following)


def _note_fought(state: State, engagement: Engagement) -> None:
    mates = [
        mate
        for unit in engagement.firing
        for mate in state.holders(state.at[unit])
        if not state.has_fought[mate]
    ]
    for unit in (*engagement.attackers, *(mates if state.scenario.rules.data.combat.whole_stacks else ())):
        state.has_fought[unit] = (
            ATTACKED if unit in engagement.attackers or not is_engaged(state, unit) else 0
        )
    for unit in engagement.attackers:
        state.note_deed(unit, "attacked")
    for unit in engagement.defenders if state.has_defended else ():
        state.has_defended[unit] = ATTACKED
    for cell in engagement.cells:
        state.was_attacked[cell] = True
    if not state.phase.declares:
        add_offensive(state, engagement.attackers, engagement.cell)


def _following(state: Position, engagement: Engagement) -> list[Task]:
    """What comes after the result: landings, advances and a breakthrough, or the rest of an overrun."""
    if state.phase.declares:
        return [overrun_task(state, engagement)]
    side, cell, defenders, by = (
        engagement.side,
        engagement.cell,
        engagement.defenders,
        state.scenario.rules.data.advances.by,
    )
    close = [unit for unit in engagement.attackers if unit not in engagement.firing]
    origins, tasks = tuple([state.at[unit] for unit in close]), []
    if assaulting := tuple([unit for unit in close if state.profile[unit].assault]):
        tasks.append(Task(Due.LANDINGS, side, cell, assaulting))
    if "attacker" in by and close:
        tasks.append(advances_task(state, side, close, engagement.cells))
    if "defender" in by and (
        held := [origin for origin in dict.fromkeys(origins) if state.holder[origin] == side]
    ):
        tasks.append(advances_task(state, state.profile[defenders[0]].side, defenders, held))
    if may_break_through(state, close):
        tasks.append(Task(Due.BREAKTHROUGH, side, cell, defenders, values=origins))
    return tasks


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
    state, table = engagement.state, results_table(engagement.state, opening.table)
    perils = perils_of(engagement, table, opening)
    spared = [unit for unit, fire in engagement.firing.items() if not fire.suffers]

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
        **({"hexes": list(map(state.label, engagement.cells))} if len(engagement.cells) > 1 else {}),
        **({"firing": state.ids(engagement.firing)} if engagement.firing else {}),
        **({"spared": state.ids(spared)} if spared else {}),
        **({"overrun": True} if state.phase.declares else {}),
        **({"table": table.row} if opening.table else {}),
    }


def _exact(referee: Referee, engagement: Engagement, last: Round, name: str) -> list[Task]:
    """The result's acts. Unless it orders them itself, eliminations come first, and the defenders' before
    the attackers'."""
    state, rules = referee.state, referee.state.scenario.rules
    result, roles = rules.tables[last.table].results[name], ("attacker", "defender")
    forces = (engagement.exposed(engagement.attackers), list(engagement.defenders))
    sides = (engagement.side, state.profile[engagement.defenders[0]].side)
    strengths, asked = [printed_parts(state, force) for force in forces], tolls(last, result)
    acts = [
        (number, roles.index(rules.acts[number].who or "") ^ last.countering)
        for number in rules.scripts["result", last.table, name]
    ]
    tasks = []
    for number, force in acts if result.effects else sorted(acts, key=lambda act: -act[1]):
        act, units, toll = rules.acts[number], forces[force], asked[force ^ last.countering]
        if act.key in ("eliminated", "exchange") and toll.fate.eliminated and not result.effects:
            for unit in units:
                eliminate(referee, unit, act.cause)
        elif act.key == "exchange":
            tasks.append(losses_task(sides[force], units, toll.values, toll.owed, number))
        else:
            enemy = (strengths[1 - force], *forces[1 - force])
            tasks.append(
                act_task(state, number, sides[force], units, OWN_HEX if force else engagement.cell, enemy)
            )
    return tasks
