"""Limits on the factors that may be based in a hex."""

from sim.board.board import Layer
from sim.core.numbers import simplest
from sim.engine.facts import facts_of
from sim.engine.overlays.control import of_others
from sim.engine.state.aspects import BASES, TERRAIN, enemies_of
from sim.engine.state.position import Position
from sim.rules.facts import Exact
from sim.rules.rows import BasingLimit
from sim.scenario.scenario import NOBODY
from sim.scenario.units import Profile


def limits_at(state: Position, cell: int, pool: str | None) -> list[BasingLimit]:
    return state.cached(
        TERRAIN, ("limits", state.terrain.hex_kind_view[cell], pool), _limits, state, cell, pool
    )


def _limits(state: Position, cell: int, pool: str | None) -> list[BasingLimit]:
    basing, situation = state.scenario.rules.data.basing, facts_of(state, cell)
    return [row for row in (basing.limits if basing else ()) if row.pool == pool and row.applies(situation)]


def bases(state: Position, pool: str | None) -> Layer:
    """`[cell]`: hexes where some limit of the pool applies."""
    terrain, basing = state.terrain, state.scenario.rules.data.basing

    def find() -> Layer:
        found = terrain.present & False
        for row in basing.limits if basing else ():
            found |= terrain.where(row) & (row.pool == pool)
        return found

    return state.cached(TERRAIN, ("bases", pool), find)


def based_with(state: Position, unit: int, cell: int) -> set[int]:
    profile = state.profile
    pool, side = profile[unit].pool, profile[unit].side
    others = [u for u in state.stacks.get(cell, ()) if profile[u].pool == pool and profile[u].side == side]
    return {unit, *others}


def of_its_kind(state: Position, row: BasingLimit, units: set[int]) -> bool:
    return not row.holds or all(not state.profile[unit].words.isdisjoint(row.holds) for unit in units)


def fits(state: Position, unit: int, cell: int) -> bool:
    """Whether one row admits the unit together with its pool's other units there."""
    based = based_with(state, unit, cell)
    factors = sum(map(state.strength, based))
    return any(
        factors <= row.limit and of_its_kind(state, row, based)
        for row in limits_at(state, cell, state.profile[unit].pool)
    )


def may_base(state: Position, unit: int, cell: int) -> bool:
    side = state.profile[unit].side
    return (
        state.control[cell] in (side, NOBODY)
        and not state.enemy_holds(cell, side)
        and fits(state, unit, cell)
    )


def base_aspects(state: Position, profile: Profile) -> int:
    """What `open_bases` depends on."""
    return BASES | enemies_of(profile.side) | state.control_of(bases(state, profile.pool))


def open_bases(state: Position, unit: int) -> Layer:
    """`[cell]` of `may_base`, but for the unit's own hex. Do not modify it."""
    profile = state.profile[unit]
    key = ("open bases", profile, state.strength(unit))
    return state.cached(base_aspects(state, profile), key, _open_bases, state, unit)


def _open_bases(state: Position, unit: int) -> Layer:
    profile, strength, terrain = state.profile[unit], state.strength(unit), state.terrain
    side, pool = profile.side, profile.pool

    def when_empty() -> Layer:
        found, basing = terrain.present & False, state.scenario.rules.data.basing
        for row in basing.limits if basing else ():
            if row.pool == pool and strength <= row.limit and of_its_kind(state, row, {unit}):
                found |= terrain.where(row)
        return found

    found = state.cached(TERRAIN, ("empty bases", profile, strength), when_empty)
    found = found & ~(of_others(state.controllers(), side) | of_others(state.holding_sides(), side))
    loads: dict[int, Exact] = {}
    for other in state.forces[side]:
        if state.profile[other].pool == pool:
            loads[state.at[other]] = loads.get(state.at[other], strength) + state.strength(other)
    for cell, factors in loads.items():
        if found[cell]:
            rows = [row for row in limits_at(state, cell, pool) if factors <= simplest(row.limit)]
            found[cell] = any(
                not row.holds or of_its_kind(state, row, based_with(state, unit, cell)) for row in rows
            )
    return found
