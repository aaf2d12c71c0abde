"""The one place where a position is turned into the facts that rows test."""

from collections.abc import Sequence

from sim.engine.state.columns import NONE
from sim.engine.state.position import Position
from sim.rules.catalog import NO_STEP
from sim.rules.facts import NOWHERE, Crossing, Exact, Situation, Words
from sim.scenario.units import Profile


def step_kind(state: Position, origin: int, cell: int) -> int:
    """The kind of step from a hex to its neighbour; NO_STEP if they are not neighbours."""
    direction = state.terrain.grid.direction_of.get(cell - origin)
    return NO_STEP if direction is None else int(state.terrain.step_kinds.item(origin, direction))


def facts_of(
    state: Position,
    cell: int,
    who: Profile | Words = frozenset(),
    origin: int = NONE,
    *,
    unit: int = NONE,
    enemy: Words = frozenset(),
    attackers: Sequence[tuple[Situation, Exact]] = (),
) -> Situation:
    """A hex, or the step into it from `origin`, for a kind of unit (and which `unit`) or for some words."""
    hex, left, crossing = state.terrain.facts(cell), NOWHERE, Crossing()
    if origin != NONE:
        kind, catalog = step_kind(state, origin, cell), state.scenario.catalog
        left = state.terrain.facts(origin)
        crossing = catalog.crossings[catalog.steps[kind][1]] if kind else Crossing(within=origin == cell)
    if not isinstance(who, Profile):
        return Situation(who, hex, left, crossing, enemy=enemy, attackers=attackers)
    isolated, controlled = 0 if unit == NONE else state.isolated[unit], state.control[cell] == who.side
    return Situation(who.words, hex, left, crossing, controlled, enemy, who.values, attackers, isolated)
