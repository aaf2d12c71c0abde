"""A hash of a position by names and labels, so that it does not depend on how arrays are laid out."""

import hashlib
import json
from collections.abc import Iterator
from fractions import Fraction

import numpy as np

from sim.engine.movement.bookings import booked_quotas, capacity_used, quota_use
from sim.engine.procedures.decisions import pending_options
from sim.engine.procedures.exploitation import breakthroughs
from sim.engine.state.columns import ALL_SPENT, ASHORE, EXITED, NO_ENTRY, NONE, RELEASED
from sim.engine.state.position import Position
from sim.engine.state.works import work_in_hand
from sim.game.spelling import actions_of
from sim.rules.facts import ENGINE_WORDS, Exact

_LENGTH = 32


def digest(state: Position) -> str:
    scenario, ids = state.scenario, [unit.id for unit in state.units]

    def labels(cells: object) -> list[str]:
        return sorted(map(state.label, np.flatnonzero(cells).tolist()))  # type: ignore[arg-type]

    def describe(unit: int) -> list[object]:
        profile, spent = state.profile[unit], state.spent[unit]
        return [
            ids[unit],
            scenario.sides[profile.side],
            profile.type,
            state.label(state.at[unit]),
            str(state.strength(unit)),
            sorted(profile.statuses | (profile.words & ENGINE_WORDS)),
            state.damage[unit],
            state.isolated[unit],
            "all" if spent >= ALL_SPENT else scenario.points(spent),
            scenario.points(state.flown[unit]),
            None if state.carrier[unit] == ASHORE else ids[state.carrier[unit]],
            bool(state.has_moved[unit]),
            bool(state.has_fought[unit]),
            None if state.aim[unit] == NONE else state.label(state.aim[unit]),
        ]

    position: dict[str, object] = {
        "when": [
            state.turn,
            scenario.sides[state.phasing],
            state.phase.name,
            scenario.sides[state.deciding],
        ],
        "result": [bool(state.verdict), None if state.winner is None else scenario.sides[state.winner]],
        "units": sorted((describe(unit) for force in state.forces for unit in force), key=str),
        "waiting": sorted(ids[unit] for unit in state.waiting),
        "control": {name: labels(state.controllers() == side) for side, name in enumerate(scenario.sides)},
        "explored": [labels(knowledge.explored) for knowledge in state.knowledge],
        "losses": dict(zip(scenario.sides, map(str, state.losses), strict=True)),
        "neutral": sorted(state.neutral),
        "attacked": labels(state.was_attacked),
        "tallies": sorted(([key, str(used)] for key, used in _tallies(state)), key=str),
        "breakthroughs": [
            [state.label(cell), [ids[unit] for unit in units]] for cell, units in breakthroughs(state)
        ],
        "building": {
            state.label(cell): [type, str(done)] for cell, (type, done) in work_in_hand(state).items()
        },
        "pending": sorted((a.to_json() for a in actions_of(state, pending_options(state))), key=str),
    }
    position |= {name: part for name, part in _rarer_parts(state) if part}
    return hashlib.sha256(json.dumps(position, sort_keys=True, default=str).encode()).hexdigest()[:_LENGTH]


def _tallies(state: Position) -> Iterator[tuple[list[str], Exact]]:
    """This turn's use of capacities, quotas, fronts, holdings and entry hexes."""
    scenario = state.scenario
    yield from (([name], used) for name in scenario.rules.capacities if (used := capacity_used(state, name)))
    for tally, end, cell in dict.fromkeys(booking[:3] for booking in booked_quotas(state)):
        quota, used = scenario.rules.quotas[tally][1], quota_use(state).item(tally, end, cell)
        yield [quota.id or quota.row, ("from", "to")[end], state.label(cell)], scenario.in_strength(used)
    for front, parts, rolled in zip(scenario.fronts, state.offensive, state.rolled_attrition, strict=False):
        yield from [(["offensive", front], scenario.in_strength(parts))] * (parts != NONE)
        yield from [(["attrition", front], 1)] * rolled
    for name, column, mark in (("built", state.was_ordered, 1), ("barred", state.barred, NO_ENTRY)):
        yield from (
            ([name, state.label(cell)], 1) for cell in np.flatnonzero(np.array(column) == mark).tolist()
        )


def _rarer_parts(state: Position) -> Iterator[tuple[str, object]]:
    """Each is left out while it is empty, so that adding one changes no stored digest."""
    ids = state.ids(range(len(state.units)))
    for name in ("has_defended", "was_replaced", "deeds"):
        yield name, {id: value for id, value in zip(ids, getattr(state, name), strict=False) if value}
    yield (
        "engaged",
        sorted(
            id for id, cell, at in zip(ids, state.engaged_at, state.at, strict=False) if cell == at != NONE
        ),
    )
    yield (
        "declared",
        {id: ids[lead] for id, lead in zip(ids, state.declared_in, strict=False) if lead != NONE},
    )
    yield (
        "unspent",
        {id: state.scenario.points(n) for id, n in zip(ids, state.unspent, strict=False) if n != NONE},
    )
    yield "off the map", {ids[u]: fate for u, fate in enumerate(state.fate) if fate in (EXITED, RELEASED)}
    yield (
        "scored",
        any(state.scored) and [Fraction(parts, state.scenario.point_parts) for parts in state.scored],
    )
    yield "replacements", any(state.replaced_ever) and [*state.replaced_ever, *state.replaced_now]
    yield "conditions", state.settings
