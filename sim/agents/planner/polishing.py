"""The deep setting: shake up a few neighbours' orders at a time, and keep what scores better."""

import random

import numpy as np

from sim.agents.planner.drafting import Drafting
from sim.agents.planner.kernels.attacking import plan_attacks
from sim.agents.planner.kernels.layout import MOST_ATTACKERS
from sim.agents.planner.kernels.listing import plan_value
from sim.agents.planner.kernels.marching import sweep
from sim.agents.planner.kernels.supplying import cut_and_mend, supply_value

_MOST_SHAKEN = 6  # units
_TRACES = 25


def polish(drafting: Drafting, tries: int, dice: random.Random) -> None:
    draft, ground, lines = drafting.draft, drafting.ground, drafting.lines
    notes, ranks = np.empty(4 * MOST_ATTACKERS, np.int64), np.empty(MOST_ATTACKERS)
    grid, units = drafting.stakes.state.terrain.grid, draft.units
    slots = np.array([drafting.slots[unit] for unit in drafting.moving], np.int64)
    parts = [part.view(np.uint8) for part in (draft.cells, units, draft.options, draft.battles)]
    parts.append(draft.rules["capacity"])
    draft.rules["seed"] = int(dice.random() * 2**48)
    best, kept = _value(drafting), [part.copy() for part in parts]
    for _ in range(tries):
        places = units["cell"][slots]
        distances = grid.distances(places.item(int(dice.random() * len(slots))), places)
        shaken = slots[distances.argsort(kind="stable")[: 1 + int(dice.random() * _MOST_SHAKEN)]]
        shaken = np.array(sorted(shaken.tolist(), key=lambda _: dice.random()), np.int64)
        units["pinned"][shaken] = False
        way, before = dice.random(), units["option"].tobytes()
        sweep(draft, shaken, 2 * dice.random() if way < 0.5 else 0.3 * dice.random())
        if way < 0.3:
            sweep(draft, shaken[::-1].copy(), 0.0)
        plan_attacks(draft, 0.5, notes)
        if way > 0.8:
            cut_and_mend(draft, ground, lines, _TRACES, 2.0, notes, ranks)
        if units["option"].tobytes() != before and (value := _value(drafting)) > best:
            best, sources, targets = value, parts, kept
        else:
            sources, targets = kept, parts
        for source, target in zip(sources, targets, strict=True):
            target[:] = source


def _value(drafting: Drafting) -> float:
    supply = supply_value(drafting.draft, drafting.ground, drafting.lines)
    drafting.look_again()
    return supply + plan_value(drafting.draft)
