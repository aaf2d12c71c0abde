"""Losses that a side is choosing: what is owed, what is paid, and what each choice would pay."""

from fractions import Fraction
from itertools import takewhile

from sim.core.words import counted
from sim.engine import OFF_MAP, Due, Position, Task
from sim.game.actions import Lose
from sim.game.game import Game
from sim.game.questions import position_of
from sim.rules.facts import Exact
from sim.web.figures import decimal, number
from sim.web.pictures import Json


def debt(game: Game) -> Json | None:
    state = position_of(game)
    task = state.task
    if task is None or task.kind not in (Due.LOSSES, Due.STEP_LOSSES, Due.MATCHED_STEPS):
        return None
    noun, scale, paid, pays = "strength point", Fraction(1, state.scenario.strength_parts), Fraction(0), {}
    if task.kind == Due.STEP_LOSSES:
        noun, scale, paid = "step", Fraction(1), Fraction(_steps_paid(game, task))
    elif task.kind == Due.MATCHED_STEPS:
        paid = sum(task.values) * scale - sum(map(state.strength, state.on_map(task.units)))
        pays = {unit: _worth_of_a_step(state, unit) for unit in state.on_map(task.units)}
    else:
        values, key = (
            dict(zip(task.units, task.values, strict=True)),
            state.scenario.rules.acts[task.note].key,
        )
        parts = sum(value for unit, value in values.items() if state.at[unit] == OFF_MAP)
        if key == "exchange":
            scale = _exchange_scale(game, task, parts + task.amount)
        elif key != "match":
            noun, scale = "counter", Fraction(1)
        paid, pays = parts * scale, {unit: value * scale for unit, value in values.items()}
    owed = paid + task.amount * scale
    whole = counted(int(owed), noun) if owed.denominator == 1 else f"{decimal(owed)} {noun}s"
    return {
        "words": f"Owed: {whole}. Paid: {decimal(paid)}. To pay: {decimal(task.amount * scale)}.",
        "pays": {state.units[unit].id: decimal(value) for unit, value in pays.items()},
    }


def _worth_of_a_step(state: Position, unit: int) -> Exact:
    now, then, *_ = (*state.units[unit].strengths[state.damage[unit] :], 0)
    return now - then


def _steps_paid(game: Game, task: Task) -> int:
    """While there is a choice, each step is a decision."""
    ids = position_of(game).ids(task.units)
    actions = (decision.action for decision in reversed(game.history))
    return len(list(takewhile(lambda action: isinstance(action, Lose) and action.unit in ids, actions)))


def _exchange_scale(game: Game, task: Task, owed: int) -> Fraction:
    """A task's values are whole numbers, in proportion to the strengths that the exchange counts."""
    state, events = position_of(game), (e for each in reversed(game.history) for e in reversed(each.events))
    battle, attacking = next(e for e in events if e["event"] == "battle"), task.side == state.phasing
    tables = state.scenario.rules.tables
    table = next(each for each in tables if each.row == battle.get("table", tables[0].row))
    if table.results[battle["result"]].exchange == "modified" and not battle["rounds"][-1]["counterattack"]:
        return number(battle["defense"]) / (owed if attacking else sum(task.values))
    return Fraction(sum(map(state.strength if attacking else state.defense, task.units)), sum(task.values))
