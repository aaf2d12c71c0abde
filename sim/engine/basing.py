"""Limits on the factors that may be based in a hex."""

from sim.board.board import Layer
from sim.engine.facts import facts_of
from sim.engine.state.aspects import RULES, TERRAIN
from sim.engine.state.position import Position
from sim.rules.rows import BasingLimit
from sim.scenario.scenario import NOBODY


def limits_at(state: Position, cell: int, pool: str | None) -> list[BasingLimit]:
    basing, situation = state.scenario.rules.data.basing, facts_of(state, cell)
    rows = basing.limits if basing else []
    return state.cached(
        RULES,
        ("limits", situation.hex, pool),
        lambda: [row for row in rows if row.pool == pool and row.applies(situation)],
    )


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
