"""The units and the chances that an order would lose, for the page to ask about first."""

from collections import defaultdict
from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

from sim.check.arrivals import is_too_late
from sim.core.errors import IllegalAction
from sim.core.words import counted, percent
from sim.engine import (
    OFF_MAP,
    Due,
    Engagement,
    Event,
    Position,
    boarding_cells,
    buildable,
    hex_name,
    holdings_of,
    parts_of,
    placement_orders,
    replacement_points,
    targets,
    work_in_hand,
)
from sim.game.actions import Action, Attack, EndPhase, Exit, Lose, Move, Replace, SpecialMove
from sim.game.game import Game, last_decision
from sim.game.questions import Questions, position_of
from sim.web.endings import endings
from sim.web.english import readable, with_and
from sim.web.figures import decimal, points
from sim.web.forfeits import spent_by_first_roll
from sim.web.hazards import hazards
from sim.web.options import is_built_in_time
from sim.web.rehearsal import own_losses, rehearse


class Landing(NamedTuple):
    hopeless: bool
    words: str


def perils(seen: Questions, action: Action) -> list[str]:
    """Nothing for a loss that the order itself names, or that a battle decides."""
    game, events = rehearse(seen, action)
    lost = own_losses(seen, events)
    if isinstance(action, Lose):
        lost.pop(action.unit, None)
    by_cause = defaultdict(list)
    for unit, cause in lost.items():
        is_idle = isinstance(action, EndPhase) and _has_yet_to_assault(seen, unit)
        by_cause["it did not make its attack" if is_idle else cause].append(unit)
    found = [f"{with_and(units)} will be lost: {_cause(cause, units)}." for cause, units in by_cause.items()]
    before, after = position_of(seen), position_of(game)
    if isinstance(action, EndPhase) and after.task and after.task.kind == Due.OVERSTACKING:
        stack = with_and(after.ids(after.holders(after.task.cell)))
        found.append(f"{hex_name(after, after.task.cell)} is overstacked: some of {stack} will be lost.")
    if isinstance(action, EndPhase):
        found += [*_steps_lost(seen, after, events), *_lost_after_dice(seen, game, events)]
        found += hazards(before, seen.sides.index(seen.side), last_decision(game).events)
        found += [*_unspent(seen), *_left_behind(before, after), *_left_idle(seen)]
    if isinstance(action, Attack):
        found += spent_by_first_roll(seen, action)
    if isinstance(action, Exit):
        won = game.score[seen.side] - seen.score[seen.side]
        found.append(
            f"{action.unit} will leave the map for good" + f", for {decimal(won)} VP" * bool(won) + "."
        )
    if isinstance(action, SpecialMove) and (assault := landing(seen, action)) and assault.hopeless:
        found.append(assault.words)
    if isinstance(action, Move) and action.unit not in lost:
        flier = before.index[action.unit]
        if _is_stranded(after, flier) and not _is_stranded(before, flier):
            left = points(game.units[action.unit].range_left or Fraction(0))
            found.append(f"{action.unit} will have range {left}, too little to reach any of your bases.")
    return list(map(readable, found))


def _has_yet_to_assault(seen: Questions, id: str) -> bool:
    state = position_of(seen)
    unit = state.index[id]
    return bool(state.profile[unit].assault and not state.has_fought[unit] and targets(state, unit))


def _steps_lost(seen: Questions, after: Position, events: Sequence[Event]) -> list[str]:
    own = {id: unit.damage for id, unit in seen.units.items() if unit.side == seen.side}
    hurt = [event for event in events if event["event"] == "damage" and event["unit"] in own]
    found = [
        f"{event['unit']} will lose {counted(steps, 'step')}: {event['cause']}."
        for event in hurt
        if (steps := event["damage"] - own[event["unit"]]) > 0
    ]
    task = after.task
    if task and task.kind == Due.STEP_LOSSES and seen.sides[task.side] == seen.side:
        cause = after.scenario.rules.acts[task.note].cause
        found += [f"You will lose {counted(task.amount, 'step')}: {cause}."] * (not _is_by_dice(after, cause))
    return found


def _is_by_dice(state: Position, cause: str) -> bool:
    return cause.startswith(tuple(f"{table.row}, " for table in state.scenario.rules.data.dice.values()))


def _lost_after_dice(seen: Questions, game: Game, certain: Sequence[Event]) -> list[str]:
    """Losses that follow a roll on a dice table without being its result, as by isolation."""
    lost = own_losses(seen, last_decision(game).events[len(certain) :])
    state = position_of(seen)
    return [f"{unit} may be lost: {cause}." for unit, cause in lost.items() if not _is_by_dice(state, cause)]


def _unspent(seen: Questions) -> list[str]:
    state = position_of(seen)
    rules = state.scenario.rules.data.replacements
    if not (rules and state.phase.replaces) or rules.saved:
        return []
    if not any(isinstance(action, Replace) for action in seen.legal_actions()):
        return []
    return [f"{counted(replacement_points(state), 'replacement point')} will be lost, as none is saved."]


def _left_idle(seen: Questions) -> list[str]:
    """Places that could still finish something before the game ends."""
    state = position_of(seen)
    idle = [
        hex_name(state, cell)
        for cell in (holdings_of(state, state.phasing) if state.phase.builds else ())
        if cell not in work_in_hand(state)
        and any(is_built_in_time(state, cell, type) for type in buildable(state, cell))
    ]
    return [f"Nothing will be built in {with_and(idle)} this turn."] if idle else []


def _left_behind(before: Position, after: Position) -> list[str]:
    """Reinforcements that could enter now, and will have no other chance."""
    able = {parts_of(each).unit for each in placement_orders(before)} if before.phase.places else ()
    late = [unit for unit in sorted(able) if after.verdict or is_too_late(after, unit)]
    return [f"{with_and(before.ids(late))} will have no other chance to enter."] if late else []


def _cause(cause: str, units: list[str]) -> str:
    return cause.replace("its ", "their ").replace("it ", "they ") if len(units) > 1 else cause


def _is_stranded(state: Position, unit: int) -> bool:
    """Whether every place to refuel is out of range, even in a straight line."""
    counter, here = state.units[unit], state.at[unit]
    if counter.kind.range is None or here == OFF_MAP or not state.flown[unit]:
        return False
    bases = [*holdings_of(state, counter.side), *boarding_cells(state, counter.side, counter.type)]
    left = counter.kind.range - state.scenario.points(state.flown[unit])
    return all(state.terrain.grid.distance(here, base) > left for base in bases)


def landing(seen: Questions, move: SpecialMove) -> Landing | None:
    """The prospects of an assault, if the move is one, with all the help that is in place now."""
    state = position_of(seen)
    cell = seen.board.cell(move.hex)
    if not (state.enemy_holds(cell, state.phasing) and state.scenario.rules.data.table):
        return None
    game, _ = rehearse(seen, move)
    after, place = position_of(game), hex_name(state, cell)
    attackers = [unit for unit in after.forces[state.phasing] if cell in targets(after, unit)]
    column, chance = _best_attack(game, attackers, cell, state.index[move.unit])
    if not chance:
        why = f"no result at {column} takes the hex" if column else "the odds are too low to attack"
        return Landing(True, f"Hopeless unless more units join in: {why}, and {move.unit} will be lost.")
    helpers = [id for id in after.ids(attackers) if id != move.unit]
    helped = f" with {with_and(helpers)}" if helpers else ""
    return Landing(
        False,
        f"{move.unit} must then attack {place}, at {column}{helped}. "
        f"It gets ashore {percent(chance, 0)} of the time, and is otherwise lost.",
    )


def _best_attack(game: Game, attackers: list[int], cell: int, lander: int) -> tuple[str | None, Fraction]:
    state = position_of(game)
    try:
        column = game.odds(state.ids(attackers), state.label(cell)).column
    except IllegalAction:
        return None, Fraction(0)
    ends = endings(Engagement(state, attackers, cell))
    return column, Fraction(sum(each.chance for each in ends if lander not in each.lost))
