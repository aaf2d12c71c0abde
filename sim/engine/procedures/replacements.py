"""Restoring steps, and bringing eliminated units back."""

import numpy as np

from sim.engine.arrival import why_not_stop
from sim.engine.codes import Code, refuse_if
from sim.engine.facts import facts_of, unit_facts
from sim.engine.orders import Parts, Verb, order
from sim.engine.overlays.control import hexes_where
from sim.engine.procedures.changes import enter, hurt
from sim.engine.procedures.referee import Deed, Referee
from sim.engine.state.aspects import RULES
from sim.engine.state.columns import IN_PLAY, LOST, NONE
from sim.engine.state.position import Position
from sim.rules.forces import Replacement
from sim.rules.matching import is_turn


def replacement_points(state: Position) -> int:
    """What the phasing side has left."""
    rules = state.scenario.rules.data.replacements
    assert rules
    if rules.saved:
        return (
            sum(_points_on(state, turn + 1) for turn in range(state.turn))
            - state.replaced_ever[state.phasing]
        )
    return _points_on(state, state.turn) - state.replaced_now[0]


def _points_on(state: Position, turn: int) -> int:
    def find() -> int:
        rules = state.scenario.rules
        assert rules.data.replacements
        facts = facts_of(state, NONE)._replace(probe=lambda probe: is_turn(probe.value, turn))
        given = int(facts.side[rules.data.replacements.points])
        return int(rules.replacement_points.evaluate(facts, given).value)

    return state.cached(RULES, ("replacement points", state.phasing, turn), find)


def replacement_rows(state: Position, unit: int) -> list[Replacement]:
    rules = state.scenario.rules.data.replacements
    assert rules
    return rules.rebuild if state.fate[unit] == LOST else rules.restore


def _cheapest(state: Position, unit: int, cell: int) -> Replacement | None:
    rows = [row for row in replacement_rows(state, unit) if row.applies(unit_facts(state, unit, cell))]
    return min(rows, key=lambda row: row.cost, default=None)


def _why_not_replace(state: Position, unit: int, cell: int) -> Code | None:
    if state.was_replaced[unit]:
        return "replaced-already"
    if state.fate[unit] != LOST and not (state.at[unit] == cell and state.damage[unit]):
        return "nothing-to-replace"
    if (row := _cheapest(state, unit, cell)) is None:
        return "no-replacement-there"
    if row.cost > replacement_points(state):
        return "no-replacements-left"
    return why_not_stop(state, unit, cell, "rebuild") if state.fate[unit] == LOST else None


def _sites(state: Position, unit: int) -> list[int]:
    if state.fate[unit] != LOST:
        return [state.at[unit]] if state.fate[unit] == IN_PLAY else []
    profile = state.profile[unit]
    layers = [
        hexes_where(state, profile.side, row, profile.words, unit) for row in replacement_rows(state, unit)
    ]
    cells: list[int] = np.flatnonzero(np.any(layers, axis=0)).tolist() if layers else []
    return cells


def replacement_orders(state: Position) -> list[int]:
    if replacement_points(state) <= 0:
        return []
    units = [unit for unit, counter in enumerate(state.units) if counter.side == state.phasing]
    return [
        order(Verb.REPLACE, u, cell)
        for u in units
        for cell in _sites(state, u)
        if not _why_not_replace(state, u, cell)
    ]


def plan_replacement(state: Position, replace: Parts) -> Deed:
    unit, cell, rules = replace.unit, replace.cell, state.scenario.rules.data.replacements
    refuse_if(_why_not_replace(state, unit, cell), unit, cell, way="rebuild")
    row = _cheapest(state, unit, cell)
    assert row
    assert rules

    def spend_points(referee: Referee) -> None:
        state = referee.state
        state.was_replaced[unit] = True
        state.replaced_now[0] += row.cost
        state.replaced_ever[state.phasing] += row.cost
        if state.fate[unit] == LOST:
            state.set_damage(unit, max(state.units[unit].kind.hits - rules.steps, 0))
            enter(referee, unit, cell, "replacement")
        else:
            hurt(referee, unit, -1, "replacement")

    return spend_points
