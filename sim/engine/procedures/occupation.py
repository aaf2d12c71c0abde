"""Taking hexes by attrition."""

from sim.core.reasons import Reason
from sim.engine.arrival import why_not_enter
from sim.engine.codes import Refused
from sim.engine.combat.attackers import attack_refusals, defending_words
from sim.engine.facts import facts_of, step_kind
from sim.engine.orders import Parts, Verb, order
from sim.engine.procedures.advances import why_not_advance
from sim.engine.procedures.changes import relocate
from sim.engine.procedures.decisions import Handler
from sim.engine.procedures.referee import Referee, cited
from sim.engine.procedures.retreats import retreats_task
from sim.engine.stacking import fits_among
from sim.engine.state.aspects import RULES
from sim.engine.state.columns import NONE
from sim.engine.state.position import Position
from sim.engine.state.tasks import Due, Task
from sim.rules.facts import UNSUPPLIED


def hexes_allowed(state: Position, cell: int, rolled: int, reasons: list[Reason] | None = None) -> int:
    """The table's hexes, as the rows for this one change them. It may be taken while fewer have been."""
    if state.scenario.rules.attrition_hexes.probes:
        hexes, rows = _judged_hexes(state, cell, rolled)
    else:
        key = "attrition hexes", state.terrain.hex_kind_view[cell], state.control[cell], state.phasing, rolled
        hexes, rows = state.cached(RULES, key, _judged_hexes, state, cell, rolled)
    if reasons is not None:
        reasons += rows
    return hexes


def _judged_hexes(state: Position, cell: int, rolled: int) -> tuple[int, list[Reason]]:
    reasons: list[Reason] = []
    outcome = state.scenario.rules.attrition_hexes.evaluate(facts_of(state, cell), rolled, reasons)
    return int(outcome.value), reasons


def occupation_refusals(state: Position, unit: int, cell: int) -> list[Reason]:
    rules, profile, here = state.scenario.rules.data.attrition, state.profile[unit], state.at[unit]
    assert rules
    for purpose in ("attrition", "occupy"):
        if reasons := attack_refusals(state, profile, here, cell, purpose, unit):
            return reasons
    if UNSUPPLIED in profile.words:
        return [rules.reason("only a supplied unit moves in")]
    if why_not_enter(state, unit, here, cell, "advance") == "banned":
        return [rules.reason("the step is closed to this unit")]
    if not fits_among(state, profile, cell, ()):
        return [rules.reason("the hex is too small for this unit")]
    return []


class Occupations(Handler, due=Due.OCCUPATIONS):
    """Choose a cell in `values`, and who moves in. The table gave `note`, and `amount` are taken."""

    asks = "choose whether to take a hex by attrition"

    def options(self, state: Position, task: Task) -> list[int]:
        cells = {
            c
            for c in task.values
            if state.enemy_holds(c, task.side) and hexes_allowed(state, c, task.note) > task.amount
        }
        choices = [
            order(Verb.ADVANCE, unit, cell)
            for unit in (state.on_map(task.units) if cells else ())
            for _, cell in state.terrain.neighbours(state.at[unit])
            if cell in cells and not occupation_refusals(state, unit, cell)
        ]
        return [*choices, Verb.DECLINE]

    def take(self, referee: Referee, task: Task, choice: Parts) -> None:
        if choice.verb != Verb.ADVANCE:
            return
        state, unit, cell = referee.state, choice.unit, choice.cell
        step = facts_of(
            state, cell, state.profile[unit], state.at[unit], enemy=defending_words(state, cell, task.side)
        )
        waivers = cited(state.scenario.rules.bans["occupy"].waivers(step))
        referee.announce(
            {
                "event": "occupation",
                "unit": state.units[unit].id,
                "hex": state.label(cell),
                "reasons": waivers,
            }
        )
        defenders = tuple(state.defenders(cell, task.side))
        state.push(
            retreats_task(state, defenders, NONE, 1),
            Task(Due.MOVE_IN, task.side, cell, (unit,)),
            task._replace(
                units=tuple(other for other in task.units if other != unit), amount=task.amount + 1
            ),
        )

    def check(self, state: Position, task: Task, choice: Parts) -> None:
        unit, cell = choice.unit, choice.cell
        is_step = choice.verb == Verb.ADVANCE and step_kind(state, state.at[unit], cell)
        if is_step and (reasons := occupation_refusals(state, unit, cell)):
            raise Refused("occupation-banned", unit, cell, reasons=reasons)


class MoveIn(Handler, due=Due.MOVE_IN):
    def lapse(self, referee: Referee, task: Task) -> None:
        state, unit = referee.state, task.units[0]
        if not why_not_advance(state, unit, task.cell):
            relocate(referee, unit, [state.at[unit], task.cell], "attrition")
