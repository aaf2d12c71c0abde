"""Losses that a side is choosing: what is owed, what is paid, and what each choice would pay."""

from fractions import Fraction

from sim.core.words import counted
from sim.engine import OFF_MAP, Due, Position, Task
from sim.game.actions import Lose
from sim.game.game import Game
from sim.game.questions import Questions, position_of
from sim.web.english import with_and
from sim.web.figures import decimal, number
from sim.web.pictures import Json
from sim.web.rehearsal import own_losses, rehearse


def debt(game: Game) -> Json | None:
    state = position_of(game)
    task = state.task
    if task is None or task.kind not in (Due.LOSSES, Due.STEP_LOSSES):
        return None
    fight, since = _latest_fight(game)
    if task.kind == Due.STEP_LOSSES:
        noun, scale = "step", Fraction(1)
        paid = sum(
            each["event"] in ("damage", "eliminated") and each["unit"] in state.ids(task.units)
            for each in since
        )
    else:
        noun, scale = (
            ("strength point", _scale(state, task, fight)) if "rounds" in fight else ("counter", Fraction(1))
        )
        paid = sum(
            value for unit, value in zip(task.units, task.values, strict=True) if state.at[unit] == OFF_MAP
        )
    owed = (paid + task.amount) * scale
    whole = counted(int(owed), noun) if owed.denominator == 1 else f"{decimal(owed)} {noun}s"
    return {
        "words": f"Owed: {whole}. Paid: {decimal(paid * scale)}. To pay: {decimal(task.amount * scale)}.",
        "pays": {
            state.units[unit].id: decimal(value * scale)
            for unit, value in zip(task.units, task.values, strict=False)
        },
    }


def _latest_fight(game: Game) -> tuple[Json, list[Json]]:
    """Its event, and those since."""
    events = [event for decision in game.history for event in decision.events]
    last = max(n for n, event in enumerate(events) if event["event"] in ("battle", "attrition"))
    return events[last], events[last + 1 :]


def _scale(state: Position, task: Task, battle: Json) -> Fraction:
    """A task's values are whole numbers, in proportion to the strengths that the exchange counts."""
    table, attacking = state.scenario.rules.data.table, task.side == state.phasing
    assert table
    if table.results[battle["result"]].exchange == "modified" and not battle["rounds"][-1]["counterattack"]:
        return number(battle["attack" if attacking else "defense"]) / sum(task.values)
    return Fraction(sum(map(state.strength if attacking else state.defense, task.units)), sum(task.values))


def payment(seen: Questions, choice: Lose) -> str:
    """What follows from taking a loss from a unit."""
    lost = own_losses(seen, rehearse(seen, choice)[1])
    others = [unit for unit in lost if unit != choice.unit]
    fate = "It is eliminated" if choice.unit in lost else "It is reduced"
    return f"{fate}, and then {with_and(others)} must be lost too" if others else fate
