"""Building a battle unit by unit."""

from collections.abc import Sequence

from sim.engine.codes import Code, refuse_if
from sim.engine.combat.attackers import check_attackers, near_the_enemy, targets, why_not_attack
from sim.engine.combat.strengths import Engagement
from sim.engine.combat.table import may_fight, opening_round
from sim.engine.orders import Parts, Verb, order
from sim.engine.procedures.assaults import land, open_shores
from sim.engine.procedures.decisions import Handler
from sim.engine.procedures.fronts import offensive_refusal
from sim.engine.procedures.referee import Deed, Referee
from sim.engine.procedures.results import resolve
from sim.engine.state.columns import ATTACKED
from sim.engine.state.position import Position
from sim.engine.state.tasks import Due, Task


def why_not_fight(state: Position, unit: int) -> Code | None:
    if state.has_fought[unit]:
        return "has-fought"
    return "not-exploiting" if state.phase.exploits and not state.profile[unit].exploiting else None


def _why_not_battle(state: Position, units: Sequence[int], cell: int) -> Code | None:
    if state.was_attacked[cell]:
        return "hex-attacked"
    return "offensive-limit" if offensive_refusal(state, units, cell) else None


def battle_orders(state: Position, units: Sequence[int]) -> list[int]:
    """The ways in which these units could open a battle, or land unopposed."""
    if state.scenario.rules.data.table is None:
        return []
    landings = [
        order(Verb.ATTACK, u, cell)
        for u in units
        if state.profile[u].assault
        for cell in open_shores(state, u)
    ]
    return landings + [
        order(Verb.COMMIT, unit, cell)
        for unit in near_the_enemy(state, units)
        if not why_not_fight(state, unit)
        for cell in targets(state, unit)
        if not _why_not_battle(state, [unit], cell)
    ]


def check_battle(state: Position, units: Sequence[int], cell: int) -> None:
    check_attackers(state, units, cell)
    for unit in units:
        refuse_if(why_not_fight(state, unit), unit)
    refuse_if(_why_not_battle(state, units, cell), cell=cell, units=units)


def plan_commitment(state: Position, commit: Parts) -> Deed:
    check_battle(state, [commit.unit], commit.cell)
    return lambda referee: OpenBattle().take(
        referee, Task(Due.OPEN_BATTLE, state.phasing, commit.cell), commit
    )


def plan_attack(state: Position, attack: Parts) -> Deed:
    """Commit the units, besides any in the open battle, and resolve."""
    units, cell = attack.units, attack.cell
    if state.task:
        units = [*(unit for unit in state.task.units if unit not in units), *units]
    elif units and all(cell in open_shores(state, unit) for unit in units):
        return lambda referee: [land(referee, unit, cell) for unit in dict.fromkeys(units)]
    check_battle(state, units, cell)
    engagement = Engagement(state, units, cell)
    opening = opening_round(engagement)

    def fight(referee: Referee) -> None:
        if referee.state.task:
            referee.state.pop()
        resolve(referee, engagement, opening)

    return fight


class OpenBattle(Handler, due=Due.OPEN_BATTLE):
    asks = "commit another unit to the open battle, resolve it or decline it"

    def options(self, state: Position, task: Task) -> list[int]:
        near = [task.cell, *(cell for _, cell in state.terrain.neighbours(task.cell))]
        others = sorted(
            [unit for cell in near for unit in state.stacks.get(cell, ()) if unit not in task.units]
        )
        options = [
            order(Verb.COMMIT, unit, task.cell)
            for unit in others
            if state.profile[unit].side == task.side
            and not (why_not_fight(state, unit) or why_not_attack(state, unit, task.cell))
            and not _why_not_battle(state, [*task.units, unit], task.cell)
        ]
        return [*options, *[Verb.RESOLVE] * may_fight(Engagement(state, task.units, task.cell)), Verb.DECLINE]

    def take(self, referee: Referee, task: Task, choice: Parts) -> None:
        state, label = referee.state, referee.state.label(task.cell)
        if choice.verb == Verb.COMMIT:
            referee.announce({"event": "committed", "unit": state.units[choice.unit].id, "hex": label})
            state.push(task._replace(units=(*task.units, choice.unit)))
        elif choice.verb == Verb.RESOLVE:
            engagement = Engagement(state, task.units, task.cell)
            resolve(referee, engagement, opening_round(engagement))
        else:
            for unit in task.units:
                state.has_fought[unit] = ATTACKED
            referee.announce({"event": "called-off", "units": state.ids(task.units), "hex": label})

    def check(self, state: Position, task: Task, choice: Parts) -> None:
        if choice.verb == Verb.RESOLVE:
            opening_round(Engagement(state, task.units, task.cell))
        elif choice.verb == Verb.COMMIT and choice.cell == task.cell:
            check_battle(state, [*task.units, choice.unit], task.cell)
