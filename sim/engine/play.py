"""Which orders are legal, why one is not, and carrying one out."""

from collections.abc import Callable, Sequence

from sim.engine.codes import Refused, refuse_if
from sim.engine.dice import Dice
from sim.engine.fog.redaction import known_to
from sim.engine.movement.lazy_orders import Orders
from sim.engine.movement.listing import open_moves
from sim.engine.orders import Parts, Verb, parts_of
from sim.engine.procedures.attrition import attrition_orders, plan_attrition
from sim.engine.procedures.battles import battle_orders, plan_attack, plan_commitment, why_not_end
from sim.engine.procedures.decisions import Handler, pending_options, settle
from sim.engine.procedures.duels import duel_orders, plan_duel
from sim.engine.procedures.exits import exit_orders, plan_exit
from sim.engine.procedures.exploitation import exploit_orders, plan_exploit
from sim.engine.procedures.marching import plan_march
from sim.engine.procedures.neutrality import plan_war, war_orders
from sim.engine.procedures.production import build_orders, plan_build
from sim.engine.procedures.referee import Deed, Event, Referee
from sim.engine.procedures.reinforcement import placement_orders, plan_placement
from sim.engine.procedures.replacements import plan_replacement, replacement_orders
from sim.engine.procedures.riding import plan_special_move
from sim.engine.procedures.sequence import end_phase
from sim.engine.procedures.victory import strike_out_sides
from sim.engine.state.aspects import PROGRESS
from sim.engine.state.columns import NONE, OFF_MAP
from sim.engine.state.position import Position
from sim.engine.state.state import State
from sim.engine.state.tasks import Due, Task

_PROCEDURES: dict[int, tuple[Callable[[Position, Parts], Deed], str]] = {  # with what the phase must allow
    Verb.MOVE: (plan_march, "marches"),
    Verb.SPECIAL_MOVE: (plan_special_move, "rides"),
    Verb.DECLARE_WAR: (plan_war, "declares"),
    Verb.COMMIT: (plan_commitment, "fights"),
    Verb.ATTACK: (plan_attack, "fights"),
    Verb.ATTRITION: (plan_attrition, "wears_down"),
    Verb.EXPLOIT: (plan_exploit, "exploits"),
    Verb.PLACE: (plan_placement, "places"),
    Verb.BUILD: (plan_build, "builds"),
    Verb.DECLARE: (plan_attack, "fights"),
    Verb.REPLACE: (plan_replacement, "replaces"),
    Verb.EXIT: (plan_exit, "marches"),
}
_DUEL = (plan_duel, "declares")
_ENDING = (Verb.END_PHASE,)
_BATTLES = (Verb.ATTACK, Verb.DECLARE)


def legal(state: Position, only: int = NONE) -> Sequence[int]:
    """What the deciding side may do, as far as it knows, in a stable order; or `only` one unit's part."""
    if state.knowledge:
        if state.viewer not in (None, state.deciding):
            return ()
        state = known_to(state, state.deciding)
    if state.verdict:
        return ()
    if state.task:
        return _of_unit(pending_options(state), only)
    phase, units = state.phase, state.forces[state.phasing]
    if only != NONE:
        units = (only,) if only in units else ()
        others = _of_unit(_other_orders(state, units, only), only)
    else:
        others = _ENDING if phase.only_moves and not state.neutral else _other_orders(state, units, only)
    return (
        Orders(state, open_moves(state, only), others) if (phase.marches or phase.rides) and units else others
    )


def _other_orders(state: Position, units: Sequence[int], only: int) -> Sequence[int]:
    """All but marches and special moves."""
    phase, data = state.phase, state.scenario.rules.data
    others = duel_orders(state, units) if phase.declares and data.duel else []
    if state.neutral and phase.declares:
        others += war_orders(state)
    if phase.exploits:
        others += exploit_orders(state)
    if phase.marches and data.exit:
        others += exit_orders(state, units)
    if phase.fights or (phase.declares and data.overrun):
        others += battle_orders(state, units)
    if state.rolled_attrition and phase.wears_down and only == NONE:
        others += attrition_orders(state)
    if phase.places:
        others += placement_orders(state)
    if phase.builds:
        others += build_orders(state)
    if phase.replaces:
        others += replacement_orders(state)
    if not why_not_end(state):
        others.append(Verb.END_PHASE)
    return others


def _of_unit(orders: Sequence[int], only: int) -> Sequence[int]:
    return orders if only == NONE else [each for each in orders if parts_of(each).unit == only]


def why_not(
    state: Position, order: int, units: Sequence[int] = (), cells: Sequence[int] = ()
) -> Refused | None:
    """The refusal that `step` would raise, whose `code` says why.

    Whoever asks is usually about to give the order, so its plan is kept for `step`.
    """
    try:
        state.checked[:] = (order, *units, None, *cells), _plan(state, order, units, cells)
    except Refused as refused:
        return refused
    return None


def step(
    state: State, order: int, dice: Dice, units: Sequence[int] = (), cells: Sequence[int] = ()
) -> list[Event]:
    """Carry out an order, or raise `Refused` and change nothing. `Parts` explains the rest."""
    referee, checked = Referee(state, dice), state.checked
    state.checked = []
    if state.twin:
        state.part_from_twin()
    is_planned = checked and checked[0] == (order, *units, None, *cells)
    (checked[1] if is_planned else _plan(state, order, units, cells))(referee)
    state.changed(PROGRESS)
    if state.task:
        settle(referee)
    if state.scenario.victory.last_standing and not state.verdict:
        strike_out_sides(referee)
        if state.is_out[state.phasing] and not (state.verdict or state.task):
            end_phase(referee)
            settle(referee)
        state.changed(PROGRESS)
    return referee.events


def _plan(state: Position, order: int, units: Sequence[int], cells: Sequence[int]) -> Deed:
    if state.verdict:
        raise Refused("game-over")
    task = state.task
    if order == Verb.END_PHASE and not (task or state.phase.fights):
        return end_phase
    parts = parts_of(order, units, cells)
    if state.knowledge:
        state = known_to(state, state.deciding)
    verb = parts.verb
    if verb == Verb.MOVE and not task and state.phase.marches and parts.unit in state.forces[state.phasing]:
        return plan_march(state, parts)  # the commonest order, which would pass all the checks below
    if verb == Verb.ATTACK and not units and parts.unit != NONE:
        parts = parts._replace(units=(parts.unit,))
    is_whole_battle = verb in _BATTLES and parts.cell != NONE
    if task and not (task.kind == Due.OPEN_BATTLE and is_whole_battle and task.cell in (parts.cell, *cells)):
        return _plan_answer(state, task, order, parts)
    if verb == Verb.END_PHASE:
        refuse_if(why_not_end(state))
        return end_phase
    procedure = _DUEL if verb == Verb.ATTACK and state.scenario.rules.data.duel else _PROCEDURES.get(verb)
    if procedure is None or (verb == Verb.DECLARE and not is_whole_battle):
        raise Refused("nothing-pending", verb=verb)
    plan, allowed = procedure
    is_overrun = allowed == "fights" and state.phase.declares and state.scenario.rules.data.overrun
    if not (getattr(state.phase, allowed) or is_overrun):
        raise Refused("wrong-phase", verb=verb, allowed=allowed)
    for unit in parts.units or (parts.unit,):
        if unit == NONE:  # any after it are defenders
            break
        if state.at[unit] == OFF_MAP and verb not in (Verb.PLACE, Verb.REPLACE):
            raise Refused("off-the-map", unit)
        if state.profile[unit].side != state.phasing:
            raise Refused("not-own-unit", unit)
    return plan(state, parts)


def _plan_answer(state: Position, task: Task, order: int, parts: Parts) -> Deed:
    handler, options = Handler.of[task.kind], pending_options(state)
    if parts.verb == Verb.RESOLVE and order not in options and task.kind == Due.OPEN_BATTLE:
        return plan_attack(state, parts._replace(cell=task.cell))  # it may name the rules' own choice
    if order not in options:
        if parts.unit == NONE or state.at[parts.unit] != OFF_MAP:
            handler.check(state, task, parts)
        raise Refused("not-an-option", asks=handler.asks)

    def answer(referee: Referee) -> None:
        referee.state.pop()
        handler.take(referee, task, parts)

    return answer
