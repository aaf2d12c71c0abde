"""Using special moves: rides, assaults, and taking up a status."""

from collections.abc import Callable

from sim.agents.greedy.attacks import AttackPlanner, Target
from sim.agents.greedy.cover import step_terms
from sim.agents.greedy.draft import Draft, Order
from sim.agents.greedy.rides import ready_for, usable_rides
from sim.engine import Position, Trip, Verb, after, capacity_left, hexes_where, order, step_kind, suppose
from sim.rules.procedures import SpecialMove

_WALKING_DISTANCE = 1.0  # turns
_MOST_RIDERS = 2  # units tried for each kind of ride, besides one for each that goes
_MOST_ASSAULTS = 4  # targets tried for each kind of assault
_FARE = 0.25  # of a typical unit: what a ride must gain over marching


def plan_rides(draft: Draft) -> None:
    """Carry the units that are furthest from their goals, where that beats marching."""
    state, outlook = draft.state, draft.outlook
    moves = [move for move in usable_rides(state, outlook.side, state.phase.name) if move.target != "enemy"]
    if not moves:
        return
    units = sorted(draft.free, key=lambda unit: -outlook.strength[unit] * draft.goals.lag(unit))
    if state.phase.name == "movement":
        units = [unit for unit in units if draft.goals.lag(unit) > _WALKING_DISTANCE]
    for move in moves:
        tries = _MOST_RIDERS * (1 if state.phase.name == "movement" else 3)
        for unit in ready_for(state, move, [unit for unit in units if unit in draft.free]):
            if not tries or (move.capacity and capacity_left(draft.state, outlook.side, move.capacity) <= 0):
                break
            if _can_start(draft, unit, move):
                trip = Trip(draft.state, unit, move, draft.march_of(unit))
                tries -= not (trip.refusal() or _ride_if_better(draft, trip))


def _can_start(draft: Draft, unit: int, move: SpecialMove) -> bool:
    starts = hexes_where(draft.state, draft.outlook.side, move.start, draft.state.profile[unit].words)
    return bool(starts.take(draft.free[unit]).any())


def _ride_if_better(draft: Draft, trip: Trip) -> bool:
    unit, move, state = trip.unit, trip.move, draft.state
    score, cell = draft.best(unit, trip.destinations()[0])
    if cell is None or score < draft.best(unit, draft.free[unit])[0] + _FARE * draft.outlook.typical:
        return False
    if move.capacity:
        draft.state = suppose(state, booked=(unit, move))
    draft.settle(unit, cell, move.id)
    return True


def plan_assaults(draft: Draft, planner: Callable[[Position], AttackPlanner]) -> None:
    """Try each kind of assault on the best targets, with whoever could help by land, and launch the best."""
    outlook = draft.outlook
    for move in usable_rides(draft.state, outlook.side, draft.state.phase.name):
        best, launch = 0.0, None
        for cell, units in _assault_targets(draft, move) if move.assault_status else ():
            supposed, sent = _suppose_assault(draft.state, move, units, cell)
            target = Target(outlook, supposed, cell)
            battle = planner(supposed).best(target) if sent else None
            battle = battle and target.confirmed(battle)
            if battle and battle.value > best:
                best, launch = battle.value, (supposed, sent, cell)
        if launch:
            supposed, sent, cell = launch
            for unit in sent:
                draft.orders.append(Order(unit, cell, move.id))
                draft.release(unit, draft.state.at[unit])
            draft.state = supposed


def _assault_targets(draft: Draft, move: SpecialMove) -> list[tuple[int, list[int]]]:
    """The most tempting hexes, each with the units that could assault it, strongest first."""
    state, outlook = draft.state, draft.outlook
    able: dict[int, list[int]] = {}
    for unit in ready_for(state, move, sorted(draft.free, key=lambda unit: -outlook.strength[unit])):
        for cell in Trip(state, unit, move, draft.march_of(unit)).destinations()[1].tolist():
            able.setdefault(cell, []).append(unit)

    def temptation(cell: int) -> float:
        defense = sum(outlook.strength[unit] for unit in state.defenders(cell, outlook.side))
        return float(outlook.prize.item(cell) + draft.support[outlook.offsets + cell].max() / 8) / (
            defense + 1
        )

    return [
        (cell, able[cell])
        for cell in sorted(able, key=temptation, reverse=True)[:_MOST_ASSAULTS]
        if temptation(cell)
    ]


def _suppose_assault(
    state: Position, move: SpecialMove, units: list[int], cell: int
) -> tuple[Position, list[int]]:
    """The position in which as many of the units as may go have gone."""
    supposed, sent, by = state, [], list(state.scenario.rules.special_moves).index(move.id)
    for unit in units[: 4 * _MOST_RIDERS]:
        if cell in Trip(supposed, unit, move).destinations()[1]:
            supposed = after(supposed, order(Verb.SPECIAL_MOVE, unit, cell, by))
            sent.append(unit)
    return supposed, sent


def dig_in(draft: Draft) -> list[Order]:
    """The draft's orders, with units taking up any status that would help them defend where they end."""
    state, outlook, orders = draft.state, draft.outlook, list(draft.orders)
    moves = [
        m
        for m in state.scenario.rules.data.special_move
        if m.status and not m.ride and m.phase == state.phase.name
    ]
    for move in moves if outlook.enemies else ():
        for unit in draft.units:
            cell = draft.placed.get(unit)
            if (
                cell is None
                or not hexes_where(state, outlook.side, move.start, state.profile[unit].words)[cell]
            ):
                continue
            if (
                _shelters(draft, unit, cell, move)
                and cell in Trip(state, unit, move, draft.march_of(unit)).destinations()[0]
            ):
                plain = Order(unit, cell)
                slot = orders.index(plain) if plain in orders else len(orders)
                orders[slot : slot + 1] = [Order(unit, cell, move.id)]
    return orders


def _shelters(draft: Draft, unit: int, cell: int, move: SpecialMove) -> bool:
    state, profile = draft.state, draft.state.profile[unit]
    attacker = state.profile[draft.outlook.enemies[0]]
    sheltered = state.scenario.profiles.changed(profile, frozenset({move.status or ""}))
    return any(
        step_terms(state, attacker, sheltered, kind).cover > step_terms(state, attacker, profile, kind).cover
        for kind in (step_kind(state, origin, cell) for _, origin in state.terrain.neighbours(cell))
    )
