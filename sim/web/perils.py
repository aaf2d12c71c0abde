"""The units that an order would lose, for the page to ask about first."""

from collections import defaultdict
from fractions import Fraction
from typing import NamedTuple

from sim.core.errors import IllegalAction
from sim.core.words import percent
from sim.engine import OFF_MAP, Due, Position, boarding_cells, hex_name, holdings_of, targets
from sim.game.actions import Action, EndPhase, Lose, Move, SpecialMove
from sim.game.game import Game
from sim.game.questions import Questions, position_of
from sim.web.endings import endings
from sim.web.english import with_and
from sim.web.figures import points
from sim.web.rehearsal import own_losses, rehearse


class Landing(NamedTuple):
    hopeless: bool
    words: str


def perils(seen: Questions, action: Action) -> list[str]:
    """Nothing for a loss that the order itself names, or that depends on dice."""
    game, events = rehearse(seen, action)
    lost = own_losses(seen, events)
    if isinstance(action, Lose):
        lost.pop(action.unit, None)
    by_cause = defaultdict(list)
    for unit, cause in lost.items():
        by_cause[cause].append(unit)
    found = [f"{with_and(units)} will be lost: {_cause(cause, units)}." for cause, units in by_cause.items()]
    before, after = position_of(seen), position_of(game)
    if isinstance(action, EndPhase) and after.task and after.task.kind == Due.OVERSTACKING:
        stack = with_and(after.ids(after.holders(after.task.cell)))
        found.append(f"{hex_name(after, after.task.cell)} is overstacked: some of {stack} will be lost.")
    if isinstance(action, SpecialMove) and (assault := landing(seen, action)) and assault.hopeless:
        found.append(assault.words)
    if isinstance(action, Move) and action.unit not in lost:
        flier = before.index[action.unit]
        if _is_stranded(after, flier) and not _is_stranded(before, flier):
            left = points(game.units[action.unit].range_left or Fraction(0))
            found.append(f"{action.unit} will have range {left}, too little to reach any of your bases.")
    return found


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
    return column, Fraction(
        sum(each.chance for each in endings(state, attackers, cell) if lander not in each.lost)
    )
