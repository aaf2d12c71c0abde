"""Carrying out special moves."""

from sim.engine.codes import Refused, refuse_if
from sim.engine.combat.attackers import is_target
from sim.engine.movement.bookings import book
from sim.engine.movement.listing import listed_offers, why_not_move
from sim.engine.movement.special import Journey, Trip
from sim.engine.orders import Parts
from sim.engine.procedures.changes import set_statuses
from sim.engine.procedures.marching import march
from sim.engine.procedures.referee import Deed, Referee
from sim.engine.state.columns import NONE, OFF_MAP
from sim.engine.state.position import Position
from sim.rules.procedures import SpecialMove
from sim.scenario.scenario import NOBODY


def plan_special_move(state: Position, move: Parts) -> Deed:
    rule = state.scenario.rules.data.special_move[move.option]
    if rule.phase != state.phase.name:
        raise Refused("not-in-this-phase", move=rule)
    refuse_if(why_not_move(state, move.unit), move.unit)
    journey = Trip(state, move.unit, rule, offers=listed_offers(state)).plan(move.cell)
    return lambda referee: _travel(referee, move, rule, journey)


def _travel(referee: Referee, move: Parts, rule: SpecialMove, journey: Journey) -> None:
    state, unit, assault = referee.state, move.unit, journey.target is not None
    book(state, unit, rule, journey.ride[0], move.cell)
    ridden = journey.ride[1:] if rule.ride and rule.ride.takes_control else journey.ride[1:][-1:]
    side, control, holder = state.phasing, state.control, state.holder
    ridden = [cell for cell in ridden if control[cell] != side and holder[cell] in (NOBODY, side)]
    if assault or state.scenario.rules.data.holdings:
        ridden = [c for c in ridden if not (is_target(state, c, side) or (assault and c == journey.ride[-1]))]
    march(referee, unit, journey.march + journey.ride[1:], rule.id, journey.ticks, journey.march[1:] + ridden)
    if state.at[unit] != OFF_MAP and (status := rule.assault_status if assault else rule.status):
        set_statuses(referee, unit, frozenset({status}))
        state.set_aim(unit, move.cell if assault else NONE)
