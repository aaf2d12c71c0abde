"""The way from a unit to a hex."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import pairwise

from sim.core.reasons import Reason
from sim.engine.arrival import why_not_stop
from sim.engine.codes import Refused
from sim.engine.movement.allowance import mover
from sim.engine.movement.reach import find_path
from sim.engine.movement.steps import Walker, walk_along
from sim.engine.state.aspects import TERRAIN
from sim.engine.state.position import Position
from sim.engine.wording.obstacles import zone_exceptions_along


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
        self.cost = walker.scenario.points(ticks)
        self.in_reach = in_reach

    @cached_property
    def hexes(self) -> tuple[str, ...]:
        return tuple(map(self._walker.scenario.board.cell_labels.__getitem__, self._path))

    @cached_property
    def steps(self) -> tuple[Step, ...]:
        walker, steps, spent = self._walker, [], 0
        for number, (here, there) in enumerate(pairwise(self._path)):
            reasons: list[Reason] = []
            if self.in_reach:
                price = walker.price(here, there, spent, number == 0, reasons)
                reasons += self._zone_notes[number]
            else:
                price = walker.terrain_price(here, there, reasons, lasting=True)
            assert price
            spent += price.ticks
            cost = walker.scenario.points(price.ticks)
            steps.append(Step(self.hexes[number], self.hexes[number + 1], cost, tuple(reasons)))
        return tuple(steps)

    def __repr__(self) -> str:
        return f"<Route {' '.join(self.hexes)}: {self.cost} MP>"


def route(state: Position, unit: int, goal: int, via: Sequence[int] = ()) -> Route:
    walker, start = Walker.of(state, unit), state.at[unit]
    if goal == start and not via:
        return Route(walker, [start], 0, True)
    if via:
        found: tuple[list[int], int] | None = plan_move(state, unit, goal, via)
    else:
        found = None if _is_plainly_too_far(state, walker, start, goal) else find_path(state, unit, goal)
    if found and not why_not_stop(state, unit, goal, "march"):
        return Route(walker, *found, True, zone_exceptions_along(state, state.profile[unit].side, found[0]))
    found = state.terrain.cost_field(walker.cost_class).route(start, goal, walker.flags)
    if found is None:
        raise Refused("no-way", unit, goal)
    return Route(walker, *found, False)


def _is_plainly_too_far(state: Position, walker: Walker, start: int, goal: int) -> bool:
    """Even if every step cost the least that any does. The first may be taken whatever it costs."""
    if walker.own or state.scenario.rules.data.cargo:
        return False
    kind, catalog = walker.cost_class, state.scenario.catalog
    cheapest = state.cached(TERRAIN, ("cheapest step", kind), lambda: int(catalog.step_costs(kind)[0].min()))
    return (state.terrain.grid.distance(start, goal) - 1) * cheapest > walker.allowance


def plan_move(state: Position, unit: int, goal: int, via: Sequence[int] = ()) -> tuple[list[int], int]:
    """The cells and ticks of a legal move."""
    if goal == state.at[unit]:
        raise Refused("already-there", unit, goal)
    found = _by_way_of(state, unit, [*via, goal]) if via else find_path(state, unit, goal)
    if found is None:
        raise Refused("out-of-reach", unit, goal)
    if code := why_not_stop(state, unit, goal, "march"):
        raise Refused(code, unit, goal, way="march")
    return found


def _by_way_of(state: Position, unit: int, waypoints: Sequence[int]) -> tuple[list[int], int]:
    """Neighbouring waypoints are joined directly, and others by the cheapest way."""
    walker, path = Walker.of(state, unit), [state.at[unit]]
    for waypoint in waypoints:
        here = path[-1]
        if waypoint - here in state.terrain.grid.direction_of:
            path.append(waypoint)
        elif waypoint != here:
            left = walker.allowance - sum(price.ticks for price in walk_along(state, unit, path))
            leg = find_path(state, unit, waypoint, (here, left, *mover(state, unit)[2:4], False))
            leg = leg or state.terrain.cost_field(walker.cost_class).route(here, waypoint, walker.flags)
            if leg is None:
                raise Refused("no-way", unit, waypoint)
            path += leg[0][1:]
    prices = walk_along(state, unit, path)
    if len(prices) < len(path) - 1:
        raise Refused("stopped-short", unit, path[-1], path=path)
    return path, sum(price.ticks for price in prices)
