"""Duels in a game with no holdings, where units are placed by the draft as they are for any other battle."""

from collections.abc import Sequence

from sim.agents.planner.counters import unit_records
from sim.agents.planner.fuel import fuel_left
from sim.agents.planner.stakes import Stakes
from sim.engine import (
    NONE,
    Engagement,
    Position,
    Verb,
    destinations,
    duel_of,
    holding_cells,
    order,
    targets,
    why_not,
    why_not_move,
    win_chance,
)
from sim.game.actions import Attack, Move


def is_conquest(state: Position) -> bool:
    """Whether the game has what only the `duel` package reads: holdings, seen or not, or flight decks."""
    scenario = state.scenario
    carried = {type for unit in scenario.units for type in unit.kind.carries}
    has_decks = any(unit.kind.range and unit.type in carried for unit in scenario.units)
    has_holdings = holding_cells(state) or (scenario.fog and scenario.rules.data.holdings)
    return bool(scenario.rules.data.duel and (has_holdings or has_decks))


def best_duel(stakes: Stakes) -> Attack | None:
    """By the exact odds, if any pays. A side that has all but won risks none."""
    state = stakes.state
    if not stakes.enemy_replies and (stakes.last_lead or 0) > 0:
        return None
    fee = state.scenario.ticks(duel.cost) if (duel := state.scenario.rules.data.duel) else 0
    gains = {
        (unit, cell): _gain(stakes, unit, cell)
        for unit in stakes.friends
        if not state.has_moved[unit] and fuel_left(state, unit) > fee
        for cell in targets(state, unit)
        if not why_not(state, order(Verb.ATTACK, cell=cell), (unit,))
    }
    if max(gains.values(), default=0) <= 0:
        return None
    unit, cell = max(gains, key=gains.__getitem__)
    return Attack((state.units[unit].id,), state.label(cell))


def _gain(stakes: Stakes, unit: int, cell: int) -> float:
    """The winner must enter the hex if it can, and so leave its own."""
    state, weights, here = stakes.state, stakes.weights, stakes.state.at[unit]
    engagement, holders = Engagement(state, [unit], cell), len(state.holders(cell))
    chance = float(win_chance(duel_of(engagement)))
    left = stakes.prize.item(here) * stakes.is_sole_garrison(unit) * stakes.enemy_replies
    prize = (
        stakes.capture * stakes.prize.item(cell) + weights.ground * stakes.typical * stakes.future
    ) / holders
    won = _worth(stakes, engagement.defenders) + prize - left * (holders == 1)
    lost = stakes.caution * _worth(stakes, [unit]) + left
    return round(chance * won - (1 - chance) * lost - _pickings(stakes, unit)[0], 6)


def onward_move(stakes: Stakes) -> Move | None:
    """Once all have moved, a unit with MP left goes on to an empty prize, unless it is wanted where it is."""
    state = stakes.state
    for unit in stakes.friends if state.scenario.rules.data.movement.in_parts else ():
        prize, cell = _pickings(stakes, unit) if state.spent[unit] else (0.0, NONE)
        is_wanted = stakes.enemies and stakes.enemy_replies and stakes.is_sole_garrison(unit)
        if prize > 0 and not is_wanted:
            return Move(state.units[unit].id, state.label(cell))
    return None


def _pickings(stakes: Stakes, unit: int) -> tuple[float, int]:
    """The best prize that a unit could still walk into in this phase, and its cell."""
    state = stakes.state
    if not (state.profile[unit].takes_control and not why_not_move(state, unit)):
        return 0.0, NONE
    found = destinations(state, stakes.side, [unit])
    cells = found.cells[found.ticks < fuel_left(state, unit)]
    is_open = (stakes.control[cells] != stakes.side) & (state.holding_sides()[cells] != stakes.side)
    prizes = stakes.prize[cells] * (is_open & ~stakes.aims.ours[cells])
    return float(prizes.max()), int(cells[prizes.argmax()])


def _worth(stakes: Stakes, units: Sequence[int]) -> float:
    body = stakes.weights.body * stakes.typical * stakes.future
    return float(unit_records(stakes.state, units)["worth"].sum()) + body * len(units)
