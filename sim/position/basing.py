"""Limits on the factors that may be based in a hex."""

from sim.board.board import Layer
from sim.core.reasons import Reason
from sim.position.state import State
from sim.rules.facts import Situation
from sim.rules.rows import BasingLimit
from sim.scenario.scenario import NOBODY


def limits_at(state: State, cell: int, pool: str | None) -> list[BasingLimit]:
    basing, situation = state.scenario.rules.data.basing, Situation(frozenset(), state.terrain.facts(cell))
    rows = basing.limits if basing else []
    return state.scenario.remembered(
        ("limits", situation.hex, pool),
        lambda: [row for row in rows if row.pool == pool and row.applies(situation)],
    )


def bases(state: State, pool: str | None) -> Layer:
    """`[cell]`: hexes where some limit of the pool applies."""
    terrain, basing = state.terrain, state.scenario.rules.data.basing

    def find() -> Layer:
        found = terrain.present & False
        for row in basing.limits if basing else ():
            found |= terrain.where(row) & (row.pool == pool)
        return found

    return terrain.compiled(("bases", pool), find)


def _based_with(state: State, unit: int, cell: int) -> set[int]:
    profile = state.profile
    pool, side = profile[unit].pool, profile[unit].side
    others = [u for u in state.stacks.get(cell, ()) if profile[u].pool == pool and profile[u].side == side]
    return {unit, *others}


def _of_its_kind(state: State, row: BasingLimit, units: set[int]) -> bool:
    return not row.holds or all(not state.profile[unit].words.isdisjoint(row.holds) for unit in units)


def fits(state: State, unit: int, cell: int) -> bool:
    """Whether one row admits the unit together with its pool's other units there."""
    based = _based_with(state, unit, cell)
    factors = sum(map(state.strength, based))
    return any(
        factors <= row.limit and _of_its_kind(state, row, based)
        for row in limits_at(state, cell, state.profile[unit].pool)
    )


def may_base(state: State, unit: int, cell: int) -> bool:
    side = state.profile[unit].side
    return (
        state.control[cell] in (side, NOBODY)
        and not state.enemy_holds(cell, side)
        and fits(state, unit, cell)
    )


def basing_refusals(state: State, unit: int, cell: int) -> list[Reason]:
    basing, pool = state.scenario.rules.data.basing, state.profile[unit].pool
    assert basing
    if fits(state, unit, cell):
        return [basing.reason("the enemy controls this base")]
    based, reasons = _based_with(state, unit, cell), []
    for row in limits_at(state, cell, pool):
        limit = f"{row.limit} factor{'s' * (row.limit != 1)} of {' or '.join(row.holds) or pool}"
        excess = (
            f"not {sum(map(state.strength, based))}" if _of_its_kind(state, row, based) else "and no other"
        )
        reasons.append(row.reason(f"bases at most {limit}, {excess}"))
    return reasons or [basing.reason(f"this hex is no base for {pool}")]


def may_end_in(state: State, unit: int, cell: int) -> bool:
    """Stacking, or for a based unit, basing."""
    return may_base(state, unit, cell) if state.profile[unit].pool else state.has_room(unit, cell)
