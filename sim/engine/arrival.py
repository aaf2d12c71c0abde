"""Whether a unit may enter a hex, and stop there. Every way of changing hex asks these two.

The kernels give the same answers for a whole map at once, from `overlays`, and are tested against them.
"""

from functools import reduce
from itertools import combinations
from operator import and_
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from sim.board.board import Layer
from sim.core.reasons import Reason
from sim.engine.basing import may_base, open_bases
from sim.engine.cargo import carrier_for
from sim.engine.codes import Code
from sim.engine.facts import facts_of, unit_facts
from sim.engine.overlays.control import hexes_where, neutral_region
from sim.engine.overlays.straits import closed_exits
from sim.engine.overlays.zones import movement_zones, zone_set
from sim.engine.stacking import has_room
from sim.engine.state.aspects import TERRAIN
from sim.engine.state.columns import ASHORE, BUMPED
from sim.engine.state.position import Position
from sim.paths.cellsets import contains
from sim.rules.facts import PROBED, Crossing, Situation, Words
from sim.rules.matching import matches
from sim.rules.rows import Purpose
from sim.rules.terrain import Terrain
from sim.scenario.scenario import NOBODY
from sim.scenario.units import Profile

Way = Literal["march", "ride", "place", "rebuild", "land", "retreat", "withdraw", "advance", "exploit"]
"""To withdraw is to give up a hex lost to attrition."""

_FALLING_BACK = ("retreat", "withdraw")
_WITHOUT_A_STEP = ("ride", "place", "rebuild", "land")
_MOST_PROBES = 3  # in the bans, for which every case is compiled to see whether they matter


def why_not_enter(state: Position, unit: int, here: int, cell: int, way: Way) -> Code | None:
    """For the step from `here` to its neighbour."""
    terrain, profile, rules = state.terrain, state.profile[unit], state.scenario.rules
    direction, first = terrain.grid.direction_of[cell - here], here == state.at[unit]
    boarding = way == "march" and carrier_for(state, unit, cell) != ASHORE
    steps = None if boarding else state.cached(TERRAIN, (way, profile), _open_steps, state, profile, way)
    if steps is None:
        if any(step_bans(state, unit, here, cell, purpose, boarding) for purpose in bans_on(way)):
            return "banned"
    elif not steps[here] >> direction & 1:
        return "banned"
    if not boarding and (closed := why_closed(state, profile, cell)):
        return closed
    if first and state.came_from and closed_exits(state, unit) >> direction & 1:
        return "strait"
    if way == "withdraw" and state.control[cell] != profile.side:
        return "not-own-hex"
    zones = rules.data.zones
    if zones is None or not profile.minds_zones or way == "advance":
        return None
    if way in _FALLING_BACK:
        is_open = not zones.retreat.closed or (
            zones.retreat.friends_cancel and state.holder[cell] == profile.side
        )
        return None if is_open or not contains(zone_set(state, profile.side), cell) else "in-zone"
    if first and is_locked(state, unit):
        return "locked"
    zoned = movement_zones(state, profile.side)
    return "zone-to-zone" if not zones.movement.zone_to_zone and zoned[here] and zoned[cell] else None


def bans_on(way: Way) -> tuple[Purpose, ...]:
    return ("move", "retreat") if way in _FALLING_BACK else ("move",)


def _open_steps(state: Position, profile: Profile, way: Way) -> memoryview | None:
    """`[cell]` bits for the steps that no ban closes; None if that depends on the position."""
    bans, terrain = state.scenario.rules.bans, state.terrain
    marks = sorted({probe.word for purpose in bans_on(way) for probe in bans[purpose].probes})
    if len(marks) > _MOST_PROBES:
        return None
    cases = [(PROBED, *case) for size in range(len(marks) + 1) for case in combinations(marks, size)]
    first, *others = (
        reduce(and_, [terrain.open_steps(purpose, profile.words.union(case)) for purpose in bans_on(way)])
        for case in (cases if marks else [()])
    )
    return first.data if all(np.array_equal(first, other) for other in others) else None


def step_bans(
    state: Position, unit: int, here: int, cell: int, purpose: Purpose, boarding: bool = False
) -> list[Reason]:
    """Boarding waives every ban but those on the hexside.

    A phase's own bans are for the side whose phase it is.
    """
    bans, profile = state.scenario.rules.bans[purpose], state.profile[unit]
    facts = facts_of(state, cell, profile, here, unit=unit)
    if (ask := facts.probe) and profile.side != state.phasing and purpose == "move":
        facts = facts._replace(probe=lambda probe: probe.key != "phase" and ask(probe))
    waived = (
        bans.refusals(facts._replace(crossing=Crossing(diagonal=facts.crossing.diagonal))) if boarding else []
    )
    return [ban for ban in bans.refusals(facts) if ban not in waived]


def why_not_stop(state: Position, unit: int, cell: int, way: Way) -> Code | None:
    profile, rules = state.profile[unit], state.scenario.rules
    if way in _WITHOUT_A_STEP:
        if way == "place" and (entry := rules.data.reinforcements):
            if not entry.applies(unit_facts(state, unit, cell)):
                return "no-entry"
        elif way == "place" and state.control[cell] not in (profile.side, NOBODY):
            return "enemy-controlled"
        if closed := why_closed(state, profile, cell):
            return closed
        if not (profile.pool or may_stand(state, profile.words, cell)):
            return "cannot-stand"
    if rules.bans["stop"].rows and not rules.bans["stop"].allow(unit_facts(state, unit, cell)):
        return "no-stopping"
    if (
        way == "retreat"
        and (tests := rules.data.retreats.end)
        and not matches(tests, unit_facts(state, unit, cell))
    ):
        return "no-resting"
    if profile.pool:
        return None if may_base(state, unit, cell) else "no-base"
    if way == "exploit" or has_room(state, profile, cell):  # exploiters are counted when the phase ends
        return None
    return None if way in ("march", "ride") and carrier_for(state, unit, cell) != ASHORE else "no-room"


def may_stop_in(state: Position, unit: int, cells: NDArray[np.int32]) -> NDArray[np.bool_]:
    """`why_not_stop` for the ends of marches, less the plain stacking that `room_needed` leaves to the
    kernels."""
    profile, rules = state.profile[unit], state.scenario.rules
    is_open = open_bases(state, unit)[cells] if profile.pool else np.ones(len(cells), bool)
    for row in rules.bans["stop"].rows:
        is_open &= ~hexes_where(state, profile.side, row, profile.words, unit)[cells]
    if rules.stacking_varies and not profile.pool:
        is_open[is_open] = [not why_not_stop(state, unit, cell, "march") for cell in cells[is_open].tolist()]
    return is_open


def why_closed(state: Position, profile: Profile, cell: int) -> Code | None:
    """What closes a hex, terrain aside. A based unit passes over everything but a neutral."""
    side, data = profile.side, state.scenario.rules.data
    if state.neutral and neutral_region(state, cell, side):
        return "neutral"
    if profile.pool:
        return None
    is_holding = data.holdings and state.terrain.holdings[cell]
    if is_holding and state.control[cell] != side:
        return "holding"
    if state.enemy_holds(cell, side):
        return "enemy-held"
    if data.movement.friends_block and state.holder[cell] == side and not is_holding:
        return "friend-held"
    return "hidden" if state.barred and state.barred[cell] == BUMPED and side == state.phasing else None


def is_locked(state: Position, unit: int) -> bool:
    zones, profile = state.scenario.rules.data.zones, state.profile[unit]
    locks = zones is not None and zones.movement.lock and profile.minds_zones
    return locks and bool(movement_zones(state, profile.side)[state.at[unit]])


def may_stand(state: Position, words: Words, cell: int) -> bool:
    """Whether no ban on the hex itself keeps a unit out, or it could have marched there."""
    unbanned = state.cached(TERRAIN, ("unbanned", words), _unbanned, state.terrain, words)
    return bool(unbanned[state.terrain.hex_kind_view[cell]] or enterable(state.terrain, words)[cell])


def standable(terrain: Terrain, words: Words) -> Layer:
    """`may_stand`, by cell."""
    cells: Layer = _unbanned(terrain, words)[terrain.hex_kinds] | enterable(terrain, words)
    return cells


def _unbanned(terrain: Terrain, words: Words) -> Layer:
    bans = terrain.rules.bans["move"]
    return terrain.catalog.by_hex(("unbanned", words), lambda hex: bans.allow(Situation(words, hex)), bool)


def enterable(terrain: Terrain, words: Words) -> Layer:
    """`[cell]`: the hexes that a unit could step into from some neighbour, as far as the terrain is known."""
    grid, steps = terrain.grid, terrain.open_steps("move", words)

    def find() -> Layer:
        found = np.zeros(grid.size, bool)
        for direction, offset in enumerate(grid.offsets):
            found[np.flatnonzero(steps & 1 << direction) + offset] = True
        return found

    return terrain.shelf.answer(("enterable", id(steps)), find)
