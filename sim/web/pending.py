"""A decision that must be made before the phase goes on, and what each answer to it would do."""

from sim.core.words import counted, is_plural
from sim.engine import Due, Position, pending_question
from sim.game.actions import Action, Advance, Lose, Retreat
from sim.game.questions import Questions, position_of
from sim.web.english import with_and
from sim.web.figures import decimal
from sim.web.rehearsal import rehearse


def question(seen: Questions) -> str:
    """To finish "the side must ..."."""
    asks = pending_question(position_of(seen))
    return asks.replace(" its ", " their ") if is_plural(seen.side) else asks


def circumstances(state: Position) -> str:
    task = state.task
    if task is None:
        return ""
    units = state.on_map([unit for unit in task.units if unit >= 0])
    names = with_and(state.ids(units))
    match task.kind:
        case Due.RETREATS:
            steering = " You steer the enemy's retreat." * (state.profile[units[0]].side != task.side)
            return f"{names} must go back {counted(task.amount, 'hex')}.{steering}"
        case Due.DISPLACEMENT:
            return f"{names} has retreated into a full hex, so another unit must leave it."
        case Due.STANDS:
            hexes = counted(state.scenario.rules.acts[task.note].effect.retreat, "hex")
            return f"Otherwise {names} must retreat {hexes}."
        case Due.PURSUIT:
            return f"{names} may go up to {counted(task.amount, 'hex')} further."
        case Due.ADVANCES:
            fought_at = dict(zip(task.units, task.values[-len(task.units) :], strict=True))
            stayed = sum(state.at[unit] == fought_at[unit] for unit in units)
            return f"At most {counted(task.amount, 'unit')} may advance." * (task.amount < stayed)
    return ""


def consequence(seen: Questions, choice: Action) -> str:
    """What follows from a loss, a retreat or an advance, before anyone has another choice."""
    if not isinstance(choice, Lose | Retreat | Advance):
        return ""
    game, events = rehearse(seen, choice)
    before, after, unit = seen.units, game.units, choice.unit
    lost = [event["unit"] for event in events if event["event"] == "eliminated"]
    hurt = [event for event in events if event["event"] == "damage" and event["unit"] == unit]
    fate = "It is eliminated" if unit in lost else ""
    if hurt and not fate:
        steps = counted(hurt[-1]["damage"] - before[unit].damage, "step")
        fate = f"It loses {steps}, leaving strength {hurt[-1]['strength']}"
    if isinstance(choice, Lose):
        others = [id for id in lost if id != unit and id in before and before[id].side == before[unit].side]
        return f"{fate}, and then {with_and(others)} must be lost too" if others else fate
    notes, is_scored = [fate], position_of(seen).scenario.victory.by_points
    if isinstance(choice, Retreat) and unit in after:
        task = position_of(game).task
        moved = [event["unit"] for event in events if event["event"] == "move" and event["unit"] != unit]
        pushed = [id for id in moved if before[id].at == choice.hex == after[unit].at]
        if pushed or (task and task.kind == Due.DISPLACEMENT):
            notes.append(f"It displaces {with_and(pushed[:1]) or 'a friend'}")
        if after[unit].at != choice.hex:
            notes.append(f"It goes on to {after[unit].at}")
    if isinstance(choice, Advance) and choice.hex in seen.objectives and is_scored:
        notes.append(f"The hex is worth {decimal(seen.objectives[choice.hex])} VP")
    return ". ".join(filter(None, notes))
