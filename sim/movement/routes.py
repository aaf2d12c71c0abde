"""The way from a unit to a hex."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import pairwise

from sim.core.errors import IllegalAction
from sim.core.reasons import Reason
from sim.movement.allowance import mover
from sim.movement.reach import find_path
from sim.movement.refusals import no_way, stopped_short, why_not_end_in, why_unreachable
from sim.movement.steps import Walker
from sim.position.basing import may_end_in
from sim.position.obstacles import zone_exceptions_along
from sim.position.state import State


@dataclass(frozen=True)
class Step:
    origin: str
    hex: str
    cost: Fraction
    reasons: tuple[Reason, ...]


class Route:
    """`in_reach` tells whether the unit could make this move now."""

    def __init__(
        self,
        walker: Walker,
        path: list[int],
        ticks: int,
        in_reach: bool,
        zone_notes: Sequence[list[Reason]] = (),
    ) -> None:
        self._walker = walker
        self._path = path
        self._zone_notes = zone_notes
        self.hexes = tuple(map(walker.scenario.board.cell_labels.__getitem__, path))
        self.cost = walker.scenario.points(ticks)
        self.in_reach = in_reach

    @cached_property
    def steps(self) -> tuple[Step, ...]:
        walker, steps, spent = self._walker, [], 0
        for number, (here, there) in enumerate(pairwise(self._path)):
            reasons: list[Reason] = []
            if self.in_reach:
                price = walker.price(here, there, spent, number == 0, reasons)
                reasons += self._zone_notes[number]
            else:
                price = walker.terrain_price(here, there, reasons)
            assert price
            spent += price.ticks
            cost = walker.scenario.points(price.ticks)
            steps.append(Step(self.hexes[number], self.hexes[number + 1], cost, tuple(reasons)))
        return tuple(steps)

    def __repr__(self) -> str:
        return f"<Route {' '.join(self.hexes)}: {self.cost} MP>"


def route(state: State, unit: int, goal: int) -> Route:
    walker, start = Walker.of(state, unit), state.at[unit]
    if goal == start:
        return Route(walker, [start], 0, True)
    found = find_path(state, state.profile[unit].side, mover(state, unit), goal)
    if found and may_end_in(state, unit, goal):
        return Route(walker, *found, True, zone_exceptions_along(state, state.profile[unit].side, found[0]))
    found = state.terrain.cost_field(walker.cost_class).route(start, goal, walker.flags)
    if found is None:
        raise no_way(state, unit, goal)
    return Route(walker, *found, False)


def plan_move(state: State, unit: int, goal: int, via: Sequence[int] = ()) -> tuple[list[int], int]:
    """The cells and ticks of a legal move, or IllegalAction saying why there is none."""
    if goal == state.at[unit]:
        raise IllegalAction(
            f"{state.units[unit].id} is already in {state.label(goal)}; staying put is not a move"
        )
    found = (
        _by_way_of(state, unit, [*via, goal])
        if via
        else find_path(state, state.profile[unit].side, mover(state, unit), goal)
    )
    if found is None:
        raise why_unreachable(state, unit, goal)
    if not may_end_in(state, unit, goal):
        raise why_not_end_in(state, unit, goal)
    return found


def _by_way_of(state: State, unit: int, waypoints: Sequence[int]) -> tuple[list[int], int]:
    """Neighbouring waypoints are joined directly, and others by the cheapest way."""
    walker, side, path = Walker.of(state, unit), state.profile[unit].side, [state.at[unit]]
    for waypoint in waypoints:
        here = path[-1]
        if waypoint - here in state.terrain.grid.direction_of:
            path.append(waypoint)
        elif waypoint != here:
            left = walker.allowance - sum(price.ticks for price in walker.walk(path))
            leg = find_path(
                state, side, (here, left, walker.cost_class, state.profile[unit].layer, False), waypoint
            )
            leg = leg or state.terrain.cost_field(walker.cost_class).route(here, waypoint, walker.flags)
            if leg is None:
                raise no_way(state, unit, waypoint)
            path += leg[0][1:]
    prices = walker.walk(path)
    if len(prices) < len(path) - 1:
        raise stopped_short(state, unit, path)
    return path, sum(price.ticks for price in prices)
