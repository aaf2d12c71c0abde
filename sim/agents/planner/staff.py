"""Decisions about the rear: where reinforcements enter, replacements, exits, bases, and declaring war."""

from collections.abc import Sequence

import numpy as np

from sim.agents.planner.countings import able_units, count_for
from sim.agents.planner.distances import commonest, turns_from, turns_to_places
from sim.agents.planner.gaits import march_ticks
from sim.agents.planner.kernels.layout import FAR, Floats, Records
from sim.agents.planner.ordering import Order
from sim.agents.planner.stakes import Stakes
from sim.agents.planner.terms import step_cover
from sim.agents.planner.victory import exit_points, only_errand
from sim.engine import (
    OFF_MAP,
    TERRAIN,
    Position,
    destinations,
    exit_cells,
    hexes_where,
    parts_of,
    placement_orders,
    replacement_orders,
    step_kind,
    suppose,
    usable_moves,
    why_not_move,
)
from sim.game.actions import Action, DeclareWar, Exit, Place, Replace
from sim.rules.procedures import SpecialMove

_USE = 0.5  # of its strength, or of a prize that it guards: what a unit is worth for staying
_CHIEF = 0.4  # of the greatest prize
_WORTH_A_MOVE = 0.2  # the fall in peril for which a based unit changes its base
_PICKINGS, _MOST_PICKINGS = 6.0, 8  # turns from the front that a typical unit's worth of them makes up for
_FAR_OFF = 4  # turns, beyond which one site is as bad as another
_WORTH_A_WAR = 0.25  # typical units


def placement(stakes: Stakes) -> Action | None:
    """Bring on the strongest reinforcement, in case there is no room for them all."""
    state = stakes.state
    options = sorted(map(parts_of, placement_orders(state)), key=lambda each: -state.strength(each.unit))
    cells = [each.cell for each in options if each.unit == options[0].unit]
    if not cells:
        return None
    unit = options[0].unit
    best = (_site_values(stakes, cells) + _pickings(stakes, unit, cells)).argmax() if len(cells) > 1 else 0
    return Place(state.units[unit].id, state.label(cells[best]))


def _pickings(stakes: Stakes, unit: int, cells: list[int]) -> Floats:
    """From each cell, the best prize that a unit could take alone in time, and sooner than any friend."""
    state, side = stakes.state, stakes.side
    most = stakes.strength(unit) / stakes.weights.superiority
    prizes = np.flatnonzero((stakes.prize > 0) & (stakes.control != side)).tolist()
    wanted = np.array([cell for cell in prizes if sum(map(state.defense, state.holders(cell))) <= most], int)
    found, others = np.zeros(len(cells)), [state.at[friend] for friend in stakes.friends]
    ours, theirs = (turns_from(state, each, unit)[wanted] for each in (cells, others))
    for prize in wanted[(ours < theirs) & (ours <= stakes.turns_left + 1)][:_MOST_PICKINGS].tolist():
        moves = np.maximum(np.ceil(turns_from(state, [prize], unit, reverse=True)[cells]), 1)
        found = np.maximum(found, (moves <= stakes.turns_left + 1) * stakes.prize[prize] / moves)
    return found * _PICKINGS / stakes.typical


def _site_values(stakes: Stakes, cells: list[int]) -> Floats:
    """Near the enemy but out of its reach, near the chief prizes, and by preference in an empty one."""
    state = stakes.state
    if not stakes.enemies:
        wanted = np.flatnonzero((stakes.prize > 0) & (stakes.control != stakes.side))
        if not (len(wanted) and stakes.friends):
            return np.zeros(len(cells))
        return -turns_from(state, wanted, stakes.usual, reverse=True)[cells]
    turns = turns_from(state, [state.at[u] for u in stakes.enemies], commonest(state, stakes.enemies))[cells]
    turns = np.minimum(turns, _FAR_OFF)
    empty = np.array([state.load[cell] == 0 for cell in cells])
    value: Floats = stakes.prize[cells] * empty / stakes.typical / (1 + turns * turns) - np.abs(turns - 0.5)
    if stakes.friends and stakes.prize.any():
        chief = np.flatnonzero(stakes.prize >= _CHIEF * stakes.prize.max())
        value -= np.minimum(turns_to_places(state, chief, stakes.usual)[cells], _FAR_OFF)
    return value


def replacement(stakes: Stakes) -> Action | None:
    """The step that adds most strength, by preference near the enemy. A whole counter counts for more."""
    state = stakes.state
    options = [parts_of(each)[1:3] for each in replacement_orders(state)]
    if not options:
        return None

    def gain(unit: int) -> float:
        counter = state.units[unit]
        if state.at[unit] == OFF_MAP:
            return float(counter.strengths[-1]) + stakes.typical / 2 + 0.1 * float(counter.strength)
        return float(counter.strengths[state.damage[unit] - 1] - state.strength(unit))

    sites = _site_values(stakes, [cell for _, cell in options])
    unit, cell = options[
        int((np.array([gain(unit) for unit, _ in options]) / stakes.typical + sites / 3).argmax())
    ]
    return Replace(state.units[unit].id, state.label(cell))


def departure(stakes: Stakes, units: list[int]) -> Action | None:
    """A unit leaves the map if that scores more than it could still do on it."""
    state = stakes.state
    if not (state.scenario.rules.data.exit and state.phase.marches):
        return None
    exits = {unit: cells for unit in units if (cells := list(exit_cells(state, unit)))}
    is_needed = exits and not _could_complete_a_count(stakes, exits)
    for unit, cells in exits.items():
        gains = {cell: exit_points(state, unit, cell) for cell in cells}
        cell, here = max(gains, key=gains.__getitem__), state.at[unit]
        guarded = stakes.prize[here] * (stakes.is_sole_garrison(unit) and not stakes.aims.ours[here])
        use = guarded * stakes.enemy_replies + stakes.strength(unit) * stakes.future * bool(is_needed)
        if gains[cell] / stakes.points_per_strength > _USE * use:
            return Exit(state.units[unit].id, state.label(cell))
    return None


def _could_complete_a_count(stakes: Stakes, exits: dict[int, list[int]]) -> bool:
    """Whether as many as are asked for could leave now, and nothing else is to be gained by staying."""
    state, errand = stakes.state, only_errand(stakes.state, stakes.side)
    if not (errand and errand.is_exit):
        return False
    leaving = [unit for unit in able_units(state, errand.term, exits) if errand.area[exits[unit]].any()]
    return 0 < errand.needed(state) <= sum([count_for(state, errand.term.counted, unit) for unit in leaving])


def war(stakes: Stakes) -> Action | None:
    """Declare war on a neighbouring neutral that holds prizes, or that bars a much shorter way to some."""
    state = stakes.state
    if not (state.neutral and state.phase.declares and stakes.friends):
        return None
    places, unit = [state.at[unit] for unit in stakes.friends], stakes.usual
    for region in sorted(state.neutral):
        if _turns_to_enter(state, region, unit)[places].min() <= 1:
            now = _prospects(stakes, state, places, unit)
            gain = _prospects(stakes, suppose(state, at_war=[region]), places, unit) - now
            if gain > min(_WORTH_A_WAR * stakes.typical * stakes.urgency, now):
                return DeclareWar(region)
    return None


def _turns_to_enter(state: Position, region: str, unit: int) -> Floats:
    def find() -> Floats:
        inside = np.flatnonzero(state.scenario.board.cells_in([region]))
        at_war = suppose(state, at_war=state.neutral)
        return (
            turns_from(at_war, inside, unit, reverse=True)
            if len(inside)
            else np.full(len(state.control), FAR)
        )

    return state.cached(TERRAIN, ("border", region, state.profile[unit], march_ticks(state, unit)), find)


def _prospects(stakes: Stakes, state: Position, places: list[int], unit: int) -> float:
    """The prizes that are not ours, each discounted by its distance."""
    turns = turns_from(state, places, unit)
    wanted = stakes.prize * (state.controllers() != stakes.side) * (turns <= stakes.turns_left + 1)
    return round(float((wanted / (1 + turns * turns / 2)).sum()), 6)


def rebase(stakes: Stakes, cells: Records) -> list[Order]:
    """Based units leave a base that may be overrun, for the most forward one that is safe."""
    state = stakes.state
    if not (state.scenario.rules.data.basing and state.phase.marches):
        return []
    based = [u for u in state.forces[stakes.side] if state.profile[u].pool and not why_not_move(state, u)]
    perils = _perils(cells) if based else np.empty(0)
    if not (units := [unit for unit in based if perils.item(state.at[unit]) > _WORTH_A_MOVE]):
        return []
    orders: list[Order] = []
    found, prices = destinations(state, stakes.side, units), perils + 0.001 * cells["enemy_turns"]
    for slot, unit in enumerate(units):
        bases = found.cells[found.starts[slot] : found.starts[slot + 1]].tolist()
        taken = [order.cell for order in orders]
        best = min([base for base in bases if base not in taken] or bases, key=prices.item)
        if perils.item(best) < perils.item(state.at[unit]) - _WORTH_A_MOVE:
            orders.append(Order(unit, best))
    return orders


def _perils(cells: Records) -> Floats:
    """`[cell]`, from 0 to 1: how easily the enemy could take it next turn."""
    threat = np.maximum(cells["threat"], cells["arrive"])
    peril: Floats = threat / (threat + cells["held"] * cells["cover"] + 1e-9)
    return peril


def dig_in(stakes: Stakes, units: Sequence[int], orders: list[Order]) -> list[Order]:
    """The orders, with units taking up any status that would help them defend where they end."""
    state = stakes.state
    for move in usable_moves(state, stakes.side, state.phase.name) if stakes.enemies else ():
        if move.status and not move.ride:
            marches, profile = {order.unit: slot for slot, order in enumerate(orders)}, state.profile
            starts = {
                each: hexes_where(state, stakes.side, move.start, each.words).data
                for each in set(map(profile.__getitem__, units))
            }
            for unit in units:
                slot = marches.get(unit, len(orders))
                cell, by = orders[slot][1:3] if unit in marches else (state.at[unit], None)
                if starts[profile[unit]][cell] and not by and _shelters(stakes, unit, cell, move):
                    order = orders[slot] if unit in marches else Order(unit, cell)
                    orders[slot : slot + 1] = [order._replace(by=move.id)]
    return orders


def _shelters(stakes: Stakes, unit: int, cell: int, move: SpecialMove) -> bool:
    state, profile, profiles = stakes.state, stakes.state.profile[unit], stakes.state.scenario.profiles
    attacker, status = state.profile[stakes.enemies[0]], frozenset({move.status or ""})
    plain = profile if cell == state.at[unit] else profiles.changed(profile, lose=status)
    sheltered = profiles.changed(profile, status)
    return any(
        step_cover(state, attacker, sheltered, kind) > step_cover(state, attacker, plain, kind)
        for kind in {step_kind(state, origin, cell) for _, origin in state.terrain.neighbours(cell)}
    )
