"""How the calendar's weather will slow or speed a unit's marches."""

from collections import Counter
from functools import cache
from typing import Any

import numpy as np

from sim.engine import RULES, TERRAIN, Ints, Position
from sim.paths import CLOSED, UNREACHED
from sim.rules.facts import Exact, Situation
from sim.rules.terrain import Terrain
from sim.scenario.scenario import Scenario
from sim.scenario.units import Profile

_STARTS = 4  # cells, from which journeys are sampled
_HOPEFUL = 0.75  # quantile: local weather can be gone round or left behind


def paces_ahead(state: Position, side: int) -> dict[int, float]:
    """For the units that the weather bears on: their mean march from next turn on, against a full one now."""
    return state.cached(TERRAIN, ("paces ahead", side, state.turn), _paces_ahead, state, side)


def _paces_ahead(state: Position, side: int) -> dict[int, float]:
    scenario, turns = state.scenario, range(state.turn + 1, state.scenario.turns + 1)
    now = _season(state, state.terrain)
    seasons = Counter(_season(state, scenario.terrain_on(turn, state.settings)) for turn in turns)

    @cache
    def mean_pace(*kind: Any) -> float:
        paces = [
            count * state.cached(RULES, ("pace", now, then, kind), _pace, scenario, now, then, *kind)
            for then, count in seasons.items()
        ]
        return sum(paces) / len(turns)

    found = {
        unit: mean_pace(scenario.profiles.of(counter), counter.move)
        for unit, counter in enumerate(scenario.units)
        if counter.side == side and counter.move_ticks and turns
    }
    return {unit: pace for unit, pace in found.items() if pace != 1}


def _season(state: Position, terrain: Terrain) -> Terrain:
    """One terrain for all those that are alike, since each entry in the calendar makes its own."""
    seasons = state.cached(RULES, "seasons", dict[bytes, Terrain])
    return seasons.setdefault(terrain.shelf.answer("looks", terrain.hex_kinds.tobytes), terrain)


def _pace(scenario: Scenario, now: Terrain, then: Terrain, profile: Profile, move: Exact) -> float:
    ticks = scenario.ticks(move)
    costs = scenario.catalog.cost_class(profile.words, ticks, ticks if profile.has_minimum_move else CLOSED)
    cells = (now.cost_arrays()[0][costs] != CLOSED).any(axis=1).nonzero()[0].astype(np.int32)
    starts = cells[len(cells) // (2 * _STARTS) :: len(cells) // _STARTS + 1]

    def allowance(terrain: Terrain) -> float:
        cases = [
            Situation(profile.words, terrain.facts(cell), side=profile.values) for cell in starts.tolist()
        ]
        return float(max([0, *(scenario.rules.allowance.evaluate(case, move).value for case in cases)]))

    # Not against the printed move, as rows that test the position would then pass for weather.
    full = max(map(allowance, (now, then, scenario.terrain_on(1))))
    return allowance(then) / full * _going(now, then, costs, starts) if full else 1.0


def _going(now: Terrain, then: Terrain, costs: int, starts: Ints) -> float:
    """What journeys cost now, against what they will."""
    if np.array_equal(now.cost_arrays()[0][costs], then.cost_arrays()[0][costs]):
        return 1.0
    today, later = (
        np.concatenate([each.cost_field(costs).ticks_from(start, None) for start in starts[:, None]])
        for each in (now, then)
    )
    is_open = (today != UNREACHED) & (later != UNREACHED) & (later > 0)
    return (
        float(np.quantile(today[is_open] / later[is_open], _HOPEFUL, method="higher"))
        if is_open.any()
        else 1.0
    )
