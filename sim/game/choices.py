"""Which actions are legal now, and which procedure carries each out."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from sim.core.errors import IllegalAction
from sim.game import actions, attrition, battles, duels, exploitation, marching, production, reinforcement
from sim.game.actions import END_PHASE, Action
from sim.game.menu import LegalActions, menu_for, whole_menu
from sim.game.referee import Referee
from sim.game.sequence import end_phase
from sim.game.tasks import Task, settle
from sim.game.victory import strike_out_sides
from sim.position.state import OFF_MAP, State

_FIGHTING = ("combat", "exploitation")
_Procedure = tuple[Callable[[Referee, Any], None], tuple[str, ...]]
_PROCEDURES: dict[type[Action], _Procedure] = {
    actions.Move: (marching.move, ("movement", "exploitation")),
    actions.SpecialMove: (marching.special_move, ("movement", "redeployment")),
    actions.DeclareWar: (marching.declare_war, ("movement",)),
    actions.Commit: (battles.commit, _FIGHTING),
    actions.Attack: (battles.attack, _FIGHTING),
    actions.Attrition: (attrition.attrition, ("combat",)),
    actions.Exploit: (exploitation.exploit, ("exploitation",)),
    actions.Place: (reinforcement.place, ("reinforcement",)),
    actions.Build: (production.build, ("production",)),
}
_DUEL: _Procedure = (duels.duel, ("movement",))
_EXAMPLES_SHOWN = 3


def deciding_side(state: State) -> int:
    side: int = state.tasks[0].side if state.tasks else state.phasing
    return side


def legal_actions(state: State, only: str | None = None) -> Sequence[Action]:
    """`only` keeps the actions of one unit."""
    if state.verdict:
        return ()
    if state.tasks:
        return _of_unit(state.tasks[0].options(state), only)
    units: Sequence[int] = state.forces[state.phasing]
    if only is not None:
        unit = state.index[only]
        units = [unit] if state.units[unit].side == state.phasing and state.at[unit] != OFF_MAP else []
    others: Sequence[Action] = _other_than_moves(state, units)
    others = (*others, END_PHASE) if only is None else _of_unit(others, only)
    if state.phase not in ("movement", "exploitation", "redeployment"):
        return others
    return LegalActions(state.scenario, whole_menu(state) if only is None else menu_for(state, units), others)


def _other_than_moves(state: State, units: Sequence[int]) -> Sequence[Action]:
    match state.phase:
        case "movement":
            wars = marching.war_options(state) if state.neutral else []
            return duels.duel_options(state, units) + wars if state.scenario.rules.data.duel else wars
        case "combat":
            return battles.commitments(state, units) + attrition.attrition_options(state)
        case "exploitation":
            return [*exploitation.exploit_options(state), *battles.commitments(state, units)]
        case "reinforcement":
            return reinforcement.placements(state)
        case "production":
            return production.build_options(state)
    return ()


def _of_unit(options: Sequence[Action], id: str | None) -> tuple[Action, ...]:
    if id is None:
        return tuple(options)
    return tuple([a for a in options if getattr(a, "unit", None) == id or id in getattr(a, "units", ())])


def carry_out(referee: Referee, action: Action) -> None:
    """Every procedure checks the whole action before it changes anything."""
    state = referee.state
    if not isinstance(action, Action):
        raise IllegalAction(f"{repr(action)[:60]} is not an action")
    if state.verdict:
        raise IllegalAction(f"the game is over: {state.verdict}")
    if state.tasks:
        _answer(referee, state.tasks[0], action)
    elif isinstance(action, actions.EndPhase):
        end_phase(referee)
    else:
        _procedure(state, action)(referee, action)
    if state.tasks:
        settle(referee)
    if state.phase == "exploitation":  # battles and moves mix here, so no listing of moves lasts
        state.memo[state.phasing].pop("menu", None)
    if state.scenario.victory.last_standing and not state.verdict:
        strike_out_sides(referee)
        if state.phasing in state.out and not (state.verdict or state.tasks):
            end_phase(referee)
            settle(referee)
    if state.knowledge:
        state.forget()


def _procedure(state: State, action: Action) -> Callable[[Referee, Any], None]:
    duelling = state.scenario.rules.data.duel is not None and isinstance(action, actions.Attack)
    found = _DUEL if duelling else _PROCEDURES.get(type(action))
    if found is None:
        raise IllegalAction(f"{type(action).__name__} answers a decision, and none is pending")
    if state.phase not in found[1]:
        raise IllegalAction(
            f"{type(action).__name__} belongs to the {found[1][0]} phase, and this is the {state.phase} phase"
        )
    return found[0]


def _answer(referee: Referee, task: Task, action: Action) -> None:
    state = referee.state
    if (
        isinstance(task, battles.OpenBattle)
        and isinstance(action, actions.Attack)
        and referee.cell(action.hex) == task.cell
    ):
        task.finish(referee, action)
        return
    options = task.options(state)
    if action not in options and hasattr(action, "hex"):  # perhaps a place name
        action = replace(action, hex=state.label(referee.cell(action.hex)))  # type: ignore[call-arg]
    if action not in options:
        task.check(referee, action)
        examples = ", ".join(map(repr, options[:_EXAMPLES_SHOWN])) + ", ..." * (
            len(options) > _EXAMPLES_SHOWN
        )
        raise IllegalAction(
            f"{action!r} is not open: {state.scenario.sides[task.side]} must {task.asks} ({examples})"
        )
    state.tasks = state.tasks[1:]
    task.take(referee, action)
