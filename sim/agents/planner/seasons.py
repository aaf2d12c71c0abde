"""How the calendar's weather will slow or speed a unit's marches."""

from collections import Counter

import numpy as np

from sim.engine import TERRAIN, Ints, Position
from sim.paths import CLOSED, UNREACHED
from sim.rules.facts import Situation
from sim.rules.terrain import Terrain
from sim.scenario.units import Profile, Unit

_STARTS = 4  # cells, from which journeys are sampled
_HOPEFUL = 0.75  # quantile: local weather can be gone round or left behind


def paces_ahead(state: Position, side: int) -> dict[int, float]:
    """For the units that the weather bears on: their mean march from next turn on, against a full one now."""
    return state.cached(TERRAIN, ("paces ahead", side, state.turn), _paces_ahead, state, side)


def _paces_ahead(state: Position, side: int) -> dict[int, float]:
    scenario, found = state.scenario, {}
    turns = range(state.turn + 1, scenario.turns + 1)
    seasons = Counter(scenario.terrain_on(turn, state.settings) for turn in turns)
    for unit, counter in enumerate(scenario.units):
        if counter.side == side and counter.move_ticks and turns:
            profile = scenario.profiles.of(counter)
            key = "pace", profile, counter.move_ticks
            paces = [
                count * state.cached(TERRAIN, (key, then), _pace, state, then, profile, counter)
                for then, count in seasons.items()
            ]
            found[unit] = sum(paces) / len(turns)
    return {unit: pace for unit, pace in found.items() if pace != 1}


def _pace(state: Position, then: Terrain, profile: Profile, counter: Unit) -> float:
    dearest = counter.move_ticks if profile.has_minimum_move else CLOSED
    costs = state.scenario.catalog.cost_class(profile.words, counter.move_ticks, dearest)
    cells = (state.terrain.cost_arrays()[0][costs] != CLOSED).any(axis=1).nonzero()[0].astype(np.int32)
    starts = cells[len(cells) // (2 * _STARTS) :: len(cells) // _STARTS + 1]
    if not len(starts):
        return 1.0
    cases = [Situation(profile.words, then.facts(cell), side=profile.values) for cell in starts.tolist()]
    allowance = max([then.rules.allowance.evaluate(case, counter.move).value for case in cases])
    return float(min(max(allowance / counter.move, 0), 1)) * _going(state.terrain, then, costs, starts)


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
