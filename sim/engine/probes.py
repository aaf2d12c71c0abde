"""The answers to tests on the position: zones, nearby units, traced lines and counts."""

from collections.abc import Sequence
from math import inf

import numpy as np

from sim.board import Board
from sim.board.board import Layer
from sim.engine.combat.engagement import is_engaged
from sim.engine.combat.line_of_sight import cells_within, is_in_sight
from sim.engine.facts import ANSWERS, Answer, passing
from sim.engine.overlays.control import hexes_where
from sim.engine.overlays.lines import line_obstacles
from sim.engine.overlays.zones import enemy_zones
from sim.engine.state.aspects import ANYTHING, RULES
from sim.engine.state.columns import DEEDS, EXITED, IN_PLAY, LOST, NONE
from sim.engine.state.position import Position
from sim.engine.supply.tracing import supplied_set
from sim.paths import DEAD_END
from sim.paths.cellsets import pack, unpack
from sim.rules.facts import Exact
from sim.rules.matching import Counted, Match, Near, Others, Tally, Traces, is_turn


def _others(state: Position, others: Others, side: int, unit: int) -> list[int]:
    units = [u for owner, force in enumerate(state.forces) if (owner != side) == others.enemy for u in force]
    found = state.cached(ANYTHING, ("others", id(others), side), passing, state, others.of, units)
    formation = "" if unit == NONE else state.units[unit].formation
    if others.same_formation:
        found = [other for other in found if formation and state.units[other].formation == formation]
    return [other for other in found if other != unit]


def _near(state: Position, near: Near, side: int, unit: int) -> Layer:
    counts = np.zeros(len(state.control), np.int32)
    for other in _others(state, near, side, unit):
        here = state.at[other]
        cells = cells_within(state, here, near.hexes)
        counts[[cell for cell in cells if not near.in_sight or is_in_sight(state, cell, here)]] += 1
    found: Layer = (counts >= near.at_least) & (counts <= (inf if near.at_most is None else near.at_most))
    return found


def _stacked_with(state: Position, tests: list[Match], side: int, unit: int) -> Layer:
    near = state.cached(RULES, ("stacked with", id(tests)), lambda: Near.model_construct(of=tests, hexes=0))
    return _near(state, near, side, unit)


def _traces(state: Position, line: Traces, side: int, unit: int) -> Layer:
    """Spread from the far end, so that the tracing hex alone may lie in a zone."""
    words, size = state.scenario.profiles.side_words[side], len(state.control)
    words = words if unit == NONE else state.profile[unit].words
    if line.to_unit:
        ends = np.zeros(size, bool)
        ends[[state.at[other] for other in _others(state, line.to_unit, side, unit)]] = True
    else:
        ends = hexes_where(state, side, line.to or [], state.scenario.profiles.side_words[side])

    def spread() -> Layer:
        blocked, dead_ends = line_obstacles(state, side, line.avoid, DEAD_END, line.friends_cancel)
        seeds = pack(ends) & ~(blocked | dead_ends)
        steps = state.terrain.step_set(line.bans, words, line.steps)
        found: Layer = ends | unpack(steps.spread_set(seeds, blocked, dead_ends, line.hexes), size)
        return found

    return state.cached(
        ANYTHING,
        (
            "traced",
            id(line),
            side,
            unit if line.to_unit else NONE,
            words if line.bans or line.steps else None,
        ),
        spread,
    )


def count_of(state: Position, counted: Counted, side: int) -> Exact:
    area = state.cached(RULES, ("area", id(counted)), area_of, state.scenario.board, counted.at)
    if counted.hexes is not None:
        return int(
            (hexes_where(state, side, counted.hexes, state.scenario.profiles.side_words[side]) & area).sum()
        )
    fate = {"on-map": IN_PLAY, "eliminated": LOST, "exited": EXITED}[counted.that_are]
    units = [
        u
        for u, each in enumerate(state.fate)
        if each == fate and (state.units[u].side != side) == counted.enemy
    ]
    if fate == LOST:  # not those that began so
        units = [unit for unit in units if state.left_from[unit]]
    if counted.at:
        units = [unit for unit in units if area[state.at[unit] if fate == IN_PLAY else state.left_from[unit]]]
    units = passing(state, counted.units or [], units)
    if counted.counts == "strength":
        return sum(state.units[unit].strength if fate == LOST else state.strength(unit) for unit in units)
    if counted.counts == "units":
        return len(units)
    steps = state.hits_left if counted.counts == "steps" else state.damage.__getitem__
    return sum(state.units[unit].kind.hits if fate == LOST else steps(unit) for unit in units)


def area_of(board: Board, names: Sequence[str]) -> Layer:
    area = board.grid.by_cell(board.present & (not names))
    for name in names:
        if name in board.regions:
            area = area | board.grid.by_cell(board.regions[name])
        else:
            area[board.cell(name)] = True
    return area


def _tally(state: Position, tally: Tally, side: int, unit: int) -> bool:
    return tally.at_least <= count_of(state, tally, side) <= (inf if tally.at_most is None else tally.at_most)


def _source(state: Position, level: str, side: int, unit: int) -> Answer:
    sources = state.scenario.sources[side]
    return sources is not None and (sources.unlimited if level == "unlimited" else sources.limited)


def _this_turn(state: Position, deeds: list[str], side: int, unit: int) -> bool:
    return unit != NONE and any(state.deeds[unit] & DEEDS[deed] for deed in deeds)


def _in_zone(state: Position, wanted: bool, side: int, unit: int) -> Layer:
    return enemy_zones(state, side) if wanted else ~enemy_zones(state, side)


ANSWERS.update(
    turn=lambda state, turns, side, unit: is_turn(turns, state.turn),
    phase=lambda state, names, side, unit: state.phase.name in names,
    in_zone=_in_zone,
    from_zone=_in_zone,
    engaged=lambda state, wanted, side, unit: wanted == (unit != NONE and is_engaged(state, unit)),
    in_supply=lambda state, wanted, side, unit: (
        unpack(supplied_set(state, side), len(state.control)) == wanted
    ),
    this_turn=_this_turn,
    source=_source,
    stacked_with=_stacked_with,
    near=_near,
    traces=_traces,
    count=_tally,
)
