"""A side's supply rules on one terrain, as sets of cells: all that does not depend on the units."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from sim.engine.overlays.lines import line_words
from sim.engine.state.aspects import TERRAIN
from sim.engine.state.position import Position
from sim.paths import StepSet
from sim.paths.cellsets import CellSet, owned_by, pack
from sim.rules.facts import Words
from sim.rules.matching import Match
from sim.rules.procedures import Leg, Supply, SupplySource
from sim.rules.rows import Row


class Area(NamedTuple):
    """Where a test holds for a side that controls nothing, and where control reverses that."""

    uncontrolled: CellSet
    differing: CellSet | None

    def now(self, state: Position, side: int) -> CellSet:
        if self.differing is None:
            return self.uncontrolled
        return self.uncontrolled ^ (self.differing & owned_by(state.control, side))


@dataclass(frozen=True, eq=False)
class LegPlan:
    """A test that the leg does not have is None."""

    leg: Leg
    words: Words
    steps: StepSet
    start: Area | None
    through: Area | None
    end: Area | None
    dead_ends: tuple[Area, ...]


@dataclass(frozen=True)
class Network:
    """Legs that could start nowhere, and source rows that apply nowhere, are left out."""

    legs: tuple[LegPlan, ...]
    unlimited: CellSet
    listed: CellSet
    source_rows: tuple[tuple[SupplySource, CellSet], ...]
    has_limited: bool


def supply_rules(state: Position) -> Supply:
    rules = state.scenario.rules.data.supply
    assert rules
    return rules


def network(state: Position, side: int) -> Network:
    return state.cached(TERRAIN, ("supply", side), _network, state, side)


def _network(state: Position, side: int) -> Network:
    listed, rules = state.scenario.sources[side], supply_rules(state)
    assert listed
    words = state.scenario.profiles.side_words[side]
    rows = [(row, pack(state.terrain.where(row, words))) for row in rules.sources]
    first_held = pack(state.first_control == side)
    rows = [(row, cells & first_held if row.held_at_start else cells) for row, cells in rows]
    rows = [(row, cells) for row, cells in rows if cells.any()]
    plans = [_plan(state, line_words(state, side, leg), leg) for leg in rules.legs]
    return Network(
        legs=tuple(plan for plan in plans if plan.start is None or _is_somewhere(plan.start)),
        unlimited=pack(listed.unlimited),
        listed=pack(listed.unlimited | listed.limited),
        source_rows=tuple(rows),
        has_limited=bool(listed.limited.any()) or any(row.level == "limited" for row, _ in rows),
    )


def _plan(state: Position, words: Words, leg: Leg) -> LegPlan:
    def area(test: Row | Sequence[Match]) -> Area:
        uncontrolled, differing = state.terrain.where_by_control(test, words)
        return Area(pack(uncontrolled), None if differing is None else pack(differing))

    start, through, end = (area(tests) if tests else None for tests in (leg.start, leg.through, leg.end))
    dead_ends = tuple(filter(_is_somewhere, map(area, supply_rules(state).dead_ends)))
    return LegPlan(
        leg, words, state.terrain.step_set("supply", words, leg.steps), start, through, end, dead_ends
    )


def _is_somewhere(area: Area) -> bool:
    return area.differing is not None or bool(area.uncontrolled.any())
