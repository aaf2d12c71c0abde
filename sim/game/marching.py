"""Carrying out moves, special moves and declarations of war."""

from sim.core.errors import IllegalAction
from sim.core.hints import unknown
from sim.game.actions import Action, DeclareWar, Move, SpecialMove
from sim.game.menu import after_move, may_move_now
from sim.game.referee import Referee
from sim.movement.allowance import allowance_reasons, ticks_left
from sim.movement.routes import plan_move
from sim.movement.special import Trip
from sim.movement.steps import Walker
from sim.position.state import ALL_SPENT, ASHORE, State


def move(referee: Referee, action: Move) -> None:
    state = referee.state
    unit, goal = _mover(referee, action.unit), referee.cell(action.hex)
    via = [referee.cell(label) for label in action.via] if action.via else ()
    path, ticks = plan_move(referee.known(), unit, goal, via)
    if state.scenario.friends_matter:
        _walk(referee, unit, path)
    else:
        referee.relocate(unit, path, "move", ticks)
        spend(referee, unit, ticks, ends_move=True)
        after_move(state, unit, path[0], goal)


def _mover(referee: Referee, id: str) -> int:
    state, unit = referee.state, referee.own_unit(id)
    if not may_move_now(state, unit):
        if unit in state.moved:
            raise IllegalAction(f"{id} has already moved in this phase", allowance_reasons(state, unit))
        raise IllegalAction(
            f"{id} {'has attacked' if unit in state.fought else 'is not exploiting'}, and may not move"
        )
    return unit


def _walk(referee: Referee, unit: int, path: list[int]) -> None:
    """Follow a path that was planned on what the side knew, as far as the truth allows."""
    state, fog = referee.state, referee.state.scenario.rules.data.fog
    prices = Walker.of(state, unit).walk(path)
    ticks, ends_move = sum(price.ticks for price in prices), bool(prices) and prices[-1].ends_move
    if prices:
        referee.relocate(unit, path[: len(prices) + 1], "move", ticks)
    if fog and len(prices) < len(path) - 1:
        ticks += state.scenario.ticks(fog.blocked_cost)
        stopped = {"event": "stopped", "unit": state.units[unit].id, "hex": state.label(path[len(prices)])}
        referee.tell(
            stopped if ends_move else stopped | {"before": state.label(path[len(prices) + 1])}, state.phasing
        )
    spend(referee, unit, ticks, ends_move)


def spend(referee: Referee, unit: int, ticks: int, ends_move: bool) -> None:
    """Charge a unit for what it has just done, then refuel it or, out of range, lose it."""
    state = referee.state
    fuel = state.units[unit].kind.range
    if fuel is not None:
        state.flown[unit] = 0 if _refuels(state, unit) else state.flown[unit] + ticks
    state.spent[unit] += max(ticks, 1)  # so that free steps cannot go on for ever
    if ends_move or not state.scenario.rules.data.movement.in_parts or not ticks_left(state, unit):
        state.spent[unit] = ALL_SPENT
        state.moved.add(unit)
    if state.scenario.friends_matter:
        state.forget()
    if fuel is not None and state.flown[unit] >= state.scenario.ticks(fuel):
        referee.eliminate(unit, "out of range")


def _refuels(state: State, unit: int) -> bool:
    cell = state.at[unit]
    return state.carrier[unit] != ASHORE or bool(
        state.terrain.holdings[cell] and state.control[cell] == state.phasing
    )


def special_move(referee: Referee, action: SpecialMove) -> None:
    state, moves = referee.state, referee.state.scenario.rules.special_moves
    if action.by not in moves:
        raise IllegalAction(unknown("special move", action.by, moves))
    rule = moves[action.by]
    if rule.phase != state.phase:
        raise IllegalAction(
            f"not in the {state.phase} phase", [rule.reason(f"used in the {rule.phase} phase")]
        )
    unit, goal = _mover(referee, action.unit), referee.cell(action.hex)
    journey = Trip(state, unit, rule).plan(goal)

    assault = journey.target is not None
    ridden = journey.ride[1:] if rule.ride and rule.ride.takes_control else journey.ride[1:][-1:]
    taking = journey.march[1:] + [cell for cell in ridden if not assault or cell != journey.ride[-1]]
    referee.relocate(unit, journey.march + journey.ride[1:], rule.id, journey.ticks, taking)
    if status := rule.assault_status if assault else rule.status:
        referee.set_statuses(unit, frozenset({status}))
    if journey.target is not None:
        state.aims[unit] = journey.target
    for tally, amount in journey.tallies.items():
        state.tallies[tally] = state.tallies.get(tally, 0) + amount
    state.forget()
    spend(referee, unit, journey.ticks, ends_move=True)


def war_options(state: State) -> list[Action]:
    return [DeclareWar(region) for region in sorted(state.neutral)]


def declare_war(referee: Referee, action: DeclareWar) -> None:
    state = referee.state
    if action.region not in state.neutral:
        raise IllegalAction(unknown("neutral region", action.region, state.neutral))
    state.neutral -= {action.region}
    state.forget()
    referee.announce({"event": "war", "side": state.scenario.sides[state.phasing], "region": action.region})
