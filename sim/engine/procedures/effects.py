"""Carrying out the ruleset's effects, an act at a time. A task's `note` is the act."""

from collections.abc import Hashable, Sequence

from sim.core.numbers import plain
from sim.core.reasons import Reason
from sim.engine.facts import facts_of, passing, unit_facts
from sim.engine.movement.retreats import OWN_HEX
from sim.engine.orders import Parts, Verb
from sim.engine.procedures.changes import eliminate, hurt, leave_map, set_statuses
from sim.engine.procedures.decisions import Handler
from sim.engine.procedures.referee import Referee, cited
from sim.engine.procedures.retreats import retreats_task
from sim.engine.state.columns import NONE, OFF_MAP, RELEASED
from sim.engine.state.position import Position
from sim.engine.state.tasks import Due, Task
from sim.rules.effects import Act, Effect
from sim.rules.facts import Exact
from sim.rules.matching import matches
from sim.rules.wording import effect_text

_FOR_ITS_UNITS = 1  # in `amount`: the task names its units, and the act's `who` does not pick them


def script_tasks(
    state: Position, script: Hashable, side: int, units: Sequence[int] | None = None
) -> list[Task]:
    acts = state.scenario.rules.scripts[script]
    return [act_task(state, act, side, units) for act in acts] if acts else []


def act_task(
    state: Position,
    act: int,
    side: int,
    units: Sequence[int] | None,
    battle: int = OWN_HEX,
    values: tuple[int, ...] = (),
) -> Task:
    """For `match`, `values` are the enemy's printed strength at the roll, in parts, and then its units."""
    return Task(Due.EFFECT, side, battle, tuple(units or ()), int(units is not None), act, values)


def printed_parts(state: Position, units: Sequence[int]) -> int:
    return int(sum(map(state.strength, state.on_map(units))) * state.scenario.strength_parts)


def sides_affected(state: Position, effect: Effect, who: str | None, side: int) -> list[int]:
    """When `side` sets an effect off. One for all is put to each side in turn."""
    sides = range(len(state.forces))
    whose = {"enemy": [other for other in sides if other != side], "all": sides}.get(who or "", [side])
    return [
        each
        for each in whose
        if not effect.when or matches(effect.when, facts_of(state, NONE, side=each if who == "all" else side))
    ]


def units_affected(
    state: Position, effect: Effect, sides: Sequence[int], named: Sequence[int] | None
) -> list[int]:
    """Those `named`, unless the effect says whose it takes."""
    if named is not None and effect.who not in ("own", "enemy", "all"):
        return passing(state, effect.units, state.on_map(named) if sides else ())
    return passing(state, effect.units, [unit for side in sides for unit in state.forces[side]])


class Acting(Handler, due=Due.EFFECT):
    def lapse(self, referee: Referee, task: Task) -> None:
        state, act = referee.state, referee.state.scenario.rules.acts[task.note]
        effect, whose = act.effect, sides_affected(state, act.effect, act.who, task.side)
        if effect.when and not whose:
            return
        if act.who == "all" and task.side not in whose:
            task = task._replace(side=whose[0])
        if act.key == "enter":
            units = passing(state, effect.units, [u for u in state.waiting if state.units[u].side in whose])
        else:
            units = units_affected(
                state, effect, whose, task.units if task.amount == _FOR_ITS_UNITS else None
            )
        if act.key in ("set", "roll", "score") and not effect.each:
            if units or not effect.units:
                _once(referee, task, act, whose, units)
            return
        for side in reversed(whose if len(whose) > 1 else [state.units[units[0]].side] if units else []):
            if own := tuple(unit for unit in units if state.units[unit].side == side):
                _to_units(referee, task, act, side, own)


def _once(referee: Referee, task: Task, act: Act, sides: Sequence[int], units: Sequence[int]) -> None:
    state, effect = referee.state, act.effect
    if act.key == "roll":
        named = task.amount == _FOR_ITS_UNITS or bool(effect.units)
        state.push(
            task._replace(kind=Due.ROLL, cell=NONE, units=tuple(units) if named else (), amount=int(named))
        )
    elif act.key == "score":
        present = {state.units[unit].side for unit in units} if effect.units and sides[1:] else sides
        for side in sorted(present):
            score(referee, side, effect.score, act.cause)
    elif any(
        facts_of(state, NONE).hex.conditions[name] != value or name not in state.settings
        for name, value in effect.set.items()
    ):
        for name in effect.set:
            state.set_by[state.scenario.rules.settable.index(name)] = task.note
        state.set_terrain(state.scenario.terrain_on(state.turn, state.settings))
        referee.announce({"event": "condition", "conditions": dict(effect.set), "cause": act.cause})


def score(referee: Referee, side: int, points: Exact, cause: str) -> None:
    scenario = referee.state.scenario
    referee.state.scored[side] += int(points * scenario.point_parts)
    referee.announce(
        {"event": "points", "side": scenario.sides[side], "points": plain(points), "cause": cause}
    )


def _to_units(referee: Referee, task: Task, act: Act, side: int, units: tuple[int, ...]) -> None:
    state, effect = referee.state, act.effect
    match act.key:
        case "steps" if not effect.each:
            state.push(Task(Due.STEP_LOSSES, side, NONE, units, effect.steps, task.note))
        case "match":
            owed = task.values[0] - printed_parts(state, task.values[1:])
            kind = Due.MATCHED_STEPS if effect.match == "steps" else Due.LOSSES
            state.push(
                Task(
                    kind, side, NONE, units, owed, task.note, tuple(printed_parts(state, [u]) for u in units)
                )
            )
        case "retreat" if effect.stand_fast is not None:
            able = tuple(passing(state, effect.stand_fast, units))
            state.push(Task(Due.STANDS, side, task.cell, units, note=task.note, values=able))
        case "retreat":
            state.push(retreats_task(state, units, task.cell, effect.retreat))
        case "roll":
            state.push(
                *(Task(Due.ROLL, side, state.at[unit], (unit,), _FOR_ITS_UNITS, task.note) for unit in units)
            )
        case "score":
            score(referee, side, effect.score * len(units), act.cause)
        case "enter":
            for unit in units:
                state.fate[unit] = RELEASED
            referee.announce({"event": "due", "units": state.ids(units), "cause": act.cause})
        case _:
            for unit in units:
                if state.at[unit] != OFF_MAP:
                    _to_unit(referee, act, unit)


def _to_unit(referee: Referee, act: Act, unit: int) -> None:
    effect = act.effect
    match act.key:
        case "eliminated":
            eliminate(referee, unit, act.cause)
        case "steps":
            hurt(referee, unit, effect.steps, act.cause)
        case "restore":
            hurt(referee, unit, -min(effect.restore, referee.state.damage[unit]), act.cause)
        case "status":
            set_statuses(referee, unit, gain=frozenset(effect.status))
        case "clear":
            set_statuses(referee, unit, lose=frozenset(effect.clear))
        case "leave":
            leave_map(referee, unit, act.cause)


def dice_modifier(
    state: Position, table: str, side: int, units: Sequence[int], reasons: list[Reason] | None = None
) -> int:
    facts = unit_facts(state, units[0]) if len(units) == 1 else facts_of(state, NONE, side=side)
    return int(state.scenario.rules.dice_modifiers[table].evaluate(facts, reasons=reasons).value)


class Rolling(Handler, due=Due.ROLL):
    """A roll on a dice table. It waits for its one option only at set-up, which has no dice."""

    asks = "roll the dice"

    def options(self, state: Position, task: Task) -> list[int]:
        return [Verb.RESOLVE]

    def take(self, referee: Referee, task: Task, choice: Parts) -> None:
        state, rules, reasons = referee.state, referee.state.scenario.rules, list[Reason]()
        name = rules.acts[task.note].effect.roll or ""
        table, units = rules.data.dice[name], state.on_map(task.units)
        modifier = dice_modifier(state, name, task.side, units, reasons)
        roll = referee.dice.roll(table.faces, table.dice)
        row = table.row_for(roll + modifier)
        referee.announce({
            "event": "roll", "table": table.row, "side": state.scenario.sides[task.side],
            "units": state.ids(units), "roll": roll, "modifier": modifier, "row": row,
            "meaning": "; ".join(map(effect_text, table.rows[row])) or "no effect", "reasons": cited(reasons),
        })  # fmt: skip
        state.push(*script_tasks(state, ("roll", name, row), task.side, units if task.amount else None))
